/* Finding things in a bank. */
#include "bank/linked.h"
#include "bank/paths.h"
#include "base/text.h"

#include <string.h>

tocsin_bank *tocsin_bank_retain(tocsin_bank *bank) {
    if (bank)
        TOCSIN_ADD(&bank->references, 1);
    return bank;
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
    const tocsin_context context = bank->arena.context;
    for (size_t i = 0; i < bank->stack.count; i++)
        tocsin_source_release(bank->stack.sources[i]);
    for (size_t i = 0; i < TOCSIN_ELEMENT_COUNT; i++)
        tocsin_map_free(&context, &bank->tables[i].by_name);
    tocsin_map_free(&context, &bank->file_groups);
    tocsin_map_free(&context, &bank->problems);
    tocsin_arena_free(&bank->arena);
    tocsin_free(&context, bank);
}

bool tocsin_bank_has_source(const tocsin_bank *bank, const char *path) {
    return tocsin_stack_place(bank->stack, path) < bank->stack.count;
}

tocsin_entry *tocsin_bank_entry(const tocsin_bank *bank, tocsin_element element, const char *name) {
    return tocsin_map_get(&bank->tables[element].by_name, name);
}

void *tocsin_bank_linked(const tocsin_bank *bank, tocsin_element element, const char *name) {
    const tocsin_entry *entry = tocsin_bank_entry(bank, element, name);
    return entry ? entry->linked : NULL;
}

const tocsin_animation *tocsin_bank_find_animation(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_ANIMATION, name);
}

const tocsin_group *tocsin_bank_find_group(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_GROUP, name);
}

const tocsin_actor *tocsin_bank_find_actor(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_ACTOR, name);
}

const tocsin_bus *tocsin_bank_find_bus(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_linked(bank, TOCSIN_ELEMENT_BUS, name);
}

const tocsin_file *tocsin_bank_find_file(const tocsin_bank *bank, const char *path) {
    const tocsin_file *rivals[2];
    return tocsin_stack_resolve(bank->stack, path, rivals);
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

const tocsin_group *tocsin_bank_groups(const tocsin_bank *bank, size_t *count) {
    *count = bank->tables[TOCSIN_ELEMENT_GROUP].count;
    return bank->groups;
}

const tocsin_bus *tocsin_bank_buses(const tocsin_bank *bank, size_t *count) {
    *count = bank->bus_count;
    return bank->buses;
}

const tocsin_properties *tocsin_bank_default_properties(const tocsin_bank *bank) {
    return &bank->defaults.values;
}

tocsin_channel tocsin_plain_channel(const char *name) {
    return (tocsin_channel){.name = name, .id = tocsin_name_hash(name, strlen(name)), .limit = 1};
}

void tocsin_name_store(tocsin_key key, const void *named, tocsin_properties *properties) {
    memcpy((char *)properties + tocsin_keys[key].offset, &named, sizeof named);
}
