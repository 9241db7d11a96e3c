#include "dsp/effects/finite.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define LOUDEST 1e9F

float tocsin_make_finite(const tocsin_kernels *kernels, float *samples, size_t frames) {
    const float peak = kernels->peak(samples, frames);
    for (size_t i = 0; !isfinite(peak) && i < frames; i++)
        if (!isfinite(samples[i]))
            samples[i] = 0;
    return peak;
}

bool tocsin_copy_finite(const tocsin_kernels *kernels, const float *in, float *out, size_t frames) {
    float peak = kernels->peak(in, frames);
    if (peak > LOUDEST) {
        for (size_t i = 0; i < frames; i++)
            out[i] = isfinite(in[i]) ? TOCSIN_CLAMP(in[i], -LOUDEST, LOUDEST) : 0;
        peak = kernels->peak(out, frames);
    } else if (in != out) {
        memcpy(out, in, frames * sizeof *out);
    }
    return peak > 0;
}
