/* Finds how high a signal goes between its samples, by oversampling it four times as ITU-R BS.1770 does. */
#ifndef TOCSIN_MIXER_TRUE_PEAK_H
#define TOCSIN_MIXER_TRUE_PEAK_H

#include "dsp/effects/loops.h"

/* How many samples to either side the filters take: the standard's own length, and the most that the long one has. */
#define TOCSIN_TRUE_PEAK_LEAST_REACH 6
#define TOCSIN_TRUE_PEAK_MOST_REACH 16

/* Meters differ near the Nyquist frequency, by the length of their filters, and either kind may read the higher. So a
 * peak is the greater of what a short filter and a long one find. */
typedef struct tocsin_true_peak {
    uint32_t reach;
    float most_gain; /* no peak is more than this times the greatest sample within reach */
    /* Pairs of filters, as tocsin_effect_loops convolves them. */
    float long_quarters[2 * TOCSIN_TRUE_PEAK_MOST_REACH][2];
    float halves[2 * TOCSIN_TRUE_PEAK_MOST_REACH][2]; /* the long one and the short one */
    float short_quarters[2 * TOCSIN_TRUE_PEAK_LEAST_REACH][2];
} tocsin_true_peak;

/* `reach` is even, and within the two above. */
void tocsin_true_peak_init(tocsin_true_peak *finder, uint32_t reach);

/* Raises each of TOCSIN_CONVOLVE_FRAMES peaks. Peak i is that from in[i + reach - 1] to the next sample, and depends on
 * in[i] to in[i + 2 * reach - 1]. */
void tocsin_true_peak_raise(const tocsin_true_peak *finder, const tocsin_effect_loops *loops, const float *in,
                            float *peaks);

#endif
