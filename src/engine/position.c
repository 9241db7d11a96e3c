/* Where a sound is in its file. */
#include "engine/control.h"

#include <math.h>

tocsin_track *tocsin_sound_lead(const tocsin_engine *engine, const tocsin_sound_state *sound) {
    tocsin_track *lead = NULL;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks)
        if (track->is_lead && tocsin_track_is_active(engine, track) && (!lead || track->is_started))
            lead = track;
    return lead;
}

double tocsin_track_position(const tocsin_engine *engine, const tocsin_track *track) {
    double position = track->position;
    if (engine->outbox.exactness
            ? track->has_position
            : !track->is_fresh && tocsin_voice_position_at(track->voice, engine->time.now, &position))
        return position;
    const double rate_hz = (double)track->source->rate_hz * track->pitch;
    const tocsin_track *old = track->replaced;
    if (track->keeps_time && tocsin_track_is(old, track->replaced_serial) &&
        TOCSIN_LOAD(&old->source->state) == TOCSIN_SAMPLES_READY)
        return tocsin_track_position(engine, old) / old->source->rate_hz / old->pitch * rate_hz;
    if (track->timing.leader)
        return 0;
    const int64_t gone_frames = track->timing.frame == TOCSIN_NOW ? 0 : engine->time.now - track->timing.frame;
    return (track->timing.seconds + (double)gone_frames / engine->desc.rate_hz * tocsin_track_tempo(engine, track)) *
           rate_hz;
}

static bool listen(const tocsin_track *track, int64_t frame, tocsin_echo *echo) {
    double before = 0, position = 0;
    if (track->is_fresh || !tocsin_voice_position_at(track->voice, frame - 1, &before) ||
        !tocsin_voice_position_at(track->voice, frame, &position))
        return false;
    const tocsin_sample_source *source = track->source;
    *echo = (tocsin_echo){frame,
                          position,
                          position - before,
                          source->extent,
                          source->trimmed_frames,
                          track->passes_before,
                          source->rate_hz,
                          track->choice ? track->choice->file->path : ""};
    return true;
}

void tocsin_track_leave_echo(const tocsin_track *track, int64_t end_frame) {
    listen(track, end_frame, &track->sound->echo);
}

bool tocsin_sound_listen(const tocsin_engine *engine, const tocsin_sound_state *sound, tocsin_echo *echo) {
    const int64_t frame = tocsin_get_clock(engine).heard_frame;
    const tocsin_track *heard = NULL, *waiting = NULL;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &sound->tracks) {
        if (!track->is_lead || track->is_fresh)
            continue;
        /* The mixer may have begun it since the last update. */
        const bool is_news = TOCSIN_LOAD(&track->voice->news) & TOCSIN_NEWS_STARTED;
        if ((is_news ? track->voice->started_frame : track->started_frame) <= frame)
            heard = track;
        else if (track->is_started && track->replaced)
            waiting = track;
    }
    if (heard)
        return listen(heard, frame, echo);
    if (frame >= sound->echo.end_frame)
        return waiting && listen(waiting, frame, echo); /* it was moved while paused */
    *echo = sound->echo;
    echo->position -= (double)(echo->end_frame - frame) * echo->step;
    return echo->position >= 0;
}

bool tocsin_get_position(const tocsin_engine *engine, tocsin_sound sound, tocsin_position *position) {
    const tocsin_sound_state *state = tocsin_sound_find(engine, sound.id);
    tocsin_echo echo;
    if (!state || !tocsin_sound_listen(engine, state, &echo))
        return false;
    const tocsin_extent *extent = &echo.extent;
    const double unwrapped =
        extent->loop_end_frame ? fmax(echo.position, 0) : TOCSIN_CLAMP(echo.position, 0, (double)extent->frames);
    const int64_t pass = tocsin_extent_pass(extent, (int64_t)unwrapped);
    const double frame = unwrapped - (double)(pass * tocsin_extent_loop_frames(extent));
    *position = (tocsin_position){frame + (double)echo.trimmed_frames, frame / echo.rate_hz, pass + echo.passes_before,
                                  echo.file};
    return true;
}
