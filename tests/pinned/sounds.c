#include "sounds.h"

#include "support/support.h"

typedef struct recipe {
    const char *path;
    uint32_t rate_hz, channels;
    int64_t milliseconds;
    int64_t tone_hz; /* of the first channel; 0 for noise alone */
} recipe;

static const recipe recipes[] = {
    {"sounds/a.wav", 48000, 1, 250, 220},       {"sounds/b.wav", 48000, 1, 250, 330},
    {"sounds/c.wav", 48000, 1, 250, 495},       {"sounds/d.wav", 48000, 1, 250, 740},
    {"sounds/click.wav", 48000, 1, 20, 2000},   {"sounds/hum.wav", 48000, 1, 500, 110},
    {"sounds/noise.wav", 48000, 1, 1000, 0},    {"sounds/drums.wav", 48000, 1, 2000, 80},
    {"sounds/brass.wav", 48000, 1, 2000, 415},  {"sounds/track1.wav", 48000, 1, 600, 262},
    {"sounds/track2.wav", 48000, 2, 500, 294},  {"sounds/track3.wav", 44100, 2, 700, 349},
    {"sounds/stereo.wav", 48000, 2, 1000, 180}, {"sounds/cd.wav", 44100, 2, 2000, 155},
    {"sounds/old.wav", 22050, 1, 1000, 370},    {"sounds/six.wav", 48000, 6, 500, 130},
    {"sounds/four.wav", 48000, 4, 500, 150},    {"sounds/long.wav", 8000, 1, 11000, 196},
    {"mod/a.wav", 48000, 1, 400, 880},
};

/* From -4096 to 4095. */
static int64_t noise(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return (int64_t)(bits >> 51) - 4096;
}

/* From -8192 to 8192. */
static int64_t triangle(int64_t frame, int64_t tone_hz, uint32_t rate_hz) {
    const int64_t phase = frame * tone_hz * 32768 / rate_hz % 32768;
    return llabs(phase - 16384) - 8192;
}

/* Each channel has its own tone, with some noise for filters to act on. The level falls to a quarter along the file,
 * so that a trace of levels shows a wrong position. */
static void write_sound(const char *folder, const recipe *sound) {
    const int64_t frames = sound->milliseconds * sound->rate_hz / 1000;
    int16_t *samples = calloc((size_t)frames * sound->channels, sizeof *samples);
    assert_non_null(samples);
    for (int64_t i = 0; i < frames * sound->channels; i++) {
        const int64_t frame = i / sound->channels, tone_hz = sound->tone_hz * (2 + i % sound->channels) / 2;
        const int64_t hiss = noise((uint64_t)(i + (tone_hz << 24)));
        const int64_t full = tone_hz ? triangle(frame, tone_hz, sound->rate_hz) + hiss / 4 : hiss * 2;
        samples[i] = (int16_t)(full * (4 * frames - 3 * frame) / (4 * frames));
    }
    write_wav(folder, sound->path, sound->rate_hz, sound->channels, samples, (size_t)frames);
    free(samples);
}

void write_pinned_sounds(const char *folder) {
    for (size_t i = 0; i < COUNT(recipes); i++)
        write_sound(folder, &recipes[i]);
    write_text(folder, "mod/audio.xml",
               "<audio version='1'><group name='modded' looping='yes'><file>a</file></group></audio>\n");
}
