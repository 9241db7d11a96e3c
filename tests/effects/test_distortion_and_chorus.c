/* What distortion and chorus do to tones. test_bus_effects.c has what they share with the other effects. */
#include "signals.h"

#define SETTLED 4800
#define WINDOW ((size_t)4800) /* its bins are 10 Hz apart */

static void run_mono(const char *name, const float *settings, float *samples, size_t frames) {
    tocsin_effect *const effect = make_effect(name, RATE, 1, settings);
    run_effect(effect, &samples, NULL, 0, frames);
    tocsin_effect_destroy(NULL, effect);
}

static double amplitude_at(const float *samples, double hz) {
    return 2 * sqrt(transform_at(samples, WINDOW, hz / RATE).power) / WINDOW;
}

/* The settings are drive, tone, gain and mix. */
static float *distort(double hz, double amplitude, const float *settings) {
    float *const samples = make_sine(SETTLED + WINDOW, hz, amplitude);
    run_mono("distortion", settings, samples, SETTLED + WINDOW);
    return samples;
}

static void drive_adds_odd_harmonics_and_keeps_the_peak(void **state) {
    (void)state;
    double last_third = 0;
    for (int drive_db = 0; drive_db <= 48; drive_db += 12) {
        float *const out = distort(200, 0.25, (float[]){(float)drive_db, 20000, 0, 1});
        const double third = amplitude_at(out + SETTLED, 600) / amplitude_at(out + SETTLED, 200);
        assert_true(third > last_third);
        assert_near(amplitude_at(out + SETTLED, 400), 0, 1e-5);
        assert_near(kernels_named(NULL).peak(out + SETTLED, WINDOW), 0.25, drive_db < 48 ? 0.01 : 0.06);
        last_third = third;
        free(out);
    }
    assert_near(last_third, 1.0 / 3, 0.01); /* that of a square wave */
}

/* All that is no harmonic, up to 18 kHz, against the fundamental. */
static double aliasing_db(int hz, float drive_db) {
    float *const out = distort(hz, 0.5, (float[]){drive_db, 20000, 0, 1});
    double power = 0;
    for (int bin_hz = 10; bin_hz <= 18000; bin_hz += 10)
        power += bin_hz % hz ? pow(amplitude_at(out + SETTLED, bin_hz), 2) : 0;
    power /= pow(amplitude_at(out + SETTLED, hz), 2);
    free(out);
    return decibels(power);
}

static void harmonics_do_not_fold_back(void **state) {
    (void)state;
    assert_true(aliasing_db(1010, 18) < -100);
    assert_true(aliasing_db(4990, 18) < -100);
    assert_true(aliasing_db(1010, 48) < -60);
    assert_true(aliasing_db(4990, 48) < -49);
}

static void tone_gain_and_mix_act_on_the_distorted_share(void **state) {
    (void)state;
    float *const open = distort(1000, 0.25, (float[]){30, 20000, 0, 1});
    float *const dull = distort(1000, 0.25, (float[]){30, 3000, -6, 1});
    assert_near(20 * log10(amplitude_at(dull + SETTLED, 3000) / amplitude_at(open + SETTLED, 3000)), -9, 0.1);
    /* The two shares are in phase even at the top, so a mix has no notch. */
    for (int hz = 1000; hz <= 16000; hz += 5000) {
        float *const clean = distort(hz, 0.25, (float[]){48, 200, 24, 0});
        float *const half = distort(hz, 0.01, (float[]){0, 20000, 0, 0.5F});
        assert_near(amplitude_at(clean + SETTLED, hz), 0.25, 0.01);
        assert_near(energy_of(clean + SETTLED, WINDOW) / WINDOW, pow(amplitude_at(clean + SETTLED, hz), 2) / 2, 1e-7);
        assert_near(amplitude_at(half + SETTLED, hz), 0.01, 0.0005);
        free(clean);
        free(half);
    }
    free(open);
    free(dull);
}

/* A sound in the ambisonic field is one signal with a gain for each plane, and must stay so. */
static void on_headphones_a_sound_keeps_its_direction(void **state) {
    (void)state;
    static const float gains[TOCSIN_EFFECT_MAX_CHANNELS] = {1,    0, 1, 1.5F, 0, -0.8660254F, 1,    -1,   0.5F,
                                                            1.5F, 0, 0, 0,    0, 2,           0.5F, 0.5F, -1.2F};
    for (int is_chorus = 0; is_chorus < 2; is_chorus++) {
        float *planes[TOCSIN_EFFECT_MAX_CHANNELS];
        for (size_t c = 0; c < COUNT(planes); c++)
            planes[c] = make_sine(WINDOW, 440, 0.3 * gains[c]);
        tocsin_effect *const effect = make_effect(is_chorus ? "chorus" : "distortion", RATE, COUNT(planes), NULL);
        run_effect(effect, planes, NULL, 0, WINDOW);
        assert_true(energy_of(planes[2], WINDOW) > 10 && energy_of(planes[1], WINDOW) == 0);
        for (size_t c = 3; c < COUNT(planes); c++)
            for (size_t i = 0; i < WINDOW; i++)
                assert_near(planes[c][i], planes[2][i] * gains[c], 1e-5);
        if (!is_chorus)
            assert_near(greatest_difference(planes[0], planes[2], WINDOW), 0, 1e-4);
        tocsin_effect_destroy(NULL, effect);
        for (size_t c = 0; c < COUNT(planes); c++)
            free(planes[c]);
    }
}

/* The settings are delay, depth, rate, feedback, spread, wet and dry. A rising line comes out as the time at which it
 * went in, and so tells the delay. */
static void the_delay_sways_by_its_depth_and_rate_and_the_right_lags(void **state) {
    (void)state;
    float *planes[2] = {make_silence(SECOND), make_silence(SECOND)};
    for (size_t i = 0; i < SECOND; i++)
        planes[0][i] = planes[1][i] = (float)(i + 1) / 65536;
    tocsin_effect *const effect = make_effect("chorus", RATE, 2, (float[]){0.01F, 0.5F, 3, 0, 0.5F, 1, 0});
    run_effect(effect, planes, NULL, 0, SECOND);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 1000; i < SECOND; i++)
            assert_near((double)(i + 1) - planes[side][i] * 65536.0,
                        480 * (1 + 0.5 * sin(2 * PI * (3.0 * (double)i / RATE - 0.25 * (double)side))), 0.05);
        free(planes[side]);
    }
    tocsin_effect_destroy(NULL, effect);
}

static void a_short_delay_with_feedback_is_a_comb(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        float samples[WINDOW] = {1};
        run_mono("chorus", (float[]){0.0005F, 0, 1, 0.8F * (float)sign, 0, 1, 0}, samples, WINDOW);
        assert_near(sqrt(transform_at(samples, WINDOW, 2000.0 / RATE).power), 0.6 / (1 - 0.8 * sign), 0.01);
        assert_near(sqrt(transform_at(samples, WINDOW, 1000.0 / RATE).power), 0.6 / (1 + 0.8 * sign), 0.01);
        assert_near(energy_of(samples, WINDOW), 1, 0.01);
    }
}

static void the_fiercest_flanger_dies_away(void **state) {
    (void)state;
    float *samples = make_noise(4 * SECOND, 1);
    memset(samples + SECOND, 0, 3 * SECOND * sizeof *samples);
    tocsin_effect *const effect = make_effect("chorus", RATE, 1, (float[]){0.002F, 1, 20, 0.95F, 0, 1, 0});
    run_effect(effect, &samples, NULL, 0, 4 * SECOND);
    assert_near(decibels(energy_of(samples, SECOND) / (SECOND / 12.0)), 0, 6);
    assert_int_equal(effect->activity, TOCSIN_EFFECT_IDLE);
    tocsin_effect_destroy(NULL, effect);
    free(samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drive_adds_odd_harmonics_and_keeps_the_peak),
        cmocka_unit_test(harmonics_do_not_fold_back),
        cmocka_unit_test(tone_gain_and_mix_act_on_the_distorted_share),
        cmocka_unit_test(on_headphones_a_sound_keeps_its_direction),
        cmocka_unit_test(the_delay_sways_by_its_depth_and_rate_and_the_right_lags),
        cmocka_unit_test(a_short_delay_with_feedback_is_a_comb),
        cmocka_unit_test(the_fiercest_flanger_dies_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
