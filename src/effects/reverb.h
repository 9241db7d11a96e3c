/* The sound of a room. */
#ifndef TOCSIN_EFFECTS_REVERB_H
#define TOCSIN_EFFECTS_REVERB_H

#include "effects/type.h"

extern const tocsin_effect_type tocsin_reverb;

#define TOCSIN_REVERB_SETTINGS 6
#define TOCSIN_REVERB_DECAY 0

/* The settings for a room in which sound is reflected at that mean interval, and each time loses that share of its
 * power, which is above 0. */
void tocsin_reverb_of_room(float reflection_seconds, float absorption, float values[TOCSIN_REVERB_SETTINGS]);

#endif
