/* Delay lines that advance together, and are read and written up to a step at a time with no wrap in between. */
#ifndef TOCSIN_DSP_EFFECTS_LINES_H
#define TOCSIN_DSP_EFFECTS_LINES_H

#include "dsp/effects/loops.h"

/* Each line is a whole number of steps long, and is followed by a copy of its first step. */
typedef struct tocsin_lines {
    float *samples;
    uint32_t count, length, stride, now;
} tocsin_lines;

/* A delay that changes by fading from one place to another, so the pitch never bends. Set `wanted` freely. */
typedef struct tocsin_line_tap {
    uint32_t wanted, delay, next, faded_frames;
} tocsin_line_tap;

/* Returns how many floats `samples` must then be given. */
size_t tocsin_lines_plan(tocsin_lines *lines, uint32_t count, uint32_t longest_delay);

/* Moves on, once `frames` have been written to every line. They must lie within one step. */
void tocsin_lines_advance(tocsin_lines *lines, uint32_t frames);

static inline float *tocsin_lines_head(const tocsin_lines *lines, uint32_t line) {
    return lines->samples + (size_t)line * lines->stride + lines->now;
}

static inline const float *tocsin_lines_past(const tocsin_lines *lines, uint32_t line, uint32_t delay) {
    return tocsin_lines_head(lines, line) + (delay > lines->now ? lines->length : 0) - delay;
}

static inline void tocsin_line_tap_aim(tocsin_line_tap *tap, uint32_t delay, bool at_once) {
    tap->wanted = delay;
    if (at_once)
        *tap = (tocsin_line_tap){delay, delay, delay, 0};
}

/* The slow path of tocsin_lines_read. */
void tocsin_lines_fade(const tocsin_lines *lines, uint32_t line, tocsin_line_tap *tap, uint32_t further, float *out,
                       uint32_t frames);

/* The frames that are the tap's delay and `further` before the head. They may be put in `scratch`. */
static inline const float *tocsin_lines_read(const tocsin_lines *lines, uint32_t line, tocsin_line_tap *tap,
                                             uint32_t further, float *scratch, uint32_t frames) {
    if (tap->delay == tap->wanted && !tap->faded_frames)
        return tocsin_lines_past(lines, line, tap->delay + further);
    tocsin_lines_fade(lines, line, tap, further, scratch, frames);
    return scratch;
}

#endif
