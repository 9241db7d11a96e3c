/* Triggers the layers with `every` of a group that loops, each on its own frame. */
#ifndef TOCSIN_ENGINE_SOUNDS_REPEATS_H
#define TOCSIN_ENGINE_SOUNDS_REPEATS_H

#include "engine/sounds/state.h"

/* Hands the mixer the triggers that may fall before the next update. */
void tocsin_repeats_tend(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance);

/* Keeps the timers through a swap of the bank, as far as the layers are still there. */
void tocsin_repeats_rebind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance);

#endif
