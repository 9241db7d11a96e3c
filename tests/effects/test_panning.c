#include "signals.h"

#include "dsp/effects/panning.h"

static tocsin_vec3 clockwise(double degrees) {
    return (tocsin_vec3){(float)(3 * sin(degrees * PI / 180)), 0, (float)(-3 * cos(degrees * PI / 180))};
}

static tocsin_vec3 anywhere(tocsin_random *random) {
    const float up = 2 * tocsin_random_unit(random) - 1, level = sqrtf(1 - up * up);
    const float angle = 2 * (float)PI * tocsin_random_unit(random);
    return (tocsin_vec3){level * cosf(angle), up, level * sinf(angle)};
}

static void a_source_at_a_speaker_sounds_there_alone(void **state) {
    (void)state;
    static const double degrees[2][8] = {{-30, 30, 0, NAN, -110, 110}, {-30, 30, 0, NAN, -150, 150, -90, 90}};
    for (uint32_t channels = 6; channels <= 8; channels += 2)
        for (uint32_t c = 0; c < channels; c++) {
            float gains[8];
            tocsin_pan_speakers(clockwise(degrees[channels == 8][c]), 0, channels, gains);
            assert_near(gains[c], c != 3, 1e-5);
        }
}

static void speakers_keep_the_power_and_never_jump(void **state) {
    (void)state;
    for (uint32_t channels = 6; channels <= 8; channels += 2)
        for (int spread = 0; spread <= 2; spread++) {
            float gains[2][8];
            for (int step = 0; step <= 720; step++) {
                tocsin_vec3 direction = clockwise(step / 2.0);
                direction.y = (float)spread;
                tocsin_pan_speakers(direction, (float)spread / 3, channels, gains[step % 2]);
                assert_near(energy_of(gains[step % 2], channels), 1, 1e-5);
                assert_near(gains[step % 2][3], 0, 0);
                if (step)
                    assert_near(greatest_difference(gains[0], gains[1], channels), 0, 0.03);
            }
        }
}

static void overhead_and_nowhere_are_everywhere(void **state) {
    (void)state;
    static const tocsin_vec3 directions[] = {{0, 2, 0}, {0, 0, 0}, {NAN, 0, 1}, {INFINITY, 0, 0}};
    for (size_t i = 0; i < COUNT(directions); i++) {
        float gains[TOCSIN_AMBISONIC_CHANNELS];
        tocsin_pan_speakers(directions[i], 0, 6, gains);
        for (int c = 0; c < 6; c++)
            assert_near(gains[c], c == 3 ? 0 : sqrt(0.2), 1e-6);
        tocsin_pan_ambisonic(directions[i], i ? 0.0F : 1.0F, gains);
        assert_true(gains[0] >= 1);
        assert_near(energy_of(gains + 1, 15), 0, 0);
    }
}

/* The addition theorem holds only for a whole, orthonormal set of each order. */
static void the_harmonics_are_orthonormal(void **state) {
    (void)state;
    tocsin_random random = {4};
    for (int round = 0; round < 200; round++) {
        const tocsin_vec3 a = anywhere(&random), b = anywhere(&random);
        float of_a[TOCSIN_AMBISONIC_CHANNELS], of_b[TOCSIN_AMBISONIC_CHANNELS];
        tocsin_pan_ambisonic(a, 0, of_a);
        tocsin_pan_ambisonic(b, 0, of_b);
        const double x = a.x * b.x + a.y * b.y + a.z * b.z;
        const double legendre[] = {1, x, (3 * x * x - 1) / 2, (5 * x * x - 3) * x / 2};
        for (int order = 0; order <= 3; order++) {
            double product = 0;
            for (int c = order * order; c < (order + 1) * (order + 1); c++)
                product += of_a[c] * of_b[c];
            assert_near(product, (2 * order + 1) * legendre[order], 1e-4);
        }
        assert_near(greatest_difference(of_a + 1, (float[]){-a.x * sqrtf(3), a.y * sqrtf(3), -a.z * sqrtf(3)}, 3), 0,
                    1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_at_a_speaker_sounds_there_alone),
        cmocka_unit_test(speakers_keep_the_power_and_never_jump),
        cmocka_unit_test(overhead_and_nowhere_are_everywhere),
        cmocka_unit_test(the_harmonics_are_orthonormal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
