/* A game's own types of effect, and the curves on any effect's settings. */
#include "support/command.h"
#include "support/rig.h"

#include "tocsin/audio_file.h"
#include "tocsin/bank.h"
#include "tocsin/scene.h"

/* ---- <trim> multiplies, and <stamp> puts the first sample of its second file in place of the sound ---- */

enum {
    LEVEL,
    SIGN,
    CORNER
};

static const tocsin_effect_setting trim_settings[] = {
    [LEVEL] = {.name = "level", .unit = TOCSIN_EFFECT_GAIN, .most = 1.9F, .initial = 0.5F},
    [SIGN] = {.name = "sign", .unit = TOCSIN_EFFECT_CHOICE, .choices = "plus minus broken keyed"},
    [CORNER] = {.name = "corner", .unit = TOCSIN_EFFECT_HERTZ, .least = 20, .most = 9000, .initial = 100},
};

typedef struct trim {
    const float *settings;
    uint32_t channels;
    float stamp;
} trim;

static int made, released;
static float last_corner_hz;

static size_t state_bytes(const tocsin_effect_desc *desc) {
    (void)desc;
    return sizeof(trim);
}

static tocsin_effect_activity init(void *state, const tocsin_effect_desc *desc) {
    made++;
    const bool has_file = desc->type->setting_count == 2 && desc->files[0].channels && desc->files[1].channels;
    *(trim *)state = (trim){desc->settings, desc->channels, has_file ? desc->files[1].planes[0][0] : 0};
    return TOCSIN_EFFECT_IDLE;
}

static void release(void *state) {
    (void)state;
    released++;
}

static tocsin_effect_activity run_trim(void *state, const tocsin_effect_block *block) {
    const trim *self = state;
    const int sign = (int)self->settings[SIGN];
    last_corner_hz = self->settings[CORNER];
    for (uint32_t c = 0; c < self->channels; c++)
        for (size_t i = 0; i < block->frames; i++)
            block->planes[c][i] *=
                self->settings[LEVEL] * (sign == 3 ? block->side[c][i] : (float[]){1, -1, NAN}[sign]);
    return TOCSIN_EFFECT_IDLE;
}

static tocsin_effect_activity run_stamp(void *state, const tocsin_effect_block *block) {
    for (size_t i = 0; i < block->frames; i++)
        block->planes[0][i] = ((const trim *)state)->stamp;
    return TOCSIN_EFFECT_IDLE;
}

static const tocsin_effect_preset trim_presets[] = {{"flip", (const float[]){1, 1, 100}}};
static const tocsin_effect_type trim_type = {.struct_bytes = sizeof trim_type,
                                             .name = "trim",
                                             .settings = trim_settings,
                                             .setting_count = COUNT(trim_settings),
                                             .presets = trim_presets,
                                             .preset_count = 1,
                                             .has_side_chain = true,
                                             .state_bytes = state_bytes,
                                             .init = init,
                                             .process = run_trim,
                                             .release = release};

static const tocsin_effect_setting stamp_settings[] = {{.name = "one", .unit = TOCSIN_EFFECT_FILE, .most = 1},
                                                       {.name = "two", .unit = TOCSIN_EFFECT_FILE, .most = 1}};
static const tocsin_effect_type stamp_type = {.struct_bytes = sizeof stamp_type,
                                              .name = "stamp",
                                              .settings = stamp_settings,
                                              .setting_count = 2,
                                              .state_bytes = state_bytes,
                                              .init = init,
                                              .process = run_stamp,
                                              .release = release};

static const tocsin_effect_type *const types[] = {&trim_type, &stamp_type};

#define ON_BUS(effect) "<parameter name='p' smoothing='0'/><bus name='effects'>" effect "</bus>"

static void open_with_types(const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.effect_types = types;
    desc.effect_type_count = COUNT(types);
    rig_open_with(desc, xml);
    PLAY("level.wav", .properties = "looping=yes");
}

/* What is heard once every change has arrived, as a share of the sound. */
static double settled(void) {
    rig_run(rig.frame + 4800);
    return rig_left(rig.frame - 1) / RIG_LEVEL;
}

static void set_p(float value) {
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "p", value));
}

/* ---- Plug-ins ---- */

static void a_plug_in_has_an_element_with_defaults_units_words_and_presets(void **state) {
    (void)state;
    made = released = 0;
    open_with_types(ON_BUS("<trim/>"));
    assert_near(settled(), 0.5, 1e-6);
    rig_reload(ON_BUS("<Trim name='mine' LEVEL='-20dB' sign='minus' corner='2kHz'/>"));
    assert_near(settled(), -0.1, 1e-6);
    assert_near(last_corner_hz, 2000, 0);
    assert_ok(tocsin_set_effect(rig.engine, "effects", "mine", "level=1.9 sign=plus"));
    assert_near(settled(), 1.9, 1e-6);
    assert_ok(tocsin_set_effect(rig.engine, "effects", "trim", "level=0.25 preset=flip"));
    assert_near(settled(), -0.25, 1e-6);
    assert_int_equal(made, 1);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_MONO, NULL));
    assert_true(settled() < -0.1);
    assert_ok(tocsin_set_effect(rig.engine, "effects", "trim", "sign=broken"));
    assert_near(settled(), 0, 0);
    rig_close();
    assert_true(made == 2 && released == 2);
}

static void a_plug_in_has_a_side_chain_and_files(void **state) {
    (void)state;
    open_with_types("<bus name='key' gain='1'/>" ON_BUS("<trim sign='keyed' level='1' side_chain='key'/>"));
    assert_near(settled(), 0, 0);
    PLAY("c.wav", .properties = "bus=key looping=yes");
    assert_near(settled(), RIG_C + RIG_C / RIG_LEVEL, 1e-6);
    open_with_types(ON_BUS("<stamp two='b' one='a.wav'/>"));
    rig_run(1000);
    assert_level(0, 1000, RIG_B);
}

static void a_mistake_gets_its_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<trim level='2'/>", ":2:7: error: level must be from 0 to 1.9, not 2"},
        {"<trim level='-6'/>", "did you mean \"-6dB\"?"},
        {"<trim levle='1'/>", ":2:7: error: <trim> has no property \"levle\"; did you mean \"level\"?"},
        {"<trim sign='mins'/>", "did you mean \"minus\"?"},
        {"<trim level='1' LEVEL='1'/>", "level is set twice"},
        {"<trim preset='flop'/>", "the trim has no preset \"flop\"; did you mean \"flip\"?"},
        {"<trim corner_by='p 0:10 1:100'/>", ":2:7: error: corner must be from 20 to 9000"},
        {"<trim level_by='q 0:0 1:1'/>", ":2:7: error: there is no <parameter> \"q\""},
        {"<trim level_by='distance 0:0 1:1'/>", "an effect has no place"},
        {"<trim sign_by='p 0:0 1:1'/>", "sign takes no curve"},
        {"<trim><cue/></trim>", "<trim> cannot hold <cue>"},
        {"<trimm/>", ":2:1: error: <bus> cannot hold <trimm>; did you mean \"trim\"?"},
        {"<chorous/>", "did you mean \"chorus\"?"},
        {"<group name='g'/>", "<bus> cannot hold <group>"},
        {"<stamp one='a'/>", "<stamp> needs `two`"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_with_types(ON_BUS(""));
        assert_int_equal(tocsin_define(rig.engine, "wrong", text_of("<bus name='b'>\n%s</bus>", cases[i][0])),
                         TOCSIN_ERROR_DATA);
        rig_expect(cases[i][1]);
        assert_near(settled(), 1, 1e-6);
    }
}

static void a_type_that_is_wrong_is_refused(void **state) {
    (void)state;
    static const char *const causes[] = {
        "struct_bytes",   "its name is taken",  "another element", "lower-case letter", "and `process`",
        "end with `_by`", "its `initial` must", "must be above 0", "its `choices`",     "greatest length"};
    for (size_t i = 0; i < COUNT(causes); i++) {
        tocsin_effect_type type = trim_type;
        tocsin_effect_setting setting = trim_settings[CORNER];
        type.settings = &setting;
        type.setting_count = 1;
        type.struct_bytes *= i != 0;
        type.name = i == 1 ? "reverb" : i == 2 ? "duck" : i == 3 ? "My Trim" : type.name;
        type.process = i == 4 ? NULL : type.process;
        setting.name = i == 5 ? "stand_by" : setting.name;
        setting.initial = i == 6 ? NAN : setting.initial;
        setting.least = i == 7 ? 0 : setting.least;
        setting.unit = i == 8 ? TOCSIN_EFFECT_CHOICE : i == 9 ? TOCSIN_EFFECT_FILE : setting.unit;
        static watcher watched;
        tocsin_engine_desc desc = rig_defaults();
        desc.context = watch(&watched);
        desc.effect_types = &(const tocsin_effect_type *){&type};
        desc.effect_type_count = 1;
        tocsin_engine *engine = NULL;
        assert_int_equal(tocsin_create(&desc, &engine), TOCSIN_ERROR_ARGUMENT);
        assert_contains(watched.text, causes[i]);
        assert_int_equal(watched.live_blocks, 0);
    }
}

static void note_row(void *text, const tocsin_explanation *row) {
    snprintf((char *)text + strlen(text), 100, "%s %s=%s;", row->origin_kind, row->name ? row->name : "", row->value);
}

static void a_program_without_the_plug_in_warns_and_loses_nothing(void **state) {
    (void)state;
    const char *folder = make_folder(), *out = make_folder();
    write_text(folder, "audio.xml",
               "<audio>" ON_BUS("\n<trim name='t' level_by='p 0:0.25 1:1' sign='minus'/><delay wet='0'/>") "</audio>");
    const outcome ran = RUN_TOCSIN("check", folder);
    assert_int_equal(ran.status, 0);
    assert_contains(ran.err, "audio.xml:2:1: warning: this program has no effect <trim>");
    assert_int_equal(RUN_TOCSIN("convert", folder, "-o", out).status, 0);

    /* A bank carries its types, even into an engine that was made without them. */
    tocsin_bank *empty = NULL, *bank = NULL;
    assert_ok(tocsin_bank_create(NULL, types, COUNT(types), &empty));
    assert_ok(tocsin_bank_load(NULL, empty, &(tocsin_source_desc){.path = out}, &bank));
    char text[2000] = "";
    assert_ok(tocsin_bank_explain(NULL, bank, "effects", note_row, text));
    assert_contains(text, "trim =;trim level_by=p 0:0.25 1:1;trim sign=minus;delay =;delay wet=0;");
    rig_open("");
    assert_ok(tocsin_set_bank(rig.engine, bank));
    tocsin_bank_release(empty);
    tocsin_bank_release(bank);
    assert_ok(tocsin_load(rig.engine, rig_folder()));
    PLAY("level.wav", .properties = "looping=yes");
    assert_near(settled(), -0.25, 1e-6);
}

/* ---- Curves ---- */

static void a_setting_follows_its_curve_from_the_first_frame_and_through_changes(void **state) {
    (void)state;
    open_with_types(ON_BUS("<trim level_by='p 0:-40dB 1:0dB' corner_by='p 0:100 1:400'/>"));
    set_p(0.5F);
    rig_run(1000);
    assert_level(0, 1000, 0.1 * RIG_LEVEL);
    assert_near(last_corner_hz, 200, 0.01);

    /* The curve holds over the game's value, which comes back when the curve goes. */
    assert_ok(tocsin_set_effect(rig.engine, "effects", "trim", "level=0.75 sign=minus"));
    assert_near(settled(), -0.1, 1e-6);
    assert_near(rig_peak(1000, rig.frame), 0.1 * RIG_LEVEL, 1e-6);
    rig_reload(ON_BUS("<trim level_by='p 0:0 1:1'/>"));
    assert_near(settled(), -0.5, 1e-6);
    rig_reload(ON_BUS("<trim level_by='none'/>"));
    assert_near(settled(), -0.75, 1e-6);
    rig_reload(ON_BUS("<trim level_by='p 0:0 1:0.5'/>"));
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_5_1, NULL));
    assert_near(settled(), -0.25, 1e-6);
}

static void a_built_in_effect_glides_along_its_curve_and_is_restored(void **state) {
    (void)state;
    open_with_types(ON_BUS("<equaliser shape='low_shelf' gain_by='p 0:0 1:-20'/>"
                           "<convolution file='a' wet='0' dry_by='p 0:1 1:0.5'/>"));
    assert_near(settled(), 1, 1e-4);
    for (int step = 1; step <= 20; step++) {
        set_p((float)step / 20);
        rig_run(rig.frame + 800);
    }
    assert_near(settled(), 0.05, 1e-4);
    assert_near(rig_step(1000, rig.frame), 0, 1e-4);

    const void *saved = NULL;
    size_t bytes = 0;
    assert_ok(tocsin_save_state(rig.engine, &saved, &bytes));
    set_p(0);
    assert_near(settled(), 1, 1e-4);
    assert_ok(tocsin_restore_state(rig.engine, saved, bytes));
    assert_near(settled(), 0.05, 1e-4);
}

static void a_setting_follows_another_buss_level(void **state) {
    (void)state;
    open_with_types("<parameter name='speech' level_of='narration'/>" ON_BUS("<trim level_by='speech 0:1 0.1:0'/>"));
    assert_near(settled(), 1, 1e-6);
    PLAY("c.wav", .properties = "bus=narration looping=yes");
    settled();
    assert_near(settled(), RIG_C / RIG_LEVEL, 1e-6);
}

static void check_warns_of_a_value_that_a_curve_replaces(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_text(folder, "audio.xml", "<audio>" ON_BUS("\n<reverb wet='1' wet_by='p 0:0 1:1'/>") "</audio>");
    assert_contains(RUN_TOCSIN("check", folder).err, ":2:9: warning: wet does nothing, since wet_by takes its place");
}

static void a_recording_with_curves_and_a_response_replays_exactly(void **state) {
    (void)state;
    char scene[512], wav[512];
    snprintf(scene, sizeof scene, "%s/game.scene", make_folder());
    snprintf(wav, sizeof wav, "%s/out.wav", make_folder());
    rig_open_recording(rig_defaults(),
                       ON_BUS("<distortion drive_by='p 0:0 1:30'/><convolution file='count' wet_by='p 0:0 1:0.01'/>"),
                       scene);
    PLAY("noise.wav");
    for (int step = 1; step <= 10; step++) {
        set_p((float)step / 10);
        rig_run(rig.frame + 1600);
    }
    float *heard = rig_take(), replayed[2 * 16000];
    assert_int_equal(RUN_TOCSIN("render", scene, "-o", wav).status, 0);
    tocsin_audio_file *file = NULL;
    assert_ok(tocsin_audio_file_open(NULL, wav, &file));
    assert_int_equal(tocsin_audio_file_read(file, 0, replayed, 16000), 16000);
    tocsin_audio_file_close(file);
    assert_memory_equal(heard, replayed, sizeof replayed);
    assert_true(heard[30000] != 0);
    free(heard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_plug_in_has_an_element_with_defaults_units_words_and_presets),
        RIG_TEST(a_plug_in_has_a_side_chain_and_files),
        RIG_TEST(a_mistake_gets_its_line_and_cause),
        RIG_TEST(a_type_that_is_wrong_is_refused),
        RIG_TEST(a_program_without_the_plug_in_warns_and_loses_nothing),
        RIG_TEST(a_setting_follows_its_curve_from_the_first_frame_and_through_changes),
        RIG_TEST(a_built_in_effect_glides_along_its_curve_and_is_restored),
        RIG_TEST(a_setting_follows_another_buss_level),
        RIG_TEST(check_warns_of_a_value_that_a_curve_replaces),
        RIG_TEST(a_recording_with_curves_and_a_response_replays_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
