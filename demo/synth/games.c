/* What the strategy and crypt examples play. */
#include "synth.h"

static void make_villager(sound *out, const char *phones) {
    say(out, (speaker){150, 125, 1.05, 0.95, 0}, 0, phones);
}

static void make_soldier(sound *out, const char *phones) {
    say(out, (speaker){115, 85, 0.93, 0.9, 0.05}, 0, phones);
}

static void make_death(sound *out, const char *phones) {
    say(out, (speaker){240, 85, 1, 2, 0.25}, 0, phones);
    ring(out, 0.75, 70, 1.5, 0.05); /* he falls */
    hiss(out, 0.75, 300, 400, 1, 0.004, 0.04);
}

static void make_ogre(sound *out, const char *phones) {
    say(out, (speaker){72, 44, 0.62, 2.4, 0.7}, 0, phones);
}

static void make_horn(sound *out, const char *notes) {
    play(out, &horn, 0, 0.2, 1, notes);
}

static void make_chime(sound *out, const char *notes) {
    play(out, &chime, 0, 0.1, 1, notes);
}

static void make_alarm_bell(sound *out, const char *text) {
    (void)text;
    for (int i = 0; i < 4; i++)
        strike_bell(out, 0.28 * i, 740, 0.3);
}

/* The modes of a free bar. */
static void strike_metal(sound *out, double at, double hz, double gain, double decay) {
    static const double modes[] = {1, 1.47, 2.76, 3.9, 5.4, 6.9, 8.93};
    for (int i = 0; i < (int)COUNT(modes); i++)
        ring(out, at, hz * modes[i] * between(out, 0.98, 1.02), gain * between(out, 0.3, 0.6), decay / (1 + 0.2 * i));
    hiss(out, at, 5000, 4000, 2 * gain, 0.0004, 0.012);
}

static void make_sword(sound *out, const char *text) {
    (void)text;
    strike_metal(out, 0, between(out, 850, 1150), 1, 0.11);
    hiss(out, 0.01, 6500, 1500, 0.4, 0.02, 0.05); /* the blades scrape */
}

static void make_shot(sound *out, const char *text) {
    (void)text;
    hiss(out, 0, 2500, 5000, 3, 0.0002, 0.014);
    hiss(out, 0, 500, 700, 2.5, 0.001, 0.05);
    ring(out, 0, 75, 2, 0.06);
    hiss(out, 0.02, 350, 600, 0.5, 0.03, 0.16); /* the room */
    for (size_t i = 0; i < out->frames; i++)
        out->samples[i] = tanh(out->samples[i]);
}

static void make_stone_step(sound *out, const char *text) {
    (void)text;
    ring(out, 0, between(out, 130, 170), 0.8, 0.014);
    hiss(out, 0, between(out, 1100, 1600), 900, 1, 0.0005, 0.008);
    hiss(out, between(out, 0.05, 0.07), 2400, 1800, 0.3, 0.002, 0.012);
    hiss(out, 0.01, 800, 900, 0.08, 0.02, 0.06);
}

static void make_heavy_step(sound *out, const char *text) {
    (void)text;
    ring(out, 0, between(out, 52, 64), 1, 0.07);
    hiss(out, 0, 170, 200, 1, 0.004, 0.05);
    hiss(out, 0.02, 1100, 1000, 0.12, 0.01, 0.04);
}

/* Machinery behind a wall, with chains. */
static void make_rumble(sound *out, const char *text) {
    (void)text;
    for (int i = 0; i < 5; i++) {
        const double at = 0.42 * i;
        ring(out, at, 44, 1, 0.2);
        hiss(out, at, 85, 70, 1.5, 0.03, 0.28);
        hiss(out, at, 240, 160, 0.45, 0.1, 0.2);
        strike_metal(out, at + between(out, 0.15, 0.25), between(out, 190, 320), 0.1, 0.1);
    }
}

/* Water that falls into a basin. A drop's bubble rises in pitch as it nears the surface. */
static void make_drips(sound *out, const char *text) {
    (void)text;
    for (int drop = 0; drop < 16; drop++) {
        const double at = 0.23 * drop + between(out, 0, 0.15), hz = between(out, 700, 1900);
        const double gain = between(out, 0.4, 1);
        hiss(out, at, 5000, 3000, 0.3 * gain, 0.0003, 0.004);
        for (size_t i = 0; i < frames_in(0.15); i++) {
            const double seconds = (double)i / RATE_HZ;
            add(out, frames_in(at) + i, gain * exp(-seconds / 0.018) * sin(TAU * hz * seconds * (1 + 6 * seconds)));
        }
    }
}

/* Two steps of boots, with a clink of mail. */
static void make_march(sound *out, const char *text) {
    (void)text;
    for (int i = 0; i < 2; i++) {
        ring(out, 0.35 * i, between(out, 85, 105), 1, 0.025);
        hiss(out, 0.35 * i, 700, 800, 0.5, 0.002, 0.02);
        strike_metal(out, 0.35 * i + 0.04, between(out, 1900, 2300), 0.04, 0.02);
    }
}

const recipe strategy_recipes[] = {
    {"villager_select_1", 0.5, make_villager, "Y EH1 S", false},
    {"villager_select_2", 0.6, make_villager, "HH EH L AO1 UH", false},
    {"villager_move", 0.7, make_villager, "AA Y W IH1 L", false},
    {"villager_work", 0.7, make_villager, "T UW W ER1 K", false},
    {"soldier_select_1", 0.5, make_soldier, "R EH1 D IY", false},
    {"soldier_select_2", 0.8, make_soldier, "M AA Y L AO1 R D", false},
    {"soldier_move", 0.7, make_soldier, "AA1 N W ER D", false},
    {"soldier_attack", 0.6, make_soldier, "AH T AE1 K", false},
    {"taunt_01", 0.5, make_soldier, "Y EH1 S", false},
    {"taunt_02", 0.5, make_soldier, "N AO1 UW", false},
    {"taunt_03", 1, make_villager, "W UH1 D P L IY1 Z", false},
    {"taunt_04", 1, make_soldier, "HH AA1 HH AA1 HH AA HH AA", false},
    {"death", 1.1, make_death, "AA1 AA AH HH", false},
    {"sword_1", 0.6, make_sword, NULL, false},
    {"sword_2", 0.6, make_sword, NULL, false},
    {"chop_1", 0.35, make_chop, NULL, false},
    {"chop_2", 0.35, make_chop, NULL, false},
    {"chop_3", 0.35, make_chop, NULL, false},
    {"horn", 1.8, make_horn, "D3 - A3 - - - - -", false},
    {"alarm_bell", 2.2, make_alarm_bell, NULL, false},
    {"notice_chat", 0.7, make_chime, "E6 A6", false},
    {"notice_flare", 1, make_chime, "A6 . A6 . A6", false},
    {"notice_done", 1, make_chime, "G5 B5 D6 G6 -", false},
    {"notice_refused", 0.8, make_horn, "C3 F#2 -", false},
    {"trained", 1.2, make_horn, "G3 C4 E4 - -", false},
    {"theme", 12, make_theme, NULL, true},
    {"march", 0.7, make_march, NULL, true},
    {0},
};

const recipe crypt_recipes[] = {
    {"shot", 0.9, make_shot, NULL, false},
    {"step_1", 0.3, make_stone_step, NULL, false},
    {"step_2", 0.3, make_stone_step, NULL, false},
    {"pain", 0.35, make_soldier, "AH1 HH", false},
    {"ogre_growl", 1.5, make_ogre, "G R AA1 AO ER", false},
    {"ogre_pain", 0.6, make_ogre, "AE1", false},
    {"ogre_death", 1.8, make_ogre, "AA1 AO UH UW M HH", false},
    {"ogre_step_1", 0.45, make_heavy_step, NULL, false},
    {"ogre_step_2", 0.45, make_heavy_step, NULL, false},
    {"slaughterhouse", 3, make_rumble, NULL, false},
    {"drips", 4, make_drips, NULL, true},
    {0},
};
