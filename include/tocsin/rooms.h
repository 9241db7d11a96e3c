/* Rooms, and the portals that join them. Any thread; everything takes effect at the next tocsin_update.
 *
 * What is set here goes by name. It lasts through a reload, and is part of a saved state. */
#ifndef TOCSIN_ROOMS_H
#define TOCSIN_ROOMS_H

#include "tocsin/query.h"
#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

/* From 0 for shut to 1 for open. The portal glides there, the whole way in 0.15 s, unless it has only just been loaded.
 * The value goes over its `open` for as long as a portal of that name is loaded. */
TOCSIN_API tocsin_result tocsin_set_portal(tocsin_engine *engine, const char *name, float openness);
/* False if there is no such portal. */
TOCSIN_API bool tocsin_get_portal(const tocsin_engine *engine, const char *name, tocsin_reading *openness);

/* Says which room an emitter is in, wherever it stands; or a sound that was played at a `position`. With a NULL or
 * empty `room` it goes by its place again, as it also does while no room of that name is loaded. */
TOCSIN_API tocsin_result tocsin_set_room(tocsin_engine *engine, tocsin_target target, const char *room);
/* The same for a listener, until it is removed. */
TOCSIN_API tocsin_result tocsin_set_listener_room(tocsin_engine *engine, uint32_t index, const char *room);

/* Each gives the name of a room, which is "outside" for the rest of the world and lasts until the bank next changes.
 * The last two give NULL for a sound with no place, and for what does not exist. */
TOCSIN_API const char *tocsin_get_room_at(const tocsin_engine *engine, tocsin_vec3 position);
TOCSIN_API const char *tocsin_get_room(const tocsin_engine *engine, tocsin_target target);
TOCSIN_API const char *tocsin_get_listener_room(const tocsin_engine *engine, uint32_t index);

/* Whether the engine plays the ambiences of rooms, as it does by default. Turn them off for a menu, and they fade out.
 */
TOCSIN_API tocsin_result tocsin_set_ambience(tocsin_engine *engine, bool on);

/* ---- A level that the game generates ---- */

typedef struct tocsin_turned_box {
    tocsin_vec3 corner, opposite;
    tocsin_vec3 turn_degrees; /* about its own centre: round x, then y, then z */
} tocsin_turned_box;

/* Each member is as the attribute of <room>. */
typedef struct tocsin_room_desc {
    size_t struct_bytes;
    const char *name;
    const tocsin_turned_box *boxes;
    size_t box_count;
    const char *reverb;   /* a bus, a preset or "none"; NULL works one out */
    const char *ambience; /* or NULL */
    float absorption, wall_gain, wall_low_pass_hz;
    uint64_t reserved[6];
} tocsin_room_desc;

typedef struct tocsin_portal_desc {
    size_t struct_bytes;
    const char *name;
    tocsin_turned_box box;
    float openness;       /* 1 */
    const char *rooms[2]; /* both NULL for the rooms that lie on its two sides */
    uint64_t reserved[6];
} tocsin_portal_desc;

typedef struct tocsin_level_desc {
    size_t struct_bytes;
    const tocsin_room_desc *rooms;
    size_t room_count;
    const tocsin_portal_desc *portals;
    size_t portal_count;
    uint64_t reserved[6];
} tocsin_level_desc;

TOCSIN_API tocsin_room_desc tocsin_room_defaults(void);
TOCSIN_API tocsin_portal_desc tocsin_portal_defaults(void);
TOCSIN_API tocsin_level_desc tocsin_level_defaults(void);

/* As tocsin_define, for rooms and portals, which are copied. They join those of the other sources. A `name` that is
 * loaded is replaced, and tocsin_unload removes it. A mistake is reported with a line, which counts the rooms from 1
 * and then the portals. */
TOCSIN_API tocsin_result tocsin_define_level(tocsin_engine *engine, const char *name, const tocsin_level_desc *desc);
/* The same with no engine, as tocsin_bank_load. */
TOCSIN_API tocsin_result tocsin_bank_define_level(const tocsin_context *context, const tocsin_bank *base,
                                                  const char *name, const tocsin_level_desc *desc, tocsin_bank **bank);

TOCSIN_END_DECLS

#endif
