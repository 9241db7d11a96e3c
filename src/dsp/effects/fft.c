#include "dsp/effects/fft.h"

#include "base/memory.h"

#ifdef TOCSIN_HAVE_KISSFFT

#include <kiss_fft.h>

_Static_assert(sizeof(kiss_fft_cpx) == 2 * sizeof(float), "KISS FFT must be its build for floats");

/* The library's two plans follow it. */
struct tocsin_fft {
    kiss_fft_cfg plans[2];
};

static size_t plan_bytes(void) {
    size_t bytes = 0;
    kiss_fft_alloc(TOCSIN_FFT_POINTS, 0, NULL, &bytes);
    return tocsin_whole_lines(bytes);
}

size_t tocsin_fft_bytes(void) {
    return tocsin_whole_lines(sizeof(tocsin_fft)) + 2 * plan_bytes();
}

void tocsin_fft_init(tocsin_fft *fft) {
    char *memory = (char *)fft + tocsin_whole_lines(sizeof *fft);
    for (int is_inverse = 0; is_inverse < 2; is_inverse++, memory += plan_bytes())
        fft->plans[is_inverse] = kiss_fft_alloc(TOCSIN_FFT_POINTS, is_inverse, memory, &(size_t){plan_bytes()});
}

void tocsin_fft_run(const tocsin_fft *fft, bool is_inverse, const float *in, float *out, size_t points) {
    for (size_t at = 0; at < points; at += TOCSIN_FFT_POINTS)
        kiss_fft_stride(fft->plans[is_inverse], (const kiss_fft_cpx *)in + at, (kiss_fft_cpx *)out + at, 1);
}

#else

size_t tocsin_fft_bytes(void) {
    return 0;
}

void tocsin_fft_init(tocsin_fft *fft) {
    (void)fft;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
void tocsin_fft_run(const tocsin_fft *fft, bool is_inverse, const float *in, float *out, size_t points) {
    (void)fft, (void)is_inverse, (void)in, (void)out, (void)points;
}

#endif
