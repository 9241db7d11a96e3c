#include "dsp/effects/binaural.h"

#include "base/memory.h"
#include "dsp/effects/binaural_design.h"
#include "dsp/effects/finite.h"
#include "dsp/effects/loops.h"

#include <string.h>

#define PLANES TOCSIN_FIELD_PLANES
#define TAPS_AT_48K 104
#define CHUNK_FRAMES 128

/* The loop runs two filters over each plane for little more than the cost of one. Each plane has only one, so the loop
 * is given its two halves, and what the later half makes is kept until it is due. */
struct tocsin_binaural {
    tocsin_head head;
    tocsin_kernels kernels;
    const tocsin_effect_loops *loops;
    size_t half_taps, stride, tail_frames;
    float *history; /* for each plane, `half_taps` frames of the past and then a chunk */
    float *later;   /* for each ear, likewise */
    float taps[];   /* [plane][k][half], the last tap first */
};

static bool design(const tocsin_context *context, const tocsin_hrtf *hrtf, tocsin_binaural *self) {
    const size_t half_taps = self->half_taps, tap_count = 2 * half_taps;
    float *const taps = tocsin_allocate(context, tap_count * PLANES, sizeof *taps);
    const bool is_designed = taps && tocsin_binaural_design(context, hrtf, &self->head, taps, tap_count);
    for (size_t plane = 0; is_designed && plane < PLANES; plane++)
        for (size_t k = 0; k < tap_count; k++)
            self->taps[plane * tap_count + (half_taps - 1 - k % half_taps) * 2 + k / half_taps] =
                taps[plane * tap_count + k];
    tocsin_free(context, taps);
    return is_designed;
}

tocsin_binaural *tocsin_binaural_create(const tocsin_context *context, const tocsin_kernels *kernels,
                                        const tocsin_hrtf *hrtf) {
    const size_t half_taps = ((size_t)hrtf->rate_hz * TAPS_AT_48K / 48000 + 7) / 8 * 4,
                 stride = half_taps + CHUNK_FRAMES;
    const size_t tap_floats = half_taps * 2 * PLANES;
    tocsin_binaural *const self =
        tocsin_allocate(context, 1, sizeof *self + (tap_floats + stride * (PLANES + 2)) * sizeof(float));
    if (!self)
        return NULL;
    self->kernels = *kernels;
    self->loops = tocsin_effect_loops_for(kernels);
    self->half_taps = half_taps;
    self->stride = stride;
    self->history = self->taps + tap_floats;
    self->later = self->history + stride * PLANES;
    if (!design(context, hrtf, self)) {
        tocsin_binaural_destroy(context, self);
        return NULL;
    }
    return self;
}

void tocsin_binaural_destroy(const tocsin_context *context, tocsin_binaural *binaural) {
    tocsin_free(context, binaural);
}

const tocsin_head *tocsin_binaural_head(const tocsin_binaural *binaural) {
    return &binaural->head;
}

static void take_chunk(tocsin_binaural *self, const float *const *planes, size_t at, size_t frames) {
    float *const fresh = self->history + self->half_taps;
    for (size_t plane = 0; plane < PLANES; plane++)
        if (tocsin_copy_finite(&self->kernels, planes[plane] + at, fresh + plane * self->stride, frames))
            self->tail_frames = frames + 2 * self->half_taps;
    for (size_t c = 0; c < TOCSIN_FIRST_ORDER_CHANNELS; c++)
        self->kernels.mix(fresh + (TOCSIN_FIELD_FIRST_ORDER + c) * self->stride,
                          &(tocsin_tap){fresh + (TOCSIN_FIELD_DIFFERENCE + c) * self->stride, 1, 0}, 1, 0, frames);
}

static void decode_ear(tocsin_binaural *self, size_t ear, float *out, size_t frames) {
    const float *const history = self->history + ear * TOCSIN_EAR_PLANES * self->stride;
    const float *const taps = self->taps + ear * TOCSIN_EAR_PLANES * 2 * self->half_taps;
    float *const later = self->later + ear * self->stride;
    for (size_t at = 0; at < frames; at += TOCSIN_CONVOLVE_FRAMES) {
        float halves[2][TOCSIN_CONVOLVE_FRAMES];
        self->loops->convolve(history + at + 1, self->stride, TOCSIN_EAR_PLANES, taps, self->half_taps, halves);
        memcpy(later + self->half_taps + at, halves[1], sizeof halves[1]);
        for (size_t i = 0; i < TOCSIN_MIN(frames - at, TOCSIN_CONVOLVE_FRAMES); i++)
            out[at + i] = halves[0][i] + later[at + i];
    }
}

void tocsin_binaural_process(tocsin_binaural *binaural, const float *const planes[TOCSIN_FIELD_PLANES], float *left,
                             float *right, size_t frames) {
    const uint64_t denormals = tocsin_denormals_off();
    for (size_t at = 0; at < frames; at += CHUNK_FRAMES) {
        const size_t count = TOCSIN_MIN(frames - at, CHUNK_FRAMES);
        take_chunk(binaural, planes, at, count);
        decode_ear(binaural, 0, left + at, count);
        decode_ear(binaural, 1, right + at, count);
        /* The rows of `later` follow those of `history`. */
        for (float *row = binaural->history; row < binaural->later + 2 * binaural->stride; row += binaural->stride)
            memmove(row, row + count, binaural->half_taps * sizeof *row);
        binaural->tail_frames -= TOCSIN_MIN(binaural->tail_frames, count);
    }
    tocsin_denormals_restore(denormals);
}

bool tocsin_binaural_is_silent(const tocsin_binaural *binaural) {
    return !binaural->tail_frames;
}
