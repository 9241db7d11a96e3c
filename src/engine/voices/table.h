/* The slots of the voices, their lists and their phases. For this folder, but for the first two calls. */
#ifndef TOCSIN_ENGINE_VOICES_TABLE_H
#define TOCSIN_ENGINE_VOICES_TABLE_H

#include "base/assert.h"
#include "engine/voices/state.h"

/* It must be all zeroes. */
void tocsin_voices_init(tocsin_voices *voices, const tocsin_voices_desc *desc);
/* Every voice and group must have been freed, and the mixer must have stopped. */
void tocsin_voices_free(tocsin_voices *voices);

extern const tocsin_voice_extra tocsin_plain_voice_extra;

/* Adds a page of slots. False if there is no memory, or at the limit. */
bool tocsin_voices_grow(tocsin_voices *voices);
/* Before the output becomes headphones: gives the pages what their voices then need. False if there is no memory. */
bool tocsin_voices_add_ears(tocsin_voices *voices);

static inline tocsin_voice_slots *tocsin_voices_page(const tocsin_voices *voices, uint32_t slot) {
    return voices->pages.items[slot / TOCSIN_PAGE_VOICES];
}

static inline tocsin_voice *tocsin_voices_mixer_voice(const tocsin_voices *voices, uint32_t slot) {
    return &tocsin_voices_page(voices, slot)->mixer.voices[slot % TOCSIN_PAGE_VOICES];
}

/* The voice's own extra, to write to. */
static inline tocsin_voice_extra *tocsin_voices_edit(const tocsin_voices *voices, tocsin_voice_state *voice) {
    tocsin_voice_extra *own = &tocsin_voices_page(voices, voice->slot)->extras[voice->slot % TOCSIN_PAGE_VOICES];
    if (voice->extra != own)
        *own = *voice->extra;
    voice->extra = own;
    return own;
}

static inline void tocsin_voice_set_phase(tocsin_voice_state *voice, tocsin_voice_phase phase) {
    static const uint8_t may_follow[] = {
        [TOCSIN_VOICE_FREE] = 1 << TOCSIN_VOICE_CANCELLED | 1 << TOCSIN_VOICE_SENT | 1 << TOCSIN_VOICE_STARTED,
        [TOCSIN_VOICE_PENDING] = 1 << TOCSIN_VOICE_FREE,
        [TOCSIN_VOICE_CANCELLED] = 1 << TOCSIN_VOICE_PENDING,
        [TOCSIN_VOICE_SENT] = 1 << TOCSIN_VOICE_PENDING,
        [TOCSIN_VOICE_STARTED] = 1 << TOCSIN_VOICE_SENT,
    };
    TOCSIN_ASSERT(may_follow[phase] >> voice->phase & 1);
    voice->phase = (uint8_t)phase;
}

static inline void tocsin_voices_enlist(tocsin_voices *voices, tocsin_voice_state *voice) {
    tocsin_voice_array *list = voice->is_virtual ? &voices->virtuals : &voices->mixed;
    voice->list_index = (uint32_t)list->count;
    list->items[list->count++] = voice;
}

static inline void tocsin_voices_delist(tocsin_voices *voices, const tocsin_voice_state *voice) {
    tocsin_voice_array *list = voice->is_virtual ? &voices->virtuals : &voices->mixed;
    tocsin_voice_state *last = list->items[--list->count];
    list->items[last->list_index = voice->list_index] = last;
}

/* Stages a command for a frame, or for now if that has come. A voice that has not been sent needs none. False if there
 * is no memory. */
static inline bool tocsin_voices_command(tocsin_voices *voices, const tocsin_voice_state *voice,
                                         tocsin_command_kind kind, uint32_t slot, double value, int64_t frames,
                                         int64_t frame) {
    const tocsin_command command = {(uint16_t)kind, (uint16_t)slot,
                                    voice->serial,  {.voice = tocsin_voices_mixer_voice(voices, voice->slot)},
                                    value,          frames};
    return !tocsin_voice_is_sent(voice) ||
           tocsin_outbox_stage(voices->outbox, command, frame > voices->time->now ? frame : TOCSIN_NOW);
}

/* Asserts that the table and its voices agree. */
void tocsin_voices_check(const tocsin_voices *voices);

#endif
