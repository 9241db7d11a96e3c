/* Has a voice go on from a checkpoint. */
#include "mixer/checkpoint.h"
#include "mixer/mixer.h"

#include <math.h>
#include <string.h>

/* Of the marks that a voice has passed while it waited for its file, older ones are not reported. */
#define MOST_OVERDUE_SECONDS 1

static void apply_placement(tocsin_voice *voice, const tocsin_resumption *resumption) {
    const tocsin_checkpoint_placement *placement = &resumption->checkpoint.placement;
    voice->glide = placement->glide;
    voice->glide.start_frame = TOCSIN_MIN(voice->glide.start_frame, voice->frame);
    voice->min_gain = placement->min_gain;
    voice->max_gain = placement->max_gain;
    for (size_t i = 1; i < voice->route_count && placement->route_count == voice->route_count; i++) {
        voice->routes[i].level_from = placement->sends[i][0];
        voice->routes[i].level_to = placement->sends[i][1];
    }
    voice->bounds_glide = placement->bounds_glide;
    voice->old_min_gain = placement->old_min_gain;
    voice->old_max_gain = placement->old_max_gain;
    voice->centre_gain = placement->centre_gain;
    voice->balance = placement->balance;
    voice->shares = placement->shares;
    voice->has_image = placement->image_count != 0;
    voice->image = placement->image;
    voice->image.start_frame = TOCSIN_MIN(voice->image.start_frame, voice->frame);
    voice->filters = resumption->filters;
    voice->low_pass_hz = placement->low_pass_hz;
    voice->high_pass_hz = placement->high_pass_hz;
}

void tocsin_checkpoint_apply(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_resumption *resumption) {
    const tocsin_checkpoint *point = &resumption->checkpoint;
    voice->resumption = resumption;
    voice->frame = TOCSIN_MIN(point->frame, mixer->frame);
    /* Whatever it followed or replaced has had its say already. */
    voice->entry.leader = voice->entry.replaced = NULL;
    voice->entry.is_replacement = point->is_replacement;
    voice->entry.seconds = point->position;
    voice->entry.end_fade_seconds = point->end_fade_seconds;
    voice->paused_position = point->paused_position;
    voice->heard = point->heard;
    voice->started = point->started;
    voice->end_fading = point->end_fading;
    voice->pause_holds_wait = point->pause_holds_wait;
    voice->stops_on_mark = point->stops_on_mark;
    voice->stops_by_power = point->stops_by_power;
    voice->fades_out_by_power = point->fades_out_by_power;
    voice->silenced = point->silenced;
    memcpy(voice->gains, point->gains, sizeof voice->gains);
    /* It may have been shut for want of samples. */
    if ((point->gains[TOCSIN_GAIN_GATE].to == 0) != (point->silenced != 0))
        voice->gains[TOCSIN_GAIN_GATE] = tocsin_ramp_steady(point->silenced ? 0 : 1);
    memcpy(voice->pitches, point->pitches, sizeof voice->pitches);
    voice->placement_pitch = point->pitches[TOCSIN_PITCH_PLACEMENT].to;
    voice->glide_pace = point->glide_pace;
    voice->pitch_pace = point->pitch_pace;
    voice->filter_pace = point->filter_pace;
    voice->start.frame = point->first_frame == TOCSIN_NOW ? TOCSIN_NOW - 1 : point->first_frame;
    voice->retire_frame = point->retire_frame;
    voice->enter_frame = point->enter_frame;
    voice->leave_frame = point->leave_frame;
    voice->stop_frame = point->stop_frame;
    voice->freeze_frame = point->freeze_frame;
    voice->paused_frame = point->paused_frame;
    voice->wait_paused_frame = point->wait_paused_frame;
    voice->crossfade_frames = TOCSIN_CLAMP(point->crossfade_frames, 1, mixer->declick_frames);
    voice->late_frames = point->late_frames;
    voice->stop_fade_frames = point->stop_fade_frames;
    voice->stop_seconds = point->stop_seconds;
    if (point->has_placement)
        apply_placement(voice, resumption);
    tocsin_voice_interrupt(mixer, voice);
}

/* Goes on from the checkpoint's marks, so that none is lost if the voice has passed some while it waited. */
static void find_marks(const tocsin_mixer *mixer, tocsin_voice *voice) {
    const tocsin_checkpoint *point = &voice->resumption->checkpoint;
    const tocsin_sample_source *source = voice->source;
    const double seconds = fmax(point->freeze_frame == TOCSIN_NEVER ? point->position : point->paused_position,
                                tocsin_voice_position(voice) / source->rate_hz - MOST_OVERDUE_SECONDS);
    /* A mark is passed at the frame of output that is nearest to it. */
    const double reach = seconds * source->rate_hz + tocsin_voice_speed(mixer, voice, mixer->frame, NULL) / 2;
    tocsin_voice_find_marks(mixer, voice, voice->started ? TOCSIN_CLAMP(reach, 0, 0x1p52) : (double)voice->position);
}

void tocsin_checkpoint_set_time(tocsin_mixer *mixer, tocsin_voice *voice) {
    tocsin_voice_interrupt(mixer, voice);
    tocsin_voice_move_to(voice, voice->entry.seconds * voice->source->rate_hz);
    voice->entry.seconds = voice->resumption->checkpoint.entry_seconds;
    voice->paused_position *= voice->source->rate_hz;
    voice->first_frame = voice->start.frame;
    find_marks(mixer, voice);
    if (voice->started)
        voice->return_frame = mixer->return_frame = mixer->frame + mixer->declick_frames;
    voice->remapped = true;
}

/* NULL unless it has the lanes that the voice has. */
static const tocsin_checkpoint_placement *fitting_placement(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    const tocsin_checkpoint *point = &voice->resumption->checkpoint;
    const bool fits = point->has_placement && point->placement.is_panned == voice->start.panned &&
                      point->placement.lane_count == (voice->start.panned ? mixer->graph->channels : voice->lane_count);
    return fits ? &point->placement : NULL;
}

void tocsin_checkpoint_pan(const tocsin_mixer *mixer, tocsin_voice *voice) {
    const tocsin_checkpoint_placement *placement = fitting_placement(mixer, voice);
    if (placement && tocsin_voice_has_ears(mixer, voice)) {
        /* The state may be from another rate. */
        const float most = tocsin_binaural_head(mixer->graph->binaural)->most_delay_frames;
        voice->ears.from_delay_frames = TOCSIN_CLAMP(placement->from_delay_frames, -most, most);
    }
    for (size_t i = 0; placement && i < placement->lane_count; i++) {
        voice->lanes[i].pan_from = placement->pans[i][0];
        voice->lanes[i].pan_to = voice->start.panned ? placement->pans[i][1] : voice->lanes[i].pan_to;
    }
}

void tocsin_checkpoint_filter(tocsin_voice *voice) {
    const tocsin_checkpoint *point = &voice->resumption->checkpoint;
    if (!point->has_placement || !voice->filters || point->placement.filter_count != tocsin_voice_signals(voice))
        return;
    for (size_t i = 0; i < point->placement.filter_count; i++)
        tocsin_voice_filter_resume(&voice->filters[i], tocsin_signal_scale(voice, voice->source->ring != NULL),
                                   &point->placement.filters[i]);
}

void tocsin_checkpoint_level(const tocsin_mixer *mixer, tocsin_voice *voice) {
    const tocsin_checkpoint_placement *placement = fitting_placement(mixer, voice);
    if (!placement || !placement->has_lane_gains || !voice->audible ||
        voice->resumption->checkpoint.frame != mixer->frame)
        return;
    for (size_t i = 0; i < placement->lane_count; i++)
        voice->lanes[i].gain = placement->lane_gains[i] * voice->scale;
}
