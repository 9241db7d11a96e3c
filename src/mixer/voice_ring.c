/* A voice whose samples another thread supplies: a stream keeps time when they run out, and a pushed queue waits. */
#include "mixer/voice_tick.h"

#include <math.h>

enum {
    RING_STRETCH_FRAMES = 1024,
    DRY_STRETCH_FRAMES = 64,
};

/* The resampler reads ahead, so the last frames that were pushed can only be played with silence after them. Having
 * done that the voice rests for a moment, even if more has come: a game that pushes just in time is then far enough
 * ahead for good. */
static bool mind_queue(tocsin_tick *now, int64_t end, int64_t left_frames) {
    tocsin_voice *voice = now->voice;
    if (left_frames <= 0 && !voice->drain_position && voice->position < end)
        voice->drain_position = end;
    if (voice->drain_position && end < tocsin_samples_final_frame(voice->source))
        left_frames = (int64_t)ceil(((double)voice->drain_position - now->position) / now->speed);
    if (left_frames <= 0)
        voice->drain_position = 0;
    tocsin_tick_by(now, voice->frame +
                            (left_frames > 0 ? TOCSIN_MIN(left_frames, RING_STRETCH_FRAMES) : DRY_STRETCH_FRAMES));
    return left_frames > 0;
}

bool tocsin_tick_mind_ring(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    tocsin_ring *ring = voice->source->ring;
    const double kept = voice->freeze_frame == TOCSIN_NEVER ? now->position : voice->paused_position;
    const int64_t needed = (int64_t)kept - TOCSIN_LONG_MAX_REACH;
    if (needed > TOCSIN_LOAD(&ring->needed_frame))
        TOCSIN_STORE(&ring->needed_frame, needed);
    const int64_t last = tocsin_samples_final_frame(voice->source), end = TOCSIN_LOAD(&ring->end_frame);
    const double left = ((double)(end - tocsin_tick_reach_frames(now)) - now->position) / now->speed;
    const int64_t left_frames =
        end >= last || left > TOCSIN_LONGEST_STRETCH_FRAMES ? TOCSIN_LONGEST_STRETCH_FRAMES : (int64_t)left;
    if (ring->waits)
        return mind_queue(now, end, left_frames);
    /* It fades while it still has the samples to fade with, and comes back once it has some in hand. */
    const int64_t fade_frames = now->mixer->declick_frames;
    const bool was_starved = voice->silenced & TOCSIN_MUTED_STARVED;
    const int64_t begin_frame = TOCSIN_LOAD(&ring->begin_frame);
    const bool is_starved =
        left_frames <= (was_starved ? 3 * fade_frames : fade_frames) || (begin_frame && voice->position < begin_frame);
    if (is_starved && !voice->silenced && !now->mixer->skipping)
        tocsin_tick_notice(now, TOCSIN_EVENT_STARVED, 0, 0);
    if (is_starved != was_starved)
        tocsin_voice_set_silenced(now->mixer, voice, voice->silenced ^ TOCSIN_MUTED_STARVED);
    tocsin_tick_on_grid(now, is_starved ? DRY_STRETCH_FRAMES : RING_STRETCH_FRAMES);
    if (!is_starved)
        tocsin_tick_by(now, voice->frame + left_frames - fade_frames);
    return true;
}
