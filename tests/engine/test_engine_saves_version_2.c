/* The state in saves/version_2.state. Never write that again once it is released: a new version gets a file of its own.
 */
#include "support/rig.h"

#define SECOND INT64_C(48000)
#define SAVED_FRAME 30496
#define LOOK_AHEAD_FRAMES 96
#define SETTLED_FRAMES 400

static const char definitions[] =
    "<class name='m' parent='music' tempo='480' metre='2' gain='0.3'/>"
    "<group name='calm' class='m' looping='yes' exit='0.75'><file>tone</file></group>"
    "<group name='rise' class='m' entry='0.125' exit='0.375'><file>count</file></group>"
    "<group name='part' class='m' entry='0.125' exit='0.625'><file>noise</file></group>"
    "<playlist name='war' class='m' looping='yes'><track play='part'/><track play='rise'/></playlist>"
    "<transition from='calm' to='war' sync='bar' via='rise'/><transition to='calm' sync='bar' start='last'/>"
    "<group name='gun' looping='yes' on_stop='finish' stop_sound='{tail}' gain='0.3'>"
    "  <layer every='0.08' first='0'><file>a</file></layer></group>"
    "<group name='river' looping='yes' offset='0.25' gain='0.3' pitch_by='flow 0:1 1:2'><file>count</file></group>"
    "<parameter name='flow' default='1'/>";

static void play_until_the_save(void) {
    assert_ok(tocsin_set_conditions(rig.engine, "tail=c"));
    assert_ok(tocsin_play_music(rig.engine, "calm", NULL, NULL));
    PLAY("river");
    const tocsin_sound gun = PLAY("gun");
    rig_run(16000);
    assert_ok(tocsin_play_music(rig.engine, "war", NULL, NULL));
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(gun), 0, 40000));
    rig_run(SAVED_FRAME - LOOK_AHEAD_FRAMES);
}

static void play_on(int64_t first_frame) {
    rig_run(first_frame + SECOND);
    assert_ok(tocsin_play_music(rig.engine, "calm", NULL, NULL));
    rig_run(first_frame + 2 * SECOND);
}

static void it_goes_on_as_the_game_that_saved_it_would(void **state) {
    (void)state;
    rig_open(definitions);
    play_until_the_save();
    size_t count = 0;
    if (getenv("TOCSIN_WRITE_STATE")) {
        const void *written = NULL;
        assert_ok(tocsin_save_state(rig.engine, &written, &count));
        write_bytes(".", getenv("TOCSIN_WRITE_STATE"), written, count);
    }
    play_on(SAVED_FRAME);
    float *expected = rig_take();

    char *data = read_file(TOCSIN_SOURCE_DIR "/tests/engine/saves/version_2.state", &count);
    rig_open(definitions);
    assert_ok(tocsin_restore_state(rig.engine, data, count));
    free(data);
    play_on(0);
    double worst = 0;
    for (int64_t frame = SETTLED_FRAMES; frame < rig.frame; frame++)
        worst = fmax(worst, fabs(rig_left(frame) - expected[2 * (SAVED_FRAME + frame)]));
    free(expected);
    assert_near(worst, 0, 1e-4);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(it_goes_on_as_the_game_that_saved_it_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
