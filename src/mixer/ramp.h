/* A value that moves in a line. It is a function of the absolute frame, so no block size can change it. */
#ifndef TOCSIN_MIXER_RAMP_H
#define TOCSIN_MIXER_RAMP_H

#include <stdint.h>

#define TOCSIN_NEVER INT64_MAX

typedef struct tocsin_ramp {
    float from, to;
    int64_t start_frame, end_frame;
} tocsin_ramp;

static inline tocsin_ramp tocsin_ramp_steady(float value) {
    return (tocsin_ramp){value, value, 0, 0};
}

/* Exact at both ends. */
static inline float tocsin_blend(float from, float to, float part) {
    return part >= 1 ? to : from + (to - from) * part;
}

static inline float tocsin_ramp_at(const tocsin_ramp *ramp, int64_t frame) {
    if (frame >= ramp->end_frame)
        return ramp->to;
    if (frame <= ramp->start_frame)
        return ramp->from;
    return tocsin_blend(ramp->from, ramp->to,
                        (float)(frame - ramp->start_frame) / (float)(ramp->end_frame - ramp->start_frame));
}

/* The greatest value from `frame` on. */
static inline float tocsin_ramp_most(const tocsin_ramp *ramp, int64_t frame) {
    return frame >= ramp->end_frame || ramp->to > ramp->from ? ramp->to : tocsin_ramp_at(ramp, frame);
}

/* Heads for `to` from wherever it is at `frame`. */
static inline void tocsin_ramp_aim(tocsin_ramp *ramp, float to, int64_t frame, int64_t frames) {
    const float from = tocsin_ramp_at(ramp, frame);
    *ramp = from == to || !frames ? tocsin_ramp_steady(to) : (tocsin_ramp){from, to, frame, frame + frames};
}

#endif
