/* What wide sounds add to battle: a spread, a box, a line, and an ambisonic bed. */
#include "crowd.h"

#include "tocsin/tocsin.h"

#include <math.h>
#include <stdlib.h>

typedef struct wide_case {
    const char *work, *attributes;
    uint32_t channels, line_points;
    tocsin_output output;
} wide_case;

/* A river 400 long, which winds past its emitter. */
static void lay_rivers(const bench_player *player, uint32_t count) {
    tocsin_vec3 *points = bench_allocate(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        const float along = 400 * ((float)i / (float)(count - 1) - 0.5F);
        points[i] = (tocsin_vec3){along, 0, 8 * sinf(along / 7)};
    }
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        BENCH_OK(tocsin_emitter_set_line(player->engine, player->emitters[i], points, count));
    free(points);
}

/* The listener turns, so a bed is always gliding. */
static double turning_round(void *state) {
    bench_player *player = state;
    double spent_ns = 0;
    enum {
        BLOCKS = 16
    };
    for (int block = 0; block < BLOCKS; block++) {
        tocsin_listener listener = tocsin_listener_defaults();
        const float angle = (float)(player->frame % 480000) / 480000 * (float)(2 * BENCH_PI);
        listener.forward = (tocsin_vec3){sinf(angle), 0, -cosf(angle)};
        const double start_ns = bench_now_ns();
        BENCH_OK(tocsin_set_listener(player->engine, 0, &listener));
        bench_player_step(player);
        spent_ns += bench_now_ns() - start_ns;
    }
    return spent_ns / BLOCKS / player->crowd->desc.voices / player->crowd->desc.block_frames;
}

static void compare(const wide_case *one) {
    bench_crowd_desc plain = bench_battle();
    plain.clip_channels = one->channels;
    plain.engine.output = one->output;
    bench_crowd_desc desc = plain;
    desc.group_attributes = one->attributes;
    bench_stage *stages[] = {bench_stage_open(&desc, false), bench_stage_open(&plain, false)};
    if (one->line_points)
        lay_rivers(stages[0]->players, one->line_points);
    bench_side sides[] = {{turning_round, stages[0]->players, 0}, {turning_round, stages[1]->players, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(one->work, "ns/voice/frame", sides[0].best_ns, "without", sides[1].best_ns, 0);
    /* Their level is not that of points, so only their number is checked. */
    for (size_t i = 0; i < BENCH_COUNT(stages); i++) {
        BENCH_REQUIRE(tocsin_get_stats(stages[i]->players->engine).real_voices == plain.voices,
                      "%s: some voices are not mixed", one->work);
        bench_stage_close(stages[i]);
    }
}

static void wide(void) {
    static const wide_case cases[] = {
        {"battle in mono, within a spread", "spread='30'", 1, 0, TOCSIN_OUTPUT_STEREO},
        {"battle in stereo, within a spread", "spread='30'", 2, 0, TOCSIN_OUTPUT_STEREO},
        {"the same on headphones", "spread='30'", 2, 0, TOCSIN_OUTPUT_HEADPHONES},
        {"battle, each a box", "extent='4 2 4'", 1, 0, TOCSIN_OUTPUT_STEREO},
        {"battle, each a line of 64 points", "", 1, 64, TOCSIN_OUTPUT_STEREO},
        {"battle, each a line of 4,096 points", "", 1, TOCSIN_MAX_LINE_POINTS, TOCSIN_OUTPUT_STEREO},
        {"battle of four channels, as AmbiX", "ambisonic='yes'", 4, 0, TOCSIN_OUTPUT_STEREO},
        {"the same on headphones, as AmbiX", "ambisonic='yes'", 4, 0, TOCSIN_OUTPUT_HEADPHONES},
    };
    for (size_t i = 0; i < BENCH_COUNT(cases); i++)
        compare(&cases[i]);
}

const bench_workload bench_wide[] = {
    {"wide", "battle with sounds that are wide, boxes, lines or ambisonic beds", wide},
    {0},
};
