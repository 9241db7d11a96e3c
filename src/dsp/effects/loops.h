/* The effects' inner loops. Plain C is the reference, and is written so that compilers vectorise it. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_LOOPS_H
#define TOCSIN_DSP_EFFECTS_LOOPS_H

#include "dsp/kernels.h"

/* An effect counts its frames in steps of this many, and changes course only between steps. */
#define TOCSIN_STEP 64

#define TOCSIN_GROUP 8
#define TOCSIN_TANK_LINES 16
#define TOCSIN_CONVOLVE_FRAMES 32

#define TOCSIN_DELAY_FRACTION_BITS 24
/* A delay is interpolated from so many frames on each side. */
#define TOCSIN_DELAY_REACH 4
/* It is the line between the two nearest frames, bent by these weights of the sums and of the differences of the pairs
 * round it. They are a least-squares fit to a true delay: within 0.05 dB to 0.29 of the rate, and 0.3 dB to a third. */
#define TOCSIN_DELAY_SUM_WEIGHTS                                                                                       \
    { -0.46375344F, 0.62636396F, -0.20516208F, 0.04255156F }
#define TOCSIN_DELAY_DIFFERENCE_WEIGHTS                                                                                \
    { -0.84002406F, 0.34895712F, -0.04219539F }

/* A filter with two states, unrolled over a group of frames so that none of them waits for the one before. */
typedef struct tocsin_group_filter {
    float response[2 * TOCSIN_GROUP];  /* a group of zeroes, then the impulse response */
    float from_state[2][TOCSIN_GROUP]; /* what each state adds to each output */
    float to_state[2][TOCSIN_GROUP];   /* what each input adds to each state */
    float carry[2][2];                 /* what is left of the states after a group */
} tocsin_group_filter;

/* One pass through a reverb's delay lines: each is joined by its feed and damped, then all are mixed into `out`. */
typedef struct tocsin_tank {
    const float *in[TOCSIN_TANK_LINES], *feed[TOCSIN_TANK_LINES];
    float *out[TOCSIN_TANK_LINES];
    float in_gain[TOCSIN_TANK_LINES], feed_gain[TOCSIN_TANK_LINES];
    float pole[TOCSIN_TANK_LINES], damped[TOCSIN_TANK_LINES];
} tocsin_tank;

typedef struct tocsin_effect_loops {
    void (*filter_groups)(const tocsin_group_filter *filter, float state[2], float *samples, size_t groups);
    /* At most a step. The mix is a Hadamard matrix of 1 and -1, so it multiplies the level by 4. */
    void (*stir_tank)(tocsin_tank *tank, size_t frames);
    /* out[ear][i] = the sum of taps[channel][k][ear] * in[channel * stride + i + k]. The taps come in fours. */
    void (*convolve)(const float *in, size_t stride, size_t channels, const float *taps, size_t tap_count,
                     float out[2][TOCSIN_CONVOLVE_FRAMES]);
    /* out[i] is `in` at i, less (fraction + step * i), which stays under one frame. It may read and write a group more
     * than those frames need. */
    void (*delay)(const float *in, int32_t fraction, int32_t step, float *out, size_t frames);
    /* As the kernels' mix of `left` to four taps; and, under the same gains, of `right` less `left` to the planes that
     * are `apart` floats further on. */
    void (*mix_with_difference)(const float *left, const float *right, const tocsin_tap taps[4], size_t apart,
                                uint32_t first, size_t frames);
} tocsin_effect_loops;

/* The plain loop, from frame `first` on. Its twins round as it does, and leave it their last few frames. */
void tocsin_stir_tank_from(tocsin_tank *tank, size_t first, size_t frames);

extern const tocsin_effect_loops tocsin_effect_loops_plain, tocsin_effect_loops_avx2;

/* The loops that go with a set of kernels. They last for ever. */
const tocsin_effect_loops *tocsin_effect_loops_for(const tocsin_kernels *kernels);

#endif
