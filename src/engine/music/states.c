#include "engine/music/states.h"

#include "engine/music/put_off.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/stop_point.h"

/* A stop at a point begins to fade 5 ms before it. */
#define LEAST_NOTICE_SECONDS 0.01

/* NULL if `sound` is, or is none of the tracks. */
static const tocsin_track *track_of(const tocsin_music *music, const tocsin_sound_state *sound) {
    for (size_t i = 0; sound && i < music->tracks.count; i++)
        if (music->tracks.items[i].sound.id == sound->id)
            return &music->tracks.items[i];
    return NULL;
}

static bool is_outro(const tocsin_music *music, const tocsin_sound_state *sound) {
    for (size_t i = 0; sound && i < music->put_off.count; i++)
        if (music->put_off.items[i].track.id == sound->id)
            return music->put_off.items[i].is_outro;
    const tocsin_track *track = track_of(music, sound);
    return track && track->is_outro;
}

static uint64_t state_of(const tocsin_music *music, const tocsin_sound_state *sound) {
    return sound && !is_outro(music, sound) ? sound->root.plan->group->id : TOCSIN_STATE_SILENCE;
}

/* Whether the mixer may reach its point before it hears of anything that is asked for now. */
static bool is_committed(const tocsin_music *music, const tocsin_sound_state *sound) {
    const tocsin_time *time = music->sounds->time;
    const int64_t frames = tocsin_time_frames(time, LEAST_NOTICE_SECONDS) + 2 * time->cadence.interval_frames;
    return sound->extra && sound->extra->stop_point.is_set && !tocsin_tracks_is_before_point(music, sound, frames);
}

/* A change that can no longer be called off counts as made. */
static void commit(tocsin_music *music) {
    const tocsin_sound_state *sound = tocsin_music_find(music, tocsin_tracks_present(music));
    for (size_t i = 0; sound && is_committed(music, sound) && i < music->tracks.count; i++)
        if (music->tracks.items[i].phase == TOCSIN_TRACK_WAITING)
            tocsin_track_set_phase(&music->tracks.items[i],
                                   music->tracks.items[i].is_stinger ? TOCSIN_TRACK_GONE : TOCSIN_TRACK_CURRENT);
}

/* The track that is playing and has yet to give way; or NULL. */
static tocsin_sound_state *playing_track(const tocsin_music *music) {
    tocsin_sound_state *sound = tocsin_music_find(music, tocsin_tracks_present(music));
    return sound && sound->root.stop_frame > music->sounds->time->now && !is_committed(music, sound) ? sound : NULL;
}

/* A scene gives each line's frame, and a lead time that reaches it. */
static bool follows_rules(const tocsin_music *music, const tocsin_music_desc *desc) {
    return tocsin_bank_has_transitions(music->sounds->plans.bank) && desc->when.sync == TOCSIN_SYNC_AUTO &&
           desc->crossfade_seconds == 0 &&
           (desc->play.frame <= music->sounds->time->now || desc->when.lead_seconds > 0);
}

void tocsin_states_catch_up(tocsin_music *music, const tocsin_music_desc *desc) {
    tocsin_tracks_advance(music);
    if (follows_rules(music, desc))
        commit(music);
}

const tocsin_transition *tocsin_states_find_rule(const tocsin_music *music, const tocsin_sound_request *track,
                                                 const tocsin_music_desc *desc) {
    return follows_rules(music, desc)
               ? tocsin_bank_find_transition(music->sounds->plans.bank, state_of(music, playing_track(music)),
                                             track ? track->plan->group->id : TOCSIN_STATE_SILENCE)
               : NULL;
}

tocsin_music_extras tocsin_states_extras(tocsin_music *music, const tocsin_sound_request *track,
                                         const tocsin_music_desc *desc) {
    tocsin_states_catch_up(music, desc);
    const tocsin_transition *rule = tocsin_states_find_rule(music, track, desc);
    return (tocsin_music_extras){.outro = rule && rule->via && !track ? rule->via->name : NULL,
                                 .stinger =
                                     rule && rule->stinger && !desc->stinger ? rule->stinger->name : desc->stinger};
}

bool tocsin_states_take_rule(const tocsin_music *music, const tocsin_transition *rule, bool has_track,
                             tocsin_music_request *request) {
    request->is_by_rule = true;
    request->when.sync = rule->when.sync;
    request->when.cue = rule->when.cue;
    request->fade_seconds = rule->fade_out_seconds;
    request->fade_in_seconds = rule->fade_in_seconds;
    request->fade_shape = rule->fade_shape;
    request->start = has_track && request->offset_seconds == 0 ? rule->start : TOCSIN_START_ENTRY;
    request->via_id = has_track && rule->via ? tocsin_names_intern(music->sounds->names, rule->via->name) : 0;
    return request->via_id || !has_track || !rule->via;
}

static bool is_same_play(const tocsin_sound_state *sound, const tocsin_sound_request *track) {
    return sound && sound->root.plan == track->plan && sound->conditions_id == track->conditions_id &&
           sound->root.stop_frame == TOCSIN_NEVER &&
           track->emitter == (sound->emitter_id ? sound->group.emitter : NULL);
}

/* The track that the last change was to, whether or not that has begun; or NULL. */
static tocsin_sound_state *coming_track(const tocsin_music *music) {
    for (size_t i = music->put_off.count; i--;)
        if (!music->put_off.items[i].stopped.id)
            return tocsin_music_find(music, music->put_off.items[i].track);
    for (size_t i = music->tracks.count; i--;) {
        const tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = tocsin_music_find(music, track->sound);
        if (!track->is_stinger)
            return sound && !(sound->extra && sound->extra->stop_point.is_set) ? sound : NULL;
    }
    return NULL;
}

/* Calls off a change away from the present track. */
static void stay(tocsin_music *music, tocsin_sound_state *sound) {
    tocsin_sounds *sounds = music->sounds;
    tocsin_put_off_call_off(music);
    tocsin_tracks_call_off_waiting(music);
    if (sound->extra && sound->extra->stop_point.is_set)
        tocsin_stop_point_call_off(sounds, sound);
    tocsin_stop_set_use(sounds, sound, TOCSIN_FADE_AS_WRITTEN);
    for (size_t i = 0; i < music->tracks.count; i++)
        if (music->tracks.items[i].sound.id == sound->id && music->tracks.items[i].phase == TOCSIN_TRACK_LEAVING)
            tocsin_track_set_phase(&music->tracks.items[i], TOCSIN_TRACK_CURRENT);
    tocsin_sounds_settle(sounds);
}

static bool keep_silence(tocsin_music *music) {
    tocsin_sound_state *playing = playing_track(music);
    if (is_outro(music, playing)) {
        stay(music, playing);
        return true;
    }
    const tocsin_sound_state *coming = coming_track(music);
    const tocsin_track *present = track_of(music, playing);
    return coming ? is_outro(music, coming) : !present || present->phase == TOCSIN_TRACK_LEAVING;
}

bool tocsin_states_keep(tocsin_music *music, const tocsin_sound_request *track, const tocsin_music_desc *desc,
                        tocsin_sound *handle) {
    const tocsin_bank *bank = music->sounds->plans.bank;
    if (!follows_rules(music, desc) || desc->stinger || (track && desc->play.offset_seconds != 0))
        return false;
    if (!track)
        return keep_silence(music);
    if (!tocsin_bank_has_state(bank, track->plan->group->id))
        return false;
    tocsin_sound_state *playing = playing_track(music), *coming = coming_track(music);
    const bool restarts = tocsin_bank_find_transition(bank, track->plan->group->id, track->plan->group->id);
    if (is_same_play(coming, track) && (coming != playing || !restarts)) {
        handle->id = coming->id;
    } else if (!restarts && is_same_play(playing, track)) {
        stay(music, playing);
        handle->id = playing->id;
    }
    return handle->id != 0;
}
