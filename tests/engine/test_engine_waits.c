/* `max_wait`, and the rhythm of `every` at any rate. */
#include "variants.h"

static void open_barks(void) {
    rig_open("<channel name='talk' when_full='queue'/><class name='bark' channel='talk' max_wait='0.5'/>"
             "<group name='speech' channel='talk'><file>level</file></group>"
             "<group name='a' class='bark'><file>a</file></group>"
             "<group name='b' class='bark' max_wait='none'><file>b</file></group>"
             "<playlist name='c' class='bark' max_wait='0'><file>c</file></playlist>");
    PLAY("speech");
}

static void a_play_that_has_waited_too_long_is_dropped_wherever_it_is_in_the_queue(void **state) {
    (void)state;
    open_barks();
    PLAY("b");
    const tocsin_sound stale = PLAY("a");
    PLAY("c");
    rig_run(36000);
    PLAY("a");
    rig_run(2 * SECOND);
    assert_string_equal(rig_started(), "lba");
    assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 2);
    assert_int_equal(rig_event(TOCSIN_EVENT_DROP, 0)->frame, 0);
    assert_int_equal(rig_event(TOCSIN_EVENT_DROP, 1)->sound.id, stale.id);
    assert_in_range(rig_event(TOCSIN_EVENT_DROP, 1)->frame, 24000, 24000 + rig.update_frames);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
}

static void a_pause_holds_the_wait_and_a_scheduled_play_waits_from_its_frame(void **state) {
    (void)state;
    open_barks();
    PLAY("a", .frame = 30000);
    rig_run(36000);
    PLAY("a", .properties = "max_wait=0.7");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
    rig_run(3 * SECOND);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), false, TOCSIN_NOW));
    rig_run(4 * SECOND);
    assert_string_equal(rig_started(), "laa");
}

static void the_wait_outlasts_a_restore_and_follows_a_change(void **state) {
    (void)state;
    open_barks();
    const tocsin_sound sound = PLAY("b");
    rig_run(12000);
    const rig_state saved = rig_save();
    rig_run(24000);
    rig_restore(saved);
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), "max_wait=0.5"));
    rig_run(2 * SECOND);
    assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 1);
    assert_in_range(rig_event(TOCSIN_EVENT_DROP, 0)->frame, 36000, 36000 + rig.update_frames);
}

static void a_fixed_interval_never_drifts_at_any_rate(void **state) {
    (void)state;
    static const struct {
        uint32_t rate_hz, updates_per_second;
        double seconds;
    } cases[] = {{48000, 144, 0.08}, {44100, 2, 0.08}, {8001, 3, 0.08}, {22050, 5, 0.0857}, {11025, 30, 0.05}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.rate_hz = cases[i].rate_hz;
        rig_open_with(desc, text_of("<group name='gun' looping='yes' every='%g' first='0'><file>a</file></group>",
                                    cases[i].seconds));
        rig.update_frames = desc.rate_hz / cases[i].updates_per_second;
        PLAY("gun");
        rig_skip(20 * (int64_t)desc.rate_hz);
        assert_in_range(rig_events(TOCSIN_EVENT_START), 20 / cases[i].seconds, 20 / cases[i].seconds + 1);
        for (size_t shot = 0; shot < rig_events(TOCSIN_EVENT_START); shot++)
            assert_near((double)rig_event(TOCSIN_EVENT_START, shot)->frame,
                        (double)shot * cases[i].seconds * desc.rate_hz, 0.55);
    }
}

static void a_shot_that_the_mixer_began_before_the_stop_reached_it_is_not_chopped(void **state) {
    (void)state;
    rig_open("<group name='gun' looping='yes' every='0.2' first='0' on_stop='finish'><file>a</file></group>");
    const tocsin_sound gun = PLAY("gun");
    rig_run(9000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(gun), 0, TOCSIN_NOW));
    rig_render(10000);
    rig_run(SECOND);
    assert_level(9600, 14400, RIG_A);
    assert_level(14400, SECOND, 0);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_play_that_has_waited_too_long_is_dropped_wherever_it_is_in_the_queue),
        RIG_TEST(a_pause_holds_the_wait_and_a_scheduled_play_waits_from_its_frame),
        RIG_TEST(the_wait_outlasts_a_restore_and_follows_a_change),
        RIG_TEST(a_fixed_interval_never_drifts_at_any_rate),
        RIG_TEST(a_shot_that_the_mixer_began_before_the_stop_reached_it_is_not_chopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
