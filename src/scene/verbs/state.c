/* The verbs of tocsin/state.h. As a game saves its handles with the state, so a scene saves what its names stand for.
 */
#include "tocsin/state.h"
#include "engine/api/journal.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SAVES = 1024
};

/* The state's bytes follow the names. */
typedef struct saved_scene {
    tocsin_listener listeners[TOCSIN_MAX_LISTENERS];
    size_t state_bytes, name_count;
    tocsin_named names[];
} saved_scene;

/* NULL for an empty slot of the scene's table, and for a pushed stream, which plays on through a restore. */
static tocsin_named *name_at(const tocsin_scene *scene, size_t index) {
    tocsin_named *named = scene->names.slots[index].value;
    return named && !tocsin_is_stream_handle(named->sound) ? named : NULL;
}

static bool stands_for_handle(const tocsin_named *named) {
    return named && (named->is_sound || named->is_emitter);
}

static saved_scene *copy_scene(const tocsin_scene *scene, const void *state, size_t state_bytes) {
    size_t count = 0;
    for (size_t i = 0; i < scene->names.capacity; i++)
        count += stands_for_handle(name_at(scene, i));
    saved_scene *saved = tocsin_allocate(scene->context, 1, sizeof *saved + count * sizeof *saved->names + state_bytes);
    if (!saved)
        return NULL;
    memcpy(saved->listeners, scene->listeners, sizeof saved->listeners);
    for (size_t i = 0; i < scene->names.capacity; i++)
        if (stands_for_handle(name_at(scene, i)))
            saved->names[saved->name_count++] = *name_at(scene, i);
    saved->state_bytes = state_bytes;
    memcpy(saved->names + count, state, state_bytes);
    return saved;
}

static tocsin_result save(const tocsin_call *call) {
    tocsin_scene *scene = call->scene;
    const char *name = call->arguments[0].text;
    saved_scene *old = tocsin_map_get(&scene->saves, name);
    if (!old && scene->saves.count == MOST_SAVES)
        return tocsin_call_fail(call, TOCSIN_ERROR_LIMIT, "a scene keeps at most %d saved states", MOST_SAVES);
    const void *state = NULL;
    size_t state_bytes = 0;
    tocsin_lock_engine(call->engine);
    const tocsin_result result = tocsin_save_state(call->engine, &state, &state_bytes);
    saved_scene *saved = result == TOCSIN_OK ? copy_scene(scene, state, state_bytes) : NULL;
    tocsin_unlock_engine(call->engine);
    if (!saved || !tocsin_map_put(scene->context, &scene->saves, name, saved)) {
        tocsin_free(scene->context, saved);
        return result == TOCSIN_OK ? tocsin_fail_memory(scene->context) : result;
    }
    tocsin_free(scene->context, old);
    return TOCSIN_OK;
}

/* A name that was given since stands for a stale handle, and `emitter` makes it anew. */
static void restore_names(tocsin_scene *scene, const saved_scene *saved) {
    for (size_t i = 0; i < scene->names.capacity; i++) {
        tocsin_named *named = name_at(scene, i);
        if (named) {
            named->sound.id = 0;
            named->destroyed = named->is_emitter;
        }
    }
    for (const tocsin_named *old = saved->names; old < saved->names + saved->name_count; old++) {
        tocsin_named *named = tocsin_map_get(&scene->names, old->name);
        named->sound = tocsin_is_stream_handle(named->sound) ? named->sound : old->sound;
        named->emitter = old->is_emitter ? old->emitter : named->emitter;
        named->destroyed = old->is_emitter ? old->destroyed : named->destroyed;
    }
    memcpy(scene->listeners, saved->listeners, sizeof scene->listeners);
}

/* A recording calls a sound `s` and its slot, and an emitter `e` and its slot. */
static void name_slots(const tocsin_scene *scene) {
    for (size_t i = 0; i < scene->names.capacity; i++) {
        tocsin_named *named = name_at(scene, i);
        if (!named || !named->name[0] || !named->name[1] || named->name[1 + strspn(named->name + 1, "0123456789")])
            continue;
        const uint32_t slot = (uint32_t)strtoul(named->name + 1, NULL, 10);
        if (named->name[0] == 's') {
            named->sound = tocsin_sound_in_slot(scene->engine, slot);
            named->is_sound = true;
        } else if (named->name[0] == 'e') {
            named->emitter = tocsin_emitter_in_slot(scene->engine, slot);
            named->is_emitter = true;
            named->destroyed = !named->emitter.id;
        }
    }
}

static tocsin_result restore_recorded(const tocsin_call *call, const char *path, uint32_t part) {
    tocsin_pack *pack = NULL;
    tocsin_result result = tocsin_scene_find_pack(call->scene, path, &pack);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_memory_file *file = tocsin_pack_first(pack, part);
    if (!file)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "\"%s\" has no part %lu", path, (unsigned long)part);
    if ((result = tocsin_restore_state(call->engine, file->data, file->bytes)) == TOCSIN_OK)
        name_slots(call->scene);
    return result;
}

static tocsin_result restore(const tocsin_call *call) {
    const char *name = call->arguments[0].text;
    if (tocsin_call_find(call, "part"))
        return restore_recorded(call, name, (uint32_t)tocsin_call_number(call, "part", 0));
    const saved_scene *saved = tocsin_map_get(&call->scene->saves, name);
    if (!saved)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no state is called \"%s\" by now: `save NAME` keeps one",
                                name);
    const tocsin_result result =
        tocsin_restore_state(call->engine, saved->names + saved->name_count, saved->state_bytes);
    if (result == TOCSIN_OK)
        restore_names(call->scene, saved);
    return result;
}

const tocsin_verb tocsin_state_verbs[] = {
    {"save", save, TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT))},
    {"restore", restore, TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", TEXT), TOCSIN_OPTION("part", "N", WHOLE))},
    {0},
};
