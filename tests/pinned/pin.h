/* A pin: the text that sums up one render of a scene. It has a line for each event, a line for the level of each
 * channel in each tenth of a second, and a hash of the samples. */
#ifndef TOCSIN_TESTS_PINNED_PIN_H
#define TOCSIN_TESTS_PINNED_PIN_H

#include "tocsin/engine.h"

typedef struct pin {
    char text[65536];
    size_t length;
    /* Handles in the order of their first event. The text numbers them so, since their values are no promise. */
    uint64_t sounds[256], emitters[256];
} pin;

/* A pin starts as all zeroes. */
void pin_add_event(pin *made, const tocsin_event *event);
void pin_add_samples(pin *made, const float *samples, size_t frames, uint32_t channels, uint32_t rate_hz);

/* Prints the first event that differs, the first and the worst level, and the hash if `compares_hash`. */
bool pin_matches(const pin *made, const char *expected, bool compares_hash);

/* A line with a hash of what this machine's maths library answers, for each function that the engine calls. C leaves
 * their last bits open, so samples need only be the same between machines on which this is. */
const char *pin_maths_library(void);

#endif
