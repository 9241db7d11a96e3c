/* Raises a file's captions as its voice reaches them, on the first pass. They go by earshot, and not by the volume. */
#ifndef TOCSIN_ENGINE_SOUNDS_CAPTIONS_H
#define TOCSIN_ENGINE_SOUNDS_CAPTIONS_H

#include "engine/sounds/state.h"

/* For a pick that the mixer has begun, and whose choice has captions. */
void tocsin_captions_begin(tocsin_sounds *sounds, tocsin_pick *pick);
/* These two are for a pick that has `captions`. The first raises those that it has reached by a frame. */
void tocsin_captions_raise(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame);
void tocsin_captions_end(tocsin_sounds *sounds, tocsin_pick *pick);

void tocsin_captions_update(tocsin_sounds *sounds);

#endif
