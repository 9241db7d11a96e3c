/* The verbs of tocsin/mix.h. */
#include "tocsin/mix.h"
#include "scene/scene.h"

static tocsin_result parameter(const tocsin_call *call) {
    const tocsin_argument *on = tocsin_call_find(call, "on");
    return tocsin_set_parameter(call->engine, on ? on->named->emitter : (tocsin_emitter){0}, call->arguments[0].text,
                                (float)call->arguments[1].number);
}

static tocsin_result snapshot(const tocsin_call *call) {
    return tocsin_set_snapshot(call->engine, call->arguments[0].text, tocsin_call_float(call, "WEIGHT", 1));
}

static tocsin_result effect(const tocsin_call *call) {
    return tocsin_set_effect(call->engine, call->arguments[0].text, call->arguments[1].text, call->arguments[2].text);
}

static tocsin_result night(const tocsin_call *call) {
    return tocsin_set_night_mode(call->engine, call->arguments[0].number != 0);
}

static tocsin_result output(const tocsin_call *call) {
    const char *written = tocsin_call_text(call, "sofa");
    const char *path = written ? tocsin_scene_host_path(call->scene, written) : NULL;
    if (written && !path)
        return tocsin_fail_memory(call->scene->context);
    if (path && tocsin_scene_guard_inputs(call->scene, path) != TOCSIN_OK)
        return call->scene->status.result;
    return tocsin_set_output(call->engine, (tocsin_output)call->arguments[0].number, path);
}

static tocsin_result language(const tocsin_call *call) {
    return tocsin_set_language(call->engine, call->arguments[0].text, tocsin_call_text(call, "captions"));
}

const tocsin_verb tocsin_mix_verbs[] = {
    {"parameter",
     parameter,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_NEEDS("VALUE", NUMBER),
                    TOCSIN_OPTION("on", "EMITTER", EMITTER))}},
    {"snapshot", snapshot, {TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_TAKES("WEIGHT", NUMBER))}},
    {"effect",
     effect,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("BUS", TEXT), TOCSIN_NEEDS("EFFECT", TEXT), TOCSIN_NEEDS("SETTING=VALUE", TERMS))}},
    {"night", night, {TOCSIN_FIELDS(TOCSIN_NEEDS("off|on", WORD))}},
    {"output", output, {TOCSIN_FIELDS(TOCSIN_NEEDS(TOCSIN_OUTPUT_WORDS, WORD), TOCSIN_OPTION("sofa", "PATH", TEXT))}},
    {"language",
     language,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("LANGUAGES", TEXT), TOCSIN_OPTION("captions", "LANGUAGES", TEXT))}},
    {0},
};
