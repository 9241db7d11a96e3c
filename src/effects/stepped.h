/* What the built-in effects share. They work in steps of TOCSIN_STEP frames, so their samples are the same however the
 * blocks are cut. They glide to new settings in about 30 ms, or take them at once while silent; they go idle when their
 * tail has ended; and they count samples that are not finite as 0. The threads are as type.h says. */
#ifndef TOCSIN_EFFECTS_STEPPED_H
#define TOCSIN_EFFECTS_STEPPED_H

#include "dsp/effects/loops.h"
#include "effects/type.h"

/* The first member of each type's own struct. */
typedef struct tocsin_stepped {
    const tocsin_effect_type *type;
    const struct tocsin_stepped_methods *methods;
    tocsin_kernels kernels;
    const tocsin_effect_loops *loops;
    uint32_t rate_hz, channels;
    float *storage;         /* as many floats as `storage_floats` asked for; not cleared */
    uint32_t memory_frames; /* how long something stored can stay hidden from `stored_level`; `start` sets it */

    uint32_t phase; /* the frames of the present step that are done */
    uint32_t quiet_frames, glide_steps;
    bool is_started; /* it has been given a sound; until then the rest of the type's struct holds nothing */
    bool silent, heard;
    const float *wanted;      /* the settings that it is gliding to */
    float *before, *settings; /* at the step's start and end */
} tocsin_stepped;

/* Frames that lie within one step, and are finite. `key` is the side chain, or else the planes. */
typedef struct tocsin_stepped_span {
    float *planes[TOCSIN_EFFECT_MAX_CHANNELS];
    const float *key[TOCSIN_EFFECT_MAX_CHANNELS];
    uint32_t key_channels, frames;
} tocsin_stepped_span;

typedef struct tocsin_stepped_methods {
    size_t bytes; /* of the type's own struct */
    /* These two may be NULL. The second runs before the first sound, when the struct has just been cleared. */
    size_t (*storage_floats)(uint32_t rate_hz, uint32_t channels);
    void (*start)(tocsin_stepped *effect);
    /* Follows `settings`, between steps. While the effect is silent, it takes them at once. */
    void (*tune)(tocsin_stepped *effect);
    void (*run)(tocsin_stepped *effect, const tocsin_stepped_span *span);
    /* After a step: about how loud what it stored would sound. */
    float (*stored_level)(const tocsin_stepped *effect);
} tocsin_stepped_methods;

/* The members of a tocsin_effect_type that runs by these methods. */
#define TOCSIN_STEPPED_TYPE(methods)                                                                                   \
    .struct_bytes = sizeof(tocsin_effect_type), .user = (methods), .state_bytes = tocsin_stepped_state_bytes,          \
    .init = tocsin_stepped_init, .follow_settings = tocsin_stepped_follow_settings, .process = tocsin_stepped_process

size_t tocsin_stepped_state_bytes(const tocsin_effect_desc *desc);
tocsin_effect_activity tocsin_stepped_init(void *state, const tocsin_effect_desc *desc);
void tocsin_stepped_follow_settings(void *state);
tocsin_effect_activity tocsin_stepped_process(void *state, const tocsin_effect_block *block);

/* Multiply a span's samples by a setting as it ramps across the step: in place, or adding them to `out`. */
void tocsin_stepped_scale(const tocsin_stepped *effect, uint32_t setting, float *samples, uint32_t frames);
void tocsin_stepped_add(const tocsin_stepped *effect, uint32_t setting, float weight, const float *in, float *out,
                        uint32_t frames);

#endif
