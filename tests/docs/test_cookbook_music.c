#include "cookbook.h"

#define SECOND INT64_C(48000)
#define PICKUP_FRAMES (SECOND / 4)

/* Each file is one level, a power of two, so a sample tells which of them sound. */
static double level;

static double at_level(int64_t frame) {
    (void)frame;
    return level;
}

static void adaptive_music_needs_only_the_name_of_its_state(void **state) {
    (void)state;
    static const char *const names[] = {"fields", "fields_harp", "hills", "rise", "combat"};
    enum {
        FIELDS = 1,
        HARP = 2,
        HILLS = 4,
        RISE = 8,
        COMBAT = 16
    };
    for (size_t i = 0; i < COUNT(names); i++) {
        level = (1 << i) / 128.0;
        rig_write(text_of("score/%s.wav", names[i]), SECOND, SECOND * 3 / 2, at_level);
    }
    rig_open(cookbook_xml("Adaptive music"));
    assert_ok(tocsin_set_conditions(rig.engine, "time=night"));
    for (int64_t frame = 800; frame <= 6 * SECOND; frame += 800) {
        const bool is_fighting = frame > SECOND / 2 && frame < SECOND * 7 / 2;
        assert_ok(tocsin_play_music(rig.engine, is_fighting ? "combat" : "explore", NULL, NULL));
        rig_run(frame);
    }
    /* A bar is a second, and begins a quarter of one into each piece. The playlist was left at the end of its first. */
    const int bars[] = {FIELDS + HARP, RISE, COMBAT, COMBAT, HILLS, FIELDS + HARP};
    for (size_t i = 0; i + 1 < COUNT(bars); i++) {
        const int64_t entry = (int64_t)i * SECOND + PICKUP_FRAMES;
        assert_level(entry, entry + SECOND / 4, (bars[i] + (i ? bars[i - 1] : 0)) / 128.0);
        assert_level(entry + SECOND / 4, entry + SECOND * 3 / 4, bars[i] / 128.0);
        assert_level(entry + SECOND * 3 / 4, entry + SECOND, (bars[i] + bars[i + 1]) / 128.0);
        assert_int_equal(rig_event(TOCSIN_EVENT_BAR, i)->frame, entry);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(adaptive_music_needs_only_the_name_of_its_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
