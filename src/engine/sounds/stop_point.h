/* Stops a sound at a point of its own music. Each voice is told the point in its own time, so that the mixer keeps to
 * it through pauses and changes of pitch, and while the game stalls. */
#ifndef TOCSIN_ENGINE_SOUNDS_STOP_POINT_H
#define TOCSIN_ENGINE_SOUNDS_STOP_POINT_H

#include "engine/sounds/state.h"

/* Stops it when the own time of `lead` is `seconds`. With no fade it is silent from there on, but
 * for the tail of a file whose exit that is. It does not settle. */
void tocsin_stop_at_point(tocsin_sounds *sounds, tocsin_pick *lead, double seconds, int64_t fade_frames);
/* The same for a sound that has only layers with `every`, at a frame that a pause puts off. */
void tocsin_stop_at_frame(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, int64_t fade_frames);

/* Has a sound whose point is still to come play on past it. It does not settle. */
void tocsin_stop_point_call_off(tocsin_sounds *sounds, tocsin_sound_state *sound);

/* Says what the fade of its next stop, and of its mix-ins', is for. */
void tocsin_stop_set_use(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_fade_use use);

/* At each update: tells the voices that have come since, and ends the repeats once the point has passed. */
void tocsin_stop_point_tend(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
