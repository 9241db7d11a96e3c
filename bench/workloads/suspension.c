/* A game that wakes after eight hours, in which the clock ran and nothing was rendered. */
#include "game.h"

#define WORK "slowest update after 8 hours' suspension"

#ifdef BENCH_HAVE_WRAPPED_CLOCK

#include <time.h>

enum {
    ASLEEP_SECONDS = 8 * 3600,
    LOOPS = 100
};

/* How far this process's clocks are ahead of the system's. It is 0 in every other workload. */
static atomic_long slept_seconds;

int bench_real_clock(clockid_t clock, struct timespec *now) __asm__("__real_clock_gettime");
int bench_shifted_clock(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
int bench_real_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                    const struct timespec *until) __asm__("__real_pthread_cond_timedwait");
int bench_shifted_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                       const struct timespec *until) __asm__("__wrap_pthread_cond_timedwait");

int bench_shifted_clock(clockid_t clock, struct timespec *now) {
    const int result = bench_real_clock(clock, now);
    if (result == 0 && clock != CLOCK_THREAD_CPUTIME_ID && clock != CLOCK_PROCESS_CPUTIME_ID)
        now->tv_sec += atomic_load(&slept_seconds);
    return result;
}

/* A deadline is in the shifted time, and the system knows only its own. */
int bench_shifted_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until) {
    struct timespec real = *until;
    real.tv_sec -= atomic_load(&slept_seconds);
    return bench_real_wait(condition, mutex, &real);
}

static const char xml[] =
    "<audio version='1'><bus name='hall'><reverb/></bus>"
    "<group name='hum' looping='yes' gain='0.05' pitch='0.8..1.2' send='hall:0.2'><file>clip.wav</file></group>"
    "<group name='forest' looping='yes' gain='0.1'><layer><file>long.wav</file></layer>"
    "<layer every='0.5..2' looping='no'><file>clip.wav</file></layer></group>"
    "<playlist name='songs' class='music' gain='0.1' looping='yes' "
    "tempo='120'><file>long.wav</file><file>other.wav</file></playlist>"
    "</audio>";

/* The updates of the next 0.1 s count too, so that the work cannot just be put off. */
static void run_suspension(bench_timing *slowest) {
    bench_game *game = bench_game_open(512);
    BENCH_OK(tocsin_load(game->engine, bench_folder()));
    tocsin_sound music;
    BENCH_OK(tocsin_play_music(game->engine, "songs", NULL, &music));
    bench_game_await_start(game, music);
    bench_game_await_start(game, tocsin_play(game->engine, "forest", NULL));
    tocsin_sound hum = {0};
    for (int i = 0; i < LOOPS; i++)
        hum = tocsin_play(game->engine, "hum", NULL);
    bench_game_await_start(game, hum);

    game->expects_diagnostics = true; /* it may say that it has left out events */
    bench_game_stop_device(game);
    bench_game_update(game, 0);
    bench_game_take_slowest(game);
    const int64_t asleep_frame = tocsin_get_clock(game->engine).rendered_frame;
    atomic_fetch_add(&slept_seconds, ASLEEP_SECONDS);
    bench_game_update(game, 0);
    bench_game_run(game, 0.1);
    /* Of a suspension, three seconds pass. */
    BENCH_REQUIRE(tocsin_get_clock(game->engine).rendered_frame >= asleep_frame + (int64_t)3 * BENCH_RATE_HZ,
                  "the engine has not seen the suspension");
    bench_game_start_device(game);
    bench_game_await_output(game);
    *slowest = bench_game_take_slowest(game);
    const uint32_t sounds = tocsin_get_stats(game->engine).sounds;
    BENCH_REQUIRE(sounds == LOOPS + 2, "%u sounds of %d play on", sounds, LOOPS + 2);
    bench_game_close(game);
}

static void suspension(void) {
    bench_write_noise("clip.wav", 20000);
    bench_write_noise("long.wav", 900000);
    bench_copy("long.wav", "other.wav");
    bench_write_text("audio.xml", xml);
    bench_timing slowest;
    bench_least_of_runs(run_suspension, &slowest, 1, 1.5);
    bench_report_timing(WORK, slowest, BENCH_STALL_MS);
}

#else

static void suspension(void) {
    bench_skip(WORK, "this needs a static 64-bit build");
}

#endif

const bench_workload bench_suspension[] = {
    {"suspension", "the first updates after eight hours' suspension", suspension},
    {0},
};
