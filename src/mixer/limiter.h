/* The master limiter. Its gain is exactly 1 until the mix would pass full scale. */
#ifndef TOCSIN_MIXER_LIMITER_H
#define TOCSIN_MIXER_LIMITER_H

#include "dsp/kernels.h"
#include "mixer/layout.h"

/* Powers of two above the look-ahead and the hold at the highest rate. */
#define TOCSIN_LIMITER_DELAY_SLOTS 512
#define TOCSIN_LIMITER_HOLD_SLOTS 4096

/* Gains are integers, so that sums of them are exact and the gain comes back to exactly 1. */
typedef struct tocsin_limiter {
    uint32_t lookahead_frames, hold_frames, release_frames;
    uint32_t frame;                      /* wraps */
    uint32_t lowest_first, lowest_count; /* the rising run of the least gains wanted within the hold */
    uint32_t released_cut;
    uint64_t cut_sum; /* over the look-ahead */
    struct {
        uint32_t frame, cut;
    } lowest[TOCSIN_LIMITER_HOLD_SLOTS];
    uint32_t cuts[TOCSIN_LIMITER_DELAY_SLOTS];
    float delayed[TOCSIN_LIMITER_DELAY_SLOTS][TOCSIN_MAX_SPEAKERS];
} tocsin_limiter;

static inline uint32_t tocsin_limiter_lookahead_frames(uint32_t rate_hz) {
    return rate_hz / 500;
}

/* The limiter must be all zeroes. */
void tocsin_limiter_init(tocsin_limiter *limiter, uint32_t rate_hz);

/* Fades what has come in but not yet gone out to silence. */
void tocsin_limiter_fade_out(tocsin_limiter *limiter);

/* Writes, interleaved, what came in `lookahead_frames` earlier. It may change `planes`. */
void tocsin_limiter_run(tocsin_limiter *limiter, const tocsin_kernels *kernels, float *const *planes, uint32_t channels,
                        float *out, size_t frames);

#endif
