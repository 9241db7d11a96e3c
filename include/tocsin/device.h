/* Sound out of the speakers, through SDL: the `tocsin_device` library.
 *
 * A tocsin_device is an engine's standing request for an output. A thread of its own finds the output, notices its loss
 * and opens it again, so the game has nothing to pump. While there is none, the engine runs silently by the wall clock.
 * With SDL 3, a game's own SDL_PumpEvents waits while that thread restarts SDL's audio, which it does only without an
 * output.
 * Open and close on the program's main thread, as SDL asks; the rest is for any thread and never waits for the system.
 */
#ifndef TOCSIN_DEVICE_H
#define TOCSIN_DEVICE_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_device tocsin_device;

typedef enum tocsin_device_format {
    TOCSIN_DEVICE_FLOAT,
    TOCSIN_DEVICE_16_BIT, /* rounded, without dither: a 16-bit sound on the copy path stays as it is */
} tocsin_device_format;

typedef struct tocsin_device_desc {
    size_t struct_bytes;
    /* As tocsin_device_list gives it; copied. NULL or "" for the system's default, which also stands in for as long as
     * the named output is missing. */
    const char *name;
    uint32_t rate_hz;            /* 8,000 to 192,000, and SDL converts to it; 0, the default, for the engine's */
    tocsin_device_format format; /* float */
    uint32_t buffer_frames;      /* 32 to 16,384; 512 */
    uint64_t reserved[8];
} tocsin_device_desc;

TOCSIN_API tocsin_device_desc tocsin_device_defaults(void);

/* Starts to play an engine that was made with `threads` and that nothing else renders. A NULL `desc` means the
 * defaults. It waits up to two seconds for the first attempt, so that the status and the list are known. Finding no
 * output is not an error: the status says so, and the search goes on. */
TOCSIN_API tocsin_result tocsin_device_open(tocsin_engine *engine, const tocsin_device_desc *desc,
                                            tocsin_device **device);

/* Stops rendering; the engine goes on by the wall clock. Call it before tocsin_destroy and SDL_Quit. Takes NULL. */
TOCSIN_API void tocsin_device_close(tocsin_device *device);

/* Asks for another output or other settings, and returns at once. Sounds and handles are not affected. */
TOCSIN_API tocsin_result tocsin_device_switch(tocsin_device *device, const tocsin_device_desc *desc);

typedef enum tocsin_device_state {
    TOCSIN_DEVICE_OPENING, /* the last open or switch has no outcome yet */
    TOCSIN_DEVICE_PLAYING,
    TOCSIN_DEVICE_ABSENT,    /* there is no output, or it was lost */
    TOCSIN_DEVICE_SUSPENDED, /* the output has been let go until tocsin_resume */
} tocsin_device_state;

typedef struct tocsin_device_name {
    char text[256];
} tocsin_device_name;

typedef struct tocsin_device_status {
    tocsin_device_state state;
    tocsin_device_name name; /* of the output that plays; "" for the system's default */
    uint32_t rate_hz;        /* these two are what SDL granted; 0 unless playing */
    uint32_t buffer_frames;
    uint32_t latency_frames; /* at the engine's rate: the estimate that the engine was given */
    uint32_t openings;       /* counts each time that an output was opened */
    char reason[256];        /* why there is no output, or not the named one, or not all its speakers; otherwise "" */
    uint64_t reserved[4];
} tocsin_device_status;

TOCSIN_API tocsin_device_status tocsin_device_get_status(tocsin_device *device);

/* Copies the names of up to `capacity` outputs, as they were a moment ago, and returns how many there are. */
TOCSIN_API size_t tocsin_device_list(tocsin_device *device, tocsin_device_name *names, size_t capacity);

/* Pauses the calling thread, for a program that has no display to pace its calls of tocsin_update. C has no such call
 * that every system provides. Any thread. */
TOCSIN_API void tocsin_device_sleep_ms(uint32_t ms);

TOCSIN_END_DECLS

#endif
