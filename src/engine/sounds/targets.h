/* What the game does to a sound, to the sounds of an emitter, or to those of a bus. Each call settles. */
#ifndef TOCSIN_ENGINE_SOUNDS_TARGETS_H
#define TOCSIN_ENGINE_SOUNDS_TARGETS_H

#include "engine/sounds/state.h"
#include "engine/voices/changes.h"

/* The subject's sounds, the oldest first; for a bus, every sound. `sound` is NULL for the first, and NULL comes past
 * the last. */
tocsin_sound_state *tocsin_targets_next(const tocsin_sounds *sounds, const tocsin_subject *subject,
                                        const tocsin_sound_state *sound);

/* Each is false if there was no memory for some of it. Frames are no earlier than now. */
bool tocsin_targets_stop(tocsin_sounds *sounds, const tocsin_subject *subject, int64_t frame, int64_t fade_frames);
bool tocsin_targets_seek(tocsin_sounds *sounds, const tocsin_subject *subject, double seconds, int64_t frame);
bool tocsin_targets_change(tocsin_sounds *sounds, const tocsin_change *change);

/* tocsin_targets_stop, for one sound. */
void tocsin_targets_stop_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, int64_t fade_frames);

/* Takes the scheduled changes whose frames have come. */
void tocsin_targets_catch_up(tocsin_sounds *sounds);

/* Stops its loops, and makes its handle stale. */
void tocsin_targets_destroy_emitter(tocsin_sounds *sounds, tocsin_emitter_state *emitter);

#endif
