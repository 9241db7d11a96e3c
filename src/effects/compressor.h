/* A feed-forward peak compressor, with one gain for all channels so that nothing moves sideways. */
#ifndef TOCSIN_EFFECTS_COMPRESSOR_H
#define TOCSIN_EFFECTS_COMPRESSOR_H

#include "effects/type.h"

/* The order of its settings. */
enum {
    TOCSIN_COMPRESSOR_THRESHOLD,
    TOCSIN_COMPRESSOR_RATIO,
    TOCSIN_COMPRESSOR_ATTACK,
    TOCSIN_COMPRESSOR_RELEASE,
    TOCSIN_COMPRESSOR_KNEE,
    TOCSIN_COMPRESSOR_MAKEUP,
    TOCSIN_COMPRESSOR_SETTINGS
};

extern const tocsin_effect_type tocsin_compressor;

#endif
