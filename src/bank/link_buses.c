#include "bank/link_buses.h"

#include "bank/changes.h"
#include "bank/link_shapes.h"
#include "base/text.h"

#include <string.h>

void tocsin_renew_buses(tocsin_linker *linker) {
    const tocsin_table *table = &linker->bank->tables[TOCSIN_ELEMENT_BUS];
    if (!tocsin_changes_reach(linker, TOCSIN_ELEMENT_BUS))
        return;
    for (size_t i = 0; i < tocsin_table_count(table) && !tocsin_link_is_refused(linker); i++)
        tocsin_changes_renew(linker, tocsin_table_at(table, i));
}

static const tocsin_bus *parent_bus(tocsin_linker *linker, const tocsin_entry *entry) {
    const tocsin_setting *parent = tocsin_node_get(entry->node, TOCSIN_KEY_PARENT);
    if (!linker->master) {
        if (parent)
            tocsin_link_error(linker, parent->where, "the master bus has no parent");
        return NULL;
    }
    /* Setting the level of a built-in bus does not move it. */
    const char *name =
        parent ? parent->value.text : tocsin_node_text(tocsin_entry_built_in(entry), TOCSIN_KEY_PARENT, "sound");
    const tocsin_entry *needed =
        tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, name, parent ? parent->where : entry->node->where);
    return needed && needed->linked ? needed->linked : linker->master;
}

void tocsin_link_bus(tocsin_linker *linker, tocsin_entry *entry) {
    const char *name = entry->node->name;
    /* By place in the table, so that the built-in buses, which are first there, always have room. */
    const tocsin_entry *first_excess = tocsin_table_at(&linker->bank->tables[TOCSIN_ELEMENT_BUS], TOCSIN_MAX_BUSES);
    if (first_excess && tocsin_entry_order(entry) >= tocsin_entry_order(first_excess)) {
        tocsin_link_error(linker, entry->node->where, "there are more than %d buses", TOCSIN_MAX_BUSES);
        tocsin_changes_touch_name(linker, TOCSIN_ELEMENT_BUS, name);
        tocsin_entry_replace_handle(entry, NULL);
        return;
    }
    const tocsin_bus *parent = parent_bus(linker, entry);
    const uint32_t index = linker->bus_count++;
    tocsin_handle *handle = entry->handle;
    if (!handle || handle->bus.index != index || handle->bus.parent != parent || strcmp(handle->name, name) != 0) {
        tocsin_changes_touch_name(linker, TOCSIN_ELEMENT_BUS, name);
        handle = tocsin_entry_replace_handle(entry, name);
        if (!tocsin_link_granted(linker, handle))
            return;
        const bool is_exempt = tocsin_name_equals(name, "music") || tocsin_name_equals(name, "narration") ||
                               tocsin_name_equals(name, "movie");
        handle->bus = (tocsin_bus){.name = handle->name,
                                   .index = index,
                                   .parent = parent,
                                   .budgeted = !is_exempt && (!parent || parent->budgeted)};
    }
    entry->linked = &handle->bus;
    linker->master = linker->master ? linker->master : &handle->bus;
}

bool tocsin_find_buses_played_on(tocsin_bank *bank) {
    uint64_t played_on[TOCSIN_COUNT(bank->buses_played_on)] = {0};
    for (uint64_t cursor = 0; tocsin_bank_next_fact(bank, TOCSIN_FACT_PLAYS_ON, &cursor);) {
        const uint64_t index = cursor - 1 - tocsin_fact_key(TOCSIN_FACT_PLAYS_ON, 0);
        played_on[index / 64] |= UINT64_C(1) << index % 64;
    }
    const bool is_changed = memcmp(played_on, bank->buses_played_on, sizeof played_on) != 0;
    memcpy(bank->buses_played_on, played_on, sizeof played_on);
    return is_changed;
}

const tocsin_curves *tocsin_link_admit_curves(tocsin_linker *linker, const tocsin_curves *curves,
                                              tocsin_location where) {
    for (uint32_t i = 0; curves && i < curves->count; i++) {
        if (curves->items[i].parameter->index <= TOCSIN_PARAMETER_OCCLUSION) {
            tocsin_link_error(linker, where, "a bus cannot follow \"%s\", of which each sound has its own",
                              curves->items[i].parameter->name);
            return NULL;
        }
    }
    return curves;
}

const tocsin_curves *tocsin_link_bus_curves(tocsin_linker *linker, const tocsin_node *node, tocsin_key key) {
    const tocsin_setting *setting = tocsin_node_get(node, TOCSIN_KEY_BY(key));
    return setting ? tocsin_link_admit_curves(linker, tocsin_link_shape(linker, setting), setting->where) : NULL;
}
