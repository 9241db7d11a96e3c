#include "mixer/true_peak.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846
/* Meters disagree only on what is near the Nyquist frequency, so a crest counts as higher by this share of its bend:
 * nothing at 1 kHz, and 0.3 dB at the very top. */
#define BEND_MARGIN 0.12F
/* What that and a parabola through three of the points can add to the filters' own gain. */
#define MOST_CREST_GAIN 1.05F

/* Fills one of a pair with a sinc under a Hann window, for the point that is `phase` past the middle sample. Returns
 * the most that it can make of samples up to 1. */
static float design(float (*pair)[2], size_t which, uint32_t reach, double phase) {
    float most_gain = 0;
    for (uint32_t tap = 0; tap < 2 * reach; tap++) {
        const double angle = PI * ((double)tap - (reach - 1) - phase);
        pair[tap][which] = (float)(sin(angle) / angle * (1 + cos(angle / reach)) / 2);
        most_gain += fabsf(pair[tap][which]);
    }
    return most_gain;
}

void tocsin_true_peak_init(tocsin_true_peak *finder, uint32_t reach) {
    memset(finder, 0, sizeof *finder);
    finder->reach = reach;
    for (size_t which = 0; which < 2; which++) {
        design(finder->long_quarters, which, reach, which ? 0.75 : 0.25);
        design(finder->short_quarters, which, TOCSIN_TRUE_PEAK_LEAST_REACH, which ? 0.75 : 0.25);
    }
    design(finder->halves + reach - TOCSIN_TRUE_PEAK_LEAST_REACH, 1, TOCSIN_TRUE_PEAK_LEAST_REACH, 0.5);
    finder->most_gain = design(finder->halves, 0, reach, 0.5) * MOST_CREST_GAIN;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

/* The greatest magnitude on a parabola through three points, between the outer two. Four points to a sample would by
 * themselves miss a crest by up to 0.7 dB. It has no branch, so that compilers vectorise it. */
static inline float crest_of(float before, float middle, float after) {
    const float slope = (after - before) / 2, bend = (after + before) / 2 - middle;
    const float place = -slope * bend / greater(greater(2 * bend * bend, fabsf(slope * bend)), 1e-30F);
    const float crest = fabsf(middle + place * (slope + place * bend));
    return greater(greater(fabsf(before), fabsf(after)), crest) + BEND_MARGIN * fabsf(bend);
}

void tocsin_true_peak_raise(const tocsin_true_peak *finder, const tocsin_effect_loops *loops, const float *in,
                            float *peaks) {
    float quarters[2][TOCSIN_CONVOLVE_FRAMES], halves[2][TOCSIN_CONVOLVE_FRAMES], shorts[2][TOCSIN_CONVOLVE_FRAMES];
    const size_t reach = finder->reach;
    loops->convolve(in, 0, 1, finder->long_quarters[0], 2 * reach, quarters);
    loops->convolve(in, 0, 1, finder->halves[0], 2 * reach, halves);
    loops->convolve(in + reach - TOCSIN_TRUE_PEAK_LEAST_REACH, 0, 1, finder->short_quarters[0],
                    TOCSIN_COUNT(finder->short_quarters), shorts);
    const float *samples = in + reach - 1;
    for (size_t i = 0; i < TOCSIN_CONVOLVE_FRAMES; i++) {
        const float by_long = greater(crest_of(samples[i], quarters[0][i], halves[0][i]),
                                      crest_of(halves[0][i], quarters[1][i], samples[i + 1]));
        const float by_short = greater(fabsf(halves[1][i]), greater(fabsf(shorts[0][i]), fabsf(shorts[1][i])));
        peaks[i] = greater(peaks[i], greater(by_long, by_short));
    }
}
