/* An engine whose device and wall clock are both simulated, so that minutes pass in moments. */
#ifndef TOCSIN_TESTS_MOVIE_THEATRE_H
#define TOCSIN_TESTS_MOVIE_THEATRE_H

#include "reels.h"

#include "tocsin/movie.h"
#include "tocsin/tocsin.h"

#define PICTURE_SECONDS (1.0 / REEL_PICTURE_RATE)
#define STEP_SECONDS 0.02

typedef struct theatre {
    const char *folder;
    watcher watched;
    tocsin_engine *engine; /* mono, at REEL_RATE_HZ */
    tocsin_movie_desc desc;
    tocsin_movie *movie; /* one of these two is updated */
    tocsin_movie_sequence *sequence;
    tocsin_movie_status status;
    double real_seconds;
    double device_speed; /* against real time; 1 */
    double owed_frames;
    int64_t frames; /* rendered so far */
    float peak;     /* of the last wait */
    int beeps;
    int64_t beep_frame; /* at which the latest began */
    bool is_beeping;
    int pictures; /* new ones, since the movie was opened */
} theatre;

/* cmocka's setup and teardown. The second fails if memory was not given back. */
int theatre_open(void **state);
int theatre_close(void **state);
#define THEATRE_TEST(test) cmocka_unit_test_setup_teardown(test, theatre_open, theatre_close)

/* Opens a movie in place of the last, and updates it once. */
void theatre_show(theatre *self, const char *path);
/* Lets real time pass while the device plays, and then updates once. */
void theatre_step(theatre *self, double seconds);
/* Does that every STEP_SECONDS. */
void theatre_wait(theatre *self, double seconds);
/* Waits for the end, and returns how long that took. */
double theatre_finish(theatre *self);

/* The number of the reel's picture that is up. */
int theatre_picture(const theatre *self);
uint32_t picture_rgb(const tocsin_picture *picture, size_t x, size_t y);

#endif
