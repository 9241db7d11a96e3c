/* A seek replaces each voice by one at the new place, and the two cross-fade. What follows a voice moves with it. */
#ifndef TOCSIN_ENGINE_SOUNDS_SEEK_H
#define TOCSIN_ENGINE_SOUNDS_SEEK_H

#include "engine/sounds/state.h"

/* `seconds` count the sound's start sound. `bus` may be NULL for any. False if there was no memory for some voice. It
 * does not settle. */
bool tocsin_sound_seek(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_bus_state *bus, double seconds,
                       int64_t frame);

#endif
