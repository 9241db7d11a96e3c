/* Builds the graph that the mixer runs, for the present buses, effects and output. */
#include "engine/engine.h"

#include "base/text.h"

#include <string.h>

/* What a graph needs in place of a bus's filters or effects, made before anything is changed. */
typedef struct parts {
    tocsin_voice_filter *filters;
    tocsin_effect_state *effects; /* in the order of those that they replace */
} parts;

void tocsin_graph_free(const tocsin_context *context, void *graph) {
    if (graph)
        tocsin_free_aligned(context, ((tocsin_graph *)graph)->spare_samples);
    tocsin_free(context, graph);
}

static void free_memory(const tocsin_context *context, void *memory) {
    tocsin_free(context, memory);
}

static void free_binaural(const tocsin_context *context, void *binaural) {
    tocsin_binaural_destroy(context, binaural);
}

static bool is_gone(const tocsin_engine *engine, const tocsin_effect_state *effect, uint32_t channels) {
    return effect->gone_frame <= engine->time.now ||
           (effect->gone_frame != TOCSIN_NEVER && (!effect->is_told || effect->channels != channels));
}

static bool make_parts(tocsin_engine *engine, const tocsin_bus_state *bus, uint32_t channels, parts *made) {
    const bool is_filtered = bus->filters || (bus->written && bus->written->is_filtered);
    if (is_filtered && bus->filter_count != channels &&
        !(made->filters = tocsin_allocate(engine->context, channels, sizeof *made->filters)))
        return false;
    tocsin_effect_state **link = &made->effects;
    for (const tocsin_effect_state *effect = bus->effects; effect; effect = effect->next) {
        if (effect->channels == channels || is_gone(engine, effect, channels))
            continue;
        if (!(*link = tocsin_effect_remake(engine, effect, channels)))
            return false;
        link = &(*link)->next;
    }
    return true;
}

static void free_parts(const tocsin_engine *engine, const parts *made) {
    tocsin_free(engine->context, made->filters);
    for (tocsin_effect_state *effect = made->effects, *next = NULL; effect; effect = next) {
        next = effect->next;
        effect->keeps_user = true;
        tocsin_effect_free(engine->context, effect);
    }
}

static void fit_parts(tocsin_engine *engine, tocsin_bus_state *bus, uint32_t channels, parts made) {
    if (made.filters) {
        tocsin_outbox_discard(&engine->outbox, bus->filters, free_memory);
        bus->filters = made.filters;
        bus->filter_count = channels;
    }
    for (tocsin_effect_state **link = &bus->effects; *link;) {
        tocsin_effect_state *effect = *link, *remade = made.effects;
        if (is_gone(engine, effect, channels)) {
            *link = effect->next;
        } else if (effect->channels != channels && remade) {
            made.effects = remade->next;
            remade->next = effect->next;
            effect->keeps_user = true;
            *link = remade;
        } else {
            link = &effect->next;
            continue;
        }
        tocsin_outbox_discard(&engine->outbox, effect, tocsin_effect_free);
    }
}

/* Returns the end of the inserts that it has used. */
static tocsin_graph_insert *fill_node(tocsin_engine *engine, tocsin_bus_state *bus, tocsin_graph_node *node,
                                      tocsin_graph_insert *inserts) {
    tocsin_buses *buses = &engine->buses;
    node->bus = &bus->mixer;
    node->parent = bus->parent ? &bus->parent->mixer : NULL;
    node->filters = bus->filters;
    node->inserts = inserts;
    for (size_t i = 0; bus->written && i < bus->written->send_count; i++)
        node->sends[i] = &engine->binding->buses[bus->written->sends[i]->index]->mixer;
    for (tocsin_effect_state *effect = bus->effects; effect; effect = effect->next) {
        const bool is_wanted = effect->gone_frame == TOCSIN_NEVER;
        inserts[node->insert_count++] =
            (tocsin_graph_insert){&effect->insert, effect->side_chain && is_wanted ? &effect->side_chain->mixer : NULL};
        const tocsin_command fade_in = {TOCSIN_COMMAND_PRESENCE,     0, 0,
                                        {.insert = &effect->insert}, 1, tocsin_effect_fade_frames(engine)};
        if (!effect->is_told)
            tocsin_outbox_stage(&engine->outbox, fade_in, TOCSIN_NOW);
        effect->is_told = true;
        if (!is_wanted)
            buses->sweep_frame = TOCSIN_MAX(buses->sweep_frame, effect->gone_frame);
    }
    return inserts + node->insert_count;
}

static void send(tocsin_engine *engine, tocsin_graph *graph, const parts *made) {
    tocsin_buses *buses = &engine->buses;
    const size_t count = graph->node_count, bus_floats = (size_t)graph->channels * TOCSIN_PLANE_FRAMES;
    tocsin_graph_insert *inserts = (tocsin_graph_insert *)(graph->nodes + count);
    buses->sweep_frame = 0;
    for (size_t i = 0; i < count; i++) {
        tocsin_graph_node *node = &graph->nodes[count - 1 - i];
        fit_parts(engine, buses->all.items[i], graph->channels, made[i]);
        inserts = fill_node(engine, buses->all.items[i], node, inserts);
        node->samples = graph->spare_samples + (i + 1) * bus_floats;
    }
    /* The first is there before any thread can render. */
    if (buses->graph)
        tocsin_outbox_stage(&engine->outbox, (tocsin_command){.kind = TOCSIN_COMMAND_GRAPH, .on.graph = graph},
                            TOCSIN_NOW);
    else
        tocsin_buses_rewire(engine->mixer, graph);
    tocsin_outbox_discard(&engine->outbox, buses->graph, tocsin_graph_free);
    buses->graph = graph;
    buses->graph_changed = buses->must_dip = false;
}

bool tocsin_graph_send(tocsin_engine *engine) {
    const tocsin_context *context = engine->context;
    tocsin_buses *buses = &engine->buses;
    const size_t count = buses->all.count;
    const uint32_t channels = tocsin_output_bus_channels(buses->output);
    size_t effect_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!tocsin_effects_bind(engine, buses->all.items[i]))
            return false;
        for (const tocsin_effect_state *effect = buses->all.items[i]->effects; effect; effect = effect->next)
            effect_count++;
    }
    parts *made = tocsin_allocate(context, count, sizeof *made);
    tocsin_graph *graph = tocsin_allocate(
        context, 1, sizeof *graph + count * sizeof(tocsin_graph_node) + effect_count * sizeof(tocsin_graph_insert));
    if (graph)
        *graph = (tocsin_graph){
            buses->output,
            channels,
            buses->output == TOCSIN_OUTPUT_HEADPHONES ? buses->binaural : NULL,
            tocsin_allocate_aligned(context, (count + 1) * channels * TOCSIN_PLANE_FRAMES, sizeof(float)),
            buses->must_dip,
            count,
            (tocsin_graph_node *)(graph + 1)};
    bool is_made = made && graph && graph->spare_samples &&
                   tocsin_outbox_reserve(&engine->outbox, effect_count + 1, effect_count + count + 2);
    for (size_t i = 0; is_made && i < count; i++)
        is_made = make_parts(engine, buses->all.items[i], channels, &made[i]);
    if (is_made)
        send(engine, graph, made);
    else
        tocsin_graph_free(context, graph);
    for (size_t i = 0; !is_made && made && i < count; i++)
        free_parts(engine, &made[i]);
    tocsin_free(context, made);
    return is_made;
}

static tocsin_result make_binaural(tocsin_engine *engine, const char *sofa_path, tocsin_binaural **binaural) {
    tocsin_hrtf *hrtf = NULL;
    tocsin_failure failure;
    if (tocsin_hrtf_read_path(engine->context, sofa_path, engine->desc.rate_hz, &hrtf, &failure) != TOCSIN_OK)
        return tocsin_fail(engine->context, failure.result, TOCSIN_IN_FILE(sofa_path), "%s", failure.message);
    *binaural = tocsin_binaural_create(engine->context, &engine->mixer->kernels, hrtf);
    tocsin_hrtf_free(engine->context, hrtf);
    return *binaural ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

const char *tocsin_output_word(tocsin_output output) {
    static const char *const words[] = {"stereo", "mono", "5.1", "7.1", "headphones"};
    return words[output];
}

tocsin_result tocsin_set_output(tocsin_engine *engine, tocsin_output output, const char *sofa_path) {
    tocsin_buses *buses = &engine->buses;
    if ((unsigned)output > TOCSIN_OUTPUT_HEADPHONES)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "there is no such output");
    TOCSIN_NOTE(engine, "output %w sofa %p", tocsin_output_word(output), sofa_path);
    tocsin_observe(engine);
    const uint64_t sofa_id = sofa_path ? tocsin_name_hash(sofa_path, strlen(sofa_path)) : 0;
    const bool needs_decoder = output == TOCSIN_OUTPUT_HEADPHONES && (!buses->binaural || sofa_id != buses->sofa_id);
    if (buses->graph && output == buses->output && !needs_decoder)
        return TOCSIN_OK;
    tocsin_binaural *old_binaural = buses->binaural, *binaural = old_binaural;
    const tocsin_output old_output = buses->output;
    const tocsin_result result = needs_decoder ? make_binaural(engine, sofa_path, &binaural) : TOCSIN_OK;
    if (result != TOCSIN_OK)
        return result;
    buses->binaural = binaural;
    buses->output = output;
    buses->must_dip = true;
    if (!tocsin_graph_send(engine)) {
        if (needs_decoder)
            tocsin_binaural_destroy(engine->context, binaural);
        buses->binaural = old_binaural;
        buses->output = old_output;
        return tocsin_fail_memory(engine->context);
    }
    if (needs_decoder) {
        tocsin_outbox_discard(&engine->outbox, old_binaural, free_binaural);
        buses->sofa_id = sofa_id;
    }
    /* Placements that are already in a batch have the old output's channels. */
    engine->outbox.keeps_apart = engine->everything_moved = true;
    TOCSIN_STORE(&engine->speakers, tocsin_output_speakers(output));
    return TOCSIN_OK;
}

uint32_t tocsin_get_speakers(const tocsin_engine *engine) {
    return TOCSIN_LOAD(&engine->speakers);
}

bool tocsin_set_channels(tocsin_engine *engine, uint32_t channels) {
    const bool is_layout = channels == 1 || channels == 2 || channels == 6 || channels == 8;
    if (is_layout)
        TOCSIN_STORE(&engine->channels, channels);
    return is_layout;
}
