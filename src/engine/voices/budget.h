/* Decides which voices are really mixed: the highest priorities, and among those the loudest. */
#ifndef TOCSIN_ENGINE_VOICES_BUDGET_H
#define TOCSIN_ENGINE_VOICES_BUDGET_H

#include "engine/voices/state.h"

/* Locates what has moved, and makes voices virtual or real, or stops them. `verdicts` then says what it did. */
void tocsin_budget_update(tocsin_voices *voices);

/* Finds a voice's path again, after something has changed the way in which it is placed. */
void tocsin_budget_locate(const tocsin_voices *voices, tocsin_voice_state *voice);
/* Its gain after distance, and before the buses. */
float tocsin_budget_level(const tocsin_voices *voices, const tocsin_voice_state *voice);
/* Puts the greatest `most` of the ranks first, in order. Returns how many that is. */
size_t tocsin_budget_sort_greatest(tocsin_rank *ranks, size_t count, size_t most);

/* How many take one of the budget's voices. */
uint32_t tocsin_budget_count_real(const tocsin_voices *voices);

/* Whether some voice of the asset's file can be heard. To a sound that `is_paused`, those that are paused count too,
 * since they may resume together. */
bool tocsin_budget_is_file_audible(const tocsin_voices *voices, const tocsin_asset *asset, bool is_paused);

/* Tells the mix which buses sound, so that they duck others. */
void tocsin_budget_duck(const tocsin_voices *voices);

#endif
