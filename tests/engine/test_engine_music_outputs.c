/* Adaptive music on each output must sound as one file of the same music does. */
#include "support/rig.h"

#define END_FRAME INT64_C(72000)

static const char definitions[] =
    "<class name='m' parent='music' tempo='480' metre='2' entry='0.125' gain='0.5'/>"
    "<group name='calm' class='m' looping='yes' exit='0.625'><file>noise</file></group>"
    "<group name='rise' class='m' exit='0.375'><file>count</file></group>"
    "<group name='part' class='m' exit='0.375' stream='yes'><file>tone</file></group>"
    "<playlist name='war' class='m' looping='yes'><track play='part'/><track play='rise'/></playlist>"
    "<transition to='war' sync='bar' via='rise'/>";

static float *flat;

static double flat_sample(int64_t frame) {
    return flat[2 * frame];
}

static void open_on(tocsin_output output) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output;
    rig_open_with(desc, definitions);
}

static void play_the_score(void) {
    assert_ok(tocsin_play_music(rig.engine, "calm", NULL, NULL));
    rig_run(32000);
    assert_ok(tocsin_play_music(rig.engine, "war", NULL, NULL));
    rig_run(END_FRAME);
    assert_string_equal(rig_event(TOCSIN_EVENT_START, 2)->file, "tone.wav");
}

static void a_loop_a_segment_and_a_playlist_reach_every_speaker(void **state) {
    (void)state;
    open_on(TOCSIN_OUTPUT_STEREO);
    play_the_score();
    flat = rig_take();
    rig_write("flat.wav", 48000, END_FRAME, flat_sample);
    free(flat);
    for (tocsin_output output = 0; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        open_on(output);
        assert_ok(tocsin_play_music(rig.engine, "flat.wav", NULL, NULL));
        rig_run(END_FRAME);
        assert_true(rig_peak(0, END_FRAME) > 0.1);
        float *expected = rig_take();
        open_on(output);
        play_the_score();
        double worst = 0;
        for (int64_t frame = 0; frame < END_FRAME; frame++)
            for (uint32_t channel = 0; channel < rig.channels; channel++)
                worst = fmax(worst, fabs(rig_sample(frame, channel) - expected[frame * rig.channels + channel]));
        free(expected);
        assert_near(worst, 0, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(a_loop_a_segment_and_a_playlist_reach_every_speaker)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
