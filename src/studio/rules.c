#include "studio/rules.h"

#include "bank/words.h"
#include "base/text.h"
#include "studio/places.h"

#include <string.h>

/* The property behind each of the engine's reasons. Over the budget, it is priority that decides. */
static const struct {
    tocsin_reason reason;
    tocsin_key key;
} causes[] = {
    {TOCSIN_REASON_COOLDOWN, TOCSIN_KEY_COOLDOWN}, {TOCSIN_REASON_LIMIT, TOCSIN_KEY_LIMIT},
    {TOCSIN_REASON_BURST, TOCSIN_KEY_BURST},       {TOCSIN_REASON_CHANNEL, TOCSIN_KEY_CHANNEL},
    {TOCSIN_REASON_OVERLAP, TOCSIN_KEY_OVERLAP},   {TOCSIN_REASON_BUDGET, TOCSIN_KEY_PRIORITY},
};

typedef struct origin {
    const tocsin_entry *group;
    const tocsin_node *holder;
    const tocsin_setting *setting; /* NULL if nothing sets the key */
} origin;

/* Where a group has the key from, for `file` if it has that. */
static origin origin_in(const tocsin_bank *bank, const tocsin_group *group, const char *file, tocsin_key key) {
    origin found = {.group = tocsin_bank_entry(bank, TOCSIN_ELEMENT_GROUP, group->name)};
    const tocsin_node *layer_node = NULL, *file_node = NULL;
    for (uint32_t i = 0; *file && i < group->layer_count && !file_node; i++) {
        const tocsin_layer *layer = &group->layers[i];
        for (uint32_t k = 0; k < layer->choice_count && !file_node; k++) {
            if (layer->choices[k].file && strcmp(layer->choices[k].file->path, file) == 0) {
                layer_node = layer->node;
                file_node = layer->choices[k].node;
            }
        }
    }
    if (found.group)
        found.setting = tocsin_bank_origin(bank, found.group, layer_node, file_node, key, &found.holder);
    return found;
}

/* The end of a sound is told under its outermost group, though the limit that cut it may be an inner one's. */
static origin origin_under(const tocsin_bank *bank, const tocsin_group *group, const char *file, tocsin_key key) {
    const origin own = origin_in(bank, group, file, key);
    for (uint32_t i = 0; !own.setting && key != TOCSIN_KEY_PRIORITY && i < group->layer_count; i++) {
        const origin inner = group->layers[i].group ? origin_under(bank, group->layers[i].group, file, key) : own;
        if (inner.setting)
            return inner;
    }
    return own;
}

/* `definition` and `holder` are NULL for what the game's call set. */
static void add_rule(cJSON *object, const tocsin_node *definition, const tocsin_node *holder, tocsin_key key,
                     const char *value) {
    cJSON *rule = cJSON_AddObjectToObject(object, "rule");
    tocsin_json_subject(rule, definition, holder);
    cJSON_AddStringToObject(rule, "key", tocsin_keys[key].name);
    cJSON_AddStringToObject(rule, "value", value);
}

/* What fills a channel is the channel's own limit. One that is not defined has none to edit, so it is not told here. */
static bool add_channel(cJSON *object, const tocsin_bank *bank, const char *name) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, TOCSIN_ELEMENT_CHANNEL, name);
    if (!entry || !entry->linked)
        return false;
    char text[TOCSIN_NUMBER_BYTES];
    add_rule(object, entry->node, entry->node, TOCSIN_KEY_CHANNEL_LIMIT,
             tocsin_write_double(((const tocsin_channel *)entry->linked)->limit, text));
    return true;
}

/* The setting that the call's own properties give the key, by a pair or by a class. False if they give none. */
static bool add_call(cJSON *object, const tocsin_bank *bank, const char *properties, tocsin_key key) {
    char name[128], value[128], class_name[128] = "";
    bool is_set = false;
    tocsin_failure failure;
    for (tocsin_pair pair; tocsin_next_pair(&properties, false, &pair, &failure);) {
        if (!tocsin_span_copy(pair.key, name, sizeof name))
            continue;
        if (tocsin_name_equals(name, tocsin_keys[key].name))
            is_set = tocsin_span_copy(pair.value, value, sizeof value) != NULL;
        else if (tocsin_name_equals(name, tocsin_keys[TOCSIN_KEY_CLASS].name))
            tocsin_span_copy(pair.value, class_name, sizeof class_name);
    }
    const tocsin_node *holder = NULL;
    const tocsin_entry *style = is_set ? NULL : tocsin_bank_entry(bank, TOCSIN_ELEMENT_CLASS, class_name);
    const tocsin_setting *setting = style ? tocsin_bank_origin(bank, style, NULL, NULL, key, &holder) : NULL;
    if (!is_set && !setting)
        return false;
    char text[TOCSIN_VALUE_BYTES];
    const char *shown = setting ? tocsin_value_write(key, &setting->value, text) : value;
    if (key != TOCSIN_KEY_CHANNEL || !add_channel(object, bank, shown))
        add_rule(object, holder, holder, key, shown);
    return true;
}

static void add_group(cJSON *object, const tocsin_bank *bank, const tocsin_event_log_entry *entry, tocsin_key key) {
    const tocsin_group *group = tocsin_bank_find_group(bank, entry->group);
    const origin found = group ? origin_under(bank, group, entry->file, key) : (origin){0};
    char text[TOCSIN_VALUE_BYTES];
    if (!found.setting) {
        if (found.group && key == TOCSIN_KEY_PRIORITY)
            add_rule(object, found.group->node, found.group->node, key, tocsin_keys[key].fallback);
    } else if (key != TOCSIN_KEY_CHANNEL || !add_channel(object, bank, found.setting->value.text)) {
        add_rule(object, found.holder->element == TOCSIN_ELEMENT_CLASS ? found.holder : found.group->node, found.holder,
                 key, tocsin_value_write(key, &found.setting->value, text));
    }
}

void tocsin_json_rule(cJSON *object, const tocsin_bank *bank, const tocsin_event_log_entry *entry) {
    for (size_t i = 0; i < TOCSIN_COUNT(causes); i++)
        if (strcmp(entry->reason, tocsin_reason_name(causes[i].reason)) == 0 &&
            !add_call(object, bank, entry->properties, causes[i].key))
            add_group(object, bank, entry, causes[i].key);
}
