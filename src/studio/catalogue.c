/* All that the page needs in order to open: the names, the sources, and what each attribute takes. */
#include "bank/effects.h"
#include "studio/query.h"
#include "tocsin/bank.h"

static void add_file(void *user, const char *path, bool present) {
    if (present)
        tocsin_json_append_text(user, path);
}

static void add_names(const tocsin_query *query) {
    cJSON *names = cJSON_AddObjectToObject(query->reply, "names");
    for (tocsin_element element = 0; element < TOCSIN_ELEMENT_COUNT; element++) {
        if (!(tocsin_elements[element].parents & TOCSIN_IN(TOCSIN_ELEMENT_AUDIO)) ||
            tocsin_namespace(element) != element)
            continue;
        cJSON *list = cJSON_AddArrayToObject(names, tocsin_elements[element].name);
        TOCSIN_EACH_ENTRY (entry, &query->bank->tables[element])
            tocsin_json_append_text(list, entry->node->name);
    }
    const tocsin_context quiet = tocsin_context_quiet(NULL);
    tocsin_bank_list_files(&quiet, query->bank, NULL, add_file, cJSON_AddArrayToObject(names, "file"));
}

static void add_sources(const tocsin_query *query) {
    cJSON *sources = cJSON_AddArrayToObject(query->reply, "sources");
    for (size_t i = 1; i < query->bank->stack.count; i++) {
        const tocsin_source *source = query->bank->stack.sources[i];
        cJSON *item = tocsin_is_edits_source(source) ? NULL : tocsin_json_append(sources);
        cJSON_AddStringToObject(item, "path", source->path);
        cJSON_AddBoolToObject(item, "on_host", tocsin_source_is_on_host(source));
        cJSON_AddBoolToObject(item, "writable", tocsin_editor_can_write(query->editor, source));
    }
}

/* A frequency that cannot reach this is a rate, and not a pitch. */
#define LEAST_AUDIO_RANGE_HZ 1000

/* The page's words for the kinds of value that it has a control for. */
static const char *control_of(const tocsin_key_row *row) {
    switch (row->kind) {
    case TOCSIN_VALUE_GAIN:
        return "gain";
    case TOCSIN_VALUE_PITCH:
        return "pitch";
    case TOCSIN_VALUE_HERTZ:
        return row->most < LEAST_AUDIO_RANGE_HZ ? "number" : "hertz";
    case TOCSIN_VALUE_WORD:
        return "word";
    case TOCSIN_VALUE_NAME:
        return "name";
    case TOCSIN_VALUE_NUMBER:
    case TOCSIN_VALUE_DECIBELS:
    case TOCSIN_VALUE_SECONDS:
        /* The settings of effects have ranges that are short enough to slide along. */
        return row->elements == TOCSIN_IN(TOCSIN_ELEMENT_EFFECT) ? "number" : "text";
    default:
        return "text";
    }
}

static void add_key(const tocsin_key_row *row, cJSON *keys) {
    cJSON *key = tocsin_json_append(keys);
    cJSON_AddStringToObject(key, "name", row->name);
    cJSON_AddStringToObject(key, "help", row->help);
    cJSON_AddStringToObject(key, "control", control_of(row));
    cJSON_AddStringToObject(key, "words",
                            row->kind == TOCSIN_VALUE_NAME ? tocsin_elements[row->names].name
                            : row->words                   ? row->words
                                                           : "");
    cJSON_AddNumberToObject(key, "least", row->least);
    cJSON_AddNumberToObject(key, "most", row->most);
}

uint32_t tocsin_catalogue_first_key(const tocsin_bank *bank, const tocsin_effect_type *type) {
    const tocsin_effect_registry *registry = tocsin_stack_effects(bank->stack);
    uint32_t id = TOCSIN_KEY_AND_CURVE_COUNT;
    for (size_t i = 0; i < registry->count && registry->types[i] != type; i++)
        id += tocsin_effect_key_count(registry->types[i]);
    return id;
}

static void add_keys(const tocsin_query *query) {
    cJSON *keys = cJSON_AddArrayToObject(query->reply, "keys");
    for (const tocsin_key_row *row = tocsin_keys; row < tocsin_keys + TOCSIN_KEY_AND_CURVE_COUNT; row++)
        add_key(row, keys);
    const tocsin_effect_registry *registry = tocsin_stack_effects(query->bank->stack);
    for (size_t i = 0; i < registry->count; i++) {
        tocsin_effect_key key;
        for (uint32_t index = 0; index < tocsin_effect_key_count(registry->types[i]); index++)
            add_key(tocsin_effect_key_at(registry->types[i], index, &key) ? &key.row
                                                                          : &tocsin_keys[TOCSIN_KEY_EFFECT_SETTING],
                    keys);
    }
}

/* The span of a parameter is that of the curves that follow it. */
static void widen(const tocsin_curves *curves, float *lows, float *highs) {
    for (uint32_t i = 0; curves && i < curves->count; i++) {
        const tocsin_curve *curve = &curves->items[i];
        const uint32_t index = curve->parameter->index;
        lows[index] = TOCSIN_MIN(lows[index], curve->inputs[0]);
        highs[index] = TOCSIN_MAX(highs[index], curve->inputs[curve->count - 1]);
    }
}

static bool add_parameters(const tocsin_query *query) {
    size_t count = 0;
    const tocsin_parameter *parameters = tocsin_bank_parameters(query->bank, &count);
    float *lows = tocsin_allocate(NULL, 2 * count, sizeof *lows);
    if (!lows)
        return false;
    float *highs = lows + count;
    for (size_t i = 0; i < count; i++)
        lows[i] = highs[i] = parameters[i].initial;
    for (size_t i = 0; i < tocsin_bank_group_count(query->bank); i++) {
        const tocsin_group *group = tocsin_bank_group_at(query->bank, i);
        for (uint32_t layer = 0; layer < group->layer_count; layer++) {
            for (uint32_t choice = 0; choice < group->layers[layer].choice_count; choice++) {
                const tocsin_properties *set = group->layers[layer].choices[choice].properties;
                TOCSIN_EACH_CURVES (curves, set->curves)
                    widen(curves, lows, highs);
                for (uint32_t send = 0; set->sends && send < set->sends->count; send++)
                    widen(set->sends->curves[send], lows, highs);
            }
        }
    }
    size_t bus_count = 0;
    const tocsin_bus *buses = tocsin_bank_buses(query->bank, &bus_count);
    for (const tocsin_bus *bus = buses; bus < buses + bus_count; bus++) {
        widen(bus->send_curves, lows, highs);
        for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++)
            widen(bus->curves[level], lows, highs);
    }
    for (const tocsin_bus *bus = query->bank->buses; bus < query->bank->buses + query->bank->bus_count; bus++)
        for (uint32_t i = 0; i < bus->effect_count; i++)
            for (uint32_t k = 0; bus->effects[i].curves && k < bus->effects[i].type->setting_count; k++)
                widen(bus->effects[i].curves[k], lows, highs);
    cJSON *list = cJSON_AddArrayToObject(query->reply, "parameters");
    for (size_t i = 0; i < count; i++) {
        /* The engine works these out for itself. */
        cJSON *item = tocsin_parameter_is_measured(&parameters[i]) ? NULL : tocsin_json_append(list);
        cJSON_AddStringToObject(item, "name", parameters[i].name);
        cJSON_AddNumberToObject(item, "initial", parameters[i].initial);
        cJSON_AddNumberToObject(item, "least", lows[i]);
        cJSON_AddNumberToObject(item, "most", highs[i] > lows[i] ? highs[i] : lows[i] + 1);
    }
    tocsin_free(NULL, lows);
    return true;
}

bool tocsin_route_catalogue(tocsin_query *query) {
    cJSON_AddNumberToObject(query->reply, "sources_revision", TOCSIN_LOAD(&query->studio->sources_revision));
    cJSON_AddStringToObject(query->reply, "convert_path", query->studio->convert_path);
    cJSON_AddStringToObject(query->reply, "notice", query->studio->notice);
    add_names(query);
    add_sources(query);
    add_keys(query);
    return add_parameters(query) || !tocsin_failure_memory(&query->failure);
}
