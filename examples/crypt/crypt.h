/* The game: who is where, and every call to Tocsin that they make. */
#ifndef EXAMPLES_CRYPT_CRYPT_H
#define EXAMPLES_CRYPT_CRYPT_H

#include "level.h"
#include "own_sounds.h"

#include "tocsin/npc.h"
#include "tocsin/tocsin.h"

enum {
    MOST_BODIES = 8,
    MOST_BOLTS = 32,
};

typedef struct body {
    tocsin_npc npc; /* stale once it is dead */
    tocsin_emitter emitter;
    tocsin_npc_pose pose;
    tocsin_npc_state state;
    int health;
    int animation; /* a row of animations.txt */
    uint32_t animation_ms;
} body;

typedef struct bolt {
    body *shooter; /* NULL once it has hit */
    tocsin_vec3 origin, position, direction;
} bolt;

typedef struct crypt_game {
    tocsin_engine *engine;
    own_level own;
    tocsin_animator *animator;
    tocsin_npc_world *world;
    tocsin_paths *paths;          /* by which the ogres hear */
    const tocsin_bank *path_bank; /* whose rooms they are */
    tocsin_npc_type ogre;
    body bodies[MOST_BODIES]; /* the player is the first */
    int body_count;
    bolt bolts[MOST_BOLTS];
    int next_bolt;
    tocsin_vec3 drips; /* where they fall */
    float stride;
    tocsin_sound ringing; /* in the player's ears */
} crypt_game;

/* The engine has the game folder loaded. False, having said why, if the ogre's type is not in it. */
bool crypt_open(crypt_game *game, tocsin_engine *engine);
void crypt_close(crypt_game *game);

void crypt_shoot(crypt_game *game, tocsin_vec3 target);
/* Opens the door, or shuts it unless somebody stands in it. */
void crypt_use_door(crypt_game *game);
/* One frame. The player walks along `direction`, which may be all zeroes. */
void crypt_advance(crypt_game *game, tocsin_vec3 direction, uint32_t elapsed_ms);

#endif
