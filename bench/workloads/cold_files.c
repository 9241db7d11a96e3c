/* How long a game waits for files that are not yet decoded, and behind them. Every run has a new engine. */
#include "game.h"

#ifdef BENCH_HAVE_OGG

#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILE_HZ = 44100,
    COLD_CLIPS = 60,
    FEW_LOOPS = 80,
    MANY_LOOPS = 1000,
    HEARD_LOOPS = 4,
    GIVE_UP_MEGABYTES = 300,
};

#define CLIP_SECONDS 9.5 /* just short of being streamed */
#define LOOP_SECONDS 60

/* Stereo Vorbis: a tone over noise in each channel. */
static void write_ogg(const char *name, double seconds) {
    SF_INFO info = {.samplerate = FILE_HZ, .channels = 2, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    SNDFILE *file = sf_open(bench_text("%s/%s", bench_folder(), name), SFM_WRITE, &info);
    BENCH_REQUIRE(file, "libsndfile cannot write %s", name);
    uint64_t random = 1;
    static float tenth[FILE_HZ / 10][2];
    const int frames = (int)BENCH_COUNT(tenth);
    for (long done = 0; done < lround(seconds * 10); done++) {
        for (int i = 0; i < frames; i++)
            for (int channel = 0; channel < 2; channel++)
                tenth[i][channel] = 0.2F * (float)cos(2 * BENCH_PI * (220 + 110 * channel) * i / FILE_HZ) +
                                    bench_random(&random, -0.02F, 0.02F);
        BENCH_REQUIRE(sf_writef_float(file, tenth[0], frames) == frames, "cannot write %s", name);
    }
    sf_close(file);
}

static void write_oggs(const char *stem, int count, double seconds) {
    write_ogg(bench_text("%s0.ogg", stem), seconds);
    for (int i = 1; i < count; i++)
        bench_copy(bench_text("%s0.ogg", stem), bench_text("%s%d.ogg", stem, i));
}

static bench_game *open_game(uint32_t block_frames) {
    bench_game *game = bench_game_open(block_frames);
    BENCH_OK(tocsin_load(game->engine, bench_folder()));
    bench_game_run(game, 0.01);
    bench_game_take_slowest(game);
    return game;
}

static bench_timing since(double start_seconds) {
    return (bench_timing){.ms = (bench_wall_seconds() - start_seconds) * 1e3};
}

/* Music behind cold clips */

/* Gives the slowest call or update from the music's start until the sound that is placed on its next beat is heard, and
 * how long all that took. */
static void run_behind_clips(bool mixes_in, bench_timing *timings) {
    bench_game *game = open_game(512);
    for (int i = 0; i < COLD_CLIPS; i++)
        BENCH_REQUIRE(tocsin_play(game->engine, bench_text("clip%d.ogg", i), NULL).id, "a clip was refused");
    tocsin_update(game->engine);

    const double start_seconds = bench_wall_seconds();
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    tocsin_music_desc change = tocsin_music_defaults();
    mix_in.when = change.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT, .lead_seconds = 0.05F};
    tocsin_sound music, sound;
    BENCH_TIMED_OK(game, tocsin_play_music(game->engine, "calm", NULL, &music));
    if (mixes_in)
        BENCH_TIMED_OK(game, tocsin_mix_in(game->engine, "band", music, &mix_in, &sound, NULL));
    else
        BENCH_TIMED_OK(game, tocsin_play_music(game->engine, "fight", &change, &sound));
    bench_game_await_start(game, sound);
    timings[0] = bench_game_take_slowest(game);
    timings[1] = since(start_seconds);
    BENCH_REQUIRE(game->drops == 0, "a clip was dropped");
    bench_game_await_output(game);
    bench_game_close(game);
}

static void run_mix_in(bench_timing *timings) {
    run_behind_clips(true, timings);
}

static void run_music_change(bench_timing *timings) {
    run_behind_clips(false, timings);
}

/* The device's blocks are the shortest that one takes, so that the wait is the engine's. */
static void run_first_play(bench_timing *timing) {
    bench_game *game = open_game(32);
    const double start_seconds = bench_wall_seconds();
    const tocsin_sound sound = tocsin_play(game->engine, "clip0.ogg", NULL);
    bench_game_await_output(game);
    *timing = since(start_seconds);
    /* To start early and then run dry is no start. */
    bench_game_run(game, 0.2);
    BENCH_REQUIRE(tocsin_is_playing(game->engine, sound), "the clip was cut short");
    bench_game_await_output(game);
    if (game->starvations > 0)
        *timing = since(start_seconds);
    bench_game_close(game);
}

static void cold_clips(void) {
    write_oggs("clip", COLD_CLIPS, CLIP_SECONDS);
    write_oggs("music", 3, 12);
    bench_write_text("audio.xml", "<audio version='1'><class name='track' parent='music' looping='yes' tempo='600'/>"
                                  "<group name='calm' class='track'><file>music0.ogg</file></group>"
                                  "<group name='fight' class='track'><file>music1.ogg</file></group>"
                                  "<group name='band' class='music'><file>music2.ogg</file></group></audio>");
    bench_timing timings[2];
    bench_least_of_runs(run_mix_in, timings, 2, 1.5);
    bench_report_timing("mix-in behind 60 cold clips", timings[0], BENCH_STALL_MS);
    bench_report_timing("the same: until it sounds, on a 0.1 s beat", timings[1], 0);
    bench_least_of_runs(run_music_change, timings, 2, 1.5);
    bench_report_timing("change of music behind 60 cold clips", timings[0], BENCH_STALL_MS);
    bench_report_timing("the same: until it sounds, on a 0.1 s beat", timings[1], 0);
    bench_least_of_runs(run_first_play, timings, 1, 1.5);
    bench_report_timing("first play of a 9.5 s Ogg, until it sounds", timings[0], 5);
}

/* Long loops */

/* A thousand copies would take a gigabyte of disk, so a file system of the game's own serves one file under each name.
 */

static bool list_loops(void *user, void (*add)(void *listing, const char *path), void *listing) {
    (void)user;
    for (int i = 0; i < MANY_LOOPS; i++)
        add(listing, bench_text("loop%d.ogg", i));
    return true;
}

static void *open_loop(void *file, const char *path, uint64_t *bytes) {
    (void)path;
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return NULL;
    *bytes = (uint64_t)status.st_size;
    return file;
}

static int64_t read_loop(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    return pread(fileno(file), data, bytes, (off_t)offset);
}

static void close_loop(void *user, void *file) {
    (void)user, (void)file;
}

static void release_loops(void *file) {
    fclose(file);
}

static void load_loops(tocsin_engine *engine) {
    const tocsin_file_callbacks callbacks = {
        .struct_bytes = sizeof callbacks,
        .user = fopen(bench_text("%s/loop.ogg", bench_folder()), "rb"),
        .list = list_loops,
        .open = open_loop,
        .read = read_loop,
        .close = close_loop,
        .release = release_loops,
    };
    BENCH_REQUIRE(callbacks.user, "cannot open loop.ogg");
    tocsin_bank *bank = NULL;
    BENCH_OK(tocsin_bank_load(NULL, tocsin_get_bank(engine),
                              &(tocsin_source_desc){.path = "loops", .callbacks = &callbacks}, &bank));
    BENCH_OK(tocsin_set_bank(engine, bank));
    tocsin_bank_release(bank);
}

/* They stand in fours, each four far out of earshot of the rest. */
static tocsin_vec3 place_of(int loop) {
    const int four = loop / HEARD_LOOPS;
    return (tocsin_vec3){1000.0F * (float)four, 0, 0};
}

static void stand_by(bench_game *game, int loop) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = place_of(loop);
    listener.position.z = 5;
    BENCH_OK(tocsin_set_listener(game->engine, 0, &listener));
}

/* Those in earshot are played last. */
static void start_loops(bench_game *game, int count) {
    load_loops(game->engine);
    stand_by(game, count - 1);
    for (int i = 0; i < count; i++) {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.emitter = tocsin_emitter_create(game->engine, place_of(i));
        desc.properties = "looping=yes distance_model=linear far=50";
        BENCH_REQUIRE(tocsin_play(game->engine, bench_text("loop%d.ogg", i), &desc).id, "a loop was refused");
    }
    tocsin_update(game->engine);
}

static void check_loops(bench_game *game, uint32_t count) {
    for (int waits = 0;; waits++) {
        bench_game_run(game, 0.03);
        const tocsin_stats stats = tocsin_get_stats(game->engine);
        if (stats.sounds == count && stats.real_voices == HEARD_LOOPS)
            break;
        BENCH_REQUIRE(waits < 300, "of %u loops, %u play and %u are mixed", count, stats.sounds, stats.real_voices);
    }
    bench_game_await_output(game);
}

static void run_footstep(bench_timing *timing) {
    bench_game *game = open_game(256);
    start_loops(game, FEW_LOOPS);
    const double start_seconds = bench_wall_seconds();
    bench_game_await_start(game, tocsin_play(game->engine, "step.wav", NULL));
    *timing = since(start_seconds);
    check_loops(game, FEW_LOOPS);
    bench_game_close(game);
}

/* Until the loader has had nothing to do for 0.2 s. */
static double most_megabytes(bench_game *game, double idle_megabytes) {
    const double end_seconds = bench_wall_seconds() + 20;
    double most = 0;
    for (int quiet = 0; quiet < 10 && most < GIVE_UP_MEGABYTES;) {
        BENCH_REQUIRE(bench_wall_seconds() < end_seconds, "the loader never finished");
        bench_game_update(game, 0.02);
        most = fmax(most, bench_heap_megabytes() - idle_megabytes);
        quiet = tocsin_get_stats(game->engine).loading == 0 ? quiet + 1 : 0;
    }
    return most;
}

/* The listener then goes to four others, which must be heard in their turn. */
static void weigh_loops(void) {
    const double empty_megabytes = bench_heap_megabytes();
    bench_game *game = open_game(512);
    start_loops(game, MANY_LOOPS);
    double most = most_megabytes(game, empty_megabytes);
    if (most < GIVE_UP_MEGABYTES) {
        check_loops(game, MANY_LOOPS);
        stand_by(game, MANY_LOOPS / 2);
        most = fmax(most, most_megabytes(game, empty_megabytes));
        check_loops(game, MANY_LOOPS);
    } else {
        printf("1,000 long loops: given up past %d MB\n", GIVE_UP_MEGABYTES);
    }
    bench_at_most("1,000 long loops, four in earshot", "MB", most, 100);
    bench_game_close(game);
}

static void long_loops(void) {
    write_ogg("loop.ogg", LOOP_SECONDS);
    bench_write_noise("step.wav", 4000);
    bench_timing timing;
    bench_least_of_runs(run_footstep, &timing, 1, 1.5);
    bench_report_timing("a footstep after 80 long loops", timing, 50);
    weigh_loops();
}

#else

static void cold_clips(void) {
    bench_skip("cold files", "this needs libsndfile and libvorbis");
}

static void long_loops(void) {
    cold_clips();
}

#endif

const bench_workload bench_cold_files[] = {
    {"cold-clips", "music behind 60 clips that are not yet decoded, and the first play of one", cold_clips},
    {"long-loops", "a footstep after 80 long loops, and the memory of 1,000", long_loops},
    {0},
};
