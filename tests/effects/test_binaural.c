#include "signals.h"

#include "dsp/effects/binaural.h"
#include "dsp/effects/loops.h"

#define CHANNELS TOCSIN_FIELD_PLANES
#define FRAMES 640
#define MODEL_POINTS 600
#define MODEL_FRAMES 16

typedef struct model {
    tocsin_hrtf hrtf;
    tocsin_hrtf_point points[MODEL_POINTS];
    float responses[MODEL_POINTS][2][MODEL_FRAMES];
} model;

/* A made-up head: the farther ear hears later, fainter and duller. Its left ear is the keener. */
static const tocsin_hrtf *model_head(uint32_t rate_hz) {
    static model head;
    head.hrtf = (tocsin_hrtf){rate_hz, MODEL_FRAMES, MODEL_POINTS, head.points};
    for (int i = 0; i < MODEL_POINTS; i++) {
        const float up = 1 - (2 * (float)i + 1) / MODEL_POINTS, level = sqrtf(1 - up * up),
                    angle = 2.3999632F * (float)i;
        tocsin_hrtf_point *const point = &head.points[i];
        point->direction = (tocsin_vec3){level * cosf(angle), up, level * sinf(angle)};
        for (int ear = 0; ear < 2; ear++) {
            const float nearness = ear ? point->direction.x : -point->direction.x, pole = 0.3F - 0.3F * nearness;
            for (int k = 0; k < MODEL_FRAMES; k++)
                head.responses[i][ear][k] = ((ear ? 1 : 1.3F) + 0.3F * nearness) * (1 - pole) * powf(pole, (float)k);
            point->responses[ear] = head.responses[i][ear];
            point->delay_frames[ear] = (0.002F - 0.0003F * nearness) * (float)rate_hz;
        }
    }
    return &head.hrtf;
}

static tocsin_binaural *make_decoder(const tocsin_hrtf *hrtf, const char *set) {
    const tocsin_kernels kernels = kernels_named(set);
    tocsin_binaural *const binaural = tocsin_binaural_create(NULL, &kernels, hrtf);
    assert_non_null(binaural);
    return binaural;
}

/* Leaves out the delay between the ears, and returns it. */
static float hear_click(tocsin_binaural *binaural, tocsin_vec3 direction, float spread, float ears[2][FRAMES]) {
    static float samples[CHANNELS][FRAMES];
    float pan[TOCSIN_AMBISONIC_CHANNELS], gains[CHANNELS];
    const float *planes[CHANNELS];
    tocsin_pan_ambisonic(direction, spread, pan);
    tocsin_head_plane_gains(tocsin_binaural_head(binaural), pan, gains);
    for (int c = 0; c < CHANNELS; c++) {
        samples[c][0] = c >= TOCSIN_FIELD_DIFFERENCE && c < TOCSIN_FIELD_RIGHT_DETAIL ? 0 : gains[c];
        planes[c] = samples[c];
    }
    tocsin_binaural_process(binaural, planes, ears[0], ears[1], FRAMES);
    return tocsin_head_delay_frames(tocsin_binaural_head(binaural), pan);
}

/* The mean power of pink noise in a band, after a response. */
static double band_power(const float *response, size_t frames, double rate_hz, double low_hz, double high_hz) {
    const int count = (int)(12 * log2(high_hz / low_hz));
    double power = 0;
    for (int i = 0; i < count; i++)
        power += transform_at(response, frames, low_hz * pow(high_hz / low_hz, (i + 0.5) / count) / rate_hz).power;
    return power / count;
}

static double level_difference_db(const tocsin_hrtf_point *point, size_t frames, double rate_hz, double centre_hz) {
    return decibels(band_power(point->responses[0], frames, rate_hz, centre_hz / sqrt(2), centre_hz * sqrt(2)) /
                    band_power(point->responses[1], frames, rate_hz, centre_hz / sqrt(2), centre_hz * sqrt(2)));
}

/* How much later the right ear hears: its mean phase delay from 300 Hz to 1 kHz. */
static double time_difference_us(const tocsin_hrtf_point *point, size_t frames, double rate_hz) {
    double phase = 0, seconds = 0;
    for (int hz = 300; hz <= 1000; hz += 100) {
        const bin left = transform_at(point->responses[0], frames, hz / rate_hz);
        const bin right = transform_at(point->responses[1], frames, hz / rate_hz);
        phase += remainder(atan2(left.im, left.re) - atan2(right.im, right.re) - phase, 2 * PI);
        seconds += phase / (2 * PI * hz) / 8;
    }
    return 1e6 * (seconds + (point->delay_frames[1] - point->delay_frames[0]) / rate_hz);
}

/* Limits on the mean error over the measured directions: of the level in each octave, and of the time. */
static void check_cues(const tocsin_hrtf *hrtf, const double limits_db[5], double limit_us) {
    tocsin_binaural *const binaural = make_decoder(hrtf, NULL);
    double errors_db[5] = {0}, error_us = 0, count = 0;
    for (uint32_t i = 0; i < hrtf->point_count; i += 7) {
        count++;
        float ears[2][FRAMES];
        const tocsin_hrtf_point *const point = &hrtf->points[i];
        const tocsin_hrtf_point heard = {.responses = {ears[0], ears[1]},
                                         .delay_frames = {0, hear_click(binaural, point->direction, 0, ears)}};
        const double us =
            time_difference_us(&heard, FRAMES, hrtf->rate_hz) - time_difference_us(point, hrtf->frames, hrtf->rate_hz);
        assert_near(us, 0, 5 * limit_us);
        error_us += fabs(us);
        for (int octave = 0; octave < 5; octave++) {
            const double hz = 500 << octave, wanted_db = level_difference_db(point, hrtf->frames, hrtf->rate_hz, hz);
            errors_db[octave] += fabs(level_difference_db(&heard, FRAMES, hrtf->rate_hz, hz) - wanted_db);
        }
    }
    assert_near(error_us / count, 0, limit_us);
    for (int octave = 0; octave < 5; octave++)
        assert_near(errors_db[octave] / count, 0, limits_db[octave]);
    tocsin_binaural_destroy(NULL, binaural);
}

static void check_loudness(const tocsin_hrtf *hrtf) {
    tocsin_binaural *const binaural = make_decoder(hrtf, NULL);
    const tocsin_hrtf *const sphere = model_head(hrtf->rate_hz);
    for (int spread = 0; spread <= 4; spread++) {
        double power = 0, count = 0;
        for (uint32_t i = 5; i < sphere->point_count; i += 23) {
            count++;
            float ears[2][FRAMES];
            hear_click(binaural, sphere->points[i].direction, (float)spread / 4, ears);
            for (int ear = 0; ear < 2; ear++)
                power += band_power(ears[ear], 128, hrtf->rate_hz, 20, 20000);
        }
        assert_near(decibels(power / count), 0, 0.3);
    }
    tocsin_binaural_destroy(NULL, binaural);
}

static void a_model_head_keeps_its_cues_and_loudness(void **state) {
    (void)state;
    static const double limits_db[] = {0.5, 0.5, 1, 1, 1};
    check_cues(model_head(RATE), limits_db, 20);
    check_cues(model_head(96000), limits_db, 20);
    check_loudness(model_head(RATE));
}

static void the_default_head_keeps_its_cues_and_loudness(void **state) {
    (void)state;
    if (!tocsin_hrtf_has_default())
        skip();
    tocsin_hrtf *hrtf;
    tocsin_failure failure;
    assert_int_equal(tocsin_hrtf_read_path(NULL, NULL, RATE, &hrtf, &failure), TOCSIN_OK);
    check_cues(hrtf, (double[]){0.6, 1.2, 1.4, 1.2, 2}, 30);
    check_loudness(hrtf);
    tocsin_hrtf_free(NULL, hrtf);
}

/* Every direction has the same response, and one ear is deaf: nothing is left for a plane of detail to describe. */
static void a_head_with_one_measurement_gives_finite_sound(void **state) {
    (void)state;
    static const float click[4] = {0, 1}, silence[4] = {0};
    tocsin_hrtf_point point = {.direction = {0, 0, -1}, .responses = {click, silence}, .delay_frames = {0, 1e9F}};
    tocsin_binaural *const binaural = make_decoder(&(tocsin_hrtf){RATE, 4, 1, &point}, NULL);
    float ears[2][FRAMES];
    assert_near(hear_click(binaural, (tocsin_vec3){1, 0, 0}, 0, ears), 0, RATE / 1000.0);
    assert_near(decibels(band_power(ears[0], FRAMES, RATE, 20, 20000)), 0, 1);
    assert_true(band_power(ears[1], FRAMES, RATE, 1000, 20000) < 0.01);
    tocsin_binaural_destroy(NULL, binaural);
}

static void a_moving_delay_is_true_in_each_set_of_loops(void **state) {
    (void)state;
    static const char *const sets[] = {"plain", NULL};
    static const double tones_hz[] = {100, 1000, 4000, 14000}, limits[] = {1e-5, 2e-4, 1e-3, 0.012};
    const int32_t step = (1 << TOCSIN_DELAY_FRACTION_BITS) / 301;
    for (size_t set = 0; set < COUNT(sets); set++)
        for (size_t tone = 0; tone < COUNT(tones_hz); tone++) {
            const tocsin_kernels kernels = kernels_named(sets[set]);
            const double turn = 2 * PI * tones_hz[tone] / RATE;
            float in[FRAMES], out[FRAMES];
            for (int i = 0; i < FRAMES; i++)
                in[i] = (float)sin(turn * (i - TOCSIN_DELAY_REACH));
            tocsin_effect_loops_for(&kernels)->delay(in + TOCSIN_DELAY_REACH, 0, step, out, 301);
            for (int i = 0; i < 301; i++)
                assert_near(out[i], sin(turn * (i - i / 301.0)), limits[tone]);
        }
}

static void cuts_and_bad_samples_change_nothing(void **state) {
    (void)state;
    static const char *const sets[] = {"plain", NULL};
    const size_t frames = 4000;
    for (size_t set = 0; set < COUNT(sets); set++) {
        tocsin_binaural *const binaural = make_decoder(model_head(22050), sets[set]);
        float *const samples[2] = {make_noise(CHANNELS * frames, 1), make_noise(CHANNELS * frames, 1)};
        tocsin_random cuts = {3};
        for (int cut = 0; cut < 2; cut++) {
            samples[cut][5 * frames + 100] = cut ? NAN : 0;
            for (size_t c = 0; c < CHANNELS; c++)
                memset(samples[cut] + c * frames + 3000, 0, 1000 * sizeof(float));
            for (size_t at = 0, count; at < frames; at += count) {
                count = cut ? random_cut(&cuts, frames - at) : frames;
                const float *planes[CHANNELS];
                for (size_t c = 0; c < CHANNELS; c++)
                    planes[c] = samples[cut] + c * frames + at;
                tocsin_binaural_process(binaural, planes, samples[cut] + at, samples[cut] + frames + at, count);
                if (tocsin_binaural_is_silent(binaural))
                    assert_true(at + count > 3050);
            }
            assert_true(tocsin_binaural_is_silent(binaural));
        }
        assert_near(greatest_difference(samples[0], samples[1], 2 * frames), 0, 0);
        tocsin_binaural_destroy(NULL, binaural);
        free(samples[0]);
        free(samples[1]);
    }
}

static void a_refused_allocation_leaks_nothing(void **state) {
    (void)state;
    const tocsin_kernels kernels = kernels_named(NULL);
    for (long refused = 1; refused <= 9; refused++) {
        static watcher watched;
        const tocsin_context context = watch(&watched);
        watched.refuse_allocation = refused;
        tocsin_binaural *const binaural = tocsin_binaural_create(&context, &kernels, model_head(8000));
        assert_int_equal(binaural == NULL, watched.allocations >= refused);
        tocsin_binaural_destroy(&context, binaural);
        assert_int_equal(watched.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_head_keeps_its_cues_and_loudness),
        cmocka_unit_test(the_default_head_keeps_its_cues_and_loudness),
        cmocka_unit_test(a_head_with_one_measurement_gives_finite_sound),
        cmocka_unit_test(a_moving_delay_is_true_in_each_set_of_loops),
        cmocka_unit_test(cuts_and_bad_samples_change_nothing),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
