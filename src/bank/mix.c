/* Reads the settings of effects, and finds the parts of a bank's mix. */
#include "bank/linked.h"
#include "bank/words.h"
#include "base/text.h"
#include "effects/settings.h"

#include <string.h>

/* A reverb that is heard beside the sound itself wants less than one that is fed by sends. */
#define WET_BESIDE_DRY 0.35F

#define REFUSE(failure, ...) (!tocsin_failure_set(failure, TOCSIN_ERROR_DATA, __VA_ARGS__))

static void lower_wet(const tocsin_effect_type *type, float *settings) {
    float *wet = tocsin_effect_setting_named(type, settings, "wet");
    if (wet)
        *wet *= WET_BESIDE_DRY;
}

static bool take_preset(const tocsin_effect_type *type, const char *name, float *settings, tocsin_failure *failure) {
    tocsin_nearest nearest = {.wanted = name};
    for (const tocsin_effect_preset *preset = type->presets; preset < type->presets + type->preset_count; preset++) {
        tocsin_nearest_offer(&nearest, preset->name);
        if (!tocsin_name_equals(preset->name, name))
            continue;
        float *dry = tocsin_effect_setting_named(type, settings, "dry");
        const float kept_dry = dry ? *dry : 0;
        tocsin_effect_settings_copy(type, preset->settings, settings);
        if (dry)
            *dry = kept_dry;
        if (kept_dry > 0)
            lower_wet(type, settings);
        return true;
    }
    return REFUSE(failure, "the %s has no preset \"%.80s\"" TOCSIN_HINT, type->name, name,
                  TOCSIN_HINT_OF(nearest.best));
}

bool tocsin_effect_take(const tocsin_effect_type *type, tocsin_key key, const tocsin_value *value, float *settings,
                        tocsin_failure *failure) {
    if (key == TOCSIN_KEY_PRESET)
        return take_preset(type, value->text, settings, failure);
    float *setting = tocsin_effect_setting_named(type, settings, tocsin_keys[key].name);
    if (setting)
        *setting = (float)value->number;
    return setting || REFUSE(failure, "%s can be set only in a definition", tocsin_keys[key].name);
}

void tocsin_effect_set_initial(const tocsin_effect_type *type, bool is_played_on, float *settings) {
    for (size_t i = 0; i < type->setting_count; i++)
        settings[i] = type->settings[i].initial;
    float *dry = tocsin_effect_setting_named(type, settings, "dry");
    if (dry && *dry == 0 && is_played_on)
        lower_wet(type, settings);
    if (dry)
        *dry = is_played_on;
}

tocsin_result tocsin_effect_settings_read(const tocsin_effect_type *type, const char *text, float *settings,
                                          tocsin_failure *failure) {
    tocsin_element element = 0;
    while (strcmp(tocsin_elements[element].name, type->name) != 0)
        element++;
    /* A preset goes under the others, wherever it stands among them. */
    for (int takes_preset = 1; takes_preset >= 0; takes_preset--) {
        const char *rest = text;
        for (tocsin_pair pair; tocsin_next_pair(&rest, false, &pair, failure);) {
            char name[64], written[64];
            tocsin_key key;
            tocsin_value value;
            if (!tocsin_span_copy(pair.key, name, sizeof name) ||
                !tocsin_span_copy(pair.value, written, sizeof written))
                return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "\"%.40s\" is no setting", pair.key.text);
            if (!tocsin_key_find(element, name, &key, failure) || !tocsin_value_read(key, written, &value, failure) ||
                ((key == TOCSIN_KEY_PRESET) == takes_preset &&
                 !tocsin_effect_take(type, key, &value, settings, failure)))
                return failure->result;
        }
        if (failure->result != TOCSIN_OK)
            return failure->result;
    }
    return TOCSIN_OK;
}

const tocsin_parameter *tocsin_bank_find_parameter(const tocsin_bank *bank, const char *name) {
    const tocsin_parameter *parameter = tocsin_bank_linked(bank, TOCSIN_ELEMENT_PARAMETER, name);
    return parameter ? &bank->parameters[parameter->index] : NULL;
}

const tocsin_snapshot *tocsin_bank_find_snapshot(const tocsin_bank *bank, const char *name) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_SNAPSHOT, name);
    for (size_t i = 0; entry && i < bank->snapshot_count; i++)
        if (bank->snapshots[i].name == entry->node->name)
            return &bank->snapshots[i];
    return NULL;
}

const tocsin_parameter *tocsin_bank_parameters(const tocsin_bank *bank, size_t *count) {
    *count = tocsin_table_count(&bank->tables[TOCSIN_ELEMENT_PARAMETER]);
    return bank->parameters;
}

const tocsin_snapshot *tocsin_bank_snapshots(const tocsin_bank *bank, size_t *count) {
    *count = bank->snapshot_count;
    return bank->snapshots;
}

const tocsin_duck *tocsin_bank_ducks(const tocsin_bank *bank, size_t *count) {
    *count = bank->duck_count;
    return bank->ducks;
}
