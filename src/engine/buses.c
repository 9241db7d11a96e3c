#include "engine/engine.h"

#include <stdlib.h>
#include <string.h>

static tocsin_bus_state *make_bus(tocsin_engine *engine, const char *name) {
    tocsin_buses *buses = &engine->buses;
    const size_t name_bytes = strlen(name) + 1;
    tocsin_bus_state *bus = tocsin_allocate(engine->context, 1, sizeof *bus + name_bytes);
    if (bus)
        memcpy(bus->name, name, name_bytes);
    if (!bus || !TOCSIN_RESERVE(engine->context, buses->all, buses->all.count + 1) ||
        !tocsin_map_put(engine->context, &buses->by_name, bus->name, bus)) {
        tocsin_free(engine->context, bus);
        return NULL;
    }
    bus->parent = buses->all.count ? buses->all.items[0] : NULL;
    buses->all.items[buses->all.count++] = bus;
    bus->controls = TOCSIN_CONTROLS_AT_REST;
    bus->duck = tocsin_ramp_steady(1);
    bus->gain = bus->loudness = bus->told_levels[TOCSIN_LEVEL_GAIN] = 1;
    bus->mixer.cutoffs_hz[0] = bus->told_levels[TOCSIN_LEVEL_LOW_PASS] = TOCSIN_LOW_PASS_OPEN_HZ;
    bus->mixer.cutoffs_hz[1] = bus->told_levels[TOCSIN_LEVEL_HIGH_PASS] = TOCSIN_HIGH_PASS_OPEN_HZ;
    memcpy(bus->levels, bus->told_levels, sizeof bus->levels);
    for (size_t slot = 0; slot < TOCSIN_BUS_SENDS; slot++)
        bus->mixer.gains[slot] = tocsin_ramp_steady(1);
    return bus;
}

/* The reverse of the order of mixing. One that the bank no longer has feeds only its parent, and nothing feeds it. */
static int compare_buses(const void *first, const void *second) {
    const tocsin_bus_state *a = *(tocsin_bus_state *const *)first, *b = *(tocsin_bus_state *const *)second;
    if (a->written && b->written)
        return (a->written->mix_order < b->written->mix_order) - (a->written->mix_order > b->written->mix_order);
    if (a->written || b->written)
        return a->written ? -1 : 1;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth) : strcmp(a->name, b->name);
}

/* A send that is cut or a bus that is moved has no ramp. */
static bool is_rerouted(const tocsin_bus *old, const tocsin_bus *written) {
    bool differs =
        written->send_count < old->send_count || (old->parent && strcmp(old->parent->name, written->parent->name) != 0);
    for (size_t i = 0; !differs && i < old->send_count; i++)
        differs = strcmp(old->sends[i]->name, written->sends[i]->name) != 0;
    return differs;
}

tocsin_result tocsin_buses_bind(tocsin_engine *engine, tocsin_binding *binding) {
    tocsin_buses *buses = &engine->buses;
    size_t count = 0;
    const tocsin_bus *written = tocsin_bank_buses(binding->bank, &count);
    for (size_t i = 0; i < count; i++) {
        binding->buses[i] = tocsin_map_get(&buses->by_name, written[i].name);
        if (!binding->buses[i] && buses->all.count >= TOCSIN_MOST_BUS_NAMES)
            return tocsin_fail(engine->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                               "an engine's banks may name at most %d buses in all", TOCSIN_MOST_BUS_NAMES);
        if (!binding->buses[i] && !(binding->buses[i] = make_bus(engine, written[i].name)))
            return tocsin_fail_memory(engine->context);
    }
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        const tocsin_bus *now = tocsin_bank_find_bus(binding->bank, bus->name);
        buses->must_dip |= bus->written && now && is_rerouted(bus->written, now);
        bus->written = now;
        if (now) {
            bus->parent = now->parent ? binding->buses[now->parent->index] : NULL;
            bus->budgeted = now->budgeted;
        }
    }
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        bus->depth = 0;
        for (const tocsin_bus_state *above = bus->parent; above; above = above->parent)
            bus->depth++;
    }
    qsort(buses->all.items, buses->all.count, sizeof *buses->all.items, compare_buses);
    buses->music = tocsin_map_get(&buses->by_name, "music");
    buses->graph_changed = buses->levels_changed = true;
    return TOCSIN_OK;
}

void tocsin_bus_play_on(tocsin_engine *engine, tocsin_bus_state *bus) {
    for (; bus && !bus->is_played_on; bus = bus->parent) {
        bus->is_played_on = true;
        engine->buses.graph_changed |= bus->written && !bus->written->is_played_on;
    }
}

tocsin_bus_state *tocsin_bus_find(tocsin_engine *engine, const char *name) {
    name = name ? name : "";
    tocsin_bus_state *bus = tocsin_map_get(&engine->buses.by_name, name);
    if (bus && bus->written)
        return bus;
    tocsin_binding_complain(engine, "bus", name, tocsin_bank_nearest_bus);
    return NULL;
}

void tocsin_buses_update(tocsin_engine *engine) {
    tocsin_buses *buses = &engine->buses;
    if (buses->graph_changed || (buses->sweep_frame && buses->sweep_frame <= engine->time.now))
        tocsin_graph_send(engine);
    if (buses->levels_changed)
        tocsin_levels_update(engine);
    const int64_t frame = engine->time.now + engine->time.cadence.timebase.moving_frames;
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        const float level = bus->levels[TOCSIN_LEVEL_GAIN];
        const float loudness =
            level * tocsin_ramp_most(&bus->controls.gain, engine->time.now) * (bus->parent ? bus->parent->loudness : 1);
        bus->gain = level * tocsin_ramp_at(&bus->controls.gain, frame) * tocsin_ramp_at(&bus->duck, frame);
        bus->loudness = TOCSIN_MAX(loudness, TOCSIN_LEAST_LOUDNESS);
    }
}

void tocsin_buses_free(tocsin_engine *engine) {
    tocsin_buses *buses = &engine->buses;
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        for (tocsin_effect_state *effect = bus->effects, *next = NULL; effect; effect = next) {
            next = effect->next;
            tocsin_effect_free(engine->context, effect);
        }
        tocsin_free(engine->context, bus->filters);
        tocsin_free(engine->context, bus);
    }
    TOCSIN_ARRAY_FREE(engine->context, buses->all);
    TOCSIN_ARRAY_FREE(engine->context, buses->snapshots);
    tocsin_map_free(engine->context, &buses->by_name);
    tocsin_graph_free(engine->context, buses->graph);
    tocsin_binaural_destroy(engine->context, buses->binaural);
}
