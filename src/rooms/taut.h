/* Lines that are pulled tight through openings. */
#ifndef TOCSIN_ROOMS_TAUT_H
#define TOCSIN_ROOMS_TAUT_H

#include "base/bits.h"
#include "rooms/shape.h"

/* Also the most portals on one way. */
#define TOCSIN_SEARCH_STEPS 160U

static inline float tocsin_distance(tocsin_vec3 a, tocsin_vec3 b) {
    return tocsin_magnitude(tocsin_minus(a, b));
}

static inline tocsin_vec3 tocsin_between(tocsin_vec3 a, tocsin_vec3 b, float part) {
    return tocsin_plus(a, tocsin_scaled(tocsin_minus(b, a), part));
}

static inline float tocsin_within(float value, float half) {
    const float below = value < half ? value : half;
    return below > -half ? below : -half;
}

/* 1 at a distance of 0, falling to 0 at `zone`. */
static inline float tocsin_nearness(float distance, float zone) {
    return distance < zone ? 1 - distance / zone : 0;
}

/* Across the opening, up it, and through it. */
static inline tocsin_vec3 tocsin_opening_local(const tocsin_opening *opening, tocsin_vec3 position) {
    const tocsin_vec3 from = tocsin_minus(position, opening->centre);
    return (tocsin_vec3){tocsin_dot(from, opening->axes[0]), tocsin_dot(from, opening->axes[1]),
                         tocsin_dot(from, opening->normal)};
}

static inline tocsin_vec3 tocsin_opening_point(const tocsin_opening *opening, float across, float up) {
    return tocsin_plus(opening->centre,
                       tocsin_plus(tocsin_scaled(opening->axes[0], across), tocsin_scaled(opening->axes[1], up)));
}

static inline tocsin_vec3 tocsin_opening_nearest(const tocsin_opening *opening, tocsin_vec3 position) {
    const tocsin_vec3 at = tocsin_opening_local(opening, position);
    return tocsin_opening_point(opening, tocsin_within(at.x, opening->halves[0]),
                                tocsin_within(at.y, opening->halves[1]));
}

static inline float tocsin_opening_distance(const tocsin_opening *opening, tocsin_vec3 position) {
    const tocsin_vec3 at = tocsin_opening_local(opening, position);
    return tocsin_magnitude((tocsin_vec3){at.x - tocsin_within(at.x, opening->halves[0]),
                                          at.y - tocsin_within(at.y, opening->halves[1]), at.z});
}

/* Where along an edge the way crosses it. Folded flat about the edge, the way is a straight line. */
static inline float tocsin_along_edge(float from, float from_aside, float from_through, float to, float to_aside,
                                      float to_through) {
    const float before = sqrtf(from_aside * from_aside + from_through * from_through);
    const float after = sqrtf(to_aside * to_aside + to_through * to_through);
    return from + (to - from) * (before / (before + after + 1e-30F));
}

typedef struct tocsin_crossing {
    tocsin_vec3 point;
    float miss; /* about how far the straight line passes from the opening */
} tocsin_crossing;

/* The point of an opening by which the way between two others is shortest. They may be on one side of it. */
static TOCSIN_ALWAYS_INLINE tocsin_crossing tocsin_opening_cross(const tocsin_opening *opening, tocsin_vec3 from,
                                                                 tocsin_vec3 to) {
    const tocsin_vec3 a = tocsin_opening_local(opening, from), b = tocsin_opening_local(opening, to);
    const float before = fabsf(a.z), after = fabsf(b.z), part = before / (before + after + 1e-30F);
    const float straight_x = a.x + (b.x - a.x) * part, straight_y = a.y + (b.y - a.y) * part;
    float x = tocsin_within(straight_x, opening->halves[0]), y = straight_y;
    if (x != straight_x)
        y = tocsin_along_edge(a.y, a.x - x, a.z, b.y, b.x - x, b.z);
    if (fabsf(y) > opening->halves[1]) {
        y = tocsin_within(y, opening->halves[1]);
        x = tocsin_within(tocsin_along_edge(a.x, a.y - y, a.z, b.x, b.y - y, b.z), opening->halves[0]);
    }
    const float turned_back = a.z * b.z > 0 ? TOCSIN_MIN(before, after) : 0;
    return (tocsin_crossing){tocsin_opening_point(opening, x, y),
                             fabsf(x - straight_x) + fabsf(y - straight_y) + turned_back};
}

/* The angle between two vectors of length 1, in right angles. */
static inline float tocsin_right_angles(tocsin_vec3 a, tocsin_vec3 b) {
    /* The tangent of a quarter of the angle, and five terms of the arctangent's continued fraction. */
    const float tangent = tocsin_distance(a, b) / (tocsin_magnitude(tocsin_plus(a, b)) + 2), square = tangent * tangent;
    return 2.5464791F * tangent * (945 + square * (735 + square * 64)) / (945 + square * (1050 + square * 225));
}

/* A way from the sound, which is point 0, through `count` openings to the listener, which is point `count + 1`. */
typedef struct tocsin_line {
    uint32_t count;
    const tocsin_opening *openings[TOCSIN_SEARCH_STEPS + 3];
    tocsin_vec3 points[TOCSIN_SEARCH_STEPS + 3];
    bool is_corner[TOCSIN_SEARCH_STEPS + 3]; /* as the two ends are */
} tocsin_line;

/* Makes a first guess at the points into the shortest way. It may miss an opening by `slack`. Returns whether it bends.
 */
bool tocsin_line_tighten(tocsin_line *line, float slack);

#endif
