/* The program that makes the demo's and the examples' sounds. All are mono. */
#ifndef TOCSIN_DEMO_SYNTH_H
#define TOCSIN_DEMO_SYNTH_H

#include "base/random.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define RATE_HZ 22050
#define TAU 6.283185307179586
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct sound {
    double *samples;
    size_t frames;
    bool loops; /* what runs past the end is added to the start, so there is no seam */
    tocsin_random random;
    const char *cue_labels[4]; /* of cues 1, 2, ...; ended by NULL */
    size_t cue_frames[4];
} sound;

typedef struct recipe {
    const char *name; /* with no extension */
    double seconds;
    void (*make)(sound *out, const char *text);
    const char *text; /* notes or phones, for a maker that takes them */
    bool loops;
} recipe;

/* Each ends with a row of zeroes. */
extern const recipe village_recipes[], strategy_recipes[], crypt_recipes[];

/* Elements */

size_t frames_in(double seconds);
double between(sound *out, double low, double high);
void add(sound *out, size_t frame, double value);

/* A two-pole resonance. All zeroes is at rest. */
typedef struct filter {
    double last, before;
} filter;
/* The first has a gain of 1 at 0 Hz, as a formant does; the second gives white noise the same power at any setting. */
double resonate(filter *state, double input, double hz, double width_hz);
double band_noise(sound *out, filter *state, double hz, double width_hz);

/* One mode of a struck body. `decay` is the seconds in which it falls by 8.7 dB, here and below. */
void ring(sound *out, double at, double hz, double gain, double decay);
/* A band of noise that rises for `attack` seconds, then dies away. */
void hiss(sound *out, double at, double hz, double width_hz, double gain, double attack, double decay);

typedef struct instrument {
    double harmonics[10];
    double attack, release;
    double decay;   /* of the fundamental, the others being quicker; 0 to sustain */
    double vibrato; /* as a share of the pitch */
    double scoop;   /* how far below its pitch a note begins */
} instrument;
extern const instrument lute, fiddle, flute, horn, chime;

/* Plays notes such as "G4 B4 D5 - . F#5", one each `step` seconds: `-` holds the last one and `.` rests. */
void play(sound *out, const instrument *voice, double at, double step, double gain, const char *notes);

typedef struct speaker {
    double start_hz, end_hz; /* the pitch drifts from one to the other */
    double tract;            /* scales the formants: 1 for a man, less for something larger */
    double slowness;         /* scales the lengths of the phones */
    double roughness;        /* 0 to 1: how unevenly the glottis beats */
} speaker;

/* Says phones in ARPAbet, such as "Y EH1 S": `1` stresses a vowel and `_` is a pause. */
void say(sound *out, speaker who, double at, const char *phones);

/* Makers that more than one set uses */

void make_step(sound *out, const char *text);
void make_chop(sound *out, const char *text);
void make_theme(sound *out, const char *text);
void make_fanfare(sound *out, const char *text);
void make_dance(sound *out, const char *text);
void make_fiddle_tune(sound *out, const char *notes);
void make_flute_tune(sound *out, const char *notes);
void strike_bell(sound *out, double at, double hz, double decay);

#endif
