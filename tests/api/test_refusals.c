/* How a refusal is reported, as tocsin/base.h says; the log that is polled; and handles of the wrong kind. */
#include "support/rig.h"

static const char xml[] = "<parameter name='heat'/><snapshot name='dull'/>"
                          "<group name='hum' looping='yes' gain_by='heat 0:1 1:0'><file>level.wav</file></group>"
                          "<group name='rare' cooldown='9'><file>silence.wav</file></group>";

#define assert_refused(call, cause)                                                                                    \
    do {                                                                                                               \
        assert_int_not_equal(call, TOCSIN_OK);                                                                         \
        assert_int_equal(rig.watched.errors + rig.watched.warnings, 1);                                                \
        rig_expect(cause);                                                                                             \
    } while (0)

static void a_refusal_is_an_error_and_one_diagnostic_and_changes_nothing(void **state) {
    (void)state;
    rig_open(xml);
    tocsin_engine *engine = rig.engine;
    const tocsin_emitter global = {0};
    const tocsin_sound sound = PLAY("hum");
    const tocsin_target hum = tocsin_on_sound(sound);
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position.x = NAN;
    assert_refused(tocsin_set_gain(engine, hum, -1, 0, TOCSIN_NOW), "a gain");
    assert_refused(tocsin_set_gain(engine, tocsin_on_layer(sound, "lost"), 0, 0, TOCSIN_NOW), "no layer \"lost\"");
    assert_refused(tocsin_set_pitch(engine, hum, 0, 0, TOCSIN_NOW), "a pitch");
    assert_refused(tocsin_set_paused(engine, tocsin_on_layer(sound, "any"), true, TOCSIN_NOW), "only the gain");
    assert_refused(tocsin_stop(engine, hum, NAN, TOCSIN_NOW), "fade");
    assert_refused(tocsin_seek(engine, hum, -1, TOCSIN_NOW), "seek");
    assert_refused(tocsin_set_conditions(engine, "a=b c"), "key=value");
    assert_refused(tocsin_set_parameter(engine, global, "heat", INFINITY), "heat");
    assert_refused(tocsin_set_snapshot(engine, "dull", 2), "weight");
    assert_refused(tocsin_set_effect(engine, "sound", "lost", "wet=1"), "lost");
    assert_refused(tocsin_set_output(engine, (tocsin_output)9, NULL), "no such output");
    assert_refused(tocsin_set_listener(engine, 0, &listener), "listener 0");
    assert_refused(tocsin_set_shake_scale(engine, -1), "scale");
    assert_refused(!tocsin_set_channels(engine, 3), "channels");
    assert_refused(!PLAY("hum", .pitch = -1).id, "a pitch");
    rig_run(2000);
    assert_level(0, 2000, RIG_LEVEL);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 1);

    /* The game's own rules are no mistake. */
    assert_true(PLAY("rare").id && !PLAY("rare").id);
    rig_run(3000);
    assert_int_equal(rig_drops(TOCSIN_REASON_COOLDOWN), 1);
}

static void a_vector_that_is_not_finite_is_reported_once_in_an_update(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_vec3 wild = {0, NAN, 0}, ahead = {0, 0, -1};
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, ahead);
    PLAY("hum", .emitter = emitter);
    rig_run(1000);
    static const char *const causes[] = {"position", "position", "velocity", "direction", "position"};
    for (size_t i = 0; i < COUNT(causes); i++) {
        for (int twice = 0; twice < 2; twice++) {
            if (i == 0)
                tocsin_emitter_move(rig.engine, emitter, wild);
            else if (i == 1)
                tocsin_emitters_move(rig.engine, &emitter, &wild, 1);
            else if (i < 4)
                (i == 2 ? tocsin_emitter_set_velocity : tocsin_emitter_set_direction)(rig.engine, emitter, wild);
            else
                assert_true(tocsin_emitter_create(rig.engine, wild).id);
        }
        assert_int_equal(rig.watched.errors, 1);
        rig_expect(text_of("an emitter's %s must be finite", causes[i]));
        rig_run(rig.frame + 1000);
    }
    assert_true(rig_left(999) > 0);
    assert_level(1000, rig.frame, rig_left(999));
}

/* ---- Handles of the wrong kind ---- */

static void use_as_emitter(tocsin_emitter emitter, tocsin_animator *animator) {
    tocsin_engine *engine = rig.engine;
    const tocsin_vec3 far = {900, 0, 0};
    const tocsin_target target = tocsin_on_emitter(emitter);
    tocsin_emitter_move(engine, emitter, far);
    tocsin_emitters_move(engine, &emitter, &far, 1);
    tocsin_emitter_set_velocity(engine, emitter, (tocsin_vec3){0, 0, 200});
    tocsin_emitter_set_direction(engine, emitter, far);
    assert_ok(tocsin_emitter_set_conditions(engine, emitter, "kind=cow"));
    assert_ok(tocsin_set_parameter(engine, emitter, "heat", 1));
    assert_ok(tocsin_set_gain(engine, target, 0, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_pitch(engine, target, 2, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_paused(engine, target, true, TOCSIN_NOW));
    assert_ok(tocsin_seek(engine, target, 0.3, TOCSIN_NOW));
    assert_ok(tocsin_set_properties(engine, target, "gain=0"));
    assert_ok(tocsin_set_user_value(engine, target, 5));
    assert_ok(tocsin_stop(engine, target, 0, TOCSIN_NOW));

    char text[32];
    assert_false(tocsin_get_user_value(engine, target) || tocsin_list_sounds(engine, target, NULL, 0));
    assert_false(tocsin_get_target_status(engine, target, &(tocsin_target_status){0}));
    assert_false(tocsin_get_parameter(engine, emitter, "heat", &(tocsin_reading){0}));
    assert_false(tocsin_get_condition(engine, emitter, "kind", text, sizeof text));
    assert_false(tocsin_get_conditions(engine, emitter, text, sizeof text));

    tocsin_play_desc play = tocsin_play_defaults();
    tocsin_music_desc music = tocsin_music_defaults();
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    tocsin_stream_desc stream = tocsin_stream_defaults();
    play.emitter = emitter;
    music.play = mix_in.play = stream.play = play;
    mix_in.when.sync = TOCSIN_SYNC_NOW;
    tocsin_sound sound;
    assert_false(tocsin_play(engine, "hum", &play).id || tocsin_play_action(engine, "ox", "call", &play).id);
    assert_false(tocsin_play_id(engine, tocsin_find_name(engine, "hum"), &play).id);
    assert_false(tocsin_keep_playing(engine, "hum", &play, 0).id);
    assert_false(tocsin_play_music(engine, "hum", &music, &sound) || sound.id);
    assert_false(tocsin_mix_in(engine, "hum", (tocsin_sound){emitter.id}, &mix_in, &sound, NULL) || sound.id);
    assert_false(tocsin_stream_open(engine, &stream, &sound) || sound.id);
    tocsin_entity entity = {.id = 1, .animation = tocsin_animator_find(animator, "walk"), .emitter = emitter};
    for (; entity.frame < 2; entity.frame++)
        assert_ok(tocsin_animate(animator, &entity, 1));
    tocsin_emitter_destroy(engine, emitter);
}

static void use_as_sound(tocsin_sound sound) {
    tocsin_engine *engine = rig.engine;
    assert_ok(tocsin_set_gain(engine, tocsin_on_sound(sound), 0, 0, TOCSIN_NOW));
    assert_ok(tocsin_stop(engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    assert_ok(tocsin_stop_when(engine, sound, (tocsin_when){0}, 0));
    assert_false(tocsin_is_playing(engine, sound) || tocsin_get_position(engine, sound, &(tocsin_position){0}));
    assert_false(tocsin_stream_push(engine, sound, &(float){0}, 1));
}

/* The first of each kind are made together, so that they have the same places in their pools. */
static void a_sound_s_handle_is_harmless_as_an_emitter_s_and_the_other_way_round(void **state) {
    (void)state;
    float *unharmed = NULL;
    for (int misuses = 0; misuses < 2; misuses++) {
        rig_open("<parameter name='heat'/><actor name='ox'><on action='call' play='hum'/></actor>"
                 "<group name='hum' looping='yes' gain_by='heat 0:1 1:0'><file>tone.wav</file></group>"
                 "<group name='step'><file>silence.wav</file></group>"
                 "<animation name='walk' frames='4'><mark frame='1' play='step'/></animation>");
        tocsin_animator *animator = NULL;
        assert_ok(tocsin_animator_create(rig.engine, NULL, &animator));
        for (int i = 0; i < 3; i++) {
            const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){1, 0, -2});
            assert_ok(tocsin_emitter_set_conditions(rig.engine, emitter, "kind=ox"));
            const tocsin_sound sound = PLAY("hum", .emitter = emitter);
            rig_run(rig.frame + 1000);
            if (misuses) {
                use_as_emitter((tocsin_emitter){sound.id}, animator);
                use_as_sound((tocsin_sound){emitter.id});
            }
            rig_run(rig.frame + 3000);
        }
        tocsin_animator_destroy(animator);
        assert_true(rig_peak(0, rig.frame) > 0.05);
        assert_int_equal(rig_drops(TOCSIN_REASON_EMITTER), misuses * 3 * 8);
        if (misuses)
            assert_same_samples(unharmed, 0);
        else
            unharmed = rig_take();
    }
}

/* ---- The log ---- */

static void a_log_gives_each_diagnostic_with_its_place_and_allocates_as_the_game_does(void **state) {
    (void)state;
    static watcher watched;
    const tocsin_context context = watch(&watched);
    tocsin_log *log = NULL;
    tocsin_engine *engine = NULL;
    tocsin_log_entry entry;
    assert_ok(tocsin_log_create(&context, 0, &log));
    tocsin_engine_desc desc = rig_defaults();
    desc.context = tocsin_log_context(log);
    assert_ok(tocsin_create(&desc, &engine));
    assert_true(watched.live_blocks > 2 && !tocsin_log_poll(log, &entry));

    assert_int_equal(tocsin_define(engine, "mine", "\n<bus name='b' gain='loud'/>"), TOCSIN_ERROR_DATA);
    assert_int_equal(tocsin_set_conditions(engine, "\xFF"), TOCSIN_ERROR_DATA);
    assert_true(tocsin_log_poll(log, &entry) && entry.severity == TOCSIN_SEVERITY_ERROR && entry.line == 2);
    assert_contains(entry.file, "mine");
    assert_contains(entry.message, "loud");
    assert_true(tocsin_log_poll(log, &entry) && !*entry.file && !entry.line);
    assert_contains(entry.message, "\xEF\xBF\xBD");
    assert_false(tocsin_log_poll(log, &entry));
    tocsin_destroy(engine);
    tocsin_log_destroy(log);
    assert_true(!watched.live_blocks && !*watched.text);

    assert_true(tocsin_log_create(&context, 100, &log) == TOCSIN_ERROR_ARGUMENT && !log);
    assert_contains(watched.text, "from 4096 bytes");
    watched.refuse_allocation = watched.allocations + 1;
    assert_true(tocsin_log_create(&context, 0, &log) == TOCSIN_ERROR_MEMORY && !log);
}

static void a_full_log_keeps_the_oldest_and_counts_the_rest(void **state) {
    (void)state;
    tocsin_log *log = NULL;
    tocsin_log_entry entry;
    assert_ok(tocsin_log_create(NULL, TOCSIN_LEAST_LOG_BYTES, &log));
    const tocsin_context context = tocsin_log_context(log);
    /* Each round begins at another place in the ring. */
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 1000; i++)
            context.report(context.user, &(tocsin_diagnostic){.message = text_of("%*d", round, i)});
        int kept = 0;
        for (; tocsin_log_poll(log, &entry) && !strstr(entry.message, "full"); kept++)
            assert_string_equal(entry.message, text_of("%*d", round, kept));
        assert_true(kept > 100);
        assert_contains(entry.message, text_of("lost %d more", 1000 - kept));
        assert_false(tocsin_log_poll(log, &entry));
    }
    static char long_text[9000];
    memset(long_text, 'x', sizeof long_text - 1);
    context.report(context.user, &(tocsin_diagnostic){.file = long_text, .message = long_text});
    assert_true(tocsin_log_poll(log, &entry) && strlen(entry.message) == sizeof entry.message - 1);
    tocsin_log_destroy(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_refusal_is_an_error_and_one_diagnostic_and_changes_nothing),
        RIG_TEST(a_vector_that_is_not_finite_is_reported_once_in_an_update),
        RIG_TEST(a_sound_s_handle_is_harmless_as_an_emitter_s_and_the_other_way_round),
        cmocka_unit_test(a_log_gives_each_diagnostic_with_its_place_and_allocates_as_the_game_does),
        cmocka_unit_test(a_full_log_keeps_the_oldest_and_counts_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
