/* What the tests of wide sounds, lines and beds share. */
#ifndef TOCSIN_TESTS_WIDE_H
#define TOCSIN_TESTS_WIDE_H

#include "support/rig.h"

/* Closes the rig and returns false if this build has no such output. */
bool open_output(tocsin_output output, const char *xml);
/* For the first listener. */
void put_listener(tocsin_vec3 position, tocsin_vec3 forward, tocsin_vec3 up);
void stand_at(float x, float y, float z);

/* Runs until every glide is over, and then for `frames`, which are all that the rig keeps. */
void settle(int64_t frames);

/* Over the frames that the rig keeps. */
double mean_product(uint32_t channel, uint32_t other);
double correlation(uint32_t channel, uint32_t other);
double total_power(void);

/* The last sample of a channel, over `level`. */
double last_gain(uint32_t channel, double level);

/* Adds a file of a second whose channels hold steady levels. */
void write_levels(const char *name, uint32_t channels, const double *levels);

/* Plays a game, which calls `midway` once, in several ways. Its samples must be the same at any block size, and after a
 * save and a restore at that point. */
void assert_game_repeats(tocsin_output output, const char *xml, void (*game)(void (*midway)(void)));

#endif
