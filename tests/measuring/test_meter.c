#include "support/support.h"

#include "tocsin/meter.h"

/* A sine in the channels whose bits are set, cut off at `ceiling`. */
typedef struct tone {
    double hz, peak, ceiling, seconds;
    uint32_t channels, sounding;
} tone;

static tocsin_measurement measure(tone given, size_t piece_frames) {
    const size_t frames = (size_t)(given.seconds * 48000), channels = given.channels;
    float *samples = calloc(frames * channels + 1, sizeof *samples);
    for (size_t i = 0; i < frames * channels; i++) {
        const size_t frame = i / channels;
        const double value = given.peak * sin(2 * PI * given.hz * (double)frame / 48000);
        if (given.sounding >> i % channels & 1)
            samples[i] = (float)(round(fmax(fmin(value, given.ceiling), -given.ceiling) * 32767) / 32768);
    }
    tocsin_meter *meter = NULL;
    assert_int_equal(tocsin_meter_create(NULL, 48000, given.channels, &meter), TOCSIN_OK);
    for (size_t at = 0; at < frames; at += piece_frames)
        tocsin_meter_add(meter, samples + at * channels, frames - at < piece_frames ? frames - at : piece_frames);
    const tocsin_measurement measured = tocsin_meter_read(meter);
    tocsin_meter_destroy(meter);
    free(samples);
    return measured;
}

/* BS.1770: 997 Hz at full scale in one front channel reads -3.01. */
static void loudness_is_that_of_the_standard(void **state) {
    (void)state;
    assert_near(measure((tone){997, 1, 1, 1, 1, 1}, 4096).loudness_lufs, -3.01, 0.05);
    const tocsin_measurement both = measure((tone){997, 0.1, 1, 1, 2, 3}, 333);
    assert_near(both.loudness_lufs, -20, 0.05);
    assert_near(both.loudest_lufs, -20, 0.05);
    assert_near(both.peak, 0.1, 1e-4);
    assert_int_equal(both.frames, 48000);
    assert_true(measure((tone){997, 1, 1, 0.5, 6, 1 << 3}, 4096).loudness_lufs == -INFINITY);
    assert_near(measure((tone){997, 1, 1, 0.5, 6, 1 << 5}, 4096).loudness_lufs, -1.52, 0.05);
    assert_near(measure((tone){997, 1, 1, 0.5, 8, 1 << 7}, 4096).loudness_lufs, -1.52, 0.05);
}

static void a_short_sound_is_measured_over_its_length(void **state) {
    (void)state;
    const tocsin_measurement measured = measure((tone){997, 1, 1, 0.1, 1, 1}, 4096);
    assert_near(measured.loudness_lufs, -3.01, 0.1);
    assert_near(measured.loudest_lufs, -9.03, 0.1);
    assert_true(measure((tone){997, 1, 1, 0, 1, 1}, 1).loudness_lufs == -INFINITY);
}

static void clipping_is_told_from_a_full_crest(void **state) {
    (void)state;
    static const double deep_hz[] = {10, 20, 35, 50, 100, 997};
    for (size_t i = 0; i < COUNT(deep_hz); i++)
        assert_int_equal(measure((tone){deep_hz[i], 1, 1, 0.5, 1, 1}, 4096).clipped_samples, 0);
    /* Twice too loud, a sine is over the top for two thirds of its time, from 30 degrees on. */
    const tocsin_measurement cut = measure((tone){100, 2, 1, 0.5, 2, 2}, 7);
    assert_near((double)cut.clipped_samples, 16000, 120);
    assert_near((double)cut.first_clipped_frame, 40, 1);
    assert_near((double)measure((tone){100, 2, 9, 0.5, 1, 1}, 4096).clipped_samples, 16000, 120);
    assert_int_equal(measure((tone){100, 2, 0.9, 0.5, 1, 1}, 4096).first_clipped_frame, -1);
}

static void a_layout_that_it_lacks_is_refused(void **state) {
    (void)state;
    static watcher watched;
    const tocsin_context context = watch(&watched);
    tocsin_meter *meter = NULL;
    assert_int_equal(tocsin_meter_create(&context, 48000, 9, &meter), TOCSIN_ERROR_ARGUMENT);
    assert_contains(watched.text, "1 to 8 channels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loudness_is_that_of_the_standard),
        cmocka_unit_test(a_short_sound_is_measured_over_its_length),
        cmocka_unit_test(clipping_is_told_from_a_full_crest),
        cmocka_unit_test(a_layout_that_it_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
