/* What loading costs a game that is running: the mixer's steadiness, the wait after a save, and memory. */
#include "crowd.h"

#include "tocsin/bank.h"
#include "tocsin/load.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCKS = 1000,
    FRESH_CLIPS = 50,
    BUDGET_BYTES = 64000000,
};

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Every tenth block asks for a clip that is not in the cache, and every fiftieth comes after a new bank. */
static void time_blocks(bench_player *player, double *times_ns) {
    for (int block = 0; block < BLOCKS; block++) {
        if (block % 50 == 0)
            BENCH_OK(tocsin_load(player->engine, bench_folder()));
        if (block % 10 == 0)
            BENCH_OK(tocsin_preload(player->engine, bench_text("fresh%d.wav", block / 10 % FRESH_CLIPS)));
        bench_player_move(player);
        bench_player_commit(player);
        const double start_ns = bench_now_ns();
        bench_player_render(player);
        times_ns[block] = bench_now_ns() - start_ns;
    }
    qsort(times_ns, BLOCKS, sizeof *times_ns, compare_times);
}

/* With no cache, every preload is warned of. */
static void fail_on_error(void *user, const tocsin_diagnostic *diagnostic) {
    (void)user;
    BENCH_REQUIRE(diagnostic->severity != TOCSIN_SEVERITY_ERROR, "%s", diagnostic->message);
}

static void steadiness(void) {
    for (int i = 0; i < FRESH_CLIPS; i++)
        bench_write_noise(bench_text("fresh%d.wav", i), 200000);
    bench_crowd_desc desc = bench_battle();
    desc.engine.cache_bytes = 0;
    desc.engine.context.report = fail_on_error;
    bench_stage *stage = bench_stage_open(&desc, false);
    /* The middle one of nine runs, since a virtual machine's neighbours show in even a thread's own time. */
    double runs[9][3], times_ns[BLOCKS];
    for (size_t run = 0; run < BENCH_COUNT(runs); run++) {
        time_blocks(stage->players, times_ns);
        memcpy(runs[run],
               (double[]){times_ns[BLOCKS - 1] / times_ns[BLOCKS / 2], times_ns[BLOCKS - 1], times_ns[BLOCKS / 2]},
               sizeof runs[run]);
    }
    qsort(runs, BENCH_COUNT(runs), sizeof runs[0], compare_times);
    bench_within("slowest block in 1,000, while loading", "us", runs[4][1] / 1e3, "the median", runs[4][2] / 1e3, 3);
    bench_stage_check(stage);
    bench_stage_close(stage);
}

static void save_gain(size_t groups, float gain) {
    FILE *xml = fopen(bench_text("%s/audio.xml", bench_folder()), "w");
    BENCH_REQUIRE(xml, "cannot write to %s", bench_folder());
    fprintf(xml, "<audio><group name='hum' looping='yes' gain='%f'><file>0.wav</file></group>\n", gain);
    for (size_t i = 0; i < groups; i++)
        fprintf(xml, "<group name='g%zu' class='human' pitch='0.9..1.1'><file>%zu.wav</file></group>\n", i, i);
    fputs("</audio>\n", xml);
    BENCH_REQUIRE(fclose(xml) == 0, "cannot write to %s", bench_folder());
}

/* A game at 60 frames a second, until what it renders is silent or is not. */
static void run_until(tocsin_engine *engine, bool sounds) {
    float out[2 * BENCH_RATE_HZ / 60];
    for (int frame = 0;; frame++) {
        BENCH_REQUIRE(frame < 600, "the save was never heard");
        tocsin_update(engine);
        tocsin_render(engine, out, BENCH_COUNT(out) / 2);
        if ((bench_power(out, BENCH_COUNT(out)) > 0) == sounds)
            return;
        usleep(1000000 / 60);
    }
}

static void time_saves(size_t groups) {
    for (size_t i = 0; i < groups; i++)
        bench_write_noise(bench_text("%zu.wav", i), 1000);
    save_gain(groups, 0);
    tocsin_engine *engine = NULL;
    BENCH_OK(tocsin_create(NULL, &engine));
    BENCH_OK(tocsin_load(engine, bench_folder()));
    BENCH_OK(tocsin_set_live_reload(engine, true));
    tocsin_play(engine, "hum", NULL);
    double longest_seconds = 0;
    for (int save = 0; save < 10; save++) {
        usleep((useconds_t)save * 7000);
        save_gain(groups, 1);
        const double start_seconds = bench_wall_seconds();
        run_until(engine, true);
        longest_seconds = fmax(longest_seconds, bench_wall_seconds() - start_seconds);
        save_gain(groups, 0);
        run_until(engine, false);
    }
    tocsin_destroy(engine);
    bench_at_most(bench_text("save to sound, %zu files, worst of 10", groups), "ms", longest_seconds * 1e3, 250);
}

static void live_reload(void) {
    time_saves(10);
    time_saves(3000);
}

static tocsin_engine *create_offline(size_t cache_bytes) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = false;
    desc.cache_bytes = cache_bytes;
    tocsin_engine *engine = NULL;
    BENCH_OK(tocsin_create(&desc, &engine));
    return engine;
}

typedef struct tour {
    tocsin_engine *engine;
    double most_clip_megabytes, most_megabytes;
    size_t heard;
} tour;

static void play_file(void *user, const char *path, bool present) {
    static float out[2 * 4800];
    tour *state = user;
    const tocsin_sound sound = present ? tocsin_play(state->engine, path, NULL) : (tocsin_sound){0};
    bool is_heard = false;
    for (int step = 0; tocsin_is_playing(state->engine, sound); step++) {
        if (step == 100) /* what is longer is streamed */
            tocsin_stop(state->engine, tocsin_on_sound(sound), 0, TOCSIN_NOW);
        tocsin_update(state->engine);
        tocsin_render(state->engine, out, BENCH_COUNT(out) / 2);
        is_heard = is_heard || bench_power(out, BENCH_COUNT(out)) > 0;
        state->most_clip_megabytes =
            fmax(state->most_clip_megabytes, (double)tocsin_get_stats(state->engine).clip_bytes / 1e6);
        if (step < 2)
            state->most_megabytes = fmax(state->most_megabytes, bench_heap_megabytes());
    }
    state->heard += is_heard;
}

static void weigh_game(const char *path) {
    tour state = {.engine = create_offline(BUDGET_BYTES)};
    BENCH_OK(tocsin_load(state.engine, path));
    const double loaded_megabytes = bench_heap_megabytes();
    BENCH_OK(tocsin_bank_list_files(NULL, tocsin_get_bank(state.engine), NULL, play_file, &state));
    BENCH_REQUIRE(state.heard > 1000, "only %zu files were heard", state.heard);
    bench_at_most(bench_text("0 A.D.'s %zu sounds in turn: clips", state.heard), "MB", state.most_clip_megabytes,
                  BUDGET_BYTES / 1e6);
    bench_at_most("the same: all that the heap grew", "MB", state.most_megabytes - loaded_megabytes, 0);
    tocsin_destroy(state.engine);
}

static void memory(void) {
    const size_t frames = 44100;
    for (int i = 0; i < 100; i++)
        bench_write_noise(bench_text("%d.wav", i), frames);
    const double empty_megabytes = bench_heap_megabytes();
    tocsin_engine *engine = NULL;
    BENCH_OK(tocsin_create(NULL, &engine));
    tocsin_update(engine);
    bench_at_most("an idle engine", "MB", bench_heap_megabytes() - empty_megabytes, 2);
    tocsin_destroy(engine);

    engine = create_offline(BUDGET_BYTES);
    BENCH_OK(tocsin_load(engine, bench_folder()));
    const double loaded_megabytes = bench_heap_megabytes();
    for (int i = 0; i < 100; i++)
        BENCH_OK(tocsin_preload(engine, bench_text("%d.wav", i)));
    tocsin_update(engine);
    BENCH_REQUIRE(tocsin_get_stats(engine).clips == 100, "the clips did not load");
    bench_within("100 resident clips of a second", "MB", bench_heap_megabytes() - loaded_megabytes, "their samples",
                 (double)frames * 2 * 100 / 1e6, 1.05);
    tocsin_destroy(engine);

    const char *game = getenv("TOCSIN_0AD");
    if (game)
        weigh_game(game);
    else
        bench_skip("0 A.D.'s sounds in turn", "set TOCSIN_0AD to the public.zip of Debian's 0ad-data");
}

const bench_workload bench_loading[] = {
    {"steadiness", "battle's slowest block while clips load and the bank reloads", steadiness},
    {"live-reload", "the time from a save to its sound", live_reload},
    {"memory", "an idle engine, resident clips, and all of 0 A.D. under a budget", memory},
    {0},
};
