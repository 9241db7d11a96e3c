/* Parameters that follow the level of a bus, or of an emitter on it. */
#include "support/rig.h"

#define MOUTH "<parameter name='mouth' level_of='narration'/>"
#define MOUTHS "<parameter name='mouth' level_of='narration' per='emitter'/>"
#define SPOKEN "bus=narration looping=yes"

static const tocsin_emitter whole_bus = {0};

static double mouth_of(tocsin_emitter emitter) {
    tocsin_reading reading;
    assert_true(tocsin_get_parameter(rig.engine, emitter, "mouth", &reading));
    return reading.value;
}

static void it_is_the_rms_level_on_every_output(void **state) {
    (void)state;
    for (tocsin_output output = 0; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.output = output;
        rig_open_with(desc, MOUTH);
        PLAY("noise.wav", .properties = "looping=yes");
        const tocsin_sound line = PLAY("tone.wav", .properties = SPOKEN);
        rig_run(9600);
        assert_near(mouth_of(whole_bus), RIG_LEVEL * sqrt(0.5), 1e-3);
        tocsin_stop(rig.engine, tocsin_on_sound(line), 0, TOCSIN_NOW);
        PLAY("tone.wav", .properties = SPOKEN, .position = AT(0.6F, 0, 0.8F));
        rig_run(28800);
        assert_near(mouth_of(whole_bus), RIG_LEVEL / 2, 1e-3);
        tocsin_set_gain(rig.engine, tocsin_on_bus("narration"), 0.5F, 0, TOCSIN_NOW);
        rig_run(48000);
        assert_near(mouth_of(whole_bus), RIG_LEVEL / 4, 1e-3);
    }
}

static void it_rises_and_falls_in_the_times_given(void **state) {
    (void)state;
    rig_open("<parameter name='mouth' level_of='narration' attack='0.2' release='0.5'/>");
    PLAY("level.wav", .properties = "bus=narration");
    rig_run(9600);
    assert_near(mouth_of(whole_bus), 0.9 * RIG_LEVEL, 1e-4);
    rig_run(72000);
    assert_near(mouth_of(whole_bus), 0.1 * RIG_LEVEL, 1e-4);
    rig_run(192000);
    assert_true(mouth_of(whole_bus) == 0);
}

static void the_game_reads_it_as_heard(void **state) {
    (void)state;
    rig_open(MOUTHS);
    tocsin_set_latency(rig.engine, 12000);
    const tocsin_emitter guard = tocsin_emitter_create(rig.engine, *AT(0, 0, -1));
    PLAY("c.wav", .properties = "bus=narration positioned=no", .emitter = guard);
    rig_run(12000);
    assert_true(mouth_of(whole_bus) == 0 && mouth_of(guard) == 0);
    /* With no update between. */
    rig_render(14400);
    assert_near(mouth_of(whole_bus), RIG_C, 1e-4);
    assert_near(mouth_of(guard), RIG_C, 1e-4);
    rig_run(21600);
    assert_near(mouth_of(whole_bus), RIG_C / 10, 1e-4);
    assert_near(mouth_of(guard), RIG_C / 10, 1e-4);
}

static void each_speaker_has_a_level_wherever_it_is(void **state) {
    (void)state;
    rig_open(MOUTHS "<bus name='radio' parent='narration'/>");
    tocsin_emitter speakers[4];
    for (size_t i = 0; i < COUNT(speakers); i++)
        speakers[i] = tocsin_emitter_create(rig.engine, *AT((float)i * 20, 0, -1));
    PLAY("a.wav", .properties = SPOKEN, .emitter = speakers[0]);
    PLAY("noise.wav", .properties = "looping=yes", .emitter = speakers[0]);
    PLAY("level.wav", .properties = "bus=radio looping=yes stream=yes gain=0.5", .emitter = speakers[1], .pitch = 1.3F);
    const tocsin_sound paused = PLAY("stereo.wav", .properties = SPOKEN, .emitter = speakers[2]);
    tocsin_set_gain(rig.engine, tocsin_on_bus("narration"), 0, 0, TOCSIN_NOW);
    rig_run(9600);
    assert_near(mouth_of(speakers[0]), RIG_A, 1e-3);
    assert_near(mouth_of(speakers[1]), RIG_LEVEL / 2, 1e-3);
    assert_near(mouth_of(speakers[2]), (RIG_A + RIG_C) / 2, 1e-3);
    assert_true(mouth_of(speakers[3]) == 0 && mouth_of(whole_bus) == 0);
    tocsin_set_paused(rig.engine, tocsin_on_sound(paused), true, TOCSIN_NOW);
    rig_run(48000);
    assert_true(mouth_of(speakers[2]) == 0);
    assert_near(mouth_of(speakers[0]), RIG_A, 1e-3);
}

static void meters_are_used_again(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.rate_hz = 8000;
    rig_open_with(desc, MOUTHS);
    rig.update_frames = 400;
    for (int round = 0; round < 4; round++) {
        tocsin_emitter last = {0};
        for (int i = 0; i < 500; i++) {
            last = tocsin_emitter_create(rig.engine, *AT(9, 0, 0));
            PLAY("c.wav", .properties = "bus=narration", .emitter = last);
        }
        rig_skip(rig.frame + 400);
        assert_near(mouth_of(last), RIG_C, 2e-3);
        rig_skip(rig.frame + 20000);
    }
}

static void a_curve_follows_it_alike_at_any_block_size(void **state) {
    (void)state;
    float *first = NULL;
    double first_level = 0;
    for (int run = 0; run < 2; run++) {
        rig_open(MOUTHS "<group name='bed' looping='yes' gain_by='mouth 0:1 0.05:0.25'><file>level</file></group>");
        rig.block_frames = run ? 37 : 1024;
        const tocsin_emitter guard = tocsin_emitter_create(rig.engine, *AT(1, 0, 0));
        PLAY("bed");
        PLAY("noise.wav", .properties = "bus=narration fade_out=0.5", .emitter = guard, .frame = 4811);
        PLAY("tone.wav", .properties = "bus=narration", .emitter = guard, .frame = 5000, .pitch = 0.9F);
        rig_run(40000);
        const double level = mouth_of(guard);
        rig_run(96000);
        assert_level(0, 4800, RIG_LEVEL);
        assert_level(9600, 24000, RIG_LEVEL / 4);
        assert_level(90000, 96000, RIG_LEVEL);
        if (run) {
            assert_true(level == first_level);
            assert_same_samples(first, 0);
        } else {
            first_level = level;
            first = rig_take();
        }
    }
}

static void it_outlasts_a_reload_and_a_restore(void **state) {
    (void)state;
    static const char slow[] = "<parameter name='mouth' level_of='narration' per='emitter' release='2'/>"
                               "<group name='bed' looping='yes' gain_by='mouth 0:1 0.25:0'><file>level</file></group>";
    rig_open(slow);
    const tocsin_emitter guard = tocsin_emitter_create(rig.engine, *AT(1, 0, 0));
    PLAY("bed");
    PLAY("c.wav", .properties = "bus=narration");
    PLAY("a.wav", .properties = SPOKEN, .emitter = guard);
    rig_run(9600);
    const rig_state saved = rig_save();
    rig_reload(text_of("<parameter name='other'/><bus name='other'/>%s", slow));
    rig_run(19200);
    const double ducked_level = rig_left(19199), heard = mouth_of(whole_bus);
    assert_true(ducked_level < 0.7 * RIG_LEVEL && heard > 0.7 * RIG_C);

    rig_open(slow);
    rig_restore(saved);
    rig_run(9600);
    assert_near(rig_left(9599), ducked_level, 1e-3);
    assert_near(mouth_of(whole_bus), heard, 1e-3);
    assert_near(mouth_of(guard), RIG_A, 1e-3);
}

static void mistakes_are_told(void **state) {
    (void)state;
    rig_open(MOUTH);
    assert_int_equal(tocsin_set_parameter(rig.engine, whole_bus, "mouth", 1), TOCSIN_ERROR_ARGUMENT);
    rig_expect("the engine's to set");
    assert_int_equal(tocsin_define(rig.engine, "more", "<parameter name='jaw' level_of='naration'/>"),
                     TOCSIN_ERROR_DATA);
    rig_expect("did you mean \"narration\"?");
    assert_int_equal(tocsin_define(rig.engine, "more", "<parameter name='lip' level_of='music' default='1'/>"),
                     TOCSIN_ERROR_DATA);
    rig_expect("follows a level, so it cannot also have `default`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_is_the_rms_level_on_every_output),
        RIG_TEST(it_rises_and_falls_in_the_times_given),
        RIG_TEST(the_game_reads_it_as_heard),
        RIG_TEST(each_speaker_has_a_level_wherever_it_is),
        RIG_TEST(meters_are_used_again),
        RIG_TEST(a_curve_follows_it_alike_at_any_block_size),
        RIG_TEST(it_outlasts_a_reload_and_a_restore),
        RIG_TEST(mistakes_are_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
