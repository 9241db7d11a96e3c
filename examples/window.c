#include "window.h"

#include <stdio.h>
#include <stdlib.h>

#if EXAMPLE_SDL == 3
#include <SDL3/SDL.h>
#define START_VIDEO() SDL_InitSubSystem(SDL_INIT_VIDEO)
#define CREATE_WINDOW(title, width, height, full)                                                                      \
    SDL_CreateWindow(title, width, height, (full) ? SDL_WINDOW_FULLSCREEN : 0)
#define FIRST_DISPLAY SDL_GetPrimaryDisplay()
#define OUTPUT_SIZE SDL_GetRenderOutputSize
#define STRETCH SDL_RenderTexture
#define IS_ABOUT_WINDOW(event, what) ((event).type == SDL_EVENT_WINDOW_##what)
#define CREATE_RENDERER(frame) SDL_CreateRenderer(frame, SDL_SOFTWARE_RENDERER)
#define FILL SDL_RenderFillRect
#define OUTLINE SDL_RenderRect
#define KEY_OF(event) (event).key.key
#define EVENT(in_2, in_3) in_3
#else
#include <SDL.h>
#define START_VIDEO() (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0)
#define CREATE_WINDOW(title, width, height, full)                                                                      \
    SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,                             \
                     (full) ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0)
#define FIRST_DISPLAY 0
#define OUTPUT_SIZE SDL_GetRendererOutputSize
#define STRETCH SDL_RenderCopyF
#define IS_ABOUT_WINDOW(given, what) ((given).type == SDL_WINDOWEVENT && (given).window.event == SDL_WINDOWEVENT_##what)
#define CREATE_RENDERER(frame) SDL_CreateRenderer(frame, -1, SDL_RENDERER_SOFTWARE)
#define FILL SDL_RenderFillRectF
#define OUTLINE SDL_RenderDrawRectF
#define KEY_OF(event) (event).key.keysym.sym
#define EVENT(in_2, in_3) in_2
#endif

struct window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *image;
    int image_width, image_height;
    bool lost_focus;
    uint32_t shown_ms;
    float pointer_x, pointer_y;
    bool held[KEY_COUNT];
};

window *window_open(const char *title, int width, int height) {
    window *self = calloc(1, sizeof *self);
    /* Rectangles need no graphics driver, and starting one can take seconds. */
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    window_set_click_through(true);
    if (self && START_VIDEO()) {
        SDL_Rect size = {0, 0, width, height};
        if (!width)
            SDL_GetDisplayBounds(FIRST_DISPLAY, &size);
        self->frame = CREATE_WINDOW(title, size.w, size.h, !width);
    }
    if (self && self->frame)
        self->renderer = CREATE_RENDERER(self->frame);
    if (!self || !self->renderer) {
        fprintf(stderr, "could not open a window: %s\n", SDL_GetError());
        window_close(self);
        return NULL;
    }
    self->shown_ms = (uint32_t)SDL_GetTicks();
    return self;
}

void window_close(window *self) {
    if (self && self->renderer)
        SDL_DestroyRenderer(self->renderer);
    if (self && self->frame)
        SDL_DestroyWindow(self->frame);
    free(self);
    SDL_Quit();
}

static int key_of(SDL_Keycode code) {
    switch (code) {
    case SDLK_KP_ENTER:
        return '\r';
    case SDLK_LEFT:
        return KEY_LEFT;
    case SDLK_RIGHT:
        return KEY_RIGHT;
    case SDLK_UP:
        return KEY_UP;
    case SDLK_DOWN:
        return KEY_DOWN;
    default:
        return (uint32_t)code < 128 ? (int)code : 0;
    }
}

bool window_poll(window *self, input *next) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        const bool key_down = event.type == EVENT(SDL_KEYDOWN, SDL_EVENT_KEY_DOWN);
        const bool button_down = event.type == EVENT(SDL_MOUSEBUTTONDOWN, SDL_EVENT_MOUSE_BUTTON_DOWN);
        if (event.type == EVENT(SDL_QUIT, SDL_EVENT_QUIT)) {
            *next = (input){.kind = INPUT_QUIT};
            return true;
        }
        if (IS_ABOUT_WINDOW(event, FOCUS_LOST) || IS_ABOUT_WINDOW(event, FOCUS_GAINED)) {
            self->lost_focus = IS_ABOUT_WINDOW(event, FOCUS_LOST);
        } else if (event.type == EVENT(SDL_MOUSEMOTION, SDL_EVENT_MOUSE_MOTION)) {
            self->pointer_x = (float)event.motion.x;
            self->pointer_y = (float)event.motion.y;
        } else if (key_down || event.type == EVENT(SDL_KEYUP, SDL_EVENT_KEY_UP)) {
            *next = (input){.kind = INPUT_KEY, .key = key_of(KEY_OF(event))};
            self->held[next->key] = key_down;
            if (key_down && !event.key.repeat)
                return true;
        } else if (button_down || event.type == EVENT(SDL_MOUSEBUTTONUP, SDL_EVENT_MOUSE_BUTTON_UP)) {
            const bool left = event.button.button == SDL_BUTTON_LEFT;
            const input_kind kind = !left ? INPUT_RIGHT_DOWN : button_down ? INPUT_LEFT_DOWN : INPUT_LEFT_UP;
            *next = (input){.kind = kind, .x = (float)event.button.x, .y = (float)event.button.y};
            if (left || (button_down && event.button.button == SDL_BUTTON_RIGHT))
                return true;
        }
    }
    return false;
}

bool window_is_held(const window *self, int key) {
    return self->held[key];
}

void window_pointer(const window *self, float *x, float *y) {
    *x = self->pointer_x;
    *y = self->pointer_y;
}

void window_size(const window *self, int *width, int *height) {
    OUTPUT_SIZE(self->renderer, width, height);
}

bool window_has_focus(const window *self) {
    return !self->lost_focus;
}

void window_set_click_through(bool is_input) {
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, is_input ? "1" : "0");
}

void window_set_title(window *self, const char *title) {
    SDL_SetWindowTitle(self->frame, title);
}

static SDL_Renderer *with_colour(window *self, uint32_t rgb) {
    SDL_SetRenderDrawColor(self->renderer, (uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255);
    return self->renderer;
}

void window_fill(window *self, uint32_t rgb, float x, float y, float width, float height) {
    FILL(with_colour(self, rgb), &(SDL_FRect){x, y, width, height});
}

void window_outline(window *self, uint32_t rgb, float x, float y, float width, float height) {
    OUTLINE(with_colour(self, rgb), &(SDL_FRect){x, y, width, height});
}

void window_set_image(window *self, const void *pixels, ptrdiff_t stride_bytes, int width, int height) {
    if (width != self->image_width || height != self->image_height) {
        SDL_DestroyTexture(self->image);
        self->image =
            SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, width, height);
        SDL_SetTextureBlendMode(self->image, SDL_BLENDMODE_NONE);
        self->image_width = width;
        self->image_height = height;
    }
    SDL_UpdateTexture(self->image, NULL, pixels, (int)stride_bytes);
}

void window_draw_image(window *self, float x, float y, float width, float height) {
    STRETCH(self->renderer, self->image, NULL, &(SDL_FRect){x, y, width, height});
}

double window_show(window *self) {
    SDL_RenderPresent(self->renderer);
    const uint32_t last_ms = self->shown_ms, busy_ms = (uint32_t)SDL_GetTicks() - last_ms;
    if (busy_ms < 16)
        SDL_Delay(16 - busy_ms);
    self->shown_ms = (uint32_t)SDL_GetTicks();
    return (self->shown_ms - last_ms) / 1000.0;
}
