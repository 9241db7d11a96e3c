#include "engine/music/music.h"

#include "engine/music/change.h"
#include "engine/music/put_off.h"
#include "engine/sounds/playhead.h"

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

/* False, having dropped both, if there is no memory. */
static bool make_sounds(tocsin_music *music, const tocsin_sound_request *track, const tocsin_sound_request *stinger,
                        tocsin_music_request *request) {
    const tocsin_sound_state *made = track ? tocsin_sounds_make(music->sounds, track) : NULL;
    request->track.id = made ? made->id : 0;
    made = stinger && (made || !track) ? tocsin_sounds_make(music->sounds, stinger) : NULL;
    request->stinger.id = made ? made->id : 0;
    if ((!track || request->track.id) && (!stinger || request->stinger.id))
        return true;
    tocsin_change_abandon(music, request, TOCSIN_REASON_MEMORY);
    return false;
}

/* Makes the request's sounds, and runs it or puts it off. */
static tocsin_result submit(tocsin_music *music, tocsin_music_request *request, const tocsin_sound_request *track,
                            const tocsin_sound_request *stinger) {
    tocsin_sounds *sounds = music->sounds;
    const bool waits = tocsin_change_must_wait(music, request);
    const tocsin_sound_state *subject = tocsin_change_subject(music, request);
    tocsin_parting at;
    const tocsin_result result = waits ? TOCSIN_OK : tocsin_change_find_parting(sounds, subject, request, &at);
    if (result != TOCSIN_OK)
        return result;
    if (!tocsin_tracks_reserve(music))
        return tocsin_fail_memory(sounds->context);
    if (!make_sounds(music, track, stinger, request))
        return TOCSIN_ERROR_MEMORY;
    if (waits)
        return tocsin_put_off(music, *request);
    /* How long a pickup takes depends on its sound's pitch, which is known only now. */
    if (request->track_pickup_seconds > 0 || request->stinger_pickup_seconds > 0)
        tocsin_change_find_parting(sounds, subject, request, &at);
    tocsin_change_run(music, request, &at);
    if (!track || request->is_outro || tocsin_music_find(music, request->track))
        tocsin_put_off_call_off(music);
    return TOCSIN_OK;
}

tocsin_result tocsin_music_change(tocsin_music *music, tocsin_music_plays plays, const tocsin_music_desc *desc,
                                  tocsin_sound *handle) {
    tocsin_sounds *sounds = music->sounds;
    tocsin_music_request request = {.when = desc->when,
                                    .fade_seconds = desc->crossfade_seconds,
                                    .fade_in_seconds = desc->crossfade_seconds,
                                    .fade_shape = TOCSIN_FADE_AUTO,
                                    .frame = desc->play.frame,
                                    .offset_seconds = plays.track ? desc->play.offset_seconds : 0,
                                    .is_outro = plays.outro != NULL};
    *handle = (tocsin_sound){0};
    tocsin_states_catch_up(music, desc);
    if (tocsin_states_keep(music, plays.track, desc, handle))
        return TOCSIN_OK;
    const tocsin_transition *rule = tocsin_states_find_rule(music, plays.track, desc);
    if (rule && !tocsin_states_take_rule(music, rule, plays.track != NULL, &request))
        return tocsin_fail_memory(sounds->context);
    const tocsin_sound_request *track = plays.track ? plays.track : plays.outro;
    tocsin_change_find_pickups(music, &request, track, plays.stinger);
    const size_t first_event = sounds->events->waiting.count;
    const tocsin_result result = submit(music, &request, track, plays.stinger);
    if (!tocsin_music_find(music, request.track))
        tocsin_events_disown(sounds->events, first_event, request.track);
    else if (plays.track)
        *handle = request.track;
    if (!tocsin_music_find(music, request.stinger))
        tocsin_events_disown(sounds->events, first_event, request.stinger);
    return result;
}

tocsin_result tocsin_music_stop_when(tocsin_music *music, tocsin_sound sound, tocsin_when when, float fade_seconds) {
    const tocsin_music_request request = {
        .stopped = sound, .when = when, .fade_seconds = fade_seconds, .frame = TOCSIN_NOW};
    if (!tocsin_music_find(music, sound))
        return TOCSIN_OK;
    if (tocsin_change_must_wait(music, &request))
        return tocsin_put_off(music, request);
    tocsin_parting at;
    const tocsin_result result =
        tocsin_change_find_parting(music->sounds, tocsin_music_find(music, sound), &request, &at);
    if (result == TOCSIN_OK)
        tocsin_change_run(music, &request, &at);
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

void tocsin_music_hurry(tocsin_music *music, tocsin_sound sound) {
    const tocsin_sound_state *state = tocsin_music_find(music, sound);
    if (state && state->phase == TOCSIN_SOUND_MADE)
        tocsin_put_off_run(music, true);
    tocsin_change_hurry_start(music->sounds, tocsin_music_find(music, sound));
}

void tocsin_music_update(tocsin_music *music) {
    tocsin_put_off_run(music, false);
}
