/* The inside of a world. */
#ifndef TOCSIN_NPC_WORLD_H
#define TOCSIN_NPC_WORLD_H

#include "base/map.h"
#include "base/random.h"
#include "base/report.h"
#include "formats/npc/text.h"
#include "npc/grid.h"
#include "tocsin/npc.h"

typedef struct tocsin_npc_skin {
    const tocsin_npc_surface *surfaces;
    size_t count;
} tocsin_npc_skin;

/* The sound of one kind that seems closest to an NPC. */
typedef struct tocsin_noticed {
    float distance;
    uint32_t index; /* UINT32_MAX for none */
} tocsin_noticed;

/* An NPC or a player. */
typedef struct tocsin_body {
    tocsin_npc handle; /* its generation over its slot; kept while the slot is free */
    bool alive, is_player;
    bool hurt; /* since the last tick, by `striker` */
    bool changed;
    tocsin_npc_pose pose;     /* `facing` is level and of length 1 */
    tocsin_npc_traits traits; /* a player counts as a neutral */
    tocsin_npc_reaction reaction;
    tocsin_npc subject; /* the reaction's target before the script had its say */
    tocsin_vec3 anchor; /* the reaction's first goal */
    tocsin_npc striker;
    tocsin_npc
        last_victim; /* whom it attacked when the tick began: friends go by this, so their order is of no account */
    tocsin_noticed shot, projectile; /* in this tick, if the world has paths */
    uint64_t calm_at_ms, wander_at_ms, blow_at_ms;
    tocsin_random random;
    TOCSIN_ARRAY(tocsin_npc) grudges; /* a neutral's enemies that are not monsters */
    void *user;
    const char *type_name;
    const tocsin_npc_skin *skin;
    uint32_t next_free; /* from 1 */
} tocsin_body;

typedef struct tocsin_shot {
    tocsin_npc shooter;
    tocsin_npc_group group; /* kept here, since the shooter may be gone by the tick */
    tocsin_vec3 position;
} tocsin_shot;

/* The first two are by group, and so are the next two. */
enum {
    TOCSIN_GRID_MEMBERS,
    TOCSIN_GRID_ATTACKERS = 2,
    TOCSIN_GRID_SHOTS = 4,
    TOCSIN_GRID_PROJECTILES,
    TOCSIN_GRID_COUNT,
};

struct tocsin_npc_world {
    tocsin_npc_world_desc desc;
    tocsin_paths *paths; /* the game's, or NULL */
    uint64_t now_ms;
    bool ticking;
    TOCSIN_ARRAY(tocsin_body) bodies;
    uint32_t first_free; /* from 1 */
    TOCSIN_ARRAY(tocsin_shot) shots;
    TOCSIN_ARRAY(tocsin_npc_projectile) projectiles;
    TOCSIN_ARRAY(tocsin_npc_intent) intents;
    tocsin_grid grids[TOCSIN_GRID_COUNT];
    tocsin_candidates candidates;
    tocsin_arena arena; /* skins and the names of types */
    tocsin_map skins, type_names;
};

/* NULL for a stale handle. */
static inline tocsin_body *tocsin_npc_find(const tocsin_npc_world *world, tocsin_npc npc) {
    const uint32_t slot = (uint32_t)npc.id;
    tocsin_body *body = slot < world->bodies.count ? &world->bodies.items[slot] : NULL;
    return body && body->alive && body->handle.id == npc.id ? body : NULL;
}

bool tocsin_npc_has_grudge(const tocsin_body *body, tocsin_npc other);

/* Each reports what is wrong. The first refuses a call from one of the world's own callbacks. */
tocsin_result tocsin_npc_check_idle(const tocsin_npc_world *world);
tocsin_result tocsin_npc_check_reaction(const tocsin_npc_world *world, const tocsin_npc_reaction *reaction);

/* Whether it is an enemy's. */
bool tocsin_npc_minds_shot(const tocsin_body *body, const tocsin_shot *shot);

/* Finds the `shot` and the `projectile` of each NPC, in a world that has paths. */
void tocsin_npc_listen(tocsin_npc_world *world);

/* Moves one NPC's mind on, once the grids are filled. Returns the blow that it deals. */
tocsin_npc_blow tocsin_npc_think(tocsin_npc_world *world, tocsin_body *body);

#endif
