/* Entries and exits in loops, playlists and changes of track; tracks that are groups; and beats. */
#include "score.h"

#define BAR BAR_FRAMES
#define BEAT BEAT_FRAMES

static const piece calm = {"calm", BEAT, 2 * BAR, 2 * BEAT, 397}, war = {"war", 2 * BEAT, BAR, BEAT, 311},
                   bass = {"bass", 0, 2 * BAR, BEAT / 2, 523}, horn = {"horn", BEAT / 2, BEAT, 0, 251};

static void open_pieces(const char *xml) {
    variant_open(text_of("<group name='calm' class='v' looping='yes'>%s</group>"
                         "<group name='war' class='v' looping='yes'>%s</group>"
                         "<group name='horn' class='v'>%s</group>"
                         "<group name='part_calm'>%s</group><group name='part_war'>%s</group>"
                         "<group name='band'><layer>%s</layer><layer when='mood=full'>%s</layer></group>%s",
                         score_file(&calm), score_file(&war), score_file(&horn), score_file(&calm), score_file(&war),
                         score_file(&bass), score_file(&calm), xml));
}

static const char *list_of(const char *attributes, const char *tracks) {
    return text_of("<playlist name='list' class='v' %s>%s</playlist>", attributes, tracks);
}

static void a_loop_plays_each_pickup_and_tail_over_its_seam(void **state) {
    (void)state;
    const int64_t blocks[] = {512, 37, 4096};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        open_pieces("");
        rig.block_frames = blocks[i];
        PLAY("calm");
        rig_run(BEAT + 6 * BAR - 1000);
        assert_score(0, rig.frame, WHOLE(&calm, BEAT), WHOLE(&calm, BEAT + 2 * BAR), WHOLE(&calm, BEAT + 4 * BAR),
                     WHOLE(&calm, BEAT + 6 * BAR));
        assert_events_every(TOCSIN_EVENT_LOOP, BEAT + 2 * BAR, 2 * BAR, rig.frame);
        assert_events_every(TOCSIN_EVENT_BAR, BEAT, BAR, rig.frame);
        assert_events_every(TOCSIN_EVENT_BEAT, BEAT, BEAT, rig.frame);
    }
}

static void a_tail_may_be_longer_than_its_loop(void **state) {
    (void)state;
    const piece bell = {"bell", BEAT / 2, BEAT, 3 * BEAT, 397};
    variant_open(text_of("<group name='bells' class='v' loops='3'>%s</group>", score_file(&bell)));
    const tocsin_sound sound = PLAY("bells");
    rig_run(8 * BEAT);
    assert_score(0, rig.frame, WHOLE(&bell, BEAT / 2), WHOLE(&bell, BEAT * 3 / 2), WHOLE(&bell, BEAT * 5 / 2));
    assert_frame(end_of(sound)->frame, BEAT * 13 / 2);
    assert_events_every(TOCSIN_EVENT_BEAT, BEAT / 2, BEAT, BEAT * 7 / 2);
}

static void a_loop_start_makes_an_intro_that_is_not_repeated(void **state) {
    (void)state;
    score_file(&calm);
    variant_open(text_of("<group name='g' class='v' loops='2' loop_start='%s' exit='%s'><file>calm.wav</file></group>",
                         score_time(BAR), score_time(2 * BAR)));
    PLAY("g");
    rig_run(5 * BAR);
    assert_score(0, 2 * BAR - RINGING_FRAMES, WHOLE(&calm, BEAT));
    assert_score(2 * BAR + RINGING_FRAMES, rig.frame, WHOLE(&calm, BEAT), WHOLE(&calm, BEAT + BAR));
}

static void a_loop_keeps_its_overlap_through_a_pause_a_seek_and_a_restore(void **state) {
    (void)state;
    open_pieces("");
    const tocsin_sound sound = PLAY("calm");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), true, 2 * BAR + 3000));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), false, 2 * BAR + 9000));
    run_until_now_is(3 * BAR);
    rig_restore(rig_save());
    run_until_now_is(5 * BAR);
    assert_score(2 * BAR + 9500, 3 * BAR - 500, WHOLE(&calm, 2 * BEAT), WHOLE(&calm, 2 * BEAT + 2 * BAR));
    assert_score(3 * BAR + 500, rig.frame, WHOLE(&calm, 2 * BEAT), WHOLE(&calm, 2 * BEAT + 2 * BAR),
                 WHOLE(&calm, 2 * BEAT + 4 * BAR));
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), strtod(score_time(BEAT + BAR), NULL), TOCSIN_NOW));
    rig_run(7 * BAR);
    assert_score(5 * BAR + 500, rig.frame, WHOLE(&calm, 4 * BAR), WHOLE(&calm, 6 * BAR));
}

static void a_playlist_puts_each_entry_on_the_exit_before_it(void **state) {
    (void)state;
    const char *const kinds[] = {"<track play='part_calm'/><track play='part_war'/>", NULL};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        open_pieces(
            list_of("looping='yes'", kinds[i] ? kinds[i] : text_of("%s%s", score_file(&calm), score_file(&war))));
        ask_for_state("list");
        rig_update();
        /* A stream needs updates, since this engine has no loader's thread. */
        if (!variant.is_streamed)
            rig_render(6 * BAR);
        rig_run(BEAT + 7 * BAR - 1000);
        assert_score(0, rig.frame, WHOLE(&calm, BEAT), WHOLE(&war, BEAT + 2 * BAR), WHOLE(&calm, BEAT + 3 * BAR),
                     WHOLE(&war, BEAT + 5 * BAR), WHOLE(&calm, BEAT + 6 * BAR));
        assert_events_every(TOCSIN_EVENT_BAR, BEAT, BAR, rig.frame);
        assert_int_equal(rig_event(TOCSIN_EVENT_BAR, 2)->pass, 1);
        assert_int_equal(rig_event(TOCSIN_EVENT_BAR, 4)->bar, 2);
    }
}

static void a_track_has_stems_that_follow_the_conditions(void **state) {
    (void)state;
    open_pieces(list_of("looping='yes'", "<track play='band'/><track play='part_war' when='mood=grim'/>"));
    ask_for_state("list");
    rig_run(BAR);
    assert_ok(tocsin_set_conditions(rig.engine, "mood=full"));
    rig_run(3 * BAR);
    assert_ok(tocsin_set_conditions(rig.engine, "mood=grim"));
    rig_run(7 * BAR - 3 * BEAT);
    assert_score(0, rig.frame, WHOLE(&bass, 0), WHOLE(&bass, 2 * BAR), WHOLE(&calm, 2 * BAR), WHOLE(&war, 4 * BAR),
                 WHOLE(&bass, 5 * BAR));
    assert_events_every(TOCSIN_EVENT_BEAT, 0, BEAT, rig.frame + 1);
}

static void a_track_may_loop_or_be_a_playlist(void **state) {
    (void)state;
    open_pieces(
        text_of("%s<playlist name='inner' bus='effects'><track play='part_war'/><track play='band'/></playlist>",
                list_of("", "<track play='part_war' loops='2'/><track play='inner'/>"
                            "<track play='part_calm' looping='yes'/><track play='band'/>")));
    ask_for_state("list");
    const int64_t first = 2 * BEAT;
    rig_run(first + 10 * BAR);
    assert_score(0, rig.frame, WHOLE(&war, first), WHOLE(&war, first + BAR), WHOLE(&war, first + 2 * BAR),
                 WHOLE(&bass, first + 3 * BAR), WHOLE(&calm, first + 5 * BAR), WHOLE(&calm, first + 7 * BAR),
                 WHOLE(&calm, first + 9 * BAR));
    assert_int_equal(rig_event(TOCSIN_EVENT_BAR, 5)->pass, 4);
}

static void stems_meet_at_their_entries(void **state) {
    (void)state;
    open_pieces(text_of("<group name='both' class='v'><layer>%s</layer><layer>%s</layer></group>", score_file(&bass),
                        score_file(&war)));
    const tocsin_sound sound = PLAY("both");
    run_until_now_is(BAR);
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    assert_ok(tocsin_stop_when(rig.engine, sound, (tocsin_when){TOCSIN_SYNC_BEAT, NULL, 0.2F}, 0));
    rig_run(3 * BAR);
    assert_score(0, BAR, WHOLE(&bass, 2 * BEAT), WHOLE(&war, 2 * BEAT));
    assert_score(BAR + 500, rig.frame, PART(&bass, BAR, 0, BAR + 2 * BEAT), PART(&war, BAR, 0, BAR + 2 * BEAT));
}

static void a_change_waits_for_a_bar_that_leaves_time_for_the_pickup(void **state) {
    (void)state;
    const struct { int64_t asked, bar; } cases[] = {{BEAT + 3000, BEAT + BAR}, {2 * BAR + BEAT + 7000, BEAT + 4 * BAR}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_pieces("");
        change_music("calm", TOCSIN_SYNC_NOW);
        run_until_now_is(cases[i].asked);
        change_music("war", TOCSIN_SYNC_BAR);
        const int64_t bar = cases[i].bar;
        rig_run(bar + BAR + 1000);
        /* The second is the loop's exit, where its tail rings on and no pickup leads to another pass. */
        assert_score(0, rig.frame, PART(&calm, BEAT, 0, i ? 0 : bar), WHOLE(&war, bar), WHOLE(&war, bar + BAR),
                     WHOLE(i ? &calm : NULL, BEAT + 2 * BAR));
        assert_events_every(TOCSIN_EVENT_BEAT, BEAT, BEAT, rig.frame);
        assert_int_equal(rig_events(TOCSIN_EVENT_END), 1);
    }
}

static void a_first_beat_is_the_entry(void **state) {
    (void)state;
    const piece march = {"march", BEAT, BAR, 0, 397};
    score_file(&march);
    open_pieces(text_of("<group name='march' class='v' looping='yes' first_beat='%s'><file>march.wav</file></group>",
                        score_time(BEAT)));
    change_music("war", TOCSIN_SYNC_NOW);
    run_until_now_is(2 * BEAT + 100);
    change_music("march", TOCSIN_SYNC_BEAT);
    rig_run(4 * BEAT + 2 * BAR - BEAT);
    assert_score(0, rig.frame, PART(&war, 2 * BEAT, 0, 4 * BEAT), PART(&war, 2 * BEAT + BAR, 0, 4 * BEAT),
                 WHOLE(&march, 4 * BEAT), WHOLE(&march, 4 * BEAT + BAR));
}

static void a_pickup_that_has_begun_fades_when_its_pass_is_called_off(void **state) {
    (void)state;
    open_pieces("");
    const tocsin_sound sound = change_music("calm", TOCSIN_SYNC_NOW);
    run_until_now_is(2 * BAR + 2000);
    change_music(NULL, TOCSIN_SYNC_END);
    rig_run(4 * BAR);
    assert_true(rig_step(2 * BAR + 1000, 2 * BAR + 3000) < 0.005);
    assert_score(2 * BAR + 2500, rig.frame, WHOLE(&calm, BEAT));
    assert_frame(end_of(sound)->frame, 3 * BAR);
    assert_int_equal(rig_events(TOCSIN_EVENT_LOOP), 0);
}

static void a_change_during_a_tail_starts_at_once_and_lets_it_ring(void **state) {
    (void)state;
    open_pieces(text_of("<group name='once' class='v'>%s</group>", score_file(&calm)));
    change_music("once", TOCSIN_SYNC_NOW);
    run_until_now_is(2 * BAR + 9000);
    change_music("horn", TOCSIN_SYNC_BAR);
    rig_run(4 * BAR);
    assert_score(0, rig.frame, WHOLE(&calm, BEAT), WHOLE(&horn, 2 * BAR + 9000 + BEAT / 2));
}

static void a_mix_in_enters_on_a_beat_of_a_later_track(void **state) {
    (void)state;
    open_pieces(list_of("", "<track play='part_war'/><track play='part_calm'/>"));
    const tocsin_sound list = ask_for_state("list");
    run_until_now_is(BAR);
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){TOCSIN_SYNC_BAR, NULL, 0.3F};
    tocsin_place place;
    assert_ok(tocsin_mix_in(rig.engine, "horn", list, &desc, NULL, &place));
    assert_int_equal(place.pass, 1);
    desc.place = &place;
    assert_ok(tocsin_mix_in(rig.engine, "horn", list, &desc, NULL, NULL));
    rig_run(5 * BAR);
    const int64_t bar = 2 * BEAT + 2 * BAR;
    assert_score(0, rig.frame, WHOLE(&war, 2 * BEAT), WHOLE(&calm, 2 * BEAT + BAR), WHOLE(&horn, bar),
                 WHOLE(&horn, bar));
    assert_events_every(TOCSIN_EVENT_BAR, 2 * BEAT, BAR, 2 * BEAT + 3 * BAR);
}

static void a_start_sound_hands_over_at_its_exit(void **state) {
    (void)state;
    open_pieces(text_of("<group name='g' class='v' start_sound='war'>%s</group>", score_file(&calm)));
    PLAY("g");
    rig_run(5 * BAR);
    assert_score(0, rig.frame, WHOLE(&war, 2 * BEAT), WHOLE(&calm, 2 * BEAT + BAR));
    assert_events_every(TOCSIN_EVENT_BEAT, 2 * BEAT, BEAT, 2 * BEAT + 3 * BAR);
}

static void a_track_keeps_its_every_layers_in_time_and_takes_no_room(void **state) {
    (void)state;
    open_pieces(text_of("<group name='ticking' loops='2' channel='one' cooldown='9'><layer>%s</layer>"
                        "<layer every='0.5' first='0.1'><file>x</file></layer></group>%s",
                        score_file(&bass), list_of("", "<track play='ticking'/><track play='ticking'/>")));
    ask_for_state("list");
    rig_run(9 * BAR);
    assert_int_equal(starts_of("bass.wav"), 2);
    assert_int_equal(starts_of("x.wav"), 6);
    assert_frame(start_frame("x.wav", 3), 4 * BAR + SECOND / 10);
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 1);
}

static void the_tempo_and_the_metre_change_within_a_file(void **state) {
    (void)state;
    /* Three beats of 6000, then of 3000 from the second bar's second beat, then bars of two from its third's second. */
    variant_open(text_of("<group name='g' class='v' looping='yes'><file>one <tempo at='%s' metre='2'/>"
                         "<tempo at='%s' bpm='%g'/></file></group>",
                         score_time(33000), score_time(24000), 960.0 / variant.pitch));
    const tocsin_sound sound = change_music("g", TOCSIN_SYNC_NOW);
    const struct {
        int64_t frame;
        uint32_t bar, beat;
    } beats[] = {{0, 1, 1},     {6000, 1, 2},  {12000, 1, 3}, {18000, 2, 1}, {24000, 2, 2},
                 {27000, 2, 3}, {30000, 3, 1}, {33000, 4, 1}, {36000, 4, 2}, {39000, 5, 1},
                 {42000, 5, 2}, {45000, 6, 1}, {48000, 1, 1}, {54000, 1, 2}};
    tocsin_beat now;
    for (size_t i = 1; i < COUNT(beats); i++) {
        rig_run(beats[i].frame - 1);
        assert_true(tocsin_get_beat(rig.engine, sound, &now));
        assert_true(now.bar == beats[i - 1].bar && now.beat == beats[i - 1].beat && now.fraction > 0.999F);
        rig_run(beats[i].frame);
        assert_true(tocsin_get_beat(rig.engine, (tocsin_sound){0}, &now));
        assert_true(now.bar == beats[i].bar && now.beat == beats[i].beat && now.fraction < 0.001F);
        assert_int_equal(now.beats_per_bar, now.bar < 4 ? 3 : 2);
    }
    run_until_now_is(SECOND + 31000);
    change_music("x", TOCSIN_SYNC_BAR);
    rig_run(2 * SECOND);
    assert_frame(start_frame("x.wav", 0), SECOND + 33000);
    for (size_t i = 0; i < COUNT(beats); i++) {
        const tocsin_event *event = rig_event(TOCSIN_EVENT_BEAT, i);
        assert_int_equal(event->frame, beats[i].frame);
        assert_true(event->bar == beats[i].bar && event->beat == beats[i].beat && event->pass == (i >= 12));
    }
}

static void the_beat_is_the_one_that_is_heard(void **state) {
    (void)state;
    open_pieces(list_of("", "<track play='part_calm'/><track play='band'/>"));
    ask_for_state("list");
    tocsin_beat now;
    rig_run(BEAT - 100);
    assert_false(tocsin_get_beat(rig.engine, (tocsin_sound){0}, &now));
    for (int64_t frame = BEAT + 500; frame < BEAT + 7 * BAR; frame += 1000) {
        rig_run(frame);
        if (frame == BEAT + 2 * BAR + 500)
            change_music("war", TOCSIN_SYNC_END);
        assert_true(tocsin_get_beat(rig.engine, (tocsin_sound){0}, &now));
        assert_int_equal(now.beat, (frame - BEAT) / BEAT % 3 + 1);
        assert_near(now.fraction, (double)(frame % BEAT) / BEAT, 1e-3);
    }
}

static void a_crossfade_keeps_its_power_unless_it_is_linear(void **state) {
    (void)state;
    const struct {
        const char *shape;
        double half_way;
    } cases[] = {{"", sqrt(0.5)}, {"fade_shape='linear'", 0.5}};
    for (size_t i = 0; i < 2 * COUNT(cases) && !variant.is_virtual; i++) {
        const char *shape = cases[i / 2].shape;
        variant_open(text_of("<group name='a' class='v' %s><file>one</file></group>"
                             "<playlist name='list' class='v' crossfade='0.25' %s><file>one</file><track play='b'/>"
                             "</playlist><group name='b'><file>one</file></group>",
                             shape, shape));
        tocsin_music_desc desc = tocsin_music_defaults();
        desc.crossfade_seconds = 0.25F;
        ask_for_state(i % 2 ? "list" : "a");
        run_until_now_is(i % 2 ? 36000 : 12000);
        const int64_t middle = tocsin_get_clock(rig.engine).earliest_frame + 6000;
        if (i % 2 == 0)
            assert_ok(tocsin_play_music(rig.engine, "a", &desc, NULL));
        rig_run(middle + 9000);
        assert_near(rig_left(middle), 2 * RIG_LEVEL * cases[i / 2].half_way, 3e-4);
        assert_true(rig_step(1000, middle + 5000) < 2e-4);
    }
}

static void a_power_fade_can_be_cut_short_without_a_step(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY("one", .properties = "fade_shape=power fade_in=0.2");
    run_until_now_is(12000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0.5F, TOCSIN_NOW));
    run_until_now_is(24000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    rig_run(30000);
    const double half_way = variant.is_virtual ? 0 : RIG_LEVEL * sqrt(0.5);
    assert_near(rig_left(4800), half_way, 3e-4);
    assert_near(rig_left(23999), half_way, 3e-4);
    assert_true(rig_step(1000, 30000) < 1.01 * RIG_LEVEL / SHORTEST_FADE_FRAMES);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_loop_plays_each_pickup_and_tail_over_its_seam),
        RIG_TEST(a_tail_may_be_longer_than_its_loop),
        RIG_TEST(a_loop_start_makes_an_intro_that_is_not_repeated),
        RIG_TEST(a_loop_keeps_its_overlap_through_a_pause_a_seek_and_a_restore),
        RIG_TEST(a_playlist_puts_each_entry_on_the_exit_before_it),
        RIG_TEST(a_track_has_stems_that_follow_the_conditions),
        RIG_TEST(a_track_may_loop_or_be_a_playlist),
        RIG_TEST(stems_meet_at_their_entries),
        RIG_TEST(a_change_waits_for_a_bar_that_leaves_time_for_the_pickup),
        RIG_TEST(a_first_beat_is_the_entry),
        RIG_TEST(a_pickup_that_has_begun_fades_when_its_pass_is_called_off),
        RIG_TEST(a_change_during_a_tail_starts_at_once_and_lets_it_ring),
        RIG_TEST(a_mix_in_enters_on_a_beat_of_a_later_track),
        RIG_TEST(a_start_sound_hands_over_at_its_exit),
        RIG_TEST(a_track_keeps_its_every_layers_in_time_and_takes_no_room),
        RIG_TEST(the_tempo_and_the_metre_change_within_a_file),
        RIG_TEST(the_beat_is_the_one_that_is_heard),
        RIG_TEST(a_crossfade_keeps_its_power_unless_it_is_linear),
        RIG_TEST(a_power_fade_can_be_cut_short_without_a_step),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
