#include "engine/names/unknown.h"

#include "bank/bank.h"
#include "bank/keys.h"
#include "bank/linked.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_REPORTED = 1024,
    /* A bank of few groups is searched at once, as far as this many names, so that the hint comes with the error. */
    FEW_GROUPS = 64,
    NAMES_IN_CALL = 256,
};

typedef struct tocsin_unknown_name {
    struct tocsin_unknown_name *next;
    tocsin_element element;
    char text[];
} tocsin_unknown_name;

static const char *kind_of(tocsin_element element) {
    return element == TOCSIN_ELEMENT_GROUP ? "group or audio file" : tocsin_elements[element].name;
}

static void search_later(const tocsin_context *context, tocsin_unknown_names *unknown, tocsin_element element,
                         const char *name) {
    const size_t name_bytes = strlen(name) + 1;
    tocsin_unknown_name *added = tocsin_allocate(context, 1, sizeof *added + name_bytes);
    if (!added)
        return;
    added->element = element;
    memcpy(added->text, name, name_bytes);
    *(unknown->first ? &unknown->last->next : &unknown->first) = added;
    unknown->last = added;
    unknown->waiting_count++;
}

void tocsin_unknown_report(const tocsin_context *context, tocsin_unknown_names *unknown, const tocsin_bank *bank,
                           tocsin_element element, const char *name) {
    const uint64_t hash = tocsin_name_hash(name, strlen(name));
    if (unknown->reported.count >= MOST_REPORTED || tocsin_map_get_id(&unknown->reported, hash))
        return;
    tocsin_map_put_id(context, &unknown->reported, hash, unknown);
    const tocsin_file *rivals[2] = {0};
    if (element == TOCSIN_ELEMENT_GROUP && !tocsin_bank_resolve(bank, name, rivals) && rivals[1]) {
        tocsin_report(context, TOCSIN_SEVERITY_ERROR, TOCSIN_NOWHERE, TOCSIN_AMBIGUITY, name, rivals[0]->path,
                      rivals[1]->path);
        return;
    }
    tocsin_hint_search search;
    const bool is_quick = element != TOCSIN_ELEMENT_GROUP || tocsin_bank_group_count(bank) <= FEW_GROUPS;
    if (is_quick)
        tocsin_hint_search_begin(&search, element, name);
    const bool is_done = is_quick && tocsin_hint_search_step(&search, bank, NAMES_IN_CALL);
    const char *meant = is_done ? tocsin_hint_search_result(&search) : NULL;
    tocsin_report(context, TOCSIN_SEVERITY_ERROR, TOCSIN_NOWHERE, "there is no %s \"%s\"" TOCSIN_HINT, kind_of(element),
                  name, TOCSIN_HINT_OF(meant));
    if (!is_done && unknown->waiting_count < MOST_REPORTED)
        search_later(context, unknown, element, name);
}

static void drop_first(const tocsin_context *context, tocsin_unknown_names *unknown) {
    tocsin_unknown_name *first = unknown->first;
    unknown->first = first->next;
    unknown->waiting_count--;
    tocsin_free(context, first);
}

void tocsin_unknown_update(const tocsin_context *context, tocsin_unknown_names *unknown, const tocsin_bank *bank,
                           size_t most_names) {
    tocsin_unknown_name *name = unknown->first;
    if (!name)
        return;
    if (!unknown->is_searching)
        tocsin_hint_search_begin(&unknown->search, name->element, name->text);
    unknown->is_searching = !tocsin_hint_search_step(&unknown->search, bank, most_names);
    if (unknown->is_searching)
        return;
    const char *meant = tocsin_hint_search_result(&unknown->search);
    /* A bank that was swapped in meanwhile may have the very name. */
    if (meant && !tocsin_name_equals(meant, name->text))
        tocsin_report(context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE, "for the %s \"%s\", did you mean \"%s\"?",
                      kind_of(name->element), name->text, meant);
    drop_first(context, unknown);
}

void tocsin_unknown_reset(const tocsin_context *context, tocsin_unknown_names *unknown) {
    tocsin_map_free(context, &unknown->reported);
    unknown->is_searching = false;
}

void tocsin_unknown_free(const tocsin_context *context, tocsin_unknown_names *unknown) {
    tocsin_map_free(context, &unknown->reported);
    while (unknown->first)
        drop_first(context, unknown);
}
