/* Quick-save: what it costs the game's thread, and how large a state is. */
#include "crowd.h"

#include "tocsin/tocsin.h"

typedef struct quick {
    bench_player *player;
    const void *state;
    size_t bytes;
} quick;

/* A block comes between two of each, as it would in a game, so the voices are not in the cache. */
static double save_round(void *state) {
    quick *saved = state;
    bench_player_step(saved->player);
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_save_state(saved->player->engine, &saved->state, &saved->bytes));
    return bench_now_ns() - start_ns;
}

static double restore_round(void *state) {
    quick *saved = state;
    bench_player_step(saved->player);
    bench_player_step(saved->player);
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_restore_state(saved->player->engine, saved->state, saved->bytes));
    return bench_now_ns() - start_ns;
}

/* The targets are for 256 sounds, and grow in step with more. */
static void measure(const char *work, const bench_crowd_desc *desc) {
    bench_stage *stage = bench_stage_open(desc, false);
    quick saved = {.player = stage->players};
    bench_side sides[] = {{save_round, &saved, 0}, {restore_round, &saved, 0}};
    bench_race(&sides[0], 1);
    bench_race(&sides[1], 1);
    for (int i = 0; i < 3; i++)
        bench_player_step(saved.player);
    const tocsin_stats stats = tocsin_get_stats(saved.player->engine);
    BENCH_REQUIRE(stats.sounds == desc->emitters && stats.real_voices == desc->voices, "%u sounds have %u voices",
                  stats.sounds, stats.real_voices);
    BENCH_REQUIRE(bench_power(saved.player->out, 2 * (size_t)desc->block_frames) > 0, "the sounds are silent");
    const double share = desc->emitters / 256.0;
    bench_at_most(bench_text("%s: save", work), "ms", sides[0].best_ns / 1e6, 0.5 * share);
    bench_at_most(bench_text("%s: restore", work), "ms", sides[1].best_ns / 1e6, 0.5 * share);
    bench_at_most(bench_text("%s: size", work), "KB", (double)saved.bytes / 1000, 64 * share);
    bench_stage_close(stage);
}

static void saves(void) {
    bench_crowd_desc desc = bench_battle();
    measure("256 moving sounds", &desc);
    desc.group_attributes = "low_pass='3000'";
    measure("the same, filtered", &desc);
    desc = bench_battle();
    desc.engine.output = TOCSIN_OUTPUT_HEADPHONES;
    measure("the same, on headphones", &desc);
    desc = bench_battle();
    desc.emitters = 10000;
    measure("10,000 moving sounds", &desc);
}

const bench_workload bench_saves[] = {
    {"quick-save", "saving and restoring the state of an engine", saves},
    {0},
};
