/* The calls of tocsin/music.h. */
#include "engine/api/audition.h"
#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/music/mix_in.h"

#define MOST_PLACE 0x1p40

tocsin_mix_in_desc tocsin_mix_in_defaults(void) {
    return (tocsin_mix_in_desc){.struct_bytes = sizeof(tocsin_mix_in_desc),
                                .play = tocsin_play_defaults(),
                                .when = {.sync = TOCSIN_SYNC_CUE, .lead_seconds = 1}};
}

tocsin_music_desc tocsin_music_defaults(void) {
    return (tocsin_music_desc){
        .struct_bytes = sizeof(tocsin_music_desc), .play = tocsin_play_defaults(), .when.sync = TOCSIN_SYNC_AUTO};
}

static bool check_when(const tocsin_engine *engine, tocsin_when when, float fade_seconds) {
    return !tocsin_check_number(engine->context, "a fade", fade_seconds, 0, TOCSIN_MOST_SECONDS) &&
           !tocsin_check_number(engine->context, "a lead time", when.lead_seconds, 0, TOCSIN_LONGEST_LEAD_SECONDS);
}

static bool check_place(const tocsin_engine *engine, const tocsin_place *place) {
    return !tocsin_check_number(engine->context, "a place's frame", place->frame, 0, MOST_PLACE) &&
           !tocsin_check_number(engine->context, "a place's pass", (double)place->pass, 0, MOST_PLACE);
}

static tocsin_result mix_in(tocsin_engine *engine, const char *name, tocsin_sound music, const tocsin_mix_in_desc *desc,
                            const tocsin_cue *cue, tocsin_sound *sound, tocsin_place *place) {
    tocsin_mix_in_desc given;
    const tocsin_play_name named = {name ? name : "", 0};
    tocsin_sound started = {0};
    if (sound)
        *sound = started;
    if (TOCSIN_READ_WITH_PLAY(engine, named, desc, &given, tocsin_mix_in_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    given.play = engine->journal.recorder ? tocsin_spell_play(engine, &given.play) : given.play;
    if (!tocsin_has_lost_emitter(engine, &given.play))
        TOCSIN_NOTE(engine, mix_in, name, music, &given, sound, place);
    tocsin_observe(engine);
    tocsin_sound_request request;
    tocsin_result result = tocsin_check_play(engine, named, &given.play, false, &request);
    if (request.plan && !(given.place ? check_place(engine, given.place) : check_when(engine, given.when, 0))) {
        tocsin_refuse_play(engine, named, &given.play, TOCSIN_REASON_INVALID);
        result = TOCSIN_ERROR_ARGUMENT;
    } else if (request.plan) {
        result = tocsin_music_mix_in(&engine->music, &request, music, &given, cue, &started, place);
        TOCSIN_NOTE_SOUND(engine, started);
    }
    if (sound)
        *sound = started;
    return result;
}

tocsin_result tocsin_mix_in_as_cue(tocsin_engine *engine, const char *name, tocsin_sound music,
                                   const tocsin_mix_in_desc *desc, const tocsin_cue *cue, tocsin_sound *sound,
                                   tocsin_place *place) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, mix_in(engine, name, music, desc, cue, sound, place));
}

tocsin_result tocsin_mix_in(tocsin_engine *engine, const char *name, tocsin_sound music, const tocsin_mix_in_desc *desc,
                            tocsin_sound *sound, tocsin_place *place) {
    return tocsin_mix_in_as_cue(engine, name, music, desc, NULL, sound, place);
}

tocsin_result tocsin_stop_when(tocsin_engine *engine, tocsin_sound sound, tocsin_when when, float fade_seconds) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, stop_when, sound, when, fade_seconds);
    tocsin_observe(engine);
    return tocsin_unlock_with(engine, check_when(engine, when, fade_seconds)
                                          ? tocsin_music_stop_when(&engine->music, sound, when, fade_seconds)
                                          : TOCSIN_ERROR_ARGUMENT);
}

/* `name` may be NULL. */
static tocsin_result change_music(tocsin_engine *engine, const char *name, const tocsin_music_desc *desc,
                                  tocsin_sound *sound) {
    tocsin_sound_request track, outro, stinger;
    tocsin_result result =
        name ? tocsin_check_play(engine, (tocsin_play_name){name, 0}, &desc->play, true, &track) : TOCSIN_OK;
    if (name && !track.plan)
        return result;
    tocsin_play_desc extra = tocsin_play_defaults();
    extra.conditions = desc->play.conditions;
    extra.conditions_id = desc->play.conditions_id;
    extra.frame = desc->play.frame;
    const tocsin_music_extras extras = tocsin_states_extras(&engine->music, name ? &track : NULL, desc);
    if (extras.stinger &&
        (result = tocsin_check_play(engine, (tocsin_play_name){extras.stinger, 0}, &extra, true, &stinger)))
        return result;
    extra.properties = "looping=no loops=1";
    if (extras.outro && (result = tocsin_check_play(engine, (tocsin_play_name){extras.outro, 0}, &extra, true, &outro)))
        return result;
    const tocsin_music_plays plays = {name ? &track : NULL, extras.outro ? &outro : NULL,
                                      extras.stinger ? &stinger : NULL};
    if (check_when(engine, desc->when, desc->crossfade_seconds))
        return tocsin_music_change(&engine->music, plays, desc, sound);
    if (name)
        tocsin_refuse_play(engine, (tocsin_play_name){name, 0}, &desc->play, TOCSIN_REASON_INVALID);
    return TOCSIN_ERROR_ARGUMENT;
}

static tocsin_result play_music(tocsin_engine *engine, const char *name, const tocsin_music_desc *desc,
                                tocsin_sound *sound) {
    tocsin_music_desc given;
    tocsin_sound started = {0};
    if (sound)
        *sound = started;
    if (TOCSIN_READ_WITH_PLAY(engine, ((tocsin_play_name){name ? name : "", 0}), desc, &given, tocsin_music_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    given.play = engine->journal.recorder ? tocsin_spell_play(engine, &given.play) : given.play;
    if (!name || !tocsin_has_lost_emitter(engine, &given.play))
        TOCSIN_NOTE(engine, play_music, name, &given, sound);
    tocsin_observe(engine);
    const tocsin_result result = change_music(engine, name, &given, &started);
    TOCSIN_NOTE_SOUND(engine, started);
    if (sound)
        *sound = started;
    return result;
}

tocsin_result tocsin_play_music(tocsin_engine *engine, const char *name, const tocsin_music_desc *desc,
                                tocsin_sound *sound) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, play_music(engine, name, desc, sound));
}

bool tocsin_get_beat(const tocsin_engine *engine, tocsin_sound sound, tocsin_beat *beat) {
    tocsin_lock(engine);
    *beat = (tocsin_beat){0};
    return tocsin_unlock_with_answer(
        engine, tocsin_music_get_beat(&engine->music, sound, tocsin_get_clock(engine).heard_frame, beat));
}
