/* What curves and `scatter` add to battle, and to a play. */
#include "crowd.h"

#include "tocsin/tocsin.h"

enum {
    PASSES = 4
};

static double steered_round(void *state) {
    bench_player *player = state;
    BENCH_OK(tocsin_set_parameter(player->engine, (tocsin_emitter){0}, "heat", (float)(player->frame % 96000) / 96000));
    return bench_player_round(player);
}

/* Stops every voice and plays it again, each with its update. Rendering is left out of the time. */
static double play_round(void *state) {
    bench_player *player = state;
    double spent_ns = 0;
    for (int batch = 0; batch < 2 * PASSES; batch++) {
        const double start_ns = bench_now_ns();
        bench_player_begin(player);
        (batch % 2 ? bench_player_play : bench_player_stop)(player);
        bench_player_commit(player);
        spent_ns += bench_now_ns() - start_ns;
        bench_player_render(player);
    }
    return spent_ns / PASSES / player->crowd->desc.emitters;
}

static void compare(const char *work, const char *unit, const char *attributes, double (*round)(void *player)) {
    bench_crowd_desc plain = bench_battle();
    plain.xml = "<parameter name='heat' default='0.5' smoothing='1'/>";
    bench_crowd_desc desc = plain;
    desc.group_attributes = attributes;
    bench_stage *stages[] = {bench_stage_open(&desc, false), bench_stage_open(&plain, false)};
    bench_side sides[] = {{round, stages[0]->players, 0}, {round, stages[1]->players, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, unit, sides[0].best_ns, "without", sides[1].best_ns, 0);
    for (size_t i = 0; i < BENCH_COUNT(stages); i++) {
        bench_stage_check(stages[i]);
        bench_stage_close(stages[i]);
    }
}

/* Each moves little, so that the level can still be checked. */
static void curves(void) {
    static const char *const mixing[][2] = {
        {"battle, gain by a curve in dB", "gain_by='heat 0:-0.4dB 1:0dB'"},
        {"battle, gain by a curve at equal power", "gain_by='heat power 0:0.95 1:1'"},
        {"battle, rolloff and spread by curves", "rolloff_by='heat 0:0.98 1:1.02' spread_by='heat 0:0 1:0.5'"},
        {"battle, scattered", "scatter='0.01..0.05'"},
    };
    static const char *const playing[][2] = {
        {"a play, delay by distance", "delay_by='distance 0:0 100000:1'"},
        {"a play, trim_start by a curve", "trim_start_by='heat 0:0 1:0.01'"},
        {"a play, scattered", "scatter='0.01..0.05'"},
    };
    for (size_t i = 0; i < BENCH_COUNT(mixing); i++)
        compare(mixing[i][0], "ns/voice/frame", mixing[i][1], steered_round);
    for (size_t i = 0; i < BENCH_COUNT(playing); i++)
        compare(playing[i][0], "ns", playing[i][1], play_round);
}

const bench_workload bench_curves[] = {
    {"curves", "battle and its plays, with curves on its numbers and with scatter", curves},
    {0},
};
