/* The inside of a level, for the files of src/rooms. It is written only while it is built. */
#ifndef TOCSIN_ROOMS_SHAPE_H
#define TOCSIN_ROOMS_SHAPE_H

#include "base/bits.h"
#include "rooms/cells.h"

/* A portal as sound sees it: a rectangle in the plane where one room gives way to the other. */
typedef struct tocsin_opening {
    tocsin_vec3 centre;
    tocsin_vec3 normal; /* towards rooms[1], if the rooms have boxes that tell */
    tocsin_vec3 axes[2];
    float halves[2]; /* TOCSIN_ENDLESS for the height of a 2D portal */
    float width;     /* its lesser side */
    float depths[2]; /* how far the portal's box reaches against the normal, and along it */
    uint32_t rooms[2];
    bool has_sides; /* the boxes do tell */
} tocsin_opening;

typedef struct tocsin_level_room {
    tocsin_bounds near; /* meets that of each of its neighbours */
    float wall_gain, wall_low_pass_hz;
    /* Unless the rooms that a search reaches meet this, it makes no difference whether a sound is near a door. */
    tocsin_bounds wider;
    uint32_t first_door, door_count;
    uint32_t trunk; /* among the branches, if it has more than a few doors */
    uint32_t first_box, box_count;
    uint32_t enclosure; /* the smallest room that it lies inside, or the outside */
    float size;         /* its volume; INFINITY with no boxes */
    float gap;          /* the thickest wall that counts as one */
} tocsin_level_room;

/* A portal as one of its rooms sees it. */
typedef struct tocsin_door {
    uint32_t portal, beyond;
} tocsin_door;

#define TOCSIN_FEW_DOORS 12U

/* Some of a room's doors that lie together. With more than a few it has two parts, which are next to each other. */
typedef struct tocsin_branch {
    tocsin_bounds bounds;
    uint32_t first_door, door_count; /* of `branch_doors` */
    uint32_t parts;
} tocsin_branch;

/* A part of the world that belongs to a room: one of its boxes, or its half of the gap that a portal spans. */
typedef struct tocsin_region {
    tocsin_bounds bounds;
    uint32_t room;
    uint32_t box : 30, is_turned : 1;
    uint32_t encloses : 1; /* another room stands within it */
} tocsin_region;

struct tocsin_level_shape {
    tocsin_level_room *rooms;
    tocsin_opening *openings;
    tocsin_door *doors; /* each room's, in the order of the rooms beyond them */
    uint32_t room_count, portal_count;
    TOCSIN_ARRAY(tocsin_box) boxes;
    TOCSIN_ARRAY(tocsin_region) regions; /* where they overlap, the first holds */
    tocsin_cells cells;                  /* of the regions */
    tocsin_cells doorways;               /* of the portals, and all within `door_width` of them */
    tocsin_cells surrounds;              /* of the regions, and all within a wall's thickness of them */
    TOCSIN_ARRAY(tocsin_branch) branches;
    TOCSIN_ARRAY(tocsin_door) branch_doors;
    float door_width; /* the median: it tells the scale of the game's units */
    float margin;     /* a sound that is this near to a box is on it */
    tocsin_vec3 flat; /* the axis that a 2D level lacks, or 0 */
};

/* NULL for the outside, and for a gap between rooms. */
static TOCSIN_ALWAYS_INLINE const tocsin_region *tocsin_region_at(const tocsin_level_shape *level,
                                                                  tocsin_vec3 position) {
    const tocsin_cell cell = tocsin_cell_at(&level->cells, position);
    for (uint32_t i = 0; i < cell.count; i++) {
        const tocsin_region *region = &level->regions.items[level->cells.things.items[cell.first + i]];
        if (!tocsin_bounds_hold(&region->bounds, position))
            continue;
        const tocsin_box *box = &level->boxes.items[region->box];
        if (!region->is_turned || tocsin_bounds_hold(&box->own, tocsin_box_local(box, position)))
            return region;
    }
    return NULL;
}

/* For a point in `around`: the nearer of two smaller rooms if it is within the wall between them, or else `around`. */
uint32_t tocsin_room_of_gap(const tocsin_level_shape *level, uint32_t around, tocsin_vec3 position);

/* The room of a point, from the region that holds it. */
static inline uint32_t tocsin_room_in_region(const tocsin_level_shape *level, const tocsin_region *region,
                                             tocsin_vec3 position) {
    const uint32_t room = region ? region->room : TOCSIN_OUTSIDE;
    return region && !region->encloses ? room : tocsin_room_of_gap(level, room, position);
}

/* A quick test that a point of a region touches no other room. */
static TOCSIN_ALWAYS_INLINE bool tocsin_is_well_inside(const tocsin_level_shape *level, const tocsin_region *region,
                                                       tocsin_vec3 position) {
    if (!region->is_turned)
        return !region->encloses && tocsin_bounds_hold_within(&region->bounds, position, -level->margin);
    const tocsin_box *box = &level->boxes.items[region->box];
    return !region->encloses && tocsin_bounds_hold_within(&box->own, tocsin_box_local(box, position), -level->margin);
}

#define TOCSIN_MOST_TOUCHED 4U

/* The other rooms on whose faces a point in `room` lies, to within the margin. Returns how many there are. */
uint32_t tocsin_rooms_touched(const tocsin_level_shape *level, tocsin_vec3 position, uint32_t room,
                              uint32_t touched[TOCSIN_MOST_TOUCHED]);

/* How far a point is from a portal's box and the margin round it. */
float tocsin_beyond_portal(const tocsin_level_shape *level, const tocsin_opening *opening, tocsin_vec3 position);

typedef struct tocsin_wall {
    float gain, low_pass_hz;
} tocsin_wall;

/* All the walls between two rooms. They pass no more than the `wall_gain` of either. */
tocsin_wall tocsin_wall_between(const tocsin_level_shape *level, uint32_t first, uint32_t second);

/* Sets each room's `enclosure`, once the regions can be looked up. */
void tocsin_enclosures_find(tocsin_level_shape *level);

/* Works out a portal's opening from the rooms' boxes. Returns how far the gap between its rooms reaches to each side.
 */
float tocsin_opening_find(const tocsin_level_shape *level, const tocsin_portal_shape *portal, tocsin_opening *opening);

/* Makes all that follows from the openings. False if there is no memory. */
bool tocsin_doors_build(const tocsin_context *context, tocsin_level_shape *level);
/* The last part of a build. False if there is no memory. */
bool tocsin_edges_build(const tocsin_context *context, tocsin_level_shape *level);

#endif
