/* What calls cost when several threads make them, and how long one thread can be kept waiting. */
#include "game.h"

#include <math.h>

enum {
    THREADS = 4,
    ROUND_PLAYS = 65536, /* so many that the threads overlap */
    LOOPS = 1000,
    PUSHES = 1000,
    PACKET_FRAMES = 48,
};

static const char xml[] = "<audio version='1'><group name='hit'><file>clip.wav</file></group>"
                          "<group name='hum' looping='yes' gain='0.01'><file>clip.wav</file></group></audio>";

static void load(tocsin_engine *engine) {
    bench_write_noise("clip.wav", 20000);
    bench_write_text("audio.xml", xml);
    BENCH_OK(tocsin_load(engine, bench_folder()));
    bench_preload(engine);
}

/* ---- Plays ---- */

typedef struct crew {
    tocsin_engine *engine;
    tocsin_name_id name;
    unsigned count; /* of threads, besides the one that updates */
    pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    bool quits;
} crew;

static void *work(void *argument) {
    crew *self = argument;
    while (pthread_barrier_wait(&self->barrier), !self->quits) {
        for (unsigned i = 0; i < ROUND_PLAYS / self->count; i++) {
            const tocsin_sound sound = tocsin_play_id(self->engine, self->name, NULL);
            BENCH_REQUIRE(sound.id, "Tocsin refused a play");
            BENCH_OK(tocsin_stop(self->engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        }
        pthread_barrier_wait(&self->barrier);
    }
    return NULL;
}

/* By the wall clock, so that waits count. */
static double play_round(void *state) {
    crew *self = state;
    const double start_seconds = bench_wall_seconds();
    pthread_barrier_wait(&self->barrier);
    pthread_barrier_wait(&self->barrier);
    tocsin_update(self->engine);
    const double spent_seconds = bench_wall_seconds() - start_seconds;
    float samples[2 * 256];
    tocsin_render(self->engine, samples, 256);
    tocsin_update(self->engine);
    BENCH_REQUIRE(!tocsin_get_stats(self->engine).sounds, "a sound plays on after its stop");
    return spent_seconds * 1e9 / ROUND_PLAYS;
}

static void plays(void) {
    crew crews[] = {{.count = 1}, {.count = THREADS}};
    bench_side sides[BENCH_COUNT(crews)];
    for (size_t side = 0; side < BENCH_COUNT(crews); side++) {
        crew *self = &crews[side];
        self->engine = bench_create_unthreaded();
        load(self->engine);
        self->name = tocsin_find_name(self->engine, "hit");
        pthread_barrier_init(&self->barrier, NULL, self->count + 1);
        for (unsigned i = 0; i < self->count; i++)
            BENCH_REQUIRE(!pthread_create(&self->threads[i], NULL, work, self), "a thread would not start");
        sides[side] = (bench_side){.round = play_round, .state = self};
    }
    /* The best round could be one in which the threads happened to take turns, so the mean is given too. */
    bench_race(sides, BENCH_COUNT(sides));
    double mean_ns = 0;
    for (int round = 0; round < 50; round++)
        mean_ns += play_round(&crews[1]) / 50;
    bench_at_most("play and stop, from a second thread", "ns", sides[0].best_ns, 0);
    bench_at_most("play and stop, from four threads: best", "ns", sides[1].best_ns, 0);
    bench_at_most("play and stop, from four threads: mean", "ns", mean_ns, 1000);
    for (crew *self = crews; self < crews + BENCH_COUNT(crews); self++) {
        self->quits = true;
        pthread_barrier_wait(&self->barrier);
        for (unsigned i = 0; i < self->count; i++)
            pthread_join(self->threads[i], NULL);
        pthread_barrier_destroy(&self->barrier);
        tocsin_destroy(self->engine);
    }
}

/* ---- A synthesiser beside a busy game ---- */

typedef struct synthesiser {
    tocsin_engine *engine;
    double slowest_seconds;
    atomic_bool is_done;
} synthesiser;

static void *synthesise(void *argument) {
    synthesiser *self = argument;
    static const float packet[2 * PACKET_FRAMES];
    tocsin_sound stream;
    BENCH_OK(tocsin_stream_open(self->engine, NULL, &stream));
    for (int i = 0; i < PUSHES; i++) {
        const double start_seconds = bench_wall_seconds();
        const size_t taken = tocsin_stream_push(self->engine, stream, packet, PACKET_FRAMES);
        self->slowest_seconds = fmax(self->slowest_seconds, bench_wall_seconds() - start_seconds);
        BENCH_REQUIRE(taken == PACKET_FRAMES, "a push was not taken");
        /* It stays busy, or the system would run it on the game's core, between that thread's calls. */
        while (bench_wall_seconds() < start_seconds + 0.0005)
            continue;
    }
    atomic_store(&self->is_done, true);
    return NULL;
}

static void run_synthesiser(bench_timing *slowest) {
    bench_game *game = bench_game_open(512);
    load(game->engine);
    static tocsin_emitter emitters[LOOPS];
    tocsin_play_desc desc = tocsin_play_defaults();
    for (size_t i = 0; i < LOOPS; i++) {
        desc.emitter = emitters[i] = tocsin_emitter_create(game->engine, (tocsin_vec3){0, 0, -1});
        BENCH_REQUIRE(tocsin_play(game->engine, "hum", &desc).id, "Tocsin refused a play");
    }
    bench_game_run(game, 0.05);
    synthesiser synth = {.engine = game->engine};
    pthread_t thread;
    BENCH_REQUIRE(!pthread_create(&thread, NULL, synthesise, &synth), "a thread would not start");
    for (uint64_t random = 1; !atomic_load(&synth.is_done); bench_game_update(game, BENCH_FRAME_SECONDS / 4))
        for (size_t i = 0; i < LOOPS; i++)
            tocsin_emitter_move(game->engine, emitters[i], (tocsin_vec3){bench_random(&random, -9, 9), 0, -5});
    pthread_join(thread, NULL);
    *slowest = (bench_timing){.ms = synth.slowest_seconds * 1000};
    bench_game_close(game);
}

static void push_wait(void) {
    bench_timing slowest;
    bench_least_of_runs(run_synthesiser, &slowest, 1, 2);
    bench_at_most("slowest push beside 1,000 moving sounds", "ms", slowest.ms, BENCH_STALL_MS);
}

const bench_workload bench_threads[] = {
    {"threads", "plays and stops from four threads at once", plays},
    {"push_wait", "how long a synthesiser's thread waits for a busy game's", push_wait},
    {0},
};
