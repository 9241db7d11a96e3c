/* zita-convolver, which is C++, for the benchmark's C. */
#ifndef TOCSIN_BENCH_ZITA_H
#define TOCSIN_BENCH_ZITA_H

#include "tocsin/base.h"

TOCSIN_BEGIN_DECLS

typedef struct bench_zita bench_zita;

/* Left to left and right to right, with no latency at this size of block. `is_tuned` turns on its vector code, and has
 * FFTW measure its plans. NULL if it refuses. */
bench_zita *bench_zita_open(const float *const *response, uint32_t frames, uint32_t block_frames, bool is_tuned);
void bench_zita_close(bench_zita *zita);

/* One block. It waits for any of its threads that is late. */
void bench_zita_run(bench_zita *zita, const float *const *in, float *const *out);

TOCSIN_END_DECLS

#endif
