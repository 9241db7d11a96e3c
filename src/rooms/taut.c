#include "rooms/taut.h"

/* A guess that is not tight after so many rounds is used as it is. */
#define MOST_ROUNDS 12

/* Where along an edge the way crosses it. Folded flat about the edge, the way is a straight line. */
static float along_edge(float from, float from_aside, float from_through, float to, float to_aside, float to_through) {
    const float before = sqrtf(from_aside * from_aside + from_through * from_through);
    const float after = sqrtf(to_aside * to_aside + to_through * to_through);
    return from + (to - from) * (before / (before + after + 1e-30F));
}

tocsin_crossing tocsin_opening_cross(const tocsin_opening *opening, tocsin_vec3 from, tocsin_vec3 to) {
    const tocsin_vec3 a = tocsin_opening_local(opening, from), b = tocsin_opening_local(opening, to);
    const float before = fabsf(a.z), after = fabsf(b.z), part = before / (before + after + 1e-30F);
    const float straight_x = a.x + (b.x - a.x) * part, straight_y = a.y + (b.y - a.y) * part;
    float x = tocsin_within(straight_x, opening->halves[0]), y = straight_y;
    if (x != straight_x)
        y = along_edge(a.y, a.x - x, a.z, b.y, b.x - x, b.z);
    if (fabsf(y) > opening->halves[1]) {
        y = tocsin_within(y, opening->halves[1]);
        x = tocsin_within(along_edge(a.x, a.y - y, a.z, b.x, b.y - y, b.z), opening->halves[0]);
    }
    const float turned_back = a.z * b.z > 0 ? TOCSIN_MIN(before, after) : 0;
    return (tocsin_crossing){tocsin_opening_point(opening, x, y),
                             fabsf(x - straight_x) + fabsf(y - straight_y) + turned_back};
}

float tocsin_right_angles(tocsin_vec3 a, tocsin_vec3 b) {
    /* The tangent of a quarter of the angle, and five terms of the arctangent's continued fraction. */
    const float tangent = tocsin_distance(a, b) / (tocsin_magnitude(tocsin_plus(a, b)) + 2), square = tangent * tangent;
    return 2.5464791F * tangent * (945 + square * (735 + square * 64)) / (945 + square * (1050 + square * 225));
}

static uint32_t corner_after(const tocsin_line *line, uint32_t index) {
    while (!line->is_corner[++index]) {
    }
    return index;
}

/* Slides each corner to its best place between its neighbours, and lets go of those that no longer bend the line.
 * Returns whether a corner that was left behind may now be out of place. */
static bool slide_corners(tocsin_line *line, float slack) {
    bool has_moved = false;
    for (uint32_t before = 0, at = corner_after(line, 0); at <= line->count;) {
        const uint32_t after = corner_after(line, at);
        const tocsin_crossing best = tocsin_opening_cross(line->openings[at], line->points[before], line->points[after]);
        const tocsin_vec3 moved = tocsin_minus(best.point, line->points[at]);
        line->points[at] = best.point;
        line->is_corner[at] = best.miss > slack;
        has_moved |= before > 0 && (!line->is_corner[at] || tocsin_dot(moved, moved) > 400 * slack * slack);
        if (line->is_corner[at])
            before = at;
        at = after;
    }
    return has_moved;
}

/* Makes a corner at the opening that each straight stretch misses by most. Returns whether there was any. */
static bool catch_corners(tocsin_line *line, float slack) {
    bool has_caught = false;
    for (uint32_t before = 0; before <= line->count;) {
        const uint32_t after = corner_after(line, before);
        uint32_t worst = 0;
        float worst_miss = slack;
        for (uint32_t at = before + 1; at < after; at++) {
            const tocsin_crossing best =
                tocsin_opening_cross(line->openings[at], line->points[before], line->points[after]);
            line->points[at] = best.point;
            if (best.miss > worst_miss) {
                worst = at;
                worst_miss = best.miss;
            }
        }
        line->is_corner[worst] = true;
        has_caught |= worst > 0;
        before = after;
    }
    return has_caught;
}

bool tocsin_line_tighten(tocsin_line *line, float slack) {
    for (int round = 0; line->count > 1 && round < MOST_ROUNDS; round++) {
        const bool has_moved = slide_corners(line, slack);
        if (!catch_corners(line, slack) && !has_moved)
            break;
    }
    return corner_after(line, 0) <= line->count;
}
