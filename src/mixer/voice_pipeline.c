/* The one way from a voice's file to its buses: read, fold to one signal, filter, and add with the gains.
 *
 * A filter remembers its past, so a voice's signals keep one scale however they were read: a clip's are its integers
 * times TOCSIN_SHORT_SCALE, and a stream's are its floats. */
#include "mixer/voice_stretch.h"

#include <math.h>

/* Blends in what the old resampler makes of the same samples, which has `left_frames` to go at the first. */
static void fade_old_resampler(const tocsin_mixer *mixer, const tocsin_voice *voice, const int16_t *const *in,
                               uint32_t channels, uint64_t position, float *const *out, int64_t frames,
                               int64_t left_frames) {
    float old[2][TOCSIN_RESAMPLER_FADE_FRAMES + TOCSIN_KERNEL_SLACK];
    frames = TOCSIN_MIN(frames, left_frames);
    tocsin_resample_stages(&mixer->kernels, voice->old_resampler, in, channels, position, voice->step,
                           (float *const[]){old[0], old[1]}, (size_t)frames);
    for (uint32_t channel = 0; channel < channels; channel++)
        for (int64_t i = 0; i < frames; i++)
            out[channel][i] =
                tocsin_blend(out[channel][i], old[channel][i], (float)(left_frames - i) / TOCSIN_RESAMPLER_FADE_FRAMES);
}

/* With `folds`, the mean of two channels is resampled as one. */
static void resample_clip(tocsin_mixer *mixer, tocsin_voice *voice, uint32_t channel, uint32_t channels, bool folds,
                          int64_t first_frame, int64_t frames) {
    const tocsin_sample_source *source = voice->source;
    tocsin_cursor from = tocsin_cursor_at(voice, first_frame);
    const tocsin_short_filter filter = voice->resampler;
    const int64_t fade_frames = TOCSIN_MAX(voice->old_resampler_end_frame - first_frame, 0);
    const int64_t reach = TOCSIN_MAX(filter.reach, fade_frames ? voice->old_resampler.reach : 0), behind = reach - 1;
    for (int64_t done = 0, count = 0; done < frames;
         done += count, from = tocsin_cursor_after(from, voice->step, count)) {
        const int64_t at = tocsin_voice_wrap(voice, from.position);
        const int64_t most = tocsin_frames_within(from, voice->step, frames - done, TOCSIN_GATHER_FRAMES - 2 * reach);
        const int64_t in_place = tocsin_frames_in_place(voice, from, at, reach, most);
        count = in_place ? in_place : most;
        const int64_t source_frames =
            tocsin_cursor_after(from, voice->step, count - 1).position - from.position + 2 * reach;
        const int16_t *in[2] = {mixer->gathered.integers[0], mixer->gathered.integers[1]};
        for (uint32_t i = 0; i < channels; i++) {
            if (in_place)
                in[i] = source->samples + (size_t)(channel + i) * source->plane_frames + at - behind;
            else /* the filter reaches over an end or a seam, so the samples are first laid out as they are heard */
                tocsin_samples_read_clip(source, channel + i, from.position - behind, source_frames,
                                         mixer->gathered.integers[i]);
        }
        if (folds) {
            for (int64_t i = 0; i < source_frames; i++)
                mixer->gathered.integers[0][i] = (int16_t)((in[0][i] + in[1][i]) >> 1);
            in[0] = mixer->gathered.integers[0];
        }
        float *const out[2] = {mixer->signals[channel] + done, mixer->signals[channel + channels - 1] + done};
        const uint64_t position = (uint64_t)behind << 32 | from.fraction;
        tocsin_resample_stages(&mixer->kernels, filter, in, folds ? 1 : channels, position, voice->step, out,
                               (size_t)count);
        if (done < fade_frames)
            fade_old_resampler(mixer, voice, in, folds ? 1 : channels, position, out, count, fade_frames - done);
    }
}

static void read_floats(const tocsin_voice *voice, uint32_t channel, int64_t position, int64_t frames, float *out) {
    if (voice->source->overlaps)
        tocsin_voice_read_overlapped(voice, channel, position, frames, out);
    else
        tocsin_ring_read(voice->source->ring, channel, position, frames, out);
}

static void resample_floats(tocsin_mixer *mixer, const tocsin_voice *voice, uint32_t channel, uint32_t channels,
                            tocsin_cursor from, int64_t frames) {
    const int64_t reach = tocsin_long_reach(voice->step);
    const float *const in[2] = {mixer->gathered.floats[0], mixer->gathered.floats[1]};
    for (int64_t done = 0, count = 0; done < frames;
         done += count, from = tocsin_cursor_after(from, voice->step, count)) {
        count = tocsin_frames_within(from, voice->step, frames - done, TOCSIN_GATHER_FRAMES - 2 * reach);
        const int64_t source_frames =
            tocsin_cursor_after(from, voice->step, count - 1).position - from.position + 2 * reach;
        for (uint32_t i = 0; i < channels; i++)
            read_floats(voice, channel + i, from.position - (reach - 1), source_frames, mixer->gathered.floats[i]);
        float *const out[2] = {mixer->signals[channel] + done, mixer->signals[channel + channels - 1] + done};
        mixer->kernels.resample_long(mixer->filters, in, channels, (uint64_t)(reach - 1) << 32 | from.fraction,
                                     voice->step, out, (size_t)count);
    }
}

static void copy_channel(tocsin_mixer *mixer, const tocsin_voice *voice, uint32_t channel, int64_t position,
                         int64_t frames) {
    float *out = mixer->signals[channel];
    if (tocsin_samples_are_float(voice->source)) {
        read_floats(voice, channel, position, frames, out);
        return;
    }
    tocsin_samples_read_clip(voice->source, channel, position, frames, mixer->gathered.integers[0]);
    for (int64_t i = 0; i < frames; i++)
        out[i] = (float)mixer->gathered.integers[0][i] * TOCSIN_SHORT_SCALE;
}

/* Returns how many signals it has filled. */
static uint32_t read_signals(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t frames) {
    const tocsin_cursor from = tocsin_cursor_at(voice, first_frame);
    const tocsin_sample_source *source = voice->source;
    const bool is_copied = tocsin_voice_is_copied(voice);
    const bool folds = voice->path == TOCSIN_PATH_FOLD_FIRST;
    for (uint32_t channel = 0, channels = 0; channel < source->channels; channel += channels) {
        channels = is_copied ? 1 : TOCSIN_MIN(source->channels - channel, 2);
        if (is_copied)
            copy_channel(mixer, voice, channel, from.position, frames);
        else if (tocsin_samples_are_float(source))
            resample_floats(mixer, voice, channel, channels, from, frames);
        else
            resample_clip(mixer, voice, channel, channels, folds, first_frame, frames);
    }
    return folds ? 1 : source->channels;
}

/* Makes the first signal the mean of them all. */
static void fold_signals(tocsin_mixer *mixer, uint32_t count, int64_t frames) {
    const tocsin_tap mean = {mixer->signals[0], 1 / (float)count, 0};
    for (int64_t i = 0; i < frames; i++)
        mixer->signals[0][i] *= mean.gain;
    for (uint32_t signal = 1; signal < count; signal++)
        mixer->kernels.mix(mixer->signals[signal], &mean, 1, 0, (size_t)frames);
}

static void add_difference(const tocsin_mixer *mixer, const tocsin_voice *voice, const tocsin_route *route, float *out,
                           float scale, uint32_t first, int64_t frames) {
    tocsin_tap taps[TOCSIN_MAX_BUS_CHANNELS];
    uint32_t count = 0;
    for (const tocsin_lane *lane = voice->lanes; lane < voice->lanes + voice->lane_count; lane++) {
        taps[count] =
            tocsin_voice_tap(voice, route, lane, out, scale * tocsin_bus_side(mixer->graph->channels, lane->to));
        count += taps[count].gain != 0 || taps[count].slope != 0;
    }
    mixer->kernels.mix(mixer->signals[1], taps, count, first, (size_t)frames);
}

static void add_to_routes(tocsin_mixer *mixer, tocsin_voice *voice, size_t first_route, size_t end_route,
                          const int16_t *samples, float scale, int64_t first_frame, int64_t frames) {
    /* The centre is both channels of stereo. Past stereo it is the third: a speaker, or the ambisonic sum. */
    static const tocsin_lane centres[] = {
        {.to = 0, .gain = 1, .target = 1}, {.to = 1, .gain = 1, .target = 1}, {.to = 2, .gain = 1, .target = 1}};
    const uint32_t first = (uint32_t)(first_frame - voice->frame);
    const bool has_ears = tocsin_voice_has_ears(mixer, voice);
    if (has_ears)
        tocsin_voice_add_to_ears(mixer, voice, first_route, end_route, scale, first_frame, frames);
    for (size_t route_index = first_route; route_index < end_route; route_index++) {
        const tocsin_route *route = &voice->routes[route_index];
        if ((route->gain == 0 && route->target == 0) || (has_ears && !tocsin_route_is_centred(voice, route_index)))
            continue;
        const tocsin_lane *lanes = voice->lanes;
        size_t lane_count = voice->lane_count;
        if (tocsin_route_is_centred(voice, route_index)) {
            lanes = lane_count > 2 ? &centres[2] : centres;
            lane_count = lane_count > 2 ? 1 : lane_count;
        }
        float *out = tocsin_stretch_open(mixer, route->bus, first_frame, frames);
        for (size_t at = 0; at < lane_count;) {
            tocsin_tap taps[TOCSIN_MAX_BUS_CHANNELS];
            uint32_t count = 0;
            const size_t from = lanes[at].from;
            for (; at < lane_count && lanes[at].from == from; at++) {
                taps[count] = tocsin_voice_tap(voice, route, &lanes[at], out, scale);
                count += taps[count].gain != 0 || taps[count].slope != 0;
            }
            if (samples)
                mixer->kernels.mix_s16(samples + from * voice->source->plane_frames, taps, count, first, (size_t)frames,
                                       samples);
            else
                mixer->kernels.mix(mixer->signals[from], taps, count, first, (size_t)frames);
        }
        if (voice->is_wide && lanes == voice->lanes)
            add_difference(mixer, voice, route, out, scale, first, frames);
    }
}

void tocsin_voice_add_to_buses(tocsin_mixer *mixer, tocsin_voice *voice, const int16_t *samples, float scale,
                               int64_t first_frame, int64_t frames) {
    add_to_routes(mixer, voice, 0, voice->route_count, samples, scale, first_frame, frames);
}

static void fade_in_restored(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t first_frame, int64_t frames) {
    const tocsin_ramp fade = {0, 1, voice->return_frame - mixer->declick_frames, voice->return_frame};
    for (size_t signal = 0; signal < tocsin_voice_signals(voice); signal++)
        for (int64_t i = 0; i < TOCSIN_MIN(frames, voice->return_frame - first_frame); i++)
            mixer->signals[signal][i] *= tocsin_ramp_at(&fade, first_frame + i);
}

/* The mean power of its signals, under the gains and fades that it will have at its next tick. */
static void measure(const tocsin_mixer *mixer, const tocsin_voice *voice, int64_t first_frame, int64_t frames) {
    const uint32_t signals = tocsin_voice_own_signals(voice);
    const float scale = voice->scale * (voice->source->ring ? 1 : 1 / TOCSIN_SHORT_SCALE) / sqrtf((float)signals);
    for (uint32_t i = 0; i < signals; i++)
        tocsin_level_meter_add(voice->meter, mixer->rate_hz, mixer->signals[i],
                               scale * voice->meter_gain * voice->fader * voice->envelope, first_frame, frames);
}

void tocsin_voice_run_pipeline(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t frames) {
    const uint32_t count = read_signals(mixer, voice, first_frame, frames), signals = tocsin_voice_signals(voice);
    if (voice->is_wide)
        tocsin_split_signals(mixer, count, frames);
    else if (count > signals && voice->is_bed)
        tocsin_gather_bed(mixer, voice->source->bed_planes, frames);
    else if (count > signals)
        fold_signals(mixer, count, frames);
    if (voice->meter)
        measure(mixer, voice, first_frame, frames);
    for (size_t i = 0; voice->filters && i < signals; i++)
        tocsin_voice_filter_process(&voice->filters[i], mixer->signals[i], (size_t)frames);
    if (voice->has_image)
        tocsin_voice_apply_image(mixer, voice, first_frame, frames);
    if (first_frame < mixer->return_frame)
        fade_in_restored(mixer, voice, first_frame, frames);
    const float scale = voice->source->ring ? 1 : 1 / TOCSIN_SHORT_SCALE;
    if (!voice->indirect) {
        tocsin_voice_add_to_buses(mixer, voice, NULL, scale, first_frame, frames);
        return;
    }
    tocsin_voice_add_indirect(mixer, voice, scale, first_frame, frames);
    add_to_routes(mixer, voice, 1, voice->route_count, NULL, scale, first_frame, frames);
    tocsin_voice_filter_direct(mixer, voice, frames);
    add_to_routes(mixer, voice, 0, 1, NULL, scale, first_frame, frames);
}
