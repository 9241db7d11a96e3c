#include "synth.h"

#include <string.h>

const instrument lute = {{1, 0.7, 0.45, 0.3, 0.1, 0.14, 0.1, 0.06, 0.04, 0.02}, 0.003, 0.25, 0.6, 0, 0};
const instrument fiddle = {{1, 0.6, 0.5, 0.42, 0.45, 0.25, 0.2, 0.12, 0.08, 0.05}, 0.03, 0.07, 0, 0.005, 0.01};
const instrument flute = {{1, 0.25, 0.14, 0.04, 0.02}, 0.025, 0.06, 0, 0.004, 0.004};
const instrument horn = {{0.8, 1, 0.8, 0.6, 0.42, 0.28, 0.18, 0.1, 0.06, 0.03}, 0.07, 0.15, 0, 0.002, 0.06};
const instrument chime = {{1, 0, 0.1, 0.3, 0, 0, 0.1}, 0.002, 0.5, 0.35, 0, 0};

static void note(sound *out, const instrument *voice, double at, double seconds, double hz, double gain) {
    const size_t first = frames_in(at), frames = frames_in(seconds + voice->release);
    double phase = 0;
    for (size_t i = 0; i < frames; i++) {
        const double time = (double)i / RATE_HZ;
        const double level = fmin(time / voice->attack, 1) * fmin((seconds - time) / voice->release + 1, 1);
        const double wobble = voice->vibrato * fmin(time / 0.3, 1) * sin(TAU * 5.5 * time);
        const double fade = voice->decay > 0 ? exp(-time / voice->decay / 2) : 1;
        double sum = 0, strength = fade;
        for (int k = 1; k <= (int)COUNT(voice->harmonics) && k * hz < 0.47 * RATE_HZ; k++) {
            strength *= fade;
            sum += voice->harmonics[k - 1] * strength * sin(k * phase);
        }
        add(out, first + i, gain * level * sum);
        phase += TAU * hz * (1 + wobble - voice->scoop * exp(-time / voice->attack)) / RATE_HZ;
    }
}

static const char *next_word(const char *text) {
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

static double pitch_hz(const char *name) {
    static const int from_a[] = {0, 2, -9, -7, -5, -4, -2};
    const int sharp = name[1] == '#';
    return 440 * exp2((from_a[name[0] - 'A'] + sharp) / 12.0 + (name[1 + sharp] - '4'));
}

void play(sound *out, const instrument *voice, double at, double step, double gain, const char *notes) {
    while (*notes) {
        const char *name = notes;
        double seconds = 0;
        do {
            notes = next_word(notes);
            seconds += step;
        } while (*notes == '-');
        /* A bowed or blown note stops short, so that a repeated one is heard twice. */
        if (*name != '.')
            note(out, voice, at, voice->decay > 0 ? seconds : seconds - 0.05, pitch_hz(name), gain);
        at += seconds;
    }
}

/* At 120 beats a minute. */
#define QUAVER_SECONDS 0.25

/* Three phrases of two bars, with a cue at each. The band has one tune for each phrase's chords. */
void make_theme(sound *out, const char *text) {
    static const struct {
        const char *label, *chords, *bass;
    } phrases[] = {
        {"verse", "G3 D4 B3 D4  G3 D4 B3 D4  G3 E4 C4 E4  A3 F#4 D4 F#4", "G2 D3  G2 B2  C3 G2  D3 A2"},
        {"bridge", "G3 E4 B3 E4  G3 E4 C4 E4  A3 E4 C4 E4  A3 F#4 D4 F#4", "E2 B2  C3 G2  A2 E3  D3 A2"},
        {"chorus", "G3 E4 C4 E4  G3 D4 B3 D4  A3 F#4 D4 F#4  G3 D4 B3 D4", "C3 G2  B2 G2  D3 A2  G2 D3"},
    };
    (void)text;
    for (size_t i = 0; i < COUNT(phrases); i++) {
        const double at = (double)i * 16 * QUAVER_SECONDS;
        out->cue_labels[i] = phrases[i].label;
        out->cue_frames[i] = frames_in(at);
        play(out, &lute, at, QUAVER_SECONDS, 0.6, phrases[i].chords);
        play(out, &lute, at, 2 * QUAVER_SECONDS, 0.8, phrases[i].bass);
        for (int beat = 0; beat < 8; beat++) {
            const double time = at + beat * 2 * QUAVER_SECONDS;
            if (beat % 2)
                hiss(out, time, 7000, 2000, 0.3, 0.002, 0.04); /* a tambourine */
            else
                ring(out, time, 73, 0.8, 0.07); /* a drum */
        }
    }
}

/* One bar, after a pickup of a beat. */
void make_fanfare(sound *out, const char *text) {
    (void)text;
    play(out, &horn, 0, QUAVER_SECONDS, 1, "D4 D4  G4 - D4 G4  A4 - F#4 A4");
    for (int quaver = 2; quaver < 10; quaver++)
        ring(out, quaver * QUAVER_SECONDS, 73, 0.5 + 0.15 * quaver, 0.07);
}

/* Two bars, between a pickup of a beat and a tail of two. */
void make_dance(sound *out, const char *text) {
    (void)text;
    const double entry = 2 * QUAVER_SECONDS;
    play(out, &fiddle, 0, QUAVER_SECONDS, 0.6, "E5 F#5  G5 D5 B4 D5  G5 B5 A5 G5  E5 G5 C5 E5  D5 - . .");
    play(out, &lute, entry, QUAVER_SECONDS, 0.9, "G2 D4 D3 B3  G2 D4 D3 B3  C3 E4 G2 C4  D3 F#4 A2 D4");
    for (int quaver = 0; quaver < 16; quaver++) {
        if (quaver % 2)
            hiss(out, entry + quaver * QUAVER_SECONDS, 7000, 2000, 0.4, 0.002, 0.04);
        else
            ring(out, entry + quaver * QUAVER_SECONDS, 73, 1, 0.07);
    }
}

void make_fiddle_tune(sound *out, const char *notes) {
    play(out, &fiddle, 0, QUAVER_SECONDS, 1, notes);
}

void make_flute_tune(sound *out, const char *notes) {
    play(out, &flute, 0, QUAVER_SECONDS, 1, notes);
}
