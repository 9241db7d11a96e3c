/* `first`, and stops of sounds with on_stop="finish". */
#include "variants.h"

#define SHOT_FRAMES INT64_C(4800)
#define INTERVAL_FRAMES INT64_C(9600)

/* A shot is x at once and y 0.3 s later, five times a second. The tail is z. */
static void open_sounds(void) {
    variant_open("<class name='f' parent='v' on_stop='finish'/>"
                 "<group name='shot'><layer><file>x</file></layer><layer delay='0.3' play='y.wav'/></group>"
                 "<group name='gun' class='f' looping='yes' stop_sound='z.wav'>"
                 "  <layer every='0.2' first='0' play='shot'/></group>"
                 "<group name='flat' class='f' looping='yes' every='0.2' first='0' stop_sound='z.wav'>"
                 "  <layer><file>x</file></layer><layer delay='0.3'><file>y</file></layer></group>"
                 "<group name='later' class='v' looping='yes'><layer every='0.2' first='0.05'><file>x</file></layer>"
                 "</group>"
                 "<group name='spun' class='f' looping='yes' start_sound='one.wav'>"
                 "  <layer every='0.2' first='0'><file>x</file></layer></group>"
                 "<group name='steps' class='v'><layer every='0.5' first='0'><file>x</file></layer></group>"
                 "<group name='loop' class='f' looping='yes'><file>one</file></group>"
                 "<group name='led' class='f' looping='yes' start_sound='x.wav'><file>one</file></group>"
                 "<group name='late' class='f' delay='0.5'><file>x</file></group>"
                 "<group name='mixed' class='v'><layer on_stop='finish' play='x.wav' delay='0.2'/>"
                 "  <layer><file>one</file></layer></group>"
                 "<playlist name='list' class='f' bus='effects' looping='yes'><file>one</file><file>x</file></playlist>"
                 "<group name='line' class='f' channel='talk'><file>one</file></group>"
                 "<group name='next' class='v' channel='talk' when_full='queue'><file>x</file></group>"
                 "<group name='rude' class='v' channel='talk'><file>x</file></group>");
}

static void stop(tocsin_sound sound, float fade_seconds, int64_t frame) {
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), fade_seconds, frame));
}

static void assert_all_over(void) {
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    assert_null(rig_event_after_end());
}

/* So many whole shots, and one tail at the release. */
static void assert_burst(size_t shots, int64_t release_frame) {
    rig_run(release_frame + SECOND);
    assert_int_equal(starts_of("x.wav"), shots);
    assert_int_equal(starts_of("y.wav"), shots);
    assert_int_equal(starts_of("z.wav"), 1);
    assert_frame(start_frame("z.wav", 0), release_frame);
    double sum = 0;
    for (int64_t frame = 0; frame < rig.frame; frame++)
        sum += rig_left(frame);
    const double whole = ((double)shots * (RIG_A + RIG_B) + RIG_C) * SHOT_FRAMES;
    assert_near(sum, variant.is_virtual ? 0 : whole, whole / 500);
    assert_all_over();
}

static void a_play_and_a_stop_between_two_updates_fire_one_whole_shot(void **state) {
    (void)state;
    for (int flat = 0; flat < 2; flat++) {
        open_sounds();
        stop(PLAY(flat ? "flat" : "gun"), 0, TOCSIN_NOW);
        assert_burst(1, 0);
        assert_frame(start_frame("x.wav", 0), 0);
        assert_frame(start_frame("y.wav", 0), 14400);
    }
}

static void shots_that_have_begun_arrive_and_no_other_does(void **state) {
    (void)state;
    const int64_t releases[] = {3360, 2 * INTERVAL_FRAMES, 2 * INTERVAL_FRAMES + 1, 3 * INTERVAL_FRAMES - 1};
    for (size_t i = 0; i < 4 * COUNT(releases); i++) {
        const int64_t frame = releases[i / 4];
        const bool is_scheduled = i & 1;
        open_sounds();
        const tocsin_sound gun = PLAY(i & 2 ? "flat" : "gun");
        if (!is_scheduled)
            run_until_now_is(frame);
        stop(gun, 0, is_scheduled ? frame : TOCSIN_NOW);
        /* By the time of a call, the mixer has begun what is due on that frame. */
        assert_burst((size_t)((frame - is_scheduled) / INTERVAL_FRAMES + 1), frame);
    }
}

static void a_stop_of_its_emitter_or_its_bus_is_a_release_too(void **state) {
    (void)state;
    for (int way = 0; way < 5; way++) {
        open_sounds();
        const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
        const tocsin_target target = way % 2 ? tocsin_on_bus("sound") : tocsin_on_emitter(emitter);
        if (way < 2)
            assert_ok(tocsin_stop(rig.engine, target, 0, 26000));
        PLAY("gun", .emitter = emitter, .properties = "positioned=no");
        run_until_now_is(26000);
        if (way == 4)
            tocsin_emitter_destroy(rig.engine, emitter);
        else if (way >= 2)
            assert_ok(tocsin_stop(rig.engine, target, 0, TOCSIN_NOW));
        assert_burst(3, 26000);
    }
}

static void a_fade_time_goes_over_it_even_in_a_second_stop(void **state) {
    (void)state;
    for (int second = 0; second < 2; second++) {
        open_sounds();
        const tocsin_sound loop = PLAY("loop");
        rig_run(5000);
        if (second)
            stop(loop, 0, TOCSIN_NOW);
        run_until_now_is(12000);
        stop(loop, 0.1F, TOCSIN_NOW);
        rig_run(SECOND);
        assert_frame(end_of(loop)->frame, 16800);
        assert_level(16801, SECOND, 0);
    }
}

static void a_loop_ends_its_pass(void **state) {
    (void)state;
    const int64_t frames[] = {0, 100, SECOND, SECOND + 100, 2 * SECOND - 100};
    for (size_t i = 0; i < 2 * COUNT(frames); i++) {
        const int64_t frame = frames[i / 2], end = frame > SECOND ? 2 * SECOND : SECOND;
        const bool is_scheduled = i % 2 || frame == SECOND;
        open_sounds();
        const tocsin_sound loop = PLAY("loop");
        if (!is_scheduled && frame)
            run_until_now_is(frame);
        stop(loop, 0, is_scheduled ? frame : TOCSIN_NOW);
        assert_int_equal(tocsin_get_stats(rig.engine).endless_sounds, 0);
        rig_run(3 * SECOND);
        assert_heard(0, end, RIG_LEVEL);
        assert_frame(end_of(loop)->frame, end);
        assert_all_over();
    }
}

static void what_waits_for_a_start_sound_a_delay_or_another_track_has_not_begun(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int64_t stop_frame, end_frame;
    } cases[] = {{"led", 2000, SHOT_FRAMES}, {"led", 6000, SHOT_FRAMES + SECOND},   {"spun", 40000, SECOND},
                 {"list", 40000, SECOND},    {"list", 50000, SECOND + SHOT_FRAMES}, {"late", 2000, 0}};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        open_sounds();
        const tocsin_sound sound = PLAY(cases[i / 2].name);
        if (i % 2)
            run_until_now_is(cases[i / 2].stop_frame);
        stop(sound, 0, i % 2 ? TOCSIN_NOW : cases[i / 2].stop_frame);
        rig_run(3 * SECOND);
        const int64_t end_frame = cases[i / 2].end_frame;
        if (end_frame)
            assert_frame(end_of(sound)->frame, end_frame);
        else
            assert_int_equal(rig_drops(TOCSIN_REASON_STOPPED), 1);
        assert_level(end_frame + RINGING_FRAMES, rig.frame, 0);
        assert_all_over();
    }
}

static void each_layer_has_its_own_way_to_stop(void **state) {
    (void)state;
    open_sounds();
    const tocsin_sound sound = PLAY("mixed");
    run_until_now_is(2000);
    stop(sound, 0, TOCSIN_NOW);
    rig_run(SECOND);
    assert_level(2000 + SHORTEST_FADE_FRAMES, 9600 - RINGING_FRAMES, 0);
    assert_heard(9600, 9600 + SHOT_FRAMES, RIG_A);
}

static void it_keeps_its_room_in_a_channel_and_can_be_replaced_there(void **state) {
    (void)state;
    for (int rude = 0; rude < 2; rude++) {
        open_sounds();
        const tocsin_sound line = PLAY("line");
        rig_run(2000);
        stop(line, 0, TOCSIN_NOW);
        run_until_now_is(4000);
        PLAY(rude ? "rude" : "next");
        rig_run(2 * SECOND);
        assert_frame(end_of(line)->frame, rude ? 4000 + SHORTEST_FADE_FRAMES : SECOND);
        assert_true(rude || start_frame("x.wav", 0) >= SECOND);
    }
}

static void pause_all(tocsin_target target, bool paused, int64_t frame) {
    run_until_now_is(frame);
    assert_ok(tocsin_set_paused(rig.engine, target, paused, TOCSIN_NOW));
}

static void a_pause_of_its_bus_holds_what_is_left_and_its_own_pause_ends_it(void **state) {
    (void)state;
    for (int way = 0; way < 3; way++) {
        open_sounds();
        const tocsin_sound gun = PLAY("gun");
        const tocsin_target target = way == 2 ? tocsin_on_sound(gun) : tocsin_on_bus("effects");
        if (way == 1)
            stop(gun, 0, 30000);
        pause_all(target, true, 12000);
        run_until_now_is(30000);
        if (way != 1)
            stop(gun, 0, TOCSIN_NOW);
        if (way != 2)
            pause_all(target, false, 40000);
        rig_run(2 * SECOND);
        assert_int_equal(starts_of("x.wav"), 2);
        assert_int_equal(starts_of("y.wav"), way == 2 ? 0 : 2);
        assert_all_over();
    }
}

static void first_counts_from_where_the_layers_begin(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int64_t frame, unsent_frame, first_frame;
    } cases[] = {{"later", 0, 0, 2400},  {"later", 7000, 0, 9400},         {"spun", 0, 0, SECOND},
                 {"gun", 7000, 0, 7000}, {"spun", 7000, 0, 7000 + SECOND}, {"gun", 0, 20000, 20000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_sounds();
        PLAY(cases[i].name, .frame = cases[i].frame);
        if (cases[i].unsent_frame)
            rig_render(cases[i].unsent_frame - tocsin_get_clock(rig.engine).lookahead_frames);
        rig_run(2 * SECOND);
        for (size_t shot = 0; shot < 4; shot++)
            assert_frame(start_frame("x.wav", shot), cases[i].first_frame + (int64_t)shot * INTERVAL_FRAMES);
    }
}

static void in_a_group_that_is_triggered_again_and_again_it_joins_the_first_play(void **state) {
    (void)state;
    open_sounds();
    for (int64_t frame = 0; frame < 36000; frame += 9000) {
        PLAY("steps");
        run_until_now_is(frame + 9000);
    }
    assert_int_equal(starts_of("x.wav"), 2);
    assert_frame(start_frame("x.wav", 0), 0);
    assert_frame(start_frame("x.wav", 1), 27000);
}

static void it_outlasts_a_restore_and_a_change_of_properties(void **state) {
    (void)state;
    for (int64_t frame = 0; frame < 40000; frame += 13000) {
        open_sounds();
        const tocsin_sound gun = PLAY("gun"), loop = PLAY("loop", .properties = "on_stop=fade");
        assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(loop), "on_stop=finish"));
        assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("effects"), 0, 24000));
        if (frame)
            rig_run(frame);
        rig_restore(rig_save());
        assert_ok(tocsin_set_properties(rig.engine, tocsin_on_bus("effects"), "priority=61"));
        rig_run(2 * SECOND);
        assert_int_equal(starts_of("x.wav"), 3);
        assert_int_equal(starts_of("y.wav"), 3);
        assert_frame(end_of(loop)->frame, SECOND);
        assert_frame(end_of(gun)->frame, 2 * INTERVAL_FRAMES + 14400 + SHOT_FRAMES);
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_play_and_a_stop_between_two_updates_fire_one_whole_shot),
        RIG_TEST(shots_that_have_begun_arrive_and_no_other_does),
        RIG_TEST(a_stop_of_its_emitter_or_its_bus_is_a_release_too),
        RIG_TEST(a_fade_time_goes_over_it_even_in_a_second_stop),
        RIG_TEST(a_loop_ends_its_pass),
        RIG_TEST(what_waits_for_a_start_sound_a_delay_or_another_track_has_not_begun),
        RIG_TEST(each_layer_has_its_own_way_to_stop),
        RIG_TEST(it_keeps_its_room_in_a_channel_and_can_be_replaced_there),
        RIG_TEST(a_pause_of_its_bus_holds_what_is_left_and_its_own_pause_ends_it),
        RIG_TEST(first_counts_from_where_the_layers_begin),
        RIG_TEST(in_a_group_that_is_triggered_again_and_again_it_joins_the_first_play),
        RIG_TEST(it_outlasts_a_restore_and_a_change_of_properties),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
