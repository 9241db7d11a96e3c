/* What it costs to ask, and to be suspended. */
#include "game.h"

#include <time.h>
#include <unistd.h>

enum {
    SOUNDS = 256,
    PASSES = 64
};

typedef struct asker {
    tocsin_engine *engine;
    tocsin_sound_info infos[SOUNDS];
} asker;

static void load(tocsin_engine *engine) {
    bench_write_noise("clip.wav", 20000);
    bench_write_noise("long.wav", 900000);
    bench_write_text("audio.xml",
                     "<audio version='1'>"
                     "<group name='hum' looping='yes' gain='0.01'><file>clip.wav</file></group>"
                     "<group name='song' looping='yes' stream='yes'><file>long.wav</file></group></audio>");
    BENCH_OK(tocsin_load(engine, bench_folder()));
    bench_preload(engine);
}

static double list_round(void *state) {
    asker *self = state;
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < PASSES; pass++)
        BENCH_REQUIRE(tocsin_list_sounds(self->engine, tocsin_on_bus("master"), self->infos, SOUNDS) == SOUNDS &&
                          self->infos[SOUNDS - 1].position.frame > 0,
                      "the list lacks a sound or its position");
    return (bench_now_ns() - start_ns) / PASSES;
}

static double read_round(void *state) {
    const asker *self = state;
    tocsin_target_status status;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < PASSES * SOUNDS; i++)
        BENCH_REQUIRE(tocsin_get_target_status(self->engine, tocsin_on_sound(self->infos[i % SOUNDS].sound), &status) &&
                          status.gain.value == 1,
                      "a gain was not read back");
    return (bench_now_ns() - start_ns) / (PASSES * SOUNDS);
}

static void ask(void) {
    static asker self;
    self.engine = bench_create_unthreaded();
    load(self.engine);
    for (int i = 0; i < SOUNDS; i++)
        tocsin_play(self.engine, "hum", NULL);
    float samples[2 * 512];
    tocsin_update(self.engine);
    tocsin_render(self.engine, samples, 512);
    tocsin_update(self.engine);
    bench_side sides[] = {{.round = list_round, .state = &self}, {.round = read_round, .state = &self}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_at_most("list 256 sounds", "us", sides[0].best_ns / 1000, 50);
    bench_at_most("read back a sound's gain", "ns", sides[1].best_ns, 0);
    tocsin_destroy(self.engine);
}

static double process_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The device is stopped after the fade, as the device library stops its own. */
static void background(void) {
    bench_game *game = bench_game_open(512);
    load(game->engine);
    for (int i = 1; i < SOUNDS; i++)
        tocsin_play(game->engine, "hum", NULL);
    bench_game_await_start(game, tocsin_play(game->engine, "song", NULL));
    bench_game_take_slowest(game);
    BENCH_TIMED(game, tocsin_suspend(game->engine));
    usleep(300000);
    BENCH_REQUIRE(tocsin_get_clock(game->engine).faded_out, "the engine has not faded out");
    bench_game_stop_device(game);
    const double start_seconds = process_seconds();
    sleep(1);
    const double spent_seconds = process_seconds() - start_seconds;
    BENCH_TIMED(game, tocsin_resume(game->engine));
    const bench_timing slowest = bench_game_take_slowest(game);
    bench_game_start_device(game);
    bench_game_await_output(game);
    BENCH_REQUIRE(tocsin_get_stats(game->engine).sounds == SOUNDS, "a sound did not last through the suspension");
    bench_at_most("CPU time in a second's suspension", "ms", spent_seconds * 1000, 0.2);
    bench_report_timing("slower of suspend and resume, 256 sounds", slowest, BENCH_STALL_MS);
    bench_game_close(game);
}

const bench_workload bench_queries[] = {
    {"queries", "listing what plays, and reading a gain back", ask},
    {"background", "a game that is suspended with 256 sounds, one of them a stream", background},
    {0},
};
