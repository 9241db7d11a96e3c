/* The channels of an ambisonic file keep their order in every format, and a file that declares itself is known. */
#include "fixtures.h"

enum {
    FRAMES = 9600
};

/* Each channel is a hum at a level of its own, which a lossy codec keeps. */
static double level_of(uint32_t channel) {
    return 0.3 / (1 + channel);
}

static void write_hums(const char *folder, const char *name, uint32_t channels) {
    static int16_t samples[FRAMES * 9];
    for (size_t i = 0; i < (size_t)FRAMES * channels; i++) {
        const size_t frame = i / channels;
        samples[i] = (int16_t)(32768 * level_of((uint32_t)(i % channels)) * sin(2 * PI * 100 * (double)frame / 48000));
    }
    write_wav(folder, name, 48000, channels, samples, FRAMES);
}

static double level_in(const decoded *audio, uint32_t channel) {
    double sum = 0;
    for (size_t frame = 2400; frame < 7200; frame++)
        sum += audio->samples[frame * audio->channels + channel] * sin(2 * PI * 100 * (double)frame / 48000);
    return sum / 2400;
}

static void every_format_keeps_the_order_of_four_channels(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_hums(folder, "four.wav", 4);
    write_hums(folder, "nine.wav", 9);
    ffmpeg(folder, "-i four.wav guessed.wav guessed.flac");
    ffmpeg(folder, "-i four.wav -af channelmap=0\\|1\\|2\\|3:quad quad.wav");
    ffmpeg(folder,
           "-i quad.wav quad.flac -c:a libvorbis -q:a 8 quad.ogg "
           "-c:a libopus -b:a 384k -mapping_family 1 quad.opus -c:a libopus -b:a 384k -mapping_family 255 any.opus "
           "-c:a libopus -b:a 384k -mapping_family 2 declared.opus");
    ffmpeg(folder, "-i nine.wav -c:a libopus -b:a 800k -mapping_family 2 declared_second_order.opus");
    static const char *const names[] = {"four.wav",  "guessed.wav",   "guessed.flac",
                                        "quad.flac", "quad.ogg",      "quad.opus",
                                        "any.opus",  "declared.opus", "declared_second_order.opus"};
    for (size_t i = 0; i < COUNT(names); i++) {
        decoded *audio = decode(text_of("%s/%s", folder, names[i]));
        assert_non_null(audio->file);
        assert_int_equal(audio->info->is_ambisonic, strstr(names[i], "declared") != NULL);
        uint32_t stored = 0;
        for (uint32_t channel = 0; channel < audio->channels; channel++)
            if (audio->info->stored_mask >> channel & 1)
                assert_near(level_in(audio, channel), level_of(stored++), 0.005);
        assert_int_equal(stored, 4);
        release(audio);
    }
}

/* FuMa has W at half power, X, Y and Z; with 3 or 5 channels it has no Z. */
static void b_format_is_read_as_ambix(void **state) {
    (void)state;
    const char *folder = make_folder();
    static riff file;
    static const uint32_t counts[] = {3, 4, 5, 9};
    for (size_t i = 0; i < COUNT(counts); i++) {
        const uint32_t channels = counts[i];
        begin_wav(&file);
        PUT_WORDS(&file, "fmt ", 0xFFFE | channels << 16, 48000, 96000 * channels, 2 * channels | 16 << 16,
                  22 | 16 << 16, 0, 1, 0x11D30721, 0xC1C84486, 0xCA);
        put_chunk(&file, "data", (int16_t[]){1024, 2048, 3072, 4096, 1, 2, 3, 4, 5}, 2 * (size_t)channels);
        decoded *audio = decode(save_wav(&file, folder, "bed.wav"));
        assert_true(audio->info->is_ambisonic && audio->channels == 4 && audio->frames == 1);
        const double expected[] = {sqrt(2), 3, channels == 3 || channels == 5 ? 0 : 4, 2};
        for (size_t channel = 0; channel < 4; channel++)
            assert_near(audio->samples[channel], expected[channel] / 32, 1e-6);
        release(audio);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_format_keeps_the_order_of_four_channels),
                                       cmocka_unit_test(b_format_is_read_as_ambix)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
