/* An engine as a game has it: with its threads, and with one more that renders in real time as a device would.
 * The game's calls are timed by the wall clock, so that a wait counts in full. */
#ifndef TOCSIN_BENCH_GAME_H
#define TOCSIN_BENCH_GAME_H

#include "bench.h"

#include "tocsin/tocsin.h"

#include <pthread.h>
#include <stdatomic.h>

#define BENCH_FRAME_SECONDS (1.0 / 60)

/* The limit for any one call or update. */
#define BENCH_STALL_MS 1.0

typedef struct bench_timing {
    double ms, cpu_ms;
    const char *call; /* the text of the statement; NULL for a span that is not one call */
} bench_timing;

typedef struct bench_game {
    tocsin_engine *engine;
    bench_timing latest, slowest;      /* of the timed calls */
    size_t starts, drops, starvations; /* events so far */

    /* A diagnostic fails the workload unless `expects_diagnostics`. */
    bool expects_diagnostics;
    const char *awaited_hint; /* set to NULL when a "did you mean" offers it */

    uint32_t block_frames;
    pthread_t device;
    atomic_bool is_rendering;
    atomic_size_t sounding_blocks;
    double call_start_seconds, call_start_cpu_ns;
} bench_game;

/* An engine with the default settings, and a device that takes blocks of that size. */
bench_game *bench_game_open(uint32_t block_frames);
void bench_game_close(bench_game *game);

void bench_game_stop_device(bench_game *game);
void bench_game_start_device(bench_game *game);

/* Runs a statement that makes one call, and keeps its time in `latest` and perhaps in `slowest`. */
#define BENCH_TIMED(game, statement)                                                                                   \
    (bench_game_begin_call(game), (void)(statement), bench_game_end_call(game, #statement))
#define BENCH_TIMED_OK(game, call) BENCH_TIMED(game, (call) == TOCSIN_OK ? (void)0 : bench_fail("%s failed", #call))
void bench_game_begin_call(bench_game *game);
void bench_game_end_call(bench_game *game, const char *statement);

/* Returns `slowest`, and starts afresh. */
bench_timing bench_game_take_slowest(bench_game *game);

/* A timed update, and then a rest. */
void bench_game_update(bench_game *game, double rest_seconds);

/* Each of these makes a timed update every millisecond. The waits fail the workload after 20 s. */
void bench_game_run(bench_game *game, double seconds);
void bench_game_await_start(bench_game *game, tocsin_sound sound);
/* Until the device renders a block that is not silent; with five updates a millisecond. */
void bench_game_await_output(bench_game *game);

/* Keeps in `least` the least of each of the `count` timings that `run` gives, over up to five runs. A busy machine can
 * only lengthen a run, while a wait that the engine causes is in every one. No run begins after `patience_seconds`. */
void bench_least_of_runs(void (*run)(bench_timing *timings), bench_timing *least, size_t count,
                         double patience_seconds);

/* Prints a row in milliseconds, and under it which call that was. */
void bench_report_timing(const char *work, bench_timing timing, double limit_ms);

#endif
