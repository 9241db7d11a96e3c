/* The frame of the benchmark: timing, the table, and input. Workloads use Tocsin's public API alone.
 *
 * A file workloads/TOPIC.c defines `const bench_workload bench_TOPIC[]`, ended by an entry of zeroes. Each workload
 * runs in a process of its own, so it may set the environment, and a failure ends only that workload. */
#ifndef TOCSIN_BENCH_H
#define TOCSIN_BENCH_H

#include "tocsin/engine.h"

#define BENCH_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define BENCH_PI 3.14159265358979323846
#define BENCH_RATE_HZ 48000

typedef struct bench_workload {
    const char *name;
    const char *summary;
    void (*run)(void);
} bench_workload;

/* Timing */

/* This thread's CPU time. A reading costs a system call, so time at least 50 microseconds of work. */
double bench_now_ns(void);

double bench_wall_seconds(void);

/* All that the process has from malloc, the codec libraries' share included. */
double bench_heap_megabytes(void);

/* One of the things compared. `round` does a few milliseconds of work and returns the nanoseconds for each unit. */
typedef struct bench_side {
    double (*round)(void *state);
    void *state;
    double best_ns;
} bench_side;

/* Runs the sides in turn, for a second and at least five rounds, and keeps each one's least time in `best_ns`.
 * TOCSIN_BENCH_SECONDS changes how long. */
void bench_race(bench_side *sides, size_t count);

/* The arguments of `tocsin`. The word OUT stands for a path that is new at each run. */
typedef struct bench_command {
    const char *words[8];
} bench_command;

/* Runs the bench_command `state`, which must succeed, and returns its CPU time in nanoseconds. */
double bench_run_command(void *state);

/* The table: each call prints a row. A target of 0 is none. */

/* Met if `theirs` is at least `times` ours. */
void bench_faster(const char *work, const char *unit, double ours, const char *peer, double theirs, double times);
/* Met if ours is at most `times` theirs. */
void bench_within(const char *work, const char *unit, double ours, const char *peer, double theirs, double times);
void bench_at_most(const char *work, const char *unit, double ours, double limit);
void bench_at_least(const char *work, const char *unit, double ours, double limit);
/* Met only by a count of 0. */
void bench_none(const char *work, const char *unit, double count);
void bench_skip(const char *work, const char *reason);

/* Ends the workload, and fails the run, unless it really did its work. */
_Noreturn void bench_fail(const char *format, ...);
#define BENCH_REQUIRE(condition, ...) ((condition) ? (void)0 : bench_fail(__VA_ARGS__))
#define BENCH_OK(call) BENCH_REQUIRE((call) == TOCSIN_OK, "%s failed", #call)

/* Input */

/* Zeroed, and never NULL. */
void *bench_allocate(size_t count, size_t item_bytes);

/* As sprintf. The text lasts for the next 15 calls. */
const char *bench_text(const char *format, ...);

/* From `low` to `high`. Any value is a good first `state`. */
float bench_random(uint64_t *state, float low, float high);

/* This workload's scratch folder, which starts empty and is removed afterwards. */
const char *bench_folder(void);

/* A 16-bit WAV file in memory, to free. Its samples start at BENCH_WAV_HEADER_BYTES. */
#define BENCH_WAV_HEADER_BYTES 44
uint8_t *bench_wav(uint32_t rate_hz, uint32_t channels, const int16_t *samples, size_t frames, size_t *bytes);

/* Writes a file into the scratch folder, and returns its path as bench_text does. */
const char *bench_write(const char *name, const void *data, size_t bytes);

const char *bench_write_text(const char *name, const char *text);

/* Makes a folder there, and returns its path likewise. */
const char *bench_make_folder(const char *name);

/* Copies a file there. A link would not do: Tocsin decodes a file once, whatever its names. */
void bench_copy(const char *name, const char *new_name);

/* Writes a mono WAV file of noise at 44.1 kHz there. */
const char *bench_write_noise(const char *name, size_t frames);

/* An engine with the defaults, but no threads, so that all its work is in the caller's time. */
tocsin_engine *bench_create_unthreaded(void);

/* Decodes every group of the engine's bank, and waits until that is done. */
void bench_preload(tocsin_engine *engine);

/* The mean of the squares. */
double bench_power(const float *samples, size_t count);

#endif
