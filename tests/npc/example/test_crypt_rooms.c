/* Listens to the example's game, with no window. The ogres stay where they are until something rouses them. */
#include "crypt.h"
#include "support/rig.h"

#define FRAME_MS 20

static crypt_game game;

static void begin(tocsin_output output, int column, int row) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output;
    rig_open_with(desc, "");
    assert_ok(tocsin_load(rig.engine, TOCSIN_BUILD_DIR "/examples/crypt/baseq3"));
    assert_true(crypt_open(&game, rig.engine));
    game.bodies[0].pose.position = level_centre(column, row);
}

static void play(tocsin_vec3 direction, int ms) {
    for (; ms > 0; ms -= FRAME_MS) {
        crypt_advance(&game, direction, FRAME_MS);
        rig_render(rig.frame + (int64_t)48 * FRAME_MS);
    }
}

static double power_since(int64_t first, uint32_t channel) {
    double sum = 0;
    for (int64_t frame = first; frame < rig.frame; frame++)
        sum += rig_sample(frame, channel) * rig_sample(frame, channel);
    return sum / (double)(rig.frame - first);
}

/* Waits for the echoes to settle, and measures one pass of the drips. */
static double listen_db(void) {
    play((tocsin_vec3){0}, 4000);
    const int64_t first = rig.frame;
    play((tocsin_vec3){0}, 4000);
    return 10 * log10(power_since(first, 0) + power_since(first, 1));
}

static void the_door_shuts_out_the_drips_and_the_player(void **state) {
    (void)state;
    begin(TOCSIN_OUTPUT_STEREO, 5, 11);
    const double open_db = listen_db();
    assert_true(open_db > -50);
    crypt_use_door(&game);
    assert_true(listen_db() < open_db - 25);
    crypt_use_door(&game);
    assert_near(listen_db(), open_db, 0.5);

    crypt_use_door(&game);
    play((tocsin_vec3){1, 0, 0}, 600);
    assert_string_equal(tocsin_get_listener_room(rig.engine, 0), "porch");
    crypt_use_door(&game);
    play((tocsin_vec3){1, 0, 0}, 200);
    crypt_use_door(&game);
    assert_true(level_is_door_open());
    play((tocsin_vec3){1, 0, 0}, 300);
    assert_string_equal(tocsin_get_listener_room(rig.engine, 0), "hall");
    crypt_close(&game);
}

/* From here the drips are ahead and to the right, and the door is behind and to the right. */
static void the_drips_come_from_the_door(void **state) {
    (void)state;
    enum {
        FRONT_RIGHT = 1,
        BACK_RIGHT = 5
    };
    begin(TOCSIN_OUTPUT_5_1, 6, 9);
    play((tocsin_vec3){0}, 4000);
    assert_true(power_since(0, BACK_RIGHT) > 4 * power_since(0, FRONT_RIGHT));
    crypt_close(&game);
}

static void a_wall_within_the_hall_obstructs_them(void **state) {
    (void)state;
    double db[2];
    for (int has_rays = 0; has_rays < 2; has_rays++) {
        begin(TOCSIN_OUTPUT_STEREO, 11, 11);
        if (!has_rays)
            assert_ok(tocsin_set_ray_callback(rig.engine, NULL, NULL, 0));
        db[has_rays] = listen_db();
        crypt_close(&game);
    }
    assert_true(db[1] < db[0] - 1 && db[1] > db[0] - 12);
}

static void an_ogre_hears_a_shot_only_while_the_door_is_open(void **state) {
    (void)state;
    begin(TOCSIN_OUTPUT_STEREO, 3, 9);
    const body *ogre = &game.bodies[2];
    for (int is_open = 0; is_open < 2; is_open++) {
        crypt_use_door(&game);
        crypt_shoot(&game, level_centre(0, 9));
        play((tocsin_vec3){0}, 500);
        assert_int_equal(ogre->state, is_open ? TOCSIN_NPC_STATE_ALERT : TOCSIN_NPC_STATE_RELAXED);
    }
    crypt_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_door_shuts_out_the_drips_and_the_player),
        RIG_TEST(the_drips_come_from_the_door),
        RIG_TEST(a_wall_within_the_hall_obstructs_them),
        RIG_TEST(an_ogre_hears_a_shot_only_while_the_door_is_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
