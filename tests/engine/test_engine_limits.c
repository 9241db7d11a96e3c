/* Who may sound: limits, channels, and the budget of voices. */
#include "support/rig.h"

static void open_with_voices(uint32_t voices, const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = voices;
    rig_open_with(desc, xml);
}

/* Plays a, b and c, 1,000 frames apart. */
static void play_three(const char *xml, bool on_own_emitters) {
    rig_open(xml);
    const tocsin_emitter shared = tocsin_emitter_create(rig.engine, *AT(-1, 0, 0));
    for (int i = 0; i < 3; i++) {
        PLAY("g", .emitter = on_own_emitters ? tocsin_emitter_create(rig.engine, *AT(-1, 0, 0)) : shared);
        rig_run(rig.frame + 1000);
    }
    rig_run(20000);
}

static const char *group(const char *attributes) {
    return text_of("<channel name='each' per='emitter'/><channel name='pair' limit='2' when_full='drop'/>"
                   "<group name='g' order='sequence' %s><file>?.wav</file></group>",
                   attributes);
}

static void a_full_limit_or_channel_replaces_or_drops(void **state) {
    (void)state;
    const struct {
        const char *attributes;
        bool on_own_emitters;
        double level;
    } cases[] = {
        {"limit='2'", true, RIG_B + RIG_C},
        {"limit='2' when_full='drop'", true, RIG_A + RIG_B},
        {"limit='1' per='emitter'", false, RIG_C},
        {"limit='1' per='emitter'", true, RIG_A + RIG_B + RIG_C},
        {"channel='one'", true, RIG_C},
        {"channel='one' when_full='drop'", true, RIG_A},
        {"channel='pair'", true, RIG_A + RIG_B},
        {"channel='each'", false, RIG_C},
        {"channel='each'", true, RIG_A + RIG_B + RIG_C},
        {"cooldown='0.03'", true, RIG_A + RIG_B},
        {"cooldown='1' per='emitter'", false, RIG_A},
        {"cooldown='1' per='emitter'", true, RIG_A + RIG_B + RIG_C},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        play_three(group(cases[i].attributes), cases[i].on_own_emitters);
        assert_level(2400, 4800, cases[i].level);
    }
}

static void each_refusal_has_its_reason(void **state) {
    (void)state;
    play_three(group("limit='1' when_full='drop'"), false);
    assert_int_equal(rig_drops(TOCSIN_REASON_LIMIT), 2);
    play_three(group("channel='pair'"), false);
    assert_int_equal(rig_drops(TOCSIN_REASON_CHANNEL), 1);
    play_three(group("cooldown='1'"), false);
    assert_int_equal(rig_drops(TOCSIN_REASON_COOLDOWN), 2);
    play_three(group("channel='one'"), false);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_CHANNEL);
}

static void a_queue_plays_each_in_turn(void **state) {
    (void)state;
    play_three(group("channel='one' when_full='queue'"), true);
    assert_string_equal(rig_started(), "abc");
    for (size_t i = 1; i < 3; i++)
        assert_in_range(rig_event(TOCSIN_EVENT_START, i)->frame - rig_event(TOCSIN_EVENT_END, i - 1)->frame, 0, 800);
    assert_near(rig_peak(0, 20000), RIG_C, 1e-6);
}

static void a_channel_never_gives_a_higher_priority_up_for_a_lower(void **state) {
    (void)state;
    rig_open("");
    PLAY("a.wav", .properties = "channel=x priority=70");
    rig_run(1000);
    assert_int_equal(PLAY("b.wav", .properties = "channel=x").id, 0);
    rig_run(4800);
    assert_level(0, 4800, RIG_A);
}

static void without_overlap_a_file_waits_until_it_is_not_audible(void **state) {
    (void)state;
    rig_open("<group name='g' overlap='no' distance_model='linear' far='10'><file>a</file></group>");
    assert_true(PLAY("g", .position = AT(99, 0, 0)).id);
    assert_true(PLAY("g").id);
    assert_false(PLAY("g").id);
    rig_run(5000);
    assert_true(PLAY("g").id);
    rig_run(6000);
    assert_level(0, 4800, RIG_A);
    assert_int_equal(rig_drops(TOCSIN_REASON_OVERLAP), 1);
}

static void the_lowest_priority_and_then_the_quietest_goes_virtual(void **state) {
    (void)state;
    open_with_voices(2, "");
    PLAY("a.wav", .gain = 0.5F, .properties = "priority=61");
    PLAY("b.wav", .gain = 0.9F);
    PLAY("c.wav", .gain = 0.8F);
    PLAY("level.wav", .properties = "priority=59");
    rig_run(4000);
    assert_level(0, 4000, RIG_A * 0.5 + RIG_B * 0.9);
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 2);
    assert_int_equal(tocsin_get_stats(rig.engine).virtual_voices, 2);
}

static void a_virtual_voice_keeps_its_place_and_comes_back_without_a_click(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        open_with_voices(1, "");
        PLAY("count.wav", .properties = text_of("stream=%d", streamed));
        rig_run(8000);
        PLAY("silence.wav", .properties = "priority=99 trim_end=0.1");
        rig_run(24000);
        assert_level(8400, 12800, 0);
        for (int frame = 14000; frame < 24000; frame++)
            assert_near(rig_count(frame), frame, 0);
        assert_true(rig_step(0, 24000) < 0.5 / 240);
        assert_int_equal(rig_event(TOCSIN_EVENT_VIRTUAL, 0)->reason, TOCSIN_REASON_BUDGET);
        assert_int_equal(rig_events(TOCSIN_EVENT_REAL), 1);
    }
}

static void a_virtual_voice_that_has_expired_never_sounds(void **state) {
    (void)state;
    open_with_voices(1, "");
    PLAY("silence.wav", .properties = "priority=99 trim_end=0.2");
    const tocsin_sound lesser = PLAY("a.wav");
    rig_run(20000);
    assert_level(0, 20000, 0);
    assert_false(tocsin_is_playing(rig.engine, lesser));
}

static void a_newcomer_takes_a_voice_only_from_a_lesser_one(void **state) {
    (void)state;
    open_with_voices(1, "<class name='lost' when_over_budget='drop'/>");
    PLAY("a.wav", .gain = 0.5F, .properties = "class=lost");
    rig_run(1000);
    PLAY("b.wav", .gain = 0.5F, .properties = "class=lost");
    PLAY("b.wav", .properties = "class=lost priority=1");
    rig_run(2000);
    PLAY("c.wav", .properties = "class=lost");
    rig_run(9000);
    assert_level(0, 2096, RIG_A / 2);
    assert_level(2400, 6896, RIG_C);
    assert_int_equal(rig_drops(TOCSIN_REASON_BUDGET), 2);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_BUDGET);
}

static void music_narration_and_movies_are_never_stolen(void **state) {
    (void)state;
    open_with_voices(1, "");
    PLAY("a.wav", .properties = "bus=music priority=0");
    PLAY("b.wav", .properties = "class=narration priority=0");
    PLAY("c.wav", .properties = "bus=movie priority=0");
    for (int i = 0; i < 50; i++)
        PLAY("level.wav", .properties = "priority=1000");
    rig_run(4800);
    assert_level(0, 4800, RIG_A + RIG_B + RIG_C + RIG_LEVEL);
}

static void thousands_of_plays_stay_within_the_budget_and_the_nearest_sound(void **state) {
    (void)state;
    open_with_voices(4, "");
    tocsin_emitter emitters[3000];
    for (size_t i = 0; i < COUNT(emitters); i++) {
        emitters[i] = tocsin_emitter_create(rig.engine, *AT(-1000, 0, 0));
        PLAY("a.wav", .emitter = emitters[i], .properties = "looping=yes");
    }
    rig_run(1000);
    assert_level(0, 1000, 4 * RIG_A / 1000);
    for (size_t i = 0; i < 4; i++)
        tocsin_emitter_move(rig.engine, emitters[500 + 700 * i], *AT(-1, 0, 0));
    rig_run(8000);
    assert_level(7000, 8000, 4 * RIG_A);
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 4);
}

static void without_overlap_plays_do_not_pile_up_in_a_pause(void **state) {
    (void)state;
    rig_open("");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
    for (int i = 0; i < 3; i++) {
        PLAY("a.wav", .properties = "overlap=no");
        rig_run(rig.frame + 1000);
    }
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), false, TOCSIN_NOW));
    rig_run(6000);
    assert_level(4000, 6000, RIG_A);
}

static void a_bus_that_is_turned_off_gives_its_voices_up(void **state) {
    (void)state;
    open_with_voices(1, "");
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("interface"), 0, 0, TOCSIN_NOW));
    PLAY("level.wav", .properties = "class=interface");
    PLAY("a.wav");
    rig_run(4800);
    assert_level(0, 4800, RIG_A);
}

static void the_buses_outside_the_budget_have_a_limit_of_their_own(void **state) {
    (void)state;
    rig_open("<group name='g' bus='music' looping='yes' gain='0.001'><file>level.wav</file></group>");
    for (int batch = 0; batch < 3; batch++) {
        for (int i = 0; i < 500; i++)
            PLAY("g");
        rig_run(rig.frame + 100);
    }
    assert_int_equal(rig_drops(TOCSIN_REASON_BUDGET), 1500 - 1024);
    assert_near(rig_left(299), 1.024 * RIG_LEVEL, 1e-4);
}

static void a_sound_that_is_dropped_in_its_fade_gives_its_voice_up_at_once(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    rig_open_with(desc, "");
    const tocsin_sound fading = PLAY("level.wav", .properties = "when_over_budget=drop");
    rig_run(1000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(fading), 0.5F, TOCSIN_NOW));
    rig_run(2000);
    PLAY("a.wav", .properties = "priority=90");
    rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 1);
    rig_run(4000);
    assert_level(2500, 4000, RIG_A);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_buses_outside_the_budget_have_a_limit_of_their_own),
        RIG_TEST(a_full_limit_or_channel_replaces_or_drops),
        RIG_TEST(each_refusal_has_its_reason),
        RIG_TEST(a_queue_plays_each_in_turn),
        RIG_TEST(a_channel_never_gives_a_higher_priority_up_for_a_lower),
        RIG_TEST(without_overlap_a_file_waits_until_it_is_not_audible),
        RIG_TEST(the_lowest_priority_and_then_the_quietest_goes_virtual),
        RIG_TEST(a_virtual_voice_keeps_its_place_and_comes_back_without_a_click),
        RIG_TEST(a_virtual_voice_that_has_expired_never_sounds),
        RIG_TEST(a_newcomer_takes_a_voice_only_from_a_lesser_one),
        RIG_TEST(music_narration_and_movies_are_never_stolen),
        RIG_TEST(thousands_of_plays_stay_within_the_budget_and_the_nearest_sound),
        RIG_TEST(without_overlap_plays_do_not_pile_up_in_a_pause),
        RIG_TEST(a_bus_that_is_turned_off_gives_its_voices_up),
        RIG_TEST(a_sound_that_is_dropped_in_its_fade_gives_its_voice_up_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
