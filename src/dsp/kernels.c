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

void tocsin_resample_stages(const tocsin_kernels *kernels, tocsin_short_filter filter, const int16_t *const *in,
                            uint32_t channels, uint64_t position, uint64_t step, float *const *out, size_t frames) {
    enum {
        PIECE_FRAMES = 256
    };
    position -= (uint64_t)(filter.reach - TOCSIN_SHORT_REACH) << 32;
    kernels->resample_short(filter.rows, in, channels, position, step, out, frames);
    for (uint32_t stage = 1; stage < filter.reach / TOCSIN_SHORT_REACH; stage++) {
        filter.rows += TOCSIN_SHORT_PHASES;
        position += (uint64_t)TOCSIN_SHORT_TAPS << 32;
        for (size_t at = 0; at < frames; at += PIECE_FRAMES) {
            float pieces[2][PIECE_FRAMES + TOCSIN_KERNEL_SLACK];
            const size_t count = TOCSIN_MIN(frames - at, PIECE_FRAMES);
            kernels->resample_short(filter.rows, in, channels, position + at * step, step,
                                    (float *const[]){pieces[0], pieces[1]}, count);
            for (uint32_t channel = 0; channel < channels; channel++)
                kernels->mix(pieces[channel], &(tocsin_tap){out[channel] + at, 1, 0}, 1, 0, count);
        }
    }
}
