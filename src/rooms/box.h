/* Boxes that may be turned. All of src/rooms uses only + - * / and the square root, which give the same bits on every
 * machine. */
#ifndef TOCSIN_ROOMS_BOX_H
#define TOCSIN_ROOMS_BOX_H

#include "base/vectors.h"
#include "rooms/level.h"

/* Coordinates are kept within this, so that no product of a few lengths overflows. */
#define TOCSIN_FARTHEST 1e9F
/* The end of a box that has none. */
#define TOCSIN_ENDLESS 4e9F

/* Along the world's axes. */
typedef struct tocsin_bounds {
    float low[3], high[3];
} tocsin_bounds;

typedef struct tocsin_box {
    tocsin_bounds own; /* along its own axes, from `origin` */
    bool is_turned;
    tocsin_vec3 origin; /* 0 unless it is turned, so that a plain box's faces are exactly where they were put */
    tocsin_vec3 axes[3];
} tocsin_box;

static inline float tocsin_tame_number(float value) {
    const float below = value < TOCSIN_FARTHEST ? value : TOCSIN_FARTHEST;
    return below > -TOCSIN_FARTHEST ? below : -TOCSIN_FARTHEST;
}

/* What is not a number comes out far away. */
static inline tocsin_vec3 tocsin_tame(tocsin_vec3 a) {
    return (tocsin_vec3){tocsin_tame_number(a.x), tocsin_tame_number(a.y), tocsin_tame_number(a.z)};
}

static inline bool tocsin_bounds_hold(const tocsin_bounds *bounds, tocsin_vec3 a) {
    return (a.x >= bounds->low[0]) & (a.x <= bounds->high[0]) & (a.y >= bounds->low[1]) & (a.y <= bounds->high[1]) &
           (a.z >= bounds->low[2]) & (a.z <= bounds->high[2]);
}

/* As if they were wider by `margin` all round. */
static inline bool tocsin_bounds_hold_within(const tocsin_bounds *bounds, tocsin_vec3 a, float margin) {
    const float x = TOCSIN_MAX(bounds->low[0] - a.x, a.x - bounds->high[0]);
    const float y = TOCSIN_MAX(bounds->low[1] - a.y, a.y - bounds->high[1]);
    const float z = TOCSIN_MAX(bounds->low[2] - a.z, a.z - bounds->high[2]);
    return TOCSIN_MAX(x, TOCSIN_MAX(y, z)) <= margin;
}

static inline bool tocsin_bounds_meet(const tocsin_bounds *a, const tocsin_bounds *b) {
    return (a->low[0] <= b->high[0]) & (b->low[0] <= a->high[0]) & (a->low[1] <= b->high[1]) &
           (b->low[1] <= a->high[1]) & (a->low[2] <= b->high[2]) & (b->low[2] <= a->high[2]);
}

static inline tocsin_vec3 tocsin_box_local(const tocsin_box *box, tocsin_vec3 position) {
    if (!box->is_turned)
        return position;
    const tocsin_vec3 from = tocsin_minus(position, box->origin);
    return (tocsin_vec3){tocsin_dot(from, box->axes[0]), tocsin_dot(from, box->axes[1]),
                         tocsin_dot(from, box->axes[2])};
}

static inline float tocsin_box_side(const tocsin_box *box, int axis) {
    return box->own.high[axis] - box->own.low[axis];
}

tocsin_box tocsin_box_make(const tocsin_level_box *given);
tocsin_vec3 tocsin_box_centre(const tocsin_box *box);
tocsin_vec3 tocsin_box_nearest(const tocsin_box *box, tocsin_vec3 position);
tocsin_bounds tocsin_box_bounds(const tocsin_box *box);
/* How far a line from `inside` goes before it leaves. */
float tocsin_box_exit(const tocsin_box *box, tocsin_vec3 inside, tocsin_vec3 direction);
/* Whether no face of either has the other more than `gap` beyond it. */
bool tocsin_boxes_are_near(const tocsin_box *a, const tocsin_box *b, float gap);

#define TOCSIN_EVERYWHERE ((tocsin_bounds){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

/* Bounds that hold nothing, and the way to widen them. */
tocsin_bounds tocsin_bounds_none(void);
void tocsin_bounds_add(tocsin_bounds *bounds, const tocsin_bounds *other, float margin);

#endif
