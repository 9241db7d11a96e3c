/* A type of effect is described in tocsin/effect.h. The mixer and the engine know nothing else about any of them. */
#ifndef TOCSIN_EFFECTS_TYPE_H
#define TOCSIN_EFFECTS_TYPE_H

#include "dsp/kernels.h"
#include "tocsin/effect.h"

/* Of one type. */
#define TOCSIN_EFFECT_MAX_SETTINGS 256
#define TOCSIN_EFFECT_MAX_FILES 4
#define TOCSIN_EFFECT_MAX_FILE_SECONDS 60

/* The planes of headphones: left, right, and from here on a head's field (dsp/effects/head.h). */
#define TOCSIN_EFFECT_FIELD_PLANE 2

/* Rows of a built-in type's table. */
#define TOCSIN_SETTING(spelling, measure, low, high, first, meaning)                                                   \
    {                                                                                                                  \
        .name = (spelling), .unit = TOCSIN_EFFECT_##measure, .least = (low), .most = (high), .initial = (first),       \
        .help = (meaning)                                                                                              \
    }
#define TOCSIN_CHOICE(spelling, words, first, meaning)                                                                 \
    { .name = (spelling), .unit = TOCSIN_EFFECT_CHOICE, .choices = (words), .initial = (first), .help = (meaning) }
#define TOCSIN_DRY_SETTING(first)                                                                                      \
    TOCSIN_SETTING("dry", GAIN, 0, 4, first,                                                                           \
                   "The level of the sound itself. By default 1 on a bus that sounds play on, and 0 on one that only " \
                   "takes sends.")

#endif
