/* Complex FFTs of one small size, by KISS FFT. Running one neither allocates nor changes it. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_FFT_H
#define TOCSIN_DSP_EFFECTS_FFT_H

#include "tocsin/base.h"

#define TOCSIN_FFT_POINTS 16

typedef struct tocsin_fft tocsin_fft;

/* 0 if this build lacks the library. The other two must then not be called. */
size_t tocsin_fft_bytes(void);
/* `fft` is that many bytes, on a cache line, and must not move. */
void tocsin_fft_init(tocsin_fft *fft);

/* Transforms each TOCSIN_FFT_POINTS of `points`, which are pairs of a real and an imaginary part. Neither direction
 * scales. `in` may not be `out`. */
void tocsin_fft_run(const tocsin_fft *fft, bool is_inverse, const float *in, float *out, size_t points);

#endif
