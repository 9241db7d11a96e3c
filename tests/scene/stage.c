#include "stage.h"

#include "tocsin/audio_file.h"

#include <unistd.h>

static const char definitions[] =
    "<audio version='1'>\n"
    "<group name='level'><file>level.wav</file></group>\n"
    "<group name='ramp'><file>ramp.wav</file></group>\n"
    "<group name='click'><file>click.wav</file></group>\n"
    "<group name='noise' gain='0.2..0.9' pitch='0.8..1.3'><file>noise.wav</file></group>\n"
    "<group name='hum' looping='yes'><file>level.wav</file></group>\n"
    "<group name='once' cooldown='1'><file>level.wav</file></group>\n"
    "<group name='theme' looping='yes' tempo='120' bus='music'><file>theme.wav</file></group>\n"
    "<group name='stems' looping='yes'>\n"
    "  <layer name='a'><file>level.wav</file></layer> <layer name='b'><file>level.wav</file></layer>\n"
    "</group>\n"
    "<group name='voice'><file>level.wav</file><file when='civ=britons'>ramp.wav</file></group>\n"
    "<actor name='cow'><on action='select' play='voice'/></actor>\n"
    "<animation name='chop' frames='10'><mark frame='4' play='click'/></animation>\n"
    "</audio>\n";

int enter_stage(void **state) {
    (void)state;
    static int16_t samples[96000];
    if (chdir(make_folder()) != 0)
        return -1;
    write_text(".", "sounds/audio.xml", definitions);
    const tocsin_cue cues[] = {{1, 24000, 0, "verse"}, {2, 72000, 0, "chorus"}};
    const tocsin_cue_edit edit = {.add = cues, .add_count = COUNT(cues)};
    if (tocsin_wav_edit_cues(NULL, write_wav(".", "sounds/theme.wav", 48000, 1, samples, 96000), &edit) != TOCSIN_OK)
        return -1;
    samples[0] = 16384;
    write_wav(".", "sounds/click.wav", 48000, 1, samples, 100);
    for (size_t i = 0; i < 48000; i++)
        samples[i] = 8192;
    write_wav(".", "sounds/level.wav", 48000, 1, samples, 48000);
    for (size_t i = 0; i < 24000; i++)
        samples[i] = (int16_t)i;
    write_wav(".", "sounds/ramp.wav", 48000, 1, samples, 24000);
    for (uint32_t i = 0; i < 48000; i++)
        samples[i] = (int16_t)((int)((i * i * 2654435761U) >> 18) - 8192);
    write_wav(".", "sounds/noise.wav", 48000, 1, samples, 48000);
    return setenv("SDL_AUDIODRIVER", "dummy", 1) | setenv("SDL_AUDIO_DRIVER", "dummy", 1);
}

take read_take(const char *path) {
    static float *kept[8];
    static size_t next;
    take it = {0};
    if (access(path, F_OK) != 0)
        return it;
    tocsin_audio_file *file = NULL;
    assert_int_equal(tocsin_audio_file_open(NULL, path, &file), TOCSIN_OK);
    const tocsin_audio_info *info = tocsin_audio_file_info(file);
    it = (take){.rate_hz = info->rate_hz, .channels = info->channels, .frames = (size_t)info->frames};
    float **slot = &kept[next++ % COUNT(kept)];
    free(*slot);
    it.samples = *slot = calloc(it.frames * it.channels + 1, sizeof(float));
    assert_non_null(it.samples);
    assert_int_equal(tocsin_audio_file_read(file, 0, it.samples, it.frames), it.frames);
    tocsin_audio_file_close(file);
    return it;
}

take render_with(const char *lines, const char *const *options) {
    write_text(".", "test.scene", text_of("load sounds\n%s", lines));
    remove("out.wav");
    const char *command = TOCSIN_COMMAND;
    const char *words[24] = {command, "render", "test.scene", "-o", "out.wav"};
    for (size_t i = 0; options[i]; i++)
        words[5 + i] = options[i];
    const outcome ran = run_program(words);
    take it = read_take("out.wav");
    it.status = ran.status;
    it.err = ran.err;
    if (!it.samples) /* some tests want that; for the others, this is the cause */
        print_message("no WAV was written; status %d: %.200s\n", ran.status, ran.err);
    return it;
}

take render(const char *lines) {
    const take it = RENDER(lines, NULL);
    assert_string_equal(it.err, "");
    assert_int_equal(it.status, 0);
    assert_non_null(it.samples);
    return it;
}

float left_at(take it, size_t frame) {
    assert_true(frame < it.frames);
    return it.samples[frame * it.channels];
}

float right_at(take it, size_t frame) {
    assert_true(frame < it.frames && it.channels > 1);
    return it.samples[frame * it.channels + 1];
}

size_t first_sound(take it) {
    size_t at = 0;
    while (at < it.frames * it.channels && it.samples[at] == 0)
        at++;
    return at / it.channels;
}

void assert_same_samples(take one, take other) {
    assert_true(first_sound(one) < one.frames);
    assert_int_equal(one.frames, other.frames);
    assert_int_equal(one.channels, other.channels);
    for (size_t i = 0; i < one.frames * one.channels; i++)
        if (one.samples[i] != other.samples[i])
            fail_msg("frame %zu is %.9g in one and %.9g in the other", i / one.channels, one.samples[i],
                     other.samples[i]);
}
