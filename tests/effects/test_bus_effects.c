#include "signals.h"

static void run_mono(const char *name, const float *settings, float *samples, const float *side, size_t frames) {
    tocsin_effect *const effect = make_effect(name, RATE, 1, settings);
    run_effect(effect, &samples, &side, side != NULL, frames);
    tocsin_effect_destroy(NULL, effect);
}

static void the_equaliser_has_each_shape(void **state) {
    (void)state;
    /* With 12 dB at 1 kHz: the level at 100 Hz, 1 kHz and 10 kHz. -99 stands for a null. */
    static const struct {
        const char *shape;
        double db[3];
    } cases[] = {{"peak", {0.3, 12, 0.2}},     {"low_shelf", {12, 6, 0}},   {"high_shelf", {0, 6, 12}},
                 {"low_pass", {0, -3, -42.7}}, {"high_pass", {-40, -3, 0}}, {"band_pass", {-17, 0, -18.4}},
                 {"notch", {-0.1, -99, -0.1}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *choice = built_in("equaliser")->settings[0].choices;
        for (size_t skipped = 0; skipped < i; skipped++)
            choice = strchr(choice, ' ') + 1;
        assert_string_equal(text_of("%.*s", (int)strcspn(choice, " "), choice), cases[i].shape);
        float response[4096] = {1};
        run_mono("equaliser", (float[]){(float)i, 1000, 12, NAN}, response, NULL, COUNT(response));
        for (int k = 0; k < 3; k++) {
            const double db = decibels(transform_at(response, COUNT(response), 100 * pow(10, k) / RATE).power);
            assert_near(db < -70 ? -99 : db, cases[i].db[k], 0.1);
        }
    }
}

/* Of a 1 kHz sine, against one of amplitude 1. */
static double level_db_at(const float *samples, double seconds) {
    return decibels(energy_of(samples + lrint(seconds * RATE) - 24, 48) / 24);
}

static void the_compressor_follows_its_curve(void **state) {
    (void)state;
    static const double in_and_out_db[][2] = {{-40, -37}, {-25, -22}, {-20, -17.75}, {-12, -15}, {0, -12}};
    for (size_t i = 0; i < COUNT(in_and_out_db); i++) {
        float *const tone = make_sine(SECOND / 2, 1000, pow(10, in_and_out_db[i][0] / 20));
        run_mono("compressor", (float[]){-20, 4, 0.005F, 0.2F, 8, 3}, tone, NULL, SECOND / 2);
        assert_near(level_db_at(tone, 0.4), in_and_out_db[i][1], 0.1);
        free(tone);
    }
}

static void a_side_chain_ducks_in_the_times_set(void **state) {
    (void)state;
    float *const tone = make_sine(3 * SECOND, 1000, 1), *const side = make_silence(3 * SECOND);
    for (size_t i = SECOND / 2; i < SECOND; i++)
        side[i] = 1;
    run_mono("compressor", (float[]){-20, 2, 0.02F, 0.3F, 0, 0}, tone, side, 3 * SECOND);
    assert_near(level_db_at(tone, 0.49), 0, 0.001);
    assert_near(level_db_at(tone, 0.52), -10 * (1 - exp(-1)), 0.2);
    assert_near(level_db_at(tone, 0.99), -10, 0.01);
    assert_near(level_db_at(tone, 1.32), -10 * exp(-1), 0.2);
    assert_near(level_db_at(tone, 2.9), 0, 0.05);
    free(tone);
    free(side);
}

static void the_delay_repeats_on_time(void **state) {
    (void)state;
    float *const samples = make_silence(5 * SECOND), *const expected = make_silence(5 * SECOND);
    samples[7] = 1;
    expected[7] = 0.25F;
    for (size_t repeat = 1; repeat <= 7; repeat++)
        expected[7 + repeat * 33600] = ldexpf(1.5F, -(int)repeat);
    run_mono("delay", (float[]){0.7F, 0.5F, NAN, NAN, 0.75F, 0.25F}, samples, NULL, 5 * SECOND);
    assert_near(greatest_difference(samples, expected, 5 * SECOND), 0, 0);
    free(samples);
    free(expected);
}

static void each_repeat_is_filtered_again(void **state) {
    (void)state;
    float samples[14400] = {1};
    run_mono("delay", (float[]){0.1F, 0.5F, 4000, 200, 1, 0}, samples, NULL, COUNT(samples));
    for (int hz = 200; hz <= 4000; hz += 3800) {
        assert_near(decibels(transform_at(samples + 4800, 4800, (double)hz / RATE).power), -3.01, 0.05);
        assert_near(decibels(transform_at(samples + 9600, 4800, (double)hz / RATE).power), -12.04, 0.05);
    }
}

#define MOST_SETTINGS 7

/* Two sets for each type, far apart, with short tails. */
static const struct {
    const char *name;
    float settings[2][MOST_SETTINGS];
} changes[] = {
    {"equaliser", {{0, 300, 6, 1}, {4, 2000, -12, 0.5F}}},
    {"compressor", {{-30, 8, 0.003F, 0.02F, 3, 6}, {-6, 2, 0.02F, 0.05F, 12, -6}}},
    {"delay", {{0.0113F, 0.4F, 20000, 10, 0.5F, 1}, {0.0371F, 0.2F, 900, 150, 1, 0.2F}}},
    {"reverb", {{0.2F, 0.9F, 0, 0, 1, 0}, {0.4F, 0.3F, 1, 0.043F, 0.5F, 1}}},
    {"distortion", {{3, 20000, -6, 0.3F}, {15, 900, 3, 1}}},
    {"chorus", {{0.03F, 0.1F, 1, 0, 0, 0.7F, 1}, {0.001F, 0, 5, -0.4F, 1, 1, 0.2F}}},
};

#define PLAY_RATE 12000
#define PLAY_FRAMES ((size_t)96000)
#define PERIOD 48000

/* Two bursts of noise in three planes, the last a side chain, with the settings changing all the while. When it cuts
 * the frames, it also leaves out the calls that may be left out. */
static float *play_bursts(size_t type, bool cut) {
    float *const samples = make_noise(3 * PLAY_FRAMES, type);
    for (size_t i = 0; i < 3 * PLAY_FRAMES; i++)
        if (i % PERIOD < 333 - 100 * (i / PLAY_FRAMES) || i % PERIOD > 6000)
            samples[i] = 0;
    tocsin_effect *const effect = make_effect(changes[type].name, PLAY_RATE, 2, NULL);
    tocsin_random cuts = {5};
    size_t silent_calls = 0;
    for (size_t at = 0, count; at < PLAY_FRAMES; at += count) {
        const size_t left = 1500 - at % 1500;
        count = cut ? random_cut(&cuts, left) : left;
        tocsin_effect_set(effect, changes[type].settings[at / 1500 % 2]);
        float *const planes[2] = {samples + at, samples + PLAY_FRAMES + at};
        const float *const side = samples + 2 * PLAY_FRAMES + at;
        const bool idle =
            effect->activity == TOCSIN_EFFECT_IDLE && energy_of(planes[1], count) + energy_of(side, count) == 0;
        silent_calls += idle;
        if (!cut || !idle)
            run_effect(effect, planes, &side, 1, count);
    }
    assert_true(silent_calls > 0 && effect->activity == TOCSIN_EFFECT_IDLE);
    tocsin_effect_destroy(NULL, effect);
    return samples;
}

static void cuts_and_skipped_silence_change_nothing(void **state) {
    (void)state;
    for (size_t type = 0; type < COUNT(changes); type++) {
        float *const whole = play_bursts(type, false), *const cut = play_bursts(type, true);
        assert_true(energy_of(whole + PERIOD, PERIOD) > 1);
        assert_near(greatest_difference(whole, cut, 3 * PLAY_FRAMES), 0, 0);
        free(whole);
        free(cut);
    }
}

static void a_change_arrives_without_a_click(void **state) {
    (void)state;
    for (size_t type = 0; type < COUNT(changes); type++) {
        float *const changed = make_sine(2 * SECOND, 110, 0.5), *const fixed = make_sine(2 * SECOND, 110, 0.5);
        tocsin_effect *const effect = make_effect(changes[type].name, RATE, 1, changes[type].settings[0]);
        run_effect(effect, &changed, NULL, 0, 24100);
        tocsin_effect_set(effect, changes[type].settings[1]);
        run_effect(effect, &(float *){changed + 24100}, NULL, 0, 2 * SECOND - 24100);
        run_mono(changes[type].name, changes[type].settings[1], fixed, NULL, 2 * SECOND);
        assert_near(roughness(changed + 24000, SECOND), 0, 0.005);
        assert_near(greatest_difference(changed + 90000, fixed + 90000, 6000), 0, 1e-4);
        tocsin_effect_destroy(NULL, effect);
        free(changed);
        free(fixed);
    }
}

static void wild_samples_and_settings_leave_the_output_finite(void **state) {
    (void)state;
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 0, 1e-42F, 0.3F};
    static const uint32_t rates_hz[] = {8000, 192000};
    enum {
        FRAMES = 700
    };
    tocsin_random random = {9};
    for (size_t i = 0; i < 2 * COUNT(changes); i++) {
        tocsin_effect *const effect =
            make_effect(changes[i / 2].name, rates_hz[i % 2], TOCSIN_EFFECT_MAX_CHANNELS, NULL);
        for (int round = 0; round < 40; round++) {
            float settings[MOST_SETTINGS], samples[TOCSIN_EFFECT_MAX_CHANNELS][FRAMES];
            float *planes[TOCSIN_EFFECT_MAX_CHANNELS];
            for (size_t k = 0; k < COUNT(settings); k++)
                settings[k] = wild[tocsin_random_below(&random, COUNT(wild))];
            for (size_t c = 0; c < COUNT(planes); c++) {
                planes[c] = samples[c];
                for (size_t k = 0; k < FRAMES; k++)
                    samples[c][k] = wild[tocsin_random_below(&random, COUNT(wild))];
            }
            tocsin_effect_set(effect, settings);
            run_effect(effect, planes, &(const float *){samples[3]}, round % 2, FRAMES);
            for (size_t c = 0; c < COUNT(planes); c++)
                assert_true(energy_of(samples[c], FRAMES) < 1e30);
        }
        tocsin_effect_destroy(NULL, effect);
    }
}

static void settings_blend_by_their_units(void **state) {
    (void)state;
    float out[4];
    tocsin_effect_blend(built_in("equaliser"), (float[]){0, 100, -12, 1}, (float[]){4, 1600, 0, 16}, 0.75F, out);
    assert_near(greatest_difference(out, (float[]){4, 800, -3, 8}, 4), 0, 1e-3);
    assert_null(built_in("flanger"));
}

static void a_refused_allocation_leaks_nothing(void **state) {
    (void)state;
    const tocsin_kernels kernels = kernels_named(NULL);
    for (size_t i = 0; i < tocsin_built_in_effects.count; i++)
        for (long refused = 1; refused <= 3; refused++) {
            static watcher watched;
            const tocsin_context context = watch(&watched);
            watched.refuse_allocation = refused;
            tocsin_effect *const effect = tocsin_effect_create(
                &context, &(tocsin_effect_desc){sizeof(tocsin_effect_desc), tocsin_built_in_effects.types[i], &kernels,
                                                RATE, 2, NULL, NULL});
            assert_int_equal(effect == NULL, watched.allocations >= refused);
            tocsin_effect_destroy(&context, effect);
            assert_int_equal(watched.live_blocks, 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_equaliser_has_each_shape),
        cmocka_unit_test(the_compressor_follows_its_curve),
        cmocka_unit_test(a_side_chain_ducks_in_the_times_set),
        cmocka_unit_test(the_delay_repeats_on_time),
        cmocka_unit_test(each_repeat_is_filtered_again),
        cmocka_unit_test(cuts_and_skipped_silence_change_nothing),
        cmocka_unit_test(a_change_arrives_without_a_click),
        cmocka_unit_test(wild_samples_and_settings_leave_the_output_finite),
        cmocka_unit_test(settings_blend_by_their_units),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
