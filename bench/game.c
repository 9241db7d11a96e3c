#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define RUNS 5
#define WAIT_LIMIT_SECONDS 20

static void rest(double seconds) {
    if (seconds > 0)
        nanosleep(&(struct timespec){.tv_sec = (time_t)seconds, .tv_nsec = (long)(seconds * 1e9) % 1000000000}, NULL);
}

static void *run_device(void *state) {
    bench_game *game = state;
    const size_t sample_count = (size_t)2 * game->block_frames;
    float *out = bench_allocate(sample_count, sizeof *out);
    const double start_seconds = bench_wall_seconds();
    for (int64_t frames = 0; atomic_load(&game->is_rendering); frames += game->block_frames) {
        rest(start_seconds + (double)frames / BENCH_RATE_HZ - bench_wall_seconds());
        tocsin_render(game->engine, out, game->block_frames);
        if (bench_power(out, sample_count) > 1e-10)
            atomic_fetch_add(&game->sounding_blocks, 1);
    }
    free(out);
    return NULL;
}

void bench_game_start_device(bench_game *game) {
    atomic_store(&game->is_rendering, true);
    BENCH_REQUIRE(pthread_create(&game->device, NULL, run_device, game) == 0, "the device's thread would not start");
}

void bench_game_stop_device(bench_game *game) {
    if (atomic_exchange(&game->is_rendering, false))
        pthread_join(game->device, NULL);
}

static void take_diagnostic(void *user, const tocsin_diagnostic *diagnostic) {
    bench_game *game = user;
    BENCH_REQUIRE(game->expects_diagnostics, "Tocsin says: %s", diagnostic->message);
    const char *hint = strstr(diagnostic->message, "did you mean");
    if (hint && game->awaited_hint && strstr(hint, game->awaited_hint))
        game->awaited_hint = NULL;
}

bench_game *bench_game_open(uint32_t block_frames) {
    bench_game *game = bench_allocate(1, sizeof *game);
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = (tocsin_context){.report = take_diagnostic, .user = game};
    BENCH_OK(tocsin_create(&desc, &game->engine));
    game->block_frames = block_frames;
    tocsin_set_latency(game->engine, block_frames);
    bench_game_start_device(game);
    return game;
}

void bench_game_close(bench_game *game) {
    bench_game_stop_device(game);
    tocsin_destroy(game->engine);
    free(game);
}

void bench_game_begin_call(bench_game *game) {
    game->call_start_cpu_ns = bench_now_ns();
    game->call_start_seconds = bench_wall_seconds();
}

void bench_game_end_call(bench_game *game, const char *statement) {
    const double ms = (bench_wall_seconds() - game->call_start_seconds) * 1e3;
    game->latest = (bench_timing){ms, (bench_now_ns() - game->call_start_cpu_ns) / 1e6, statement};
    if (ms > game->slowest.ms)
        game->slowest = game->latest;
}

bench_timing bench_game_take_slowest(bench_game *game) {
    const bench_timing slowest = game->slowest;
    game->slowest = (bench_timing){0};
    return slowest;
}

void bench_game_update(bench_game *game, double rest_seconds) {
    BENCH_TIMED(game, tocsin_update(game->engine));
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(game->engine, &count);
    for (size_t i = 0; i < count; i++) {
        game->starts += events[i].kind == TOCSIN_EVENT_START;
        game->drops += events[i].kind == TOCSIN_EVENT_DROP;
        game->starvations += events[i].kind == TOCSIN_EVENT_STARVED;
    }
    rest(rest_seconds);
}

void bench_game_run(bench_game *game, double seconds) {
    const double end_seconds = bench_wall_seconds() + seconds;
    do
        bench_game_update(game, 1e-3);
    while (bench_wall_seconds() < end_seconds);
}

void bench_game_await_start(bench_game *game, tocsin_sound sound) {
    const double end_seconds = bench_wall_seconds() + WAIT_LIMIT_SECONDS;
    while (tocsin_is_playing(game->engine, sound) && bench_wall_seconds() < end_seconds) {
        bench_game_update(game, 0);
        size_t count = 0;
        const tocsin_event *events = tocsin_get_events(game->engine, &count);
        for (size_t i = 0; i < count; i++)
            if (events[i].kind == TOCSIN_EVENT_START && events[i].sound.id == sound.id)
                return;
        rest(1e-3);
    }
    bench_fail("a sound never started");
}

void bench_game_await_output(bench_game *game) {
    const double end_seconds = bench_wall_seconds() + WAIT_LIMIT_SECONDS;
    for (const size_t before = atomic_load(&game->sounding_blocks); atomic_load(&game->sounding_blocks) == before;) {
        BENCH_REQUIRE(bench_wall_seconds() < end_seconds, "the output is silent");
        bench_game_update(game, 2e-4);
    }
}

void bench_least_of_runs(void (*run)(bench_timing *timings), bench_timing *least, size_t count,
                         double patience_seconds) {
    const double end_seconds = bench_wall_seconds() + patience_seconds;
    bench_timing *timings = bench_allocate(count, sizeof *timings);
    run(least);
    for (int done = 1; done < RUNS && bench_wall_seconds() < end_seconds; done++) {
        run(timings);
        for (size_t i = 0; i < count; i++)
            least[i] = timings[i].ms < least[i].ms ? timings[i] : least[i];
    }
    free(timings);
}

void bench_report_timing(const char *work, bench_timing timing, double limit_ms) {
    bench_at_most(work, "ms", timing.ms, limit_ms);
    const char *name = timing.call ? strstr(timing.call, "tocsin_") : NULL;
    if (name)
        printf("  in %.*s, with %.3f ms of CPU\n", (int)strcspn(name, "("), name, timing.cpu_ms);
}
