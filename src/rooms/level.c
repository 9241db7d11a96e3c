#include "rooms/shape.h"

#include <stdlib.h>

/* A region that waits to be put in order. */
typedef struct claim {
    float size;
    uint32_t rank; /* among those of one size */
    uint32_t room, box;
} claim;

typedef struct builder {
    const tocsin_context *context;
    tocsin_level_shape *level;
    TOCSIN_ARRAY(claim) claims;
} builder;

/* The number of axes along which a box is flat, and the last of them. */
static int count_flat_axes(const tocsin_box *box, int *axis) {
    int count = 0;
    for (int i = 0; i < 3; i++)
        if (tocsin_box_side(box, i) == 0) {
            *axis = i;
            count++;
        }
    return count;
}

static bool add_room(builder *build, const tocsin_room_shape *given, uint32_t index, size_t *flat_count) {
    tocsin_level_shape *level = build->level;
    tocsin_level_room *room = &level->rooms[index];
    *room = (tocsin_level_room){.near = tocsin_bounds_none(),
                                .wall_gain = given->wall_gain > 0 ? TOCSIN_MIN(given->wall_gain, 1) : 0,
                                .wall_low_pass_hz = given->wall_low_pass_hz > 0 ? given->wall_low_pass_hz : INFINITY,
                                .first_box = (uint32_t)level->boxes.count};
    for (uint32_t i = 0; index != TOCSIN_OUTSIDE && i < given->box_count; i++) {
        tocsin_box box = tocsin_box_make(&given->boxes[i]);
        int axis = 0;
        const int flat_axes = count_flat_axes(&box, &axis);
        if (flat_axes > 1)
            continue;
        if (flat_axes == 1) {
            box.own.low[axis] = -TOCSIN_ENDLESS;
            box.own.high[axis] = TOCSIN_ENDLESS;
            level->flat = box.axes[axis];
            ++*flat_count;
        }
        const float x = tocsin_box_side(&box, 0), y = tocsin_box_side(&box, 1), z = tocsin_box_side(&box, 2);
        room->size += x * y * z;
        room->gap = TOCSIN_MAX(room->gap, TOCSIN_MIN(x, TOCSIN_MIN(y, z)) / 5);
        room->box_count++;
        if (!TOCSIN_PUSH(build->context, level->boxes, box))
            return false;
    }
    if (room->box_count == 0)
        room->size = INFINITY;
    for (uint32_t box = room->first_box; box < level->boxes.count; box++) {
        const tocsin_bounds bounds = tocsin_box_bounds(&level->boxes.items[box]);
        tocsin_bounds_add(&room->near, &bounds, room->gap);
        if (!TOCSIN_PUSH(build->context, build->claims, (claim){room->size, box, index, box}))
            return false;
    }
    return true;
}

/* With no boxes to tell, a level is 2D if its portals are all strips or lines in one plane. */
static tocsin_vec3 flat_axis_of_portals(const tocsin_portal_shape *portals, uint32_t count) {
    for (int axis = 0; count > 0 && axis < 3; axis++) {
        const tocsin_box first = tocsin_box_make(&portals[0].box);
        const tocsin_vec3 flat = first.axes[axis];
        uint32_t agreed = 0;
        for (; agreed < count; agreed++) {
            const tocsin_box box = tocsin_box_make(&portals[agreed].box);
            const float a = tocsin_box_side(&box, (axis + 1) % 3), b = tocsin_box_side(&box, (axis + 2) % 3);
            if (tocsin_box_side(&box, axis) > 0 || 3 * TOCSIN_MIN(a, b) > TOCSIN_MAX(a, b) ||
                tocsin_dot(tocsin_minus(tocsin_box_centre(&box), tocsin_box_centre(&first)), flat) != 0)
                break;
        }
        if (agreed == count)
            return flat;
    }
    return (tocsin_vec3){0};
}

static int compare_claims(const void *first, const void *second) {
    const claim *a = first, *b = second;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool index_regions(builder *build) {
    tocsin_level_shape *level = build->level;
    const size_t count = build->claims.count;
    if (count > 1)
        qsort(build->claims.items, count, sizeof(claim), compare_claims);
    tocsin_bounds *bounds = tocsin_allocate(build->context, count + 1, sizeof *bounds);
    bool is_done = bounds && TOCSIN_RESERVE(build->context, level->regions, count);
    for (size_t i = 0; is_done && i < count; i++) {
        const claim *next = &build->claims.items[i];
        const tocsin_box *box = &level->boxes.items[next->box];
        bounds[i] = tocsin_box_bounds(box);
        level->regions.items[i] =
            (tocsin_region){bounds[i], next->room, next->box & (UINT32_MAX >> 2), box->is_turned, false};
    }
    level->regions.count = count;
    is_done = is_done && tocsin_cells_build(build->context, &level->cells, bounds, (uint32_t)count);
    tocsin_free(build->context, bounds);
    return is_done;
}

/* Gives each room its half of the gap that a portal spans, unless it or a smaller room is there already. */
static bool claim_gap(builder *build, const tocsin_opening *opening, float half_gap) {
    tocsin_level_shape *level = build->level;
    const float size = TOCSIN_MAX(level->rooms[opening->rooms[0]].size, level->rooms[opening->rooms[1]].size);
    for (int side = 0; side < 2; side++) {
        /* They overlap a little, so that rounding leaves no crack. */
        const float depth = half_gap + opening->width / 64;
        const tocsin_box box = {.own = {{-opening->halves[0], -opening->halves[1], side ? 0 : -depth},
                                        {opening->halves[0], opening->halves[1], side ? depth : opening->width / 64}},
                                .is_turned = true,
                                .origin = opening->centre,
                                .axes = {opening->axes[0], opening->axes[1], opening->normal}};
        const uint32_t index = (uint32_t)level->boxes.count;
        if (!TOCSIN_PUSH(build->context, level->boxes, box) ||
            !TOCSIN_PUSH(build->context, build->claims, (claim){size, UINT32_MAX - index, opening->rooms[side], index}))
            return false;
    }
    return true;
}

static bool add_portals(builder *build, const tocsin_portal_shape *portals) {
    tocsin_level_shape *level = build->level;
    const size_t claim_count = build->claims.count;
    for (uint32_t i = 0; i < level->portal_count; i++) {
        const float half_gap = tocsin_opening_find(level, &portals[i], &level->openings[i]);
        if (half_gap > 0 && !claim_gap(build, &level->openings[i], half_gap))
            return false;
    }
    return build->claims.count == claim_count || index_regions(build);
}

static bool fill(builder *build, const tocsin_room_shape *rooms, uint32_t room_count,
                 const tocsin_portal_shape *portals) {
    static const tocsin_room_shape open_air = {.wall_gain = 1, .wall_low_pass_hz = INFINITY};
    tocsin_level_shape *level = build->level;
    level->rooms = tocsin_allocate(build->context, level->room_count, sizeof *level->rooms);
    level->openings = tocsin_allocate(build->context, (size_t)level->portal_count + 1, sizeof *level->openings);
    level->doors = tocsin_allocate(build->context, (size_t)level->portal_count + 1, 2 * sizeof *level->doors);
    if (!level->rooms || !level->openings || !level->doors)
        return false;
    size_t flat_count = 0;
    for (uint32_t i = 0; i < level->room_count; i++)
        if (!add_room(build, i < room_count ? &rooms[i] : &open_air, i, &flat_count))
            return false;
    if (level->boxes.count == 0)
        level->flat = flat_axis_of_portals(portals, level->portal_count);
    else if (2 * flat_count <= level->boxes.count)
        level->flat = (tocsin_vec3){0};
    if (!index_regions(build))
        return false;
    tocsin_enclosures_find(level);
    return add_portals(build, portals) && tocsin_doors_build(build->context, level) &&
           tocsin_edges_build(build->context, level);
}

tocsin_level_shape *tocsin_level_build(const tocsin_context *context, const tocsin_room_shape *rooms,
                                       uint32_t room_count, const tocsin_portal_shape *portals, uint32_t portal_count) {
    builder build = {.context = context, .level = tocsin_allocate(context, 1, sizeof *build.level)};
    if (!build.level)
        return NULL;
    build.level->room_count = TOCSIN_MAX(room_count, 1);
    build.level->portal_count = portal_count;
    const bool is_done = fill(&build, rooms, room_count, portals);
    TOCSIN_ARRAY_FREE(context, build.claims);
    if (is_done)
        return build.level;
    tocsin_level_free(context, build.level);
    return NULL;
}

void tocsin_level_free(const tocsin_context *context, tocsin_level_shape *level) {
    if (!level)
        return;
    tocsin_cells_free(context, &level->cells);
    tocsin_cells_free(context, &level->doorways);
    tocsin_cells_free(context, &level->surrounds);
    TOCSIN_ARRAY_FREE(context, level->branches);
    TOCSIN_ARRAY_FREE(context, level->branch_doors);
    TOCSIN_ARRAY_FREE(context, level->regions);
    TOCSIN_ARRAY_FREE(context, level->boxes);
    tocsin_free(context, level->doors);
    tocsin_free(context, level->openings);
    tocsin_free(context, level->rooms);
    tocsin_free(context, level);
}

uint32_t tocsin_level_room_count(const tocsin_level_shape *level) {
    return level->room_count;
}

uint32_t tocsin_level_portal_count(const tocsin_level_shape *level) {
    return level->portal_count;
}

uint32_t tocsin_level_room_at(const tocsin_level_shape *level, tocsin_vec3 position) {
    return tocsin_room_in_region(level, tocsin_region_at(level, position), position);
}

tocsin_vec3 tocsin_level_nearest_in_room(const tocsin_level_shape *level, uint32_t room, tocsin_vec3 position) {
    const tocsin_level_room *in = &level->rooms[room];
    const tocsin_vec3 from = tocsin_tame(position);
    float least = INFINITY;
    for (uint32_t i = 0; i < in->box_count; i++) {
        const tocsin_vec3 point = tocsin_box_nearest(&level->boxes.items[in->first_box + i], from);
        const float distance = tocsin_magnitude(tocsin_minus(point, from));
        if (distance < least) {
            least = distance;
            position = point;
        }
    }
    return position;
}

const uint32_t *tocsin_level_portal_rooms(const tocsin_level_shape *level, uint32_t portal) {
    return level->openings[portal].rooms;
}

float tocsin_level_mean_free_path(const tocsin_level_shape *level, uint32_t room, float flat_height) {
    double volume = 0, surface = 0;
    for (uint32_t i = 0; i < level->rooms[room].box_count; i++) {
        const tocsin_box *box = &level->boxes.items[level->rooms[room].first_box + i];
        double sides[3];
        for (int axis = 0; axis < 3; axis++)
            sides[axis] = box->own.high[axis] == TOCSIN_ENDLESS ? flat_height : tocsin_box_side(box, axis);
        volume += sides[0] * sides[1] * sides[2];
        surface += 2 * (sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0]);
    }
    return surface > 0 ? (float)(4 * volume / surface) : 0;
}
