#include "engine/voices/orphans.h"

#include "engine/voices/life.h"

void tocsin_orphans_add(tocsin_voices *voices, tocsin_voice_state *voice) {
    if (!tocsin_voice_is_sent(voice)) {
        tocsin_voices_abandon(voices, voice);
        return;
    }
    tocsin_voices_command(voices, voice, TOCSIN_COMMAND_STOP, 0, 0, 0, TOCSIN_NOW);
    tocsin_voices_edit(voices, voice);
    tocsin_voices_page(voices, voice->slot)->orphaned_sources[voice->slot % TOCSIN_PAGE_VOICES] = voice->source;
    tocsin_voices_unlink(voices, voice);
    voices->by_slot.items[voice->slot] = &voices->orphan;
    voices->orphan_count++;
}

void tocsin_orphans_take_over_reports(tocsin_voices *voices) {
    for (size_t i = 0; i < voices->reports.count; i++)
        voices->reports.items[i].voice = voices->by_slot.items[voices->reports.items[i].slot];
}

void tocsin_orphans_free(tocsin_voices *voices, uint32_t slot) {
    const tocsin_voice_slots *page = tocsin_voices_page(voices, slot);
    const uint32_t index = slot % TOCSIN_PAGE_VOICES;
    tocsin_voices_free_slot(voices, slot, page->orphaned_sources[index], &page->extras[index]);
    voices->orphan_count--;
}

void tocsin_orphans_abandon(tocsin_voices *voices) {
    for (uint32_t slot = 0; voices->orphan_count; slot++)
        if (voices->by_slot.items[slot] == &voices->orphan)
            tocsin_orphans_free(voices, slot);
}
