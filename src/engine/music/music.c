#include "engine/music/music.h"

#include "engine/music/points.h"
#include "engine/sounds/joins.h"
#include "engine/sounds/playhead.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop_point.h"
#include "engine/sounds/targets.h"

#include <math.h>

/* A stop at a point begins to fade 5 ms before it. */
#define LEAST_NOTICE_SECONDS 0.01

/* Where one sound gives way: at a point of its file, or else at a frame. */
typedef struct parting {
    tocsin_point point; /* its `lead` is NULL for none */
    int64_t frame;      /* or TOCSIN_NOW */
    bool is_on_grid;    /* that frame is a point of a sound that has only layers with `every` */
} parting;

void tocsin_music_init(tocsin_music *music, tocsin_sounds *sounds) {
    *music = (tocsin_music){.sounds = sounds};
}

void tocsin_music_free(tocsin_music *music) {
    const tocsin_context *context = music->sounds->context;
    for (size_t i = 0; i < music->put_off.count; i++)
        tocsin_free(context, music->put_off.items[i].when.cue);
    TOCSIN_ARRAY_FREE(context, music->put_off);
    TOCSIN_ARRAY_FREE(context, music->tracks);
    TOCSIN_ARRAY_FREE(context, music->bookmarks);
}

static tocsin_sound_state *find(const tocsin_music *music, tocsin_sound sound) {
    return tocsin_sounds_find_live(music->sounds, sound.id);
}

/* ---- The tracks ---- */

static void set_phase(tocsin_track *track, tocsin_track_phase phase) {
    static const uint8_t may_follow[] = {
        [TOCSIN_TRACK_CURRENT] = 1 << TOCSIN_TRACK_WAITING | 1 << TOCSIN_TRACK_LEAVING,
        [TOCSIN_TRACK_LEAVING] = 1 << TOCSIN_TRACK_CURRENT | 1 << TOCSIN_TRACK_LEAVING,
        [TOCSIN_TRACK_GONE] = 1 << TOCSIN_TRACK_WAITING | 1 << TOCSIN_TRACK_CURRENT | 1 << TOCSIN_TRACK_LEAVING,
    };
    TOCSIN_ASSERT(may_follow[phase] >> track->phase & 1);
    track->phase = phase;
}

/* Whether it has a point to stop at, which is more than so far off. */
static bool is_before_point(const tocsin_music *music, const tocsin_sound_state *sound, int64_t frames) {
    const int64_t frame = tocsin_stop_point_frame(music->sounds, sound);
    return frame != TOCSIN_NEVER && frame > music->sounds->time->now + frames;
}

/* Brings the phases up to what the mixer has done, the newest track first. */
static void advance(tocsin_music *music) {
    bool has_successor = false;
    for (size_t i = music->tracks.count; i--;) {
        tocsin_track *track = &music->tracks.items[i];
        if (track->phase == TOCSIN_TRACK_GONE)
            continue;
        const tocsin_sound_state *any = tocsin_sounds_find(music->sounds, track->sound.id),
                                 *sound = find(music, track->sound);
        const bool is_due = !sound || tocsin_sound_is_heard(sound) || !tocsin_group_leader(&sound->group);
        if (track->phase == TOCSIN_TRACK_WAITING && is_due)
            set_phase(track, TOCSIN_TRACK_CURRENT);
        /* Music that ends by itself, or that the game stops, will not have left off anywhere. */
        if (track->phase == TOCSIN_TRACK_CURRENT && sound && !track->is_stinger && tocsin_sound_is_heard(sound))
            tocsin_bookmarks_forget(&music->bookmarks, sound->root.plan->group->id);
        /* One that the game is fading out by its handle is still the music, so a change may cut the fade short. */
        const bool is_stopped = sound && sound->root.stop_frame <= music->sounds->time->now &&
                                !(track->phase == TOCSIN_TRACK_CURRENT && tocsin_sound_is_heard(sound));
        /* A successor's pickup sounds before the point. */
        const bool has_given_way = sound && has_successor && track->phase == TOCSIN_TRACK_LEAVING &&
                                   sound->root.stop_frame == TOCSIN_NEVER && !is_before_point(music, sound, 0);
        if (!sound || is_stopped || (track->is_stinger && is_due) || has_given_way)
            set_phase(track, TOCSIN_TRACK_GONE);
        if (track->phase == TOCSIN_TRACK_GONE && !track->is_stinger && any && tocsin_sound_is_heard(any))
            music->previous = track->sound;
        has_successor |= !track->is_stinger && any && tocsin_sound_is_heard(any);
    }
    size_t kept = 0;
    for (size_t i = 0; i < music->tracks.count; i++)
        if (music->tracks.items[i].phase != TOCSIN_TRACK_GONE)
            music->tracks.items[kept++] = music->tracks.items[i];
    music->tracks.count = kept;
}

/* The sound whose points a change goes by, or 0. */
static tocsin_sound present_track(const tocsin_music *music) {
    for (size_t i = music->tracks.count; i--;)
        if (music->tracks.items[i].phase == TOCSIN_TRACK_CURRENT ||
            music->tracks.items[i].phase == TOCSIN_TRACK_LEAVING)
            return music->tracks.items[i].sound;
    return (tocsin_sound){0};
}

/* Room has been reserved. */
static void add_track(tocsin_music *music, tocsin_sound_state *sound, bool is_stinger) {
    if (is_stinger && tocsin_sound_edit(music->sounds, sound))
        sound->extra->is_stinger = true;
    const tocsin_track_phase phase = tocsin_group_leader(&sound->group) ? TOCSIN_TRACK_WAITING : TOCSIN_TRACK_CURRENT;
    if (!is_stinger || phase == TOCSIN_TRACK_WAITING)
        music->tracks.items[music->tracks.count++] = (tocsin_track){{sound->id}, phase, is_stinger};
}

/* The tracks that wait are about to be called off, so they take no room in the new one's limits. */
static void set_waiting_yielding(const tocsin_music *music, bool is_yielding) {
    for (size_t i = 0; i < music->tracks.count; i++) {
        tocsin_sound_state *sound = find(music, music->tracks.items[i].sound);
        if (sound && music->tracks.items[i].phase == TOCSIN_TRACK_WAITING)
            tocsin_sound_set_yielding(sound, is_yielding);
    }
}

static void call_off_waiting(tocsin_music *music) {
    for (size_t i = 0; i < music->tracks.count; i++) {
        tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = find(music, track->sound);
        if (track->phase != TOCSIN_TRACK_WAITING)
            continue;
        set_phase(track, TOCSIN_TRACK_GONE);
        if (sound)
            tocsin_targets_stop_sound(music->sounds, sound, music->sounds->time->now, 0);
    }
}

/* ---- Partings ---- */

static bool is_at_once(tocsin_when when) {
    return when.sync == TOCSIN_SYNC_NOW || when.sync == TOCSIN_SYNC_AUTO;
}

/* To start as far in as the old music is, the new one needs a point, even for a change that is now. */
static bool needs_point(const tocsin_music_request *request) {
    return !is_at_once(request->when) || request->when.lead_seconds != 0 || request->start == TOCSIN_START_SAME;
}

static const tocsin_group *find_via(const tocsin_sounds *sounds, const tocsin_music_request *request) {
    return request->via_id
               ? tocsin_bank_find_group(sounds->plans.bank, tocsin_names_text(sounds->names, request->via_id))
               : NULL;
}

/* How long before the point something of the change begins to sound. */
static double pickup_seconds(const tocsin_music *music, const tocsin_music_request *request,
                             const tocsin_sound_request *track, const tocsin_sound_request *stinger) {
    const tocsin_sounds *sounds = music->sounds;
    const tocsin_sound_request *either = track ? track : stinger;
    if (!either)
        return 0;
    const tocsin_condition_stack conditions =
        tocsin_call_conditions(sounds, either->conditions_id, either->emitter, (tocsin_terms){0});
    const tocsin_group *first = find_via(sounds, request);
    if (track && !request->via_id && request->offset_seconds == 0) {
        const tocsin_group *group = track->plan->group;
        const bool starts_within =
            request->start == TOCSIN_START_SAME ||
            (request->start == TOCSIN_START_LAST && tocsin_bookmarks_find(&music->bookmarks, group->id));
        first = starts_within ? NULL : track->plan->has_start_sound ? track->plan->properties->start_sound : group;
    }
    const uint32_t rate_hz = sounds->time->rate_hz;
    return fmax(first ? tocsin_group_pickup_seconds(first, &conditions, rate_hz) : 0,
                stinger ? tocsin_group_pickup_seconds(stinger->plan->group, &conditions, rate_hz) : 0);
}

/* `sound` may be NULL. */
static tocsin_result find_parting(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                  const tocsin_music_request *request, parting *at) {
    *at = (parting){.frame = request->frame};
    if (!sound || !needs_point(request))
        return TOCSIN_OK;
    tocsin_pick *lead = tocsin_points_lead(sounds, sound);
    if (lead)
        return tocsin_point_find(sounds, lead,
                                 (tocsin_point_search){.when = request->when,
                                                       .pickup_seconds = request->pickup_seconds,
                                                       .or_end = true,
                                                       .never_fails = request->is_by_rule},
                                 &at->point);
    tocsin_when when = request->when;
    when.lead_seconds = fmaxf(when.lead_seconds, is_at_once(when) ? 0 : request->pickup_seconds);
    when.sync = request->is_by_rule && sound->root.plan->properties->tempo_bpm <= 0 ? TOCSIN_SYNC_NOW : when.sync;
    at->is_on_grid = tocsin_sound_only_repeats(sounds, sound);
    return at->is_on_grid ? tocsin_point_find_frame(sounds, sound, when, &at->frame) : TOCSIN_OK;
}

/* `lead_id` names the lead of the point, which a limit may have stopped since it was found. */
static void part(tocsin_sounds *sounds, tocsin_sound_state *sound, const parting *at, tocsin_voice_id lead_id,
                 float fade_seconds) {
    const int64_t fade_frames = tocsin_time_frames(sounds->time, fade_seconds);
    tocsin_pick *lead = tocsin_pick_of(tocsin_voices_find(sounds->voices, lead_id));
    if (lead && tocsin_pick_is_active(sounds, lead))
        tocsin_stop_at_point(sounds, lead, tocsin_point_seconds(&at->point), fade_frames);
    else if (at->is_on_grid && at->frame > sounds->time->now)
        tocsin_stop_at_frame(sounds, sound, at->frame, fade_frames);
    else
        tocsin_targets_stop_sound(sounds, sound, TOCSIN_CLAMP(at->frame, sounds->time->now, TOCSIN_LAST_FRAME),
                                  fade_frames);
    tocsin_sounds_settle(sounds);
}

static tocsin_voice_id lead_id_of(const parting *at) {
    return at->point.lead ? tocsin_voice_id_of(&at->point.lead->voice) : (tocsin_voice_id){0};
}

/* ---- Requests ---- */

/* Has `start` put a sound's entry on the point; or, for a change that waits for none, its first frame. Returns why the
 * sound was refused, or TOCSIN_REASON_NONE. */
static tocsin_reason start_at(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_music_request *request,
                              const parting *at, tocsin_start start) {
    const tocsin_voice_timing within = start.timing;
    const bool has_point = at->point.lead && !tocsin_point_has_passed(sounds, &at->point);
    if (has_point && !tocsin_point_lock(sounds, &at->point, sound, false, &start))
        return tocsin_sounds_refuse(sounds, sound, TOCSIN_REASON_MEMORY);
    const bool is_lined_up = !is_at_once(request->when) && (has_point || at->is_on_grid);
    start.timing.by_entry = start.via ? is_lined_up : within.by_entry || (is_lined_up && start.offset_seconds == 0);
    start.timing.seconds += has_point && !start.via ? within.seconds : 0;
    if (at->is_on_grid && is_lined_up && at->frame > sounds->time->now) {
        /* A voice stands still until its frame, so the pickup's time must be taken from the wait. */
        const int64_t frames =
            TOCSIN_MIN(tocsin_time_frames(sounds->time, request->pickup_seconds), at->frame - sounds->time->now);
        start.timing.frame -= frames;
        start.timing.seconds -= (double)frames / sounds->time->rate_hz;
    }
    return tocsin_sounds_start(sounds, sound, &start);
}

/* The point at which the present track gives way, or else where it is now; its `lead` is NULL if it has none. */
static tocsin_point place_of(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const parting *at) {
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
                               const tocsin_music_request *request, const parting *at, const tocsin_point *place) {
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
    start.timing.seconds = fmin(seconds, 0);
    start.resumed_path_id = last ? last->path_id : 0;
    start.resumed_choice = last ? last->choice_index : 0;
    return start;
}

/* Drops what a request has made and not started. A track's drop stands for its stinger's too. */
static void abandon(const tocsin_music *music, const tocsin_music_request *request, tocsin_reason reason) {
    const tocsin_sound made[] = {request->track, request->stinger};
    for (size_t i = 0; i < TOCSIN_COUNT(made); i++) {
        tocsin_sound_state *sound = find(music, made[i]);
        if (!sound || sound->phase != TOCSIN_SOUND_MADE)
            continue;
        if (i && request->track.id && !find(music, request->track))
            tocsin_sounds_withdraw(music->sounds, sound);
        else
            tocsin_sounds_refuse(music->sounds, sound, reason);
    }
}

/* An older track may still be playing up to a later frame than this change's. */
static void part_all(tocsin_music *music, size_t count, tocsin_sound present, const parting *at,
                     tocsin_voice_id lead_id, float fade_seconds, tocsin_fade_use use) {
    for (size_t i = 0; i < count; i++) {
        tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = track->phase == TOCSIN_TRACK_GONE ? NULL : find(music, track->sound);
        if (!sound)
            continue;
        set_phase(track, TOCSIN_TRACK_LEAVING);
        tocsin_stop_set_use(music->sounds, sound, use);
        if (track->sound.id == present.id)
            part(music->sounds, sound, at, lead_id, fade_seconds);
        else if (!lead_id.serial && at->frame < sound->root.stop_frame)
            part(music->sounds, sound, &(parting){.frame = at->frame}, lead_id, fade_seconds);
    }
}

static void change_at(tocsin_music *music, const tocsin_music_request *request, const parting *at) {
    tocsin_sounds *sounds = music->sounds;
    const tocsin_sound present = present_track(music);
    const tocsin_voice_id lead_id = lead_id_of(at);
    const size_t old_count = music->tracks.count;
    tocsin_sound_state *track = find(music, request->track);
    const tocsin_fade_use use = fade_use(request, track && find(music, present));
    const bool has_rules = tocsin_bank_has_transitions(sounds->plans.bank);
    const tocsin_point place = has_rules ? place_of(sounds, find(music, present), at) : (tocsin_point){0};
    tocsin_start start = track ? plan_start(music, track, request, at, &place) : (tocsin_start){0};
    start.fade_in_use = (uint8_t)use;
    /* A limit may take the old track as the new one starts. A note for music that then plays on does no harm. */
    if (place.lead)
        tocsin_bookmarks_note(sounds, &music->bookmarks, &place);
    set_waiting_yielding(music, true);
    const tocsin_reason refusal = track ? start_at(sounds, track, request, at, start) : TOCSIN_REASON_NONE;
    set_waiting_yielding(music, false);
    /* A group that has no file for the conditions is a way to ask for silence. */
    if (refusal && refusal != TOCSIN_REASON_NO_FILE) {
        abandon(music, request, refusal);
        return;
    }
    call_off_waiting(music);
    if (track && !refusal)
        add_track(music, track, false);
    tocsin_sound_state *stinger = find(music, request->stinger);
    if (stinger && lead_id.serial && !tocsin_voices_find(sounds->voices, lead_id))
        abandon(music, request, TOCSIN_REASON_EXPIRED);
    else if (stinger && !start_at(sounds, stinger, request, at, tocsin_start_at(sounds, at->frame)))
        add_track(music, stinger, true);
    part_all(music, old_count, present, at, lead_id, request->fade_seconds, use);
}

static tocsin_sound_state *subject_of(const tocsin_music *music, const tocsin_music_request *request) {
    return find(music, request->stopped.id ? request->stopped : present_track(music));
}

static bool must_wait(const tocsin_music *music, const tocsin_music_request *request) {
    const tocsin_sound_state *sound = subject_of(music, request);
    return sound && needs_point(request) && !music->sounds->may_wait &&
           (sound->phase == TOCSIN_SOUND_MADE || tocsin_points_must_wait(music->sounds, sound, request->when.sync));
}

static void run(tocsin_music *music, const tocsin_music_request *request, const parting *at) {
    tocsin_sound_state *stopped = find(music, request->stopped);
    if (!request->stopped.id)
        change_at(music, request, at);
    else if (stopped)
        part(music->sounds, stopped, at, lead_id_of(at), request->fade_seconds);
}

static bool reserve_tracks(tocsin_music *music) {
    return TOCSIN_RESERVE(music->sounds->context, music->tracks, music->tracks.count + 2 * (music->put_off.count + 1));
}

static void drop_put_off(tocsin_music *music, size_t index) {
    tocsin_free(music->sounds->context, music->put_off.items[index].when.cue);
    for (size_t i = index + 1; i < music->put_off.count; i++)
        music->put_off.items[i - 1] = music->put_off.items[i];
    music->put_off.count--;
}

/* A later change of music goes over those that were put off. */
static void call_off_put_off(tocsin_music *music) {
    for (size_t i = music->put_off.count; i--;) {
        if (music->put_off.items[i].stopped.id)
            continue;
        abandon(music, &music->put_off.items[i], TOCSIN_REASON_STOPPED);
        drop_put_off(music, i);
    }
}

tocsin_music_request *tocsin_music_keep_request(tocsin_music *music, tocsin_music_request request, const char *cue) {
    const tocsin_context *context = music->sounds->context;
    request.when.cue = cue ? tocsin_copy_text(context, cue) : NULL;
    if ((!cue || request.when.cue) && reserve_tracks(music) && TOCSIN_PUSH(context, music->put_off, request))
        return &music->put_off.items[music->put_off.count - 1];
    tocsin_free(context, request.when.cue);
    return NULL;
}

static tocsin_result put_off(tocsin_music *music, tocsin_music_request request) {
    if (tocsin_music_keep_request(music, request, request.when.cue))
        return TOCSIN_OK;
    abandon(music, &request, TOCSIN_REASON_MEMORY);
    return tocsin_fail_memory(music->sounds->context);
}

/* False, having dropped both, if there is no memory. */
static bool make_sounds(tocsin_music *music, const tocsin_sound_request *track, const tocsin_sound_request *stinger,
                        tocsin_music_request *request) {
    const tocsin_sound_state *made = track ? tocsin_sounds_make(music->sounds, track) : NULL;
    request->track.id = made ? made->id : 0;
    made = stinger && (made || !track) ? tocsin_sounds_make(music->sounds, stinger) : NULL;
    request->stinger.id = made ? made->id : 0;
    if ((!track || request->track.id) && (!stinger || request->stinger.id))
        return true;
    abandon(music, request, TOCSIN_REASON_MEMORY);
    return false;
}

/* ---- Transitions ---- */

static uint64_t state_of(const tocsin_sound_state *sound) {
    return sound ? sound->root.plan->group->id : TOCSIN_STATE_SILENCE;
}

/* Whether the mixer may reach its point before it hears of anything that is asked for now. */
static bool is_committed(const tocsin_music *music, const tocsin_sound_state *sound) {
    const tocsin_time *time = music->sounds->time;
    const int64_t frames = tocsin_time_frames(time, LEAST_NOTICE_SECONDS) + 2 * time->cadence.interval_frames;
    return sound->extra && sound->extra->stop_point.is_set && !is_before_point(music, sound, frames);
}

/* A change that can no longer be called off counts as made. */
static void commit(tocsin_music *music) {
    const tocsin_sound_state *sound = find(music, present_track(music));
    for (size_t i = 0; sound && is_committed(music, sound) && i < music->tracks.count; i++)
        if (music->tracks.items[i].phase == TOCSIN_TRACK_WAITING)
            set_phase(&music->tracks.items[i],
                      music->tracks.items[i].is_stinger ? TOCSIN_TRACK_GONE : TOCSIN_TRACK_CURRENT);
}

/* The track that is playing and has yet to give way; or NULL. */
static tocsin_sound_state *playing_track(const tocsin_music *music) {
    tocsin_sound_state *sound = find(music, present_track(music));
    return sound && sound->root.stop_frame > music->sounds->time->now && !is_committed(music, sound) ? sound : NULL;
}

/* A scene gives each line's frame, and a lead time that reaches it. */
static bool follows_rules(const tocsin_music *music, const tocsin_music_desc *desc) {
    return tocsin_bank_has_transitions(music->sounds->plans.bank) && desc->when.sync == TOCSIN_SYNC_AUTO &&
           desc->crossfade_seconds == 0 &&
           (desc->play.frame <= music->sounds->time->now || desc->when.lead_seconds > 0);
}

static void catch_up(tocsin_music *music, const tocsin_music_desc *desc) {
    advance(music);
    if (follows_rules(music, desc))
        commit(music);
}

static const tocsin_transition *find_rule(const tocsin_music *music, const tocsin_sound_request *track,
                                          const tocsin_music_desc *desc) {
    return follows_rules(music, desc)
               ? tocsin_bank_find_transition(music->sounds->plans.bank, state_of(playing_track(music)),
                                             track ? track->plan->group->id : TOCSIN_STATE_SILENCE)
               : NULL;
}

const char *tocsin_music_stinger(tocsin_music *music, const tocsin_sound_request *track,
                                 const tocsin_music_desc *desc) {
    catch_up(music, desc);
    const tocsin_transition *rule = desc->stinger ? NULL : find_rule(music, track, desc);
    /* On the way to silence there is no track for a segment to be a part of. */
    const tocsin_group *group = !rule ? NULL : !track && rule->via ? rule->via : rule->stinger;
    return group ? group->name : desc->stinger;
}

/* False if there is no memory. */
static bool take_rule(const tocsin_music *music, const tocsin_transition *rule, bool has_track,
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
            return find(music, music->put_off.items[i].track);
    for (size_t i = music->tracks.count; i--;) {
        const tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = find(music, track->sound);
        if (!track->is_stinger)
            return sound && !(sound->extra && sound->extra->stop_point.is_set) ? sound : NULL;
    }
    return NULL;
}

/* Calls off a change away from the present track. */
static void stay(tocsin_music *music, tocsin_sound_state *sound) {
    tocsin_sounds *sounds = music->sounds;
    call_off_put_off(music);
    call_off_waiting(music);
    if (sound->extra && sound->extra->stop_point.is_set)
        tocsin_stop_point_call_off(sounds, sound);
    tocsin_stop_set_use(sounds, sound, TOCSIN_FADE_AS_WRITTEN);
    for (size_t i = 0; i < music->tracks.count; i++)
        if (music->tracks.items[i].sound.id == sound->id && music->tracks.items[i].phase == TOCSIN_TRACK_LEAVING)
            set_phase(&music->tracks.items[i], TOCSIN_TRACK_CURRENT);
    tocsin_sounds_settle(sounds);
}

/* A game may name its state at every frame. Gives the handle if the music is in that state or on its way there, or can
 * stay there; and otherwise 0. */
static tocsin_sound keep_state(tocsin_music *music, const tocsin_sound_request *track, const tocsin_music_desc *desc) {
    const tocsin_bank *bank = music->sounds->plans.bank;
    if (!track || !follows_rules(music, desc) || desc->stinger || desc->play.offset_seconds != 0 ||
        !tocsin_bank_has_state(bank, track->plan->group->id))
        return (tocsin_sound){0};
    tocsin_sound_state *playing = playing_track(music), *coming = coming_track(music);
    const bool restarts = tocsin_bank_find_transition(bank, track->plan->group->id, track->plan->group->id);
    if (is_same_play(coming, track) && (coming != playing || !restarts))
        return (tocsin_sound){coming->id};
    if (restarts || !is_same_play(playing, track))
        return (tocsin_sound){0};
    stay(music, playing);
    return (tocsin_sound){playing->id};
}

/* ---- The calls ---- */

tocsin_result tocsin_music_change(tocsin_music *music, const tocsin_sound_request *track,
                                  const tocsin_sound_request *stinger, const tocsin_music_desc *desc,
                                  tocsin_sound *handle) {
    tocsin_sounds *sounds = music->sounds;
    tocsin_music_request request = {.when = desc->when,
                                    .fade_seconds = desc->crossfade_seconds,
                                    .fade_in_seconds = desc->crossfade_seconds,
                                    .fade_shape = TOCSIN_FADE_AUTO,
                                    .frame = desc->play.frame,
                                    .offset_seconds = desc->play.offset_seconds};
    catch_up(music, desc);
    *handle = keep_state(music, track, desc);
    if (handle->id)
        return TOCSIN_OK;
    const tocsin_transition *rule = find_rule(music, track, desc);
    if (rule && !take_rule(music, rule, track != NULL, &request))
        return tocsin_fail_memory(sounds->context);
    request.pickup_seconds = (float)fmin(pickup_seconds(music, &request, track, stinger), TOCSIN_LONGEST_LEAD_SECONDS);
    const bool waits = must_wait(music, &request);
    parting at;
    tocsin_result result = waits ? TOCSIN_OK : find_parting(sounds, subject_of(music, &request), &request, &at);
    if (result != TOCSIN_OK)
        return result;
    const size_t first_event = sounds->events->waiting.count;
    if (!reserve_tracks(music))
        return tocsin_fail_memory(sounds->context);
    if (!make_sounds(music, track, stinger, &request))
        result = TOCSIN_ERROR_MEMORY;
    else if (waits)
        result = put_off(music, request);
    else
        run(music, &request, &at);
    *handle = find(music, request.track) ? request.track : (tocsin_sound){0};
    if (!waits && result == TOCSIN_OK && (handle->id || !track))
        call_off_put_off(music);
    if (!handle->id)
        tocsin_events_disown(sounds->events, first_event, request.track);
    if (!find(music, request.stinger))
        tocsin_events_disown(sounds->events, first_event, request.stinger);
    return result;
}

tocsin_result tocsin_music_stop_when(tocsin_music *music, tocsin_sound sound, tocsin_when when, float fade_seconds) {
    const tocsin_music_request request = {
        .stopped = sound, .when = when, .fade_seconds = fade_seconds, .frame = TOCSIN_NOW};
    if (!find(music, sound))
        return TOCSIN_OK;
    if (must_wait(music, &request))
        return put_off(music, request);
    parting at;
    const tocsin_result result = find_parting(music->sounds, find(music, sound), &request, &at);
    if (result == TOCSIN_OK)
        run(music, &request, &at);
    return result;
}

static bool get_beat(const tocsin_music *music, tocsin_sound sound, int64_t frame, tocsin_beat *beat) {
    const tocsin_sound_state *state = tocsin_sounds_find(music->sounds, sound.id);
    tocsin_playhead playhead;
    if (!state || !tocsin_playhead_get(music->sounds, state, frame, &playhead) ||
        !tocsin_playhead_beat(&playhead, beat))
        return false;
    beat->sound = sound;
    return true;
}

bool tocsin_music_get_beat(const tocsin_music *music, tocsin_sound sound, int64_t frame, tocsin_beat *beat) {
    if (sound.id)
        return get_beat(music, sound, frame, beat);
    for (size_t i = music->tracks.count; i--;)
        if (!music->tracks.items[i].is_stinger && get_beat(music, music->tracks.items[i].sound, frame, beat))
            return true;
    return get_beat(music, music->previous, frame, beat);
}

static void hurry_start(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (!sound || !tocsin_sound_is_deferred(sound))
        return;
    tocsin_start_deferred(sounds, sound);
    tocsin_sounds_settle(sounds);
}

/* Runs the requests that were put off, in order, as far as they need not wait; or all of them, with `waits`. */
static void run_put_off(tocsin_music *music, bool waits) {
    advance(music);
    for (size_t i = 0; i < music->put_off.count;) {
        const tocsin_music_request *request = &music->put_off.items[i];
        if (!waits && must_wait(music, request)) {
            i++;
            continue;
        }
        parting at;
        hurry_start(music->sounds, waits ? subject_of(music, request) : NULL);
        if (find_parting(music->sounds, subject_of(music, request), request, &at) == TOCSIN_OK)
            run(music, request, &at);
        else
            abandon(music, request, TOCSIN_REASON_INVALID);
        drop_put_off(music, i);
        advance(music);
    }
}

void tocsin_music_hurry(tocsin_music *music, tocsin_sound sound) {
    const tocsin_sound_state *state = find(music, sound);
    if (state && state->phase == TOCSIN_SOUND_MADE)
        run_put_off(music, true);
    hurry_start(music->sounds, find(music, sound));
}

void tocsin_music_update(tocsin_music *music) {
    run_put_off(music, false);
}
