/* Every call that starts a sound raises a drop when it cannot, and says why. */
#include "support/rig.h"

typedef enum call {
    CALL_PLAY,
    CALL_ACTION,
    CALL_MUSIC,
    CALL_MIX_IN,
    CALL_STREAM,
    CALLS
} call;

static tocsin_sound music;

static void begin(void) {
    rig_open("<group name='theme' looping='yes'><file>level <cue id='1' at='0.1'/></file></group>"
             "<group name='moo' cooldown='10'><file>a</file></group>"
             "<actor name='cow'><on action='call' play='moo'/></actor>");
    assert_ok(tocsin_play_music(rig.engine, "theme", NULL, &music));
    rig_run(1000);
}

/* The calls that return a result must fail if `fails`, and otherwise not. */
static tocsin_sound start(call which, const tocsin_play_desc *play, bool fails) {
    if (which == CALL_PLAY)
        return tocsin_play(rig.engine, "moo", play);
    if (which == CALL_ACTION)
        return tocsin_play_action(rig.engine, "cow", "call", play);
    const tocsin_music_desc change = {sizeof change, .play = *play};
    const tocsin_mix_in_desc mix_in = {sizeof mix_in, .play = *play, .when.sync = TOCSIN_SYNC_CUE};
    tocsin_stream_desc stream = tocsin_stream_defaults();
    stream.play = *play;
    tocsin_sound sound = {1};
    const tocsin_result result = which == CALL_MUSIC    ? tocsin_play_music(rig.engine, "moo", &change, &sound)
                                 : which == CALL_MIX_IN ? tocsin_mix_in(rig.engine, "moo", music, &mix_in, &sound, NULL)
                                                        : tocsin_stream_open(rig.engine, &stream, &sound);
    assert_int_equal(result != TOCSIN_OK, fails);
    return sound;
}

/* Nothing else has happened: the music plays on alone, and the cooldown of `moo` has not begun. */
static void assert_only_drops(size_t count, const char *reason, const char *group) {
    const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
    rig_run(8000);
    assert_int_equal(rig_events(TOCSIN_EVENT_DROP), count);
    for (size_t i = 0; i < count; i++) {
        const tocsin_event *drop = rig_event(TOCSIN_EVENT_DROP, i);
        assert_string_equal(tocsin_reason_name(drop->reason), reason);
        assert_int_equal(drop->sound.id, 0);
        assert_int_equal(drop->frame, frame);
        if (group)
            assert_string_equal(drop->group, group);
    }
    assert_level(0, 8000, RIG_LEVEL);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 1);
    assert_int_not_equal(PLAY("moo").id, 0);
}

/* An action may be refused before it has a group, and a pushed stream has none. */
static const char *group_of(call which) {
    return which == CALL_ACTION || which == CALL_STREAM ? NULL : "moo";
}

static void a_start_on_a_stale_emitter_is_dropped(void **state) {
    (void)state;
    /* The emitter is just gone; its place has a new one; it has a sound that is playing out; or it never was. */
    for (int i = 0; i < 4 * CALLS; i++) {
        const call which = (call)(i / 4);
        begin();
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.emitter = i % 4 == 3 ? (tocsin_emitter){UINT64_MAX} : tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
        if (i % 4 == 2)
            PLAY("silence.wav", .emitter = desc.emitter, .properties = "trim_end=0.1");
        tocsin_emitter_destroy(rig.engine, desc.emitter);
        rig_update();
        if (i % 4 == 1)
            tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
        assert_int_equal(start(which, &desc, false).id, 0);
        assert_only_drops(1, "emitter", group_of(which));
    }
}

static void a_position_stands_in_for_a_stale_emitter(void **state) {
    (void)state;
    begin();
    const tocsin_emitter gone = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    tocsin_emitter_destroy(rig.engine, gone);
    assert_int_not_equal(PLAY("moo", .emitter = gone, .position = AT(0, 0, -1)).id, 0);
    rig_run(2000);
    assert_int_equal(rig_events(TOCSIN_EVENT_DROP), 0);
    assert_string_equal(rig_started(), "la");
}

/* Twice, since the engine may remember a text and report it only once. */
static void assert_invalid(call which, const tocsin_play_desc *desc, const char *complaint) {
    begin();
    for (int i = 0; i < 2; i++)
        assert_int_equal(start(which, desc, true).id, 0);
    rig_expect(complaint);
    assert_only_drops(2, "invalid", group_of(which));
}

static void a_start_with_bad_properties_is_dropped(void **state) {
    (void)state;
    const char *const texts[][2] = {
        {"gian=0.5", "gian"}, {"gain=loud", "loud"}, {"bus=efects", "efects"}, {"stream=yes class=nobody", "nobody"}};
    for (size_t i = 0; i < CALLS * COUNT(texts); i++) {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.properties = texts[i / CALLS][0];
        assert_invalid((call)(i % CALLS), &desc, texts[i / CALLS][1]);
    }
}

static void a_start_with_bad_conditions_is_dropped(void **state) {
    (void)state;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = "civ=britons indoors";
    /* A pushed stream picks nothing, so it reads no conditions. */
    for (int which = 0; which < CALL_STREAM; which++)
        assert_invalid((call)which, &desc, "indoors");
}

static void a_start_with_a_bad_number_is_dropped(void **state) {
    (void)state;
    const tocsin_play_desc descs[] = {
        {sizeof *descs, .gain = NAN, .pitch = 1, .frame = TOCSIN_NOW},
        {sizeof *descs, .gain = -1, .pitch = 1, .frame = TOCSIN_NOW},
        {sizeof *descs, .gain = 1, .pitch = 1, .frame = TOCSIN_NOW, .position = AT(0, INFINITY, 0)},
        /* A mix-in does not use these. */
        {sizeof *descs, .gain = 1, .pitch = INFINITY, .frame = TOCSIN_NOW},
        {sizeof *descs, .gain = 1, .pitch = 1, .frame = -2},
        {sizeof *descs, .gain = 1, .pitch = 1, .frame = TOCSIN_NOW, .offset_seconds = -1},
    };
    for (size_t i = 0; i < CALLS * COUNT(descs); i++)
        if (i % CALLS != CALL_MIX_IN || i / CALLS < 3)
            assert_invalid((call)(i % CALLS), &descs[i / CALLS], "must be");
}

static void a_bad_crossfade_lead_time_or_rate_is_dropped_too(void **state) {
    (void)state;
    begin();
    tocsin_music_desc change = tocsin_music_defaults();
    change.crossfade_seconds = NAN;
    assert_int_equal(tocsin_play_music(rig.engine, "moo", &change, NULL), TOCSIN_ERROR_ARGUMENT);
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    mix_in.when.lead_seconds = -1;
    assert_int_equal(tocsin_mix_in(rig.engine, "moo", music, &mix_in, NULL, NULL), TOCSIN_ERROR_ARGUMENT);
    tocsin_stream_desc stream = tocsin_stream_defaults();
    stream.rate_hz = 0;
    tocsin_sound sound = {0};
    assert_int_equal(tocsin_stream_open(rig.engine, &stream, &sound), TOCSIN_ERROR_ARGUMENT);
    rig_expect("must be from");
    assert_only_drops(3, "invalid", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_start_on_a_stale_emitter_is_dropped),  RIG_TEST(a_position_stands_in_for_a_stale_emitter),
        RIG_TEST(a_start_with_bad_properties_is_dropped), RIG_TEST(a_start_with_bad_conditions_is_dropped),
        RIG_TEST(a_start_with_a_bad_number_is_dropped),   RIG_TEST(a_bad_crossfade_lead_time_or_rate_is_dropped_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
