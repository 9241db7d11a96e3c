#include "mixer/bus.h"

#include "mixer/mixer.h"

#include <math.h>
#include <string.h>

static void point_at_planes(float *samples, uint32_t channels, float **planes) {
    for (size_t channel = 0; channel < channels; channel++)
        planes[channel] = samples + channel * TOCSIN_PLANE_FRAMES;
}

static void aim_filters(const tocsin_mixer *mixer, tocsin_mixer_bus *bus, int64_t glide_frames) {
    for (size_t channel = 0; bus->filters && channel < mixer->graph->channels; channel++)
        tocsin_filter_aim(mixer, &bus->filters[channel], bus->cutoffs_hz[0], bus->cutoffs_hz[1],
                          mixer->frame ? glide_frames : 0);
}

/* The look-ahead has not yet been given out, so it can still be faded. */
static void dip(tocsin_mixer *mixer) {
    if (!mixer->frame || mixer->return_ramp.start_frame == mixer->frame)
        return;
    tocsin_limiter_fade_out(&mixer->limiter);
    mixer->return_ramp = (tocsin_ramp){0, 1, mixer->frame, mixer->frame + mixer->declick_frames};
}

bool tocsin_bus_is_heard(const tocsin_mixer *mixer, const tocsin_mixer_bus *bus) {
    return mixer->frame - bus->sounded_frame < mixer->declick_frames && mixer->frame;
}

void tocsin_bus_jump(tocsin_mixer *mixer, tocsin_mixer_bus *bus, uint32_t slot, float gain) {
    if (tocsin_bus_is_heard(mixer, bus) && tocsin_ramp_at(&bus->gains[slot], mixer->frame) != gain)
        dip(mixer);
    bus->gains[slot] = tocsin_ramp_steady(gain);
}

void tocsin_bus_set_cutoff(tocsin_mixer *mixer, tocsin_mixer_bus *bus, uint32_t which, float cutoff_hz,
                           int64_t glide_frames) {
    if (glide_frames < 0)
        dip(mixer);
    bus->cutoffs_hz[which] = cutoff_hz;
    aim_filters(mixer, bus, glide_frames < 0 ? 0 : TOCSIN_MAX(glide_frames, 1));
}

void tocsin_buses_rewire(tocsin_mixer *mixer, const tocsin_graph *graph) {
    const bool has_new_output = mixer->graph && mixer->graph->output != graph->output;
    mixer->graph = graph;
    for (size_t i = 0; i < graph->node_count; i++) {
        tocsin_mixer_bus *bus = graph->nodes[i].bus;
        bus->samples = graph->nodes[i].samples;
        bus->filters = graph->nodes[i].filters;
        /* A new output's filters must not begin open, and let through what the old ones kept out. */
        aim_filters(mixer, bus, has_new_output ? 0 : 1);
    }
    tocsin_limiter_set_ceiling(&mixer->limiter, graph->ceiling);
    if (has_new_output)
        tocsin_voices_remap(mixer);
    if (graph->dips)
        dip(mixer);
}

/* The product of some ramps for each frame of the block, or NULL if it is `*steady` throughout. */
static const float *trace(tocsin_mixer *mixer, const tocsin_ramp *ramps, size_t count, float *steady) {
    bool is_steady = true;
    *steady = 1;
    for (size_t i = 0; i < count; i++) {
        is_steady &= ramps[i].end_frame <= mixer->frame;
        *steady *= ramps[i].to;
    }
    float *gains = mixer->signals[0];
    for (size_t frame = 0; !is_steady && frame < mixer->block_frames; frame++) {
        gains[frame] = 1;
        for (size_t i = 0; i < count; i++)
            gains[frame] *= tocsin_ramp_at(&ramps[i], mixer->frame + (int64_t)frame);
    }
    return is_steady ? NULL : gains;
}

static void scale(const tocsin_mixer *mixer, const float *gains, float steady, const float *in, float *out) {
    const size_t frames = mixer->block_frames;
    if (gains) {
        for (size_t i = 0; i < frames; i++)
            out[i] = in[i] * gains[i];
    } else {
        for (size_t i = 0; i < frames; i++)
            out[i] = in[i] * steady;
    }
}

static void apply_gain(tocsin_mixer *mixer, const tocsin_ramp *ramps, size_t count, float *const *planes,
                       uint32_t channels) {
    float steady = 1;
    const float *gains = trace(mixer, ramps, count, &steady);
    for (size_t channel = 0; (gains || steady != 1) && channel < channels; channel++)
        scale(mixer, gains, steady, planes[channel], planes[channel]);
}

static void add(const tocsin_mixer *mixer, const float *in, float gain, float *out) {
    mixer->kernels.mix(in, &(tocsin_tap){out, gain, 0}, 1, 0, mixer->block_frames);
}

/* `level` may be NULL for 1. */
static void pour(tocsin_mixer *mixer, const tocsin_mixer_bus *bus, const tocsin_ramp *level, tocsin_mixer_bus *into) {
    float steady = 1;
    const float *gains = level ? trace(mixer, level, 1, &steady) : NULL;
    into->sounded_frame = TOCSIN_MAX(into->sounded_frame, bus->sounded_frame);
    if (!bus->sounding || (!gains && steady == 0))
        return;
    float *samples = tocsin_bus_open(mixer, into);
    for (size_t channel = 0; channel < mixer->graph->channels; channel++) {
        const float *in = bus->samples + channel * TOCSIN_PLANE_FRAMES;
        if (level)
            scale(mixer, gains, steady, in, mixer->signals[1]);
        add(mixer, level ? mixer->signals[1] : in, 1, samples + channel * TOCSIN_PLANE_FRAMES);
    }
}

static void run_effect(tocsin_mixer *mixer, const tocsin_graph_insert *slot, float *const *planes) {
    const uint32_t side_channels = slot->side_chain ? mixer->graph->channels : 0;
    float *side[TOCSIN_MAX_BUS_CHANNELS] = {NULL};
    if (slot->side_chain)
        point_at_planes(tocsin_bus_open(mixer, slot->side_chain), side_channels, side);
    const tocsin_effect_block block = {planes, (const float *const *)side, side_channels, mixer->block_frames};
    tocsin_effect_process(slot->insert->effect, &block);
}

static void run_insert(tocsin_mixer *mixer, const tocsin_graph_insert *slot, tocsin_mixer_bus *bus,
                       float *const *planes) {
    const tocsin_insert *insert = slot->insert;
    const bool is_fading = insert->input.end_frame > mixer->frame || insert->output.end_frame > mixer->frame;
    const bool is_idle = !bus->sounding && !(slot->side_chain && slot->side_chain->sounding) &&
                         insert->effect->activity == TOCSIN_EFFECT_IDLE;
    if (is_idle || insert->input.to == 0 || tocsin_ramp_most(&insert->output, mixer->frame) == 0)
        return;
    const uint32_t channels = mixer->graph->channels;
    float *dry[TOCSIN_MAX_BUS_CHANNELS];
    point_at_planes(mixer->graph->spare_samples, channels, dry);
    tocsin_bus_open(mixer, bus);
    if (!is_fading) {
        run_effect(mixer, slot, planes);
        return;
    }
    for (size_t channel = 0; channel < channels; channel++)
        memcpy(dry[channel], planes[channel], mixer->block_frames * sizeof **dry);
    apply_gain(mixer, &insert->input, 1, planes, channels);
    run_effect(mixer, slot, planes);
    for (size_t i = 0; i < mixer->block_frames; i++) {
        const float output = tocsin_ramp_at(&insert->output, mixer->frame + (int64_t)i);
        const float bypass = 1 - output * tocsin_ramp_at(&insert->input, mixer->frame + (int64_t)i);
        for (size_t channel = 0; channel < channels; channel++)
            planes[channel][i] = planes[channel][i] * output + dry[channel][i] * bypass;
    }
}

static void run_outlet(tocsin_mixer *mixer, tocsin_mixer_bus *bus, float *const *planes) {
    float *sum = mixer->indirect_signals[0];
    const bool pans = tocsin_outlet_pans(mixer, &bus->outlet, bus->sounding);
    if (pans)
        tocsin_outlet_gather(mixer, &bus->outlet, tocsin_bus_open(mixer, bus), sum);
    if (bus->sounding)
        tocsin_outlet_keep(mixer, &bus->outlet, planes);
    if (pans)
        tocsin_panner_add(mixer, &bus->outlet.panner, sum, NULL, 1, bus->samples, mixer->frame,
                          tocsin_panner_frames(&bus->outlet.panner, mixer->frame, (int64_t)mixer->block_frames));
}

static void run_node(tocsin_mixer *mixer, const tocsin_graph_node *node) {
    tocsin_mixer_bus *bus = node->bus;
    const uint32_t channels = mixer->graph->channels;
    float *planes[TOCSIN_MAX_BUS_CHANNELS];
    point_at_planes(bus->samples, channels, planes);
    /* Where a tail ends within a block is not known, so a bus that can have one never counts as silent. */
    if (node->filters || node->insert_count)
        bus->sounded_frame = mixer->frame + (int64_t)mixer->block_frames;
    if (node->filters && !tocsin_voice_filter_is_open(node->filters)) {
        tocsin_bus_open(mixer, bus);
        for (size_t channel = 0; channel < channels; channel++)
            tocsin_voice_filter_process(&node->filters[channel], planes[channel], mixer->block_frames);
    }
    for (size_t i = 0; i < node->insert_count; i++)
        run_insert(mixer, &node->inserts[i], bus, planes);
    if (bus->outlet.is_used)
        run_outlet(mixer, bus, planes);
    if (bus->sounding)
        apply_gain(mixer, bus->gains, TOCSIN_BUS_SENDS, planes, channels);
    if (bus->sounding && TOCSIN_LOAD(&mixer->is_metered))
        tocsin_bus_meter(mixer, bus);
    if (bus->sounding && node->meter)
        tocsin_bus_measure(mixer, bus, node->meter);
    for (size_t i = 0; i < TOCSIN_MAX_BUS_SENDS; i++)
        if (node->sends[i])
            pour(mixer, bus, &bus->gains[TOCSIN_BUS_SENDS + i], node->sends[i]);
    if (node->parent)
        pour(mixer, bus, NULL, node->parent);
}

/* For as long as the game renders another number of channels than the output has speakers. */
static void fold(tocsin_mixer *mixer, float **planes, uint32_t speakers, uint32_t channels) {
    tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS];
    const uint32_t count = tocsin_map_channels(speakers, channels, mappings);
    for (size_t channel = 0; channel < channels; channel++)
        memset(mixer->signals[channel], 0, mixer->block_frames * sizeof **planes);
    for (size_t i = 0; i < count; i++)
        add(mixer, planes[mappings[i].from], mappings[i].gain, mixer->signals[mappings[i].to]);
    for (size_t channel = 0; channel < channels; channel++)
        planes[channel] = mixer->signals[channel];
}

static bool has_tail(const tocsin_graph *graph) {
    for (const tocsin_graph_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        for (size_t i = 0; i < node->insert_count; i++) {
            const tocsin_insert *insert = node->inserts[i].insert;
            if (insert->output.to != 0 && insert->effect->activity == TOCSIN_EFFECT_RINGING)
                return true;
        }
    return false;
}

void tocsin_buses_run(tocsin_mixer *mixer, float **planes, uint32_t channels) {
    const tocsin_graph *graph = mixer->graph;
    const uint32_t speakers = tocsin_output_speakers(graph->output);
    tocsin_mixer_bus *master = graph->nodes[graph->node_count - 1].bus;
    for (size_t i = 0; i < graph->node_count; i++)
        run_node(mixer, &graph->nodes[i]);
    TOCSIN_STORE(&mixer->has_tail, has_tail(graph));
    const bool decodes = graph->binaural && (master->sounding || !tocsin_binaural_is_silent(graph->binaural));
    point_at_planes(tocsin_bus_open(mixer, master), graph->channels, planes);
    if (decodes) {
        float *const *field = planes + speakers;
        tocsin_binaural_process(graph->binaural, (const float *const *)field, field[0], field[1], mixer->block_frames);
        add(mixer, field[0], 1, planes[0]);
        add(mixer, field[1], 1, planes[1]);
    }
    apply_gain(mixer, &mixer->return_ramp, 1, planes, speakers);
    if (channels != speakers)
        fold(mixer, planes, speakers, channels);
    for (size_t i = 0; i < graph->node_count; i++)
        graph->nodes[i].bus->sounding = false;
}
