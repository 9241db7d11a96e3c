/* The triggers of a layer with `every` land on their frames, however often the game updates. */
#include "variants.h"

#define INTERVAL_FRAMES INT64_C(960)
#define TICK_FRAMES INT64_C(480)

static const int64_t updates_a_second[] = {10, 15, 30, 60, 144};

static tocsin_sound begin(const char *layers, int64_t update_hz) {
    variant_write("tick.wav", TICK_FRAMES, RIG_LEVEL, RIG_LEVEL);
    variant_open(text_of("<group name='tick'><file>tick</file></group>"
                         "<group name='gun' class='v' looping='yes'>%s</group>",
                         layers));
    rig.update_frames = SECOND / update_hz;
    return PLAY("gun");
}

static void assert_tick(size_t index, int64_t frame) {
    assert_frame(start_frame("tick.wav", index), frame);
    assert_heard(frame, frame + TICK_FRAMES, RIG_LEVEL);
    assert_heard(frame + TICK_FRAMES, frame + INTERVAL_FRAMES - 1, 0);
}

static void assert_ticks(size_t count) {
    assert_int_equal(starts_of("tick.wav"), count);
    for (size_t i = 0; i < count; i++)
        assert_tick(i, (int64_t)(i + 1) * INTERVAL_FRAMES);
    assert_int_equal(rig_events(TOCSIN_EVENT_LATE), 0);
}

static void every_trigger_lands_on_its_frame_at_10_to_144_updates_a_second(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(updates_a_second); i++) {
        begin("<layer every='0.02'><file>tick</file></layer>", updates_a_second[i]);
        rig_run(4 * SECOND - 1);
        assert_ticks(199);
    }
}

static void a_layer_that_plays_a_group_beside_a_loop_lands_too(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(updates_a_second); i++) {
        begin("<layer><file>quiet</file></layer><layer every='0.02' play='tick'/>", updates_a_second[i]);
        rig_run(SECOND - 1);
        assert_ticks(49);
    }
}

static void triggers_land_when_the_updates_are_uneven(void **state) {
    (void)state;
    begin("<layer every='0.02'><file>tick</file></layer>", 10);
    const int64_t gaps[] = {333, 333, 333, 333, 4800, 800, 4800, 4800, 333, 1600};
    for (size_t i = 0; i < 3 * COUNT(gaps); i++)
        rig_run(rig.frame + gaps[i % COUNT(gaps)]);
    rig_run(2 * SECOND - 1);
    assert_ticks(99);
}

static void two_layers_each_keep_their_own_interval(void **state) {
    (void)state;
    begin("<layer every='0.02'><file>tick</file></layer><layer every='0.03' gain='0'><file>x</file></layer>", 10);
    rig_run(SECOND - 1);
    assert_ticks(49);
    assert_int_equal(starts_of("x.wav"), 33);
    for (size_t i = 0; i < 33; i++)
        assert_frame(start_frame("x.wav", i), (int64_t)(i + 1) * 1440);
}

static void drawn_intervals_do_not_depend_on_the_updates(void **state) {
    (void)state;
    int64_t frames[30];
    for (size_t i = 0; i < COUNT(updates_a_second); i++) {
        begin("<layer every='0.01..0.03'><file>tick</file></layer>", updates_a_second[i]);
        rig_run(SECOND);
        for (size_t k = 0; k < COUNT(frames); k++) {
            if (i == 0)
                frames[k] = start_frame("tick.wav", k);
            assert_int_equal(start_frame("tick.wav", k), frames[k]);
            assert_in_range(frames[k] - (k ? frames[k - 1] : 0), 479, 1441);
        }
    }
}

static void a_stop_takes_back_the_triggers_that_were_still_to_come(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(updates_a_second); i++) {
        const tocsin_sound gun = begin("<layer every='0.02'><file>tick</file></layer>", updates_a_second[i / 2]);
        const int64_t frame = 20 * INTERVAL_FRAMES + 700;
        if (i % 2)
            run_until_now_is(frame);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(gun), 0, i % 2 ? TOCSIN_NOW : frame));
        rig_run(SECOND);
        assert_ticks(20);
        assert_heard(frame, SECOND, 0);
        assert_false(tocsin_is_playing(rig.engine, gun));
        assert_null(rig_event_after_end());
    }
}

static void a_pause_moves_the_later_triggers_by_its_length(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(updates_a_second); i++) {
        const tocsin_sound gun = begin("<layer every='0.02'><file>tick</file></layer>", updates_a_second[i / 2]);
        const int64_t pause_frame = 10 * INTERVAL_FRAMES + 600, pause_frames = 12345;
        for (int resumes = 0; resumes < 2; resumes++) {
            const int64_t frame = pause_frame + resumes * pause_frames;
            if (i % 2)
                run_until_now_is(frame);
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(gun), !resumes, i % 2 ? TOCSIN_NOW : frame));
        }
        rig_run(31 * INTERVAL_FRAMES + pause_frames - 1);
        assert_int_equal(starts_of("tick.wav"), 30);
        for (size_t k = 0; k < 30; k++)
            assert_frame(start_frame("tick.wav", k), (int64_t)(k + 1) * INTERVAL_FRAMES + (k < 10 ? 0 : pause_frames));
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_trigger_lands_on_its_frame_at_10_to_144_updates_a_second),
        RIG_TEST(a_layer_that_plays_a_group_beside_a_loop_lands_too),
        RIG_TEST(triggers_land_when_the_updates_are_uneven),
        RIG_TEST(two_layers_each_keep_their_own_interval),
        RIG_TEST(drawn_intervals_do_not_depend_on_the_updates),
        RIG_TEST(a_stop_takes_back_the_triggers_that_were_still_to_come),
        RIG_TEST(a_pause_moves_the_later_triggers_by_its_length),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
