/* Lists the live sounds for the game. Nothing here changes them. */
#ifndef TOCSIN_ENGINE_SOUNDS_LISTING_H
#define TOCSIN_ENGINE_SOUNDS_LISTING_H

#include "engine/sounds/state.h"
#include "engine/voices/changes.h"
#include "tocsin/query.h"

/* As tocsin_list_sounds. The positions are those at `heard_frame`. */
size_t tocsin_sounds_list(const tocsin_sounds *sounds, const tocsin_subject *subject, int64_t heard_frame,
                          tocsin_sound_info *infos, size_t capacity);

#endif
