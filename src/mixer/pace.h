/* How long to glide to a value that a game sets again and again.
 *
 * A glide that ends before the next value comes leaves a staircase, which is heard as a buzz at the rate of the
 * updates. If instead every glide has the same length, and none is over when the next begins, a value that the game
 * moves in a line comes out as that line, one glide later, however unevenly it was set. So the length follows the
 * longest recent interval, and changes as seldom as it can. */
#ifndef TOCSIN_MIXER_PACE_H
#define TOCSIN_MIXER_PACE_H

#include "tocsin/base.h"

/* The history of one value's changes. All zeroes is none. */
typedef struct tocsin_pace {
    int64_t expiry_frame; /* a change before this belongs to the same movement as the last */
    uint16_t interval_frames;
    uint16_t glide_frames;   /* 0 while the length that suits the updates suits this value too */
    uint8_t short_intervals; /* in a row, for which `glide_frames` was much too long */
    bool has_margin;
    bool is_moving; /* time has passed between two of the changes */
} tocsin_pace;

/* When a game made its changes, and what its rate of updates calls for. */
typedef struct tocsin_timebase {
    int64_t frame;
    int64_t single_frames;  /* the glide of a change that stands alone */
    int64_t moving_frames;  /* the least glide of one that follows another */
    int64_t longest_frames; /* changes further apart than this stand alone */
} tocsin_timebase;

/* Notes a change that takes effect at `frame`. Returns the length of its glide, or 0 if it stands alone. */
int64_t tocsin_pace_note(tocsin_pace *pace, const tocsin_timebase *timebase, int64_t frame);

/* The same, but a change that stands alone has its glide too. */
static inline int64_t tocsin_pace_glide(tocsin_pace *pace, const tocsin_timebase *timebase, int64_t frame) {
    const int64_t frames = tocsin_pace_note(pace, timebase, frame);
    return frames ? frames : timebase->single_frames;
}

#endif
