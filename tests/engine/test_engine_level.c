/* What a game sets of its level: portals, and who is in which room. It is heard, and lasts through reloads and saves.
 */
#include "support/command.h"
#include "support/rig.h"

#define SECOND INT64_C(48000)
/* The listener stands in line with the door and the sound, which is 8 away, so an open way has no bend. */
#define CAVE "<room name='cave' box='-10 -2 -12 10 3 -2' reverb='none' wall_gain='0'/>"
#define DOOR "<portal name='door' box='-1 -1 -2.1 1 1 -1.9'/>"
#define SHUT_DOOR "<portal name='door' box='-1 -1 -2.1 1 1 -1.9' open='0'/>"
#define HUT "<room name='hut' box='20 0 0 25 3 5'/><portal name='flap' box='19.9 0 1 20.1 2 2'/>"
#define HEARD (RIG_LEVEL / 8 * sqrt(0.5))
/* Half the slope of the shortest fade. */
#define MOST_STEP (HEARD / 480)

static tocsin_sound hum(tocsin_emitter emitter) {
    return PLAY("level.wav", .properties = "looping=yes", .emitter = emitter,
                .position = emitter.id ? NULL : AT(0, 0, -8));
}

static double openness(void) {
    tocsin_reading reading;
    assert_true(tocsin_get_portal(rig.engine, "door", &reading));
    return reading.value;
}

/* After half a second more. */
static double settled_level(void) {
    rig_run(rig.frame + SECOND / 2);
    return rig_left(rig.frame - 1);
}

static void a_slammed_door_is_smooth(void **state) {
    (void)state;
    rig_open(CAVE DOOR);
    hum((tocsin_emitter){0});
    assert_near(settled_level(), HEARD, 1e-4);
    assert_ok(tocsin_set_portal(rig.engine, "Door", 0));
    tocsin_reading reading;
    assert_true(tocsin_get_portal(rig.engine, "door", &reading) && reading.value == 1 && reading.target == 0);
    rig_run(rig.frame + SECOND / 20);
    assert_near(openness(), 2.0 / 3, 1e-5);
    assert_near(settled_level(), 0, 1e-6);
    assert_near(rig_left(SECOND / 2 + SECOND / 10) / HEARD, 0.5, 0.2);
    assert_true(rig_step(SECOND / 4, rig.frame) < MOST_STEP);
}

static void a_door_that_is_set_before_it_is_heard_does_not_glide(void **state) {
    (void)state;
    rig_open(CAVE DOOR);
    rig_update();
    assert_ok(tocsin_set_portal(rig.engine, "door", 0));
    hum((tocsin_emitter){0});
    rig_run(SECOND / 2);
    assert_level(0, SECOND / 2, 0);

    rig_reload(HUT);
    rig_run(SECOND);
    rig_reload(HUT CAVE DOOR);
    assert_near(openness(), 1, 0);
    assert_ok(tocsin_set_portal(rig.engine, "door", 0));
    assert_near(openness(), 0, 0);
}

static void the_game_s_openness_goes_over_the_written_one_by_name(void **state) {
    (void)state;
    rig_open(CAVE DOOR);
    hum((tocsin_emitter){0});
    settled_level();
    rig_reload(CAVE SHUT_DOOR);
    assert_near(settled_level(), 0, 1e-6);
    assert_true(rig_step(SECOND / 4, rig.frame) < MOST_STEP);
    assert_ok(tocsin_set_portal(rig.engine, "door", 1));
    rig_run(rig.frame + SECOND / 20);
    rig_reload(HUT CAVE SHUT_DOOR);
    assert_near(openness(), 1.0 / 3, 1e-5);
    assert_near(settled_level(), HEARD, 1e-4);
}

static void the_game_may_say_who_is_in_which_room(void **state) {
    (void)state;
    rig_open(CAVE SHUT_DOOR);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, -8));
    const tocsin_target target = tocsin_on_emitter(emitter);
    hum(emitter);
    assert_near(settled_level(), 0, 0);
    assert_string_equal(tocsin_get_room(rig.engine, target), "cave");
    assert_ok(tocsin_set_room(rig.engine, target, "outside"));
    assert_string_equal(tocsin_get_room(rig.engine, target), "outside");
    assert_string_equal(tocsin_get_room_at(rig.engine, *AT(0, 0, -8)), "cave");
    assert_near(settled_level(), HEARD, 1e-4);
    assert_ok(tocsin_set_room(rig.engine, target, NULL));
    assert_near(settled_level(), 0, 1e-6);

    assert_ok(tocsin_set_listener_room(rig.engine, 0, "cave"));
    assert_string_equal(tocsin_get_listener_room(rig.engine, 0), "cave");
    assert_near(settled_level(), HEARD, 1e-4);
    rig_reload(HUT CAVE SHUT_DOOR);
    assert_near(settled_level(), HEARD, 1e-4);
    assert_ok(tocsin_set_listener(rig.engine, 0, NULL));
    assert_string_equal(tocsin_get_listener_room(rig.engine, 0), "outside");
    assert_near(settled_level(), 0, 1e-6);
}

static void a_play_at_a_point_is_in_its_room_from_its_first_sample(void **state) {
    (void)state;
    rig_open("<room name='cell' reverb='none' wall_gain='0'/>"
             "<portal name='door' box='-1 -1 -2 1 1 -2' rooms='cell outside' open='0'/>");
    assert_ok(tocsin_set_room(rig.engine, tocsin_on_sound(hum((tocsin_emitter){0})), "cell"));
    rig_run(SECOND / 2);
    assert_level(0, SECOND / 2, 0);
    assert_ok(tocsin_set_portal(rig.engine, "door", 1));
    assert_near(settled_level(), HEARD, 1e-4);
}

/* The door is 5 from the listener and 5 from the sound, and the straight line is 6. */
static void a_play_between_updates_goes_by_where_the_listener_now_is(void **state) {
    (void)state;
    rig_open("<room name='cave' box='-10 -2 -12 10 3 -2' reverb='none' wall_gain='0'/>"
             "<portal name='door' box='3.99 -0.01 -2 4.01 0.01 -2'/>"
             "<group name='far' delay_by='distance 0:0 10:1'><file>a</file></group>");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = *AT(0, 0, -6);
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    rig_update();
    listener.position = *AT(0, 0, 1);
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    PLAY("far", .position = AT(0, 0, -5));
    rig_run(2 * SECOND);
    assert_near((double)rig_event(TOCSIN_EVENT_START, 0)->frame, (double)SECOND, SECOND / 100.0);
}

static void wrong_calls_are_refused_and_change_nothing(void **state) {
    (void)state;
    rig_open("");
    assert_string_equal(tocsin_get_room_at(rig.engine, *AT(0, 0, 0)), "outside");
    assert_false(tocsin_get_portal(rig.engine, "door", NULL));
    rig_reload(CAVE DOOR);
    assert_int_equal(tocsin_set_portal(rig.engine, "dor", 0), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("there is no portal \"dor\"; did you mean \"door\"?");
    assert_int_equal(tocsin_set_portal(rig.engine, "door", NAN), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_set_portal(rig.engine, "door", 1.5F), TOCSIN_ERROR_ARGUMENT);
    rig_expect("openness");
    assert_near(openness(), 1, 0);
    assert_int_equal(tocsin_set_listener_room(rig.engine, 0, "cav"), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("did you mean \"cave\"?");
    assert_int_equal(tocsin_set_listener_room(rig.engine, 4, "cave"), TOCSIN_ERROR_ARGUMENT);
    assert_null(tocsin_get_listener_room(rig.engine, 1));
    const tocsin_target placeless = tocsin_on_sound(PLAY("a.wav"));
    assert_int_equal(tocsin_set_room(rig.engine, placeless, "cave"), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_set_room(rig.engine, tocsin_on_bus("sound"), "cave"), TOCSIN_ERROR_ARGUMENT);
    rig_expect("only an emitter");
    assert_null(tocsin_get_room(rig.engine, placeless));
    assert_ok(tocsin_set_room(rig.engine, tocsin_on_emitter((tocsin_emitter){0}), "cave"));
}

static void a_saved_state_holds_the_doors_and_the_rooms(void **state) {
    (void)state;
    rig_open(CAVE DOOR HUT);
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, -8));
    hum(emitter);
    const tocsin_emitter lodger = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    assert_ok(tocsin_set_room(rig.engine, tocsin_on_emitter(lodger), "hut"));
    assert_ok(tocsin_set_listener_room(rig.engine, 0, "outside"));
    settled_level();
    assert_ok(tocsin_set_portal(rig.engine, "door", 0.25F));
    rig_run(rig.frame + SECOND / 20);
    const rig_state saved = rig_save();
    const double level = settled_level();
    assert_true(level > 0 && level < HEARD * 0.9);

    rig_open(HUT CAVE DOOR);
    assert_ok(tocsin_set_portal(rig.engine, "flap", 0));
    assert_ok(tocsin_set_listener_room(rig.engine, 0, "hut"));
    rig_restore(saved);
    assert_near(openness(), 2.0 / 3, 1e-5);
    tocsin_reading flap;
    assert_true(tocsin_get_portal(rig.engine, "flap", &flap) && flap.value == 1);
    assert_string_equal(tocsin_get_room(rig.engine, tocsin_on_emitter(lodger)), "hut");
    assert_string_equal(tocsin_get_listener_room(rig.engine, 0), "outside");
    assert_near(settled_level(), level, 1e-6);
}

static void a_generated_level_is_a_source(void **state) {
    (void)state;
    rig_open("");
    hum((tocsin_emitter){0});
    tocsin_room_desc cave = tocsin_room_defaults();
    cave.name = "cave";
    cave.boxes = &(tocsin_turned_box){.corner = {-10, -2, -12}, .opposite = {10, 3, -2}};
    cave.box_count = 1;
    cave.reverb = "none";
    cave.wall_gain = 0;
    tocsin_level_desc level = tocsin_level_defaults();
    level.rooms = &cave;
    level.room_count = 1;
    assert_ok(tocsin_define_level(rig.engine, "floor", &level));
    assert_near(settled_level(), 0, 1e-6);
    assert_ok(tocsin_define(rig.engine, "doors", DOOR));
    assert_near(settled_level(), HEARD, 1e-4);
    assert_ok(tocsin_set_portal(rig.engine, "door", 0));
    assert_near(settled_level(), 0, 1e-6);
    assert_ok(tocsin_unload(rig.engine, "floor"));
    assert_ok(tocsin_unload(rig.engine, "doors"));
    assert_near(settled_level(), HEARD, 1e-4);
}

static void the_commands_know_rooms(void **state) {
    (void)state;
    const char *folder = make_folder(), *converted = make_folder();
    write_wav(folder, "drip.wav", 48000, 1, (const int16_t[]){1, 2, 3, 4}, 4);
    write_text(folder, "audio.xml",
               "<audio><group name='other'/><room name='cave' ambience='drip' turn='0'><box>-9 0 -9 9 3 -2</box></room>"
               "<portal name='door' box='0 0 -2.1 1 2 -1.9' open='0.5'/></audio>");
    assert_int_equal(RUN_TOCSIN("convert", folder, "-o", converted).status, 0);
    assert_string_equal(RUN_TOCSIN("list", converted, "--rooms", "--portals").out, "cave\ndoor\n");
    assert_contains(RUN_TOCSIN("explain", converted, "cave").out, "box -9 0 -9 9 3 -2");
    assert_contains(RUN_TOCSIN("explain", converted, "door").out, "0.5");
    const outcome checked = RUN_TOCSIN("check", converted);
    assert_int_equal(checked.status, 0);
    assert_null(strstr(checked.err, "drip"));
    assert_null(strstr(checked.err, "cave"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_slammed_door_is_smooth),
        RIG_TEST(a_door_that_is_set_before_it_is_heard_does_not_glide),
        RIG_TEST(the_game_s_openness_goes_over_the_written_one_by_name),
        RIG_TEST(the_game_may_say_who_is_in_which_room),
        RIG_TEST(a_play_at_a_point_is_in_its_room_from_its_first_sample),
        RIG_TEST(a_play_between_updates_goes_by_where_the_listener_now_is),
        RIG_TEST(wrong_calls_are_refused_and_change_nothing),
        RIG_TEST(a_saved_state_holds_the_doors_and_the_rooms),
        RIG_TEST(a_generated_level_is_a_source),
        RIG_TEST(the_commands_know_rooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
