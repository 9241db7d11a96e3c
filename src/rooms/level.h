/* The shape of a level: its rooms, and the portals that join them. It never changes, so any thread may read it. */
#ifndef TOCSIN_ROOMS_LEVEL_H
#define TOCSIN_ROOMS_LEVEL_H

#include "base/memory.h"

/* The first room of every level is the rest of the world, and has no boxes. */
#define TOCSIN_OUTSIDE 0U
/* Stands for the room that a position is in. */
#define TOCSIN_ROOM_BY_PLACE UINT32_MAX

/* A room's box that is flat along an axis has no end along it, as in a 2D game. */
typedef struct tocsin_level_box {
    tocsin_vec3 corner, opposite; /* in any order */
    tocsin_vec3 turn_degrees;     /* about its centre: round x, then y, then z */
} tocsin_level_box;

typedef struct tocsin_room_shape {
    const tocsin_level_box *boxes;
    uint32_t box_count;
    float wall_gain, wall_low_pass_hz;
} tocsin_room_shape;

typedef struct tocsin_portal_shape {
    tocsin_level_box box;
    uint32_t rooms[2]; /* both TOCSIN_ROOM_BY_PLACE for those that lie on its two sides */
} tocsin_portal_shape;

typedef struct tocsin_level_shape tocsin_level_shape;

/* Copies what it needs. Rooms and portals keep their indices. NULL if there is no memory. */
tocsin_level_shape *tocsin_level_build(const tocsin_context *context, const tocsin_room_shape *rooms,
                                       uint32_t room_count, const tocsin_portal_shape *portals, uint32_t portal_count);
void tocsin_level_free(const tocsin_context *context, tocsin_level_shape *level);

uint32_t tocsin_level_room_count(const tocsin_level_shape *level);
uint32_t tocsin_level_portal_count(const tocsin_level_shape *level);

/* Where rooms overlap, the smaller holds. A point within the wall between two is in the nearer. */
uint32_t tocsin_level_room_at(const tocsin_level_shape *level, tocsin_vec3 position);
/* The point of a room that is nearest to `position`; for a room with no boxes, `position`. */
tocsin_vec3 tocsin_level_nearest_in_room(const tocsin_level_shape *level, uint32_t room, tocsin_vec3 position);

/* The two rooms of a portal. They are the same if it joins nothing. */
const uint32_t *tocsin_level_portal_rooms(const tocsin_level_shape *level, uint32_t portal);

/* Four times a room's volume over its surface: how far sound goes between two reflections. A flat box counts as
 * `flat_height` high. 0 for a room with no boxes. */
float tocsin_level_mean_free_path(const tocsin_level_shape *level, uint32_t room, float flat_height);

#endif
