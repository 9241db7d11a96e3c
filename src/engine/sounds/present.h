/* A sound's properties as they hold just now: with what their curves give, and where a start is scattered to. */
#ifndef TOCSIN_ENGINE_SOUNDS_PRESENT_H
#define TOCSIN_ENGINE_SOUNDS_PRESENT_H

#include "engine/sounds/state.h"

/* For the properties of a file, or of a layer that plays a group. All that one start scatters lies in one direction. */
void tocsin_properties_at_start(tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                const tocsin_properties *written, tocsin_role role, const tocsin_start *start,
                                tocsin_own_properties *own);

/* The slow half of the next. */
const tocsin_properties *tocsin_properties_read_curves(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                                       const tocsin_properties *written, tocsin_own_properties *room);

/* For the numbers of a group or a layer, such as `limit` and `every`. Returns `written` itself if no curve changes one.
 */
static inline const tocsin_properties *tocsin_properties_now(const tocsin_sounds *sounds,
                                                             const tocsin_sound_state *sound,
                                                             const tocsin_properties *written,
                                                             tocsin_own_properties *room) {
    return written->curves ? tocsin_properties_read_curves(sounds, sound, written, room) : written;
}

#endif
