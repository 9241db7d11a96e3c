/* A speaker mask puts each channel where it says. */
#include "fixtures.h"

#define HALF_POWER 0.70710678

static riff file;

/* Each frame is the same, and channel N of it is N / 256. */
static const char *write_masked(const char *folder, uint32_t channels, uint32_t mask) {
    static int16_t samples[1000 * 12];
    for (uint32_t i = 0; i < 1000 * channels; i++)
        samples[i] = (int16_t)((i % channels + 1) * 128);
    begin_wav(&file);
    PUT_WORDS(&file, "fmt ", 0xFFFE | channels << 16, 48000, 96000 * channels, 2 * channels | 16 << 16, 22 | 16 << 16,
              mask, 1, 0x00100000, 0xAA000080, 0x719B3800);
    put_chunk(&file, "data", samples, (size_t)2000 * channels);
    return save_wav(&file, folder, "a.wav");
}

static void check_layout(const char *path, uint32_t stored_channels, uint32_t channels, const double *expected) {
    decoded *audio = decode(path);
    assert_string_equal(audio->watched.text, "");
    assert_int_equal(audio->info->stored_channels, stored_channels);
    assert_int_equal(audio->info->channels, stored_channels > 8 ? stored_channels : channels);
    assert_int_equal(audio->channels, channels);
    assert_int_equal(audio->frames, 1000);
    for (size_t i = 0; i < audio->frames * channels; i++)
        assert_near(audio->samples[i] * 256, expected[i % channels], 1e-4);
    release(audio);
}

static void each_mask_gets_the_smallest_layout_that_holds_it(void **state) {
    (void)state;
    static const struct {
        uint32_t stored_channels, mask, channels;
        double expected[8];
    } cases[] = {
        {4, 0xF, 6, {1, 2, 3, 4, 0, 0}},                /* 3.1 */
        {3, 0xB, 6, {1, 2, 0, 3, 0, 0}},                /* 2.1 */
        {4, 0x107, 7, {1, 2, 3, 0, 4, 0, 0}},           /* 4.0, with one speaker behind */
        {4, 0x603, 4, {1, 2, 3, 4}},                    /* quad, at the sides */
        {6, 0x60F, 6, {1, 2, 3, 4, 5, 6}},              /* 5.1, at the sides */
        {7, 0x13F, 7, {1, 2, 3, 4, 7, 5, 6}},           /* 6.1, at the back */
        {6, 0x633, 8, {1, 2, 0, 0, 3, 4, 5, 6}},        /* no centre */
        {8, 0xFF, 8, {1 + 7, 2 + 8, 3, 4, 5, 6, 0, 0}}, /* 7.1, wide in front */
        {8, 0x737, 8, {1, 2, 3, 0, 4 + 6 * HALF_POWER, 5 + 6 * HALF_POWER, 7, 8}},
        {2, 0x30, 4, {0, 0, 1, 2}},
        {12, 0x2D63F, 2, {1 + 9 + (3 + 5 + 7 + 11) * HALF_POWER, 2 + 10 + (3 + 6 + 8 + 12) * HALF_POWER}}, /* 7.1.4 */
        {2, 0x3F, 2, {1, 2}},      /* too many speakers */
        {4, 0x3, 4, {1, 2, 3, 4}}, /* too few */
        {1, 0x1, 1, {1}},
    };
    const char *folder = make_folder();
    for (size_t i = 0; i < COUNT(cases); i++)
        check_layout(write_masked(folder, cases[i].stored_channels, cases[i].mask), cases[i].stored_channels,
                     cases[i].channels, cases[i].expected);
}

static void flac_keeps_the_mask_in_a_comment(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_masked(folder, 4, 0xF);
    ffmpeg(folder, "-i a.wav a.flac");
    check_layout(text_of("%s/a.flac", folder), 4, 6, (double[]){1, 2, 3, 4, 0, 0});
}

static void the_centre_of_3_1_is_heard_in_both_speakers(void **state) {
    (void)state;
    const char *folder = make_folder();
    assert_contains(RUN_TOCSIN("info", write_masked(folder, 4, 0xF)).out, "channels  4\n");
    const char *const settings[] = {"no", "yes"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        const char *scene = text_of("load a.wav\nplay a.wav set stream=%s\n0.1 end", settings[i]);
        const char *output = text_of("%s/heard.wav", make_folder());
        assert_int_equal(RUN_TOCSIN("render", write_text(folder, "a.scene", scene), "-o", output).status, 0);
        decoded *heard = decode(output);
        assert_near(heard->samples[1600] * 256, 1 + 3 * HALF_POWER, 1e-2);
        assert_near(heard->samples[1601] * 256, 2 + 3 * HALF_POWER, 1e-2);
        release(heard);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mask_gets_the_smallest_layout_that_holds_it),
        cmocka_unit_test(flac_keeps_the_mask_in_a_comment),
        cmocka_unit_test(the_centre_of_3_1_is_heard_in_both_speakers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
