/* Finds a playing sound's plans and files again from the ids that it holds. */
#ifndef TOCSIN_ENGINE_SOUNDS_REBIND_H
#define TOCSIN_ENGINE_SOUNDS_REBIND_H

#include "engine/sounds/state.h"

/* The sound goes on from where it is, with its files and its draws, under the plans as they now are. What they lack
 * fades out. Its old plans must still be there. Returns whether some group of it has another number of layers now.
 * No call here settles. */
bool tocsin_sound_rebind(tocsin_sounds *sounds, tocsin_sound_state *sound);

/* The same under other properties than its call had, or none for 0. */
void tocsin_sound_take_properties(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t properties_id);

/* Makes the plans that its layers would need under another root, which differs only in the call's properties. A lack of
 * memory then ends none of them in the call above. False if there is none now. */
bool tocsin_sound_plan_ahead(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_plan *root);

/* The key of its root's plan under some properties. */
static inline tocsin_plan_key tocsin_sound_plan_key(const tocsin_sound_state *sound, uint32_t properties_id) {
    return (tocsin_plan_key){sound->is_pushed ? 0 : sound->root.name_id, properties_id, sound->is_music};
}

/* The plan of a group within another's, or NULL. `*index` is the layer that played it, and is told which does now; or
 * it is TOCSIN_NO_LAYER, for a start or stop sound, as `role` says. */
tocsin_plan *tocsin_plan_find_under(tocsin_sounds *sounds, tocsin_plan *parent, uint32_t name_id, tocsin_role role,
                                    uint32_t *index);

/* Has the layers that have been added to a loop join it in phase. */
void tocsin_sound_add_layers(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
