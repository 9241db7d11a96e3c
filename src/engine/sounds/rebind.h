/* Finds a playing sound's plans and files again from the ids that it holds. */
#ifndef TOCSIN_ENGINE_SOUNDS_REBIND_H
#define TOCSIN_ENGINE_SOUNDS_REBIND_H

#include "engine/sounds/state.h"

/* The sound goes on from where it is, with its files and its draws, under the plans as they now are. What they lack
 * fades out. Its old plans must still be there. Returns whether some group of it has another number of layers now.
 * Neither call settles. */
bool tocsin_sound_rebind(tocsin_sounds *sounds, tocsin_sound_state *sound);

/* Has the layers that have been added to a loop join it in phase. */
void tocsin_sound_add_layers(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
