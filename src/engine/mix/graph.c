#include "engine/mix/graph.h"

#include "engine/mix/mix.h"

#include <math.h>

/* What a graph needs in place of a bus's filters or effects, made before anything is changed. */
typedef struct parts {
    tocsin_voice_filter *filters;
    tocsin_insert_state *inserts;
} parts;

static void free_samples(const tocsin_context *context, void *samples) {
    tocsin_free_aligned(context, samples);
}

static void free_memory(const tocsin_context *context, void *memory) {
    tocsin_free(context, memory);
}

static bool make_parts(const tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels, parts *made) {
    if (bus->is_followed && !bus->buffers.meters &&
        !(bus->buffers.meters = tocsin_allocate(mix->context, 1, sizeof *bus->buffers.meters)))
        return false;
    const bool is_filtered = bus->buffers.filters || (bus->written && bus->written->is_filtered);
    if (is_filtered && bus->buffers.filter_count != channels &&
        !(made->filters = tocsin_allocate(mix->context, channels, sizeof *made->filters)))
        return false;
    return tocsin_inserts_prepare(mix, bus, channels, &made->inserts);
}

static void fill_node(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels, parts made, tocsin_graph_node *node,
                      tocsin_graph_insert *slots) {
    if (made.filters) {
        tocsin_outbox_discard(mix->outbox, bus->buffers.filters, free_memory);
        bus->buffers.filters = made.filters;
        bus->buffers.filter_count = channels;
    }
    node->bus = &bus->mixer;
    node->parent = bus->parent ? &bus->parent->mixer : NULL;
    node->filters = bus->buffers.filters;
    node->meter = bus->is_followed ? &bus->buffers.meters->live : NULL;
    for (size_t i = 0; bus->written && i < bus->written->send_count; i++)
        node->sends[i] = &tocsin_mix_bus(mix, bus->written->sends[i])->mixer;
    node->inserts = slots;
    node->insert_count = tocsin_inserts_commit(mix, bus, channels, made.inserts, slots, &mix->sent.sweep_frame);
}

/* One whose effect is for another output is left unheard until it gets a new one. */
static void fill_reverb_node(const tocsin_mix *mix, const tocsin_room_reverb *reverb, uint32_t channels,
                             tocsin_graph_node *node, tocsin_graph_insert *slot) {
    const bool runs = reverb->insert && reverb->insert->effect->channels == channels;
    *slot = (tocsin_graph_insert){reverb->insert, NULL};
    *node = (tocsin_graph_node){
        .bus = reverb->bus, .parent = runs ? &mix->sound->mixer : NULL, .inserts = slot, .insert_count = runs};
}

/* Only voices feed the rooms' reverbs, so those are mixed first. */
static void commit(tocsin_mix *mix, tocsin_graph *graph, const parts *made) {
    const size_t count = graph->node_count, bus_floats = (size_t)graph->channels * TOCSIN_PLANE_FRAMES;
    tocsin_graph_insert *slots = (tocsin_graph_insert *)(graph->nodes + count);
    mix->sent.sweep_frame = 0;
    for (size_t i = 0; i < count; i++) {
        tocsin_graph_node *node = &graph->nodes[count - 1 - i];
        if (i < mix->buses.all.count)
            fill_node(mix, mix->buses.all.items[i], graph->channels, made[i], node, slots);
        else
            fill_reverb_node(mix, &mix->reverbs.all[i - mix->buses.all.count], graph->channels, node, slots);
        slots += node->insert_count;
        node->samples = graph->spare_samples + (i + 1) * bus_floats;
    }
    tocsin_graph *old = mix->sent.graph;
    /* The first is there before any thread can render. */
    if (old)
        tocsin_outbox_stage(mix->outbox, (tocsin_command){.kind = TOCSIN_COMMAND_GRAPH, .on.graph = graph}, TOCSIN_NOW);
    else
        tocsin_buses_rewire(mix->outbox->mixer, graph);
    if (old && old->spare_samples != graph->spare_samples)
        tocsin_outbox_discard(mix->outbox, old->spare_samples, free_samples);
    tocsin_outbox_discard(mix->outbox, old, free_memory);
    mix->sent.graph = graph;
    mix->graph_changed = mix->must_dip = false;
}

static tocsin_ceiling ceiling_of(const tocsin_bus *master) {
    return (tocsin_ceiling){powf(10, master->mastering->ceiling_db / 20), master->mastering->is_true_peak};
}

bool tocsin_graph_send(tocsin_mix *mix, tocsin_output output, tocsin_binaural *decoder, bool dips) {
    const tocsin_context *context = mix->context;
    tocsin_bus_state *const *buses = mix->buses.all.items;
    const size_t count = mix->buses.all.count, node_count = count + mix->reverbs.own_count;
    const uint32_t channels = tocsin_output_bus_channels(output);
    size_t insert_count = mix->reverbs.own_count;
    for (size_t i = 0; i < count; i++) {
        if (!tocsin_inserts_bind(mix, buses[i], channels))
            return false;
        insert_count += tocsin_inserts_count(buses[i]);
    }
    /* A bus's samples mean nothing between blocks, so they need no clearing, and can pass from graph to graph. */
    const size_t floats = (node_count + 1) * channels * TOCSIN_PLANE_FRAMES;
    const bool grows = floats > mix->sent.sample_floats;
    float *samples =
        grows ? tocsin_allocate_uncleared(context, floats, sizeof *samples) : mix->sent.graph->spare_samples;
    parts *made = tocsin_allocate(context, count, sizeof *made);
    tocsin_graph *graph = tocsin_allocate(context, 1,
                                          sizeof *graph + node_count * sizeof(tocsin_graph_node) +
                                              insert_count * sizeof(tocsin_graph_insert));
    if (graph)
        *graph = (tocsin_graph){.output = output,
                                .channels = channels,
                                .binaural = decoder,
                                .spare_samples = samples,
                                .ceiling = ceiling_of(mix->buses.by_index[0]->written),
                                .dips = dips,
                                .node_count = node_count,
                                .nodes = (tocsin_graph_node *)(graph + 1)};
    bool is_made =
        made && graph && samples && tocsin_outbox_reserve(mix->outbox, insert_count + 1, insert_count + count + 3);
    for (size_t i = 0; is_made && i < count; i++)
        is_made = make_parts(mix, buses[i], channels, &made[i]);
    if (is_made) {
        commit(mix, graph, made);
        mix->sent.sample_floats = TOCSIN_MAX(mix->sent.sample_floats, floats);
    } else {
        tocsin_free(context, graph);
        tocsin_free_aligned(context, grows ? samples : NULL);
    }
    for (size_t i = 0; !is_made && made && i < count; i++) {
        tocsin_free(context, made[i].filters);
        tocsin_inserts_free(context, made[i].inserts);
    }
    tocsin_free(context, made);
    return is_made;
}

void tocsin_graph_update(tocsin_mix *mix) {
    const tocsin_sent_graph *sent = &mix->sent;
    if (mix->graph_changed || (sent->sweep_frame && sent->sweep_frame <= mix->time->now))
        tocsin_graph_send(mix, sent->graph->output, sent->graph->binaural, mix->must_dip);
}

void tocsin_graph_free(tocsin_mix *mix) {
    for (size_t i = 0; i < mix->buses.all.count; i++) {
        tocsin_free(mix->context, mix->buses.all.items[i]->buffers.filters);
        tocsin_free(mix->context, mix->buses.all.items[i]->buffers.meters);
    }
    if (mix->sent.graph)
        tocsin_free_aligned(mix->context, mix->sent.graph->spare_samples);
    tocsin_free(mix->context, mix->sent.graph);
}
