#include "engine/voices/shaping.h"

#include "engine/space/panning.h"
#include "engine/voices/table.h"

#include <math.h>

bool tocsin_is_shaped(const tocsin_properties *properties, const tocsin_outer_curves *outer_curves) {
    return outer_curves || properties->gain_curves || properties->pitch_curves || properties->low_pass_curves ||
           properties->high_pass_curves || properties->sends || properties->low_pass_hz != 0 ||
           properties->high_pass_hz != 0;
}

void tocsin_shaping_bind(tocsin_voices *voices, const tocsin_bank *bank) {
    size_t count = 0;
    voices->occlusion = &tocsin_bank_parameters(bank, &count)[TOCSIN_PARAMETER_OCCLUSION];
}

/* Frequencies blend by ratio, as they are heard. */
static float blend_hz(float from, float to, float part) {
    return part >= 1 ? to : from * powf(to / from, part);
}

static float value_of(const tocsin_voices *voices, const tocsin_voice_state *voice, const tocsin_parameter *parameter) {
    if (parameter->index == TOCSIN_PARAMETER_DISTANCE)
        return voice->path.distance;
    const tocsin_emitter_state *emitter = voice->emitter;
    return tocsin_parameter_value(voices->mix, parameter,
                                  emitter && emitter->has_parameters ? &emitter->extra->parameters : NULL);
}

static float follow(const tocsin_voices *voices, const tocsin_voice_state *voice, const tocsin_curve *curve,
                    bool is_frequency) {
    const float input = value_of(voices, voice, curve->parameter);
    size_t above = 0;
    while (above < curve->count && curve->inputs[above] <= input)
        above++;
    if (!above || above == curve->count)
        return curve->outputs[above ? above - 1 : 0];
    const float part = (input - curve->inputs[above - 1]) / (curve->inputs[above] - curve->inputs[above - 1]);
    return (is_frequency ? blend_hz : tocsin_blend)(curve->outputs[above - 1], curve->outputs[above], part);
}

static float product(const tocsin_voices *voices, const tocsin_voice_state *voice, const tocsin_curves *curves) {
    float factor = 1;
    for (size_t i = 0; curves && i < curves->count; i++)
        factor *= follow(voices, voice, &curves->items[i], false);
    return factor;
}

/* The cut-off that takes away the most. */
static float narrowest(const tocsin_voices *voices, const tocsin_voice_state *voice, const tocsin_curves *curves,
                       float cutoff_hz, float (*pick)(float, float)) {
    for (size_t i = 0; curves && i < curves->count; i++)
        cutoff_hz = pick(cutoff_hz, follow(voices, voice, &curves->items[i], true));
    return cutoff_hz;
}

void tocsin_shape_voice(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_properties *properties = voice->properties;
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    voice->path.gain *= product(voices, voice, properties->gain_curves);
    voice->path.pitch *= product(voices, voice, properties->pitch_curves);
    for (const tocsin_outer_curves *outer = voice->settings->outer_curves; outer; outer = outer->next) {
        voice->path.gain *= product(voices, voice, outer->gain);
        voice->path.pitch *= product(voices, voice, outer->pitch);
    }
    extra->send_gain = product(voices, voice, properties->send_curves);
    extra->low_pass_hz =
        narrowest(voices, voice, properties->low_pass_curves,
                  properties->low_pass_hz != 0 ? properties->low_pass_hz : TOCSIN_LOW_PASS_OPEN_HZ, fminf);
    extra->high_pass_hz = narrowest(voices, voice, properties->high_pass_curves, properties->high_pass_hz, fmaxf);
    if (!voice->emitter || !voice->emitter->has_parameters || !properties->positioned)
        return;
    const float occlusion = value_of(voices, voice, voices->occlusion);
    if (occlusion > 0) {
        voice->path.gain *= tocsin_blend(1, properties->occluded_gain, occlusion);
        extra->low_pass_hz =
            fminf(extra->low_pass_hz, blend_hz(TOCSIN_LOW_PASS_OPEN_HZ, properties->occluded_low_pass_hz, occlusion));
    }
}

/* A send goes round the voice's own buses, so it takes their gains by hand: muted music leaves no reverb behind. */
static float gain_on_way(const tocsin_bus_state *bus, const tocsin_bus_state *destination) {
    float gain = 1;
    for (; !tocsin_bus_is_under(destination, bus); bus = bus->parent)
        gain *= bus->gain;
    return gain;
}

void tocsin_shape_make_filters(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const size_t channels = tocsin_samples_describe(voice->source) ? voice->source->channels : TOCSIN_MAX_FILE_CHANNELS;
    const bool is_mixed_down = voice->is_panned && !voice->pans_only_mono;
    tocsin_voices_edit(voices, voice)->filters =
        tocsin_allocate(voices->context, is_mixed_down ? 1 : channels, sizeof(tocsin_voice_filter));
}

void tocsin_shape_placement(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_placement *placement) {
    const tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    if (!extra->filters &&
        (extra->low_pass_hz < TOCSIN_LOW_PASS_OPEN_HZ || extra->high_pass_hz > TOCSIN_HIGH_PASS_OPEN_HZ))
        tocsin_shape_make_filters(voices, voice);
    placement->filters = extra->filters;
    placement->low_pass_hz = extra->low_pass_hz;
    placement->high_pass_hz = extra->high_pass_hz;
    const tocsin_sends *sends = voice->properties->sends;
    for (size_t i = 0; i < voice->send_count; i++)
        placement->sends[i] = sends && i < sends->count
                                  ? sends->gains[i] * extra->send_gain *
                                        gain_on_way(voice->bus, tocsin_mix_bus(voices->mix, sends->buses[i]))
                                  : 0;
    placement->centre_gain = voice->send_count ? tocsin_centre_gain(voices->mix->channels, &voice->path) : 0;
}
