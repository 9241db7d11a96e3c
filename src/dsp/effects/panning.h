/* Gains for a direction in the listener's space: x to the right, y up, -z ahead. Any thread.
 *
 * A direction may have any length; one of length 0, or not finite, is everywhere. A spread runs from 0, a point, to 1,
 * everywhere, and keeps the loudness. */
#ifndef TOCSIN_DSP_EFFECTS_PANNING_H
#define TOCSIN_DSP_EFFECTS_PANNING_H

#include "tocsin/base.h"

#define TOCSIN_AMBISONIC_CHANNELS 16

/* Third order, in ACN order with N3D scaling: gains[0] is 1 for a point. A diffuse sound, such as a reverb, is as loud
 * as a point of gain 1 when each channel has a signal of its own at gain 1. */
void tocsin_pan_ambisonic(tocsin_vec3 direction, float spread, float gains[TOCSIN_AMBISONIC_CHANNELS]);

/* The power that a head hears of pink noise with these gains: 1 for all that the call above gives. */
float tocsin_ambisonic_power(const float gains[TOCSIN_AMBISONIC_CHANNELS]);
/* What one of the first four channels adds to that at a gain of 1, when they stand for the higher orders too. */
float tocsin_first_order_power(uint32_t channel);

/* `channels` is 6 for 5.1 or 8 for 7.1, in the order of tocsin_output. The squares of the gains add up to 1, and the
 * LFE gets nothing. A source spreads as it rises or sinks, until overhead it is even. */
void tocsin_pan_speakers(tocsin_vec3 direction, float spread, uint32_t channels, float *gains);

#endif
