/* Soft clipping, which hardens as the drive rises. */
#ifndef TOCSIN_EFFECTS_DISTORTION_H
#define TOCSIN_EFFECTS_DISTORTION_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_distortion;

#endif
