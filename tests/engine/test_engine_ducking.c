/* Which voices make a bus duck another. The lines are silent files, so the output is the music alone. */
#include "support/rig.h"

#define DUCKED (RIG_LEVEL / 4)
/* Either side of -60 dB. */
#define TOO_QUIET 0.0008F
#define LOUD_ENOUGH 0.00125F

static tocsin_emitter begin(void) {
    static const int16_t silence[2 * 4410];
    write_wav(rig_folder(), "wide.wav", 44100, 2, silence, 4410);
    rig_open("<bus name='narration'><duck bus='music' gain='0.25' attack='0.01' release='0.01'/></bus>"
             "<bus name='radio' parent='narration'/><parameter name='nerve' default='1' smoothing='0'/>"
             "<class name='line' bus='narration' looping='yes'/>"
             "<group name='line' class='line'><layer name='voice'><file>silence</file></layer></group>"
             "<group name='wide' class='line'><file>wide</file></group>"
             "<group name='shy' class='line' gain_by='nerve 0:0 1:1'><file>silence</file></group>");
    PLAY("level.wav", .properties = "bus=music looping=yes");
    return tocsin_emitter_create(rig.engine, *AT(0, 0, -1));
}

static void assert_settles_at(double level) {
    rig_run(rig.frame + 12000);
    assert_level(rig.frame - 2000, rig.frame, level);
}

static void a_line_a_kilometre_away_never_ducks(void **state) {
    (void)state;
    const char *const properties[] = {"", "stream=yes", "pitch=1.5", "bus=radio", "stream=yes pitch=0.7"};
    for (size_t i = 0; i < 2 * COUNT(properties); i++) {
        begin();
        PLAY(i % 2 ? "wide" : "line", .position = AT(0, 0, -1000), .gain = 0.07F, .properties = properties[i / 2]);
        rig_run(12000);
        assert_level(0, 12000, RIG_LEVEL);
    }
}

typedef enum way {
    BY_DISTANCE,
    BY_THE_CALL,
    BY_THE_GROUP,
    BY_THE_SOUND,
    BY_THE_LAYER,
    BY_THE_EMITTER,
    BY_A_CURVE,
    BY_OCCLUSION,
    WAYS
} way;

static void play_line_at(float gain, way how, tocsin_emitter emitter) {
    const char *properties = how == BY_THE_GROUP   ? text_of("gain=%f", gain)
                             : how == BY_OCCLUSION ? text_of("occluded_gain=%f", gain)
                                                   : NULL;
    const tocsin_sound line = PLAY(how == BY_A_CURVE ? "shy" : "line", .emitter = emitter,
                                   .gain = how == BY_THE_CALL ? gain : 1, .properties = properties);
    const tocsin_target targets[WAYS] = {[BY_THE_SOUND] = tocsin_on_sound(line),
                                         [BY_THE_LAYER] = tocsin_on_layer(line, "voice"),
                                         [BY_THE_EMITTER] = tocsin_on_emitter(emitter)};
    if (targets[how].id)
        assert_ok(tocsin_set_gain(rig.engine, targets[how], gain, 0, TOCSIN_NOW));
    else if (how == BY_DISTANCE)
        tocsin_emitter_move(rig.engine, emitter, *AT(0, 0, -1 / gain));
    else if (how == BY_A_CURVE)
        assert_ok(tocsin_set_parameter(rig.engine, emitter, "nerve", gain));
    else if (how == BY_OCCLUSION)
        assert_ok(tocsin_set_parameter(rig.engine, emitter, "occlusion", 1));
}

static void a_voice_ducks_only_above_minus_60_db_whatever_turned_it_down(void **state) {
    (void)state;
    for (int how = 0; how < WAYS; how++) {
        play_line_at(LOUD_ENOUGH, (way)how, begin());
        assert_settles_at(DUCKED);
        play_line_at(TOO_QUIET, (way)how, begin());
        assert_settles_at(RIG_LEVEL);
    }
}

static void the_duck_follows_a_speaker_who_leaves_and_returns(void **state) {
    (void)state;
    const tocsin_emitter speaker = begin();
    PLAY("line", .emitter = speaker);
    assert_settles_at(DUCKED);
    tocsin_emitter_move(rig.engine, speaker, *AT(0, 0, -5000));
    assert_settles_at(RIG_LEVEL);
    tocsin_emitter_move(rig.engine, speaker, *AT(0, 0, -10));
    assert_settles_at(DUCKED);
}

static void each_voice_counts_alone(void **state) {
    (void)state;
    begin();
    for (int i = 0; i < 10; i++)
        PLAY("line", .gain = TOO_QUIET);
    assert_settles_at(RIG_LEVEL);
    const tocsin_sound near = PLAY("line");
    assert_settles_at(DUCKED);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(near), true, TOCSIN_NOW));
    assert_settles_at(RIG_LEVEL);
}

static void a_far_line_that_min_gain_holds_up_ducks(void **state) {
    (void)state;
    begin();
    PLAY("line", .position = AT(0, 0, -1e7F), .properties = "min_gain=0.1");
    assert_settles_at(DUCKED);
}

static void the_level_of_the_buses_counts_only_when_it_is_off(void **state) {
    (void)state;
    begin();
    PLAY("line", .gain = 0.01F);
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("sound"), 0.01F, 0, TOCSIN_NOW));
    assert_settles_at(DUCKED);
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("sound"), 0, 0, TOCSIN_NOW));
    assert_settles_at(RIG_LEVEL);

    begin();
    PLAY("line", .gain = TOO_QUIET);
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("narration"), 10, 0, TOCSIN_NOW));
    assert_settles_at(RIG_LEVEL);
}

static void a_pushed_stream_goes_by_the_same_level(void **state) {
    (void)state;
    for (int is_near = 0; is_near < 2; is_near++) {
        begin();
        tocsin_stream_desc desc = tocsin_stream_defaults();
        desc.play.properties = "bus=narration";
        desc.play.position = AT(0, 0, is_near ? -10 : -5000);
        tocsin_sound chat = {0};
        assert_ok(tocsin_stream_open(rig.engine, &desc, &chat));
        static const float silence[2 * 24000];
        assert_int_equal(tocsin_stream_push(rig.engine, chat, silence, 24000), 24000);
        assert_settles_at(is_near ? DUCKED : RIG_LEVEL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_line_a_kilometre_away_never_ducks),
        RIG_TEST(a_voice_ducks_only_above_minus_60_db_whatever_turned_it_down),
        RIG_TEST(the_duck_follows_a_speaker_who_leaves_and_returns),
        RIG_TEST(each_voice_counts_alone),
        RIG_TEST(a_far_line_that_min_gain_holds_up_ducks),
        RIG_TEST(the_level_of_the_buses_counts_only_when_it_is_off),
        RIG_TEST(a_pushed_stream_goes_by_the_same_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
