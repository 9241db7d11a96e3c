/* The present, as the game's thread knows it. Only the engine's update and its catching up with the mixer write it. */
#ifndef TOCSIN_ENGINE_COMMON_TIME_H
#define TOCSIN_ENGINE_COMMON_TIME_H

#include "engine/common/cadence.h"

/* Later than anything can be scheduled, and far from overflow. */
#define TOCSIN_LAST_FRAME ((int64_t)1 << 52)

typedef struct tocsin_time {
    /* The frame to which the mixer had come when last observed. All decisions go by this and by the reports from before
     * it, and so are the same whenever the same calls meet the same frames. */
    int64_t now;
    int64_t heard_frame; /* what was leaving the speakers just before that */
    uint32_t rate_hz;
    tocsin_cadence cadence;
} tocsin_time;

static inline int64_t tocsin_time_frames(const tocsin_time *time, double seconds) {
    const double frames = seconds * time->rate_hz + 0.5;
    return frames < (double)TOCSIN_LAST_FRAME ? (int64_t)frames : TOCSIN_LAST_FRAME;
}

#endif
