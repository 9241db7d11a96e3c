/* Stopping sounds: now, at a frame, or at a point of their music. */
#include "engine/control.h"
#include "engine/play.h"

void tocsin_track_send_stop(tocsin_engine *engine, tocsin_track *track) {
    track->owes_stop =
        !tocsin_track_command(engine, track, TOCSIN_COMMAND_STOP, 0, 0, track->stop_fade_frames, track->stop_frame);
    engine->tracks.owes_stops |= track->owes_stop;
}

static int64_t fade_of(const tocsin_engine *engine, const tocsin_track *track, int64_t fade_frames) {
    return fade_frames
               ? fade_frames
               : tocsin_to_frames(engine, tocsin_range_at(track->properties->fade_out_seconds, track->draws.fade_out));
}

void tocsin_track_stop(tocsin_engine *engine, tocsin_track *track, const tocsin_halt *halt) {
    if (track->is_cancelled)
        return;
    if (track->is_fresh && halt->frame <= engine->time.now && !track->replaced) {
        tocsin_track_cancel(engine, track, halt->reason);
        return;
    }
    const int64_t fade_frames = fade_of(engine, track, halt->fade_frames);
    if (halt->frame >= track->stop_frame) {
        /* A second stop can only cut the first one's fade short. */
        if (halt->frame + fade_frames >= track->stop_frame + track->stop_fade_frames)
            return;
        if (!track->is_fresh && !track->owes_stop &&
            tocsin_track_command(engine, track, TOCSIN_COMMAND_STOP, 0, 0, fade_frames, halt->frame))
            return;
    }
    track->stop_frame = TOCSIN_MIN(track->stop_frame, halt->frame);
    track->stop_fade_frames = fade_frames;
    track->reason = halt->reason;
    tocsin_track_send_stop(engine, track);
}

static bool covers_track(const tocsin_halt *halt, const tocsin_track *track) {
    const bool repeats = track->properties->looping ||
                         (track->part->group->is_playlist && track->part->properties->looping) ||
                         (track->sound->pushed != NULL);
    return tocsin_part_is_within(track->part, halt->part) &&
           (!halt->bus || tocsin_bus_is_under(track->bus, halt->bus)) && (!halt->only_loops || repeats);
}

static bool covers_part(const tocsin_engine *engine, const tocsin_halt *halt, const tocsin_part *part) {
    if (!tocsin_part_is_within(part, halt->part))
        return false;
    if ((!halt->bus || tocsin_bus_is_under(tocsin_sound_bus(engine, part->sound, part->properties), halt->bus)) &&
        (!halt->only_loops || part->goes_on || part->properties->looping))
        return true;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &part->sound->tracks)
        if (track->part == part && covers_track(halt, track))
            return true;
    return false;
}

/* A stop that is to come can count only on a loop to be sounding still. */
static bool has_tail(const tocsin_engine *engine, const tocsin_part *part, int64_t frame) {
    return part->properties->stop_sound && part->role == TOCSIN_ROLE_MAIN &&
           (frame > engine->time.now ? tocsin_part_loops(part) && part->frame < frame : part->heard);
}

static void start_tail(tocsin_engine *engine, tocsin_part *part, tocsin_timing timing, int64_t due_frame) {
    tocsin_conditions conditions;
    tocsin_sound_conditions(part->sound, &conditions);
    tocsin_opening opening = tocsin_opening_at(engine, &conditions, TOCSIN_NOW);
    opening.timing = timing;
    opening.due_frame = due_frame;
    tocsin_part_start_under(engine, part, part->properties->stop_sound, TOCSIN_ROLE_TAIL, &opening);
}

void tocsin_sound_stop(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_halt *halt) {
    const bool is_now = halt->frame <= engine->time.now;
    bool stops_lead = false;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks) {
        if (covers_track(halt, track)) {
            stops_lead |= track->is_lead;
            tocsin_track_stop(engine, track, halt);
        }
    }
    /* Stop sounds are added behind the last, and are not stopped. */
    const tocsin_link *last = sound->parts.previous;
    TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts) {
        if (halt->frame < part->stop_frame && covers_part(engine, halt, part)) {
            const bool sounds_tail = halt->reason != TOCSIN_REASON_UNLOADED && has_tail(engine, part, halt->frame);
            part->stop_frame = halt->frame;
            if (is_now) {
                tocsin_part_unseat(part);
                part->goes_on = false;
                tocsin_sound_unsettle(engine, sound);
            }
            if (!part->parent && !sound->is_heard)
                sound->reason = halt->reason;
            if (!part->parent && is_now)
                tocsin_sound_unqueue(sound);
            if (sounds_tail)
                start_tail(engine, part, (tocsin_timing){.frame = is_now ? TOCSIN_NOW : halt->frame}, halt->frame);
        }
        if (&part->of_sound == last)
            break;
    }
    const tocsin_halt whole = {.frame = halt->frame, .fade_frames = halt->fade_frames, .reason = halt->reason};
    TOCSIN_EACH (tocsin_sound_state, guest, of_host, &sound->guests)
        if (stops_lead && guest->is_bound)
            tocsin_sound_stop(engine, guest, &whole);
}

static void stop_track_at(tocsin_engine *engine, tocsin_track *track, double seconds, int64_t fade_frames) {
    track->stop_seconds = seconds;
    track->stop_fade_frames = fade_of(engine, track, fade_frames);
    track->reason = TOCSIN_REASON_STOPPED;
    if (!tocsin_track_command(engine, track, TOCSIN_COMMAND_STOP_AT, 0, seconds, track->stop_fade_frames, TOCSIN_NOW))
        tocsin_track_stop(
            engine, track,
            &(tocsin_halt){.frame = engine->time.now, .fade_frames = fade_frames, .reason = track->reason});
}

void tocsin_sound_stop_at(tocsin_engine *engine, tocsin_track *lead, double seconds, int64_t fade_frames) {
    tocsin_sound_state *sound = lead->sound;
    const tocsin_halt now = {.frame = engine->time.now, .reason = TOCSIN_REASON_STOPPED};
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks) {
        if (!tocsin_track_is_active(engine, track))
            continue;
        if (track->family == lead->family && track->role != TOCSIN_ROLE_INTRO)
            stop_track_at(engine, track, seconds + track->timing.seconds - lead->timing.seconds, fade_frames);
        else if (!track->is_started && track->role != TOCSIN_ROLE_INTRO)
            tocsin_track_stop(engine, track, &now);
    }
    TOCSIN_EACH (tocsin_sound_state, guest, of_host, &sound->guests)
        TOCSIN_EACH (tocsin_track, track, of_sound, &guest->tracks)
            if (guest->is_bound && track->timing.leader == lead && tocsin_track_is_active(engine, track))
                stop_track_at(engine, track, seconds + track->timing.seconds, fade_frames);
    const tocsin_link *last = sound->parts.previous;
    TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts) {
        part->goes_on = false;
        if (part->properties->stop_sound && part->role == TOCSIN_ROLE_MAIN && part->stop_frame == TOCSIN_NEVER)
            start_tail(engine, part, (tocsin_timing){TOCSIN_NOW, -seconds, lead, lead->serial, false, 0},
                       TOCSIN_LAST_FRAME - 1);
        if (&part->of_sound == last)
            break;
    }
    tocsin_sound_unsettle(engine, sound);
}
