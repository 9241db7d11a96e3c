#include "engine/voices/table.h"

#include <math.h>

const tocsin_voice_extra tocsin_plain_voice_extra = {
    .timing.frame = TOCSIN_NOW, .stop_seconds = INFINITY, .paused_frame = TOCSIN_NEVER};

void tocsin_voices_init(tocsin_voices *voices, const tocsin_voices_desc *desc) {
    voices->context = desc->context;
    voices->time = desc->time;
    voices->outbox = desc->outbox;
    voices->assets = desc->assets;
    voices->space = desc->space;
    voices->mix = desc->mix;
    voices->budget = desc->budget;
    voices->room_threshold = TOCSIN_LEAST_ROOM_THRESHOLD;
    tocsin_list_init(&voices->wide_changes);
}

void tocsin_voices_free(tocsin_voices *voices) {
    const tocsin_context *context = voices->context;
    TOCSIN_ASSERT(!voices->mixed.count && !voices->virtuals.count && !voices->orphan_count && !voices->changes.first);
    for (size_t i = 0; i < voices->pages.count; i++) {
        tocsin_free(context, voices->pages.items[i]->owns);
        tocsin_free_aligned(context, voices->pages.items[i]->mixer.ear_pasts);
        tocsin_free_aligned(context, voices->pages.items[i]);
    }
    tocsin_free(context, voices->spare_owns);
    tocsin_rays_free(context, &voices->rays);
    const void *const arrays[] = {voices->pages.items,   voices->by_slot.items,   voices->spare_slots.items,
                                  voices->mixed.items,   voices->virtuals.items,  voices->pending.items,
                                  voices->moved.items,   voices->repitched.items, voices->ranks.items,
                                  voices->reports.items, voices->verdicts.items,  voices->emitters.items};
    for (size_t i = 0; i < TOCSIN_COUNT(arrays); i++)
        tocsin_free(context, arrays[i]);
    tocsin_slab_free(context, &voices->group_extras);
    tocsin_slab_free(context, &voices->emitter_controls);
    tocsin_slab_free(context, &voices->resumptions);
}

static bool reserve(tocsin_voices *voices, size_t count) {
    const tocsin_context *context = voices->context;
    return TOCSIN_RESERVE(context, voices->pages, voices->pages.count + 1) &&
           TOCSIN_RESERVE(context, voices->by_slot, count) && TOCSIN_RESERVE(context, voices->spare_slots, count) &&
           TOCSIN_RESERVE(context, voices->mixed, count) && TOCSIN_RESERVE(context, voices->virtuals, count) &&
           TOCSIN_RESERVE(context, voices->moved, 2 * count) && TOCSIN_RESERVE(context, voices->repitched, count) &&
           TOCSIN_RESERVE(context, voices->ranks, count) && TOCSIN_RESERVE(context, voices->verdicts, 2 * count) &&
           TOCSIN_RESERVE(context, voices->reports, 2 * count);
}

static bool add_ears(const tocsin_voices *voices, tocsin_voice_page *page) {
    if (!page->ear_pasts)
        page->ear_pasts =
            tocsin_allocate_uncleared(voices->context, TOCSIN_PAGE_VOICES,
                                      tocsin_voice_past_floats(voices->time->rate_hz) * sizeof *page->ear_pasts);
    return page->ear_pasts != NULL;
}

bool tocsin_voices_add_ears(tocsin_voices *voices) {
    for (size_t i = 0; i < voices->pages.count; i++)
        if (!add_ears(voices, &voices->pages.items[i]->mixer))
            return false;
    return true;
}

bool tocsin_voices_grow(tocsin_voices *voices) {
    const size_t first = voices->by_slot.count;
    tocsin_voice_slots *page = first < TOCSIN_MOST_VOICES && reserve(voices, first + TOCSIN_PAGE_VOICES)
                                   ? tocsin_allocate_aligned(voices->context, 1, sizeof *page)
                                   : NULL;
    if (!page || (voices->mix->output == TOCSIN_OUTPUT_HEADPHONES && !add_ears(voices, &page->mixer))) {
        tocsin_free_aligned(voices->context, page);
        return false;
    }
    for (size_t i = TOCSIN_PAGE_VOICES; i--;) {
        voices->by_slot.items[voices->by_slot.count++] = NULL;
        voices->spare_slots.items[voices->spare_slots.count++] = (uint32_t)(first + i);
    }
    tocsin_voice_page_add(voices->outbox->mixer, first ? &voices->pages.items[voices->pages.count - 1]->mixer : NULL,
                          &page->mixer);
    voices->pages.items[voices->pages.count++] = page;
    return true;
}

static void check_voice(const tocsin_voices *voices, const tocsin_voice_state *voice, size_t index, bool is_virtual) {
    TOCSIN_ASSERT(voice->list_index == index && voice->is_virtual == is_virtual);
    TOCSIN_ASSERT(voices->by_slot.items[voice->slot] == voice);
    TOCSIN_ASSERT(voice->phase != TOCSIN_VOICE_FREE && voice->phase != TOCSIN_VOICE_CANCELLED);
    TOCSIN_ASSERT(voice->phase != TOCSIN_VOICE_STARTED || voice->has_begun);
    TOCSIN_ASSERT(voice->emitter == voice->group->emitter);
    TOCSIN_ASSERT(voice->properties == voice->settings->properties ||
                  voice->properties ==
                      &tocsin_voices_page(voices, voice->slot)->owns[voice->slot % TOCSIN_PAGE_VOICES].properties);
    TOCSIN_ASSERT(voice->source && voice->bus);
}

void tocsin_voices_check(const tocsin_voices *voices) {
    TOCSIN_ASSERT(voices->mixed.count + voices->virtuals.count + voices->orphan_count + voices->spare_slots.count ==
                  voices->by_slot.count);
    for (size_t i = 0; i < voices->mixed.count; i++)
        check_voice(voices, voices->mixed.items[i], i, false);
    for (size_t i = 0; i < voices->virtuals.count; i++)
        check_voice(voices, voices->virtuals.items[i], i, true);
}
