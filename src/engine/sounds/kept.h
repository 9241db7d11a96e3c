/* Loops that last only while the game goes on naming them. */
#ifndef TOCSIN_ENGINE_SOUNDS_KEPT_H
#define TOCSIN_ENGINE_SOUNDS_KEPT_H

#include "engine/sounds/records.h"

/* The properties of such a call: its own, over those of an endless loop. It lasts until the next call. One that cannot
 * be merged comes back as it is, for the play to refuse. NULL if there is no memory. */
const char *tocsin_kept_properties(tocsin_sounds *sounds, const char *properties);

/* Goes on with the loop that the request names, or else starts it, and settles. It then needs no naming before
 * `until_frame`. Returns 0 if it is refused; and `*has_memory` is false if the game has yet to be told so. */
tocsin_sound tocsin_kept_name(tocsin_sounds *sounds, const tocsin_sound_request *request, int64_t frame,
                              double offset_seconds, int64_t until_frame, bool *has_memory);

/* Once an update: stops it if it has not been named. */
void tocsin_kept_tend(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
