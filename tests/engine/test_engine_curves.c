/* `NAME_by`: how points are joined, which curve holds, and every number of a sound under one. */
#include "engine/variants.h"

#define PARAMETER "<parameter name='p' smoothing='0'/>"

static void set(float value) {
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "p", value));
}

static void open_with_p(const char *xml) {
    rig_open(text_of(PARAMETER "%s", xml));
}

static void change(tocsin_sound sound, const char *properties) {
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), properties));
}

static void save_and_restore(const char *xml) {
    const rig_state saved = rig_save();
    open_with_p(xml);
    rig_restore(saved);
}

/* ---- Joins ---- */

static void points_are_joined_in_their_units(void **state) {
    (void)state;
    static const struct {
        const char *curve;
        float at;
        double gain;
    } cases[] = {
        {"p 0:-40dB 1:0dB", 0.5F, 0.1},
        {"p 0:-40dB 1:0dB", 0.25F, 0.0316228},
        {"p 0:-40dB 1:0dB", -1, 0.01},
        {"p 0:-2000dB 1:0dB", 0, 0},
        {"p 0:0.01 1:1", 0.5F, 0.505},
        {"p linear 0:-40dB 1:0dB", 0.5F, 0.505},
        {"p 0:0 1:0dB", 0.5F, 0.5},
        {"p power 0:0 1:1", 0.5F, 0.7071068},
        {"p power 0:1 1:0", 1.0F / 3, 0.8660254},
        {"p power 0:-200dB 1:-6.0206dB", 0.5F, 0.3535534},
        {"p 0:-12.0412dB 1:0dB; p power 0:0 1:1", 0.5F, 0.3535534},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_with_p(text_of("<group name='g' gain_by='%s'><file>level</file></group>", cases[i].curve));
        set(cases[i].at);
        PLAY("g");
        rig_run(1000);
        assert_level(0, 1000, RIG_LEVEL * cases[i].gain);
    }
    open_with_p("<group name='g' pitch_by='p 0:-12st 1:12st'><file>tone</file></group>");
    set(0.75F);
    PLAY("g");
    rig_run(24000);
    assert_near(rig_frequency_hz(0, 24000), 1000 * sqrt(2), 0.1);
}

/* ---- Any number ---- */

/* What a curve gives half-way must sound as that plain value does. */
static const struct {
    const char *name, *ends[2], *middle, *others;
    bool is_placed;
} followed[] = {
    {"near", {"1", "3"}, "2", "", true},
    {"far", {"2", "4"}, "3", "", true},
    {"rolloff", {"0", "4"}, "2", "", true},
    {"spread", {"0", "20"}, "10", "", true},
    {"pan_width", {"0", "1"}, "0.5", "", true},
    {"min_gain", {"0", "1"}, "0.5", "", true},
    {"max_gain", {"-40dB", "0dB"}, "-20dB", "", true},
    {"cone_inner_angle", {"0", "100"}, "50", "direction='0 0 1' cone_outer_gain='0'", true},
    {"cone_outer_angle", {"100", "300"}, "200", "direction='0 0 1' cone_outer_gain='0' cone_inner_angle='0'", true},
    {"cone_outer_gain", {"0", "0.5"}, "0.25", "direction='0 0 1' cone_inner_angle='0' cone_outer_angle='9'", true},
    {"occluded_gain", {"0", "0.5"}, "0.25", "", true},
    {"occluded_low_pass", {"500", "8kHz"}, "2000", "", true},
    {"pan", {"-1", "0"}, "-0.5", "", false},
};

static void start_tone(const char *attributes, bool is_placed) {
    open_with_p(text_of("<group name='g' looping='yes' %s><file>tone</file></group>", attributes));
    const tocsin_emitter emitter = is_placed ? tocsin_emitter_create(rig.engine, *AT(3, 0, -4)) : (tocsin_emitter){0};
    if (strstr(attributes, "occluded"))
        assert_ok(tocsin_set_parameter(rig.engine, emitter, "occlusion", 1));
    PLAY("g", .emitter = emitter);
}

static double levels_of_last_cycles(void) {
    double sum = 0;
    for (int64_t frame = rig.frame - 480; frame < rig.frame; frame++)
        sum += pow(rig_left(frame), 2) + 3 * pow(rig_right(frame), 2);
    return sqrt(sum / 480);
}

static void a_number_that_can_change_follows_its_parameter(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(followed); i++) {
        start_tone(text_of("%s='%s' %s", followed[i].name, followed[i].middle, followed[i].others),
                   followed[i].is_placed);
        rig_run(4800);
        const double wanted = levels_of_last_cycles();
        start_tone(text_of("%s_by='p 0:%s 1:%s' %s", followed[i].name, followed[i].ends[0], followed[i].ends[1],
                           followed[i].others),
                   followed[i].is_placed);
        rig_run(4800);
        assert_true(fabs(levels_of_last_cycles() - wanted) > wanted / 100);
        set(0.5F);
        rig_run(14400);
        assert_near(levels_of_last_cycles(), wanted, 1e-5);
        /* It glides: the tone's own steps are at most this. */
        assert_true(rig_step(4000, 14400) < RIG_LEVEL * 2 * PI / 48 * 1.05);
    }
}

static void centre_and_lfe_follow_too(void **state) {
    (void)state;
    for (int is_placed = 0; is_placed < 2; is_placed++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.output = TOCSIN_OUTPUT_5_1;
        double wanted[6];
        for (int is_curved = 0; is_curved < 2; is_curved++) {
            rig_open_with(desc, PARAMETER);
            PLAY("level.wav", .position = is_placed ? AT(-1, 0, 0) : NULL,
                 .properties = is_curved ? "centre_by='p 0:0 1:1' lfe_by='p 0:-40dB 1:0dB'" : "centre=0.5 lfe=-20dB");
            rig_run(4800);
            assert_int_equal(rig_sample(4000, 2) > 0.01, !is_curved);
            set(0.5F);
            rig_run(14400);
            for (uint32_t channel = 0; channel < 6; channel++) {
                if (is_curved)
                    assert_near(rig_sample(14000, channel), wanted[channel], 1e-6);
                wanted[channel] = rig_sample(14000, channel);
            }
            assert_true(wanted[3] > 0.01);
        }
    }
}

static void priority_follows_in_the_budget_and_in_a_limit(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    rig_open_with(desc, PARAMETER "<group name='g' looping='yes' priority_by='p 0:10 1:90'><file>a</file></group>");
    PLAY("g");
    PLAY("c.wav", .properties = "looping=yes");
    rig_run(4800);
    set(1);
    rig_run(14400);
    assert_level(2000, 4800, RIG_C);
    assert_level(12000, 14400, RIG_A);

    open_with_p("<group name='g' limit='1' priority_by='distance 0:90 100:10'><file>level</file></group>");
    PLAY("g", .position = AT(20, 0, 0));
    assert_int_equal(PLAY("g", .position = AT(30, 0, 0)).id, 0);
    assert_int_not_equal(PLAY("g", .position = AT(10, 0, 0)).id, 0);
}

/* The same for those that act at a start. `p` moves on once each has begun, which must change nothing. */
static const struct {
    const char *name, *ends[2], *middle, *others;
} read_at_start[] = {
    {"delay", {"0", "200ms"}, "0.1", ""},
    {"fade_in", {"0", "0.5"}, "0.25", ""},
    {"fade_out", {"0", "0.5"}, "0.25", ""},
    {"trim_start", {"0f", "2000f"}, "1000f", ""},
    {"trim_end", {"0.125", "0.375"}, "0.25", ""},
    {"loop_start", {"0", "0.5"}, "0.25", "looping='yes'"},
    {"loop_end", {"1000f", "3000f"}, "2000f", "looping='yes'"},
    {"loops", {"1", "3"}, "2", ""},
    {"offset", {"0", "0.25"}, "0.125", ""},
};

static void render_with_changes(const char *xml, int change_kind) {
    open_with_p(xml);
    set(0.5F);
    const tocsin_sound sound = PLAY("g");
    rig_run(800);
    set(1);
    rig_run(8000);
    if (change_kind == 1)
        rig_reload(text_of(PARAMETER "%s<group name='other'/>", xml));
    if (change_kind == 2)
        change(sound, "bus=music");
    if (change_kind == 3)
        assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0.01, TOCSIN_NOW));
    if (change_kind == 4)
        save_and_restore(xml);
    rig_run(rig.frame + SECOND);
}

static void a_number_that_acts_at_a_start_is_read_then_and_kept(void **state) {
    (void)state;
    static const char group[] = "<group name='g' %s %s stream='%s'><file>count</file></group>";
    for (size_t i = 0; i < COUNT(read_at_start); i++) {
        for (int change_kind = 0; change_kind < 6; change_kind++) {
            const char *name = read_at_start[i].name, *stream = change_kind == 5 ? "yes" : "no";
            const char *curve =
                text_of("%s_by='p 0:%s 1:%s'", name, read_at_start[i].ends[0], read_at_start[i].ends[1]);
            const char *plain = text_of("%s='%s'", name, read_at_start[i].middle);
            render_with_changes(text_of(group, plain, read_at_start[i].others, stream), change_kind);
            float *wanted = rig_take();
            if (!change_kind) {
                render_with_changes(text_of(group, "", read_at_start[i].others, stream), 0);
                assert_memory_not_equal(wanted, rig.samples, (size_t)rig.frame * rig.channels * sizeof *wanted);
            }
            render_with_changes(text_of(group, curve, read_at_start[i].others, stream), change_kind);
            assert_true(rig_peak(0, rig.frame) > 0.01);
            assert_same_samples(wanted, 0);
        }
    }
}

static void a_distant_layer_arrives_at_the_speed_of_sound(void **state) {
    (void)state;
    open_with_p("<class name='late' delay_by='distance 0:0 343:1'/><group name='inner'><file>c</file></group>"
                "<group name='g'><layer><file>a</file></layer>"
                "<layer delay='0.25' delay_by='distance 0:0 343:1'><file>b</file></layer>"
                "<layer delay_by='distance 0:0 343:2' play='inner'/></group>"
                "<group name='whole' class='late'><layer play='inner'/></group>");
    PLAY("g", .position = AT(0, 0, -171.5F));
    rig_run(2 * SECOND);
    assert_int_equal(start_frame("a.wav", 0), 0);
    assert_int_equal(start_frame("b.wav", 0), SECOND * 3 / 4);
    assert_int_equal(start_frame("c.wav", 0), SECOND);
    /* The group that it plays is not put off a second time. */
    const int64_t now = rig.frame + 96;
    PLAY("whole", .position = AT(0, 0, 0), .properties = "emitter_offset='34.3 0 0'");
    rig_run(3 * SECOND);
    assert_int_equal(start_frame("c.wav", 1), now + SECOND / 10);
}

static void each_trigger_reads_its_distance_and_its_interval(void **state) {
    (void)state;
    open_with_p("<group name='g' looping='yes'><layer every_by='p 0:0.5 1:0.25' first_by='p 0:0.125' "
                "delay_by='distance 0:0 343:1'><file>a</file></layer></group>");
    const tocsin_emitter gun = tocsin_emitter_create(rig.engine, *AT(34.3F, 0, 0));
    PLAY("g", .emitter = gun);
    rig_run(14400);
    tocsin_emitter_move(rig.engine, gun, *AT(68.6F, 0, 0));
    set(1);
    rig_run(2 * SECOND);
    assert_int_equal(start_frame("a.wav", 0), 6000 + 4800);
    assert_int_equal(start_frame("a.wav", 1), 30000 + 9600);
    assert_int_equal(start_frame("a.wav", 2), 42000 + 9600);
    assert_int_equal(start_frame("a.wav", 3), 54000 + 9600);
}

static size_t count_admitted(size_t plays) {
    size_t count = 0;
    for (size_t i = 0; i < plays; i++)
        count += PLAY("g").id != 0;
    return count;
}

static void limits_are_read_at_each_play(void **state) {
    (void)state;
    static const char *const names[] = {"limit", "burst"};
    for (size_t i = 0; i < COUNT(names); i++) {
        open_with_p(text_of("<group name='g' %s_by='p 0:2 1:6' when_full='drop'><file>level</file></group>", names[i]));
        assert_int_equal(count_admitted(9), 2);
        set(0.7F);
        assert_int_equal(count_admitted(9), 3);
    }
    open_with_p("<group name='g' cooldown_by='p 0:0 1:0.5'><file>a</file></group>");
    assert_int_equal(count_admitted(3), 3);
    set(0.5F);
    assert_int_equal(count_admitted(3), 1);
    rig_run(11000);
    assert_int_equal(count_admitted(3), 0);
    rig_run(12800);
    assert_int_equal(count_admitted(3), 1);

    open_with_p("<group name='g' limit='1' when_full='queue' max_wait_by='p 0:0.1 1:2'><file>count</file></group>");
    count_admitted(2);
    set(1);
    count_admitted(1);
    rig_run(2 * SECOND);
    assert_int_equal(starts_of("count.wav"), 2);
    assert_int_equal(rig_events(TOCSIN_EVENT_DROP), 1);
}

static void a_playlist_reads_its_crossfade_and_its_passes(void **state) {
    (void)state;
    static const char list[] = "<playlist name='g' order='sequence' %s><file>count</file><file>level</file></playlist>";
    for (int is_curved = 0; is_curved < 2; is_curved++) {
        static float *wanted;
        open_with_p(text_of(list, is_curved ? "crossfade_by='p 0:0 1:0.25' loops_by='p 0:1 1:3'"
                                            : "crossfade='0.125' loops='2'"));
        set(0.5F);
        PLAY("g");
        rig_run(4 * SECOND);
        assert_string_equal(rig_started(), "clcl");
        if (is_curved)
            assert_same_samples(wanted, 0);
        else
            wanted = rig_take();
    }
}

static void a_length_counts_the_curves_of_delay_and_passes(void **state) {
    (void)state;
    open_with_p("<group name='g' delay='1' delay_by='p 0:0.5 1:2' loops_by='p 0:3'><file>level</file></group>");
    tocsin_length length;
    assert_true(tocsin_get_length(rig.engine, "g", &length));
    assert_false(length.repeats);
    assert_near(length.shortest_seconds, 4.5, 1e-6);
    assert_near(length.seconds, 6, 1e-6);
}

/* ---- Which holds ---- */

static void a_curve_stacks_on_a_gain_and_replaces_other_numbers(void **state) {
    (void)state;
    open_with_p("<class name='k' gain='0.5' gain_by='p 0:0.5' pan='0.5' pan_by='p 0:0.25; p 0:0.5'/>"
                "<group name='g' class='k'><file>level</file></group>"
                "<group name='undone' class='k' pan_by='none'><file>level</file></group>"
                "<group name='bare'><file>level</file></group>"
                "<group name='own' pan_by='p 0:0'><file>level</file></group>"
                "<group name='outer' pan_by='p 0:0.5'><layer play='bare'/></group>"
                "<group name='overruled' pan_by='p 0:0.5'><layer play='own'/></group>");
    static const struct {
        const char *name, *properties;
        double left;
    } cases[] = {
        {"g", NULL, 0.25 * 0.25},
        {"undone", NULL, 0.25 * 0.5},
        {"g", "pan_by=none gain_by='p 0:1'", 0.5 * 0.5},
        {"bare", "pan_by='p 0:0.1' class=k", 0.25 * 0.9},
        {"bare", "pan_by='p 0:1; p 0:1'", 0},
        {"outer", NULL, 0.5},
        {"overruled", NULL, 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const tocsin_sound sound = PLAY(cases[i].name, .properties = cases[i].properties);
        rig_run(rig.frame + 1600);
        assert_near(rig_left(rig.frame - 1), RIG_LEVEL * cases[i].left, 1e-6);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        rig_run(rig.frame + 1600);
    }
}

static void a_playing_sound_gains_and_loses_a_curve_and_keeps_it_through_a_restore(void **state) {
    (void)state;
    open_with_p("");
    const tocsin_sound sound = PLAY("level.wav", .properties = "looping=yes");
    set(0.5F);
    rig_run(4800);
    change(sound, "pan_by='p 0:0 1:1'");
    rig_run(9600);
    assert_level(9000, 9600, RIG_LEVEL / 2);
    save_and_restore("");
    rig_run(4800);
    assert_level(1000, 4800, RIG_LEVEL / 2);
    set(0.75F);
    rig_run(9600);
    assert_level(9000, 9600, RIG_LEVEL / 4);
    change(sound, "pan_by=none");
    rig_run(19200);
    assert_level(18000, 19200, RIG_LEVEL);
    assert_int_equal(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), "pan_by='q 0:0'"),
                     TOCSIN_ERROR_ARGUMENT);
    rig_expect("there is no <parameter> \"q\"");
}

static void a_virtual_voice_comes_back_when_its_curve_reaches_the_listener(void **state) {
    (void)state;
    open_with_p("<group name='g' looping='yes' distance_model='linear' near='0' pan_law='none' far_by='p 0:5 1:20'>"
                "<file>level</file></group>");
    PLAY("g", .position = AT(10, 0, 0));
    rig_run(4800);
    assert_int_equal(rig_events(TOCSIN_EVENT_VIRTUAL), 1);
    set(1);
    rig_run(14400);
    assert_level(0, 4800, 0);
    assert_level(12000, 14400, RIG_LEVEL / 2);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(points_are_joined_in_their_units),
        RIG_TEST(a_number_that_can_change_follows_its_parameter),
        RIG_TEST(centre_and_lfe_follow_too),
        RIG_TEST(priority_follows_in_the_budget_and_in_a_limit),
        RIG_TEST(a_number_that_acts_at_a_start_is_read_then_and_kept),
        RIG_TEST(a_distant_layer_arrives_at_the_speed_of_sound),
        RIG_TEST(each_trigger_reads_its_distance_and_its_interval),
        RIG_TEST(limits_are_read_at_each_play),
        RIG_TEST(a_playlist_reads_its_crossfade_and_its_passes),
        RIG_TEST(a_length_counts_the_curves_of_delay_and_passes),
        RIG_TEST(a_curve_stacks_on_a_gain_and_replaces_other_numbers),
        RIG_TEST(a_playing_sound_gains_and_loses_a_curve_and_keeps_it_through_a_restore),
        RIG_TEST(a_virtual_voice_comes_back_when_its_curve_reaches_the_listener),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
