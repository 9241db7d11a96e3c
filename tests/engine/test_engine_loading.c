/* Clips and their cache, the loader's thread, unloading, and time without a device. */
#include "support/rig.h"

#include <pthread.h>
#include <unistd.h>

static void open_with_threads(void) {
    rig_open_with(tocsin_engine_defaults(), "");
}

static void wait_for_loader(void) {
    for (int tries = 0; rig_update(), tocsin_get_stats(rig.engine).loading; tries++) {
        assert_true(tries < 20000);
        usleep(1000);
    }
}

/* A source of one file, slow.wav, whose reads wait while the disk is held. */
static struct {
    pthread_mutex_t mutex;
    char *data;
    size_t bytes;
} disk = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static bool list_disk(void *user, void (*add)(void *, const char *), void *listing) {
    (void)user;
    add(listing, "slow.wav");
    return true;
}

static void *open_disk(void *user, const char *path, uint64_t *bytes) {
    (void)path;
    *bytes = disk.bytes;
    return user;
}

static int64_t read_disk(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    (void)file;
    pthread_mutex_lock(&disk.mutex);
    pthread_mutex_unlock(&disk.mutex);
    bytes = offset >= disk.bytes ? 0 : bytes < disk.bytes - offset ? bytes : (size_t)(disk.bytes - offset);
    memcpy(data, disk.data + offset, bytes);
    return (int64_t)bytes;
}

static void close_disk(void *user, void *file) {
    (void)user;
    (void)file;
}

static void load_disk(const char *file) {
    free(disk.data);
    disk.data = read_file(text_of("%s/%s", rig_folder(), file), &disk.bytes);
    const tocsin_file_callbacks callbacks = {.struct_bytes = sizeof callbacks,
                                             .user = &disk,
                                             .list = list_disk,
                                             .open = open_disk,
                                             .read = read_disk,
                                             .close = close_disk};
    tocsin_bank *bank = NULL;
    assert_ok(tocsin_bank_load(&tocsin_get_desc(rig.engine)->context, tocsin_get_bank(rig.engine),
                               &(tocsin_source_desc){.path = "disk", .callbacks = &callbacks}, &bank));
    assert_ok(tocsin_set_bank(rig.engine, bank));
    tocsin_bank_release(bank);
}

/* As a device would, and with no update, so that the wall clock has no say. */
static float *render_alone(size_t frames, unsigned pause_us) {
    float *samples = calloc(frames, 2 * sizeof *samples);
    for (size_t done = 0; done < frames; done += 2400) {
        tocsin_render(rig.engine, samples + 2 * done, 2400);
        usleep(pause_us);
    }
    return samples;
}

static double long_noise(int64_t frame) {
    return rig_noise(frame) / 2 + 0.25;
}

static void a_clip_is_decoded_on_first_use_or_on_preload(void **state) {
    (void)state;
    rig_open("<group name='g'><file>?.wav</file></group>");
    rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 0);
    PLAY("level.wav");
    rig_update();
    assert_in_range(tocsin_get_stats(rig.engine).clip_bytes, 96000, 96000 * 1.05);
    assert_ok(tocsin_preload(rig.engine, "g"));
    rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 4);
}

static void the_cache_keeps_to_its_budget_but_drops_nothing_that_plays(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.cache_bytes = 25000;
    rig_open_with(desc, "");
    PLAY("level.wav");
    rig_run(50000);
    assert_level(0, 48000, RIG_LEVEL);
    const char *files[] = {"a.wav", "b.wav", "c.wav", "a.wav"};
    for (size_t i = 0; i < COUNT(files); i++) {
        PLAY(files[i]);
        rig_run(rig.frame + 6000);
        assert_true(rig_peak(rig.frame - 6000, rig.frame) > 0);
        assert_in_range(tocsin_get_stats(rig.engine).clip_bytes, 9600, desc.cache_bytes);
    }
}

static void a_first_play_waits_for_its_file_and_a_scheduled_one_joins_late(void **state) {
    (void)state;
    for (int scheduled = 0; scheduled < 2; scheduled++) {
        open_with_threads();
        load_disk("count.wav");
        free(render_alone(2400, 0));
        pthread_mutex_lock(&disk.mutex);
        PLAY("slow.wav", .frame = scheduled ? 3000 : 0);
        rig_update();
        float *silent = render_alone(4800, 0);
        pthread_mutex_unlock(&disk.mutex);
        wait_for_loader();
        const int64_t first_frame = tocsin_get_clock(rig.engine).rendered_frame;
        float *heard = render_alone(2400, 0);
        rig_update();
        const int64_t start_frame = scheduled ? 3000 : rig_event(TOCSIN_EVENT_START, 0)->frame;
        assert_true(silent[9598] == 0 && (scheduled || start_frame >= 7200));
        assert_near(heard[2000] * 32768 - 1, (double)(first_frame + 1000 - start_frame), 0);
        assert_int_equal(rig_events(TOCSIN_EVENT_LATE), scheduled);
        free(silent);
        free(heard);
    }
}

static void a_stalled_game_leaves_no_gap_in_a_stream(void **state) {
    (void)state;
    rig_write("long.wav", 48000, 300000, long_noise);
    open_with_threads();
    PLAY("long.wav", .properties = "stream=yes");
    wait_for_loader();
    /* Five seconds, at five times their speed. */
    float *samples = render_alone(240000, 10000);
    rig_update();
    const int64_t first =
        tocsin_get_clock(rig.engine).rendered_frame - 240000 - rig_event(TOCSIN_EVENT_START, 0)->frame;
    for (int64_t frame = 400; frame < 240000; frame++)
        assert_near(samples[2 * frame], long_noise(first + frame), 2e-5);
    free(samples);
}

static void a_starved_stream_goes_silent_says_so_and_comes_back_in_time(void **state) {
    (void)state;
    rig_write("long.wav", 48000, 300000, long_noise);
    open_with_threads();
    load_disk("long.wav");
    PLAY("slow.wav", .properties = "stream=yes");
    wait_for_loader();
    pthread_mutex_lock(&disk.mutex);
    float *samples = render_alone(120000, 0);
    pthread_mutex_unlock(&disk.mutex);
    assert_true(samples[2000] > 0 && samples[239998] == 0);
    free(samples);
    samples = render_alone(48000, 25000);
    rig_update();
    const int64_t first = tocsin_get_clock(rig.engine).rendered_frame - 48000 - rig_event(TOCSIN_EVENT_START, 0)->frame;
    for (int64_t frame = 45000; frame < 48000; frame++)
        assert_near(samples[2 * frame], long_noise(first + frame), 2e-5);
    assert_true(rig_events(TOCSIN_EVENT_STARVED) > 0);
    free(samples);
}

static void unloading_is_safe_during_a_load_and_during_a_play(void **state) {
    (void)state;
    for (int i = 0; i < 60; i++) {
        open_with_threads();
        const tocsin_sound sound = PLAY("noise.wav", .properties = text_of("looping=yes stream=%d", i % 2));
        assert_ok(tocsin_preload(rig.engine, "tone.wav"));
        if (i % 3)
            rig_run(1000);
        usleep((unsigned)i * 20);
        assert_ok(tocsin_unload(rig.engine, rig_folder()));
        rig_run(3000);
        assert_level(2000, 3000, 0);
        assert_false(tocsin_is_playing(rig.engine, sound));
    }
}

static void a_bad_file_says_why_and_the_rest_plays(void **state) {
    (void)state;
    write_text(rig_folder(), "bad.wav", "This is no sound at all.");
    rig_open("<group name='g'><layer><file>bad</file></layer><layer><file>a</file></layer></group>");
    PLAY("g");
    rig_run(6000);
    assert_level(0, 4800, RIG_A);
    assert_string_equal(rig_event(TOCSIN_EVENT_DROP, 0)->file, "bad.wav");
    assert_int_equal(rig_event(TOCSIN_EVENT_DROP, 0)->reason, TOCSIN_REASON_LOAD);
    rig_expect("bad.wav: error: ");
}

static void a_truncated_file_plays_as_far_as_it_is_good(void **state) {
    (void)state;
    char *whole = read_file(text_of("%s/count.wav", rig_folder()), NULL);
    write_bytes(rig_folder(), "cut.wav", whole, 44 + 2 * 10000);
    free(whole);
    for (int streamed = 0; streamed < 2; streamed++) {
        rig_open("");
        PLAY("cut.wav", .properties = text_of("stream=%d", streamed));
        rig_run(24000);
        assert_near(rig_count(9999), 9999, 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 10000);
        rig_expect("cut.wav: warning: ");
    }
}

static void with_no_device_time_passes_and_a_stop_is_never_lost(void **state) {
    (void)state;
    open_with_threads();
    const tocsin_sound loop = PLAY("tone.wav", .properties = "looping=yes");
    const tocsin_sound shot = PLAY("a.wav");
    for (int i = 0; i < 20000; i++) {
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(loop), (float)(i % 2), 0, TOCSIN_NOW));
        rig_update();
    }
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(loop), 0, TOCSIN_NOW));
    for (int tries = 0; tocsin_is_playing(rig.engine, loop) || tocsin_is_playing(rig.engine, shot); tries++) {
        assert_true(tries < 20000);
        usleep(1000);
        rig_update();
    }
    assert_true(tocsin_get_clock(rig.engine).wall_clock);
}

static void memory_is_flat_after_a_million_one_shots(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 8;
    rig_open_with(desc, "<group name='g' gain='0.5..1'><file trim_end='100f'>?.wav</file></group>");
    float samples[2 * 128];
    long early_bytes = 0;
    for (int round = 0; round < 5000; round++) {
        for (int i = 0; i < 200; i++)
            assert_true(PLAY("g", .position = AT(0, 0, -1)).id);
        tocsin_update(rig.engine);
        tocsin_render(rig.engine, samples, 128);
        early_bytes = round == 100 ? rig.watched.live_bytes : early_bytes;
    }
    assert_int_equal(rig.watched.live_bytes, early_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_clip_is_decoded_on_first_use_or_on_preload),
        RIG_TEST(the_cache_keeps_to_its_budget_but_drops_nothing_that_plays),
        RIG_TEST(a_first_play_waits_for_its_file_and_a_scheduled_one_joins_late),
        RIG_TEST(a_stalled_game_leaves_no_gap_in_a_stream),
        RIG_TEST(a_starved_stream_goes_silent_says_so_and_comes_back_in_time),
        RIG_TEST(unloading_is_safe_during_a_load_and_during_a_play),
        RIG_TEST(a_bad_file_says_why_and_the_rest_plays),
        RIG_TEST(a_truncated_file_plays_as_far_as_it_is_good),
        RIG_TEST(with_no_device_time_passes_and_a_stop_is_never_lost),
        RIG_TEST(memory_is_flat_after_a_million_one_shots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
