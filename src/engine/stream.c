/* Sounds whose samples the game pushes. */
#include "tocsin/stream.h"

#include "engine/control.h"
#include "engine/play.h"

#include <math.h>

enum {
    /* The mixer gives back room a stretch at a time, and keeps what its resampler still reads. */
    SLACK_FRAMES = 8192,
    LEAST_QUEUE_FRAMES = 1024,
};

#define LOUDEST_SAMPLE 1024.0F

tocsin_stream_desc tocsin_stream_defaults(void) {
    return (tocsin_stream_desc){tocsin_play_defaults(), 48000, 2, 2};
}

static bool give_ring(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_stream_desc *desc) {
    const int64_t frames = (int64_t)ceil((double)desc->queue_seconds * desc->rate_hz);
    tocsin_pushed *pushed = sound->pushed = tocsin_allocate(engine->context, 1, sizeof *pushed);
    if (!pushed)
        return false;
    pushed->queue_frames = TOCSIN_MAX(frames, LEAST_QUEUE_FRAMES);
    pushed->ring.waits = true;
    tocsin_track *track =
        tocsin_ring_init(engine->context, &pushed->ring, desc->channels, pushed->queue_frames + SLACK_FRAMES, 0)
            ? tocsin_track_make(engine, &sound->root)
            : NULL;
    if (!track)
        return false;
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
    tocsin_sample_source *source = &track->request.source;
    source->rate_hz = desc->rate_hz;
    source->channels = desc->channels;
    source->scale = 1;
    source->extent.frames = TOCSIN_LAST_FRAME;
    source->ring = &pushed->ring;
    TOCSIN_STORE(&source->state, TOCSIN_SAMPLES_READY);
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
    const tocsin_ring *ring = &sound->pushed->ring;
    const tocsin_track *track = TOCSIN_FIRST(tocsin_track, of_sound, &sound->tracks);
    if (!track || TOCSIN_LOAD(&ring->final_frame) != TOCSIN_NEVER)
        return 0;
    double mixed = 0;
    if (!track->is_fresh)
        tocsin_voice_position_at(track->voice, TOCSIN_LOAD(&engine->mixer->mixed_frame), &mixed);
    const int64_t wanted = sound->pushed->queue_frames - (TOCSIN_LOAD(&ring->end_frame) - (int64_t)fmax(mixed, 0));
    const int64_t room = tocsin_ring_room(ring);
    return TOCSIN_CLAMP(wanted, 0, room);
}

size_t tocsin_stream_push(tocsin_engine *engine, tocsin_sound sound, const float *samples, size_t frames) {
    tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return 0;
    tocsin_ring *ring = &state->pushed->ring;
    const size_t room = (size_t)free_frames(engine, state), taken = TOCSIN_MIN(frames, room);
    for (size_t left = taken, count = 0; left; left -= count, samples += count * ring->channels) {
        float *planes[TOCSIN_MAX_FILE_CHANNELS];
        count = (size_t)tocsin_ring_claim(ring, (int64_t)left, planes);
        for (size_t channel = 0; channel < ring->channels; channel++) {
            for (size_t i = 0; i < count; i++) {
                const float sample = samples[i * ring->channels + channel];
                planes[channel][i] = fabsf(sample) <= LOUDEST_SAMPLE ? sample : 0;
            }
        }
        TOCSIN_ADD(&ring->end_frame, (int64_t)count);
    }
    return taken;
}

void tocsin_stream_finish(tocsin_engine *engine, tocsin_sound sound) {
    TOCSIN_NOTE(engine, stream_finish, sound);
    tocsin_sound_state *state = find_stream(engine, sound);
    if (state)
        TOCSIN_STORE(&state->pushed->ring.final_frame, TOCSIN_LOAD(&state->pushed->ring.end_frame));
}

bool tocsin_stream_get_status(const tocsin_engine *engine, tocsin_sound sound, tocsin_stream_status *status) {
    const tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return false;
    const int64_t pushed_frames = TOCSIN_LOAD(&state->pushed->ring.end_frame);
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
