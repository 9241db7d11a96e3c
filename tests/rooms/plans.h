/* Levels for the tests of src/rooms, drawn box by box or at random. There is one at a time. */
#ifndef TOCSIN_TESTS_ROOMS_PLANS_H
#define TOCSIN_TESTS_ROOMS_PLANS_H

#include "base/random.h"
#include "base/vectors.h"
#include "rooms/ways.h"
#include "support/support.h"

enum {
    MOST_ROOMS = 4100,
    MOST_PORTALS = 8200
};

typedef struct level_plan {
    tocsin_level_box boxes[MOST_ROOMS];
    tocsin_room_shape rooms[MOST_ROOMS];
    tocsin_portal_shape portals[MOST_PORTALS];
    float openness[MOST_PORTALS];
    uint32_t box_count, room_count, portal_count;
    tocsin_level_shape *level;
    tocsin_search *search;
} level_plan;

extern level_plan plan;

static inline tocsin_vec3 at(float x, float y, float z) {
    return (tocsin_vec3){x, y, z};
}

float between(tocsin_random *random, float low, float high);

/* Starts with only the outside, as a test's set-up and tear-down too. */
int clear_plan(void **state);
/* Each returns the index. A room's walls pass a tenth, up to 400 Hz. A portal is open. */
uint32_t add_room(tocsin_vec3 corner, tocsin_vec3 opposite);
uint32_t add_portal(tocsin_vec3 corner, tocsin_vec3 opposite);
/* To the last room. */
void add_box(tocsin_vec3 corner, tocsin_vec3 opposite);
void build_plan(void);

/* Rooms 8 square and `height` high, in rows along x, with 0 to 2 doors at random in each wall between two. */
#define MAZE_ROOM 8.0F
void draw_maze(tocsin_random *random, uint32_t side, float height);

/* The same rooms with a door of one width in the middle of most walls, so that many ways tie. */
void draw_grid(tocsin_random *random, uint32_t side, float door_width);

tocsin_hearing hear_from(tocsin_vec3 listener, tocsin_vec3 sound);

#define PLAN_TEST(name) cmocka_unit_test_setup_teardown(name, clear_plan, clear_plan)

#endif
