/* tocsin_set_properties: its targets and mistakes, `pan` and `emitter_offset`, and pushed streams. */
#include "support/rig.h"

static void set(tocsin_sound sound, const char *properties) {
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), properties));
}

static void run_on(int64_t frames) {
    rig_run(rig.frame + frames);
}

static double last(uint32_t channel) {
    return rig_sample(rig.frame - 1, channel);
}

static void pan_turns_the_other_side_down_on_every_output(void **state) {
    (void)state;
    const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_7_1, TOCSIN_OUTPUT_MONO};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.output = outputs[i];
        rig_open_with(desc, "<group name='wide' pan='0.75'><file>stereo</file></group>");
        const tocsin_sound sound = PLAY("wide");
        const bool is_mono = outputs[i] == TOCSIN_OUTPUT_MONO;
        run_on(2000);
        assert_near(last(0), is_mono ? (RIG_A + RIG_C) / 2 : RIG_A / 4, 1e-6);
        set(sound, "pan=-0.5");
        run_on(2000);
        for (uint32_t channel = 0; channel < rig.channels; channel++)
            assert_near(last(channel),
                        is_mono       ? (RIG_A + RIG_C) / 2
                        : channel > 1 ? 0
                        : channel     ? RIG_C / 2
                                      : RIG_A,
                        1e-6);
    }
}

static void pan_outlasts_a_change_of_output(void **state) {
    (void)state;
    rig_open("");
    PLAY("level.wav", .properties = "pan=1");
    run_on(2000);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_MONO, NULL));
    run_on(2000);
    assert_near(last(0), RIG_LEVEL, 1e-6);
    if (tocsin_set_output(rig.engine, TOCSIN_OUTPUT_HEADPHONES, NULL) != TOCSIN_OK) {
        rig_expect("");
        assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_STEREO, NULL));
    }
    run_on(4000);
    assert_near(last(0), 0, 1e-6);
    assert_near(last(1), RIG_LEVEL, 1e-6);
}

static void pan_is_only_for_a_sound_with_no_place(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = PLAY("level.wav", .position = AT(0, 0, -1), .properties = "pan=1");
    run_on(2000);
    assert_near(last(0), last(1), 1e-6);
    set(sound, "positioned=no");
    run_on(2000);
    assert_near(last(0), 0, 1e-6);
    assert_near(last(1), RIG_LEVEL, 1e-6);
}

static void an_offset_follows_its_emitter(void **state) {
    (void)state;
    float *moved = NULL;
    for (int has_offset = 0; has_offset < 2; has_offset++) {
        rig_open("");
        const float shift = has_offset ? 0 : 1;
        const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){2 * shift, shift, -3 * shift});
        PLAY("noise.wav", .emitter = emitter, .properties = has_offset ? "emitter_offset='2 1 -3'" : NULL);
        for (int x = 0; x > -8; x--) {
            tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){(float)x + 2 * shift, shift, -3 * shift});
            run_on(800);
        }
        assert_true(rig_peak(0, rig.frame) > 0.01);
        moved = has_offset ? moved : rig_take();
    }
    assert_same_samples(moved, 0);
}

static void an_offset_that_overflows_is_only_far_away(void **state) {
    (void)state;
    rig_open("");
    PLAY("level.wav", .position = AT(3e38F, 0, 0), .properties = "emitter_offset='3e38 0 0' min_gain=0.5");
    run_on(2000);
    assert_near(last(1), RIG_LEVEL / 2, 1e-6);
}

static void a_pitch_and_a_filter_are_heard(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = PLAY("tone.wav", .properties = "looping=yes");
    run_on(2000);
    set(sound, "pitch=1.5");
    run_on(6000);
    assert_near(rig_frequency_hz(4000, 8000), 1500, 0.1);
    set(sound, "low_pass=1500");
    run_on(8000);
    assert_near(rig_peak(12000, 16000), RIG_LEVEL * sqrt(0.5), 0.003);
    set(sound, "low_pass=none pitch=1");
    run_on(8000);
    assert_near(rig_peak(20000, 24000), RIG_LEVEL, 0.003);
    assert_near(rig_frequency_hz(20000, 24000), 1000, 0.1);
    assert_true(rig_step(1000, rig.frame) < RIG_LEVEL * 2 * PI * 1510 / 48000);
}

static void an_emitter_or_a_bus_stands_for_the_sounds_that_it_has_now(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    PLAY("a.wav", .emitter = emitter, .properties = "looping=yes positioned=no");
    PLAY("b.wav", .properties = "looping=yes bus=music");
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_emitter(emitter), "pan=1"));
    PLAY("c.wav", .emitter = emitter, .properties = "looping=yes positioned=no");
    run_on(2000);
    assert_near(last(0), RIG_B + RIG_C, 1e-6);
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_bus("music"), "pan=1"));
    run_on(2000);
    assert_near(last(0), RIG_C, 1e-6);
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_bus("master"), "looping=no"));
    run_on(2000);
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 3);
}

static void a_class_and_a_stop_sound_can_be_set(void **state) {
    (void)state;
    rig_open("<class name='soft' gain='0.5'/>");
    const tocsin_sound sound = PLAY("level.wav");
    run_on(2000);
    set(sound, "class=soft stop_sound=c.wav");
    run_on(2000);
    assert_near(last(0), RIG_LEVEL / 2, 1e-6);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    run_on(2000);
    assert_near(last(0), RIG_C / 2, 1e-6);
}

static void a_sound_that_waits_in_a_queue_takes_a_change(void **state) {
    (void)state;
    rig_open("<channel name='line' when_full='queue'/>");
    PLAY("a.wav", .properties = "channel=line");
    set(PLAY("c.wav", .properties = "channel=line"), "gain=0.5");
    run_on(8000);
    assert_near(last(0), RIG_C / 2, 1e-6);
}

static void a_mistake_is_refused_and_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"gain=0.5 pann=1", "pann"},
                                           {"gain=0.5 pan=2", "pan"},
                                           {"gain=0.5 loops=0", "write 1 to play once"},
                                           {"gain=0.5 bus=nowhere", "there is no bus \"nowhere\""},
                                           {"gain=0.5 stop_sound=gone.wav", "there is no group or file \"gone.wav\""},
                                           {"gain=0.5 looping", "looping"},
                                           {"gain=0.5 bus='music", "in the properties"}};
    rig_open("");
    const tocsin_sound sound = PLAY("level.wav");
    const tocsin_target targets[] = {tocsin_on_sound(sound), tocsin_on_bus("master"), tocsin_on_bus("music")};
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t k = 0; k < COUNT(targets); k++) {
            assert_int_equal(tocsin_set_properties(rig.engine, targets[k], cases[i][0]), TOCSIN_ERROR_ARGUMENT);
            rig_expect(cases[i][1]);
        }
        run_on(800);
    }
    assert_int_equal(tocsin_set_properties(rig.engine, tocsin_on_layer(sound, "x"), "gain=0"), TOCSIN_ERROR_ARGUMENT);
    rig_expect("not on a layer");
    assert_int_equal(tocsin_set_properties(rig.engine, tocsin_on_bus("nowhere"), "gain=0"), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("nowhere");
    set(sound, NULL);
    set((tocsin_sound){sound.id + 1}, "gain=0");
    run_on(800);
    assert_level(200, rig.frame, RIG_LEVEL);
}

static void ever_new_values_take_no_more_memory(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = PLAY("level.wav", .properties = "looping=yes");
    long most_bytes = 0;
    /* The second half has no update at all. */
    for (int i = 0; i < 8000; i++) {
        set(sound, text_of("pan=%g near=%d", i / 8000.0, i));
        if (i < 4000 && i % 4 == 0)
            rig_skip(rig.frame + 16);
        most_bytes = i == 2000 ? rig.watched.most_bytes : most_bytes;
    }
    assert_true(rig.watched.most_bytes < most_bytes + 100000);
    run_on(8000);
    assert_near(last(0), RIG_LEVEL / 8000, 1e-6);
}

static void without_memory_it_plays_on_or_fades_out_and_says_so(void **state) {
    (void)state;
    for (long refused = 1; refused < 24; refused++) {
        rig_open("<bus name='other'/>");
        const tocsin_sound sound = PLAY("level.wav", .properties = "stream=yes");
        run_on(2000);
        rig.watched.refuse_allocation = rig.watched.allocations + refused;
        const tocsin_result result = tocsin_set_properties(rig.engine, tocsin_on_sound(sound), "bus=other loops=2");
        rig.watched.refuse_allocation = 0;
        assert_true(result == TOCSIN_OK || result == TOCSIN_ERROR_MEMORY);
        run_on(2000);
        rig_expect(result == TOCSIN_OK ? "" : "memory");
        assert_near(last(0), rig_drops(TOCSIN_REASON_LOAD) ? 0 : RIG_LEVEL, 1e-6);
        assert_true(rig_step(200, rig.frame) < RIG_LEVEL / 200);
    }
}

/* ---- Pushed streams ---- */

static tocsin_sound open_stream(uint32_t rate_hz) {
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.channels = 1;
    desc.rate_hz = rate_hz;
    desc.queue_seconds = 0.05F;
    tocsin_sound sound;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &sound));
    return sound;
}

/* Fills its queue from a slow tone, and returns how many frames have been pushed in all. */
static int64_t top_up(tocsin_sound sound, int64_t pushed) {
    float samples[4000];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (float)(RIG_LEVEL * sin((double)(pushed + (int64_t)i) / 200));
    return pushed + (int64_t)tocsin_stream_push(rig.engine, sound, samples, COUNT(samples));
}

static void a_pushed_stream_changes_its_bus_and_loses_nothing(void **state) {
    (void)state;
    const uint32_t rates_hz[] = {48000, 22050};
    for (size_t i = 0; i < COUNT(rates_hz); i++) {
        float *untouched = NULL;
        int64_t pushed[2] = {0};
        for (int changes = 0; changes < 2; changes++) {
            rig_open("<bus name='radio'/>");
            const tocsin_sound sound = open_stream(rates_hz[i]);
            for (int n = 0; n < 30; n++) {
                if (changes)
                    set(sound, n % 2 ? "bus=effects" : "bus=radio");
                pushed[changes] = top_up(sound, pushed[changes]);
                run_on(800);
            }
            tocsin_stream_finish(rig.engine, sound);
            run_on(4000);
            assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
            assert_int_equal(rig_events(TOCSIN_EVENT_END), 1);
            untouched = changes ? untouched : rig_take();
        }
        assert_int_equal(pushed[1], pushed[0]);
        assert_same_samples(untouched, 1e-4);
    }
}

static void a_pushed_stream_that_has_run_dry_goes_on_in_its_new_bus(void **state) {
    (void)state;
    rig_open("<bus name='radio' gain='0.5'/>");
    const tocsin_sound sound = open_stream(48000);
    const int64_t pushed = top_up(sound, 0);
    run_on(4000);
    set(sound, "bus=radio");
    run_on(1000);
    tocsin_stream_status status;
    assert_true(tocsin_stream_get_status(rig.engine, sound, &status));
    assert_int_equal(status.played_frames, pushed);
    assert_int_equal(top_up(sound, pushed), 2 * pushed);
    run_on(2000);
    assert_near(rig_peak(5000, 7000), RIG_LEVEL / 2, 1e-4);
    /* The new voice ends while the old one still fades. */
    set(sound, "bus=effects");
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    for (int i = 0; i < 10; i++)
        run_on(100);
    assert_false(tocsin_is_playing(rig.engine, sound));
}

static void a_flush_and_a_change_of_bus_may_come_in_either_order(void **state) {
    (void)state;
    static float levels[2000];
    for (size_t i = 0; i < COUNT(levels); i++)
        levels[i] = RIG_C;
    for (int flushes_first = 0; flushes_first < 2; flushes_first++) {
        rig_open("<bus name='radio' gain='0.5'/>");
        const tocsin_sound sound = open_stream(48000);
        top_up(sound, 0);
        run_on(800);
        for (int step = 0; step < 2; step++) {
            if (step == flushes_first)
                set(sound, "bus=radio");
            else
                assert_ok(tocsin_stream_flush(rig.engine, sound));
        }
        assert_int_equal(tocsin_stream_push(rig.engine, sound, levels, COUNT(levels)), COUNT(levels));
        run_on(3000);
        assert_true(rig_step(200, 2800) < 2 * RIG_LEVEL / 240);
        assert_level(1200, 2800, RIG_C / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(pan_turns_the_other_side_down_on_every_output),
        RIG_TEST(pan_outlasts_a_change_of_output),
        RIG_TEST(pan_is_only_for_a_sound_with_no_place),
        RIG_TEST(an_offset_follows_its_emitter),
        RIG_TEST(an_offset_that_overflows_is_only_far_away),
        RIG_TEST(a_pitch_and_a_filter_are_heard),
        RIG_TEST(an_emitter_or_a_bus_stands_for_the_sounds_that_it_has_now),
        RIG_TEST(a_class_and_a_stop_sound_can_be_set),
        RIG_TEST(a_sound_that_waits_in_a_queue_takes_a_change),
        RIG_TEST(a_mistake_is_refused_and_changes_nothing),
        RIG_TEST(ever_new_values_take_no_more_memory),
        RIG_TEST(without_memory_it_plays_on_or_fades_out_and_says_so),
        RIG_TEST(a_pushed_stream_changes_its_bus_and_loses_nothing),
        RIG_TEST(a_pushed_stream_that_has_run_dry_goes_on_in_its_new_bus),
        RIG_TEST(a_flush_and_a_change_of_bus_may_come_in_either_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
