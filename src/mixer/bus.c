#include "mixer/bus.h"

#include "mixer/mixer.h"

#include <string.h>

float *tocsin_bus_open(const tocsin_mixer *mixer, tocsin_mixer_bus *bus) {
    for (size_t channel = 0; !bus->sounding && channel < mixer->graph->channels; channel++)
        memset(bus->samples + channel * TOCSIN_PLANE_FRAMES, 0, mixer->block_frames * sizeof *bus->samples);
    bus->sounding = true;
    return bus->samples;
}

void tocsin_buses_rewire(tocsin_mixer *mixer, const tocsin_graph *graph) {
    mixer->graph = graph;
    for (size_t i = 0; i < graph->node_count; i++)
        graph->nodes[i].bus->samples = graph->nodes[i].samples;
}

static void apply_gain(tocsin_mixer *mixer, tocsin_mixer_bus *bus) {
    const tocsin_ramp *level = &bus->gains[TOCSIN_BUS_LEVEL], *fader = &bus->gains[TOCSIN_BUS_FADER];
    const size_t frames = mixer->block_frames;
    const bool steady = level->end_frame <= mixer->frame && fader->end_frame <= mixer->frame;
    const float gain = level->to * fader->to;
    if (steady && gain == 1)
        return;
    float *gains = mixer->signals[0];
    for (size_t i = 0; i < frames; i++) {
        const int64_t frame = mixer->frame + (int64_t)i;
        gains[i] = steady ? gain : tocsin_ramp_at(level, frame) * tocsin_ramp_at(fader, frame);
    }
    for (size_t channel = 0; channel < mixer->graph->channels; channel++) {
        float *plane = bus->samples + channel * TOCSIN_PLANE_FRAMES;
        for (size_t i = 0; i < frames; i++)
            plane[i] *= gains[i];
    }
}

static void add_to(const tocsin_mixer *mixer, const tocsin_mixer_bus *bus, tocsin_mixer_bus *parent) {
    float *samples = tocsin_bus_open(mixer, parent);
    parent->sounded_frame = TOCSIN_MAX(parent->sounded_frame, bus->sounded_frame);
    for (size_t channel = 0; channel < mixer->graph->channels; channel++) {
        const tocsin_tap tap = {samples + channel * TOCSIN_PLANE_FRAMES, 1, 0};
        mixer->kernels.mix(bus->samples + channel * TOCSIN_PLANE_FRAMES, &tap, 1, 0, mixer->block_frames);
    }
}

void tocsin_buses_run(tocsin_mixer *mixer, float **planes) {
    const tocsin_graph *graph = mixer->graph;
    float *master = tocsin_bus_open(mixer, graph->nodes[graph->node_count - 1].bus);
    for (size_t i = 0; i < graph->node_count; i++) {
        const tocsin_graph_node *node = &graph->nodes[i];
        if (!node->bus->sounding)
            continue;
        apply_gain(mixer, node->bus);
        if (node->parent)
            add_to(mixer, node->bus, node->parent);
        node->bus->sounding = false;
    }
    for (size_t channel = 0; channel < graph->channels; channel++)
        planes[channel] = master + channel * TOCSIN_PLANE_FRAMES;
}
