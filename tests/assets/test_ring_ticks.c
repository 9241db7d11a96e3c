/* How often the mixer looks at a voice that has a ring. */
#include "support/support.h"

#include "mixer/voice_tick.h"

enum {
    BLOCK_FRAMES = 60000
};

static tocsin_mixer mixer;
static tocsin_voice_page page;
static tocsin_voice voice;
static tocsin_ring ring;
static tocsin_sample_source source;

/* Of a voice whose ring stays dry, in one block. */
static int count_ticks(bool skipping, bool waits, uint8_t silenced) {
    mixer.skipping = skipping;
    mixer.block_frames = BLOCK_FRAMES;
    mixer.declick_frames = 240;
    memset(&ring, 0, sizeof ring);
    tocsin_ring_init(&ring, 1, 0);
    ring.waits = waits;
    assert_true(tocsin_ring_allocate(NULL, &ring, 1000));
    source.extent.frames = 10 * (int64_t)BLOCK_FRAMES;
    source.ring = &ring;
    memset(&voice, 0, sizeof voice);
    voice.source = &source;
    voice.silenced = silenced;
    voice.page = &page;
    voice.freeze_frame = voice.wait_paused_frame = TOCSIN_NEVER;
    int ticks = 0;
    for (; voice.frame < BLOCK_FRAMES; ticks++) {
        tocsin_tick now = {&mixer, &voice, (double)voice.position, 1, voice.frame + TOCSIN_LONGEST_STRETCH_FRAMES};
        voice.position += tocsin_tick_mind_ring(&now, true) ? now.next_frame - voice.frame : 0;
        voice.frame = now.next_frame;
    }
    tocsin_ring_free(NULL, &ring);
    return ticks;
}

static void skipped_time_takes_one_tick_that_ends_with_its_block(void **state) {
    (void)state;
    for (int way = 0; way < 3; way++) {
        assert_int_equal(count_ticks(true, way == 1, way == 2 ? TOCSIN_MUTED_VIRTUAL : 0), 1);
        assert_int_equal(voice.frame, BLOCK_FRAMES);
    }
}

static void a_virtual_voice_is_looked_at_seldom_and_is_never_starved(void **state) {
    (void)state;
    assert_true(count_ticks(false, false, 0) > 900);
    assert_int_equal(count_ticks(false, false, TOCSIN_MUTED_VIRTUAL), BLOCK_FRAMES / TOCSIN_VIRTUAL_LAG_FRAMES + 1);
    assert_int_equal(voice.silenced, TOCSIN_MUTED_VIRTUAL);
    assert_true(TOCSIN_LOAD(&ring.needed_frame) > BLOCK_FRAMES - TOCSIN_VIRTUAL_LAG_FRAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipped_time_takes_one_tick_that_ends_with_its_block),
        cmocka_unit_test(a_virtual_voice_is_looked_at_seldom_and_is_never_starved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
