/* A game that makes seeded random calls on the rig. */
#ifndef TOCSIN_TESTS_RANDOM_GAME_H
#define TOCSIN_TESTS_RANDOM_GAME_H

#include "support/rig.h"

#define RANDOM_GAME_VOICES 5

typedef struct script {
    uint64_t seed;
    int64_t block_frames;
    const char *stream;
    bool resamples;        /* and moves its emitters */
    const char *recording; /* a path to record to, or NULL */
    bool threads;
} script;

typedef struct world {
    script how;
    tocsin_emitter emitters[3];
    tocsin_sound sounds[6], music;
    tocsin_play_desc play;
    bool keeps_faders; /* it sets no gain on a bus */
    char xml[2048], properties[32];
} world;

/* A cmocka group set-up. */
int write_random_files(void **state);

/* Opens the rig. */
void random_begin(world *game, script how);
void random_call(world *game);

void dice_seed(uint64_t seed);
/* From 0 to one less than `sides`; from 0 to 1; near the listener. */
int dice(int sides);
float fraction(void);
tocsin_vec3 point(void);

/* TOCSIN_SEEDS asks for a longer search than the usual count. */
uint64_t seeds(uint64_t usual);

#endif
