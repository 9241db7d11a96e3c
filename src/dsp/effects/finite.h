/* Keeps samples that are not finite out of the mix. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_FINITE_H
#define TOCSIN_DSP_EFFECTS_FINITE_H

#include "dsp/kernels.h"

/* Zeroes the samples that are not finite. Returns the peak from before. */
float tocsin_make_finite(const tocsin_kernels *kernels, float *samples, size_t frames);

/* Copies samples, with 0 for any that is not finite and a limit on the rest, so that no sum can overflow. `in` may be
 * `out`. Returns whether any is not 0. */
bool tocsin_copy_finite(const tocsin_kernels *kernels, const float *in, float *out, size_t frames);

#endif
