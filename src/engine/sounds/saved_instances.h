/* A sound's instances and picks in a saved state. They are found again by name, so a patch may move them. */
#ifndef TOCSIN_ENGINE_SOUNDS_SAVED_INSTANCES_H
#define TOCSIN_ENGINE_SOUNDS_SAVED_INSTANCES_H

#include "engine/sounds/saved_pass.h"

/* `sound` is NULL unless it is being written, or has been made and is in its phase. */
void tocsin_instances_transfer(tocsin_sounds_pass *pass, tocsin_sound_state *sound);

/* Warns, once for each name, that a group or one of its files has been left out. */
void tocsin_warn_of_gone(tocsin_sounds_pass *pass, uint32_t name_id, bool is_file);

/* Once all the voices are back: has each sound that has lost a part to a patch go on with the rest. */
void tocsin_instances_close_gaps(tocsin_sounds *sounds);

#endif
