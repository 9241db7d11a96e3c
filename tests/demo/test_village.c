#include "demo.h"
#include "support/command.h"
#include "tocsin/audio_file.h"

#define DEMO TOCSIN_BUILD_DIR "/demo/"

typedef struct recording {
    float *samples;
    size_t frames, channels;
    double rate_hz;
} recording;

static recording listen_to(const char *path) {
    tocsin_audio_file *file;
    assert_int_equal(tocsin_audio_file_open(NULL, path, &file), TOCSIN_OK);
    const tocsin_audio_info *info = tocsin_audio_file_info(file);
    recording heard = {NULL, (size_t)info->frames, info->channels, info->rate_hz};
    heard.samples = calloc(heard.frames * heard.channels, sizeof *heard.samples);
    assert_int_equal(tocsin_audio_file_read(file, 0, heard.samples, heard.frames), heard.frames);
    tocsin_audio_file_close(file);
    return heard;
}

static double peak_of(recording heard, size_t channel, double from, double to) {
    double peak = 0;
    for (size_t i = (size_t)(from * heard.rate_hz); i < (size_t)(to * heard.rate_hz) && i < heard.frames; i++)
        peak = fmax(peak, fabsf(heard.samples[i * heard.channels + channel]));
    return peak;
}

static void what_is_embedded_is_what_is_written(void **state) {
    (void)state;
    const tocsin_source_desc source = tocsin_demo_source();
    assert_true(source.file_count > 2);
    for (size_t i = 0; i < source.file_count; i++) {
        size_t bytes;
        char *data = read_file(text_of(DEMO "%s/%s", source.path, source.files[i].path), &bytes);
        assert_int_equal(bytes, source.files[i].bytes);
        assert_memory_equal(data, source.files[i].data, bytes);
        free(data);
    }
    char *scene = read_file(DEMO "village.scene", NULL);
    assert_string_equal(scene, tocsin_demo_scene());
    free(scene);
}

static void every_sound_is_level_and_ends_without_a_click(void **state) {
    (void)state;
    static const char *const folders[] = {DEMO "sounds", TOCSIN_BUILD_DIR "/tests/demo/strategy",
                                          TOCSIN_BUILD_DIR "/tests/demo/crypt"};
    for (size_t set = 0; set < COUNT(folders); set++) {
        const outcome found = RUN("find", folders[set], "-name", "*.wav");
        assert_contains(found.out, ".wav");
        char *paths = strdup(found.out);
        for (char *path = strtok(paths, "\n"); path; path = strtok(NULL, "\n")) {
            const recording heard = listen_to(path);
            assert_near(peak_of(heard, 0, 0, 60), 0.708, 0.001);
            const bool loops = strstr(path, "/wind.wav") || strstr(path, "/theme.wav");
            assert_near(heard.samples[heard.frames - 1], loops ? heard.samples[0] : 0, loops ? 0.06 : 0);
            free(heard.samples);
        }
        free(paths);
    }
}

static void the_village_plays_its_story(void **state) {
    (void)state;
    const outcome checked = RUN_TOCSIN("check", DEMO "sounds");
    assert_int_equal(checked.status, 0);
    assert_null(strstr(checked.err, "warning:"));
    const char *folder = make_folder(), *wav = text_of("%s/out.wav", folder), *log = text_of("%s/log", folder);
    const char *scene = DEMO "village.scene";
    const outcome rendered = RUN_TOCSIN("render", scene, "-o", wav, "--log", log);
    assert_int_equal(rendered.status, 0);

    const recording heard = listen_to(wav);
    assert_int_equal(heard.frames, 30 * 48000);
    for (int second = 0; second < 29; second++)
        assert_near(peak_of(heard, 0, second, second + 1), 0.5, 0.47); /* neither silent nor limited */
    assert_true(peak_of(heard, 0, 29.99, 30) < 0.01);
    assert_true(peak_of(heard, 0, 2.5, 2.6) > peak_of(heard, 1, 2.5, 2.6)); /* the villager crosses */
    assert_true(peak_of(heard, 0, 5.8, 5.9) < peak_of(heard, 1, 5.8, 5.9));
    free(heard.samples);

    char *events = read_file(log, NULL);
    assert_null(strstr(events, "\"drop\""));
    assert_contains(events, "falling_tree.wav");
    assert_contains(events, "bird_");
    int tunes = 0, bars = 0;
    for (char *line = strtok(events, "\n"); line; line = strtok(NULL, "\n")) {
        if (strstr(line, "\"start\"") && strstr(line, "tune_"))
            assert_contains(line, text_of("%d", (16 + 4 * tunes++) * 48000));
        if (strstr(line, ":\"bar\"")) {
            assert_contains(line, bars < 2 || bars >= 6 ? "theme.wav" : bars == 2 ? "fanfare.wav" : "dance.wav");
            assert_contains(line, text_of(":%d,", 2 * bars++ * 48000));
        }
    }
    assert_int_equal(bars, 14);
    assert_int_equal(tunes, 3);
    free(events);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_embedded_is_what_is_written),
        cmocka_unit_test(every_sound_is_level_and_ends_without_a_click),
        cmocka_unit_test(the_village_plays_its_story),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
