/* What it costs a game to give its own sounds, and to hold a level's. */
#include "bench.h"

#include "tocsin/tocsin.h"

#include <stdio.h>

enum {
    SOUNDS = 10000,
    SOUND_FRAMES = 1024,
    LEVEL_FILES = 1000,
    PUSHED_FRAMES = 48000,
};

static char names[SOUNDS][32];

typedef struct adding {
    const char *xml;
    bool updates_each;
} adding;

/* It ends with a play and an update, so that the link is counted. */
static double add_all(void *state) {
    const adding *how = state;
    static int16_t samples[SOUND_FRAMES];
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = sizeof samples;
    desc.format = TOCSIN_DATA_S16;
    tocsin_engine *engine = bench_create_unthreaded();
    BENCH_OK(tocsin_load(engine, bench_folder()));
    BENCH_OK(tocsin_define(engine, "groups", how->xml));
    BENCH_OK(tocsin_preload(engine, "resident.wav"));
    tocsin_update(engine);
    const double start_ns = bench_now_ns();
    for (int i = 0; i < SOUNDS; i++) {
        BENCH_OK(tocsin_add_sound(engine, names[i], &desc));
        if (how->updates_each)
            tocsin_update(engine);
    }
    BENCH_REQUIRE(tocsin_play(engine, names[SOUNDS - 1], NULL).id, "the last sound did not play");
    tocsin_update(engine);
    const double spent_ns = bench_now_ns() - start_ns;
    BENCH_REQUIRE(tocsin_get_stats(engine).clips == 2, "a clip was evicted, or more were decoded");
    tocsin_destroy(engine);
    return spent_ns;
}

static void added_sounds(void) {
    bench_write_noise("resident.wav", 44100);
    for (int i = 0; i < SOUNDS; i++)
        snprintf(names[i], sizeof names[i], "sound/own/%d.wav", i);
    bench_side sides[] = {
        {add_all, &(adding){"<group name='g'/>", false}, 0},
        {add_all, &(adding){"<group name='g'><file optional='yes'>sound/own/*</file></group>", false}, 0},
        {add_all, &(adding){"<group name='g'/>", true}, 0},
        {add_all, &(adding){"<group name='g'><file optional='yes'>sound/own/*</file></group>", true}, 0},
    };
    bench_race(sides, BENCH_COUNT(sides));
    bench_at_most("adding 10,000 sounds of 2 KB, copied", "ms", sides[0].best_ns / 1e6, 50);
    bench_at_most("the same, all in one group's wildcard", "ms", sides[1].best_ns / 1e6, 50);
    bench_at_most("the same, with an update after each", "ms", sides[2].best_ns / 1e6, 50);
    bench_at_most("the same, in the wildcard and with an update after each", "ms", sides[3].best_ns / 1e6, 50);
}

static double hold_level(void *unused) {
    (void)unused;
    tocsin_engine *engine = bench_create_unthreaded();
    BENCH_OK(tocsin_load(engine, bench_folder()));
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_hold(engine, "level", (const char *[]){"level*"}, 1));
    const double spent_ns = bench_now_ns() - start_ns;
    tocsin_update(engine);
    BENCH_REQUIRE(tocsin_get_stats(engine).clips == LEVEL_FILES, "not every clip is held");
    tocsin_destroy(engine);
    return spent_ns;
}

static void holding(void) {
    for (int i = 0; i < LEVEL_FILES; i++)
        bench_write_noise(bench_text("level%d.wav", i), SOUND_FRAMES);
    bench_side side = {hold_level, NULL, 0};
    bench_race(&side, 1);
    bench_at_most("a hold of 1,000 WAV files, reading each header", "ms", side.best_ns / 1e6, 0);
}

static double push_second(void *format) {
    static float samples[2 * PUSHED_FRAMES];
    tocsin_engine *engine = bench_create_unthreaded();
    tocsin_sound sound;
    BENCH_OK(tocsin_stream_open(engine, NULL, &sound));
    const double start_ns = bench_now_ns();
    const size_t taken = tocsin_stream_push_pcm(engine, sound, *(tocsin_data_format *)format, samples, PUSHED_FRAMES);
    const double spent_ns = bench_now_ns() - start_ns;
    BENCH_REQUIRE(taken == PUSHED_FRAMES, "the push did not fit");
    tocsin_destroy(engine);
    return spent_ns;
}

static void pushing(void) {
    static const char *const words[] = {"8-bit", "16-bit", "float"};
    tocsin_data_format formats[] = {TOCSIN_DATA_U8, TOCSIN_DATA_S16, TOCSIN_DATA_FLOAT};
    bench_side sides[] = {{push_second, formats, 0}, {push_second, formats + 1, 0}, {push_second, formats + 2, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    for (size_t i = 0; i < BENCH_COUNT(sides); i++)
        bench_at_most(bench_text("a push of one second of %s stereo", words[i]), "us", sides[i].best_ns / 1e3, 0);
}

const bench_workload bench_game_files[] = {
    {"added-sounds", "10,000 sounds that the game adds from memory", added_sounds},
    {"holding", "holding a level's sounds", holding},
    {"pushing", "pushed samples of each format", pushing},
    {0},
};
