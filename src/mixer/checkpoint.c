/* Takes checkpoints of voices. */
#include "mixer/checkpoint.h"

#include "base/thread.h"
#include "mixer/mixer.h"

#include <math.h>
#include <string.h>

/* A lane's line strays by a quarter of the product of the two changes, so under this it is 80 dB down. The bounds of a
 * gain bend it too, and count as a small change of pan. */
#define LEAST_STRAY 4e-4F
#define LEAST_PAN_CHANGE 0.02F

/* As the reader of a sequence lock does, this reads what the mixer may begin to write. The copy is then thrown away. */
static TOCSIN_RACES_ON_PURPOSE void copy_unlocked(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(tocsin_any_word); i++)
        ((tocsin_any_word *)to)[i] = ((const volatile tocsin_any_word *)from)[i];
}

static void take_filters(const tocsin_voice *voice, const tocsin_captured_voice *known,
                         tocsin_checkpoint_placement *placement) {
    placement->filter_count = (uint8_t)(voice->filters ? known->filter_count : 0);
    if (voice->start.panned && !voice->is_wide)
        placement->filter_count = TOCSIN_MIN(placement->filter_count, 1);
    for (size_t i = 0; i < placement->filter_count; i++) {
        tocsin_voice_filter filter;
        copy_unlocked(&filter, &known->filters[i], sizeof filter);
        tocsin_voice_filter_take_checkpoint(&filter, tocsin_signal_scale(voice, known->is_streamed),
                                            &placement->filters[i]);
    }
}

static void take_lane_gains(const tocsin_voice *voice, int64_t frame, tocsin_checkpoint_placement *placement) {
    const tocsin_ramp *glide = &voice->glide;
    float pan_change = LEAST_PAN_CHANGE;
    for (size_t i = 0; i < placement->lane_count; i++)
        pan_change = fmaxf(pan_change, fabsf(placement->pans[i][1] - placement->pans[i][0]));
    placement->has_lane_gains = glide->end_frame > frame && voice->tick_frame > voice->frame &&
                                (voice->bounds_glide || fabsf(glide->to - glide->from) * pan_change >
                                                            LEAST_STRAY * fmaxf(glide->from, glide->to));
    for (size_t i = 0; placement->has_lane_gains && i < placement->lane_count; i++) {
        const float part =
            (float)((double)frame - (double)voice->frame) / (float)((double)voice->tick_frame - (double)voice->frame);
        placement->lane_gains[i] = tocsin_blend(voice->lanes[i].gain, voice->lanes[i].target, part) / voice->scale;
    }
}

static void take_placement(const tocsin_voice *voice, tocsin_checkpoint_placement *placement) {
    placement->glide = voice->glide;
    placement->min_gain = voice->min_gain;
    placement->max_gain = voice->max_gain;
    placement->lane_count = TOCSIN_MIN(voice->lane_count, TOCSIN_MAX_BUS_CHANNELS);
    placement->route_count = TOCSIN_MIN(voice->route_count, TOCSIN_MAX_ROUTES);
    placement->is_panned = voice->start.panned;
    placement->has_filters = voice->filters != NULL;
    for (size_t i = 0; i < placement->lane_count; i++) {
        placement->pans[i][0] = voice->lanes[i].pan_from;
        placement->pans[i][1] = voice->lanes[i].pan_to;
    }
    for (size_t i = 0; i < placement->route_count; i++) {
        placement->sends[i][0] = voice->routes[i].level_from;
        placement->sends[i][1] = voice->routes[i].level_to;
    }
    placement->image_count = voice->is_bed ? TOCSIN_IMAGE_GAINS : voice->is_wide;
    if (placement->image_count)
        placement->image = voice->image;
    placement->bounds_glide = voice->bounds_glide;
    placement->old_min_gain = voice->old_min_gain;
    placement->old_max_gain = voice->old_max_gain;
    placement->centre_gain = voice->centre_gain;
    placement->balance = voice->balance;
    placement->shares = voice->shares;
    placement->from_delay_frames = voice->ears.from_delay_frames;
    placement->low_pass_hz = voice->low_pass_hz;
    placement->high_pass_hz = voice->high_pass_hz;
}

/* It follows no pointer of the voice's, which may be a copy that was torn. */
static void take(const tocsin_voice *voice, const tocsin_captured_voice *known, int64_t frame,
                 tocsin_checkpoint *point) {
    point->serial = voice->launched || voice->resumption ? voice->start.serial : 0;
    if (!point->serial)
        return;
    const double step = ((double)voice->step + voice->fine_step * 0x1p-32) * 0x1p-32;
    point->is_in_seconds = !voice->launched;
    point->frame = voice->launched ? frame : voice->frame;
    point->position = voice->launched ? tocsin_voice_position(voice) + ((double)frame - (double)voice->frame) * step
                                      : voice->entry.seconds;
    point->paused_position = voice->paused_position;
    point->entry_seconds = voice->launched && !voice->started && !voice->entry.leader ? voice->entry.seconds : 0;
    point->heard = voice->heard || (voice->started && voice->frame < frame);
    point->started = voice->started;
    point->end_fading = voice->end_fading;
    point->pause_holds_wait = voice->pause_holds_wait;
    point->stops_on_mark = voice->stops_on_mark;
    point->stops_by_power = voice->stops_by_power;
    point->fades_out_by_power = voice->fades_out_by_power;
    point->is_replacement = voice->entry.is_replacement;
    point->silenced = voice->silenced & ~TOCSIN_MUTED_STARVED;
    memcpy(point->gains, voice->gains, sizeof point->gains);
    memcpy(point->pitches, voice->pitches, sizeof point->pitches);
    point->glide_pace = voice->glide_pace;
    point->pitch_pace = voice->pitch_pace;
    point->filter_pace = voice->filter_pace;
    point->first_frame = voice->launched ? voice->first_frame : voice->start.frame;
    point->retire_frame = voice->retire_frame;
    point->enter_frame = voice->enter_frame;
    point->leave_frame = voice->leave_frame;
    point->stop_frame = voice->stop_frame;
    point->freeze_frame = voice->freeze_frame;
    point->paused_frame = voice->paused_frame;
    point->wait_paused_frame = voice->wait_paused_frame;
    point->crossfade_frames = voice->crossfade_frames;
    point->late_frames = voice->late_frames;
    point->stop_fade_frames = voice->stop_fade_frames;
    point->stop_seconds = voice->stop_seconds;
    point->end_fade_seconds = voice->entry.end_fade_seconds;
    point->has_placement = voice->launched && point->heard && (voice->audible || voice->envelope != 0);
    if (!point->has_placement)
        return;
    take_placement(voice, &point->placement);
    take_lane_gains(voice, frame, &point->placement);
    take_filters(voice, known, &point->placement);
}

void tocsin_capture_serve(tocsin_mixer *mixer) {
    tocsin_capture *capture = atomic_exchange(&mixer->capture, NULL);
    if (!capture)
        return;
    capture->frame = mixer->frame;
    capture->batch_serial = mixer->batch->serial;
    for (size_t i = 0; i < capture->count; i++)
        if (capture->voices[i].voice)
            take(capture->voices[i].voice, &capture->voices[i], capture->frame, &capture->checkpoints[i]);
    TOCSIN_STORE(&capture->is_done, true);
}

static void capture_at_rest(const tocsin_mixer *mixer, tocsin_capture *capture) {
    capture->frame = TOCSIN_LOAD(&mixer->mixed_frame);
    capture->batch_serial = TOCSIN_LOAD(&mixer->batch_serial);
    for (size_t i = 0; i < capture->count; i++) {
        const tocsin_voice *later = i + 2 < capture->count ? capture->voices[i + 2].voice : NULL;
        if (later)
            tocsin_prefetch_all(later, later + 1);
        if (!capture->voices[i].voice)
            continue;
        tocsin_voice copy;
        copy_unlocked(&copy, capture->voices[i].voice, sizeof copy);
        take(&copy, &capture->voices[i], capture->frame, &capture->checkpoints[i]);
    }
}

/* The mixer takes the request before it touches a voice. So if it was at rest once the request was up, and has still
 * not taken it after the voices have been read, they did not change meanwhile. */
const tocsin_capture *tocsin_mixer_capture(tocsin_mixer *mixer, tocsin_capture *own, tocsin_capture *mixers) {
    atomic_store(&mixer->capture, mixers);
    while (atomic_load(&mixer->busy) && atomic_load(&mixer->capture))
        tocsin_sleep_ms(0);
    if (atomic_load(&mixer->capture)) {
        capture_at_rest(mixer, own);
        if (atomic_exchange(&mixer->capture, NULL))
            return own;
    }
    while (!TOCSIN_LOAD(&mixers->is_done))
        tocsin_sleep_ms(0);
    return mixers;
}
