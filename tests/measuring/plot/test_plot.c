/* `tocsin render --plot`, read back from its pixels. */
#include "support/command.h"

#include <png.h>

/* Where the three panels lie. */
enum {
    LEFT = 220,
    PANEL_WIDTH = 1360,
    WAVE_TOP = 44,
    WAVE_HEIGHT = 200,
    SPECTRUM_TOP = 256,
    SPECTRUM_HEIGHT = 320,
    FIRST_LANE = 622,
    LANE_HEIGHT = 22,
};

static const char *folder;
static png_image image;
static uint8_t pixels[1600 * 1200 * 3];

static int new_folder(void **state) {
    (void)state;
    folder = make_folder();
    static int16_t samples[48000];
    for (int i = 0; i < 48000; i++)
        samples[i] = (int16_t)lround(16384 * sin(2 * PI * i / 48));
    write_wav(folder, "sounds/tone.wav", 48000, 1, samples, 48000);
    write_text(folder, "sounds/audio.xml",
               "<audio><group name='beep' cooldown='99'><file>tone.wav</file></group></audio>");
    return 0;
}

static outcome plot(const char *lines, const char *name) {
    const char *scene = write_text(folder, "a.scene", text_of("load sounds\n%s", lines));
    const char *const command = TOCSIN_COMMAND;
    return RUN(command, "render", scene, "-o", text_of("%s/a.wav", folder), "--plot", text_of("%s/%s", folder, name));
}

static void read_picture(void) {
    image = (png_image){.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, text_of("%s/a.png", folder)));
    image.format = PNG_FORMAT_RGB;
    assert_true((size_t)image.width * image.height * 3 <= sizeof pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}

static const uint8_t *pixel(double share, int y) {
    return &pixels[3 * ((size_t)y * image.width + LEFT + (size_t)(share * PANEL_WIDTH))];
}

static int wave_height(double share) {
    int height = 0;
    for (int y = WAVE_TOP; y < WAVE_TOP + WAVE_HEIGHT; y++)
        height += pixel(share, y)[2] > 200;
    return height;
}

static double brightest_hz(double share) {
    int best = 0;
    for (int row = 0; row < SPECTRUM_HEIGHT; row++)
        best = pixel(share, SPECTRUM_TOP + row)[1] > pixel(share, SPECTRUM_TOP + best)[1] ? row : best;
    return 30 * pow(24000.0 / 30, 1 - (best + 0.5) / SPECTRUM_HEIGHT);
}

static void the_picture_shows_level_pitch_and_events(void **state) {
    (void)state;
    const outcome rendered = plot("1 play beep\n3 play beep\n4 play tone.wav pitch 2 gain 0.5\n8 end\n", "a.png");
    assert_string_equal(rendered.err, "");
    assert_contains(rendered.out, "8.00 s, peak -6.0 dBFS, loudness -");
    assert_contains(rendered.out, "loudest -6.0 LUFS\n");
    read_picture();
    assert_int_equal(wave_height(0.5 / 8), 1);
    assert_near(wave_height(1.5 / 8), WAVE_HEIGHT * 0.5, 2);
    assert_near(wave_height(4.25 / 8), WAVE_HEIGHT * 0.25, 2);
    assert_near(brightest_hz(1.5 / 8), 1000, 30);
    assert_near(brightest_hz(4.25 / 8), 2000, 60);
    assert_true(pixel(1.0 / 8, FIRST_LANE)[1] > 200);
    assert_true(pixel(3.0 / 8, FIRST_LANE)[0] > 200);
    assert_true(pixel(4.0 / 8, FIRST_LANE)[1] < 100);
    assert_true(pixel(4.0 / 8, FIRST_LANE + LANE_HEIGHT)[1] > 200);
}

static void an_empty_render_and_a_crowded_one_are_drawn(void **state) {
    (void)state;
    assert_string_equal(plot("", "a.png").out, "0.00 s of silence\n");
    read_picture();
    char lines[2048] = "";
    for (int i = 0; i < 40; i++)
        snprintf(lines + strlen(lines), sizeof lines - strlen(lines), "play absent_\xC3\xA9_%d\n", i);
    assert_int_equal(plot(text_of("%s0.001 end\n", lines), "a.png").status, 1);
    read_picture();
    assert_true(pixel(0, FIRST_LANE + 23 * LANE_HEIGHT)[0] > 200);
}

static void it_overwrites_neither_an_input_nor_the_sound(void **state) {
    (void)state;
    assert_int_equal(plot("play beep\n", "a.wav").status, 2);
    assert_contains(plot("play beep\n", "./a.wav").err, "would overwrite");
    assert_int_equal(RUN_TOCSIN("info", text_of("%s/a.wav", folder)).status, 0);
    assert_int_equal(plot("play beep\n", "sounds/tone.wav").status, 1);
    assert_int_equal(RUN_TOCSIN("info", text_of("%s/sounds/tone.wav", folder)).status, 0);
    const outcome failed = plot("play beep\n", "absent/a.png");
    assert_int_equal(failed.status, 1);
    assert_contains(failed.err, "absent/a.png: No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_picture_shows_level_pitch_and_events, new_folder),
        cmocka_unit_test_setup(an_empty_render_and_a_crowded_one_are_drawn, new_folder),
        cmocka_unit_test_setup(it_overwrites_neither_an_input_nor_the_sound, new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
