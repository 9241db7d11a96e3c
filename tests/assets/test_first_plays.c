/* What a game hears of a file that is not yet decoded, or that is missing or damaged and is then put right. */
#include "disk.h"

#include <unistd.h>

enum {
    CLIP_FRAMES = 4 * DISK_RATE_HZ,
    START_FRAME = 4800,
    STALL_FRAME = DISK_RATE_HZ,
};

static int clear(void **state) {
    disk_release();
    rig_teardown(state);
    disk_clear();
    return 0;
}

/* Goes past full scale after 1.5 s, and far past it after 2.5 s. */
static double swell(int64_t frame) {
    const double seconds = (double)frame / DISK_RATE_HZ;
    return (seconds < 1.5 ? 0.5 : seconds < 2.5 ? 1.5 : 7) * sin(2 * PI * 200 * seconds);
}

/* With no update, so that the wall clock has no say. */
static void render(float *samples, int64_t first_frame, int64_t end_frame) {
    tocsin_render(rig.engine, samples + 2 * first_frame, (size_t)(end_frame - first_frame));
}

static float *begin_swell(bool threads, const char *properties) {
    float *samples = calloc(START_FRAME + CLIP_FRAMES, 2 * sizeof *samples);
    rig_open_with(threads ? tocsin_engine_defaults() : rig_defaults(), "");
    disk_load("");
    render(samples, 0, START_FRAME / 2);
    PLAY("c0.wav", .properties = properties, .gain = 0.1F, .frame = START_FRAME);
    rig_update();
    return samples;
}

static float *render_offline(const char *properties) {
    float *samples = begin_swell(false, properties);
    render(samples, START_FRAME / 2, START_FRAME + CLIP_FRAMES);
    return samples;
}

static void assert_alike(const float *samples, const float *expected, int64_t first_frame, int64_t end_frame) {
    for (int64_t frame = first_frame; frame < end_frame; frame++)
        assert_near(samples[2 * frame], expected[2 * frame], 1e-4);
}

static void a_clip_starts_on_its_head_and_keeps_its_level_when_it_is_rescaled(void **state) {
    (void)state;
    disk_add("c", 1, CLIP_FRAMES, swell);
    const char *const ways[] = {"", "pitch=0.9", "low_pass=300 high_pass=100", "trim_start=0.1"};
    for (size_t way = 0; way < COUNT(ways); way++) {
        float *expected = render_offline(ways[way]);
        disk_stall("c0.wav", STALL_FRAME);
        float *samples = begin_swell(true, ways[way]);
        disk_await_stalled();
        render(samples, START_FRAME / 2, STALL_FRAME / 2);
        disk_stall("c0.wav", 2 * (int64_t)STALL_FRAME);
        disk_await_stalled();
        render(samples, STALL_FRAME / 2, STALL_FRAME);
        disk_release();
        AWAIT(!disk_count().open_files);
        render(samples, STALL_FRAME, START_FRAME + CLIP_FRAMES);
        assert_true(fabsf(expected[2 * (START_FRAME + 3 * (size_t)DISK_RATE_HZ + 60)]) > 0.01);
        assert_alike(samples, expected, 0, START_FRAME + CLIP_FRAMES);
        rig_update();
        assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 0);
        free(samples);
        free(expected);
    }
}

static void a_clip_that_overtakes_its_decoder_fades_says_so_and_comes_back_in_time(void **state) {
    (void)state;
    disk_add("c", 1, CLIP_FRAMES, swell);
    float *expected = render_offline("");
    disk_stall("c0.wav", STALL_FRAME);
    float *samples = begin_swell(true, "");
    disk_await_stalled();
    const int64_t back_frame = START_FRAME + 5 * STALL_FRAME / 4;
    render(samples, START_FRAME / 2, back_frame);
    for (int64_t frame = 1; frame < back_frame; frame++) {
        assert_near(samples[2 * frame], samples[2 * frame - 2], 0.002);
        assert_true(frame < START_FRAME + STALL_FRAME || samples[2 * frame] == 0);
    }
    disk_release();
    AWAIT(!disk_count().open_files);
    render(samples, back_frame, START_FRAME + CLIP_FRAMES);
    assert_alike(samples, expected, back_frame + 1000, START_FRAME + CLIP_FRAMES);
    rig_update();
    assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 1);
    free(samples);
    free(expected);
}

static void a_read_that_fails_after_the_start_leaves_silence_and_nothing_in_the_cache(void **state) {
    (void)state;
    disk_add("c", 1, CLIP_FRAMES, swell);
    float *expected = render_offline("");
    disk_fail_from("c", STALL_FRAME);
    disk_stall("c0.wav", STALL_FRAME / 2);
    float *samples = begin_swell(true, "");
    disk_await_stalled();
    disk_release();
    AWAIT(!disk_count().open_files);
    render(samples, START_FRAME / 2, START_FRAME + CLIP_FRAMES);
    assert_alike(samples, expected, 0, 3 * STALL_FRAME / 4);
    for (int64_t frame = START_FRAME + STALL_FRAME; frame < START_FRAME + CLIP_FRAMES; frame++)
        assert_true(samples[2 * frame] == 0);
    AWAIT((rig_update(), !tocsin_get_stats(rig.engine).loading));
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 0);
    rig_expect("c0.wav: warning: ");
    free(samples);
    free(expected);
}

static void a_mix_in_returns_while_the_loader_is_stuck_in_another_file(void **state) {
    (void)state;
    disk_add("c", 60, CLIP_FRAMES, swell);
    disk_add("m", 2, 11 * (int64_t)DISK_RATE_HZ, rig_noise);
    rig_open_with(tocsin_engine_defaults(), "");
    disk_load("<group name='song' class='music' tempo='120' looping='yes'><file>m0.wav</file></group>");
    disk_stall("c0.wav", 0);
    for (int i = 0; i < 60; i++)
        PLAY(text_of("c%d.wav", i));
    rig_update();
    disk_await_stalled();
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when.sync = TOCSIN_SYNC_BAR;
    tocsin_sound song, band;
    assert_ok(tocsin_play_music(rig.engine, "song", NULL, &song));
    assert_ok(tocsin_mix_in(rig.engine, "m1.wav", song, &desc, &band, NULL));
    assert_true(band.id);
}

/* Plays it once, and gives the level at one frame of it. */
static double level_of(const char *name, const char *properties, int64_t frame) {
    const int64_t start_frame = rig.frame + 1000;
    PLAY(name, .properties = properties, .frame = start_frame);
    rig_run(start_frame + 5000);
    return rig_left(start_frame + frame);
}

static void put_right(const char *name) {
    size_t bytes = 0;
    char *whole = read_file(text_of("%s/a.wav", rig_folder()), &bytes);
    write_bytes(rig_folder(), name, whole, bytes);
    free(whole);
}

static void remove_file(const char *name) {
    assert_int_equal(unlink(text_of("%s/%s", rig_folder(), name)), 0);
}

static void spoil(const char *name) {
    write_text(rig_folder(), name, "This is no sound at all.");
}

static void cut_short(const char *name) {
    char *whole = read_file(text_of("%s/a.wav", rig_folder()), NULL);
    write_bytes(rig_folder(), name, whole, 2000);
    free(whole);
}

static void a_file_that_is_put_right_is_heard_at_the_next_play(void **state) {
    (void)state;
    void (*const harms[])(const char *) = {remove_file, spoil, cut_short};
    for (size_t i = 0; i < 2 * COUNT(harms); i++) {
        const char *properties = i % 2 ? "stream=yes" : "";
        put_right("frail.wav");
        rig_open("");
        harms[i / 2]("frail.wav");
        for (int play = 0; play < 12; play++)
            assert_true(level_of("frail.wav", properties, 4000) == 0);
        assert_int_equal(rig.watched.errors + rig.watched.warnings, 1);
        rig_expect("frail.wav: ");
        put_right("frail.wav");
        assert_near(level_of("frail.wav", properties, 4000), RIG_A, 0);
        assert_near(level_of("frail.wav", properties, 4000), RIG_A, 0);
        assert_int_equal(tocsin_get_stats(rig.engine).clips, i % 2 == 0);
    }
    remove_file("frail.wav");
    assert_true(level_of("frail.wav", "stream=yes", 0) == 0);
    rig_expect("frail.wav: error: ");
}

static void a_voice_keeps_the_damaged_clip_that_a_mended_one_replaces(void **state) {
    (void)state;
    cut_short("frail.wav");
    rig_open("");
    PLAY("frail.wav", .properties = "looping=yes");
    rig_run(5000);
    rig_expect("frail.wav: warning: ");
    put_right("frail.wav");
    assert_near(level_of("frail.wav", "", 4000), 2 * RIG_A, 0);
}

static void a_bad_file_of_the_games_own_is_tried_again_but_ever_more_seldom(void **state) {
    (void)state;
    disk_add("s", 2, 100, swell);
    rig_open("");
    disk_load("");
    disk_spoil("s", true);
    assert_true(level_of("s0.wav", "", 60) == 0);
    disk_spoil("s", false);
    assert_near(level_of("s0.wav", "", 60), 0.5, 0);
    rig_expect("s0.wav: error: ");
    disk_spoil("s", true);
    for (int i = 0; i < 3000; i++) {
        PLAY("s1.wav");
        rig_skip(rig.frame + 100);
    }
    assert_in_range(disk_count().opens, 5, 12);
    assert_int_equal(rig.watched.errors, 1);
    rig_expect("s1.wav: error: ");
}

#define TEST(test) cmocka_unit_test_teardown(test, clear)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_clip_starts_on_its_head_and_keeps_its_level_when_it_is_rescaled),
        TEST(a_clip_that_overtakes_its_decoder_fades_says_so_and_comes_back_in_time),
        TEST(a_read_that_fails_after_the_start_leaves_silence_and_nothing_in_the_cache),
        TEST(a_mix_in_returns_while_the_loader_is_stuck_in_another_file),
        TEST(a_file_that_is_put_right_is_heard_at_the_next_play),
        TEST(a_voice_keeps_the_damaged_clip_that_a_mended_one_replaces),
        TEST(a_bad_file_of_the_games_own_is_tried_again_but_ever_more_seldom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
