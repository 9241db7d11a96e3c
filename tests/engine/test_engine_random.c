/* Seeded random calls: what must hold after any of them, and ways of playing them that must not matter. */
#include "random_game.h"

static void perform_with(script how, void (*call)(world *game)) {
    world game;
    random_begin(&game, how);
    /* A game that happens to be paused throughout goes on, resumed, until something has been heard. */
    for (int i = 0; i < 150 || (i < 1000 && !rig_events(TOCSIN_EVENT_START)); i++) {
        if (i >= 150)
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus(i % 2 ? "master" : "sound"), false, TOCSIN_NOW));
        call(&game);
        if (dice(2))
            continue;
        rig_run(rig.frame + 1 + dice(1500));
        assert_true(tocsin_get_stats(rig.engine).real_voices <= RANDOM_GAME_VOICES);
    }
    /* Whatever went before, a stop of everything leaves nothing. The second is for the stop sounds of the first. */
    for (int i = 0; i < 2; i++) {
        rig_run(rig.frame + 3100);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW));
    }
    rig_run(rig.frame + 1000);
    if (tocsin_get_stats(rig.engine).sounds)
        fail_msg("seed %d: a sound outlived a stop", (int)how.seed);
    assert_true(rig_events(TOCSIN_EVENT_START) > 0);
    if (rig_peak(0, rig.frame) > 1)
        fail_msg("seed %d: the peak is %.9f", (int)how.seed, rig_peak(0, rig.frame));
    const tocsin_event *stray = rig_event_after_end();
    if (stray)
        fail_msg("seed %d: \"%s\" of %s at %lld follows its sound's end", (int)how.seed, tocsin_event_name(stray->kind),
                 stray->group, (long long)stray->frame);
    /* Asking for a beat of what has none is reported, rightly. */
    rig_expect("");
}

static void perform(script how) {
    perform_with(how, random_call);
}

static uint64_t digest_of_events(void) {
    uint64_t digest = 0;
    for (size_t i = 0; i < rig.event_count; i++) {
        const tocsin_event *event = &rig.events[i];
        const uint64_t hash =
            ((uint64_t)event->frame * 31 + event->sound.id) * 31 + event->kind * 32ULL + event->reason;
        digest += hash * hash + event->user_value + 3 * event->emitter_user_value;
    }
    return digest;
}

static void compare(script first, script second) {
    perform(first);
    const uint64_t digest = digest_of_events();
    float *samples = rig_take();
    perform(second);
    if (memcmp(samples, rig.samples, (size_t)rig.frame * 2 * sizeof *samples) != 0 || digest != digest_of_events())
        print_message("seed %d\n", (int)first.seed);
    assert_same_samples(samples, 0);
    assert_int_equal(digest_of_events(), digest);
}

static void the_block_size_changes_no_sample_and_no_event(void **state) {
    (void)state;
    const int64_t blocks[] = {3, 37, 64, 441};
    for (uint64_t seed = 1; seed <= seeds(12); seed++) {
        const char *stream = seed % 3 ? "no" : "yes";
        compare((script){seed, 800, stream, true, NULL, false},
                (script){seed, blocks[seed % COUNT(blocks)], stream, true, NULL, false});
    }
}

static void streamed_and_resident_sounds_agree(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(12); seed++) {
        perform((script){seed, 512, "no", false, NULL, false});
        float *samples = rig_take();
        perform((script){seed, 512, "yes", false, NULL, false});
        /* A glide is followed in one straight piece, which a stream may cut in two. */
        assert_same_samples(samples, 1e-4);
    }
}

/* Groups whose events come at other times than their files' starts: shakes, captions, and drops of later parts. */
static void eventful_call(world *game) {
    static const char definitions[] =
        "<group name='blast' shake='5 10 0.1' cooldown='0.1'>"
        "  <file>c <caption>Boom</caption><caption at='0.09'>Rumble</caption></file></group>"
        "<group name='shelling' looping='yes' tempo='600' stop_sound='blast'><layer every='0.03..0.2' play='blast'/>"
        "</group>"
        "<group name='fuse' start_sound='b.wav'><layer><file>a</file></layer><layer delay='0..0.3' "
        "play='blast'/></group>";
    if (!rig.frame)
        assert_ok(tocsin_define(rig.engine, "eventful", definitions));
    if (dice(6))
        random_call(game);
    else
        game->sounds[dice(COUNT(game->sounds))] = tocsin_play(rig.engine, dice(2) ? "shelling" : "fuse", &game->play);
}

static void no_event_follows_the_end_of_its_sound(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(60); seed++)
        perform_with((script){seed, 512, seed % 3 ? "no" : "yes", true, NULL, false},
                     seed % 2 ? random_call : eventful_call);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_block_size_changes_no_sample_and_no_event),
        RIG_TEST(streamed_and_resident_sounds_agree),
        RIG_TEST(no_event_follows_the_end_of_its_sound),
    };
    return cmocka_run_group_tests(tests, write_random_files, NULL);
}
