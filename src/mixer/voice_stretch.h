/* What the pipeline and its fast paths share: where a stretch of a voice lies in its file, and in its buses. */
#ifndef TOCSIN_MIXER_VOICE_STRETCH_H
#define TOCSIN_MIXER_VOICE_STRETCH_H

#include "mixer/mixer.h"

typedef struct tocsin_cursor {
    int64_t position;
    uint32_t fraction;
} tocsin_cursor;

static inline tocsin_cursor tocsin_cursor_after(tocsin_cursor from, uint64_t step, int64_t frames) {
    const uint64_t distance = from.fraction + (uint64_t)frames * step;
    return (tocsin_cursor){from.position + (int64_t)(distance >> 32), (uint32_t)distance};
}

static inline tocsin_cursor tocsin_cursor_at(const tocsin_voice *voice, int64_t frame) {
    return tocsin_cursor_after((tocsin_cursor){voice->position, voice->fraction}, voice->step, frame - voice->frame);
}

/* How many of `frames` can be made before the position has gone `source_frames` on. */
static inline int64_t tocsin_frames_within(tocsin_cursor from, uint64_t step, int64_t frames, int64_t source_frames) {
    if (tocsin_cursor_after(from, step, frames - 1).position - from.position < source_frames)
        return frames;
    return (int64_t)((((uint64_t)source_frames << 32) - from.fraction + step - 1) / step);
}

/* The frame of the extent. It divides only once a pass. */
static inline int64_t tocsin_voice_wrap(tocsin_voice *voice, int64_t position) {
    const tocsin_extent *extent = &voice->source->extent;
    const int64_t at = position - voice->wrap_frames;
    if (extent->loop_end_frame &&
        (at >= extent->loop_end_frame || (voice->wrap_frames && at < extent->loop_start_frame)))
        voice->wrap_frames = position - tocsin_extent_wrap(extent, position);
    return position - voice->wrap_frames;
}

/* How many of `frames` can be resampled from the clip where it lies, around its frame `at`. */
static inline int64_t tocsin_frames_in_place(const tocsin_voice *voice, tocsin_cursor from, int64_t at, int64_t reach,
                                             int64_t frames) {
    const tocsin_extent *extent = &voice->source->extent;
    const int64_t first = voice->wrap_frames ? extent->loop_start_frame : 0, edge = tocsin_extent_edge(extent);
    if (at - (reach - 1) < first || at + reach >= edge || edge - first <= 16 * reach)
        return 0;
    return tocsin_frames_within(from, voice->step, frames, edge - reach - at);
}

/* Where a stretch of frames goes in a bus's first plane. */
static inline float *tocsin_stretch_open(const tocsin_mixer *mixer, tocsin_mixer_bus *bus, int64_t first_frame,
                                         int64_t frames) {
    bus->sounded_frame = TOCSIN_MAX(bus->sounded_frame, first_frame + frames);
    return (bus->sounding ? bus->samples : tocsin_bus_open(mixer, bus)) + (first_frame - mixer->frame);
}

static inline tocsin_tap tocsin_voice_tap(const tocsin_voice *voice, const tocsin_route *route, const tocsin_lane *lane,
                                          float *out, float scale) {
    const float gain = lane->gain * route->gain, target = lane->target * route->target;
    const float per_frame = scale / (float)(voice->tick_frame - voice->frame);
    return (tocsin_tap){out + (size_t)lane->to * TOCSIN_PLANE_FRAMES, gain * scale, (target - gain) * per_frame};
}

/* ---- voice_overlap.c ---- */

/* One channel of a loop whose passes overlap, unwrapped, at the scale of the voice's signals. */
void tocsin_voice_read_overlapped(const tocsin_voice *voice, uint32_t channel, int64_t first_frame, int64_t frames,
                                  float *out);

/* ---- voice_pipeline.c ---- */

/* Reads, folds, filters and adds to the buses. It can render any voice. */
void tocsin_voice_run_pipeline(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t frames);

/* The last stage alone. With `samples`, the signals are a clip's own planes, and not the mixer's. */
void tocsin_voice_add_to_buses(tocsin_mixer *mixer, tocsin_voice *voice, const int16_t *samples, float scale,
                               int64_t first_frame, int64_t frames);

#endif
