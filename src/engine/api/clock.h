/* The engine's time: catching up with the mixer, and moving it on while nothing renders. */
#ifndef TOCSIN_ENGINE_API_CLOCK_H
#define TOCSIN_ENGINE_API_CLOCK_H

#include "engine/api/engine.h"

/* Moves the present to a frame that the mixer has reached, and takes all that it has reported before that. */
void tocsin_advance_to(tocsin_engine *engine, int64_t frame);

static inline void tocsin_observe_time(tocsin_engine *engine) {
    const int64_t frame = TOCSIN_LOAD(&engine->mixer->mixed_frame);
    if (frame != engine->time.now && !engine->outbox.exactness)
        tocsin_advance_to(engine, frame);
}

/* Catches up with the mixer, and with listeners that have moved among rooms. Each call that depends on time, or on how
 * a sound is heard, begins with this. */
static inline void tocsin_observe(tocsin_engine *engine) {
    tocsin_observe_time(engine);
    tocsin_space_refresh(&engine->space);
}

/* If renders have stopped coming, lets as much time pass as the wall clock has. */
void tocsin_follow_wall_clock(tocsin_engine *engine);

#endif
