/* Notices that an open output of SDL 3 has been lost. SDL goes on asking for sound, and announces the loss only through
 * the game's event queue, but it also takes the output off its list. The device's thread. */
#ifndef TOCSIN_DEVICE_SDL3_LOSS_H
#define TOCSIN_DEVICE_SDL3_LOSS_H

#include "device/sdl3_calls.h"

typedef struct tocsin_sdl3_watch {
    uint32_t named_id;   /* the output that was opened by name, or 0 */
    uint32_t default_id; /* SDL names the present default output when asked for the name of this; or 0 */
    uint32_t newest_id;  /* these two describe the list as it was last seen */
    uint32_t count;
} tocsin_sdl3_watch;

/* The first output of that name, or 0. */
uint32_t tocsin_sdl3_find_output(const tocsin_sdl3_calls *sdl3, const char *name);

/* Call it before opening the output called `name`, or the default for NULL. */
tocsin_sdl3_watch tocsin_sdl3_watch_begin(const tocsin_sdl3_calls *sdl3, const char *name);
/* Gives the logical device that opening made, which older versions need to tell which output is the default. */
void tocsin_sdl3_watch_opened(const tocsin_sdl3_calls *sdl3, tocsin_sdl3_watch *watch, uint32_t logical_id);
bool tocsin_sdl3_is_lost(const tocsin_sdl3_calls *sdl3, tocsin_sdl3_watch *watch);

#endif
