/* Renders each scene of the folder `scenes`, and compares it with the pin beside it. docs/testing.md says how to renew
 * the pins and how to keep the samples. An argument is a pattern for the names of the scenes to run. */
#include "pin.h"
#include "sounds.h"
#include "support/support.h"

#include "tocsin/scene.h"

#include <dirent.h>

#define PINNED TOCSIN_SOURCE_DIR "/tests/pinned"
#define SCENES PINNED "/scenes"

enum {
    MOST_SCENES = 256,
    MOST_SAMPLES = 1 << 21
};

static const char *folder; /* where the scenes find their sounds */
static bool renews, keeps_samples, compares_hashes;

static int set_up(void **state) {
    (void)state;
    const char *dump = getenv("TOCSIN_DUMP_PINS");
    keeps_samples = dump && *dump;
    renews = setting("TOCSIN_WRITE_PINS", 0) != 0;
    folder = keeps_samples ? dump : make_folder();
    write_pinned_sounds(folder);

    const char *maths = pin_maths_library();
    if (renews)
        write_text(PINNED, "maths_library.txt", maths);
    char *pinned_maths = read_file(PINNED "/maths_library.txt", NULL);
    compares_hashes = strncmp(maths, pinned_maths, strcspn(maths, "\n")) == 0;
    free(pinned_maths);
    if (!compares_hashes)
        print_message("The pins were made with another maths library: comparing events and levels, but no hashes.\n");
    return 0;
}

/* What follows `name` in the scene's comment "# options: --voices 4 --output 5.1", or else `usual`. */
static const char *option(const char *scene, const char *name, const char *usual) {
    const char *line = strstr(scene, "# options:");
    const char *found = line ? strstr(line, name) : NULL;
    return found ? found + strlen(name) + 1 : usual;
}

static tocsin_output output_named(const char *name) {
    static const char *const names[] = {[TOCSIN_OUTPUT_STEREO] = "stereo",
                                        [TOCSIN_OUTPUT_MONO] = "mono",
                                        [TOCSIN_OUTPUT_5_1] = "5.1",
                                        [TOCSIN_OUTPUT_7_1] = "7.1",
                                        [TOCSIN_OUTPUT_HEADPHONES] = "headphones"};
    size_t output = 0;
    while (output < COUNT(names) && strncmp(name, names[output], strlen(names[output])) != 0)
        output++;
    assert_true(output < COUNT(names));
    return (tocsin_output)output;
}

static tocsin_engine_desc engine_for(const char *scene) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = false;
    desc.kernels = "plain";
    desc.rate_hz = (uint32_t)strtoul(option(scene, "--rate", "48000"), NULL, 10);
    desc.voices = (uint32_t)strtoul(option(scene, "--voices", "256"), NULL, 10);
    desc.seed = strtoul(option(scene, "--seed", "1"), NULL, 10);
    desc.output = output_named(option(scene, "--output", "stereo"));
    return desc;
}

static void render(const char *name, const char *text, pin *made) {
    static float samples[MOST_SAMPLES];
    static watcher watched;
    tocsin_engine_desc engine_desc = engine_for(text);
    engine_desc.context = watch(&watched);
    tocsin_scene_desc scene_desc = tocsin_scene_defaults();
    scene_desc.path = write_text(folder, text_of("%s.scene", name), text);
    tocsin_engine *engine = NULL;
    tocsin_scene *scene = NULL;
    if (tocsin_create(&engine_desc, &engine) != TOCSIN_OK ||
        tocsin_scene_open(engine, &scene_desc, &scene) != TOCSIN_OK)
        fail_msg("%s", watched.text);

    const uint32_t channels = tocsin_get_channels(engine);
    tocsin_scene_status status;
    for (size_t frames = 0;; frames += status.step_frames) {
        status = tocsin_scene_step(scene);
        size_t count = 0;
        const tocsin_event *events = tocsin_get_events(engine, &count);
        for (size_t i = 0; i < count; i++)
            pin_add_event(made, &events[i]);
        if (status.state != TOCSIN_SCENE_RUNNING)
            break;
        assert_true((frames + status.step_frames) * channels <= MOST_SAMPLES);
        tocsin_render(engine, samples + frames * channels, status.step_frames);
    }
    tocsin_scene_close(scene);
    tocsin_destroy(engine);
    assert_string_equal(watched.text, "");
    assert_int_equal(status.state, TOCSIN_SCENE_ENDED);
    assert_int_equal(status.result, TOCSIN_OK);
    assert_int_equal(watched.live_blocks, 0);

    const size_t frames = (size_t)status.length_frames;
    pin_add_samples(made, samples, frames, channels, engine_desc.rate_hz);
    if (keeps_samples) {
        write_bytes(folder, text_of("%s.f32", name), samples, frames * channels * sizeof *samples);
        write_text(folder, text_of("%s.pin", name), made->text);
    }
}

static void a_scene_matches_its_pin(void **state) {
    const char *name = *state;
    static pin made;
    memset(&made, 0, sizeof made);
    char *scene = read_file(text_of(SCENES "/%s.scene", name), NULL);
    const bool can_render = HAS_HRTF || engine_for(scene).output != TOCSIN_OUTPUT_HEADPHONES;
    /* How the FFT rounds is up to its library's build. */
    const bool has_own_bits = !strstr(scene, "<convolution");
    if (can_render)
        render(name, scene, &made);
    free(scene);
    if (!can_render) {
        print_message("skipped: this build has no HRTF\n");
        skip();
    }

    if (renews)
        write_text(SCENES, text_of("%s.pin", name), made.text);
    char *expected = read_file(text_of(SCENES "/%s.pin", name), NULL);
    const bool matches = pin_matches(&made, expected, compares_hashes && has_own_bits);
    free(expected);
    assert_true(matches);
}

static int by_name(const void *name, const void *other_name) {
    return strcmp(name, other_name);
}

int main(int argument_count, char **arguments) {
    static char names[MOST_SCENES][64];
    static struct CMUnitTest tests[MOST_SCENES];
    size_t count = 0;
    DIR *scenes = opendir(SCENES);
    if (!scenes)
        return 1;
    for (const struct dirent *entry; count < MOST_SCENES && (entry = readdir(scenes)) != NULL;) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && strcmp(dot, ".scene") == 0)
            snprintf(names[count++], sizeof names[0], "%.*s", (int)(dot - entry->d_name), entry->d_name);
    }
    closedir(scenes);
    if (count == 0 || count == MOST_SCENES)
        return 1;

    qsort(names, count, sizeof names[0], by_name);
    for (size_t i = 0; i < count; i++)
        tests[i] =
            (struct CMUnitTest){.name = names[i], .test_func = a_scene_matches_its_pin, .initial_state = names[i]};
    if (argument_count > 1)
        cmocka_set_test_filter(arguments[1]);
    return _cmocka_run_group_tests("pinned scenes", tests, count, set_up, NULL);
}
