#include "effects/settings.h"

#include <math.h>
#include <string.h>

float *tocsin_effect_setting_named(const tocsin_effect_type *type, float *settings, const char *name) {
    for (uint32_t i = 0; i < type->setting_count; i++)
        if (strcmp(type->settings[i].name, name) == 0)
            return &settings[i];
    return NULL;
}

bool tocsin_effect_settings_equal(const tocsin_effect_type *type, const float *a, const float *b) {
    for (uint32_t i = 0; i < type->setting_count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

void tocsin_effect_settings_copy(const tocsin_effect_type *type, const float *from, float *to) {
    for (uint32_t i = 0; i < type->setting_count; i++)
        to[i] = from[i];
}

void tocsin_effect_blend(const tocsin_effect_type *type, const float *from, const float *to, float amount, float *out) {
    for (uint32_t i = 0; i < type->setting_count; i++) {
        const tocsin_effect_unit unit = type->settings[i].unit;
        const bool by_ratio =
            unit == TOCSIN_EFFECT_RATIO || unit == TOCSIN_EFFECT_HERTZ || unit == TOCSIN_EFFECT_SECONDS;
        if (unit == TOCSIN_EFFECT_CHOICE || unit == TOCSIN_EFFECT_FILE || amount <= 0 || amount >= 1 ||
            from[i] == to[i])
            out[i] = amount < 0.5F ? from[i] : to[i];
        else if (by_ratio && from[i] > 0 && to[i] > 0)
            out[i] = from[i] * powf(to[i] / from[i], amount);
        else
            out[i] = from[i] + (to[i] - from[i]) * amount;
    }
}
