#include "bank/link_parameters.h"

#include "bank/changes.h"
#include "bank/words.h"
#include "base/text.h"

#include <string.h>

#define USUAL_SMOOTHING_SECONDS 0.1
#define USUAL_ATTACK_SECONDS 0.01

static void link_counted(tocsin_linker *linker, const tocsin_setting *setting, tocsin_parameter *parameter) {
    size_t count = 0;
    tocsin_span word;
    for (const char *rest = setting->value.text; tocsin_next_word(&rest, &word);)
        count++;
    uint64_t *ids = tocsin_link_make(linker, count, sizeof *ids, setting->where);
    for (const char *rest = setting->value.text; ids && tocsin_next_word(&rest, &word);) {
        char name[TOCSIN_MAX_TEXT_BYTES];
        if (!tocsin_link_find(linker, TOCSIN_ELEMENT_GROUP, tocsin_span_copy(word, name, sizeof name)))
            tocsin_link_need(linker, TOCSIN_ELEMENT_GROUP, name, setting->where);
        ids[parameter->group_count++] = tocsin_name_hash(word.text, word.length);
    }
    parameter->group_ids = ids;
}

static void link_level(tocsin_linker *linker, const tocsin_node *node, const tocsin_setting *setting,
                       tocsin_parameter *parameter) {
    const tocsin_entry *bus = tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, setting->value.text, setting->where);
    parameter->level_of = bus ? bus->linked : NULL;
    parameter->per_emitter = tocsin_node_number(node, TOCSIN_KEY_LEVEL_PER, 0) != 0;
    parameter->attack_seconds = (float)tocsin_node_number(
        node, TOCSIN_KEY_LEVEL_ATTACK, tocsin_node_number(node, TOCSIN_KEY_SMOOTHING, USUAL_ATTACK_SECONDS));
    parameter->release_seconds =
        (float)tocsin_node_number(node, TOCSIN_KEY_LEVEL_RELEASE, parameter->smoothing_seconds);
}

static float initial_of(const tocsin_node *node, size_t index) {
    return index <= TOCSIN_PARAMETER_OCCLUSION ? 0 : (float)tocsin_node_number(node, TOCSIN_KEY_INITIAL, 0);
}

static bool has_right_handle(const tocsin_entry *entry, size_t index) {
    const tocsin_handle *handle = entry->handle;
    return handle && handle->parameter.index == index &&
           (entry->state == TOCSIN_ENTRY_SEALED || (strcmp(handle->name, entry->node->name) == 0 &&
                                                    handle->parameter.initial == initial_of(entry->node, index)));
}

static void give_handle(tocsin_linker *linker, tocsin_entry *old, size_t index) {
    tocsin_entry *entry = tocsin_changes_renew(linker, old);
    tocsin_handle *handle = entry ? tocsin_entry_replace_handle(entry, entry->node->name) : NULL;
    tocsin_link_granted(linker, handle);
    if (!handle)
        return;
    handle->parameter = (tocsin_parameter){.name = handle->name,
                                           .id = tocsin_name_hash(handle->name, strlen(handle->name)),
                                           .index = (uint32_t)index,
                                           .initial = initial_of(entry->node, index)};
    tocsin_changes_touch_name(linker, TOCSIN_ELEMENT_PARAMETER, handle->name);
}

void tocsin_number_parameters(tocsin_linker *linker) {
    if (!tocsin_changes_reach(linker, TOCSIN_ELEMENT_PARAMETER) || tocsin_link_is_refused(linker))
        return;
    /* Renewing an entry changes the table, so this walks a copy. */
    tocsin_table table = tocsin_table_copy(&linker->bank->tables[TOCSIN_ELEMENT_PARAMETER]);
    size_t index = 0;
    TOCSIN_TREE_EACH (cursor, &table.by_order, 0, UINT64_MAX) {
        if (!has_right_handle(cursor.value, index))
            give_handle(linker, cursor.value, index);
        index++;
    }
    tocsin_table_free(&table);
}

void tocsin_link_parameter(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    tocsin_parameter *parameter = entry->linked =
        tocsin_link_copy(linker, &entry->handle->parameter, 1, sizeof *parameter);
    if (!parameter)
        return;
    parameter->smoothing_seconds = (float)tocsin_node_number(node, TOCSIN_KEY_SMOOTHING, USUAL_SMOOTHING_SECONDS);
    const tocsin_setting *counted = tocsin_node_get(node, TOCSIN_KEY_INSTANCES);
    const tocsin_setting *level_of = tocsin_node_get(node, TOCSIN_KEY_LEVEL_OF);
    const bool has_initial = tocsin_node_get(node, TOCSIN_KEY_INITIAL) != NULL;
    if (parameter->index <= TOCSIN_PARAMETER_OCCLUSION && (counted || level_of || has_initial))
        tocsin_link_error(linker, node->where, "the parameter \"%s\" is built in, and takes only `smoothing`",
                          node->name);
    else if (level_of && (counted || has_initial))
        tocsin_link_error(linker, level_of->where, "the parameter \"%s\" follows a level, so it cannot also have `%s`",
                          node->name, counted ? "instances" : "default");
    else if (level_of)
        link_level(linker, node, level_of, parameter);
    else if (counted)
        link_counted(linker, counted, parameter);
}

void tocsin_link_parameter_list(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_table *table = &linker->bank->tables[TOCSIN_ELEMENT_PARAMETER];
    tocsin_parameter *next = tocsin_link_allocate(linker, tocsin_table_count(table), sizeof *next);
    entry->linked = linker->bank->parameters = next;
    if (next)
        TOCSIN_EACH_ENTRY (parameter, table)
            *next++ = *(const tocsin_parameter *)parameter->linked;
}
