#include "signals.h"

tocsin_kernels kernels_named(const char *name) {
    tocsin_kernels kernels;
    assert_true(tocsin_kernels_pick(name, &kernels));
    return kernels;
}

float *make_silence(size_t frames) {
    float *const samples = calloc(frames, sizeof *samples);
    if (!samples)
        abort();
    return samples;
}

float *make_noise(size_t frames, uint64_t seed) {
    tocsin_random random = {seed};
    float *const samples = make_silence(frames);
    for (size_t i = 0; i < frames; i++)
        samples[i] = tocsin_random_unit(&random) - 0.5F;
    return samples;
}

float *make_sine(size_t frames, double hz, double amplitude) {
    float *const samples = make_silence(frames);
    for (size_t i = 0; i < frames; i++)
        samples[i] = (float)(amplitude * sin(2 * PI * hz * (double)i / RATE));
    return samples;
}

const tocsin_effect_type *built_in(const char *name) {
    return tocsin_effect_find(&tocsin_built_in_effects, name);
}

static void *allocate_dirty(void *user, void *memory, size_t bytes) {
    (void)user;
    (void)memory;
    void *const made = malloc(bytes);
    return made ? memset(made, 0xFF, bytes) : NULL;
}

tocsin_effect *make_effect(const char *name, uint32_t rate_hz, uint32_t channels, const float *settings) {
    static tocsin_kernels kernels;
    kernels = kernels_named(NULL);
    const tocsin_effect_desc desc = {
        sizeof(tocsin_effect_desc), built_in(name), &kernels, rate_hz, channels, settings, NULL};
    tocsin_effect *const effect = tocsin_effect_create(&(tocsin_context){.reallocate = allocate_dirty}, &desc);
    assert_non_null(effect);
    return effect;
}

void run_effect(tocsin_effect *effect, float *const *planes, const float *const *side, uint32_t side_channels,
                size_t frames) {
    tocsin_effect_process(effect, &(tocsin_effect_block){planes, side, side_channels, frames});
}

size_t random_cut(tocsin_random *random, size_t left) {
    const size_t frames = 1 + tocsin_random_below(random, tocsin_random_below(random, 2) ? 11 : 700);
    return TOCSIN_MIN(frames, left);
}

double energy_of(const float *samples, size_t frames) {
    double energy = 0;
    for (size_t i = 0; i < frames; i++)
        energy += (double)samples[i] * samples[i];
    return energy;
}

double decibels(double power_ratio) {
    return 10 * log10(power_ratio);
}

double greatest_difference(const float *a, const float *b, size_t frames) {
    double greatest = 0;
    for (size_t i = 0; i < frames; i++)
        greatest = isfinite(a[i] - b[i]) ? fmax(greatest, fabsf(a[i] - b[i])) : INFINITY;
    return greatest;
}

double roughness(const float *samples, size_t frames) {
    float greatest = 0;
    for (size_t i = 2; i < frames; i++)
        greatest = fmaxf(greatest, fabsf(samples[i] - 2 * samples[i - 1] + samples[i - 2]));
    return greatest;
}

bin transform_at(const float *samples, size_t frames, double frequency) {
    const double turn_re = cos(2 * PI * frequency), turn_im = -sin(2 * PI * frequency);
    double re = 0, im = 0;
    for (size_t i = frames; i-- > 0;) {
        const double next_re = re * turn_re - im * turn_im + samples[i];
        im = re * turn_im + im * turn_re;
        re = next_re;
    }
    return (bin){re, im, re * re + im * im};
}
