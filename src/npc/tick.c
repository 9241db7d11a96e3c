/* A tick: fill the grids, let each NPC think, and collect the intents. */
#include "npc/world.h"

static bool is_attacking(const tocsin_body *body) {
    return body->reaction.action == TOCSIN_NPC_ATTACK;
}

/* All that a tick allocates, so that it cannot fail half-way. */
static bool make_room(tocsin_npc_world *world) {
    const tocsin_context *context = &world->desc.context;
    size_t counts[TOCSIN_GRID_COUNT] = {0}, npcs = 0;
    counts[TOCSIN_GRID_SHOTS] = world->shots.count;
    counts[TOCSIN_GRID_PROJECTILES] = world->projectiles.count;
    double all_sight = 0;
    for (size_t i = 0; i < world->bodies.count; i++) {
        const tocsin_body *body = &world->bodies.items[i];
        if (!body->alive)
            continue;
        counts[TOCSIN_GRID_MEMBERS + body->traits.group]++;
        counts[TOCSIN_GRID_ATTACKERS + body->traits.group] += is_attacking(body);
        npcs += !body->is_player;
        all_sight += body->traits.sight_range;
    }
    /* Cells as wide as the mean sight suit any scale of units, and one keen-eyed type does not slow the others. */
    const double cell_size = all_sight > 0 ? all_sight / (double)npcs : 1;
    for (size_t i = 0; i < TOCSIN_GRID_COUNT; i++)
        if (!tocsin_grid_reset(context, &world->grids[i], counts[i], cell_size))
            return false;
    return TOCSIN_RESERVE(context, world->intents, npcs) &&
           TOCSIN_RESERVE(context, world->candidates,
                          world->bodies.count + world->shots.count + world->projectiles.count);
}

static void fill_grids(tocsin_npc_world *world) {
    for (size_t i = 0; i < world->bodies.count; i++) {
        tocsin_body *body = &world->bodies.items[i];
        if (!body->alive)
            continue;
        tocsin_grid_add(&world->grids[TOCSIN_GRID_MEMBERS + body->traits.group], body->pose.position, i);
        if (is_attacking(body)) {
            body->last_victim = body->reaction.target;
            tocsin_grid_add(&world->grids[TOCSIN_GRID_ATTACKERS + body->traits.group], body->pose.position, i);
        }
    }
    for (size_t i = 0; i < world->shots.count; i++)
        tocsin_grid_add(&world->grids[TOCSIN_GRID_SHOTS], world->shots.items[i].position, i);
    for (size_t i = 0; i < world->projectiles.count; i++)
        tocsin_grid_add(&world->grids[TOCSIN_GRID_PROJECTILES], world->projectiles.items[i].position, i);
    for (size_t i = 0; i < TOCSIN_GRID_COUNT; i++)
        tocsin_grid_sort(&world->grids[i]);
}

static tocsin_vec3 muzzle_of(const tocsin_body *body) {
    const tocsin_vec3 at = body->pose.position, facing = body->pose.facing;
    const float ahead = body->traits.muzzle_ahead, right = body->traits.muzzle_right;
    return (tocsin_vec3){at.x + ahead * facing.x - right * facing.z, at.y + body->traits.muzzle_up,
                         at.z + ahead * facing.z + right * facing.x};
}

static tocsin_npc_state state_of(const tocsin_body *body) {
    if (is_attacking(body))
        return TOCSIN_NPC_STATE_ATTACK;
    return body->reaction.action <= TOCSIN_NPC_FOLLOW_PATH ? TOCSIN_NPC_STATE_RELAXED : TOCSIN_NPC_STATE_ALERT;
}

tocsin_result tocsin_npc_tick(tocsin_npc_world *world, uint32_t elapsed_ms, const tocsin_npc_intent **intents,
                              size_t *count) {
    *intents = NULL;
    *count = 0;
    const tocsin_result result = tocsin_npc_check_idle(world);
    if (result != TOCSIN_OK)
        return result;
    if (!make_room(world))
        return tocsin_fail_memory(&world->desc.context);
    fill_grids(world);
    world->now_ms += elapsed_ms;
    world->intents.count = 0;
    world->ticking = true;
    if (world->paths)
        tocsin_npc_listen(world);
    for (size_t i = 0; i < world->bodies.count; i++) {
        tocsin_body *body = &world->bodies.items[i];
        if (!body->alive || body->is_player)
            continue;
        const tocsin_npc_blow blow = tocsin_npc_think(world, body);
        world->intents.items[world->intents.count++] = (tocsin_npc_intent){
            body->handle, body->user, state_of(body), body->reaction, body->changed, blow, muzzle_of(body)};
        body->hurt = body->changed = false;
    }
    world->ticking = false;
    world->shots.count = world->projectiles.count = 0;
    *intents = world->intents.items;
    *count = world->intents.count;
    return TOCSIN_OK;
}
