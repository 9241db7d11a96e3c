/* A state-variable filter with trapezoidal integrators, which stays calm while its shape changes. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_TWO_POLE_H
#define TOCSIN_DSP_EFFECTS_TWO_POLE_H

#include "dsp/effects/loops.h"

typedef struct tocsin_two_pole_shape {
    float slope, damping;   /* the prewarped frequency, and 1 / Q */
    float input, band, low; /* how much of each makes the output */
} tocsin_two_pole_shape;

/* One signal's past. All zeroes is silence. Change the filter only while `held_count` is 0. */
typedef struct tocsin_two_pole_memory {
    float state[2];
    uint32_t held_count; /* the frames of an unfinished group */
    float held[TOCSIN_GROUP];
} tocsin_two_pole_memory;

/* Frequencies past 0.49 of the rate count as that. */
float tocsin_two_pole_slope(float frequency_hz, float rate_hz);

void tocsin_two_pole_design(tocsin_group_filter *filter, const tocsin_two_pole_shape *shape);

void tocsin_two_pole_run(const tocsin_effect_loops *loops, const tocsin_group_filter *filter,
                         tocsin_two_pole_memory *memory, float *samples, size_t frames);

#endif
