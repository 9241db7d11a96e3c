/* A private PulseAudio server with null sinks, and a recorder of what they play. */
#ifndef TOCSIN_TESTS_DEVICE_SERVER_H
#define TOCSIN_TESTS_DEVICE_SERVER_H

#include "support/command.h"

#include <sys/types.h>

typedef struct server {
    char folder[256];
    pid_t process, recorder;
    uint32_t rate_hz;
    uint32_t channels; /* of the recording */
} server;

/* Points this process and its children at a socket in a new folder, and away from the machine's own services. */
void server_prepare(server *self);

/* Starts it with two stereo sinks: "speakers", the default, and "headset". Their descriptions are capitalised. */
void server_start(server *self, uint32_t rate_hz);
/* Kills it without warning, and its recorder. Harmless if neither runs. */
void server_kill(server *self);

/* Adds a sink, and returns the number by which to remove it. */
long server_plug(const char *sink, const char *description);
void server_unplug(long module);
/* Adds "cinema", a sink with the speakers of 7.1 in the engine's order, and records it. */
void server_record_cinema(server *self);

/* Records a sink's monitor from now on, in place of any earlier recording. Returns once samples are arriving. */
void server_record(server *self, const char *sink);
/* The recording so far, as floats at the server's rate, to free. */
float *server_recording(const server *self, size_t *frames);

double now_seconds(void);
void sleep_ms(long ms);

/* Repeats `step` until `condition` holds. The limit is generous because it is only reached on failure. */
#define AWAIT(condition, step)                                                                                         \
    for (const double deadline = now_seconds() + 30; !(condition); sleep_ms(10)) {                                     \
        if (now_seconds() > deadline) {                                                                                \
            fail_msg("gave up waiting for %s", #condition);                                                            \
        }                                                                                                              \
        (step);                                                                                                        \
    }

#endif
