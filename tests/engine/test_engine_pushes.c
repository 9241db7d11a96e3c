/* Pushed streams: their formats, and flushes. */
#include "support/rig.h"

enum {
    FADE_FRAMES = 480
};

static tocsin_sound open_stream(uint32_t rate_hz, int64_t frame) {
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.rate_hz = rate_hz;
    desc.play.frame = frame;
    tocsin_sound sound;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &sound));
    return sound;
}

static void push_level(tocsin_sound sound, double level, size_t frames) {
    static int16_t samples[2 * 48000];
    for (size_t i = 0; i < 2 * frames; i++)
        samples[i] = (int16_t)(level * 32768);
    assert_int_equal(tocsin_stream_push_pcm(rig.engine, sound, TOCSIN_DATA_S16, samples, frames), frames);
}

static tocsin_stream_status status_of(tocsin_sound sound) {
    tocsin_stream_status status;
    assert_true(tocsin_stream_get_status(rig.engine, sound, &status));
    return status;
}

static void the_formats_follow_one_another_in_one_stream(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = open_stream(48000, TOCSIN_NOW);
    assert_int_equal(tocsin_stream_push_pcm(rig.engine, sound, TOCSIN_DATA_U8, (uint8_t[]){128, 160, 64, 129}, 2), 2);
    assert_int_equal(tocsin_stream_push_pcm(rig.engine, sound, TOCSIN_DATA_S16, (int16_t[]){-16384, 1}, 1), 1);
    assert_int_equal(tocsin_stream_push_pcm(rig.engine, sound, TOCSIN_DATA_FLOAT, (float[]){0.3F, NAN}, 1), 1);
    assert_int_equal(tocsin_stream_push_pcm(rig.engine, sound, TOCSIN_DATA_ENCODED, "RIFF", 1), 0);
    rig_expect("a push needs samples");
    tocsin_stream_finish(rig.engine, sound);
    rig_run(2000);
    const double expected[] = {0, 0.25, -0.5, 1.0 / 128, -0.5, 1.0 / 32768, 0.3, 0, 0, 0};
    for (uint32_t i = 0; i < COUNT(expected); i++)
        assert_near(rig_sample(i / 2, i % 2), expected[i], 1e-6);
}

static void a_flush_crosses_to_what_is_pushed_next_and_keeps_the_controls(void **state) {
    (void)state;
    for (uint32_t rate_hz = 48000; rate_hz >= 24000; rate_hz /= 2) {
        rig_open("");
        const tocsin_sound sound = open_stream(rate_hz, TOCSIN_NOW);
        tocsin_set_gain(rig.engine, tocsin_on_sound(sound), 0.5F, 0, TOCSIN_NOW);
        push_level(sound, RIG_LEVEL, 48000);
        rig_run(8000);
        assert_ok(tocsin_stream_flush(rig.engine, sound));
        push_level(sound, RIG_A, 100);
        assert_ok(tocsin_stream_flush(rig.engine, sound));
        assert_int_equal(status_of(sound).free_frames, 2 * rate_hz);
        push_level(sound, RIG_C, rate_hz / 4);
        assert_int_equal(status_of(sound).played_frames, 0);
        assert_int_equal(status_of(sound).queued_frames, rate_hz / 4);
        rig_run(16000);
        assert_near(rig_left(8000 + FADE_FRAMES), RIG_C / 2, 1e-4);
        assert_true(rig_step(FADE_FRAMES, 16000) < 2e-3);
        assert_near((double)status_of(sound).played_frames, 8000.0 * rate_hz / 48000, 100);
        tocsin_stream_finish(rig.engine, sound);
        rig_run(32000);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
        assert_near((double)rig_event(TOCSIN_EVENT_END, 0)->frame, 20000, 100);
    }
}

static void a_flushed_stream_waits_in_silence(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = open_stream(48000, TOCSIN_NOW);
    push_level(sound, RIG_LEVEL, 48000);
    rig_run(8000);
    assert_ok(tocsin_stream_flush(rig.engine, sound));
    rig_run(16000);
    assert_level(8000 + FADE_FRAMES, 16000, 0);
    assert_true(rig_step(1, 16000) < RIG_LEVEL / 100);
    push_level(sound, RIG_B, 8000);
    rig_run(20000);
    assert_level(16000 + FADE_FRAMES, 20000, RIG_B);
    tocsin_stream_finish(rig.engine, sound);
    assert_ok(tocsin_stream_flush(rig.engine, sound));
    rig_run(22000);
    assert_false(tocsin_is_playing(rig.engine, sound));
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 1);
    assert_ok(tocsin_stream_flush(rig.engine, sound));
}

static void a_flush_meets_a_schedule_a_pause_a_new_bus_and_a_stop(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = open_stream(48000, 4000);
    const tocsin_target target = tocsin_on_sound(sound);
    push_level(sound, RIG_LEVEL, 48000);
    rig_run(1600);
    assert_ok(tocsin_stream_flush(rig.engine, sound));
    push_level(sound, RIG_A, 48000);
    rig_run(8000);
    assert_level(0, 4000, 0);
    assert_level(4000 + FADE_FRAMES, 8000, RIG_A);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);

    tocsin_set_paused(rig.engine, target, true, TOCSIN_NOW);
    rig_run(9600);
    assert_ok(tocsin_stream_flush(rig.engine, sound));
    push_level(sound, RIG_B, 48000);
    rig_run(12000);
    assert_level(9600, 12000, 0);
    assert_int_equal(status_of(sound).queued_frames, 48000);
    tocsin_set_paused(rig.engine, target, false, TOCSIN_NOW);
    rig_run(16000);
    assert_level(12000 + FADE_FRAMES, 16000, RIG_B);

    assert_ok(tocsin_set_properties(rig.engine, target, "bus=music"));
    assert_ok(tocsin_stream_flush(rig.engine, sound));
    push_level(sound, RIG_C, 48000);
    assert_ok(tocsin_set_properties(rig.engine, target, "bus=interface"));
    rig_run(20000);
    assert_level(16000 + 2 * FADE_FRAMES, 20000, RIG_C);

    tocsin_stop(rig.engine, target, 1, TOCSIN_NOW);
    rig_run(21600);
    assert_ok(tocsin_stream_flush(rig.engine, sound));
    rig_run(24000);
    assert_level(21600 + FADE_FRAMES, 24000, 0);
}

static void a_description_must_come_from_its_defaults(void **state) {
    (void)state;
    rig_open("");
    tocsin_stream_desc desc = {.play = tocsin_play_defaults(), .rate_hz = 48000, .channels = 2};
    tocsin_sound sound;
    assert_int_equal(tocsin_stream_open(rig.engine, &desc, &sound), TOCSIN_ERROR_ARGUMENT);
    rig_expect("tocsin_stream_defaults()");
    desc = tocsin_stream_defaults();
    desc.play = (tocsin_play_desc){.gain = 1, .pitch = 1};
    assert_int_equal(tocsin_stream_open(rig.engine, &desc, &sound), TOCSIN_ERROR_ARGUMENT);
    rig_expect("tocsin_play_defaults()");
    rig_run(1000);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 2);

    /* An older program's ends before its queue. */
    desc = tocsin_stream_defaults();
    desc.struct_bytes = offsetof(tocsin_stream_desc, queue_seconds);
    desc.queue_seconds = NAN;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &sound));
    assert_int_equal(status_of(sound).free_frames, 96000);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_formats_follow_one_another_in_one_stream),
        RIG_TEST(a_flush_crosses_to_what_is_pushed_next_and_keeps_the_controls),
        RIG_TEST(a_flushed_stream_waits_in_silence),
        RIG_TEST(a_flush_meets_a_schedule_a_pause_a_new_bus_and_a_stop),
        RIG_TEST(a_description_must_come_from_its_defaults),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
