#include "bank/linker.h"

#include "bank/words.h"
#include "base/assert.h"

#include <string.h>

enum {
    MOST_STEPS = 20000000,
    MOST_MEGABYTES = 256,
    /* Entries that share a pool share their equal styles, but the last of them keeps all of it from being freed. */
    POOL_BYTES = 120 * 1024,
};

bool tocsin_link_granted(tocsin_linker *linker, bool granted) {
    linker->is_refused |= !granted;
    return granted;
}

/* ---- Memory ---- */

tocsin_pool *tocsin_link_pool(tocsin_linker *linker) {
    if (!linker->pool)
        linker->pool = tocsin_pool_create(linker->context);
    tocsin_link_granted(linker, linker->pool);
    return linker->pool;
}

static void close_pool(tocsin_linker *linker) {
    tocsin_pool_release(linker->pool);
    linker->pool = NULL;
    linker->pool_bytes = 0;
    tocsin_map_free(linker->context, &linker->styles);
    tocsin_map_free(linker->context, &linker->plain_channels);
    tocsin_map_free(linker->context, &linker->shapes);
    tocsin_map_free(linker->context, &linker->curve_lists);
}

void tocsin_linker_free(tocsin_linker *linker) {
    const tocsin_context *context = linker->context;
    close_pool(linker);
    for (size_t kind = 0; kind < TOCSIN_KIND_COUNT; kind++) {
        for (size_t i = 0; i < linker->stale[kind].count; i++)
            tocsin_entry_release(linker->stale[kind].items[i]);
        TOCSIN_ARRAY_FREE(context, linker->stale[kind]);
    }
    TOCSIN_ARRAY_FREE(context, linker->touched);
    tocsin_map_free(context, &linker->patterns);
    TOCSIN_ARRAY_FREE(context, linker->listed);
    TOCSIN_ARRAY_FREE(context, linker->choices);
    TOCSIN_ARRAY_FREE(context, linker->keyed_paths);
    TOCSIN_ARRAY_FREE(context, linker->marks);
    tocsin_arena_free(&linker->scratch);
}

static void *count_taken(tocsin_linker *linker, void *memory, size_t bytes) {
    linker->pool_bytes += bytes;
    tocsin_link_granted(linker, memory);
    return memory;
}

void *tocsin_link_allocate(tocsin_linker *linker, size_t count, size_t item_bytes) {
    return count_taken(linker, tocsin_arena_allocate(&linker->entry->pool->arena, count, item_bytes),
                       count * item_bytes);
}

void *tocsin_link_copy(tocsin_linker *linker, const void *items, size_t count, size_t item_bytes) {
    return count_taken(linker, tocsin_arena_copy(&linker->entry->pool->arena, items, count, item_bytes),
                       count * item_bytes);
}

char *tocsin_link_text(tocsin_linker *linker, const char *text, size_t length) {
    return count_taken(linker, tocsin_arena_text(&linker->entry->pool->arena, text, length), length + 1);
}

bool tocsin_cost_is_over_limit(tocsin_cost cost) {
    return cost.steps > MOST_STEPS || cost.bytes >> 20 >= MOST_MEGABYTES;
}

void tocsin_link_spare(tocsin_linker *linker, tocsin_cost cost) {
    tocsin_cost_add(&linker->entry->cost, cost);
}

bool tocsin_link_spend(tocsin_linker *linker, tocsin_cost cost, tocsin_location where) {
    if (linker->exhausted)
        return false;
    tocsin_cost_add(&linker->entry->cost, cost);
    tocsin_cost_add(&linker->spent, cost);
    linker->exhausted = tocsin_cost_is_over_limit(linker->spent);
    if (linker->exhausted)
        tocsin_link_error(linker, where,
                          "the definitions expand to more than %d MB or %d steps; the rest are left silent",
                          MOST_MEGABYTES, MOST_STEPS);
    return !linker->exhausted;
}

void *tocsin_link_make(tocsin_linker *linker, size_t count, size_t item_bytes, tocsin_location where) {
    return tocsin_link_spend(linker, tocsin_cost_of(0, (uint64_t)count * item_bytes), where)
               ? tocsin_link_allocate(linker, count, item_bytes)
               : NULL;
}

/* ---- Facts and problems ---- */

void tocsin_link_attach(tocsin_linker *linker, tocsin_fact *fact, uint64_t key) {
    TOCSIN_ASSERT(linker->entry->state != TOCSIN_ENTRY_SEALED);
    *fact = (tocsin_fact){linker->entry->facts, key};
    linker->entry->facts = fact;
}

void tocsin_link_note(tocsin_linker *linker, uint64_t key) {
    const tocsin_fact *last = linker->entry->facts;
    tocsin_fact *fact = last && last->key == key ? NULL : tocsin_link_allocate(linker, 1, sizeof *fact);
    if (fact)
        tocsin_link_attach(linker, fact, key);
}

static void keep_problem(tocsin_linker *linker, tocsin_location where, tocsin_wanted wanted, const char *message) {
    tocsin_link_problem *problem = tocsin_link_allocate(linker, 1, sizeof *problem);
    if (!problem)
        return;
    wanted.name = wanted.name ? tocsin_link_text(linker, wanted.name, strlen(wanted.name)) : NULL;
    *problem = (tocsin_link_problem){.where = where,
                                     .message = tocsin_link_text(linker, message, strlen(message)),
                                     .wanted = wanted,
                                     .phase = linker->phase,
                                     .order = tocsin_entry_order(linker->entry),
                                     .serial = linker->problem_count++};
    tocsin_link_attach(linker, &problem->fact, tocsin_fact_key(TOCSIN_FACT_PROBLEM, tocsin_problem_id(where, message)));
}

void tocsin_link_error(tocsin_linker *linker, tocsin_location where, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(message, format);
    keep_problem(linker, where, (tocsin_wanted){0}, message);
}

void tocsin_link_unknown(tocsin_linker *linker, tocsin_location where, tocsin_wanted wanted, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(message, format);
    keep_problem(linker, where, wanted, message);
}

/* ---- One definition that needs another ---- */

void tocsin_link_entry(tocsin_linker *linker, tocsin_entry *entry) {
    if (entry->state != TOCSIN_ENTRY_STALE || tocsin_link_is_refused(linker))
        return;
    if (!linker->depth && linker->pool_bytes > POOL_BYTES)
        close_pool(linker);
    if (!tocsin_link_pool(linker))
        return;
    tocsin_entry_move(entry, linker->pool);
    tocsin_entry *outer = linker->entry;
    const uint32_t outer_deepest = linker->deepest_needed;
    linker->deepest_needed = 0;
    linker->entry = linker->chain[linker->depth++] = entry;
    tocsin_entry_advance(entry, TOCSIN_ENTRY_LINKING);
    linker->step(linker, entry);
    tocsin_entry_advance(entry, TOCSIN_ENTRY_LINKED);
    entry->depth = (uint8_t)(linker->deepest_needed + 1);
    linker->depth--;
    linker->entry = outer;
    linker->deepest_needed = outer_deepest;
}

static void report_cycle(tocsin_linker *linker, const tocsin_entry *entry, tocsin_location where) {
    char cycle[TOCSIN_MESSAGE_BYTES / 2] = "";
    uint32_t at = 0;
    while (linker->chain[at] != entry)
        at++;
    /* A built-in definition may close the cycle, but the user can mend only their own. */
    const bool closes_built_in = tocsin_entry_is_built_in(linker->entry);
    for (size_t length = 0; at < linker->depth && length < sizeof cycle; at++) {
        const tocsin_entry *link = linker->chain[at];
        where = closes_built_in && !tocsin_entry_is_built_in(link) ? link->node->where : where;
        length += (size_t)snprintf(cycle + length, sizeof cycle - length, "%s -> ", link->node->name);
    }
    tocsin_link_error(linker, where, "the %s \"%s\" is in a cycle: %s%s", tocsin_elements[entry->node->element].name,
                      entry->node->name, cycle, entry->node->name);
}

tocsin_entry *tocsin_link_find(tocsin_linker *linker, tocsin_element element, const char *name) {
    tocsin_link_note(linker, tocsin_fact_of_name(element, name));
    return tocsin_bank_entry(linker->bank, element, name);
}

const tocsin_entry *tocsin_link_need(tocsin_linker *linker, tocsin_element element, const char *name,
                                     tocsin_location where) {
    tocsin_entry *entry = tocsin_link_find(linker, element, name);
    const char *kind = tocsin_elements[element].name;
    if (!entry) {
        tocsin_link_unknown(linker, where, (tocsin_wanted){name, element, false}, "there is no %s \"%s\"", kind, name);
        return NULL;
    }
    if (entry->state == TOCSIN_ENTRY_LINKING) {
        tocsin_link_note(linker, tocsin_fact_key(TOCSIN_FACT_CYCLE, 0));
        report_cycle(linker, entry, where);
        return NULL;
    }
    if (linker->entry->kind != element) {
        TOCSIN_ASSERT(entry->state != TOCSIN_ENTRY_STALE);
        return entry;
    }
    if (linker->depth < TOCSIN_MAX_INHERITANCE)
        tocsin_link_entry(linker, entry);
    if (entry->state == TOCSIN_ENTRY_STALE || entry->depth >= TOCSIN_MAX_INHERITANCE) {
        linker->bank->is_at_limit = true;
        tocsin_link_error(linker, where, "the %s \"%s\" makes a chain more than %d deep", kind, name,
                          TOCSIN_MAX_INHERITANCE);
        return NULL;
    }
    linker->deepest_needed = TOCSIN_MAX(linker->deepest_needed, entry->depth);
    return entry;
}

tocsin_terms tocsin_link_terms(tocsin_linker *linker, const tocsin_node *node, tocsin_key key) {
    const char *text = tocsin_node_text(node, key, "");
    tocsin_term terms[TOCSIN_MAX_CONDITIONS];
    tocsin_failure failure;
    uint32_t count = 0;
    while (*text && count < TOCSIN_MAX_CONDITIONS && tocsin_next_term(&text, &terms[count], &failure))
        count++;
    const tocsin_term *items = count ? tocsin_link_copy(linker, terms, count, sizeof *terms) : NULL;
    return (tocsin_terms){items, items ? count : 0};
}
