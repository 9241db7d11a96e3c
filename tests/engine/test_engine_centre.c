/* `centre` and `lfe`, for each kind of sound on each output. */
#include "support/rig.h"

enum {
    LEFT,
    RIGHT,
    CENTRE,
    LFE
};

static void open_output(tocsin_output output, const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output;
    rig_open_with(desc, xml);
}

static double power_of(uint32_t channel, int64_t first, int64_t end) {
    double sum = 0;
    for (int64_t frame = first; frame < end; frame++)
        sum += rig_sample(frame, channel) * rig_sample(frame, channel);
    return sum / (double)(end - first);
}

/* Of all the speakers but the LFE. */
static double power_with(tocsin_output output, const tocsin_vec3 *position, const char *properties) {
    open_output(output, "");
    PLAY("noise.wav", .position = position, .properties = properties);
    rig_run(4800);
    double power = 0;
    for (uint32_t channel = 0; channel < rig.channels; channel++)
        power += channel == LFE ? 0 : power_of(channel, 480, 4800);
    return power;
}

static void a_sound_is_as_loud_wherever_its_shares_go(void **state) {
    (void)state;
    const tocsin_vec3 *const places[] = {NULL, AT(2, 0, 1)};
    for (tocsin_output output = 0; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        for (size_t i = 0; i < COUNT(places); i++) {
            /* A head hears a sound in front at another level than one at its side. */
            const bool has_head = output == TOCSIN_OUTPUT_HEADPHONES && places[i];
            const double plain = power_with(output, has_head ? AT(0, 0, -sqrtf(5)) : places[i], "");
            assert_near(power_with(output, places[i], "centre=0.4 lfe=1") / plain, 1, has_head ? 0.6 : 1e-4);
            assert_near(power_with(output, places[i], "centre=1 stream=yes") / plain, 1, 1e-4);
            if (rig.channels > 2)
                assert_near(power_of(CENTRE, 480, 4800) / plain, 1, 1e-4);
            else if (rig.channels == 2)
                assert_near(power_of(LEFT, 480, 4800) / plain, 0.5, 0.01);
        }
    }
}

static void each_speaker_gets_its_share(void **state) {
    (void)state;
    const double mean = (RIG_A + RIG_C) / 2, half = sqrt(0.5);
    const struct {
        tocsin_output output;
        const char *file, *properties;
        const tocsin_vec3 *position;
        double levels[8];
    } cases[] = {
        {TOCSIN_OUTPUT_5_1, "c.wav", "centre=0.5", NULL, {RIG_C * half, RIG_C * half, RIG_C}},
        {TOCSIN_OUTPUT_7_1, "c.wav", "lfe=0.5", NULL, {RIG_C, RIG_C, 0, RIG_C / 2}},
        {TOCSIN_OUTPUT_5_1, "stereo.wav", "centre=1 lfe=1", NULL, {0, 0, mean / half, mean}},
        {TOCSIN_OUTPUT_7_1,
         "c.wav",
         "centre=0.5 lfe=1",
         AT(2, 0, 0),
         {0, 0, RIG_B * half, RIG_B, 0, 0, 0, RIG_B * half}},
        {TOCSIN_OUTPUT_5_1, "stereo.wav", "centre=1 pan_stereo=no", AT(2, 0, 0), {0, 0, mean * half}},
        {TOCSIN_OUTPUT_STEREO, "stereo.wav", "centre=1 lfe=1", NULL, {mean, mean}},
        {TOCSIN_OUTPUT_STEREO, "stereo.wav", "lfe=1", NULL, {RIG_A, RIG_C}},
        {TOCSIN_OUTPUT_STEREO, "c.wav", "centre=0.5 pan=1", NULL, {RIG_C * half, RIG_C}},
        {TOCSIN_OUTPUT_HEADPHONES, "stereo.wav", "centre=1", NULL, {mean, mean}},
        {TOCSIN_OUTPUT_MONO, "stereo.wav", "centre=1 lfe=1", NULL, {mean}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_output(cases[i].output, "");
        PLAY(cases[i].file, .properties = cases[i].properties, .position = cases[i].position);
        rig_run(800);
        for (uint32_t channel = 0; channel < rig.channels; channel++) {
            assert_near(rig_sample(0, channel), cases[i].levels[channel], 1e-5);
            assert_near(rig_sample(799, channel), cases[i].levels[channel], 1e-5);
        }
    }
}

static void a_change_glides_and_outlasts_a_restore(void **state) {
    (void)state;
    static const char xml[] = "<parameter name='near'/>";
    open_output(TOCSIN_OUTPUT_5_1, xml);
    const tocsin_sound line = PLAY("level.wav", .properties = "looping=yes");
    rig_run(4800);
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(line), "centre=1 lfe_by='near 0:0.5 1:0'"));
    rig_run(9600);
    assert_true(rig_step(1, 9600) < RIG_LEVEL / 200);
    const rig_state saved = rig_save();

    open_output(TOCSIN_OUTPUT_5_1, xml);
    rig_restore(saved);
    rig_run(4800);
    assert_level(0, 4800, 0);
    assert_near(rig_sample(400, CENTRE), RIG_LEVEL * sqrt(2), 1e-5);
    assert_near(rig_sample(400, LFE), RIG_LEVEL / 2, 1e-5);
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "near", 1));
    rig_run(14400);
    assert_near(rig_sample(14399, LFE), 0, 0);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_STEREO, NULL));
    rig_run(19200);
    assert_level(16800, 19200, RIG_LEVEL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_sound_is_as_loud_wherever_its_shares_go),
        RIG_TEST(each_speaker_gets_its_share),
        RIG_TEST(a_change_glides_and_outlasts_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
