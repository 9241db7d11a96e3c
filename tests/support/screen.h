/* A program in a window on an X server of the test's own (Xvfb), with real input (xdotool). */
#ifndef TOCSIN_TESTS_SCREEN_H
#define TOCSIN_TESTS_SCREEN_H

#include "support/command.h"

#include <sys/types.h>

typedef struct screen {
    char folder[256]; /* the program's sound goes to `sound.raw` here, in the device's format */
    int width, height;
    pid_t server, program;
    char *output;
} screen;

/* Starts the server, and points DISPLAY and SDL at it. A centred window of the same size fills it. */
void screen_open(screen *self, int width, int height);
/* Ends the program and the server. Both also end with the test. */
void screen_close(screen *self);

/* `words` ends with NULL. */
void screen_start(screen *self, const char *const *words);
#define SCREEN_START(self, ...) screen_start(self, (const char *const[]){__VA_ARGS__, NULL})

/* What the program has written so far to its standard output and error. Lasts until the next call. */
const char *screen_output(screen *self);
/* Waits for the program to end, and returns its status. */
int screen_finish(screen *self);

/* How many pixels of a rectangle have that colour now. */
int screen_count(const screen *self, uint32_t rgb, int x, int y, int width, int height);
/* The colour of one pixel now. */
uint32_t screen_pixel(const screen *self, int x, int y);

/* The words are xdotool's, such as "mousemove", "10", "20", "click", "1". */
#define SCREEN_INPUT(...) assert_int_equal(RUN("xdotool", __VA_ARGS__).status, 0)

/* Waits up to about twenty seconds for a condition. */
void screen_pause(screen *self, int attempt, const char *awaited);
#define SCREEN_AWAIT(self, condition)                                                                                  \
    for (int attempt = 0; !(condition); attempt++)                                                                     \
    screen_pause(self, attempt, #condition)

#endif
