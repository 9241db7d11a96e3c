#include "signals.h"

/* To an impulse in each channel that has a bit in `from`. One plane after another. */
static float *response_from(uint32_t from, const float *settings, uint32_t rate_hz, uint32_t channels, size_t frames) {
    float *const samples = make_silence(channels * frames), *planes[TOCSIN_EFFECT_MAX_CHANNELS];
    for (uint32_t c = 0; c < channels; c++) {
        planes[c] = samples + c * frames;
        planes[c][0] = (float)(from >> c & 1);
    }
    tocsin_effect *const effect = make_effect("reverb", rate_hz, channels, settings);
    run_effect(effect, planes, NULL, 0, frames);
    tocsin_effect_destroy(NULL, effect);
    return samples;
}

static float *impulse_response(const float *settings, uint32_t rate_hz, size_t frames) {
    return response_from(1, settings, rate_hz, 1, frames);
}

static void band_pass(float *samples, size_t frames, double frequency, double q) {
    const double alpha = sin(2 * PI * frequency) / (2 * q), cosine = cos(2 * PI * frequency);
    for (int pass = 0; pass < 2; pass++) {
        double w1 = 0, w2 = 0;
        for (size_t i = 0; i < frames; i++) {
            const double w = (samples[i] + 2 * cosine * w1 - (1 - alpha) * w2) / (1 + alpha);
            samples[i] = (float)(alpha * (w - w2));
            w2 = w1;
            w1 = w;
        }
    }
}

/* T30: the slope of the backward integral of a band's energy, from 5 to 35 dB down. */
static double decay_seconds(const float *settings, uint32_t rate_hz, double band_hz, double q) {
    const size_t frames = (size_t)((settings[0] + 0.4) * rate_hz);
    float *const samples = impulse_response(settings, rate_hz, frames);
    band_pass(samples, frames, band_hz / rate_hz, q);
    const double total = energy_of(samples, frames);
    double left = total, n = 0, sum_t = 0, sum_db = 0, sum_tt = 0, sum_tdb = 0;
    for (size_t i = 0; i + 16 <= frames && decibels(left / total) > -35; i += 16) {
        const double db = decibels(left / total), t = (double)i / rate_hz;
        if (db < -5) {
            n++;
            sum_t += t;
            sum_db += db;
            sum_tt += t * t;
            sum_tdb += t * db;
        }
        left -= energy_of(samples + i, 16);
    }
    free(samples);
    return -60 * (n * sum_tt - sum_t * sum_t) / (n * sum_tdb - sum_t * sum_db);
}

/* As rooms are rated: the mean of the octaves at 500 Hz and 1 kHz. */
static void check_decay(const float *settings, uint32_t rate_hz) {
    const double seconds =
        (decay_seconds(settings, rate_hz, 500, 1.4) + decay_seconds(settings, rate_hz, 1000, 1.4)) / 2;
    assert_near(seconds / settings[0], 1, 0.1);
}

static void decays_in_the_time_set(void **state) {
    (void)state;
    const tocsin_effect_type *const type = built_in("reverb");
    for (uint32_t i = 0; i < type->preset_count; i++)
        check_decay(type->presets[i].settings, RATE);
    static const float decays[] = {0.1F, 0.3F, 1, 4, 30};
    for (size_t i = 0; i < 2 * COUNT(decays); i++)
        check_decay((float[]){decays[i / 2], 0.6F, (float)(i % 2), 0, 1, 0}, 44100);
    check_decay((float[]){1, 0.6F, 0.5F, 0, 1, 0}, 8000);
    check_decay((float[]){1, 0.6F, 0.5F, 0, 1, 0}, 192000);
}

static void treble_decays_by_its_ratio(void **state) {
    (void)state;
    static const float ratios[] = {1, 0.6F, 0.3F};
    for (size_t i = 0; i < COUNT(ratios); i++)
        assert_near(decay_seconds((float[]){2, ratios[i], 0.6F, 0, 1, 0}, RATE, 5000, 8) / (2 * ratios[i]), 1, 0.1);
}

/* The share of 20 ms that lies beyond one standard deviation, against the share in Gaussian noise (Abel and Huang). */
static double echo_density(const float *samples) {
    enum {
        WINDOW = RATE / 50
    };
    const double deviation = sqrt(energy_of(samples, WINDOW) / WINDOW);
    double beyond = 0;
    for (size_t i = 0; i < WINDOW; i++)
        beyond += fabsf(samples[i]) > deviation;
    return beyond / WINDOW / erfc(sqrt(0.5));
}

static void every_preset_is_dense_and_smooth(void **state) {
    (void)state;
    const tocsin_effect_type *const type = built_in("reverb");
    for (uint32_t i = 0; i < type->preset_count; i++) {
        const float *const settings = type->presets[i].settings;
        float *const response = impulse_response(settings, RATE, SECOND);
        const size_t start = (size_t)(settings[3] * RATE), window = SECOND / 25;
        assert_near(energy_of(response, start), 0, 0);
        assert_true(energy_of(response + start, 48) > 0);
        for (size_t at = start + 2 * window; at < start + 14 * window; at += window) {
            assert_true(echo_density(response + at) > 0.8);
            const double before = energy_of(response + at - window, window), now = energy_of(response + at, window);
            assert_near(decibels(sqrt(before * energy_of(response + at + window, window)) / now), 0, 2);
        }
        free(response);
    }
}

/* The third channel is the centre, or the ambisonic sum. `speakers` has a bit for each that the reverb comes out of. */
static const struct {
    uint32_t channels, middle, speakers, speaker_count;
} layouts[] = {{1, 0x1, 0x1, 1}, {2, 0x3, 0x3, 2}, {6, 0x4, 0x37, 5}, {8, 0x4, 0xF7, 7}, {18, 0x4, 0x3, 2}};

static const float even_settings[][6] = {{0.4F, 1, 0.6F, 0, 1, 0}, {2, 1, 0.6F, 0, 1, 0}};

static void the_outputs_of_a_sound_in_the_middle_are_unrelated(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(layouts); i++) {
        const uint32_t channels = layouts[i / 2].channels;
        float *const response = response_from(layouts[i / 2].middle, even_settings[i % 2], RATE, channels, SECOND);
        for (size_t a = 0; a < channels; a++)
            for (size_t b = 0; b < a; b++) {
                const float *const one = response + a * SECOND, *const other = response + b * SECOND;
                double product = 0;
                for (size_t k = 0; k < SECOND; k++)
                    product += one[k] * other[k];
                assert_near(product, 0, 0.2 * sqrt(energy_of(one, SECOND) * energy_of(other, SECOND)));
            }
        free(response);
    }
}

static void the_speakers_share_the_power_of_a_sound_in_any_one(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(layouts); i++) {
        const uint32_t channels = layouts[i / 2].channels, speakers = layouts[i / 2].speakers;
        const uint32_t count = layouts[i / 2].speaker_count;
        for (uint32_t from = 1; from <= speakers; from *= 2) {
            if (!(from & speakers))
                continue;
            float *const response = response_from(from, even_settings[i % 2], RATE, channels, SECOND);
            for (size_t c = 0; c < channels; c++) {
                const double energy = energy_of(response + c * SECOND, SECOND);
                if (speakers >> c & 1)
                    assert_near(decibels(energy * count), 0, 1);
                else
                    assert_near(energy, 0, 0);
            }
            free(response);
        }
    }
}

static void the_longest_decay_never_grows(void **state) {
    (void)state;
    for (int size = 0; size < 2; size++) {
        float *const response = impulse_response((float[]){30, 0.1F, (float)size, 0, 1, 0}, 8000, 320000);
        assert_true(decibels(energy_of(response + 280000, 40000) / energy_of(response, 40000)) < -35);
        free(response);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decays_in_the_time_set),
        cmocka_unit_test(treble_decays_by_its_ratio),
        cmocka_unit_test(every_preset_is_dense_and_smooth),
        cmocka_unit_test(the_outputs_of_a_sound_in_the_middle_are_unrelated),
        cmocka_unit_test(the_speakers_share_the_power_of_a_sound_in_any_one),
        cmocka_unit_test(the_longest_decay_never_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
