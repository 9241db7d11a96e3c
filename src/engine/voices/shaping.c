#include "engine/voices/shaping.h"

#include "engine/space/panning.h"
#include "engine/voices/centre.h"
#include "engine/voices/table.h"

#include <math.h>

bool tocsin_is_shaped(const tocsin_properties *properties, const tocsin_outer_curves *outer_curves) {
    return outer_curves || tocsin_curve_list_has(properties->curves, TOCSIN_CURVES_SHAPE) ||
           tocsin_curve_list_has(properties->curves, TOCSIN_CURVES_FOLLOW) || properties->sends ||
           properties->low_pass_hz != 0 || properties->high_pass_hz != 0 || properties->centre != 0 ||
           properties->lfe != 0;
}

void tocsin_shaping_bind(tocsin_voices *voices, const tocsin_bank *bank) {
    size_t count = 0;
    voices->occlusion = &tocsin_bank_parameters(bank, &count)[TOCSIN_PARAMETER_OCCLUSION];
}

/* Frequencies blend by ratio, as they are heard. */
float tocsin_shut_low_pass(float shut_hz, float part) {
    if (part <= 0)
        return TOCSIN_LOW_PASS_OPEN_HZ;
    return part >= 1 ? shut_hz : TOCSIN_LOW_PASS_OPEN_HZ * powf(shut_hz / TOCSIN_LOW_PASS_OPEN_HZ, part);
}

float tocsin_curve_input(const void *inputs, const tocsin_parameter *parameter) {
    const tocsin_curve_inputs *of = inputs;
    if (parameter->index == TOCSIN_PARAMETER_DISTANCE)
        return of->distance;
    return tocsin_parameter_value(of->mix, parameter,
                                  of->emitter && of->emitter->has_parameters ? &of->emitter->extra->parameters : NULL);
}

/* NULL for a property that shapes nothing. */
static float *shaped_by(tocsin_key key, tocsin_path *path, tocsin_voice_extra *extra) {
    switch (key) {
    case TOCSIN_KEY_GAIN:
        return &path->gain;
    case TOCSIN_KEY_PITCH:
        return &path->pitch;
    case TOCSIN_KEY_LOW_PASS:
        return &extra->low_pass_hz;
    case TOCSIN_KEY_HIGH_PASS:
        return &extra->high_pass_hz;
    case TOCSIN_KEY_SEND:
        return &extra->send_gain;
    default:
        return NULL;
    }
}

void tocsin_shape_voice(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_properties *properties = voice->properties;
    const tocsin_curve_inputs inputs = {voices->mix, voice->emitter, voice->path.distance};
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    extra->send_gain = 1;
    extra->low_pass_hz = properties->low_pass_hz != 0 ? properties->low_pass_hz : TOCSIN_LOW_PASS_OPEN_HZ;
    extra->high_pass_hz = properties->high_pass_hz;
    TOCSIN_EACH_CURVES (curves, properties->curves) {
        float *value = shaped_by(curves->drives, &voice->path, extra);
        if (value)
            *value = tocsin_curves_apply(curves, *value, tocsin_curve_input, &inputs);
    }
    for (const tocsin_outer_curves *outer = voice->settings->outer_curves; outer; outer = outer->next) {
        voice->path.gain = tocsin_curves_apply(outer->gain, voice->path.gain, tocsin_curve_input, &inputs);
        voice->path.pitch = tocsin_curves_apply(outer->pitch, voice->path.pitch, tocsin_curve_input, &inputs);
    }
    if (!voice->emitter || !voice->emitter->has_parameters || !properties->positioned)
        return;
    const float occlusion = tocsin_curve_input(&inputs, voices->occlusion);
    if (occlusion > 0) {
        voice->path.gain *= tocsin_blend(1, properties->occluded_gain, occlusion);
        extra->low_pass_hz =
            fminf(extra->low_pass_hz, tocsin_shut_low_pass(properties->occluded_low_pass_hz, occlusion));
    }
}

float tocsin_send_gain(const tocsin_bus_state *bus, const tocsin_bus_state *destination) {
    float gain = 1;
    for (; !tocsin_bus_is_under(destination, bus); bus = bus->parent)
        gain *= bus->gain;
    return gain;
}

size_t tocsin_shape_count_signals(const tocsin_voice_state *voice) {
    const size_t channels = tocsin_samples_describe(voice->source) ? voice->source->channels : TOCSIN_MAX_FILE_CHANNELS;
    const bool is_mixed_down = voice->is_panned && !voice->pans_only_mono;
    return is_mixed_down ? TOCSIN_MIN(channels, TOCSIN_BED_CHANNELS) : channels;
}

void tocsin_shape_make_filters(const tocsin_voices *voices, tocsin_voice_state *voice) {
    tocsin_voices_edit(voices, voice)->filters =
        tocsin_allocate(voices->context, tocsin_shape_count_signals(voice), sizeof(tocsin_voice_filter));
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
    const tocsin_curve_inputs inputs = {voices->mix, voice->emitter, voice->path.distance};
    for (size_t i = 0; i < voice->send_count; i++)
        placement->sends[i] =
            sends && i < sends->count
                ? tocsin_curves_apply(sends->curves[i], sends->gains[i], tocsin_curve_input, &inputs) *
                      extra->send_gain * tocsin_send_gain(voice->bus, tocsin_mix_bus(voices->mix, sends->buses[i]))
                : 0;
    placement->centre_gain = voice->send_count ? tocsin_centre_gain(voices->mix->channels, &voice->path) : 0;
    if (voice->properties->centre != 0 || voice->properties->lfe != 0)
        tocsin_place_centre_and_lfe(voice, voices->mix->channels, placement);
}
