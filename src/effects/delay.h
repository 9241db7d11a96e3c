/* An echo on each channel, filtered anew at each repeat. */
#ifndef TOCSIN_EFFECTS_DELAY_H
#define TOCSIN_EFFECTS_DELAY_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_delay;

#endif
