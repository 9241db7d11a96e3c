#include "base/cpu.h"
#include "dsp/kernels.h"

#if defined(TOCSIN_CPU_X86_64)

#include <xmmintrin.h>

/* MXCSR's "flush to zero" and "denormals are zero". */
#define FLUSH_BITS UINT64_C(0x8040)
#define READ_CONTROL(state) ((state) = _mm_getcsr())
#define WRITE_CONTROL(state) _mm_setcsr((unsigned)(state))

#elif defined(TOCSIN_CPU_ARM64)

/* FPCR's "flush to zero", which covers inputs too. */
#define FLUSH_BITS (UINT64_C(1) << 24)
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define READ_CONTROL(state) ((state) = (uint64_t)_ReadStatusReg(ARM64_FPCR))
#define WRITE_CONTROL(state) _WriteStatusReg(ARM64_FPCR, (__int64)(state))
#else
#define READ_CONTROL(state) __asm__ volatile("mrs %0, fpcr" : "=r"(state))
#define WRITE_CONTROL(state) __asm__ volatile("msr fpcr, %0" : : "r"(state))
#endif

#else

#define FLUSH_BITS 0
#define READ_CONTROL(state) ((state) = 0)
#define WRITE_CONTROL(state) ((void)(state))

#endif

uint64_t tocsin_denormals_off(void) {
    uint64_t state;
    READ_CONTROL(state);
    WRITE_CONTROL(state | FLUSH_BITS);
    return state;
}

void tocsin_denormals_restore(uint64_t state) {
    WRITE_CONTROL(state);
}
