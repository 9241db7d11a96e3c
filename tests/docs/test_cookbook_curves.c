/* The recipe "A car". Each file is a tone of its own, so that each layer can be measured in the mix. */
#include "docs/cookbook.h"

#define MEASURED_FRAMES 24000

static double tone_hz;

static double tone(int64_t frame) {
    return RIG_LEVEL / 2 * sin(2 * PI * tone_hz * (double)frame / 48000);
}

static const struct {
    const char *file;
    double hz, recorded_revs;
} layers[] = {{"engine_idle.wav", 200, 1000}, {"engine_mid.wav", 1100, 2000}, {"engine_high.wav", 4000, 4000}};

#define WHINE_HZ 12000

static int write_files(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(layers); i++) {
        tone_hz = layers[i].hz;
        rig_write(layers[i].file, 48000, 48000, tone);
    }
    tone_hz = WHINE_HZ;
    rig_write("turbo.wav", 48000, 48000, tone);
    return 0;
}

/* Of one tone in the last frames, against its file. The car is to the left, and near enough for its full level. */
static double gain_at(double hz) {
    double real = 0, imaginary = 0;
    for (int64_t i = 0; i < MEASURED_FRAMES; i++) {
        const double windowed =
            rig_left(rig.frame - MEASURED_FRAMES + i) * (1 - cos(2 * PI * (double)i / MEASURED_FRAMES));
        real += windowed * cos(2 * PI * hz * (double)i / 48000);
        imaginary += windowed * sin(2 * PI * hz * (double)i / 48000);
    }
    return 2 * hypot(real, imaginary) / MEASURED_FRAMES / (RIG_LEVEL / 2);
}

static tocsin_emitter start_car(void) {
    rig_open(cookbook_xml("A car"));
    const tocsin_emitter car = tocsin_emitter_create(rig.engine, *AT(-1, 0, 0));
    PLAY("car", .emitter = car);
    return car;
}

static void drive(tocsin_emitter car, float revs) {
    assert_ok(tocsin_set_parameter(rig.engine, car, "revs", revs));
    rig_run(rig.frame + 12000 + MEASURED_FRAMES);
}

static void its_layers_cross_at_equal_power_and_in_tune(void **state) {
    (void)state;
    const tocsin_emitter car = start_car();
    for (int revs = 1000; revs <= 6000; revs += 250) {
        drive(car, (float)revs);
        double power = 0;
        for (size_t i = 0; i < COUNT(layers); i++) {
            const double ratio = revs / layers[i].recorded_revs;
            const double gain = ratio >= 0.5 && ratio <= 2 ? gain_at(layers[i].hz * ratio) : 0;
            power += gain * gain;
            if ((revs == 1500 && i < 2) || (revs == 3000 && i > 0))
                assert_near(gain, sqrt(0.5), 0.01);
        }
        assert_near(10 * log10(power), 0, 0.1);
    }
}

static void its_turbo_is_at_minus_20_db_half_way(void **state) {
    (void)state;
    const tocsin_emitter car = start_car();
    for (int step = 0; step <= 4; step++) {
        drive(car, 2000 + 1000 * (float)step);
        assert_near(20 * log10(gain_at(WHINE_HZ)), -40 + 10 * step, 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(its_layers_cross_at_equal_power_and_in_tune),
        RIG_TEST(its_turbo_is_at_minus_20_db_half_way),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
