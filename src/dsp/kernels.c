#include "dsp/kernels.h"

#include "base/memory.h"
#include "dsp/sets.h"

#include <string.h>

/* Slowest first. Each builds on those before it. */
static const struct {
    const char *name;
    unsigned features;
    void (*fill)(tocsin_kernels *kernels);
} sets[] = {
    {"plain", 0, tocsin_kernels_plain},
#if defined(TOCSIN_CPU_X86_64)
    {"sse2", TOCSIN_CPU_SSE2, tocsin_kernels_sse2},
    {"avx2", TOCSIN_CPU_AVX2, tocsin_kernels_avx2},
#elif defined(TOCSIN_CPU_ARM64)
    {"neon", TOCSIN_CPU_NEON, tocsin_kernels_neon},
#endif
};

bool tocsin_kernels_pick(const char *name, tocsin_kernels *kernels) {
    const unsigned features = tocsin_cpu_features();
    for (size_t i = 0; i < TOCSIN_COUNT(sets) && (features & sets[i].features) == sets[i].features; i++) {
        sets[i].fill(kernels);
        kernels->name = sets[i].name;
        if (name && strcmp(name, sets[i].name) == 0)
            return true;
    }
    return !name;
}
