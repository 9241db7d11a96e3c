/* Seeded random calls, played twice in ways that must not matter. */
#include "support/rig.h"

static const char definitions[] =
    "<channel name='line' when_full='queue'/>"
    "<group name='shot' pitch='%s' gain='0.3..1' limit='3'><file>noise</file><file>a</file><file>%s</file></group>"
    "<group name='hum' looping='yes' fade_in='0.02' fade_out='0.03' start_sound='b.wav' stop_sound='c.wav'>"
    "  <layer><file loop_start='100f' loop_end='1133f'>tone</file></layer>"
    "  <layer every='0.05..0.2'><file>a</file></layer></group>"
    "<group name='line' channel='line' delay='0..0.05'><file>b</file></group>"
    "<group name='brief' when_over_budget='drop' priority='70'><file>stereo</file></group>"
    "<group name='theme' looping='yes' tempo='600'><cue id='1' at='0.1'/><cue id='2' at='0.3'/>"
    "  <layer name='low'><file>count</file></layer><layer name='high'><file>%s</file></layer></group>"
    "<playlist name='list' looping='yes' crossfade='0.02' order='shuffle'><file>a</file><file>b</file><file>c</file>"
    "</playlist>";

typedef struct script {
    uint64_t seed;
    int64_t block_frames;
    const char *stream;
    bool resamples; /* and moves its emitters */
} script;

static uint64_t state_of_dice;

static int dice(int sides) {
    state_of_dice = state_of_dice * 6364136223846793005U + 1442695040888963407U;
    return (int)((state_of_dice >> 33) % (uint64_t)sides);
}

static float fraction(void) {
    return (float)dice(101) / 100;
}

static tocsin_vec3 point(void) {
    tocsin_vec3 at = {0};
    at.x = (float)dice(9) - 4;
    at.z = (float)dice(9) - 4;
    return at;
}

typedef struct world {
    tocsin_emitter emitters[3];
    tocsin_sound sounds[6], music;
    tocsin_play_desc play;
    const char *xml;
} world;

static void call_music(world *game, const char *list, tocsin_sound *sound) {
    tocsin_music_desc music = tocsin_music_defaults();
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    music.play.properties = mix_in.play.properties = game->play.properties;
    music.when.sync = mix_in.when.sync = (tocsin_sync)dice(5);
    music.crossfade_seconds = mix_in.when.lead_seconds = fraction() / 10;
    const int kind = dice(6);
    if (kind < 2)
        tocsin_play_music(rig.engine, kind ? "theme" : list, &music, &game->music);
    else if (kind < 5)
        tocsin_mix_in(rig.engine, "shot", game->music, &mix_in, sound, NULL);
    else
        tocsin_stop_when(rig.engine, *sound, music.when, music.crossfade_seconds);
}

static void call(world *game, const script *how) {
    /* A playlist picks its next track once the last is open, so streaming changes the order of the draws. */
    const char *list = how->resamples ? "list" : "theme";
    const char *const names[] = {"shot", "shot", "hum", "line", "brief", "theme", list};
    static const char *const buses[] = {"effects", "sound", "music", "master"};
    tocsin_emitter *emitter = &game->emitters[dice(COUNT(game->emitters))];
    tocsin_sound *sound = &game->sounds[dice(COUNT(game->sounds))];
    const tocsin_target targets[] = {tocsin_on_sound(*sound), tocsin_on_sound(*sound), tocsin_on_sound(game->music),
                                     tocsin_on_emitter(*emitter), tocsin_on_bus(buses[dice(4)])};
    const tocsin_target target = targets[dice(COUNT(targets))];
    const int64_t frame = dice(2) ? TOCSIN_NOW : rig.frame + dice(3000);
    const float seconds = dice(2) ? 0 : fraction() / 10;
    const int kind = dice(18);
    if (kind < 5) {
        game->play.emitter = dice(2) ? *emitter : (tocsin_emitter){0};
        game->play.frame = frame;
        *sound = tocsin_play(rig.engine, names[dice(COUNT(names))], &game->play);
    } else if (kind < 7) {
        call_music(game, list, sound);
    } else if (kind == 7) {
        tocsin_stop(rig.engine, target, seconds, frame);
    } else if (kind < 10) {
        tocsin_set_paused(rig.engine, target, !dice(4), frame);
    } else if (kind == 10) {
        tocsin_set_gain(rig.engine, target, 2 * fraction(), seconds, frame);
    } else if (kind == 11 && how->resamples) {
        tocsin_set_pitch(rig.engine, target, 0.5F + fraction(), seconds, frame);
    } else if (kind == 12) {
        tocsin_seek(rig.engine, target, dice(60) / 100.0, frame);
    } else if (kind == 13 && how->resamples) {
        tocsin_emitter_set_velocity(rig.engine, *emitter, point());
    } else if (kind == 14 && !dice(3)) {
        tocsin_emitter_destroy(rig.engine, *emitter);
        *emitter = tocsin_emitter_create(rig.engine, point());
    } else if (kind == 15 && !dice(3)) {
        rig_reload(game->xml);
    } else if (how->resamples) {
        tocsin_emitter_move(rig.engine, *emitter, point());
    }
}

static void perform(script how) {
    char xml[2048], properties[32];
    const char *other = how.resamples ? "slow" : "inverse";
    snprintf(xml, sizeof xml, definitions, how.resamples ? "0.7..1.4" : "1", other, other);
    snprintf(properties, sizeof properties, "stream=%s", how.stream);
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 5;
    desc.seed = state_of_dice = how.seed;
    rig_open_with(desc, xml);
    rig.block_frames = how.block_frames;
    world game = {.play = tocsin_play_defaults(), .xml = xml};
    game.play.properties = properties;
    for (size_t i = 0; i < COUNT(game.emitters); i++)
        game.emitters[i] = tocsin_emitter_create(rig.engine, point());
    for (int i = 0; i < 150; i++) {
        call(&game, &how);
        if (dice(2))
            continue;
        rig_run(rig.frame + 1 + dice(1500));
        assert_true(tocsin_get_stats(rig.engine).real_voices <= desc.voices);
    }
    /* Whatever went before, a stop of everything leaves nothing. The second is for the stop sounds of the first. */
    for (int i = 0; i < 2; i++) {
        rig_run(rig.frame + 3100);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW));
    }
    rig_run(rig.frame + 1000);
    if (tocsin_get_stats(rig.engine).sounds)
        fail_msg("seed %d: a sound outlived a stop", (int)how.seed);
    assert_true(rig_events(TOCSIN_EVENT_START) > 0 && rig_peak(0, rig.frame) <= 1);
    /* Asking for a beat of what has none is reported, rightly. */
    rig_expect("");
}

static uint64_t digest_of_events(void) {
    uint64_t digest = 0;
    for (size_t i = 0; i < rig.event_count; i++) {
        const tocsin_event *event = &rig.events[i];
        const uint64_t hash =
            ((uint64_t)event->frame * 31 + event->sound.id) * 31 + event->kind * 32ULL + event->reason;
        digest += hash * hash;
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

/* TOCSIN_SEEDS asks for a longer search. */
static uint64_t seeds(void) {
    const char *text = getenv("TOCSIN_SEEDS");
    return text ? strtoull(text, NULL, 10) : 12;
}

static int write_files(void **state) {
    (void)state;
    rig_write("slow.wav", 22050, 11025, rig_noise);
    return 0;
}

static void the_block_size_changes_no_sample_and_no_event(void **state) {
    (void)state;
    const int64_t blocks[] = {3, 37, 64, 441};
    for (uint64_t seed = 1; seed <= seeds(); seed++) {
        const char *stream = seed % 3 ? "no" : "yes";
        compare((script){seed, 800, stream, true}, (script){seed, blocks[seed % COUNT(blocks)], stream, true});
    }
}

static void streamed_and_resident_sounds_agree(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(); seed++) {
        perform((script){seed, 512, "no", false});
        float *samples = rig_take();
        perform((script){seed, 512, "yes", false});
        assert_same_samples(samples, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_block_size_changes_no_sample_and_no_event),
        RIG_TEST(streamed_and_resident_sounds_agree),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
