/* `offset`, and sentences, on every path of a voice. */
#include "variants.h"

#define PART_FRAMES INT64_C(4800)

/* ramp.wav rises from 0 to RIG_LEVEL in a second, so a sample tells the place. `attributes` go on the group `g`, and
 * times in the file are stretched as the variant's files are. */
static void open_ramp(const char *attributes, double offset_seconds, const char *body) {
    variant_write("ramp.wav", SECOND, 0, RIG_LEVEL);
    variant_open(text_of("<group name='g' class='v' offset='%g' %s>%s</group>", offset_seconds * variant.pitch,
                         attributes, body));
}

static void assert_place(int64_t frame, double seconds) {
    assert_near(rig_left(frame), variant.is_virtual ? 0 : seconds * RIG_LEVEL, 1e-4);
}

#define RAMP "<file>ramp</file>"

static void it_starts_there_from_its_trim_and_a_loop_still_goes_back_to_its_start(void **state) {
    (void)state;
    open_ramp(text_of("trim_start='%g' looping='yes'", 0.2 * variant.pitch), 0.3, RAMP);
    const tocsin_sound sound = PLAY("g");
    rig_run(SECOND);
    assert_frame(start_frame("ramp.wav", 0), 0);
    assert_true(rig_step(0, 1000) < RIG_LEVEL / 200);
    assert_place(4800, 0.6);
    assert_place(28800, 0.3);
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, sound, &position));
    assert_near(position.seconds / variant.pitch, 0.5, 1e-3);
}

static void past_the_end_a_loop_wraps_and_any_other_file_is_dropped(void **state) {
    (void)state;
    open_ramp("looping='yes'", 7.25, RAMP);
    PLAY("g");
    PLAY("g", .properties = "looping=no");
    rig_run(SECOND);
    assert_place(4800, 0.35);
    assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 1);
}

static void it_waits_for_a_delay_a_frame_a_start_sound_or_the_track_before(void **state) {
    (void)state;
    static const struct {
        const char *attributes;
        int64_t frame;
    } cases[] = {{"delay='0.1'", 0}, {"", PART_FRAMES}, {"start_sound='x.wav'", 0}};
    for (size_t i = 0; i <= COUNT(cases); i++) {
        if (i < COUNT(cases))
            open_ramp(cases[i].attributes, 0.5, RAMP);
        else
            variant_open(text_of("<playlist name='g' class='v' bus='effects'><file>x</file>"
                                 "<file offset='%g'>ramp</file></playlist>",
                                 0.5 * variant.pitch));
        const tocsin_sound sound = PLAY("g", .frame = i < COUNT(cases) ? cases[i].frame : 0);
        rig_run(SECOND);
        assert_heard(0, PART_FRAMES - SHORTEST_FADE_FRAMES, i < 2 ? 0 : RIG_A);
        assert_frame(start_frame("ramp.wav", 0), PART_FRAMES);
        assert_place(2 * PART_FRAMES, 0.6);
        assert_frame(end_of(sound)->frame, PART_FRAMES + SECOND / 2);
        assert_int_equal(rig_events(TOCSIN_EVENT_LATE) + rig_events(TOCSIN_EVENT_STARVED), 0);
    }
}

static void a_seek_or_the_offset_of_a_call_goes_over_it_and_keeps_the_layers_apart(void **state) {
    (void)state;
    for (int seeks = 0; seeks < 2; seeks++) {
        open_ramp("", 0.4, text_of("<layer>" RAMP "</layer><layer offset='%g'>" RAMP "</layer>", 0.6 * variant.pitch));
        const tocsin_sound sound = PLAY("g", .offset_seconds = seeks ? 0 : 0.1 * variant.pitch);
        if (seeks) {
            run_until_now_is(PART_FRAMES);
            assert_place(PART_FRAMES / 2, 0.45 + 0.65);
            assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0.2 * variant.pitch, TOCSIN_NOW));
        }
        rig_run(SECOND);
        assert_place(2 * PART_FRAMES, 0.3 + 0.5);
    }
}

static void stems_stay_together_and_each_play_or_trigger_draws_afresh(void **state) {
    (void)state;
    variant_write("ramp.wav", SECOND, 0, RIG_LEVEL);
    variant_write("fall.wav", SECOND, RIG_LEVEL, 0);
    const char *const format = "<group name='fall'><file>fall</file></group>"
                               "<group name='stems' class='v' offset='0..0.7' looping='yes' %s>"
                               "<layer>" RAMP "</layer>%s</group>";
    variant_open(text_of(format, "", ""));
    const tocsin_sound sounds[] = {PLAY("stems"), PLAY("stems")};
    rig_run(PART_FRAMES);
    tocsin_position positions[2];
    for (size_t i = 0; i < 2; i++)
        assert_true(tocsin_get_position(rig.engine, sounds[i], &positions[i]));
    assert_true(fabs(positions[0].seconds - positions[1].seconds) > 0.001);

    variant_open(text_of(format, "every='2' first='0'", "<layer play='fall'/>"));
    PLAY("stems");
    rig_run(5 * SECOND);
    for (int64_t frame = 0; frame < 5 * SECOND; frame += 2 * SECOND)
        assert_heard(frame + 1000, frame + PART_FRAMES, RIG_LEVEL);
    size_t counts[2] = {0};
    for (int64_t frame = 0; frame < 4 * SECOND; frame++)
        counts[frame / (2 * SECOND)] += rig_left(frame) != 0;
    assert_true(variant.is_virtual || counts[0] != counts[1]);
}

static void a_stem_that_a_reload_adds_after_a_restore_joins_the_others(void **state) {
    (void)state;
    const char *const format = "<group name='g' looping='yes' offset='0.1..0.9' stream='%s'>"
                               "<layer><file>noise</file></layer>%s</group>";
    const char *const stream = variant.is_streamed ? "yes" : "no";
    rig_open(text_of(format, stream, ""));
    PLAY("g");
    rig_run(PART_FRAMES);
    rig_restore(rig_save());
    rig_run(2 * PART_FRAMES);
    rig_reload(text_of(format, stream, "<layer><file>inverse</file></layer>"));
    rig_run(SECOND);
    assert_true(rig_peak(0, PART_FRAMES) > 0.01);
    assert_level(3 * PART_FRAMES, SECOND, 0);
}

static void a_play_that_finishes_from_an_offset_ends_with_its_file(void **state) {
    (void)state;
    for (int is_led = 0; is_led < 2; is_led++) {
        open_ramp(text_of("looping='yes' on_stop='finish' %s", is_led ? "start_sound='x.wav'" : ""), 3.5, RAMP);
        const tocsin_sound sound = PLAY("g");
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        rig_run(2 * SECOND);
        assert_frame(end_of(sound)->frame, is_led ? PART_FRAMES : SECOND / 2);
    }
}

/* ---- Sentences ---- */

static void open_sentences(void) {
    variant_open("<class name='said' parent='v' bus='effects'/>"
                 "<playlist name='files' class='said'><file>{first}<caption>one</caption></file>"
                 "  <file when='pace=slow'>quiet</file><file>y<caption>two</caption></file>"
                 "  <file when='pace=quick'>{last}<caption>three</caption></file></playlist>"
                 "<group name='opening'><file>{first}<caption>one</caption></file></group>"
                 "<group name='closing'><file when='pace=slow'>quiet</file>"
                 "  <file when='pace=quick'>z<caption>three</caption></file></group>"
                 "<group name='middle'><file>y<caption>two</caption></file></group>"
                 "<playlist name='tracks' class='said'><track play='opening'/><track play='middle'/>"
                 "  <track play='closing'/></playlist>");
}

static void the_parts_of_a_sentence_follow_one_another_with_no_update_between(void **state) {
    (void)state;
    for (int has_tracks = 0; has_tracks < 2; has_tracks++) {
        open_sentences();
        rig.update_frames = SECOND;
        PLAY(has_tracks ? "tracks" : "files", .conditions = "first=x last=z pace=quick");
        rig_run(SECOND);
        assert_string_equal(rig_started(), "xyz");
        assert_heard(0, PART_FRAMES, RIG_A);
        assert_heard(PART_FRAMES, 2 * PART_FRAMES, RIG_B);
        assert_heard(2 * PART_FRAMES, 3 * PART_FRAMES, RIG_C);
        assert_frame(start_frame("z.wav", 0), 2 * PART_FRAMES);
    }
}

static void a_part_that_comes_or_goes_meanwhile_leaves_the_rest_alone(void **state) {
    (void)state;
    for (int comes = 0; comes < 2; comes++) {
        variant_open("<playlist name='s' class='v'><file "
                     "when='long=yes'>x</file><file>{middle}</file><file>z</file></playlist>");
        assert_ok(tocsin_set_conditions(rig.engine, comes ? "middle=y" : "middle=y long=yes"));
        PLAY("s");
        rig_run((2 - comes) * PART_FRAMES - PART_FRAMES / 2);
        assert_ok(tocsin_set_conditions(rig.engine, comes ? "long=yes" : "long="));
        rig_run(SECOND);
        assert_string_equal(rig_started(), comes ? "yz" : "xyz");
    }
}

static void each_part_has_its_captions_and_a_missing_one_is_passed_over(void **state) {
    (void)state;
    open_sentences();
    PLAY("files", .conditions = "first=nobody last=z pace=quick");
    rig_run(SECOND);
    rig_expect("there is no file \"nobody\" for \"{first}\"");
    assert_string_equal(rig_started(), "yz");
    assert_int_equal(rig_events(TOCSIN_EVENT_CAPTION), 2);
    assert_string_equal(rig_event(TOCSIN_EVENT_CAPTION, 1)->text, "three");
    assert_frame(rig_event(TOCSIN_EVENT_CAPTION, 1)->frame, PART_FRAMES);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_starts_there_from_its_trim_and_a_loop_still_goes_back_to_its_start),
        RIG_TEST(past_the_end_a_loop_wraps_and_any_other_file_is_dropped),
        RIG_TEST(it_waits_for_a_delay_a_frame_a_start_sound_or_the_track_before),
        RIG_TEST(a_seek_or_the_offset_of_a_call_goes_over_it_and_keeps_the_layers_apart),
        RIG_TEST(stems_stay_together_and_each_play_or_trigger_draws_afresh),
        RIG_TEST(a_stem_that_a_reload_adds_after_a_restore_joins_the_others),
        RIG_TEST(the_parts_of_a_sentence_follow_one_another_with_no_update_between),
        RIG_TEST(a_part_that_comes_or_goes_meanwhile_leaves_the_rest_alone),
        RIG_TEST(each_part_has_its_captions_and_a_missing_one_is_passed_over),
        RIG_TEST(a_play_that_finishes_from_an_offset_ends_with_its_file),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
