/* Conditions that change while a group plays reach its later picks. */
#include "variants.h"

#define PLACES "<file>x</file><file when='place=in'>z</file><file when='place=cave'>y</file>"

static const char definitions[] =
    "<group name='echo'>" PLACES "</group>"
    "<group name='shots' class='v' looping='yes'><layer every='0.5'>" PLACES "</layer></group>"
    "<group name='nested' class='v' looping='yes'><layer every='0.5' play='echo'/></group>"
    "<group name='weather' class='v' looping='yes'><layer><file>quiet</file></layer>"
    "  <layer every='0.5' when='place!=in'><file>x</file></layer>"
    "  <layer every='0.5' when='place=in'><file>z</file></layer></group>"
    "<playlist name='list' class='v' looping='yes'>" PLACES "</playlist>"
    "<playlist name='album' class='v'><file>x</file><file>y</file><file>z</file><file>one</file></playlist>"
    "<playlist name='blend' class='v' looping='yes' crossfade='0.1'>"
    "  <file>one</file><file when='place=in'>quiet</file></playlist>"
    "<group name='gun' class='v' looping='yes' stop_sound='echo'><file>quiet</file></group>"
    "<actor name='troll' conditions='place=cave'><on action='fire' play='shots'/></actor>";

static tocsin_emitter emitter;

static tocsin_sound begin(const char *name, const char *conditions) {
    variant_open(definitions);
    emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    return name ? PLAY(name, .emitter = emitter, .conditions = conditions) : (tocsin_sound){0};
}

/* Runs to `frame`, and sets them there. */
static void set(int64_t frame, bool on_emitter, const char *conditions) {
    rig_run(frame);
    assert_ok(on_emitter ? tocsin_emitter_set_conditions(rig.engine, emitter, conditions)
                         : tocsin_set_conditions(rig.engine, conditions));
}

/* The first trigger is at 0.5 s, and each change comes 0.4 s before the next. */
static void go_in_and_out(bool on_emitter) {
    set(SECOND * 6 / 10, on_emitter, "place=in");
    set(SECOND * 16 / 10, on_emitter, "place=");
    rig_run(SECOND * 22 / 10);
}

static void an_intermittent_layer_picks_its_files_by_the_new_conditions(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        begin(i / 2 ? "nested" : "shots", NULL);
        go_in_and_out(i % 2);
        assert_string_equal(rig_started(), "xzzx");
        assert_heard(SECOND, SECOND + 4800, RIG_C);
    }
}

static void an_intermittent_layer_comes_and_goes_by_its_own_terms(void **state) {
    (void)state;
    for (int on_emitter = 0; on_emitter < 2; on_emitter++) {
        begin("weather", NULL);
        set(SECOND * 6 / 10, on_emitter, "place=in");
        rig_run(SECOND * 16 / 10);
        assert_string_equal(rig_started(), "qxzz");
        set(rig.frame, on_emitter, "place=out");
        rig_run(SECOND * 22 / 10);
        assert_string_equal(rig_started(), "qxzzx");
    }
}

static void the_conditions_of_the_call_go_over_later_ones(void **state) {
    (void)state;
    for (int on_emitter = 0; on_emitter < 2; on_emitter++) {
        begin("shots", "place=cave");
        go_in_and_out(on_emitter);
        assert_string_equal(rig_started(), "yyyy");

        begin("shots", "weather=rain");
        go_in_and_out(on_emitter);
        assert_string_equal(rig_started(), "xzzx");
    }
}

static void the_emitter_goes_over_the_engine_and_other_emitters_do_not_count(void **state) {
    (void)state;
    begin("shots", NULL);
    assert_ok(tocsin_emitter_set_conditions(rig.engine, tocsin_emitter_create(rig.engine, *AT(0, 0, 0)), "place=in"));
    set(SECOND * 6 / 10, true, "place=cave");
    set(SECOND * 11 / 10, false, "place=in");
    set(SECOND * 16 / 10, true, "place=");
    rig_run(SECOND * 22 / 10);
    assert_string_equal(rig_started(), "xyyz");
}

static void the_conditions_of_an_actor_stay_under_later_ones(void **state) {
    (void)state;
    begin(NULL, NULL);
    tocsin_play_action(rig.engine, "troll", "fire", NULL);
    go_in_and_out(false);
    assert_string_equal(rig_started(), "yzzy");
}

static void a_playlist_picks_again_the_file_that_it_had_lined_up(void **state) {
    (void)state;
    for (int on_emitter = 0; on_emitter < 2; on_emitter++) {
        begin("list", NULL);
        set(10000, on_emitter, "place=in");
        set(20000, on_emitter, "place=cave");
        rig_run(28000);
        assert_string_equal(rig_started(), "xxxzzy");
        for (size_t i = 0; i < 6; i++)
            assert_frame(rig_event(TOCSIN_EVENT_START, i)->frame, (int64_t)i * 4800);
        assert_heard(9600, 14400, RIG_A);
        assert_heard(14400, 19200, RIG_C);
        assert_heard(24000, 28000, RIG_B);
    }
}

static void a_paused_playlist_and_one_that_crossfades_pick_again_too(void **state) {
    (void)state;
    const tocsin_sound list = begin("list", NULL);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(list), true, 6000));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(list), false, 16000));
    set(10000, false, "place=in");
    rig_run(22000);
    assert_string_equal(rig_started(), "xxz");
    assert_frame(start_frame("z.wav", 0), 19600);

    begin("blend", NULL);
    rig_run(SECOND);
    const int64_t join_frame = start_frame("one.wav", 1);
    begin("blend", NULL);
    set(SECOND / 2, false, "place=in");
    rig_run(SECOND + 2000);
    assert_string_equal(rig_started(), "oq");
    assert_frame(start_frame("quiet.wav", 0), join_frame);
    assert_heard(SECOND, rig.frame, 0);
}

static void a_playlist_keeps_its_order_through_changes_that_do_not_concern_it(void **state) {
    (void)state;
    const tocsin_sound album = begin("album", NULL);
    for (int i = 1; i < 8; i++)
        set(i * INT64_C(2000), i % 2, text_of("hour=%d", i));
    rig_run(SECOND + 16000);
    assert_string_equal(rig_started(), "xyzo");
    assert_frame(end_of(album)->frame, SECOND + 14400);
    assert_int_equal(rig_events(TOCSIN_EVENT_DROP), 0);
}

typedef enum way_to_stop {
    AT_ONCE,
    AT_A_FRAME,
    AT_THE_BAR,
    WITH_THE_EMITTER,
    WAYS_TO_STOP
} way_to_stop;

static void stop(tocsin_sound sound, way_to_stop way) {
    if (way == AT_THE_BAR)
        assert_ok(tocsin_stop_when(rig.engine, sound, (tocsin_when){.sync = TOCSIN_SYNC_BAR}, 0));
    else if (way == WITH_THE_EMITTER)
        tocsin_emitter_destroy(rig.engine, emitter);
    else
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, way == AT_ONCE ? TOCSIN_NOW : BAR_FRAMES));
}

static void a_stop_sound_goes_by_the_conditions_at_the_stop(void **state) {
    (void)state;
    for (int i = 0; i < 4 * WAYS_TO_STOP; i++) {
        const bool has_own = i / 2 % 2;
        const tocsin_sound gun = begin("gun", has_own ? "place=cave" : NULL);
        set(1000, i % 2, "place=in");
        stop(gun, (way_to_stop)(i / 4));
        rig_run(24000);
        assert_string_equal(rig_started(), has_own ? "qy" : "qz");
    }
}

static void a_stop_sound_that_waits_follows_a_change_that_comes_before_it(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const tocsin_sound gun = begin("gun", NULL);
        rig_run(1000);
        stop(gun, i / 2 ? AT_THE_BAR : AT_A_FRAME);
        set(3000, i % 2, "place=in");
        rig_run(24000);
        assert_string_equal(rig_started(), "qz");
        assert_frame(start_frame("z.wav", 0), BAR_FRAMES);
    }
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_intermittent_layer_picks_its_files_by_the_new_conditions),
        RIG_TEST(an_intermittent_layer_comes_and_goes_by_its_own_terms),
        RIG_TEST(the_conditions_of_the_call_go_over_later_ones),
        RIG_TEST(the_emitter_goes_over_the_engine_and_other_emitters_do_not_count),
        RIG_TEST(the_conditions_of_an_actor_stay_under_later_ones),
        RIG_TEST(a_playlist_picks_again_the_file_that_it_had_lined_up),
        RIG_TEST(a_paused_playlist_and_one_that_crossfades_pick_again_too),
        RIG_TEST(a_playlist_keeps_its_order_through_changes_that_do_not_concern_it),
        RIG_TEST(a_stop_sound_goes_by_the_conditions_at_the_stop),
        RIG_TEST(a_stop_sound_that_waits_follows_a_change_that_comes_before_it),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
