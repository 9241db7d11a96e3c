#include "plans.h"

level_plan plan;

float between(tocsin_random *random, float low, float high) {
    return low + (high - low) * tocsin_random_unit(random);
}

static void free_level(void) {
    tocsin_search_destroy(NULL, plan.search);
    tocsin_level_free(NULL, plan.level);
    plan.search = NULL;
    plan.level = NULL;
}

int clear_plan(void **state) {
    (void)state;
    free_level();
    plan.rooms[0] = (tocsin_room_shape){.wall_gain = 1, .wall_low_pass_hz = INFINITY};
    plan.room_count = 1;
    plan.box_count = plan.portal_count = 0;
    return 0;
}

void add_box(tocsin_vec3 corner, tocsin_vec3 opposite) {
    plan.boxes[plan.box_count++] = (tocsin_level_box){.corner = corner, .opposite = opposite};
    plan.rooms[plan.room_count - 1].box_count++;
}

uint32_t add_room(tocsin_vec3 corner, tocsin_vec3 opposite) {
    plan.rooms[plan.room_count++] = (tocsin_room_shape){&plan.boxes[plan.box_count], 0, 0.1F, 400};
    add_box(corner, opposite);
    return plan.room_count - 1;
}

uint32_t add_portal(tocsin_vec3 corner, tocsin_vec3 opposite) {
    plan.portals[plan.portal_count] =
        (tocsin_portal_shape){{.corner = corner, .opposite = opposite}, {TOCSIN_ROOM_BY_PLACE, TOCSIN_ROOM_BY_PLACE}};
    plan.openness[plan.portal_count] = 1;
    return plan.portal_count++;
}

void build_plan(void) {
    free_level();
    plan.level = tocsin_level_build(NULL, plan.rooms, plan.room_count, plan.portals, plan.portal_count);
    assert_non_null(plan.level);
    plan.search = tocsin_search_create(NULL, plan.level);
    assert_non_null(plan.search);
}

static void draw_doors(tocsin_random *random, float wall, float start, bool faces_x, float height) {
    const uint32_t luck = tocsin_random_below(random, 10), count = luck < 2 ? 0 : luck < 9 ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        const float share = MAZE_ROOM / (float)count, width = between(random, 1, 2);
        const float low = start + share * (float)i + between(random, 0.1F, share - width - 0.1F);
        const float top = height * between(random, 0.5F, 0.8F);
        if (faces_x)
            add_portal(at(wall - 0.1F, 0, low), at(wall + 0.1F, top, low + width));
        else
            add_portal(at(low, 0, wall - 0.1F), at(low + width, top, wall + 0.1F));
    }
}

void draw_maze(tocsin_random *random, uint32_t side, float height) {
    clear_plan(NULL);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            const float x = (float)column * MAZE_ROOM, z = (float)row * MAZE_ROOM;
            add_room(at(x, 0, z), at(x + MAZE_ROOM, height, z + MAZE_ROOM));
            if (column > 0)
                draw_doors(random, x, z, true, height);
            if (row > 0)
                draw_doors(random, z, x, false, height);
        }
    build_plan();
}

void draw_grid(tocsin_random *random, uint32_t side, float door_width) {
    clear_plan(NULL);
    const float low = (MAZE_ROOM - door_width) / 2, high = low + door_width;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            const float x = (float)column * MAZE_ROOM, z = (float)row * MAZE_ROOM;
            add_room(at(x, 0, z), at(x + MAZE_ROOM, 4, z + MAZE_ROOM));
            if (column > 0 && tocsin_random_below(random, 5))
                add_portal(at(x - 0.1F, 0, z + low), at(x + 0.1F, 3, z + high));
            if (row > 0 && tocsin_random_below(random, 5))
                add_portal(at(x + low, 0, z - 0.1F), at(x + high, 3, z + 0.1F));
        }
    build_plan();
}

tocsin_hearing hear_from(tocsin_vec3 listener, tocsin_vec3 sound) {
    tocsin_hearing hearing;
    tocsin_search_run(plan.search, plan.openness, listener, TOCSIN_ROOM_BY_PLACE);
    tocsin_search_hear(plan.search, sound, TOCSIN_ROOM_BY_PLACE, &hearing);
    return hearing;
}
