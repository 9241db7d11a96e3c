/* The game, the loader and the mixer, each on a thread of its own. */
#include "base/thread.h"
#include "fuzz/calls.h"
#include "support/command.h"
#include "support/rig.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RATE_HZ = 8000,
    BLOCK_FRAMES = 80,
    MOST_HEARD_FRAMES = 60 * RATE_HZ,
};

/* Stands in for a sound device, and keeps the left channel. */
static struct {
    tocsin_engine *engine;
    watcher watched;
    tocsin_thread thread;
    uint32_t pause_ms;
    atomic_bool quits, is_wild;
    atomic_long frames;
    float heard[MOST_HEARD_FRAMES];
} device;

static void run_device(void *argument) {
    (void)argument;
    while (!device.quits) {
        float samples[2 * BLOCK_FRAMES];
        tocsin_render(device.engine, samples, BLOCK_FRAMES);
        for (long i = 0, at = device.frames; i < BLOCK_FRAMES; i++) {
            device.heard[(at + i) % MOST_HEARD_FRAMES] = samples[2 * i];
            if (!(fabsf(samples[2 * i]) <= 1))
                device.is_wild = true;
        }
        device.frames += BLOCK_FRAMES;
        tocsin_sleep_ms(device.pause_ms);
    }
}

static void start_device(void) {
    device.quits = false;
    assert_true(tocsin_thread_start(&device.thread, run_device, NULL));
}

static void stop_device(void) {
    device.quits = true;
    tocsin_thread_join(&device.thread);
    assert_false(device.is_wild);
}

static void open_engine(tocsin_source_desc source, uint32_t pause_ms, size_t cache_bytes) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = watch(&device.watched);
    desc.rate_hz = RATE_HZ;
    desc.voices = 8;
    desc.cache_bytes = cache_bytes;
    assert_ok(tocsin_create(&desc, &device.engine));
    tocsin_bank *bank = NULL;
    assert_ok(tocsin_bank_load(&desc.context, NULL, &source, &bank));
    assert_ok(tocsin_set_bank(device.engine, bank));
    tocsin_bank_release(bank);
    device.frames = 0;
    device.pause_ms = pause_ms;
    start_device();
}

static void close_engine(void) {
    tocsin_destroy(device.engine);
    assert_int_equal(device.watched.live_blocks, 0);
}

static void make_calls(uint64_t seed, tocsin_source_desc source) {
    uint8_t data[4000];
    call_write_noise(data, sizeof data, seed);
    open_engine(source, 0, seed % 2 ? 1 : SIZE_MAX);
    caller game = {data, data + sizeof data, device.engine, .source = source, .folder = source.path, .is_tame = true};
    assert_ok(tocsin_strategy_create(device.engine, NULL, &game.strategy));
    assert_ok(tocsin_set_live_reload(device.engine, true));
    assert_int_equal(utimes(seed % 3 ? text_of("%s/audio_group.xml", source.path) : source.path, NULL), 0);
    while (game.next < game.end) {
        call_once(&game);
        const uint8_t pace = call_byte(&game);
        if (pace % 2)
            tocsin_update(device.engine);
        if (pace % 4 == 1)
            tocsin_sleep_ms(0);
    }
    tocsin_strategy_destroy(game.strategy);
    /* Every other engine is destroyed in mid-play. */
    for (int tries = 0; seed % 4 < 2 && tocsin_get_stats(device.engine).sounds; tries++) {
        assert_true(tries < 10000);
        assert_ok(tocsin_stop(device.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW));
        tocsin_update(device.engine);
        tocsin_sleep_ms(1);
    }
    stop_device();
    close_engine();
}

static void any_calls_are_safe_while_it_loads_and_mixes(void **state) {
    (void)state;
    const char *folder = bundle_write(bundle_sample("tocsin"), make_folder());
    char archive[512];
    snprintf(archive, sizeof archive, "%s/sounds.zip", make_folder());
    assert_int_equal(RUN("sh", "-c", "cd \"$0\" && zip -qr \"$1\" .", folder, archive).status, 0);
    for (uint64_t seed = 0; seed < (uint64_t)setting("TOCSIN_SEEDS", 12); seed++)
        make_calls(seed, (tocsin_source_desc){.path = seed % 3 ? folder : archive});
}

/* ---- Every row of the table of calls, from four threads at once. Under ThreadSanitizer, this finds a call that lacks
 * the lock. ---- */

typedef struct gamer {
    tocsin_thread thread;
    uint8_t data[6000], state[1 << 18];
    caller game;
} gamer;

static void run_gamer(void *argument) {
    caller *game = &((gamer *)argument)->game;
    while (game->next < game->end) {
        call_once(game);
        const uint8_t pace = call_byte(game);
        if (pace % 4 == 0)
            tocsin_update(game->engine);
        if (pace % 4 == 1)
            tocsin_sleep_ms(0);
        if (pace % 32 == 2)
            (pace < 64 ? tocsin_suspend : tocsin_resume)(game->engine);
    }
}

static void any_calls_are_safe_from_four_threads(void **state) {
    (void)state;
    const char *folder = bundle_write(bundle_sample("tocsin"), make_folder());
    for (uint64_t seed = 0; seed < (uint64_t)setting("TOCSIN_SEEDS", 6); seed++) {
        static gamer gamers[4];
        const tocsin_context watched = watch(&device.watched);
        tocsin_log *log = NULL;
        assert_ok(tocsin_log_create(&watched, 0, &log));
        tocsin_engine_desc desc = tocsin_engine_defaults();
        desc.context = tocsin_log_context(log);
        desc.rate_hz = RATE_HZ;
        desc.voices = 8;
        assert_ok(tocsin_create(&desc, &device.engine));
        assert_ok(tocsin_load(device.engine, folder));
        device.pause_ms = 0;
        start_device();
        for (size_t i = 0; i < COUNT(gamers); i++) {
            gamer *next = &gamers[i];
            call_write_noise(next->data, sizeof next->data, seed * COUNT(gamers) + i);
            next->game = (caller){next->data,       next->data + sizeof next->data,
                                  device.engine,    .source = {.path = folder},
                                  .folder = folder, .is_tame = true};
            next->game.state_copy = next->state;
            next->game.state_copy_bytes = sizeof next->state;
            assert_ok(tocsin_strategy_create(device.engine, NULL, &next->game.strategy));
            assert_true(tocsin_thread_start(&next->thread, run_gamer, next));
        }
        for (size_t i = 0; i < COUNT(gamers); i++) {
            tocsin_thread_join(&gamers[i].thread);
            tocsin_strategy_destroy(gamers[i].game.strategy);
        }
        stop_device();
        tocsin_destroy(device.engine);
        tocsin_log_destroy(log);
        assert_int_equal(device.watched.live_blocks, 0);
    }
}

/* ---- A disk that the test can hold up. Each of its files is 30 s in which frame i holds ramp(i). ---- */

static struct {
    char *wav;
    size_t bytes;
    atomic_bool is_stuck;
} disk;

static double ramp(int64_t frame) {
    return (double)(frame % 9973 + 1) / 32768;
}

static bool list_disk(void *user, void (*add)(void *listing, const char *path), void *listing) {
    (void)user;
    add(listing, "long.wav");
    add(listing, "other.wav");
    return true;
}

static void *open_disk(void *user, const char *path, uint64_t *bytes) {
    (void)user, (void)path;
    *bytes = disk.bytes;
    return disk.wav;
}

static int64_t read_disk(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    do
        tocsin_sleep_ms(5);
    while (disk.is_stuck);
    memcpy(data, (char *)file + offset, bytes);
    return (int64_t)bytes;
}

static void close_disk(void *user, void *file) {
    (void)user, (void)file;
}

/* The device runs at five times real time. */
static void open_on_disk(void) {
    static const tocsin_file_callbacks callbacks = {
        .struct_bytes = sizeof callbacks, .list = list_disk, .open = open_disk, .read = read_disk, .close = close_disk};
    if (!disk.wav) {
        rig_write("long.wav", RATE_HZ, 30L * RATE_HZ, ramp);
        disk.wav = read_file(text_of("%s/long.wav", rig_folder()), &disk.bytes);
    }
    open_engine((tocsin_source_desc){"disk", .callbacks = &callbacks}, 2, SIZE_MAX);
}

static int64_t await(tocsin_event_kind kind) {
    for (int tries = 0; tries < 10000; tries++) {
        tocsin_update(device.engine);
        size_t count = 0;
        const tocsin_event *events = tocsin_get_events(device.engine, &count);
        for (size_t i = 0; i < count; i++)
            if (events[i].kind == kind)
                return events[i].frame;
        tocsin_sleep_ms(2);
    }
    fail_msg("no \"%s\" event came", tocsin_event_name(kind));
    return 0;
}

static void let_pass(double seconds, bool updates) {
    for (const long end = device.frames + lround(seconds * RATE_HZ); device.frames < end; tocsin_sleep_ms(2))
        if (updates)
            tocsin_update(device.engine);
}

static void check_heard(int64_t start_frame, int64_t first_frame, int64_t end_frame) {
    for (int64_t frame = first_frame; frame < end_frame; frame++)
        assert_near(device.heard[frame], ramp(frame - start_frame), 0);
}

static void a_game_that_stalls_leaves_no_gap_in_a_stream(void **state) {
    (void)state;
    open_on_disk();
    tocsin_play(device.engine, "long.wav", NULL);
    const int64_t start_frame = await(TOCSIN_EVENT_START);
    let_pass(6, false);
    stop_device();
    check_heard(start_frame, start_frame, device.frames);
    assert_int_equal(tocsin_get_stats(device.engine).streams, 1);
    close_engine();
}

/* Were the game or the mixer to wait for the disk, nothing would ever free it, and the test would time out. */
static void a_stuck_disk_holds_nobody_up_and_the_stream_comes_back_in_time(void **state) {
    (void)state;
    open_on_disk();
    tocsin_play(device.engine, "long.wav", NULL);
    const int64_t start_frame = await(TOCSIN_EVENT_START);
    disk.is_stuck = true;
    const int64_t starved_frame = await(TOCSIN_EVENT_STARVED);
    const tocsin_sound waiting = tocsin_play(device.engine, "other.wav", NULL);
    assert_ok(tocsin_define(device.engine, "more", "<group name='more'><file>other.wav</file></group>"));
    let_pass(0.5, true);
    assert_true(tocsin_is_playing(device.engine, waiting));
    assert_ok(tocsin_stop(device.engine, tocsin_on_sound(waiting), 0, TOCSIN_NOW));
    let_pass(0.5, true);
    assert_false(tocsin_is_playing(device.engine, waiting));
    const long freed_frame = device.frames;
    disk.is_stuck = false;
    let_pass(3, true);
    stop_device();
    check_heard(start_frame, start_frame, starved_frame - RATE_HZ / 100);
    assert_near(device.heard[freed_frame - 1], 0, 0);
    check_heard(start_frame, device.frames - RATE_HZ / 10, device.frames);
    close_engine();
}

static void a_stream_that_the_disk_cannot_keep_up_with_lets_other_files_open(void **state) {
    (void)state;
    open_on_disk();
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "looping=yes pitch=16";
    for (int i = 0; i < 7; i++)
        tocsin_play(device.engine, "long.wav", &desc);
    await(TOCSIN_EVENT_STARVED);
    const tocsin_sound late = tocsin_play(device.engine, "other.wav", NULL);
    for (int tries = 0; !tocsin_get_position(device.engine, late, &(tocsin_position){0}); tries++) {
        assert_true(tries < 1000);
        let_pass(0.05, true);
    }
    stop_device();
    close_engine();
}

/* The game's thread then runs the mixer by the wall clock, and hands it back. */
static void the_device_may_stop_and_return(void **state) {
    (void)state;
    open_on_disk();
    const tocsin_sound sound = tocsin_play(device.engine, "long.wav", NULL);
    const int64_t start_frame = await(TOCSIN_EVENT_START);
    stop_device();
    while (!tocsin_get_clock(device.engine).wall_clock) {
        tocsin_update(device.engine);
        tocsin_sleep_ms(2);
    }
    start_device();
    let_pass(1, true);
    stop_device();
    const int64_t skipped_frames = tocsin_get_clock(device.engine).rendered_frame - device.frames;
    assert_true(skipped_frames > 0 && tocsin_is_playing(device.engine, sound));
    check_heard(start_frame - skipped_frames, device.frames - BLOCK_FRAMES, device.frames);
    close_engine();
}

#ifdef TOCSIN_REALTIME_SANITIZER
static void allocate(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)planes, (void)channels;
    *(void **)user = malloc(frames);
}

static void the_sanitizer_sees_an_allocation_in_the_mixer(void **state) {
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        void *block = NULL;
        rig_open("");
        tocsin_set_own_effect(rig.engine, "master", "bad",
                              &(tocsin_effect_callbacks){sizeof(tocsin_effect_callbacks), &block, allocate, NULL});
        PLAY("level.wav");
        rig_run(1000);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 43);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_calls_are_safe_while_it_loads_and_mixes),
        cmocka_unit_test(any_calls_are_safe_from_four_threads),
        cmocka_unit_test(a_game_that_stalls_leaves_no_gap_in_a_stream),
        cmocka_unit_test(a_stuck_disk_holds_nobody_up_and_the_stream_comes_back_in_time),
        cmocka_unit_test(a_stream_that_the_disk_cannot_keep_up_with_lets_other_files_open),
        cmocka_unit_test(the_device_may_stop_and_return),
#ifdef TOCSIN_REALTIME_SANITIZER
        cmocka_unit_test(the_sanitizer_sees_an_allocation_in_the_mixer),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
