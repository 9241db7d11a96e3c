/* One band of equalisation. A bus chains as many as it needs. */
#ifndef TOCSIN_EFFECTS_EQUALISER_H
#define TOCSIN_EFFECTS_EQUALISER_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_equaliser;

#endif
