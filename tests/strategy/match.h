/* An offline engine with a strategy, and what it plays. */
#ifndef TOCSIN_TESTS_MATCH_H
#define TOCSIN_TESTS_MATCH_H

#include "support/support.h"

#include "tocsin/load.h"
#include "tocsin/space.h"
#include "tocsin/strategy.h"

#define TICK_FRAMES 735
#define TONE_LEVEL 1024 /* of 32768 */

typedef struct match {
    watcher watched;
    tocsin_engine *engine;
    tocsin_strategy *strategy;
    tocsin_entity entities[64];
    size_t count;
    char heard[4096];
    float samples[2 * TICK_FRAMES]; /* of the last tick */
} match;

/* With the Age of Kings preset and a view of 800 by 600 about the origin. `source` may be NULL. */
match *match_open(const char *source);
/* Fails the test if anything was reported or leaked. */
void match_close(match *self);

/* One frame of the game. Returns the files that began, in order and parted by blanks, each without its folder and
 * extension. */
const char *match_tick(match *self);
/* The same, and then waits for silence. */
const char *match_hear(match *self);
#define assert_hears(self, files) assert_string_equal(match_hear(self), files)

tocsin_animation_id match_animation(match *self, const char *name);

/* Writes NAME.wav for each of the names, which blanks part: 50 ms at a constant level. */
void write_tones(const char *folder, const char *names);

#endif
