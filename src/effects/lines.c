#include "effects/lines.h"

#include <string.h>

#define FADE_FRAMES 1024

tocsin_lines tocsin_lines_plan(uint32_t count, uint32_t longest_delay) {
    const uint32_t length = (longest_delay / TOCSIN_STEP + 3) * TOCSIN_STEP;
    /* An odd number of cache lines apart, so that the heads do not compete for one set of the cache. */
    return (tocsin_lines){.count = count, .length = length, .stride = length + TOCSIN_STEP + 16};
}

float *tocsin_lines_start(tocsin_lines *lines, float *storage) {
    lines->samples = storage;
    lines->reach = TOCSIN_STEP;
    for (size_t line = 0; line < lines->count; line++)
        memset(storage + line * lines->stride + lines->length - TOCSIN_STEP, 0, TOCSIN_STEP * sizeof *storage);
    return storage + tocsin_lines_floats(*lines);
}

void tocsin_lines_advance(tocsin_lines *lines, uint32_t frames) {
    for (uint32_t line = 0; lines->now < TOCSIN_STEP && line < lines->count; line++) {
        float *const head = tocsin_lines_head(lines, line);
        memcpy(head + lines->length, head, frames * sizeof *head);
    }
    lines->now += frames;
    if (lines->now == lines->length) {
        lines->now = 0;
        lines->reach = lines->length;
    }
}

void tocsin_lines_fade(const tocsin_lines *lines, uint32_t line, tocsin_line_tap *tap, uint32_t further, float *out,
                       uint32_t frames) {
    if (!tap->faded_frames)
        tap->next = tap->wanted;
    const float *const from = tocsin_lines_past(lines, line, tap->delay + further);
    const float *const to = tocsin_lines_past(lines, line, tap->next + further);
    const int first = (int)tap->faded_frames;
    for (int i = 0; i < (int)frames; i++)
        out[i] = from[i] + (to[i] - from[i]) * ((float)(first + i) / FADE_FRAMES);
    tap->faded_frames += frames;
    if (tap->faded_frames == FADE_FRAMES) {
        tap->delay = tap->next;
        tap->faded_frames = 0;
    }
}
