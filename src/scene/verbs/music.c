/* The verbs of tocsin/music.h. Stopping at a beat is an option of `stop`. */
#include "scene/arguments.h"

static tocsin_result mixin(const tocsin_call *call) {
    if (!tocsin_call_find(call, "place") && (tocsin_call_find(call, "pass") || tocsin_call_find(call, "cue_id")))
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "`pass` and `cue_id` are parts of a `place`");
    return tocsin_call_run(call);
}

const tocsin_verb tocsin_music_verbs[] = {
    {"mixin", mixin, TOCSIN_ROW(mix_in), TOCSIN_WITHOUT("for")},
    {"music", tocsin_call_run, TOCSIN_ROW(play_music)},
    {"stop_music", tocsin_call_run, TOCSIN_ROW(play_music),
     TOCSIN_WITHOUT("GROUP", "on", "at", "gain", "pitch", "from", "set", "as")},
    {0},
};
