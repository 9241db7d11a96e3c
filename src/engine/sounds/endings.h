/* What a stop does to the files with on_stop="finish": those that have begun play out, a loop to the end of its pass,
 * and the others are called off. */
#ifndef TOCSIN_ENGINE_SOUNDS_ENDINGS_H
#define TOCSIN_ENGINE_SOUNDS_ENDINGS_H

#include "engine/sounds/state.h"

/* For a pick that a stop at `frame` has spared: does all that can be decided by now. */
void tocsin_ending_follow(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame);

/* The same for each pick whose stop was still to come, since a pause or a change of pitch may move it against that. */
void tocsin_endings_tend(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
