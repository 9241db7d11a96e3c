/* Changes what a file that is playing goes on as: its number of passes, or the settings of a new plan. */
#ifndef TOCSIN_ENGINE_SOUNDS_PASSES_H
#define TOCSIN_ENGINE_SOUNDS_PASSES_H

#include "engine/sounds/state.h"

/* The pass of its loop that it will be in at a later frame; or, for any other, when a change reaches it. */
int64_t tocsin_pick_pass_at(const tocsin_sounds *sounds, const tocsin_pick *pick, int64_t frame);

/* Replaces an active pick by one that goes on from the same place, and plays so many passes in all. */
void tocsin_pick_renew(tocsin_sounds *sounds, tocsin_pick *pick, uint32_t passes);

#endif
