/* Parameters, filters, ducking, snapshots, captions and languages. */
#include "support/rig.h"

static double tone_at_8_khz(int64_t frame) {
    return RIG_LEVEL * sin(2 * PI * (double)frame / 6);
}

static int write_files(void **state) {
    (void)state;
    rig_write("high.wav", 48000, 48000, tone_at_8_khz);
    return 0;
}

/* Of a sine, over its last 4,800 frames, against RIG_LEVEL. */
static double heard_db(void) {
    double power = 0;
    for (int64_t frame = rig.frame - 4800; frame < rig.frame; frame++)
        power += pow(rig_left(frame) / RIG_LEVEL, 2) / 2400;
    return 10 * log10(power);
}

static void set(tocsin_emitter emitter, const char *name, float value) {
    assert_ok(tocsin_set_parameter(rig.engine, emitter, name, value));
}

static const tocsin_emitter everywhere = {0};

static void a_parameter_drives_gain_through_a_curve_with_smoothing(void **state) {
    (void)state;
    rig_open("<parameter name='p' default='5' smoothing='0.5'/>"
             "<group name='g' looping='yes' gain_by='p 0:0 10:0.5 20:1'><file>level</file></group>");
    PLAY("g");
    rig_run(4800);
    set(everywhere, "p", 15);
    rig_run(40000);
    assert_level(0, 4800, RIG_LEVEL / 4);
    assert_near(rig_left(4896 + 12000), RIG_LEVEL / 2, 1e-3);
    assert_level(30000, 40000, RIG_LEVEL * 0.75);
    assert_true(rig_step(0, 40000) < RIG_LEVEL / 40000);
}

static void an_emitters_value_goes_over_the_global_one(void **state) {
    (void)state;
    rig_open("<parameter name='revs'/><group name='g' pitch_by='revs 0:1 1:2'><file>tone</file></group>");
    const tocsin_emitter car = tocsin_emitter_create(rig.engine, *AT(-1, 0, 0));
    set(everywhere, "revs", 1);
    set(car, "revs", 0.5F);
    PLAY("g", .emitter = car);
    rig_run(33000);
    PLAY("g");
    rig_run(50000);
    assert_near(rig_frequency_hz(0, 32000), 1500, 0.1);
    assert_near(rig_frequency_hz(34000, 50000), 2000, 0.1);
}

static void layers_blend_along_a_parameter_and_stay_locked(void **state) {
    (void)state;
    rig_open("<parameter name='p' smoothing='0.01'/><group name='g' looping='yes'>"
             "<layer gain_by='p 0:1 1:0'><file>noise</file></layer>"
             "<layer gain_by='p 0:0 1:1'><file>inverse</file></layer></group>");
    PLAY("g");
    const float values[] = {0, 0.5F, 1};
    for (size_t i = 0; i < COUNT(values); i++) {
        set(everywhere, "p", values[i]);
        rig_run(rig.frame + 5000);
        for (int64_t frame = rig.frame - 1000; frame < rig.frame; frame++)
            assert_near(rig_left(frame), rig_noise(frame) * (1 - 2 * values[i]), 1e-6);
    }
}

static void a_hundred_hits_swell_one_loop(void **state) {
    (void)state;
    rig_open("<parameter name='hits' instances='sword' smoothing='0.01'/>"
             "<group name='sword' limit='2' when_full='drop'><file>silence</file></group>"
             "<group name='crowd' looping='yes' gain_by='hits 0:0 200:1'><file>level</file></group>");
    PLAY("crowd");
    rig_run(1000);
    for (int i = 0; i < 100; i++)
        PLAY("sword");
    rig_run(10000);
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 3);
    rig_run(60000);
    assert_level(0, 1000, 0);
    assert_level(5000, 48000, RIG_LEVEL / 2);
    assert_level(55000, 60000, 0);
}

static void filters_follow_their_properties_distance_and_occlusion(void **state) {
    (void)state;
    const struct {
        const char *file, *properties;
        float occlusion;
        double db;
    } cases[] = {
        {"tone.wav", "low_pass=1000", 0, -3.01},
        {"tone.wav", "high_pass=1000", 0, -3.01},
        {"high.wav", "high_pass=100", 0, 0},
        {"high.wav", "low_pass=1000", 0, -37.8},
        {"tone.wav", "low_pass_by=\"distance 0:4000 20:250\"", 0, -3.01},
        {"tone.wav", "high_pass_by=\"distance 0:20 10:1000\"", 0, -3.01},
        {"tone.wav", "occluded_gain=0.5 occluded_low_pass=1000", 1, -9.03},
        {"tone.wav", "occluded_gain=0 occluded_low_pass=20000", 0.5F, -6.02},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open("");
        const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(-10, 0, 0));
        PLAY(cases[i].file, .emitter = emitter, .properties = text_of("rolloff=0 %s", cases[i].properties));
        rig_run(2000);
        set(emitter, "occlusion", cases[i].occlusion);
        rig_run(20000);
        assert_near(heard_db(), cases[i].db, 0.1);
        assert_true(*cases[i].file == 'h' || rig_step(0, 20000) < RIG_LEVEL * 2 * PI / 48 * 1.05);
    }
}

static void a_send_has_its_level_and_its_curve(void **state) {
    (void)state;
    rig_open("<parameter name='p' default='1'/><bus name='side' gain='0.5'/>"
             "<group name='g' send='side:0.5' send_by='p 0:0 1:1'><file>level</file></group>");
    PLAY("g");
    rig_run(4800);
    set(everywhere, "p", 0);
    rig_run(20000);
    assert_level(0, 4800, RIG_LEVEL * 1.25);
    assert_level(12000, 20000, RIG_LEVEL);
}

static void narration_ducks_music_while_it_sounds(void **state) {
    (void)state;
    rig_open("<bus name='narration'><duck bus='music' gain='0.25' attack='0.1' release='0.2'/></bus>");
    PLAY("level.wav", .properties = "bus=music looping=yes");
    rig_run(4704);
    PLAY("silence.wav", .properties = "class=narration");
    rig_run(70000);
    assert_level(0, 4800, RIG_LEVEL);
    assert_near(rig_left(7200), RIG_LEVEL * 0.625, 1e-5);
    assert_level(9600, 52800, RIG_LEVEL / 4);
    assert_near(rig_left(52800 + 4800), RIG_LEVEL * 0.625, RIG_LEVEL * 0.07);
    assert_level(63300, 70000, RIG_LEVEL);
}

static void snapshots_blend_in_and_out_by_priority(void **state) {
    (void)state;
    rig_open(
        "<snapshot name='paused' priority='2' fade_in='0.1'><set bus='effects' gain='0.1'/></snapshot>"
        "<snapshot name='menu' priority='1' fade_in='0.1' fade_out='0.2'><set bus='effects' gain='0.5'/></snapshot>");
    PLAY("level.wav", .properties = "looping=yes");
    const struct {
        const char *name;
        float weight;
        double gain;
    } steps[] = {{"paused", 1, 0.1}, {"menu", 1, 0.1}, {"paused", 0.5F, 0.3}, {"paused", 0, 0.5}, {"menu", 0, 1}};
    rig_run(800);
    for (size_t i = 0; i < COUNT(steps); i++) {
        assert_ok(tocsin_set_snapshot(rig.engine, steps[i].name, steps[i].weight));
        rig_run(rig.frame + 12000);
        assert_level(rig.frame - 1000, rig.frame, RIG_LEVEL * steps[i].gain);
    }
    assert_near(rig_left(rig.frame - 12000 + 96 + 4800), RIG_LEVEL * 0.75, 1e-4);
    assert_true(rig_step(0, rig.frame) < RIG_LEVEL / 4000);
    assert_int_equal(tocsin_set_snapshot(rig.engine, "pasued", 1), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("did you mean \"paused\"?");
}

static void a_snapshot_sets_filters_and_sends(void **state) {
    (void)state;
    rig_open("<bus name='side'/><bus name='effects' send='side:0'/>"
             "<snapshot name='underwater'><set bus='effects' low_pass='1000' send='side:1'/></snapshot>");
    PLAY("tone.wav");
    rig_run(4800);
    assert_near(heard_db(), 0, 0.01);
    assert_ok(tocsin_set_snapshot(rig.engine, "underwater", 1));
    rig_run(30000);
    assert_near(heard_db(), 6.02 - 3.01, 0.05);
}

static const char speech[] =
    "<group name='line'>"
    "  <file>a <caption speaker='Guard'>Halt!</caption><caption when='language=de'>Stehen bleiben!</caption></file>"
    "  <file when='language=pt'>b <caption>Alto!</caption></file><file when='language=fr'>c</file></group>"
    "<group name='speech'><file>level</file>"
    "  <caption speaker='Guard' at='0.25'>Who goes &lt;there&gt;?</caption>"
    "  <caption at='0.5' length='0.125'>[a door creaks]</caption></group>";

static void captions_come_with_their_time_speaker_and_direction(void **state) {
    (void)state;
    rig_open(speech);
    PLAY("speech", .position = AT(3, 0, -4));
    rig_run(12800);
    const tocsin_event *first = rig_event(TOCSIN_EVENT_CAPTION, 0);
    assert_string_equal(first->text, "Who goes <there>?");
    assert_string_equal(first->speaker, "Guard");
    assert_true(first->frame == 12000 && first->frames == 12000);
    assert_near(first->direction.x, 0.6, 1e-6);
    rig_run(50000);
    assert_int_equal(rig_events(TOCSIN_EVENT_CAPTION), 2);
    assert_int_equal(rig_event(TOCSIN_EVENT_CAPTION, 1)->frame, 24000);
    assert_int_equal(rig_event(TOCSIN_EVENT_CAPTION, 1)->frames, 6000);
}

static void files_and_captions_go_by_language_with_a_fallback(void **state) {
    (void)state;
    const struct {
        const char *files, *captions, *text;
        double level;
    } cases[] = {{"", NULL, "Halt!", RIG_A},
                 {"pt-BR", NULL, "Alto!", RIG_B},
                 {"ja pt fr", NULL, "Alto!", RIG_B},
                 {"ja", NULL, "Halt!", RIG_A},
                 {"en", "de", "Stehen bleiben!", RIG_A}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open(speech);
        assert_ok(tocsin_set_language(rig.engine, cases[i].files, cases[i].captions));
        PLAY("line");
        rig_run(6000);
        assert_level(0, 4800, cases[i].level);
        assert_int_equal(rig_events(TOCSIN_EVENT_CAPTION), 1);
        assert_string_equal(rig_event(TOCSIN_EVENT_CAPTION, 0)->text, cases[i].text);
    }
}

#define STRONG_NIGHT "<bus name='master'><night_mode threshold='-28' ratio='4' makeup='12'/></bus>"

static void night_mode_narrows_the_range(void **state) {
    (void)state;
    double ranges_db[2];
    for (int night = 0; night < 2; night++) {
        rig_open(STRONG_NIGHT);
        assert_ok(tocsin_set_night_mode(rig.engine, night));
        PLAY("tone.wav", .gain = 0.04F);
        rig_run(48000);
        const double quiet_db = heard_db();
        PLAY("tone.wav", .gain = 3.6F, .properties = "max_gain=4");
        rig_run(96000);
        ranges_db[night] = heard_db() - quiet_db;
        assert_true(!night || quiet_db > -20);
    }
    assert_near(ranges_db[0], 39.08, 0.05);
    assert_true(ranges_db[1] < 22);
}

static void with_no_language_set_the_first_that_is_written_plays(void **state) {
    (void)state;
    rig_open("<group name='g'><file when='language=en'>a</file><file when='language=de'>b</file></group>");
    PLAY("g");
    rig_run(1000);
    assert_level(0, 1000, RIG_A);
}

static void at_night_a_sudden_bang_does_not_overshoot(void **state) {
    (void)state;
    const float gains[] = {1, 2, 4};
    for (size_t i = 0; i < COUNT(gains); i++) {
        rig_open(STRONG_NIGHT);
        assert_ok(tocsin_set_night_mode(rig.engine, true));
        PLAY("noise.wav", .gain = gains[i], .frame = 4000, .properties = "max_gain=4");
        rig_run(9000);
        assert_near(20 * log10(rig_peak(0, 9000)), -9 + 5 * log10(gains[i] / 4.0), 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_parameter_drives_gain_through_a_curve_with_smoothing),
        RIG_TEST(an_emitters_value_goes_over_the_global_one),
        RIG_TEST(layers_blend_along_a_parameter_and_stay_locked),
        RIG_TEST(a_hundred_hits_swell_one_loop),
        RIG_TEST(filters_follow_their_properties_distance_and_occlusion),
        RIG_TEST(a_send_has_its_level_and_its_curve),
        RIG_TEST(narration_ducks_music_while_it_sounds),
        RIG_TEST(snapshots_blend_in_and_out_by_priority),
        RIG_TEST(a_snapshot_sets_filters_and_sends),
        RIG_TEST(captions_come_with_their_time_speaker_and_direction),
        RIG_TEST(files_and_captions_go_by_language_with_a_fallback),
        RIG_TEST(night_mode_narrows_the_range),
        RIG_TEST(with_no_language_set_the_first_that_is_written_plays),
        RIG_TEST(at_night_a_sudden_bang_does_not_overshoot),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
