/* Sounds whose samples the game pushes. */
#include "tocsin/stream.h"

#include "engine/control.h"
#include "engine/play.h"

#include <math.h>

tocsin_stream_desc tocsin_stream_defaults(void) {
    return (tocsin_stream_desc){tocsin_play_defaults(), 48000, 2, 2};
}

static bool give_ring(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_stream_desc *desc) {
    sound->pushed = tocsin_pushed_open(&engine->assets, desc->rate_hz, desc->channels, desc->queue_seconds);
    tocsin_track *track = sound->pushed ? tocsin_track_make(engine, &sound->root) : NULL;
    if (!track)
        return false;
    track->source = sound->pushed;
    track->draws = (tocsin_draws){0.5F, 0.5F, 0.5F};
    if (!tocsin_track_bind(engine, track, sound->root.group->properties)) {
        tocsin_track_cancel(engine, track, TOCSIN_REASON_MEMORY);
        return false;
    }
    const tocsin_opening opening = tocsin_opening_at(engine, NULL, desc->play.frame);
    track->is_lead = true;
    track->play = track->family = opening.play;
    track->timing = opening.timing;
    /* It skips nothing, so it is never late. */
    track->timing.frame = opening.due_frame > engine->time.now ? opening.due_frame : TOCSIN_NOW;
    track->due_frame = opening.due_frame;
    track->fade_in_seconds = track->properties->fade_in_seconds.high;
    return true;
}

tocsin_result tocsin_stream_open(tocsin_engine *engine, const tocsin_stream_desc *desc, tocsin_sound *sound) {
    const tocsin_stream_desc given = desc ? *desc : tocsin_stream_defaults();
    *sound = (tocsin_sound){0};
    if (tocsin_check_number(engine, "a stream's rate", given.rate_hz, 1000, 384000) ||
        tocsin_check_number(engine, "a stream's channel count", given.channels, 1, TOCSIN_MAX_FILE_CHANNELS) ||
        tocsin_check_number(engine, "a stream's queue, in seconds,", given.queue_seconds, 0, 600))
        return TOCSIN_ERROR_ARGUMENT;
    if (tocsin_has_lost_emitter(engine, &given.play))
        return TOCSIN_OK;
    TOCSIN_NOTE(engine, stream_open, desc, sound);
    tocsin_observe(engine);
    tocsin_conditions none;
    none.count = 0;
    tocsin_sound_state *state = tocsin_sound_make(engine, &engine->binding->pushed_group, &given.play, &none);
    if (!state)
        return TOCSIN_ERROR_ARGUMENT;
    if (!give_ring(engine, state, &given)) {
        state->reason = TOCSIN_REASON_MEMORY;
        tocsin_sounds_settle(engine);
        return tocsin_fail_memory(engine->context);
    }
    tocsin_ticket ticket;
    state->root.frame = TOCSIN_MAX(given.play.frame, engine->time.now);
    const tocsin_reason refusal = tocsin_limits_ask(engine, &state->root, &ticket);
    if (refusal)
        tocsin_sound_stop(engine, state, &(tocsin_halt){.frame = engine->time.now, .reason = refusal});
    else
        tocsin_limits_take(engine, &state->root, &ticket);
    sound->id = refusal ? 0 : state->id;
    TOCSIN_NOTE_SOUND(engine, *sound);
    tocsin_sounds_settle(engine);
    return TOCSIN_OK;
}

static tocsin_sound_state *find_stream(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_sound_state *state = tocsin_sound_find(engine, sound.id);
    return state && state->pushed ? state : NULL;
}

static int64_t free_frames(const tocsin_engine *engine, const tocsin_sound_state *sound) {
    const tocsin_track *track = TOCSIN_FIRST(tocsin_track, of_sound, &sound->tracks);
    if (!track)
        return 0;
    double mixed = 0;
    if (!track->is_fresh)
        tocsin_voice_position_at(track->voice, TOCSIN_LOAD(&engine->mixer->mixed_frame), &mixed);
    return tocsin_pushed_room(sound->pushed, (int64_t)mixed);
}

size_t tocsin_stream_push(tocsin_engine *engine, tocsin_sound sound, const float *samples, size_t frames) {
    tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return 0;
    const size_t room = (size_t)free_frames(engine, state), taken = TOCSIN_MIN(frames, room);
    tocsin_pushed_write(state->pushed, samples, taken);
    return taken;
}

void tocsin_stream_finish(tocsin_engine *engine, tocsin_sound sound) {
    TOCSIN_NOTE(engine, stream_finish, sound);
    tocsin_sound_state *state = find_stream(engine, sound);
    if (state)
        tocsin_pushed_finish(state->pushed);
}

bool tocsin_stream_get_status(const tocsin_engine *engine, tocsin_sound sound, tocsin_stream_status *status) {
    const tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return false;
    const int64_t pushed_frames = TOCSIN_LOAD(&state->pushed->ring->end_frame);
    tocsin_echo echo;
    const bool is_over = state->is_ended && tocsin_get_clock(engine).heard_frame >= state->end_frame;
    const int64_t heard = is_over                                     ? pushed_frames
                          : tocsin_sound_listen(engine, state, &echo) ? llround(echo.position)
                                                                      : 0;
    status->played_frames = TOCSIN_CLAMP(heard, 0, pushed_frames);
    status->queued_frames = pushed_frames - status->played_frames;
    status->free_frames = free_frames(engine, state);
    return true;
}
