#include "signals.h"

#include "dsp/effects/voice_filter.h"

static const char *const sets[] = {"plain", NULL};

static tocsin_voice_filter started(const char *set, float low_pass_hz, float high_pass_hz) {
    const tocsin_kernels kernels = kernels_named(set);
    tocsin_voice_filter filter = {0};
    tocsin_voice_filter_start(&filter, tocsin_effect_loops_for(&kernels), RATE, low_pass_hz, high_pass_hz);
    return filter;
}

static void check_butterworth(tocsin_voice_filter *filter, double cutoff_hz, bool high) {
    float *const response = make_silence(SECOND);
    response[0] = 1;
    tocsin_voice_filter_process(filter, response, SECOND);
    for (int octave = -2; octave <= 2 && ldexp(cutoff_hz, octave) < 20000; octave++) {
        const double hz = ldexp(cutoff_hz, octave), ratio = tan(PI * hz / RATE) / tan(PI * cutoff_hz / RATE);
        assert_near(decibels(transform_at(response, SECOND, hz / RATE).power), -decibels(1 + pow(ratio, high ? -4 : 4)),
                    0.02);
    }
    free(response);
}

static void responses_are_butterworth(void **state) {
    (void)state;
    static const float cutoffs_hz[] = {20, 300, 4000, 18000};
    for (size_t set = 0; set < COUNT(sets); set++)
        for (size_t i = 0; i < COUNT(cutoffs_hz); i++) {
            tocsin_voice_filter low = started(sets[set], cutoffs_hz[i], 0),
                                high = started(sets[set], NAN, cutoffs_hz[i]);
            check_butterworth(&low, cutoffs_hz[i], false);
            check_butterworth(&high, cutoffs_hz[i], true);
        }
}

static void a_glide_arrives(void **state) {
    (void)state;
    tocsin_voice_filter filter = started(NULL, NAN, NAN);
    float *const silence = make_silence(2000);
    tocsin_voice_filter_set(&filter, 500, 0, 0);
    tocsin_voice_filter_process(&filter, silence, 2000);
    check_butterworth(&filter, 500, false);
    free(silence);
}

static void closes_and_opens_without_a_click(void **state) {
    (void)state;
    float *const tone = make_sine(12000, 200, 1), *const samples = make_sine(12000, 200, 1);
    tocsin_voice_filter filter = started(NULL, INFINITY, 0);
    assert_true(tocsin_voice_filter_is_open(&filter));
    tocsin_voice_filter_process(&filter, samples, 1021);
    tocsin_voice_filter_set(&filter, 100, 400, 0);
    tocsin_voice_filter_process(&filter, samples + 1021, 5000);
    assert_true(energy_of(samples + 5000, 960) < 0.01 * energy_of(tone + 5000, 960));
    tocsin_voice_filter_set(&filter, TOCSIN_LOW_PASS_OPEN_HZ, TOCSIN_HIGH_PASS_OPEN_HZ, 0);
    tocsin_voice_filter_process(&filter, samples + 6021, 12000 - 6021);
    assert_true(tocsin_voice_filter_is_open(&filter));
    assert_near(greatest_difference(samples + 9000, tone + 9000, 3000), 0, 0);
    assert_near(roughness(samples, 12000), 0, 0.02);
    free(tone);
    free(samples);
}

static float *wander(const char *set, bool cut) {
    tocsin_random course = {1}, cuts = {2};
    float *const samples = make_noise(2 * SECOND, 3);
    tocsin_voice_filter filter = started(set, 3000, 0);
    for (size_t at = 0; at < 2 * SECOND;) {
        const size_t hold = 1 + tocsin_random_below(&course, 2500), end = TOCSIN_MIN(at + hold, 2 * SECOND);
        const float low_hz = 40000 * tocsin_random_unit(&course), high_hz = 400 * tocsin_random_unit(&course) - 200;
        tocsin_voice_filter_set(&filter, low_hz, high_hz, tocsin_random_below(&course, 3) * 1500);
        for (size_t count; at < end; at += count) {
            count = cut ? random_cut(&cuts, end - at) : end - at;
            tocsin_voice_filter_process(&filter, samples + at, count);
        }
    }
    return samples;
}

static void cuts_change_nothing(void **state) {
    (void)state;
    for (size_t set = 0; set < COUNT(sets); set++) {
        float *const whole = wander(sets[set], false), *const cut = wander(sets[set], true);
        assert_near(greatest_difference(whole, cut, 2 * SECOND), 0, 0);
        free(whole);
        free(cut);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(responses_are_butterworth), cmocka_unit_test(a_glide_arrives),
                                       cmocka_unit_test(closes_and_opens_without_a_click),
                                       cmocka_unit_test(cuts_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
