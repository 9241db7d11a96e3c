/* The copy path, the clock, the buses, the limiter and the events that go with a plain play. */
#include "support/rig.h"

static double full_scale(int64_t frame) {
    return frame % 2 ? 32767.0 / 32768 : -1;
}

static double blip(int64_t frame) {
    return frame == 0 ? 0.5 : 0;
}

static int write_files(void **state) {
    (void)state;
    rig_write("full.wav", 48000, 4800, full_scale);
    rig_write("one.wav", 48000, 1, blip);
    rig_write("none.wav", 48000, 0, blip);
    rig_write("slow.wav", 22050, 22050, rig_noise);
    return 0;
}

static void a_plain_sound_comes_out_unchanged_in_both_speakers(void **state) {
    (void)state;
    for (int streams = 0; streams < 2; streams++) {
        rig_open("");
        PLAY("noise.wav", .properties = streams ? "stream=yes" : NULL);
        PLAY("full.wav", .frame = 50000);
        rig_run(55000);
        for (int frame = 0; frame < 54800; frame++) {
            const double expected = frame < 48000 ? rig_noise(frame) : frame < 50000 ? 0 : full_scale(frame);
            assert_near(rig_left(frame), expected, 0);
            assert_near(rig_right(frame), expected, 0);
        }
    }
}

static void a_file_keeps_its_channels_in_every_output(void **state) {
    (void)state;
    const double expected[][8] = {{RIG_A, RIG_C}, {(RIG_A + RIG_C) / 2}, {RIG_A, RIG_C}, {RIG_A, RIG_C}};
    const uint32_t channels[] = {2, 1, 6, 8};
    for (size_t i = 0; i < COUNT(channels); i++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.output = (tocsin_output)i;
        rig_open_with(desc, "");
        assert_int_equal(rig.channels, channels[i]);
        PLAY("stereo.wav");
        rig_run(100);
        for (uint32_t channel = 0; channel < rig.channels; channel++)
            assert_near(rig_sample(0, channel), expected[i][channel], 0);
    }
}

static void a_start_lands_on_its_frame_at_any_block_size(void **state) {
    (void)state;
    const int blocks[] = {1, 7, 64, 441, 512, 5000};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        rig_open("");
        rig.block_frames = blocks[i];
        rig.update_frames = 5000;
        PLAY("one.wav", .frame = 3);
        PLAY("a.wav", .frame = 1237);
        rig_run(7000);
        assert_level(0, 3, 0);
        assert_level(3, 4, 0.5);
        assert_level(4, 1237, 0);
        assert_level(1237, 6037, RIG_A);
        assert_level(6037, 7000, 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_START, 1)->frame, 1237);
        assert_int_equal(rig_events(TOCSIN_EVENT_LATE), 0);
    }
}

static void a_resident_sound_starts_at_the_earliest_frame(void **state) {
    (void)state;
    const uint32_t rates[] = {8000, 48000, 192000};
    for (size_t i = 0; i < COUNT(rates); i++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.rate_hz = rates[i];
        rig_open_with(desc, "");
        assert_int_equal(tocsin_get_clock(rig.engine).earliest_frame, 0);
        rig_run(512);
        const tocsin_clock clock = tocsin_get_clock(rig.engine);
        assert_in_range(clock.lookahead_frames, 1, rates[i] / 500);
        assert_int_equal(clock.rendered_frame, 512);
        assert_int_equal(clock.earliest_frame, 512 + clock.lookahead_frames);
        PLAY("level.wav");
        rig_run(1024);
        assert_int_equal(rig_event(TOCSIN_EVENT_START, 0)->frame, clock.earliest_frame);
        assert_level(0, clock.earliest_frame, 0);
        assert_true(rig_left(clock.earliest_frame) > RIG_LEVEL / 2);
    }
}

static void a_start_whose_frame_has_passed_joins_in_phase_or_expires(void **state) {
    (void)state;
    rig_open("");
    rig_run(10000);
    const int64_t earliest = tocsin_get_clock(rig.engine).earliest_frame;
    PLAY("count.wav", .frame = 4000);
    PLAY("a.wav", .frame = 4000);
    rig_run(12000);
    assert_near(rig_count(11000), 7000, 0);
    assert_true(rig_step(0, 12000) < 0.002);
    assert_int_equal(rig_event(TOCSIN_EVENT_LATE, 0)->frames, earliest - 4000);
    assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 1);
}

static void the_end_is_told_only_once_the_last_frame_is_heard(void **state) {
    (void)state;
    for (int streams = 0; streams < 2; streams++) {
        rig_open("");
        tocsin_set_latency(rig.engine, 1000);
        const tocsin_sound sound = PLAY("a.wav", .properties = streams ? "stream=yes" : NULL);
        rig_run(5799);
        tocsin_position position;
        assert_true(tocsin_get_position(rig.engine, sound, &position));
        assert_near(position.frame, 4799, 0);
        assert_int_equal(rig_events(TOCSIN_EVENT_END), 0);
        assert_true(tocsin_is_playing(rig.engine, sound));
        rig_run(5800);
        const tocsin_event *end = rig_event(TOCSIN_EVENT_END, 0);
        assert_int_equal(end->frame, 4800);
        assert_int_equal(end->sound.id, sound.id);
        assert_int_equal(end->reason, TOCSIN_REASON_NONE);
        assert_false(tocsin_is_playing(rig.engine, sound) || tocsin_get_position(rig.engine, sound, &position));
    }
}

static void a_file_at_another_rate_keeps_its_length(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = PLAY("slow.wav");
    rig_run(24000);
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, sound, &position));
    assert_near(position.frame, 11025, 1e-3);
    assert_near(position.seconds, 0.5, 1e-7);
    assert_string_equal(position.file, "slow.wav");
    rig_run(49000);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 48000);
}

static void an_empty_file_ends_even_as_a_loop(void **state) {
    (void)state;
    rig_open("");
    PLAY("none.wav", .properties = "looping=yes");
    PLAY("none.wav", .properties = "looping=yes stream=yes");
    rig_run(2000);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    assert_level(0, 2000, 0);
}

static void bus_levels_multiply_down_the_tree(void **state) {
    (void)state;
    rig_open("<bus name='steps' parent='effects' gain='0.5'/><bus name='mud' parent='steps' gain='-20dB'/>");
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("steps"), 0.5F, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("master"), 4, 0, TOCSIN_NOW));
    PLAY("level.wav", .properties = "bus=mud");
    rig_run(1000);
    assert_level(0, 1000, RIG_LEVEL * 0.1);
}

static void music_narration_and_movies_follow_their_own_volumes(void **state) {
    (void)state;
    const struct {
        const char *bus;
        double gain;
    } cases[] = {{"effects", 0.5}, {"interface", 0.5}, {"narration", 0.5}, {"music", 0.25}, {"movie", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open("");
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("sound"), 0.5F, 0, TOCSIN_NOW));
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("music"), 0.25F, 0, TOCSIN_NOW));
        PLAY("level.wav", .properties = text_of("bus=%s", cases[i].bus));
        rig_run(500);
        assert_level(0, 500, RIG_LEVEL * cases[i].gain);
    }
    for (int step = -1; step <= 11; step++)
        assert_near(tocsin_volume_step_gain(step), step <= 0 ? 0 : fmin(pow(10, (step - 10) * 4 / 20.0), 1), 1e-6);
}

static void the_limiter_holds_full_scale_without_clipping_and_lets_go(void **state) {
    (void)state;
    rig_open("");
    PLAY("tone.wav", .properties = "looping=yes");
    for (int i = 0; i < 19; i++)
        PLAY("tone.wav", .frame = 4800, .properties = "trim_end=0.2");
    rig_run(96000);
    for (int frame = 0; frame < 96000; frame++) {
        const double sine = round(8192 * sin(2 * PI * frame / 48)) / 8192;
        if (frame < 4800 - 96 || frame > 90000)
            assert_near(rig_left(frame), RIG_LEVEL * sine, 0);
        else if (frame > 5000 && frame < 14000)
            assert_near(rig_left(frame), sine, 1e-3);
    }
    assert_true(rig_peak(0, 96000) <= 1);
}

static void two_hundred_triggers_never_pass_full_scale(void **state) {
    (void)state;
    rig_open("");
    for (int i = 0; i < 200; i++)
        PLAY("noise.wav");
    rig_run(4800);
    assert_true(rig_peak(0, 4800) > 0.99 && rig_peak(0, 4800) <= 1);
}

static void in_the_shipped_classes_they_are_at_most_10_db_over_one(void **state) {
    (void)state;
    const char *classes[] = {"interface", "human", "resource", "attack", "soundscapes", "fauna"};
    for (size_t i = 0; i < 2 * COUNT(classes); i++) {
        rig_open(text_of("<group name='g' class='%s' looping='%d'><file>a</file></group>", classes[i / 2], (int)i % 2));
        for (int play = 0; play < 200; play++)
            PLAY("g");
        rig_run(4800);
        assert_near(20 * log10(rig_peak(0, 4800) / RIG_A), 5, 5);
    }
}

static void a_wrong_description_is_refused_with_its_cause(void **state) {
    (void)state;
    static watcher watched;
    tocsin_engine_desc descs[] = {rig_defaults(), rig_defaults(), rig_defaults()};
    descs[0].rate_hz = 100;
    descs[1].voices = 0;
    descs[2].kernels = "abacus";
    const char *causes[] = {"rate", "voice", "abacus"};
    for (size_t i = 0; i < COUNT(descs); i++) {
        tocsin_engine *engine = NULL;
        descs[i].context = watch(&watched);
        assert_int_not_equal(tocsin_create(&descs[i], &engine), TOCSIN_OK);
        assert_null(engine);
        assert_contains(watched.text, causes[i]);
        assert_int_equal(watched.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_plain_sound_comes_out_unchanged_in_both_speakers),
        RIG_TEST(a_file_keeps_its_channels_in_every_output),
        RIG_TEST(a_start_lands_on_its_frame_at_any_block_size),
        RIG_TEST(a_resident_sound_starts_at_the_earliest_frame),
        RIG_TEST(a_start_whose_frame_has_passed_joins_in_phase_or_expires),
        RIG_TEST(the_end_is_told_only_once_the_last_frame_is_heard),
        RIG_TEST(a_file_at_another_rate_keeps_its_length),
        RIG_TEST(an_empty_file_ends_even_as_a_loop),
        RIG_TEST(bus_levels_multiply_down_the_tree),
        RIG_TEST(music_narration_and_movies_follow_their_own_volumes),
        RIG_TEST(the_limiter_holds_full_scale_without_clipping_and_lets_go),
        RIG_TEST(two_hundred_triggers_never_pass_full_scale),
        RIG_TEST(in_the_shipped_classes_they_are_at_most_10_db_over_one),
        RIG_TEST(a_wrong_description_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
