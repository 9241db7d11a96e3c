#include "synth.h"

/* The heel, then the toe: each a thud and a crunch of grit. */
void make_step(sound *out, const char *text) {
    (void)text;
    const double toe = between(out, 0.06, 0.09);
    for (int part = 0; part < 2; part++) {
        const double at = part * toe, gain = part ? 0.55 : 1;
        ring(out, at, between(out, 85, 120), 0.8 * gain, 0.018);
        hiss(out, at, between(out, 350, 500), 400, 0.7 * gain, 0.003, 0.016);
        for (int grain = 0; grain < 30; grain++) {
            const double late = 0.09 * pow(between(out, 0, 1), 2);
            hiss(out, at + late, between(out, 1200, 4500), 900, 0.22 * gain * exp(-late / 0.05), 0.0005, 0.002);
        }
    }
}

static void knock_wood(sound *out, double at, double hz, double gain) {
    static const double modes[] = {1, 1.62, 2.43, 3.5, 5.1};
    for (int i = 0; i < (int)COUNT(modes); i++)
        ring(out, at, hz * modes[i] * between(out, 0.96, 1.04), gain / (1 + 0.5 * i), 0.03 / (1 + 0.4 * i));
    hiss(out, at, 2600, 2500, 1.4 * gain, 0.0004, 0.007);
}

void make_chop(sound *out, const char *text) {
    (void)text;
    const double hz = between(out, 330, 430);
    knock_wood(out, 0, hz, 1);
    ring(out, 0, between(out, 120, 150), 0.7, 0.035);
    hiss(out, 0.01, 1500, 1200, 0.25, 0.005, 0.045); /* splinters */
    knock_wood(out, 0.14, hz, 0.06);                 /* the forest's echo */
}

/* The trunk creaks faster and faster and snaps, the crown rushes down, and it lands among breaking branches. */
static void make_falling_tree(sound *out, const char *text) {
    (void)text;
    double at = 0;
    while (at < 1.3) {
        ring(out, at, 310 + 90 * at, 0.25 + 0.2 * at, 0.009);
        ring(out, at, 820 + 250 * at, 0.2 + 0.2 * at, 0.005);
        ring(out, at, 1700 + 300 * at, 0.15, 0.003);
        at += between(out, 0.85, 1.15) * 0.075 * exp(-1.7 * at);
    }
    for (int i = 0; i < 7; i++)
        knock_wood(out, between(out, 1.05, 1.55), between(out, 400, 900), between(out, 0.12, 0.3));
    hiss(out, 1.1, 3200, 3000, 0.4, 1.1, 0.3);
    ring(out, 2.15, 52, 1.3, 0.2);
    hiss(out, 2.15, 110, 130, 1.6, 0.008, 0.25);
    hiss(out, 2.15, 700, 900, 0.9, 0.004, 0.13);
    hiss(out, 2.5, 90, 100, 0.6, 0.01, 0.15);
    for (int i = 0; i < 30; i++) {
        const double late = pow(between(out, 0, 1), 2);
        knock_wood(out, 2.1 + late, between(out, 500, 1500), 0.22 * exp(-3 * late));
    }
}

/* A church bell's partials, from the hum an octave down through its minor third. Each is a pair, so that it beats. */
void strike_bell(sound *out, double at, double hz, double decay) {
    static const struct {
        double ratio, gain, life;
    } partials[] = {{0.5, 0.5, 1.2},   {1, 0.6, 0.8},     {1.19, 0.7, 0.65}, {1.5, 0.25, 0.4},
                    {2, 1, 0.55},      {2.51, 0.3, 0.25}, {2.66, 0.25, 0.2}, {3.01, 0.55, 0.3},
                    {4.15, 0.4, 0.18}, {5.43, 0.25, 0.1}, {6.8, 0.2, 0.07}};
    for (size_t i = 0; i < COUNT(partials); i++) {
        const double partial_hz = hz * partials[i].ratio, life = decay * partials[i].life;
        /* Opposite signs keep the partials from adding up to one sharp peak at the start. */
        const double gain = i % 2 ? -partials[i].gain : partials[i].gain;
        ring(out, at, partial_hz, gain, life);
        ring(out, at, partial_hz + between(out, 0.8, 2.6), 0.35 * gain, life);
    }
    hiss(out, at, 3500, 3000, 1, 0.0005, 0.008);
}

static void make_bell(sound *out, const char *text) {
    (void)text;
    strike_bell(out, 0, 329.63, 1.3); /* E minor, which suits the theme in G */
}

static void make_moo(sound *out, const char *phones) {
    say(out, (speaker){128, 92, 0.8, 3.4, 0.06}, 0, phones);
}

/* A letter a chirp: `u` slides up, `d` down, `t` is one beat of a trill and `w` a warble. */
static void make_bird(sound *out, const char *song) {
    const double base_hz = between(out, 2600, 3600);
    size_t frame = 0;
    for (; *song; song++) {
        const size_t frames = frames_in(*song == 't' ? 0.03 : *song == 'w' ? 0.22 : 0.09);
        const double slide = *song == 'u' ? 0.45 : *song == 'w' ? 0.1 : -0.4, warble = *song == 'w' ? 0.1 : 0;
        double phase = 0;
        for (size_t i = 0; i < frames; i++) {
            const double part = (double)i / (double)frames;
            phase += TAU * base_hz * (1.2 + slide * (part - 0.5) + warble * sin(TAU * 7 * part)) / RATE_HZ;
            add(out, frame + i, pow(sin(TAU / 2 * part), 1.5) * sin(phase));
        }
        frame += frames + frames_in(*song == 't' ? 0.02 : 0.05);
    }
}

static void make_wind(sound *out, const char *text) {
    (void)text;
    filter body = {0}, whistle = {0}, muffle = {0};
    /* The last half second lies over the first, at constant power. */
    const size_t overlap = frames_in(0.5), frames = out->frames + overlap;
    for (size_t i = 0; i < frames; i++) {
        const double turn = TAU * (double)i / (double)out->frames;
        const double gust = 0.5 + 0.32 * sin(turn) + 0.18 * sin(3 * turn + 1);
        const double edge = sqrt(fmin(fmin((double)i, (double)(frames - i)) / (double)overlap, 1));
        double value = band_noise(out, &body, 180 + 260 * gust, 200);
        value += 0.5 * gust * band_noise(out, &whistle, 520 + 420 * gust, 45);
        add(out, i, edge * (0.35 + gust) * resonate(&muffle, value, 900, 2000));
    }
}

static void make_narration(sound *out, const char *phones) {
    say(out, (speaker){128, 88, 1, 1.1, 0}, 0, phones);
}

const recipe village_recipes[] = {
    {"step_1", 0.25, make_step, NULL, false},
    {"step_2", 0.25, make_step, NULL, false},
    {"step_3", 0.25, make_step, NULL, false},
    {"step_4", 0.25, make_step, NULL, false},
    {"chop_1", 0.35, make_chop, NULL, false},
    {"chop_2", 0.35, make_chop, NULL, false},
    {"chop_3", 0.35, make_chop, NULL, false},
    {"falling_tree", 3.5, make_falling_tree, NULL, false},
    {"bell", 4, make_bell, NULL, false},
    {"moo", 2.2, make_moo, "M UW1 AO1 UH UW", false},
    {"bird_1", 0.6, make_bird, "uudd", false},
    {"bird_2", 0.7, make_bird, "uttttttttt", false},
    {"bird_3", 0.7, make_bird, "dwu", false},
    {"wind", 5, make_wind, NULL, true},
    {"welcome", 1.6, make_narration, "W EH1 L K AH M T UW DH AH V IH1 L IH JH", false},
    {"theme", 12, make_theme, NULL, true},
    {"tune_a", 4.1, make_fiddle_tune, "G4 B4 D5 B4  G5 - D5 B4  C5 E5 G5 E5  F#5 D5 A4 -", false},
    {"tune_b", 4.1, make_flute_tune, "B5 - G5 E5  G5 E5 C6 -  A5 B5 C6 A5  F#5 A5 D6 -", false},
    {"tune_c", 4.1, make_fiddle_tune, "E5 G5 E5 C5  D5 G5 D5 B4  A4 D5 F#5 A5  G5 - - -", false},
    {"fanfare", 3, make_fanfare, NULL, false},
    {"dance", 5.5, make_dance, NULL, false},
    {0},
};
