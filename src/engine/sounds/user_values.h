/* The values that the game attaches to sounds and emitters. One that replaces another does so in the events that still
 * wait, too, so a game may free what the old one pointed to. */
#ifndef TOCSIN_ENGINE_SOUNDS_USER_VALUES_H
#define TOCSIN_ENGINE_SOUNDS_USER_VALUES_H

#include "engine/sounds/state.h"

/* Each is false, and changes nothing, if there is no memory. */
bool tocsin_user_values_set_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, uint64_t value);
bool tocsin_user_values_set_emitter(tocsin_sounds *sounds, tocsin_emitter_state *emitter, uint64_t value);

#endif
