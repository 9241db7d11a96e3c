/* Delay lines that advance together, and are read and written up to a step at a time with no wrap in between. */
#ifndef TOCSIN_EFFECTS_LINES_H
#define TOCSIN_EFFECTS_LINES_H

#include "base/memory.h"
#include "dsp/effects/loops.h"

/* Each line is a whole number of steps long, and is followed by a copy of its first step.
 *
 * Lines can take megabytes, so they are never cleared. Only the last step of each is, and until the heads have been
 * round once, a read from before the beginning is turned to that step. */
typedef struct tocsin_lines {
    float *samples;
    uint32_t count, length, stride, now;
    uint32_t reach; /* how far back from the end a read that wraps may begin */
} tocsin_lines;

/* A delay that changes by fading from one place to another, so the pitch never bends. Set `wanted` freely. */
typedef struct tocsin_line_tap {
    uint32_t wanted, delay, next, faded_frames;
} tocsin_line_tap;

/* Lines that have no samples yet. */
tocsin_lines tocsin_lines_plan(uint32_t count, uint32_t longest_delay);

static inline size_t tocsin_lines_floats(tocsin_lines lines) {
    return (size_t)lines.count * lines.stride;
}

/* Gives them tocsin_lines_floats of `storage`, whatever that holds, and a silent past. Returns the rest of it. */
float *tocsin_lines_start(tocsin_lines *lines, float *storage);

/* Moves on, once `frames` have been written to every line. They must lie within one step. */
void tocsin_lines_advance(tocsin_lines *lines, uint32_t frames);

static inline float *tocsin_lines_head(const tocsin_lines *lines, uint32_t line) {
    return lines->samples + (size_t)line * lines->stride + lines->now;
}

static inline const float *tocsin_lines_past(const tocsin_lines *lines, uint32_t line, uint32_t delay) {
    const uint32_t at =
        delay <= lines->now ? lines->now - delay : lines->length - TOCSIN_MIN(delay - lines->now, lines->reach);
    return lines->samples + (size_t)line * lines->stride + at;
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
