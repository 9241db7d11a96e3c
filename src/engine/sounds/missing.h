/* Says, once for each, which file a path with a `{key}` came to that is not there. */
#ifndef TOCSIN_ENGINE_SOUNDS_MISSING_H
#define TOCSIN_ENGINE_SOUNDS_MISSING_H

#include "engine/sounds/state.h"

/* For a layer that has such paths, and is a sentence or has no file that fits. */
void tocsin_missing_report(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_layer *layer);

#endif
