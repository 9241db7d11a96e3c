/* The mixer's inner loops. Plain C is the reference; each CPU family overwrites the entries that it does faster.
 *
 * Within one set of kernels, an output frame depends only on its own position and gain, never on where a call began or
 * how long it was: that is what makes the mix the same at any block size. Nothing needs to be aligned.
 * `upcoming` is a hint: `frames` samples from there will soon be wanted, so a kernel may prefetch them as it works.
 * A position or step is in source frames, with 32 bits of fraction. A step is at most TOCSIN_MAX_STEP frames. */
#ifndef TOCSIN_DSP_KERNELS_H
#define TOCSIN_DSP_KERNELS_H

#include "tocsin/base.h"

#define TOCSIN_MAX_STEP 128

/* A resampler may write this many floats past the frames asked for, but reads only what those frames need. */
#define TOCSIN_KERNEL_SLACK 16

/* One stage of the short resampler, for clips, reads from whole(position) - (REACH - 1) to whole(position) + REACH. Its
 * output is in the units of its input, times TOCSIN_SHORT_SCALE, which the caller folds into its gains. */
#define TOCSIN_SHORT_REACH 8
#define TOCSIN_SHORT_SCALE 32000.0F

/* The long resampler, for streams, reads likewise, as far as tocsin_long_reach(step), which is never more than this. */
#define TOCSIN_LONG_MAX_REACH 256

/* The resamplers' coefficients. They are computed once for an engine, and never change. */
typedef struct tocsin_filters tocsin_filters;

tocsin_filters *tocsin_filters_create(const tocsin_context *context);
void tocsin_filters_destroy(const tocsin_context *context, tocsin_filters *filters);

typedef struct tocsin_short_row tocsin_short_row;

/* A step over 1.4 needs more taps than one stage has, so its filter is several side by side. */
typedef struct tocsin_short_filter {
    const tocsin_short_row *rows; /* stage after stage */
    uint32_t reach;               /* TOCSIN_SHORT_REACH for each */
} tocsin_short_filter;

tocsin_short_filter tocsin_short_filter_for(const tocsin_filters *filters, uint64_t step);
uint32_t tocsin_short_reach(uint64_t step);
uint32_t tocsin_long_reach(uint64_t step);

/* One destination of a signal: out[i] += in[i] * (gain + slope * (first + i)), where first + i is under 2^24. */
typedef struct tocsin_tap {
    float *out;
    float gain, slope;
} tocsin_tap;

/* The arguments of a mix_s16 to two taps with no slope. */
typedef struct tocsin_steady_mix {
    const int16_t *in, *upcoming;
    tocsin_tap taps[2];
} tocsin_steady_mix;

typedef struct tocsin_kernels {
    const char *name;
    /* Each takes one or two channels. The first runs one stage; the second picks the filter that suits the step. */
    void (*resample_short)(const tocsin_short_row *rows, const int16_t *const *in, uint32_t channels, uint64_t position,
                           uint64_t step, float *const *out, size_t frames);
    void (*resample_long)(const tocsin_filters *filters, const float *const *in, uint32_t channels, uint64_t position,
                          uint64_t step, float *const *out, size_t frames);
    /* Add a signal to any number of destinations, and touch nothing past `frames`. The second takes each sample at
     * its integer value. */
    void (*mix)(const float *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames);
    void (*mix_s16)(const int16_t *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames,
                    const int16_t *upcoming);
    /* NULL unless it is faster: resample_short of one channel and then mix to two taps, in one pass and to the same
     * bits. */
    void (*resample_to_pair)(const tocsin_short_row *rows, const int16_t *in, uint64_t position, uint64_t step,
                             const tocsin_tap *taps, uint32_t first, size_t frames, const int16_t *upcoming);
    /* NULL unless it is faster: two such mixes with the same destinations, in one pass and to the same bits. */
    void (*mix_two)(const tocsin_steady_mix *early, const tocsin_steady_mix *late, size_t frames);
    /* The greatest magnitude; infinity if any sample is not finite. */
    float (*peak)(const float *in, size_t frames);
} tocsin_kernels;

/* `name` is "plain", "sse2", "avx2" or "neon", or NULL for the best. False if this CPU cannot run those. */
bool tocsin_kernels_pick(const char *name, tocsin_kernels *kernels);

/* resample_short through all the stages of a filter. */
void tocsin_resample_stages(const tocsin_kernels *kernels, tocsin_short_filter filter, const int16_t *const *in,
                            uint32_t channels, uint64_t position, uint64_t step, float *const *out, size_t frames);

/* Makes this thread treat denormal floats as zero, and returns the state to put back. */
uint64_t tocsin_denormals_off(void);
void tocsin_denormals_restore(uint64_t state);

#endif
