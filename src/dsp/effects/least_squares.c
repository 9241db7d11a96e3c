#include "dsp/effects/least_squares.h"

#include <math.h>

#define MOST_TERMS TOCSIN_FIT_MOST_TERMS
#define GROUP TOCSIN_FIT_GROUP
#define RUN_POINTS 32
/* Of the trace, added to the diagonal: a term that is 0 everywhere, or repeats another, then does no harm. */
#define RIDGE 1e-6

/* Adds to sums[i] the weighted products of term i with the values. Short runs of a group of terms are summed as floats,
 * which the compiler does side by side. */
static void project(const tocsin_fit *fit, const float *values, size_t stride, double sums[MOST_TERMS]) {
    for (size_t first = 0; first < fit->term_count; first += GROUP)
        for (size_t point = 0; point < fit->count;) {
            float run[GROUP] = {0};
            for (const size_t end = point + RUN_POINTS; point < end && point < fit->count; point++) {
                const float weighted = fit->weights[point] * values[point * stride];
                for (size_t i = 0; i < GROUP; i++)
                    run[i] += weighted * fit->terms[point][first + i];
            }
            for (size_t i = 0; i < GROUP; i++)
                sums[first + i] += run[i];
        }
}

void tocsin_fit_prepare(tocsin_fit *fit, const float (*terms)[MOST_TERMS], size_t term_count, const float *weights,
                        size_t count) {
    *fit = (tocsin_fit){.terms = terms, .weights = weights, .term_count = term_count, .count = count};
    double products[MOST_TERMS][MOST_TERMS] = {{0}}, trace = 0;
    for (size_t i = 0; i < term_count; i++) {
        project(fit, (const float *)terms + i, MOST_TERMS, products[i]);
        trace += products[i][i];
    }
    for (size_t i = 0; i < term_count; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = products[i][j];
            for (size_t k = 0; k < j; k++)
                rest -= fit->factor[i][k] * fit->factor[j][k];
            fit->factor[i][j] = i == j ? sqrt(fmax(rest, 0) + RIDGE * trace) : rest / fit->factor[j][j];
        }
}

void tocsin_fit_solve(const tocsin_fit *fit, const float *values, float *solution) {
    double x[MOST_TERMS] = {0};
    project(fit, values, 1, x);
    for (size_t i = 0; i < fit->term_count; i++) {
        for (size_t k = 0; k < i; k++)
            x[i] -= fit->factor[i][k] * x[k];
        x[i] /= fit->factor[i][i];
    }
    for (size_t i = fit->term_count; i--;) {
        for (size_t k = i + 1; k < fit->term_count; k++)
            x[i] -= fit->factor[k][i] * x[k];
        x[i] /= fit->factor[i][i];
        solution[i] = (float)x[i];
    }
}
