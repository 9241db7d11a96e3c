#include "mixer/pace.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    /* After so many short intervals the length is worked out afresh, so one slow frame does not slow every move. */
    FORGET_INTERVALS = 32
};

static void learn(tocsin_pace *pace, int64_t interval_frames) {
    pace->short_intervals = 5 * interval_frames < 3 * (int64_t)pace->glide_frames ? pace->short_intervals + 1 : 0;
    if (pace->short_intervals == FORGET_INTERVALS)
        *pace = (tocsin_pace){0};
    /* Even intervals need no margin, and rounding to frames does not make them uneven. */
    const bool is_uneven = pace->glide_frames && llabs(interval_frames - pace->interval_frames) > 1;
    int64_t frames = TOCSIN_MAX(interval_frames, pace->glide_frames);
    if (is_uneven && (!pace->has_margin || frames > pace->glide_frames)) {
        frames += frames / 3;
        pace->has_margin = true;
    }
    pace->glide_frames = (uint16_t)frames;
    pace->interval_frames = (uint16_t)interval_frames;
}

int64_t tocsin_pace_note(tocsin_pace *pace, const tocsin_timebase *timebase, int64_t frame) {
    const bool stands_alone = frame >= pace->expiry_frame;
    const int64_t interval_frames = frame - (pace->expiry_frame - timebase->longest_frames);
    if (stands_alone)
        *pace = (tocsin_pace){0};
    else if (interval_frames > (pace->glide_frames ? 0 : timebase->moving_frames))
        learn(pace, interval_frames);
    pace->is_moving |= !stands_alone && interval_frames > 0;
    pace->expiry_frame = timebase->frame + timebase->longest_frames;
    const int64_t frames = timebase->frame + TOCSIN_MAX(timebase->moving_frames, pace->glide_frames) - frame;
    return pace->is_moving ? TOCSIN_MAX(frames, timebase->single_frames / 2) : 0;
}
