#include "variants.h"

enum {
    MOST_TESTS = 256
};

static const voice_variant variants[] = {
    {"resident", 48000, 1, 1, false, false},     {"streamed", 48000, 1, 1, true, false},
    {"stereo", 48000, 2, 1, false, false},       {"at 32 kHz", 32000, 1, 1, false, false},
    {"an octave up", 48000, 1, 2, false, false}, {"streamed in stereo an octave up", 48000, 2, 2, true, false},
    {"virtual", 48000, 1, 1, false, true},       {"virtual and streamed", 48000, 1, 1, true, true},
};

voice_variant variant;

bool variant_resamples(void) {
    return variant.rate_hz != SECOND || variant.pitch != 1;
}

void variant_write(const char *name, int64_t frames, double first_level, double end_level) {
    const size_t file_frames = (size_t)(frames * variant.pitch * variant.rate_hz / SECOND);
    int16_t *samples = calloc(file_frames * variant.channels, sizeof *samples);
    assert_non_null(samples);
    for (size_t frame = 0; frame < file_frames; frame++) {
        const double level = first_level + (end_level - first_level) * (double)frame / (double)file_frames;
        for (uint32_t channel = 0; channel < variant.channels; channel++)
            samples[frame * variant.channels + channel] = (int16_t)lround(level * 32768 / (channel + 1));
    }
    write_wav(rig_folder(), name, variant.rate_hz, variant.channels, samples, file_frames);
    free(samples);
}

static int enter_variant(void **state) {
    const voice_variant *next = *state;
    if (next->name == variant.name)
        return 0;
    variant = *next;
    variant_write("one.wav", SECOND, RIG_LEVEL, RIG_LEVEL);
    variant_write("quiet.wav", SECOND, 0, 0);
    variant_write("x.wav", SECOND / 10, RIG_A, RIG_A);
    variant_write("y.wav", SECOND / 10, RIG_B, RIG_B);
    variant_write("z.wav", SECOND / 10, RIG_C, RIG_C);
    return 0;
}

int run_in_each_variant(const struct CMUnitTest *tests, size_t count, const char *pattern) {
    static struct CMUnitTest all[MOST_TESTS];
    static char names[MOST_TESTS][160];
    const size_t total = count * COUNT(variants);
    if (total > MOST_TESTS)
        return 1;
    for (size_t i = 0; i < total; i++) {
        const voice_variant *its = &variants[i / count];
        all[i] = tests[i % count];
        snprintf(names[i], sizeof names[i], "%s (%s)", all[i].name, its->name);
        all[i].name = names[i];
        all[i].setup_func = enter_variant;
        all[i].initial_state = (void *)its;
    }
    if (pattern)
        cmocka_set_test_filter(pattern);
    return _cmocka_run_group_tests("variants", all, total, NULL, NULL);
}

void variant_open(const char *xml) {
    rig_open(text_of("<class name='v' stream='%d' pitch='%d' gain='%d' tempo='%d' metre='3' positioned='no'/>"
                     "<group name='one' class='v'><file>one</file></group>"
                     "<group name='x' class='v'><file>x</file></group>"
                     "<group name='y' class='v'><file>y</file></group>"
                     "<group name='z' class='v'><file>z</file></group>%s",
                     variant.is_streamed, variant.pitch, !variant.is_virtual, 480 / variant.pitch, xml));
}

void run_until_now_is(int64_t frame) {
    rig_run(frame - tocsin_get_clock(rig.engine).lookahead_frames);
}

tocsin_sound change_music(const char *name, tocsin_sync sync) {
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when.sync = sync;
    tocsin_sound sound = {0};
    assert_ok(tocsin_play_music(rig.engine, name, &desc, &sound));
    return sound;
}

void variant_check_heard(int64_t first, int64_t end, double level, const char *file, int line) {
    if (variant.is_virtual || !variant_resamples()) {
        rig_check_level(first, end, variant.is_virtual ? 0 : level, file, line);
        return;
    }
    for (int64_t frame = first + RINGING_FRAMES; frame < end - RINGING_FRAMES; frame++)
        if (!(fabs(rig_left(frame) - level) <= level / 500))
            check_near(rig_left(frame), level, level / 500, text_of("frame %lld", (long long)frame), file, line);
}

static bool is_start_of(const tocsin_event *event, const char *file) {
    return event->kind == TOCSIN_EVENT_START && strcmp(event->file, file) == 0;
}

size_t starts_of(const char *file) {
    size_t found = 0;
    for (size_t i = 0; i < rig.event_count; i++)
        found += is_start_of(&rig.events[i], file);
    return found;
}

int64_t start_frame(const char *file, size_t index) {
    for (size_t i = 0, seen = 0; i < rig.event_count; i++)
        if (is_start_of(&rig.events[i], file) && seen++ == index)
            return rig.events[i].frame;
    fail_msg("\"%s\" has no start number %u", file, (unsigned)index);
    abort();
}

const tocsin_event *end_of(tocsin_sound sound) {
    for (size_t i = 0; i < rig.event_count; i++)
        if (rig.events[i].kind == TOCSIN_EVENT_END && rig.events[i].sound.id == sound.id)
            return &rig.events[i];
    fail_msg("the sound has not ended");
    abort();
}
