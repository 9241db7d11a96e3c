#include "dsp/effects/least_squares.h"

#include <math.h>

#define TERMS TOCSIN_FIT_TERMS
/* Of the trace, added to the diagonal: a term that is 0 everywhere, or repeats another, then does no harm. */
#define RIDGE 1e-8

void tocsin_fit_prepare(tocsin_fit *fit, const float (*terms)[TERMS], const float *weights, size_t count) {
    *fit = (tocsin_fit){.terms = terms, .weights = weights, .count = count};
    double products[TERMS][TERMS] = {{0}}, trace = 0;
    for (size_t point = 0; point < count; point++)
        for (size_t i = 0; i < TERMS; i++) {
            const double weighted = (double)weights[point] * terms[point][i];
            for (size_t j = 0; j <= i; j++)
                products[i][j] += weighted * terms[point][j];
        }
    for (size_t i = 0; i < TERMS; i++)
        trace += products[i][i];
    for (size_t i = 0; i < TERMS; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = products[i][j];
            for (size_t k = 0; k < j; k++)
                rest -= fit->factor[i][k] * fit->factor[j][k];
            fit->factor[i][j] = i == j ? sqrt(rest + RIDGE * trace) : rest / fit->factor[j][j];
        }
}

void tocsin_fit_solve(const tocsin_fit *fit, const float *values, float solution[TERMS]) {
    double x[TERMS] = {0};
    for (size_t point = 0; point < fit->count; point++)
        for (size_t i = 0; i < TERMS; i++)
            x[i] += (double)fit->weights[point] * values[point] * fit->terms[point][i];
    for (size_t i = 0; i < TERMS; i++) {
        for (size_t k = 0; k < i; k++)
            x[i] -= fit->factor[i][k] * x[k];
        x[i] /= fit->factor[i][i];
    }
    for (size_t i = TERMS; i--;) {
        for (size_t k = i + 1; k < TERMS; k++)
            x[i] -= fit->factor[k][i] * x[k];
        x[i] /= fit->factor[i][i];
        solution[i] = (float)x[i];
    }
}
