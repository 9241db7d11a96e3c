/* Arrays that hold a value for each setting of a type, in the order of its table. Any thread. */
#ifndef TOCSIN_EFFECTS_SETTINGS_H
#define TOCSIN_EFFECTS_SETTINGS_H

#include "effects/type.h"

/* The value in `settings` of the setting of that name, or NULL if the type has none. */
float *tocsin_effect_setting_named(const tocsin_effect_type *type, float *settings, const char *name);

/* A setting's range, which for a choice or a file is not written in it. */
float tocsin_effect_least(const tocsin_effect_setting *setting);
float tocsin_effect_most(const tocsin_effect_setting *setting);

static inline bool tocsin_effect_goes_by_ratio(tocsin_effect_unit unit) {
    return unit == TOCSIN_EFFECT_RATIO || unit == TOCSIN_EFFECT_HERTZ || unit == TOCSIN_EFFECT_SECONDS;
}

uint32_t tocsin_effect_file_count(const tocsin_effect_type *type);

bool tocsin_effect_settings_equal(const tocsin_effect_type *type, const float *a, const float *b);
void tocsin_effect_settings_copy(const tocsin_effect_type *type, const float *from, float *to);

/* Mixes two arrays, from `from` at 0 to `to` at 1. `out` may be either. */
void tocsin_effect_blend(const tocsin_effect_type *type, const float *from, const float *to, float amount, float *out);

#endif
