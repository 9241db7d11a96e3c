/* One engine's playing of a crowd. A driver says each thing that a game does in that engine's own calls. */
#ifndef TOCSIN_BENCH_PLAYER_H
#define TOCSIN_BENCH_PLAYER_H

#include "bench.h"

typedef struct bench_crowd bench_crowd;
typedef struct bench_player bench_player;

typedef struct bench_driver {
    /* Names the player and makes all ready to play. False if that engine is not here. */
    bool (*open)(bench_player *player);
    void (*close)(bench_player *player);
    /* Optional: these two go round each batch of changes. */
    void (*begin)(bench_player *player);
    void (*commit)(bench_player *player);
    /* Starts a clip at the place and the pitch of one member of the crowd. */
    void (*play)(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds);
    /* These two act on every member. */
    void (*stop)(bench_player *player);
    void (*move)(bench_player *player);
    /* Writes a block to `out`. */
    void (*render)(bench_player *player);
    uint32_t (*count_mixed)(const bench_player *player);
    /* The share of a voice's power that the pan law keeps, on average round the listener. */
    double panned_power;
} bench_driver;

/* The two of OpenAL Soft are the library that TOCSIN_OPENAL names, and the system's. */
extern const bench_driver bench_tocsin_driver, bench_named_openal_driver, bench_system_openal_driver,
    bench_faudio_driver;

struct bench_player {
    char name[32]; /* "OpenAL Soft 1.25.2" */
    const bench_driver *driver;
    const bench_crowd *crowd;
    void *state; /* for a peer's driver, or one that a workload makes */

    /* Tocsin's driver fills these in. */
    tocsin_engine *engine;
    tocsin_emitter *emitters;
    tocsin_sound *sounds;
    tocsin_vec3 *positions;

    tocsin_vec3 shift;    /* of every member from its home */
    uint32_t *next_clips; /* for each member */
    int64_t *end_frames;  /* of each member's one-shot */
    int64_t frame, update_frame;
    float *out;
};

/* Starts every member of the crowd. False if the driver's engine is not here. */
bool bench_player_open(bench_player *player, const bench_driver *driver, const bench_crowd *crowd);
void bench_player_close(bench_player *player);

/* A batch of changes: begin, then any of the three, which act on every emitter, then commit. */
void bench_player_begin(bench_player *player);
void bench_player_play(bench_player *player);
void bench_player_stop(bench_player *player);
void bench_player_move(bench_player *player);
void bench_player_commit(bench_player *player);

/* Renders a block and nothing else. */
void bench_player_render(bench_player *player);

/* A game's work for one block: the moves and plays that are due, then the block. */
void bench_player_step(bench_player *player);

/* A round of steps of the player `state`, in nanoseconds a mixed voice a frame. */
double bench_player_round(void *state);

static inline tocsin_vec3 bench_shifted(tocsin_vec3 home, tocsin_vec3 shift) {
    return (tocsin_vec3){home.x + shift.x, home.y, home.z + shift.z};
}

#endif
