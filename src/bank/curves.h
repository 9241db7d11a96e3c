/* Curves, by which a number follows parameters, and what they give. Any thread. */
#ifndef TOCSIN_BANK_CURVES_H
#define TOCSIN_BANK_CURVES_H

#include "bank/definitions.h"

#define TOCSIN_MAX_CURVES 4 /* that drive one value */
#define TOCSIN_MAX_POINTS 16

typedef struct tocsin_parameter tocsin_parameter;

/* How a curve runs from one point to the next. */
typedef enum tocsin_join {
    TOCSIN_JOIN_LINEAR,
    TOCSIN_JOIN_RATIO, /* straight in dB, semitones or octaves */
    TOCSIN_JOIN_POWER,
} tocsin_join;

typedef struct tocsin_curve {
    const tocsin_parameter *parameter;
    uint32_t count;
    tocsin_join join;
    bool has_inputs_in_db; /* all of them were written so, and it runs evenly by dB from one to the next */
    bool mixes_units;      /* only some points are in dB or semitones, so it is linear */
    float inputs[TOCSIN_MAX_POINTS], outputs[TOCSIN_MAX_POINTS]; /* the inputs rise; the outputs have no unit left */
} tocsin_curve;

/* How two amounts of one value come together. */
typedef enum tocsin_combining {
    TOCSIN_COMBINE_SUM,
    TOCSIN_COMBINE_PRODUCT, /* levels and pitches */
    TOCSIN_COMBINE_LOWEST,  /* a low-pass */
    TOCSIN_COMBINE_HIGHEST, /* a high-pass */
} tocsin_combining;

/* When the curves of a sound's property are read. */
typedef enum tocsin_curves_use {
    TOCSIN_CURVES_SHAPE,    /* at each update, into the voice's level, pitch, filters and sends */
    TOCSIN_CURVES_FOLLOW,   /* at each update, into the property */
    TOCSIN_CURVES_AT_START, /* at a start, into the property */
} tocsin_curves_use;

/* All that one `NAME_by` says. */
struct tocsin_curves {
    uint32_t count;    /* 0 for `none` */
    tocsin_key drives; /* the key of NAME; TOCSIN_KEY_COUNT if it has none */
    tocsin_curves_use use;
    tocsin_combining combining;
    bool stacks;    /* they combine with NAME's plain value, and do not replace it */
    bool is_whole;  /* what they give is rounded */
    bool in_frames; /* of a place in a file */
    float least, most;
    tocsin_curve items[TOCSIN_MAX_CURVES];
};

/* Gives the present value of a parameter. */
typedef float tocsin_parameter_reader(const void *user, const tocsin_parameter *parameter);

/* What the curves give by themselves, within their value's range. There must be at least one. */
float tocsin_curves_value(const tocsin_curves *curves, tocsin_parameter_reader *read, const void *user);
/* What they make of a plain value: `gain`, `pitch` and `send` multiply, `delay` adds, the narrowest `low_pass` or
 * `high_pass` holds, and any other is replaced. With NULL, or no curves, it is `plain`. A cut-off of 0 is open. */
float tocsin_curves_apply(const tocsin_curves *curves, float plain, tocsin_parameter_reader *read, const void *user);

/* The least and the most that they can give. */
tocsin_range tocsin_curves_span(const tocsin_curves *curves);

/* ---- The curves of a sound ----
 *
 * A tocsin_curve_list ends with NULL and has each property at most once. NULL is an empty one. */

#define TOCSIN_EACH_CURVES(name, list)                                                                                 \
    for (const tocsin_curves *const *name##_at = (list), *(name); name##_at && ((name) = *name##_at); name##_at++)

/* NULL if the list has none for the property, or has `none`. */
static inline const tocsin_curves *tocsin_curves_of(tocsin_curve_list list, tocsin_key key) {
    TOCSIN_EACH_CURVES (curves, list)
        if (curves->drives == key)
            return curves->count ? curves : NULL;
    return NULL;
}

bool tocsin_curve_list_has(tocsin_curve_list list, tocsin_curves_use use);

/* Sets the properties whose curves have that use. False if none has changed. */
bool tocsin_curves_drive(tocsin_properties *properties, tocsin_curves_use use, tocsin_parameter_reader *read,
                         const void *user);
/* Sets each property that curves replace to their span, or to its top, so that it counts as set wherever that decides
 * what a play must do. Places in a file are left alone. */
void tocsin_curves_stand_in(tocsin_properties *properties);

/* Whether a layer has `every`, or curves for it. */
static inline bool tocsin_is_intermittent(const tocsin_properties *properties) {
    return properties->every_seconds.high > 0 || tocsin_curves_of(properties->curves, TOCSIN_KEY_EVERY);
}

/* The properties come first among the keys. */
typedef const tocsin_curves *tocsin_curve_list_room[TOCSIN_KEY_CLASS + 1];

/* Fills `room`, which is neither list, with `over` and with what that lacks of `under`. Returns how many pointers it
 * wrote, the NULL included. */
size_t tocsin_curve_list_merge(tocsin_curve_list under, tocsin_curve_list over, tocsin_curve_list_room room);
/* The same as a list that lasts as long as the arena and the two lists. False if there is no memory. */
bool tocsin_curve_list_overlay(tocsin_arena *arena, tocsin_curve_list under, tocsin_curve_list over,
                               tocsin_curve_list *merged);
/* Leaves a list with only those of the first 64 properties that are in `mask`. False if there is no memory. */
bool tocsin_curve_list_keep(tocsin_arena *arena, tocsin_curve_list *list, uint64_t mask);

#endif
