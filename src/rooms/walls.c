/* Which rooms lie inside others, and so which walls are between any two. */
#include "rooms/shape.h"

/* Limits for a level whose rooms are piled on one another. */
enum {
    MOST_TRIED = 8,
    MOST_WALLS = 32
};

/* Rooms with more pairs of boxes than this are neighbours if their bounds meet. */
#define MOST_PAIRS_OF_BOXES 64

static bool region_holds(const tocsin_level_shape *level, const tocsin_region *region, tocsin_vec3 position) {
    const tocsin_box *box = &level->boxes.items[region->box];
    return tocsin_bounds_hold(&region->bounds, position) &&
           tocsin_bounds_hold(&box->own, tocsin_box_local(box, position));
}

/* Whether or not a smaller room is there too. */
static bool room_holds(const tocsin_level_shape *level, uint32_t room, tocsin_vec3 position) {
    const tocsin_cell cell = tocsin_cell_at(&level->cells, position);
    for (uint32_t i = 0; i < cell.count; i++) {
        const tocsin_region *region = &level->regions.items[level->cells.things.items[cell.first + i]];
        if (region->room == room && region_holds(level, region, position))
            return true;
    }
    return false;
}

/* The corners are drawn in by a wall's thickness, so a room may stand on the other's floor or be sunk into it. */
static bool holds_corners(const tocsin_level_shape *level, uint32_t room, const tocsin_box *box) {
    const float x = tocsin_box_side(box, 0), y = tocsin_box_side(box, 1), z = tocsin_box_side(box, 2);
    const float inset = TOCSIN_MIN(x, TOCSIN_MIN(y, z)) / 5;
    for (unsigned corner = 0; corner < 8; corner++) {
        tocsin_vec3 position = tocsin_box_centre(box);
        for (int axis = 0; axis < 3; axis++) {
            const float half = box->own.high[axis] == TOCSIN_ENDLESS ? 0 : tocsin_box_side(box, axis) / 2 - inset;
            position = tocsin_plus(position, tocsin_scaled(box->axes[axis], corner >> axis & 1 ? half : -half));
        }
        if (!room_holds(level, room, position))
            return false;
    }
    return true;
}

/* The regions of a cell come smallest first. */
static uint32_t find_enclosure(const tocsin_level_shape *level, const tocsin_level_room *room) {
    const tocsin_box *boxes = &level->boxes.items[room->first_box];
    const tocsin_vec3 centre = tocsin_box_centre(boxes);
    const tocsin_cell cell = tocsin_cell_at(&level->cells, centre);
    for (uint32_t i = 0, tried = 0; i < cell.count && tried < MOST_TRIED; i++) {
        const tocsin_region *region = &level->regions.items[level->cells.things.items[cell.first + i]];
        if (level->rooms[region->room].size <= room->size || !region_holds(level, region, centre))
            continue;
        tried++;
        uint32_t held = 0;
        while (held < room->box_count && holds_corners(level, region->room, &boxes[held]))
            held++;
        if (held == room->box_count)
            return region->room;
    }
    return TOCSIN_OUTSIDE;
}

void tocsin_enclosures_find(tocsin_level_shape *level) {
    for (tocsin_level_room *room = level->rooms; room < level->rooms + level->room_count; room++)
        room->enclosure = room->box_count > 0 ? find_enclosure(level, room) : TOCSIN_OUTSIDE;
}

/* Whether two rooms share a portal. */
static bool are_joined(const tocsin_level_shape *level, uint32_t a, uint32_t b) {
    const tocsin_level_room *room = &level->rooms[a];
    const tocsin_door *doors = level->doors + room->first_door;
    uint32_t low = 0, high = room->door_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (doors[middle].beyond == b)
            return true;
        if (doors[middle].beyond < b)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

/* Whether one wall parts two rooms, leaving aside any that enclose them. */
static bool are_neighbours(const tocsin_level_shape *level, uint32_t a, uint32_t b) {
    const tocsin_level_room *first = &level->rooms[a], *second = &level->rooms[b];
    if (a == TOCSIN_OUTSIDE || b == TOCSIN_OUTSIDE)
        return true;
    if (!tocsin_bounds_meet(&first->near, &second->near))
        return false;
    if ((uint64_t)first->box_count * second->box_count > MOST_PAIRS_OF_BOXES)
        return true;
    const tocsin_box *boxes = level->boxes.items;
    for (uint32_t i = 0; i < first->box_count; i++)
        for (uint32_t j = 0; j < second->box_count; j++)
            if (tocsin_boxes_are_near(&boxes[first->first_box + i], &boxes[second->first_box + j],
                                      TOCSIN_MIN(first->gap, second->gap)))
                return true;
    return are_joined(level, a, b);
}

tocsin_wall tocsin_wall_between(const tocsin_level_shape *level, uint32_t first, uint32_t second) {
    const tocsin_level_room *a = &level->rooms[first], *b = &level->rooms[second];
    tocsin_wall inner = {1, INFINITY};
    const bool is_direct = a->enclosure == b->enclosure ||
                           (first != TOCSIN_OUTSIDE && second != TOCSIN_OUTSIDE && are_joined(level, first, second));
    /* Goes out through walls until the two are side by side, or one is directly in the other. */
    for (int i = 0; !is_direct && i < MOST_WALLS; i++) {
        if (a->enclosure == b->enclosure || a->enclosure == second || b->enclosure == first)
            break;
        const bool leaves_first =
            a->enclosure != TOCSIN_OUTSIDE &&
            (b->enclosure == TOCSIN_OUTSIDE || level->rooms[a->enclosure].size <= level->rooms[b->enclosure].size);
        const tocsin_level_room *left = leaves_first ? a : b;
        inner = (tocsin_wall){inner.gain * left->wall_gain, TOCSIN_MIN(inner.low_pass_hz, left->wall_low_pass_hz)};
        *(leaves_first ? &first : &second) = left->enclosure;
        a = &level->rooms[first];
        b = &level->rooms[second];
    }
    const bool is_one = are_neighbours(level, first, second);
    return (tocsin_wall){inner.gain * (is_one ? TOCSIN_MIN(a->wall_gain, b->wall_gain) : a->wall_gain * b->wall_gain),
                         TOCSIN_MIN(inner.low_pass_hz, TOCSIN_MIN(a->wall_low_pass_hz, b->wall_low_pass_hz))};
}
