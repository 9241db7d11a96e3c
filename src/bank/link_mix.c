#include "bank/link_mix.h"

#include "bank/link_buses.h"
#include "bank/link_effects.h"
#include "bank/link_mastering.h"
#include "bank/link_sends.h"
#include "bank/link_shapes.h"
#include "base/text.h"
#include "dsp/effects/voice_filter.h"

#include <string.h>

enum {
    MOST_DUCKS = 1024,
    MOST_SNAPSHOTS = 1024,
};

typedef struct wiring {
    tocsin_linker *linker;
    bool *reaches; /* [from][to]: whether the sound of one comes to the other, by any way */
    size_t effect_count;
} wiring;

/* The bank's own bus for a handle, which may be NULL. */
static tocsin_bus *whole_bus(const tocsin_bank *bank, const tocsin_bus *handle) {
    return handle ? &bank->buses[handle->index] : NULL;
}

static bool *reached_from(const wiring *wires, size_t bus) {
    return wires->reaches + bus * wires->linker->bank->bus_count;
}

/* False, having said so, if it would make a loop. */
static bool join(wiring *wires, const tocsin_bus *from, const tocsin_bus *to, tocsin_location where) {
    const size_t count = wires->linker->bank->bus_count;
    const bool *beyond = reached_from(wires, to->index);
    if (beyond[from->index]) {
        tocsin_link_error(wires->linker, where, "the bus \"%s\" cannot feed \"%s\", since that would make a loop",
                          from->name, to->name);
        return false;
    }
    for (size_t bus = 0; bus < count; bus++) {
        bool *reached = reached_from(wires, bus);
        if (reached[from->index] && !reached[to->index])
            for (size_t i = 0; i < count; i++)
                reached[i] |= beyond[i];
    }
    return true;
}

/* A bus reaches more than any that it feeds. */
static void order_buses(const wiring *wires) {
    const tocsin_bank *bank = wires->linker->bank;
    size_t reached[TOCSIN_MAX_BUSES] = {0};
    for (size_t bus = 0; bus < bank->bus_count; bus++)
        for (size_t i = 0; i < bank->bus_count; i++)
            reached[bus] += reached_from(wires, bus)[i];
    for (size_t bus = 0; bus < bank->bus_count; bus++)
        for (size_t i = 0; i < bank->bus_count; i++)
            bank->buses[bus].mix_order += reached[i] > reached[bus] || (reached[i] == reached[bus] && i > bus);
}

static tocsin_bus *bus_of(tocsin_linker *linker, const tocsin_node *node, tocsin_key key) {
    const tocsin_setting *setting = tocsin_node_get(node, key);
    if (!setting && key == TOCSIN_KEY_ON_BUS)
        tocsin_link_error(linker, node->where, "<%s> needs `bus`", tocsin_elements[node->element].name);
    const tocsin_entry *entry =
        setting ? tocsin_link_need(linker, TOCSIN_ELEMENT_BUS, setting->value.text, setting->where) : NULL;
    return entry ? whole_bus(linker->bank, entry->linked) : NULL;
}

/* The place of the bus's send to `to`, which is added if need be; or the limit. */
static uint32_t place_send(wiring *wires, tocsin_bus *bus, const tocsin_bus *to, tocsin_location where) {
    uint32_t place = 0;
    while (place < bus->send_count && bus->sends[place] != to)
        place++;
    if (place == TOCSIN_MAX_SENDS)
        tocsin_link_error(wires->linker, where, "the bus \"%s\" has more than %d sends, with those of its snapshots",
                          bus->name, TOCSIN_MAX_SENDS);
    else if (place == bus->send_count && join(wires, bus, to, where))
        bus->sends[bus->send_count++] = to;
    return place < bus->send_count ? place : TOCSIN_MAX_SENDS;
}

static const tocsin_key level_keys[TOCSIN_LEVEL_SENDS] = {TOCSIN_KEY_BUS_GAIN, TOCSIN_KEY_BUS_LOW_PASS,
                                                          TOCSIN_KEY_BUS_HIGH_PASS};

/* What a <bus> or a <set> says of the bus's levels. Returns how many it sets. */
static uint32_t read_levels(wiring *wires, const tocsin_node *node, tocsin_bus *bus,
                            tocsin_snapshot_level levels[TOCSIN_LEVEL_COUNT]) {
    uint32_t count = 0;
    for (size_t level = 0; level < TOCSIN_LEVEL_SENDS; level++) {
        const tocsin_setting *setting = tocsin_node_get(node, level_keys[level]);
        if (setting)
            levels[count++] = (tocsin_snapshot_level){bus, (tocsin_level)level, (float)setting->value.number};
        bus->is_filtered |= setting && level != TOCSIN_LEVEL_GAIN;
    }
    const tocsin_setting *setting = tocsin_node_get(node, TOCSIN_KEY_BUS_SEND);
    const tocsin_location where = setting ? setting->where : node->where;
    const tocsin_sends *sends =
        tocsin_link_sends(wires->linker, setting ? tocsin_link_shape(wires->linker, setting) : NULL, node);
    for (size_t i = 0; sends && i < sends->count; i++) {
        const uint32_t place = place_send(wires, bus, whole_bus(wires->linker->bank, sends->buses[i]), where);
        if (place == TOCSIN_MAX_SENDS)
            continue;
        levels[count++] = (tocsin_snapshot_level){bus, (tocsin_level)(TOCSIN_LEVEL_SENDS + place), sends->gains[i]};
        if (sends->curves[i])
            bus->curves[TOCSIN_LEVEL_SENDS + place] = tocsin_link_admit_curves(wires->linker, sends->curves[i], where);
    }
    return count;
}

static void link_rack(wiring *wires, const tocsin_node *node, tocsin_bus *bus) {
    tocsin_snapshot_level levels[TOCSIN_LEVEL_COUNT];
    bus->levels[TOCSIN_LEVEL_GAIN] = 1;
    bus->levels[TOCSIN_LEVEL_LOW_PASS] = TOCSIN_LOW_PASS_OPEN_HZ;
    bus->levels[TOCSIN_LEVEL_HIGH_PASS] = TOCSIN_HIGH_PASS_OPEN_HZ;
    for (uint32_t i = read_levels(wires, node, bus, levels); i--;)
        bus->levels[levels[i].level] = levels[i].value;
    for (size_t level = 0; level < TOCSIN_LEVEL_SENDS; level++) {
        bus->curves[level] = tocsin_link_bus_curves(wires->linker, node, level_keys[level]);
        bus->is_filtered |= bus->curves[level] && level != TOCSIN_LEVEL_GAIN;
    }
    bus->send_curves = tocsin_link_bus_curves(wires->linker, node, TOCSIN_KEY_BUS_SEND);
    bus->has_curves = bus->send_curves != NULL;
    for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++)
        bus->has_curves |= bus->curves[level] != NULL;
    bus->mastering = tocsin_link_mastering(wires->linker, node, bus);
    tocsin_written_effect *effects = tocsin_link_effects(wires->linker, node, bus, &wires->effect_count);
    for (uint32_t i = 0; i < bus->effect_count; i++)
        if (effects[i].side_chain && !join(wires, effects[i].side_chain, bus, effects[i].node->where))
            effects[i].side_chain = NULL;
}

static void link_ducks(tocsin_linker *linker) {
    tocsin_bank *bank = linker->bank;
    const tocsin_table *table = &bank->tables[TOCSIN_ELEMENT_BUS];
    size_t count = 0;
    TOCSIN_EACH_ENTRY (entry, table)
        count += tocsin_node_count(entry->node, TOCSIN_ELEMENT_DUCK);
    tocsin_duck *ducks = tocsin_link_allocate(linker, TOCSIN_MIN(count, MOST_DUCKS), sizeof *ducks);
    bank->ducks = ducks;
    bank->duck_count = 0;
    TOCSIN_EACH_ENTRY (entry, table) {
        const tocsin_bus *cause = whole_bus(bank, entry->linked);
        for (const tocsin_node *node = entry->node->children; node && cause && ducks; node = node->next) {
            const tocsin_bus *bus =
                node->element == TOCSIN_ELEMENT_DUCK ? bus_of(linker, node, TOCSIN_KEY_ON_BUS) : NULL;
            const tocsin_bus *above = cause;
            while (above && above != bus)
                above = above->parent;
            if (bus && above)
                tocsin_link_error(linker, node->where, "the bus \"%s\" goes through \"%s\", and would duck itself",
                                  entry->node->name, bus->name);
            else if (bus && bank->duck_count == MOST_DUCKS)
                tocsin_link_error(linker, node->where, "there are more than %d ducks", MOST_DUCKS);
            else if (bus)
                ducks[bank->duck_count++] =
                    (tocsin_duck){cause, bus, (float)tocsin_node_number(node, TOCSIN_KEY_DUCK_GAIN, 0.25118864),
                                  (float)tocsin_node_number(node, TOCSIN_KEY_DUCK_ATTACK, 0.1),
                                  (float)tocsin_node_number(node, TOCSIN_KEY_DUCK_RELEASE, 0.5)};
        }
    }
}

static void link_snapshot(wiring *wires, const tocsin_node *node, tocsin_snapshot *snapshot) {
    tocsin_linker *linker = wires->linker;
    const double fade_in_seconds = tocsin_node_number(node, TOCSIN_KEY_SNAPSHOT_FADE_IN, 0.25);
    tocsin_snapshot_level *levels = tocsin_link_make(
        linker, tocsin_node_count(node, TOCSIN_ELEMENT_SET) * TOCSIN_LEVEL_COUNT, sizeof *levels, node->where);
    *snapshot = (tocsin_snapshot){node->name,
                                  tocsin_name_hash(node->name, strlen(node->name)),
                                  (int32_t)tocsin_node_number(node, TOCSIN_KEY_SNAPSHOT_PRIORITY, 0),
                                  (float)fade_in_seconds,
                                  (float)tocsin_node_number(node, TOCSIN_KEY_SNAPSHOT_FADE_OUT, fade_in_seconds),
                                  levels,
                                  0};
    for (const tocsin_node *set = node->children; set && levels; set = set->next) {
        tocsin_bus *bus = bus_of(linker, set, TOCSIN_KEY_ON_BUS);
        if (bus)
            snapshot->level_count += read_levels(wires, set, bus, levels + snapshot->level_count);
    }
}

static void link_snapshots(wiring *wires) {
    tocsin_bank *bank = wires->linker->bank;
    const tocsin_table *table = &bank->tables[TOCSIN_ELEMENT_SNAPSHOT];
    const size_t count = TOCSIN_MIN(tocsin_table_count(table), MOST_SNAPSHOTS);
    bank->snapshots = tocsin_link_allocate(wires->linker, count, sizeof *bank->snapshots);
    bank->snapshot_count = 0;
    if (!bank->snapshots)
        return;
    TOCSIN_EACH_ENTRY (entry, table) {
        if (bank->snapshot_count == MOST_SNAPSHOTS) {
            tocsin_link_error(wires->linker, entry->node->where, "there are more than %d snapshots", MOST_SNAPSHOTS);
            return;
        }
        link_snapshot(wires, entry->node, &bank->snapshots[bank->snapshot_count++]);
    }
}

static void list_bus(const wiring *wires, const tocsin_entry *entry) {
    const tocsin_bank *bank = wires->linker->bank;
    const tocsin_bus *handle = entry->linked;
    tocsin_bus *bus = whole_bus(bank, handle), *parent = whole_bus(bank, handle->parent);
    bus->name = handle->name;
    bus->index = handle->index;
    bus->parent = parent;
    bus->budgeted = handle->budgeted;
    /* The game plays on the built-in ones by itself. */
    bus->is_played_on |=
        tocsin_entry_built_in(entry) || (bank->buses_played_on[bus->index / 64] >> bus->index % 64 & 1);
    if (parent)
        parent->is_played_on = true;
    for (const tocsin_bus *above = handle; above; above = above->parent)
        reached_from(wires, bus->index)[above->index] = true;
}

void tocsin_link_mix(tocsin_linker *linker, tocsin_entry *entry) {
    tocsin_bank *bank = linker->bank;
    const tocsin_table *buses = &bank->tables[TOCSIN_ELEMENT_BUS];
    const size_t count = bank->bus_count = TOCSIN_MIN(tocsin_table_count(buses), TOCSIN_MAX_BUSES);
    entry->linked = bank->buses = tocsin_link_allocate(linker, count, sizeof *bank->buses);
    wiring wires = {linker, tocsin_arena_allocate(&linker->scratch, count, count * sizeof(bool)), 0};
    if (!bank->buses || !wires.reaches)
        return;
    TOCSIN_EACH_ENTRY (bus, buses)
        if (bus->linked)
            list_bus(&wires, bus);
    TOCSIN_EACH_ENTRY (bus, buses)
        if (bus->linked)
            link_rack(&wires, bus->node, whole_bus(bank, bus->linked));
    link_ducks(linker);
    link_snapshots(&wires);
    order_buses(&wires);
}
