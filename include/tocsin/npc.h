/* NPCs that see and hear: the `tocsin_npc` library. docs/npcs.md gives the rules.
 *
 * It needs no engine. The same calls in the same order give the same intents on every machine. One thread at a time
 * uses a world. Distances are in the game's units, with y up. Handles that are stale or all zeroes are harmless. */
#ifndef TOCSIN_NPC_H
#define TOCSIN_NPC_H

#include "tocsin/paths.h"

TOCSIN_BEGIN_DECLS

/* ---- Types. Any thread. ---- */

typedef enum tocsin_npc_group {
    TOCSIN_NPC_MONSTER, /* its enemies are all neutrals and players */
    TOCSIN_NPC_NEUTRAL, /* its enemies are all monsters, and whoever has struck it */
} tocsin_npc_group;

/* What a type's npc.txt sets. Ranges are from 0 to 1e9. */
typedef struct tocsin_npc_traits {
    tocsin_npc_group group;                      /* monster */
    float muzzle_ahead, muzzle_right, muzzle_up; /* from its position; 0 */
    float sight_range;                           /* half of it while relaxed; 1024 */
    float hearing_range;                         /* 1330 */
    float friend_range;                          /* 512 */
    float roam_range;                            /* 128 */
    float reach;                                 /* how near is near enough, to a goal or for melee; 48 */
    uint32_t attack_ms;                          /* between blows; 1000 */
    uint32_t patience_ms;                        /* how long it stays alert with nothing new; 15000 */
} tocsin_npc_traits;

/* One row of animations.txt. */
typedef struct tocsin_npc_animation {
    uint32_t first_frame, frames;
    uint32_t looping_frames; /* how many of the last repeat; with 0 the last is held */
    float frames_per_second;
    bool backwards;
} tocsin_npc_animation;

#define TOCSIN_NPC_REQUIRED_ANIMATIONS 14
#define TOCSIN_NPC_MAX_ANIMATIONS 24
#define TOCSIN_NPC_NAME_BYTES 64

typedef struct tocsin_npc_type {
    size_t struct_bytes;
    char name[TOCSIN_NPC_NAME_BYTES]; /* of its folder */
    tocsin_npc_traits traits;
    /* Row N is at [N - 1]. Its sounds are the bank's animation "npc/NAME/N". */
    tocsin_npc_animation animations[TOCSIN_NPC_MAX_ANIMATIONS];
    uint32_t animation_count;
    uint64_t reserved[8];
} tocsin_npc_type;

/* A type with no name and no animations, for a game that keeps its own data. */
TOCSIN_API tocsin_npc_type tocsin_npc_type_defaults(void);

/* Reads models/npc/NAME/ among a bank's files: animations.txt, and npc.txt if it is there. On failure `*type` is as it
 * was. */
TOCSIN_API tocsin_result tocsin_npc_type_load(const tocsin_context *context, const tocsin_bank *bank, const char *name,
                                              tocsin_npc_type *type);

typedef struct tocsin_npc_frame {
    uint32_t step;        /* from 0, in the order played: the frame that the bank's marks count */
    uint32_t model_frame; /* what to draw */
    bool finished;        /* it does not loop, and has shown its last frame in full */
} tocsin_npc_frame;

TOCSIN_API tocsin_npc_frame tocsin_npc_frame_at(const tocsin_npc_animation *animation, uint64_t elapsed_ms);

/* ---- Worlds ---- */

typedef struct tocsin_npc_world tocsin_npc_world;

/* An NPC or a player. */
typedef struct tocsin_npc {
    uint64_t id;
} tocsin_npc;

typedef enum tocsin_npc_state {
    TOCSIN_NPC_STATE_RELAXED,
    TOCSIN_NPC_STATE_ALERT,
    TOCSIN_NPC_STATE_ATTACK,
} tocsin_npc_state;

/* The action decides the state. */
typedef enum tocsin_npc_action {
    TOCSIN_NPC_REST,        /* relaxed: stand */
    TOCSIN_NPC_FOLLOW_PATH, /* relaxed: the game moves it, and it reacts to nothing until another command */
    TOCSIN_NPC_WATCH,       /* alert: stand. Only a script chooses this */
    TOCSIN_NPC_MOVE_ABOUT,  /* alert: go to `goal`, which wanders round the place first given */
    TOCSIN_NPC_INVESTIGATE, /* alert: go to `goal` */
    TOCSIN_NPC_ATTACK,      /* attack `target`, which was last seen at `goal` */
} tocsin_npc_action;

/* Each says who the reaction's `target` is. */
typedef enum tocsin_npc_cause {
    TOCSIN_NPC_CAUSE_SCRIPT,     /* tocsin_npc_command, or nothing yet */
    TOCSIN_NPC_CAUSE_ENEMY,      /* the closest enemy that it sees */
    TOCSIN_NPC_CAUSE_FRIEND,     /* a friend who is attacking */
    TOCSIN_NPC_CAUSE_WEAPON,     /* the enemy who fired */
    TOCSIN_NPC_CAUSE_PROJECTILE, /* whoever launched it */
    TOCSIN_NPC_CAUSE_PAIN,       /* whoever struck it */
    TOCSIN_NPC_CAUSE_LOST,       /* the enemy who is out of sight, or gone */
    TOCSIN_NPC_CAUSE_ARRIVED,    /* as before: it has reached what it was investigating */
    TOCSIN_NPC_CAUSE_CALM,       /* nobody: its patience ran out */
} tocsin_npc_cause;

typedef struct tocsin_npc_reaction {
    tocsin_npc_cause cause;
    tocsin_npc_action action;
    tocsin_npc target;
    tocsin_vec3 goal;
} tocsin_npc_reaction;

/* The callbacks run inside tocsin_npc_tick. They may ask about the world and set skins; other calls are refused. */
typedef struct tocsin_npc_world_desc {
    tocsin_context context;
    tocsin_bank *bank; /* where skins are read from; may be NULL. The world takes a reference */
    uint64_t seed;
    /* Whether `viewer` sees a point within its range, field of view included. `seen` is who stands there, or 0 for a
     * projectile. NULL means always. */
    bool (*sees)(void *user, tocsin_npc viewer, tocsin_vec3 from, tocsin_npc seen, tocsin_vec3 to);
    /* The game's script, asked before each reaction. It may change all but the cause, or return false to have the NPC
     * ignore that cause. It is asked again for as long as the cause lasts. May be NULL. */
    bool (*react)(void *user, tocsin_npc npc, tocsin_npc_reaction *reaction);
    void *user;
    size_t struct_bytes; /* sizeof(tocsin_npc_world_desc), or 0 */
} tocsin_npc_world_desc;

/* A NULL `desc` is as all zeroes. */
TOCSIN_API tocsin_result tocsin_npc_world_create(const tocsin_npc_world_desc *desc, tocsin_npc_world **world);
TOCSIN_API void tocsin_npc_world_destroy(tocsin_npc_world *world);

/* Has shots and projectiles heard through the rooms and portals of a level: at their `apparent_distance`. The world
 * uses `paths` in each tick, and does not own it. With NULL, as at first, walls do not count. */
TOCSIN_API tocsin_result tocsin_npc_world_set_paths(tocsin_npc_world *world, tocsin_paths *paths);

/* Every coordinate, here and below, is within 1e9 of 0. */
typedef struct tocsin_npc_pose {
    tocsin_vec3 position;
    tocsin_vec3 facing; /* of any length; only x and z count. With neither, it faces -z */
    uint32_t area;      /* the game's number for a room or region: friends help only within one */
} tocsin_npc_pose;

typedef struct tocsin_npc_desc {
    const tocsin_npc_type *type; /* copied. NULL for a player, who is seen and heard but gets no intent */
    tocsin_npc_pose pose;
    const char *skin; /* as for tocsin_npc_set_skin; one that cannot be read is reported, and left off */
    void *user;
    size_t struct_bytes; /* sizeof(tocsin_npc_desc), or 0 */
} tocsin_npc_desc;

TOCSIN_API tocsin_result tocsin_npc_add(tocsin_npc_world *world, const tocsin_npc_desc *desc, tocsin_npc *npc);
/* Remove the dead, so that they are no longer attacked. */
TOCSIN_API tocsin_result tocsin_npc_remove(tocsin_npc_world *world, tocsin_npc npc);
TOCSIN_API tocsin_result tocsin_npc_move(tocsin_npc_world *world, tocsin_npc npc, const tocsin_npc_pose *pose);
TOCSIN_API void *tocsin_npc_get_user(const tocsin_npc_world *world, tocsin_npc npc);

/* Has a script set the action, such as TOCSIN_NPC_FOLLOW_PATH and later TOCSIN_NPC_REST. */
TOCSIN_API tocsin_result tocsin_npc_command(tocsin_npc_world *world, tocsin_npc npc, tocsin_npc_action action,
                                            tocsin_npc target, tocsin_vec3 goal);

/* ---- What happened. The next tick, and no later one, reacts to it. ---- */

/* `striker` is 0 for a fall or a trap. */
TOCSIN_API tocsin_result tocsin_npc_hurt(tocsin_npc_world *world, tocsin_npc victim, tocsin_npc striker);
/* From where the shooter now stands. */
TOCSIN_API tocsin_result tocsin_npc_weapon_fired(tocsin_npc_world *world, tocsin_npc shooter);

typedef struct tocsin_npc_projectile {
    tocsin_npc shooter; /* may be 0 */
    tocsin_vec3 origin, position;
    bool audible; /* otherwise it must be seen */
} tocsin_npc_projectile;

/* Once a tick while it flies. */
TOCSIN_API tocsin_result tocsin_npc_projectile_flies(tocsin_npc_world *world, const tocsin_npc_projectile *projectile);

/* ---- What to do ---- */

typedef enum tocsin_npc_blow {
    TOCSIN_NPC_BLOW_NONE,
    TOCSIN_NPC_BLOW_FAR,   /* from `muzzle` */
    TOCSIN_NPC_BLOW_MELEE, /* the target is within reach */
} tocsin_npc_blow;

typedef struct tocsin_npc_intent {
    tocsin_npc npc;
    void *user;
    tocsin_npc_state state;
    tocsin_npc_reaction reaction; /* the one in force */
    bool changed;                 /* its cause, action or target is new in this tick */
    tocsin_npc_blow blow;         /* to deal now */
    tocsin_vec3 muzzle;           /* in the world, turned with the NPC */
} tocsin_npc_intent;

/* Lets time pass and gives one intent for each NPC. The array lasts until the next tick. If memory is refused, nothing
 * has changed and the count is 0. */
TOCSIN_API tocsin_result tocsin_npc_tick(tocsin_npc_world *world, uint32_t elapsed_ms,
                                         const tocsin_npc_intent **intents, size_t *count);

/* ---- Skins ---- */

typedef struct tocsin_npc_surface {
    const char *object, *texture;
} tocsin_npc_surface;

/* Takes the name of a .skin file in the type's folder, with or without the extension, or its whole path; NULL takes the
 * skin off. Each file is read once. On failure the NPC keeps its skin. */
TOCSIN_API tocsin_result tocsin_npc_set_skin(tocsin_npc_world *world, tocsin_npc npc, const char *skin);

/* The lines of its skin, tags aside, in the file's order. They last as long as the world. */
TOCSIN_API const tocsin_npc_surface *tocsin_npc_get_skin(const tocsin_npc_world *world, tocsin_npc npc, size_t *count);

/* The first texture that its skin gives an object, in any letter case; NULL means the model's own. */
TOCSIN_API const char *tocsin_npc_get_texture(const tocsin_npc_world *world, tocsin_npc npc, const char *object);

TOCSIN_END_DECLS

#endif
