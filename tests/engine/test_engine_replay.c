/* A game is recorded while a device renders on another thread, and `tocsin render` gives the same samples. */
#include "random_game.h"

#include "support/command.h"
#include "tocsin/audio_file.h"
#include "tocsin/scene.h"

#include <pthread.h>
#include <unistd.h>

#define MOST_FRAMES 400000

static struct {
    float samples[2 * MOST_FRAMES];
    size_t frames;
    atomic_bool stops;
} device;

static void *run_device(void *unused) {
    for (size_t frames = 1; !device.stops && device.frames + frames <= MOST_FRAMES; frames = 1 + device.frames % 700) {
        tocsin_render(rig.engine, device.samples + 2 * device.frames, frames);
        device.frames += frames;
        usleep(100);
    }
    return unused;
}

static const char more[] =
    "<parameter name='heat'/><bus name='room'><reverb/></bus>\n"
    "<parameter name='din' level_of='effects' per='emitter'/><bus name='music' gain_by='din -40dB:0dB -10dB:-9dB'/>"
    "<snapshot name=\"dull\"><set bus='sound' low_pass='900' gain='0.5'/></snapshot>"
    "<group name='fire' gain_by='heat 0:0.2 1:1' send='room:0.5' draw='emitter' pitch='0.9..1.1' "
    "scatter='1..4' near_by='heat 0:1 1:3' delay_by='distance 0:0 343:1'>"
    "<file>noise</file><file when='kind=ox'>b</file><file when='language=de'>c</file></group>"
    "<actor name='ox' conditions='kind=ox'><on action='call' play='fire'/></actor>"
    "<animation name='walk' frames='4'><mark frame='1' play='fire'/></animation>";

static const char level[] =
    "<room name='hall' box='-5 -1 -5 0.5 3 5' ambience='tone.wav'/>"
    "<room name='cell' box='0.5 -1 -5 5 3 1.5' reverb='room' wall_gain='0.3'/>"
    "<portal name='gate' box='0.5 -1 -3 0.5 2 -1'/><portal name='hatch' box='2 -1 1.5 3 2 1.5'/>";

static struct {
    const void *state;
    size_t bytes;
    world game;
} quick;

/* As a game's own would, it answers by what a recording knows nothing of. */
static float cast_ray(void *user, const tocsin_ray *ray) {
    (void)user, (void)ray;
    static unsigned count;
    return ++count % 5 ? (float)(count / 16 % 3) / 2 : NAN;
}

/* What the random game does not do: the mix, rays, animations, saves, and calls that are refused. */
static void other_call(world *game, tocsin_animator *animator) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = point();
    listener.forward.x = fraction();
    tocsin_play_desc play = tocsin_play_defaults();
    play.position = &listener.position;
    play.gain = fraction();
    play.offset_seconds = fraction() / 7.0;
    play.conditions = dice(2) ? "kind=cow\nage=2" : " ";
    const tocsin_entity entity = {.id = 1,
                                  .animation = tocsin_animator_find(animator, "walk"),
                                  .frame = (uint32_t)dice(4),
                                  .position = point(),
                                  .actor = "ox"};
    const tocsin_emitter emitter = game->emitters[dice(3)];
    switch (dice(19)) {
    case 0:
        tocsin_set_listener(rig.engine, (uint32_t)dice(2), &listener);
        break;
    case 1:
        tocsin_set_parameter(rig.engine, dice(2) ? emitter : (tocsin_emitter){0}, "heat", fraction());
        break;
    case 2:
        tocsin_set_snapshot(rig.engine, "dull", fraction());
        break;
    case 3:
        tocsin_set_effect(rig.engine, "room", "reverb", dice(2) ? "preset=cave" : "decay=0.3");
        break;
    case 4:
        tocsin_set_night_mode(rig.engine, dice(2));
        break;
    case 5:
        tocsin_set_language(rig.engine, dice(2) ? "de-AT en" : "", NULL);
        break;
    case 6:
        tocsin_play_action(rig.engine, "ox", "call", &play);
        break;
    case 7:
        tocsin_animate(animator, &entity, 1);
        break;
    case 8:
        tocsin_set_gain(rig.engine, tocsin_on_layer(game->music, "low"), dice(2) ? fraction() : NAN, 0.1F, TOCSIN_NOW);
        break;
    case 9:
        tocsin_emitter_set_conditions(rig.engine, emitter, dice(2) ? "kind=ox" : "nonsense");
        break;
    case 10:
        tocsin_set_output(rig.engine, dice(2) ? TOCSIN_OUTPUT_5_1 : TOCSIN_OUTPUT_STEREO, NULL);
        break;
    case 11:
        assert_ok(tocsin_save_state(rig.engine, &quick.state, &quick.bytes));
        quick.game = *game;
        break;
    case 12:
        if (quick.state && !dice(3)) {
            assert_ok(tocsin_restore_state(rig.engine, quick.state, quick.bytes));
            *game = quick.game;
        }
        break;
    case 13:
        assert_ok(tocsin_set_ray_callback(rig.engine, cast_ray, NULL, (uint32_t)dice(5)));
        break;
    case 14:
        assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, dice(2) ? fraction() : TOCSIN_BY_RAYS));
        break;
    case 15:
        assert_ok(tocsin_define(rig.engine, "level", dice(4) ? level : ""));
        break;
    case 16:
        tocsin_set_portal(rig.engine, dice(2) ? "gate" : "hatch", (float)dice(3) / 2);
        break;
    default:
        play.emitter = emitter;
        tocsin_play(rig.engine, "fire", &play);
    }
}

/* False if the device stalled for so long that the wall clock stood in for it. */
static bool record(uint64_t seed, const char *path, bool threads) {
    world game;
    random_begin(&game, (script){seed, 0, "no", true, path, threads});
    assert_ok(tocsin_define(rig.engine, "more", more));
    PLAY("fire");
    rig_update();
    tocsin_animator *animator = NULL;
    assert_ok(tocsin_animator_create(rig.engine, NULL, &animator));
    quick.state = NULL;
    device.frames = 0;
    device.stops = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_device, NULL), 0);
    while (tocsin_get_clock(rig.engine).rendered_frame < 100)
        usleep(10);
    for (int i = 0; i < 400; i++) {
        rig.frame = tocsin_get_clock(rig.engine).rendered_frame;
        if (dice(3))
            random_call(&game);
        else
            other_call(&game, animator);
        if (dice(2))
            rig_update();
        usleep((unsigned)dice(100));
    }
    device.stops = true;
    pthread_join(thread, NULL);
    tocsin_animator_destroy(animator);
    const bool is_whole = tocsin_get_clock(rig.engine).rendered_frame == (int64_t)device.frames;
    assert_ok(tocsin_stop_recording(rig.engine));
    rig_expect("");
    return is_whole;
}

/* Returns how many frames it has. */
static size_t assert_replays(const char *path, const char *wav, const float *samples, size_t frames) {
    const outcome rendered = RUN_TOCSIN("render", path, "-o", wav);
    tocsin_audio_file *file = NULL;
    if (tocsin_audio_file_open(NULL, wav, &file) != TOCSIN_OK)
        fail_msg("%s", rendered.err);
    float *replayed = calloc(frames, 2 * sizeof *replayed);
    frames = tocsin_audio_file_read(file, 0, replayed, frames);
    tocsin_audio_file_close(file);
    double peak = 0;
    for (size_t i = 0; i < 2 * frames; i++) {
        if (replayed[i] != samples[i])
            fail_msg("%s: frame %zu is %.9g, and was %.9g", path, i / 2, replayed[i], samples[i]);
        peak = fmax(peak, samples[i]);
    }
    free(replayed);
    assert_true(peak > 0);
    return frames;
}

static void a_render_of_a_recording_gives_the_same_samples(void **state) {
    (void)state;
    const char *folder = make_folder();
    for (uint64_t seed = 1; seed <= seeds(8); seed++) {
        char path[512];
        snprintf(path, sizeof path, "%s/game%d.scene", folder, (int)seed);
        /* Without its own threads an engine has no wall clock. */
        assert_true(record(seed, path, true) || record(seed, path, false));
        assert_int_equal(assert_replays(path, text_of("%s/out.wav", folder), device.samples, device.frames),
                         device.frames);
    }
}

static void a_stream_replays_through_a_stall_and_a_game_that_dies_leaves_its_scene(void **state) {
    (void)state;
    const char *folder = make_folder();
    tocsin_engine_desc desc = rig_defaults();
    desc.rate_hz = 44100;
    desc.seed = UINT64_MAX;
    rig_open_recording(desc, "", text_of("%s/game.scene", folder));
    PLAY("noise.wav", .properties = "stream=yes looping=yes pitch=0.5..1");
    rig.update_frames = 20000;
    rig_run(100000);
    /* The engine is still recording. */
    const size_t frames =
        assert_replays(text_of("%s/game.scene", folder), text_of("%s/out.wav", folder), rig.samples, 100000);
    assert_true(frames >= 80000);
    char *text = read_file(text_of("%s/game.scene", folder), NULL);
    assert_contains(text, "\n0f load \"../");
    assert_contains(text, "\n0f play \"noise.wav\" set \"stream=yes looping=yes pitch=0.5..1\" as s");
    free(text);
}

/* Stands for a device that runs on while the game's thread is held up in the allocator. */
static struct {
    bool is_armed;
    int count;
} stall;

static void *reallocate_slowly(void *user, void *memory, size_t bytes) {
    (void)user;
    if (!bytes) {
        free(memory);
        return NULL;
    }
    if (stall.is_armed && stall.count++ < 2)
        rig_render(rig.frame + 144000);
    return realloc(memory, bytes);
}

/* The update starts a file that is new, and so allocates, between seeing the mixer's frame and reading the levels up to
 * there. Three seconds is more than the mixer's meters hold. */
static void a_level_that_is_followed_replays_through_a_stall_in_the_middle_of_an_update(void **state) {
    (void)state;
    const char *folder = make_folder(), *path = text_of("%s/game.scene", folder);
    tocsin_engine_desc desc = rig_defaults();
    desc.context.reallocate = reallocate_slowly;
    rig_close();
    assert_ok(tocsin_create_recording(&desc, path, &rig.engine));
    rig.channels = 2;
    rig.block_frames = 512;
    rig.update_frames = 800;
    rig_reload("<parameter name='din' level_of='effects'/><bus name='music' gain_by='din 0:1 0.5:0'/>"
               "<group name='late'><layer every='60' first='0.5'><file>silence</file></layer></group>");
    PLAY("level.wav", .properties = "looping=yes bus=effects");
    PLAY("a.wav", .properties = "looping=yes bus=music");
    PLAY("late");
    rig_run(9600);
    rig_render(48000);
    stall.is_armed = true;
    rig_update();
    stall.is_armed = false;
    const int64_t end = rig.frame + 24000;
    assert_true(stall.count > 0);
    rig_render(end);
    /* The effects were at a quarter all along, which halves the music. */
    assert_level(end - 12000, end, RIG_LEVEL + RIG_A / 2);
    assert_ok(tocsin_stop_recording(rig.engine));
    assert_int_equal(assert_replays(path, text_of("%s/out.wav", folder), rig.samples, (size_t)end), end);
}

static void a_path_that_cannot_be_written_is_refused(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    static watcher watched;
    desc.context = watch(&watched);
    tocsin_engine *engine = NULL;
    assert_int_not_equal(tocsin_create_recording(&desc, text_of("%s/no/game.scene", make_folder()), &engine),
                         TOCSIN_OK);
    assert_null(engine);
    assert_contains(watched.text, "no/game.scene: error: ");
    assert_int_equal(watched.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_render_of_a_recording_gives_the_same_samples),
        RIG_TEST(a_stream_replays_through_a_stall_and_a_game_that_dies_leaves_its_scene),
        RIG_TEST(a_level_that_is_followed_replays_through_a_stall_in_the_middle_of_an_update),
        RIG_TEST(a_path_that_cannot_be_written_is_refused),
    };
    return cmocka_run_group_tests(tests, write_random_files, NULL);
}
