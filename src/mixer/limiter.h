/* The master limiter. Its gain is exactly 1 until the mix would pass its ceiling. */
#ifndef TOCSIN_MIXER_LIMITER_H
#define TOCSIN_MIXER_LIMITER_H

#include "mixer/bus.h"
#include "mixer/true_peak.h"

/* Powers of two above the look-ahead and the hold at the highest rate. */
#define TOCSIN_LIMITER_DELAY_SLOTS 512
#define TOCSIN_LIMITER_HOLD_SLOTS 4096

/* Gains are integers, so that sums of them are exact and the gain comes back to exactly 1. */
typedef struct tocsin_limiter {
    uint32_t lookahead_frames, hold_frames, release_frames;
    tocsin_ceiling ceiling;
    uint32_t attack_frames; /* over which the cuts are averaged */
    uint32_t loud_frames;   /* until the last sample that is near the ceiling is out of the filters' reach */
    uint32_t frame;         /* wraps */
    uint32_t lowest_first, lowest_count; /* the rising run of the least gains wanted within the hold */
    uint32_t released_cut;
    uint64_t cut_sum; /* over the attack */
    struct {
        uint32_t frame, cut;
    } lowest[TOCSIN_LIMITER_HOLD_SLOTS];
    uint32_t cuts[TOCSIN_LIMITER_DELAY_SLOTS];
    float delayed[TOCSIN_LIMITER_DELAY_SLOTS][TOCSIN_MAX_SPEAKERS];
    tocsin_true_peak finder;
    /* For one block: the peak that is found at each frame, and one channel with its past before it. */
    float peaks[TOCSIN_PLANE_FRAMES], line[TOCSIN_PLANE_FRAMES];
} tocsin_limiter;

static inline uint32_t tocsin_limiter_lookahead_frames(uint32_t rate_hz) {
    return rate_hz / 500;
}

/* Starts it afresh. */
void tocsin_limiter_init(tocsin_limiter *limiter, uint32_t rate_hz, tocsin_ceiling ceiling);

/* It holds for what comes in from now on. */
void tocsin_limiter_set_ceiling(tocsin_limiter *limiter, tocsin_ceiling ceiling);

/* Fades what has come in but not yet gone out to silence. */
void tocsin_limiter_fade_out(tocsin_limiter *limiter);

/* Writes, interleaved, what came in `lookahead_frames` earlier. It may change `planes`. */
void tocsin_limiter_run(tocsin_limiter *limiter, const tocsin_kernels *kernels, float *const *planes, uint32_t channels,
                        float *out, size_t frames);

#endif
