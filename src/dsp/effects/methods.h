/* What each type of effect implements, and what the types share. */
#ifndef TOCSIN_DSP_EFFECTS_METHODS_H
#define TOCSIN_DSP_EFFECTS_METHODS_H

#include "dsp/effects/effect.h"
#include "dsp/effects/loops.h"

/* The first member of each type's own struct. */
struct tocsin_effect {
    const tocsin_effect_type *type;
    tocsin_kernels kernels;
    const tocsin_effect_loops *loops;
    uint32_t rate_hz, channels;
    float *storage;         /* from tocsin_allocate_aligned, or NULL; freed with the effect */
    uint32_t memory_frames; /* how long something stored can stay hidden from `stored_level` */

    uint32_t phase; /* the frames of the present step that are done */
    uint32_t quiet_frames, glide_steps;
    bool silent, heard;
    float wanted[TOCSIN_EFFECT_MAX_SETTINGS];
    float before[TOCSIN_EFFECT_MAX_SETTINGS], settings[TOCSIN_EFFECT_MAX_SETTINGS]; /* at the step's start and end */
};

/* Frames that lie within one step, and are finite. `key` is the side chain, or else the planes. */
typedef struct tocsin_effect_span {
    float *planes[TOCSIN_EFFECT_MAX_CHANNELS];
    const float *key[TOCSIN_EFFECT_MAX_CHANNELS];
    uint32_t key_channels, frames;
} tocsin_effect_span;

typedef struct tocsin_effect_methods {
    size_t bytes;
    /* May be NULL. False if the allocator refuses. */
    bool (*prepare)(tocsin_effect *effect, const tocsin_context *context, const tocsin_effect_desc *desc);
    /* Follows `settings`, between steps. While the effect is silent, it takes them at once. */
    void (*tune)(tocsin_effect *effect);
    void (*run)(tocsin_effect *effect, const tocsin_effect_span *span);
    /* After a step: about how loud what it stored would sound. */
    float (*stored_level)(const tocsin_effect *effect);
} tocsin_effect_methods;

extern const tocsin_effect_type tocsin_equaliser, tocsin_compressor, tocsin_delay, tocsin_reverb;

/* Multiply a span's samples by a setting as it ramps across the step: in place, or adding them to `out`. */
void tocsin_effect_scale(const tocsin_effect *effect, uint32_t setting, float *samples, uint32_t frames);
void tocsin_effect_add(const tocsin_effect *effect, uint32_t setting, float weight, const float *in, float *out,
                       uint32_t frames);

/* Copies samples, with 0 for any that is not finite and a limit on the rest, so that no sum can overflow. `in` may be
 * `out`. Returns whether any is not 0. */
bool tocsin_copy_finite(const tocsin_kernels *kernels, const float *in, float *out, size_t frames);

#endif
