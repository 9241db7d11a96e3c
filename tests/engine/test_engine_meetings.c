/* Where features meet: swaps of the bank, timers, nested layers, stop sounds that wait, and fading music. */
#include "variants.h"

#define TICKS "<group name='ticks' class='v' looping='yes'><layer every='%s' play='x'/></group>"
#define TICK_FRAMES INT64_C(12000)
#define MOTOR "<group name='motor' class='v' looping='yes' stop_sound='x'><file>quiet</file></group>"

static const char *ticks(const char *every) {
    static char xml[256];
    snprintf(xml, sizeof xml, TICKS, every);
    return xml;
}

static void define_another_group(void) {
    assert_ok(tocsin_define(rig.engine, "other", "<group name='other'><file>a</file></group>"));
}

static void a_swap_of_the_bank_moves_no_trigger(void **state) {
    (void)state;
    for (int64_t first = 0; first <= SECOND; first += SECOND) {
        variant_open(ticks("0.25"));
        PLAY("ticks", .frame = first);
        for (int64_t frame = 1000; frame < first + SECOND + 6000; frame += 5000) {
            rig_run(frame);
            define_another_group();
        }
        assert_int_equal(starts_of("x.wav"), 4);
        for (size_t i = 0; i < 4; i++)
            assert_frame(start_frame("x.wav", i), first + (int64_t)(i + 1) * TICK_FRAMES);
    }
}

static void a_timer_follows_an_interval_that_is_made_shorter(void **state) {
    (void)state;
    variant_open(ticks("60"));
    PLAY("ticks");
    run_until_now_is(SECOND / 2);
    assert_ok(tocsin_define(rig.engine, "edit", ticks("0.25")));
    rig_run(SECOND - 1000);
    assert_int_equal(starts_of("x.wav"), 1);
    assert_frame(start_frame("x.wav", 0), 3 * TICK_FRAMES);
}

/* The engine forgets such texts now and then, and makes its plans afresh. */
static int64_t last_tick_among_plays(bool has_new_texts) {
    variant_open(ticks("0.05..0.2"));
    PLAY("ticks");
    for (int i = 0; i < 600; i++) {
        char properties[32];
        snprintf(properties, sizeof properties, "near=%d", has_new_texts ? i + 1 : 1);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(PLAY("y", .properties = properties)), 0, TOCSIN_NOW));
        if (i % 10 == 0)
            rig_run(rig.frame + 800);
    }
    return start_frame("x.wav", starts_of("x.wav") - 1);
}

static void new_texts_of_properties_move_no_trigger(void **state) {
    (void)state;
    const int64_t frame = last_tick_among_plays(false);
    assert_int_equal(last_tick_among_plays(true), frame);
}

static void a_layer_that_plays_another_group_now_joins_its_loop(void **state) {
    (void)state;
    variant_open(
        "<group name='old' looping='yes'><file>x</file></group>"
        "<group name='new' looping='yes'><file>y</file></group>"
        "<group name='bed' class='v' looping='yes'><layer><file>quiet</file></layer><layer play='old'/></group>");
    PLAY("bed");
    rig_run(SECOND / 4);
    assert_ok(tocsin_define(
        rig.engine, "edit",
        "<group name='bed' class='v' looping='yes'><layer><file>quiet</file></layer><layer play='new'/></group>"));
    rig_run(SECOND);
    assert_heard(SECOND / 2, SECOND, RIG_B);
}

static tocsin_sound start_motor(void) {
    variant_open(MOTOR);
    const tocsin_sound motor = PLAY("motor");
    rig_run(1000);
    return motor;
}

static void stop_at_bar(tocsin_sound sound, float fade_seconds) {
    assert_ok(tocsin_stop_when(rig.engine, sound, (tocsin_when){.sync = TOCSIN_SYNC_BAR}, fade_seconds));
}

static void assert_one_stop_sound_at(int64_t frame) {
    rig_run(2 * SECOND);
    assert_int_equal(starts_of("x.wav"), 1);
    assert_frame(start_frame("x.wav", 0), frame);
    assert_heard(frame, frame + SECOND / 10, RIG_A);
}

static void of_two_stops_the_earlier_has_the_stop_sound(void **state) {
    (void)state;
    const int64_t frames[] = {BAR_FRAMES / 2, 2 * BAR_FRAMES};
    for (size_t i = 0; i < 2 * COUNT(frames); i++) {
        const tocsin_sound motor = start_motor();
        if (i % 2)
            stop_at_bar(motor, 0);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(motor), 0, frames[i / 2]));
        rig_run(2000);
        if (i % 2 == 0)
            stop_at_bar(motor, 0);
        assert_one_stop_sound_at(i / 2 ? BAR_FRAMES : frames[0]);
    }
}

static void a_stop_before_the_point_has_the_stop_sound_at_once(void **state) {
    (void)state;
    const tocsin_sound motor = start_motor();
    stop_at_bar(motor, 0);
    run_until_now_is(BEAT_FRAMES);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(motor), 0, TOCSIN_NOW));
    assert_one_stop_sound_at(BEAT_FRAMES);
}

static void a_stop_sound_at_a_point_takes_the_room_that_its_group_leaves(void **state) {
    (void)state;
    for (int replaces = 0; replaces < 2; replaces++) {
        char xml[512];
        snprintf(
            xml, sizeof xml,
            "<channel name='car' when_full='%s'/><group name='off' channel='car'><file>x</file></group>"
            "<group name='motor' class='v' looping='yes' channel='car' stop_sound='off'><file>quiet</file></group>",
            replaces ? "replace" : "drop");
        variant_open(xml);
        const tocsin_sound motor = PLAY("motor");
        rig_run(1000);
        stop_at_bar(motor, 0);
        assert_one_stop_sound_at(BAR_FRAMES);
    }
}

static void a_stop_in_the_fade_after_a_point_has_no_second_stop_sound(void **state) {
    (void)state;
    const tocsin_sound motor = start_motor();
    stop_at_bar(motor, 1);
    rig_run(2 * BAR_FRAMES);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(motor), 0, TOCSIN_NOW));
    assert_one_stop_sound_at(BAR_FRAMES);
}

static void a_pause_does_not_part_a_stop_sound_from_its_scheduled_stop(void **state) {
    (void)state;
    for (int on_bus = 0; on_bus < 2; on_bus++) {
        const tocsin_sound motor = start_motor();
        const tocsin_target target = on_bus ? tocsin_on_bus("master") : tocsin_on_sound(motor);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(motor), 0, SECOND));
        rig_run(SECOND / 4);
        assert_ok(tocsin_set_paused(rig.engine, target, true, TOCSIN_NOW));
        rig_run(SECOND / 2);
        assert_ok(tocsin_set_paused(rig.engine, target, false, TOCSIN_NOW));
        assert_one_stop_sound_at(SECOND);
    }
}

static void a_seek_leaves_a_waiting_stop_sound_whole(void **state) {
    (void)state;
    const tocsin_sound motor = start_motor();
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(motor), 0, SECOND));
    rig_run(SECOND / 4);
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(motor), 0.5, TOCSIN_NOW));
    assert_one_stop_sound_at(SECOND);
}

static void a_change_of_music_cuts_short_a_track_that_the_game_is_fading_out(void **state) {
    (void)state;
    variant_open("<group name='theme' class='v' looping='yes'><file>one</file></group>");
    const tocsin_sound theme = change_music("theme", TOCSIN_SYNC_NOW);
    rig_run(1000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(theme), 10, TOCSIN_NOW));
    run_until_now_is(BEAT_FRAMES);
    change_music("x", TOCSIN_SYNC_NOW);
    rig_run(SECOND);
    assert_frame(end_of(theme)->frame, BEAT_FRAMES + SHORTEST_FADE_FRAMES);
}

static void a_scheduled_stop_fades_what_starts_after_the_call(void **state) {
    (void)state;
    static const char *const groups[] = {
        "<group name='g' class='v' looping='yes'><layer every='0.8'><file>one</file></layer></group>",
        "<group name='g' class='v' looping='yes'><layer every='0.8' play='one'/></group>",
        ("<playlist name='g' class='v' order='sequence'>"
         "<file>x</file><file>x</file><file>x</file><file>x</file><file>x</file><file>one</file></playlist>")};
    for (size_t i = 0; i < COUNT(groups); i++) {
        variant_open(groups[i]);
        const tocsin_sound sound = PLAY("g");
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0.25F, SECOND));
        rig_run(2 * SECOND);
        assert_near(rig_left(SECOND + SECOND / 8), variant.is_virtual ? 0 : RIG_LEVEL / 2, 1e-3);
        assert_frame(end_of(sound)->frame, SECOND + SECOND / 4);
        assert_int_equal(end_of(sound)->reason, TOCSIN_REASON_STOPPED);
    }
}

static void a_scheduled_stop_keeps_its_fade_through_a_pause_a_seek_and_a_swap(void **state) {
    (void)state;
    static const char *const groups[] = {
        ("<group name='g' class='v' looping='yes'>"
         "<layer><file>quiet</file></layer><layer every='0.7' play='one'/></group>"),
        ("<playlist name='g' class='v' order='sequence'>"
         "<file>x</file><file>x</file><file>x</file><file>x</file><file>x</file><file>one</file></playlist>")};
    for (size_t i = 0; i < 3 * COUNT(groups); i++) {
        variant_open(groups[i / 3]);
        const tocsin_sound sound = PLAY("g");
        const tocsin_target target = tocsin_on_sound(sound);
        assert_ok(tocsin_stop(rig.engine, target, 0.25F, SECOND));
        rig_run(SECOND / 20);
        if (i % 3 == 0) {
            assert_ok(tocsin_set_paused(rig.engine, target, true, TOCSIN_NOW));
            rig_run(SECOND / 5);
            assert_ok(tocsin_set_paused(rig.engine, target, false, TOCSIN_NOW));
        } else if (i % 3 == 1) {
            assert_ok(tocsin_seek(rig.engine, target, 0.02, TOCSIN_NOW));
        } else {
            define_another_group();
        }
        rig_run(2 * SECOND);
        assert_near(rig_left(SECOND + SECOND / 8), variant.is_virtual ? 0 : RIG_LEVEL / 2, 1e-3);
        assert_frame(end_of(sound)->frame, SECOND + SECOND / 4);
        assert_int_equal(end_of(sound)->reason, TOCSIN_REASON_STOPPED);
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_swap_of_the_bank_moves_no_trigger),
        RIG_TEST(a_timer_follows_an_interval_that_is_made_shorter),
        RIG_TEST(new_texts_of_properties_move_no_trigger),
        RIG_TEST(a_layer_that_plays_another_group_now_joins_its_loop),
        RIG_TEST(of_two_stops_the_earlier_has_the_stop_sound),
        RIG_TEST(a_stop_before_the_point_has_the_stop_sound_at_once),
        RIG_TEST(a_stop_sound_at_a_point_takes_the_room_that_its_group_leaves),
        RIG_TEST(a_stop_in_the_fade_after_a_point_has_no_second_stop_sound),
        RIG_TEST(a_pause_does_not_part_a_stop_sound_from_its_scheduled_stop),
        RIG_TEST(a_seek_leaves_a_waiting_stop_sound_whole),
        RIG_TEST(a_change_of_music_cuts_short_a_track_that_the_game_is_fading_out),
        RIG_TEST(a_scheduled_stop_fades_what_starts_after_the_call),
        RIG_TEST(a_scheduled_stop_keeps_its_fade_through_a_pause_a_seek_and_a_swap),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
