/* Sounds that the game adds by name, and questions about a name. */
#include "support/rig.h"
#include "tocsin/audio_file.h"

enum {
    FRAMES = 4800,
    FADE_FRAMES = 480,
};

static int16_t samples[2 * FRAMES];

static tocsin_sound_desc steady(double level) {
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)(level * 32768);
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = FRAMES * sizeof *samples;
    desc.format = TOCSIN_DATA_S16;
    return desc;
}

static void add(const char *name, double level) {
    const tocsin_sound_desc desc = steady(level);
    assert_ok(tocsin_add_sound(rig.engine, name, &desc));
}

/* Plays a name by itself to its end, and returns its level. */
static double level_of(const char *name) {
    const int64_t first = rig.frame;
    PLAY(name);
    rig_run(first + 2 * (int64_t)FRAMES);
    return rig_left(first + FRAMES / 2);
}

static void each_format_plays_its_samples_as_a_clip_and_as_a_stream(void **state) {
    (void)state;
    static uint8_t bytes[2 * FRAMES];
    static float floats[2 * FRAMES];
    for (size_t i = 0; i < COUNT(samples); i++) {
        bytes[i] = (uint8_t)(96 + i * 7 % 64);
        samples[i] = (int16_t)((bytes[i] - 128) * 256);
        floats[i] = (float)samples[i] / 32768;
    }
    size_t file_bytes = 0;
    char *file = read_file(write_wav(make_folder(), "x.wav", 48000, 2, samples, FRAMES), &file_bytes);
    const void *const data[] = {file, bytes, samples, floats};
    const size_t sizes[] = {file_bytes, sizeof bytes, sizeof samples, sizeof floats};
    for (int i = 0; i < 8; i++) {
        rig_open("");
        tocsin_sound_desc desc = tocsin_sound_defaults();
        desc.format = (tocsin_data_format)(i % 4);
        desc.data = data[desc.format];
        desc.bytes = sizes[desc.format];
        desc.channels = 2;
        assert_ok(tocsin_add_sound(rig.engine, "own", &desc));
        PLAY("own", .properties = i < 4 ? "stream=no" : "stream=yes");
        rig_run(2 * (int64_t)FRAMES);
        for (int64_t at = 0; at < 2 * (int64_t)FRAMES; at++)
            assert_near(rig_sample(at / 2, (uint32_t)at % 2), floats[at], 1e-6);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, FRAMES);
    }
    free(file);
}

static void groups_name_it_and_a_group_of_its_name_goes_over_it(void **state) {
    (void)state;
    rig_open("<group name='late'><file optional='yes'>own/x</file></group><group name='any'><file "
             "optional='yes'>own/*.ogg</file></group><group name='over'><file>c</file></group>");
    add("own/x", RIG_A);
    add("own/y.ogg", RIG_B);
    add("over", RIG_A);
    assert_near(level_of("late"), RIG_A, 1e-6);
    assert_near(level_of("any"), RIG_B, 1e-6);
    assert_near(level_of("OWN\\Y"), RIG_B, 1e-6);
    assert_near(level_of("over"), RIG_C, 1e-6);
    assert_ok(tocsin_define(rig.engine, "more", "<group name='own/x' gain='0.5'><file>own/x</file></group>"));
    assert_near(level_of("own/x"), RIG_A / 2, 1e-6);
}

static void it_hides_a_source_s_file_until_it_is_removed(void **state) {
    (void)state;
    rig_open("<group name='g'><file>a</file></group>");
    assert_near(level_of("a.wav"), RIG_A, 1e-6);
    add("a.wav", RIG_C);
    assert_near(level_of("a.wav") + level_of("a") + level_of("g"), 3 * RIG_C, 1e-6);
    assert_ok(tocsin_remove_sound(rig.engine, "A.wav"));
    assert_near(level_of("a.wav") + level_of("g"), 2 * RIG_A, 1e-6);
}

static void a_loop_crosses_to_its_replacement_and_fades_when_that_is_removed(void **state) {
    (void)state;
    rig_open("");
    add("hum", RIG_A);
    const tocsin_sound hum = PLAY("hum", .properties = "looping=yes");
    rig_run(8000);
    add("hum", RIG_C);
    rig_run(16000);
    assert_level(8000 + FADE_FRAMES, 16000, RIG_C);
    assert_ok(tocsin_remove_sound(rig.engine, "hum"));
    assert_false(tocsin_has_sound(rig.engine, "hum"));
    rig_run(24000);
    assert_level(16000 + FADE_FRAMES, 24000, 0);
    assert_true(rig_step(1, 24000) < RIG_C / 100);
    assert_false(tocsin_is_playing(rig.engine, hum));
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_UNLOADED);
}

static void it_stays_through_every_swap_and_changes_no_bank_that_the_game_keeps(void **state) {
    (void)state;
    rig_open("");
    tocsin_bank *before = tocsin_bank_retain(tocsin_get_bank(rig.engine));
    add("own", RIG_B);
    tocsin_audio_file *file = NULL;
    const tocsin_context context = watch(&(watcher){0});
    assert_int_equal(tocsin_audio_file_open_in_bank(&context, before, "own", &file), TOCSIN_ERROR_NOT_FOUND);
    assert_ok(tocsin_set_bank(rig.engine, before));
    tocsin_bank_release(before);
    assert_near(level_of("own"), RIG_B, 1e-6);
    assert_ok(tocsin_load_in_background(rig.engine, rig_folder()));
    add("other", RIG_C);
    assert_near(level_of("own"), RIG_B, 1e-6);
    assert_ok(tocsin_unload(rig.engine, rig_folder()));
    assert_near(level_of("own") + level_of("other"), RIG_B + RIG_C, 1e-6);
}

static void count_release(void *count) {
    ++*(int *)count;
}

static void borrowed_data_is_released_once_when_nothing_reads_it(void **state) {
    (void)state;
    rig_open("");
    int counts[3] = {0};
    tocsin_sound_desc desc = steady(RIG_B);
    desc.release = count_release;
    for (int i = 0; i < 3; i++) {
        desc.user = &counts[i];
        assert_int_equal(tocsin_add_sound(rig.engine, (const char *[]){"x", "y", "../z"}[i], &desc) != TOCSIN_OK,
                         i == 2);
    }
    rig_expect("\"../z\" cannot be a sound's name");
    PLAY("x", .properties = "stream=yes looping=yes");
    rig_run(8000);
    assert_ok(tocsin_remove_sound(rig.engine, "x"));
    rig_update();
    assert_int_equal(counts[0], 0);
    rig_run(16000);
    assert_memory_equal(counts, ((int[]){1, 0, 0}), sizeof counts);
    rig_close();
    assert_memory_equal(counts, ((int[]){1, 1, 0}), sizeof counts);
}

static void ten_thousand_evict_nothing_and_each_is_found(void **state) {
    (void)state;
    rig_open("<group name='any'><file optional='yes'>grouped/*</file></group>");
    assert_near(level_of("a.wav"), RIG_A, 1e-6);
    const tocsin_stats before = tocsin_get_stats(rig.engine);
    const long first_allocation = rig.watched.allocations;
    tocsin_sound_desc desc = steady(RIG_B);
    desc.bytes = 64;
    for (int i = 0; i < 10000; i++) {
        const char *name = text_of("%s/%d", i < 5000 ? "plain" : "grouped", i);
        assert_false(tocsin_has_sound(rig.engine, name));
        assert_ok(tocsin_add_sound(rig.engine, name, &desc));
        assert_true(tocsin_has_sound(rig.engine, name));
    }
    rig_run(rig.frame + 4000);
    /* The copy and its file, and no link for each. */
    assert_true(rig.watched.allocations - first_allocation < 25000);
    assert_int_equal(tocsin_get_stats(rig.engine).clip_bytes, before.clip_bytes);
    tocsin_memory_cost cost;
    assert_ok(tocsin_get_cost(rig.engine, (const char *[]){"any", "plain/*"}, 2, &cost));
    assert_int_equal(cost.clips, 10000);
}

/* A game may show its loading screen after each. */
static void an_update_links_only_what_would_be_noticed(void **state) {
    (void)state;
    rig_open("<group name='any'><file optional='yes'>grouped/*</file></group>");
    tocsin_bank *shared = tocsin_bank_retain(tocsin_get_bank(rig.engine));
    assert_ok(tocsin_hold(rig.engine, "level", (const char *[]){"a", "ton?"}, 2));
    tocsin_sound_desc desc = steady(RIG_B);
    desc.bytes = 64;
    for (int is_grouped = 0; is_grouped < 2; is_grouped++) {
        const long first_allocation = rig.watched.allocations;
        for (int i = 0; i < 1000; i++) {
            assert_ok(tocsin_add_sound(rig.engine, text_of("%s/%d", is_grouped ? "grouped" : "plain", i), &desc));
            tocsin_update(rig.engine);
        }
        assert_true(rig.watched.allocations - first_allocation < 2500);
        if (!is_grouped)
            assert_ok(tocsin_release(rig.engine, "level"));
    }
    tocsin_bank_release(shared);
    assert_true(tocsin_has_sound(rig.engine, "plain/999") && PLAY("any").id && PLAY("plain/0").id);
}

static void a_group_that_is_playing_has_it_at_the_next_update(void **state) {
    (void)state;
    rig_open("<group name='g'><layer looping='yes'><file>silence</file></layer>"
             "<layer every='0.1'><file optional='yes'>own</file></layer></group>");
    PLAY("g");
    rig_run(8000);
    add("own", RIG_B);
    rig_run(24000);
    assert_near(rig_peak(0, 8000), 0, 0);
    assert_near(rig_left(22000), RIG_B, 1e-6);
}

static void it_is_found_by_the_spelling_that_added_it(void **state) {
    (void)state;
    rig_open("<group name='g'><file optional='yes'>sound//own/./x.wav</file></group>");
    add("./sound//own/x.wav", RIG_B);
    assert_near(level_of("./sound//own/x.wav") + level_of("sound\\\\own/x") + level_of("g"), 3 * RIG_B, 1e-6);
    assert_ok(tocsin_remove_sound(rig.engine, "sound/own//x.wav"));
    assert_false(tocsin_has_sound(rig.engine, "sound//own/x.wav") || tocsin_has_sound(rig.engine, "//a.wav"));
}

/* However the changes are taken in, the engine must have what a model of them has. */
static void random_changes_leave_what_a_model_has(void **state) {
    (void)state;
    enum {
        NAMES = 400
    };
    rig_open("<group name='all'><file optional='yes'>grouped/*</file></group>");
    size_t frames[NAMES] = {0};
    tocsin_sound_desc desc = steady(RIG_A);
    for (int64_t step = 0; step < 3000; step++) {
        const size_t draw = (size_t)fabs(rig_noise(2 * step) * 1e7), at = draw % NAMES;
        const size_t choice = (size_t)fabs(rig_noise(2 * step + 1) * 1e7);
        const char *name = text_of("%s/%zu", at % 2 ? "grouped" : "plain", at);
        const bool removes = frames[at] && choice % 3 == 0;
        frames[at] = removes ? 0 : 1 + choice % FRAMES;
        desc.bytes = frames[at] * sizeof *samples;
        assert_ok(removes ? tocsin_remove_sound(rig.engine, name) : tocsin_add_sound(rig.engine, name, &desc));
        if (choice % 7 > 2)
            continue;
        tocsin_length length;
        assert_int_equal(tocsin_get_length(rig.engine, name, &length), !removes);
        assert_near(length.seconds * 48000, (double)frames[at], 1e-6);
        size_t longest = 0;
        for (size_t i = 1; i < NAMES; i += 2)
            longest = frames[i] > longest ? frames[i] : longest;
        assert_true(tocsin_get_length(rig.engine, "all", &length));
        assert_near(length.seconds * 48000, (double)longest, 1e-6);
    }
}

static void refuse(tocsin_sound_desc desc, const char *message) {
    assert_int_equal(tocsin_add_sound(rig.engine, "bad", &desc), TOCSIN_ERROR_ARGUMENT);
    rig_expect(message);
    assert_false(tocsin_has_sound(rig.engine, "bad"));
}

static void each_mistake_is_named(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound_desc good = steady(RIG_A);
    tocsin_sound_desc bad[5] = {good, good, good, good, good};
    bad[0].data = NULL;
    bad[1].bytes = 7;
    bad[2].rate_hz = 10;
    bad[3].channels = 9;
    bad[4].format = (tocsin_data_format)4;
    const char *const messages[] = {"needs `data`", "no whole number of frames", "rate", "channel count", "format"};
    for (size_t i = 0; i < COUNT(bad); i++)
        refuse(bad[i], messages[i]);
    refuse((tocsin_sound_desc){.data = samples, .bytes = 8}, "tocsin_sound_defaults()");
    assert_int_equal(tocsin_add_sound(rig.engine, NULL, &good), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_remove_sound(rig.engine, "a.wav"), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("no sound \"a.wav\" has been added");

    bad[0] = good;
    bad[0].format = TOCSIN_DATA_ENCODED;
    assert_ok(tocsin_add_sound(rig.engine, "junk", bad));
    assert_near(level_of("junk"), 0, 0);
    rig_expect("junk: error: ");
    assert_int_equal(rig_drops(TOCSIN_REASON_LOAD), 1);
}

static void a_refused_allocation_adds_nothing_and_releases_nothing(void **state) {
    (void)state;
    for (long refused = 1;; refused++) {
        rig_open("<group name='g'><file optional='yes'>own</file></group>");
        int count = 0;
        tocsin_sound_desc desc = steady(RIG_B);
        desc.release = count_release;
        desc.user = &count;
        rig.watched.refuse_allocation = rig.watched.allocations + refused;
        const bool is_added = tocsin_add_sound(rig.engine, "own", &desc) == TOCSIN_OK;
        tocsin_get_bank(rig.engine);
        const bool was_refused = rig.watched.allocations >= rig.watched.refuse_allocation;
        rig.watched.refuse_allocation = 0;
        assert_near(level_of("g"), is_added ? RIG_B : 0, 1e-6);
        if (was_refused)
            rig_expect("memory");
        rig_close();
        assert_int_equal(count, is_added);
        if (!was_refused)
            break;
    }
}

static void a_name_finds_its_file_under_another_extension(void **state) {
    (void)state;
    rig_open("<group name='g'><file>b.ogg</file></group>");
    assert_near(level_of("a.mp3"), RIG_A, 1e-6);
    assert_near(level_of("g"), RIG_B, 1e-6);
    assert_false(tocsin_has_sound(rig.engine, "a.txt"));
    add("b.ogg", RIG_C);
    assert_near(level_of("g"), RIG_C, 1e-6);
    assert_near(level_of("b.wav"), RIG_B, 1e-6);
    add("b.flac", RIG_A);
    assert_near(level_of("b.mp3"), 0, 0);
    rig_expect("\"b.mp3\" is ambiguous: it may be \"b.");
}

static void the_length_is_how_long_a_play_lasts(void **state) {
    (void)state;
    static const char *const names[] = {"count", "cut",  "passes", "intro",   "nested", "list",    "outer",
                                        "slow",  "once", "quick",  "hurried", "brief",  "weighed", "led"};
    for (size_t i = 0; i < COUNT(names); i++) {
        rig_open(
            "<group name='cut' trim_start='0.1' trim_end='0.4' pitch='2' delay='0.05'><file>level</file></group>"
            "<group name='passes' looping='yes' loops='3' loop_start='0.02' loop_end='0.07'><file>a</file></group>"
            "<group name='intro' start_sound='b'><file>count</file></group>"
            "<group name='nested'><layer><file>a</file></layer><layer play='intro' pitch='0.5' delay='0.1'/></group>"
            "<group name='plain'><file>count</file></group>"
            "<group name='outer'><layer play='plain' trim_end='0.2' loops='2'/></group>"
            "<group name='slow' pitch='0.5' start_sound='plain'><file>a</file></group>"
            "<group name='once' start_sound='passes'><file>a</file></group>"
            "<group name='quick'><layer play='cut' pitch='2'/></group>"
            "<group name='hurried'><layer play='list' pitch='2'/></group>"
            "<playlist name='brief' crossfade='0.3'><file>a</file><file>b</file></playlist>"
            "<group name='weighed'><file>a</file><file weight='0'>level</file></group>"
            "<playlist name='round' looping='yes'><file>a</file><file>b</file></playlist>"
            "<group name='led' start_sound='round'><file>count</file></group>"
            "<playlist name='list' crossfade='0.05'><file>count</file><file>level</file></playlist>");
        tocsin_length length;
        assert_true(tocsin_get_length(rig.engine, names[i], &length));
        assert_int_equal(tocsin_get_stats(rig.engine).clips, 0);
        PLAY(names[i]);
        rig_run(96000);
        assert_near(length.seconds * 48000, (double)rig_event(TOCSIN_EVENT_END, 0)->frame, 3);
        assert_near(length.shortest_seconds, length.seconds, 1e-9);
        assert_false(length.repeats);
    }
}

static void the_length_spans_what_a_group_can_pick(void **state) {
    (void)state;
    rig_open("<group name='any' pitch='0.5..2'><file>a</file><file>level</file></group>"
             "<group name='loop' looping='yes'><file>count</file></group>"
             "<group name='birds'><layer every='1'><file>a</file></layer></group>"
             "<playlist name='radio' order='random'><file>a</file><file>level</file></playlist>");
    tocsin_length length;
    assert_true(tocsin_get_length(rig.engine, "birds", &length) && length.repeats);
    assert_true(tocsin_get_length(rig.engine, "radio", &length));
    assert_near(length.shortest_seconds, 0.2, 1e-6);
    assert_near(length.seconds, 2, 1e-6);
    assert_true(tocsin_get_length(rig.engine, "any", &length));
    assert_near(length.shortest_seconds, 0.05, 1e-6);
    assert_near(length.seconds, 2, 1e-6);
    assert_true(tocsin_get_length(rig.engine, "loop", &length) && length.repeats);
    assert_near(length.seconds, 0.5, 1e-6);
    assert_false(tocsin_get_length(rig.engine, "lost", &length) || tocsin_has_sound(rig.engine, "lost"));
    assert_false(tocsin_get_length(rig.engine, NULL, &length) || tocsin_has_sound(rig.engine, NULL));
}

/* One voice, and a stereo sound called `own.wav` that is added as PCM or is in a folder. */
static void open_with_own(tocsin_output output, const char *folder) {
    tocsin_engine_desc settings = rig_defaults();
    settings.output = output;
    settings.voices = 1;
    rig_open_with(settings, "");
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = sizeof samples;
    desc.format = TOCSIN_DATA_S16;
    desc.channels = 2;
    desc.rate_hz = 32000;
    assert_ok(folder ? tocsin_load(rig.engine, folder) : tocsin_add_sound(rig.engine, "own.wav", &desc));
}

/* It is saved while it is paused, and the rest is played in a new engine. */
static void steer_own(tocsin_output output, const char *folder, bool is_streamed) {
    open_with_own(output, folder);
    const tocsin_sound sound = PLAY("own.wav", .properties = text_of("looping=yes stream=%d", is_streamed),
                                    .position = AT(-1, 0, -2), .pitch = 1.1F);
    const tocsin_target own = tocsin_on_sound(sound);
    assert_ok(tocsin_set_paused(rig.engine, own, true, 2000));
    assert_ok(tocsin_set_paused(rig.engine, own, false, 4000));
    rig_run(3000);
    const void *data = NULL;
    size_t bytes = 0;
    assert_ok(tocsin_save_state(rig.engine, &data, &bytes));
    void *saved = memcpy(malloc(bytes), data, bytes);
    open_with_own(output, folder);
    assert_ok(tocsin_restore_state(rig.engine, saved, bytes));
    free(saved);
    assert_ok(tocsin_set_pitch(rig.engine, own, 0.8F, 0.02F, 2000));
    rig_run(4000);
    assert_level(0, 800, 0);
    assert_ok(tocsin_seek(rig.engine, own, 0.01, TOCSIN_NOW));
    rig_run(6000);
    PLAY("silence.wav", .properties = "priority=100 trim_end=0.05");
    rig_run(10000);
    rig_reload("<group name='other'/>");
    rig_run(16000);
    assert_int_equal(rig_events(TOCSIN_EVENT_VIRTUAL), 1);
    assert_true(rig_peak(15000, 16000) > 0.001);
}

static void it_is_steered_and_restored_as_a_file_is_on_every_output(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (int16_t)(rig_noise((int64_t)i) * 32768);
    const char *folder = make_folder();
    write_wav(folder, "own.wav", 32000, 2, samples, FRAMES);
    for (tocsin_output output = TOCSIN_OUTPUT_STEREO; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
            steer_own(output, folder, is_streamed);
            float *of_the_file = rig_take();
            steer_own(output, NULL, is_streamed);
            assert_same_samples(of_the_file, 0);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_format_plays_its_samples_as_a_clip_and_as_a_stream),
        RIG_TEST(it_is_steered_and_restored_as_a_file_is_on_every_output),
        RIG_TEST(groups_name_it_and_a_group_of_its_name_goes_over_it),
        RIG_TEST(it_hides_a_source_s_file_until_it_is_removed),
        RIG_TEST(a_loop_crosses_to_its_replacement_and_fades_when_that_is_removed),
        RIG_TEST(it_stays_through_every_swap_and_changes_no_bank_that_the_game_keeps),
        RIG_TEST(borrowed_data_is_released_once_when_nothing_reads_it),
        RIG_TEST(ten_thousand_evict_nothing_and_each_is_found),
        RIG_TEST(an_update_links_only_what_would_be_noticed),
        RIG_TEST(a_group_that_is_playing_has_it_at_the_next_update),
        RIG_TEST(it_is_found_by_the_spelling_that_added_it),
        RIG_TEST(random_changes_leave_what_a_model_has),
        RIG_TEST(each_mistake_is_named),
        RIG_TEST(a_refused_allocation_adds_nothing_and_releases_nothing),
        RIG_TEST(a_name_finds_its_file_under_another_extension),
        RIG_TEST(the_length_is_how_long_a_play_lasts),
        RIG_TEST(the_length_spans_what_a_group_can_pick),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
