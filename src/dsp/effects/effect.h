/* The effects of a bus, behind one interface: planar float, in place, the same samples however the frames are cut.
 *
 * Create and destroy on the game's thread. The rest is for one thread at a time, and never allocates or locks. */
#ifndef TOCSIN_DSP_EFFECTS_EFFECT_H
#define TOCSIN_DSP_EFFECTS_EFFECT_H

#include "dsp/kernels.h"

#define TOCSIN_EFFECT_MAX_CHANNELS 18
#define TOCSIN_EFFECT_MAX_SETTINGS 6
#define TOCSIN_REVERB_MAX_INPUTS 8

/* What a setting measures, which also says how it blends. */
typedef enum tocsin_effect_unit {
    TOCSIN_EFFECT_AMOUNT,   /* a plain number */
    TOCSIN_EFFECT_GAIN,     /* a linear factor */
    TOCSIN_EFFECT_DECIBELS, /* held in dB */
    TOCSIN_EFFECT_RATIO,    /* this and the next two are above 0, and blend by ratio */
    TOCSIN_EFFECT_HERTZ,
    TOCSIN_EFFECT_SECONDS,
    TOCSIN_EFFECT_DELAY,  /* seconds, which may be 0 */
    TOCSIN_EFFECT_CHOICE, /* an index into `choices`; a blend takes the nearer */
} tocsin_effect_unit;

typedef struct tocsin_effect_setting {
    const char *name;
    tocsin_effect_unit unit;
    float least, most, initial;
    const char *const *choices; /* ends with NULL */
} tocsin_effect_setting;

typedef struct tocsin_effect_preset {
    const char *name;
    float settings[TOCSIN_EFFECT_MAX_SETTINGS];
} tocsin_effect_preset;

typedef struct tocsin_effect_type {
    const char *name;
    const tocsin_effect_setting *settings;
    uint32_t setting_count;
    const tocsin_effect_preset *presets;
    uint32_t preset_count;
    bool has_side_chain;
    const struct tocsin_effect_methods *methods;
} tocsin_effect_type;

/* "equaliser", "compressor", "delay" and "reverb", then NULL. */
extern const tocsin_effect_type *const tocsin_effect_types[];

/* NULL if there is none of that name. Any thread. */
const tocsin_effect_type *tocsin_effect_find(const char *name);

/* Mixes two arrays of settings, from `from` at 0 to `to` at 1. `out` may be either. Any thread. */
void tocsin_effect_blend(const tocsin_effect_type *type, const float *from, const float *to, float amount, float *out);

bool tocsin_effect_settings_equal(const tocsin_effect_type *type, const float *a, const float *b);

/* Whether it is a reverb that passes no dry sound. Any thread. */
bool tocsin_effect_is_all_reverb(const tocsin_effect_type *type, const float *values);

typedef struct tocsin_effect_desc {
    const tocsin_effect_type *type;
    const tocsin_kernels *kernels;
    uint32_t rate_hz, channels;
    const float *settings; /* in the order of the type's table; NULL for its initial values */
    /* For the reverb, and copied. It has 1, 2, 4 or 8 inputs, whose powers add, and `input_weights` says for each in
     * turn how much of each channel goes into it. `output_weights` says how much each channel gets of an output of its
     * own, which is about as loud as the mean input. NULL means one input, and 1 / sqrt(channels) for all. */
    const float *input_weights, *output_weights;
    uint32_t input_count;
} tocsin_effect_desc;

typedef struct tocsin_effect tocsin_effect;

/* NULL if the allocator refuses. */
tocsin_effect *tocsin_effect_create(const tocsin_context *context, const tocsin_effect_desc *desc);
void tocsin_effect_destroy(const tocsin_context *context, tocsin_effect *effect);

/* Glides to these settings in about 30 ms, or takes them at once while silent. They are clamped to their ranges, and
 * NaN means the initial value. Repeating the last ones costs next to nothing. */
void tocsin_effect_set(tocsin_effect *effect, const float *settings);

/* `side` is what a compressor listens to in place of its input. With `side_channels` 0 it listens to its input, so
 * pass zeroes for a side chain that is idle. Samples that are not finite count as 0. */
void tocsin_effect_process(tocsin_effect *effect, float *const *planes, const float *const *side,
                           uint32_t side_channels, size_t frames);

/* True when the tail has ended. While that holds and both the input and the side chain are all zeroes, processing
 * changes nothing, so it can be left out. */
bool tocsin_effect_is_silent(const tocsin_effect *effect);
/* Whether echoes of what it has been given are still to come. */
bool tocsin_effect_has_tail(const tocsin_effect *effect);

#endif
