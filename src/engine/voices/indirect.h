/* What rooms and obstruction make of a voice. */
#ifndef TOCSIN_ENGINE_VOICES_INDIRECT_H
#define TOCSIN_ENGINE_VOICES_INDIRECT_H

#include "engine/voices/state.h"

/* Whether its placements go with a tocsin_indirect_aim. Such a voice is located at every update. */
static inline bool tocsin_voice_is_indirect(const tocsin_voice_state *voice) {
    return voice->extra->is_in_level || voice->extra->obstruction > 0 || voice->extra->indirect;
}

/* Finds its path in a space that has a level. The path's gain is that of the louder of doorway and wall. */
void tocsin_indirect_find_path(const tocsin_voices *voices, tocsin_voice_state *voice);

/* That of the doorway or of the wall, whichever is louder. */
tocsin_vec3 tocsin_heard_direction(const tocsin_voices *voices, const tocsin_voice_state *voice);

/* After the budget: gives reverbs to the rooms that the mixed voices would feed, and moves the threshold. */
void tocsin_indirect_update(tocsin_voices *voices);

/* Completes a placement. With no memory for that, the voice is only as loud as its path. */
void tocsin_indirect_place(const tocsin_voices *voices, tocsin_batch *batch, tocsin_voice_state *voice,
                           tocsin_placement *placement);

#endif
