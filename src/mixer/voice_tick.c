/* A voice's tick: what has come due, how it moves and sounds from here, and when it must be looked at again. */
#include "mixer/voice_tick.h"

#include <math.h>

enum {
    GAIN_STRETCH_FRAMES = 128 /* a product of ramps is a curve, which is followed in pieces this long */
};

static void publish_motion(tocsin_voice *voice, int64_t frame, double position, double step) {
    const uint32_t version = TOCSIN_LOAD(&voice->motion_version);
    tocsin_motion *latest = &voice->motions[0], *before = &voice->motions[1];
    const bool is_first = TOCSIN_LOAD(&voice->motion_serial) != voice->start.serial;
    if (!is_first && TOCSIN_LOAD(&latest->step) == step)
        return;
    TOCSIN_STORE(&voice->motion_version, version + 1);
    if (is_first || TOCSIN_LOAD(&latest->frame) < frame) {
        TOCSIN_STORE(&before->frame, is_first ? frame : TOCSIN_LOAD(&latest->frame));
        TOCSIN_STORE(&before->position, is_first ? position : TOCSIN_LOAD(&latest->position));
        TOCSIN_STORE(&before->step, is_first ? 0 : TOCSIN_LOAD(&latest->step));
    }
    TOCSIN_STORE(&latest->frame, frame);
    TOCSIN_STORE(&latest->position, position);
    TOCSIN_STORE(&latest->step, step);
    TOCSIN_STORE(&voice->motion_version, version + 2);
    TOCSIN_STORE(&voice->motion_serial, voice->start.serial);
}

/* Two resamplers pass a tone at different levels, so a bare switch would click. */
static void change_resampler(const tocsin_tick *now, uint64_t step) {
    tocsin_voice *voice = now->voice;
    const tocsin_short_filter old = voice->resampler;
    voice->resampler = tocsin_short_filter_for(now->mixer->filters, step);
    if (voice->audible && old.rows != voice->resampler.rows) {
        voice->old_resampler = old;
        voice->old_resampler_end_frame = voice->frame + TOCSIN_RESAMPLER_FADE_FRAMES;
    }
}

static void set_step(tocsin_tick *now, bool moves) {
    tocsin_voice *voice = now->voice;
    const double step = moves ? now->speed * 0x1p32 : 0;
    if (moves && !voice->source->ring && voice->step != (uint64_t)step)
        change_resampler(now, (uint64_t)step);
    tocsin_tick_by(now, voice->old_resampler_end_frame);
    voice->step = (uint64_t)step;
    voice->fine_step = (uint32_t)((step - (double)voice->step) * 0x1p32);
    if (voice->freeze_frame == TOCSIN_NEVER)
        publish_motion(voice, voice->frame, now->position, moves ? now->speed : 0);
    else
        publish_motion(voice, voice->frame, voice->paused_position, 0);
}

static void multiply_gains(tocsin_voice *voice, int64_t frame) {
    voice->fader = voice->envelope = 1;
    for (size_t slot = 0; slot < TOCSIN_GAIN_SLOTS; slot++) {
        float gain = tocsin_ramp_at(&voice->gains[slot], frame);
        if ((slot == TOCSIN_GAIN_FADE_IN && voice->entry.fades_in_by_power) ||
            (slot == TOCSIN_GAIN_FADE_OUT && voice->fades_out_by_power))
            gain = tocsin_power_fade(gain);
        *(slot < TOCSIN_GAIN_FADE_IN ? &voice->fader : &voice->envelope) *= gain;
    }
}

/* Sets every target to what it is at `frame`, for which `fader` and `envelope` must hold. */
static inline void aim_lanes(tocsin_voice *voice, int64_t frame) {
    const tocsin_ramp *glide = &voice->glide;
    const float part = frame >= glide->end_frame
                           ? 1
                           : (float)(frame - glide->start_frame) / (float)(glide->end_frame - glide->start_frame);
    const float gain = tocsin_blend(glide->from, glide->to, part) * voice->fader;
    float min_gain = voice->min_gain, max_gain = voice->max_gain;
    if (voice->bounds_glide && part < 1) {
        min_gain = tocsin_blend(voice->old_min_gain, min_gain, part);
        max_gain = tocsin_blend(voice->old_max_gain, max_gain, part);
    }
    const float level = TOCSIN_CLAMP(gain, min_gain, max_gain) * voice->envelope * voice->scale;
    bool audible = false;
    for (size_t i = 0; i < voice->lane_count; i++) {
        tocsin_lane *lane = &voice->lanes[i];
        lane->target = level * tocsin_blend(lane->pan_from, lane->pan_to, part);
        audible |= lane->gain != 0 || lane->target != 0;
    }
    for (size_t i = 0; i < voice->route_count; i++)
        voice->routes[i].target = tocsin_blend(voice->routes[i].level_from, voice->routes[i].level_to, part);
    for (size_t i = 1; voice->centred_routes >> i; i++)
        voice->routes[i].target *= tocsin_route_is_centred(voice, i) ? level * voice->centre_gain : 1;
    if (voice->indirect)
        voice->indirect->level_target = level;
    voice->audible = audible && voice->step;
}

static void jump_to_targets(tocsin_voice *voice) {
    for (size_t i = 0; i < voice->lane_count; i++)
        voice->lanes[i].gain = voice->lanes[i].target;
    for (size_t i = 0; i < voice->route_count; i++)
        voice->routes[i].gain = voice->routes[i].target;
    if (voice->indirect)
        voice->indirect->level = voice->indirect->level_target;
}

static void set_gains(tocsin_tick *now, bool may_sound) {
    tocsin_voice *voice = now->voice;
    bool is_ramping = false;
    for (size_t slot = 0; slot < TOCSIN_GAIN_SLOTS; slot++) {
        is_ramping |= voice->gains[slot].end_frame > voice->frame;
        tocsin_tick_by(now, voice->gains[slot].end_frame);
    }
    tocsin_tick_by(now, voice->gains[TOCSIN_GAIN_CROSSFADE].start_frame);
    const bool is_shut = voice->silenced && voice->gains[TOCSIN_GAIN_GATE].end_frame <= voice->frame;
    is_ramping &= may_sound && !is_shut;
    if (is_ramping)
        tocsin_tick_on_grid(now, GAIN_STRETCH_FRAMES);
    voice->settled_frame = is_ramping || !may_sound || !voice->heard ? 0 : now->next_frame;
    tocsin_tick_by(now, voice->glide.end_frame);
    if (!voice->heard || voice->remapped) {
        voice->remapped = false;
        multiply_gains(voice, voice->frame);
        aim_lanes(voice, voice->frame);
        jump_to_targets(voice);
    } else if (voice->indirect && !voice->indirect->has_level) {
        multiply_gains(voice, voice->frame);
        aim_lanes(voice, voice->frame);
        voice->indirect->level = voice->indirect->level_target;
    }
    if (voice->indirect)
        voice->indirect->has_level = true;
    multiply_gains(voice, now->next_frame);
    aim_lanes(voice, now->next_frame);
    voice->audible &= may_sound;
}

/* Fades out as its replacement fades in. */
static void leave(tocsin_voice *voice) {
    tocsin_ramp *crossfade = &voice->gains[TOCSIN_GAIN_CROSSFADE];
    const int64_t frames = voice->heard && tocsin_ramp_at(crossfade, voice->frame) > 0 ? voice->crossfade_frames : 0;
    tocsin_ramp_aim(crossfade, 0, voice->frame, frames);
    voice->stop_frame = TOCSIN_MIN(voice->stop_frame, voice->frame + frames);
    voice->leave_frame = TOCSIN_NEVER;
}

static bool tick_fully(tocsin_mixer *mixer, tocsin_voice *voice) {
    if (voice->freeze_frame <= voice->frame) {
        tocsin_voice_move_to(voice, voice->paused_position);
        voice->freeze_frame = TOCSIN_NEVER;
    }
    if (voice->leave_frame <= voice->frame)
        leave(voice);
    int64_t speed_end_frame = 0;
    tocsin_tick now = {mixer, voice, tocsin_voice_position(voice),
                       tocsin_voice_speed(mixer, voice, voice->frame, &speed_end_frame),
                       voice->frame + TOCSIN_LONGEST_STRETCH_FRAMES};
    const bool is_paused = voice->silenced & TOCSIN_PAUSED;
    bool moves = voice->frame >= voice->first_frame && (!is_paused || voice->freeze_frame != TOCSIN_NEVER);
    if (voice->source->ring)
        moves = tocsin_tick_mind_ring(&now, moves);
    else if (moves && voice->source->is_arriving)
        tocsin_tick_mind_arrival(&now);
    if (moves && !is_paused && voice->retire_frame > voice->frame && !tocsin_tick_pass_marks(&now))
        return false;
    if (voice->stop_frame <= voice->frame) {
        tocsin_voice_end(mixer, voice, voice->frame);
        return false;
    }
    tocsin_tick_by(&now, voice->first_frame);
    tocsin_tick_by(&now, voice->retire_frame);
    tocsin_tick_by(&now, voice->leave_frame);
    tocsin_tick_by(&now, voice->stop_frame);
    tocsin_tick_by(&now, moves ? speed_end_frame : TOCSIN_NEVER);
    tocsin_tick_by(&now, voice->freeze_frame);
    if (voice->is_wide)
        tocsin_tick_by(&now, tocsin_voice_mind_width(voice));
    set_step(&now, moves);
    /* The resampler rings before the first frame, which a gapless join needs; a fade-in begins from nothing. */
    const bool rings_in = moves && !voice->started && (!is_paused || voice->heard) &&
                          voice->entry.fade_in_seconds == 0 && !voice->entry.is_replacement &&
                          tocsin_tick_leads_in(&now);
    set_gains(&now, voice->started || rings_in);
    voice->tick_frame = now.next_frame;
    voice->unsettled = false;
    voice->path = (uint8_t)tocsin_voice_pick_path(mixer, voice);
    return true;
}

bool tocsin_voice_tick(tocsin_mixer *mixer, tocsin_voice *voice) {
    tocsin_voice_advance(voice, voice->tick_frame);
    if (voice->unsettled || voice->frame >= voice->settled_frame)
        return tick_fully(mixer, voice);
    /* Most ticks are only for a new placement. */
    const int64_t glide_end = voice->glide.end_frame;
    voice->tick_frame = glide_end > voice->frame ? TOCSIN_MIN(glide_end, voice->settled_frame) : voice->settled_frame;
    aim_lanes(voice, voice->tick_frame);
    return true;
}
