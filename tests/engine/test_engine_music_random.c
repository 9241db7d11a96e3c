/* Seeded random games that name states of the music at any moment. */
#include "random_game.h"
#include "score.h"

#define ONE_BEAT_FRAMES 2400
#define EDGE_FRAMES 300
#define LEVEL 0.05
#define SETTLED_FRAMES 400

/* Each file is a steady level with soft edges, so that a step in the mix is a click. */
static int64_t file_frames;

static double soft_level(int64_t frame) {
    return LEVEL * fmin(fmin((double)frame, (double)(file_frames - 1 - frame)) / EDGE_FRAMES, 1) *
           (1 + 0.2 * sin((double)frame / 300));
}

static int write_files(void **state) {
    (void)state;
    for (int beats = 3; beats <= 12; beats++) {
        file_frames = (int64_t)beats * ONE_BEAT_FRAMES;
        rig_write(text_of("beats%d.wav", beats), 48000, file_frames, soft_level);
    }
    return 0;
}

static const char *const states[] = {"calm", "war", "list", "stems", "nest"};

/* A beat is 0.05 s and a bar two of them. Every piece is whole bars from its entry to its exit. */
static const char *definitions(uint64_t seed, bool is_streamed) {
    static const char *const syncs[] = {"beat", "bar", "end", "bar"}, *const starts[] = {"entry", "same", "last"};
    static const char *const extras[] = {"",           "via='rise'",    "fade_out='0.07' fade_in='0.03'",
                                         "via='fill'", "stinger='hit'", "via='rise' fade_out='0.2'"};
    static char xml[8192];
    int length =
        snprintf(xml, sizeof xml,
                 "<class name='m' parent='music' tempo='1200' metre='2' stream='%d'/>"
                 "<group name='calm' class='m' looping='yes' exit='0.4'><file>beats9</file></group>"
                 "<group name='war' class='m' looping='yes' entry='0.1' exit='0.3' "
                 "start_sound='fill'><file>beats8</file></group>"
                 "<group name='rise' class='m' entry='0.05' exit='0.25'><file>beats7</file></group>"
                 "<group name='fill' class='m' exit='0.1'><file>beats3</file></group>"
                 "<group name='hit' class='m' entry='0.025'><file>beats3</file></group>"
                 "<group name='part' class='m'><layer entry='0.05' exit='0.25'><file>beats6</file></layer>"
                 "  <layer when='mood=full' entry='0.1' exit='0.3'><file>beats8</file></layer></group>"
                 "<group name='stems' class='m' looping='yes'><layer exit='0.4'><file>beats10</file></layer>"
                 "  <layer entry='0.05' exit='0.45'><file>beats9</file></layer></group>"
                 "<playlist name='list' class='m' looping='yes'><track play='part'/><file exit='0.2'>beats5</file>"
                 "  <track play='rise' loops='2' when='mood=full'/></playlist>"
                 "<playlist name='pair' class='m'><track play='fill'/><track play='part'/></playlist>"
                 "<playlist name='nest' class='m' looping='yes'><track play='pair'/><track play='rise'/></playlist>",
                 is_streamed);
    dice_seed(seed);
    for (size_t from = 0; from < COUNT(states); from++) {
        for (size_t to = 0; to < COUNT(states); to++) {
            const char *sync = syncs[dice(COUNT(syncs))], *start = starts[dice(COUNT(starts))];
            if (from != to)
                length += snprintf(xml + length, sizeof xml - (size_t)length,
                                   "<transition from='%s' to='%s' sync='%s' start='%s' %s/>", states[from], states[to],
                                   sync, start, extras[dice(COUNT(extras))]);
        }
    }
    return xml;
}

typedef struct game {
    uint64_t seed;
    int64_t block_frames;
    bool is_streamed, restores;
    bool is_rough; /* it also pauses, seeks, mixes in and reloads, which takes the music off its grid */
} game;

static void disturb(tocsin_sound music, int step) {
    const int kind = dice(5);
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    mix_in.when = (tocsin_when){.sync = TOCSIN_SYNC_END};
    const int64_t now = tocsin_get_clock(rig.engine).earliest_frame;
    if (kind == 0) {
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("music"), true, now + dice(500)));
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("music"), false, now + 1000 + dice(3000)));
    } else if (kind == 1) {
        assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(music), dice(4800) / 48000.0, TOCSIN_NOW));
    } else if (kind == 2) {
        assert_ok(tocsin_mix_in(rig.engine, "hit", music, &mix_in, NULL, NULL));
    } else if (kind == 3) {
        assert_ok(tocsin_define(rig.engine, "more", text_of("<group name='g%d'><file>a</file></group>", step)));
    } else {
        tocsin_music_desc now_or_never = tocsin_music_defaults();
        now_or_never.when.sync = TOCSIN_SYNC_NOW;
        assert_ok(tocsin_play_music(rig.engine, dice(3) ? states[dice(COUNT(states))] : NULL, &now_or_never, NULL));
    }
}

/* Returns the frame of its restore. */
static int64_t play(game how) {
    rig_open(definitions(how.seed, how.is_streamed));
    rig.block_frames = how.block_frames;
    int64_t restored_frame = 0;
    tocsin_sound music = {0};
    const char *name = "calm";
    const int restored_step = 5 + dice(20);
    for (int step = 0; step < 30; step++) {
        assert_ok(tocsin_play_music(rig.engine, name, NULL, &music));
        rig_run(rig.frame + 1 + dice(dice(2) ? 3000 : 15000));
        if (how.restores && step == restored_step) {
            restored_frame = rig.frame;
            rig_restore(rig_save());
        }
        if (!dice(4))
            assert_ok(tocsin_set_conditions(rig.engine, dice(2) ? "mood=full" : "mood="));
        if (how.is_rough && !dice(2))
            disturb(music, step);
        name = dice(4) ? states[dice(COUNT(states))] : name;
    }
    assert_ok(tocsin_play_music(rig.engine, name, NULL, &music));
    rig_run(rig.frame + 96000);
    /* In the end the music is in the last state that was named, and nothing else is left. */
    tocsin_sound_info left[2];
    tocsin_beat beat;
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), left, 2), 1);
    assert_string_equal(left[0].group, name);
    if (!tocsin_get_beat(rig.engine, (tocsin_sound){0}, &beat) || beat.sound.id != music.id)
        fail_msg("seed %d: the beat at %d is not that of the music", (int)how.seed, (int)rig.frame);
    assert_null(rig_event_after_end());
    return restored_frame;
}

#define EACH_SEED(seed) for (uint64_t seed = (uint64_t)setting("TOCSIN_FIRST_SEED", 1); (seed) <= seeds(30); (seed)++)

static void one_stream_of_beats_runs_through_every_change(void **state) {
    (void)state;
    EACH_SEED(seed) {
        play((game){seed, 512, seed % 2, false, false});
        const size_t count = rig_events(TOCSIN_EVENT_BEAT);
        int64_t expected = 0;
        for (size_t i = 0; i < rig.event_count; i++) {
            const tocsin_event *event = &rig.events[i];
            if (event->kind == TOCSIN_EVENT_BEAT && event->frame != expected)
                fail_msg("seed %d: a beat of %s is at %d, and not %d", (int)seed, event->file, (int)event->frame,
                         (int)expected);
            expected += event->kind == TOCSIN_EVENT_BEAT ? ONE_BEAT_FRAMES : 0;
        }
        assert_int_equal(count, rig.frame / ONE_BEAT_FRAMES + 1);
    }
}

static void nothing_clicks(void **state) {
    (void)state;
    EACH_SEED(seed) {
        play((game){seed, 512, seed % 2, false, true});
        /* Several files may each be in a fade of 5 ms, or of 1 ms for a stop that comes just before its point. */
        for (int64_t frame = 1; frame < rig.frame; frame++)
            if (fabs(rig_left(frame) - rig_left(frame - 1)) > LEVEL / 8)
                fail_msg("seed %d: a click at %d", (int)seed, (int)frame);
    }
}

static void compare(game one, game other) {
    play(one);
    float *expected = rig_take();
    const int64_t restored_frame = play(other);
    for (int64_t frame = other.restores ? restored_frame + SETTLED_FRAMES : 0; frame < rig.frame; frame++) {
        const double wanted = expected[2 * frame];
        if (fabs(rig_left(frame) - wanted) > (other.restores || other.is_streamed ? 1e-4 : 0)) {
            free(expected);
            fail_msg("seed %d: %g is not %g at %d, %d after any restore", (int)one.seed, rig_left(frame), wanted,
                     (int)frame, (int)(frame - restored_frame));
            return;
        }
    }
    free(expected);
}

static void the_samples_are_the_same_at_any_block_size(void **state) {
    (void)state;
    EACH_SEED(seed)
    compare((game){seed, 512, false, false, true}, (game){seed, 1 + (int64_t)seed * 37 % 700, false, false, true});
}

static void a_stream_gives_what_a_clip_does(void **state) {
    (void)state;
    EACH_SEED(seed)
    compare((game){seed, 512, false, false, seed % 2}, (game){seed, 512, true, false, seed % 2});
}

static void a_restore_changes_nothing(void **state) {
    (void)state;
    EACH_SEED(seed)
    compare((game){seed, 512, seed % 3 == 0, false, seed % 2}, (game){seed, 512, seed % 3 == 0, true, seed % 2});
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(one_stream_of_beats_runs_through_every_change),
        RIG_TEST(nothing_clicks),
        RIG_TEST(the_samples_are_the_same_at_any_block_size),
        RIG_TEST(a_stream_gives_what_a_clip_does),
        RIG_TEST(a_restore_changes_nothing),
    };
    if (argument_count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, write_files, NULL);
}
