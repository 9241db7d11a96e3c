/* Small weighted least-squares fits, by the normal equations. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_LEAST_SQUARES_H
#define TOCSIN_DSP_EFFECTS_LEAST_SQUARES_H

#include <stddef.h>

#define TOCSIN_FIT_GROUP 8
#define TOCSIN_FIT_MOST_TERMS 16

/* For each of `count` points, the values of the functions that are fitted, and how much its error counts. */
typedef struct tocsin_fit {
    const float (*terms)[TOCSIN_FIT_MOST_TERMS];
    const float *weights;
    size_t term_count, count;
    double factor[TOCSIN_FIT_MOST_TERMS][TOCSIN_FIT_MOST_TERMS]; /* Cholesky's, in the lower triangle */
} tocsin_fit;

/* The arrays are not copied. Weights are above 0, and some term is not 0; terms need not be independent. `term_count`
 * is a multiple of TOCSIN_FIT_GROUP. */
void tocsin_fit_prepare(tocsin_fit *fit, const float (*terms)[TOCSIN_FIT_MOST_TERMS], size_t term_count,
                        const float *weights, size_t count);

/* The multiples of the terms whose sum comes nearest to a value at each point. */
void tocsin_fit_solve(const tocsin_fit *fit, const float *values, float *solution);

#endif
