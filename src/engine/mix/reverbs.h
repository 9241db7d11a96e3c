/* The reverbs of the few rooms that matter. At each update the voices say what they would feed to which room; this
 * gives those rooms a bus, and has each bus heard all round or from its room's doorways. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_REVERBS_H
#define TOCSIN_ENGINE_MIX_REVERBS_H

#include "effects/reverb.h"
#include "engine/mix/types.h"
#include "engine/space/space.h"
#include "mixer/command.h"

/* So many rooms are fed at once. The other reverbs let their tails ring. */
#define TOCSIN_MOST_FED_REVERBS 4
#define TOCSIN_MOST_ROOM_REVERBS 12
/* Of the designer's buses, so many serve rooms at once. */
#define TOCSIN_MOST_ROOM_BUSES 16
/* Of the rooms that share a bus, so many count towards its direction. */
#define TOCSIN_MOST_BUS_ROOMS 4
#define TOCSIN_FEED_SLOTS 256

/* What a room has put into a reverb, and has yet to die away. */
typedef struct tocsin_ringing_room {
    uint64_t id;
    uint32_t index;
    float level; /* 0 for no room */
} tocsin_ringing_room;

typedef struct tocsin_room_reverb {
    tocsin_mixer_bus *bus;        /* NULL until it is first used */
    tocsin_bus_state *borrowed;   /* the designer's bus, or NULL for one of the engine's own */
    struct tocsin_insert *insert; /* of one of the engine's own */
    tocsin_ringing_room rooms[TOCSIN_MOST_BUS_ROOMS];
    float settings[TOCSIN_REVERB_SETTINGS]; /* of its insert */
    float gain;                             /* at which it is heard */
    int64_t fed_frame;
    bool is_fed, is_new;
    tocsin_outlet_aim aim;
    bool has_new_aim;
} tocsin_room_reverb;

typedef struct tocsin_room_feed {
    bool is_used;
    uint32_t room;
    float level;                /* of the loudest voice */
    float gain;                 /* at which the room is heard */
    tocsin_room_reverb *reverb; /* or NULL */
} tocsin_room_feed;

typedef struct tocsin_reverbs {
    /* The engine's own come first, and the first `own_count` are in the graph. */
    tocsin_room_reverb all[TOCSIN_MOST_ROOM_REVERBS + TOCSIN_MOST_ROOM_BUSES];
    uint32_t own_count;
    bool is_used, has_warned_of_units;
    uint32_t level_serial;
    int64_t updated_frame;
    tocsin_room_feed feeds[TOCSIN_FEED_SLOTS]; /* a hash table, by room */
    uint8_t fed_slots[TOCSIN_FEED_SLOTS];
    uint32_t fed_count;
} tocsin_reverbs;

/* In each update of an engine that has rooms or `is_used` reverbs: these three in order, and then the other two. */
void tocsin_reverbs_begin(tocsin_mix *mix);
void tocsin_reverbs_note(tocsin_mix *mix, uint32_t room, float level);
void tocsin_reverbs_update(tocsin_mix *mix, const tocsin_space *space,
                           float least_level); /* that is heard, to be fed */

/* Where a voice's feed goes. */
typedef struct tocsin_reverb_inlet {
    tocsin_mixer_bus *bus;         /* NULL if the room runs no reverb now */
    const tocsin_bus_state *under; /* the first bus of the bank's that it reaches */
    float gain;
} tocsin_reverb_inlet;

tocsin_reverb_inlet tocsin_reverbs_find_inlet(const tocsin_mix *mix, uint32_t room);

/* Tells the mixer how each is heard. What there is no memory for waits for the next batch. */
void tocsin_reverbs_place(tocsin_mix *mix, tocsin_batch *batch);

void tocsin_reverbs_free(tocsin_mix *mix);

#endif
