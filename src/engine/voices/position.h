/* Where a voice is in its file. A position is unwrapped: it goes on rising through every pass of the loop. */
#ifndef TOCSIN_ENGINE_VOICES_POSITION_H
#define TOCSIN_ENGINE_VOICES_POSITION_H

#include "engine/voices/state.h"

/* Frames of its file for each second of its own time. Its source must be described, here and in the next. */
static inline double tocsin_voice_own_hz(const tocsin_voice_state *voice) {
    return (double)voice->source->rate_hz * voice->pitch;
}

/* Its position now, or where it is expected to be if the mixer has not launched it. */
double tocsin_voices_position(const tocsin_voices *voices, const tocsin_voice_state *voice);

/* Its own time now, which is negative before its start. False if that cannot be known yet. */
bool tocsin_voices_own_seconds(const tocsin_voices *voices, const tocsin_voice_state *voice, double *seconds);

/* The position at a frame near the present. False if the mixer has not launched it. */
bool tocsin_voices_position_at(const tocsin_voices *voices, const tocsin_voice_state *voice, int64_t frame,
                               double *position);

/* When it began, even if the mixer has said so since the last update; or TOCSIN_NEVER. */
int64_t tocsin_voices_started_frame(const tocsin_voices *voices, const tocsin_voice_state *voice);

/* For an exact engine, while the mixer rests at `frame`: keeps every position, since a mixer that has gone on may have
 * changed a voice's speed. */
void tocsin_voices_note_positions(const tocsin_voices *voices, int64_t frame);

/* Where it is now. False until the mixer has launched it. */
bool tocsin_voices_launched_position(const tocsin_voices *voices, const tocsin_voice_state *voice, double *position);

/* Its own time at its file's entry. Until the header has been read, one that is written in frames is a guess. */
double tocsin_voice_entry_seconds(const tocsin_voice_state *voice);
/* Its own time when what follows it enters: at its exit, or a crossfade before. The header must have been read. */
double tocsin_voice_exit_seconds(const tocsin_voice_state *voice);

/* The `seconds` of its timing, counted from the head of its file. */
double tocsin_voice_timing_seconds(const tocsin_voice_state *voice);

#endif
