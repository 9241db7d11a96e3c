/* A sound between several listeners. */
#include "support/rig.h"

enum {
    MOST_CHANNELS = 8
};

static const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_MONO, TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_7_1};

static void put_listener(uint32_t index, float x, float z, float view_width) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){x, 0, z};
    listener.view.width = listener.view.height = view_width;
    assert_ok(tocsin_set_listener(rig.engine, index, &listener));
}

/* Two listeners, 10 apart, and a loop on the emitter that it returns. */
static tocsin_emitter open_pair(tocsin_output output, const char *file, const char *properties) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output;
    rig_open_with(desc, "");
    put_listener(0, -5, 0, 0);
    put_listener(1, 5, 0, 0);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    PLAY(file, .emitter = emitter, .properties = text_of("looping=yes %s", properties));
    return emitter;
}

/* Each channel's gain for level.wav at a place, once it has settled. Returns the gain of them all. */
static double gains_at(tocsin_emitter emitter, float x, float z, double gains[MOST_CHANNELS]) {
    double power = 0;
    tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){x, 0, z});
    rig_skip(rig.frame + 4400);
    rig_run(rig.frame + 1);
    for (uint32_t channel = 0; channel < rig.channels; channel++) {
        gains[channel] = rig_sample(rig.frame - 1, channel) / RIG_LEVEL;
        power += gains[channel] * gains[channel];
    }
    return sqrt(power);
}

static void midway_it_is_in_the_middle_and_near_one_it_is_that_ones_alone(void **state) {
    (void)state;
    const tocsin_emitter emitter = open_pair(TOCSIN_OUTPUT_STEREO, "level.wav", "");
    double gains[MOST_CHANNELS] = {0};
    for (int side = -1; side <= 1; side += 2) {
        gains_at(emitter, 0.01F * (float)side, 0, gains);
        assert_near(gains[0], sqrt(0.5) / 5, 0.001);
        assert_near(gains[1], sqrt(0.5) / 5, 0.001);
        gains_at(emitter, 2.0F * (float)side, 0, gains);
        assert_near(gains[side < 0], 1.0 / 3, 1e-5);
        assert_near(gains[side > 0], 0, 1e-5);
    }
}

/* From near one listener to near the other. It is always as loud as the nearer would hear it alone. */
static void assert_crosses_smoothly(tocsin_emitter emitter, float z, double (*loudness)(double distance)) {
    double before[MOST_CHANNELS] = {0}, gains[MOST_CHANNELS] = {0};
    for (int step = -40; step <= 40; step++) {
        const float x = (float)step / 20;
        const double gain = gains_at(emitter, x, z, gains);
        if (loudness)
            assert_near(gain / (rig.channels == 1 ? sqrt(0.5) : 1), loudness(hypotf(5 - fabsf(x), z)), 1e-4);
        for (uint32_t channel = 0; step > -40 && channel < rig.channels; channel++)
            assert_near(gains[channel], before[channel], 0.06 * gain);
        memcpy(before, gains, sizeof gains);
    }
}

static double inverse(double distance) {
    return 1 / distance;
}

static double full(double distance) {
    (void)distance;
    return 1;
}

static void it_crosses_with_no_jump_on_every_output(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(outputs); i++) {
        assert_crosses_smoothly(open_pair(outputs[i], "level.wav", ""), 0, inverse);
        assert_crosses_smoothly(open_pair(outputs[i], "level.wav", "distance_model=none stream=yes"), -2, full);
    }
}

static void it_crosses_between_views_and_among_four_listeners(void **state) {
    (void)state;
    tocsin_emitter emitter = open_pair(TOCSIN_OUTPUT_STEREO, "stereo.wav", "");
    put_listener(0, -5, 0, 16);
    put_listener(1, 5, 0, 16);
    assert_crosses_smoothly(emitter, 0, NULL);
    emitter = open_pair(TOCSIN_OUTPUT_STEREO, "level.wav", "");
    put_listener(2, 0, -6, 0);
    put_listener(3, 1, 6, 0);
    assert_crosses_smoothly(emitter, 0, NULL);
}

static double level_db(uint32_t channel) {
    double power = 0;
    for (int64_t frame = rig.frame - 4800; frame < rig.frame; frame++)
        power += rig_sample(frame, channel) * rig_sample(frame, channel);
    return 10 * log10(power);
}

static void on_headphones_it_keeps_its_level_and_does_not_change_ears(void **state) {
    (void)state;
    const tocsin_emitter emitter = open_pair(TOCSIN_OUTPUT_STEREO, "noise.wav", "distance_model=none low_pass=4000");
    if (tocsin_set_output(rig.engine, TOCSIN_OUTPUT_HEADPHONES, NULL) != TOCSIN_OK) {
        rig_expect("");
        skip();
    }
    const float places[] = {-3, -0.01F, 0.01F};
    double totals_db[COUNT(places)];
    for (size_t i = 0; i < COUNT(places); i++) {
        tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){places[i], 0, 0});
        rig_run(rig.frame + 8000);
        assert_true(i ? fabs(level_db(1) - level_db(0)) < 1 : level_db(1) - level_db(0) > 5);
        totals_db[i] = 10 * log10(pow(10, level_db(0) / 10) + pow(10, level_db(1) / 10));
        assert_near(totals_db[i], totals_db[0], 3);
    }
}

static void the_doppler_shift_is_blended_too(void **state) {
    (void)state;
    const tocsin_emitter emitter = open_pair(TOCSIN_OUTPUT_STEREO, "tone.wav", "");
    tocsin_emitter_set_velocity(rig.engine, emitter, (tocsin_vec3){34.33F, 0, 0});
    const float places[] = {-0.01F, 0.01F, 3};
    for (size_t i = 0; i < COUNT(places); i++) {
        tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){places[i], 0, 0});
        rig_run(rig.frame + 8000);
        assert_near(rig_frequency_hz(rig.frame - 3000, rig.frame), i < 2 ? (1000 / 1.1 + 1000 / 0.9) / 2 : 1000 / 0.9,
                    1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(midway_it_is_in_the_middle_and_near_one_it_is_that_ones_alone),
        RIG_TEST(it_crosses_with_no_jump_on_every_output),
        RIG_TEST(it_crosses_between_views_and_among_four_listeners),
        RIG_TEST(on_headphones_it_keeps_its_level_and_does_not_change_ears),
        RIG_TEST(the_doppler_shift_is_blended_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
