/* Speech by formants: a buzz or a breath through five resonances, with a band of noise beside them. */
#include "synth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct phone {
    const char *name;
    double seconds;
    double formants_hz[3];
    double voicing, breath;
    double friction, friction_hz;
    bool stop; /* the mouth closes first, and the noise comes as it opens */
} phone;

static const phone known_phones[] = {
    {"IY", 0.11, {290, 2200, 2950}, 1, 0, 0, 0, false},
    {"IH", 0.08, {400, 1900, 2570}, 1, 0, 0, 0, false},
    {"EH", 0.09, {540, 1750, 2500}, 1, 0, 0, 0, false},
    {"AE", 0.12, {660, 1680, 2430}, 1, 0, 0, 0, false},
    {"AA", 0.11, {720, 1150, 2550}, 1, 0, 0, 0, false},
    {"AO", 0.11, {580, 880, 2500}, 1, 0, 0, 0, false},
    {"AH", 0.07, {600, 1250, 2500}, 1, 0, 0, 0, false},
    {"UH", 0.08, {450, 1050, 2300}, 1, 0, 0, 0, false},
    {"UW", 0.11, {320, 950, 2250}, 1, 0, 0, 0, false},
    {"ER", 0.12, {470, 1300, 1650}, 1, 0, 0, 0, false},
    {"W", 0.07, {290, 620, 2150}, 0.7, 0, 0, 0, false},
    {"Y", 0.07, {270, 2150, 3000}, 0.7, 0, 0, 0, false},
    {"R", 0.07, {330, 1060, 1400}, 0.7, 0, 0, 0, false},
    {"L", 0.07, {340, 1000, 2850}, 0.7, 0, 0, 0, false},
    {"M", 0.08, {230, 1000, 2200}, 0.6, 0, 0, 0, false},
    {"N", 0.07, {230, 1500, 2600}, 0.6, 0, 0, 0, false},
    {"HH", 0.07, {550, 1500, 2500}, 0, 1, 0, 0, false},
    {"S", 0.11, {320, 1450, 2600}, 0, 0, 1, 6200, false},
    {"Z", 0.08, {250, 1450, 2600}, 0.4, 0, 0.6, 6000, false},
    {"F", 0.09, {340, 1100, 2100}, 0, 0, 0.2, 7500, false},
    {"V", 0.06, {230, 1100, 2100}, 0.45, 0, 0.1, 7500, false},
    {"DH", 0.05, {270, 1350, 2550}, 0.45, 0, 0.1, 6500, false},
    {"JH", 0.14, {260, 1850, 2750}, 0.3, 0, 1, 3000, true},
    {"P", 0.10, {400, 1000, 2150}, 0, 0.7, 0.4, 900, true},
    {"T", 0.10, {400, 1700, 2650}, 0, 0.7, 1, 4400, true},
    {"K", 0.10, {320, 1900, 2500}, 0, 0.7, 1, 2000, true},
    {"B", 0.07, {200, 900, 2100}, 0.3, 0, 0.25, 900, true},
    {"D", 0.07, {200, 1650, 2600}, 0.3, 0, 0.5, 3800, true},
    {"G", 0.07, {200, 1900, 2500}, 0.3, 0, 0.6, 1900, true},
    {"_", 0.18, {500, 1500, 2500}, 0, 0, 0, 0, false},
};

/* Takes the next phone off the text. */
static phone read_phone(const char **text, bool *stressed) {
    const size_t length = strcspn(*text, " 1");
    for (size_t i = 0; i < COUNT(known_phones); i++) {
        phone found = known_phones[i];
        if (strlen(found.name) != length || strncmp(found.name, *text, length) != 0)
            continue;
        *stressed = (*text)[length] == '1';
        *text += length + strspn(*text + length, " 1");
        found.seconds *= *stressed ? 1.45 : 1;
        return found;
    }
    fprintf(stderr, "no such phone: %s\n", *text);
    exit(1);
}

/* The mouth lags behind each phone, and that is what joins them. */
typedef struct mouth {
    double formants_hz[3];
    double voicing, breath, friction, friction_hz, stress;
    double phase, beat_rate, beat_gain, last_buzz;
    filter tract[5], teeth;
} mouth;

static void follow(double *value, double target, double seconds) {
    *value += (target - *value) / (seconds * RATE_HZ);
}

static void move(mouth *now, const phone *target, double progress, bool stressed, double slowness) {
    const bool closed = target->stop && progress < 0.6;
    const double burst = target->stop ? exp(-5 * fmax(progress - 0.6, 0)) : 1;
    for (int i = 0; i < 3; i++)
        follow(&now->formants_hz[i], target->formants_hz[i], 0.02 * slowness);
    follow(&now->voicing, target->voicing, 0.009 * slowness);
    follow(&now->breath, closed ? 0 : target->breath, 0.008);
    follow(&now->friction, closed ? 0 : target->friction * burst, target->stop ? 0.002 : 0.012);
    follow(&now->stress, stressed, 0.07 * slowness);
    if (target->friction > 0)
        now->friction_hz = target->friction_hz;
}

static double utter(sound *out, mouth *now, const speaker *who, double pitch_hz) {
    now->phase += pitch_hz * (1 + 0.25 * now->stress) * now->beat_rate / RATE_HZ;
    if (now->phase >= 1) {
        now->phase -= 1;
        now->beat_rate = 1 + between(out, -1, 1) * (0.006 + 0.25 * who->roughness);
        now->beat_gain = 1 - between(out, 0, who->roughness);
    }
    /* The slope of the flow through the glottis, which is open for 60 % of a beat and shuts quickly. */
    const double open = now->phase / 0.6;
    const double buzz = open < 1 ? open * (2 - 3 * open) : -exp((1 - open) * 45);
    double value = now->voicing * now->beat_gain * 2 * (buzz - 0.65 * now->last_buzz); /* brightened */
    now->last_buzz = buzz;
    value += (0.07 * now->breath + now->voicing * (0.01 + 0.15 * who->roughness)) * between(out, -1, 1);
    const double hz[] = {now->formants_hz[0], now->formants_hz[1], now->formants_hz[2], 3400, 4300};
    static const double widths_hz[] = {80, 100, 150, 250, 300};
    for (int i = 0; i < 5; i++)
        value = resonate(&now->tract[i], value, hz[i] * who->tract, widths_hz[i]);
    return value + 0.3 * now->friction * band_noise(out, &now->teeth, now->friction_hz, 0.3 * now->friction_hz);
}

void say(sound *out, speaker who, double at, const char *phones) {
    bool stressed = false;
    double seconds = 0;
    for (const char *text = phones; *text;)
        seconds += read_phone(&text, &stressed).seconds * who.slowness;

    mouth now = {.friction_hz = 1000, .beat_rate = 1, .beat_gain = 1};
    size_t frame = 0;
    for (bool last = false; !last;) {
        /* A pause after the last phone lets the voice die away. */
        last = !*phones;
        const char *pause = "_";
        const phone target = read_phone(last ? &pause : &phones, &stressed);
        if (!frame)
            memcpy(now.formants_hz, target.formants_hz, sizeof now.formants_hz);
        const size_t frames = frames_in(target.seconds * who.slowness);
        for (size_t i = 0; i < frames; i++, frame++) {
            const double drift = fmin((double)frame / RATE_HZ / seconds, 1);
            move(&now, &target, (double)i / (double)frames, stressed, who.slowness);
            add(out, frames_in(at) + frame, utter(out, &now, &who, who.start_hz + (who.end_hz - who.start_hz) * drift));
        }
    }
}
