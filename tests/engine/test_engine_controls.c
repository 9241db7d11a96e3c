/* Stop, pause, seek, gain and pitch, by handle, emitter and bus.
 * A call made at frame T with TOCSIN_NOW acts a look-ahead later, so most of these name their frame. */
#include "support/rig.h"

/* A ramp of 5 ms over the whole level. */
#define RAMP_STEP (RIG_LEVEL / 240 * 1.01)

static const tocsin_target_kind kinds[] = {TOCSIN_TARGET_SOUND, TOCSIN_TARGET_EMITTER, TOCSIN_TARGET_BUS};

/* Plays a file at its own level, beside a silent one that the target must not reach. */
static tocsin_target open_target(tocsin_target_kind kind, const char *file, const char *properties) {
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    const tocsin_sound sound = PLAY(file, .emitter = emitter, .properties = text_of("positioned=no %s", properties));
    PLAY("silence.wav", .properties = "bus=music");
    return kind == TOCSIN_TARGET_SOUND     ? tocsin_on_sound(sound)
           : kind == TOCSIN_TARGET_EMITTER ? tocsin_on_emitter(emitter)
                                           : tocsin_on_bus("sound");
}

static void a_stop_fades_from_its_frame(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i], "level.wav", "");
        rig_run(1000);
        assert_ok(tocsin_stop(rig.engine, target, 0.1F, 2001));
        rig_run(49000);
        assert_level(0, 2002, RIG_LEVEL);
        assert_near(rig_left(2001 + 1200), RIG_LEVEL * 0.75, 1e-6);
        assert_level(6801, 49000, 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 6801);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_STOPPED);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 1)->frame, 48000);
    }
}

static void gain_ramps_in_a_line_and_never_in_under_5_ms(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i], "level.wav", "");
        rig_run(1000);
        assert_ok(tocsin_set_gain(rig.engine, target, 0.5F, 0, 2000));
        assert_ok(tocsin_set_gain(rig.engine, target, 1, 0.1F, 4000));
        rig_run(10000);
        assert_level(0, 2001, RIG_LEVEL);
        assert_level(2240, 4001, RIG_LEVEL / 2);
        for (int frame = 0; frame <= 4800; frame++)
            assert_near(rig_left(4000 + frame), RIG_LEVEL * (0.5 + frame / 9600.0), 1e-6);
        assert_true(rig_step(0, 10000) <= RAMP_STEP);
    }
}

static void a_gain_set_before_the_first_sample_holds_from_it(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i], "level.wav", "");
        assert_ok(tocsin_set_gain(rig.engine, target, 0.5F, 0, TOCSIN_NOW));
        rig_run(1000);
        assert_level(0, 1000, RIG_LEVEL / 2);
    }
}

static void a_pause_loses_nothing_and_lasts_exactly(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i / 2], "count.wav", i % 2 ? "stream=yes" : "");
        rig_run(1000);
        assert_ok(tocsin_set_paused(rig.engine, target, true, 2000));
        assert_ok(tocsin_set_paused(rig.engine, target, false, 7000));
        rig_run(49000);
        assert_near(rig_count(2000), 2000, 0);
        assert_level(2240, 7001, 0);
        assert_near(rig_count(7240), 2240, 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 29000);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 1)->frame, 48000);
    }
}

static void a_pause_shorter_than_its_own_fade_still_lasts_exactly(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "count.wav", "");
    assert_ok(tocsin_set_paused(rig.engine, target, true, 2000));
    assert_ok(tocsin_set_paused(rig.engine, target, false, 2100));
    rig_run(5000);
    assert_true(rig_step(0, 5000) < 2400.0 / 32768 / 200);
    assert_near(rig_count(4000), 3950, 50);
}

static void a_seek_lands_on_its_sample(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i / 2], "count.wav", i % 2 ? "stream=yes" : "");
        rig_run(1000);
        assert_ok(tocsin_seek(rig.engine, target, 0.25, 2000));
        rig_run(49000);
        assert_near(rig_count(2000), 2000, 0);
        for (int frame = 2240; frame < 14000; frame++)
            assert_near(rig_count(frame), frame + 10000, 0);
        assert_level(14000, 49000, 0);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 14000);
    }
}

static void two_scheduled_seeks_both_happen(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "count.wav", "");
    rig_run(1000);
    assert_ok(tocsin_seek(rig.engine, target, 0.25, 3000));
    assert_ok(tocsin_seek(rig.engine, target, 0.125, 6000));
    rig_run(9000);
    assert_near(rig_count(2500), 2500, 0);
    assert_near(rig_count(4000), 13000, 0);
    assert_near(rig_count(7000), 7000, 0);
}

static void a_seek_may_be_scheduled_with_the_play(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "count.wav", "");
    assert_ok(tocsin_seek(rig.engine, target, 0.25, 3000));
    rig_run(6000);
    assert_near(rig_count(2500), 2500, 0);
    assert_near(rig_count(4000), 13000, 0);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
}

static void a_seek_calls_off_a_later_one(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "count.wav", "");
    rig_run(1000);
    assert_ok(tocsin_seek(rig.engine, target, 0.125, 6000));
    rig_run(2000);
    assert_ok(tocsin_seek(rig.engine, target, 0.25, 3000));
    rig_run(9000);
    for (int frame = 3240; frame < 9000; frame++)
        assert_near(rig_count(frame), frame + 9000, 0);
}

static void a_change_before_a_scheduled_seek_reaches_both_sides_of_it(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "level.wav", "");
    rig_run(1000);
    assert_ok(tocsin_seek(rig.engine, target, 0.25, 9000));
    rig_run(2000);
    assert_ok(tocsin_set_gain(rig.engine, target, 0.5F, 0, 3000));
    assert_ok(tocsin_stop(rig.engine, target, 0, 5000));
    rig_run(12000);
    assert_level(3240, 5000, RIG_LEVEL / 2);
    assert_level(5240, 12000, 0);
}

static void a_seek_while_paused_stays_silent_and_resumes_there(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "count.wav", "");
    assert_ok(tocsin_set_paused(rig.engine, target, true, 1000));
    rig_run(2000);
    assert_ok(tocsin_seek(rig.engine, target, 0.25, TOCSIN_NOW));
    rig_run(4000);
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, (tocsin_sound){target.id}, &position));
    assert_near(position.seconds, 0.25, 1e-9);
    assert_ok(tocsin_set_paused(rig.engine, target, false, 5000));
    rig_run(7000);
    assert_level(1240, 5001, 0);
    assert_near(rig_count(6000), 13000, 0);
}

static void a_seek_past_the_end_ends_a_sound_and_wraps_a_loop(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const tocsin_target target =
            open_target(TOCSIN_TARGET_SOUND, "count.wav", text_of("looping=%d stream=%s", i / 2, i % 2 ? "yes" : "no"));
        rig_run(1000);
        assert_ok(tocsin_seek(rig.engine, target, 10.25, 2000));
        rig_run(5000);
        assert_near(rig_count(3000), i / 2 ? 13000 : -1, 0);
        assert_int_equal(tocsin_is_playing(rig.engine, (tocsin_sound){target.id}), i / 2);
    }
}

static void a_constant_never_steps(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i / 2], "level.wav", i % 2 ? "stream=yes" : "");
        rig_run(1000);
        assert_ok(tocsin_set_paused(rig.engine, target, true, TOCSIN_NOW));
        rig_run(2000);
        assert_ok(tocsin_set_paused(rig.engine, target, false, TOCSIN_NOW));
        rig_run(3000);
        assert_ok(tocsin_seek(rig.engine, target, 0.5, TOCSIN_NOW));
        rig_run(4000);
        assert_ok(tocsin_seek(rig.engine, target, 0, TOCSIN_NOW));
        rig_run(5000);
        assert_level(2400, 5000, RIG_LEVEL);
        assert_ok(tocsin_set_gain(rig.engine, target, 0, 0, TOCSIN_NOW));
        rig_run(6000);
        assert_ok(tocsin_set_gain(rig.engine, target, 1, 0, TOCSIN_NOW));
        rig_run(7000);
        assert_level(6400, 7000, RIG_LEVEL);
        assert_ok(tocsin_stop(rig.engine, target, 0, TOCSIN_NOW));
        rig_run(8000);
        assert_level(7400, 8000, 0);
        assert_true(rig_step(0, 8000) <= RAMP_STEP);
    }
}

static void a_pitch_sweep_through_1_keeps_its_phase(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(kinds); i++) {
        const tocsin_target target = open_target(kinds[i / 2], "tone.wav", i % 2 ? "stream=yes" : "");
        assert_ok(tocsin_set_pitch(rig.engine, target, 0.9F, 0.1F, 1000));
        assert_ok(tocsin_set_pitch(rig.engine, target, 1.1F, 0.1F, 10000));
        assert_ok(tocsin_set_pitch(rig.engine, target, 1, 0, 20000));
        rig_run(25000);
        assert_near(rig_frequency_hz(6000, 10000), 900, 0.05);
        assert_near(rig_frequency_hz(12000, 12800), 1000, 2);
        assert_near(rig_frequency_hz(15000, 20000), 1100, 0.05);
        assert_near(rig_frequency_hz(20100, 25000), 1000, 0.05);
        /* A sine's second difference is at most its peak times its angular step squared. A jump is far more. */
        for (int frame = 1; frame < 19999; frame++)
            assert_near(rig_left(frame - 1) - 2 * rig_left(frame) + rig_left(frame + 1), 0,
                        RIG_LEVEL * pow(2 * PI * 1100 / 48000, 2) * 1.1);
    }
}

/* Sweeps a tone of 1 kHz from pitch `from` to `to`, over a seam of its loop. */
static void sweep_tone(const char *properties, float from, float to, int64_t block_frames) {
    rig_open("");
    rig.block_frames = block_frames;
    const tocsin_sound sound = PLAY("tone.wav", .properties = properties, .pitch = from);
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_sound(sound), to, 0.1F, 1000));
    rig_run(7000);
}

static void a_pitch_sweep_does_not_click_where_the_filter_changes(void **state) {
    (void)state;
    static const float edges[] = {1.25F, 1.4F, 1.7F, 2.05F, 2.8F, 4.05F, 7};
    for (size_t i = 0; i < 4 * COUNT(edges); i++) {
        const char *properties = i & 2 ? "looping=yes loop_end=0.002" : "looping=yes";
        const float edge = edges[i / 4], change = i & 1 ? 0.002F : -0.002F;
        sweep_tone(properties, edge * (1 - change), edge * (1 + change), 512);
        /* What is left once the sine is predicted from its last two samples. */
        const double twice_cosine = 2 * cos(2 * PI * 1000 * edge / 48000);
        for (int frame = 500; frame < 6999; frame++)
            assert_near(rig_left(frame - 1) - twice_cosine * rig_left(frame) + rig_left(frame + 1), 0, RIG_LEVEL / 100);
        float *whole = rig_take();
        sweep_tone(properties, edge * (1 - change), edge * (1 + change), 7);
        assert_same_samples(whole, 0);
    }
}

static void the_pitches_of_the_call_the_emitter_and_the_buses_multiply(void **state) {
    (void)state;
    rig_open("<group name='g' pitch='0.5' positioned='no'><file>tone</file></group>");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_emitter(emitter), 1.5F, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_bus("effects"), 1.1F, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_bus("master"), 2, 0, TOCSIN_NOW));
    PLAY("g", .emitter = emitter, .pitch = 0.8F);
    rig_run(5000);
    assert_near(rig_frequency_hz(0, 5000), 1000 * 0.5 * 1.5 * 1.1 * 2 * 0.8, 0.1);
}

static void a_paused_bus_holds_new_sounds_and_a_sound_keeps_its_own_pause(void **state) {
    (void)state;
    rig_open("");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
    PLAY("count.wav");
    const tocsin_sound held = PLAY("level.wav");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(held), true, TOCSIN_NOW));
    rig_run(2000);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), false, 3000));
    rig_run(5000);
    assert_level(0, 3000, 0);
    assert_near(rig_count(3000), 0, 0);
    assert_near(rig_count(4000), 1000, 0);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(held), 10, TOCSIN_NOW));
    rig_run(6000);
    assert_false(tocsin_is_playing(rig.engine, held));
}

static void a_stop_before_the_start_cancels(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound at_once = PLAY("level.wav"), later = PLAY("level.wav", .frame = 5000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(at_once), 0, TOCSIN_NOW));
    rig_run(1000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(later), 1, TOCSIN_NOW));
    rig_run(9000);
    assert_level(0, 9000, 0);
    assert_int_equal(rig_drops(TOCSIN_REASON_STOPPED), 2);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
}

static void a_stop_cuts_a_longer_fade_short(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "level.wav", "");
    assert_ok(tocsin_stop(rig.engine, target, 0.5F, 1000));
    rig_run(2000);
    assert_ok(tocsin_stop(rig.engine, target, 0, 3000));
    rig_run(5000);
    assert_true(rig_left(2999) > 0.2 && rig_step(0, 5000) <= RAMP_STEP);
    assert_level(3240, 5000, 0);
}

static void stale_handles_are_harmless(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound old = PLAY("a.wav");
    const tocsin_emitter gone = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    tocsin_emitter_destroy(rig.engine, gone);
    rig_run(6000);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    PLAY("level.wav", .emitter = emitter, .properties = "pan_law=balance", .frame = 7000);
    const tocsin_target stale[] = {tocsin_on_sound(old), tocsin_on_sound((tocsin_sound){0}), tocsin_on_emitter(gone),
                                   tocsin_on_layer(old, "none"), tocsin_on_sound((tocsin_sound){UINT64_MAX})};
    for (size_t i = 0; i < COUNT(stale); i++) {
        assert_ok(tocsin_stop(rig.engine, stale[i], 0, TOCSIN_NOW));
        assert_ok(tocsin_set_paused(rig.engine, stale[i], true, TOCSIN_NOW));
        assert_ok(tocsin_set_gain(rig.engine, stale[i], 0, 0, TOCSIN_NOW));
        assert_ok(tocsin_set_pitch(rig.engine, stale[i], 2, 0, TOCSIN_NOW));
        assert_ok(tocsin_seek(rig.engine, stale[i], 5, TOCSIN_NOW));
    }
    tocsin_emitter_move(rig.engine, gone, *AT(100, 0, 0));
    tocsin_emitter_destroy(rig.engine, gone);
    assert_int_equal(PLAY("level.wav", .emitter = gone).id, 0);
    rig_run(9000);
    assert_level(7000, 9000, RIG_LEVEL);
}

static void a_number_that_is_not_finite_is_refused_and_changes_nothing(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "level.wav", "");
    const float bad[] = {NAN, INFINITY, -INFINITY, -1};
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_equal(tocsin_set_gain(rig.engine, target, bad[i], 0, TOCSIN_NOW), TOCSIN_ERROR_ARGUMENT);
        assert_int_equal(tocsin_set_gain(rig.engine, target, 0, bad[i], TOCSIN_NOW), TOCSIN_ERROR_ARGUMENT);
        assert_int_equal(tocsin_set_pitch(rig.engine, target, bad[i], 0, TOCSIN_NOW), TOCSIN_ERROR_ARGUMENT);
        assert_int_equal(tocsin_seek(rig.engine, target, bad[i], TOCSIN_NOW), TOCSIN_ERROR_ARGUMENT);
        assert_int_equal(tocsin_stop(rig.engine, target, bad[i], TOCSIN_NOW), TOCSIN_ERROR_ARGUMENT);
        assert_int_equal(PLAY("a.wav", .gain = bad[i]).id | PLAY("a.wav", .pitch = bad[i]).id, 0);
        rig_expect("must be from");
    }
    assert_int_equal(tocsin_stop(rig.engine, tocsin_on_bus("efects"), 0, TOCSIN_NOW), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("efects");
    rig_run(2000);
    assert_level(0, 2000, RIG_LEVEL);
}

static void a_seek_keeps_layers_in_line_and_brings_back_one_that_has_ended(void **state) {
    (void)state;
    rig_open("<group name='g'><layer><file>silence</file></layer><layer><file>a</file></layer>"
             "<layer delay='0.25'><file>c</file></layer></group>");
    const tocsin_target target = tocsin_on_sound(PLAY("g"));
    rig_run(6000);
    assert_ok(tocsin_seek(rig.engine, target, 0.0625, 7000));
    rig_run(24000);
    assert_level(7240, 8800, RIG_A);
    assert_level(8800, 16000, 0);
    assert_level(16000, 20800, RIG_C);
}

static void a_seek_past_a_start_sound_goes_to_its_place_in_the_loop(void **state) {
    (void)state;
    rig_open("<group name='g' looping='yes' start_sound='level.wav'><file>count</file></group>");
    const tocsin_target target = tocsin_on_sound(PLAY("g"));
    rig_run(1000);
    assert_ok(tocsin_seek(rig.engine, target, 1.25, 2000));
    rig_run(5000);
    assert_near(rig_count(4000), 14000, 0);
    assert_int_equal(rig_events(TOCSIN_EVENT_LATE), 0);
}

static void a_sounds_own_fades_wait_through_a_pause_and_go_on_through_a_seek(void **state) {
    (void)state;
    const tocsin_target target = open_target(TOCSIN_TARGET_SOUND, "level.wav", "fade_in=0.25 fade_out=0.25");
    assert_ok(tocsin_set_paused(rig.engine, target, true, 3000));
    assert_ok(tocsin_set_paused(rig.engine, target, false, 23000));
    rig_run(25000);
    assert_ok(tocsin_seek(rig.engine, target, 0.5, 26000));
    rig_run(39000);
    assert_near(rig_left(24000), RIG_LEVEL / 3, 1e-6);
    assert_near(rig_left(29000), RIG_LEVEL * 0.75, 1e-6);
    assert_ok(tocsin_set_paused(rig.engine, target, true, 41000));
    assert_ok(tocsin_set_paused(rig.engine, target, false, 61000));
    rig_run(70000);
    assert_near(rig_left(64000), RIG_LEVEL / 2, 1e-6);
    assert_true(rig_step(0, 70000) <= RAMP_STEP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stop_fades_from_its_frame),
        RIG_TEST(gain_ramps_in_a_line_and_never_in_under_5_ms),
        RIG_TEST(a_gain_set_before_the_first_sample_holds_from_it),
        RIG_TEST(a_pause_loses_nothing_and_lasts_exactly),
        RIG_TEST(a_pause_shorter_than_its_own_fade_still_lasts_exactly),
        RIG_TEST(a_seek_lands_on_its_sample),
        RIG_TEST(two_scheduled_seeks_both_happen),
        RIG_TEST(a_seek_may_be_scheduled_with_the_play),
        RIG_TEST(a_seek_calls_off_a_later_one),
        RIG_TEST(a_change_before_a_scheduled_seek_reaches_both_sides_of_it),
        RIG_TEST(a_seek_while_paused_stays_silent_and_resumes_there),
        RIG_TEST(a_seek_past_the_end_ends_a_sound_and_wraps_a_loop),
        RIG_TEST(a_constant_never_steps),
        RIG_TEST(a_pitch_sweep_through_1_keeps_its_phase),
        RIG_TEST(a_pitch_sweep_does_not_click_where_the_filter_changes),
        RIG_TEST(the_pitches_of_the_call_the_emitter_and_the_buses_multiply),
        RIG_TEST(a_paused_bus_holds_new_sounds_and_a_sound_keeps_its_own_pause),
        RIG_TEST(a_stop_before_the_start_cancels),
        RIG_TEST(a_stop_cuts_a_longer_fade_short),
        RIG_TEST(stale_handles_are_harmless),
        RIG_TEST(a_number_that_is_not_finite_is_refused_and_changes_nothing),
        RIG_TEST(a_seek_keeps_layers_in_line_and_brings_back_one_that_has_ended),
        RIG_TEST(a_seek_past_a_start_sound_goes_to_its_place_in_the_loop),
        RIG_TEST(a_sounds_own_fades_wait_through_a_pause_and_go_on_through_a_seek),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
