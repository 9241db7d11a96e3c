/* How sound gets from one place in a level to another, with no engine: for a server, an NPC or a tool.
 *
 * An answer depends only on the bank, the portals' openness and the question, and has the same bits on every machine.
 * One thread at a time uses a tocsin_paths, and several of them may share a bank. docs/rooms.md gives the rules. */
#ifndef TOCSIN_PATHS_H
#define TOCSIN_PATHS_H

#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_paths tocsin_paths;

/* For the rooms and portals of a bank, from tocsin_bank_load or tocsin_bank_define_level. It takes a reference to the
 * bank, and each portal starts at its `open`. No later call allocates. `context` may be NULL. */
TOCSIN_API tocsin_result tocsin_paths_create(const tocsin_context *context, tocsin_bank *bank, tocsin_paths **paths);
TOCSIN_API void tocsin_paths_destroy(tocsin_paths *paths);

/* From 0 for shut to 1 for open. It takes effect at once, and does not touch any engine. */
TOCSIN_API tocsin_result tocsin_paths_set_portal(tocsin_paths *paths, const char *name, float openness);
/* False if there is no such portal. `openness` may be NULL. */
TOCSIN_API bool tocsin_paths_get_portal(const tocsin_paths *paths, const char *name, float *openness);

/* "outside" for the rest of the world. Names last as long as `paths`. */
TOCSIN_API const char *tocsin_paths_get_room_at(const tocsin_paths *paths, tocsin_vec3 position);

typedef struct tocsin_route_end {
    tocsin_vec3 position;
    const char *room; /* NULL or empty for the room that the position is in */
} tocsin_route_end;

typedef struct tocsin_route {
    const char *sound_room, *listener_room;
    /* The way through open portals, or the straight line within a room. Ways that are nearly as good are blended.
     * With none, `gain` is 0, and the length and the direction are the straight line's. */
    float length;
    tocsin_vec3 direction;   /* from the listener to where the sound seems to be; of length 1, or 0 */
    float gain, low_pass_hz; /* of its bends and of portals that are partly shut; 1 and INFINITY with neither */
    /* Along the straight line. The gain falls to 0 as the way comes to be open and straight. */
    float wall_gain, wall_low_pass_hz;
    /* How far off the sound would be as loud in the open, by the way or through the wall, if loudness falls as one over
     * the distance. Compare it with a range of hearing. INFINITY if nothing gets through. */
    float apparent_distance;
    uint64_t reserved[4];
} tocsin_route;

/* The level is searched outward from the sound, and the last search is kept. So ask about all the listeners of one
 * sound in a row. */
TOCSIN_API tocsin_result tocsin_paths_find(tocsin_paths *paths, tocsin_route_end sound, tocsin_route_end listener,
                                           tocsin_route *route);

/* Gives up to `capacity` of the points at which the best way bends, in order from the sound, and returns how many
 * there are. */
TOCSIN_API size_t tocsin_paths_get_corners(tocsin_paths *paths, tocsin_route_end sound, tocsin_route_end listener,
                                           tocsin_vec3 *corners, size_t capacity);

TOCSIN_END_DECLS

#endif
