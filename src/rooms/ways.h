/* The ways by which sound reaches one listener through a level. The answers are the same on every machine, and what
 * they cost does not grow with the level. A search is for one thread at a time. */
#ifndef TOCSIN_ROOMS_WAYS_H
#define TOCSIN_ROOMS_WAYS_H

#include "rooms/level.h"

#define TOCSIN_MOST_WAYS 3
#define TOCSIN_MOST_CORNERS 161U

/* What has been found out about the portals round one listener. */
typedef struct tocsin_search tocsin_search;

/* The level must outlive it. Nothing later allocates. NULL if there is no memory. */
tocsin_search *tocsin_search_create(const tocsin_context *context, const tocsin_level_shape *level);
void tocsin_search_destroy(const tocsin_context *context, tocsin_search *search);

/* Starts from a listener, in `room` or TOCSIN_ROOM_BY_PLACE. `openness` has a value from 0 to 1 for each portal, and
 * must hold until the next run. Returns the listener's room. */
uint32_t tocsin_search_run(tocsin_search *search, const float *openness, tocsin_vec3 position, uint32_t room);

/* False for a sound on a room's face, or at a door that is not wide open, which is heard as if it were on both sides.
 */
bool tocsin_sound_is_in_one_room(const tocsin_level_shape *level, const float *openness, tocsin_vec3 position,
                                 uint32_t room);

/* Starts from a sound that is in one room. Until the next run, listener and sound change places in the calls below. */
void tocsin_search_run_from_sound(tocsin_search *search, const float *openness, tocsin_vec3 position, uint32_t room);

/* One way through open portals, or the straight line within a room. */
typedef struct tocsin_way {
    float share;           /* how much it counts: the shares add up to 1, and change smoothly as things move */
    tocsin_vec3 direction; /* from the listener to where the sound seems to be; of length 1, or 0 */
} tocsin_way;

typedef struct tocsin_hearing {
    uint32_t room;      /* the sound's; for one that is in several, that in which it is heard */
    bool is_same_room;  /* as the listener's: then it has one straight way, and no wall */
    uint32_t way_count; /* 0 if no open way leads to it; then `gain` is 0, and the lengths are the straight line's */
    tocsin_way ways[TOCSIN_MOST_WAYS]; /* the greatest share first */
    /* Of the ways, blended by their shares. */
    float length;
    float own_length;        /* of the part that is within the sound's room */
    tocsin_vec3 leaving;     /* the mean direction in which the sound sets out, for its cone and its Doppler shift */
    float gain, low_pass_hz; /* of the bends and of portals that are partly shut; 1 and INFINITY with neither */
    /* Along the straight line. The gain falls to 0 as the way comes to be open and straight. */
    float wall_gain, wall_low_pass_hz;
} tocsin_hearing;

/* For a sound in `room`, or TOCSIN_ROOM_BY_PLACE. */
void tocsin_search_hear(const tocsin_search *search, tocsin_vec3 position, uint32_t room, tocsin_hearing *hearing);

/* The same, and the corners of the way with the greatest share, from the listener's end. Returns how many there are,
 * which may be more than `capacity`. */
size_t tocsin_search_trace(const tocsin_search *search, tocsin_vec3 position, uint32_t room, tocsin_hearing *hearing,
                           tocsin_vec3 *corners, size_t capacity);

/* Whether tocsin_search_hear would find a sound in the listener's room. */
bool tocsin_search_shares_room(const tocsin_search *search, tocsin_vec3 position, uint32_t room);

/* A quick bound on the two gains that tocsin_search_hear would give for a sound that goes by its place. */
float tocsin_search_most_gain(const tocsin_search *search, tocsin_vec3 position);

/* How the listener hears a sound that fills a room, such as its reverb. It changes smoothly through a doorway. */
typedef struct tocsin_room_field {
    float gain;            /* 1 well inside it, and 0 if no open way leads to it */
    tocsin_vec3 direction; /* the mean of where it comes from: of length 0 if all round, and 1 if from one point */
    float low_pass_hz;     /* INFINITY for none */
} tocsin_room_field;

tocsin_room_field tocsin_search_hear_room(const tocsin_search *search, uint32_t room);

/* Fills in where the shortest ways pass through portals: those into `room`, or with TOCSIN_ROOM_BY_PLACE any. Returns
 * how many. */
size_t tocsin_search_doorways(const tocsin_search *search, uint32_t room, tocsin_vec3 *points, size_t capacity);

/* The rooms that the search has reached, each once, the listener's first. They hold until the next run. */
const uint32_t *tocsin_search_rooms(const tocsin_search *search, size_t *count);

#endif
