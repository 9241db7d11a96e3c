/* The sound of a room. */
#ifndef TOCSIN_EFFECTS_REVERB_H
#define TOCSIN_EFFECTS_REVERB_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_reverb;

#endif
