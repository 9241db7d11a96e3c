/* Turns a stretch of a voice into samples, and adds them to its buses. */
#include "mixer/mixer.h"

typedef struct cursor {
    int64_t position;
    uint32_t fraction;
} cursor;

static cursor moved(cursor from, uint64_t step, int64_t frames) {
    const uint64_t distance = from.fraction + (uint64_t)frames * step;
    return (cursor){from.position + (int64_t)(distance >> 32), (uint32_t)distance};
}

static cursor cursor_at(const tocsin_voice *voice, int64_t frame) {
    return moved((cursor){voice->position, voice->fraction}, voice->step, frame - voice->frame);
}

/* How many of `frames` can be made before the position has gone `source_frames` on. */
static int64_t frames_within(cursor from, uint64_t step, int64_t frames, int64_t source_frames) {
    if (moved(from, step, frames - 1).position - from.position < source_frames)
        return frames;
    return (int64_t)((((uint64_t)source_frames << 32) - from.fraction + step - 1) / step);
}

/* The frame of the extent. It divides only once a pass. */
static int64_t wrapped(tocsin_voice *voice, int64_t position) {
    const tocsin_extent *extent = &voice->feed->extent;
    const int64_t at = position - voice->wrap_frames;
    if (extent->loop_end_frame &&
        (at >= extent->loop_end_frame || (voice->wrap_frames && at < extent->loop_start_frame)))
        voice->wrap_frames = position - tocsin_extent_wrap(extent, position);
    return position - voice->wrap_frames;
}

/* How many of `frames` can be resampled from the clip where it lies, around its frame `at`. */
static int64_t frames_in_place(const tocsin_voice *voice, cursor from, int64_t at, int64_t reach, int64_t frames) {
    const tocsin_extent *extent = &voice->feed->extent;
    const int64_t first = voice->wrap_frames ? extent->loop_start_frame : 0, edge = tocsin_extent_edge(extent);
    if (at - (reach - 1) < first || at + reach >= edge || edge - first <= 16 * reach)
        return 0;
    return frames_within(from, voice->step, frames, edge - reach - at);
}

/* Blends in what the old filter makes of the same samples, which has `left_frames` to go at the first. */
static void fade_old_filter(const tocsin_mixer *mixer, const tocsin_voice *voice, const int16_t *const *in,
                            uint32_t channels, uint64_t position, float *const *out, int64_t frames,
                            int64_t left_frames) {
    float old[2][TOCSIN_FILTER_FADE_FRAMES + TOCSIN_KERNEL_SLACK];
    frames = TOCSIN_MIN(frames, left_frames);
    tocsin_resample_stages(&mixer->kernels, voice->old_filter, in, channels, position, voice->step,
                           (float *const[]){old[0], old[1]}, (size_t)frames);
    for (uint32_t channel = 0; channel < channels; channel++)
        for (int64_t i = 0; i < frames; i++)
            out[channel][i] =
                tocsin_blend(out[channel][i], old[channel][i], (float)(left_frames - i) / TOCSIN_FILTER_FADE_FRAMES);
}

/* With `folds`, the mean of two channels is resampled as one. */
static void resample_clip(tocsin_mixer *mixer, tocsin_voice *voice, uint32_t channel, uint32_t channels, bool folds,
                          int64_t first_frame, int64_t frames) {
    const tocsin_feed *feed = voice->feed;
    cursor from = cursor_at(voice, first_frame);
    const tocsin_short_filter filter = tocsin_short_filter_for(mixer->filters, voice->step);
    const int64_t fade_frames = voice->changes_filter ? voice->old_filter_end_frame - first_frame : 0;
    const int64_t reach = TOCSIN_MAX(filter.reach, fade_frames ? voice->old_filter.reach : 0), behind = reach - 1;
    for (int64_t done = 0, count = 0; done < frames; done += count, from = moved(from, voice->step, count)) {
        const int64_t at = wrapped(voice, from.position);
        const int64_t most = frames_within(from, voice->step, frames - done, TOCSIN_GATHER_FRAMES - 2 * reach);
        const int64_t in_place = frames_in_place(voice, from, at, reach, most);
        count = in_place ? in_place : most;
        const int64_t source_frames = moved(from, voice->step, count - 1).position - from.position + 2 * reach;
        const int16_t *in[2] = {mixer->gathered.integers[0], mixer->gathered.integers[1]};
        for (uint32_t i = 0; i < channels; i++) {
            if (in_place)
                in[i] = feed->samples + (channel + i) * feed->plane_frames + at - behind;
            else /* the filter reaches over an end or a seam, so the samples are first laid out as they are heard */
                tocsin_feed_read_clip(feed, channel + i, from.position - behind, source_frames,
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
            fade_old_filter(mixer, voice, in, folds ? 1 : channels, position, out, count, fade_frames - done);
    }
}

static void resample_ring(tocsin_mixer *mixer, const tocsin_voice *voice, uint32_t channel, uint32_t channels,
                          cursor from, int64_t frames) {
    const int64_t reach = tocsin_long_reach(voice->step);
    const float *const in[2] = {mixer->gathered.floats[0], mixer->gathered.floats[1]};
    for (int64_t done = 0, count = 0; done < frames; done += count, from = moved(from, voice->step, count)) {
        count = frames_within(from, voice->step, frames - done, TOCSIN_GATHER_FRAMES - 2 * reach);
        const int64_t source_frames = moved(from, voice->step, count - 1).position - from.position + 2 * reach;
        for (uint32_t i = 0; i < channels; i++)
            tocsin_ring_read(voice->feed->ring, channel + i, from.position - (reach - 1), source_frames,
                             mixer->gathered.floats[i]);
        float *const out[2] = {mixer->signals[channel] + done, mixer->signals[channel + channels - 1] + done};
        mixer->kernels.resample_long(mixer->filters, in, channels, (uint64_t)(reach - 1) << 32 | from.fraction,
                                     voice->step, out, (size_t)count);
    }
}

static void copy_channel(tocsin_mixer *mixer, const tocsin_feed *feed, uint32_t channel, int64_t position,
                         int64_t frames) {
    float *out = mixer->signals[channel];
    if (feed->ring) {
        tocsin_ring_read(feed->ring, channel, position, frames, out);
        return;
    }
    tocsin_feed_read_clip(feed, channel, position, frames, mixer->gathered.integers[0]);
    for (int64_t i = 0; i < frames; i++)
        out[i] = mixer->gathered.integers[0][i];
}

/* It asks the last, which is the last to be processed. */
static inline bool is_filtered(const tocsin_voice *voice) {
    return voice->filters && !tocsin_voice_filter_is_open(&voice->filters[tocsin_voice_signals(voice) - 1]);
}

/* Fills the mixer's signals, and returns what they must be multiplied by. */
static float make_signals(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t frames) {
    const cursor from = cursor_at(voice, first_frame);
    const tocsin_feed *feed = voice->feed;
    const bool is_copied = tocsin_voice_is_copied(voice);
    if (voice->start.panned && feed->channels == 2 && !feed->ring && !is_copied) {
        resample_clip(mixer, voice, 0, 2, true, first_frame, frames);
        return 2 / TOCSIN_SHORT_SCALE;
    }
    for (uint32_t channel = 0, channels = 0; channel < feed->channels; channel += channels) {
        channels = is_copied ? 1 : TOCSIN_MIN(feed->channels - channel, 2);
        if (is_copied)
            copy_channel(mixer, feed, channel, from.position, frames);
        else if (feed->ring)
            resample_ring(mixer, voice, channel, channels, from, frames);
        else
            resample_clip(mixer, voice, channel, channels, false, first_frame, frames);
    }
    const tocsin_tap sum = {mixer->signals[0], 1, 0};
    for (uint32_t channel = 1; voice->start.panned && channel < feed->channels; channel++)
        mixer->kernels.mix(mixer->signals[channel], &sum, 1, 0, (size_t)frames);
    for (size_t i = 0; is_filtered(voice) && i < tocsin_voice_signals(voice); i++)
        tocsin_voice_filter_process(&voice->filters[i], mixer->signals[i], (size_t)frames);
    return is_copied || feed->ring ? 1 : 1 / TOCSIN_SHORT_SCALE;
}

/* Where a stretch of frames goes in a bus's first plane. */
static inline float *open_stretch(const tocsin_mixer *mixer, tocsin_mixer_bus *bus, int64_t first_frame,
                                  int64_t frames) {
    bus->sounded_frame = TOCSIN_MAX(bus->sounded_frame, first_frame + frames);
    return (bus->sounding ? bus->samples : tocsin_bus_open(mixer, bus)) + (first_frame - mixer->frame);
}

static inline tocsin_tap make_tap(const tocsin_voice *voice, const tocsin_route *route, const tocsin_lane *lane,
                                  float *out, float scale) {
    const float gain = lane->gain * route->gain, target = lane->target * route->target;
    const float per_frame = scale / (float)(voice->tick_frame - voice->frame);
    return (tocsin_tap){out + (size_t)lane->to * TOCSIN_PLANE_FRAMES, gain * scale, (target - gain) * per_frame};
}

/* Adds each signal to the buses. With `samples`, the signals are a clip's own planes. */
static void add_to_buses(tocsin_mixer *mixer, const tocsin_voice *voice, const int16_t *samples, float scale,
                         int64_t first_frame, int64_t frames) {
    const uint32_t first = (uint32_t)(first_frame - voice->frame);
    for (size_t route_index = 0; route_index < voice->route_count; route_index++) {
        const tocsin_route *route = &voice->routes[route_index];
        if (route->gain == 0 && route->target == 0)
            continue;
        float *out = open_stretch(mixer, route->bus, first_frame, frames);
        for (size_t at = 0; at < voice->lane_count;) {
            tocsin_tap taps[TOCSIN_MAX_BUS_CHANNELS];
            uint32_t count = 0;
            const size_t from = voice->lanes[at].from;
            for (; at < voice->lane_count && voice->lanes[at].from == from; at++) {
                taps[count] = make_tap(voice, route, &voice->lanes[at], out, scale);
                count += taps[count].gain != 0 || taps[count].slope != 0;
            }
            if (samples)
                mixer->kernels.mix_s16(samples + from * voice->feed->plane_frames, taps, count, first, (size_t)frames,
                                       samples);
            else
                mixer->kernels.mix(mixer->signals[from], taps, count, first, (size_t)frames);
        }
    }
}

/* The copy path: a clip goes to the buses straight from where it lies. */
static void mix_in_place(tocsin_mixer *mixer, tocsin_voice *voice, int64_t position, int64_t frame, int64_t end_frame) {
    const int64_t edge = tocsin_extent_edge(&voice->feed->extent);
    for (int64_t count = 0; frame < end_frame; frame += count, position += count) {
        const int64_t at = wrapped(voice, position);
        if (at >= edge)
            return;
        count = TOCSIN_MIN(end_frame - frame, at < 0 ? -at : edge - at);
        if (at >= 0)
            add_to_buses(mixer, voice, voice->feed->samples + at, 1, frame, count);
    }
}

/* Where a later voice will read, which gives memory time to answer; or else `fallback`. That voice has not had its
 * tick, but a near miss does no harm. */
static inline const int16_t *upcoming_samples(const tocsin_voice *next, int64_t frame, const int16_t *fallback) {
    if (!next || !next->audible)
        return fallback;
    const int64_t at = cursor_at(next, frame).position - next->wrap_frames;
    return next->feed->samples && at >= 0 && at < next->feed->extent.frames ? next->feed->samples + at : fallback;
}

void tocsin_voice_render_held(tocsin_mixer *mixer) {
    if (mixer->held_frames)
        mixer->kernels.mix_s16(mixer->held.in, mixer->held.taps, 2, 0, (size_t)mixer->held_frames,
                               mixer->held.upcoming);
    mixer->held_frames = 0;
}

static inline void mix_in_twos(tocsin_mixer *mixer, const tocsin_steady_mix *mix, int64_t frames) {
    if (mixer->held_frames == frames && mixer->held.taps[0].out == mix->taps[0].out &&
        mixer->held.taps[1].out == mix->taps[1].out) {
        mixer->kernels.mix_two(&mixer->held, mix, (size_t)frames);
        mixer->held_frames = 0;
        return;
    }
    tocsin_voice_render_held(mixer);
    mixer->held = *mix;
    mixer->held_frames = frames;
}

/* Nearly every voice is a mono clip that goes to two channels of one bus, and is far from its ends. This makes the same
 * samples for it as the general way, in one call of a kernel. False if the voice is not like that. */
static inline bool mix_directly(tocsin_mixer *mixer, tocsin_voice *voice, cursor from, int64_t first_frame,
                                int64_t frames) {
    const tocsin_feed *feed = voice->feed;
    const tocsin_route *route = &voice->routes[0];
    if (feed->ring || feed->channels != 1 || voice->lane_count != 2 || voice->route_count != 1 || is_filtered(voice))
        return false;
    const bool is_copied = tocsin_voice_is_copied(voice);
    const int64_t at = from.position - voice->wrap_frames;
    if (frames_in_place(voice, from, at, TOCSIN_SHORT_REACH, frames) < frames)
        return false;
    const tocsin_short_filter filter =
        is_copied ? (tocsin_short_filter){0} : tocsin_short_filter_for(mixer->filters, voice->step);
    if (!is_copied && (filter.reach != TOCSIN_SHORT_REACH || !mixer->kernels.resample_to_pair))
        return false;
    float *out = open_stretch(mixer, route->bus, first_frame, frames);
    const float scale = is_copied ? 1 : 1 / TOCSIN_SHORT_SCALE;
    const tocsin_tap taps[2] = {make_tap(voice, route, &voice->lanes[0], out, scale),
                                make_tap(voice, route, &voice->lanes[1], out, scale)};
    const uint32_t first = (uint32_t)(first_frame - voice->frame);
    const int16_t *in = feed->samples + at, *upcoming = upcoming_samples(mixer->upcoming_voice, first_frame, in);
    if (is_copied && taps[0].slope == 0 && taps[1].slope == 0 && mixer->kernels.mix_two) {
        mix_in_twos(mixer, &(tocsin_steady_mix){in, upcoming, {taps[0], taps[1]}}, frames);
        return true;
    }
    tocsin_voice_render_held(mixer);
    if (is_copied)
        mixer->kernels.mix_s16(in, taps, 2, first, (size_t)frames, upcoming);
    else
        mixer->kernels.resample_to_pair(filter.rows, in, from.fraction, voice->step, taps, first, (size_t)frames,
                                        upcoming);
    return true;
}

void tocsin_voice_render(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t end_frame) {
    const tocsin_feed *feed = voice->feed;
    const cursor from = cursor_at(voice, first_frame);
    if (voice->changes_filter && first_frame >= voice->old_filter_end_frame)
        voice->changes_filter = false;
    if (!voice->changes_filter && mix_directly(mixer, voice, from, first_frame, end_frame - first_frame))
        return;
    tocsin_voice_render_held(mixer);
    if (tocsin_voice_is_copied(voice) && !feed->ring && !is_filtered(voice) &&
        (feed->channels == 1 || !voice->start.panned)) {
        mix_in_place(mixer, voice, from.position, first_frame, end_frame);
        return;
    }
    const float scale = make_signals(mixer, voice, first_frame, end_frame - first_frame);
    add_to_buses(mixer, voice, NULL, scale, first_frame, end_frame - first_frame);
}
