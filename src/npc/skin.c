/* Each NPC's skin. */
#include "bank/bank.h"
#include "base/text.h"
#include "npc/folder.h"
#include "npc/world.h"

#include <stdio.h>
#include <string.h>

typedef struct skin_reader {
    tocsin_npc_world *world;
    TOCSIN_ARRAY(tocsin_npc_surface) surfaces;
} skin_reader;

static bool read_line(tocsin_npc_text *text, skin_reader *reader) {
    tocsin_token object, texture;
    if (!tocsin_npc_read_surface(text, &object, &texture))
        return false;
    if (!object.length)
        return true;
    tocsin_arena *arena = &reader->world->arena;
    const tocsin_npc_surface surface = {tocsin_arena_text(arena, object.text, (size_t)object.length),
                                        tocsin_arena_text(arena, texture.text, (size_t)texture.length)};
    if (surface.object && surface.texture && TOCSIN_PUSH(&arena->context, reader->surfaces, surface))
        return true;
    tocsin_failure_set(&text->failure, TOCSIN_ERROR_MEMORY, "out of memory");
    return false;
}

static bool parse_skin(tocsin_npc_text *text, void *reader) {
    while (text->next.kind != TOCSIN_TOKEN_END)
        if (!read_line(text, reader))
            return false;
    return true;
}

static tocsin_result load(tocsin_npc_world *world, const tocsin_file *file, const tocsin_npc_skin **loaded) {
    const tocsin_context *context = &world->desc.context;
    skin_reader reader = {.world = world};
    tocsin_result result = tocsin_npc_parse_file(context, file, parse_skin, &reader);
    if (result == TOCSIN_OK) {
        tocsin_npc_skin skin = {.count = reader.surfaces.count};
        if (skin.count)
            skin.surfaces = tocsin_arena_copy(&world->arena, reader.surfaces.items, skin.count, sizeof *skin.surfaces);
        *loaded = tocsin_arena_copy(&world->arena, &skin, 1, sizeof skin);
        if ((skin.count && !skin.surfaces) || !*loaded || !tocsin_map_put(context, &world->skins, file->path, *loaded))
            result = tocsin_fail_memory(context);
    }
    TOCSIN_ARRAY_FREE(context, reader.surfaces);
    return result;
}

static tocsin_result find_skin(tocsin_npc_world *world, const char *type_name, const char *name,
                               const tocsin_npc_skin **skin) {
    char path[1024];
    const char *extension = tocsin_name_ends(name, ".skin") ? "" : ".skin";
    if (strpbrk(name, "/\\"))
        snprintf(path, sizeof path, "%s%s", name, extension);
    else
        snprintf(path, sizeof path, TOCSIN_NPC_FOLDER "%s/%s%s", type_name, name, extension);
    const tocsin_file *file = world->desc.bank ? tocsin_bank_find_file(world->desc.bank, path) : NULL;
    if (!file)
        return tocsin_fail(&world->desc.context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "there is no skin \"%s\"%s",
                           path, world->desc.bank ? "" : ": the NPCs' world was made with no bank");
    *skin = tocsin_map_get(&world->skins, file->path);
    return *skin ? TOCSIN_OK : load(world, file, skin);
}

tocsin_result tocsin_npc_set_skin(tocsin_npc_world *world, tocsin_npc npc, const char *skin) {
    tocsin_body *body = tocsin_npc_find(world, npc);
    const tocsin_npc_skin *found = NULL;
    const tocsin_result result = body && skin ? find_skin(world, body->type_name, skin, &found) : TOCSIN_OK;
    if (body && result == TOCSIN_OK)
        body->skin = found;
    return result;
}

const tocsin_npc_surface *tocsin_npc_get_skin(const tocsin_npc_world *world, tocsin_npc npc, size_t *count) {
    const tocsin_body *body = tocsin_npc_find(world, npc);
    const tocsin_npc_skin skin = body && body->skin ? *body->skin : (tocsin_npc_skin){0};
    *count = skin.count;
    return skin.surfaces;
}

const char *tocsin_npc_get_texture(const tocsin_npc_world *world, tocsin_npc npc, const char *object) {
    size_t count = 0;
    const tocsin_npc_surface *surfaces = tocsin_npc_get_skin(world, npc, &count);
    for (size_t i = 0; i < count; i++)
        if (tocsin_name_equals(surfaces[i].object, object))
            return surfaces[i].texture;
    return NULL;
}
