/* Which way a portal faces, which rooms it joins, and where between them its opening lies. */
#include "rooms/shape.h"

typedef struct probe {
    uint32_t room;
    const tocsin_box *box; /* NULL outside */
    float along;           /* from the portal's centre */
} probe;

typedef struct portal_box {
    const tocsin_level_shape *level;
    tocsin_box box;
    tocsin_vec3 centre;
    float nudge; /* enough to be clear of a face */
} portal_box;

static probe look_from(const portal_box *portal, tocsin_vec3 start, int axis, float along) {
    const tocsin_region *region =
        tocsin_region_at(portal->level, tocsin_plus(start, tocsin_scaled(portal->box.axes[axis], along)));
    return region ? (probe){region->room, &portal->level->boxes.items[region->box], along}
                  : (probe){TOCSIN_OUTSIDE, NULL, along};
}

static probe look(const portal_box *portal, int axis, float along) {
    return look_from(portal, portal->centre, axis, along);
}

/* The lesser side of the face across `axis`, of those that it has. */
static float width_across(const tocsin_box *box, int axis) {
    const float a = tocsin_box_side(box, (axis + 1) % 3), b = tocsin_box_side(box, (axis + 2) % 3);
    return a > 0 && b > 0 ? TOCSIN_MIN(a, b) : a + b;
}

/* Whether what was found beside the portal is only what the wall stands in. */
static bool is_background(const portal_box *portal, int axis, const probe *found) {
    const tocsin_vec3 opposite = tocsin_minus(portal->centre, tocsin_scaled(portal->box.axes[axis], found->along));
    return !found->box || tocsin_bounds_hold(&found->box->own, tocsin_box_local(found->box, opposite));
}

/* Looks just beyond each face, and then a little further, for a portal that does not quite reach a room. */
static void find_sides(const portal_box *portal, int axis, probe sides[2]) {
    const tocsin_level_room *rooms = portal->level->rooms;
    const float half = tocsin_box_side(&portal->box, axis) / 2 + portal->nudge;
    sides[0] = look(portal, axis, -half);
    sides[1] = look(portal, axis, half);
    for (int i = 0; i < 2; i++) {
        if (!is_background(portal, axis, &sides[i]))
            continue;
        const float reach = half + width_across(&portal->box, axis) / 4;
        const probe further = look(portal, axis, i ? reach : -reach);
        if (further.room != sides[1 - i].room &&
            (sides[0].room == sides[1].room || rooms[further.room].size < rooms[sides[i].room].size))
            sides[i] = further;
    }
}

/* A portal that merely stands on a room's floor does not lead through it. */
static bool is_within_one_side(const portal_box *portal, int axis, const probe sides[2]) {
    const float half = tocsin_box_side(&portal->box, axis) / 2 - portal->nudge;
    const uint32_t room = look(portal, axis, -half).room;
    return room == look(portal, axis, half).room && (room == sides[0].room || room == sides[1].room);
}

/* How well an axis does as the way through: each of its faces should lie in one room. */
static int merit(const portal_box *portal, int axis, const probe sides[2]) {
    int points = 1 + (sides[0].box && sides[1].box);
    for (int i = 0; i < 4; i++) {
        const int other = (axis + 1 + i / 2) % 3;
        const float aside = tocsin_box_side(&portal->box, other) * (i % 2 ? 0.4F : -0.4F);
        const tocsin_vec3 start = tocsin_plus(portal->centre, tocsin_scaled(portal->box.axes[other], aside));
        for (int side = 0; side < 2; side++)
            points += 2 * (look_from(portal, start, axis, sides[side].along).room == sides[side].room);
    }
    return points;
}

static bool is_flat_axis(const tocsin_level_shape *level, tocsin_vec3 axis) {
    return fabsf(tocsin_dot(level->flat, axis)) > 0.99F;
}

/* The axis through the portal: its thinnest, unless the rooms show that it is a passage that is longer than wide. */
static int find_axis(const portal_box *portal, probe sides[2]) {
    float thickness[3];
    int thinnest = 0;
    for (int i = 0; i < 3; i++) {
        thickness[i] = is_flat_axis(portal->level, portal->box.axes[i]) ? INFINITY : tocsin_box_side(&portal->box, i);
        thinnest = thickness[i] < thickness[thinnest] ? i : thinnest;
    }
    find_sides(portal, thinnest, sides);
    const bool joins = sides[0].room != sides[1].room;
    if (joins && 2 * thickness[thinnest] < TOCSIN_MIN(thickness[(thinnest + 1) % 3], thickness[(thinnest + 2) % 3]))
        return thinnest;
    int best = thinnest, best_merit = joins ? merit(portal, thinnest, sides) : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (axis == thinnest || thickness[axis] == INFINITY)
            continue;
        probe found[2];
        find_sides(portal, axis, found);
        if (found[0].room == found[1].room || (thickness[axis] > 0 && is_within_one_side(portal, axis, found)))
            continue;
        const int points = merit(portal, axis, found);
        if (points > best_merit) {
            best = axis;
            best_merit = points;
            sides[0] = found[0];
            sides[1] = found[1];
        }
    }
    return best;
}

/* Moves the opening to where the room changes. Returns half the gap between the two. */
static float settle(const tocsin_level_shape *level, const probe sides[2], tocsin_opening *opening) {
    float ends[2] = {sides[1].along, sides[0].along};
    for (int i = 0; i < 2; i++) {
        if (!sides[i].box)
            continue;
        const float sign = i ? -1.0F : 1.0F;
        const tocsin_vec3 start = tocsin_plus(opening->centre, tocsin_scaled(opening->normal, sides[i].along));
        const float end =
            sides[i].along + sign * tocsin_box_exit(sides[i].box, start, tocsin_scaled(opening->normal, sign));
        ends[i] = TOCSIN_CLAMP(end, sides[0].along, sides[1].along);
    }
    const float size = level->rooms[sides[0].room].size, other_size = level->rooms[sides[1].room].size;
    const bool first_holds = size < other_size || (size == other_size && sides[0].room < sides[1].room);
    const float half_gap = ends[1] > ends[0] ? (ends[1] - ends[0]) / 2 : 0;
    const float along = half_gap > 0 ? ends[0] + half_gap : ends[first_holds ? 0 : 1];
    opening->centre = tocsin_plus(opening->centre, tocsin_scaled(opening->normal, along));
    return half_gap;
}

static bool is_endless_along(const probe *side, tocsin_vec3 axis) {
    for (int i = 0; side->box && i < 3; i++)
        if (side->box->own.high[i] == TOCSIN_ENDLESS && fabsf(tocsin_dot(side->box->axes[i], axis)) > 0.99F)
            return true;
    return false;
}

float tocsin_opening_find(const tocsin_level_shape *level, const tocsin_portal_shape *portal, tocsin_opening *opening) {
    portal_box shape = {.level = level, .box = tocsin_box_make(&portal->box)};
    shape.centre = tocsin_box_centre(&shape.box);
    float least = INFINITY;
    for (int i = 0; i < 3; i++)
        if (tocsin_box_side(&shape.box, i) > 0)
            least = TOCSIN_MIN(least, tocsin_box_side(&shape.box, i));
    shape.nudge = (least < INFINITY ? least : 1) / 256 + tocsin_magnitude(shape.centre) * 3e-7F;

    probe sides[2];
    const int axis = find_axis(&shape, sides);
    *opening = (tocsin_opening){.centre = shape.centre,
                                .normal = shape.box.axes[axis],
                                .width = TOCSIN_MAX(width_across(&shape.box, axis), 1e-6F),
                                .rooms = {sides[0].room, sides[1].room}};
    for (int i = 0; i < 2; i++) {
        const int across = (axis + 1 + i) % 3;
        const tocsin_vec3 along = opening->axes[i] = shape.box.axes[across];
        const float side = tocsin_box_side(&shape.box, across);
        const bool is_endless = side == 0 && (is_flat_axis(level, along) || is_endless_along(&sides[0], along) ||
                                              is_endless_along(&sides[1], along));
        opening->halves[i] = is_endless ? TOCSIN_ENDLESS : side / 2;
    }
    const uint32_t *named = portal->rooms;
    if (named[0] < level->room_count && named[1] < level->room_count) {
        const bool is_reversed = named[0] == sides[1].room || named[1] == sides[0].room;
        opening->rooms[0] = named[is_reversed];
        opening->rooms[1] = named[!is_reversed];
    }
    opening->has_sides =
        opening->rooms[0] == sides[0].room && opening->rooms[1] == sides[1].room && sides[0].room != sides[1].room;
    const float half_gap = opening->has_sides ? settle(level, sides, opening) : 0;
    const float moved = tocsin_dot(tocsin_minus(opening->centre, shape.centre), opening->normal);
    opening->depths[0] = TOCSIN_MAX(tocsin_box_side(&shape.box, axis) / 2 + moved, 0);
    opening->depths[1] = TOCSIN_MAX(tocsin_box_side(&shape.box, axis) / 2 - moved, 0);
    return half_gap;
}
