/* The calls of tocsin/stream.h. */
#include "codec/pcm.h"
#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/sounds/playhead.h"
#include "engine/sounds/sources.h"

#include <math.h>

tocsin_stream_desc tocsin_stream_defaults(void) {
    return (tocsin_stream_desc){.struct_bytes = sizeof(tocsin_stream_desc),
                                .play = tocsin_play_defaults(),
                                .rate_hz = 48000,
                                .channels = 2,
                                .queue_seconds = 2};
}

static bool check_format(const tocsin_context *context, const tocsin_stream_desc *desc) {
    return !tocsin_check_number(context, "a stream's rate", desc->rate_hz, TOCSIN_LEAST_PCM_HZ, TOCSIN_MOST_PCM_HZ) &&
           !tocsin_check_number(context, "a stream's channel count", desc->channels, 1, TOCSIN_MAX_FILE_CHANNELS) &&
           !tocsin_check_number(context, "a stream's queue, in seconds,", desc->queue_seconds, 0, 600);
}

static tocsin_result open_stream(tocsin_engine *engine, const tocsin_stream_desc *desc, tocsin_sound *sound) {
    *sound = (tocsin_sound){0};
    tocsin_stream_desc given;
    if (TOCSIN_READ_WITH_PLAY(engine, (tocsin_play_name){0}, desc, &given, tocsin_stream_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    const bool is_right = check_format(engine->context, &given);
    given.play = engine->journal.recorder ? tocsin_spell_play(engine, &given.play) : given.play;
    if (is_right && !tocsin_has_lost_emitter(engine, &given.play))
        TOCSIN_NOTE(engine, stream_open, &given, sound);
    tocsin_observe(engine);
    if (!is_right) {
        tocsin_refuse_play(engine, (tocsin_play_name){0}, &given.play, TOCSIN_REASON_INVALID);
        return TOCSIN_ERROR_ARGUMENT;
    }
    tocsin_sound_request request;
    tocsin_result result = tocsin_check_play(engine, (tocsin_play_name){0}, &given.play, false, &request);
    if (!request.plan)
        return result == TOCSIN_OK || result == TOCSIN_ERROR_MEMORY ? result : TOCSIN_ERROR_ARGUMENT;
    tocsin_sound_state *state = tocsin_sounds_make(&engine->sounds, &request);
    result = state ? tocsin_sources_start_pushed(&engine->sounds, state, &given, sound) : TOCSIN_ERROR_MEMORY;
    TOCSIN_NOTE_SOUND(engine, *sound);
    return result;
}

tocsin_result tocsin_stream_open(tocsin_engine *engine, const tocsin_stream_desc *desc, tocsin_sound *sound) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, open_stream(engine, desc, sound));
}

static tocsin_sound_state *find_stream(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_sound_state *state = tocsin_sounds_find(&engine->sounds, sound.id);
    return state && state->is_pushed ? state : NULL;
}

static int64_t room_of(const tocsin_engine *engine, const tocsin_sound_state *sound) {
    return tocsin_sources_room(&engine->sounds, sound, TOCSIN_LOAD(&engine->mixer->mixed_frame));
}

static size_t push(tocsin_engine *engine, tocsin_sound sound, tocsin_data_format format, const void *samples,
                   size_t frames) {
    if (!tocsin_pcm_sample_bytes(format) || (frames && !samples)) {
        tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                    "a push needs samples, in TOCSIN_DATA_U8, TOCSIN_DATA_S16 or TOCSIN_DATA_FLOAT");
        return 0;
    }
    tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return 0;
    const size_t room = (size_t)room_of(engine, state), taken = TOCSIN_MIN(frames, room);
    tocsin_sources_push(state, format, samples, taken);
    return taken;
}

size_t tocsin_stream_push_pcm(tocsin_engine *engine, tocsin_sound sound, tocsin_data_format format, const void *samples,
                              size_t frames) {
    tocsin_lock(engine);
    const size_t taken = push(engine, sound, format, samples, frames);
    tocsin_unlock(engine);
    return taken;
}

size_t tocsin_stream_push(tocsin_engine *engine, tocsin_sound sound, const float *samples, size_t frames) {
    return tocsin_stream_push_pcm(engine, sound, TOCSIN_DATA_FLOAT, samples, frames);
}

tocsin_result tocsin_stream_flush(tocsin_engine *engine, tocsin_sound sound) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, stream_flush, sound);
    tocsin_observe(engine);
    tocsin_sound_state *state = find_stream(engine, sound);
    const bool is_done = !state || tocsin_sources_flush(&engine->sounds, state);
    return tocsin_unlock_with(engine, is_done ? TOCSIN_OK : tocsin_fail_memory(engine->context));
}

void tocsin_stream_finish(tocsin_engine *engine, tocsin_sound sound) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, stream_finish, sound);
    const tocsin_sound_state *state = find_stream(engine, sound);
    if (state)
        tocsin_sources_finish(state);
    tocsin_unlock(engine);
}

static bool get_status(const tocsin_engine *engine, tocsin_sound sound, tocsin_stream_status *status) {
    const tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return false;
    const int64_t pushed_frames = state->extra->pushed_frames, frame = tocsin_get_clock(engine).heard_frame;
    tocsin_playhead playhead;
    int64_t heard = 0;
    if (state->phase == TOCSIN_SOUND_ENDED && frame >= state->end_frame)
        heard = pushed_frames;
    else if (!tocsin_sources_is_flushing(&engine->sounds, state, frame) &&
             tocsin_playhead_get(&engine->sounds, state, frame, &playhead))
        heard = llround(playhead.position);
    *status = (tocsin_stream_status){.played_frames = TOCSIN_CLAMP(heard, 0, pushed_frames)};
    status->queued_frames = pushed_frames - status->played_frames;
    status->free_frames = room_of(engine, state);
    return true;
}

bool tocsin_stream_get_status(const tocsin_engine *engine, tocsin_sound sound, tocsin_stream_status *status) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, get_status(engine, sound, status));
}
