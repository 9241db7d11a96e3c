/* Buses and single sends that follow curves. */
#include "support/rig.h"

#include "tocsin/bank.h"

/* A send to `near` is heard at its level, and one to `far` at a sixteenth of it. */
#define RETURNS "<parameter name='x' smoothing='0'/><bus name='near'/><bus name='far' gain='0.0625'/>"

static void set_x(float value) {
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "x", value));
}

/* Of level.wav, once the glides are over. */
static double settled_gain(void) {
    rig_run(rig.frame + 4800);
    return rig_left(rig.frame - 1) / RIG_LEVEL;
}

static void a_bus_follows_a_parameter_from_the_first_sample_and_with_no_steps(void **state) {
    (void)state;
    float *first = NULL;
    for (int run = 0; run < 2; run++) {
        rig_open(RETURNS "<bus name='effects' gain='0.5' gain_by='x 0:0 1:1'/>");
        rig.block_frames = run ? 61 : 512;
        rig_run(1600);
        set_x(0.25F);
        PLAY("level.wav", .properties = "looping=yes");
        rig_run(4800);
        assert_level(1696, 4800, RIG_LEVEL / 8);
        for (int step = 1; step <= 30; step++) {
            set_x(0.25F + (float)step / 40);
            rig_run(rig.frame + 800);
        }
        assert_near(settled_gain(), 0.5, 1e-6);
        assert_true(rig_step(4800, rig.frame) < 1.3 * RIG_LEVEL * 0.375 / 24000);
        if (run)
            assert_same_samples(first, 0);
        else
            first = rig_take();
    }
}

static void its_filters_follow_too(void **state) {
    (void)state;
    rig_open(RETURNS "<bus name='effects' low_pass_by='x 0:20000 2:50' high_pass_by='x -1:1000 0:10'/>");
    PLAY("tone.wav", .properties = "looping=yes");
    static const double expected[][2] = {{0, 1}, {1, 0.707}, {2, 0.0025}, {-1, 0.707}};
    for (size_t i = 0; i < COUNT(expected); i++) {
        set_x((float)expected[i][0]);
        rig_run(rig.frame + 9600);
        assert_near(rig_peak(rig.frame - 960, rig.frame) / RIG_LEVEL, expected[i][1], 0.01);
    }
    /* No more than the tone's own slope. */
    assert_true(rig_step(1, rig.frame) < 0.15 * RIG_LEVEL);
}

static void a_bus_follows_the_level_of_another(void **state) {
    (void)state;
    rig_open("<parameter name='speech' level_of='narration'/>"
             "<bus name='music' gain_by='speech -40dB:0dB -20dB:-20dB'/>");
    PLAY("level.wav", .properties = "looping=yes bus=music");
    assert_near(settled_gain(), 1, 0);
    /* It is at -30.1 dB. */
    PLAY("a.wav", .properties = "looping=yes bus=narration");
    rig_run(24000);
    assert_near(rig_left(23999), RIG_A + RIG_LEVEL * 0.01 / RIG_A, 1e-5);
}

static void each_send_of_a_bus_has_its_own_curve_over_the_snapshots(void **state) {
    (void)state;
    static const char xml[] =
        RETURNS "<bus name='effects' send='far:0.5' send_by='x 1:1 2:2'>"
                "<send bus='near' gain='0.5' gain_by='x 0:0 1:1'/><send bus='far' gain_by='x 0:1 1:0'/></bus>"
                "<snapshot name='wet' fade_in='0.01'><set bus='effects' send='near:1'/></snapshot>";
    rig_open(xml);
    PLAY("level.wav", .properties = "looping=yes");
    assert_near(settled_gain(), 1 + 0.5 / 16, 1e-6);
    set_x(2);
    assert_near(settled_gain(), 2, 1e-6);
    set_x(0.5F);
    assert_ok(tocsin_set_snapshot(rig.engine, "wet", 1));
    assert_near(settled_gain(), 1.5 + 0.25 / 16, 1e-6);

    const rig_state saved = rig_save();
    rig_open(xml);
    rig_restore(saved);
    rig_run(4800);
    assert_level(400, 4800, RIG_LEVEL * (1.5 + 0.25 / 16));
    rig_reload(text_of("<parameter name='first'/>%s", xml));
    assert_near(settled_gain(), 1.5 + 0.25 / 16, 1e-6);
    rig_reload(RETURNS);
    assert_near(settled_gain(), 1, 0);
}

static const char cascade[] =
    RETURNS "<class name='wet' looping='yes'><send bus='near' gain='0.5' gain_by='x 0:0 1:1'/></class>"
            "<group name='inherits' class='wet'><file>level</file></group>"
            "<group name='adds' class='wet' send_by='x 0:2'><send bus='far'/><file>level</file></group>"
            "<group name='changes' class='wet'><layer><send bus='near' gain='2'/><file>level</file></layer></group>"
            "<group name='flat' class='wet'><send bus='near' gain_by='none'/><file>level</file></group>"
            "<group name='replaces' class='wet' send='far'><send bus='near' gain='0.125'/><file>level</file></group>"
            "<group name='plain' looping='yes'><file>level</file></group>"
            "<group name='hands_on'><layer play='plain'><send bus='far' gain_by='x 0:0 1:1'/></layer></group>";

static void the_sends_of_a_sound_cascade_one_by_one(void **state) {
    (void)state;
    static const struct {
        const char *name, *properties;
        double gain;
    } cases[] = {{"inherits", "", 1.25},       {"adds", "", 1.625},
                 {"changes", "", 2},           {"flat", "", 1.5},
                 {"replaces", "", 1.1875},     {"hands_on", "", 1.03125},
                 {"plain", "class=wet", 1.25}, {"inherits", "send=near", 2}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open(cascade);
        set_x(0.5F);
        PLAY(cases[i].name, .properties = cases[i].properties);
        rig_run(1600);
        assert_level(0, 1600, RIG_LEVEL * cases[i].gain);
    }
}

static void a_send_follows_its_emitter(void **state) {
    (void)state;
    rig_open(RETURNS "<group name='shot' looping='yes' distance_model='none' pan_law='balance'>"
                     "<send bus='near' gain_by='distance 0:0 10:1'/><send bus='far' gain_by='x 0:0 1:1'/>"
                     "<file>level</file></group>");
    const tocsin_emitter gun = tocsin_emitter_create(rig.engine, *AT(0, 0, -5));
    PLAY("shot", .emitter = gun);
    assert_near(settled_gain(), 1.5, 1e-6);
    tocsin_emitter_move(rig.engine, gun, *AT(0, 0, -10));
    assert_ok(tocsin_set_parameter(rig.engine, gun, "x", 1));
    assert_near(settled_gain(), 2.0625, 1e-6);
    assert_true(rig_step(1, rig.frame) < RIG_LEVEL / 1000);
}

static void note_send(void *user, const tocsin_explanation *row) {
    *(int *)user += row->name && strcmp(row->origin_kind, "send") == 0;
}

static void explain_shows_the_inherited_ones(void **state) {
    (void)state;
    rig_open(cascade);
    int adds = 0, replaces = 0;
    assert_ok(tocsin_bank_explain(NULL, tocsin_get_bank(rig.engine), "adds", note_send, &adds));
    assert_ok(tocsin_bank_explain(NULL, tocsin_get_bank(rig.engine), "replaces", note_send, &replaces));
    assert_int_equal(adds, 4);
    assert_int_equal(replaces, 2);
}

static void mistakes_are_told(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<bus name='a'><send/></bus>", "<send> needs `bus`"},
        {"<class name='a'><send bus='neer'/></class>", "did you mean \"near\"?"},
        {"<bus name='a' gain_by='distance 0:1 9:0'/>", "cannot follow \"distance\""},
        {"<bus name='a'><send bus='a'/></bus>", "would make a loop"},
        {"<class name='a' send='near far music movie'><send bus='sound'/></class>", "at most 4 sends"},
        {"<snapshot name='a'><set bus='far' gain_by='x 0:1'/></snapshot>", "takes no curve"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open(RETURNS);
        assert_int_equal(tocsin_define(rig.engine, "more", cases[i][0]), TOCSIN_ERROR_DATA);
        rig_expect(cases[i][1]);
    }
}

static void check_finds_what_defeats_itself(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<bus name='effects' gain_by='all 0:1 1:0'/>", "the loop may pump"},
        {"<parameter name='tune' level_of='music'/><bus name='music' gain_by='speech 0:1 1:0'/>"
         "<bus name='narration' gain_by='tune 0:1 1:0'/>",
         "the loop may pump"},
        {"<group name='a' gain_by='all 0:1 1:0'><file>a</file></group>", "the loop may pump"},
        {"<bus name='music' gain_by='speech -40:1 -20:0'/>", "write the point as -40dB"},
        {"<bus name='music' send_by='speech 0:1'/>", "has send_by, but no send"},
        {"<parameter name='a' release='1'/>", "release does nothing without level_of"},
        {"<group name='a' centre='1' pan='0.5'><file>a</file></group>", "pan does nothing"},
        {"<bus name='hall'/><bus name='narration'><send bus='hall' gain_by='speech 0:1 1:0'/></bus>", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open("<parameter name='all' level_of='master'/><parameter name='speech' level_of='narration'/>");
        assert_ok(tocsin_define(rig.engine, "more", cases[i][0]));
        assert_ok(tocsin_bank_check(&tocsin_get_desc(rig.engine)->context, tocsin_get_bank(rig.engine), NULL, NULL));
        if (cases[i][1])
            rig_expect(cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_bus_follows_a_parameter_from_the_first_sample_and_with_no_steps),
        RIG_TEST(its_filters_follow_too),
        RIG_TEST(a_bus_follows_the_level_of_another),
        RIG_TEST(each_send_of_a_bus_has_its_own_curve_over_the_snapshots),
        RIG_TEST(the_sends_of_a_sound_cascade_one_by_one),
        RIG_TEST(a_send_follows_its_emitter),
        RIG_TEST(explain_shows_the_inherited_ones),
        RIG_TEST(mistakes_are_told),
        RIG_TEST(check_finds_what_defeats_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
