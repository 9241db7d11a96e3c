/* The verbs save and restore: within a scene, and from one run to another through a recording's pack. */
#include "stage.h"
#include "tocsin/load.h"
#include "tocsin/scene.h"
#include "tocsin/state.h"

#define LOOK_AHEAD_FRAMES 96

static void a_restore_brings_back_the_sounds_and_what_their_names_stand_for(void **state) {
    (void)state;
    const take it = render("play ramp as line\n0.1 save here\n0.15 stop line\n0.15 play hum as line\n"
                           "0.3 restore here\n0.4 stop line\n0.5 end");
    assert_near(left_at(it, 12000), 0.25, 1e-6);
    for (size_t frame = 15000; frame < 19000; frame++)
        assert_near(left_at(it, frame) * 32768, (double)(frame - 9600), 0.01);
    assert_near(left_at(it, 20000), 0, 0);
}

static void an_emitter_that_was_destroyed_since_can_be_moved_again(void **state) {
    (void)state;
    const take it = render("emitter e -1 0 0\nplay hum on e\n0.1 save here\n0.2 destroy e\n"
                           "0.3 restore here\n0.4 emitter e 1 0 0\n0.5 end");
    assert_near(left_at(it, 13000), 0, 0);
    assert_true(left_at(it, 4000) > 0.1);
    assert_near(left_at(it, 18000), left_at(it, 4000), 1e-6);
    assert_near(right_at(it, 23000), left_at(it, 4000), 1e-6);
}

static void a_name_that_has_not_been_saved_is_refused(void **state) {
    (void)state;
    const take it = RENDER("0.1 restore here\n0.2 save here", NULL);
    assert_int_not_equal(it.status, 0);
    assert_contains(it.err, "no state is called \"here\"");
}

static void a_state_from_one_run_is_restored_from_a_file_in_another(void **state) {
    (void)state;
    static float samples[2 * 4800];
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = false;
    tocsin_engine *first = NULL, *second = NULL;
    assert_int_equal(tocsin_create(&desc, &first), TOCSIN_OK);
    assert_int_equal(tocsin_load(first, "sounds"), TOCSIN_OK);
    tocsin_play(first, "ramp", NULL);
    tocsin_update(first);
    tocsin_render(first, samples, 4800 - LOOK_AHEAD_FRAMES);
    const void *data = NULL;
    size_t bytes = 0;
    assert_int_equal(tocsin_save_state(first, &data, &bytes), TOCSIN_OK);

    assert_int_equal(tocsin_create_recording(&desc, "loaded.scene", &second), TOCSIN_OK);
    assert_int_equal(tocsin_load(second, "sounds"), TOCSIN_OK);
    assert_int_equal(tocsin_restore_state(second, data, bytes), TOCSIN_OK);
    tocsin_destroy(first);
    tocsin_update(second);
    tocsin_render(second, samples, 4800);
    tocsin_destroy(second);

    assert_int_equal(RUN_TOCSIN("render", "loaded.scene", "-o", "loaded.wav").status, 0);
    take it = read_take("loaded.wav");
    assert_true(it.frames >= 4800);
    it.frames = 4800;
    assert_same_samples((take){.channels = 2, .frames = 4800, .samples = samples}, it);
    assert_near(left_at(it, 1000) * 32768, 5800, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_brings_back_the_sounds_and_what_their_names_stand_for),
        cmocka_unit_test(an_emitter_that_was_destroyed_since_can_be_moved_again),
        cmocka_unit_test(a_name_that_has_not_been_saved_is_refused),
        cmocka_unit_test(a_state_from_one_run_is_restored_from_a_file_in_another),
    };
    return cmocka_run_group_tests(tests, enter_stage, NULL);
}
