/* What a definition makes of a play: ranges, picks, conditions, layers and timing. */
#include "support/rig.h"

/* One play after another, each over before the next. */
static void play_times(const char *name, const char *conditions, int count) {
    for (int i = 0; i < count; i++) {
        PLAY(name, .conditions = conditions);
        rig_skip(rig.frame + 4900);
    }
}

static int count_of(const char *letters, char letter) {
    int count = 0;
    for (; *letters; letters++)
        count += *letters == letter;
    return count;
}

static void gain_and_pitch_are_heard_as_written(void **state) {
    (void)state;
    rig_open("<group name='g' gain='-6.0206dB' pitch='12st'><file>tone</file></group>");
    PLAY("g", .gain = 0.5F, .pitch = 0.75F);
    rig_run(20000);
    assert_near(rig_frequency_hz(100, 20000), 1500, 0.01);
    assert_near(rig_peak(100, 20000), RIG_LEVEL / 4, 1e-4);
}

static void a_range_is_drawn_at_each_play_and_is_what_sounds(void **state) {
    (void)state;
    rig_open("<group name='g' gain='0.25..0.75' pitch='0.5..2'><file trim_end='0.05'>tone</file></group>");
    double least = 1, most = 0;
    for (size_t i = 0; i < 40; i++) {
        const int64_t first = rig.frame + 200;
        PLAY("g");
        rig_run(rig.frame + 5000);
        const tocsin_event *start = rig_event(TOCSIN_EVENT_START, i);
        assert_near(start->gain, 0.5, 0.25);
        assert_near(start->pitch, 1.25, 0.75);
        assert_near(rig_peak(first, first + 1000), RIG_LEVEL * start->gain, 2e-3);
        assert_near(rig_frequency_hz(first, first + 1000), 1000 * start->pitch, 0.5);
        least = fmin(least, start->gain);
        most = fmax(most, start->gain);
    }
    assert_true(least < 0.35 && most > 0.65);
}

static void a_draw_can_stay_with_its_emitter(void **state) {
    (void)state;
    rig_open("<group name='g' pitch='0.5..2' draw='emitter'><file>a</file></group>");
    const tocsin_emitter emitters[] = {tocsin_emitter_create(rig.engine, *AT(0, 0, 0)),
                                       tocsin_emitter_create(rig.engine, *AT(0, 0, 0))};
    for (size_t i = 0; i < 4; i++) {
        PLAY("g", .emitter = emitters[i % 2]);
        rig_run(rig.frame + 1000);
    }
    assert_near(rig_event(TOCSIN_EVENT_START, 0)->pitch, rig_event(TOCSIN_EVENT_START, 2)->pitch, 0);
    assert_near(rig_event(TOCSIN_EVENT_START, 1)->pitch, rig_event(TOCSIN_EVENT_START, 3)->pitch, 0);
    assert_true(rig_event(TOCSIN_EVENT_START, 0)->pitch != rig_event(TOCSIN_EVENT_START, 1)->pitch);
}

static void files_are_picked_by_weight(void **state) {
    (void)state;
    rig_open("<group name='g'><file>a</file><file weight='3'>b</file><file weight='0'>c</file></group>");
    play_times("g", NULL, 800);
    assert_near(count_of(rig_started(), 'a'), 200, 45);
    assert_int_equal(count_of(rig_started(), 'a') + count_of(rig_started(), 'b'), 800);
}

static void a_shuffle_plays_each_once_and_never_repeats(void **state) {
    (void)state;
    rig_open("<group name='g' order='shuffle'><file>a</file><file>b</file><file>c</file></group>");
    play_times("g", NULL, 90);
    const char *letters = rig_started();
    for (int i = 0; i < 90; i++) {
        assert_int_not_equal(letters[i], letters[i + 1]);
        assert_true(i % 3 || letters[i] + letters[i + 1] + letters[i + 2] == 'a' + 'b' + 'c');
    }
    assert_true(strstr(letters, "abc") && strstr(letters, "cba"));
}

static void a_sequence_goes_in_order(void **state) {
    (void)state;
    rig_open("<group name='g' order='sequence'><file>c</file><file>a</file><file>b</file></group>");
    play_times("g", NULL, 7);
    assert_string_equal(rig_started(), "cabcabc");
}

static void the_seed_decides_the_picks(void **state) {
    (void)state;
    char picks[3][32];
    for (size_t i = 0; i < COUNT(picks); i++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.seed = 1 + i / 2;
        rig_open_with(desc, "<group name='g'><file>?.wav</file></group>");
        play_times("g", NULL, 30);
        snprintf(picks[i], sizeof picks[i], "%s", rig_started());
    }
    assert_string_equal(picks[0], picks[1]);
    assert_string_not_equal(picks[0], picks[2]);
}

static void the_files_with_the_most_terms_that_hold_are_picked(void **state) {
    (void)state;
    rig_open("<group name='g'><file>a</file><file when='civ=x'>b</file><file when='civ=x age=2'>c</file></group>");
    play_times("g", "civ=y age=2", 2);
    play_times("g", "CIV=X", 2);
    assert_ok(tocsin_set_conditions(rig.engine, "age=2"));
    play_times("g", "civ=x", 2);
    assert_string_equal(rig_started(), "aabbcc");
}

static void a_file_has_its_own_gain_and_trim(void **state) {
    (void)state;
    rig_open("<group name='g' gain='0.1'><file gain='1' trim_start='1000f' trim_end='0.125'>count</file></group>");
    PLAY("g");
    rig_run(7000);
    for (int frame = 0; frame < 7000; frame++)
        assert_near(rig_count(frame), frame < 5000 ? frame + 1000 : -1, 0);
}

static void a_cow_walks_on_a_humans_files_and_shares_their_clip(void **state) {
    (void)state;
    rig_open("<group name='step' class='human'><file>tone</file></group>"
             "<group name='cow_step' class='fauna' pitch='0.4..0.6'><file>tone</file></group>"
             "<actor name='beast'><on action='walk' play='step'/></actor>"
             "<actor name='cow' parent='beast'><on action='walk' when='surface=grass' play='cow_step'/></actor>");
    tocsin_play_desc desc = tocsin_play_defaults();
    tocsin_play_action(rig.engine, "cow", "walk", &desc);
    rig_run(50000);
    desc.conditions = "surface=grass";
    tocsin_play_action(rig.engine, "cow", "walk", &desc);
    rig_run(60000);
    assert_near(rig_frequency_hz(0, 48000), 1000, 0.01);
    assert_near(rig_frequency_hz(51000, 60000), 500, 100);
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 1);
}

static void layers_start_together_so_a_stem_and_its_inverse_cancel(void **state) {
    (void)state;
    const char *cases[] = {"", "stream='yes'", "pitch='1.37'", "pitch='0.8' stream='yes' looping='yes'"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open(text_of("<group name='g' %s><layer name='x'><file>noise</file></layer>"
                         "<layer><file>inverse</file></layer></group>",
                         cases[i]));
        const tocsin_sound sound = PLAY("g");
        rig_run(20000);
        assert_level(0, 20000, 0);
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_layer(sound, "x"), 0, 0.01F, TOCSIN_NOW));
        rig_run(22000);
        assert_true(rig_peak(21000, 22000) > 0.2);
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_layer(sound, "x"), 1, 0.01F, TOCSIN_NOW));
        rig_run(70000);
        assert_level(23000, 70000, 0);
    }
}

static void a_layer_plays_another_group_scaled(void **state) {
    (void)state;
    rig_open("<group name='inner' gain='0.5' pitch='2'><file>tone</file></group>"
             "<group name='g'><layer play='inner' gain='0.5' pitch='0.75'/></group>");
    PLAY("g");
    rig_run(9000);
    assert_near(rig_peak(100, 9000), RIG_LEVEL / 4, 1e-4);
    assert_near(rig_frequency_hz(100, 9000), 1500, 0.01);
}

static void a_loop_has_a_start_and_a_stop_sound(void **state) {
    (void)state;
    rig_open("<group name='g' looping='yes' start_sound='a.wav' stop_sound='c.wav'><file>b</file></group>");
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(PLAY("g")), 0, 20000));
    rig_run(30000);
    assert_level(0, 4800, RIG_A);
    assert_level(4800, 20000, RIG_B);
    assert_level(20240, 24800, RIG_C);
    assert_level(24800, 30000, 0);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 24800);
}

static void delay_and_fades_take_their_seconds(void **state) {
    (void)state;
    rig_open("<group name='g' delay='0.1' fade_in='0.2' fade_out='400ms'><file>level</file></group>");
    PLAY("g");
    rig_run(60000);
    assert_level(0, 4801, 0);
    assert_near(rig_left(4800 + 2400), RIG_LEVEL / 4, 1e-6);
    assert_level(14400, 33600, RIG_LEVEL);
    assert_near(rig_left(52800 - 4800), RIG_LEVEL / 4, 1e-6);
    assert_level(52800, 60000, 0);
}

static const char lumbering[] = "<group name='g' %s><layer><file>a</file></layer>"
                                "<layer every='3..6' looping='no'><file>b</file></layer></group>";

static void assert_intervals(double least_seconds, double most_seconds, int least_count) {
    int64_t last_frame = 0, shortest = INT64_MAX, longest = 0;
    int count = 0;
    for (size_t i = 0; i < rig.event_count; i++) {
        const tocsin_event *event = &rig.events[i];
        if (event->kind != TOCSIN_EVENT_START || *event->file != 'b')
            continue;
        const int64_t frames = event->frame - last_frame;
        assert_in_range(frames, least_seconds * 48000, most_seconds * 48000);
        shortest = frames < shortest ? frames : shortest;
        longest = frames > longest ? frames : longest;
        last_frame = event->frame;
        count++;
    }
    assert_true(count >= least_count && longest - shortest > 48000);
}

static void an_intermittent_layer_sounds_while_its_loop_goes_on(void **state) {
    (void)state;
    rig_open(text_of(lumbering, "looping='yes'"));
    const tocsin_sound sound = PLAY("g");
    rig_skip(INT64_C(48000) * 120);
    assert_intervals(3, 6, 20);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    const size_t starts = rig_events(TOCSIN_EVENT_START);
    rig_skip(INT64_C(48000) * 135);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), starts);
    assert_false(tocsin_is_playing(rig.engine, sound));
}

static void an_intermittent_layer_joins_the_next_trigger(void **state) {
    (void)state;
    rig_open(text_of(lumbering, ""));
    const tocsin_emitter forest = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    for (int64_t chop = 0; chop < 240; chop++) {
        PLAY("g", .emitter = forest, .frame = chop ? chop * 24000 : 0);
        rig_skip(chop * 24000 + 23000);
    }
    assert_int_equal(count_of(rig_started(), 'a'), 240);
    assert_intervals(3, 6.5, 18);
    for (size_t i = 0; i < rig_events(TOCSIN_EVENT_START); i++)
        assert_int_equal(rig_event(TOCSIN_EVENT_START, i)->frame % 24000, 0);
}

static void a_long_pause_or_another_emitter_starts_the_interval_afresh(void **state) {
    (void)state;
    rig_open(text_of(lumbering, ""));
    const tocsin_emitter forest = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    for (int i = 0; i < 4; i++) {
        PLAY("g", .emitter = forest);
        rig_skip(rig.frame + 160000);
        PLAY("g", .emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0)));
        rig_skip(rig.frame + 160000);
    }
    assert_string_equal(rig_started(), "aaaaaaaa");
}

static void an_unknown_name_is_dropped_and_reported_once(void **state) {
    (void)state;
    rig_open("<group name='arrow'><file>a</file></group>");
    assert_int_equal(PLAY("arow").id, 0);
    assert_int_equal(PLAY("arow").id, 0);
    rig_run(1000);
    assert_int_equal(rig_drops(TOCSIN_REASON_UNKNOWN), 2);
    assert_int_equal(rig.watched.errors, 1);
    rig_expect("did you mean \"arrow\"?");
}

static void a_played_group_takes_what_it_does_not_set_from_the_layer_and_curves_multiply(void **state) {
    (void)state;
    rig_open("<parameter name='p' default='0.5'/>"
             "<group name='inner' near='2' gain_by='p 0:0 1:1'><file>level</file></group>"
             "<group name='middle' pan_law='balance'><layer play='inner' gain_by='p 0:0 1:1'/></group>"
             "<group name='g' class='music' near='100' looping='yes'><layer play='middle' fade_in='0.1'/></group>");
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("music"), 0.5F, 0, TOCSIN_NOW));
    PLAY("g", .position = AT(0, 0, -4));
    rig_run(60000);
    assert_near(rig_left(2400), RIG_LEVEL / 32, 1e-6);
    assert_level(4800, 60000, RIG_LEVEL / 16);
}

static void start_and_stop_sounds_take_their_groups_level_bus_and_distance(void **state) {
    (void)state;
    rig_open("<group name='g' class='music' gain='0.5' near='20' pan_law='balance' looping='yes' trim_end='1000f'"
             " start_sound='a.wav' stop_sound='c.wav'><file>b</file></group>");
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("music"), 0.5F, 0, TOCSIN_NOW));
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(PLAY("g", .position = AT(0, 0, -10))), 0, 10000));
    rig_run(16000);
    assert_level(0, 4800, RIG_A / 4);
    assert_level(4800, 10000, RIG_B / 4);
    assert_level(10240, 14800, RIG_C / 4);
}

static void a_limit_for_each_emitter_leaves_a_sequence_its_place(void **state) {
    (void)state;
    rig_open("<group name='steps' order='sequence' limit='2' "
             "per='emitter'><file>a</file><file>b</file><file>c</file></group>");
    static const double levels[] = {RIG_A, RIG_B, RIG_C, RIG_A};
    for (size_t i = 0; i < COUNT(levels); i++) {
        /* Each point has gone by the next play, which takes its place among the emitters. */
        PLAY("steps", .properties = "pan_law=balance", .position = AT(0, 0, -1));
        rig_run(rig.frame + 9600);
        assert_near(rig_left(rig.frame - 7200), levels[i], 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(gain_and_pitch_are_heard_as_written),
        RIG_TEST(a_range_is_drawn_at_each_play_and_is_what_sounds),
        RIG_TEST(a_draw_can_stay_with_its_emitter),
        RIG_TEST(files_are_picked_by_weight),
        RIG_TEST(a_shuffle_plays_each_once_and_never_repeats),
        RIG_TEST(a_sequence_goes_in_order),
        RIG_TEST(the_seed_decides_the_picks),
        RIG_TEST(the_files_with_the_most_terms_that_hold_are_picked),
        RIG_TEST(a_file_has_its_own_gain_and_trim),
        RIG_TEST(a_cow_walks_on_a_humans_files_and_shares_their_clip),
        RIG_TEST(layers_start_together_so_a_stem_and_its_inverse_cancel),
        RIG_TEST(a_layer_plays_another_group_scaled),
        RIG_TEST(a_loop_has_a_start_and_a_stop_sound),
        RIG_TEST(delay_and_fades_take_their_seconds),
        RIG_TEST(an_intermittent_layer_sounds_while_its_loop_goes_on),
        RIG_TEST(an_intermittent_layer_joins_the_next_trigger),
        RIG_TEST(a_long_pause_or_another_emitter_starts_the_interval_afresh),
        RIG_TEST(an_unknown_name_is_dropped_and_reported_once),
        RIG_TEST(a_played_group_takes_what_it_does_not_set_from_the_layer_and_curves_multiply),
        RIG_TEST(start_and_stop_sounds_take_their_groups_level_bus_and_distance),
        RIG_TEST(a_limit_for_each_emitter_leaves_a_sequence_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
