/* The verbs that make a scene a recording. */
#include "engine/api/journal.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tocsin_result nothing(const tocsin_call *call) {
    (void)call;
    return TOCSIN_OK;
}

static tocsin_result update(const tocsin_call *call) {
    tocsin_scene *scene = call->scene;
    /* Any other scene is updated for it. */
    if (scene->is_replay) {
        tocsin_update_for(call->engine, call->frame);
        scene->has_updated = true;
    }
    return TOCSIN_OK;
}

static tocsin_result rays(const tocsin_call *call) {
    return tocsin_set_ray_callback(call->engine, tocsin_answer_as_given, call->engine,
                                   (uint32_t)call->arguments[0].number);
}

static tocsin_result ray(const tocsin_call *call) {
    return tocsin_give_ray(call->engine, (uint32_t)tocsin_call_number(call, "listener", 0), call->arguments[0].vector,
                           tocsin_call_float(call, "ANSWER", NAN));
}

bool tocsin_line_is_recording(const tocsin_line *line) {
    return line->verb == &tocsin_replay_verbs[0];
}

void tocsin_line_describe_engine(const tocsin_line *line, tocsin_engine_desc *desc) {
    static const char *const kernels[] = {"plain", "sse2", "avx2", "neon"};
    const tocsin_call call = {.arguments = line->arguments, .argument_count = line->argument_count};
    desc->rate_hz = (uint32_t)tocsin_call_number(&call, "rate", desc->rate_hz);
    desc->output = (tocsin_output)tocsin_call_number(&call, "output", desc->output);
    desc->voices = (uint32_t)tocsin_call_number(&call, "voices", desc->voices);
    desc->streams = (uint32_t)tocsin_call_number(&call, "streams", desc->streams);
    if (tocsin_call_find(&call, "seed"))
        desc->seed = strtoull(tocsin_call_text(&call, "seed"), NULL, 10);
    if (tocsin_call_find(&call, "cache"))
        desc->cache_bytes = (size_t)TOCSIN_MIN(tocsin_call_find(&call, "cache")->user_value, SIZE_MAX);
    if (tocsin_call_find(&call, "kernels"))
        desc->kernels = kernels[(size_t)tocsin_call_number(&call, "kernels", 0)];
}

static tocsin_result recording(const tocsin_call *call) {
    const char *seed = tocsin_call_text(call, "seed");
    if (seed && seed[strspn(seed, "0123456789")])
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "a seed is a whole number, and not \"%s\"", seed);
    if (call->scene->running != call->scene->lines.items)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "`recording` must be the scene's first line");
    return TOCSIN_OK;
}

const tocsin_verb tocsin_replay_verbs[] = {
    {"recording", recording,
     TOCSIN_FIELDS(TOCSIN_OPTION("rate", "HZ", WHOLE), TOCSIN_OPTION("output", TOCSIN_OUTPUT_WORDS, WORD),
                   TOCSIN_OPTION("voices", "N", WHOLE), TOCSIN_OPTION("streams", "N", WHOLE),
                   TOCSIN_OPTION("seed", "N", TEXT), TOCSIN_OPTION("cache", "BYTES", USER_VALUE),
                   TOCSIN_OPTION("kernels", "plain|sse2|avx2|neon", WORD))},
    {"update", update, TOCSIN_FIELDS(TOCSIN_OPTION("for", "TIME", FRAME))},
    {"rays", rays, TOCSIN_ROW(set_ray_callback)},
    {"ray", ray,
     TOCSIN_FIELDS(TOCSIN_NEEDS("X Y Z", VECTOR), TOCSIN_TAKES("ANSWER", NUMBER),
                   TOCSIN_OPTION("listener", TOCSIN_LISTENER_WORDS, WORD))},
    {"wait", nothing, .fields = NULL},
    {0},
};
