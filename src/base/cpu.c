#include "base/cpu.h"

#if defined(TOCSIN_CPU_X86_64)

#include <stdbool.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

#define BIT(index) (UINT32_C(1) << (index))

typedef struct registers {
    uint32_t eax, ebx, ecx, edx;
} registers;

static registers identify(unsigned leaf) {
#ifdef _MSC_VER
    int values[4];
    __cpuidex(values, (int)leaf, 0);
    return (registers){(uint32_t)values[0], (uint32_t)values[1], (uint32_t)values[2], (uint32_t)values[3]};
#else
    registers values;
    __cpuid_count(leaf, 0, values.eax, values.ebx, values.ecx, values.edx);
    return values;
#endif
}

/* Which registers the operating system keeps across a switch of threads. */
static uint32_t saved_state(void) {
#if defined(_MSC_VER) && !defined(__clang__)
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

unsigned tocsin_cpu_features(void) {
    const uint32_t fma_osxsave_avx = BIT(12) | BIT(27) | BIT(28);
    const uint32_t bmi1_avx2_bmi2 = BIT(3) | BIT(5) | BIT(8);
    const uint32_t avx512f = BIT(16), ymm_state = 0x06, zmm_state = 0xE0;

    if (identify(0).eax < 7 || !has_all(identify(1).ecx, fma_osxsave_avx) || !has_all(saved_state(), ymm_state) ||
        !has_all(identify(7).ebx, bmi1_avx2_bmi2))
        return TOCSIN_CPU_SSE2;
    const bool has_avx512 = has_all(identify(7).ebx, avx512f) && has_all(saved_state(), zmm_state);
    return TOCSIN_CPU_SSE2 | TOCSIN_CPU_AVX2 | (has_avx512 ? TOCSIN_CPU_AVX512 : 0);
}

#elif defined(TOCSIN_CPU_ARM64)

unsigned tocsin_cpu_features(void) {
    return TOCSIN_CPU_NEON;
}

#else

unsigned tocsin_cpu_features(void) {
    return 0;
}

#endif
