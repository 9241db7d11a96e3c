#include "engine/common/cadence.h"

#include "base/memory.h"
#include "base/thread.h"

#include <math.h>
#include <stdlib.h>

enum {
    SHORTEST_GLIDES_PER_SECOND = 60,
    SLOWEST_UPDATES_PER_SECOND = 12,
};

/* Long enough to average out the buffers, and short enough to follow a device's drift. The average is taken twice,
 * since the updates beat against the buffers at a few hertz, and one pass would leave that as a faint vibrato. */
#define AVERAGING_SECONDS 1.0

void tocsin_cadence_init(tocsin_cadence *cadence, uint32_t rate_hz) {
    const int64_t frames = rate_hz / SHORTEST_GLIDES_PER_SECOND;
    *cadence =
        (tocsin_cadence){.timebase = {0, frames, frames, rate_hz / SLOWEST_UPDATES_PER_SECOND}, .rate_hz = rate_hz};
}

/* The two clocks part by more than a buffer only when the device has stalled, and then the mixer's is right. */
static int64_t frame_at(const tocsin_cadence *cadence, int64_t mixed_frame, double wall_seconds) {
    const int64_t frame = llround((wall_seconds - cadence->origin_seconds) * cadence->rate_hz);
    return llabs(frame - mixed_frame) < cadence->timebase.longest_frames / 2 ? frame : mixed_frame;
}

int64_t tocsin_cadence_frame(const tocsin_cadence *cadence, int64_t mixed_frame) {
    return cadence->follows_device ? frame_at(cadence, mixed_frame, tocsin_wall_seconds()) : mixed_frame;
}

/* It looks ahead by the shortest glide, to where the ramp will be when the voice gets there. A ramp that is shorter
 * than the voice's own glide would add nothing but unevenness. */
float tocsin_cadence_sample(const tocsin_cadence *cadence, const tocsin_ramp *ramp) {
    if (ramp->end_frame - ramp->start_frame <= cadence->timebase.moving_frames)
        return ramp->to;
    return tocsin_ramp_at(ramp, cadence->timebase.frame + cadence->rate_hz / SHORTEST_GLIDES_PER_SECOND);
}

static int64_t follow_device(tocsin_cadence *cadence, int64_t mixed_frame, double wall_seconds) {
    const int64_t frame = cadence->follows_device ? frame_at(cadence, mixed_frame, wall_seconds) : mixed_frame;
    const double share =
        frame == mixed_frame ? 1 : fmin((wall_seconds - cadence->updated_seconds) / AVERAGING_SECONDS, 1);
    const double origin_seconds = wall_seconds - (double)mixed_frame / cadence->rate_hz;
    cadence->rough_origin_seconds += (origin_seconds - cadence->rough_origin_seconds) * share;
    cadence->origin_seconds += (cadence->rough_origin_seconds - cadence->origin_seconds) * share;
    cadence->updated_seconds = wall_seconds;
    return frame;
}

void tocsin_cadence_update(tocsin_cadence *cadence, int64_t mixed_frame, double wall_seconds) {
    tocsin_timebase *timebase = &cadence->timebase;
    const int64_t least_frames = cadence->rate_hz / SHORTEST_GLIDES_PER_SECOND;
    /* Until its first render, the device says nothing of the time. */
    const bool has_device = wall_seconds >= 0 && mixed_frame;
    timebase->frame = has_device ? follow_device(cadence, mixed_frame, wall_seconds) : mixed_frame;
    cadence->follows_device = has_device;

    const tocsin_timebase any_rate = {timebase->frame, least_frames, 0, timebase->longest_frames};
    if (mixed_frame) /* the first interval has the limiter's look-ahead in it, and would seem uneven */
        tocsin_pace_note(&cadence->pace, &any_rate, mixed_frame);
    timebase->moving_frames = TOCSIN_MAX(cadence->pace.glide_frames, least_frames);
    if (mixed_frame == cadence->mixed_frame)
        return;
    /* A single change may be the first of a movement, so it lasts until the next update is expected. */
    const int64_t interval_frames = mixed_frame - cadence->mixed_frame;
    const int64_t expected_frames = TOCSIN_MIN(interval_frames, cadence->interval_frames);
    timebase->single_frames = TOCSIN_CLAMP(expected_frames, least_frames, timebase->moving_frames);
    cadence->mixed_frame = mixed_frame;
    cadence->interval_frames = interval_frames;
}
