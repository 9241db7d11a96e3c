/* The ways through a level: cases worked out by hand, a slow reference, and walks that look for a jump. */
#include "plans.h"

static void check_direction(tocsin_vec3 direction, tocsin_vec3 towards, double tolerance) {
    assert_near(tocsin_magnitude(tocsin_minus(direction, tocsin_unit(towards))), 0, tolerance);
}

static void check_is_straight(tocsin_vec3 listener, tocsin_vec3 sound) {
    const tocsin_hearing hearing = hear_from(listener, sound);
    assert_int_equal(hearing.way_count, 1);
    assert_near(hearing.length, tocsin_magnitude(tocsin_minus(sound, listener)), 0);
    check_direction(hearing.ways[0].direction, tocsin_minus(sound, listener), 1e-6);
    assert_true(hearing.gain == 1 && hearing.low_pass_hz == INFINITY && hearing.wall_gain == 0);
}

/* Rooms 10 square along x, with a door from z = 4 to 6 between each two. */
static void draw_row(int count) {
    for (int i = 0; i < count; i++) {
        const float x = 10 * (float)i;
        add_room(at(x, 0, 0), at(x + 10, 4, 10));
        if (i > 0)
            add_portal(at(x - 0.1F, 0, 4), at(x + 0.1F, 2, 6));
    }
    build_plan();
}

static void a_way_bends_at_the_edge_of_a_door(void **state) {
    (void)state;
    draw_row(2);
    check_is_straight(at(5, 1, 2), at(13, 1.5F, 7));
    tocsin_hearing hearing = hear_from(at(7, 1, 1), at(12, 1, 2));
    assert_near(hearing.length, 5 * sqrt(2), 1e-5);
    assert_near(hearing.own_length, 2 * sqrt(2), 1e-5);
    check_direction(hearing.ways[0].direction, at(1, 0, 1), 1e-6);
    check_direction(hearing.leaving, at(-1, 0, 1), 1e-6);
    assert_near(hearing.gain, 0.5, 1e-5);
    assert_near(hearing.low_pass_hz, 2000, 0.1);
    assert_near(hearing.wall_gain, 0.05, 1e-6);
    assert_near(hearing.wall_low_pass_hz, 400, 0);

    /* Folded flat about the jamb, it goes 10 along and 1 up. */
    assert_near(hear_from(at(7, 0.5F, 0), at(14, 1.5F, 1)).length, sqrt(101), 1e-5);
    /* Under the lintel, and then round its corner. */
    assert_near(hear_from(at(9, 3, 5), at(11, 3, 5)).length, 2 * sqrt(2), 1e-5);
    assert_near(hear_from(at(8, 3, 2), at(12, 3, 2)).length, 6, 1e-5);
    tocsin_vec3 corner;
    assert_int_equal(tocsin_search_trace(plan.search, at(12, 3, 2), 2, &hearing, &corner, 1), 1);
    assert_near(tocsin_magnitude(tocsin_minus(corner, at(10, 2, 4))), 0, 1e-6);

    plan.openness[0] = 0.5F;
    hearing = hear_from(at(5, 1, 5), at(15, 1, 5));
    assert_near(hearing.gain, 0.5, 1e-6);
    assert_near(hearing.low_pass_hz, 8000, 0.1);
    plan.openness[0] = 0;
    hearing = hear_from(at(5, 1, 5), at(15, 1, 5));
    assert_true(hearing.way_count == 0 && hearing.gain == 0 && hearing.length == 10 && hearing.wall_gain == 0.1F);
}

static void a_long_row_is_heard_from_end_to_end(void **state) {
    (void)state;
    draw_row(100);
    check_is_straight(at(5, 1, 4.5F), at(995, 1.5F, 5.5F));
    const tocsin_hearing hearing = hear_from(at(7, 1, 0), at(993, 1, 10));
    assert_near(hearing.length, 10 + hypot(980, 2), 1e-2);
    assert_near(hearing.wall_gain, 0.01 * (1 - hearing.gain), 1e-6);
}

static void the_better_of_two_doors_is_heard(void **state) {
    (void)state;
    add_room(at(0, 0, -10), at(10, 4, 10));
    add_room(at(10, 0, -10), at(20, 4, 10));
    add_portal(at(10, 0, 4), at(10, 2, 6));
    add_portal(at(10, 0, -6), at(10, 2, -4));
    build_plan();
    tocsin_hearing hearing = hear_from(at(7, 1, 0), at(13, 1, 0));
    assert_int_equal(hearing.way_count, 2);
    assert_near(hearing.ways[0].share, 0.5, 1e-5);
    assert_near(hearing.length, 10, 1e-5);
    hearing = hear_from(at(7, 1, 1), at(13, 1, 0));
    assert_int_equal(hearing.way_count, 1);
    check_direction(hearing.ways[0].direction, at(3, 0, 3), 1e-6);
    plan.openness[0] = 0.1F;
    hearing = hear_from(at(7, 1, 5), at(13, 1, 5));
    assert_int_equal(hearing.way_count, 1);
    check_direction(hearing.ways[0].direction, at(3, 0, -9), 1e-6);
}

static void one_wall_parts_neighbours_and_two_the_rest(void **state) {
    (void)state;
    add_room(at(0, 0, 0), at(10, 3, 10));
    add_room(at(10.4F, 0, 0), at(20, 3, 10));
    add_room(at(20, 0, 0), at(30, 3, 10));
    add_room(at(4, 0, 4), at(6, 2, 6));
    plan.rooms[2].wall_gain = 0.05F;
    plan.rooms[3].wall_gain = 0.5F;
    plan.rooms[3].wall_low_pass_hz = 900;
    build_plan();
    assert_near(hear_from(at(1, 1, 1), at(15, 1, 1)).wall_gain, 0.05, 1e-7);
    assert_near(hear_from(at(1, 1, 1), at(25, 1, 1)).wall_gain, 0.05, 1e-7);
    assert_near(hear_from(at(1, 1, 1), at(5, 1, 5)).wall_gain, 0.1, 1e-7);
    assert_near(hear_from(at(15, 1, 1), at(5, 1, 5)).wall_gain, 0.005, 1e-7);
    assert_near(hear_from(at(99, 1, 1), at(25, 1, 1)).wall_low_pass_hz, 900, 0);
    /* From within the wall. */
    assert_true(hear_from(at(10.15F, 1, 1), at(1, 1, 1)).is_same_room);
    assert_near(hear_from(at(10.25F, 1, 1), at(1, 1, 1)).wall_gain, 0.05, 1e-7);
}

static void a_sound_in_a_door_is_heard_on_both_sides(void **state) {
    (void)state;
    draw_row(3);
    static const float opennesses[] = {0, 1e-7F, 0.01F, 0.1F, 0.5F, 1};
    for (size_t i = 0; i < COUNT(opennesses); i++) {
        plan.openness[0] = opennesses[i];
        for (int step = -1; step <= 1; step++) {
            const tocsin_vec3 sound = {10 + 0.1F * (float)step, 1, 5};
            check_is_straight(at(7, 1.5F, 5), sound);
            check_is_straight(at(13, 1.5F, 5), sound);
            check_is_straight(at(25, 1.5F, 5), sound);
        }
    }
    plan.openness[0] = 0;
    assert_int_equal(hear_from(at(13, 1, 5), at(9.95F, 1, 5)).room, 2);
    /* The margin is 0.04, and the fade an eighth of the door's width. */
    assert_near(hear_from(at(13, 1, 5), at(9.9F - 0.04F - 0.125F, 1, 5)).gain, 0.5, 1e-4);
    assert_true(hear_from(at(13, 1, 5), at(9.6F, 1, 5)).gain == 0);
    assert_true(hear_from(at(13, 1, 5), at(9.9F, 1, 6.3F)).gain == 0);
    /* A listener there is on one side. */
    assert_true(hear_from(at(9.95F, 1, 5), at(13, 1, 5)).gain == 0);
    /* With no way to it, it has the same walls from either side. */
    plan.openness[1] = 0;
    assert_near(hear_from(at(25, 1, 5), at(9.95F, 1, 5)).wall_gain, hear_from(at(25, 1, 5), at(10.05F, 1, 5)).wall_gain,
                1e-7);
}

static void a_sound_on_a_face_is_in_that_room(void **state) {
    (void)state;
    draw_row(3);
    const uint32_t hut = add_room(at(22, 0, 7), at(25, 3, 9));
    build_plan();
    assert_true(hear_from(at(5, 1.7F, 5), at(5, -0.01F, 3)).is_same_room);
    assert_false(hear_from(at(5, 1.7F, 5), at(5, -0.1F, 3)).is_same_room);
    for (int step = -1; step <= 1; step++) {
        const tocsin_vec3 hit = {10 + 0.03F * (float)step, 1, 1};
        assert_int_equal(hear_from(at(7, 1, 1), hit).room, 1);
        assert_true(hear_from(at(13, 1, 1), hit).is_same_room);
    }
    assert_true(hear_from(at(13, 1, 1), at(9.9F, 1, 1)).gain < 0.5F);
    /* From the next room too, it is as if it were within. */
    check_is_straight(at(15, 1.7F, 5), at(5, -0.01F, 5));
    check_is_straight(at(15, 1, 5), at(30.01F, 1, 5));
    /* A listener has no margin, and nor has a sound whose room is named. */
    assert_false(hear_from(at(-0.01F, 1, 5), at(5, 1, 5)).is_same_room);
    assert_true(tocsin_search_shares_room(plan.search, at(-0.01F, 1, 2), TOCSIN_ROOM_BY_PLACE));
    assert_false(tocsin_search_shares_room(plan.search, at(-0.01F, 1, 2), 1));
    /* A floor is not that of what the room stands in. */
    assert_false(hear_from(at(-5, 1, 5), at(5, 0, 5)).is_same_room);
    assert_int_equal(hear_from(at(28, 1, 2), at(23, 0, 8)).room, hut);
    assert_true(hear_from(at(23, 1, 8), at(25.01F, 1, 8)).is_same_room);
}

static tocsin_room_field field_from(tocsin_vec3 listener, uint32_t room) {
    tocsin_search_run(plan.search, plan.openness, listener, TOCSIN_ROOM_BY_PLACE);
    return tocsin_search_hear_room(plan.search, room);
}

static void a_room_is_heard_by_the_share_that_its_doors_cover(void **state) {
    (void)state;
    draw_row(3);
    const double cover = asin(1.0 / 26) / PI;
    tocsin_room_field field = field_from(at(5, 1, 5), 2);
    assert_near(field.gain, sqrt(cover), 1e-3);
    assert_near(field.direction.x, 1 - cover, 1e-4);
    assert_true(field.low_pass_hz == INFINITY);
    assert_near(field_from(at(5, 1, 5), 3).gain, sqrt(asin(1.0 / 226) / PI), 1e-4);
    assert_near(field_from(at(15, 1, 5), 2).gain, 1, 0.001);
    for (int side = -1; side <= 1; side += 2)
        for (uint32_t room = 1; room <= 2; room++) {
            field = field_from(at(10 + (float)side * 1e-4F, 1.5F, 4.5F), room);
            assert_near(field.gain, sqrt(0.5), 1e-3);
            assert_near(field.direction.x, room == 1 ? -0.5 : 0.5, 1e-3);
        }
    plan.openness[0] = 0;
    field = field_from(at(9.99F, 1, 5), 1);
    assert_true(field.gain == 1 && tocsin_magnitude(field.direction) == 0);
    assert_true(field_from(at(9.99F, 1, 5), 2).gain == 0);
}

static double decibels(double gain) {
    return 20 * log10(gain);
}

static void two_leaves_sound_as_one_door(void **state) {
    static float whole[5][81][2];
    static const float places[5][2] = {{1.6F, 5}, {1.6F, 5.03F}, {1, 4.5F}, {0, 5}, {1, 4}};
    for (int leaves = 1; leaves <= 2; leaves++) {
        clear_plan(state);
        add_room(at(0, 0, 0), at(10, 4, 10));
        add_room(at(10, 0, 0), at(20, 4, 10));
        add_portal(at(9.9F, 0, 4), at(10.1F, 2, leaves == 1 ? 6 : 5));
        if (leaves == 2)
            add_portal(at(9.9F, 0, 5), at(10.1F, 2, 6));
        build_plan();
        for (int i = 0; i < 5; i++)
            for (int step = 0; step <= 80; step++) {
                const float off = (float)(step - 40) / 20;
                const tocsin_vec3 listener = at(10 + off * fabsf(off), places[i][0], places[i][1]);
                const float gains[2] = {field_from(listener, 1).gain, field_from(listener, 2).gain};
                assert_near(gains[0] * gains[0] + gains[1] * gains[1], 1, fabsf(off) < 0.3F ? 0.05 : 0.15);
                for (int room = 0; room < 2; room++) {
                    if (leaves == 1)
                        whole[i][step][room] = gains[room];
                    /* At an edge, the leaves are topped up over a shorter way, as the level's doors are narrower. */
                    assert_near(decibels(gains[room] / whole[i][step][room]), 0, i < 3 ? 1 : 1.5);
                    if (abs(step - 40) <= 1)
                        assert_near(gains[room], sqrt(0.5), 0.02);
                }
            }
    }
}

static void a_small_room_with_three_openings_is_whole_in_its_middle(void **state) {
    (void)state;
    add_room(at(0, 0, 0), at(4, 2.5F, 4));
    add_portal(at(1.5F, 0, -0.1F), at(2.5F, 2, 0.1F));
    add_portal(at(1.5F, 0, 3.9F), at(2.5F, 2, 4.1F));
    add_portal(at(-0.1F, 1, 1), at(0.1F, 2, 3));
    build_plan();
    assert_near(decibels(field_from(at(2, 1.6F, 2), 1).gain), 0, 0.1);
}

static void a_wide_opening_covers_its_solid_angle(void **state) {
    (void)state;
    add_room(at(0, 0, 0), at(100, 200, 200));
    add_room(at(100, 0, 0), at(200, 200, 200));
    add_portal(at(100, 0, 0), at(100, 200, 100));
    add_portal(at(0, 0, 0), at(0, 1, 1)); /* sets the width of a door */
    build_plan();
    assert_near(pow(field_from(at(99.5F, 100, 50), 2).gain, 2), 0.5, 0.01);
    assert_near(pow(field_from(at(99.5F, 100, 100), 2).gain, 2), 0.25, 0.01);
    assert_near(pow(field_from(at(99.5F, 0, 100), 2).gain, 2), 0.125, 0.01);
    assert_near(pow(field_from(at(50, 100, 50), 2).gain, 2), asin(sqrt(0.4)) / PI, 1e-4);
}

static void four_rooms_share_the_corner_where_they_meet(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const float x = i & 1 ? 10 : 0, z = i & 2 ? 10 : 0, along = i & 1 ? 10 : 0;
        add_room(at(x, 0, z), at(x + 10, 4, z + 10));
        if (i < 2)
            add_portal(at(9.9F, 0, along), at(10.1F, 4, along + 10));
        else
            add_portal(at(along, 0, 9.9F), at(along + 10, 4, 10.1F));
    }
    build_plan();
    for (int i = 0; i < 48; i++)
        for (uint32_t room = 1; room <= 4; room++) {
            const double angle = i * PI / 24;
            const tocsin_vec3 listener = at(10 + (float)cos(angle) / 50, 1.6F, 10 + (float)sin(angle) / 50);
            assert_near(decibels(field_from(listener, room).gain), -6, 2);
        }
}

static void an_arcade_is_heard_all_the_way_across(void **state) {
    (void)state;
    add_room(at(0, 0, 0), at(30, 3, 2));
    add_portal(at(0, 0, -0.1F), at(30, 3, 0.1F));
    add_portal(at(0, 0, 1.9F), at(30, 3, 2.1F));
    build_plan();
    for (int step = -10; step <= 50; step++) {
        const tocsin_vec3 listener = at(15, 1.6F, (float)step / 20);
        const double inside = pow(field_from(listener, 1).gain, 2);
        assert_near(inside, 0.35, 0.1);
        assert_near(inside + pow(field_from(listener, TOCSIN_OUTSIDE).gain, 2), 1, 0.05);
    }
}

static void a_house_is_quiet_and_dull_from_behind(void **state) {
    (void)state;
    add_room(at(0, 0, 0), at(10, 3, 10));
    add_portal(at(4, 0, 9.9F), at(5, 2, 10.1F));
    build_plan();
    tocsin_room_field before = field_from(at(4.5F, 1.5F, 22), 1);
    const float front = before.gain;
    assert_true(before.low_pass_hz == INFINITY);
    for (int degrees = 1; degrees <= 180; degrees++) {
        const double angle = degrees * PI / 180;
        const tocsin_room_field field =
            field_from(at(4.5F + 12 * (float)sin(angle), 1.5F, 10 + 12 * (float)cos(angle)), 1);
        assert_near(decibels(field.gain / before.gain), -0.14, 0.16);
        assert_true(degrees > 90 ? field.low_pass_hz < 1e5F : field.low_pass_hz > 1e5F);
        before = field;
    }
    assert_near(decibels(before.gain / front), -17, 0.5);
    assert_near(before.low_pass_hz, 1000, 30);
    const tocsin_hearing point = hear_from(at(4.5F, 1.5F, -2), at(4.5F, 1.5F, 5));
    assert_near(point.length, 17, 1e-4);
    assert_near(point.gain, 0.2, 1e-4);
    assert_near(point.low_pass_hz, 1000, 1);
}

static void check_wall(tocsin_vec3 a, tocsin_vec3 b, double gain, double low_pass_hz) {
    for (int i = 0; i < 2; i++) {
        const tocsin_hearing hearing = hear_from(i ? a : b, i ? b : a);
        assert_near(hearing.wall_gain, gain, gain * 1e-5);
        assert_near(hearing.wall_low_pass_hz, low_pass_hz, 0);
        assert_true(hearing.wall_gain <= tocsin_search_most_gain(plan.search, i ? b : a));
    }
}

static void the_walls_round_a_room_multiply(void **state) {
    for (int is_flat = 0; is_flat < 2; is_flat++) {
        clear_plan(state);
        const float up = is_flat ? 0 : 1;
        const uint32_t hall = add_room(at(0, 0, 0), at(20, 6 * up, 20));
        add_box(at(0, 0, 20), at(20, 6 * up, 30));
        add_room(at(8, -0.1F * up, 18), at(12, 3 * up, 22)); /* a booth, across both boxes and sunk into the floor */
        add_room(at(9, 0, 19), at(10, 2 * up, 20));          /* a safe in it */
        add_room(at(12, 0, 18), at(15, 3 * up, 22));         /* the next booth */
        add_room(at(20, 0, 0), at(30, 6 * up, 20));          /* next to the hall */
        add_room(at(8, 0, -3), at(12, 3 * up, 5));           /* a porch, partly in the hall */
        add_room(at(8, 0, 5), at(12, 3 * up, 8));            /* a lobby behind it */
        plan.openness[add_portal(at(9, 0, 4.9F), at(11, 2 * up, 5.1F))] = 0;
        plan.rooms[hall].wall_gain = 0.5F;
        plan.rooms[hall].wall_low_pass_hz = 300;
        build_plan();
        const tocsin_vec3 out = at(-5, 1, 5), booth = at(11, 1, 21), safe = at(9.5F, 1, 19.5F);
        check_wall(booth, at(2, 1, 2), 0.1, 300);
        check_wall(booth, out, 0.05, 300);
        check_wall(safe, out, 0.005, 300);
        check_wall(safe, booth, 0.1, 400);
        check_wall(safe, at(2, 1, 2), 0.01, 300);
        check_wall(booth, at(14, 1, 21), 0.1, 400);
        check_wall(safe, at(14, 1, 21), 0.01, 400);
        check_wall(booth, at(25, 1, 5), 0.01, 300);
        check_wall(at(10, 1, 1), out, 0.1, 400);
        check_wall(at(10, 1, 1), at(10, 1, 7), 0.1, 400);
        plan.rooms[hall].wall_gain = 0;
        build_plan();
        check_wall(booth, out, 0, 300);
    }
}

/* Houses 6 square and 12 apart, each with a door to the south and one to the north. */
static void draw_town(uint32_t side) {
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            const float x = 12 * (float)column, z = 12 * (float)row;
            add_room(at(x, 0, z), at(x + 6, 3, z + 6));
            add_portal(at(x + 2, 0, z - 0.1F), at(x + 4, 2, z + 0.1F));
            add_portal(at(x + 2, 0, z + 5.9F), at(x + 4, 2, z + 6.1F));
        }
    build_plan();
}

static void a_town_is_searched_from_the_nearest_doors(void **state) {
    (void)state;
    draw_town(60);
    check_is_straight(at(363, 1, 369), at(363, 1, 363));
    check_is_straight(at(363, 1, 375), at(363, 1, 363));
    check_is_straight(at(363, 1, 365), at(3, 1, 900));
    assert_near(hear_from(at(366, 1, 369), at(377, 1, 362)).length, hypot(8, 3) + hypot(3, 4), 1e-3);
    assert_int_equal(hear_from(at(363, 1, 369), at(3, 1, 3)).way_count, 0);
}

/* ---- A slow reference: the shortest way by points that are sprinkled over each portal ---- */

enum {
    ACROSS = 13,
    UP = 5,
    POINTS = ACROSS * UP
};

static tocsin_vec3 sprinkled(uint32_t portal, int index) {
    const tocsin_vec3 a = plan.portals[portal].box.corner, b = plan.portals[portal].box.opposite;
    const int row = index / ACROSS;
    const float across = (float)(index % ACROSS) / (ACROSS - 1), y = b.y * (float)row / (UP - 1);
    return b.x - a.x < 0.5F ? at((a.x + b.x) / 2, y, a.z + (b.z - a.z) * across)
                            : at(a.x + (b.x - a.x) * across, y, (a.z + b.z) / 2);
}

static bool opens_on(uint32_t portal, uint32_t room) {
    const uint32_t *rooms = tocsin_level_portal_rooms(plan.level, portal);
    return rooms[0] == room || rooms[1] == room;
}

static float lengths[64][POINTS];

static float slow_length(tocsin_vec3 to, uint32_t room) {
    float least = INFINITY;
    for (uint32_t portal = 0; portal < plan.portal_count; portal++)
        for (int i = 0; opens_on(portal, room) && i < POINTS; i++)
            least = fminf(least, lengths[portal][i] + tocsin_magnitude(tocsin_minus(to, sprinkled(portal, i))));
    return least;
}

static void slow_search(tocsin_vec3 listener) {
    for (uint32_t portal = 0; portal < plan.portal_count; portal++)
        for (int i = 0; i < POINTS; i++)
            lengths[portal][i] = opens_on(portal, tocsin_level_room_at(plan.level, listener))
                                     ? tocsin_magnitude(tocsin_minus(listener, sprinkled(portal, i)))
                                     : INFINITY;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t portal = 0; portal < plan.portal_count; portal++)
            for (int i = 0; i < 2 * POINTS; i++) {
                const uint32_t room = tocsin_level_portal_rooms(plan.level, portal)[i % 2];
                const float length = slow_length(sprinkled(portal, i / 2), room);
                has_changed |= length < lengths[portal][i / 2] - 1e-3F;
                lengths[portal][i / 2] = fminf(lengths[portal][i / 2], length);
            }
    }
}

static tocsin_vec3 anywhere(tocsin_random *random, float size, float height) {
    const float x = between(random, 0.01F, size), y = between(random, 0, height);
    return at(x, y, between(random, 0.01F, size));
}

static void the_way_is_the_shortest(void **state) {
    (void)state;
    int compared = 0;
    for (long seed = 0; seed < setting("TOCSIN_WAYS_SEEDS", 8); seed++) {
        tocsin_random random = {(uint64_t)seed};
        if (seed % 4 < 2)
            draw_maze(&random, 4, 4);
        else
            draw_grid(&random, 4, seed % 2 ? 2 : MAZE_ROOM);
        const tocsin_vec3 listener = anywhere(&random, 32, 4);
        slow_search(listener);
        tocsin_search_run(plan.search, plan.openness, listener, TOCSIN_ROOM_BY_PLACE);
        for (int i = 0; i < 300; i++) {
            const tocsin_vec3 sound = anywhere(&random, 32, 4);
            tocsin_hearing hearing;
            tocsin_vec3 corners[16];
            const size_t count = tocsin_search_trace(plan.search, sound, TOCSIN_ROOM_BY_PLACE, &hearing, corners, 15);
            const float expected = slow_length(sound, hearing.room);
            if (hearing.is_same_room)
                continue;
            assert_int_equal(hearing.way_count > 0, expected < INFINITY);
            if (hearing.way_count == 0)
                continue;
            corners[count] = sound;
            float length = 0;
            for (size_t j = 0; j <= count; j++)
                length += tocsin_magnitude(tocsin_minus(corners[j], j ? corners[j - 1] : listener));
            /* The reference is a little long, as it can cross a portal only at its points. */
            if (length > expected + 0.01F || length < expected - 0.6F || fabsf(hearing.length - length) > length / 20)
                fail_msg("seed %ld, sound %d: %g and %g, not %g", seed, i, length, hearing.length, expected);
            compared++;
        }
    }
    assert_true(compared > 1000);
}

static void whatever_can_be_seen_is_heard_straight(void **state) {
    (void)state;
    int most_rooms = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        tocsin_random random = {seed};
        draw_maze(&random, 4, 4);
        for (int i = 0; i < 6000; i++) {
            const tocsin_vec3 listener = anywhere(&random, 32, 2), sound = anywhere(&random, 32, 2);
            const int walls =
                abs((int)(listener.x / 8) - (int)(sound.x / 8)) + abs((int)(listener.z / 8) - (int)(sound.z / 8));
            int doors = 0;
            for (uint32_t portal = 0; portal < plan.portal_count; portal++) {
                const tocsin_vec3 a = sprinkled(portal, 0), b = sprinkled(portal, POINTS - 1);
                const tocsin_vec3 line = tocsin_minus(sound, listener);
                const float part = a.x == b.x ? (a.x - listener.x) / line.x : (a.z - listener.z) / line.z;
                const tocsin_vec3 hit = tocsin_plus(listener, tocsin_scaled(line, part));
                doors += part > 0 && part < 1 && (a.x == b.x ? hit.z > a.z && hit.z < b.z : hit.x > a.x && hit.x < b.x);
            }
            if (walls > 0 && doors == walls) {
                check_is_straight(listener, sound);
                most_rooms = walls > most_rooms ? walls : most_rooms;
            }
        }
    }
    assert_true(most_rooms >= 4);
}

/* ---- Walks ---- */

typedef struct moment {
    tocsin_vec3 listener, sound;
    float openness; /* of the portal that moves */
} moment;

enum {
    MEASURES = 15
};

/* All that can be heard, each scaled so that 1 is a gross change. */
typedef struct measures {
    float values[MEASURES];
} measures;

static uint32_t moving_portal, filled_room;

static measures measure(moment now) {
    plan.openness[moving_portal] = now.openness;
    const tocsin_hearing heard = hear_from(now.listener, now.sound);
    tocsin_vec3 mean = {0};
    for (uint32_t i = 0; i < heard.way_count; i++)
        mean = tocsin_plus(mean, tocsin_scaled(heard.ways[i].direction, heard.ways[i].share * heard.gain));
    const tocsin_vec3 leaving = tocsin_scaled(heard.leaving, heard.gain);
    const tocsin_room_field field = tocsin_search_hear_room(plan.search, filled_room);
    const tocsin_vec3 from = tocsin_scaled(field.direction, field.gain);
    return (measures){{heard.gain, mean.x, mean.y, mean.z, heard.gain * heard.length / (20 + heard.length),
                       heard.gain * 2000 / heard.low_pass_hz, heard.wall_gain * 10, leaving.x, leaving.y, leaving.z,
                       field.gain, from.x, from.y, from.z, field.gain * 2000 / field.low_pass_hz}};
}

static moment part_way(moment a, moment b, float part) {
    return (moment){tocsin_plus(a.listener, tocsin_scaled(tocsin_minus(b.listener, a.listener), part)),
                    tocsin_plus(a.sound, tocsin_scaled(tocsin_minus(b.sound, a.sound), part)),
                    a.openness + (b.openness - a.openness) * part};
}

/* Where much changes within a step, it is halved until the change is small or is shown to be a jump. */
static void check_step(moment a, const measures *before, moment b, const measures *after, int halvings) {
    for (int i = 0; i < MEASURES; i++) {
        if (fabsf(before->values[i] - after->values[i]) < 0.02F)
            continue;
        if (halvings == 0)
            fail_msg("measure %d jumps from %g to %g, for a listener at %g %g %g and a sound at %g %g %g", i,
                     before->values[i], after->values[i], a.listener.x, a.listener.y, a.listener.z, a.sound.x,
                     a.sound.y, a.sound.z);
        const moment middle = part_way(a, b, 0.5F);
        const measures then = measure(middle);
        check_step(a, before, middle, &then, halvings - 1);
        check_step(middle, &then, b, after, halvings - 1);
        return;
    }
}

/* In steps of 10 cm, halved down to a hundredth of a millimetre. */
static void check_move(moment *now, moment to) {
    const float far = tocsin_magnitude(tocsin_minus(to.listener, now->listener)) +
                      tocsin_magnitude(tocsin_minus(to.sound, now->sound)) + 4 * fabsf(to.openness - now->openness);
    const int steps = 1 + (int)(far * 10);
    measures before = measure(*now);
    for (int i = 0; i < steps; i++) {
        const moment next = part_way(*now, to, (float)(i + 1) / (float)steps);
        const measures after = measure(next);
        check_step(part_way(*now, to, (float)i / (float)steps), &before, next, &after, 14);
        before = after;
    }
    *now = to;
}

/* Takes one of the two through a door of its room, and perhaps shuts and opens that behind it. */
static void wander(tocsin_random *random, moment *now, bool is_listener) {
    const tocsin_vec3 from = is_listener ? now->listener : now->sound;
    const uint32_t room = tocsin_level_room_at(plan.level, from), first = tocsin_random_below(random, 1000);
    for (uint32_t i = 0; i < plan.portal_count; i++) {
        const uint32_t portal = (first + i) % plan.portal_count;
        if (!opens_on(portal, room))
            continue;
        moving_portal = portal;
        now->openness = plan.openness[portal];
        const int row = 1 + (int)tocsin_random_below(random, UP - 2);
        tocsin_vec3 door = sprinkled(portal, ACROSS * row + 1 + (int)tocsin_random_below(random, ACROSS - 2));
        door.y += is_listener ? 0 : 0.2F; /* a sound that passes through the listener does change sides at once */
        const bool faces_x = sprinkled(portal, 0).x == door.x;
        const tocsin_vec3 through = faces_x ? at(door.x > from.x ? 1 : -1, 0, 0) : at(0, 0, door.z > from.z ? 1 : -1);
        moment to = *now;
        for (int leg = 0; leg < 2; leg++) {
            const float along = leg ? between(random, 0.1F, 5) : -between(random, 0.1F, 1);
            *(is_listener ? &to.listener : &to.sound) = tocsin_plus(door, tocsin_scaled(through, along));
            check_move(now, to);
        }
        for (int swing = 0; first % 3 == 0 && swing < 2; swing++) {
            to.openness = swing ? between(random, 0.3F, 1) : 0;
            check_move(now, to);
        }
        return;
    }
}

static void nothing_jumps_in_a_maze(void **state) {
    (void)state;
    for (long seed = 0; seed < setting("TOCSIN_WAYS_SEEDS", 30); seed++) {
        tocsin_random random = {(uint64_t)seed};
        /* An open plan is kept within the search's reach: docs/rooms.md tells of a small step that it has beyond. */
        const uint32_t side = seed % 3 == 0 ? 2 : seed % 3 == 1 || seed % 5 == 4 ? 4 : 12;
        if (seed % 5 < 3)
            draw_maze(&random, side, seed % 4 == 3 ? 0 : 4);
        else
            draw_grid(&random, side, seed % 5 == 3 ? 2 : MAZE_ROOM);
        for (uint32_t i = 0; seed % 2 && i < plan.portal_count; i += 3)
            plan.openness[i] = between(&random, 0.2F, 1);
        moment now = {.listener = anywhere(&random, (float)side * MAZE_ROOM, 2)};
        now.sound = anywhere(&random, (float)side * MAZE_ROOM, 2);
        for (int i = 0; i < 16; i++) {
            filled_room = tocsin_level_room_at(plan.level, i % 4 < 2 ? now.listener : now.sound);
            wander(&random, &now, i % 2);
        }
    }
}

static void nothing_jumps_at_the_end_of_the_search(void **state) {
    draw_row(200);
    moving_portal = 0;
    filled_room = 150;
    moment now = {at(5, 1, 5), at(1205, 1, 5), 1};
    assert_true(measure(now).values[0] == 1);
    check_move(&now, (moment){at(5, 1, 5), at(1705, 1, 5), 1});
    assert_true(measure(now).values[0] == 0);
    check_move(&now, (moment){at(405, 1, 5), at(1705, 1, 5), 1});

    clear_plan(state);
    draw_town(20);
    filled_room = 211;
    now = (moment){at(123, 1, 9), at(123, 1, 200), 1};
    check_move(&now, (moment){at(123, 1, 9), at(123, 1, 170), 1});
    check_move(&now, (moment){at(123, 1, 160), at(123, 1, 170), 1});
}

static void nothing_jumps_for_a_sound_in_a_door_or_on_a_wall(void **state) {
    (void)state;
    draw_row(3);
    add_portal(at(10, 0, 8), at(10, 2, 9));
    build_plan();
    filled_room = 1;
    static const tocsin_vec3 listeners[] = {{3, 1.5F, 2}, {14, 1.5F, 9}, {26, 1.5F, 3}, {-5, 1.5F, 5}};
    for (size_t i = 0; i < 2 * COUNT(listeners); i++) {
        const tocsin_vec3 listener = listeners[i / 2];
        plan.openness[2] = (float)(i % 2);
        moving_portal = 0;
        moment now = {listener, at(9, 1, 5.5F), 0};
        for (int tenths = 0; tenths <= 10; tenths++) {
            const float openness = (float)(tenths * tenths) / 100;
            check_move(&now, (moment){listener, at(9, 1, 5.5F), openness});
            check_move(&now, (moment){listener, at(11, 1, 5.5F), openness});
            check_move(&now, (moment){listener, at(9.95F, 1, 5.5F), openness});
        }
        check_move(&now, (moment){listener, now.sound, 0});
    }
    moment now = {at(5, 1, 5), at(20, 1, 1), 1};
    check_move(&now, (moment){at(25, 1, 5), now.sound, 1});
    now.sound = at(15, -0.01F, 2);
    check_move(&now, (moment){at(5, 1, 5), now.sound, 1});
}

static void nothing_is_louder_than_the_quick_bound(void **state) {
    (void)state;
    tocsin_random random = {7};
    draw_maze(&random, 30, 3);
    size_t bounded = 0;
    for (int i = 0; i < 50; i++) {
        tocsin_search_run(plan.search, plan.openness, anywhere(&random, 30 * MAZE_ROOM, 3), TOCSIN_ROOM_BY_PLACE);
        for (int j = 0; j < 2000; j++) {
            const tocsin_vec3 sound = anywhere(&random, 32 * MAZE_ROOM, 3);
            const float most = tocsin_search_most_gain(plan.search, sound);
            tocsin_hearing hearing;
            tocsin_search_hear(plan.search, sound, TOCSIN_ROOM_BY_PLACE, &hearing);
            assert_true(hearing.wall_gain <= most * 1.0001F && hearing.gain <= (most < 1 ? 0 : 1.0001F));
            bounded += most < 1;
        }
    }
    assert_true(bounded > 50000);
}

/* ---- The same everywhere ---- */

static void the_answers_are_the_same_on_every_machine(void **state) {
    (void)state;
    tocsin_random random = {7};
    draw_maze(&random, 9, 4);
    for (uint32_t i = 0; i < plan.portal_count; i += 3) {
        plan.openness[i] = tocsin_random_unit(&random);
        plan.portals[i].box.turn_degrees.y = between(&random, -9, 9);
    }
    build_plan();
    uint64_t hash = 0;
    moving_portal = 0;
    for (int i = 0; i < 500; i++) {
        moment now = {.listener = anywhere(&random, 72, 4), .openness = 1};
        now.sound = anywhere(&random, 72, 4);
        filled_room = tocsin_level_room_at(plan.level, now.sound);
        const measures heard = measure(now);
        uint32_t bits[MEASURES];
        memcpy(bits, heard.values, sizeof bits);
        for (int j = 0; j < MEASURES; j++)
            hash = tocsin_hash_pair(hash, bits[j]);
    }
    assert_int_equal(hash, 0x7bf494023385715cU);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        PLAN_TEST(a_way_bends_at_the_edge_of_a_door),
        PLAN_TEST(a_long_row_is_heard_from_end_to_end),
        PLAN_TEST(the_better_of_two_doors_is_heard),
        PLAN_TEST(one_wall_parts_neighbours_and_two_the_rest),
        PLAN_TEST(a_sound_in_a_door_is_heard_on_both_sides),
        PLAN_TEST(a_sound_on_a_face_is_in_that_room),
        PLAN_TEST(a_room_is_heard_by_the_share_that_its_doors_cover),
        PLAN_TEST(two_leaves_sound_as_one_door),
        PLAN_TEST(a_small_room_with_three_openings_is_whole_in_its_middle),
        PLAN_TEST(a_wide_opening_covers_its_solid_angle),
        PLAN_TEST(four_rooms_share_the_corner_where_they_meet),
        PLAN_TEST(an_arcade_is_heard_all_the_way_across),
        PLAN_TEST(a_house_is_quiet_and_dull_from_behind),
        PLAN_TEST(the_walls_round_a_room_multiply),
        PLAN_TEST(a_town_is_searched_from_the_nearest_doors),
        PLAN_TEST(the_way_is_the_shortest),
        PLAN_TEST(whatever_can_be_seen_is_heard_straight),
        PLAN_TEST(nothing_jumps_in_a_maze),
        PLAN_TEST(nothing_jumps_at_the_end_of_the_search),
        PLAN_TEST(nothing_jumps_for_a_sound_in_a_door_or_on_a_wall),
        PLAN_TEST(nothing_is_louder_than_the_quick_bound),
        PLAN_TEST(the_answers_are_the_same_on_every_machine),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
