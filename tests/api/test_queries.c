/* tocsin/query.h, and the verbs that ask. */
#include "engine/random_game.h"
#include "tocsin/scene.h"

static const tocsin_emitter global = {0};

static const char xml[] = "<parameter name='heat' default='3' smoothing='1'/>"
                          "<snapshot name='dull' fade_in='1' fade_out='1'><set bus='sound' gain='0.5'/></snapshot>"
                          "<group name='hum' looping='yes'><file>level.wav</file></group>"
                          "<group name='line' limit='1' when_full='queue'><file>level.wav</file></group>"
                          "<group name='stems'><layer name='low'><file>level.wav</file></layer>"
                          "<layer name='high' bus='music'><file>level.wav</file></layer></group>";

static tocsin_target_status status_of(tocsin_target target) {
    tocsin_target_status status;
    assert_true(tocsin_get_target_status(rig.engine, target, &status));
    return status;
}

static tocsin_sound_info info_of(tocsin_sound sound) {
    tocsin_sound_info info;
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_sound(sound), &info, 1), 1);
    return info;
}

static size_t count_on(tocsin_target target) {
    return tocsin_list_sounds(rig.engine, target, NULL, 0);
}

static void each_kind_of_target_gives_back_its_own_controls(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    const tocsin_sound sound = PLAY("stems", .emitter = emitter, .gain = 0.5F, .pitch = 2);
    assert_near(status_of(tocsin_on_sound(sound)).gain.value, 0.5, 0);
    assert_near(status_of(tocsin_on_layer(sound, "low")).gain.value, 1, 0);
    assert_near(status_of(tocsin_on_layer(sound, "low")).pitch.value, 2, 0);
    assert_near(status_of(tocsin_on_emitter(emitter)).pitch.value, 1, 0);

    const tocsin_target targets[] = {tocsin_on_sound(sound), tocsin_on_emitter(emitter), tocsin_on_bus("music"),
                                     tocsin_on_layer(sound, "low")};
    for (size_t i = 0; i < COUNT(targets); i++)
        assert_ok(tocsin_set_gain(rig.engine, targets[i], (float)(i + 2), 0, TOCSIN_NOW));
    for (size_t i = 0; i < 3; i++)
        assert_ok(tocsin_set_pitch(rig.engine, targets[i], 1 / (float)(i + 2), 0, TOCSIN_NOW));
    assert_ok(tocsin_set_paused(rig.engine, targets[1], true, TOCSIN_NOW));
    for (size_t i = 0; i < COUNT(targets); i++) {
        assert_near(status_of(targets[i]).gain.target, (double)(i + 2), 0);
        assert_near(status_of(targets[i]).pitch.target, 1 / (float)(i % 3 + 2), 0);
        assert_int_equal(status_of(targets[i]).paused, i == 1);
    }
    assert_near(status_of(tocsin_on_layer(sound, "high")).gain.target, 1, 0);
}

static void a_ramp_reads_as_it_is_heard_and_a_scheduled_change_from_its_frame(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_target hum = tocsin_on_sound(PLAY("hum"));
    assert_ok(tocsin_set_gain(rig.engine, hum, 0.2F, 1, 12000));
    rig_run(6000);
    assert_near(status_of(hum).gain.target, 1, 0);
    rig_run(30000);
    const tocsin_reading gain = status_of(hum).gain;
    const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
    rig_run(31000);
    assert_near(gain.target, 0.2F, 0);
    assert_near(gain.value * RIG_LEVEL, rig_left(frame), 1e-4);
}

static void parameters_and_snapshots_read_back_through_their_ramps_and_a_reload(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_emitter own = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    const tocsin_emitter plain = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    tocsin_reading reading;
    assert_true(tocsin_get_parameter(rig.engine, own, "HEAT", &reading) && reading.value == 3);
    assert_true(tocsin_get_snapshot(rig.engine, "dull", &reading) && reading.target == 0);
    PLAY("hum");
    rig_run(1000);
    assert_ok(tocsin_set_parameter(rig.engine, global, "heat", 5));
    assert_ok(tocsin_set_parameter(rig.engine, own, "heat", 9));
    assert_ok(tocsin_set_parameter(rig.engine, own, "occlusion", 0.25F));
    assert_ok(tocsin_set_snapshot(rig.engine, "dull", 1));
    rig_run(25000);
    rig_reload(text_of("<parameter name='earlier'/>%s", xml));
    assert_true(tocsin_get_parameter(rig.engine, plain, "heat", &reading) && reading.target == 5);
    assert_near(reading.value, 4, 1e-3);
    assert_true(tocsin_get_parameter(rig.engine, own, "heat", &reading) && reading.value == 9);
    assert_true(tocsin_get_parameter(rig.engine, own, "occlusion", &reading) && reading.value == 0.25F);
    assert_true(tocsin_get_snapshot(rig.engine, "dull", &reading) && reading.target == 1);
    assert_near(reading.value, 0.5, 1e-3);
}

/* The rig fails on any diagnostic. */
static void what_is_not_there_answers_nothing_in_silence(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_emitter gone = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    tocsin_emitter_destroy(rig.engine, gone);
    assert_ok(tocsin_set_conditions(rig.engine, "a=b"));
    const tocsin_target targets[] = {tocsin_on_sound((tocsin_sound){0}), tocsin_on_emitter(gone), tocsin_on_bus("lost"),
                                     tocsin_on_bus(NULL), tocsin_on_layer(PLAY("stems"), "lost")};
    for (size_t i = 0; i < COUNT(targets); i++) {
        tocsin_target_status status = {.paused = true};
        assert_false(tocsin_get_target_status(rig.engine, targets[i], &status) || status.paused);
        assert_int_equal(count_on(targets[i]), 0);
    }
    tocsin_reading reading = {1, 1};
    assert_false(tocsin_get_parameter(rig.engine, gone, "heat", &reading) || reading.value != 0);
    assert_false(tocsin_get_parameter(rig.engine, global, "distance", &reading));
    assert_false(tocsin_get_parameter(rig.engine, global, NULL, &reading));
    assert_false(tocsin_get_snapshot(rig.engine, "lost", &reading) || tocsin_get_snapshot(rig.engine, NULL, &reading));
    char text[] = "full";
    assert_false(tocsin_get_condition(rig.engine, gone, "a", text, sizeof text) || *text);
    assert_false(tocsin_get_condition(rig.engine, global, NULL, text, sizeof text));
    assert_false(tocsin_get_conditions(rig.engine, gone, text, sizeof text));
}

static const char *condition(tocsin_emitter emitter, const char *key) {
    static char value[64];
    const size_t length = tocsin_get_condition(rig.engine, emitter, key, value, sizeof value);
    assert_int_equal(length, strlen(value));
    return value;
}

static void conditions_come_back_as_text(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    assert_ok(tocsin_set_conditions(rig.engine, "civ=Britons, season=winter surface=grass"));
    assert_ok(tocsin_set_conditions(rig.engine, "season="));
    assert_ok(tocsin_set_language(rig.engine, "pt-BR en", NULL));
    assert_ok(tocsin_emitter_set_conditions(rig.engine, emitter, "surface='wet stone' said='a \"b\"' odd=\"'x\""));
    assert_int_equal(tocsin_set_conditions(rig.engine, "civ=gauls nonsense"), TOCSIN_ERROR_DATA);
    rig_expect("nonsense");
    assert_string_equal(condition(global, "CIV"), "Britons");
    assert_string_equal(condition(global, "season"), "");
    assert_string_equal(condition(emitter, "civ"), "Britons");
    assert_string_equal(condition(emitter, "surface"), "wet stone");

    char text[128], cut[6];
    tocsin_get_conditions(rig.engine, global, text, sizeof text);
    assert_string_equal(text, "civ=Britons surface=grass language=pt-BR");
    assert_int_equal(tocsin_get_conditions(rig.engine, global, cut, sizeof cut), strlen(text));
    assert_int_equal(tocsin_get_conditions(rig.engine, global, NULL, 0), strlen(text));
    assert_string_equal(cut, "civ=B");

    const tocsin_emitter copy = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    tocsin_get_conditions(rig.engine, emitter, text, sizeof text);
    assert_ok(tocsin_emitter_set_conditions(rig.engine, copy, text));
    assert_string_equal(condition(copy, "surface"), "wet stone");
    assert_string_equal(condition(copy, "said"), "a \"b\"");
    assert_string_equal(condition(copy, "odd"), "'x");
}

static void values_that_a_game_makes_up_take_no_more_and_more_memory(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    assert_ok(tocsin_emitter_set_conditions(rig.engine, emitter, "kind=ox"));
    assert_ok(tocsin_set_conditions(rig.engine, "civ=gauls"));
    const long before = rig.watched.live_bytes;
    for (int i = 0; i < 50000; i++) {
        assert_ok(tocsin_emitter_set_conditions(rig.engine, emitter, text_of("target=%d", i)));
        assert_ok(tocsin_set_conditions(rig.engine, text_of("turn=t%d", i)));
        assert_string_equal(condition(global, "turn"), text_of("t%d", i));
    }
    assert_true(rig.watched.live_bytes - before < 100000);
    assert_string_equal(condition(emitter, "kind"), "ox");
    assert_string_equal(condition(emitter, "civ"), "gauls");
    assert_string_equal(condition(emitter, "target"), "49999");

    rig.watched.refuse_allocation = rig.watched.allocations + 1;
    assert_int_equal(tocsin_set_conditions(rig.engine, "civ=romans"), TOCSIN_ERROR_MEMORY);
    rig_expect("memory");
    assert_string_equal(condition(global, "civ"), "gauls");
}

static void a_sound_is_listed_through_each_state(void **state) {
    (void)state;
    rig_open(xml);
    const tocsin_sound first = PLAY("line", .gain = 0.5F), second = PLAY("line"), later = PLAY("hum", .frame = 9000);
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_sound(first), 77));
    assert_int_equal(info_of(first).state, TOCSIN_PLAY_PENDING);
    assert_string_equal(info_of(first).position.file, "");
    rig_run(4800);
    const tocsin_sound_info info = info_of(first);
    assert_true(info.state == TOCSIN_PLAY_PLAYING && info.sound.id == first.id && info.user_value == 77);
    assert_true(info.gain == 0.5F && info.pitch == 1 && !info.paused && !info.is_virtual && !info.is_endless);
    assert_string_equal(info.group, "line");
    assert_string_equal(info.position.file, "level.wav");
    assert_near(info.position.seconds, 0.1, 1e-9);
    assert_int_equal(info_of(second).state, TOCSIN_PLAY_QUEUED);
    assert_true(info_of(later).state == TOCSIN_PLAY_PENDING && info_of(later).is_endless);

    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(first), 0.1F, TOCSIN_NOW));
    assert_int_equal(info_of(first).state, TOCSIN_PLAY_STOPPING);
    rig_run(12000);
    assert_int_equal(count_on(tocsin_on_sound(first)), 0);
    assert_int_equal(info_of(second).state, TOCSIN_PLAY_PLAYING);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus(info.bus), true, TOCSIN_NOW));
    assert_true(info_of(second).paused && info_of(second).is_endless);
}

static void a_list_is_of_a_bus_or_an_emitter_and_the_oldest_comes_first(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    rig_open_with(desc, xml);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    tocsin_sound sounds[5] = {PLAY("hum", .properties = "priority=90")};
    sounds[1] = PLAY("hum", .emitter = emitter, .properties = "priority=1");
    sounds[2] = PLAY("hum", .emitter = emitter, .properties = "bus=interface");
    sounds[3] = PLAY("stems", .properties = "looping=yes");
    assert_ok(tocsin_stream_open(rig.engine, NULL, &sounds[4]));
    rig_run(2000);
    tocsin_sound_info infos[6] = {0};
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), infos, 2), 5);
    assert_null(infos[2].group);
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), infos, 6), 5);
    for (size_t i = 0; i < COUNT(sounds); i++)
        assert_int_equal(infos[i].sound.id, sounds[i].id);
    assert_true(infos[1].is_virtual && infos[1].emitter.id == emitter.id && !infos[0].emitter.id);
    assert_string_equal(infos[2].bus, "interface");
    assert_int_equal(count_on(tocsin_on_emitter(emitter)), 2);
    assert_int_equal(count_on(tocsin_on_bus("interface")), 1);
    assert_int_equal(count_on(tocsin_on_bus("music")), 1);

    rig_reload("");
    assert_true(tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), infos, 6) >= 1);
    assert_string_equal(infos[1].group, "hum");
}

static void check_list(void) {
    static tocsin_sound_info infos[512];
    const size_t count = tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), infos, COUNT(infos));
    assert_true(count <= tocsin_get_stats(rig.engine).sounds && count <= COUNT(infos));
    for (size_t i = 0; i < count; i++) {
        tocsin_position position = {0};
        tocsin_get_position(rig.engine, infos[i].sound, &position);
        assert_true(tocsin_is_playing(rig.engine, infos[i].sound) && position.frame == infos[i].position.frame);
        assert_near(status_of(tocsin_on_sound(infos[i].sound)).gain.target, infos[i].gain, 0);
    }
}

static void asking_changes_no_sample_of_a_random_game(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(6); seed++) {
        float *unasked = NULL;
        for (int asks = 0; asks < 2; asks++) {
            world game;
            random_begin(&game, (script){.seed = seed, .block_frames = 256, .stream = "no", .resamples = true});
            for (int i = 0; i < 200; i++) {
                random_call(&game);
                if (asks)
                    check_list();
                rig_run(rig.frame + dice(600));
            }
            rig_expect("");
            if (asks)
                assert_same_samples(unasked, 0);
            else
                unasked = rig_take();
        }
    }
}

static tocsin_result run_scene(const char *last_line) {
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.text = text_of("emitter ox 0 0 0 with kind=ox\nconditions civ=gauls\n0 play hum as a on ox gain -6dB\n"
                        "0.1 parameter heat 7 on ox\n0.1 snapshot dull 0.5\n0.1 pause emitter ox\n0.1 %s\n0.2 end\n",
                        last_line);
    rig_open(xml);
    tocsin_scene *scene = NULL;
    tocsin_scene_status status;
    assert_ok(tocsin_scene_open(rig.engine, &desc, &scene));
    for (float samples[2 * 800]; (status = tocsin_scene_step(scene)).state == TOCSIN_SCENE_RUNNING;)
        tocsin_render(rig.engine, samples, status.step_frames);
    tocsin_scene_close(scene);
    return status.result;
}

static void a_scene_s_expectations_hold_or_say_what_they_found(void **state) {
    (void)state;
    static const char *const lines[][2] = {
        {"expect_sounds emitter ox 1", NULL},
        {"expect_sounds bus music 1", "the number of sounds is 0, and not 1"},
        {"expect a gain 0.5012 pitch 1 paused no", NULL},
        {"expect a gain 0.6", "the gain is 0.501187, and not 0.6"},
        {"expect bus master pitch 12st", "the pitch is 1, and not 2"},
        {"expect ox paused no", "the target is paused"},
        {"expect layer lost of a", "does not exist"},
        {"expect_parameter heat 7 on ox", NULL},
        {"expect_parameter heat 7", "heat is 3, and not 7"},
        {"expect_parameter lost 0", "no parameter \"lost\""},
        {"expect_snapshot dull 0.5", NULL},
        {"expect_snapshot dull 0", "dull is 0.5, and not 0"},
        {"expect_conditions kind=OX civ=gauls season= civ!=romans on ox", NULL},
        {"expect_conditions kind=ox", "the condition \"kind\" is \"\""},
    };
    for (size_t i = 0; i < COUNT(lines); i++) {
        assert_int_equal(run_scene(lines[i][0]) != TOCSIN_OK, lines[i][1] != NULL);
        if (lines[i][1])
            rig_expect(lines[i][1]);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_kind_of_target_gives_back_its_own_controls),
        RIG_TEST(a_ramp_reads_as_it_is_heard_and_a_scheduled_change_from_its_frame),
        RIG_TEST(parameters_and_snapshots_read_back_through_their_ramps_and_a_reload),
        RIG_TEST(what_is_not_there_answers_nothing_in_silence),
        RIG_TEST(conditions_come_back_as_text),
        RIG_TEST(values_that_a_game_makes_up_take_no_more_and_more_memory),
        RIG_TEST(a_sound_is_listed_through_each_state),
        RIG_TEST(a_list_is_of_a_bus_or_an_emitter_and_the_oldest_comes_first),
        RIG_TEST(asking_changes_no_sample_of_a_random_game),
        RIG_TEST(a_scene_s_expectations_hold_or_say_what_they_found),
    };
    return cmocka_run_group_tests(tests, write_random_files, NULL);
}
