/* Points at the edges of rooms: within the wall between two, or on a face. */
#include "rooms/taut.h"

/* The boxes that are looked at round a point in a gap. Eight rooms meet at the corner of a storey. */
#define MOST_ROUND_A_GAP 16U

/* A region in the gap that a portal spans has no faces. */
static bool is_given_box(const tocsin_level_shape *level, const tocsin_region *region) {
    const tocsin_level_room *room = &level->rooms[region->room];
    return region->box - room->first_box < room->box_count;
}

static const tocsin_region *surrounding(const tocsin_level_shape *level, tocsin_cell cell, uint32_t index) {
    return &level->regions.items[level->surrounds.things.items[cell.first + index]];
}

/* Someone can walk along a gap that is as wide as a door, however large the rooms beside it. */
static float thickest_wall(const tocsin_level_shape *level, uint32_t room) {
    const float gap = level->rooms[room].gap;
    return level->portal_count > 0 ? TOCSIN_MIN(gap, level->door_width * 0.9F) : gap;
}

/* ---- Gaps ---- */

typedef struct beside {
    const tocsin_region *region;
    tocsin_vec3 offset; /* to its nearest point */
    float distance, thickest;
} beside;

static bool are_face_to_face(const beside *a, const beside *b) {
    return a->distance + b->distance <= TOCSIN_MIN(a->thickest, b->thickest) &&
           tocsin_dot(a->offset, b->offset) < -0.98F * a->distance * b->distance;
}

/* Where walls meet, no two faces are opposite. But there are rooms to both sides along two axes. */
static bool is_where_walls_meet(const tocsin_box *box, const beside *all, uint32_t count, float thickest) {
    int closed = 0;
    for (int axis = 0; axis < 3; axis++) {
        float ahead = INFINITY, behind = INFINITY;
        bool is_level = false;
        for (uint32_t i = 0; i < count; i++) {
            const float along = tocsin_dot(all[i].offset, box->axes[axis]);
            if (fabsf(along) <= all[i].distance / 1024)
                is_level = true;
            else if (along > 0)
                ahead = TOCSIN_MIN(ahead, along);
            else
                behind = TOCSIN_MIN(behind, -along);
        }
        if (ahead + behind <= thickest)
            closed++;
        else if (!is_level)
            return false;
    }
    return closed >= 2;
}

uint32_t tocsin_room_of_gap(const tocsin_level_shape *level, uint32_t around, tocsin_vec3 position) {
    const tocsin_cell cell = tocsin_cell_at(&level->surrounds, position);
    beside all[MOST_ROUND_A_GAP];
    uint32_t count = 0, nearest = 0;
    for (uint32_t i = 0; cell.count > 1 && i < cell.count && count < MOST_ROUND_A_GAP; i++) {
        const tocsin_region *region = surrounding(level, cell, i);
        if (level->rooms[region->room].size >= level->rooms[around].size)
            continue;
        const float thickest = thickest_wall(level, region->room);
        if (!tocsin_bounds_hold_within(&region->bounds, position, thickest) || !is_given_box(level, region))
            continue;
        const tocsin_vec3 offset =
            tocsin_minus(tocsin_box_nearest(&level->boxes.items[region->box], position), position);
        all[count] = (beside){region, offset, tocsin_magnitude(offset), thickest};
        if (all[count].distance > 2 * thickest)
            continue;
        nearest = all[count].distance < all[nearest].distance ? count : nearest;
        count++;
    }
    if (count < 2)
        return around;
    const tocsin_region *region = all[nearest].region;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (are_face_to_face(&all[i], &all[j]))
                return region->room;
    return is_where_walls_meet(&level->boxes.items[region->box], all, count, all[nearest].thickest) ? region->room
                                                                                                    : around;
}

/* ---- Faces ---- */

float tocsin_beyond_portal(const tocsin_level_shape *level, const tocsin_opening *opening, tocsin_vec3 position) {
    const tocsin_vec3 at = tocsin_opening_local(opening, position);
    /* A portal is looked for only within a door's width of its opening. */
    const float depth = TOCSIN_MIN(opening->depths[at.z > 0], level->door_width * 0.75F);
    const tocsin_vec3 beyond = {fabsf(at.x) - opening->halves[0] - level->margin,
                                fabsf(at.y) - opening->halves[1] - level->margin, fabsf(at.z) - depth - level->margin};
    return tocsin_magnitude((tocsin_vec3){TOCSIN_MAX(beyond.x, 0), TOCSIN_MAX(beyond.y, 0), TOCSIN_MAX(beyond.z, 0)});
}

/* In a doorway it is the portal that says how much a sound is in each room. */
static bool is_in_doorway(const tocsin_level_shape *level, tocsin_vec3 position, uint32_t a, uint32_t b) {
    const tocsin_cell cell = tocsin_cell_at(&level->doorways, position);
    for (uint32_t i = 0; i < cell.count; i++) {
        const tocsin_opening *opening = &level->openings[level->doorways.things.items[cell.first + i]];
        if (((opening->rooms[0] == a && opening->rooms[1] == b) ||
             (opening->rooms[0] == b && opening->rooms[1] == a)) &&
            tocsin_beyond_portal(level, opening, position) == 0)
            return true;
    }
    return false;
}

/* The step into the box keeps the floor of a hut from counting as that of the hall in which it stands. */
static bool touches(const tocsin_level_shape *level, const tocsin_region *region, tocsin_vec3 position) {
    const tocsin_box *box = &level->boxes.items[region->box];
    if (!is_given_box(level, region) ||
        !tocsin_bounds_hold_within(&box->own, tocsin_box_local(box, position), level->margin))
        return false;
    tocsin_box inner = *box;
    for (int axis = 0; axis < 3; axis++) {
        const float inset = TOCSIN_MIN(level->margin, tocsin_box_side(box, axis) / 2);
        inner.own.low[axis] += inset;
        inner.own.high[axis] -= inset;
    }
    const tocsin_region *found = tocsin_region_at(level, tocsin_box_nearest(&inner, position));
    return found && found->room == region->room;
}

uint32_t tocsin_rooms_touched(const tocsin_level_shape *level, tocsin_vec3 position, uint32_t room,
                              uint32_t touched[TOCSIN_MOST_TOUCHED]) {
    const tocsin_cell cell = tocsin_cell_at(&level->surrounds, position);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell.count && count < TOCSIN_MOST_TOUCHED; i++) {
        const tocsin_region *region = surrounding(level, cell, i);
        bool is_known = region->room == room;
        for (uint32_t j = 0; j < count; j++)
            is_known |= touched[j] == region->room;
        if (!is_known && touches(level, region, position) && !is_in_doorway(level, position, room, region->room))
            touched[count++] = region->room;
    }
    return count;
}

/* ---- Building ---- */

/* Marks the regions in which this one stands, by looking just beyond the middle of each face. */
static void mark_enclosing(tocsin_level_shape *level, const tocsin_region *region) {
    const tocsin_box *box = &level->boxes.items[region->box];
    const tocsin_vec3 centre = tocsin_box_centre(box);
    for (int face = 0; face < 6; face++) {
        const float reach = (tocsin_box_side(box, face / 2) + level->margin) / (face % 2 ? 2.0F : -2.0F);
        const tocsin_vec3 beyond = tocsin_plus(centre, tocsin_scaled(box->axes[face / 2], reach));
        const tocsin_region *found = tocsin_region_at(level, beyond);
        if (found && found->room != region->room && tocsin_is_well_inside(level, found, beyond))
            level->regions.items[found - level->regions.items].encloses = true;
    }
}

bool tocsin_edges_build(const tocsin_context *context, tocsin_level_shape *level) {
    const size_t count = level->regions.count;
    /* A hundredth of the shortest side of a middling room. The regions are in order of size. */
    level->margin = count > 0 ? level->rooms[level->regions.items[(count - 1) / 2].room].gap / 20 : INFINITY;
    if (level->portal_count > 0 || count == 0)
        level->margin = TOCSIN_MIN(level->margin, level->door_width / 20);
    tocsin_bounds *bounds = tocsin_allocate(context, count + 1, sizeof *bounds);
    if (!bounds)
        return false;
    for (size_t i = 0; i < count; i++) {
        const tocsin_region *region = &level->regions.items[i];
        bounds[i] = tocsin_bounds_none();
        tocsin_bounds_add(&bounds[i], &region->bounds, TOCSIN_MAX(thickest_wall(level, region->room), level->margin));
        if (is_given_box(level, region))
            mark_enclosing(level, region);
    }
    const bool is_done = tocsin_cells_build(context, &level->surrounds, bounds, (uint32_t)count);
    tocsin_free(context, bounds);
    return is_done;
}
