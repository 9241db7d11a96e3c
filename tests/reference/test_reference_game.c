/* A scene of 0 A.D.'s own groups, filtered and occluded, must be the same scene in the open put through the reference
 * filters: so no voice skips a filter, and none pops. */
#include "renderer.h"
#include "support/rig.h"

enum {
    RATE_HZ = 48000,
    FRAMES = 6 * RATE_HZ,
    MOST_GROUPS = 60,
    PLAY_FRAMES = 4000, /* from one to the next */
};

static char groups[MOST_GROUPS][256];
static size_t group_count;

/* Those of which the corpus has every file. */
static void list_groups(void) {
    char *table = read_file(corpus_path("0ad/groups.tsv"), NULL);
    for (char *line = strtok(table, "\n"); line && group_count < MOST_GROUPS; line = strtok(NULL, "\n")) {
        char *end = strchr(line, '\t');
        const size_t length = (size_t)(end - line) - strlen("audio/");
        const long files = strtol(end, &end, 10);
        if (files && files == strtol(end, NULL, 10))
            snprintf(groups[group_count++], sizeof *groups, "%.*s", (int)length, line + strlen("audio/"));
    }
    free(table);
    assert_true(group_count >= 10);
}

/* The listener walks and stops, which takes each voice between its paths. */
static void play_scene(const char *kernels, bool is_muffled) {
    tocsin_engine_desc desc = rig_defaults();
    desc.kernels = kernels;
    rig_open_with(desc, "");
    tocsin_load(rig.engine, corpus_path("0ad"));
    rig_expect(""); /* the corpus leaves most audio files out */
    const char *const filters = is_muffled ? "high_pass=400 occluded_low_pass=800 occluded_gain=0.5" : "";
    for (size_t play = 0; rig.frame < FRAMES; play++) {
        const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){(float)(play % 7) - 3, 0, -4});
        assert_ok(tocsin_set_parameter(rig.engine, emitter, "occlusion", is_muffled));
        /* Without fades, since a gain that moves gives another result before a filter than after it. */
        PLAY(groups[play % group_count], .emitter = emitter, .gain = 0.1F,
             .properties = text_of("positioned=yes fade_in=0 fade_out=0 overlap=yes %s", filters));
        tocsin_listener listener = tocsin_listener_defaults();
        listener.velocity.z = play % 4 < 2 ? 0 : -3;
        assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
        rig_run(rig.frame + PLAY_FRAMES);
    }
    assert_true(rig_events(TOCSIN_EVENT_START) > FRAMES / PLAY_FRAMES * 3 / 4);
}

static void real_groups_are_filtered_and_occluded_cleanly(void **state) {
    (void)state;
    list_groups();
    play_scene("plain", false);
    float *expected = rig_take();
    reference_filter low_pass = {0}, high_pass = {.is_high_pass = true};
    reference_aim_filter(&low_pass, RATE_HZ, 800, 0);
    reference_aim_filter(&high_pass, RATE_HZ, 400, 0);
    for (float *frame = expected; frame < expected + (size_t)2 * FRAMES; frame += 2) {
        double samples[2] = {frame[0] / 2, frame[1] / 2};
        reference_run_filter(&low_pass, RATE_HZ, samples, 2);
        reference_run_filter(&high_pass, RATE_HZ, samples, 2);
        frame[0] = (float)samples[0];
        frame[1] = (float)samples[1];
    }
    play_scene(NULL, true);
    const double peak = rig_peak(0, FRAMES);
    assert_true(peak > 0.005);
    assert_same_samples(expected, peak / 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(real_groups_are_filtered_and_occluded_cleanly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
