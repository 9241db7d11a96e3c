/* Swapping the bank under sounds that play, and live reload. */
#include "support/rig.h"

#include <unistd.h>

#define HUM(attributes, file) "<group name='hum' looping='yes' " attributes "><file>" file "</file></group>"

static void save(const char *name, const char *xml) {
    write_text(rig_folder(), name, text_of("<audio version='1'>\n%s</audio>", xml));
}

static void open_live(bool threads, const char *xml) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = threads;
    rig_open_with(desc, xml);
    assert_ok(tocsin_set_live_reload(rig.engine, true));
}

/* Renders as a device would, until the output has that level or something has been reported. */
static void wait_for(double level) {
    for (int tries = 0; tries < 4000 && !*rig.watched.text; tries++) {
        rig_run(rig.frame + 240);
        if (fabs(rig_left(rig.frame - 1) - level) < 1e-6 && rig_step(rig.frame - 240, rig.frame) == 0)
            return;
        usleep(5000);
    }
    assert_true(*rig.watched.text);
}

static double at_b(int64_t frame) {
    (void)frame;
    return RIG_B;
}

static double at_c(int64_t frame) {
    (void)frame;
    return RIG_C;
}

static void a_playing_sound_keeps_its_handle_its_place_and_its_draw(void **state) {
    (void)state;
    rig_open("<group name='g' gain='0.5..1'><file>count</file></group>");
    const tocsin_sound sound = PLAY("g");
    rig_run(4000);
    const double drawn = rig_event(TOCSIN_EVENT_START, 0)->gain;
    rig_reload("<bus name='new'/><group name='g' gain='0.25..0.5' bus='new'><file>count</file></group>");
    rig_run(9000);
    assert_near(rig_left(8000), drawn / 2 * 8001 / 32768, 1e-6);
    assert_true(tocsin_is_playing(rig.engine, sound));
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
    assert_true(rig_step(0, 9000) < 1e-3);
}

static void a_sound_whose_group_is_gone_fades_out(void **state) {
    (void)state;
    rig_open(HUM("", "level"));
    PLAY("hum");
    rig_run(4000);
    rig_reload("");
    rig_run(6000);
    assert_level(4400, 6000, 0);
    assert_true(rig_step(0, 6000) < RIG_LEVEL / 200);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_UNLOADED);
}

static void a_saved_definition_is_heard_with_no_click(void **state) {
    (void)state;
    for (int threads = 0; threads < 2; threads++) {
        open_live(threads, HUM("", "level"));
        PLAY("hum");
        wait_for(RIG_LEVEL);
        const int64_t first = rig.frame - 1;
        save("audio.xml", HUM("gain='0.5'", "level"));
        wait_for(RIG_LEVEL / 2);
        /* As an editor does that saves by renaming. */
        save("audio.xml.new", HUM("gain='0.25'", "level"));
        assert_int_equal(rename(text_of("%s/audio.xml.new", rig_folder()), text_of("%s/audio.xml", rig_folder())), 0);
        wait_for(RIG_LEVEL / 4);
        assert_true(rig_step(first, rig.frame) < RIG_LEVEL / 400);
    }
}

static void a_saved_audio_file_is_heard_but_not_while_it_is_half_written(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        rig_write("take.wav", 48000, 48000, at_b);
        open_live(false, HUM("", "take"));
        PLAY("hum", .properties = text_of("stream=%d", streamed));
        wait_for(RIG_B);
        write_text(rig_folder(), "take.wav", "RIFF");
        wait_for(-1);
        rig_expect("take.wav: error: ");
        rig_run(rig.frame + 96000);
        rig_write("take.wav", 48000, 48000, at_c);
        wait_for(RIG_C);
        assert_true(rig_step(0, rig.frame) < RIG_C / 200);
    }
}

static void a_save_with_a_mistake_keeps_the_last_good_bank_and_names_the_line(void **state) {
    (void)state;
    const char *mistakes[] = {HUM("gian='0.5'", "level"), HUM("gain='0.5' class='nothing'", "level"), "<group"};
    open_live(true, HUM("", "level"));
    PLAY("hum");
    wait_for(RIG_LEVEL);
    const int64_t first = rig.frame;
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        save("audio.xml", mistakes[i]);
        wait_for(-1);
        assert_int_equal(rig.watched.errors, 1);
        rig_expect("audio.xml:2:");
    }
    write_text(rig_folder(), "audio.xml", "<audi>" HUM("", "level") "</audi>");
    wait_for(-1);
    rig_expect("saved with a mistake");
    write_text(rig_folder(), "audio.xml", "");
    wait_for(-1);
    rig_expect("audio.xml: error: it is empty");
    rig_run(rig.frame + 2000);
    assert_level(first, rig.frame, RIG_LEVEL);
    save("audio.xml", HUM("gain='0.5'", "level"));
    wait_for(RIG_LEVEL / 2);
}

static void an_old_mistake_does_not_hold_up_a_save(void **state) {
    (void)state;
    open_live(false, "");
    save("audio.xml", "<group name='other' gian='1'><file>gone</file></group>" HUM("", "level"));
    assert_int_equal(tocsin_load(rig.engine, rig_folder()), TOCSIN_ERROR_DATA);
    rig_expect("gian");
    PLAY("hum");
    save("audio.xml", HUM("gain='0.5'", "level") "\n<group name='other' gian='1'><file>gone</file></group>");
    wait_for(RIG_LEVEL / 2);
}

static void a_source_that_is_away_for_a_while_is_reported_once(void **state) {
    (void)state;
    open_live(false, HUM("", "level"));
    PLAY("hum");
    wait_for(RIG_LEVEL);
    char away[512];
    snprintf(away, sizeof away, "%s/away", make_folder());
    assert_int_equal(rename(rig_folder(), away), 0);
    wait_for(-1);
    for (int i = 0; i < 30; i++, usleep(5000))
        rig_run(rig.frame + 240);
    const int warnings = rig.watched.warnings;
    assert_int_equal(rename(away, rig_folder()), 0);
    assert_int_equal(warnings, 1);
    rig_expect("cannot be opened now");
    assert_level(0, rig.frame, RIG_LEVEL);
    save("audio.xml", HUM("gain='0.5'", "level"));
    wait_for(RIG_LEVEL / 2);
}

static void layers_come_and_go_in_a_loop_that_plays_on(void **state) {
    (void)state;
    const char *group = "<group name='inner'><file>b</file></group><group name='g' looping='yes'>%s</group>";
    const char *noise = "<layer><file>noise</file></layer>";
    rig_open(text_of(group, text_of("<layer><file>a</file></layer><layer play='inner' gain='0.5'/>%s", noise)));
    const tocsin_sound sound = PLAY("g");
    rig_run(3000);
    rig_reload(text_of(group, text_of("<layer play='inner' gain='0.25'/>%s", noise)));
    rig_run(6000);
    assert_near(rig_left(5000), RIG_B / 4 + rig_noise(5000), 1e-6);
    rig_reload(text_of(
        group, text_of("%s<layer stream='yes'><file>inverse</file></layer><layer><file>c</file></layer>", noise)));
    rig_run(60000);
    assert_level(7000, 60000, RIG_C);
    assert_true(tocsin_is_playing(rig.engine, sound));
}

static void a_playlist_goes_on_when_a_track_is_taken_out(void **state) {
    (void)state;
    const char *list = "<playlist name='p' looping='yes'>%s<file>c</file></playlist>";
    for (int sounding = 0; sounding < 2; sounding++) {
        rig_open(text_of(list, "<file>a</file><file>b</file>"));
        PLAY("p");
        rig_run(2000);
        rig_reload(text_of(list, sounding ? "<file>b</file>" : "<file>a</file>"));
        rig_run(18000);
        assert_memory_equal(rig_started(), sounding ? "a" : "acac", sounding ? 1 : 4);
        assert_true(sounding ? strstr(rig_started(), "bc") != NULL : rig_peak(4800, 9600) == RIG_C);
        for (int64_t frame = 0; frame < 18000; frame++)
            assert_true(rig_left(frame) > 0);
    }
}

static void an_effect_that_is_added_comes_in_with_no_click(void **state) {
    (void)state;
    rig_open(HUM("", "level"));
    PLAY("hum");
    rig_run(3000);
    rig_reload("<bus name='effects'><delay time='0.1'/></bus>" HUM("", "level"));
    rig_run(20000);
    assert_true(rig_left(19999) > RIG_LEVEL * 1.5 && rig_step(0, 20000) < RIG_LEVEL / 1000);
}

static void a_send_that_is_taken_out_falls_silent(void **state) {
    (void)state;
    rig_open("<bus name='echo'/>" HUM("send='echo:0.5'", "level"));
    PLAY("hum");
    rig_run(6000);
    assert_level(3000, 6000, RIG_LEVEL * 1.5);
    /* The voice is placed anew at each swap, so every batch that is used again has held the send. */
    for (int swaps = 0; swaps < 4; swaps++) {
        rig_reload(text_of("<bus name='echo'/>" HUM("send='echo:0.%d'", "level"), 6 + swaps));
        rig_run(rig.frame + 800);
    }
    rig_reload("<bus name='echo'/>" HUM("", "level"));
    rig_run(20000);
    assert_level(16000, 20000, RIG_LEVEL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_playing_sound_keeps_its_handle_its_place_and_its_draw),
        RIG_TEST(a_sound_whose_group_is_gone_fades_out),
        RIG_TEST(a_saved_definition_is_heard_with_no_click),
        RIG_TEST(a_saved_audio_file_is_heard_but_not_while_it_is_half_written),
        RIG_TEST(a_save_with_a_mistake_keeps_the_last_good_bank_and_names_the_line),
        RIG_TEST(an_old_mistake_does_not_hold_up_a_save),
        RIG_TEST(a_source_that_is_away_for_a_while_is_reported_once),
        RIG_TEST(layers_come_and_go_in_a_loop_that_plays_on),
        RIG_TEST(a_playlist_goes_on_when_a_track_is_taken_out),
        RIG_TEST(an_effect_that_is_added_comes_in_with_no_click),
        RIG_TEST(a_send_that_is_taken_out_falls_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
