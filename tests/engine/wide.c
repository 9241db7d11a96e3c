#include "wide.h"

bool open_output(tocsin_output output, const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output == TOCSIN_OUTPUT_HEADPHONES ? TOCSIN_OUTPUT_STEREO : output;
    rig_open_with(desc, xml);
    if (desc.output == output || tocsin_set_output(rig.engine, output, NULL) == TOCSIN_OK)
        return true;
    rig_expect("");
    rig_close();
    return false;
}

void put_listener(tocsin_vec3 position, tocsin_vec3 forward, tocsin_vec3 up) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = position;
    listener.forward = forward;
    listener.up = up;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
}

void stand_at(float x, float y, float z) {
    put_listener(*AT(x, y, z), *AT(0, 0, -1), *AT(0, 1, 0));
}

void settle(int64_t frames) {
    rig_skip(rig.frame + 4800);
    rig_run(rig.frame + frames);
}

double mean_product(uint32_t channel, uint32_t other) {
    double sum = 0;
    for (int64_t frame = rig.first_frame; frame < rig.frame; frame++)
        sum += rig_sample(frame, channel) * rig_sample(frame, other);
    return sum / (double)(rig.frame - rig.first_frame);
}

double correlation(uint32_t channel, uint32_t other) {
    return mean_product(channel, other) / sqrt(mean_product(channel, channel) * mean_product(other, other));
}

double total_power(void) {
    double power = 0;
    for (uint32_t channel = 0; channel < rig.channels; channel++)
        power += mean_product(channel, channel);
    return power;
}

double last_gain(uint32_t channel, double level) {
    return rig_sample(rig.frame - 1, channel) / level;
}

void write_levels(const char *name, uint32_t channels, const double *levels) {
    int16_t *samples = calloc(48000, channels * sizeof *samples);
    assert_non_null(samples);
    for (size_t i = 0; i < (size_t)48000 * channels; i++)
        samples[i] = (int16_t)lround(32768 * levels[i % channels]);
    write_wav(rig_folder(), name, 48000, channels, samples, 48000);
    free(samples);
}

static int64_t midway_frame;

static void go_on(void) {
    midway_frame = rig.frame;
}

static void save_and_restore(void) {
    rig_restore(rig_save());
}

void assert_game_repeats(tocsin_output output, const char *xml, void (*game)(void (*midway)(void))) {
    if (!open_output(output, xml))
        return;
    game(go_on);
    const double peak = rig_peak(midway_frame, rig.frame);
    assert_true(peak > 0.01);
    float *first = rig_take();

    open_output(output, xml);
    game(save_and_restore);
    /* A restore fades in, and the filters of a file of more than two channels start afresh. */
    for (int64_t frame = midway_frame + 480; frame < rig.frame; frame++)
        for (uint32_t channel = 0; channel < rig.channels; channel++)
            assert_near(rig_sample(frame, channel), first[frame * rig.channels + channel], peak / 1000);

    open_output(output, xml);
    rig.block_frames = 37;
    game(go_on);
    assert_same_samples(first, 0);
}
