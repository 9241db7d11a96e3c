/* Sounds that are not started from a group's layers: the game's own PCM, and one file that an editor tries out. */
#ifndef TOCSIN_ENGINE_SOUNDS_SOURCES_H
#define TOCSIN_ENGINE_SOUNDS_SOURCES_H

#include "engine/sounds/state.h"
#include "tocsin/stream.h"

/* Each starts a sound that has just been made, and settles. The handle is 0 if it was refused. */

tocsin_result tocsin_sources_start_pushed(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                          const tocsin_stream_desc *desc, tocsin_sound *handle);
/* Whatever the limits. */
tocsin_sound tocsin_sources_start_choice(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t layer_index,
                                         uint32_t choice_index, const tocsin_start *start);

/* For a sound that `is_pushed`. `mixed_frame` is the mixer's. */
int64_t tocsin_sources_room(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t mixed_frame);
void tocsin_sources_push(tocsin_sound_state *sound, tocsin_data_format format, const void *interleaved, size_t frames);
void tocsin_sources_finish(const tocsin_sound_state *sound);
/* Empties its queue, and settles. False if there is no memory. */
bool tocsin_sources_flush(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* Whether nothing that was pushed since the last flush can have been heard by `frame`. */
bool tocsin_sources_is_flushing(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t frame);

#endif
