#include "signals.h"

#include "dsp/effects/two_pole.h"

typedef struct twins {
    const tocsin_effect_loops *of[2];
} twins;

static twins plain_and_best(void) {
    const tocsin_kernels plain = kernels_named("plain"), best = kernels_named(NULL);
    const twins loops = {{tocsin_effect_loops_for(&plain), tocsin_effect_loops_for(&best)}};
    if (loops.of[0] == loops.of[1])
        skip();
    return loops;
}

static void filters_agree(void **state) {
    (void)state;
    const twins loops = plain_and_best();
    for (size_t groups = 0; groups < 40; groups++) {
        tocsin_group_filter filter;
        tocsin_two_pole_design(&filter,
                               &(tocsin_two_pole_shape){0.002F * powf(1.25F, (float)groups), 1, 0.3F, -0.7F, 1});
        float *const samples[2] = {make_noise(400, groups), make_noise(400, groups)};
        float states[2][2] = {{0.3F, -0.2F}, {0.3F, -0.2F}};
        for (int side = 0; side < 2; side++)
            loops.of[side]->filter_groups(&filter, states[side], samples[side] + groups % 8, groups);
        assert_near(greatest_difference(samples[0], samples[1], 400), 0, 1e-5);
        assert_near(greatest_difference(states[0], states[1], 2), 0, 1e-5);
        free(samples[0]);
        free(samples[1]);
    }
}

static void tanks_agree_exactly(void **state) {
    (void)state;
    const twins loops = plain_and_best();
    for (size_t frames = 0; frames <= TOCSIN_STEP; frames++) {
        float *const noise = make_noise(4000, frames);
        float out[2][TOCSIN_TANK_LINES * TOCSIN_STEP] = {{0}};
        tocsin_tank tanks[2];
        for (int side = 0; side < 2; side++) {
            tocsin_tank *const tank = &tanks[side];
            for (size_t i = 0; i < TOCSIN_TANK_LINES; i++) {
                tank->in[i] = noise + 101 * i;
                tank->feed[i] = noise + 2000 + 67 * i;
                tank->out[i] = out[side] + TOCSIN_STEP * i;
                tank->in_gain[i] = noise[3900 + i];
                tank->feed_gain[i] = noise[3920 + i];
                tank->pole[i] = noise[3940 + i];
                tank->damped[i] = noise[3960 + i];
            }
            loops.of[side]->stir_tank(tank, frames);
        }
        assert_near(greatest_difference(out[0], out[1], COUNT(out[0])), 0, 0);
        assert_near(greatest_difference(tanks[0].damped, tanks[1].damped, TOCSIN_TANK_LINES), 0, 0);
        free(noise);
    }
}

static void convolutions_agree(void **state) {
    (void)state;
    const twins loops = plain_and_best();
    float *const in = make_noise(4000, 1), *const taps = make_noise(4096, 2);
    for (size_t tap_count = 4; tap_count <= 128; tap_count += 4) {
        float out[2][2][TOCSIN_CONVOLVE_FRAMES];
        for (int side = 0; side < 2; side++)
            loops.of[side]->convolve(in + tap_count % 7, 203, 1 + tap_count / 9, taps, tap_count, out[side]);
        for (int ear = 0; ear < 2; ear++)
            assert_near(greatest_difference(out[0][ear], out[1][ear], TOCSIN_CONVOLVE_FRAMES), 0, 5e-5);
    }
    free(in);
    free(taps);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(filters_agree), cmocka_unit_test(tanks_agree_exactly),
                                       cmocka_unit_test(convolutions_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
