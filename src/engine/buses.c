#include "engine/engine.h"

#include <stdlib.h>
#include <string.h>

/* A voice on a bus that is turned off is still mixed, so it must still count. */
#define LEAST_LOUDNESS 1e-9F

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
    bus->level = bus->loudness = 1;
    for (size_t slot = 0; slot < TOCSIN_BUS_SLOTS; slot++)
        bus->mixer.gains[slot] = tocsin_ramp_steady(1);
    return bus;
}

static void free_graph(const tocsin_context *context, void *memory) {
    tocsin_graph *graph = memory;
    if (graph)
        tocsin_free_aligned(context, graph->nodes[0].samples);
    tocsin_free(context, graph);
}

static tocsin_graph *make_graph(tocsin_engine *engine) {
    const size_t count = engine->buses.all.count;
    const uint32_t channels = tocsin_output_speakers(engine->desc.output);
    const size_t bus_floats = (size_t)channels * TOCSIN_PLANE_FRAMES;
    tocsin_graph *graph = tocsin_allocate(engine->context, 1, sizeof *graph + count * sizeof *graph->nodes);
    float *samples = graph ? tocsin_allocate_aligned(engine->context, count * bus_floats, sizeof *samples) : NULL;
    if (!samples) {
        tocsin_free(engine->context, graph);
        return NULL;
    }
    *graph = (tocsin_graph){engine->desc.output, channels, count, (tocsin_graph_node *)(graph + 1)};
    for (size_t i = 0; i < count; i++)
        graph->nodes[i].samples = samples + i * bus_floats;
    return graph;
}

static int compare_depths(const void *first, const void *second) {
    const tocsin_bus_state *a = *(tocsin_bus_state *const *)first, *b = *(tocsin_bus_state *const *)second;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth) : strcmp(a->name, b->name);
}

static void send_graph(tocsin_engine *engine, tocsin_graph *graph) {
    tocsin_buses *buses = &engine->buses;
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        bus->depth = 0;
        for (const tocsin_bus_state *above = bus->parent; above; above = above->parent)
            bus->depth++;
    }
    qsort(buses->all.items, buses->all.count, sizeof *buses->all.items, compare_depths);
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[buses->all.count - 1 - i];
        graph->nodes[i].bus = &bus->mixer;
        graph->nodes[i].parent = bus->parent ? &bus->parent->mixer : NULL;
    }
    /* The first is there before any thread can render. */
    if (!buses->graph)
        tocsin_buses_rewire(engine->mixer, graph);
    else
        tocsin_outbox_stage(&engine->outbox, (tocsin_command){.kind = TOCSIN_COMMAND_GRAPH, .on.graph = graph},
                            TOCSIN_NOW);
    tocsin_outbox_discard(&engine->outbox, buses->graph, free_graph);
    buses->graph = graph;
}

tocsin_result tocsin_buses_bind(tocsin_engine *engine, tocsin_binding *binding) {
    size_t count = 0;
    const tocsin_bus *written = tocsin_bank_buses(binding->bank, &count);
    for (size_t i = 0; i < count; i++) {
        binding->buses[i] = tocsin_map_get(&engine->buses.by_name, written[i].name);
        if (!binding->buses[i] && engine->buses.all.count >= TOCSIN_MOST_BUS_NAMES)
            return tocsin_fail(engine->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                               "an engine's banks may name at most %d buses in all", TOCSIN_MOST_BUS_NAMES);
        if (!binding->buses[i] && !(binding->buses[i] = make_bus(engine, written[i].name)))
            return tocsin_fail_memory(engine->context);
    }
    tocsin_graph *graph = tocsin_outbox_reserve(&engine->outbox, count + 1, 1) ? make_graph(engine) : NULL;
    if (!graph)
        return tocsin_fail_memory(engine->context);
    for (size_t i = 0; i < count; i++) {
        tocsin_bus_state *bus = binding->buses[i];
        bus->parent = written[i].parent ? binding->buses[written[i].parent->index] : NULL;
        bus->budgeted = written[i].budgeted;
        const tocsin_command level = {TOCSIN_COMMAND_BUS_GAIN, TOCSIN_BUS_LEVEL, 0,
                                      {.bus = &bus->mixer},    written[i].gain,  0};
        if (bus->level != written[i].gain)
            tocsin_outbox_stage(&engine->outbox, level, TOCSIN_NOW);
        bus->level = written[i].gain;
    }
    engine->buses.music = tocsin_map_get(&engine->buses.by_name, "music");
    send_graph(engine, graph);
    return TOCSIN_OK;
}

void tocsin_buses_update(tocsin_engine *engine) {
    for (size_t i = 0; i < engine->buses.all.count; i++) {
        tocsin_bus_state *bus = engine->buses.all.items[i];
        const float loudness =
            bus->level * tocsin_ramp_most(&bus->controls.gain, engine->now) * (bus->parent ? bus->parent->loudness : 1);
        bus->loudness = TOCSIN_MAX(loudness, LEAST_LOUDNESS);
    }
}

void tocsin_buses_free(tocsin_engine *engine) {
    for (size_t i = 0; i < engine->buses.all.count; i++)
        tocsin_free(engine->context, engine->buses.all.items[i]);
    TOCSIN_ARRAY_FREE(engine->context, engine->buses.all);
    tocsin_map_free(engine->context, &engine->buses.by_name);
    free_graph(engine->context, engine->buses.graph);
}
