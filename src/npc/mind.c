/* What one NPC notices, and what it does about it. Only IEEE arithmetic is used, so that all machines agree. */
#include "npc/world.h"

/* How long an NPC that is moving about heads for one spot, in case a wall is in the way. */
enum {
    WANDER_MS = 2000
};

static void stay_alert(const tocsin_npc_world *world, tocsin_body *body) {
    body->calm_at_ms = world->now_ms + body->traits.patience_ms;
}

/* Puts a reaction in force. */
static void adopt(const tocsin_npc_world *world, tocsin_body *body, tocsin_npc_reaction reaction) {
    body->changed |= reaction.cause != body->reaction.cause || reaction.action != body->reaction.action ||
                     reaction.target.id != body->reaction.target.id;
    body->reaction = reaction;
    body->anchor = reaction.goal;
    body->wander_at_ms = 0;
    stay_alert(world, body);
}

tocsin_result tocsin_npc_command(tocsin_npc_world *world, tocsin_npc npc, tocsin_npc_action action, tocsin_npc target,
                                 tocsin_vec3 goal) {
    const tocsin_npc_reaction reaction = {TOCSIN_NPC_CAUSE_SCRIPT, action, target, goal};
    tocsin_result result = tocsin_npc_check_idle(world);
    if (result == TOCSIN_OK)
        result = tocsin_npc_check_reaction(world, &reaction);
    tocsin_body *body = tocsin_npc_find(world, npc);
    if (result == TOCSIN_OK && body && !body->is_player)
        adopt(world, body, reaction);
    return result;
}

/* Offers a reaction to the script. False if nothing came of it. */
static bool react(const tocsin_npc_world *world, tocsin_body *body, tocsin_npc_cause cause, tocsin_npc_action action,
                  tocsin_npc target, tocsin_vec3 goal) {
    tocsin_npc_reaction reaction = {cause, action, target, goal};
    if (world->desc.react && (!world->desc.react(world->desc.user, body->handle, &reaction) ||
                              tocsin_npc_check_reaction(world, &reaction) != TOCSIN_OK))
        return false;
    reaction.cause = cause;
    body->subject = target;
    adopt(world, body, reaction);
    return true;
}

static bool is_doing(const tocsin_body *body, tocsin_npc_action action) {
    return body->reaction.action == action;
}

/* ---- Senses ---- */

static bool is_within(const tocsin_body *body, tocsin_vec3 point, float range) {
    return tocsin_distance_squared(point, body->pose.position) <= range * range;
}

static float sight_of(const tocsin_body *body) {
    return is_doing(body, TOCSIN_NPC_REST) ? body->traits.sight_range / 2 : body->traits.sight_range;
}

static bool sees(const tocsin_npc_world *world, const tocsin_body *body, tocsin_npc seen, tocsin_vec3 point) {
    return is_within(body, point, sight_of(body)) &&
           (!world->desc.sees || world->desc.sees(world->desc.user, body->handle, body->pose.position, seen, point));
}

/* Its target, if it is attacking one that it sees. */
static const tocsin_body *find_victim(const tocsin_npc_world *world, const tocsin_body *body) {
    const tocsin_body *victim =
        is_doing(body, TOCSIN_NPC_ATTACK) ? tocsin_npc_find(world, body->reaction.target) : NULL;
    return victim && sees(world, body, victim->handle, victim->pose.position) ? victim : NULL;
}

static void gather(tocsin_npc_world *world, const tocsin_body *body, size_t grid, float range) {
    tocsin_grid_gather(&world->grids[grid], body->pose.position, range, &world->candidates);
}

/* Closest first, since line of sight is what costs the game most. */
static const tocsin_body *find_enemy(tocsin_npc_world *world, const tocsin_body *body) {
    gather(world, body, TOCSIN_GRID_MEMBERS + (body->traits.group == TOCSIN_NPC_MONSTER), sight_of(body));
    for (size_t i = 0; i < body->grudges.count; i++) {
        const tocsin_body *other = tocsin_npc_find(world, body->grudges.items[i]);
        if (other)
            tocsin_candidates_offer(&world->candidates, (tocsin_candidate){tocsin_distance_squared(other->pose.position,
                                                                                                   body->pose.position),
                                                                           (uint32_t)other->handle.id});
    }
    for (tocsin_candidate near; tocsin_candidates_take(&world->candidates, &near);) {
        const tocsin_body *other = &world->bodies.items[near.index];
        if (sees(world, body, other->handle, other->pose.position))
            return other;
    }
    return NULL;
}

/* ---- Investigating. Each is true if it gives the NPC something to do. ---- */

static bool help_friend(tocsin_npc_world *world, tocsin_body *body) {
    gather(world, body, TOCSIN_GRID_ATTACKERS + body->traits.group, body->traits.friend_range);
    for (tocsin_candidate near; tocsin_candidates_take(&world->candidates, &near);) {
        const tocsin_body *ally = &world->bodies.items[near.index];
        if (ally == body || ally->pose.area != body->pose.area || ally->last_victim.id == body->handle.id ||
            tocsin_npc_has_grudge(body, ally->handle))
            continue;
        /* Those who lose sight of one enemy together have no help to give one another. */
        if (body->changed && body->reaction.cause == TOCSIN_NPC_CAUSE_LOST && body->subject.id == ally->last_victim.id)
            continue;
        /* It is already on its way, or there, unless the friend has moved off. */
        const tocsin_npc_cause cause = body->reaction.cause;
        const float slack = body->traits.roam_range + body->traits.reach;
        if ((cause == TOCSIN_NPC_CAUSE_FRIEND || cause == TOCSIN_NPC_CAUSE_ARRIVED) &&
            body->subject.id == ally->handle.id &&
            tocsin_distance_squared(body->anchor, ally->pose.position) <= slack * slack) {
            stay_alert(world, body);
            return true;
        }
        return react(world, body, TOCSIN_NPC_CAUSE_FRIEND, TOCSIN_NPC_INVESTIGATE, ally->handle, ally->pose.position);
    }
    return false;
}

static bool hear_weapon(tocsin_npc_world *world, tocsin_body *body) {
    gather(world, body, TOCSIN_GRID_SHOTS, body->traits.hearing_range);
    for (tocsin_candidate near; tocsin_candidates_take(&world->candidates, &near);) {
        const tocsin_shot *shot = &world->shots.items[near.index];
        if (world->paths ? near.index == body->shot.index : tocsin_npc_minds_shot(body, shot))
            return react(world, body, TOCSIN_NPC_CAUSE_WEAPON, TOCSIN_NPC_INVESTIGATE, shot->shooter, shot->position);
    }
    return false;
}

static bool notice_projectile(tocsin_npc_world *world, tocsin_body *body) {
    const float hearing = body->traits.hearing_range;
    gather(world, body, TOCSIN_GRID_PROJECTILES, TOCSIN_MAX(hearing, sight_of(body)));
    for (tocsin_candidate near; tocsin_candidates_take(&world->candidates, &near);) {
        const tocsin_npc_projectile *flying = &world->projectiles.items[near.index];
        const bool is_heard = world->paths ? near.index == body->projectile.index
                                           : flying->audible && is_within(body, flying->position, hearing);
        if (flying->shooter.id != body->handle.id && (is_heard || sees(world, body, (tocsin_npc){0}, flying->position)))
            return react(world, body, TOCSIN_NPC_CAUSE_PROJECTILE, TOCSIN_NPC_INVESTIGATE, flying->shooter,
                         flying->origin);
    }
    return false;
}

/* A lesser cause does not turn an NPC from its way to a greater. */
static bool is_bound_for(const tocsin_body *body, tocsin_npc_cause cause) {
    return is_doing(body, TOCSIN_NPC_INVESTIGATE) && body->reaction.cause == cause;
}

static void investigate(tocsin_npc_world *world, tocsin_body *body) {
    if (help_friend(world, body) || is_bound_for(body, TOCSIN_NPC_CAUSE_FRIEND))
        return;
    if (hear_weapon(world, body) || is_bound_for(body, TOCSIN_NPC_CAUSE_WEAPON))
        return;
    notice_projectile(world, body);
}

/* ---- Moving ---- */

/* Height is left out: a goal may be up a wall. */
static bool has_arrived(const tocsin_body *body) {
    const tocsin_vec3 goal = body->reaction.goal;
    return is_within(body, (tocsin_vec3){goal.x, body->pose.position.y, goal.z}, body->traits.reach);
}

static void wander(const tocsin_npc_world *world, tocsin_body *body) {
    float x, z;
    do {
        x = 2 * tocsin_random_unit(&body->random) - 1;
        z = 2 * tocsin_random_unit(&body->random) - 1;
    } while (x * x + z * z > 1);
    const float range = body->traits.roam_range;
    body->reaction.goal = (tocsin_vec3){body->anchor.x + x * range, body->anchor.y, body->anchor.z + z * range};
    body->wander_at_ms = world->now_ms + WANDER_MS;
}

static void carry_on(const tocsin_npc_world *world, tocsin_body *body) {
    const bool is_alert = body->reaction.action > TOCSIN_NPC_FOLLOW_PATH && !is_doing(body, TOCSIN_NPC_ATTACK);
    if (is_doing(body, TOCSIN_NPC_INVESTIGATE) && !body->changed && has_arrived(body))
        react(world, body, TOCSIN_NPC_CAUSE_ARRIVED, TOCSIN_NPC_MOVE_ABOUT, body->reaction.target, body->reaction.goal);
    if (is_alert && !body->changed && world->now_ms >= body->calm_at_ms)
        react(world, body, TOCSIN_NPC_CAUSE_CALM, TOCSIN_NPC_REST, (tocsin_npc){0}, body->pose.position);
    if (is_doing(body, TOCSIN_NPC_MOVE_ABOUT) && (world->now_ms >= body->wander_at_ms || has_arrived(body)))
        wander(world, body);
}

/* ---- Fighting ---- */

static tocsin_npc_blow fight(const tocsin_npc_world *world, tocsin_body *body, const tocsin_body *victim) {
    body->reaction.goal = victim->pose.position;
    if (world->now_ms < body->blow_at_ms)
        return TOCSIN_NPC_BLOW_NONE;
    body->blow_at_ms = world->now_ms + body->traits.attack_ms;
    return is_within(body, victim->pose.position, body->traits.reach) ? TOCSIN_NPC_BLOW_MELEE : TOCSIN_NPC_BLOW_FAR;
}

static void feel_pain(const tocsin_npc_world *world, tocsin_body *body) {
    if (is_doing(body, TOCSIN_NPC_REST) || is_doing(body, TOCSIN_NPC_WATCH))
        react(world, body, TOCSIN_NPC_CAUSE_PAIN, TOCSIN_NPC_MOVE_ABOUT, body->striker, body->pose.position);
    else
        stay_alert(world, body);
}

static void lose_victim(const tocsin_npc_world *world, tocsin_body *body) {
    const tocsin_npc_reaction last = body->reaction;
    if (tocsin_npc_find(world, last.target))
        react(world, body, TOCSIN_NPC_CAUSE_LOST, TOCSIN_NPC_INVESTIGATE, last.target, last.goal);
    else
        react(world, body, TOCSIN_NPC_CAUSE_LOST, TOCSIN_NPC_MOVE_ABOUT, last.target, body->pose.position);
}

tocsin_npc_blow tocsin_npc_think(tocsin_npc_world *world, tocsin_body *body) {
    if (body->hurt)
        feel_pain(world, body);
    if (is_doing(body, TOCSIN_NPC_FOLLOW_PATH))
        return TOCSIN_NPC_BLOW_NONE;

    /* An attacker keeps to its target, until pain makes it look round. */
    const tocsin_body *victim = find_victim(world, body);
    const tocsin_body *enemy = !victim || body->hurt ? find_enemy(world, body) : NULL;
    const bool answered =
        enemy && enemy != victim &&
        react(world, body, TOCSIN_NPC_CAUSE_ENEMY, TOCSIN_NPC_ATTACK, enemy->handle, enemy->pose.position);
    if (answered) {
        const bool as_offered = is_doing(body, TOCSIN_NPC_ATTACK) && body->reaction.target.id == enemy->handle.id;
        victim = as_offered ? enemy : find_victim(world, body);
    }
    if (victim)
        return fight(world, body, victim);

    if (!answered && is_doing(body, TOCSIN_NPC_ATTACK))
        lose_victim(world, body);
    if (!answered && !is_doing(body, TOCSIN_NPC_ATTACK) && !is_doing(body, TOCSIN_NPC_FOLLOW_PATH))
        investigate(world, body);
    carry_on(world, body);
    return TOCSIN_NPC_BLOW_NONE;
}
