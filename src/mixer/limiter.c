#include "mixer/limiter.h"

#include "base/memory.h"
#include "dsp/effects/finite.h"

#include <math.h>

/* A "cut" is how far the gain is below 1, in these parts. */
#define WHOLE 0x1p30

enum {
    DELAY_MASK = TOCSIN_LIMITER_DELAY_SLOTS - 1,
    HOLD_MASK = TOCSIN_LIMITER_HOLD_SLOTS - 1,
    LEAST_RELEASE = 256, /* ends the exponential's tail */
};

void tocsin_limiter_init(tocsin_limiter *limiter, uint32_t rate_hz) {
    limiter->lookahead_frames = tocsin_limiter_lookahead_frames(rate_hz);
    /* Half a cycle of 40 Hz, so that the gain does not follow the waveform of a bass note. */
    limiter->hold_frames = limiter->lookahead_frames + rate_hz / 80;
    limiter->release_frames = rate_hz / 20;
}

/* The deepest cut that any frame within the hold has wanted. */
static uint32_t held_cut(tocsin_limiter *limiter, float peak) {
    if (limiter->lowest_count && limiter->frame - limiter->lowest[limiter->lowest_first].frame > limiter->hold_frames) {
        limiter->lowest_first = (limiter->lowest_first + 1) & HOLD_MASK;
        limiter->lowest_count--;
    }
    if (peak > 1) {
        const uint32_t cut = (uint32_t)WHOLE - (uint32_t)(WHOLE / peak);
        while (limiter->lowest_count &&
               limiter->lowest[(limiter->lowest_first + limiter->lowest_count - 1) & HOLD_MASK].cut <= cut)
            limiter->lowest_count--;
        const uint32_t at = (limiter->lowest_first + limiter->lowest_count++) & HOLD_MASK;
        limiter->lowest[at].frame = limiter->frame;
        limiter->lowest[at].cut = cut;
    }
    return limiter->lowest_count ? limiter->lowest[limiter->lowest_first].cut : 0;
}

static void limit(tocsin_limiter *limiter, float *const *planes, uint32_t channels, float *out, size_t frames) {
    /* Averaged over the look-ahead, the cut is complete just as the peak that wanted it comes out. */
    const uint32_t window = limiter->lookahead_frames + 1;
    const double part = 1 / (WHOLE * window);
    const uint64_t release = (1ULL << 32) / limiter->release_frames;
    for (size_t i = 0; i < frames; i++, limiter->frame++) {
        float peak = 0;
        float *in = limiter->delayed[limiter->frame & DELAY_MASK];
        for (uint32_t channel = 0; channel < channels; channel++) {
            in[channel] = planes[channel][i];
            peak = TOCSIN_MAX(peak, fabsf(in[channel]));
        }
        const uint32_t held = held_cut(limiter, peak);
        const uint32_t fall = (uint32_t)(limiter->released_cut * release >> 32) + LEAST_RELEASE;
        const uint32_t cut = limiter->released_cut > held + fall ? limiter->released_cut - fall : held;
        limiter->released_cut = cut;
        limiter->cut_sum += (uint64_t)cut - limiter->cuts[(limiter->frame - window) & DELAY_MASK];
        limiter->cuts[limiter->frame & DELAY_MASK] = cut;
        const float gain = (float)(1 - (double)(int64_t)limiter->cut_sum * part);
        const float *due = limiter->delayed[(limiter->frame - limiter->lookahead_frames) & DELAY_MASK];
        for (uint32_t channel = 0; channel < channels; channel++) {
            const float sample = due[channel] * gain;
            *out++ = TOCSIN_CLAMP(sample, -1.0F, 1.0F);
        }
    }
}

static inline void delay(tocsin_limiter *limiter, float *const *planes, uint32_t channels, float *out, size_t frames) {
    const uint32_t first = limiter->frame, lookahead = limiter->lookahead_frames;
    const size_t head = TOCSIN_MIN(frames, lookahead);
    for (size_t i = 0; i < head; i++)
        for (uint32_t channel = 0; channel < channels; channel++)
            out[i * channels + channel] = limiter->delayed[(first + i - lookahead) & DELAY_MASK][channel];
    for (size_t i = head; i < frames; i++)
        for (uint32_t channel = 0; channel < channels; channel++)
            out[i * channels + channel] = planes[channel][i - lookahead];
    for (size_t i = frames - head; i < frames; i++)
        for (uint32_t channel = 0; channel < channels; channel++)
            limiter->delayed[(first + i) & DELAY_MASK][channel] = planes[channel][i];
    for (size_t i = frames - TOCSIN_MIN(frames, lookahead + 1); i < frames; i++)
        limiter->cuts[(first + i) & DELAY_MASK] = 0;
    limiter->frame += (uint32_t)frames;
}

void tocsin_limiter_fade_out(tocsin_limiter *limiter) {
    for (uint32_t age = 1; age <= limiter->lookahead_frames; age++)
        for (size_t channel = 0; channel < TOCSIN_MAX_SPEAKERS; channel++)
            limiter->delayed[(limiter->frame - age) & DELAY_MASK][channel] *=
                (float)age / (float)limiter->lookahead_frames;
}

void tocsin_limiter_run(tocsin_limiter *limiter, const tocsin_kernels *kernels, float *const *planes, uint32_t channels,
                        float *out, size_t frames) {
    bool at_rest = !limiter->cut_sum;
    for (uint32_t channel = 0; channel < channels; channel++)
        at_rest &= tocsin_make_finite(kernels, planes[channel], frames) <= 1;
    if (!at_rest)
        limit(limiter, planes, channels, out, frames);
    else if (channels == 2) /* as a constant, so that the compiler vectorises the usual case */
        delay(limiter, planes, 2, out, frames);
    else
        delay(limiter, planes, channels, out, frames);
}
