/* The game's own values on sounds and emitters, and in their events. */
#include "support/rig.h"

#define WIDE_VALUE UINT64_C(0xFEDCBA9876543210)

static tocsin_play_desc valued(uint64_t value) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    desc.user_value = value;
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_emitter(desc.emitter), value + 1));
    return desc;
}

static void assert_each_event_has(uint64_t value, uint64_t emitter_value) {
    assert_true(rig.event_count > 0);
    for (size_t i = 0; i < rig.event_count; i++) {
        assert_int_equal(rig.events[i].user_value, value);
        assert_int_equal(rig.events[i].emitter_user_value, emitter_value);
    }
}

static void every_event_of_a_sound_has_both_values(void **state) {
    (void)state;
    rig_open("<group name='all' looping='yes' start_sound='b.wav' stop_sound='c.wav' shake='5 10 0.1' far='9' "
             "distance_model='linear'><file>a <cue at='0.05'/><caption>Hum</caption></file></group>");
    const tocsin_play_desc desc = valued(WIDE_VALUE);
    const tocsin_sound sound = tocsin_play(rig.engine, "all", &desc);
    rig_run(12000);
    tocsin_emitter_move(rig.engine, desc.emitter, (tocsin_vec3){20, 0, 0});
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0.12, TOCSIN_NOW));
    rig_run(14000);
    rig_reload("<group name='all' looping='yes' stop_sound='c.wav'><file>a</file></group>");
    rig_run(16000);
    assert_int_equal(tocsin_get_user_value(rig.engine, tocsin_on_sound(sound)), WIDE_VALUE);
    assert_int_equal(tocsin_get_user_value(rig.engine, tocsin_on_emitter(desc.emitter)), WIDE_VALUE + 1);
    tocsin_emitter_destroy(rig.engine, desc.emitter);
    rig_run(24000);
    const tocsin_event_kind kinds[] = {TOCSIN_EVENT_START, TOCSIN_EVENT_END,     TOCSIN_EVENT_CUE,
                                       TOCSIN_EVENT_LOOP,  TOCSIN_EVENT_VIRTUAL, TOCSIN_EVENT_REAL,
                                       TOCSIN_EVENT_SHAKE, TOCSIN_EVENT_CAPTION};
    for (size_t i = 0; i < COUNT(kinds); i++)
        assert_true(rig_events(kinds[i]) > 0);
    assert_each_event_has(WIDE_VALUE, WIDE_VALUE + 1);
    assert_int_equal(tocsin_get_user_value(rig.engine, tocsin_on_sound(sound)), 0);
    assert_int_equal(tocsin_get_user_value(rig.engine, tocsin_on_emitter(desc.emitter)), 0);
}

static void every_kind_of_play_takes_a_value(void **state) {
    (void)state;
    rig_open("<actor name='ox'><on action='call' play='a.wav'/></actor>");
    tocsin_music_desc music = tocsin_music_defaults();
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    tocsin_stream_desc stream = tocsin_stream_defaults();
    tocsin_sound theme, pushed;
    music.play = mix_in.play = stream.play = valued(5);
    mix_in.when = (tocsin_when){.sync = TOCSIN_SYNC_END};
    tocsin_play_action(rig.engine, "ox", "call", &music.play);
    tocsin_play_id(rig.engine, tocsin_find_name(rig.engine, "a.wav"), &music.play);
    assert_ok(tocsin_play_music(rig.engine, "b.wav", &music, &theme));
    assert_ok(tocsin_mix_in(rig.engine, "c.wav", theme, &mix_in, NULL, NULL));
    assert_ok(tocsin_stream_open(rig.engine, &stream, &pushed));
    tocsin_stream_push(rig.engine, pushed, (float[200]){0}, 100);
    tocsin_stream_finish(rig.engine, pushed);
    rig_run(12000);
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 5);
    assert_each_event_has(5, 6);
}

static void the_drop_of_a_play_that_is_refused_has_its_value(void **state) {
    (void)state;
    rig_open("<group name='rare' cooldown='1'><file>a</file></group>");
    tocsin_play_desc desc = valued(5);
    tocsin_play(rig.engine, "rare", &desc);
    tocsin_play(rig.engine, "rare", &desc);
    tocsin_play(rig.engine, "nothing", &desc);
    assert_ok(tocsin_mix_in(rig.engine, "a.wav", (tocsin_sound){0},
                            &(tocsin_mix_in_desc){.struct_bytes = sizeof(tocsin_mix_in_desc), .play = desc}, NULL,
                            NULL));
    desc.gain = NAN;
    tocsin_play(rig.engine, "a.wav", &desc);
    rig_run(800);
    rig_expect("nothing");
    assert_int_equal(rig_events(TOCSIN_EVENT_DROP), 4);
    for (size_t i = 0; i < rig.event_count; i++)
        assert_int_equal(rig.events[i].user_value, 5);
}

/* So that a game may free what a value points to. */
static void no_event_has_a_value_that_has_been_replaced(void **state) {
    (void)state;
    rig_open("");
    tocsin_set_latency(rig.engine, 10000);
    rig_run(800);
    const tocsin_play_desc desc = valued(5);
    const tocsin_sound sound = tocsin_play(rig.engine, "a.wav", &desc);
    rig_run(8000);
    assert_int_equal(rig.event_count, 0);
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_sound(sound), 0));
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_emitter(desc.emitter), 9));
    rig_run(20000);
    assert_int_equal(rig.event_count, 2);
    assert_each_event_has(0, 9);
}

static void a_value_is_not_left_for_the_next_sound_or_emitter(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter old = valued(5).emitter;
    tocsin_emitter_destroy(rig.engine, old);
    const tocsin_sound first = PLAY("a.wav");
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_sound(first), 3));
    rig_run(6000);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 0)->user_value, 3);
    PLAY("a.wav", .emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0}));
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_sound(first), 4));
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_emitter(old), 4));
    rig_run(8000);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 1)->user_value, 0);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 1)->emitter_user_value, 0);
    assert_int_equal(tocsin_set_user_value(rig.engine, tocsin_on_bus("music"), 1), TOCSIN_ERROR_ARGUMENT);
    rig_expect("only a sound or an emitter");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_event_of_a_sound_has_both_values),
        RIG_TEST(every_kind_of_play_takes_a_value),
        RIG_TEST(the_drop_of_a_play_that_is_refused_has_its_value),
        RIG_TEST(no_event_has_a_value_that_has_been_replaced),
        RIG_TEST(a_value_is_not_left_for_the_next_sound_or_emitter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
