/* The fast paths, which skip the stages of the pipeline that a voice does not need, and the one place that picks one.
 */
#include "mixer/voice_stretch.h"

tocsin_voice_path tocsin_voice_pick_path(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    const tocsin_sample_source *source = voice->source;
    const bool is_copied = tocsin_voice_is_copied(voice);
    if (tocsin_samples_are_float(source) || voice->meter || voice->has_image)
        return TOCSIN_PATH_PIPELINE;
    if (source->channels > tocsin_voice_signals(voice))
        return source->channels == 2 && !is_copied ? TOCSIN_PATH_FOLD_FIRST : TOCSIN_PATH_PIPELINE;
    if ((voice->filters && !tocsin_voice_filter_is_open(voice->filters)) || voice->frame < voice->return_frame)
        return TOCSIN_PATH_PIPELINE;
    if (voice->indirect && !tocsin_indirect_is_idle(voice->indirect, voice->frame))
        return TOCSIN_PATH_PIPELINE;
    if (tocsin_voice_has_ears(mixer, voice))
        return TOCSIN_PATH_PIPELINE;
    const bool is_pair = source->channels == 1 && voice->lane_count == 2 && voice->route_count == 1;
    if (is_copied)
        return is_pair ? TOCSIN_PATH_COPY_TO_PAIR : TOCSIN_PATH_COPY;
    const bool has_one_stage =
        voice->resampler.reach == TOCSIN_SHORT_REACH && voice->old_resampler_end_frame <= voice->frame;
    return is_pair && has_one_stage && mixer->kernels.resample_to_pair ? TOCSIN_PATH_RESAMPLE_TO_PAIR
                                                                       : TOCSIN_PATH_PIPELINE;
}

/* A clip goes to the buses straight from where it lies. */
static void mix_in_place(tocsin_mixer *mixer, tocsin_voice *voice, int64_t position, int64_t frame, int64_t end_frame) {
    const tocsin_extent *extent = &voice->source->extent;
    for (int64_t count = 0; frame < end_frame; frame += count, position += count) {
        const int64_t at = tocsin_voice_wrap(voice, position);
        const int64_t edge = at < extent->loop_end_frame ? extent->loop_end_frame : extent->frames;
        if (at >= edge)
            return;
        count = TOCSIN_MIN(end_frame - frame, at < 0 ? -at : edge - at);
        if (at >= 0)
            tocsin_voice_add_to_buses(mixer, voice, voice->source->samples + at, 1, frame, count);
    }
}

/* Where a later voice will read, which gives memory time to answer; or else `fallback`. That voice has not had its
 * tick, but a near miss does no harm. */
static inline const int16_t *upcoming_samples(const tocsin_voice *next, int64_t frame, const int16_t *fallback) {
    if (!next || !next->audible)
        return fallback;
    const int64_t at = tocsin_cursor_at(next, frame).position - next->wrap_frames;
    return next->source->samples && at >= 0 && at < next->source->extent.frames ? next->source->samples + at : fallback;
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

/* One call of a kernel, which reads the clip where it lies. False, with nothing done, near an end or a seam. */
static inline bool mix_to_pair(tocsin_mixer *mixer, tocsin_voice *voice, tocsin_cursor from, int64_t first_frame,
                               int64_t frames) {
    const int64_t at = from.position - voice->wrap_frames;
    if (tocsin_frames_in_place(voice, from, at, TOCSIN_SHORT_REACH, frames) < frames)
        return false;
    const tocsin_route *route = &voice->routes[0];
    const bool is_copied = voice->path == TOCSIN_PATH_COPY_TO_PAIR;
    float *out = tocsin_stretch_open(mixer, route->bus, first_frame, frames);
    const float scale = is_copied ? 1 : 1 / TOCSIN_SHORT_SCALE;
    const tocsin_tap taps[2] = {tocsin_voice_tap(voice, route, &voice->lanes[0], out, scale),
                                tocsin_voice_tap(voice, route, &voice->lanes[1], out, scale)};
    const uint32_t first = (uint32_t)(first_frame - voice->frame);
    const int16_t *in = voice->source->samples + at,
                  *upcoming = upcoming_samples(mixer->upcoming_voice, first_frame, in);
    if (is_copied && taps[0].slope == 0 && taps[1].slope == 0 && mixer->kernels.mix_two) {
        mix_in_twos(mixer, &(tocsin_steady_mix){in, upcoming, {taps[0], taps[1]}}, frames);
        return true;
    }
    tocsin_voice_render_held(mixer);
    if (is_copied)
        mixer->kernels.mix_s16(in, taps, 2, first, (size_t)frames, upcoming);
    else
        mixer->kernels.resample_to_pair(voice->resampler.rows, in, from.fraction, voice->step, taps, first,
                                        (size_t)frames, upcoming);
    return true;
}

/* On headphones a voice takes long enough for memory to fetch all that a later one will read. */
static void prefetch_for_ears(const tocsin_mixer *mixer, int64_t first_frame, int64_t frames) {
    const tocsin_voice *next = mixer->upcoming_voice;
    const int16_t *samples = upcoming_samples(next, first_frame, NULL);
    if (!samples)
        return;
    const int64_t left_frames = next->source->extent.frames - (samples - next->source->samples);
    tocsin_prefetch_all(samples, samples + TOCSIN_MIN(frames, left_frames));
    tocsin_voice_prefetch_ears(mixer, next);
}

void tocsin_voice_render(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t end_frame) {
    const tocsin_cursor from = tocsin_cursor_at(voice, first_frame);
    const bool is_pair = voice->path == TOCSIN_PATH_RESAMPLE_TO_PAIR || voice->path == TOCSIN_PATH_COPY_TO_PAIR;
    if (is_pair && mix_to_pair(mixer, voice, from, first_frame, end_frame - first_frame))
        return;
    tocsin_voice_render_held(mixer);
    if (mixer->graph->binaural)
        prefetch_for_ears(mixer, first_frame, end_frame - first_frame);
    if (voice->path == TOCSIN_PATH_COPY || voice->path == TOCSIN_PATH_COPY_TO_PAIR)
        mix_in_place(mixer, voice, from.position, first_frame, end_frame);
    else
        tocsin_voice_run_pipeline(mixer, voice, first_frame, end_frame - first_frame);
}
