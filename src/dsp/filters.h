/* The layout of the resamplers' tables, for the kernels alone.
 *
 * The span between two source frames is cut into phases, and within a phase each
 * coefficient is a polynomial of the sub-phase, which runs from -1/2 to 1/2. */
#ifndef TOCSIN_DSP_FILTERS_H
#define TOCSIN_DSP_FILTERS_H

#include "dsp/kernels.h"

#define TOCSIN_SHORT_TAPS 16
#define TOCSIN_SHORT_PHASE_BITS 7
#define TOCSIN_SHORT_PHASES (1 << TOCSIN_SHORT_PHASE_BITS)
#define TOCSIN_SHORT_BANDS 8
#define TOCSIN_SHORT_STAGES 16 /* over all the bands */
#define TOCSIN_LONG_BANDS 12
#define TOCSIN_LONG_UP_TAPS 40 /* for steps up to 1 */

/* One phase, in one cache line. A coefficient is centre + sub-phase * change / 2^15, rounded, where the sub-phase is
 * the top 16 bits of tocsin_short_sub_phase. A frame's sum cannot overflow 32 bits, so every set gets the same one. */
struct tocsin_short_row {
    int16_t centre[TOCSIN_SHORT_TAPS], change[TOCSIN_SHORT_TAPS];
};

/* Eight taps of one phase: each is value + sub-phase * (slope + sub-phase * curve). A filter's first and last
 * groups are so faint that they have no curve, and a kernel need not load it. */
typedef struct tocsin_long_group {
    float value[8], slope[8], curve[8];
} tocsin_long_group;

typedef struct tocsin_long_filter {
    const tocsin_long_group *groups; /* phase after phase */
    uint32_t phase_count, group_count;
} tocsin_long_filter;

struct tocsin_filters {
    tocsin_short_row short_rows[TOCSIN_SHORT_STAGES * TOCSIN_SHORT_PHASES];
    tocsin_short_filter short_filters[TOCSIN_SHORT_BANDS];
    tocsin_long_group *long_groups;
    tocsin_long_filter long_filters[TOCSIN_LONG_BANDS];
};

const tocsin_long_filter *tocsin_long_filter_for(const tocsin_filters *filters, uint64_t step);

static inline const tocsin_short_row *tocsin_short_row_at(const tocsin_short_row *rows, uint64_t position) {
    return rows + ((uint32_t)position >> (32 - TOCSIN_SHORT_PHASE_BITS));
}

static inline const int16_t *tocsin_short_window(const int16_t *in, uint64_t position) {
    return in + (position >> 32) - (TOCSIN_SHORT_REACH - 1);
}

/* It fills the range of its type, so a kernel can step it by a wrapping addition. */
static inline int32_t tocsin_short_sub_phase(uint64_t position) {
    return (int32_t)(((uint32_t)position << TOCSIN_SHORT_PHASE_BITS) ^ UINT32_C(0x80000000));
}

/* Where one frame of the long resampler finds its coefficients and its samples. */
typedef struct tocsin_long_place {
    const tocsin_long_group *groups;
    ptrdiff_t first_frame;
    float sub_phase;
} tocsin_long_place;

static inline tocsin_long_place tocsin_long_place_at(const tocsin_long_filter *filter, uint64_t position) {
    const uint64_t phase = (position & UINT32_MAX) * filter->phase_count;
    return (tocsin_long_place){
        .groups = filter->groups + (phase >> 32) * filter->group_count,
        .first_frame = (ptrdiff_t)(position >> 32) - ((ptrdiff_t)filter->group_count * 4 - 1),
        .sub_phase = (float)(int32_t)((uint32_t)phase ^ UINT32_C(0x80000000)) * 0x1p-32F,
    };
}

#endif
