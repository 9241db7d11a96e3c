#include "effects/settings.h"

#include <math.h>
#include <string.h>

float *tocsin_effect_setting_named(const tocsin_effect_type *type, float *settings, const char *name) {
    for (uint32_t i = 0; i < type->setting_count; i++)
        if (strcmp(type->settings[i].name, name) == 0)
            return &settings[i];
    return NULL;
}

float tocsin_effect_least(const tocsin_effect_setting *setting) {
    return setting->unit >= TOCSIN_EFFECT_CHOICE ? 0 : setting->least;
}

float tocsin_effect_most(const tocsin_effect_setting *setting) {
    if (setting->unit != TOCSIN_EFFECT_CHOICE)
        return setting->most;
    float last = -1;
    for (const char *at = setting->choices; *at; at++)
        if (*at != ' ' && (at[1] == ' ' || !at[1]))
            last++;
    return last;
}

uint32_t tocsin_effect_file_count(const tocsin_effect_type *type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->setting_count; i++)
        count += type->settings[i].unit == TOCSIN_EFFECT_FILE;
    return count;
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
        if (unit == TOCSIN_EFFECT_CHOICE || unit == TOCSIN_EFFECT_FILE || amount <= 0 || amount >= 1 ||
            from[i] == to[i])
            out[i] = amount < 0.5F ? from[i] : to[i];
        else if (tocsin_effect_goes_by_ratio(unit) && from[i] > 0 && to[i] > 0)
            out[i] = from[i] * powf(to[i] / from[i], amount);
        else
            out[i] = from[i] + (to[i] - from[i]) * amount;
    }
}
