#include "rooms/taut.h"

/* A guess that is not tight after so many rounds is used as it is. */
#define MOST_ROUNDS 12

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
        const tocsin_crossing best =
            tocsin_opening_cross(line->openings[at], line->points[before], line->points[after]);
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
