#include "engine/music/change.h"

#include "engine/sounds/joins.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop_point.h"
#include "engine/sounds/targets.h"
#include "engine/voices/controls.h"
#include "engine/voices/groups.h"

#include <math.h>

/* ---- Partings ---- */

static bool is_at_once(tocsin_when when) {
    return when.sync == TOCSIN_SYNC_NOW || when.sync == TOCSIN_SYNC_AUTO;
}

/* To start as far in as the old music is, the new one needs a point, even for a change that is now. */
static bool needs_point(const tocsin_music_request *request) {
    return !is_at_once(request->when) || request->when.lead_seconds != 0 || request->start == TOCSIN_START_SAME;
}

/* What of the new music sounds first; or NULL if it starts in mid-music, and so has no pickup. */
static const tocsin_group *first_group(const tocsin_music *music, const tocsin_music_request *request,
                                       const tocsin_plan *plan) {
    const tocsin_sounds *sounds = music->sounds;
    if (request->via_id)
        return tocsin_bank_find_group(sounds->plans.bank, tocsin_names_text(sounds->names, request->via_id));
    if (request->offset_seconds != 0 || request->start == TOCSIN_START_SAME ||
        (request->start == TOCSIN_START_LAST && tocsin_bookmarks_find(&music->bookmarks, plan->group->id)))
        return NULL;
    return plan->has_start_sound ? plan->properties->start_sound : plan->group;
}

void tocsin_change_find_pickups(const tocsin_music *music, tocsin_music_request *request,
                                const tocsin_sound_request *track, const tocsin_sound_request *stinger) {
    const tocsin_sounds *sounds = music->sounds;
    const tocsin_sound_request *either = track ? track : stinger;
    if (!either)
        return;
    const tocsin_condition_stack conditions =
        tocsin_call_conditions(sounds, either->conditions_id, either->emitter, (tocsin_terms){0});
    const tocsin_group *const groups[] = {track ? first_group(music, request, track->plan) : NULL,
                                          stinger ? stinger->plan->group : NULL};
    float *const found[] = {&request->track_pickup_seconds, &request->stinger_pickup_seconds};
    for (size_t i = 0; i < TOCSIN_COUNT(groups); i++)
        if (groups[i])
            *found[i] = (float)fmin(tocsin_group_pickup_seconds(groups[i], &conditions, sounds->time->rate_hz),
                                    TOCSIN_LONGEST_LEAD_SECONDS);
}

/* How long before the point a sound of the change, which may be NULL, begins. */
static double heard_pickup_seconds(const tocsin_sounds *sounds, const tocsin_sound_state *sound, double own_seconds) {
    return sound ? own_seconds / tocsin_group_tempo(sounds->voices, &sound->group, sound->root.plan->bus) : own_seconds;
}

static float longest_pickup_seconds(const tocsin_sounds *sounds, const tocsin_music_request *request) {
    return (float)fmax(
        heard_pickup_seconds(sounds, tocsin_sounds_find_live(sounds, request->track.id), request->track_pickup_seconds),
        heard_pickup_seconds(sounds, tocsin_sounds_find_live(sounds, request->stinger.id),
                             request->stinger_pickup_seconds));
}

tocsin_result tocsin_change_find_parting(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                         const tocsin_music_request *request, tocsin_parting *at) {
    *at = (tocsin_parting){.frame = request->frame};
    if (!sound || !needs_point(request))
        return TOCSIN_OK;
    tocsin_pick *lead = tocsin_points_lead(sounds, sound);
    if (lead)
        return tocsin_point_find(sounds, lead,
                                 (tocsin_point_search){.when = request->when,
                                                       .pickup_seconds = longest_pickup_seconds(sounds, request),
                                                       .or_end = true,
                                                       .never_fails = request->is_by_rule},
                                 &at->point);
    tocsin_when when = request->when;
    when.lead_seconds = fmaxf(when.lead_seconds, is_at_once(when) ? 0 : longest_pickup_seconds(sounds, request));
    when.sync = request->is_by_rule && sound->root.plan->properties->tempo_bpm <= 0 ? TOCSIN_SYNC_NOW : when.sync;
    at->is_on_grid = tocsin_sound_only_repeats(sounds, sound);
    return at->is_on_grid ? tocsin_point_find_frame(sounds, sound, when, &at->frame) : TOCSIN_OK;
}

/* `lead_id` names the lead of the point, which a limit may have stopped since it was found. */
static void part(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_parting *at, tocsin_voice_id lead_id,
                 float fade_seconds) {
    const int64_t fade_frames = tocsin_time_frames(sounds->time, fade_seconds);
    tocsin_pick *lead = tocsin_pick_of(tocsin_voices_find(sounds->voices, lead_id));
    /* Music that gives way before it has been heard has nothing to fade. */
    if (lead && tocsin_pick_is_active(sounds, lead))
        tocsin_stop_at_point(sounds, lead, tocsin_point_seconds(&at->point),
                             tocsin_point_ends_segment(sounds, &at->point) ? 0 : fade_frames);
    else if (at->is_on_grid && at->frame > sounds->time->now)
        tocsin_stop_at_frame(sounds, sound, at->frame, fade_frames);
    else
        tocsin_targets_stop_sound(sounds, sound, TOCSIN_CLAMP(at->frame, sounds->time->now, TOCSIN_LAST_FRAME),
                                  fade_frames);
    tocsin_sounds_settle(sounds);
}

static tocsin_voice_id lead_id_of(const tocsin_parting *at) {
    return at->point.lead ? tocsin_voice_id_of(&at->point.lead->voice) : (tocsin_voice_id){0};
}

/* ---- Requests ---- */

/* Has `start` put a sound's entry on the point; or, for a change that waits for none, its first frame. Returns why the
 * sound was refused, or TOCSIN_REASON_NONE. */
static tocsin_reason start_at(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_music_request *request,
                              const tocsin_parting *at, tocsin_start start) {
    const tocsin_voice_timing within = start.timing;
    const double own_seconds =
        sound->id == request->track.id ? request->track_pickup_seconds : request->stinger_pickup_seconds;
    const double pickup_seconds = heard_pickup_seconds(sounds, sound, own_seconds);
    const bool has_point = at->point.lead && !tocsin_point_has_passed(sounds, &at->point);
    if (has_point && !tocsin_point_lock(sounds, &at->point, sound, false, &start))
        return tocsin_sounds_refuse(sounds, sound, TOCSIN_REASON_MEMORY);
    const bool is_lined_up = !is_at_once(request->when) && (has_point || at->is_on_grid);
    start.timing.by_entry = start.via ? is_lined_up : within.by_entry || (is_lined_up && start.offset_seconds == 0);
    start.timing.seconds += has_point && !start.via ? within.seconds : 0;
    /* Until it begins, it keeps time at the old music's pitch; its pickup then plays at its own. */
    if (has_point && is_lined_up && own_seconds > 0) {
        const tocsin_voice_state *lead = &at->point.lead->voice;
        start.timing.seconds +=
            pickup_seconds * tocsin_group_tempo(sounds->voices, lead->group, lead->bus) - own_seconds;
    }
    if (at->is_on_grid && is_lined_up && at->frame > sounds->time->now) {
        /* A voice stands still until its frame, so the pickup's time must be taken from the wait. */
        const int64_t frames =
            TOCSIN_MIN(tocsin_time_frames(sounds->time, pickup_seconds), at->frame - sounds->time->now);
        start.timing.frame -= frames;
        start.timing.seconds -= (double)frames / sounds->time->rate_hz;
    }
    return tocsin_sounds_start(sounds, sound, &start);
}

/* The point at which the present track gives way, or else where it is now; its `lead` is NULL if it has none. */
static tocsin_point place_of(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_parting *at) {
    tocsin_pick *lead = sound && !at->point.lead ? tocsin_sound_lead(sounds, sound) : NULL;
    tocsin_point point = at->point;
    if (lead && tocsin_samples_describe(lead->voice.source))
        tocsin_point_find(sounds, lead, (tocsin_point_search){0}, &point);
    return point;
}

static tocsin_fade_use fade_use(const tocsin_music_request *request, bool has_both) {
    if (request->fade_shape != TOCSIN_FADE_AUTO)
        return request->fade_shape == TOCSIN_FADE_POWER ? TOCSIN_FADE_ALWAYS_POWER : TOCSIN_FADE_ALWAYS_LINEAR;
    const bool crosses = has_both && !request->via_id && request->fade_seconds > 0 && request->fade_in_seconds > 0;
    return crosses ? TOCSIN_FADE_CROSSING : TOCSIN_FADE_AS_WRITTEN;
}

/* How the new track starts, but for its time. `place` is where the old one gives way. */
static tocsin_start plan_start(tocsin_music *music, const tocsin_sound_state *track,
                               const tocsin_music_request *request, const tocsin_parting *at,
                               const tocsin_point *place) {
    tocsin_sounds *sounds = music->sounds;
    tocsin_start start = tocsin_start_at(sounds, at->frame);
    start.fade_in_seconds = request->fade_in_seconds;
    start.offset_seconds = request->offset_seconds;
    if (request->via_id)
        start.via = tocsin_plan_attached(&sounds->plans, track->root.plan, TOCSIN_ROLE_START,
                                         tocsin_names_text(sounds->names, request->via_id));
    const tocsin_bookmark *last = request->start == TOCSIN_START_LAST
                                      ? tocsin_bookmarks_find(&music->bookmarks, track->root.plan->group->id)
                                      : NULL;
    if (!last && !(request->start == TOCSIN_START_SAME && place->lead))
        return start;
    const double seconds = last ? last->seconds : tocsin_point_seconds_from_entry(place);
    start.skips_intro = start.timing.by_entry = true;
    start.offset_seconds = fmax(seconds, 0);
    start.timing.seconds = is_at_once(request->when) ? fmin(seconds, 0) : 0; /* from one pickup into another */
    start.resumed_path_id = last ? last->path_id : 0;
    start.resumed_choice = last ? last->choice_index : 0;
    return start;
}

void tocsin_change_abandon(const tocsin_music *music, const tocsin_music_request *request, tocsin_reason reason) {
    const tocsin_sound made[] = {request->track, request->stinger};
    for (size_t i = 0; i < TOCSIN_COUNT(made); i++) {
        tocsin_sound_state *sound = tocsin_music_find(music, made[i]);
        if (!sound || sound->phase != TOCSIN_SOUND_MADE)
            continue;
        if (i && request->track.id && !tocsin_music_find(music, request->track))
            tocsin_sounds_withdraw(music->sounds, sound);
        else
            tocsin_sounds_refuse(music->sounds, sound, reason);
    }
}

/* An older track may still be playing up to a later frame than this change's. */
static void part_all(tocsin_music *music, size_t count, tocsin_sound present, const tocsin_parting *at,
                     tocsin_voice_id lead_id, float fade_seconds, tocsin_fade_use use) {
    for (size_t i = 0; i < count; i++) {
        tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = track->phase == TOCSIN_TRACK_GONE ? NULL : tocsin_music_find(music, track->sound);
        if (!sound)
            continue;
        tocsin_track_set_phase(track, TOCSIN_TRACK_LEAVING);
        tocsin_stop_set_use(music->sounds, sound, use);
        if (track->sound.id == present.id)
            part(music->sounds, sound, at, lead_id, fade_seconds);
        else if (!lead_id.serial && at->frame < sound->root.stop_frame)
            part(music->sounds, sound, &(tocsin_parting){.frame = at->frame}, lead_id, fade_seconds);
    }
}

static void change_at(tocsin_music *music, const tocsin_music_request *request, const tocsin_parting *at) {
    tocsin_sounds *sounds = music->sounds;
    const tocsin_sound present = tocsin_tracks_present(music);
    const tocsin_voice_id lead_id = lead_id_of(at);
    const size_t old_count = music->tracks.count;
    tocsin_sound_state *track = tocsin_music_find(music, request->track);
    const tocsin_fade_use use = fade_use(request, track && tocsin_music_find(music, present));
    const bool has_rules = tocsin_bank_has_transitions(sounds->plans.bank);
    const tocsin_point place = has_rules ? place_of(sounds, tocsin_music_find(music, present), at) : (tocsin_point){0};
    tocsin_start start = track ? plan_start(music, track, request, at, &place) : (tocsin_start){0};
    start.fade_in_use = (uint8_t)use;
    /* A limit may take the old track as the new one starts. A note for music that then plays on does no harm. */
    if (place.lead)
        tocsin_bookmarks_note(sounds, &music->bookmarks, &place);
    tocsin_tracks_set_waiting_yielding(music, true);
    const tocsin_reason refusal = track ? start_at(sounds, track, request, at, start) : TOCSIN_REASON_NONE;
    tocsin_tracks_set_waiting_yielding(music, false);
    /* A group that has no file for the conditions is a way to ask for silence. */
    if (refusal && refusal != TOCSIN_REASON_NO_FILE) {
        tocsin_change_abandon(music, request, refusal);
        return;
    }
    tocsin_tracks_call_off_waiting(music);
    if (track && !refusal)
        tocsin_tracks_add(music, track, (tocsin_track){.is_outro = request->is_outro});
    tocsin_sound_state *stinger = tocsin_music_find(music, request->stinger);
    if (stinger && lead_id.serial && !tocsin_voices_find(sounds->voices, lead_id))
        tocsin_change_abandon(music, request, TOCSIN_REASON_EXPIRED);
    else if (stinger && !start_at(sounds, stinger, request, at, tocsin_start_at(sounds, at->frame)))
        tocsin_tracks_add(music, stinger, (tocsin_track){.is_stinger = true});
    part_all(music, old_count, present, at, lead_id, request->fade_seconds, use);
}

tocsin_sound_state *tocsin_change_subject(const tocsin_music *music, const tocsin_music_request *request) {
    return tocsin_music_find(music, request->stopped.id ? request->stopped : tocsin_tracks_present(music));
}

bool tocsin_change_must_wait(const tocsin_music *music, const tocsin_music_request *request) {
    const tocsin_sound_state *sound = tocsin_change_subject(music, request);
    return sound && needs_point(request) && !music->sounds->may_wait &&
           (sound->phase == TOCSIN_SOUND_MADE || tocsin_points_must_wait(music->sounds, sound, request->when.sync));
}

void tocsin_change_run(tocsin_music *music, const tocsin_music_request *request, const tocsin_parting *at) {
    tocsin_sound_state *stopped = tocsin_music_find(music, request->stopped);
    if (!request->stopped.id)
        change_at(music, request, at);
    else if (stopped)
        part(music->sounds, stopped, at, lead_id_of(at), request->fade_seconds);
}

void tocsin_change_hurry_start(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (!sound || !tocsin_sound_is_deferred(sound))
        return;
    tocsin_start_deferred(sounds, sound);
    tocsin_sounds_settle(sounds);
}
