/* A seek replaces each track by an heir at the new place, and the two cross-fade. What follows a track moves with it.
 */
#include "engine/control.h"
#include "engine/play.h"

#include <math.h>

typedef struct move {
    int64_t frame;
    uint32_t play;
    uint32_t serial; /* tracks after this one are heirs */
    bool failed;
} move;

static bool follows(const tocsin_track *follower, const tocsin_track *track) {
    return follower->timing.leader == track && follower->timing.leader_serial == track->serial;
}

static void repoint(const tocsin_sound_state *sound, const tocsin_track *track, tocsin_track *heir) {
    TOCSIN_EACH (tocsin_track, follower, of_sound, &sound->tracks) {
        if (follows(follower, track) && !follower->is_fresh) {
            follower->timing.leader = heir;
            follower->timing.leader_serial = heir->serial;
        }
    }
}

void tocsin_track_pass_followers(const tocsin_track *track, tocsin_track *heir) {
    repoint(track->sound, track, heir);
    TOCSIN_EACH (const tocsin_sound_state, guest, of_host, &track->sound->guests)
        repoint(guest, track, heir);
}

static void move_track(tocsin_engine *engine, move *moving, tocsin_track *track, tocsin_timing timing,
                       double own_seconds);

/* `rewound_seconds` is how much of the leader's own time its passes of the loop had taken. */
static void move_followers(tocsin_engine *engine, move *moving, tocsin_sound_state *sound, const tocsin_track *track,
                           tocsin_track *heir, double own_seconds, double rewound_seconds) {
    TOCSIN_EACH (tocsin_track, follower, of_sound, &sound->tracks) {
        if (!follows(follower, track) || !tocsin_track_is_active(engine, follower))
            continue;
        tocsin_timing timing = follower->timing;
        timing.leader = heir;
        timing.leader_serial = heir->serial;
        timing.seconds += timing.follows_end ? 0 : rewound_seconds;
        move_track(engine, moving, follower, timing, timing.follows_end ? 0 : own_seconds + timing.seconds);
    }
}

/* The heir then takes over from the track that sounds at `frame`. */
static void call_off_later_seeks(tocsin_engine *engine, tocsin_track *heir, int64_t frame) {
    while (tocsin_track_is(heir->replaced, heir->replaced_serial) && heir->replaced->seek_frame > frame) {
        tocsin_track *later = heir->replaced;
        heir->replaced = later->replaced;
        heir->replaced_serial = later->replaced_serial;
        later->replaced = NULL;
        tocsin_track_stop(engine, later, &(tocsin_halt){.frame = engine->time.now, .fade_frames = 1});
    }
}

/* `own_seconds` is the own time that the timing comes to, for a stream to start from. */
static void move_track(tocsin_engine *engine, move *moving, tocsin_track *track, tocsin_timing timing,
                       double own_seconds) {
    const tocsin_sample_source *source = track->source;
    int64_t passes = 0;
    double rewound_seconds = 0;
    if (!timing.leader && TOCSIN_LOAD(&source->state) == TOCSIN_SAMPLES_READY) {
        passes = tocsin_extent_pass(&source->extent, (int64_t)tocsin_track_position(engine, track));
        rewound_seconds =
            (double)(passes * tocsin_extent_loop_frames(&source->extent)) / source->rate_hz / track->pitch;
    }
    tocsin_track *heir = tocsin_track_make_heir(engine, track, moving->play, moving->frame);
    if (!heir) {
        moving->failed = true;
        return;
    }
    call_off_later_seeks(engine, heir, moving->frame);
    heir->seek_frame = moving->frame;
    heir->is_started |= !timing.leader && timing.frame > TOCSIN_MAX(track->due_frame, engine->time.now);
    heir->timing = timing;
    heir->keeps_time = false;
    heir->passes_before += passes;
    heir->stop_seconds -= rewound_seconds;
    if (!timing.leader)
        heir->due_frame = timing.frame == TOCSIN_NOW ? engine->time.now : timing.frame;
    tocsin_track_open(engine, heir, fmax(own_seconds, 0) * heir->pitch);
    move_followers(engine, moving, track->sound, track, heir, own_seconds, rewound_seconds);
    TOCSIN_EACH (tocsin_sound_state, guest, of_host, &track->sound->guests)
        move_followers(engine, moving, guest, track, heir, own_seconds, rewound_seconds);
}

/* One that follows a track of a playlist moves with that. The layers after a start sound do not wait for it now. */
static bool is_moved(const tocsin_engine *engine, const tocsin_track *track) {
    const tocsin_timing *timing = &track->timing;
    const bool is_waiting = !track->is_started && tocsin_track_is(timing->leader, timing->leader_serial) &&
                            timing->leader->role != TOCSIN_ROLE_INTRO;
    return tocsin_track_is_active(engine, track) && !is_waiting && track->role != TOCSIN_ROLE_EXTRA;
}

bool tocsin_sound_seek(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_bus_state *bus, double seconds,
                       int64_t frame) {
    if (sound->queued_at)
        sound->offset_seconds = seconds;
    if (sound->pushed || sound->host)
        return true;
    const tocsin_track *lead = tocsin_sound_lead(engine, sound);
    const double lead_delay_seconds = lead ? lead->timing.delay_seconds : 0;
    tocsin_opening opening = tocsin_opening_at(engine, NULL, frame > engine->time.now ? frame : TOCSIN_NOW);
    move moving = {frame, opening.play, opening.play, false};
    bool has_moved = false;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks) {
        if ((int32_t)(track->serial - moving.serial) > 0 || !is_moved(engine, track) ||
            (bus && !tocsin_bus_is_under(track->bus, bus)))
            continue;
        if (track->role == TOCSIN_ROLE_INTRO) {
            tocsin_track_stop(engine, track, &(tocsin_halt){.frame = frame, .fade_frames = 1});
            continue;
        }
        /* One that is scheduled for later still starts then. */
        const tocsin_timing *old = &track->timing;
        const int64_t start_frame = !track->is_started && old->frame > frame ? old->frame : frame;
        const tocsin_timing timing = {.frame = start_frame > engine->time.now ? start_frame : TOCSIN_NOW,
                                      .seconds = seconds / track->pitch + lead_delay_seconds - old->delay_seconds,
                                      .delay_seconds = old->delay_seconds};
        has_moved |= track->role == TOCSIN_ROLE_MAIN && track->is_started;
        move_track(engine, &moving, track, timing, timing.seconds);
    }
    /* A shorter layer may have ended. */
    opening.offset_seconds = seconds;
    opening.timing.seconds = lead_delay_seconds;
    if (has_moved && !bus)
        tocsin_sound_fill_layers(engine, sound, opening, false);
    return !moving.failed;
}
