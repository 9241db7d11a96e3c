/* The rhythm of a game's updates, from which the glides take their length. The game's thread. */
#ifndef TOCSIN_ENGINE_COMMON_CADENCE_H
#define TOCSIN_ENGINE_COMMON_CADENCE_H

#include "mixer/pace.h"
#include "mixer/ramp.h"

typedef struct tocsin_cadence {
    tocsin_timebase timebase; /* as of the last update */
    tocsin_pace pace;
    uint32_t rate_hz;
    int64_t mixed_frame, interval_frames; /* the last update that saw the mixer move, and how far it had */
    /* A device moves the mixer on a buffer at a time, so the mixer's frame tells the time of a call only to within a
     * buffer. The wall clock tells the rest. */
    bool follows_device;
    double updated_seconds;                      /* by the wall clock */
    double rough_origin_seconds, origin_seconds; /* when, on average, the mixer was at frame 0 */
} tocsin_cadence;

void tocsin_cadence_init(tocsin_cadence *cadence, uint32_t rate_hz);

/* At each update. `wall_seconds` is negative unless a device renders in real time. */
void tocsin_cadence_update(tocsin_cadence *cadence, int64_t mixed_frame, double wall_seconds);

/* The time of a call that is made now, which is `mixed_frame` without the steps of a device's buffers. */
int64_t tocsin_cadence_frame(const tocsin_cadence *cadence, int64_t mixed_frame);

/* The value of one of the game's ramps that a voice should glide to from this update. */
float tocsin_cadence_sample(const tocsin_cadence *cadence, const tocsin_ramp *ramp);

#endif
