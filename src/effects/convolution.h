/* Convolution with an impulse response from a file. */
#ifndef TOCSIN_EFFECTS_CONVOLUTION_H
#define TOCSIN_EFFECTS_CONVOLUTION_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_convolution;

#endif
