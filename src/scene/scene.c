/* Opening and closing a scene. */
#include "scene/scene.h"

#include "base/sized.h"
#include "files/files.h"

#include <string.h>

enum {
    HEAD_BYTES = 16384, /* holds a recording's first line, under any comments of a bug report */
    LEAST_STRICT_RATE_HZ = 192000,
};

tocsin_scene_desc tocsin_scene_defaults(void) {
    return (tocsin_scene_desc){.struct_bytes = sizeof(tocsin_scene_desc), .ahead_seconds = 0.2F};
}

static tocsin_result read_whole(tocsin_scene *scene, tocsin_reader *reader, size_t *bytes, tocsin_failure *failure) {
    if (tocsin_reader_bytes(reader) > TOCSIN_MAX_SCENE_BYTES)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "a scene is 1 GB at most");
    *bytes = (size_t)tocsin_reader_bytes(reader);
    scene->text = tocsin_reallocate(scene->context, NULL, *bytes + 1, 1);
    if (!scene->text)
        return tocsin_failure_set(failure, TOCSIN_ERROR_MEMORY, "out of memory");
    const int64_t read = tocsin_reader_read(reader, 0, scene->text, *bytes);
    if (read < 0) {
        *failure = *tocsin_reader_failure(reader);
        return failure->result;
    }
    *bytes = (size_t)read;
    scene->text[*bytes] = '\0';
    return TOCSIN_OK;
}

static tocsin_result take_text(tocsin_scene *scene, const tocsin_scene_desc *desc, size_t *bytes) {
    const char *path = desc->path ? desc->path : "scene";
    scene->desc.path = tocsin_arena_text(&scene->arena, path, strlen(path));
    if (desc->text) {
        *bytes = strlen(desc->text);
        scene->text = tocsin_copy_text(scene->context, desc->text);
    }
    if (!scene->desc.path || (desc->text && !scene->text))
        return tocsin_fail_memory(scene->context);
    if (desc->text)
        return TOCSIN_OK;

    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    tocsin_result result = tocsin_reader_open_path(scene->context, path, &reader, &failure);
    if (result == TOCSIN_OK) {
        result = read_whole(scene, reader, bytes, &failure);
        tocsin_reader_close(reader);
    }
    if (result != TOCSIN_OK)
        return tocsin_fail(scene->context, result, TOCSIN_IN_FILE(path), "%s", failure.message);
    return tocsin_scene_guard_inputs(scene, NULL);
}

tocsin_result tocsin_scene_open(tocsin_engine *engine, const tocsin_scene_desc *desc, tocsin_scene **scene) {
    const tocsin_engine_desc *engine_desc = tocsin_get_desc(engine);
    const tocsin_context *context = &engine_desc->context;
    *scene = NULL;
    tocsin_scene_desc given;
    if (TOCSIN_READ_DESC(context, desc, &given, tocsin_scene_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    desc = &given;
    if ((!desc->path && !desc->text) || !(desc->ahead_seconds >= 0 && desc->ahead_seconds <= 60))
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a scene needs a path or a text, and ahead_seconds from 0 to 60");
    tocsin_scene *made = tocsin_allocate(context, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(context);
    *made = (tocsin_scene){.engine = engine,
                           .context = context,
                           .rate_hz = engine_desc->rate_hz,
                           .desc = *desc,
                           .arena = {.context = *context},
                           .status = {.length_frames = -1}};
    for (size_t i = 0; i < TOCSIN_MAX_LISTENERS; i++)
        made->listeners[i] = tocsin_listener_defaults();

    size_t bytes = 0;
    tocsin_result result = take_text(made, desc, &bytes);
    if (result == TOCSIN_OK)
        result = tocsin_scene_read(made, bytes);
    if (result == TOCSIN_OK)
        *scene = made;
    else
        tocsin_scene_close(made);
    return result;
}

void tocsin_scene_describe_engine(const char *path, tocsin_engine_desc *desc) {
    const tocsin_context quiet = tocsin_context_quiet(&desc->context);
    tocsin_reader *reader = NULL;
    if (tocsin_reader_open_path(&quiet, path, &reader, &(tocsin_failure){0}) != TOCSIN_OK)
        return;
    char head[HEAD_BYTES + 1];
    int64_t bytes = tocsin_reader_read(reader, 0, head, HEAD_BYTES);
    tocsin_reader_close(reader);
    if (bytes == HEAD_BYTES)
        while (bytes && head[bytes - 1] != '\n' && head[bytes - 1] != '\r')
            bytes--;
    if (bytes <= 0)
        return;
    head[bytes] = '\0';
    tocsin_scene scene = {
        .context = &quiet, .rate_hz = LEAST_STRICT_RATE_HZ, .arena = {.context = quiet}, .text = head};
    tocsin_scene_read(&scene, (size_t)bytes);
    if (scene.lines.count && tocsin_line_is_recording(scene.lines.items))
        tocsin_line_describe_engine(scene.lines.items, desc);
    TOCSIN_ARRAY_FREE(&quiet, scene.lines);
    tocsin_map_free(&quiet, &scene.names);
    tocsin_arena_free(&scene.arena);
}

void tocsin_scene_close(tocsin_scene *scene) {
    if (!scene)
        return;
    const tocsin_context context = scene->arena.context; /* the engine may be gone */
    tocsin_animator_destroy(scene->strategy ? NULL : scene->animator);
    tocsin_strategy_destroy(scene->strategy);
    TOCSIN_ARRAY_FREE(&context, scene->entities);
    TOCSIN_ARRAY_FREE(&context, scene->entity_names);
    TOCSIN_ARRAY_FREE(&context, scene->lines);
    TOCSIN_ARRAY_FREE(&context, scene->background_loads);
    for (size_t i = 0; i < scene->saves.capacity; i++)
        tocsin_free(&context, scene->saves.slots[i].value);
    tocsin_map_free(&context, &scene->saves);
    tocsin_pack_release(scene->pack);
    tocsin_map_free(&context, &scene->names);
    tocsin_free(&context, scene->text);
    tocsin_arena_free(&scene->arena);
    tocsin_free(&context, scene);
}
