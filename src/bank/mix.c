/* Reads curves, sends and the settings of effects, and finds the parts of a bank's mix. */
#include "bank/linked.h"
#include "bank/words.h"
#include "base/text.h"
#include "effects/settings.h"

#include <math.h>
#include <string.h>

/* A reverb that is heard beside the sound itself wants less than one that is fed by sends. */
#define WET_BESIDE_DRY 0.35F

#define REFUSE(failure, ...) (!tocsin_failure_set(failure, TOCSIN_ERROR_DATA, __VA_ARGS__))

/* Takes the next run of characters that are neither blanks nor `;`, and cuts it at a colon. False if there is none. */
static bool next_item(const char **text, char *item, size_t item_bytes, char **after_colon) {
    const char *start = tocsin_skip_blanks(*text), *end = start;
    while (*end && *end != ';' && !tocsin_blank_bytes(end))
        end++;
    *text = end;
    snprintf(item, item_bytes, "%.*s",
             (int)TOCSIN_MIN((size_t)(end - start - (end > start && end[-1] == ',')), item_bytes - 1), start);
    *after_colon = strrchr(item, ':');
    if (*after_colon)
        *(*after_colon)++ = '\0';
    return end > start;
}

static bool read_amount(tocsin_key key, const char *text, float *amount, tocsin_failure *failure) {
    tocsin_value value;
    if (!tocsin_value_read(key, text, &value, failure))
        return false;
    const bool is_range = tocsin_keys[key].field == TOCSIN_FIELD_RANGE;
    *amount = is_range ? value.range.low : (float)value.number;
    if ((is_range && value.range.low != value.range.high) ||
        (tocsin_keys[key].kind == TOCSIN_VALUE_HERTZ && *amount == 0))
        return REFUSE(failure, "a point or a send takes one value, not \"%.48s\"", text);
    return true;
}

static const void *find(const tocsin_bank *bank, tocsin_element element, const char *name, tocsin_failure *failure) {
    const void *found = tocsin_bank_linked(bank, element, name);
    const char *nearest = found ? NULL : tocsin_bank_nearest(bank, element, name);
    if (!found)
        tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "there is no <%s> \"%.80s\"" TOCSIN_HINT,
                           tocsin_elements[element].name, name, TOCSIN_HINT_OF(nearest));
    return found;
}

static bool read_points(const tocsin_key_row *row, const char **text, tocsin_curve *curve, tocsin_failure *failure) {
    char item[128], *output = NULL;
    for (curve->count = 0; next_item(text, item, sizeof item, &output); curve->count++) {
        double input = 0;
        const char *end = tocsin_read_number(item, &input);
        if (!output || !end || *end || fabs(input) > 1e30)
            return REFUSE(failure, "%s takes points such as 0.5:1, with no blank in one, and not \"%.48s\"", row->name,
                          item);
        if (curve->count == TOCSIN_MAX_POINTS)
            return REFUSE(failure, "a curve has at most %d points", TOCSIN_MAX_POINTS);
        if (curve->count && (float)input < curve->inputs[curve->count - 1])
            return REFUSE(failure, "the points of %s must rise, and %.48s is less than the one before", row->name,
                          item);
        curve->inputs[curve->count] = (float)input;
        if (!read_amount(row->drives, output, &curve->outputs[curve->count], failure))
            return false;
    }
    return curve->count ||
           REFUSE(failure, "%s needs points after its parameter, as in \"speed 0:0.5 10:1\"", row->name);
}

bool tocsin_curves_read(tocsin_key key, const char *text, const tocsin_bank *bank, tocsin_curves *curves,
                        tocsin_failure *failure) {
    const tocsin_key_row *row = &tocsin_keys[key];
    char name[128], *point = NULL;
    for (curves->count = 0; *(text = tocsin_skip_blanks(text)); text += *text == ';') {
        if (!next_item(&text, name, sizeof name, &point))
            continue;
        if (point)
            return REFUSE(failure, "%s begins with a parameter, as in \"speed 0:0.5 10:1\"", row->name);
        if (curves->count == TOCSIN_MAX_CURVES)
            return REFUSE(failure, "%s has at most %d curves", row->name, TOCSIN_MAX_CURVES);
        tocsin_curve *curve = &curves->items[curves->count++];
        if (!read_points(row, &text, curve, failure) ||
            (bank && !(curve->parameter = find(bank, TOCSIN_ELEMENT_PARAMETER, name, failure))))
            return false;
    }
    return true;
}

bool tocsin_sends_read(const char *text, const tocsin_bank *bank, tocsin_sends *sends, tocsin_failure *failure) {
    char name[128], *level = NULL;
    for (sends->count = 0; *(text = tocsin_skip_blanks(text)); text += *text == ';') {
        if (!next_item(&text, name, sizeof name, &level))
            continue;
        if (sends->count == TOCSIN_MAX_SENDS)
            return REFUSE(failure, "there may be at most %d sends", TOCSIN_MAX_SENDS);
        if (!read_amount(TOCSIN_KEY_GAIN, level ? level : "1", &sends->gains[sends->count], failure) ||
            (bank && !(sends->buses[sends->count] = find(bank, TOCSIN_ELEMENT_BUS, name, failure))))
            return false;
        sends->count++;
    }
    return true;
}

bool tocsin_shape_read(const tocsin_bank *bank, tocsin_key key, const char *text, void *room, tocsin_failure *failure) {
    return tocsin_keys[key].kind == TOCSIN_VALUE_SENDS ? tocsin_sends_read(text, bank, room, failure)
                                                       : tocsin_curves_read(key, text, bank, room, failure);
}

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
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_PARAMETER, name);
}

const tocsin_snapshot *tocsin_bank_find_snapshot(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_SNAPSHOT, name);
}

const char *tocsin_bank_nearest_parameter(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_nearest(bank, TOCSIN_ELEMENT_PARAMETER, name);
}

const char *tocsin_bank_nearest_snapshot(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_nearest(bank, TOCSIN_ELEMENT_SNAPSHOT, name);
}

const char *tocsin_bank_nearest_bus(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_nearest(bank, TOCSIN_ELEMENT_BUS, name);
}

const tocsin_parameter *tocsin_bank_parameters(const tocsin_bank *bank, size_t *count) {
    *count = bank->tables[TOCSIN_ELEMENT_PARAMETER].count;
    return bank->parameters;
}

const tocsin_snapshot *tocsin_bank_snapshots(const tocsin_bank *bank, size_t *count) {
    *count = bank->tables[TOCSIN_ELEMENT_SNAPSHOT].count;
    return bank->snapshots;
}

const tocsin_duck *tocsin_bank_ducks(const tocsin_bank *bank, size_t *count) {
    *count = bank->duck_count;
    return bank->ducks;
}
