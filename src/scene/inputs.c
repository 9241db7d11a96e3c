/* Finds the files that a scene reads, and keeps a render from replacing them. Earlier renders may well lie among a
 * source's files, so being there is not enough to forbid a path. */
#include "bank/inventory.h"
#include "bank/linked.h"
#include "scene/scene.h"
#include "tocsin/load.h"

#include <stdio.h>
#include <string.h>

enum {
    PATH_BYTES = 4096
};

const char *tocsin_scene_host_path(tocsin_scene *scene, const char *path) {
    const bool is_absolute = path[0] == '/' || path[0] == '\\' || path[1] == ':';
    const char *folder = scene->desc.path;
    size_t length = is_absolute ? 0 : strlen(folder);
    while (length && folder[length - 1] != '/' && folder[length - 1] != '\\')
        length--;
    const size_t bytes = length + strlen(path) + 1;
    char *joined = tocsin_arena_allocate(&scene->arena, bytes, 1);
    if (!joined)
        return NULL;
    snprintf(joined, bytes, "%.*s%s", (int)length, folder, path);
    for (char *slash = joined + length; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return joined;
}

static bool is_file(const tocsin_file *file, const char *path) {
    char host[PATH_BYTES];
    return file && tocsin_file_host_path(file, host, sizeof host) && tocsin_same_file(host, path);
}

static bool uses_another(void *path, const tocsin_use *use) {
    return !is_file(use->choice->file, path);
}

static bool has_another(void *path, const tocsin_effect_file *used) {
    return !is_file(used->file, path);
}

static bool is_in_definition(const tocsin_bank *bank, const char *path) {
    return !tocsin_bank_visit_uses(bank, uses_another, (void *)path) ||
           !tocsin_bank_visit_effect_files(bank, has_another, (void *)path);
}

static bool is_in_line(const tocsin_scene *scene, const tocsin_bank *bank, const char *path) {
    /* A long scene names few files many times, and asking the system about each costs more than playing it. */
    tocsin_map seen = {0};
    bool found = false;
    for (size_t i = 0; i < scene->lines.count && !found; i++) {
        const tocsin_line *line = &scene->lines.items[i];
        for (size_t at = 0; at < line->argument_count && !found; at++) {
            const tocsin_argument *argument = &line->arguments[at];
            if (argument->field->kind != TOCSIN_FIELD_TEXT || tocsin_map_get(&seen, argument->text))
                continue;
            tocsin_map_put(scene->context, &seen, argument->text, argument);
            found = is_file(tocsin_bank_find_file(bank, argument->text), path);
        }
    }
    tocsin_map_free(scene->context, &seen);
    return found;
}

static bool is_inside(const char *path, const char *folder) {
    char above[PATH_BYTES], below[PATH_BYTES];
    size_t length = strlen(path);
    while (length && path[length - 1] != '/' && path[length - 1] != '\\')
        length--;
    snprintf(above, sizeof above, "%.*s.", (int)length, path);
    do {
        if (tocsin_same_file(above, folder))
            return true;
        memcpy(below, above, sizeof below);
    } while (snprintf(above, sizeof above, "%s/..", below) < (int)sizeof above && !tocsin_same_file(above, below));
    return false;
}

/* Whether it holds something that no render wrote, such as definitions or an archive. */
static bool is_foreign(const tocsin_context *context, const char *path) {
    tocsin_reader *reader = NULL;
    tocsin_failure failure;
    if (tocsin_reader_open_path(context, path, &reader, &failure) != TOCSIN_OK)
        return false;
    char head[4] = "";
    const int64_t bytes = tocsin_reader_read(reader, 0, head, sizeof head);
    tocsin_reader_close(reader);
    return bytes > 0 && memcmp(head, "RIFF", 4) != 0 && memcmp(head, "RF64", 4) != 0 && memcmp(head, "{\"", 2) != 0;
}

/* An archive gives no line a new file of the host, and a scene may load a thousand. */
static bool is_archive(const tocsin_bank *bank, const char *path) {
    const tocsin_source *source = bank->stack.sources[bank->stack.count - 1];
    return strcmp(source->path, path) == 0 && source->mounts.count && tocsin_mount_is_archive(source->mounts.items[0]);
}

static bool reads(const tocsin_scene *scene, const char *source, const char *path) {
    if (!source)
        return tocsin_same_file(path, scene->desc.path);
    if (!tocsin_same_file(path, path)) /* it does not exist */
        return false;
    const tocsin_bank *bank = tocsin_get_bank(scene->engine);
    return tocsin_same_file(path, source) || (is_inside(path, source) && is_foreign(scene->context, path)) ||
           is_in_definition(bank, path) || (!is_archive(bank, source) && is_in_line(scene, bank, path));
}

tocsin_result tocsin_scene_guard_inputs(tocsin_scene *scene, const char *source) {
    for (size_t i = 0; i < scene->desc.output_count; i++) {
        const char *path = scene->desc.outputs[i];
        if (reads(scene, source, path)) {
            scene->status.state = TOCSIN_SCENE_FAILED;
            scene->status.result = tocsin_fail(scene->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_IN_FILE(path),
                                               "this is an input of the scene, so it will not be overwritten");
            return scene->status.result;
        }
    }
    return TOCSIN_OK;
}

static tocsin_result open_pack(tocsin_scene *scene, const char *name) {
    const char *path = tocsin_scene_host_path(scene, name);
    if (!path)
        return tocsin_fail_memory(scene->context);
    tocsin_pack_release(scene->pack);
    scene->pack = NULL;
    char *text = NULL;
    size_t bytes = 0;
    tocsin_failure failure = {0};
    if (tocsin_path_read(scene->context, path, TOCSIN_MAX_PACK_BYTES, &text, &bytes, &failure) != TOCSIN_OK ||
        tocsin_pack_read(scene->context, text, bytes, &scene->pack, &failure) != TOCSIN_OK)
        return tocsin_fail(scene->context, failure.result, TOCSIN_IN_FILE(path), "%s", failure.message);
    scene->pack_name = name;
    return tocsin_scene_guard_inputs(scene, path);
}

tocsin_result tocsin_scene_find_pack(tocsin_scene *scene, const char *name, tocsin_pack **pack) {
    const tocsin_result result =
        scene->pack && strcmp(scene->pack_name, name) == 0 ? TOCSIN_OK : open_pack(scene, name);
    *pack = scene->pack;
    return result;
}
