/* A bank's life, and finding things in it. */
#include "bank/linked.h"
#include "bank/paths.h"
#include "base/text.h"

#include <string.h>

static void share_parts(tocsin_bank *bank, const tocsin_bank *base) {
    /* The count of references may be changing on another thread, so the copy begins after it. */
    const size_t first = offsetof(tocsin_bank, sources);
    memcpy((char *)bank + first, (const char *)base + first, sizeof *bank - first);
    bank->sources = tocsin_source_index_copy(&base->sources);
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        bank->tables[i] = tocsin_table_copy(&base->tables[i]);
    for (size_t i = 0; i < TOCSIN_COUNT(bank->nameless); i++)
        tocsin_entry_retain(bank->nameless[i]);
    bank->facts = tocsin_tree_copy(&base->facts);
    bank->added = (tocsin_added){0};
}

tocsin_bank *tocsin_bank_begin(const tocsin_context *context, tocsin_stack stack, const tocsin_bank *base,
                               uint64_t **ranks) {
    const size_t stack_bytes = stack.count * sizeof *stack.sources;
    tocsin_bank *bank = tocsin_allocate(context, 1, sizeof *bank + stack.count * sizeof **ranks + stack_bytes);
    if (!bank)
        return NULL;
    TOCSIN_STORE(&bank->references, 1);
    bank->context = tocsin_context_copy(context);
    bank->ranks = *ranks = (uint64_t *)(bank + 1);
    bank->stack = (tocsin_stack){memcpy(*ranks + stack.count, stack.sources, stack_bytes), stack.count};
    if (base)
        share_parts(bank, base);
    return bank;
}

tocsin_bank *tocsin_bank_retain(tocsin_bank *bank) {
    if (bank)
        TOCSIN_ADD(&bank->references, 1);
    return bank;
}

bool tocsin_bank_is_unshared(const tocsin_bank *bank) {
    return TOCSIN_LOAD(&bank->references) == 1;
}

bool tocsin_bank_release_unless_last(tocsin_bank *bank) {
    size_t references = TOCSIN_LOAD(&bank->references);
    while (references > 1)
        if (TOCSIN_REPLACE(&bank->references, &references, references - 1))
            return true;
    return false;
}

void tocsin_bank_release(tocsin_bank *bank) {
    if (!bank || TOCSIN_ADD(&bank->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = bank->context;
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        tocsin_table_free(&bank->tables[i]);
    for (size_t i = 0; i < TOCSIN_COUNT(bank->nameless); i++)
        tocsin_entry_release(bank->nameless[i]);
    tocsin_tree_free(&bank->facts);
    tocsin_added_free(&bank->added);
    tocsin_source_index_free(&bank->sources);
    tocsin_free(&context, bank);
}

size_t tocsin_bank_source_place(const tocsin_bank *bank, const char *path) {
    const uint64_t rank = tocsin_source_index_rank(&bank->sources, path);
    size_t low = rank ? 0 : bank->stack.count;
    for (size_t high = bank->stack.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (bank->ranks[middle] < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tocsin_result tocsin_fail_no_source(const tocsin_context *context, const char *path) {
    return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_IN_FILE(path), "no source of this path is loaded");
}

bool tocsin_bank_has_source(const tocsin_bank *bank, const char *path) {
    return tocsin_bank_source_place(bank, path) < bank->stack.count;
}

tocsin_entry *tocsin_bank_entry(const tocsin_bank *bank, tocsin_element element, const char *name) {
    return tocsin_table_find(&bank->tables[element], name);
}

void *tocsin_bank_linked(const tocsin_bank *bank, tocsin_element element, const char *name) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, element, name);
    return entry ? entry->linked : NULL;
}

const tocsin_animation *tocsin_bank_find_animation(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_ANIMATION, name);
}

const tocsin_group *tocsin_bank_find_group(const tocsin_bank *bank, const char *name) {
    const tocsin_group *group = tocsin_bank_linked(bank, TOCSIN_ELEMENT_GROUP, name);
    if (group || !strchr(name, '{'))
        return group;
    /* An action or a mark is played by name, and may name a path with keys, which is no file. */
    const uint64_t key = tocsin_fact_key(TOCSIN_FACT_PLAYS_FILE, tocsin_hash_spelling(name));
    const tocsin_file_group *found = tocsin_tree_range(&bank->facts, key, key).value;
    return found && found->layer.path_count ? &found->group : NULL;
}

const tocsin_actor *tocsin_bank_find_actor(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_ACTOR, name);
}

const tocsin_bus *tocsin_bank_find_bus(const tocsin_bank *bank, const char *name) {
    const tocsin_bus *handle = tocsin_bank_linked(bank, TOCSIN_ELEMENT_BUS, name);
    return handle ? &bank->buses[handle->index] : NULL;
}

const void *tocsin_bank_next_fact(const tocsin_bank *bank, tocsin_fact_type type, uint64_t *cursor) {
    const tocsin_fact_range range = tocsin_facts_of_type(type);
    const tocsin_tree_cursor found = tocsin_tree_range(&bank->facts, TOCSIN_MAX(*cursor, range.first), range.last);
    if (found.value)
        *cursor = found.key + 1;
    return found.value;
}

const tocsin_group *tocsin_bank_next_file_group(const tocsin_bank *bank, uint64_t *cursor) {
    const tocsin_file_group *found = tocsin_bank_next_fact(bank, TOCSIN_FACT_PLAYS_FILE, cursor);
    return found ? &found->group : NULL;
}

const tocsin_action *tocsin_actor_find_actions(const tocsin_actor *actor, const char *action, uint32_t *count) {
    const uint64_t id = tocsin_name_hash(action, strlen(action));
    for (size_t low = 0, high = actor->actions->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const tocsin_action_set *set = &actor->actions->sets[middle];
        if (set->id == id) {
            *count = set->count;
            return set->items;
        }
        if (set->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    *count = 0;
    return NULL;
}

size_t tocsin_bank_group_count(const tocsin_bank *bank) {
    return tocsin_table_count(&bank->tables[TOCSIN_ELEMENT_GROUP]);
}

const tocsin_group *tocsin_bank_group_at(const tocsin_bank *bank, size_t index) {
    const tocsin_entry *entry = tocsin_table_at(&bank->tables[TOCSIN_ELEMENT_GROUP], index);
    return entry ? &entry->group : NULL;
}

const tocsin_bus *tocsin_bank_buses(const tocsin_bank *bank, size_t *count) {
    *count = bank->bus_count;
    return bank->buses;
}

const tocsin_properties *tocsin_bank_default_properties(const tocsin_bank *bank) {
    return &bank->defaults->values;
}

tocsin_channel tocsin_plain_channel(const char *name) {
    return (tocsin_channel){.name = name, .id = tocsin_name_hash(name, strlen(name)), .limit = 1};
}

void tocsin_name_store(tocsin_key key, const void *named, tocsin_properties *properties) {
    memcpy((char *)properties + tocsin_keys[key].offset, &named, sizeof named);
}

const char *tocsin_layer_name(const tocsin_layer *layer) {
    return layer->node ? layer->node->name : "";
}
