#include "bank/hints.h"

#include "bank/linked.h"

enum {
    MOST_FILES_FOR_A_HINT = 100000
};

void tocsin_hint_search_begin(tocsin_hint_search *search, tocsin_element element, const char *name) {
    search->element = tocsin_namespace(element);
    search->next_order = 0;
    search->names = (tocsin_nearest){.wanted = name};
    tocsin_file_search_begin(&search->files, name, search->element == TOCSIN_ELEMENT_GROUP ? MOST_FILES_FOR_A_HINT : 0);
}

bool tocsin_hint_search_step(tocsin_hint_search *search, const tocsin_bank *bank, size_t most_names) {
    TOCSIN_TREE_EACH (cursor, &bank->tables[search->element].by_order, search->next_order, UINT64_MAX) {
        if (!most_names--)
            return false;
        tocsin_nearest_offer(&search->names, ((const tocsin_entry *)cursor.value)->node->name);
        search->next_order = cursor.key + 1;
    }
    return tocsin_file_search_step(&search->files, bank->stack, most_names);
}

const char *tocsin_hint_search_result(const tocsin_hint_search *search) {
    const char *file = search->files.nearest.best;
    if (!file)
        return search->names.best;
    /* The file was chosen by its last name alone, so its whole path must still be nearer than the group. */
    tocsin_nearest nearest = search->names;
    tocsin_nearest_offer(&nearest, file);
    return nearest.best ? nearest.best : file;
}

const char *tocsin_bank_nearest(const tocsin_bank *bank, tocsin_element element, const char *name) {
    tocsin_nearest nearest = {.wanted = name};
    TOCSIN_EACH_ENTRY (entry, &bank->tables[element])
        tocsin_nearest_offer(&nearest, entry->node->name);
    return nearest.best;
}

const char *tocsin_bank_nearest_sound(const tocsin_bank *bank, const char *name) {
    tocsin_hint_search search;
    tocsin_hint_search_begin(&search, TOCSIN_ELEMENT_GROUP, name);
    tocsin_hint_search_step(&search, bank, SIZE_MAX);
    return tocsin_hint_search_result(&search);
}

const char *tocsin_bank_nearest_actor(const tocsin_bank *bank, const char *name) {
    return tocsin_bank_nearest(bank, TOCSIN_ELEMENT_ACTOR, name);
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
