#include "level.h"

#include "wide.h"

#include <math.h>

#define RATE_HZ 48000

const char *cave_with(const char *attributes) {
    return text_of("<room name='cave' box='-10 0 -12 10 5 -2' %s/><portal name='mouth' box='7 0 -2.2 9 3 -1.8'/>",
                   attributes);
}

static double high_tone(int64_t frame) {
    return RIG_LEVEL * sin((double)frame * 2 * acos(-1) * 8000 / RATE_HZ);
}

bool level_open(tocsin_output output, const char *xml) {
    static bool has_files;
    if (!has_files) {
        rig_write("high.wav", RATE_HZ, RATE_HZ, high_tone);
        rig_write("burst.wav", RATE_HZ, RATE_HZ / 20, rig_noise);
        has_files = true;
    }
    if (!open_output(output, xml))
        return false;
    walk_to(0, 4);
    return true;
}

void walk_to(float x, float z) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){x, EAR_HEIGHT, z};
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
}

double channel_power(uint32_t channel, double first, double end) {
    const int64_t first_frame = llround(first * RATE_HZ), end_frame = llround(end * RATE_HZ);
    double sum = 0;
    for (int64_t frame = first_frame; frame < end_frame; frame++)
        sum += rig_sample(frame, channel) * rig_sample(frame, channel);
    return sum / (double)(end_frame - first_frame);
}

double heard_power(double first, double end) {
    double sum = 0;
    for (uint32_t channel = 0; channel < rig.channels; channel++)
        sum += channel_power(channel, first, end);
    return sum;
}

double decay_between(double first, double second) {
    return 60 * (second - first) / decibels(heard_power(first, first + 0.1) / heard_power(second, second + 0.1));
}

double decibels(double power_ratio) {
    return 10 * log10(power_ratio);
}

void run_to(double seconds) {
    rig_run(llround(seconds * RATE_HZ));
}
