/* Distance, pan, cones, Doppler and listeners, by OpenAL's formulas. */
#include "support/rig.h"

#include <float.h>

static void assert_gains(int64_t frame, double left, double right) {
    assert_near(rig_left(frame) / RIG_LEVEL, left, 1e-5);
    assert_near(rig_right(frame) / RIG_LEVEL, right, 1e-5);
}

/* Of a sound straight ahead or behind, from its very first sample. */
static double gain_at(const char *properties, float z) {
    rig_open("");
    PLAY("level.wav", .position = AT(0, 0, z), .properties = text_of("pan_law=balance %s", properties));
    rig_run(500);
    assert_level(0, 500, rig_right(499));
    return rig_left(0) / RIG_LEVEL;
}

static void set_listener(tocsin_vec3 position, tocsin_vec3 forward, tocsin_vec3 velocity) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = position;
    listener.forward = forward;
    listener.velocity = velocity;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
}

static void each_distance_model_has_its_clamped_curve(void **state) {
    (void)state;
    const struct {
        const char *properties;
        float distance;
        double gain;
    } cases[] = {
        {"", 0.5F, 1},
        {"", 4, 0.25},
        {"near=2 rolloff=0.5", 10, 1 / 3.0},
        {"far=5", 50, 0.2},
        {"distance_model=linear near=2 far=10", 4, 0.75},
        {"distance_model=linear near=2 far=10", 11, 0},
        {"distance_model=linear near=2 far=10 rolloff=0.5", 100, 0.5},
        {"distance_model=exponent near=2 rolloff=2", 8, 1 / 16.0},
        {"distance_model=exponent far=4", 8, 0.25},
        {"distance_model=squared near=0 far=10", 5, 0.25},
        {"distance_model=none", 1000, 1},
        {"rolloff=0", 1000, 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_near(gain_at(cases[i].properties, -cases[i].distance), cases[i].gain, 1e-6);
}

static void the_bounds_clamp_after_distance_and_before_the_buses(void **state) {
    (void)state;
    assert_near(gain_at("gain=4", -2), 1, 1e-6);
    assert_near(gain_at("gain=4", -8), 0.5, 1e-6);
    assert_near(gain_at("gain=4 max_gain=3", -1), 3, 1e-6);
    assert_near(gain_at("min_gain=0.3", -100), 0.3, 1e-6);
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("effects"), 0.5F, 0, TOCSIN_NOW));
    rig_run(2000);
    assert_gains(1999, 0.15, 0.15);
}

static void each_pan_law_has_its_centre_and_its_side(void **state) {
    (void)state;
    const char *laws[] = {"power", "linear", "balance"};
    const double centres[] = {sqrt(0.5), 0.5, 1};
    for (size_t i = 0; i < COUNT(laws); i++) {
        rig_open("");
        const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, -1));
        PLAY("level.wav", .emitter = emitter, .properties = text_of("pan_law=%s", laws[i]));
        rig_run(1000);
        tocsin_emitter_move(rig.engine, emitter, *AT(1, 0, 0));
        rig_run(3000);
        assert_gains(0, centres[i], centres[i]);
        assert_gains(2999, 0, 1);
        assert_true(rig_step(0, 3000) < RIG_LEVEL / 700);
    }
}

static void a_cone_goes_from_its_inner_to_its_outer_angle(void **state) {
    (void)state;
    const char *cone = "cone_inner_angle=60 cone_outer_angle=120 cone_outer_gain=0.2";
    assert_near(gain_at(text_of("%s direction=\"0 0 1\"", cone), -1), 1, 1e-5);
    assert_near(gain_at(text_of("%s direction=\"1 0 1\"", cone), -1), 0.6, 1e-5);
    assert_near(gain_at(text_of("%s direction=\"0 0 -1\"", cone), -1), 0.2, 1e-5);
    assert_near(gain_at(cone, -1), 1, 0);

    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, -1));
    tocsin_emitter_set_direction(rig.engine, emitter, *AT(0, 5, 0));
    PLAY("level.wav", .emitter = emitter, .properties = text_of("%s pan_law=balance direction=\"0 0 1\"", cone));
    rig_run(100);
    assert_gains(0, 0.2, 0.2);
}

static void the_listener_moves_and_turns_but_a_relative_sound_goes_with_it(void **state) {
    (void)state;
    for (int relative = 0; relative < 2; relative++) {
        rig_open("");
        set_listener(*AT(2, 0, 4), *AT(1, 0, 0), *AT(0, 0, 0));
        PLAY("level.wav", .position = AT(2, 0, 0), .properties = text_of("source_relative=%d", relative));
        rig_run(100);
        assert_gains(0, relative ? 0 : 0.25, relative ? 0.5 : 0);
    }
}

static void a_sound_with_no_emitter_ignores_the_listener_unless_told(void **state) {
    (void)state;
    for (int placed = 0; placed < 2; placed++) {
        rig_open("");
        set_listener(*AT(4, 0, 0), *AT(0, 0, -1), *AT(0, 0, 0));
        PLAY("level.wav", .properties = placed ? "source_relative=no" : "");
        rig_run(100);
        assert_gains(0, placed ? 0.25 : 1, placed ? 0 : 1);
    }
}

/* The sound is ahead, so a positive z brings it nearer and takes the listener away. */
static double doppler(float sound_speed, float listener_speed) {
    rig_open("");
    set_listener(*AT(0, 0, 0), *AT(0, 0, -1), *AT(0, 0, listener_speed));
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, -1));
    tocsin_emitter_set_velocity(rig.engine, emitter, *AT(0, 0, sound_speed));
    PLAY("tone.wav", .emitter = emitter, .properties = "looping=yes velocity=\"0 0 99\"");
    rig_run(9600);
    return rig_frequency_hz(200, 9600) / 1000;
}

static void doppler_counts_both_velocities_and_clamps(void **state) {
    (void)state;
    assert_near(doppler(34.33F, 0), 1 / 0.9, 1e-4);
    assert_near(doppler(0, 34.33F), 0.9, 1e-4);
    assert_near(doppler(-34.33F, -68.66F), 1.2 / 1.1, 1e-4);
    assert_near(doppler(50, 50), 1, 1e-6);
    assert_near(doppler(1e30F, 0), 16, 0.02);
    assert_near(doppler(0, 1e30F), 1 / 16.0, 1e-4);

    rig_open("");
    PLAY("tone.wav", .position = AT(0, 0, -1), .properties = "velocity=\"0 0 34.33\"");
    rig_run(9600);
    assert_near(rig_frequency_hz(200, 9600), 1000 / 0.9, 0.1);
}

static void a_stereo_file_can_be_positioned(void **state) {
    (void)state;
    rig_open("");
    PLAY("stereo.wav", .position = AT(-2, 0, 0));
    rig_run(100);
    assert_near(rig_left(50), (RIG_A + RIG_C) / 4, 1e-6);
    assert_near(rig_right(50), 0, 1e-6);
}

static void of_two_listeners_the_nearer_hears(void **state) {
    (void)state;
    rig_open("");
    tocsin_listener second = tocsin_listener_defaults();
    second.position.x = 100;
    assert_ok(tocsin_set_listener(rig.engine, 1, &second));
    PLAY("level.wav", .position = AT(98, 0, 0));
    rig_run(1000);
    assert_ok(tocsin_set_listener(rig.engine, 1, NULL));
    rig_run(3000);
    assert_gains(0, 0.5, 0);
    assert_gains(2999, 0, 1 / 98.0);
}

static void a_near_sound_with_spread_does_not_jump_from_side_to_side(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        rig_open("");
        PLAY("level.wav", .position = AT(0.1F * (float)side, 0, 0), .properties = "spread=2");
        rig_run(100);
        assert_gains(0, sqrt((1 - 0.05 * side) / 2), sqrt((1 + 0.05 * side) / 2));
    }
}

static void a_destroyed_emitter_stops_its_loops_and_lets_the_rest_play_out(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(-1, 0, 0));
    PLAY("a.wav", .emitter = emitter, .properties = "looping=yes");
    PLAY("level.wav", .emitter = emitter);
    rig_run(1000);
    tocsin_emitter_destroy(rig.engine, emitter);
    rig_run(50000);
    assert_level(1400, 48000, RIG_LEVEL);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
}

static void positions_that_are_wild_poison_nothing(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(-1, 0, 0));
    PLAY("level.wav", .emitter = emitter);
    const float values[] = {NAN, INFINITY, 3e38F, -3e38F, 1e-40F};
    for (size_t i = 0; i < COUNT(values); i++) {
        tocsin_emitter_move(rig.engine, emitter, *AT(values[i], values[i], 0));
        tocsin_emitter_set_velocity(rig.engine, emitter, *AT(0, 0, values[i]));
        if (!isfinite(values[i]))
            rig_expect("an emitter's position must be finite");
        rig_run(rig.frame + 1000);
    }
    tocsin_emitter_move(rig.engine, emitter, *AT(-1, 0, 0));
    rig_run(8000);
    assert_true(rig_peak(0, 8000) < RIG_LEVEL * 1.01);
    assert_near(rig_left(7999), RIG_LEVEL, 1e-4);
}

static void a_shake_is_smooth_fades_and_ignores_the_volume(void **state) {
    (void)state;
    rig_open("<group name='boom' shake='8 10 1'><file>a.wav</file></group>");
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("master"), 0, 0, TOCSIN_NOW));
    PLAY("boom", .position = AT(5, 0, 0));
    rig_run(48);
    tocsin_shake last = tocsin_get_shake(rig.engine, 0);
    double widest[3] = {0};
    while (rig.frame < 47000) {
        rig_run(rig.frame + 48);
        const tocsin_shake now = tocsin_get_shake(rig.engine, 0);
        assert_near(now.strength, 4 * (1 - (double)rig.frame / 48000), 0.02);
        const double offsets[][2] = {{now.pitch_degrees, last.pitch_degrees},
                                     {now.yaw_degrees, last.yaw_degrees},
                                     {now.roll_degrees, last.roll_degrees}};
        for (size_t i = 0; i < COUNT(offsets); i++) {
            assert_true(fabs(offsets[i][0]) <= now.strength);
            assert_near(offsets[i][0], offsets[i][1], 0.25);
            widest[i] = fmax(widest[i], fabs(offsets[i][0]));
        }
        last = now;
    }
    assert_true(widest[0] > 2 && widest[1] > 2 && widest[2] > 2);
    assert_ok(tocsin_set_shake_scale(rig.engine, 0.5F));
    assert_near(tocsin_get_shake(rig.engine, 0).strength, last.strength / 2, 1e-6);
    assert_ok(tocsin_set_shake_scale(rig.engine, 0));
    assert_near(tocsin_get_shake(rig.engine, 0).yaw_degrees, 0, 0);

    PLAY("boom");
    rig_run(rig.frame + 480);
    assert_ok(tocsin_set_shake_scale(rig.engine, FLT_MAX));
    const tocsin_shake greatest = tocsin_get_shake(rig.engine, 0);
    assert_true(greatest.strength == FLT_MAX && isfinite(greatest.yaw_degrees));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_distance_model_has_its_clamped_curve),
        RIG_TEST(the_bounds_clamp_after_distance_and_before_the_buses),
        RIG_TEST(each_pan_law_has_its_centre_and_its_side),
        RIG_TEST(a_cone_goes_from_its_inner_to_its_outer_angle),
        RIG_TEST(the_listener_moves_and_turns_but_a_relative_sound_goes_with_it),
        RIG_TEST(a_sound_with_no_emitter_ignores_the_listener_unless_told),
        RIG_TEST(doppler_counts_both_velocities_and_clamps),
        RIG_TEST(a_stereo_file_can_be_positioned),
        RIG_TEST(of_two_listeners_the_nearer_hears),
        RIG_TEST(a_near_sound_with_spread_does_not_jump_from_side_to_side),
        RIG_TEST(a_destroyed_emitter_stops_its_loops_and_lets_the_rest_play_out),
        RIG_TEST(positions_that_are_wild_poison_nothing),
        RIG_TEST(a_shake_is_smooth_fades_and_ignores_the_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
