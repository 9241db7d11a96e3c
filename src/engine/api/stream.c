/* The calls of tocsin/stream.h. */
#include "engine/api/clock.h"
#include "engine/api/requests.h"
#include "engine/sounds/playhead.h"
#include "engine/sounds/sources.h"

#include <math.h>

tocsin_stream_desc tocsin_stream_defaults(void) {
    return (tocsin_stream_desc){tocsin_play_defaults(), 48000, 2, 2};
}

static bool check_format(const tocsin_context *context, const tocsin_stream_desc *desc) {
    return !tocsin_check_number(context, "a stream's rate", desc->rate_hz, 1000, 384000) &&
           !tocsin_check_number(context, "a stream's channel count", desc->channels, 1, TOCSIN_MAX_FILE_CHANNELS) &&
           !tocsin_check_number(context, "a stream's queue, in seconds,", desc->queue_seconds, 0, 600);
}

tocsin_result tocsin_stream_open(tocsin_engine *engine, const tocsin_stream_desc *desc, tocsin_sound *sound) {
    tocsin_stream_desc given = desc ? *desc : tocsin_stream_defaults();
    const bool is_right = check_format(engine->context, &given);
    *sound = (tocsin_sound){0};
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

static tocsin_sound_state *find_stream(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_sound_state *state = tocsin_sounds_find(&engine->sounds, sound.id);
    return state && state->is_pushed ? state : NULL;
}

static int64_t room_of(const tocsin_engine *engine, const tocsin_sound_state *sound) {
    return tocsin_sources_room(&engine->sounds, sound, TOCSIN_LOAD(&engine->mixer->mixed_frame));
}

size_t tocsin_stream_push(tocsin_engine *engine, tocsin_sound sound, const float *samples, size_t frames) {
    tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return 0;
    const size_t room = (size_t)room_of(engine, state), taken = TOCSIN_MIN(frames, room);
    tocsin_sources_push(state, samples, taken);
    return taken;
}

void tocsin_stream_finish(tocsin_engine *engine, tocsin_sound sound) {
    TOCSIN_NOTE(engine, stream_finish, sound);
    const tocsin_sound_state *state = find_stream(engine, sound);
    if (state)
        tocsin_sources_finish(state);
}

bool tocsin_stream_get_status(const tocsin_engine *engine, tocsin_sound sound, tocsin_stream_status *status) {
    const tocsin_sound_state *state = find_stream(engine, sound);
    if (!state)
        return false;
    const int64_t pushed_frames = state->extra->pushed_frames, frame = tocsin_get_clock(engine).heard_frame;
    tocsin_playhead playhead;
    int64_t heard = 0;
    if (state->phase == TOCSIN_SOUND_ENDED && frame >= state->end_frame)
        heard = pushed_frames;
    else if (tocsin_playhead_get(&engine->sounds, state, frame, &playhead))
        heard = llround(playhead.position);
    status->played_frames = TOCSIN_CLAMP(heard, 0, pushed_frames);
    status->queued_frames = pushed_frames - status->played_frames;
    status->free_frames = room_of(engine, state);
    return true;
}
