/* Plug-ins: types of effect that a game adds to the built-in ones, which are described by the same struct. A type has
 * an element of its name in the XML, whose attributes are its settings. docs/effects.md has an example. */
#ifndef TOCSIN_EFFECT_H
#define TOCSIN_EFFECT_H

#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

#define TOCSIN_EFFECT_MAX_CHANNELS 18

/* What a setting measures, which says how it may be written and how a curve drives it. */
typedef enum tocsin_effect_unit {
    TOCSIN_EFFECT_AMOUNT,   /* a plain number */
    TOCSIN_EFFECT_GAIN,     /* a linear factor, which may be written in dB */
    TOCSIN_EFFECT_DECIBELS, /* held in dB */
    TOCSIN_EFFECT_RATIO,    /* this and the next two are above 0, and glide by ratio */
    TOCSIN_EFFECT_HERTZ,
    TOCSIN_EFFECT_SECONDS,
    TOCSIN_EFFECT_DELAY,  /* seconds, which may be 0 */
    TOCSIN_EFFECT_CHOICE, /* a word, held as its index in `choices`; it needs no `least` or `most` */
    TOCSIN_EFFECT_FILE,   /* the path of an audio file, which is required; `most` is the seconds of it to keep */
} tocsin_effect_unit;

typedef struct tocsin_effect_setting {
    const char *name; /* lower-case letters, digits and `_`, as are a type's, a preset's and a choice's */
    tocsin_effect_unit unit;
    float least, most, initial;
    const char *choices; /* parted by blanks */
    const char *help;    /* a sentence for the studio, or NULL */
    uint64_t reserved[2];
} tocsin_effect_setting;

typedef struct tocsin_effect_preset {
    const char *name;
    const float *settings; /* a value for each */
} tocsin_effect_preset;

/* A file's samples, at the engine's rate. */
typedef struct tocsin_effect_audio {
    const float *planes[8];
    uint32_t channels;     /* 0 while it is loading, or if it cannot be read */
    uint32_t file_rate_hz; /* before it was resampled */
    size_t frames;
} tocsin_effect_audio;

typedef struct tocsin_effect_type tocsin_effect_type;

/* What an effect is made from. Tocsin fills it, and later releases may add to its end. */
typedef struct tocsin_effect_desc {
    size_t struct_bytes;
    const tocsin_effect_type *type;
    const struct tocsin_kernels *kernels; /* for the built-in types */
    uint32_t rate_hz;
    /* 1, 2, 6 or 8 speakers; or 18 for headphones: left, right, first-order ambisonics in ACN order and N3D, and 12
     * that refine it for each ear, and must be treated as it is. */
    uint32_t channels;
    /* In the order of the type's table, and within their ranges. In `init` the array is one to keep: it lasts as long
     * as the state, and has the present values whenever `process` runs. */
    const float *settings;
    /* One for each setting that is a file, in their order. They last until `init` returns. */
    const tocsin_effect_audio *files;
} tocsin_effect_desc;

/* Samples to change in place. Later releases may add to its end. */
typedef struct tocsin_effect_block {
    float *const *planes;     /* one for each channel */
    const float *const *side; /* the samples of the `side_chain` bus */
    uint32_t side_channels;   /* 0 for no side chain */
    size_t frames;
} tocsin_effect_block;

typedef enum tocsin_effect_activity {
    TOCSIN_EFFECT_IDLE,    /* a block in which the input and the side chain are all zeroes can be left out */
    TOCSIN_EFFECT_ACTIVE,  /* it must be given every block */
    TOCSIN_EFFECT_RINGING, /* it is active, and echoes of its input are still to come */
} tocsin_effect_activity;

/* It is not copied: it and all that it points to must outlast the engines and the banks that have it. */
struct tocsin_effect_type {
    size_t struct_bytes; /* sizeof(tocsin_effect_type) */
    const char *name;
    const char *help; /* a sentence, or NULL */
    const tocsin_effect_setting *settings;
    uint32_t setting_count;
    const tocsin_effect_preset *presets; /* with any, its element takes `preset` */
    uint32_t preset_count;
    bool has_side_chain; /* its element takes `side_chain` */
    const void *user;    /* for the functions below */

    /* These two make an effect. The state is on a cache line, and is not cleared. They run within a call on the engine,
     * and must be quick. A type with files is made in that way with empty ones, and again once they have been read;
     * that second time is on a thread of Tocsin's, and may be slow. */
    size_t (*state_bytes)(const tocsin_effect_desc *desc);
    tocsin_effect_activity (*init)(void *state, const tocsin_effect_desc *desc);

    /* These two run on the mixer's thread, and must not block. The first is optional, and says that a setting has
     * changed. Samples that the second leaves not finite are zeroed. */
    void (*follow_settings)(void *state);
    tocsin_effect_activity (*process)(void *state, const tocsin_effect_block *block);

    /* Optional: frees what `init` took. Any thread but the mixer's. */
    void (*release)(void *state);
    /* Optional: whether, with these settings, the output keeps nothing of the input's direction. Any thread. */
    bool (*is_diffuse)(const float *settings);
};

/* The built-in types, by index; NULL past the last. Any thread. */
TOCSIN_API const tocsin_effect_type *tocsin_built_in_effect(size_t index);

/* Makes an empty bank that knows these types besides the built-in ones, as does every bank that is loaded over it. An
 * engine does this by itself, with the `effect_types` of its description. A type that is wrong or whose name is taken
 * is refused. The list is copied. Any thread. */
TOCSIN_API tocsin_result tocsin_bank_create(const tocsin_context *context, const tocsin_effect_type *const *types,
                                            size_t type_count, tocsin_bank **bank);

TOCSIN_END_DECLS

#endif
