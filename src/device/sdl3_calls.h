/* The few calls into SDL 3 that are needed whether the program links SDL 3, or sdl2-compat, which is SDL 2's interface
 * on top of it. They are pointers because a build for SDL 2 has neither SDL 3's headers nor its library. */
#ifndef TOCSIN_DEVICE_SDL3_CALLS_H
#define TOCSIN_DEVICE_SDL3_CALLS_H

#include "tocsin/base.h"

#define TOCSIN_SDL3_VERSION(minor, patch) (3000000 + (minor)*1000 + (patch))

struct SDL_AudioSpec;

typedef struct tocsin_sdl3_calls {
    int version; /* of the library that runs; 0, with no calls, under a true SDL 2 */
    bool (*run_on_main_thread)(void (*run)(void *user), void *user, bool waits);
    uint32_t *(*get_playback_devices)(int *count);
    const char *(*get_device_name)(uint32_t id);
    uint32_t (*open_device)(uint32_t id, const struct SDL_AudioSpec *spec);
    void (*close_device)(uint32_t id);
    void (*free)(void *memory);
} tocsin_sdl3_calls;

/* sdl3.c provides it, and for SDL 2, sdl2_compat.c. */
tocsin_sdl3_calls tocsin_sdl3_find_calls(void);

#endif
