/* Seeded random games: after a restore, the samples and the events are those of a run that never stopped. */
#include "random_game.h"

/* What was playing fades out and what was saved fades in, after the limiter's look-ahead. */
#define FADE_FRAMES (240 + 96)
/* An HRTF still rings with that fade for its own length. */
#define HRTF_FRAMES 128
#define TOLERANCE 1e-3 /* -60 dB */

static const char more[] =
    "<parameter name='heat' smoothing='0.05'/><parameter name='crowd' instances='shot'/>"
    "<bus name='talk'><duck bus='effects' gain='0.3' attack='0.05' release='0.2'/></bus>"
    "<bus name='sound' gain_by='heat 0:1 1:0.6'><send bus='music' gain_by='heat 0:0 1:0.3'/></bus>"
    "<snapshot name='quiet' fade_in='0.1' fade_out='0.15'><set bus='sound' gain='0.4'/></snapshot>"
    "<group name='fire' looping='yes' gain_by='heat 0:0.2 1:1' draw='emitter' pitch='0.9..1.1' order='shuffle' "
    "scatter='1..4' near_by='heat 0:1 1:3' loop_end_by='heat 0:0.05 1:0.09' fade_out_by='heat 0:0 1:0.04'>"
    "  <file>noise</file><file>tone</file><file when='kind=ox'>b</file></group>"
    "<group name='blast' shake='5 10 0.1' cooldown='0.05..0.1' centre='0.6' lfe_by='heat 0:0 1:1' bus='talk' "
    "gain_by='crowd 0:1 3:0.5'>"
    "  <file>count <caption>Boom</caption><caption at='0.2'>Rumble</caption></file></group>"
    "<group name='shelling' looping='yes' tempo='600' stop_sound='blast'><layer every='0.03..0.2' "
    "scatter_by='heat 0:1 1:9' delay_by='distance 0:0 343:1' "
    "play='blast'/></group>"
    "<group name='fuse' start_sound='b.wav' burst='1'><layer><file>a</file></layer>"
    "  <layer name='late' delay='0..0.3' play='blast'/></group>"
    "<group name='gun' looping='yes' on_stop='finish' stop_sound='{tail}' limit='2' when_full='queue' max_wait='0.1'>"
    "  <layer every='0.0333' first='0' offset='0..0.05'><file>a</file></layer>"
    "  <layer every='0.07' first='0.01' delay='0.1' play='b.wav'/></group>"
    "<group name='brook' looping='yes' on_stop='finish' offset='0..0.3' start_sound='c.wav'>"
    "  <layer><file>a</file></layer><layer delay='0.02'><file>count</file></layer></group>"
    "<playlist name='order' bus='talk' on_stop='finish'><file>{tail}</file><file>a</file><file>{tail}</file></playlist>"
    "<actor name='ox' conditions='kind=ox'><on action='call' play='fire'/></actor>";

/* What the random game leaves out. */
static void other_call(world *game) {
    static const char *const names[] = {"fire", "blast", "shelling", "fuse", "gun", "brook", "order"};
    const tocsin_emitter emitter = game->emitters[dice(COUNT(game->emitters))];
    tocsin_sound *sound = &game->sounds[dice(COUNT(game->sounds))];
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = point();
    tocsin_play_desc play = game->play;
    play.frame = TOCSIN_NOW;
    play.emitter = dice(2) ? emitter : (tocsin_emitter){0};
    play.position = dice(2) ? &listener.position : NULL;
    play.offset_seconds = dice(3) ? 0 : fraction() / 5;
    const int kind = dice(10);
    if (kind < 4)
        *sound = tocsin_play(rig.engine, names[dice(COUNT(names))], &play);
    else if (kind == 4)
        *sound = tocsin_play_action(rig.engine, "ox", "call", &play);
    else if (kind == 5)
        tocsin_set_parameter(rig.engine, play.emitter, "heat", fraction());
    else if (kind == 6)
        tocsin_set_snapshot(rig.engine, "quiet", (float)dice(2));
    else if (kind == 7)
        tocsin_set_conditions(rig.engine, dice(2) ? "kind=ox tail=b" : "kind= tail=c");
    else if (kind == 8)
        tocsin_set_gain(rig.engine, tocsin_on_layer(game->music, "high"), fraction(), fraction() / 5, TOCSIN_NOW);
    else
        tocsin_set_listener(rig.engine, (uint32_t)dice(2), &listener);
}

static tocsin_output output_of(uint64_t seed) {
    return seed % 2 ? TOCSIN_OUTPUT_STEREO : (tocsin_output)(seed / 2 % (TOCSIN_OUTPUT_HEADPHONES + 1));
}

static void begin(world *game, script how, tocsin_output output) {
    random_begin(game, how);
    game->keeps_faders = true;
    assert_ok(tocsin_set_output(rig.engine, output, NULL));
    assert_ok(tocsin_define(rig.engine, "more", more));
    assert_ok(tocsin_set_conditions(rig.engine, "tail=c"));
    /* The limiter remembers the past, so it must stay out of this. */
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("master"), 0.125F, 0, TOCSIN_NOW));
}

/* The last of these calls may not have had their update. */
static void play_on(world *game, uint64_t seed, int calls) {
    dice_seed(seed);
    for (int i = 0; i < calls; i++) {
        if (!dice(3)) {
            rig_update();
            rig_render(rig.frame + 1 + dice(1500));
        }
        if (dice(4))
            random_call(game);
        else
            other_call(game);
    }
}

typedef struct ending {
    float *samples;
    int64_t frames;
    char **events; /* as text, in order */
    size_t event_count;
} ending;

static int compare_texts(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static ending play_out(world *game) {
    const world saved = *game;
    const int64_t first_frame = rig.frame;
    const size_t first_event = rig.event_count;
    play_on(game, game->how.seed + 1000, 40);
    rig_run(rig.frame + 6000);
    ending end = {.frames = rig.frame - first_frame, .event_count = rig.event_count - first_event};
    end.samples = malloc((size_t)end.frames * 2 * sizeof(float));
    memcpy(end.samples, rig.samples + 2 * first_frame, (size_t)end.frames * 2 * sizeof(float));
    end.events = calloc(end.event_count + 1, sizeof(char *));
    for (size_t i = 0; i < end.event_count; i++) {
        const tocsin_event *event = &rig.events[first_event + i];
        size_t number = 0;
        while (number < COUNT(saved.sounds) && saved.sounds[number].id != event->sound.id)
            number++;
        end.events[i] =
            strdup(text_of("%08lld %s %s of %s, sound %zu, %s \"%s\" pass %lld for %lld at %.4f %.4f, values %llu %llu",
                           (long long)event->frame - first_frame + 1000000, tocsin_event_name(event->kind), event->file,
                           event->group, number, tocsin_reason_name(event->reason), event->text, (long long)event->pass,
                           (long long)event->frames, (double)event->gain, (double)event->pitch,
                           (unsigned long long)event->user_value, (unsigned long long)event->emitter_user_value));
    }
    /* Loops that come round on one frame are reported in the order of their voices' slots. */
    qsort((void *)end.events, end.event_count, sizeof(char *), compare_texts);
    rig_expect("");
    return end;
}

static void free_ending(ending *end) {
    for (size_t i = 0; i < end->event_count; i++)
        free(end->events[i]);
    free((void *)end->events);
    free(end->samples);
}

/* Returns the peak of the expected samples. */
static double compare(uint64_t seed, const ending *expected, ending got) {
    for (size_t i = 0; i < expected->event_count || i < got.event_count; i++) {
        const char *one = i < expected->event_count ? expected->events[i] : "nothing";
        const char *other = i < got.event_count ? got.events[i] : "nothing";
        if (strcmp(one, other) != 0)
            fail_msg("seed %d: expected\n%s\nand got\n%s", (int)seed, one, other);
    }
    assert_int_equal(got.frames, expected->frames);
    double peak = 0;
    /* gcc 12 for ARM crashes on this loop with fmax. */
    for (int64_t i = 0; i < 2 * got.frames; i++)
        if (fabsf(expected->samples[i]) > peak)
            peak = fabsf(expected->samples[i]);
    const int64_t first_frame = FADE_FRAMES + (output_of(seed) == TOCSIN_OUTPUT_HEADPHONES ? HRTF_FRAMES : 0);
    for (int64_t i = 2 * first_frame; i < 2 * got.frames; i++)
        if (!(fabsf(got.samples[i] - expected->samples[i]) <= TOLERANCE * peak))
            fail_msg("seed %d: %d frames on, %g is not %g; the peak is %g", (int)seed, (int)(i / 2),
                     (double)got.samples[i], (double)expected->samples[i], peak);
    free_ending(&got);
    return peak;
}

/* False if the game was silent. */
static bool restore_and_compare(uint64_t seed) {
    const script how = {seed, 512, seed % 3 ? "no" : "yes", seed % 4 != 0, NULL, false};
    world game;
    begin(&game, how, output_of(seed));
    /* Past the dip at a change of output. */
    rig_run(1000);
    play_on(&game, seed, 20 + (int)(seed % 80));
    const world saved_game = game;
    const void *data = NULL;
    size_t bytes = 0;
    assert_ok(tocsin_save_state(rig.engine, &data, &bytes));
    void *state = memcpy(malloc(bytes), data, bytes);
    ending expected = play_out(&game);

    /* In the same engine, over what has come since; and in a new one, which has played another game. */
    double peak = 0;
    for (int is_new = 0; is_new < 2; is_new++) {
        if (is_new) {
            begin(&game, (script){seed + 500, 441, how.stream, how.resamples, NULL, false}, output_of(seed));
            rig_run(10000);
            play_on(&game, seed + 2000, (int)(seed % 5) * 10);
            rig_update();
        }
        assert_ok(tocsin_restore_state(rig.engine, state, bytes));
        game = saved_game;
        peak = compare(seed, &expected, play_out(&game));
    }
    free_ending(&expected);
    free(state);
    return peak > 0;
}

static void a_restored_game_goes_on_as_if_it_had_never_stopped(void **state) {
    (void)state;
    size_t heard = 0, silent = 0;
    for (uint64_t seed = (uint64_t)setting("TOCSIN_FIRST_SEED", 1); seed <= seeds(100); seed++)
        *(restore_and_compare(seed) ? &heard : &silent) += 1;
    assert_true(silent <= 1 + heard / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_restored_game_goes_on_as_if_it_had_never_stopped),
    };
    return cmocka_run_group_tests(tests, write_random_files, NULL);
}
