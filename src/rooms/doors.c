/* The ways to find a level's portals: by room, by nearness within a room that has many, and by place. */
#include "rooms/shape.h"

#include <stdlib.h>

typedef struct sorted_door {
    float key;
    tocsin_door door;
} sorted_door;

static int compare_doors(const void *first, const void *second) {
    const sorted_door *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->door.portal > b->door.portal) - (a->door.portal < b->door.portal);
}

/* Lists each room's doors, and then lists them again from the other side, which puts them in order. */
static bool list_doors(const tocsin_context *context, tocsin_level_shape *level) {
    tocsin_door *unordered = tocsin_allocate(context, (size_t)level->portal_count + 1, 2 * sizeof *unordered);
    if (!unordered)
        return false;
    for (uint32_t i = 0; i < level->portal_count; i++) {
        const tocsin_opening *opening = &level->openings[i];
        const tocsin_vec3 at = opening->centre;
        for (int side = 0; side < 2 && opening->rooms[0] != opening->rooms[1]; side++) {
            tocsin_level_room *room = &level->rooms[opening->rooms[side]];
            tocsin_bounds_add(&room->near, &(tocsin_bounds){{at.x, at.y, at.z}, {at.x, at.y, at.z}}, 0);
            room->door_count++;
        }
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < level->room_count; i++) {
        total += level->rooms[i].door_count;
        level->rooms[i].first_door = total;
    }
    for (uint32_t i = level->portal_count; i-- > 0;) {
        const uint32_t *rooms = level->openings[i].rooms;
        for (int side = 0; side < 2 && rooms[0] != rooms[1]; side++)
            unordered[--level->rooms[rooms[side]].first_door] = (tocsin_door){i, rooms[1 - side]};
    }
    for (uint32_t i = 0; i < level->room_count; i++)
        level->rooms[i].door_count = 0;
    for (uint32_t i = 0; i < total; i++) {
        const uint32_t *rooms = level->openings[unordered[i].portal].rooms;
        tocsin_level_room *room = &level->rooms[unordered[i].beyond];
        level->doors[room->first_door + room->door_count++] =
            (tocsin_door){unordered[i].portal, rooms[rooms[0] == unordered[i].beyond]};
    }
    tocsin_free(context, unordered);
    return true;
}

/* Takes in the rooms beyond its doors. A door to the outside, or to other walls, matters from anywhere. */
static void widen(tocsin_level_shape *level, uint32_t index) {
    tocsin_level_room *room = &level->rooms[index];
    room->wider = index == TOCSIN_OUTSIDE ? TOCSIN_EVERYWHERE : room->near;
    for (uint32_t i = 0; i < room->door_count; i++) {
        const uint32_t beyond = level->doors[room->first_door + i].beyond;
        const tocsin_level_room *other = &level->rooms[beyond];
        const bool is_alike = beyond != TOCSIN_OUTSIDE && other->enclosure == room->enclosure &&
                              other->wall_gain == room->wall_gain && other->wall_low_pass_hz == room->wall_low_pass_hz;
        tocsin_bounds_add(&room->wider, is_alike ? &other->near : &TOCSIN_EVERYWHERE, 0);
    }
}

static tocsin_bounds bounds_of_opening(const tocsin_opening *opening, float margin) {
    const float u = opening->halves[0] + margin, v = opening->halves[1] + margin;
    return tocsin_box_bounds(&(tocsin_box){.own = {{-u, -v, -margin}, {u, v, margin}},
                                           .is_turned = true,
                                           .origin = opening->centre,
                                           .axes = {opening->axes[0], opening->axes[1], opening->normal}});
}

/* Puts the doors in order along the axis on which they are furthest apart. */
static void sort_by_place(const tocsin_level_shape *level, tocsin_door *doors, uint32_t count, sorted_door *scratch) {
    tocsin_bounds centres = tocsin_bounds_none();
    for (uint32_t i = 0; i < count; i++) {
        const tocsin_vec3 at = level->openings[doors[i].portal].centre;
        tocsin_bounds_add(&centres, &(tocsin_bounds){{at.x, at.y, at.z}, {at.x, at.y, at.z}}, 0);
    }
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (centres.high[i] - centres.low[i] > centres.high[axis] - centres.low[axis])
            axis = i;
    for (uint32_t i = 0; i < count; i++) {
        const tocsin_vec3 at = level->openings[doors[i].portal].centre;
        scratch[i] = (sorted_door){axis == 0 ? at.x : axis == 1 ? at.y : at.z, doors[i]};
    }
    qsort(scratch, count, sizeof *scratch, compare_doors);
    for (uint32_t i = 0; i < count; i++)
        doors[i] = scratch[i].door;
}

/* Works out a branch's bounds, and halves it until each part has few doors. */
static bool grow_branch(const tocsin_context *context, tocsin_level_shape *level, size_t index, sorted_door *scratch) {
    tocsin_branch branch = level->branches.items[index];
    tocsin_door *doors = level->branch_doors.items + branch.first_door;
    branch.bounds = tocsin_bounds_none();
    if (branch.door_count <= TOCSIN_FEW_DOORS) {
        for (uint32_t i = 0; i < branch.door_count; i++) {
            const tocsin_bounds bounds = bounds_of_opening(&level->openings[doors[i].portal], 0);
            tocsin_bounds_add(&branch.bounds, &bounds, 0);
        }
    } else {
        sort_by_place(level, doors, branch.door_count, scratch);
        const uint32_t half = branch.door_count / 2;
        const tocsin_branch parts[2] = {
            {.first_door = branch.first_door, .door_count = half},
            {.first_door = branch.first_door + half, .door_count = branch.door_count - half}};
        branch.parts = (uint32_t)level->branches.count;
        if (!TOCSIN_PUSH(context, level->branches, parts[0]) || !TOCSIN_PUSH(context, level->branches, parts[1]))
            return false;
        for (uint32_t part = branch.parts; part < branch.parts + 2; part++) {
            if (!grow_branch(context, level, part, scratch))
                return false;
            tocsin_bounds_add(&branch.bounds, &level->branches.items[part].bounds, 0);
        }
    }
    level->branches.items[index] = branch;
    return true;
}

static bool grow_trees(const tocsin_context *context, tocsin_level_shape *level, sorted_door *scratch) {
    for (uint32_t i = 0; i < level->room_count; i++) {
        tocsin_level_room *room = &level->rooms[i];
        if (room->door_count <= TOCSIN_FEW_DOORS)
            continue;
        const tocsin_branch trunk = {.first_door = (uint32_t)level->branch_doors.count, .door_count = room->door_count};
        room->trunk = (uint32_t)level->branches.count;
        for (uint32_t door = 0; door < room->door_count; door++)
            if (!TOCSIN_PUSH(context, level->branch_doors, level->doors[room->first_door + door]))
                return false;
        if (!TOCSIN_PUSH(context, level->branches, trunk) || !grow_branch(context, level, room->trunk, scratch))
            return false;
    }
    return true;
}

static float median_width(const tocsin_level_shape *level, sorted_door *scratch) {
    if (level->portal_count == 0)
        return 1;
    for (uint32_t i = 0; i < level->portal_count; i++)
        scratch[i] = (sorted_door){level->openings[i].width, {i, 0}};
    qsort(scratch, level->portal_count, sizeof *scratch, compare_doors);
    return scratch[(level->portal_count - 1) / 2].key;
}

bool tocsin_doors_build(const tocsin_context *context, tocsin_level_shape *level) {
    sorted_door *scratch = tocsin_allocate(context, (size_t)level->portal_count + 1, sizeof *scratch);
    tocsin_bounds *bounds = tocsin_allocate(context, (size_t)level->portal_count + 1, sizeof *bounds);
    bool is_done = scratch && bounds && list_doors(context, level) && grow_trees(context, level, scratch);
    if (is_done) {
        for (uint32_t i = 0; i < level->room_count; i++)
            widen(level, i);
        level->door_width = median_width(level, scratch);
        for (uint32_t i = 0; i < level->portal_count; i++)
            bounds[i] = bounds_of_opening(&level->openings[i], level->door_width);
        is_done = tocsin_cells_build(context, &level->doorways, bounds, level->portal_count);
    }
    tocsin_free(context, bounds);
    tocsin_free(context, scratch);
    return is_done;
}
