/* What the commonest calls cost the game's thread, against the peers. Rendering is left out of the time. */
#include "crowd.h"

#define MOVE_PASSES 64

static double time_batch(bench_player *player, void (*change)(bench_player *player)) {
    const double start_ns = bench_now_ns();
    bench_player_begin(player);
    change(player);
    bench_player_commit(player);
    const double spent_ns = bench_now_ns() - start_ns;
    bench_player_render(player);
    return spent_ns / player->crowd->desc.emitters;
}

/* The update after a stop's fade is what frees the sound, and here that is the play's. */
static double play_round(void *player) {
    double spent_ns = 0;
    for (int pass = 0; pass < 4; pass++) {
        spent_ns += time_batch(player, bench_player_stop);
        spent_ns += time_batch(player, bench_player_play);
    }
    return spent_ns / 4;
}

static double move_round(void *state) {
    bench_player *player = state;
    bench_player_begin(player);
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < MOVE_PASSES; pass++)
        bench_player_move(player);
    const double spent_ns = bench_now_ns() - start_ns;
    bench_player_commit(player);
    bench_player_render(player);
    return spent_ns / MOVE_PASSES / player->crowd->desc.emitters;
}

static double committed_move_round(void *player) {
    double spent_ns = 0;
    for (int pass = 0; pass < 4; pass++)
        spent_ns += time_batch(player, bench_player_move);
    return spent_ns / 4;
}

/* The last check of a side that races to stop sounds: they do fall silent. */
static void check_stops(bench_player *player) {
    time_batch(player, bench_player_stop);
    for (int block = 0; block < 4; block++)
        bench_player_step(player);
    BENCH_REQUIRE(player->driver->count_mixed(player) == 0 &&
                      bench_power(player->out, (size_t)2 * player->crowd->desc.block_frames) < 1e-10,
                  "%s plays on after a stop", player->name);
}

static void play(void) {
    const bench_crowd_desc desc = bench_battle();
    bench_stage *stage = bench_stage_open(&desc, true);
    bench_stage_race(stage, "play and stop, with their updates", "ns", play_round,
                     (bench_targets){.against_faudio = 2});
    bench_stage_check(stage);
    for (size_t side = 0; side < stage->player_count; side++)
        check_stops(&stage->players[side]);
    bench_stage_close(stage);
}

static void move(void) {
    const bench_crowd_desc desc = bench_battle();
    bench_stage *stage = bench_stage_open(&desc, true);
    bench_stage_race(stage, "move", "ns", move_round, (bench_targets){.against_1_25 = 8});
    bench_stage_race(stage, "move, with its update", "ns", committed_move_round, (bench_targets){.against_1_19 = 3});
    bench_stage_check(stage);
    bench_stage_close(stage);
}

const bench_workload bench_calls[] = {
    {"play", "one play and one stop", play},
    {"move", "one change of position", move},
    {0},
};
