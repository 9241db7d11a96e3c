/* What a bank says about its level: the rooms, and the portals that join them. Any thread. */
#ifndef TOCSIN_BANK_ROOMS_H
#define TOCSIN_BANK_ROOMS_H

#include "bank/bank.h"
#include "base/map.h"
#include "rooms/level.h"

#define TOCSIN_MAX_ROOMS 100000
#define TOCSIN_MAX_PORTALS 200000
#define TOCSIN_MAX_ROOM_BOXES 256
/* No number of a box or a turn is larger. */
#define TOCSIN_MAX_COORDINATE 1e9

#define TOCSIN_USUAL_ABSORPTION 0.2F
#define TOCSIN_USUAL_WALL_GAIN 0.031622777F /* -30 dB */
#define TOCSIN_USUAL_WALL_LOW_PASS_HZ 400.0F

#define TOCSIN_OUTSIDE_NAME "outside"
/* What a look-up gives for a name that the level lacks. As a room, it stands for going by place. */
#define TOCSIN_NOT_IN_LEVEL TOCSIN_ROOM_BY_PLACE

typedef enum tocsin_reverb_kind {
    TOCSIN_REVERB_NONE,
    TOCSIN_REVERB_BY_SIZE, /* worked out from the room's size and `absorption` */
    TOCSIN_REVERB_PRESET,
    TOCSIN_REVERB_BUS,
} tocsin_reverb_kind;

typedef struct tocsin_room {
    const char *name;
    uint64_t id; /* the hash of the name */
    tocsin_reverb_kind reverb;
    float absorption;
    const tocsin_bus *bus;          /* with TOCSIN_REVERB_BUS: the copy that banks share, as in mix.h */
    const float *preset;            /* with TOCSIN_REVERB_PRESET: a value for each setting of tocsin_reverb */
    const tocsin_group *ambience;   /* or NULL */
    const struct tocsin_node *node; /* NULL for an `outside` that is not written */
} tocsin_room;

typedef struct tocsin_portal {
    const char *name;
    uint64_t id;    /* the hash of the name */
    float openness; /* until the game sets it */
    const struct tocsin_node *node;
} tocsin_portal;

/* All of a level that follows from its names, boxes and walls. Banks share it for as long as those stay the same. */
typedef struct tocsin_level_layout {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_context context;
    uint64_t fingerprint;
    tocsin_level_shape *shape;
    tocsin_map room_ids, portal_ids; /* each gives an item of `indices` */
    uint32_t indices[];
} tocsin_level_layout;

typedef struct tocsin_written_level {
    /* Two banks that have the same one have the same names at the same indices. */
    const tocsin_level_shape *shape;
    const tocsin_room *rooms; /* the first is `outside` */
    const tocsin_portal *portals;
    uint32_t room_count, portal_count;
    bool has_ambience;
    tocsin_level_layout *layout;
} tocsin_written_level;

/* NULL if the bank has no room and no portal. */
const tocsin_written_level *tocsin_bank_level(const tocsin_bank *bank);

/* The index for the hash of a name, or TOCSIN_NOT_IN_LEVEL. `level` may be NULL. */
uint32_t tocsin_find_room_by_id(const tocsin_written_level *level, uint64_t id);
uint32_t tocsin_find_portal_by_id(const tocsin_written_level *level, uint64_t id);
/* The same for a name. */
uint32_t tocsin_find_room(const tocsin_written_level *level, const char *name);
uint32_t tocsin_find_portal(const tocsin_written_level *level, const char *name);

/* Takes NULL. */
void tocsin_level_layout_release(tocsin_level_layout *layout);

#endif
