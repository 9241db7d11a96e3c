/* A delay that sways. With a short delay and feedback it is a flanger. */
#ifndef TOCSIN_EFFECTS_CHORUS_H
#define TOCSIN_EFFECTS_CHORUS_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_chorus;

#endif
