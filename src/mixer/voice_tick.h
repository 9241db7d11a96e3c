/* What the parts of a voice's tick share. Each deals with what has come due, and says when it must be asked again. */
#ifndef TOCSIN_MIXER_VOICE_TICK_H
#define TOCSIN_MIXER_VOICE_TICK_H

#include "mixer/mixer.h"

/* Between ticks the step's finest bits are left out, and frames times step must fit in 64 bits. */
#define TOCSIN_LONGEST_STRETCH_FRAMES 65536

typedef struct tocsin_tick {
    tocsin_mixer *mixer;
    tocsin_voice *voice;
    double position, speed;
    int64_t next_frame; /* the soonest that anything so far has asked for the next */
} tocsin_tick;

static inline void tocsin_tick_by(tocsin_tick *now, int64_t frame) {
    if (frame > now->voice->frame)
        now->next_frame = TOCSIN_MIN(now->next_frame, frame);
}

/* On a grid, so that a stream's ticks cut a curve of gain where a clip's do. */
static inline void tocsin_tick_on_grid(tocsin_tick *now, int64_t grid_frames) {
    tocsin_tick_by(now, tocsin_mixer_grid_frame(now->mixer, now->voice->frame, grid_frames) + grid_frames);
}

/* True if the voice is at the output frame nearest to `mark`, or past it. If not, there will be a tick there. */
static inline bool tocsin_tick_has_reached(tocsin_tick *now, double mark) {
    const double frames = (mark - now->position) / now->speed + 0.5;
    if (frames >= 1 && frames < TOCSIN_LONGEST_STRETCH_FRAMES + 1)
        tocsin_tick_by(now, now->voice->frame + (int64_t)frames);
    return frames < 1;
}

/* How far to either side of its position the voice reads. */
static inline int64_t tocsin_tick_reach_frames(const tocsin_tick *now) {
    if (now->speed == 1 && !now->voice->fraction)
        return 0;
    const uint64_t step = (uint64_t)(now->speed * 0x1p32);
    return tocsin_samples_are_float(now->voice->source) ? tocsin_long_reach(step) : tocsin_short_reach(step);
}

static inline int64_t tocsin_samples_final_frame(const tocsin_sample_source *source) {
    const int64_t frames = tocsin_extent_end(&source->extent);
    const int64_t found_frames = source->ring ? TOCSIN_LOAD(&source->ring->final_frame) : TOCSIN_NEVER;
    return TOCSIN_MIN(frames, found_frames);
}

/* `index` is a cue's, or a beat's in that bar. */
static inline void tocsin_tick_notice(const tocsin_tick *now, tocsin_event_kind kind, int64_t pass, size_t index,
                                      uint32_t bar) {
    const tocsin_voice *voice = now->voice;
    const uint32_t slot = voice->page->number * TOCSIN_PAGE_VOICES + voice->index;
    tocsin_mixer_notice(now->mixer,
                        (tocsin_notice){voice->frame, now->mixer->frame, pass, slot, kind, (uint32_t)index, bar});
}

/* ---- voice_marks.c ---- */

/* Deals with every place in the file that the voice has come to. False if it has ended. */
bool tocsin_tick_pass_marks(tocsin_tick *now);

/* Whether a voice that is about to start with no fade of its own must sound already. */
bool tocsin_tick_leads_in(tocsin_tick *now);

/* ---- voice_ring.c ---- */

/* Keeps the voice within what its ring holds. Returns `moves`, or false if it must wait for more. */
bool tocsin_tick_mind_ring(tocsin_tick *now, bool moves);

/* Keeps a voice that moves within what has been decoded of its clip. */
void tocsin_tick_mind_arrival(tocsin_tick *now);

#endif
