/* What is said of music's definitions: their mistakes, the warnings of `check`, and their lengths. */
#include "support/rig.h"

#include "tocsin/bank.h"

static const char states[] = "<group name='calm' looping='yes' tempo='240'><file>level</file></group>"
                             "<group name='war' looping='yes' tempo='240'><file>tone</file></group>"
                             "<group name='free'><file>noise</file></group>";

/* What it says besides the rig's unused files. */
static int count_warnings(const char *xml) {
    rig_open(text_of("%s%s", states, xml));
    assert_ok(tocsin_bank_check(&tocsin_get_desc(rig.engine)->context, tocsin_get_bank(rig.engine), NULL, NULL));
    int count = rig.watched.warnings;
    for (const char *at = rig.watched.text; (at = strstr(at, "is unused")); at++)
        count--;
    return count;
}

static void check_finds_what_will_not_line_up(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<transition from='calm' to='war'/>", "the state \"war\" has no way out"},
        {"<transition to='war'/>", "the state \"war\" has no way out"},
        {"<transition from='free' sync='bar'/>", "\"free\" has no `tempo`"},
        {"<group name='g' tempo='240' entry='0.1' exit='0.9'><file>level</file></group>",
         "the exit of \"level.wav\" is off the beat; the nearest is at 0.85"},
        {"<group name='g' tempo='240' exit='0.75'><file>level <tempo at='0.5' bpm='200'/></file></group>",
         "off the beat; the nearest is at 0.8"},
        {"<playlist name='p' tempo='240'><track play='g'/></playlist><group name='g' "
         "exit='0.9'><file>level</file></group>",
         "is off the beat"},
        {"<transition from='calm' cue='chorus'/>", "no music has a cue \"chorus\""},
        {"<group name='g' tempo='240'><file>level <tempo at='20' bpm='90'/></file></group>", "past the end of"},
        {"<group name='g'><file>level <tempo at='0.5' bpm='90'/><tempo at='24000f' bpm='80'/></file></group>",
         "at one place"},
        {"<group name='g'><file>level <tempo at='0.5' metre='3'/></file></group>", "before there is any tempo"},
        {"<playlist name='p' tempo='240'><track play='level.wav' exit='0.9'/></playlist>", "is off the beat"},
        {"<group name='g'><layer><file exit='0.5'>level</file></layer><layer><file>level</file></layer></group>",
         "will come apart"},
        {"<group name='g' exit='2'><file>level</file></group>", "exit is past the end"},
        {"<group name='g' entry='0.5' exit='0.5'><file>level</file></group>", "exit is not after entry"},
        {"<group name='g' entry='0.1' trim_start='0.2'><file>level</file></group>", "entry lies outside"},
        {"<group name='g' looping='yes' exit='0.1'><file>level</file></group>", "too long to overlap"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(count_warnings(cases[i][0]), 1);
        rig_expect(cases[i][1]);
    }
    assert_int_equal(
        count_warnings("<transition from='calm' to='war' sync='bar'/><transition to='calm'/>"
                       "<transition from='calm' to='none'/>"
                       "<group name='g' tempo='130' entry='4800f' exit='0.562'><file>level</file></group>"),
        0);
    rig_expect("is unused");
}

static void a_mistake_has_its_line_and_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<transition from='clam' to='war'/>", "did you mean \"calm\""},
        {"<transition from='calm' to='peace'/>", "\"peace\""},
        {"<transition from='calm' via='nothing'/>", "\"nothing\""},
        {"<transition via='p'/><playlist name='p'><file>level</file></playlist>", "a segment must be one group"},
        {"<transition from=''/>", "from is empty"},
        {"<transition sync='bars'/>", "sync"},
        {"<transition sync='bar' cue='1'/>", "`cue` needs sync=\"cue\""},
        {"<transition to='war'/><transition from='*' to='WAR'/>", "\"* -> WAR\" is already defined"},
        {"<playlist name='p'><track/></playlist>", "<track> needs `play`"},
        {"<playlist name='p'><track play='p'/></playlist>", "in a cycle"},
        {"<group name='g'><file>a <tempo bpm='90'/></file></group>", "<tempo> needs `at`"},
        {"<group name='g'><file>a <tempo at='1'/></file></group>", "<tempo> needs `bpm` or `metre`"},
        {"<group name='g' entry='soon'/>", "entry"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open(states);
        assert_int_equal(tocsin_define(rig.engine, "mod", text_of("<audio>\n\n%s</audio>", cases[i][0])),
                         TOCSIN_ERROR_DATA);
        assert_contains(rig.watched.text, "audio.xml:3:");
        rig_expect(cases[i][1]);
        assert_ok(tocsin_play_music(rig.engine, "calm", NULL, NULL));
        assert_ok(tocsin_play_music(rig.engine, "war", NULL, NULL));
        rig_run(2000);
    }
}

static void a_later_source_replaces_the_rule_for_a_pair(void **state) {
    (void)state;
    rig_open(text_of("%s<transition from='calm' to='war' sync='bar'/>", states));
    assert_ok(tocsin_define(rig.engine, "mod", "<transition from='Calm' to='war' sync='beat'/>"));
    assert_ok(tocsin_play_music(rig.engine, "calm", NULL, NULL));
    rig_run(1000);
    assert_ok(tocsin_play_music(rig.engine, "war", NULL, NULL));
    rig_run(13000);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 1)->frame, 12000);
}

static void a_playlist_lasts_from_its_first_pickup_to_its_last_tail(void **state) {
    (void)state;
    rig_open("<group name='part' entry='0.25' exit='0.75'><file>level</file></group>"
             "<playlist name='p'><track play='part' loops='2'/><file entry='0.1' exit='0.6'>tone</file></playlist>");
    tocsin_length length;
    assert_true(tocsin_get_length(rig.engine, "p", &length));
    assert_near(length.seconds, 0.25 + 1 + 0.5 + 0.4, 1e-9);
    PLAY("p");
    rig_run(110000);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, llround(length.seconds * 48000));
}

static void a_list_whose_tracks_all_fail_comes_to_an_end(void **state) {
    (void)state;
    write_text(rig_folder(), "broken.wav", "not audio");
    rig_open("<group name='bad'><file>broken</file></group><group name='none'><file when='a=b'>a</file></group>"
             "<playlist name='p' looping='yes'><track play='bad'/><track play='none'/></playlist>");
    const tocsin_sound sound = PLAY("p");
    rig_run(24000);
    assert_false(tocsin_is_playing(rig.engine, sound));
    rig_expect("broken.wav");
}

static void a_track_that_fails_is_passed_over(void **state) {
    (void)state;
    write_text(rig_folder(), "broken.wav", "not audio");
    rig_open("<group name='bad'><file>broken</file></group><playlist name='p' looping='yes'>"
             "<track play='a.wav'/><track play='bad'/><track play='c.wav'/></playlist>");
    PLAY("p");
    rig_run(96000);
    for (int64_t track = 0; track < 20; track++)
        assert_level(track * 4800, (track + 1) * 4800, track % 2 ? RIG_C : RIG_A);
    rig_expect("broken.wav");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(check_finds_what_will_not_line_up),
        RIG_TEST(a_mistake_has_its_line_and_its_cause),
        RIG_TEST(a_later_source_replaces_the_rule_for_a_pair),
        RIG_TEST(a_playlist_lasts_from_its_first_pickup_to_its_last_tail),
        RIG_TEST(a_list_whose_tracks_all_fail_comes_to_an_end),
        RIG_TEST(a_track_that_fails_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
