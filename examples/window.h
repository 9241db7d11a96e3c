/* As much of a window as the examples need, the same over SDL 2 and SDL 3. */
#ifndef EXAMPLES_WINDOW_H
#define EXAMPLES_WINDOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct window window;

/* Any other key is its lower-case character, such as 'a', '1', '\r', '\b' or '\033'. */
enum {
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_COUNT,
};

typedef enum input_kind {
    INPUT_QUIT,
    INPUT_KEY,
    INPUT_LEFT_DOWN,
    INPUT_LEFT_UP,
    INPUT_RIGHT_DOWN,
} input_kind;

typedef struct input {
    input_kind kind;
    int key;
    float x, y;
} input;

/* A size of 0 by 0 is the full screen. NULL, having said why, if there is no display. */
window *window_open(const char *title, int width, int height);
void window_close(window *self);

/* False when nothing more has happened. */
bool window_poll(window *self, input *next);
bool window_is_held(const window *self, int key);
void window_pointer(const window *self, float *x, float *y);
void window_size(const window *self, int *width, int *height);
/* True until the focus is first lost, since some desktops never give it. */
bool window_has_focus(const window *self);
/* Whether the click that brings the focus back is also input, as it is at first. */
void window_set_click_through(bool is_input);

void window_set_title(window *self, const char *title);
void window_fill(window *self, uint32_t rgb, float x, float y, float width, float height);
void window_outline(window *self, uint32_t rgb, float x, float y, float width, float height);
/* Takes the RGBA image that window_draw_image then stretches. */
void window_set_image(window *self, const void *pixels, ptrdiff_t stride_bytes, int width, int height);
void window_draw_image(window *self, float x, float y, float width, float height);

/* Shows what was drawn, at most about sixty times a second, and returns the seconds since it last did. */
double window_show(window *self);

#endif
