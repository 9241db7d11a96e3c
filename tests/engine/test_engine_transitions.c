/* Changes of music that follow <transition>s, with the game naming only the state. */
#include "score.h"

#define BAR BAR_FRAMES
#define BEAT BEAT_FRAMES

static const piece calm = {"calm", 0, 4 * BAR, BEAT, 397}, war = {"war", BEAT, 4 * BAR, BEAT, 311},
                   feast = {"feast", 0, 2 * BAR, 0, 523}, rise = {"rise", BEAT / 2, BAR, BEAT, 251};

static const char *definitions(const char *xml) {
    return text_of("<group name='calm' class='v' looping='yes'>%s</group>"
                   "<group name='war' class='v' looping='yes'>%s</group>"
                   "<group name='feast' class='v' looping='yes'>%s</group><group name='rise' class='v'>%s</group>%s",
                   score_file(&calm), score_file(&war), score_file(&feast), score_file(&rise), xml);
}

static tocsin_sound open_in_calm(const char *xml) {
    variant_open(definitions(xml));
    return ask_for_state("calm");
}

static tocsin_sound ask_at(int64_t frame, const char *name) {
    run_until_now_is(frame);
    return ask_for_state(name);
}

#define VIA_RISE "<transition from='calm' to='war' sync='bar' via='rise'/>"

static void a_change_goes_through_its_segment(void **state) {
    (void)state;
    for (int stalls = 0; stalls < 2 - variant.is_streamed; stalls++) {
        open_in_calm(VIA_RISE);
        rig.block_frames = stalls ? 61 : 512;
        const tocsin_sound sound = ask_at(1000, "war");
        rig_update();
        if (stalls)
            rig_render(4 * BAR);
        rig_run(4 * BAR + 1000);
        assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR), WHOLE(&war, 2 * BAR));
        assert_events_every(TOCSIN_EVENT_BEAT, 0, BEAT, rig.frame);
        assert_int_equal(rig_event(TOCSIN_EVENT_BAR, 1)->sound.id, sound.id);
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 1);
    }
}

static void the_most_specific_rule_holds(void **state) {
    (void)state;
    const char *const rules[] = {"<transition sync='beat'/>", "<transition from='Calm' to='*' sync='bar'/>",
                                 "<transition from='*' to='feast' sync='end'/>",
                                 "<transition from='calm' to='FEAST' cue='7'/>"};
    const int64_t frames[] = {BEAT, BAR, 4 * BAR, 9000};
    for (size_t count = 1; count <= COUNT(rules); count++) {
        const char *xml = "";
        for (size_t i = 0; i < count; i++)
            xml = i % 2 ? text_of("%s%s", xml, rules[i]) : text_of("%s%s", rules[i], xml);
        variant_open(text_of("<group name='calm' class='v'>%s<cue id='7' at='%s'/></group>"
                             "<group name='feast' class='v'>%s</group>%s",
                             score_file(&calm), score_time(9000), score_file(&feast), xml));
        ask_for_state("calm");
        ask_at(1000, "feast");
        rig_run(4 * BAR + 1000);
        assert_frame(start_frame("feast.wav", 0), frames[count - 1]);
    }
}

static void a_call_with_its_own_timing_goes_over_the_rule(void **state) {
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        open_in_calm("<transition to='feast' sync='bar' via='rise'/>");
        run_until_now_is(1000);
        tocsin_music_desc desc = tocsin_music_defaults();
        desc.when.sync = kind == 0 ? TOCSIN_SYNC_NOW : kind == 1 ? TOCSIN_SYNC_BEAT : desc.when.sync;
        desc.crossfade_seconds = kind == 2 ? 0.1F : 0;
        desc.play.frame = kind == 3 ? 3000 : TOCSIN_NOW;
        assert_ok(tocsin_play_music(rig.engine, "feast", &desc, NULL));
        rig_run(2 * BAR);
        assert_frame(start_frame("feast.wav", 0), ((int64_t[]){1000, BEAT, 1000, 3000})[kind]);
        assert_int_equal(starts_of("rise.wav"), 0);
    }
}

static void the_new_music_can_start_at_the_same_place(void **state) {
    (void)state;
    open_in_calm("<transition to='war' sync='beat' start='same'/><transition to='feast' start='same'/>");
    ask_at(BAR + 1000, "war");
    ask_at(3 * BAR + 900, "feast");
    rig_run(5 * BAR);
    assert_score(0, 3 * BAR + 900, PART(&calm, 0, 0, BAR + BEAT), PART(&war, 0, BAR + BEAT, 0));
    assert_score(3 * BAR + 900 + SHORTEST_FADE_FRAMES, rig.frame, WHOLE(&feast, 2 * BAR), WHOLE(&feast, 4 * BAR));
    assert_events_every(TOCSIN_EVENT_BEAT, 0, BEAT, rig.frame + 1);
    assert_frame(start_frame("war.wav", 0), BAR + BEAT);
    assert_int_equal(rig_events(TOCSIN_EVENT_STARVED) + rig_events(TOCSIN_EVENT_LATE), 0);
}

static void a_piece_that_is_too_short_for_that_place_starts_at_its_entry(void **state) {
    (void)state;
    open_in_calm("<transition to='rise' sync='bar' start='same'/>");
    ask_at(2 * BAR + 1000, "rise");
    rig_run(5 * BAR);
    assert_score(0, rig.frame, PART(&calm, 0, 0, 3 * BAR), WHOLE(&rise, 3 * BAR));
}

static void the_new_music_can_start_where_it_left_off(void **state) {
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        open_in_calm(
            "<transition to='feast' sync='bar'/><transition from='feast' sync='end' start='last' via='rise'/>");
        ask_at(BAR + 1000, "feast");
        run_until_now_is(2 * BAR + 3000);
        if (restores)
            rig_restore(rig_save());
        ask_at(3 * BAR, "calm");
        run_until_now_is(4 * BAR + 6000);
        if (restores)
            rig_restore(rig_save());
        rig_run(8 * BAR);
        assert_score(4 * BAR + 6500, rig.frame, WHOLE(&rise, 4 * BAR), PART(&calm, 3 * BAR, 5 * BAR, 0),
                     WHOLE(&calm, 7 * BAR));
        assert_events_every(TOCSIN_EVENT_BAR, 0, BAR, rig.frame + 1);
        assert_int_equal(rig_event(TOCSIN_EVENT_BAR, 5)->bar, 3);
        assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 0);
    }
}

static void a_playlist_goes_on_with_the_track_that_it_was_in(void **state) {
    (void)state;
    const int64_t left_at[] = {3 * BAR, 2 * BAR};
    for (size_t i = 0; i < COUNT(left_at); i++) {
        variant_open(definitions(
            text_of("<group name='part'>%s</group><playlist name='list' class='v'>%s<track play='part'/>%s</playlist>"
                    "<transition sync='bar' start='last'/>",
                    score_file(&calm), score_file(&feast), score_file(&rise))));
        ask_for_state("list");
        ask_at(left_at[i] - 2 * BEAT, "war");
        ask_at(4 * BAR - 2 * BEAT, "list");
        rig_run(11 * BAR);
        const int64_t entry = 4 * BAR - (left_at[i] - 2 * BAR);
        assert_score(4 * BAR, rig.frame, WHOLE(&calm, entry), WHOLE(&rise, entry + 4 * BAR));
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    }
}

static void the_fades_are_the_rules(void **state) {
    (void)state;
    const struct {
        const char *rule;
        double level;
    } cases[] = {{"fade_out='0.25'", 1.5},
                 {"fade_in='0.25'", 0.5},
                 {"fade_out='0.25' fade_in='0.25'", sqrt(2)},
                 {"fade_out='0.25' fade_in='0.25' fade_shape='linear'", 1},
                 {"fade_out='0.25' fade_shape='power'", 1 + sqrt(0.5)}};
    for (size_t i = 0; i < COUNT(cases) && !variant.is_virtual; i++) {
        variant_open(text_of("<group name='two' class='v'><file>one</file></group>"
                             "<transition from='one' sync='bar' %s/>",
                             cases[i].rule));
        ask_for_state("one");
        ask_at(1000, "two");
        run_until_now_is(BAR + 3000);
        rig_restore(rig_save());
        rig_run(2 * BAR);
        assert_near(rig_left(BAR + 6000), RIG_LEVEL * cases[i].level, 3e-4);
    }
}

static void naming_the_present_state_again_changes_nothing(void **state) {
    (void)state;
    const tocsin_sound first = open_in_calm(VIA_RISE);
    assert_int_equal(ask_at(500, "calm").id, first.id);
    const tocsin_sound second = ask_at(1000, "war");
    for (int64_t frame = 2000; frame < 4 * BAR; frame += 800)
        assert_int_equal(ask_at(frame, "war").id, second.id);
    assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR), WHOLE(&war, 2 * BAR));
}

static void a_rule_from_a_state_to_itself_starts_it_again(void **state) {
    (void)state;
    open_in_calm("<transition from='calm' to='calm' sync='bar'/>");
    ask_at(1000, "calm");
    ask_at(2000, "calm");
    rig_run(3 * BAR);
    assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&calm, BAR));
}

static void going_back_before_the_point_calls_the_change_off(void **state) {
    (void)state;
    const char *const states[] = {"calm", "list"};
    for (size_t i = 0; i < 2 * COUNT(states); i++) {
        variant_open(definitions(text_of("<playlist name='list' class='v' looping='yes' stop_sound='y'>%s</playlist>"
                                         "<transition from='%s' sync='%s' via='rise' stinger='x'/>",
                                         score_file(&calm), states[i / 2], i % 2 ? "end" : "bar")));
        const tocsin_sound sound = ask_for_state(states[i / 2]);
        ask_at(1000, "war");
        assert_int_equal(ask_at(5000, states[i / 2]).id, sound.id);
        rig_run(6 * BAR);
        assert_score(0, rig.frame, WHOLE(&calm, 0), WHOLE(&calm, 4 * BAR));
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 1);
    }
}

static void a_third_state_before_the_point_takes_its_own_rule(void **state) {
    (void)state;
    open_in_calm(VIA_RISE "<transition from='calm' to='feast' sync='end'/>");
    ask_at(1000, "war");
    ask_at(5000, "feast");
    rig_run(6 * BAR);
    assert_score(0, rig.frame, WHOLE(&calm, 0), WHOLE(&feast, 4 * BAR));
}

static void a_change_during_the_segment_follows_it(void **state) {
    (void)state;
    /* In the segment's pickup, in its body, and in the pickup of the music that it leads to. */
    const int64_t frames[] = {BAR - 1000, BAR + 3000, 2 * BAR - 3000};
    for (size_t i = 0; i < COUNT(frames); i++) {
        open_in_calm(text_of(VIA_RISE "<transition from='war' sync='bar' fade_out='%d'/>", i == 1));
        ask_at(1000, "war");
        ask_at(frames[i], "feast");
        rig_run(4 * BAR + 1000);
        /* A pickup that has not begun is left out. */
        assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR), WHOLE(&feast, 2 * BAR),
                     WHOLE(&feast, 4 * BAR), PART(i == 2 ? &war : NULL, 2 * BAR, 0, 2 * BAR));
        assert_events_every(TOCSIN_EVENT_BEAT, 0, BEAT, rig.frame);
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 1);
    }
}

static void a_change_at_once_stops_all_of_a_transition(void **state) {
    (void)state;
    const int64_t frames[] = {BAR - 1500, BAR + 3000};
    for (size_t i = 0; i < COUNT(frames); i++) {
        open_in_calm(VIA_RISE);
        ask_at(1000, "war");
        ask_at(frames[i], "feast");
        rig_run(3 * BAR - 2000);
        assert_score(frames[i] + SHORTEST_FADE_FRAMES + RINGING_FRAMES, rig.frame, WHOLE(&feast, frames[i]));
    }
}

static void the_handle_covers_the_segment(void **state) {
    (void)state;
    open_in_calm(VIA_RISE);
    const tocsin_target target = tocsin_on_sound(ask_at(1000, "war"));
    run_until_now_is(BAR + 3000);
    assert_ok(tocsin_set_paused(rig.engine, target, true, TOCSIN_NOW));
    run_until_now_is(BAR + 9000);
    assert_ok(tocsin_set_paused(rig.engine, target, false, TOCSIN_NOW));
    rig_run(4 * BAR);
    assert_score(BAR + 9500, rig.frame, WHOLE(&rise, BAR + BEAT), WHOLE(&war, 2 * BAR + BEAT));
}

static void a_mix_in_is_locked_across_the_segment(void **state) {
    (void)state;
    open_in_calm(VIA_RISE);
    const tocsin_sound sound = ask_at(1000, "war");
    run_until_now_is(3000);
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){.sync = TOCSIN_SYNC_BAR};
    assert_ok(tocsin_mix_in(rig.engine, "feast", sound, &desc, NULL, NULL));
    rig_run(4 * BAR - 1000);
    assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR), WHOLE(&war, 2 * BAR), WHOLE(&feast, 2 * BAR));
}

static void silence_is_a_state(void **state) {
    (void)state;
    open_in_calm("<transition from='none' to='calm' via='rise'/><transition to='none' sync='bar' via='rise'/>");
    const int64_t entry = BEAT / 2 + BAR;
    ask_at(entry + 1000, NULL);
    rig_run(5 * BAR);
    assert_score(0, rig.frame, WHOLE(&rise, BEAT / 2), PART(&calm, entry, 0, entry + BAR), WHOLE(&rise, entry + BAR));
}

static void a_mix_in_may_fall_on_a_beat_of_the_segment(void **state) {
    (void)state;
    open_in_calm(VIA_RISE);
    const tocsin_sound sound = ask_at(1000, "war");
    run_until_now_is(BAR + 2000);
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
    desc.play.properties = "looping=no";
    assert_ok(tocsin_mix_in(rig.engine, "feast", sound, &desc, NULL, NULL));
    rig_run(4 * BAR);
    assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR), WHOLE(&war, 2 * BAR),
                 WHOLE(&feast, BAR + BEAT));
}

static void silence_may_be_asked_for_at_every_frame(void **state) {
    (void)state;
    for (int has_outro = 0; has_outro < 2; has_outro++) {
        open_in_calm(has_outro ? "<transition to='none' sync='bar' via='war'/>" : "<transition to='none' sync='bar'/>");
        /* With no music to start, an offset means nothing. */
        tocsin_music_desc desc = tocsin_music_defaults();
        desc.play.offset_seconds = 0.1;
        run_until_now_is(500);
        assert_ok(tocsin_play_music(rig.engine, NULL, &desc, NULL));
        for (int64_t frame = 1000; frame < 6 * BAR; frame += 800)
            assert_int_equal(ask_at(frame, NULL).id, 0);
        assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(has_outro ? &war : NULL, BAR));
        assert_int_equal(rig_events(TOCSIN_EVENT_DROP), 0);
    }
}

static void a_change_during_the_segment_to_silence_keeps_its_time(void **state) {
    (void)state;
    for (int restores = 0; restores < 2; restores++) {
        open_in_calm("<transition to='none' sync='bar' via='rise'/><transition from='none' to='feast' sync='bar'/>");
        ask_at(1000, NULL);
        run_until_now_is(BAR + 1000);
        if (restores)
            rig_restore(rig_save());
        ask_at(BAR + 3000, "feast");
        rig_run(4 * BAR - 1000);
        assert_score(BAR + 2000, rig.frame, WHOLE(&rise, BAR), WHOLE(&feast, 2 * BAR));
        assert_events_every(TOCSIN_EVENT_BEAT, 0, BEAT, rig.frame);
    }
}

static void an_entry_is_on_the_point_whatever_the_two_pitches(void **state) {
    (void)state;
    const float pitches[][2] = {{2, 1}, {0.5F, 1}, {1, 2}, {1.25F, 0.5F}};
    for (size_t i = 0; i < COUNT(pitches); i++) {
        variant_open(definitions("<transition to='war' sync='bar'/>"));
        rig.update_frames = 100;
        tocsin_music_desc desc = tocsin_music_defaults();
        tocsin_sound sound;
        desc.play.pitch = pitches[i][0];
        assert_ok(tocsin_play_music(rig.engine, "calm", &desc, NULL));
        run_until_now_is(1000);
        desc.play.pitch = pitches[i][1];
        assert_ok(tocsin_play_music(rig.engine, "war", &desc, &sound));
        rig_run(2 * BAR + 1000);
        assert_int_equal(rig_event(TOCSIN_EVENT_BAR, 1)->sound.id, sound.id);
        /* It takes its own pitch at the first update after it has begun. */
        const double slip = 1 + (double)rig.update_frames * fabs(1 - (double)pitches[i][0] / pitches[i][1]);
        assert_true(fabs((double)rig_event(TOCSIN_EVENT_BAR, 1)->frame - BAR / (double)pitches[i][0]) <= slip);
    }
}

static void a_change_may_leave_an_intro_on_its_bar(void **state) {
    (void)state;
    for (int stays = 0; stays < 2; stays++) {
        variant_open(definitions(text_of("<group name='song' class='v' start_sound='calm'>%s</group>"
                                         "<transition from='song' sync='bar'/>",
                                         score_file(&war))));
        ask_for_state("song");
        ask_at(BAR + 1000, "feast");
        if (stays)
            ask_at(BAR + 5000, "song");
        rig_run(6 * BAR - 1000);
        if (stays)
            assert_score(0, rig.frame, WHOLE(&calm, 0), WHOLE(&war, 4 * BAR));
        else
            assert_score(0, rig.frame, PART(&calm, 0, 0, 2 * BAR), WHOLE(&feast, 2 * BAR), WHOLE(&feast, 4 * BAR));
        assert_events_every(TOCSIN_EVENT_BEAT, 0, BEAT, rig.frame);
    }
}

static void a_stop_sound_has_its_entry_on_the_point(void **state) {
    (void)state;
    variant_open(definitions(text_of("<group name='song' class='v' stop_sound='rise'>%s</group>"
                                     "<transition to='none' sync='bar'/>",
                                     score_file(&calm))));
    ask_for_state("song");
    ask_at(1000, NULL);
    rig_run(3 * BAR);
    assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR));
}

static void music_that_lacks_the_point_still_changes(void **state) {
    (void)state;
    variant_open(definitions("<transition to='calm' sync='bar'/><transition to='war' cue='chorus'/>"));
    ask_for_state("quiet.wav");
    ask_at(3000, "calm");
    ask_at(6000, "war");
    rig_run(5 * BAR);
    assert_score(3500, rig.frame, WHOLE(&calm, 3000), WHOLE(&war, 3000 + 4 * BAR));
}

static void a_transition_outlasts_a_reload(void **state) {
    (void)state;
    open_in_calm(VIA_RISE);
    ask_at(1000, "war");
    const int64_t frames[] = {5000, BAR + 3000, 2 * BAR + 1000};
    for (size_t i = 0; i < COUNT(frames); i++) {
        run_until_now_is(frames[i]);
        assert_ok(tocsin_define(rig.engine, "more", text_of("<group name='g%zu'><file>x</file></group>", i)));
    }
    rig_run(4 * BAR);
    assert_score(0, rig.frame, PART(&calm, 0, 0, BAR), WHOLE(&rise, BAR), WHOLE(&war, 2 * BAR));
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_change_goes_through_its_segment),
        RIG_TEST(the_most_specific_rule_holds),
        RIG_TEST(a_call_with_its_own_timing_goes_over_the_rule),
        RIG_TEST(the_new_music_can_start_at_the_same_place),
        RIG_TEST(a_piece_that_is_too_short_for_that_place_starts_at_its_entry),
        RIG_TEST(the_new_music_can_start_where_it_left_off),
        RIG_TEST(a_playlist_goes_on_with_the_track_that_it_was_in),
        RIG_TEST(the_fades_are_the_rules),
        RIG_TEST(naming_the_present_state_again_changes_nothing),
        RIG_TEST(a_rule_from_a_state_to_itself_starts_it_again),
        RIG_TEST(going_back_before_the_point_calls_the_change_off),
        RIG_TEST(a_third_state_before_the_point_takes_its_own_rule),
        RIG_TEST(a_change_during_the_segment_follows_it),
        RIG_TEST(a_change_at_once_stops_all_of_a_transition),
        RIG_TEST(the_handle_covers_the_segment),
        RIG_TEST(a_mix_in_is_locked_across_the_segment),
        RIG_TEST(silence_is_a_state),
        RIG_TEST(a_mix_in_may_fall_on_a_beat_of_the_segment),
        RIG_TEST(silence_may_be_asked_for_at_every_frame),
        RIG_TEST(a_change_during_the_segment_to_silence_keeps_its_time),
        RIG_TEST(an_entry_is_on_the_point_whatever_the_two_pitches),
        RIG_TEST(a_change_may_leave_an_intro_on_its_bar),
        RIG_TEST(a_stop_sound_has_its_entry_on_the_point),
        RIG_TEST(music_that_lacks_the_point_still_changes),
        RIG_TEST(a_transition_outlasts_a_reload),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
