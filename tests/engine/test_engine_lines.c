/* Emitters that are lines of points. */
#include "support/command.h"
#include "wide.h"

#include "tocsin/audio_file.h"
#include "tocsin/scene.h"

static const tocsin_vec3 bend[] = {{-10, 0, 50}, {-10, 0, -10}, {10, 0, -10}, {10, 0, 50}};

static tocsin_emitter play_line(const tocsin_vec3 *points, size_t count, const char *name, const char *properties) {
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    assert_ok(tocsin_emitter_set_line(rig.engine, emitter, points, count));
    PLAY(name, .emitter = emitter, .properties = text_of("looping=yes %s", properties));
    return emitter;
}

static double heard_gain(void) {
    settle(1);
    return sqrt(total_power()) / RIG_LEVEL;
}

static const tocsin_vec3 *meander(size_t count) {
    static tocsin_vec3 points[TOCSIN_MAX_LINE_POINTS + 1];
    for (size_t i = 0; i < count; i++) {
        const double along = (double)i / (double)count;
        points[i] = (tocsin_vec3){(float)(400 * along + 30 * sin(70 * along)), (float)rig_noise((int64_t)i),
                                  (float)(40 * sin(35 * along))};
    }
    return points;
}

static void it_is_one_voice_and_as_loud_as_its_nearest_part(void **state) {
    (void)state;
    static const float cases[][4] = {{0, 0, 20, 10}, {6, 0, 20, 4}, {0, 3, -14, 5}, {13, 0, 54, 5}, {10, 0, 0, 1}};
    rig_open("");
    const tocsin_emitter emitter = play_line(bend, COUNT(bend), "level.wav", "");
    for (size_t i = 0; i < COUNT(cases); i++) {
        stand_at(cases[i][0], cases[i][1], cases[i][2]);
        assert_near(heard_gain(), 1 / cases[i][3], 1e-5);
    }
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);

    tocsin_emitter_move(rig.engine, emitter, *AT(2, 0, 0));
    assert_near(heard_gain(), 0.5, 1e-5);
    assert_ok(tocsin_emitter_set_line(rig.engine, emitter, AT(8, 0, 4), 1));
    assert_near(heard_gain(), 0.25, 1e-5);
    assert_ok(tocsin_emitter_set_line(rig.engine, emitter, NULL, 0));
    assert_near(heard_gain(), 0.125, 1e-5);
}

/* In small pieces: the nearest, and the sum of the directions, each by its length over the square of its distance. */
static void a_long_line_is_heard_as_the_sum_of_its_parts(void **state) {
    (void)state;
    const tocsin_vec3 *points = meander(TOCSIN_MAX_LINE_POINTS);
    rig_open("");
    play_line(points, TOCSIN_MAX_LINE_POINTS, "level.wav", "near=0.1");
    for (int64_t place = 0; place < 24; place++) {
        const double from[3] = {200 + 1200 * rig_noise(2 * place), 3, 300 * rig_noise(2 * place + 1)};
        double least = INFINITY, sum[3] = {0}, weight = 0;
        for (size_t i = 0; i + 1 < TOCSIN_MAX_LINE_POINTS; i++) {
            const tocsin_vec3 a = points[i], b = points[i + 1];
            const double to[3] = {(a.x + b.x) / 2 - from[0], (a.y + b.y) / 2 - from[1], (a.z + b.z) / 2 - from[2]};
            const double distance = hypot(hypot(to[0], to[1]), to[2]);
            const double power = hypotf(a.x - b.x, a.z - b.z) / (distance * distance);
            for (size_t end = i; end < i + 2; end++)
                least = fmin(least,
                             hypot(hypot(points[end].x - from[0], points[end].y - from[1]), points[end].z - from[2]));
            weight += power;
            for (size_t axis = 0; axis < 3; axis++)
                sum[axis] += power * to[axis] / distance;
        }
        const double length = hypot(hypot(sum[0], sum[1]), sum[2]);
        stand_at((float)from[0], (float)from[1], (float)from[2]);
        assert_near(0.1 / heard_gain(), least, 0.05 + least / 1000);
        const double pan = (mean_product(1, 1) - mean_product(0, 0)) / total_power();
        assert_near(pan, sum[0] / length * (1 - acos(length / weight) / (PI / 2)), 0.04);
    }
}

/* From outside one arm of the bend, over it, past where the other arm becomes the nearer, and over that. */
static void nothing_jumps_as_the_listener_crosses_a_bend(void **state) {
    (void)state;
    static const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_7_1, TOCSIN_OUTPUT_HEADPHONES};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        if (!open_output(outputs[i], ""))
            continue;
        play_line(bend, COUNT(bend), "level.wav", "distance_model=none");
        stand_at(-12, 0, 20);
        settle(1);
        for (int step = -120; step <= 120; step++) {
            const double before = last_gain(0, RIG_LEVEL);
            stand_at((float)step / 10, 0, 20);
            rig_skip(rig.frame + 799);
            rig_run(rig.frame + 1);
            assert_near(last_gain(0, RIG_LEVEL), before, 0.04);
            if (step == -60 || step == 60)
                assert_true((mean_product(rig.channels - 2, rig.channels - 2) >
                             mean_product(rig.channels - 1, rig.channels - 1)) == (step < 0));
        }
    }
}

/* An endless straight line fills half a circle, so its mean direction has a length of 2 / pi. */
static void a_stereo_river_is_wide_from_its_bank_and_a_point_from_afar(void **state) {
    (void)state;
    rig_open("");
    play_line((tocsin_vec3[]){{0, 0, -1e4F}, {0, 0, 1e4F}}, 2, "stereo.wav", "distance_model=none");
    stand_at(-2, 0, 0);
    settle(1);
    const double pan = 1 - acos(2 / PI) / (PI / 2);
    assert_near(last_gain(0, RIG_A), sqrt((1 - pan) / 2), 1e-3);
    assert_near(last_gain(1, RIG_C), sqrt((1 + pan) / 2), 1e-3);
    stand_at(0, 0, 2e4F);
    settle(1);
    assert_near(last_gain(0, (RIG_A + RIG_C) / 2), sqrt(0.5), 1e-5);
}

static void curves_and_captions_go_by_the_nearest_part(void **state) {
    (void)state;
    rig_open("<group name='river' distance_model='none' gain_by='distance 0:1 10:0'>"
             "<file>level <caption>Water</caption></file></group>");
    play_line((tocsin_vec3[]){{104, 0, -50}, {104, 0, 50}}, 2, "river", "");
    stand_at(100, 0, 0);
    assert_near(heard_gain(), 0.6, 1e-5);
    assert_near(rig_event(TOCSIN_EVENT_CAPTION, 0)->direction.x, 1, 1e-5);
}

static void the_listener_who_is_nearest_to_any_part_hears_it(void **state) {
    (void)state;
    rig_open("");
    play_line(bend, COUNT(bend), "level.wav", "");
    tocsin_listener second = tocsin_listener_defaults();
    second.position = *AT(12, 0, 20);
    assert_ok(tocsin_set_listener(rig.engine, 1, &second));
    assert_near(heard_gain(), 0.5, 1e-5);
    assert_true(last_gain(0, 1) > 1.4 * last_gain(1, 1));
}

/* The view is wide, so the arm that is 80 to the side is nearer in it than the one that is 30 above. */
static void a_view_measures_nearness_by_its_own_shape(void **state) {
    (void)state;
    rig_open("");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.view.width = 400;
    listener.view.height = 100;
    listener.view.pan_width = 0;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    const tocsin_emitter emitter =
        play_line((tocsin_vec3[]){{-900, 30, 7}, {80, 30, 7}, {80, -900, 7}}, 3, "level.wav", "");
    settle(1);
    assert_near(last_gain(0, RIG_LEVEL), 1 - 0.35 * 80 / 200, 1e-5);
    assert_ok(tocsin_emitter_set_line(rig.engine, emitter, (tocsin_vec3[]){{200, 0, 0}, {0, 50, 0}}, 2));
    settle(1);
    assert_near(last_gain(0, RIG_LEVEL), 1 - 0.35 / 2, 1e-5);
}

static void a_line_that_is_refused_changes_nothing(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter emitter = play_line(bend, COUNT(bend), "level.wav", "");
    const size_t too_many = TOCSIN_MAX_LINE_POINTS + 1;
    assert_int_equal(tocsin_emitter_set_line(rig.engine, emitter, meander(too_many), too_many), TOCSIN_ERROR_LIMIT);
    rig_expect("a line has 4097 points, and the limit is 4096");
    assert_int_equal(tocsin_emitter_set_line(rig.engine, emitter, AT(0, NAN, 0), 1), TOCSIN_ERROR_ARGUMENT);
    rig_expect("must be finite");
    assert_int_equal(tocsin_emitter_set_line(rig.engine, emitter, NULL, 2), TOCSIN_ERROR_ARGUMENT);
    rig_expect("NULL");
    rig.watched.refuse_allocation = rig.watched.allocations + 1;
    assert_int_equal(tocsin_emitter_set_line(rig.engine, emitter, bend, 2), TOCSIN_ERROR_MEMORY);
    rig_expect("memory");
    assert_ok(tocsin_emitter_set_line(rig.engine, (tocsin_emitter){0}, bend, 2));
    stand_at(6, 0, 20);
    assert_near(heard_gain(), 0.25, 1e-5);
    rig_expect("out of memory");
}

static void odd_lines_are_finite(void **state) {
    (void)state;
    static const tocsin_vec3 lines[][4] = {{{1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}},
                                           {{0, 0, 0}, {5, 0, 0}, {0, 0, 0}, {5, 0, 0}},
                                           {{2, 0, 0}, {2, 0, 1}, {3, 0, 1}, {2, 0, 0}},
                                           {{-3e38F, 1, 0}, {3e38F, 1, 0}, {3e38F, 3e38F, 3e38F}, {0, 1e-40F, 1}}};
    for (size_t i = 0; i < COUNT(lines); i++) {
        open_output(TOCSIN_OUTPUT_5_1, "");
        play_line(lines[i], 4, "level.wav", "distance_model=none");
        assert_near(heard_gain(), 1, 1e-5);
        stand_at(-3e38F, 0, 500);
        assert_near(heard_gain(), 1, 1e-5);
    }
}

static void walk_by_river(void (*midway)(void)) {
    const tocsin_emitter emitter = play_line(meander(500), 500, "noise.wav", "near=5");
    for (int step = 0; step < 12; step++) {
        stand_at(100 + (float)step, 2, 20);
        rig_run(rig.frame + 800);
        if (step == 4 && midway)
            midway();
        if (step == 7 || step == 9)
            assert_ok(tocsin_emitter_set_line(rig.engine, emitter, bend, step == 7 ? COUNT(bend) : 0));
    }
}

static void it_is_saved_and_restored(void **state) {
    (void)state;
    assert_game_repeats(TOCSIN_OUTPUT_STEREO, "", walk_by_river);
}

static void a_recording_replays_it(void **state) {
    (void)state;
    const char *folder = make_folder();
    rig_open_recording(rig_defaults(), "", text_of("%s/river.scene", folder));
    walk_by_river(NULL);
    assert_ok(tocsin_stop_recording(rig.engine));
    assert_int_equal(
        RUN_TOCSIN("render", text_of("%s/river.scene", folder), "-o", text_of("%s/river.wav", folder)).status, 0);
    tocsin_audio_file *file = NULL;
    assert_ok(tocsin_audio_file_open(NULL, text_of("%s/river.wav", folder), &file));
    float *replayed = calloc((size_t)rig.frame, 2 * sizeof *replayed);
    assert_int_equal(tocsin_audio_file_read(file, 0, replayed, (size_t)rig.frame), rig.frame);
    tocsin_audio_file_close(file);
    assert_same_samples(replayed, 0);
}

static void a_scene_is_told_which_point_is_wrong(void **state) {
    (void)state;
    const char *folder = make_folder();
    const char *scene = write_text(folder, "river.scene", "0 emitter river\n0 line river \"0 0 0, 1 2, 3 4 5\"\n");
    const outcome rendered = RUN_TOCSIN("render", scene, "-o", text_of("%s/river.wav", folder));
    assert_contains(rendered.err, "river.scene:2:");
    assert_contains(rendered.err, "point 2 is not three numbers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_is_one_voice_and_as_loud_as_its_nearest_part),
        RIG_TEST(a_long_line_is_heard_as_the_sum_of_its_parts),
        RIG_TEST(nothing_jumps_as_the_listener_crosses_a_bend),
        RIG_TEST(a_stereo_river_is_wide_from_its_bank_and_a_point_from_afar),
        RIG_TEST(curves_and_captions_go_by_the_nearest_part),
        RIG_TEST(the_listener_who_is_nearest_to_any_part_hears_it),
        RIG_TEST(a_view_measures_nearness_by_its_own_shape),
        RIG_TEST(a_line_that_is_refused_changes_nothing),
        RIG_TEST(odd_lines_are_finite),
        RIG_TEST(it_is_saved_and_restored),
        RIG_TEST(a_recording_replays_it),
        RIG_TEST(a_scene_is_told_which_point_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
