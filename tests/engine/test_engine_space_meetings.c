/* Each way of hearing a sound in space meets a seek, a pause, a reload, a virtual spell and a restore, on each output,
 * resident and as a pitched stream. The signal is constant, so it must not click, and must come back to its level. */
#include "level.h"
#include "wide.h"

#include <math.h>

typedef struct placing {
    const char *name, *file, *properties;
    tocsin_vec3 position;
    float openness, obstruction;
    bool is_line;
} placing;

static const placing placings[] = {
    {"doorway", "level.wav", "near=20", {-4, EAR_HEIGHT, -7}, 1, 0, false},
    {"wall", "stereo.wav", "near=20", {-4, EAR_HEIGHT, -7}, 0, 0, false},
    {"obstructed", "stereo.wav", "near=20", {3, EAR_HEIGHT, 2}, 1, 1, false},
    {"wide", "stereo.wav", "near=20 spread=10", {3, EAR_HEIGHT, 2}, 1, 0, false},
    {"line", "stereo.wav", "near=20", {0, EAR_HEIGHT, -7}, 1, 0, true},
    {"bed", "bed.wav", "near=20 ambisonic=yes", {3, EAR_HEIGHT, 2}, 1, 0, false},
};

#define CAVE cave_with("reverb='none' wall_gain='0.5'")

static tocsin_sound start(const placing *place, const char *kind) {
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, place->position);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", place->openness));
    assert_ok(tocsin_emitter_set_obstruction(rig.engine, emitter, place->obstruction));
    if (place->is_line)
        assert_ok(tocsin_emitter_set_line(rig.engine, emitter, (const tocsin_vec3[]){{-5, 0, 0}, {5, 0, 1}}, 2));
    return PLAY(place->file, .properties = text_of("looping=yes %s %s", place->properties, kind), .emitter = emitter);
}

/* Runs for a twentieth of a second, by which it is at `share` of what it was at `first_frame`. */
static void check(const char *what, int64_t first_frame, double share, double most_step) {
    const int64_t from_frame = rig.frame;
    rig_run(from_frame + 2400);
    double peak = 0, step = 0;
    for (uint32_t channel = 0; channel < rig.channels; channel++) {
        peak = fmax(peak, fabs(rig_sample(first_frame, channel)));
        for (int64_t frame = from_frame; frame < rig.frame; frame++)
            step = fmax(step, fabs(rig_sample(frame, channel) - rig_sample(frame - 1, channel)));
    }
    if (peak < 0.002)
        fail_msg("%s: the level is only %g", what, peak);
    for (uint32_t channel = 0; channel < rig.channels; channel++)
        if (fabs(rig_sample(rig.frame - 1, channel) - share * rig_sample(first_frame, channel)) > peak / 100)
            fail_msg("%s: channel %u is %g, and was %g", what, channel, rig_sample(rig.frame - 1, channel),
                     rig_sample(first_frame, channel));
    if (step > peak * most_step)
        fail_msg("%s: a step of %g, at a level of %g", what, step, peak);
}

static void meet(tocsin_output output, const placing *place, const char *kind) {
    /* The shortest fade is 240 frames, and a head's response overshoots. */
    const double step = 1.0 / 50;
    const tocsin_target sound = tocsin_on_sound(start(place, kind));
    rig_run(2400);
    const int64_t first_frame = rig.frame - 1;
    char name[96];
    snprintf(name, sizeof name, "%s, output %d, \"%s\"", place->name, (int)output, kind);
    assert_ok(tocsin_seek(rig.engine, sound, 0.5, TOCSIN_NOW));
    check(text_of("%s, seek", name), first_frame, 1, step);
    assert_ok(tocsin_set_paused(rig.engine, sound, true, TOCSIN_NOW));
    check(text_of("%s, pause", name), first_frame, 0, step);
    assert_ok(tocsin_set_paused(rig.engine, sound, false, TOCSIN_NOW));
    check(text_of("%s, resume", name), first_frame, 1, step);
    rig_reload(text_of("<room name='attic' box='0 30 0 5 35 5'/>%s", CAVE));
    check(text_of("%s, reload", name), first_frame, 1, step);
    assert_ok(tocsin_set_properties(rig.engine, sound, "distance_model=linear near=0 far=0.1"));
    check(text_of("%s, out of earshot", name), first_frame, 0, step);
    assert_int_equal(tocsin_get_stats(rig.engine).virtual_voices, 1);
    assert_ok(tocsin_set_properties(rig.engine, sound, "distance_model=inverse near=20 far=1000"));
    check(text_of("%s, back in earshot", name), first_frame, 1, step);
    rig_restore(rig_save());
    check(text_of("%s, restore", name), first_frame, 1, step);
}

static void each_comes_back_to_its_level_with_no_click(void **state) {
    (void)state;
    static const tocsin_output outputs[] = {TOCSIN_OUTPUT_MONO, TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_5_1,
                                            TOCSIN_OUTPUT_7_1, TOCSIN_OUTPUT_HEADPHONES};
    static const char *const kinds[] = {"", "stream=yes pitch=1.1"};
    write_levels("bed.wav", 4, (const double[]){0.2, 0.1, 0, 0.05});
    for (size_t i = 0; i < COUNT(outputs) * COUNT(placings); i++) {
        const tocsin_output output = outputs[i / COUNT(placings)];
        /* A decoder for headphones is slow to design, so there the kinds take turns. */
        for (size_t kind = 0; kind < COUNT(kinds); kind++)
            if ((output != TOCSIN_OUTPUT_HEADPHONES || kind == i % 2) && level_open(output, CAVE))
                meet(output, &placings[i % COUNT(placings)], kinds[kind]);
    }
}

static void a_rooms_tail_rings_on_through_a_pause_a_seek_and_a_restore(void **state) {
    (void)state;
    float *plain = NULL;
    for (int meets = 0; meets < 2; meets++) {
        level_open(TOCSIN_OUTPUT_STEREO, cave_with("reverb='cave'"));
        PLAY("burst.wav", .position = IN_CAVE);
        const tocsin_target quiet = tocsin_on_sound(PLAY("silence.wav", .position = IN_CAVE));
        run_to(0.2);
        if (meets) {
            assert_ok(tocsin_seek(rig.engine, quiet, 0.1, TOCSIN_NOW));
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("effects"), true, TOCSIN_NOW));
        }
        run_to(0.3);
        if (meets)
            rig_restore(rig_save());
        run_to(0.6);
        assert_true(heard_power(0.5, 0.6) > 1e-10);
        if (!meets)
            plain = rig_take();
    }
    assert_same_samples(plain, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_comes_back_to_its_level_with_no_click),
        RIG_TEST(a_rooms_tail_rings_on_through_a_pause_a_seek_and_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
