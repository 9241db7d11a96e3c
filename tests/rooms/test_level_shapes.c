/* Which room holds a point, and which rooms a portal joins. */
#include "plans.h"

static uint32_t room_at(float x, float y, float z) {
    return tocsin_level_room_at(plan.level, at(x, y, z));
}

static bool joins(uint32_t portal, uint32_t a, uint32_t b) {
    const uint32_t *rooms = tocsin_level_portal_rooms(plan.level, portal);
    return (rooms[0] == a && rooms[1] == b) || (rooms[0] == b && rooms[1] == a);
}

static void the_smaller_room_holds(void **state) {
    (void)state;
    const uint32_t world = add_room(at(-1e30F, -INFINITY, -1e30F), at(1e30F, 1e30F, 50));
    const uint32_t hall = add_room(at(10, 5, 10), at(0, 0, 0));
    add_box(at(10, 0, 0), at(20, 5, 2));
    const uint32_t cupboard = add_room(at(1, 0, 1), at(2, 2, 2));
    add_room(at(3, 1, 3), at(3, 1, 9));
    build_plan();
    assert_int_equal(room_at(1.5F, 1, 1.5F), cupboard);
    assert_int_equal(room_at(3, 1, 5), hall);
    assert_int_equal(room_at(15, 0, 1), hall);
    assert_int_equal(room_at(15, 1, 3), world);
    assert_int_equal(room_at(0, 0, 50.01F), TOCSIN_OUTSIDE);
    assert_int_equal(room_at(NAN, 0, 0), TOCSIN_OUTSIDE);
    assert_near(tocsin_level_nearest_in_room(plan.level, hall, at(18, 1, 5)).z, 2, 0);
    assert_near(tocsin_level_mean_free_path(plan.level, cupboard, 3), 4 * 2 / 10.0, 1e-6);
}

static void a_box_turns_about_its_centre(void **state) {
    (void)state;
    const uint32_t room = add_room(at(90, 0, -1), at(110, 3, 1));
    for (int degrees = -400; degrees < 400; degrees += 25) {
        plan.boxes[0].turn_degrees.y = (float)degrees;
        build_plan();
        const float x = (float)cos(degrees * PI / 180), z = (float)-sin(degrees * PI / 180);
        assert_int_equal(room_at(100 + 9.999F * x, 1, 9.999F * z), room);
        assert_int_equal(room_at(100 + 10.001F * x, 1, 10.001F * z), TOCSIN_OUTSIDE);
        assert_int_equal(room_at(100 + 9 * x + 1.001F * z, 1, 9 * z - 1.001F * x), TOCSIN_OUTSIDE);
    }
}

static void the_index_agrees_with_looking_at_every_box(void **state) {
    tocsin_random random = {1};
    for (int round = 0; round < 6; round++) {
        clear_plan(state);
        for (int i = 0; i < 600; i++) {
            const float far = round % 2 && i % 3 == 0 ? 1e5F : 0, size = round > 1 && i % 50 == 0 ? 3000 : 20;
            const tocsin_vec3 low = {far + between(&random, 0, 200), between(&random, 0, 30), between(&random, 0, 200)};
            const tocsin_vec3 sides = {between(&random, 1, size), between(&random, 1, 9), between(&random, 1, size)};
            add_room(low, tocsin_plus(low, sides));
        }
        build_plan();
        int in_walls = 0;
        for (int i = 0; i < 2000; i++) {
            const tocsin_vec3 point = {(i % 3 ? 0 : 1e5F) + between(&random, -20, 240), between(&random, -2, 40),
                                       between(&random, -20, 240)};
            uint32_t expected = TOCSIN_OUTSIDE;
            float least = INFINITY;
            for (uint32_t box = 0; box < plan.box_count; box++) {
                const tocsin_vec3 a = plan.boxes[box].corner, b = plan.boxes[box].opposite;
                const float size = (b.x - a.x) * (b.y - a.y) * (b.z - a.z);
                if (point.x >= a.x && point.x <= b.x && point.y >= a.y && point.y <= b.y && point.z >= a.z &&
                    point.z <= b.z && size < least) {
                    least = size;
                    expected = box + 1;
                }
            }
            const uint32_t room = tocsin_level_room_at(plan.level, point);
            if (room == expected)
                continue;
            assert_true(room != TOCSIN_OUTSIDE && ++in_walls < 20);
            /* It is within a wall, and no room here has one thicker than a fifth of 9. */
            const tocsin_vec3 nearest = tocsin_level_nearest_in_room(plan.level, room, point);
            const float distance = tocsin_magnitude(tocsin_minus(nearest, point));
            assert_true(distance > 0 && distance < 1.8F);
        }
    }
}

static void a_portal_joins_the_rooms_on_its_sides(void **state) {
    (void)state;
    const uint32_t west = add_room(at(0, 0, 0), at(10, 3, 10)), east = add_room(at(10, 0, 0), at(20, 3, 10));
    const uint32_t loft = add_room(at(0, 3, 0), at(10, 6, 10)), north = add_room(at(0, 0, 10.4F), at(10, 3, 20));
    const uint32_t far = add_room(at(23, 0, 0), at(30, 3, 10));
    const struct {
        tocsin_vec3 corner, opposite;
        uint32_t a, b;
    } cases[] = {
        {{9.9F, 0, 1}, {10.1F, 2, 2}, west, east},
        {{10, 0, 3}, {10, 2, 4}, west, east},          /* no thickness */
        {{9, 0, 5}, {11, 2, 7}, west, east},           /* a cube */
        {{9.7F, 0, 8}, {9.9F, 2, 9}, west, east},      /* a little short of the wall */
        {{4, 2.9F, 4}, {5, 3.1F, 5}, west, loft},      /* a hatch */
        {{1, 0, 10}, {2, 2, 10.4F}, west, north},      /* across a gap */
        {{5, 0, 10.15F}, {6, 2, 10.25F}, west, north}, /* in the middle of it */
        {{20, 0, 4}, {23, 2, 5}, east, far},           /* a tunnel */
        {{-1, 0, 4}, {1, 2, 6}, west, TOCSIN_OUTSIDE}, /* a cube in an outer wall */
        {{15, 0, 4}, {15.2F, 2, 5}, east, east},       /* standing on the floor */
        {{50, 0, 4}, {50.2F, 2, 5}, TOCSIN_OUTSIDE, TOCSIN_OUTSIDE},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        add_portal(cases[i].corner, cases[i].opposite);
    build_plan();
    for (uint32_t i = 0; i < COUNT(cases); i++)
        if (!joins(i, cases[i].a, cases[i].b))
            fail_msg("portal %u", i);
    assert_int_equal(room_at(1.5F, 1, 10.19F), west);
    assert_int_equal(room_at(1.5F, 1, 10.21F), north);
    assert_int_equal(room_at(21, 1, 7), TOCSIN_OUTSIDE);
    for (int i = 0; i <= 3000; i++)
        assert_int_equal(room_at(20 + (float)i / 1000, 1, 4.5F), i < 1500 ? east : far);
}

/* Four rooms with walls of 0.3 between them, and a storey over the first: also in centimetres, turned, and
 * within a larger room. */
static void a_point_in_a_wall_is_in_the_nearer_room(void **state) {
    for (int i = 0; i < 4; i++) {
        const float unit = i == 1 ? 100 : 1, degrees = i == 2 ? 30 : 0;
        const float sine = (float)sin(degrees * PI / 180), cosine = (float)cos(degrees * PI / 180);
#define TURNED(x, y, z) tocsin_scaled(at((x)*cosine + (z)*sine, y, (z)*cosine - (x)*sine), unit)
        clear_plan(state);
        for (int room = 0; room < 5; room++) {
            const tocsin_vec3 centre = TURNED(room & 1 ? 15.3F : 5, room & 4 ? 6.3F : 2, room & 2 ? 15.3F : 5);
            const tocsin_vec3 half = tocsin_scaled(at(5, 2, 5), unit);
            add_room(tocsin_minus(centre, half), tocsin_plus(centre, half));
            plan.boxes[room].turn_degrees.y = degrees;
        }
        const uint32_t around = i == 3 ? add_room(at(-50, -50, -50), at(50, 50, 50)) : TOCSIN_OUTSIDE;
        build_plan();
        static const struct {
            float x, y, z;
            uint32_t room;
        } cases[] = {
            {10.14F, 1, 5, 1},      {10.16F, 1, 5, 2},     {5, 4.1F, 5, 1},      {5, 4.2F, 5, 5},
            {10.1F, 1, 10.01F, 1},  {10.29F, 1, 10.2F, 4}, {10.1F, 1, 10.2F, 3}, {-0.01F, 1, 5, 0},
            {10.15F, 1, -0.05F, 0}, {15, 4.1F, 15, 0},     {10.1F, 5, 5, 0},     {10.1F, -0.05F, 10.1F, 0},
        };
        for (size_t j = 0; j < COUNT(cases); j++)
            if (tocsin_level_room_at(plan.level, TURNED(cases[j].x, cases[j].y, cases[j].z)) !=
                (cases[j].room ? cases[j].room : around))
                fail_msg("level %d, point %zu", i, j);
    }
}

static void an_alley_between_tall_houses_is_outside(void **state) {
    (void)state;
    add_room(at(0, 0, 0), at(20, 20, 20));
    add_room(at(21.5F, 0, 0), at(40, 20, 20));
    add_portal(at(4, 0, -0.1F), at(5, 2, 0.1F));
    build_plan();
    assert_int_equal(room_at(20.5F, 1, 10), TOCSIN_OUTSIDE);
}

static tocsin_vec3 rolled(tocsin_vec3 a, int times) {
    for (int i = 0; i < times; i++)
        a = at(a.z, a.x, a.y);
    return a;
}

static void a_flat_level_has_no_end_above_or_below(void **state) {
    for (int i = 0; i < 12; i++) {
        const int roll = i % 3;
        const float thickness = i / 3 % 2 ? 0.2F : 0;
        const bool has_boxes = i < 6;
        clear_plan(state);
        add_room(rolled(at(0, 0, 0), roll), rolled(at(10, 10, 0), roll));
        add_room(rolled(at(10, 0, 0), roll), rolled(at(20, 10, 0), roll));
        add_portal(rolled(at(10 - thickness, 4, 0), roll), rolled(at(10 + thickness, 6, 0), roll));
        if (!has_boxes) {
            if (thickness == 0) /* a line does not tell its plane, but two do */
                add_portal(rolled(at(30, 40, 0), roll), rolled(at(32, 40, 0), roll));
            plan.rooms[1].box_count = plan.rooms[2].box_count = 0;
            plan.portals[0].rooms[0] = 1;
            plan.portals[0].rooms[1] = 2;
        }
        build_plan();
        assert_true(joins(0, 1, 2));
        assert_int_equal(tocsin_level_room_at(plan.level, rolled(at(15, 5, -70), roll)), has_boxes ? 2 : 0);
        tocsin_hearing hearing;
        tocsin_search_run(plan.search, plan.openness, rolled(at(7, 0, 7), roll), 1);
        tocsin_search_hear(plan.search, rolled(at(13, 0, 7), roll), 2, &hearing);
        assert_near(hearing.length, 10, 1e-4);
    }
}

static float any_number(tocsin_random *random) {
    static const float odd[] = {0, 0, 1, 1, 2, 1e-30F, 1e-9F, 1e9F, -1e9F, 3e38F, INFINITY, -INFINITY, NAN};
    return tocsin_random_below(random, 3) ? (float)tocsin_random_below(random, 6)
                                          : odd[tocsin_random_below(random, COUNT(odd))];
}

static tocsin_vec3 any_point(tocsin_random *random) {
    const float x = any_number(random), y = any_number(random);
    return at(x, y, any_number(random));
}

static tocsin_level_box any_box(tocsin_random *random) {
    tocsin_level_box box = {.corner = any_point(random)};
    box.opposite = any_point(random);
    if (tocsin_random_below(random, 4) == 0)
        box.turn_degrees = tocsin_scaled(any_point(random), 15);
    return box;
}

static void check_is_sensible(tocsin_vec3 sound, uint32_t room) {
    tocsin_hearing hearing;
    tocsin_search_hear(plan.search, sound, room, &hearing);
    assert_true(hearing.gain >= 0 && hearing.gain <= 1.0001F && hearing.wall_gain > -1e-4F && hearing.wall_gain <= 1);
    assert_true(isfinite(hearing.length) && isfinite(hearing.own_length) && tocsin_magnitude(hearing.leaving) < 1.001F);
    assert_true(hearing.low_pass_hz > 0 && hearing.wall_low_pass_hz > 0);
    float total = hearing.way_count == 0 ? 1 : 0;
    for (uint32_t i = 0; i < hearing.way_count; i++) {
        total += hearing.ways[i].share;
        assert_true(tocsin_magnitude(hearing.ways[i].direction) < 1.001F);
    }
    assert_near(total, 1, 1e-5);
    const tocsin_room_field field = tocsin_search_hear_room(plan.search, hearing.room);
    assert_true(field.gain >= 0 && field.gain <= 1 && field.low_pass_hz > 0);
    assert_true(tocsin_magnitude(field.direction) < 1.001F);
}

static void any_boxes_give_finite_sound(void **state) {
    tocsin_random random = {2};
    for (int round = 0; round < 400; round++) {
        clear_plan(state);
        const uint32_t count = round % 100 ? 1 + tocsin_random_below(&random, 20) : 1000;
        for (uint32_t i = 0; i < count; i++) {
            add_room(at(0, 0, 0), at(0, 0, 0));
            plan.boxes[i] = any_box(&random);
        }
        for (uint32_t i = 0; i < 3 * count; i++) {
            add_portal(at(0, 0, 0), at(0, 0, 0));
            plan.portals[i].box = any_box(&random);
            plan.openness[i] = i % 4 ? 1 : tocsin_random_unit(&random);
            for (int side = 0; round % 2 && side < 2; side++)
                plan.portals[i].rooms[side] = tocsin_random_below(&random, count + 1);
        }
        build_plan();
        for (int run = 0; run < 5; run++) {
            const tocsin_vec3 listener = any_point(&random);
            tocsin_search_run(plan.search, plan.openness, listener, tocsin_random_below(&random, 2 * count));
            for (int i = 0; i < 20; i++) {
                const tocsin_vec3 sound = any_point(&random);
                check_is_sensible(sound, tocsin_random_below(&random, 2 * count));
            }
        }
    }
}

static void a_refused_allocation_leaks_nothing(void **state) {
    (void)state;
    tocsin_random random = {3};
    draw_maze(&random, 3, 3);
    add_room(at(0, 0, -9), at(24, 3, -0.3F));
    for (int i = 0; i < 20; i++)
        add_portal(at((float)i, 0, -0.3F), at((float)i + 0.9F, 2, 0));
    static watcher watched;
    bool is_done = false;
    for (long refused = 1; !is_done; refused++) {
        const tocsin_context context = watch(&watched);
        watched.refuse_allocation = refused;
        tocsin_level_shape *level =
            tocsin_level_build(&context, plan.rooms, plan.room_count, plan.portals, plan.portal_count);
        tocsin_search *search = level ? tocsin_search_create(&context, level) : NULL;
        is_done = search != NULL;
        assert_true(is_done == (watched.allocations < refused));
        tocsin_search_destroy(&context, search);
        tocsin_level_free(&context, level);
        assert_int_equal(watched.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAN_TEST(the_smaller_room_holds),
        PLAN_TEST(a_box_turns_about_its_centre),
        PLAN_TEST(the_index_agrees_with_looking_at_every_box),
        PLAN_TEST(a_portal_joins_the_rooms_on_its_sides),
        PLAN_TEST(a_point_in_a_wall_is_in_the_nearer_room),
        PLAN_TEST(an_alley_between_tall_houses_is_outside),
        PLAN_TEST(a_flat_level_has_no_end_above_or_below),
        PLAN_TEST(any_boxes_give_finite_sound),
        PLAN_TEST(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
