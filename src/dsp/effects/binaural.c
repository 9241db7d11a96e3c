#include "dsp/effects/binaural.h"

#include "base/memory.h"
#include "dsp/effects/binaural_design.h"
#include "dsp/effects/finite.h"
#include "dsp/effects/loops.h"

#include <string.h>

#define CHANNELS TOCSIN_AMBISONIC_CHANNELS
#define TAPS_AT_48K 128
#define CHUNK_FRAMES 128

struct tocsin_binaural {
    tocsin_kernels kernels;
    const tocsin_effect_loops *loops;
    size_t tap_count, stride, tail_frames;
    float *history; /* for each channel, `tap_count` frames of the past and then a chunk */
    float taps[];
};

tocsin_binaural *tocsin_binaural_create(const tocsin_context *context, const tocsin_kernels *kernels,
                                        const tocsin_hrtf *hrtf) {
    const size_t tap_count = ((size_t)hrtf->rate_hz * TAPS_AT_48K / 48000 + 7) / 8 * 8,
                 stride = tap_count + CHUNK_FRAMES;
    const size_t tap_floats = tap_count * CHANNELS * 2;
    tocsin_binaural *const self =
        tocsin_allocate(context, 1, sizeof *self + (tap_floats + stride * CHANNELS) * sizeof(float));
    if (!self)
        return NULL;
    self->kernels = *kernels;
    self->loops = tocsin_effect_loops_for(kernels);
    self->tap_count = tap_count;
    self->stride = stride;
    self->history = self->taps + tap_floats;
    if (!tocsin_binaural_design(context, hrtf, self->taps, tap_count)) {
        tocsin_binaural_destroy(context, self);
        return NULL;
    }
    return self;
}

void tocsin_binaural_destroy(const tocsin_context *context, tocsin_binaural *binaural) {
    tocsin_free(context, binaural);
}

static void decode_chunk(tocsin_binaural *self, float *left, float *right, size_t frames) {
    for (size_t at = 0; at < frames; at += TOCSIN_CONVOLVE_FRAMES) {
        float ears[2][TOCSIN_CONVOLVE_FRAMES];
        const size_t bytes = TOCSIN_MIN(frames - at, TOCSIN_CONVOLVE_FRAMES) * sizeof(float);
        self->loops->convolve(self->history + at + 1, self->stride, CHANNELS, self->taps, self->tap_count, ears);
        memcpy(left + at, ears[0], bytes);
        memcpy(right + at, ears[1], bytes);
    }
    for (size_t c = 0; c < CHANNELS; c++) {
        float *const history = self->history + c * self->stride;
        memmove(history, history + frames, self->tap_count * sizeof *history);
    }
}

void tocsin_binaural_process(tocsin_binaural *binaural, const float *const planes[TOCSIN_AMBISONIC_CHANNELS],
                             float *left, float *right, size_t frames) {
    const uint64_t denormals = tocsin_denormals_off();
    for (size_t at = 0; at < frames; at += CHUNK_FRAMES) {
        const size_t count = TOCSIN_MIN(frames - at, CHUNK_FRAMES);
        for (size_t c = 0; c < CHANNELS; c++) {
            float *const fresh = binaural->history + c * binaural->stride + binaural->tap_count;
            if (tocsin_copy_finite(&binaural->kernels, planes[c] + at, fresh, count))
                binaural->tail_frames = count + binaural->tap_count;
        }
        decode_chunk(binaural, left + at, right + at, count);
        binaural->tail_frames -= TOCSIN_MIN(binaural->tail_frames, count);
    }
    tocsin_denormals_restore(denormals);
}

bool tocsin_binaural_is_silent(const tocsin_binaural *binaural) {
    return !binaural->tail_frames;
}
