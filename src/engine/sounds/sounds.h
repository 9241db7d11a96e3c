/* The playing sounds as a whole: their life, their turn in an update, and a swap of the bank. */
#ifndef TOCSIN_ENGINE_SOUNDS_SOUNDS_H
#define TOCSIN_ENGINE_SOUNDS_SOUNDS_H

#include "engine/sounds/state.h"

/* The modules under the sounds. */
typedef struct tocsin_sounds_desc {
    tocsin_events *events;
    tocsin_names *names;
    tocsin_space *space;
    tocsin_voices *voices;
    uint64_t seed;
    bool has_threads;
} tocsin_sounds_desc;

/* It must be all zeroes. */
void tocsin_sounds_init(tocsin_sounds *sounds, const tocsin_sounds_desc *desc);
/* The mixer must have stopped for good. */
void tocsin_sounds_free(tocsin_sounds *sounds);

void tocsin_sounds_set_metered(tocsin_sounds *sounds, bool is_metered);

/* Carries every sound over to a bank that the mix has been bound to. The old bank must last until this returns. */
void tocsin_sounds_set_bank(tocsin_sounds *sounds, const tocsin_bank *bank);
/* Gives a playing sound other properties than its call had, or none for 0. It goes on from where it is. */
void tocsin_sounds_set_properties(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t properties_id);

/* Frees the calls' texts that no sound uses, and their plans, once there are enough to be worth it. Any plan, and the
 * id of any such text, is void afterwards. */
void tocsin_sounds_forget_unused_texts(tocsin_sounds *sounds);

/* Once an update, before the budget: starts what is queued, the next tracks of playlists, and layers with `every`. */
void tocsin_sounds_update(tocsin_sounds *sounds);

/* Sets `sounds` and `endless_sounds`, and clears a `has_tail` that only the rooms' ambiences keep up. */
void tocsin_sounds_count(const tocsin_sounds *sounds, tocsin_stats *stats);

/* Asserts that the sounds, their instances and their picks agree. */
void tocsin_sounds_check(const tocsin_sounds *sounds);

#endif
