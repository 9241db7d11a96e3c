/* Who is in the world, and what the game tells it. */
#include "npc/world.h"

#include "base/sized.h"

#include <math.h>
#include <string.h>

tocsin_result tocsin_npc_world_create(const tocsin_npc_world_desc *desc, tocsin_npc_world **world) {
    tocsin_npc_world_desc copy;
    *world = NULL;
    if (TOCSIN_READ_TABLE(NULL, desc, &copy, tocsin_npc_world_desc,
                          TOCSIN_BYTES_THROUGH(tocsin_npc_world_desc, struct_bytes)))
        return TOCSIN_ERROR_ARGUMENT;
    copy.context = tocsin_context_copy(&copy.context);
    *world = tocsin_allocate(&copy.context, 1, sizeof **world);
    if (!*world)
        return tocsin_fail_memory(&copy.context);
    if (copy.bank)
        tocsin_bank_retain(copy.bank);
    (*world)->desc = copy;
    (*world)->arena.context = copy.context;
    return TOCSIN_OK;
}

void tocsin_npc_world_destroy(tocsin_npc_world *world) {
    if (!world || tocsin_npc_check_idle(world) != TOCSIN_OK)
        return;
    const tocsin_context context = world->desc.context;
    for (size_t i = 0; i < world->bodies.count; i++)
        TOCSIN_ARRAY_FREE(&context, world->bodies.items[i].grudges);
    for (size_t i = 0; i < TOCSIN_GRID_COUNT; i++)
        tocsin_grid_free(&context, &world->grids[i]);
    TOCSIN_ARRAY_FREE(&context, world->bodies);
    TOCSIN_ARRAY_FREE(&context, world->shots);
    TOCSIN_ARRAY_FREE(&context, world->projectiles);
    TOCSIN_ARRAY_FREE(&context, world->intents);
    TOCSIN_ARRAY_FREE(&context, world->candidates);
    tocsin_map_free(&context, &world->skins);
    tocsin_map_free(&context, &world->type_names);
    tocsin_arena_free(&world->arena);
    if (world->desc.bank)
        tocsin_bank_release(world->desc.bank);
    tocsin_free(&context, world);
}

/* ---- Checks ---- */

static tocsin_result refuse(const tocsin_npc_world *world, const char *why) {
    return tocsin_fail(&world->desc.context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "%s", why);
}

tocsin_result tocsin_npc_check_idle(const tocsin_npc_world *world) {
    return world->ticking ? refuse(world, "a callback may not change the NPCs' world during a tick") : TOCSIN_OK;
}

static bool is_place(tocsin_vec3 point) {
    const float most = TOCSIN_NPC_MOST_UNITS;
    return fabsf(point.x) <= most && fabsf(point.y) <= most && fabsf(point.z) <= most;
}

static tocsin_result check_places(const tocsin_npc_world *world, tocsin_vec3 a, tocsin_vec3 b) {
    if (!is_place(a) || !is_place(b))
        return refuse(world, "a coordinate among the NPCs is not a number, or is more than 1e9 from 0");
    return tocsin_npc_check_idle(world);
}

tocsin_result tocsin_npc_check_reaction(const tocsin_npc_world *world, const tocsin_npc_reaction *reaction) {
    if ((unsigned)reaction->action > TOCSIN_NPC_ATTACK || !is_place(reaction->goal))
        return refuse(world, "a script gave an NPC an unknown action, or a goal that is not within 1e9 of 0");
    return TOCSIN_OK;
}

static bool is_type(const tocsin_npc_type *type) {
    const tocsin_npc_traits *its = &type->traits;
    const float ranges[] = {its->sight_range, its->hearing_range, its->friend_range, its->roam_range, its->reach};
    for (size_t i = 0; i < TOCSIN_COUNT(ranges); i++)
        if (!(ranges[i] >= 0 && ranges[i] <= TOCSIN_NPC_MOST_UNITS))
            return false;
    return (unsigned)its->group <= TOCSIN_NPC_NEUTRAL && memchr(type->name, '\0', sizeof type->name) &&
           is_place((tocsin_vec3){its->muzzle_ahead, its->muzzle_right, its->muzzle_up});
}

/* ---- Bodies ---- */

static tocsin_npc_pose levelled(tocsin_npc_pose pose) {
    const double x = pose.facing.x, z = pose.facing.z, length = sqrt(x * x + z * z);
    pose.facing = length > 0 ? (tocsin_vec3){(float)(x / length), 0, (float)(z / length)} : (tocsin_vec3){0, 0, -1};
    return pose;
}

static const char *keep_name(tocsin_npc_world *world, const char *name) {
    const char *kept = tocsin_map_get(&world->type_names, name);
    if (kept)
        return kept;
    kept = tocsin_arena_text(&world->arena, name, strlen(name));
    return kept && tocsin_map_put(&world->desc.context, &world->type_names, kept, kept) ? kept : NULL;
}

static tocsin_body *take_slot(tocsin_npc_world *world) {
    if (world->first_free) {
        tocsin_body *body = &world->bodies.items[world->first_free - 1];
        world->first_free = body->next_free;
        return body;
    }
    const size_t slot = world->bodies.count;
    if (slot == UINT32_MAX || !TOCSIN_PUSH(&world->desc.context, world->bodies, (tocsin_body){.handle = {slot}}))
        return NULL;
    return &world->bodies.items[slot];
}

tocsin_result tocsin_npc_add(tocsin_npc_world *world, const tocsin_npc_desc *desc, tocsin_npc *npc) {
    *npc = (tocsin_npc){0};
    const tocsin_context *context = &world->desc.context;
    tocsin_npc_desc given;
    tocsin_npc_type type;
    if (TOCSIN_READ_TABLE(context, desc, &given, tocsin_npc_desc,
                          TOCSIN_BYTES_THROUGH(tocsin_npc_desc, struct_bytes)) ||
        TOCSIN_READ_DESC(context, given.type, &type, tocsin_npc_type_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    given.type = given.type ? &type : NULL;
    desc = &given;
    const tocsin_result result = check_places(world, desc->pose.position, desc->pose.facing);
    if (result != TOCSIN_OK)
        return result;
    if (desc->type && !is_type(desc->type))
        return refuse(world, "an NPC's type needs a known group, a name that ends, and ranges from 0 to 1e9");
    const char *type_name = keep_name(world, desc->type ? desc->type->name : "");
    tocsin_body *body = type_name ? take_slot(world) : NULL;
    if (!body)
        return tocsin_fail_memory(&world->desc.context);
    npc->id = body->handle.id + ((uint64_t)1 << 32);
    *body = (tocsin_body){.handle = *npc,
                          .alive = true,
                          .is_player = !desc->type,
                          .pose = levelled(desc->pose),
                          .traits = desc->type ? desc->type->traits : (tocsin_npc_traits){.group = TOCSIN_NPC_NEUTRAL},
                          .reaction = {.goal = desc->pose.position},
                          .random = {tocsin_hash_pair(world->desc.seed, npc->id)},
                          .user = desc->user,
                          .type_name = type_name};
    tocsin_npc_set_skin(world, *npc, desc->skin);
    return TOCSIN_OK;
}

tocsin_result tocsin_npc_remove(tocsin_npc_world *world, tocsin_npc npc) {
    const tocsin_result result = tocsin_npc_check_idle(world);
    tocsin_body *body = tocsin_npc_find(world, npc);
    if (result != TOCSIN_OK || !body)
        return result;
    TOCSIN_ARRAY_FREE(&world->desc.context, body->grudges);
    body->alive = false;
    /* A slot whose generations are used up stays empty. */
    if (npc.id >> 32 != UINT32_MAX) {
        body->next_free = world->first_free;
        world->first_free = (uint32_t)npc.id + 1;
    }
    return TOCSIN_OK;
}

tocsin_result tocsin_npc_move(tocsin_npc_world *world, tocsin_npc npc, const tocsin_npc_pose *pose) {
    const tocsin_result result = check_places(world, pose->position, pose->facing);
    tocsin_body *body = tocsin_npc_find(world, npc);
    if (result == TOCSIN_OK && body)
        body->pose = levelled(*pose);
    return result;
}

void *tocsin_npc_get_user(const tocsin_npc_world *world, tocsin_npc npc) {
    const tocsin_body *body = tocsin_npc_find(world, npc);
    return body ? body->user : NULL;
}

/* ---- What happened ---- */

bool tocsin_npc_has_grudge(const tocsin_body *body, tocsin_npc other) {
    for (size_t i = 0; i < body->grudges.count; i++)
        if (body->grudges.items[i].id == other.id)
            return true;
    return false;
}

static bool bear_grudge(tocsin_npc_world *world, tocsin_body *body, tocsin_npc striker) {
    size_t kept = 0;
    for (size_t i = 0; i < body->grudges.count; i++)
        if (body->grudges.items[i].id != striker.id && tocsin_npc_find(world, body->grudges.items[i]))
            body->grudges.items[kept++] = body->grudges.items[i];
    body->grudges.count = kept;
    return TOCSIN_PUSH(&world->desc.context, body->grudges, striker);
}

tocsin_result tocsin_npc_hurt(tocsin_npc_world *world, tocsin_npc victim, tocsin_npc striker) {
    const tocsin_result result = tocsin_npc_check_idle(world);
    tocsin_body *body = tocsin_npc_find(world, victim);
    if (result != TOCSIN_OK || !body || body->is_player)
        return result;
    const tocsin_body *other = tocsin_npc_find(world, striker);
    if (other && other != body && body->traits.group == TOCSIN_NPC_NEUTRAL &&
        other->traits.group == TOCSIN_NPC_NEUTRAL && !bear_grudge(world, body, striker))
        return tocsin_fail_memory(&world->desc.context);
    body->hurt = true;
    body->striker = striker;
    return TOCSIN_OK;
}

tocsin_result tocsin_npc_weapon_fired(tocsin_npc_world *world, tocsin_npc shooter) {
    const tocsin_result result = tocsin_npc_check_idle(world);
    const tocsin_body *body = tocsin_npc_find(world, shooter);
    if (result == TOCSIN_OK && body &&
        !TOCSIN_PUSH(&world->desc.context, world->shots,
                     (tocsin_shot){shooter, body->traits.group, body->pose.position}))
        return tocsin_fail_memory(&world->desc.context);
    return result;
}

tocsin_result tocsin_npc_projectile_flies(tocsin_npc_world *world, const tocsin_npc_projectile *projectile) {
    const tocsin_result result = check_places(world, projectile->origin, projectile->position);
    if (result == TOCSIN_OK && !TOCSIN_PUSH(&world->desc.context, world->projectiles, *projectile))
        return tocsin_fail_memory(&world->desc.context);
    return result;
}
