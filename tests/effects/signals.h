/* Signals to feed the effects, and measurements of what comes out. */
#ifndef TOCSIN_TESTS_SIGNALS_H
#define TOCSIN_TESTS_SIGNALS_H

#include "support/support.h"

#include "base/memory.h"
#include "base/random.h"
#include "effects/effect.h"
#include "effects/registry.h"
#include "effects/settings.h"

#define RATE 48000
#define SECOND ((size_t)RATE)

/* NULL names the best. */
tocsin_kernels kernels_named(const char *name);

/* Each is to free. */
float *make_silence(size_t frames);
float *make_noise(size_t frames, uint64_t seed);
float *make_sine(size_t frames, double hz, double amplitude);

const tocsin_effect_type *built_in(const char *name);
/* Its memory is full of NaNs when it is made, and nothing may come of those. */
tocsin_effect *make_effect(const char *name, uint32_t rate_hz, uint32_t channels, const float *settings);
void run_effect(tocsin_effect *effect, float *const *planes, const float *const *side, uint32_t side_channels,
                size_t frames);

/* The length of the next call: often tiny, sometimes long, and at most `left`. */
size_t random_cut(tocsin_random *random, size_t left);

double energy_of(const float *samples, size_t frames);
double decibels(double power_ratio);
double greatest_difference(const float *a, const float *b, size_t frames);

/* The greatest second difference, in which a click stands far above a low tone. */
double roughness(const float *samples, size_t frames);

typedef struct bin {
    double re, im, power;
} bin;

/* The Fourier transform at a frequency in cycles a frame. */
bin transform_at(const float *samples, size_t frames, double frequency);

#endif
