#include "engine/music/music.h"

#include "engine/music/points.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop_point.h"
#include "engine/sounds/targets.h"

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
}

static tocsin_sound_state *find(const tocsin_music *music, tocsin_sound sound) {
    return tocsin_sounds_find_live(music->sounds, sound.id);
}

/* ---- The tracks ---- */

static void set_phase(tocsin_track *track, tocsin_track_phase phase) {
    static const uint8_t may_follow[] = {
        [TOCSIN_TRACK_CURRENT] = 1 << TOCSIN_TRACK_WAITING,
        [TOCSIN_TRACK_LEAVING] = 1 << TOCSIN_TRACK_CURRENT | 1 << TOCSIN_TRACK_LEAVING,
        [TOCSIN_TRACK_GONE] = 1 << TOCSIN_TRACK_WAITING | 1 << TOCSIN_TRACK_CURRENT | 1 << TOCSIN_TRACK_LEAVING,
    };
    TOCSIN_ASSERT(may_follow[phase] >> track->phase & 1);
    track->phase = phase;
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
        /* One that the game is fading out by its handle is still the music, so a change may cut the fade short. */
        const bool is_stopped = sound && sound->root.stop_frame <= music->sounds->time->now &&
                                !(track->phase == TOCSIN_TRACK_CURRENT && tocsin_sound_is_heard(sound));
        if (!sound || is_stopped || (track->is_stinger && is_due) ||
            (has_successor && track->phase == TOCSIN_TRACK_LEAVING && sound->root.stop_frame == TOCSIN_NEVER))
            set_phase(track, TOCSIN_TRACK_GONE);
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
static void add_track(tocsin_music *music, const tocsin_sound_state *sound, bool is_stinger) {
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

static bool is_immediate(tocsin_when when) {
    return when.sync == TOCSIN_SYNC_NOW && when.lead_seconds == 0;
}

/* `sound` may be NULL. */
static tocsin_result find_parting(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                  const tocsin_music_request *request, parting *at) {
    *at = (parting){.frame = request->frame};
    if (!sound || is_immediate(request->when))
        return TOCSIN_OK;
    tocsin_pick *lead = tocsin_points_lead(sounds, sound);
    if (lead)
        return tocsin_point_find(sounds, lead, request->when, (tocsin_cue_filter){0}, true, &at->point);
    at->is_on_grid = tocsin_sound_only_repeats(sounds, sound);
    return at->is_on_grid ? tocsin_point_find_frame(sounds, sound, request->when, &at->frame) : TOCSIN_OK;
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

/* Returns why the sound was refused, or TOCSIN_REASON_NONE. */
static tocsin_reason start_at(tocsin_sounds *sounds, tocsin_sound_state *sound, const parting *at,
                              float fade_in_seconds, double offset_seconds) {
    tocsin_start start = tocsin_start_at(sounds, at->frame);
    start.fade_in_seconds = fade_in_seconds;
    start.offset_seconds = offset_seconds;
    if (at->point.lead && !tocsin_point_lock(sounds, &at->point, sound, false, &start))
        return tocsin_sounds_refuse(sounds, sound, TOCSIN_REASON_MEMORY);
    return tocsin_sounds_start(sounds, sound, &start);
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
                     tocsin_voice_id lead_id, float fade_seconds) {
    for (size_t i = 0; i < count; i++) {
        tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = track->phase == TOCSIN_TRACK_GONE ? NULL : find(music, track->sound);
        if (!sound)
            continue;
        set_phase(track, TOCSIN_TRACK_LEAVING);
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
    set_waiting_yielding(music, true);
    const tocsin_reason refusal =
        track ? start_at(sounds, track, at, request->fade_seconds, request->offset_seconds) : TOCSIN_REASON_NONE;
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
    else if (stinger && !start_at(sounds, stinger, at, 0, 0))
        add_track(music, stinger, true);
    part_all(music, old_count, present, at, lead_id, request->fade_seconds);
}

static tocsin_sound_state *subject_of(const tocsin_music *music, const tocsin_music_request *request) {
    return find(music, request->stopped.id ? request->stopped : present_track(music));
}

static bool must_wait(const tocsin_music *music, const tocsin_music_request *request) {
    const tocsin_sound_state *sound = subject_of(music, request);
    return sound && !is_immediate(request->when) && !music->sounds->may_wait &&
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

tocsin_result tocsin_music_change(tocsin_music *music, const tocsin_sound_request *track,
                                  const tocsin_sound_request *stinger, const tocsin_music_desc *desc,
                                  tocsin_sound *handle) {
    tocsin_sounds *sounds = music->sounds;
    tocsin_music_request request = {.when = desc->when,
                                    .fade_seconds = desc->crossfade_seconds,
                                    .frame = desc->play.frame,
                                    .offset_seconds = desc->play.offset_seconds};
    advance(music);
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
