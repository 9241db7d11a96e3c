#include "engine/sounds/stop_point.h"

#include "engine/sounds/joins.h"
#include "engine/sounds/playlists.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/sounds/timers.h"
#include "engine/voices/controls.h"
#include "engine/voices/position.h"

#include <math.h>

/* A voice is told its point again if that has moved by more than this, as after a seek. */
#define DRIFT_SECONDS 0.001

static double tempo_of(const tocsin_sounds *sounds, const tocsin_voice_state *voice) {
    return tocsin_group_tempo(sounds->voices, voice->group, voice->bus);
}

/* For a voice whose own time has no fixed distance from the lead's. */
static void stop_by_estimate(tocsin_sounds *sounds, tocsin_pick *pick, double left_seconds, int64_t fade_frames) {
    double seconds = 0;
    if (!tocsin_voices_own_seconds(sounds->voices, &pick->voice, &seconds) ||
        fabs(seconds + left_seconds - pick->voice.extra->stop_seconds) < DRIFT_SECONDS * tempo_of(sounds, &pick->voice))
        return;
    tocsin_voices_stop_at(sounds->voices, &pick->voice, seconds + left_seconds, fade_frames);
}

static bool is_estimated(const tocsin_sounds *sounds, const tocsin_stop_point *point, const tocsin_pick *pick) {
    return tocsin_pick_is_active(sounds, pick) && pick->family != point->family &&
           (pick->role == TOCSIN_ROLE_MAIN || pick->role == TOCSIN_ROLE_REPEAT);
}

static void stop_others(tocsin_sounds *sounds, const tocsin_sound_state *sound, double left_seconds) {
    const tocsin_stop_point *point = &sound->extra->stop_point;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (is_estimated(sounds, point, pick))
            stop_by_estimate(sounds, pick, left_seconds, point->fade_frames);
}

/* `lead` is NULL if the sound has none. */
static void stop_mix_ins(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_pick *lead,
                         double seconds) {
    const int64_t fade_frames = sound->extra->stop_point.fade_frames;
    for (tocsin_voice_group *follower = NULL; (follower = tocsin_group_next_follower(&sound->group, follower));) {
        tocsin_sound_state *mix_in = tocsin_sound_of(follower);
        TOCSIN_EACH_PICK (tocsin_pick, pick, mix_in) {
            const tocsin_voice_timing *timing = &pick->voice.extra->timing;
            if (!tocsin_group_is_locked(follower) || !tocsin_pick_is_active(sounds, pick))
                continue;
            if (lead && timing->leader.serial == lead->voice.serial)
                tocsin_voices_stop_at(sounds->voices, &pick->voice, seconds + tocsin_voice_timing_seconds(&pick->voice),
                                      fade_frames);
            else
                stop_by_estimate(sounds, pick, tocsin_stop_point_seconds(sounds, sound), fade_frames);
        }
    }
}

/* Those that wait for a point, or for a stop that comes after `frame`. */
static void call_off_stop_sounds(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame) {
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
        if (instance->role == TOCSIN_ROLE_STOP && !instance->is_heard && instance->parent->stop_frame > frame)
            tocsin_sound_stop(sounds, sound,
                              &(tocsin_stop_request){
                                  .frame = sounds->time->now, .reason = TOCSIN_REASON_STOPPED, .instance = instance});
}

/* What a playlist has lined up after the track of the point will not be reached. */
static void call_off_tracks(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_pick *lead) {
    const int64_t passes_before = lead && tocsin_pick_is_track(lead) ? lead->passes_before : 0;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->family != sound->extra->stop_point.family && tocsin_pick_is_track(pick) &&
            pick->passes_before > passes_before && !pick->voice.has_begun && tocsin_pick_is_active(sounds, pick))
            tocsin_pick_stop(sounds, pick, sounds->time->now, 0, TOCSIN_REASON_STOPPED);
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
        instance->goes_on &= !instance->plan->is_playlist;
}

static void finish(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_pick *lead, double seconds,
                   tocsin_voice_timing stop_sound_timing) {
    const int64_t frame = tocsin_stop_point_frame(sounds, sound);
    call_off_tracks(sounds, sound, lead);
    call_off_stop_sounds(sounds, sound, frame);
    stop_others(sounds, sound, tocsin_stop_point_seconds(sounds, sound));
    stop_mix_ins(sounds, sound, lead, seconds);
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
        if (instance->plan->has_stop_sound && instance->stop_frame > frame &&
            (!instance->plan->is_in_track || (lead && tocsin_instance_is_within(lead->instance, instance)))) {
            stop_sound_timing.by_entry = lead && tocsin_group_has_entry(instance->plan->properties->stop_sound);
            tocsin_sound_owe_stop_sound(sounds, sound, instance, stop_sound_timing, frame);
        }
    tocsin_start_owed(sounds);
    tocsin_sound_unsettle(sounds, sound);
}

/* Without the memory to wait, it stops at once. */
static bool set_point(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_stop_point point) {
    if (tocsin_sound_tend(sounds, sound)) {
        tocsin_timers_hold(sounds, sound, sounds->time->now);
        sound->extra->stop_point = point;
        return true;
    }
    const tocsin_stop_request now = {
        .frame = sounds->time->now, .fade_frames = point.fade_frames, .reason = TOCSIN_REASON_STOPPED};
    tocsin_sound_stop(sounds, sound, &now);
    tocsin_start_owed(sounds);
    return false;
}

/* A start sound rings out, unless the point lies within it. */
static void stop_intro(tocsin_sounds *sounds, const tocsin_pick *lead, double seconds, int64_t fade_frames) {
    const tocsin_pick *intro = tocsin_pick_of(tocsin_voices_find(sounds->voices, lead->voice.extra->timing.leader));
    const double early_seconds = tocsin_voice_timing_seconds(&lead->voice) - seconds;
    if (!intro || intro->role != TOCSIN_ROLE_START || !tocsin_samples_describe(intro->voice.source))
        return;
    const double first_seconds = tocsin_voice_exit_seconds(&intro->voice) - tocsin_voice_timing_seconds(&intro->voice);
    TOCSIN_EACH_PICK (tocsin_pick, pick, tocsin_sound_of(lead->voice.group))
        if (pick->role == TOCSIN_ROLE_START && pick->instance == intro->instance && tocsin_pick_is_active(sounds, pick))
            tocsin_voices_stop_at(sounds->voices, &pick->voice,
                                  early_seconds > TOCSIN_SAME_PLACE_SECONDS
                                      ? first_seconds - early_seconds + tocsin_voice_timing_seconds(&pick->voice)
                                      : INFINITY,
                                  fade_frames);
}

void tocsin_stop_at_point(tocsin_sounds *sounds, tocsin_pick *lead, double seconds, int64_t fade_frames) {
    tocsin_sound_state *sound = tocsin_sound_of(lead->voice.group);
    if (!set_point(sounds, sound, (tocsin_stop_point){true, lead->family, 0, fade_frames}))
        return;
    const double lead_seconds = tocsin_voice_timing_seconds(&lead->voice);
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->family == lead->family && pick->role != TOCSIN_ROLE_START && tocsin_pick_is_active(sounds, pick))
            tocsin_voices_stop_at(sounds->voices, &pick->voice,
                                  seconds + tocsin_voice_timing_seconds(&pick->voice) - lead_seconds, fade_frames);
    stop_intro(sounds, lead, seconds, fade_frames);
    finish(sounds, sound, lead, seconds,
           (tocsin_voice_timing){.frame = TOCSIN_NOW, .seconds = -seconds, .leader = tocsin_voice_id_of(&lead->voice)});
}

void tocsin_stop_at_frame(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, int64_t fade_frames) {
    if (set_point(sounds, sound, (tocsin_stop_point){true, 0, frame, fade_frames}))
        finish(sounds, sound, NULL, 0, (tocsin_voice_timing){.frame = frame, .is_always_held = true});
}

static void call_off_stops(tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->voice.extra->stop_seconds < INFINITY && tocsin_pick_is_active(sounds, pick))
            tocsin_voices_stop_at(sounds->voices, &pick->voice, INFINITY, 0);
}

void tocsin_stop_point_call_off(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    sound->extra->stop_point.is_set = false;
    call_off_stops(sounds, sound);
    for (tocsin_voice_group *follower = NULL; (follower = tocsin_group_next_follower(&sound->group, follower));) {
        const tocsin_sound_state *mix_in = tocsin_sound_of(follower);
        if (tocsin_group_is_locked(follower) && !(mix_in->extra && mix_in->extra->stop_point.is_set))
            call_off_stops(sounds, mix_in);
    }
    call_off_stop_sounds(sounds, sound, TOCSIN_LAST_FRAME);
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
        if (instance->plan->is_playlist && (instance->holds || !instance->parent))
            tocsin_playlist_rewind(sounds, sound, instance, TOCSIN_REASON_NONE);
}

void tocsin_stop_set_use(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_fade_use use) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        tocsin_voices_set_stop_use(sounds->voices, &pick->voice, use);
    for (tocsin_voice_group *follower = NULL; (follower = tocsin_group_next_follower(&sound->group, follower));)
        if (tocsin_group_is_locked(follower))
            tocsin_stop_set_use(sounds, tocsin_sound_of(follower), use);
}

void tocsin_stop_point_tend(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    const double left_seconds = tocsin_stop_point_seconds(sounds, sound);
    if (left_seconds > 0) {
        stop_others(sounds, sound, left_seconds);
        return;
    }
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound) {
        if (!instance->goes_on || instance->role == TOCSIN_ROLE_STOP)
            continue;
        instance->goes_on = false;
        sound->reason = TOCSIN_REASON_STOPPED;
        sound->end_frame = TOCSIN_MAX(sound->end_frame, sound->extra->stop_point.frame);
        tocsin_sound_unsettle(sounds, sound);
    }
}
