/* Chooses among the twins of the effects' loops. */
#include "base/cpu.h"
#include "dsp/effects/loops.h"

#include <string.h>

const tocsin_effect_loops *tocsin_effect_loops_for(const tocsin_kernels *kernels) {
#ifdef TOCSIN_CPU_X86_64
    if (strncmp(kernels->name, "avx", 3) == 0)
        return &tocsin_effect_loops_avx2;
#else
    (void)kernels;
#endif
    return &tocsin_effect_loops_plain;
}
