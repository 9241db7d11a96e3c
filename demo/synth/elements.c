#include "synth.h"

size_t frames_in(double seconds) {
    return (size_t)lround(seconds * RATE_HZ);
}

double between(sound *out, double low, double high) {
    return low + (high - low) * tocsin_random_unit(&out->random);
}

void add(sound *out, size_t frame, double value) {
    if (out->loops || frame < out->frames)
        out->samples[frame % out->frames] += value;
}

double resonate(filter *state, double input, double hz, double width_hz) {
    const double radius = exp(-TAU / 2 * width_hz / RATE_HZ);
    const double b = 2 * radius * cos(TAU * hz / RATE_HZ), c = -radius * radius;
    const double output = (1 - b - c) * input + b * state->last + c * state->before;
    *state = (filter){output, state->last};
    return output;
}

double band_noise(sound *out, filter *state, double hz, double width_hz) {
    /* The difference across two samples puts zeroes at both ends of the spectrum. */
    const double before = state->before;
    const double output = resonate(state, between(out, -1, 1), hz, width_hz);
    const double radius = exp(-TAU / 2 * width_hz / RATE_HZ);
    const double scale = 1 - 2 * radius * cos(TAU * hz / RATE_HZ) + radius * radius;
    return (output - before) / scale * sqrt((1 - radius * radius) / 2);
}

void ring(sound *out, double at, double hz, double gain, double decay) {
    if (hz > 0.48 * RATE_HZ)
        return;
    const size_t first = frames_in(at), frames = frames_in(9 * decay);
    for (size_t i = 0; i < frames && (out->loops || first + i < out->frames); i++) {
        const double time = (double)i / RATE_HZ;
        add(out, first + i, gain * exp(-time / decay) * sin(TAU * hz * time));
    }
}

void hiss(sound *out, double at, double hz, double width_hz, double gain, double attack, double decay) {
    filter state = {0};
    const size_t first = frames_in(at), frames = frames_in(attack + 8 * decay);
    for (size_t i = 0; i < frames; i++) {
        const double time = (double)i / RATE_HZ;
        const double level = time < attack ? 0.5 - 0.5 * cos(TAU / 2 * time / attack) : exp((attack - time) / decay);
        add(out, first + i, gain * level * band_noise(out, &state, hz, width_hz));
    }
}
