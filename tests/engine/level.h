/* A small level for the tests of rooms, and measures of what is heard in it.
 *
 * The cave is 20 by 10 and 5 high, ahead of a listener who stands outside and faces it. Its mouth is to the right:
 *
 *     -10 +---------------------+ 10     z = -12
 *         |     S               |
 *         +----------------+  +-+        z = -2, with the mouth from x = 7 to 9
 *                    L                                                          */
#ifndef TOCSIN_TESTS_LEVEL_H
#define TOCSIN_TESTS_LEVEL_H

#include "support/rig.h"

#define EAR_HEIGHT 1.5F
#define IN_CAVE AT(-4, EAR_HEIGHT, -7)

/* The cave with those attributes, and its mouth. The text lasts as text_of's does. */
const char *cave_with(const char *attributes);

/* As open_output, with the listener outside, at (0, EAR_HEIGHT, 4). It has two more files: high.wav, 1 s
 * of 8 kHz with a peak of RIG_LEVEL, and burst.wav, 50 ms of noise. */
bool level_open(tocsin_output output, const char *xml);
void walk_to(float x, float z);

/* The mean square of one channel, and the sum of those of all, between two times in seconds. */
double channel_power(uint32_t channel, double first, double end);
double heard_power(double first, double end);
/* The time to fall by 60 dB, from how far the power falls between two tenths of a second that begin at these times. */
double decay_between(double first, double second);

double decibels(double power_ratio);
void run_to(double seconds);

#endif
