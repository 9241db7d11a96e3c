/* Makes a bank of sources: picks the definition of each name, and links each after those that it needs. */
#include "bank/linker.h"
#include "bank/words.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_STEPS = 20000000,
    MOST_MEGABYTES = 256,
    MOST_NAMES_FOR_HINTS = 1000000,
};

void tocsin_link_error(tocsin_linker *linker, tocsin_location where, const char *format, ...) {
    tocsin_bank *bank = linker->bank;
    if (bank->arena.failed || linker->scratch.failed)
        return;
    TOCSIN_FORMAT_MESSAGE(message, format);
    const uint64_t id = tocsin_problem_id(where, message);
    if (tocsin_map_get_id(&bank->problems, id))
        return;
    tocsin_link_granted(linker, tocsin_map_put_id(linker->context, &bank->problems, id, bank));
    tocsin_problems_keep(&bank->reported, &bank->arena, TOCSIN_SEVERITY_ERROR, where, message);
    if (!linker->base || !tocsin_map_get_id(&linker->base->problems, id))
        tocsin_tally_report(&linker->tally, linker->context, TOCSIN_SEVERITY_ERROR, where, message);
}

bool tocsin_link_granted(tocsin_linker *linker, bool granted) {
    linker->scratch.failed |= !granted;
    return granted;
}

bool tocsin_link_spend(tocsin_linker *linker, size_t steps, tocsin_location where) {
    if (linker->exhausted)
        return false;
    linker->steps += TOCSIN_MIN(steps, MOST_STEPS + 1);
    linker->exhausted = linker->steps > MOST_STEPS || linker->made_bytes >> 20 >= MOST_MEGABYTES;
    if (linker->exhausted)
        tocsin_link_error(linker, where,
                          "the definitions expand to more than %d MB or %d steps; the rest are left silent",
                          MOST_MEGABYTES, MOST_STEPS);
    return !linker->exhausted;
}

void *tocsin_link_make(tocsin_linker *linker, size_t count, size_t item_bytes, tocsin_location where) {
    linker->made_bytes += count * item_bytes;
    return tocsin_link_spend(linker, 0, where) ? tocsin_arena_allocate(&linker->bank->arena, count, item_bytes) : NULL;
}

const char *tocsin_link_nearest(tocsin_linker *linker, tocsin_element element, const char *name) {
    const size_t count = linker->bank->tables[element].count;
    if (count > linker->hint_budget)
        return NULL;
    linker->hint_budget -= count;
    return tocsin_bank_nearest(linker->bank, element, name);
}

tocsin_terms tocsin_link_terms(tocsin_linker *linker, const tocsin_node *node, tocsin_key key) {
    const char *text = tocsin_node_text(node, key, "");
    tocsin_term terms[TOCSIN_MAX_CONDITIONS];
    tocsin_failure failure;
    uint32_t count = 0;
    while (*text && count < TOCSIN_MAX_CONDITIONS && tocsin_next_term(&text, &terms[count], &failure))
        count++;
    const tocsin_term *items = count ? tocsin_arena_copy(&linker->bank->arena, terms, count, sizeof *terms) : NULL;
    return (tocsin_terms){items, items ? count : 0};
}

/* ---- Buses, channels and classes ---- */

static const tocsin_bus *parent_bus(tocsin_linker *linker, const tocsin_node *node) {
    const tocsin_bank *bank = linker->bank;
    const tocsin_setting *parent = tocsin_node_get(node, TOCSIN_KEY_PARENT);
    if (bank->bus_count == 0) {
        if (parent)
            tocsin_link_error(linker, parent->where, "the master bus has no parent");
        return NULL;
    }
    /* Setting the level of a built-in bus does not move it. */
    const tocsin_node *built_in = tocsin_map_get(&bank->stack.sources[0]->names[TOCSIN_ELEMENT_BUS], node->name);
    const char *name = parent ? parent->value.text : tocsin_node_text(built_in, TOCSIN_KEY_PARENT, "sound");
    const tocsin_entry *entry =
        tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, name, parent ? parent->where : node->where);
    return entry && entry->linked ? entry->linked : bank->buses;
}

static void link_bus(tocsin_linker *linker, tocsin_entry *entry) {
    tocsin_bank *bank = linker->bank;
    const tocsin_node *node = entry->node;
    /* By place in the table, so that the built-in buses, which are first there, always have room. */
    if (entry - bank->tables[TOCSIN_ELEMENT_BUS].entries >= TOCSIN_MAX_BUSES) {
        tocsin_link_error(linker, node->where, "there are more than %d buses", TOCSIN_MAX_BUSES);
        return;
    }
    const tocsin_bus *parent = parent_bus(linker, node);
    const bool is_exempt = tocsin_name_equals(node->name, "music") || tocsin_name_equals(node->name, "narration") ||
                           tocsin_name_equals(node->name, "movie");
    tocsin_bus *bus = &bank->buses[bank->bus_count];
    *bus = (tocsin_bus){.name = node->name, .index = (uint32_t)bank->bus_count++, .parent = parent};
    bus->budgeted = !is_exempt && (!parent || parent->budgeted);
    entry->linked = bus;
}

static void link_channel(tocsin_linker *linker, tocsin_entry *entry) {
    const tocsin_node *node = entry->node;
    tocsin_channel channel = tocsin_plain_channel(node->name);
    channel.limit = (uint32_t)tocsin_node_number(node, TOCSIN_KEY_CHANNEL_LIMIT, channel.limit);
    channel.per_emitter = tocsin_node_number(node, TOCSIN_KEY_CHANNEL_PER, 0) != 0;
    channel.when_full = (tocsin_when_full)tocsin_node_number(node, TOCSIN_KEY_CHANNEL_WHEN_FULL, channel.when_full);
    entry->linked = tocsin_arena_copy(&linker->bank->arena, &channel, 1, sizeof channel);
}

static void link_class(tocsin_linker *linker, tocsin_entry *entry) {
    entry->linked = (void *)tocsin_link_cascade(linker, entry);
}

/* ---- Order ---- */

/* Each kind needs only its own and those before it. */
static const struct {
    tocsin_element element;
    void (*link)(tocsin_linker *linker, tocsin_entry *entry);
} kinds[] = {
    {TOCSIN_ELEMENT_BUS, link_bus},
    {TOCSIN_ELEMENT_CHANNEL, link_channel},
    {TOCSIN_ELEMENT_PARAMETER, tocsin_link_parameter},
    {TOCSIN_ELEMENT_CLASS, link_class},
    {TOCSIN_ELEMENT_GROUP, tocsin_link_group},
    {TOCSIN_ELEMENT_ACTOR, tocsin_link_actor},
    {TOCSIN_ELEMENT_ANIMATION, tocsin_link_animation},
};

static void link_entry(tocsin_linker *linker, tocsin_entry *entry) {
    if (entry->depth)
        return;
    const uint32_t outer_deepest = linker->deepest_needed;
    linker->deepest_needed = 0;
    linker->chain[linker->depth++] = entry;
    entry->linking = true;
    for (size_t i = 0; i < TOCSIN_COUNT(kinds); i++)
        if (kinds[i].element == tocsin_namespace(entry->node->element))
            kinds[i].link(linker, entry);
    entry->linking = false;
    entry->depth = linker->deepest_needed + 1;
    linker->depth--;
    linker->deepest_needed = outer_deepest;
}

static void report_cycle(tocsin_linker *linker, const tocsin_entry *entry, tocsin_location where) {
    char cycle[TOCSIN_MESSAGE_BYTES / 2] = "";
    uint32_t at = 0;
    while (linker->chain[at] != entry)
        at++;
    /* A built-in definition may close the cycle, but the user can mend only their own. */
    const bool closes_built_in = linker->chain[linker->depth - 1]->built_in;
    for (size_t length = 0; at < linker->depth && length < sizeof cycle; at++) {
        const tocsin_entry *link = linker->chain[at];
        where = closes_built_in && !link->built_in ? link->node->where : where;
        length += (size_t)snprintf(cycle + length, sizeof cycle - length, "%s -> ", link->node->name);
    }
    tocsin_link_error(linker, where, "the %s \"%s\" is in a cycle: %s%s", tocsin_elements[entry->node->element].name,
                      entry->node->name, cycle, entry->node->name);
}

const tocsin_entry *tocsin_link_need(tocsin_linker *linker, tocsin_element element, const char *name,
                                     tocsin_location where) {
    tocsin_entry *entry = tocsin_bank_entry(linker->bank, element, name);
    const char *kind = tocsin_elements[element].name;
    if (!entry) {
        const char *nearest = tocsin_link_nearest(linker, element, name);
        tocsin_link_error(linker, where, "there is no %s \"%s\"" TOCSIN_HINT, kind, name, TOCSIN_HINT_OF(nearest));
        return NULL;
    }
    if (entry->linking) {
        report_cycle(linker, entry, where);
        return NULL;
    }
    if (linker->depth < TOCSIN_MAX_INHERITANCE)
        link_entry(linker, entry);
    const bool is_own_kind = linker->depth && linker->chain[linker->depth - 1]->node->element == element;
    if (!entry->depth || (is_own_kind && entry->depth >= TOCSIN_MAX_INHERITANCE)) {
        tocsin_link_error(linker, where, "the %s \"%s\" makes a chain more than %d deep", kind, name,
                          TOCSIN_MAX_INHERITANCE);
        return NULL;
    }
    if (is_own_kind)
        linker->deepest_needed = TOCSIN_MAX(linker->deepest_needed, entry->depth);
    return entry;
}

static bool gather(tocsin_bank *bank) {
    const tocsin_context *context = &bank->arena.context;
    for (size_t element = 0; element < TOCSIN_ELEMENT_COUNT; element++) {
        tocsin_table *table = &bank->tables[element];
        size_t most = 0;
        for (size_t i = 0; i < bank->stack.count; i++)
            most += bank->stack.sources[i]->names[element].count;
        table->entries = tocsin_arena_allocate(&bank->arena, most, sizeof *table->entries);
        if (!table->entries || !tocsin_map_reserve(context, &table->by_name, most))
            return false;
    }
    for (size_t i = 0; i < bank->stack.count; i++) {
        for (const tocsin_node *node = bank->stack.sources[i]->root.children; node; node = node->next) {
            tocsin_table *table = &bank->tables[tocsin_namespace(node->element)];
            tocsin_entry *entry = tocsin_map_get(&table->by_name, node->name);
            if (!entry) {
                entry = &table->entries[table->count++];
                if (!tocsin_map_put(context, &table->by_name, node->name, entry))
                    return false;
            }
            *entry = (tocsin_entry){.node = node, .built_in = i == 0};
        }
    }
    const tocsin_table *tables = bank->tables;
    bank->buses = tocsin_arena_allocate(&bank->arena, tables[TOCSIN_ELEMENT_BUS].count, sizeof *bank->buses);
    bank->groups = tocsin_arena_allocate(&bank->arena, tables[TOCSIN_ELEMENT_GROUP].count, sizeof *bank->groups);
    bank->animations =
        tocsin_arena_allocate(&bank->arena, tables[TOCSIN_ELEMENT_ANIMATION].count, sizeof *bank->animations);
    bank->parameters =
        tocsin_arena_allocate(&bank->arena, tables[TOCSIN_ELEMENT_PARAMETER].count, sizeof *bank->parameters);
    bank->snapshots =
        tocsin_arena_allocate(&bank->arena, tables[TOCSIN_ELEMENT_SNAPSHOT].count, sizeof *bank->snapshots);
    if (bank->arena.failed)
        return false;
    /* A class may name a group before the group is linked. */
    for (size_t i = 0; i < tables[TOCSIN_ELEMENT_GROUP].count; i++)
        tables[TOCSIN_ELEMENT_GROUP].entries[i].linked = &bank->groups[i];
    return true;
}

static void link_all(tocsin_linker *linker) {
    for (size_t k = 0; k < TOCSIN_COUNT(kinds); k++) {
        const tocsin_table *table = &linker->bank->tables[kinds[k].element];
        if (kinds[k].element == TOCSIN_ELEMENT_CLASS)
            tocsin_link_defaults(linker);
        for (size_t i = 0; i < table->count; i++)
            link_entry(linker, &table->entries[i]);
    }
    tocsin_link_nesting(linker);
    tocsin_link_mix(linker);
}

tocsin_result tocsin_bank_link(const tocsin_context *context, tocsin_stack stack, const tocsin_bank *base,
                               tocsin_bank **bank) {
    tocsin_bank *made = *bank = tocsin_allocate(context, 1, sizeof **bank);
    if (!made)
        return TOCSIN_ERROR_MEMORY;
    TOCSIN_STORE(&made->references, 1);
    made->arena.context = tocsin_context_copy(context);
    made->stack.sources = tocsin_arena_copy(&made->arena, stack.sources, stack.count, sizeof *stack.sources);
    while (made->stack.sources && made->stack.count < stack.count)
        tocsin_source_retain(stack.sources[made->stack.count++]);

    tocsin_linker linker = {.context = context,
                            .bank = made,
                            .base = base,
                            .scratch.context = made->arena.context,
                            .hint_budget = MOST_NAMES_FOR_HINTS};
    if (tocsin_link_granted(&linker, made->stack.sources && gather(made)))
        link_all(&linker);
    const bool refused = made->arena.failed || linker.scratch.failed;
    tocsin_map_free(context, &linker.styles);
    tocsin_map_free(context, &linker.patterns);
    tocsin_map_free(context, &linker.plain_channels);
    tocsin_map_free(context, &linker.shapes);
    TOCSIN_ARRAY_FREE(context, linker.listed);
    TOCSIN_ARRAY_FREE(context, linker.choices);
    TOCSIN_ARRAY_FREE(context, linker.marks);
    tocsin_arena_free(&linker.scratch);
    if (!refused)
        return linker.tally.errors ? TOCSIN_ERROR_DATA : TOCSIN_OK;
    tocsin_bank_release(made);
    *bank = NULL;
    return TOCSIN_ERROR_MEMORY;
}
