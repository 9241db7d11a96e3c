/* What a pause holds, what it does not, and how paused sounds end. */
#include "variants.h"

static const char definitions[] =
    "<bus name='menu' parent='interface'/>"
    "<group name='motor' class='v' looping='yes' stop_sound='z.wav'><file>one</file></group>"
    "<group name='drips' class='v' looping='yes'><layer every='0.2'><file>x</file></layer></group>"
    "<playlist name='list' class='v' bus='effects' looping='yes'><file>x</file><file>y</file></playlist>"
    "<group name='both' class='v'><layer bus='interface'><file>z</file></layer><layer><file>one</file></layer></group>";

static tocsin_emitter emitter;

static void begin(void) {
    variant_open(definitions);
    emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
}

static void pause_between(tocsin_target target, int64_t first, int64_t end) {
    assert_ok(tocsin_set_paused(rig.engine, target, true, first));
    assert_ok(tocsin_set_paused(rig.engine, target, false, end));
}

static void assert_x_sounds_at(size_t index, int64_t frame) {
    assert_frame(start_frame("x.wav", index), frame);
    assert_heard(frame - 1000, frame, 0);
    assert_heard(frame, frame + 4800, RIG_A);
    assert_int_equal(rig_events(TOCSIN_EVENT_LATE), 0);
}

static void a_pause_holds_the_wait_of_scheduled_plays(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        const bool is_scheduled = i % 2;
        begin();
        tocsin_sound sounds[3];
        for (int k = 0; k < 3; k++)
            sounds[k] = PLAY("x", .emitter = emitter, .frame = (k + 1) * SECOND);
        for (int resumes = 0; resumes < 2; resumes++) {
            const int64_t frame = SECOND / 2 + 5 * SECOND * resumes;
            if (!is_scheduled)
                run_until_now_is(frame);
            for (int k = 0; k < 3; k++) {
                const tocsin_target targets[] = {tocsin_on_bus("effects"), tocsin_on_bus("master"),
                                                 tocsin_on_emitter(emitter), tocsin_on_sound(sounds[k])};
                assert_ok(tocsin_set_paused(rig.engine, targets[i / 2], !resumes, is_scheduled ? frame : TOCSIN_NOW));
            }
        }
        rig_run(8 * SECOND + 6000);
        for (int k = 0; k < 3; k++)
            assert_x_sounds_at((size_t)k, (6 + k) * SECOND);
    }
}

static void a_pause_that_is_over_before_the_play_is_due_moves_it_too(void **state) {
    (void)state;
    begin();
    PLAY("x", .frame = 20000, .properties = "delay=0.1");
    pause_between(tocsin_on_bus("sound"), 2000, 5001);
    pause_between(tocsin_on_bus("effects"), 8000, 8100);
    rig_run(36000);
    assert_x_sounds_at(0, 20000 + 4800 + 3001 + 100);
}

static void pauses_that_overlap_hold_the_wait_once(void **state) {
    (void)state;
    begin();
    const tocsin_sound sound = PLAY("x", .emitter = emitter, .frame = 6000);
    pause_between(tocsin_on_bus("sound"), 2000, 9000);
    pause_between(tocsin_on_emitter(emitter), 4000, 12000);
    pause_between(tocsin_on_sound(sound), 11000, 15000);
    rig_run(26000);
    assert_x_sounds_at(0, 6000 + 13000);
}

static void scheduled_pauses_of_two_buses_hold_a_sound_until_both_are_over(void **state) {
    (void)state;
    begin();
    const tocsin_sound sound = PLAY("x");
    pause_between(tocsin_on_bus("master"), 1000, 9000);
    pause_between(tocsin_on_bus("effects"), 500, 3000);
    rig_run(14000);
    assert_heard(500 + SHORTEST_FADE_FRAMES, 9000, 0);
    assert_frame(end_of(sound)->frame, 4800 + 8500);
}

static void a_play_that_is_scheduled_during_a_pause_waits_from_the_resume(void **state) {
    (void)state;
    begin();
    pause_between(tocsin_on_bus("sound"), 1000, 20000);
    run_until_now_is(4000);
    PLAY("x", .frame = 6000);
    PLAY("x", .frame = 16000);
    rig_run(38000);
    assert_x_sounds_at(0, 22000);
    assert_x_sounds_at(1, 32000);
}

static void a_pause_of_something_else_moves_no_play(void **state) {
    (void)state;
    begin();
    PLAY("x", .frame = 6000);
    pause_between(tocsin_on_bus("music"), 1000, 9000);
    pause_between(tocsin_on_emitter(emitter), 1000, 9000);
    rig_run(12000);
    assert_x_sounds_at(0, 6000);
}

static void a_pause_holds_the_wait_of_a_playlist_an_intermittent_layer_and_a_pushed_stream(void **state) {
    (void)state;
    for (int is_list = 0; is_list < 2; is_list++) {
        begin();
        PLAY(is_list ? "list" : "drips", .frame = 6000);
        pause_between(tocsin_on_bus("sound"), 2000, 22000);
        rig_run(42000);
        assert_x_sounds_at(0, is_list ? 26000 : 26000 + 9600);
    }
    begin();
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.play.frame = 6000;
    tocsin_sound pushed = {0};
    assert_ok(tocsin_stream_open(rig.engine, &desc, &pushed));
    static const float samples[2 * 4800];
    assert_int_equal(tocsin_stream_push(rig.engine, pushed, samples, 4800), 4800);
    pause_between(tocsin_on_bus("sound"), 2000, 22000);
    rig_run(28000);
    assert_int_equal(start_frame("", 0), 26000);
}

static const char *const on_interface[] = {"bus=interface", "bus=menu"};

static void clicks_are_heard_while_the_bus_sound_is_paused(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(on_interface); i++) {
        begin();
        const tocsin_sound held = PLAY("one");
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, 1000));
        run_until_now_is(3000);
        PLAY("x", .properties = on_interface[i]);
        PLAY("x", .properties = on_interface[i], .frame = 10000);
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), false, 20000));
        rig_run(24000);
        assert_x_sounds_at(0, 3000);
        assert_x_sounds_at(1, 10000);
        assert_heard(20000 + SHORTEST_FADE_FRAMES, 24000, RIG_LEVEL);
        assert_true(tocsin_is_playing(rig.engine, held));
    }
}

static void what_already_plays_on_interface_goes_on_through_a_pause_of_sound(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(on_interface); i++) {
        begin();
        const tocsin_sound sound = PLAY("one", .properties = on_interface[i]);
        PLAY("drips", .properties = on_interface[i], .gain = 0.001F);
        run_until_now_is(1000);
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
        rig_run(SECOND + 1000);
        assert_heard(0, 9600, RIG_LEVEL);
        assert_frame(end_of(sound)->frame, SECOND);
        assert_frame(start_frame("x.wav", 3), INT64_C(4) * 9600);
    }
}

static void a_layer_on_interface_goes_on_while_the_rest_of_its_group_is_held(void **state) {
    (void)state;
    begin();
    const tocsin_sound sound = PLAY("both");
    pause_between(tocsin_on_bus("sound"), 1000, 9000);
    rig_run(SECOND + 9000);
    assert_heard(1000 + SHORTEST_FADE_FRAMES, 4800, RIG_C);
    assert_heard(4800, 9000, 0);
    assert_frame(end_of(sound)->frame, SECOND + 8000);
}

static void a_pause_of_master_of_interface_of_its_own_bus_or_of_itself_holds_a_click(void **state) {
    (void)state;
    const char *const buses[] = {"master", "interface", "menu", NULL};
    for (size_t i = 0; i < COUNT(buses); i++) {
        begin();
        const tocsin_sound click = PLAY("x", .properties = "bus=menu");
        pause_between(buses[i] ? tocsin_on_bus(buses[i]) : tocsin_on_sound(click), 1000, 9000);
        for (int resumes = 0; resumes < 2; resumes++) {
            rig_run(resumes ? 3000 : 500);
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), !resumes, TOCSIN_NOW));
        }
        rig_run(14000);
        assert_heard(0, 1000, RIG_A);
        assert_heard(1000 + SHORTEST_FADE_FRAMES, 9000, 0);
        assert_frame(end_of(click)->frame, 4800 + 8000);
    }
}

static void the_gain_and_the_stop_of_sound_still_reach_interface(void **state) {
    (void)state;
    begin();
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("sound"), 0.5F, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
    const tocsin_sound sound = PLAY("one", .properties = "bus=interface");
    assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("sound"), 0, 5000));
    rig_run(6000);
    assert_heard(1000, 5000, RIG_LEVEL / 2);
    assert_frame(end_of(sound)->frame, 5000 + SHORTEST_FADE_FRAMES);
}

static void play_one_of_each_kind(void) {
    PLAY("motor", .emitter = emitter);
    PLAY("motor", .emitter = emitter, .properties = "fade_out=0.05");
    PLAY("one", .emitter = emitter);
    PLAY("drips", .emitter = emitter);
    PLAY("list", .emitter = emitter);
    PLAY("x", .emitter = emitter, .frame = 10 * SECOND);
    for (int i = 0; i < 2; i++)
        PLAY("one", .emitter = emitter, .properties = "channel=line when_full=queue");
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.play.emitter = emitter;
    tocsin_sound pushed = {0};
    assert_ok(tocsin_stream_open(rig.engine, &desc, &pushed));
}

static void assert_nothing_is_left(void) {
    const tocsin_stats stats = tocsin_get_stats(rig.engine);
    assert_int_equal(stats.sounds, 0);
    assert_int_equal(stats.real_voices + stats.virtual_voices, 0);
    assert_null(rig_event_after_end());
}

static void destroying_a_paused_emitter_ends_all_its_sounds(void **state) {
    (void)state;
    /* It is paused before its sounds start, while they play, or in the update in which it is destroyed. */
    for (int when = 0; when < 3; when++) {
        begin();
        for (int step = 0; step < 3; step++) {
            if (step == when)
                assert_ok(tocsin_set_paused(rig.engine, tocsin_on_emitter(emitter), true, TOCSIN_NOW));
            if (step == 0)
                play_one_of_each_kind();
            if (step < 2)
                rig_run(rig.frame + 2000);
        }
        tocsin_emitter_destroy(rig.engine, emitter);
        rig_run(SECOND / 2);
        assert_nothing_is_left();
    }
}

static void destroying_an_emitter_with_a_pause_scheduled_ends_all_its_sounds(void **state) {
    (void)state;
    begin();
    play_one_of_each_kind();
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_emitter(emitter), true, 4000));
    rig_run(2000);
    tocsin_emitter_destroy(rig.engine, emitter);
    rig_run(SECOND / 2);
    assert_nothing_is_left();
}

static void an_emitter_that_was_resumed_lets_its_sounds_play_out(void **state) {
    (void)state;
    begin();
    const tocsin_sound shot = PLAY("one", .emitter = emitter);
    PLAY("motor", .emitter = emitter);
    pause_between(tocsin_on_emitter(emitter), 1000, 2000);
    run_until_now_is(3000);
    tocsin_emitter_destroy(rig.engine, emitter);
    rig_run(SECOND + 2000);
    assert_frame(start_frame("z.wav", 0), 3000);
    assert_frame(end_of(shot)->frame, SECOND + 1000);
    assert_nothing_is_left();
}

static void a_paused_sound_that_is_stopped_ends_with_no_stop_sound(void **state) {
    (void)state;
    for (int way = 0; way < 8; way++) {
        begin();
        const tocsin_sound motor = PLAY("motor", .emitter = emitter, .properties = "channel=garage");
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(motor), true, 1000));
        rig_run(2000);
        const tocsin_target targets[] = {tocsin_on_sound(motor), tocsin_on_emitter(emitter), tocsin_on_bus("sound")};
        if (way < 6)
            assert_ok(tocsin_stop(rig.engine, targets[way / 2], way % 2 ? 0.1F : 0, way % 2 ? 4000 : TOCSIN_NOW));
        else if (way == 6)
            tocsin_emitter_destroy(rig.engine, emitter);
        else
            PLAY("x", .properties = "channel=garage");
        rig_run(12000);
        assert_int_equal(starts_of("z.wav"), 0);
        assert_int_equal(end_of(motor)->reason, way < 7 ? TOCSIN_REASON_STOPPED : TOCSIN_REASON_CHANNEL);
        assert_nothing_is_left();
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_pause_holds_the_wait_of_scheduled_plays),
        RIG_TEST(a_pause_that_is_over_before_the_play_is_due_moves_it_too),
        RIG_TEST(pauses_that_overlap_hold_the_wait_once),
        RIG_TEST(scheduled_pauses_of_two_buses_hold_a_sound_until_both_are_over),
        RIG_TEST(a_play_that_is_scheduled_during_a_pause_waits_from_the_resume),
        RIG_TEST(a_pause_of_something_else_moves_no_play),
        RIG_TEST(a_pause_holds_the_wait_of_a_playlist_an_intermittent_layer_and_a_pushed_stream),
        RIG_TEST(clicks_are_heard_while_the_bus_sound_is_paused),
        RIG_TEST(what_already_plays_on_interface_goes_on_through_a_pause_of_sound),
        RIG_TEST(a_layer_on_interface_goes_on_while_the_rest_of_its_group_is_held),
        RIG_TEST(a_pause_of_master_of_interface_of_its_own_bus_or_of_itself_holds_a_click),
        RIG_TEST(the_gain_and_the_stop_of_sound_still_reach_interface),
        RIG_TEST(destroying_a_paused_emitter_ends_all_its_sounds),
        RIG_TEST(destroying_an_emitter_with_a_pause_scheduled_ends_all_its_sounds),
        RIG_TEST(an_emitter_that_was_resumed_lets_its_sounds_play_out),
        RIG_TEST(a_paused_sound_that_is_stopped_ends_with_no_stop_sound),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
