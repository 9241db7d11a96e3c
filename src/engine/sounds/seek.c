#include "engine/sounds/seek.h"

#include "engine/sounds/joins.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/voices/position.h"

#include <math.h>

typedef struct move {
    int64_t frame;
    const tocsin_bus_state *bus;
    uint32_t play; /* voices with a later serial than this have been moved already */
    bool has_failed;
} move;

static tocsin_pick *move_pick(tocsin_sounds *sounds, move *moving, tocsin_pick *pick, tocsin_voice_timing timing,
                              double own_seconds);

/* A voice that has been moved. */
typedef struct moved_leader {
    uint32_t old_serial;
    tocsin_voice_id id;
    double own_seconds;
    double rewound_seconds; /* how much of its own time its passes of the loop had taken */
    double exit_seconds;    /* INFINITY while that is unknown */
} moved_leader;

static void move_followers(tocsin_sounds *sounds, move *moving, const tocsin_sound_state *sound,
                           const moved_leader *leader) {
    TOCSIN_EACH_PICK (tocsin_pick, follower, sound) {
        tocsin_voice_timing timing = follower->voice.extra->timing;
        if (timing.leader.serial != leader->old_serial || !tocsin_pick_is_active(sounds, follower))
            continue;
        timing.leader = leader->id;
        timing.seconds += timing.follows_end ? 0 : leader->rewound_seconds;
        const double lag_seconds = timing.follows_end ? leader->exit_seconds : -leader->rewound_seconds;
        move_pick(sounds, moving, follower, timing,
                  leader->own_seconds - lag_seconds + tocsin_voice_timing_seconds(&follower->voice));
    }
}

/* `own_seconds` is the own time that the timing comes to, for a stream to start from. Returns the replacement, or NULL.
 */
static tocsin_pick *move_pick(tocsin_sounds *sounds, move *moving, tocsin_pick *pick, tocsin_voice_timing timing,
                              double own_seconds) {
    const tocsin_voice_state *voice = &pick->voice;
    const tocsin_sample_source *source = voice->source;
    const tocsin_sound_state *sound = tocsin_sound_of(voice->group);
    int64_t passes = 0;
    double rewound_seconds = 0;
    /* The pass that it is in depends on where its loop is. */
    if (pick->passes != 1 && sounds->may_wait)
        tocsin_samples_wait(sounds->assets, voice->source);
    if ((!timing.leader.serial || (timing.follows_end && voice->has_begun)) && tocsin_samples_describe(source)) {
        passes = tocsin_extent_pass(&source->extent, (int64_t)tocsin_voices_position(sounds->voices, voice));
        rewound_seconds =
            (double)(passes * tocsin_extent_loop_frames(&source->extent)) / source->rate_hz / voice->pitch;
    }
    const tocsin_replacement how = {.play = moving->play,
                                    .passes = pick->passes ? pick->passes - (uint32_t)passes : 0,
                                    .frame = moving->frame,
                                    .timing = &timing,
                                    .rewound_seconds = rewound_seconds,
                                    .start_seconds = fmax(own_seconds, 0) * voice->pitch};
    const double exit_seconds = tocsin_samples_describe(source) ? tocsin_voice_exit_seconds(voice) : INFINITY;
    tocsin_pick *replacement = tocsin_pick_replace(sounds, pick, &how);
    moving->has_failed |= !replacement;
    if (!replacement)
        return NULL;
    replacement->passes_before += passes;
    const moved_leader leader = {voice->serial, tocsin_voice_id_of(&replacement->voice), own_seconds, rewound_seconds,
                                 exit_seconds - rewound_seconds};
    move_followers(sounds, moving, sound, &leader);
    for (tocsin_voice_group *follower = NULL; (follower = tocsin_group_next_follower(&sound->group, follower));)
        move_followers(sounds, moving, tocsin_sound_of(follower), &leader);
    return replacement;
}

/* One that follows a track of a playlist moves with that, a stop sound still waits for its stop, and what a layer with
 * `every` has triggered plays on. */
static bool is_moved(const tocsin_sounds *sounds, const move *moving, const tocsin_pick *pick) {
    const tocsin_pick *leader = tocsin_pick_of(tocsin_voices_find(sounds->voices, pick->voice.extra->timing.leader));
    const bool is_waiting =
        !pick->voice.has_begun && (pick->role == TOCSIN_ROLE_STOP || (leader && leader->role != TOCSIN_ROLE_START));
    return (int32_t)(pick->voice.serial - moving->play) < 0 && tocsin_pick_is_active(sounds, pick) && !is_waiting &&
           pick->role != TOCSIN_ROLE_REPEAT && (!moving->bus || tocsin_bus_is_under(pick->voice.bus, moving->bus));
}

/* Stems are lined up at their entries. `pick` may be NULL. */
static double entry_seconds(const tocsin_pick *pick) {
    return pick ? tocsin_voice_entry_seconds(&pick->voice) : 0;
}

/* Moves a pick so that its lead, which has that delay, is `seconds` into its file. */
static tocsin_pick *move_to(tocsin_sounds *sounds, move *moving, tocsin_pick *pick, double seconds,
                            double lead_delay_seconds) {
    const tocsin_voice_timing *old = &pick->voice.extra->timing;
    const tocsin_pick *intro = tocsin_pick_of(tocsin_voices_find(sounds->voices, old->leader));
    /* One that is scheduled for later still starts then. */
    const tocsin_voice_state *first = intro && intro->role == TOCSIN_ROLE_START ? &intro->voice : &pick->voice;
    const int64_t frame = TOCSIN_MAX(first->has_begun ? TOCSIN_NOW : first->extra->timing.frame, moving->frame);
    const tocsin_voice_timing timing = {.frame = frame > sounds->time->now ? frame : TOCSIN_NOW,
                                        .seconds =
                                            seconds / pick->voice.pitch + lead_delay_seconds - old->delay_seconds,
                                        .delay_seconds = old->delay_seconds};
    return move_pick(sounds, moving, pick, timing, timing.seconds);
}

static void stop_intro(tocsin_sounds *sounds, const tocsin_sound_state *sound, const move *moving) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->role == TOCSIN_ROLE_START && is_moved(sounds, moving, pick))
            tocsin_pick_stop(sounds, pick, moving->frame, 1, TOCSIN_REASON_NONE);
}

/* `seconds` are those of the lead's file. */
static void seek_in_layers(tocsin_sounds *sounds, tocsin_sound_state *sound, move *moving, tocsin_start start,
                           double seconds) {
    const tocsin_pick *lead = tocsin_sound_lead(sounds, sound);
    const double lead_delay_seconds = lead ? lead->voice.extra->timing.delay_seconds : 0;
    const double lead_entry_seconds = entry_seconds(lead);
    const bool is_in_list = lead && tocsin_pick_is_track(lead);
    const int64_t passes_before = lead ? lead->passes_before : 0;
    bool has_begun = false;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        /* The tail of the track before rings on, and the next track moves with the one that it follows. */
        const bool is_other_track = is_in_list && tocsin_pick_is_track(pick) && pick->passes_before != passes_before;
        if (pick->role == TOCSIN_ROLE_START || is_other_track || !is_moved(sounds, moving, pick))
            continue;
        has_begun |= pick->role == TOCSIN_ROLE_MAIN && pick->voice.has_begun;
        const bool is_staggered = pick->instance->plan->is_staggered;
        move_to(sounds, moving, pick, seconds,
                lead_delay_seconds + (is_staggered ? entry_seconds(pick) - lead_entry_seconds : 0));
    }
    stop_intro(sounds, sound, moving);
    /* A shorter layer may have ended. */
    start.offset_seconds = seconds;
    start.timing.by_entry = lead && lead->instance->plan->is_staggered;
    start.timing.seconds = lead_delay_seconds - (start.timing.by_entry ? lead_entry_seconds : 0);
    start.passes_before = is_in_list ? passes_before : 0;
    if (has_begun && !moving->bus)
        tocsin_start_missing_layers(sounds, sound, &start, false);
}

/* Returns the start sound's first pick as it will be at the new place, or NULL. One that is over is played again. */
static const tocsin_pick *move_intro(tocsin_sounds *sounds, tocsin_sound_state *sound, move *moving, tocsin_start start,
                                     double seconds) {
    const tocsin_pick *old = tocsin_sound_intro_lead(sounds, sound), *intro = NULL;
    if (!old) {
        stop_intro(sounds, sound, moving);
        start.offset_seconds = seconds;
        return sound->root.plan->has_start_sound ? tocsin_start_intro(sounds, sound, &sound->root, &start) : NULL;
    }
    const double delay_seconds = old->voice.extra->timing.delay_seconds;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (pick->role != TOCSIN_ROLE_START || !is_moved(sounds, moving, pick))
            continue;
        const tocsin_pick *moved = move_to(sounds, moving, pick, seconds, delay_seconds);
        intro = pick == old ? moved : intro;
    }
    return intro;
}

static void seek_in_intro(tocsin_sounds *sounds, tocsin_sound_state *sound, move *moving, tocsin_start start,
                          double seconds) {
    const tocsin_pick *intro = move_intro(sounds, sound, moving, start, seconds);
    if (!intro) {
        seek_in_layers(sounds, sound, moving, start, 0);
        return;
    }
    start.timing = (tocsin_voice_timing){.frame = TOCSIN_NOW,
                                         .leader = tocsin_voice_id_of(&intro->voice),
                                         .follows_end = true,
                                         .by_entry = tocsin_group_has_entry(sound->root.plan->group)};
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (pick->role != TOCSIN_ROLE_MAIN || !is_moved(sounds, moving, pick))
            continue;
        tocsin_voice_timing timing = start.timing;
        timing.delay_seconds = pick->voice.extra->timing.delay_seconds;
        timing.seconds = -timing.delay_seconds;
        move_pick(sounds, moving, pick, timing, 0);
    }
    if (tocsin_sound_is_heard(sound) && !moving->bus)
        tocsin_start_missing_layers(sounds, sound, &start, false);
}

/* False if it is still loading, and so the seek must wait. */
static bool get_intro_seconds(tocsin_sounds *sounds, const tocsin_sound_state *sound, double *seconds) {
    const tocsin_pick *lead = tocsin_sound_lead(sounds, sound);
    *seconds = 0;
    if (!sound->extra || (lead && !tocsin_pick_follows_intro(lead)))
        return true;
    if (sounds->may_wait)
        tocsin_sound_wait_for_intro(sounds, sound);
    if (tocsin_sound_is_deferred(sound) || !tocsin_sound_intro_seconds(sound, seconds))
        return false;
    sound->extra->intro_seconds = *seconds;
    return true;
}

bool tocsin_sound_seek(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_bus_state *bus, double seconds,
                       int64_t frame) {
    if (sound->phase == TOCSIN_SOUND_QUEUED)
        sound->extra->offset_seconds = seconds;
    if (sound->is_pushed || tocsin_group_leader(&sound->group))
        return true;
    double intro_seconds = 0;
    const bool must_wait = !get_intro_seconds(sounds, sound, &intro_seconds);
    tocsin_deferred *deferred = must_wait      ? tocsin_sound_defer(sounds, sound)
                                : sound->extra ? sound->extra->deferred
                                               : NULL;
    if (deferred) {
        deferred->has_seek = must_wait;
        deferred->seek_seconds = seconds;
        deferred->seek_frame = frame;
        deferred->seek_bus = bus;
    }
    if (must_wait)
        return deferred != NULL;
    const tocsin_start start = tocsin_start_at(sounds, frame > sounds->time->now ? frame : TOCSIN_NOW);
    move moving = {frame, bus, start.play, false};
    if (seconds < intro_seconds && sound->root.stop_frame > frame &&
        (!bus || tocsin_bus_is_under(sound->root.plan->bus, bus)))
        seek_in_intro(sounds, sound, &moving, start, seconds);
    else
        seek_in_layers(sounds, sound, &moving, start, fmax(seconds - intro_seconds, 0));
    return !moving.has_failed;
}
