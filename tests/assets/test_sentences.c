/* A sentence whose files the loader's thread is slow to read. */
#include "disk.h"

enum {
    PART_FRAMES = 2400,
    WAIT_FRAMES = 9600,
};

static int clear(void **state) {
    disk_release();
    rig_teardown(state);
    disk_clear();
    return 0;
}

static double steady(int64_t frame) {
    (void)frame;
    return RIG_LEVEL;
}

static void it_waits_for_its_last_part_and_then_has_no_gap(void **state) {
    (void)state;
    disk_add("p", 3, PART_FRAMES, steady);
    for (int way = 0; way < 4; way++) {
        rig_open_with(tocsin_engine_defaults(), "");
        disk_load(text_of("<group name='a'><file>p0</file></group><group name='b'><file>p1</file></group>"
                          "<group name='c'><file>p{last}</file></group>"
                          "<playlist name='order' class='narration' stream='%s'>%s</playlist>",
                          way % 2 ? "yes" : "no",
                          way / 2 ? "<track play='a'/><track play='b'/><track play='c'/>"
                                  : "<file>p0</file><file>p1</file><file>p{last}</file>"));
        disk_stall("p2.wav", 0);
        PLAY("order", .conditions = "last=2");
        rig_update();
        disk_await_stalled();
        rig_render(WAIT_FRAMES);
        disk_release();
        AWAIT((rig_render(rig.frame + 1), rig_update(), !tocsin_get_stats(rig.engine).loading));
        rig_render(rig.frame + 4 * (int64_t)PART_FRAMES);
        rig_update();
        const int64_t first = rig_event(TOCSIN_EVENT_START, 0)->frame, end = first + 3 * (int64_t)PART_FRAMES;
        assert_true(first >= WAIT_FRAMES);
        assert_level(first, end, RIG_LEVEL);
        assert_level(end, rig.frame, 0);
    }
}

static void a_damaged_part_is_passed_over(void **state) {
    (void)state;
    disk_add("p", 2, PART_FRAMES, steady);
    disk_add("bad", 1, PART_FRAMES, steady);
    disk_spoil("bad", true);
    rig_open_with(tocsin_engine_defaults(), "");
    disk_load(
        "<playlist name='order' class='narration'><file>p0</file><file>bad0</file><file>p{last}</file></playlist>");
    disk_stall("p0.wav", 0);
    PLAY("order", .conditions = "last=1");
    rig_update();
    disk_await_stalled();
    disk_release();
    AWAIT((rig_render(rig.frame + 1), rig_update(), !tocsin_get_stats(rig.engine).loading));
    rig_run(rig.frame + 4 * (int64_t)PART_FRAMES);
    rig_expect("bad0.wav");
    const int64_t first = rig_event(TOCSIN_EVENT_START, 0)->frame, end = first + 2 * (int64_t)PART_FRAMES;
    assert_level(first, end, RIG_LEVEL);
    assert_level(end, rig.frame, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(it_waits_for_its_last_part_and_then_has_no_gap, clear),
        cmocka_unit_test_teardown(a_damaged_part_is_passed_over, clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
