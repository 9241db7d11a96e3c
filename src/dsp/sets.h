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

/* TOCSIN_OPAQUE hides how an integer was computed. Without it, compilers give each frame of an unrolled loop a position
 * of its own, and run out of registers. */
#ifdef __GNUC__
#define TOCSIN_OPAQUE(variable) __asm__("" : "+r"(variable))
#else
#define TOCSIN_OPAQUE(variable) ((void)0)
#endif

/* As integers, the magnitudes of floats keep their order, and those that are not finite come last. So a peak is the
 * greatest of the samples' bits without their signs; this finishes one, from `bits` so far and the samples left. */
float tocsin_finish_peak(uint32_t bits, const float *in, size_t frames);

void tocsin_kernels_plain(tocsin_kernels *kernels);
void tocsin_kernels_sse2(tocsin_kernels *kernels);
void tocsin_kernels_avx2(tocsin_kernels *kernels);
void tocsin_kernels_neon(tocsin_kernels *kernels);

#endif
