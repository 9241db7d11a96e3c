/* The verbs of tocsin/music.h. Stopping at a beat is an option of `stop`. */
#include "scene/scene.h"

const tocsin_field tocsin_when_fields[] = {
    TOCSIN_OPTION("sync", "now|beat|bar|cue|end", WORD), /* in the order of tocsin_sync */
    TOCSIN_OPTION("cue", "CUE", TEXT),
    TOCSIN_OPTION("lead", "SECONDS", SECONDS),
    {0},
};

bool tocsin_call_read_when(const tocsin_call *call, tocsin_when *when) {
    const tocsin_argument *sync = tocsin_call_find(call, "sync"), *lead = tocsin_call_find(call, "lead");
    when->cue = tocsin_call_text(call, "cue");
    if (sync || when->cue)
        when->sync = sync ? (tocsin_sync)sync->number : TOCSIN_SYNC_CUE;
    /* The engine counts the lead from now, and a line may run before its time. */
    const int64_t early_frames =
        call->scene->is_replay ? 0 : TOCSIN_MAX(call->frame - tocsin_get_clock(call->engine).earliest_frame, 0);
    when->lead_seconds =
        (float)((lead ? lead->number : when->lead_seconds) + (double)early_frames / call->scene->rate_hz);
    return sync || lead || when->cue;
}

static tocsin_result mixin(const tocsin_call *call) {
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    tocsin_call_read_play(call, &desc.play);
    tocsin_call_read_when(call, &desc.when);
    const tocsin_place place = {tocsin_call_number(call, "place", 0), (int64_t)tocsin_call_number(call, "pass", 0),
                                (uint32_t)tocsin_call_number(call, "cue_id", 0)};
    if (tocsin_call_find(call, "place"))
        desc.place = &place;
    else if (tocsin_call_find(call, "pass") || tocsin_call_find(call, "cue_id"))
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "`pass` and `cue_id` are parts of a `place`");
    tocsin_sound sound = {0};
    const tocsin_result result = tocsin_mix_in(call->engine, call->arguments[0].text,
                                               tocsin_call_find(call, "into")->named->sound, &desc, &sound, NULL);
    tocsin_call_name_sound(call, sound);
    return result;
}

static tocsin_result music(const tocsin_call *call) {
    tocsin_music_desc desc = tocsin_music_defaults();
    tocsin_call_read_play(call, &desc.play);
    tocsin_call_read_when(call, &desc.when);
    desc.crossfade_seconds = tocsin_call_float(call, "crossfade", desc.crossfade_seconds);
    desc.stinger = tocsin_call_text(call, "stinger");
    tocsin_sound sound = {0};
    const tocsin_result result = tocsin_play_music(call->engine, tocsin_call_text(call, "GROUP"), &desc, &sound);
    tocsin_call_name_sound(call, sound);
    return result;
}

#define CHANGE TOCSIN_OPTION("crossfade", "SECONDS", SECONDS), TOCSIN_OPTION("stinger", "GROUP", TEXT)

const tocsin_verb tocsin_music_verbs[] = {
    {"mixin",
     mixin,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("GROUP", TEXT), {"into", "SOUND", TOCSIN_FIELD_SOUND, true},
                    TOCSIN_OPTION("place", "FRAME", NUMBER), TOCSIN_OPTION("pass", "N", WHOLE),
                    TOCSIN_OPTION("cue_id", "N", WHOLE)),
      tocsin_when_fields, tocsin_play_fields}},
    {"music",
     music,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("GROUP", TEXT), CHANGE), tocsin_when_fields, tocsin_play_fields, tocsin_frame_fields}},
    {"stop_music", music, {TOCSIN_FIELDS(CHANGE), tocsin_when_fields, tocsin_frame_fields}},
    {0},
};
