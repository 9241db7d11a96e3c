/* Files and archives that change while they are being read. */
#include "files/sources.h"

#include <unistd.h>

#define SECONDS(count) ((int64_t)(count)*48000)

static const char *folder;

/* `old` and `new` each hold long.wav, four seconds of a level, and pak.pk3, which stores it. */
static int make_files(void **state) {
    (void)state;
    folder = make_folder();
    static int16_t samples[SECONDS(4)];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)(RIG_B * 32768);
    write_wav(folder, "old/long.wav", 48000, 1, samples, COUNT(samples));
    shell(folder,
          "mkdir new; ffmpeg -nostdin -v error -i old/long.wav -af volume=1.9 -c:a pcm_s24le new/long.wav; "
          "for age in old new; do touch -d 2001-01-01 $age/long.wav; zip -qj0 $age/pak.pk3 $age/long.wav; done");
    return 0;
}

#define NEW_LEVEL (RIG_B * 1.9)

/* What is changed, and the source that it is loaded as or in. */
static const char *const places[][2] = {
    {"long.wav", ""}, {"long.wav", "/long.wav"}, {"pak.pk3", "/pak.pk3"}, {"pak.pk3", ""}};

static void begin_stream(const char *const place[2], bool reloads, const char *properties) {
    rig_close();
    shell(folder, text_of("rm -rf live; mkdir live; cp -p old/%s live", place[0]));
    rig_open("");
    assert_ok(tocsin_load(rig.engine, text_of("%s/live%s", folder, place[1])));
    assert_ok(tocsin_set_live_reload(rig.engine, reloads));
    PLAY("long.wav", .properties = properties);
    rig_run(SECONDS(1) / 2);
    assert_level(1000, rig.frame, RIG_B);
}

static void assert_falls_silent(void) {
    rig_run(SECONDS(4));
    assert_near(rig_peak(0, rig.frame), RIG_B, 1e-6);
    assert_true(rig_step(1000, rig.frame) < RIG_B / 200);
    assert_level(SECONDS(2), rig.frame, 0);
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 1);
    assert_int_equal(rig.watched.warnings, 1);
}

static void a_stream_that_is_written_over_ends_with_a_warning(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(places); i++) {
        begin_stream(places[i], false, "stream=yes looping=yes");
        shell(folder, text_of("cat new/%s >live/%s", places[i][0], places[i][0]));
        assert_falls_silent();
        rig_expect(i < 2 ? "long.wav: warning: it was written over" : "long.wav: warning: the archive has changed");
    }
}

static void the_same_size_and_time_do_not_hide_another_format(void **state) {
    (void)state;
#ifdef _WIN32
    skip(); /* it keeps no time of a file's last change that a program cannot set */
#endif
    begin_stream(places[0], false, "stream=yes");
    shell(folder, "sleep 0.02; head -c $(wc -c <old/long.wav) new/long.wav >live/long.wav; "
                  "touch -r old/long.wav live/long.wav");
    assert_falls_silent();
    rig_expect("written over");
}

static void live_reload_goes_on_to_the_new_sound(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(places); i++) {
        begin_stream(places[i], true, "stream=yes looping=yes");
        shell(folder, text_of("cat new/%s >live/%s", places[i][0], places[i][0]));
        rig_run(SECONDS(3)); /* sooner than a reload can come */
        for (int tries = 0; tries < 2000 && fabs(rig_left(rig.frame - 1) - NEW_LEVEL) > 1e-4; tries++) {
            usleep(5000);
            rig_run(rig.frame + 480);
        }
        assert_near(rig_left(rig.frame - 1), NEW_LEVEL, 1e-4);
        assert_true(rig_peak(0, rig.frame) < RIG_B + NEW_LEVEL);
    }
}

static void a_stream_plays_on_when_its_file_is_replaced_moved_or_deleted(void **state) {
    (void)state;
    static const char *const changes[] = {"cp ../new/$f next; mv next $f", "mv $f backup; cp ../new/$f $f", "rm $f",
                                          "chmod 600 $f; ln $f other"};
    for (size_t i = 0; i < COUNT(places) * COUNT(changes); i++) {
        const char *const *place = places[i % COUNT(places)];
        begin_stream(place, false, "stream=yes");
        shell(folder, text_of("cd live; f=%s; %s", place[0], changes[i / COUNT(places)]));
        rig_run(SECONDS(3));
        assert_level(1000, rig.frame, RIG_B);
    }
}

static void an_archive_that_changed_gives_no_clip(void **state) {
    (void)state;
    /* Past some hundreds, an archive is closed between its uses. */
    static const char *const changes[][2] = {{"0", "cat new/pak.pk3 >live/z.pk3"},
                                             {"300", "cat new/pak.pk3 >live/z.pk3"},
#ifndef _WIN32
                                             {"300", "cp new/pak.pk3 next; mv next live/z.pk3"}
#endif
    };
    for (size_t i = 0; i < COUNT(changes); i++) {
        rig_close();
        shell(folder, text_of("rm -rf live; mkdir live; cp -p old/pak.pk3 live/z.pk3; "
                              "for i in $(seq %s); do ln old/pak.pk3 live/$i.pk3; done",
                              changes[i][0]));
        rig_open("");
        assert_ok(tocsin_load(rig.engine, text_of("%s/live", folder)));
        shell(folder, changes[i][1]);
        assert_plays("long.wav", 0);
        rig_expect("z.pk3/long.wav: error: the archive has changed since it was loaded");
    }
}

static void a_file_that_is_being_decoded_gives_nothing_of_the_new_one(void **state) {
    (void)state;
    static const char *const codecs[] = {"pcm_s16le", "adpcm_ms", "adpcm_ima_wav"};
    for (size_t i = 0; i < COUNT(codecs); i++) {
        shell(folder, text_of("ffmpeg -nostdin -v error -y -i old/long.wav -c:a %s open.wav; "
                              "touch -d 2001-01-01 open.wav",
                              codecs[i]));
        static watcher watched;
        const tocsin_context context = watch(&watched);
        tocsin_audio_file *file = NULL;
        assert_ok(tocsin_audio_file_open(&context, text_of("%s/open.wav", folder), &file));
        shell(folder, "cat new/long.wav >open.wav");
        static float samples[SECONDS(4)];
        const size_t frames = tocsin_audio_file_read(file, 0, samples, COUNT(samples));
        tocsin_audio_file_close(file);
        assert_contains(watched.text, "warning: it was written over");
        for (size_t at = 0; at < frames; at++)
            assert_near(samples[at], RIG_B / 2, RIG_B / 2 + 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stream_that_is_written_over_ends_with_a_warning),
        RIG_TEST(the_same_size_and_time_do_not_hide_another_format),
        RIG_TEST(live_reload_goes_on_to_the_new_sound),
        RIG_TEST(a_stream_plays_on_when_its_file_is_replaced_moved_or_deleted),
        RIG_TEST(an_archive_that_changed_gives_no_clip),
        RIG_TEST(a_file_that_is_being_decoded_gives_nothing_of_the_new_one),
    };
    return cmocka_run_group_tests(tests, make_files, NULL);
}
