/* A type of effect: its settings, and the functions that run it. The built-in types and a game's own are all described
 * by this one struct, and the mixer and the engine know nothing else about any of them. */
#ifndef TOCSIN_EFFECTS_TYPE_H
#define TOCSIN_EFFECTS_TYPE_H

#include "dsp/kernels.h"

#define TOCSIN_EFFECT_MAX_CHANNELS 18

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
    TOCSIN_EFFECT_FILE,   /* an index that names a file; it blends as a choice does */
} tocsin_effect_unit;

typedef struct tocsin_effect_setting {
    const char *name;
    tocsin_effect_unit unit;
    float least, most, initial;
    const char *const *choices; /* ends with NULL */
} tocsin_effect_setting;

typedef struct tocsin_effect_preset {
    const char *name;
    const float *settings; /* a value for each */
} tocsin_effect_preset;

typedef struct tocsin_effect_type tocsin_effect_type;

/* What an effect is made from. */
typedef struct tocsin_effect_desc {
    const tocsin_effect_type *type; /* this and the kernels must outlive the effect */
    const tocsin_kernels *kernels;
    uint32_t rate_hz;
    /* 1, 2, 6 or 8 speakers; or 18 for headphones, which are left, right and third-order ambisonics. */
    uint32_t channels;
    const float *settings; /* in the order of the type's table */
} tocsin_effect_desc;

/* Samples to change in place. */
typedef struct tocsin_effect_block {
    float *const *planes;     /* one for each channel */
    const float *const *side; /* what to listen to in place of the input; pass zeroes for a side chain that is idle */
    uint32_t side_channels;   /* 0 for no side chain */
    size_t frames;
} tocsin_effect_block;

typedef enum tocsin_effect_activity {
    TOCSIN_EFFECT_IDLE,    /* a block in which the input and the side chain are all zeroes can be left out */
    TOCSIN_EFFECT_ACTIVE,  /* it must be given every block */
    TOCSIN_EFFECT_RINGING, /* it is active, and echoes of its input are still to come */
} tocsin_effect_activity;

struct tocsin_effect_type {
    const char *name;
    const tocsin_effect_setting *settings; /* any number of them */
    uint32_t setting_count;
    const tocsin_effect_preset *presets;
    uint32_t preset_count;
    bool has_side_chain;
    const void *user; /* for the functions below */

    /* These two run on the game's thread, and must be quick. The state is on a cache line and is not cleared, since
     * that could take milliseconds. In `init`, `desc->settings` are within their ranges, and last as long as the state.
     */
    size_t (*state_bytes)(const tocsin_effect_desc *desc);
    tocsin_effect_activity (*init)(void *state, const tocsin_effect_desc *desc);

    /* These two run on the mixer's thread, and must not block. The first says that the settings which `init` was given
     * have been changed; it may be NULL if there are none. The second must leave every sample finite. */
    void (*follow_settings)(void *state);
    tocsin_effect_activity (*process)(void *state, const tocsin_effect_block *block);

    /* Whether, with these settings, the output keeps nothing of the input's direction. NULL for never. Any thread. */
    bool (*is_diffuse)(const float *settings);
};

#endif
