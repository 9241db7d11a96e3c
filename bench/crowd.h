/* A crowd of voices round the listener, played alike by Tocsin and by its peers: battle and its relatives. */
#ifndef TOCSIN_BENCH_CROWD_H
#define TOCSIN_BENCH_CROWD_H

#include "openal.h"
#include "player.h"

#include "tocsin/play.h"

typedef struct bench_crowd_desc {
    uint32_t emitters, voices; /* how many sound, and how many of those are mixed */
    uint32_t clips, clip_rate_hz, clip_channels;
    float clip_seconds; /* each clip lasts from this to twice this */
    float pitch_spread; /* either side of 1 */
    bool looping;       /* if not, each emitter plays the next clip when its own has ended */
    bool moving;
    bool moves_as_array; /* Tocsin gets all the moves in one call */
    uint32_t block_frames, update_frames;
    float level_tolerance_db; /* how far a side's output may be from the level that all its voices should make */

    tocsin_engine_desc engine;    /* but for `voices` */
    const char *recording;        /* the name of a scene to record to, or NULL */
    const char *xml;              /* more definitions, such as buses */
    const char *group_attributes; /* more properties for every group, as XML */
    bench_openal_desc openal;     /* but for `sources` */
    /* Optional: called before OpenAL's sources play. */
    void (*prepare_openal)(const bench_openal *peer, const ALuint *sources, uint32_t count);
    bool without_faudio;      /* for work that it cannot do alike */
    float faudio_low_pass_hz; /* 0 for no filter */
} bench_crowd_desc;

/* How many times as fast as each peer Tocsin should be; 0 for no target. The versions are OpenAL Soft's. */
typedef struct bench_targets {
    double against_1_25, against_1_19, against_faudio;
} bench_targets;

/* 256 looping mono voices of 44.1 kHz, at pitches of 0.8 to 1.2, moved before each block of 512 frames. */
bench_crowd_desc bench_battle(void);

/* Races Tocsin against the peers in nanoseconds a voice a frame, checks what each mixed, and prints the rows. */
void bench_crowd_compare(const char *work, const bench_crowd_desc *desc, bench_targets targets);

/* The rest is for workloads that time something else. */

typedef struct bench_clip {
    char group[16];
    uint8_t *wav;
    size_t wav_bytes, frames;
} bench_clip;

typedef struct bench_member {
    uint32_t clip;
    float pitch, offset_seconds;
} bench_member;

struct bench_crowd {
    bench_crowd_desc desc;
    bench_clip *clips;
    bench_member *members;
    tocsin_vec3 *homes;
    float gain;
};

#define BENCH_MAX_PLAYERS 4

/* A crowd, and a player for each side with every voice sounding. Tocsin's is the first. */
typedef struct bench_stage {
    bench_crowd crowd;
    bench_player players[BENCH_MAX_PLAYERS];
    size_t player_count;
} bench_stage;

bench_stage *bench_stage_open(const bench_crowd_desc *desc, bool with_peers);
void bench_stage_close(bench_stage *stage);

/* Races `round`, which is given each player, and prints the rows. */
void bench_stage_race(bench_stage *stage, const char *work, const char *unit, double (*round)(void *player),
                      bench_targets targets);

/* Fails unless each side is mixing all its voices, at the level that they should make. */
void bench_stage_check(bench_stage *stage);

#endif
