/* The verbs of tocsin/load.h. */
#include "tocsin/load.h"
#include "scene/scene.h"

#include <string.h>

static const tocsin_source_desc *find_given(const tocsin_scene *scene, const char *path) {
    for (size_t i = 0; i < scene->desc.source_count; i++)
        if (strcmp(scene->desc.sources[i].path, path) == 0)
            return &scene->desc.sources[i];
    return NULL;
}

static tocsin_result load_given(const tocsin_call *call, const tocsin_source_desc *source) {
    tocsin_bank *bank = NULL;
    const tocsin_result loaded = tocsin_bank_load(call->scene->context, tocsin_get_bank(call->engine), source, &bank);
    if (!bank)
        return loaded;
    const tocsin_result set = tocsin_set_bank(call->engine, bank);
    tocsin_bank_release(bank);
    return set == TOCSIN_OK ? loaded : set;
}

/* Under the path that `unload` makes of the same name. A recording writes a blank for a source that had none. */
static tocsin_result load_supplied(const tocsin_call *call) {
    const char *name = call->arguments[0].text;
    const tocsin_source_desc *given = find_given(call->scene, name);
    if (given)
        return load_given(call, given);
    const bool is_named = strcmp(name, " ") != 0;
    tocsin_pack *pack = NULL;
    const tocsin_result result = tocsin_scene_find_pack(call->scene, call->arguments[1].text, &pack);
    if (result != TOCSIN_OK)
        return result;
    tocsin_file_callbacks callbacks;
    const tocsin_source_desc source = {.path = is_named ? tocsin_scene_host_path(call->scene, name) : NULL,
                                       .callbacks = &callbacks};
    if ((is_named && !source.path) || !tocsin_pack_callbacks(pack, (uint32_t)tocsin_call_number(call, "part", 1),
                                                             tocsin_call_number(call, "listed", 1) != 0, &callbacks))
        return tocsin_fail_memory(call->scene->context);
    return load_given(call, &source);
}

static tocsin_result load(const tocsin_call *call) {
    const tocsin_source_desc *given = find_given(call->scene, call->arguments[0].text);
    if (given)
        return load_given(call, given);
    const char *path = tocsin_scene_host_path(call->scene, call->arguments[0].text);
    if (!path)
        return tocsin_fail_memory(call->scene->context);
    const tocsin_result loaded = tocsin_load(call->engine, path);
    const tocsin_result guarded = tocsin_scene_guard_inputs(call->scene, path);
    return guarded == TOCSIN_OK ? loaded : guarded;
}

/* A source that the caller gives is in no folder, and is loaded at once. */
static tocsin_result load_in_background(const tocsin_call *call) {
    tocsin_scene *scene = call->scene;
    const tocsin_source_desc *given = find_given(scene, call->arguments[0].text);
    if (given)
        return load_given(call, given);
    const char *path = tocsin_scene_host_path(scene, call->arguments[0].text);
    if (!path || !TOCSIN_PUSH(scene->context, scene->background_loads, path))
        return tocsin_fail_memory(scene->context);
    const tocsin_result begun = tocsin_load_in_background(call->engine, path);
    const tocsin_result guarded = tocsin_scene_guard_inputs(scene, path);
    return guarded == TOCSIN_OK ? begun : guarded;
}

/* Under the path that `unload` makes of the same name. */
static tocsin_result define(const tocsin_call *call) {
    const char *name = tocsin_scene_host_path(call->scene, call->arguments[0].text);
    if (!name)
        return tocsin_fail_memory(call->scene->context);
    const tocsin_result defined = tocsin_define(call->engine, name, call->arguments[1].text);
    const tocsin_result guarded = tocsin_scene_guard_inputs(call->scene, name);
    return guarded == TOCSIN_OK ? defined : guarded;
}

static tocsin_result unload(const tocsin_call *call) {
    const char *path = call->arguments[0].text;
    if (!find_given(call->scene, path))
        path = tocsin_scene_host_path(call->scene, path);
    return path ? tocsin_unload(call->engine, path) : tocsin_fail_memory(call->scene->context);
}

/* ---- Memory ---- */

static size_t count_texts(const char *const *texts) {
    size_t count = 0;
    while (texts[count])
        count++;
    return count;
}

static tocsin_result hold(const tocsin_call *call) {
    const char *const *names = call->arguments[1].texts;
    return tocsin_hold(call->engine, call->arguments[0].text, names, count_texts(names));
}

static tocsin_result expect_cost(const tocsin_call *call) {
    const char *const *names = call->arguments[1].texts;
    const unsigned long long most_bytes = call->arguments[0].user_value;
    tocsin_memory_cost cost;
    const tocsin_result result = tocsin_get_cost(call->engine, names, count_texts(names), &cost);
    if (result != TOCSIN_OK || cost.bytes <= most_bytes)
        return result;
    return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "they take %zu bytes, which is over %llu", cost.bytes, most_bytes);
}

const tocsin_verb tocsin_load_verbs[] = {
    {"load", load, TOCSIN_ROW(load), .is_setup = true},
    {"load_supplied", load_supplied,
     TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_NEEDS("PACK", TEXT), TOCSIN_OPTION("part", "N", WHOLE),
                   TOCSIN_OPTION("listed", "no|yes", WORD)),
     .is_setup = true},
    {"load_in_background", load_in_background, TOCSIN_ROW(load_in_background), .is_setup = true},
    {"define", define, TOCSIN_ROW(define), .is_setup = true},
    {"unload", unload, TOCSIN_ROW(unload), .is_setup = true},
    {"hold", hold, TOCSIN_ROW(hold), .is_setup = true},
    {"expect_cost", expect_cost, TOCSIN_FIELDS(TOCSIN_NEEDS("BYTES", USER_VALUE), TOCSIN_NEEDS("NAME...", TEXTS))},
    {0},
};
