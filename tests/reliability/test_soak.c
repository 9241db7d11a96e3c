/* Hours of a busy game, without threads. TOCSIN_SOAK_MINUTES sets how long; eight hours are over ten million plays. */
#include "support/rig.h"

#include <malloc.h>

enum {
    RATE_HZ = 48000,
    TICK_FRAMES = 800,
    TICKS_A_MINUTE = 60 * RATE_HZ / TICK_FRAMES,
    PLAYS_A_TICK = 6,
    LOOP_FRAMES = 44101, /* at 44.1 kHz, so that a pass is no whole number of the engine's frames */
};

static const char definitions[] =
    "<channel name='voice' per='emitter' when_full='queue'/>"
    "<group name='tick' pitch='0.9..2' gain='0.1..0.3' order='shuffle'> <file>blip*.wav</file> </group>"
    "<group name='bark' channel='voice' gain='0.1'> <file>blip1.wav <caption>Ho</caption> </file> </group>"
    "<group name='hum' looping='yes' limit='2' gain='0.1' fade_out='0.01'> <file>blip2.wav</file> </group>"
    "<group name='rare' stream='yes' gain='0.1'> <file>a.wav</file> </group>"
    "<group name='held' class='music' looping='yes' gain='0.1'> <file>loop.wav</file> </group>"
    "<group name='read' class='music' looping='yes' gain='0.1' stream='yes'> <file>loop.wav</file> </group>"
    "<playlist name='tracks' looping='yes' gain='0.1'> <file>level.wav</file> </playlist>";

typedef struct tally {
    int64_t plays, outcomes, passes[2], tracks;
    double worst_drift_frames;
    tocsin_sound loops[2], playlist;
} tally;

static void note_drift(tally *seen, int64_t frame, double ideal_frame) {
    seen->worst_drift_frames = fmax(seen->worst_drift_frames, fabs((double)frame - ideal_frame));
}

static void run_tick(tally *seen) {
    tocsin_update(rig.engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(rig.engine, &count);
    for (const tocsin_event *event = events; event < events + count; event++) {
        assert_int_not_equal(event->kind, TOCSIN_EVENT_STARVED);
        seen->outcomes += event->kind == TOCSIN_EVENT_END || event->kind == TOCSIN_EVENT_DROP;
        for (size_t i = 0; i < 2; i++)
            if (event->kind == TOCSIN_EVENT_LOOP && event->sound.id == seen->loops[i].id)
                note_drift(seen, event->frame, (double)++seen->passes[i] * LOOP_FRAMES * RATE_HZ / 44100);
        if (event->kind == TOCSIN_EVENT_START && event->sound.id == seen->playlist.id)
            note_drift(seen, event->frame, (double)seen->tracks++ * RATE_HZ);
    }
    float samples[2 * TICK_FRAMES];
    tocsin_render(rig.engine, samples, TICK_FRAMES);
    assert_true(fabsf(samples[0]) <= 1);
}

static void run_minute(tally *seen) {
    static tocsin_emitter emitters[64];
    for (int tick = 0; tick < TICKS_A_MINUTE; tick++) {
        tocsin_emitter *reborn = &emitters[tick % COUNT(emitters)];
        tocsin_emitter_destroy(rig.engine, *reborn);
        *reborn = tocsin_emitter_create(rig.engine, (tocsin_vec3){(float)(tick % 17 - 8), 0, -2});
        for (int i = 0; i < PLAYS_A_TICK; i++, seen->plays++) {
            const char *name = i > 1 ? "tick" : tick % 60 == 0 ? "rare" : tick % 20 == 1 ? "hum" : "bark";
            const tocsin_sound sound = PLAY(name, .emitter = emitters[(tick + 59 * (i / 2)) % COUNT(emitters)],
                                            .frame = i == 5 ? tocsin_get_clock(rig.engine).earliest_frame + 900 : 0);
            if (i == 4)
                assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(sound), 0.5F, 0.01F, TOCSIN_NOW));
        }
        run_tick(seen);
    }
    rig_reload(definitions);
}

/* The codecs' libraries allocate from the C library, so that is counted too. */
static long bytes_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return rig.watched.live_bytes > (long)heap.uordblks ? rig.watched.live_bytes : (long)(heap.uordblks + heap.hblkhd);
}

static void memory_is_flat_and_nothing_drifts(void **state) {
    (void)state;
    const long minutes = setting("TOCSIN_SOAK_MINUTES", 6);
    rig_write("blip1.wav", 22050, 150, rig_noise);
    rig_write("blip2.wav", 48000, 400, rig_noise);
    rig_write("loop.wav", 44100, LOOP_FRAMES, rig_noise);
    rig_open(definitions);
    tally seen = {.loops = {PLAY("held"), PLAY("read")}, .playlist = PLAY("tracks"), .plays = 3};
    long settled_bytes = 0, most_bytes = 0;
    for (long minute = 1; minute <= minutes; minute++) {
        run_minute(&seen);
        const long bytes = bytes_in_use();
        settled_bytes = minute == 3 ? bytes : settled_bytes;
        most_bytes = bytes > most_bytes ? bytes : most_bytes;
    }
    assert_int_equal(tocsin_get_clock(rig.engine).rendered_frame, minutes * TICKS_A_MINUTE * TICK_FRAMES);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0, TOCSIN_NOW));
    for (int tick = 0; tick < 5; tick++)
        run_tick(&seen);
    print_message(
        "%ld minutes and %lld plays: %ld bytes after 3 minutes and %ld at most; the worst drift is %.3f frames\n",
        minutes, (long long)seen.plays, settled_bytes, most_bytes, seen.worst_drift_frames);
    assert_in_range(most_bytes, 1, settled_bytes + 16384);
    assert_near(seen.worst_drift_frames, 0, 1);
    assert_near((double)seen.tracks, 60.0 * (double)minutes, 1);
    for (size_t i = 0; i < 2; i++)
        assert_near((double)seen.passes[i], 60.0 * (double)minutes * 44100 / LOOP_FRAMES, 1);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    assert_in_range(seen.outcomes, seen.plays - 6L * 64, seen.plays); /* less those on the first, null, emitters */
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(memory_is_flat_and_nothing_drifts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
