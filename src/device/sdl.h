/* What the device needs of SDL. sdl2.c and sdl3.c each provide it. Where a call fails, tocsin_sdl_error says why. */
#ifndef TOCSIN_DEVICE_SDL_H
#define TOCSIN_DEVICE_SDL_H

#include "device/feed.h"
#include "device/sdl3_loss.h"

/* The main thread. SDL's audio needs its event system, which must start there; these hold it for the others. */
bool tocsin_sdl_hold(void);
void tocsin_sdl_release(void);

/* The rest is for the device's own thread. */

const char *tocsin_sdl_error(void);
/* Frees what SDL keeps for a thread that it did not start. */
void tocsin_sdl_leave_thread(void);

/* Starts SDL's audio, and returns the name of the driver that it chose, or NULL. It needs the pump gate shut. */
const char *tocsin_sdl_connect(void);

void tocsin_sdl_list(void (*add)(void *user, const char *name), void *user);

/* Must not move while it is open. */
typedef struct tocsin_sdl_output {
    tocsin_feed *feed;
    const tocsin_sdl3_calls *sdl3;
    uint32_t rate_hz, buffer_frames; /* as asked for; opening changes them to what was granted */
    uint32_t id;
    void *stream;
    tocsin_sdl3_watch watch;
} tocsin_sdl_output;

/* Opens an output, the default for a NULL `name`, which then renders from its feed. */
bool tocsin_sdl_open(tocsin_sdl_output *output, const char *name);
/* Nothing renders once this returns. */
void tocsin_sdl_close(tocsin_sdl_output *output);
/* Nothing renders once this returns, but the output stays open for tocsin_sdl_disconnect. */
void tocsin_sdl_pause(tocsin_sdl_output *output);
bool tocsin_sdl_is_lost(tocsin_sdl_output *output);

/* Stops SDL's audio, and closes `paused` with it unless that is NULL. It needs the pump gate shut.
 *
 * This is the only safe way to close an output that may be lost. If PulseAudio dies while SDL 3's thread is mixing,
 * that thread then waits for ever. Closing its output would wait for it, but stopping the audio wakes it first. */
void tocsin_sdl_disconnect(tocsin_sdl_output *paused);

#endif
