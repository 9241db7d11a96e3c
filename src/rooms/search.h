/* The inside of a search. A run grows a tree of steps from the listener, the cheapest first. Each step is one sequence
 * of portals, and a portal may be reached by several, since which is best depends on where the sound is beyond it.
 *
 * Nothing is ever chosen or dropped outright. A step that is outdone, or near the end of the search, first loses its
 * weight, and that is why every answer changes smoothly. */
#ifndef TOCSIN_ROOMS_SEARCH_H
#define TOCSIN_ROOMS_SEARCH_H

#include "rooms/taut.h"
#include "rooms/ways.h"

#define TOCSIN_NO_PORTAL UINT32_MAX
#define TOCSIN_MOST_NEAR_DOORS 4U

/* Steps name one another by index. The listener's own is 1, and 0 is none. */
typedef struct tocsin_step {
    uint32_t portal, room; /* the room that it enters */
    uint16_t parent, next_in_room, next_at_portal;
    uint16_t slot;     /* its room's, among those reached */
    tocsin_vec3 point; /* on the portal, nearest to the parent's */
    tocsin_vec3 turn;  /* where the way to `point` crosses the parent's portal */
    tocsin_vec3 image; /* where the listener would be if that way were straightened: no way is shorter than from here */
    float length;      /* to `point` */
    float openness;    /* of its portal, as the listener finds it */
    float passed;      /* the product of that along the way */
    float weight;      /* falls from 1 as other steps outdo it */
    float cost;        /* its length over `passed` and `weight`, and no less than that of any earlier step */
    float presence;    /* its weight, faded out towards the end of the search */
} tocsin_step;

/* A portal of someone's room within the level's `door_width` of them. It is not shut, unless they are a sound at it. */
typedef struct tocsin_near_door {
    tocsin_door door;
    float distance;
    float bypassed; /* how much of its muffling a sound escapes by being the door's own */
} tocsin_near_door;

typedef struct tocsin_place {
    tocsin_vec3 position;
    uint32_t room, door_count;
    tocsin_near_door doors[TOCSIN_MOST_NEAR_DOORS];
    uint32_t touched_count, touched[TOCSIN_MOST_TOUCHED]; /* the rooms that a sound is in as well, by being on a face */
} tocsin_place;

/* What reaches the listener of a sound that fills a room. The others are weighted by `power`. */
typedef struct tocsin_field_sums {
    float power, dullness;
    tocsin_vec3 direction;
} tocsin_field_sums;

/* A step that is yet to be taken, or with no portal a branch of its parent's room that is yet to be looked into. */
typedef struct tocsin_lead {
    tocsin_step step;
    uint32_t branch;
    bool is_weighed;
} tocsin_lead;

#define TOCSIN_MOST_LEADS ((TOCSIN_SEARCH_STEPS + 1) * TOCSIN_FEW_DOORS)

struct tocsin_search {
    const tocsin_level_shape *level;
    const float *openness;
    tocsin_place listener;
    bool is_from_sound;  /* `listener` is a sound, and those that are asked about are listeners */
    tocsin_bounds reach; /* takes in `near` of each room that was reached, but for the outside */
    /* Outside these bounds no sound has a way to the listener, nor a wall that passes more than this. */
    tocsin_bounds earshot;
    float most_wall_gain;
    uint16_t *last_in_room, *last_at_portal; /* steps */
    uint32_t step_count, room_count, lead_count, queue_count;
    tocsin_step steps[TOCSIN_SEARCH_STEPS + 2];
    uint32_t rooms[TOCSIN_SEARCH_STEPS + 1];
    tocsin_field_sums fields[TOCSIN_SEARCH_STEPS + 1];
    uint64_t queue[TOCSIN_MOST_LEADS]; /* a heap of the bits of a cost, above a lead's index */
    tocsin_lead leads[TOCSIN_MOST_LEADS];
};

/* How much someone in a doorway is on both sides of its door: wholly, unless it is all but shut. */
static inline float tocsin_passable(float openness) {
    return TOCSIN_MIN(1, 8 * openness);
}

/* A door muffles less for someone who is within a quarter of its width, so that walking through it is smooth. */
static inline float tocsin_openness_from(const tocsin_opening *opening, float openness, float distance) {
    return openness + (1 - openness) * tocsin_passable(openness) * tocsin_nearness(distance, opening->width / 4);
}

static inline float tocsin_bend_gain(float right_angles) {
    return 1 / (1 + right_angles * right_angles);
}

/* The reciprocal of a cut-off, which unlike that can be blended with none. */
static inline float tocsin_dullness(float right_angles, float passed) {
    return right_angles / 2000 + (1 - passed) / 4000;
}

static inline float tocsin_cut_off_hz(float dullness) {
    return dullness > 1e-7F ? 1 / dullness : INFINITY;
}

/* Ways blend while their costs differ by less than this. */
static inline float tocsin_near_tie(const tocsin_level_shape *level, float cost, float length) {
    return TOCSIN_MIN(length / 10, level->door_width) + (cost - length) / 3;
}

/* Legs of a way that are shorter than this count for less in its bends, so that brushing past an edge is smooth. */
static inline float tocsin_short_leg(const tocsin_level_shape *level) {
    return level->door_width / 4;
}

void tocsin_search_place(const tocsin_search *search, tocsin_vec3 position, uint32_t room, bool is_sound,
                         tocsin_place *place);

/* 1 for someone in a portal, and 0 once they are a door's width from it, or nearer to another. */
float tocsin_search_nearness(const tocsin_search *search, const tocsin_place *place, uint32_t portal, float distance);

/* The step from `parent` through a door. False if too little would pass. */
bool tocsin_search_extend(const tocsin_search *search, uint32_t parent, tocsin_door door, tocsin_step *step);

/* The last part of a run. */
void tocsin_search_sum_fields(tocsin_search *search);

#endif
