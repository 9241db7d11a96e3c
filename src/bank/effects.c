#include "bank/effects.h"

#include "bank/mix.h"
#include "bank/shapes.h"
#include "bank/words.h"
#include "base/text.h"
#include "effects/settings.h"

#include <stdio.h>
#include <string.h>

/* A reverb that is heard beside the sound itself wants less than one that is fed by sends. */
#define WET_BESIDE_DRY 0.35F

#define REFUSE(failure, ...) (tocsin_failure_set(failure, TOCSIN_ERROR_DATA, __VA_ARGS__), false)

/* ---- Keys ---- */

/* Then come two for each setting: NAME and NAME_by. */
enum {
    PRESET_INDEX,
    SIDE_CHAIN_INDEX,
    FIRST_SETTING_INDEX,
    MOST_KEYS = FIRST_SETTING_INDEX + 2 * TOCSIN_EFFECT_MAX_SETTINGS
};

uint32_t tocsin_effect_key_count(const tocsin_effect_type *type) {
    return FIRST_SETTING_INDEX + 2 * type->setting_count;
}

/* Fills all of the key but its row. */
static bool name_key(const tocsin_effect_type *type, uint32_t index, tocsin_effect_key *key) {
    key->index = index;
    key->setting = index < FIRST_SETTING_INDEX ? 0 : (index - FIRST_SETTING_INDEX) / 2;
    if (index < FIRST_SETTING_INDEX) {
        const bool is_preset = index == PRESET_INDEX;
        key->role = is_preset ? TOCSIN_EFFECT_KEY_PRESET : TOCSIN_EFFECT_KEY_SIDE_CHAIN;
        snprintf(key->name, sizeof key->name, "%s", is_preset ? "preset" : "side_chain");
        return is_preset ? type->preset_count != 0 : type->has_side_chain;
    }
    const tocsin_effect_setting *setting = &type->settings[key->setting];
    const bool is_by = (index - FIRST_SETTING_INDEX) % 2;
    key->role = is_by                                 ? TOCSIN_EFFECT_KEY_CURVES
                : setting->unit == TOCSIN_EFFECT_FILE ? TOCSIN_EFFECT_KEY_FILE
                                                      : TOCSIN_EFFECT_KEY_VALUE;
    const size_t length = strlen(setting->name);
    memcpy(key->name, setting->name, length + 1);
    if (is_by)
        memcpy(key->name + length, "_by", sizeof "_by");
    return !is_by || setting->unit < TOCSIN_EFFECT_CHOICE;
}

/* The bound as its author wrote it, since the float nearest to 0.95 would refuse "0.95". */
static double bound_of(float bound) {
    char text[TOCSIN_NUMBER_BYTES];
    double number = bound;
    tocsin_read_number(tocsin_write_float(bound, text), &number);
    return number;
}

static void describe_presets(const tocsin_effect_type *type, tocsin_effect_key *key) {
    size_t length = 0;
    for (uint32_t i = 0; i < type->preset_count && length < sizeof key->help; i++)
        length += (size_t)snprintf(key->help + length, sizeof key->help - length, "%s%s%s",
                                   !i                           ? "What the other settings go over: "
                                   : i + 1 < type->preset_count ? ", "
                                                                : " or ",
                                   type->presets[i].name, i + 1 < type->preset_count ? "" : ".");
}

static void describe_setting(const tocsin_effect_setting *setting, tocsin_key_row *row) {
    static const tocsin_value_kind kinds[] = {
        [TOCSIN_EFFECT_AMOUNT] = TOCSIN_VALUE_NUMBER,     [TOCSIN_EFFECT_GAIN] = TOCSIN_VALUE_GAIN,
        [TOCSIN_EFFECT_DECIBELS] = TOCSIN_VALUE_DECIBELS, [TOCSIN_EFFECT_RATIO] = TOCSIN_VALUE_NUMBER,
        [TOCSIN_EFFECT_HERTZ] = TOCSIN_VALUE_HERTZ,       [TOCSIN_EFFECT_SECONDS] = TOCSIN_VALUE_SECONDS,
        [TOCSIN_EFFECT_DELAY] = TOCSIN_VALUE_SECONDS,     [TOCSIN_EFFECT_CHOICE] = TOCSIN_VALUE_WORD,
        [TOCSIN_EFFECT_FILE] = TOCSIN_VALUE_NAME};
    row->kind = kinds[setting->unit];
    row->help = setting->help ? setting->help : "";
    row->words = setting->choices;
    row->names = TOCSIN_ELEMENT_FILE;
    row->least = bound_of(setting->least);
    row->most = bound_of(setting->most);
}

bool tocsin_effect_key_at(const tocsin_effect_type *type, uint32_t index, tocsin_effect_key *key) {
    if (!name_key(type, index, key))
        return false;
    tocsin_key_row *row = &key->row;
    *row = (tocsin_key_row){.name = key->name, .help = key->help, .elements = TOCSIN_IN(TOCSIN_ELEMENT_EFFECT)};
    if (key->role == TOCSIN_EFFECT_KEY_PRESET) {
        row->kind = TOCSIN_VALUE_TEXT;
        row->words = "a preset";
        describe_presets(type, key);
    } else if (key->role == TOCSIN_EFFECT_KEY_SIDE_CHAIN) {
        row->kind = TOCSIN_VALUE_NAME;
        row->names = TOCSIN_ELEMENT_BUS;
        row->help = "A bus that it listens to in place of its own.";
    } else if (key->role == TOCSIN_EFFECT_KEY_CURVES) {
        row->kind = TOCSIN_VALUE_CURVES;
        row->words = tocsin_keys[TOCSIN_KEY_BY(TOCSIN_KEY_GAIN)].words;
        snprintf(key->help, sizeof key->help, "Curves by which `%s` follows parameters.",
                 type->settings[key->setting].name);
    } else {
        describe_setting(&type->settings[key->setting], row);
    }
    return true;
}

void tocsin_effect_key_driven(const tocsin_effect_type *type, const tocsin_effect_key *by, tocsin_effect_key *driven) {
    tocsin_effect_key_at(type, by->index - 1, driven);
}

bool tocsin_effect_key_find(const tocsin_effect_type *type, const char *name, tocsin_effect_key *key,
                            tocsin_failure *failure) {
    for (uint32_t index = 0; index < tocsin_effect_key_count(type); index++) {
        const bool is_key = name_key(type, index, key);
        if (is_key && tocsin_name_equals(key->name, name))
            return tocsin_effect_key_at(type, index, key);
        if (key->role == TOCSIN_EFFECT_KEY_CURVES && tocsin_name_equals(key->name, name))
            return REFUSE(failure, "%s takes no curve, since it is not one number", type->settings[key->setting].name);
    }
    char best[sizeof key->name] = "name";
    tocsin_nearest nearest = {.wanted = name};
    tocsin_nearest_offer(&nearest, best);
    for (uint32_t index = 0; index < tocsin_effect_key_count(type); index++) {
        if (name_key(type, index, key))
            tocsin_nearest_offer(&nearest, key->name);
        if (nearest.best == key->name)
            nearest.best = memcpy(best, key->name, sizeof best);
    }
    return REFUSE(failure, "<%s> has no property \"%.80s\"" TOCSIN_HINT, type->name, name,
                  TOCSIN_HINT_OF(nearest.best));
}

/* ---- Settings ---- */

/* A type whose `dry` begins at 0 is made for sends, as a reverb is. */
static void set_dry(const tocsin_effect_type *type, float dry, float *settings) {
    float *own = tocsin_effect_setting_named(type, settings, "dry");
    float *wet = tocsin_effect_setting_named(type, settings, "wet");
    if (own && wet && dry > 0 && type->settings[own - settings].initial == 0)
        *wet *= WET_BESIDE_DRY;
    if (own)
        *own = dry;
}

void tocsin_effect_set_initial(const tocsin_effect_type *type, bool is_played_on, float *settings) {
    for (size_t i = 0; i < type->setting_count; i++)
        settings[i] = type->settings[i].initial;
    const float *dry = tocsin_effect_setting_named(type, settings, "dry");
    set_dry(type, !is_played_on ? 0 : dry && *dry > 0 ? *dry : 1, settings);
}

static bool take_preset(const tocsin_effect_type *type, const char *name, float *settings, tocsin_failure *failure) {
    tocsin_nearest nearest = {.wanted = name};
    for (const tocsin_effect_preset *preset = type->presets; preset < type->presets + type->preset_count; preset++) {
        tocsin_nearest_offer(&nearest, preset->name);
        if (!tocsin_name_equals(preset->name, name))
            continue;
        const float *dry = tocsin_effect_setting_named(type, settings, "dry");
        const float kept_dry = dry ? *dry : 0;
        tocsin_effect_settings_copy(type, preset->settings, settings);
        set_dry(type, kept_dry, settings);
        return true;
    }
    return REFUSE(failure, "the %s has no preset \"%.80s\"" TOCSIN_HINT, type->name, name,
                  TOCSIN_HINT_OF(nearest.best));
}

bool tocsin_effect_take(const tocsin_effect_type *type, const tocsin_effect_key *key, const char *text, float *settings,
                        tocsin_failure *failure) {
    if (key->role == TOCSIN_EFFECT_KEY_PRESET)
        return take_preset(type, text, settings, failure);
    if (key->role == TOCSIN_EFFECT_KEY_CURVES && !tocsin_name_equals(text, "none")) {
        tocsin_effect_key driven;
        tocsin_effect_key_driven(type, key, &driven);
        return tocsin_curves_read(&driven.row, text, NULL, &(tocsin_curves){0}, failure);
    }
    if (key->role != TOCSIN_EFFECT_KEY_VALUE)
        return true;
    tocsin_value value;
    if (!tocsin_row_parse(&key->row, text, &value, failure))
        return false;
    settings[key->setting] = (float)value.number;
    return true;
}

tocsin_result tocsin_effect_settings_read(const tocsin_effect_type *type, const char *text, float *settings,
                                          tocsin_failure *failure) {
    /* A preset goes under the others, wherever it stands among them. */
    for (int takes_preset = 1; takes_preset >= 0; takes_preset--) {
        const char *rest = text;
        for (tocsin_pair pair; tocsin_next_pair(&rest, false, &pair, failure);) {
            char name[64], written[64];
            tocsin_effect_key key;
            if (!tocsin_span_copy(pair.key, name, sizeof name) ||
                !tocsin_span_copy(pair.value, written, sizeof written))
                return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "\"%.40s\" is no setting", pair.key.text);
            if (!tocsin_effect_key_find(type, name, &key, failure))
                return failure->result;
            const bool is_preset = key.role == TOCSIN_EFFECT_KEY_PRESET;
            if (!is_preset && key.role != TOCSIN_EFFECT_KEY_VALUE)
                return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s can be set only in a definition", key.name);
            if (is_preset == takes_preset && !tocsin_effect_take(type, &key, written, settings, failure))
                return failure->result;
        }
        if (failure->result != TOCSIN_OK)
            return failure->result;
    }
    return TOCSIN_OK;
}

/* ---- The registry ---- */

static bool check_name(const tocsin_effect_type *type, tocsin_failure *failure) {
    for (const tocsin_element_row *row = tocsin_elements; row < tocsin_elements + TOCSIN_ELEMENT_COUNT; row++)
        if (strcmp(row->name, type->name) == 0)
            return !tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT,
                                       "the effect \"%s\" is refused: another element has that name", type->name);
    return true;
}

bool tocsin_source_register_effects(tocsin_source *source, const tocsin_effect_type *const *types, size_t count,
                                    tocsin_failure *failure) {
    const size_t first_own = tocsin_built_in_effects.count,
                 total = first_own + TOCSIN_MIN(count, TOCSIN_MAX_EFFECT_TYPES);
    const tocsin_effect_type **all = tocsin_arena_allocate(&source->arena, total, sizeof *all);
    if (!all)
        return !tocsin_failure_memory(failure);
    source->effects = (tocsin_effect_registry){all, 0};
    for (size_t i = 0; i < total; i++) {
        all[i] = i < first_own ? tocsin_built_in_effects.types[i] : types ? types[i - first_own] : NULL;
        if (!tocsin_effect_check_type(&source->effects, all[i], failure) || !check_name(all[i], failure))
            return false;
        source->effects.count++;
    }
    return true;
}

/* ---- Nodes ---- */

/* Only an effect's node and its settings have these further members. */
typedef struct effect_node {
    tocsin_node node;
    const char *tag;
    const tocsin_effect_type *type;
} effect_node;

typedef struct effect_attribute {
    tocsin_setting setting;
    const char *name;
} effect_attribute;

const tocsin_effect_type *tocsin_node_effect_type(const tocsin_node *node) {
    return node->element == TOCSIN_ELEMENT_EFFECT ? ((const effect_node *)node)->type : NULL;
}

const char *tocsin_node_tag(const tocsin_node *node) {
    return node->element == TOCSIN_ELEMENT_EFFECT ? ((const effect_node *)node)->tag
                                                  : tocsin_elements[node->element].name;
}

const char *tocsin_setting_name(const tocsin_setting *setting) {
    return setting->key == TOCSIN_KEY_EFFECT_SETTING ? ((const effect_attribute *)setting)->name
                                                     : tocsin_keys[setting->key].name;
}

const tocsin_setting *tocsin_effect_node_get(const tocsin_node *effect, const char *name) {
    const tocsin_setting *setting = effect->settings;
    while (setting && !tocsin_name_equals(tocsin_setting_name(setting), name))
        setting = setting->next;
    return setting;
}

static const char *keep(tocsin_source *source, const char *text, tocsin_location where) {
    return tocsin_source_keep_text(source, tocsin_trim(text, strlen(text)), where);
}

tocsin_node *tocsin_node_add_effect(tocsin_source *source, tocsin_node *bus, const char *tag, const char *name,
                                    tocsin_location where) {
    const tocsin_effect_type *type = tocsin_effect_find(tocsin_stack_effects(source->stack), tag);
    tag = type ? type->name : keep(source, tag, where);
    effect_node *made =
        tag ? (effect_node *)tocsin_node_add_sized(source, bus, TOCSIN_ELEMENT_EFFECT, name, where, sizeof *made)
            : NULL;
    if (!made)
        return NULL;
    made->tag = tag;
    made->type = type;
    return &made->node;
}

/* Returns the name as the type spells it, which lies in `key`; or NULL. */
static const char *check_attribute(const tocsin_node *effect, const char *name, const char *text,
                                   tocsin_effect_key *key, tocsin_failure *failure) {
    const tocsin_effect_type *type = tocsin_node_effect_type(effect);
    float settings[TOCSIN_EFFECT_MAX_SETTINGS] = {0};
    if (type && !tocsin_effect_key_find(type, name, key, failure))
        return NULL;
    name = type ? key->name : name;
    if (tocsin_effect_node_get(effect, name)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%.80s is set twice", name);
        return NULL;
    }
    return !type || tocsin_effect_take(type, key, text, settings, failure) ? name : NULL;
}

static void note_if_replaced(tocsin_source *source, const tocsin_node *effect, const tocsin_effect_key *key) {
    const tocsin_effect_type *type = tocsin_node_effect_type(effect);
    tocsin_effect_key by;
    if (!type || key->index < FIRST_SETTING_INDEX || !name_key(type, FIRST_SETTING_INDEX + 2 * key->setting + 1, &by))
        return;
    const char *name = type->settings[key->setting].name;
    const tocsin_setting *plain = tocsin_effect_node_get(effect, name),
                         *curves = tocsin_effect_node_get(effect, by.name);
    if (plain && curves && !tocsin_name_equals(curves->value.text, "none"))
        tocsin_source_note(source, plain->where, "%s does nothing, since %s takes its place", name, by.name);
}

void tocsin_effect_node_set(tocsin_source *source, tocsin_node *effect, const char *name, const char *text,
                            tocsin_location where) {
    if (!effect)
        return;
    tocsin_setting **link = &effect->settings;
    for (size_t count = 1; *link; link = &(*link)->next) {
        if (count++ == MOST_KEYS) {
            tocsin_source_report(source, TOCSIN_SEVERITY_ERROR, where, "an effect has at most %d attributes",
                                 MOST_KEYS);
            return;
        }
    }
    tocsin_effect_key key;
    tocsin_failure failure;
    if (!(text = keep(source, text, where)))
        return;
    if (!(name = check_attribute(effect, name, text, &key, &failure))) {
        tocsin_source_fail(source, where, &failure);
        return;
    }
    effect_attribute *made =
        (name = keep(source, name, where)) ? tocsin_arena_allocate(&source->arena, 1, sizeof *made) : NULL;
    if (!made)
        return;
    *made = (effect_attribute){{.where = where, .value.text = text, .key = TOCSIN_KEY_EFFECT_SETTING}, name};
    *link = &made->setting;
    note_if_replaced(source, effect, &key);
}
