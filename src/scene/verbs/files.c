/* The verbs of tocsin/files.h. A file of the host stands in for the game's memory. */
#include "tocsin/files.h"
#include "files/files.h"
#include "scene/scene.h"

#include <math.h>

#define LENGTH_TOLERANCE_SECONDS 1e-3

static tocsin_result add_data(const tocsin_call *call, const void *data, size_t bytes) {
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = data;
    desc.bytes = bytes;
    desc.format = (tocsin_data_format)tocsin_call_number(call, "format", desc.format);
    desc.rate_hz = (uint32_t)tocsin_call_number(call, "rate", desc.rate_hz);
    desc.channels = (uint32_t)tocsin_call_number(call, "channels", desc.channels);
    return tocsin_add_sound(call->engine, call->arguments[0].text, &desc);
}

static tocsin_result add_part(const tocsin_call *call, uint32_t part) {
    tocsin_pack *pack = NULL;
    const tocsin_result result = tocsin_scene_find_pack(call->scene, call->arguments[1].text, &pack);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_memory_file *file = tocsin_pack_first(pack, part);
    return file ? add_data(call, file->data, file->bytes)
                : tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "\"%s\" has no part %lu", call->arguments[1].text,
                                   (unsigned long)part);
}

static tocsin_result add_sound(const tocsin_call *call) {
    tocsin_scene *scene = call->scene;
    if (tocsin_call_find(call, "part"))
        return add_part(call, (uint32_t)tocsin_call_number(call, "part", 0));
    const char *path = tocsin_scene_host_path(scene, call->arguments[1].text);
    if (!path)
        return tocsin_fail_memory(scene->context);
    char *data = NULL;
    size_t bytes = 0;
    tocsin_failure failure = {0};
    if (tocsin_path_read(scene->context, path, TOCSIN_MAX_PACK_BYTES, &data, &bytes, &failure) != TOCSIN_OK)
        return tocsin_call_fail(call, failure.result, "%s: %s", path, failure.message);
    const tocsin_result added = add_data(call, data, bytes);
    tocsin_free(scene->context, data);
    const tocsin_result guarded = tocsin_scene_guard_inputs(scene, path);
    return guarded == TOCSIN_OK ? added : guarded;
}

static tocsin_result expect_name(const tocsin_call *call) {
    const char *name = call->arguments[0].text;
    const bool exists = tocsin_has_sound(call->engine, name);
    if (exists != (tocsin_call_number(call, "exists", true) != 0))
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "there is %s group or audio file \"%s\"", exists ? "a" : "no",
                                name);
    if (!tocsin_call_find(call, "length"))
        return TOCSIN_OK;
    const double expected = tocsin_call_number(call, "length", 0);
    tocsin_length length;
    if (!tocsin_get_length(call->engine, name, &length))
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "\"%s\" has no length", name);
    if (fabs(length.seconds - expected) <= LENGTH_TOLERANCE_SECONDS)
        return TOCSIN_OK;
    return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "\"%s\" lasts %g s, and not %g", name, length.seconds, expected);
}

const tocsin_verb tocsin_files_verbs[] = {
    {"add_sound", add_sound,
     TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_NEEDS("PATH", TEXT), TOCSIN_OPTION("part", "N", WHOLE),
                   TOCSIN_OPTION("format", TOCSIN_FORMAT_WORDS, WORD), TOCSIN_OPTION("rate", "HZ", WHOLE),
                   TOCSIN_OPTION("channels", "N", WHOLE)),
     .is_setup = true},
    {"expect_name", expect_name,
     TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_OPTION("exists", "no|yes", WORD),
                   TOCSIN_OPTION("length", "SECONDS", SECONDS))},
    {0},
};
