/* Who hears what through a level's rooms. It goes sound by sound, so that each takes one search however many hear it.
 */
#include "npc/world.h"

#include <math.h>

tocsin_result tocsin_npc_world_set_paths(tocsin_npc_world *world, tocsin_paths *paths) {
    const tocsin_result result = tocsin_npc_check_idle(world);
    if (result == TOCSIN_OK)
        world->paths = paths;
    return result;
}

bool tocsin_npc_minds_shot(const tocsin_body *body, const tocsin_shot *shot) {
    return shot->group != body->traits.group || tocsin_npc_has_grudge(body, shot->shooter);
}

/* Keeps the sound if it is within range, and seems closer than the one that is kept. */
static void offer(const tocsin_npc_world *world, const tocsin_body *body, tocsin_vec3 position, size_t index,
                  tocsin_noticed *closest) {
    const float range = TOCSIN_MIN(body->traits.hearing_range, closest->distance);
    tocsin_route route;
    if (tocsin_distance_squared(position, body->pose.position) <= range * range &&
        tocsin_paths_find(world->paths, (tocsin_route_end){.position = position},
                          (tocsin_route_end){.position = body->pose.position}, &route) == TOCSIN_OK &&
        route.apparent_distance <= range && route.apparent_distance < closest->distance)
        *closest = (tocsin_noticed){route.apparent_distance, (uint32_t)index};
}

static bool listens(const tocsin_body *body) {
    return body->alive && !body->is_player;
}

void tocsin_npc_listen(tocsin_npc_world *world) {
    tocsin_body *bodies = world->bodies.items;
    for (size_t i = 0; i < world->bodies.count; i++)
        bodies[i].shot = bodies[i].projectile = (tocsin_noticed){INFINITY, UINT32_MAX};
    for (size_t sound = 0; sound < world->shots.count; sound++) {
        const tocsin_shot *shot = &world->shots.items[sound];
        for (size_t i = 0; i < world->bodies.count; i++)
            if (listens(&bodies[i]) && tocsin_npc_minds_shot(&bodies[i], shot))
                offer(world, &bodies[i], shot->position, sound, &bodies[i].shot);
    }
    for (size_t sound = 0; sound < world->projectiles.count; sound++) {
        const tocsin_npc_projectile *flying = &world->projectiles.items[sound];
        for (size_t i = 0; flying->audible && i < world->bodies.count; i++)
            if (listens(&bodies[i]) && flying->shooter.id != bodies[i].handle.id)
                offer(world, &bodies[i], flying->position, sound, &bodies[i].projectile);
    }
}
