/* The sets of kernels. Each function overwrites the entries that its instruction set does faster. */
#ifndef TOCSIN_DSP_SETS_H
#define TOCSIN_DSP_SETS_H

#include "base/cpu.h"
#include "dsp/filters.h"

/* TOCSIN_TARGET lets one function use instructions that the rest of the build may not; MSVC needs no such leave.
 * TOCSIN_INLINE marks the pieces of an inner loop, which must melt into it for their constant arguments to count. */
#if defined(_MSC_VER) && !defined(__clang__)
#define TOCSIN_TARGET(features)
#define TOCSIN_INLINE static __forceinline
#else
#define TOCSIN_TARGET(features) __attribute__((target(features)))
#define TOCSIN_INLINE static inline __attribute__((always_inline))
#endif

void tocsin_kernels_plain(tocsin_kernels *kernels);
void tocsin_kernels_sse2(tocsin_kernels *kernels);
void tocsin_kernels_avx2(tocsin_kernels *kernels);
void tocsin_kernels_avx512(tocsin_kernels *kernels);
void tocsin_kernels_neon(tocsin_kernels *kernels);

#endif
