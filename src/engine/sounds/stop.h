/* Stops a sound, or part of one, now or at a frame. The stop sounds that this calls for are left in
 * `owed_stop_sounds`, since starting one may in turn stop others; tocsin_start_owed starts them. */
#ifndef TOCSIN_ENGINE_SOUNDS_STOP_H
#define TOCSIN_ENGINE_SOUNDS_STOP_H

#include "engine/sounds/state.h"

void tocsin_sound_stop(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_stop_request *request);
/* The same for all of it, as the game stops it. */
void tocsin_sound_stop_whole(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, int64_t fade_frames);

void tocsin_sound_owe_stop_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                 tocsin_voice_timing timing, int64_t due_frame);

/* Keeps a stop of an emitter or a bus until its frame. False if there is no memory. */
bool tocsin_wide_stops_add(tocsin_sounds *sounds, const tocsin_stop_request *request, uint64_t emitter_id);
/* Applies those that concern a new sound. */
void tocsin_wide_stops_apply(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* Forgets those whose frames have come. */
void tocsin_wide_stops_prune(tocsin_sounds *sounds);

#endif
