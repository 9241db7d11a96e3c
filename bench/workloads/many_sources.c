/* Adding sources one by one, with an update after each, to an engine that starts nearly empty. */
#include "game.h"

#include "tocsin/bank.h"

#include <stdio.h>

enum {
    DEFINES = 800,
    MODS = 400,
    GROUPS_IN_MOD = 5,
};

#define GIVE_UP_SECONDS 2

typedef struct series {
    const char *work;
    size_t count, groups_in_each;
    void (*add)(tocsin_engine *engine, size_t index);
} series;

static const char *group_name(size_t source, size_t group) {
    return bench_text("sound%zu_%zu", source, group);
}

static void add_define(tocsin_engine *engine, size_t index) {
    BENCH_OK(tocsin_define(
        engine, bench_text("script%zu", index),
        bench_text("<group name='%s' pitch='0.9..1.1'><file>clip.wav</file></group>", group_name(index, 0))));
}

static void add_mod(tocsin_engine *engine, size_t index) {
    BENCH_OK(tocsin_load(engine, bench_text("%s/mod%zu", bench_folder(), index)));
}

static void write_mod(size_t index) {
    FILE *xml = fopen(bench_text("%s/audio.xml", bench_make_folder(bench_text("mod%zu", index))), "w");
    BENCH_REQUIRE(xml, "cannot write to %s", bench_folder());
    fputs("<audio version='1'>\n", xml);
    for (size_t group = 0; group < GROUPS_IN_MOD; group++) {
        const char *name = group_name(index, group);
        bench_copy("game/clip.wav", bench_text("mod%zu/%s.wav", index, name));
        fprintf(xml, "<group name='%s' pitch='0.9..1.1'><file>%s.wav</file></group>\n", name, name);
    }
    fputs("</audio>\n", xml);
    BENCH_REQUIRE(fclose(xml) == 0, "cannot write to %s", bench_folder());
}

static bench_timing run_series(const series *sources) {
    bench_game *game = bench_game_open(512);
    BENCH_OK(tocsin_load(game->engine, bench_text("%s/game", bench_folder())));
    const double start_seconds = bench_wall_seconds();
    size_t added = 0;
    while (added < sources->count && bench_wall_seconds() < start_seconds + GIVE_UP_SECONDS) {
        sources->add(game->engine, added++);
        tocsin_update(game->engine);
    }
    const bench_timing timing = {.ms = (bench_wall_seconds() - start_seconds) * 1e3};
    if (added < sources->count)
        printf("%s: given up after %zu\n", sources->work, added);
    BENCH_REQUIRE(
        tocsin_bank_name(tocsin_get_bank(game->engine), TOCSIN_DEFINITION_GROUP, added * sources->groups_in_each - 1),
        "groups are missing");
    bench_game_await_start(game, tocsin_play(game->engine, group_name(0, 0), NULL));
    bench_game_await_start(game, tocsin_play(game->engine, group_name(added - 1, 0), NULL));
    bench_game_close(game);
    return timing;
}

static const series defines = {"800 defines", DEFINES, 1, add_define};
static const series mods = {"400 small mods", MODS, GROUPS_IN_MOD, add_mod};

static void run_defines(bench_timing *timing) {
    *timing = run_series(&defines);
}

static void run_mods(bench_timing *timing) {
    *timing = run_series(&mods);
}

static void many_sources(void) {
    bench_make_folder("game");
    bench_write_noise("game/clip.wav", 2000);
    for (size_t i = 0; i < MODS; i++)
        write_mod(i);
    bench_timing timing;
    bench_least_of_runs(run_defines, &timing, 1, 1);
    bench_report_timing(defines.work, timing, 50);
    bench_least_of_runs(run_mods, &timing, 1, 1);
    bench_report_timing(mods.work, timing, 500);
}

const bench_workload bench_many_sources[] = {
    {"many-sources", "800 defines, and 400 small mods", many_sources},
    {0},
};
