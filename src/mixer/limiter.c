#include "mixer/limiter.h"

#include "base/memory.h"
#include "dsp/effects/finite.h"

#include <math.h>
#include <string.h>

/* A "cut" is how far the gain is below 1, in these parts. */
#define WHOLE 0x1p30
/* True peaks are held 0.004 dB under the ceiling, since a gain that moves shifts them a little. */
#define TRUE_PEAK_MARGIN 1.0005F

enum {
    DELAY_MASK = TOCSIN_LIMITER_DELAY_SLOTS - 1,
    HOLD_MASK = TOCSIN_LIMITER_HOLD_SLOTS - 1,
    LEAST_RELEASE = 256, /* ends the exponential's tail */
};

void tocsin_limiter_set_ceiling(tocsin_limiter *limiter, tocsin_ceiling ceiling) {
    const uint32_t reach = limiter->finder.reach;
    limiter->ceiling = ceiling;
    limiter->loud_frames = 2 * reach;
    /* The cut is complete just as the sample that wanted it comes out. A true peak is found `reach` frames late, and
     * the samples just before it make it too, so they must have the same gain. That leaves the latency as it is. */
    limiter->attack_frames = limiter->lookahead_frames + 1 - (ceiling.is_true_peak ? reach + reach / 2 : 0);
    limiter->cut_sum = 0;
    for (uint32_t age = 1; age <= limiter->attack_frames; age++)
        limiter->cut_sum += limiter->cuts[(limiter->frame - age) & DELAY_MASK];
}

void tocsin_limiter_init(tocsin_limiter *limiter, uint32_t rate_hz, tocsin_ceiling ceiling) {
    memset(limiter, 0, sizeof *limiter);
    limiter->lookahead_frames = tocsin_limiter_lookahead_frames(rate_hz);
    /* Half a cycle of 40 Hz, so that the gain does not follow the waveform of a bass note. */
    limiter->hold_frames = limiter->lookahead_frames + rate_hz / 80;
    limiter->release_frames = rate_hz / 20;
    tocsin_true_peak_init(&limiter->finder, TOCSIN_CLAMP(limiter->lookahead_frames / 5 * 2,
                                                         TOCSIN_TRUE_PEAK_LEAST_REACH, TOCSIN_TRUE_PEAK_MOST_REACH));
    tocsin_limiter_set_ceiling(limiter, ceiling);
}

/* ---- Finding the peaks ---- */

static void raise_to_samples(float *peaks, const float *samples, size_t frames) {
    for (size_t i = 0; i < frames; i++)
        peaks[i] = TOCSIN_MAX(peaks[i], fabsf(samples[i]));
}

/* Where no sample within reach is over `safe_level`, the peak is under the ceiling, and so need not be known. */
static void raise_to_true_peaks(tocsin_limiter *limiter, const tocsin_kernels *kernels, const float *samples,
                                uint32_t channel, size_t frames, float safe_level) {
    const tocsin_effect_loops *loops = tocsin_effect_loops_for(kernels);
    const uint32_t past = 2 * limiter->finder.reach - 1;
    float *line = limiter->line;
    for (uint32_t i = 0; i < past; i++)
        line[i] = limiter->delayed[(limiter->frame - past + i) & DELAY_MASK][channel];
    memcpy(line + past, samples, frames * sizeof *line);
    for (size_t at = 0; at < frames; at += TOCSIN_CONVOLVE_FRAMES)
        if (kernels->peak(line + at, past + TOCSIN_MIN(frames - at, TOCSIN_CONVOLVE_FRAMES)) > safe_level)
            tocsin_true_peak_raise(&limiter->finder, loops, line + at, limiter->peaks + at);
}

/* Fills `peaks`, as shares of the ceiling. It may leave them as they were if it returns false, which says that none is
 * over it and nothing is being cut. */
static bool find_peaks(tocsin_limiter *limiter, const tocsin_kernels *kernels, float *const *planes, uint32_t channels,
                       size_t frames) {
    const bool is_true_peak = limiter->ceiling.is_true_peak;
    const float scale = (is_true_peak ? TRUE_PEAK_MARGIN : 1) / limiter->ceiling.gain;
    const float safe_level = 1 / (is_true_peak ? scale * limiter->finder.most_gain : scale);
    bool is_loud = false;
    for (uint32_t channel = 0; channel < channels; channel++)
        is_loud |= tocsin_make_finite(kernels, planes[channel], frames) > safe_level;
    const bool may_be_over = is_loud || limiter->loud_frames;
    limiter->loud_frames =
        is_loud ? 2 * limiter->finder.reach : limiter->loud_frames - (uint32_t)TOCSIN_MIN(limiter->loud_frames, frames);
    if (!may_be_over && !limiter->cut_sum)
        return false;
    memset(limiter->peaks, 0, frames * sizeof *limiter->peaks);
    for (uint32_t channel = 0; may_be_over && channel < channels; channel++)
        if (is_true_peak)
            raise_to_true_peaks(limiter, kernels, planes[channel], channel, frames, safe_level);
        else
            raise_to_samples(limiter->peaks, planes[channel], frames);
    for (size_t i = 0; i < frames; i++)
        limiter->peaks[i] *= scale;
    return limiter->cut_sum || kernels->peak(limiter->peaks, frames) > 1;
}

/* ---- The gain ---- */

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
    const uint32_t window = limiter->attack_frames;
    const double part = 1 / (WHOLE * window);
    const uint64_t release = (1ULL << 32) / limiter->release_frames;
    for (size_t i = 0; i < frames; i++, limiter->frame++) {
        float *in = limiter->delayed[limiter->frame & DELAY_MASK];
        for (uint32_t channel = 0; channel < channels; channel++)
            in[channel] = planes[channel][i];
        const uint32_t held = held_cut(limiter, limiter->peaks[i]);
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
    if (find_peaks(limiter, kernels, planes, channels, frames))
        limit(limiter, planes, channels, out, frames);
    else if (channels == 2) /* as a constant, so that the compiler vectorises the usual case */
        delay(limiter, planes, 2, out, frames);
    else
        delay(limiter, planes, channels, out, frames);
}
