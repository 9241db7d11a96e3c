/* What curves, occlusion, filters and sends make of a track. */
#include "engine/sound.h"

#include <math.h>

bool tocsin_is_shaped(const tocsin_track *track) {
    for (const tocsin_part *part = track->part; part; part = part->parent)
        if (part->layer && (part->layer->properties->gain_curves || part->layer->properties->pitch_curves))
            return true;
    const tocsin_properties *properties = track->properties;
    return properties->gain_curves || properties->pitch_curves || properties->low_pass_curves ||
           properties->high_pass_curves || properties->sends || properties->low_pass_hz != 0 ||
           properties->high_pass_hz != 0;
}

/* Frequencies blend by ratio, as they are heard. */
static float blend_hz(float from, float to, float part) {
    return part >= 1 ? to : from * powf(to / from, part);
}

static float follow(const tocsin_engine *engine, const tocsin_track *track, const tocsin_curve *curve,
                    bool is_frequency) {
    const float input = curve->parameter->index == TOCSIN_PARAMETER_DISTANCE
                            ? track->bearing.distance
                            : tocsin_emitter_parameter(engine, curve->parameter, track->emitter);
    size_t above = 0;
    while (above < curve->count && curve->inputs[above] <= input)
        above++;
    if (!above || above == curve->count)
        return curve->outputs[above ? above - 1 : 0];
    const float part = (input - curve->inputs[above - 1]) / (curve->inputs[above] - curve->inputs[above - 1]);
    return (is_frequency ? blend_hz : tocsin_blend)(curve->outputs[above - 1], curve->outputs[above], part);
}

static float product(const tocsin_engine *engine, const tocsin_track *track, const tocsin_curves *curves) {
    float factor = 1;
    for (size_t i = 0; curves && i < curves->count; i++)
        factor *= follow(engine, track, &curves->items[i], false);
    return factor;
}

/* The cut-off that takes away the most. */
static float narrowest(const tocsin_engine *engine, const tocsin_track *track, const tocsin_curves *curves,
                       float cutoff_hz, float (*pick)(float, float)) {
    for (size_t i = 0; curves && i < curves->count; i++)
        cutoff_hz = pick(cutoff_hz, follow(engine, track, &curves->items[i], true));
    return cutoff_hz;
}

void tocsin_track_shape(const tocsin_engine *engine, tocsin_track *track) {
    const tocsin_properties *properties = track->properties;
    const tocsin_binding *binding = track->sound->binding;
    track->bearing.gain *= product(engine, track, properties->gain_curves);
    track->bearing.pitch *= product(engine, track, properties->pitch_curves);
    for (const tocsin_part *part = track->part; part; part = part->parent) {
        track->bearing.gain *= product(engine, track, part->layer ? part->layer->properties->gain_curves : NULL);
        track->bearing.pitch *= product(engine, track, part->layer ? part->layer->properties->pitch_curves : NULL);
    }
    track->send_gain = product(engine, track, properties->send_curves);
    track->low_pass_hz =
        narrowest(engine, track, properties->low_pass_curves,
                  properties->low_pass_hz != 0 ? properties->low_pass_hz : TOCSIN_LOW_PASS_OPEN_HZ, fminf);
    track->high_pass_hz = narrowest(engine, track, properties->high_pass_curves, properties->high_pass_hz, fmaxf);
    if (!track->emitter || !track->emitter->has_parameters || !properties->positioned)
        return;
    size_t count = 0;
    const tocsin_parameter *parameter = &tocsin_bank_parameters(binding->bank, &count)[TOCSIN_PARAMETER_OCCLUSION];
    const float occlusion = tocsin_emitter_parameter(engine, parameter, track->emitter);
    if (occlusion > 0) {
        track->bearing.gain *= tocsin_blend(1, properties->occluded_gain, occlusion);
        track->low_pass_hz =
            fminf(track->low_pass_hz, blend_hz(TOCSIN_LOW_PASS_OPEN_HZ, properties->occluded_low_pass_hz, occlusion));
    }
}

/* A send goes round the track's own buses, so it takes their gains by hand: muted music leaves no reverb behind. */
static float gain_on_way(const tocsin_bus_state *bus, const tocsin_bus_state *destination) {
    float gain = 1;
    for (; !tocsin_bus_is_under(destination, bus); bus = bus->parent)
        gain *= bus->gain;
    return gain;
}

void tocsin_track_place_shape(tocsin_engine *engine, tocsin_track *track, tocsin_placement *placement) {
    const tocsin_sample_source *source = track->source;
    if (!track->filters &&
        (track->low_pass_hz < TOCSIN_LOW_PASS_OPEN_HZ || track->high_pass_hz > TOCSIN_HIGH_PASS_OPEN_HZ)) {
        const size_t channels =
            TOCSIN_LOAD(&source->state) == TOCSIN_SAMPLES_READY ? source->channels : TOCSIN_MAX_FILE_CHANNELS;
        const bool is_mixed_down = track->is_panned && !track->pans_only_mono;
        track->filters = tocsin_allocate(engine->context, is_mixed_down ? 1 : channels, sizeof *track->filters);
    }
    placement->filters = track->filters;
    placement->low_pass_hz = track->low_pass_hz;
    placement->high_pass_hz = track->high_pass_hz;
    const tocsin_sends *sends = track->properties->sends;
    for (size_t i = 0; i < track->send_count; i++)
        placement->sends[i] = sends && i < sends->count
                                  ? sends->gains[i] * track->send_gain *
                                        gain_on_way(track->bus, track->sound->binding->buses[sends->buses[i]->index])
                                  : 0;
}
