/* What holds for an effect of any type, shown with types that are not built in; and the delay lines. */
#include "signals.h"

#include "effects/callbacks.h"
#include "effects/lines.h"

#define TAPS 40

/* Writes its settings into the samples. */
typedef struct printer {
    const float *settings;
    int changes;
    uint32_t side_channels;
} printer;

static size_t printer_bytes(const tocsin_effect_desc *desc) {
    (void)desc;
    return sizeof(printer);
}

static tocsin_effect_activity printer_init(void *state, const tocsin_effect_desc *desc) {
    assert_int_equal((uintptr_t)state % 64, 0);
    *(printer *)state = (printer){.settings = desc->settings};
    return TOCSIN_EFFECT_IDLE;
}

static void printer_follow(void *state) {
    ((printer *)state)->changes++;
}

static tocsin_effect_activity printer_process(void *state, const tocsin_effect_block *block) {
    printer *const self = state;
    memcpy(block->planes[0], self->settings, block->frames * sizeof(float));
    self->side_channels = block->side_channels;
    return TOCSIN_EFFECT_RINGING;
}

static void a_registered_type_has_as_many_settings_as_it_likes(void **state) {
    (void)state;
    tocsin_effect_setting settings[TAPS];
    float given[TAPS], expected[TAPS], printed[TAPS];
    for (size_t i = 0; i < TAPS; i++) {
        settings[i] = (tocsin_effect_setting)TOCSIN_SETTING(i == TAPS - 1 ? "last" : "tap", AMOUNT, 5, 30, 7, NULL);
        given[i] = i == 20 ? NAN : (float)i;
        expected[i] = i == 20 ? 7 : TOCSIN_CLAMP((float)i, 5, 30);
    }
    const tocsin_effect_type type = {.name = "printer",
                                     .settings = settings,
                                     .setting_count = TAPS,
                                     .state_bytes = printer_bytes,
                                     .init = printer_init,
                                     .follow_settings = printer_follow,
                                     .process = printer_process};
    const tocsin_effect_registry registry = {(const tocsin_effect_type *[]){built_in("delay"), &type}, 2};
    assert_ptr_equal(tocsin_effect_find(&registry, "printer"), &type);
    assert_null(tocsin_effect_find(&registry, "reverb"));
    assert_ptr_equal(tocsin_effect_setting_named(&type, given, "last"), &given[TAPS - 1]);
    assert_null(tocsin_effect_setting_named(&type, given, "wet"));

    const tocsin_kernels kernels = kernels_named(NULL);
    tocsin_effect *const effect = tocsin_effect_create(
        NULL, &(tocsin_effect_desc){sizeof(tocsin_effect_desc), &type, &kernels, RATE, 1, NULL, NULL});
    const printer *const self = effect->state;
    assert_int_equal(effect->activity, TOCSIN_EFFECT_IDLE);
    assert_near(self->settings[TAPS - 1], 7, 0);
    tocsin_effect_set(effect, given);
    tocsin_effect_set(effect, expected);
    assert_int_equal(self->changes, 1);
    run_effect(effect, &(float *){printed}, &(const float *){given}, 1, TAPS);
    assert_near(greatest_difference(printed, expected, TAPS), 0, 0);
    assert_int_equal(self->side_channels, 0);
    assert_int_equal(effect->activity, TOCSIN_EFFECT_RINGING);
    tocsin_effect_destroy(NULL, effect);
}

static void a_blend_never_lands_between_two_files(void **state) {
    (void)state;
    const tocsin_effect_setting file = TOCSIN_SETTING("file", FILE, 0, 9, 0, NULL);
    const tocsin_effect_type type = {.settings = &file, .setting_count = 1};
    for (int tenths = 0; tenths <= 10; tenths++) {
        float out = -1;
        tocsin_effect_blend(&type, &(float){2}, &(float){8}, (float)tenths / 10, &out);
        assert_near(out, tenths < 5 ? 2 : 8, 0);
    }
}

static void spoil(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)user;
    planes[0][0] = 3;
    planes[channels - 1][frames - 1] = NAN;
}

static void count_release(void *user) {
    ++*(int *)user;
}

static void callbacks_make_a_type_that_is_never_idle_and_stays_finite(void **state) {
    (void)state;
    int releases = 0;
    const tocsin_kernels kernels = kernels_named(NULL);
    const tocsin_effect_callbacks callbacks = {sizeof callbacks, &releases, spoil, count_release};
    tocsin_effect_type *const type = tocsin_callback_type_create(NULL, &callbacks);
    tocsin_effect *const effect = tocsin_effect_create(
        NULL, &(tocsin_effect_desc){sizeof(tocsin_effect_desc), type, &kernels, RATE, 2, NULL, NULL});
    assert_int_equal(effect->activity, TOCSIN_EFFECT_ACTIVE);
    float left[4] = {0}, right[4] = {1, 1, 1, 1};
    run_effect(effect, (float *[]){left, right}, NULL, 0, 4);
    assert_true(left[0] == 3 && right[2] == 1 && right[3] == 0);
    assert_int_equal(effect->activity, TOCSIN_EFFECT_ACTIVE);
    tocsin_effect_destroy(NULL, effect);
    tocsin_callback_type_destroy(NULL, tocsin_callback_type_create(NULL, &callbacks), false);
    assert_int_equal(releases, 0);
    tocsin_callback_type_destroy(NULL, type, true);
    assert_int_equal(releases, 1);
}

static void making_and_setting_an_effect_leaves_its_memory_untouched(void **state) {
    (void)state;
    for (size_t i = 0; i < tocsin_built_in_effects.count; i++) {
        tocsin_effect *const effect = make_effect(tocsin_built_in_effects.types[i]->name, RATE, 2, NULL);
        tocsin_effect_set(effect, (float[]){1, 1, 1, 1, 1, 1, 1, 1});
        for (size_t at = 512; at < effect->bytes; at++)
            assert_int_equal(((const unsigned char *)effect)[at], 0xFF);
        tocsin_effect_destroy(NULL, effect);
    }
}

static void lines_in_dirty_memory_have_a_silent_past(void **state) {
    (void)state;
    enum {
        LONGEST = 300
    };
    tocsin_lines lines = tocsin_lines_plan(2, LONGEST);
    float *const storage = make_silence(tocsin_lines_floats(lines));
    memset(storage, 0xFF, tocsin_lines_floats(lines) * sizeof *storage);
    tocsin_lines_start(&lines, storage);
    tocsin_random random = {3};
    for (uint32_t at = 0, frames; at < 3 * lines.length; at += frames) {
        frames = (uint32_t)random_cut(&random, TOCSIN_STEP - at % TOCSIN_STEP);
        for (uint32_t line = 0; line < 2; line++) {
            for (uint32_t delay = frames; delay <= LONGEST + TOCSIN_STEP; delay++)
                for (uint32_t i = 0; i < frames; i++)
                    assert_true(tocsin_lines_past(&lines, line, delay)[i] ==
                                (at + i < delay ? 0 : (float)(at + i - delay + 1 + line)));
            for (uint32_t i = 0; i < frames; i++)
                tocsin_lines_head(&lines, line)[i] = (float)(at + i + 1 + line);
        }
        tocsin_lines_advance(&lines, frames);
    }
    free(storage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_registered_type_has_as_many_settings_as_it_likes),
        cmocka_unit_test(a_blend_never_lands_between_two_files),
        cmocka_unit_test(callbacks_make_a_type_that_is_never_idle_and_stays_finite),
        cmocka_unit_test(making_and_setting_an_effect_leaves_its_memory_untouched),
        cmocka_unit_test(lines_in_dirty_memory_have_a_silent_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
