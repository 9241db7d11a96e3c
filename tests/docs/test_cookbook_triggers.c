/* The cookbook's weapon, forest and dialogue. */
#include "cookbook.h"

#define SECOND INT64_C(48000)
#define INTERVAL_FRAMES INT64_C(3840)
#define SHOT_FRAMES INT64_C(9600)
#define PART_FRAMES INT64_C(2400)

static double written_level;

static double steady(int64_t frame) {
    (void)frame;
    return written_level;
}

static void write_steady(const char *name, int64_t frames, double level) {
    written_level = level;
    rig_write(text_of("%s.wav", name), 48000, frames, steady);
}

static int write_sounds(void **state) {
    (void)state;
    write_steady("rifle/shot_1", SHOT_FRAMES, RIG_A);
    write_steady("rifle/shot_2", SHOT_FRAMES, RIG_A);
    write_steady("rifle/distant", 480, RIG_B);
    write_steady("rifle/tail_outdoors", SHOT_FRAMES, RIG_B);
    write_steady("rifle/tail_indoors", SHOT_FRAMES, RIG_C);
    write_steady("forest/wind", SECOND, 0);
    write_steady("forest/bird_1", 4800, RIG_LEVEL);
    rig_write("forest/river.wav", 48000, 3 * SECOND, rig_noise);
    static const char *const parts[] = {"halt", "unit_alpha", "attack", "bridge", "reloading"};
    for (size_t i = 0; i < 2 * COUNT(parts); i++)
        if (i != 7) /* Portuguese lacks the bridge */
            write_steady(text_of("speech/%s/%s", i % 2 ? "pt" : "en", parts[i / 2]), i < 2 ? 3 * SECOND : PART_FRAMES,
                         (double)(i + 1) / 64);
    return 0;
}

/* ---- An automatic weapon ---- */

static size_t count_starts(const char *prefix, int64_t first_frame, int64_t interval_frames) {
    size_t count = 0;
    for (const tocsin_event *event = rig.events; event < rig.events + rig.event_count; event++)
        if (event->kind == TOCSIN_EVENT_START && strstr(event->file, prefix) == event->file)
            assert_int_equal(event->frame, first_frame + (int64_t)count++ * interval_frames);
    return count;
}

static void run_until_now_is(int64_t frame) {
    rig_run(frame - tocsin_get_clock(rig.engine).lookahead_frames);
}

static void a_tap_fires_one_shot_at_once_and_it_rings_out(void **state) {
    (void)state;
    rig_open(cookbook_xml("An automatic weapon"));
    const tocsin_sound fire = PLAY("rifle");
    run_until_now_is(3360);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(fire), 0, TOCSIN_NOW));
    rig_run(SECOND);
    assert_level(0, 3360, RIG_A);
    assert_level(3360, SHOT_FRAMES, RIG_A + RIG_B);
    assert_level(SHOT_FRAMES, 3360 + SHOT_FRAMES, RIG_B);
    assert_level(3360 + SHOT_FRAMES, SECOND, 0);
}

static void it_fires_750_a_minute_at_any_frame_rate_and_ends_where_it_is(void **state) {
    (void)state;
    static const int64_t frame_rates[] = {2, 7, 60, 144};
    for (size_t i = 0; i < COUNT(frame_rates); i++) {
        rig_open(cookbook_xml("An automatic weapon"));
        rig.update_frames = SECOND / frame_rates[i];
        const int64_t release = (i ? 6 : 60) * SECOND - 100;
        const tocsin_emitter gun = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -171.5F});
        const tocsin_sound fire = PLAY("rifle", .emitter = gun);
        rig_skip(release - SECOND);
        assert_ok(tocsin_emitter_set_conditions(rig.engine, gun, "space=indoors"));
        run_until_now_is(release);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(fire), 0, TOCSIN_NOW));
        rig_run(release + 2 * SECOND);
        assert_int_equal(count_starts("rifle/shot", 0, INTERVAL_FRAMES), i ? 75 : 750);
        assert_int_equal(count_starts("rifle/distant", SECOND / 2, INTERVAL_FRAMES), i ? 75 : 750);
        assert_int_equal(count_starts("rifle/tail_indoors", release, 0), 1);
        assert_int_equal(count_starts("rifle/tail", release, 0), 1);
        const int64_t last_distant = release / INTERVAL_FRAMES * INTERVAL_FRAMES + SECOND / 2;
        assert_true(rig_left(last_distant - 1) == 0 && rig_left(last_distant) > 0);
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    }
}

/* ---- A forest ---- */

static void birds_sing_all_round_the_listener(void **state) {
    (void)state;
    rig_open(cookbook_xml("A forest"));
    rig.update_frames = 4800;
    PLAY("forest");
    rig_run(60 * SECOND);
    int left_count = 0, right_count = 0;
    double least = 1, most = 0;
    for (const tocsin_event *event = rig.events; event < rig.events + rig.event_count; event++) {
        if (event->kind != TOCSIN_EVENT_START || !strstr(event->file, "bird") || event->frame + 2000 >= rig.frame)
            continue;
        const double left = rig_left(event->frame + 2000), right = rig_right(event->frame + 2000);
        left_count += left > 2 * right;
        right_count += right > 2 * left;
        least = fmin(least, hypot(left, right));
        most = fmax(most, hypot(left, right));
    }
    assert_true(left_count >= 3 && right_count >= 3);
    assert_true(least > 0 && most > 2 * least);
}

static void two_emitters_of_the_river_are_not_in_phase(void **state) {
    (void)state;
    rig_open(cookbook_xml("A forest"));
    PLAY("river", .emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){-4, 0, 0}));
    PLAY("river", .emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){4, 0, 0}));
    rig_run(4 * SECOND);
    double both = 0, left = 0, right = 0;
    for (int64_t frame = 0; frame < rig.frame; frame++) {
        both += rig_left(frame) * rig_right(frame);
        left += rig_left(frame) * rig_left(frame);
        right += rig_right(frame) * rig_right(frame);
    }
    assert_true(left > 0 && rig_peak(0, 480) > 0);
    assert_near(right / left, 1, 0.05);
    assert_near(both / sqrt(left * right), 0, 0.02);
}

/* ---- Dialogue ---- */

static void open_dialogue(const char *languages) {
    rig_open(cookbook_xml("Dialogue"));
    assert_ok(tocsin_set_language(rig.engine, languages, NULL));
}

static void one_definition_serves_every_language_and_moves_a_mouth(void **state) {
    (void)state;
    for (int is_portuguese = 0; is_portuguese < 2; is_portuguese++) {
        open_dialogue(is_portuguese ? "pt-BR en" : "fr en");
        const double level = (1.0 + is_portuguese) / 64;
        const tocsin_emitter guard = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -1});
        const tocsin_emitter other = tocsin_emitter_create(rig.engine, (tocsin_vec3){0, 0, -1});
        PLAY("line", .conditions = "line=halt", .emitter = guard);
        rig_run(SECOND);
        assert_near(hypot(rig_left(24000), rig_right(24000)), level, 1e-5);
        tocsin_reading mouth;
        assert_true(tocsin_get_parameter(rig.engine, guard, "mouth", &mouth));
        assert_in_range(mouth.value / level * 100, 69, 101);
        assert_true(tocsin_get_parameter(rig.engine, other, "mouth", &mouth) && mouth.value == 0);
        rig_run(4 * SECOND);
        assert_true(tocsin_get_parameter(rig.engine, guard, "mouth", &mouth) && mouth.value < level / 100);
    }
}

static void a_sentence_has_no_gap(void **state) {
    (void)state;
    open_dialogue("pt en");
    rig.update_frames = SECOND / 4;
    PLAY("order", .conditions = "squad=alpha target=bridge");
    rig_run(SECOND);
    assert_level(0, PART_FRAMES, 4.0 / 64);
    assert_level(PART_FRAMES, 2 * PART_FRAMES, 6.0 / 64);
    assert_level(2 * PART_FRAMES, 3 * PART_FRAMES, 7.0 / 64);
    assert_level(3 * PART_FRAMES, SECOND, 0);
}

static void a_bark_that_has_waited_too_long_is_dropped(void **state) {
    (void)state;
    open_dialogue("en");
    PLAY("line", .conditions = "line=halt");
    PLAY("bark", .conditions = "line=attack");
    rig_run(2 * SECOND);
    assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 1);
    PLAY("bark", .conditions = "line=reloading");
    rig_run(4 * SECOND);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
    assert_near(rig_peak(0, 3 * SECOND), 1.0 / 64, 1e-6);
    assert_near(rig_peak(3 * SECOND, 4 * SECOND), 9.0 / 64, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_tap_fires_one_shot_at_once_and_it_rings_out),
        RIG_TEST(it_fires_750_a_minute_at_any_frame_rate_and_ends_where_it_is),
        RIG_TEST(birds_sing_all_round_the_listener),
        RIG_TEST(two_emitters_of_the_river_are_not_in_phase),
        RIG_TEST(one_definition_serves_every_language_and_moves_a_mouth),
        RIG_TEST(a_sentence_has_no_gap),
        RIG_TEST(a_bark_that_has_waited_too_long_is_dropped),
    };
    return cmocka_run_group_tests(tests, write_sounds, NULL);
}
