#include "bench.h"

#include <malloc.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double bench_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double bench_heap_megabytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

double bench_wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void bench_race(bench_side *sides, size_t count) {
    const char *seconds = getenv("TOCSIN_BENCH_SECONDS");
    const double end = bench_wall_seconds() + (seconds ? strtod(seconds, NULL) : 1);
    for (size_t i = 0; i < count; i++)
        sides[i].best_ns = INFINITY;
    for (int round = 0; round < 5 || bench_wall_seconds() < end; round++)
        for (size_t i = 0; i < count; i++)
            sides[i].best_ns = fmin(sides[i].best_ns, sides[i].round(sides[i].state));
}

static void print_ours(const char *work, const char *unit, double ours) {
    printf("%-44s %10.3f %-14s ", work, ours, unit);
}

static void print_verdict(const char *relation, double target, bool met) {
    if (target != 0)
        printf(" %s %6.4g  %s", relation, target, met ? "met" : "MISSED");
    putchar('\n');
}

void bench_faster(const char *work, const char *unit, double ours, const char *peer, double theirs, double times) {
    print_ours(work, unit, ours);
    printf("%-20s %10.3f %7.2f", peer, theirs, theirs / ours);
    print_verdict(">=", times, theirs / ours >= times);
}

void bench_within(const char *work, const char *unit, double ours, const char *peer, double theirs, double times) {
    print_ours(work, unit, ours);
    printf("%-20s %10.3f %7.2f", peer, theirs, ours / theirs);
    print_verdict("<=", times, ours / theirs <= times);
}

void bench_at_most(const char *work, const char *unit, double ours, double limit) {
    print_ours(work, unit, ours);
    printf("%39s", "");
    print_verdict("<=", limit, ours <= limit);
}

void bench_at_least(const char *work, const char *unit, double ours, double limit) {
    print_ours(work, unit, ours);
    printf("%39s", "");
    print_verdict(">=", limit, ours >= limit);
}

void bench_none(const char *work, const char *unit, double count) {
    print_ours(work, unit, count);
    printf("%39s <= %6d  %s\n", "", 0, count == 0 ? "met" : "MISSED");
}

void bench_skip(const char *work, const char *reason) {
    printf("%-44s not measured: %s\n", work, reason);
}

void bench_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("tocsin_bench: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(1);
}
