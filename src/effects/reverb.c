/* A feedback delay network. Each input is smeared by all-pass filters, then fed to its share of sixteen lines, each at
 * a time of its own. Every path loses in proportion to its length, so all the network's modes die at one rate. */
#include "effects/reverb.h"

#include "base/memory.h"
#include "effects/lines.h"
#include "effects/stepped.h"

#include <math.h>
#include <string.h>

enum {
    DECAY = TOCSIN_REVERB_DECAY,
    HIGH_DECAY,
    SIZE,
    PRE_DELAY,
    WET,
    DRY
};

enum {
    CENTRE_CHANNEL = 2, /* under headphones, the ambisonic sum */
    LFE_CHANNEL = 3,
    HEADPHONE_CHANNELS = TOCSIN_EFFECT_MAX_CHANNELS,
};

#define HALF_POWER 0.70710678F
#define LINES TOCSIN_TANK_LINES
#define MOST_INPUTS 8
#define DIFFUSERS 4
#define TRAIL_STEPS 16

/* The shortest line at the least and the greatest size. The longest is SPAN times that. */
#define SMALLEST_SECONDS 0.007F
#define LARGEST_SECONDS 0.042F
#define SPAN 2.5F
#define PRIME_ROOM 512 /* more than moving every line up to a prime can add */

/* Where the two decay times hold. The first lies between the octaves in which rooms are rated. */
#define MIDDLE_HZ 700.0F
#define HIGH_HZ 5000.0F
#define MOST_STRETCH 0.05F

/* A room that absorbs this much is as loud as a preset. */
#define USUAL_ABSORPTION 0.2F

/* Damping past the least `high_decay` would reach the middle, and making up for it would leave the bass ringing. */
static const tocsin_effect_setting settings[] = {
    [DECAY] = TOCSIN_SETTING("decay", SECONDS, 0.1F, 30, 1.5F, "The time to fall by 60 dB; 1.5 by default."),
    [HIGH_DECAY] = TOCSIN_SETTING("high_decay", RATIO, 0.3F, 1, 0.7F,
                                  "The decay of the highs, as a share of that; 0.7 by default."),
    [SIZE] = TOCSIN_SETTING("size", AMOUNT, 0, 1, 0.6F, "From a cupboard to a cathedral; 0.6 by default."),
    [PRE_DELAY] = TOCSIN_SETTING("pre_delay", DELAY, 0, 0.3F, 0.015F, "The wait before it begins; 0.015 by default."),
    [WET] = TOCSIN_SETTING("wet", GAIN, 0, 4, 1, "The level of the effect: by default 1, or 0.35 beside a dry sound."),
    [DRY] = TOCSIN_DRY_SETTING(0),
};

static const tocsin_effect_preset presets[] = {
    {"small_room", (const float[]){0.35F, 0.7F, 0.1F, 0.003F, 1, 0}},
    {"room", (const float[]){0.7F, 0.7F, 0.3F, 0.007F, 1, 0}},
    {"corridor", (const float[]){1.3F, 0.8F, 0.35F, 0.008F, 1, 0}},
    {"hall", (const float[]){1.9F, 0.65F, 0.7F, 0.022F, 1, 0}},
    {"cathedral", (const float[]){5.5F, 0.45F, 1, 0.04F, 1, 0}},
    {"cave", (const float[]){3.2F, 0.8F, 0.8F, 0.025F, 1, 0}},
    {"arena", (const float[]){4, 0.4F, 1, 0.06F, 1, 0}},
    {"plate", (const float[]){2, 0.9F, 0.4F, 0, 1, 0}},
    {"street", (const float[]){1.1F, 0.65F, 0.65F, 0.018F, 0.6F, 0}},
    {"forest", (const float[]){1.4F, 0.4F, 0.9F, 0.05F, 0.45F, 0}},
    {"mountains", (const float[]){2.6F, 0.3F, 1, 0.22F, 0.4F, 0}},
    {"underwater", (const float[]){1.6F, 0.3F, 0.5F, 0.007F, 1, 0}},
};

_Static_assert(TOCSIN_COUNT(settings) == TOCSIN_REVERB_SETTINGS, "the header counts the settings");

/* The decay is Sabine's, and the level follows the share that the first reflection keeps. The lines are on average as
 * long as the time between reflections. */
void tocsin_reverb_of_room(float reflection_seconds, float absorption, float values[TOCSIN_REVERB_SETTINGS]) {
    const float shortest_seconds = reflection_seconds / sqrtf(SPAN);
    values[DECAY] = logf(1e6F) * reflection_seconds / absorption;
    values[HIGH_DECAY] = settings[HIGH_DECAY].initial;
    values[SIZE] = (shortest_seconds - SMALLEST_SECONDS) / (LARGEST_SECONDS - SMALLEST_SECONDS);
    values[PRE_DELAY] = reflection_seconds / 2;
    values[WET] = sqrtf((1 - absorption) / (1 - USUAL_ABSORPTION));
    values[DRY] = 0;
    for (size_t i = 0; i < TOCSIN_REVERB_SETTINGS; i++)
        values[i] = fminf(fmaxf(values[i], settings[i].least), settings[i].most);
}

/* What one line does to its far end and its feed. */
typedef struct line_gains {
    float in, feed, pole;
} line_gains;

typedef struct reverb {
    tocsin_stepped effect;
    float input_weights[MOST_INPUTS][TOCSIN_EFFECT_MAX_CHANNELS], output_weights[TOCSIN_EFFECT_MAX_CHANNELS];
    uint32_t diffuser_delays[DIFFUSERS];
    float diffuser_gains[DIFFUSERS];
    tocsin_lines diffusers, feed, lines; /* `feed` has a line for each input */
    tocsin_line_tap feed_taps[LINES], line_taps[LINES];
    line_gains wanted[LINES], before[LINES], gains[LINES]; /* the last two at the step's start and end */
    uint32_t trail_steps;
    float shortest_frames, pre_delay_frames; /* as the taps were last placed */
    tocsin_tank tank;
    float scratch[2][LINES][TOCSIN_STEP];
} reverb;

/* Lengths with no common factor keep echoes from piling up. */
static uint32_t prime_from(uint32_t number) {
    number |= 1;
    for (uint32_t factor = 3; factor * factor <= number; factor += 2)
        if (number % factor == 0) {
            number += 2;
            factor = 1;
        }
    return number;
}

static uint32_t input_count(uint32_t channels) {
    return channels == 6 || channels == 8 ? MOST_INPUTS : TOCSIN_MIN(channels, 2);
}

/* A reverb must be as loud for a sound between two speakers as for a sound in one, so it cannot hear their plain sum.
 * The left of each pair goes to its even inputs and the right to its odd ones, the centre or the ambisonic sum goes to
 * both, and each pair of a surround layout has signs of its own, so that the speakers add by power. */
static float input_weight(uint32_t channels, uint32_t input, uint32_t c) {
    static const float signs[4][4] = {{1, 1, 1, 1}, {1, -1, 1, -1}, {1, 1, -1, -1}, {-1, 1, 1, -1}};
    const bool is_heard = channels == HEADPHONE_CHANNELS ? c <= CENTRE_CHANNEL : c != LFE_CHANNEL;
    const float side = channels == 1 || c == CENTRE_CHANNEL ? 1 : c % 2 == input % 2 ? 1 / HALF_POWER : 0;
    return is_heard ? side * signs[c / 2][input / 2] : 0;
}

/* It comes out of all the speakers but the LFE; under headphones, left and right. */
static float output_weight(uint32_t channels, uint32_t c) {
    const float even = channels == 1 ? 1 : channels == 6 ? 0.4472136F : channels == 8 ? 0.3779645F : HALF_POWER;
    return (channels == HEADPHONE_CHANNELS ? c < 2 : c != LFE_CHANNEL) ? even : 0;
}

/* Like every loop here, each is at least a step long, so that a step's frames do not depend on each other. */
static uint32_t diffuser_delay(uint32_t rate_hz, size_t index) {
    static const uint32_t frames_at_48k[DIFFUSERS] = {71, 113, 181, 293};
    return prime_from(frames_at_48k[index] * TOCSIN_MAX(rate_hz, 48000) / 48000);
}

static void plan_lines(uint32_t rate_hz, uint32_t channels, tocsin_lines *diffusers, tocsin_lines *feed,
                       tocsin_lines *lines) {
    const uint32_t inputs = input_count(channels);
    const uint32_t longest = (uint32_t)(LARGEST_SECONDS * SPAN * (float)rate_hz) + PRIME_ROOM;
    *diffusers = tocsin_lines_plan(inputs * DIFFUSERS, diffuser_delay(rate_hz, DIFFUSERS - 1));
    *feed = tocsin_lines_plan(inputs, (uint32_t)(settings[PRE_DELAY].most * (float)rate_hz) + longest);
    *lines = tocsin_lines_plan(LINES, longest);
}

static size_t storage_floats(uint32_t rate_hz, uint32_t channels) {
    tocsin_lines diffusers, feed, lines;
    plan_lines(rate_hz, channels, &diffusers, &feed, &lines);
    return tocsin_lines_floats(diffusers) + tocsin_lines_floats(feed) + tocsin_lines_floats(lines);
}

static void start(tocsin_stepped *effect) {
    reverb *const self = (reverb *)effect;
    for (uint32_t c = 0; c < effect->channels; c++) {
        for (uint32_t input = 0; input < input_count(effect->channels); input++)
            self->input_weights[input][c] = input_weight(effect->channels, input, c);
        self->output_weights[c] = output_weight(effect->channels, c);
    }
    for (size_t i = 0; i < DIFFUSERS; i++)
        self->diffuser_delays[i] = diffuser_delay(effect->rate_hz, i);
    plan_lines(effect->rate_hz, effect->channels, &self->diffusers, &self->feed, &self->lines);
    float *storage = tocsin_lines_start(&self->diffusers, effect->storage);
    storage = tocsin_lines_start(&self->feed, storage);
    tocsin_lines_start(&self->lines, storage);
    effect->memory_frames = self->feed.length + self->lines.length;
}

/* The pole of the one-pole low-pass that has a gain of 1 at 0 Hz, and this one where the cosine is as given. */
static float pole_for(float gain, float cosine) {
    const float lost = 1 - gain * gain, b = 1 - gain * gain * cosine;
    return lost / (b + sqrtf(b * b - lost * lost));
}

/* The lengths go straight to where the settings will end, in one fade. */
static void place_taps(reverb *self) {
    /* Uneven places, so that the gaps between the echoes differ. The lines that lose most are fed soonest, and so
     * most strongly: the outputs are unrelated only as far as the lines are equally loud. */
    static const float line_places[LINES] = {0,      0.058F, 0.139F, 0.191F, 0.274F, 0.327F, 0.409F, 0.458F,
                                             0.541F, 0.607F, 0.659F, 0.744F, 0.793F, 0.877F, 0.926F, 1};
    static const float feed_places[LINES] = {0.953F, 0.883F, 0.826F, 0.759F, 0.694F, 0.622F, 0.571F, 0.493F,
                                             0.437F, 0.383F, 0.313F, 0.257F, 0.179F, 0.119F, 0.053F, 0};
    const tocsin_stepped *const effect = &self->effect;
    const float *const set = effect->wanted, rate_hz = (float)effect->rate_hz;

    /* A short decay needs short lines, or it would be over within a few distinct echoes. */
    const float seconds = SMALLEST_SECONDS + (LARGEST_SECONDS - SMALLEST_SECONDS) * set[SIZE];
    const float shortest = fmaxf(fminf(seconds, set[DECAY] / 20) * rate_hz, TOCSIN_STEP);
    if (!effect->silent && shortest == self->shortest_frames && set[PRE_DELAY] * rate_hz == self->pre_delay_frames)
        return;
    self->shortest_frames = shortest;
    self->pre_delay_frames = set[PRE_DELAY] * rate_hz;
    uint32_t length = 0;
    for (int i = 0; i < LINES; i++) {
        const uint32_t ideal = (uint32_t)(shortest * powf(SPAN, line_places[i]));
        length = prime_from(TOCSIN_MAX(ideal, length + 1));
        tocsin_line_tap_aim(&self->line_taps[i], length, effect->silent);
        const float feed_delay = self->pre_delay_frames + 1.4F * shortest * feed_places[i];
        tocsin_line_tap_aim(&self->feed_taps[i], (uint32_t)feed_delay, effect->silent);
    }
}

static void settle(reverb *self) {
    for (int i = 0; i < LINES; i++) {
        const line_gains gains = self->gains[i] = self->wanted[i];
        self->tank.pole[i] = gains.pole;
        self->tank.in_gain[i] = gains.in * (1 - gains.pole);
        self->tank.feed_gain[i] = gains.feed * (1 - gains.pole);
    }
}

static const float *ramp(const float *in, float from, float to, int first, float *out, uint32_t frames) {
    const float slope = (to - from) / TOCSIN_STEP;
    for (int i = 0; i < (int)frames; i++)
        out[i] = in[i] * (from + slope * (float)(first + i));
    return out;
}

/* A step in a gain would click and then echo, so while the gains change they are ramped here, ahead of the tank. */
static void trail(reverb *self, uint32_t frames) {
    tocsin_tank *const tank = &self->tank;
    const int first = (int)self->effect.phase;
    const float share = 1 / (float)self->trail_steps;
    for (int i = 0; i < LINES; i++) {
        line_gains *const from = &self->before[i], *const to = &self->gains[i];
        if (!first) {
            *from = *to;
            to->in += (self->wanted[i].in - to->in) * share;
            to->feed += (self->wanted[i].feed - to->feed) * share;
            to->pole += (self->wanted[i].pole - to->pole) * share;
        }
        tank->feed[i] = ramp(tank->feed[i], from->feed, to->feed, first, self->scratch[0][i], frames);
        tank->in[i] = ramp(tank->in[i], from->in, to->in, first, self->scratch[1][i], frames);
        tank->pole[i] = to->pole;
        tank->in_gain[i] = tank->feed_gain[i] = 1 - to->pole;
    }
}

static void tune(tocsin_stepped *effect) {
    reverb *const self = (reverb *)effect;
    place_taps(self);

    /* With damping, the whole band dies about an eighth sooner than its middle. The time set lies between the two. */
    const float stretch = 1 + MOST_STRETCH * fminf((1 - effect->settings[HIGH_DECAY]) / 0.1F, 1);
    const float rate_hz = (float)effect->rate_hz;
    const float loss = logf(1000) / (effect->settings[DECAY] * stretch * rate_hz); /* a frame */
    const float high_cosine = cosf(6.2831853F * fminf(HIGH_HZ / rate_hz, 0.5F));
    const float middle_cosine = cosf(6.2831853F * MIDDLE_HZ / rate_hz);
    const uint32_t inputs = self->feed.count;
    float kept_power = 0, fed_powers[MOST_INPUTS] = {0};
    for (int i = 0; i < LINES; i++) {
        const float line_loss = loss * (float)self->line_taps[i].wanted, gain = expf(-line_loss);
        const float high_gain = expf(-line_loss * (1 / effect->settings[HIGH_DECAY] - 1));
        const float pole = pole_for(fmaxf(high_gain, 0.35F), high_cosine);
        /* What damping takes from the middle is put back, though never so much that the bass could grow. */
        const float middle = (1 - pole) / sqrtf((1 - pole) * (1 - pole) + 2 * pole * (1 - middle_cosine));
        self->wanted[i].pole = pole;
        self->wanted[i].in = fminf(gain / middle, sqrtf(gain)) / 4;
        self->wanted[i].feed = expf(-loss * ((float)self->feed_taps[i].wanted - self->pre_delay_frames));
        kept_power += gain * gain / LINES;
        fed_powers[i & (inputs - 1)] += self->wanted[i].feed * self->wanted[i].feed;
    }

    /* Feeding in the power that a pass loses makes a long decay no louder than a short one. The signs are a bent
     * sequence, which the mix spreads evenly, so no output has all the bass. */
    for (uint32_t i = 0; i < LINES; i++) {
        const float scale = sqrtf((1 - kept_power) / (fed_powers[i & (inputs - 1)] * (float)inputs));
        self->wanted[i].feed *= 0x7888 >> i & 1 ? -scale : scale;
    }
    self->trail_steps = effect->silent ? 0 : TRAIL_STEPS;
    if (effect->silent)
        settle(self);

    /* The diffusers must stop ringing well before the room does. */
    for (int i = 0; i < DIFFUSERS; i++)
        self->diffuser_gains[i] = fminf(0.65F, expf(-2.5F * loss * (float)self->diffuser_delays[i]));
}

static void all_pass(float *restrict samples, const float *restrict past, float *restrict head, float gain,
                     uint32_t frames) {
    for (uint32_t i = 0; i < frames; i++) {
        const float old = past[i], stored = samples[i] + gain * old;
        head[i] = stored;
        samples[i] = old - gain * stored;
    }
}

static void take_input(reverb *self, const tocsin_stepped_span *span, uint32_t input) {
    const uint32_t frames = span->frames;
    const float *const weights = self->input_weights[input];
    float *const sum = tocsin_lines_head(&self->feed, input);
    memset(sum, 0, frames * sizeof *sum);
    for (uint32_t c = 0; c < self->effect.channels; c++)
        if (weights[c] != 0)
            self->effect.kernels.mix(span->planes[c], &(tocsin_tap){sum, weights[c], 0}, 1, 0, frames);
    for (uint32_t i = 0, line = input * DIFFUSERS; i < DIFFUSERS; i++, line++)
        all_pass(sum, tocsin_lines_past(&self->diffusers, line, self->diffuser_delays[i]),
                 tocsin_lines_head(&self->diffusers, line), self->diffuser_gains[i], frames);
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    reverb *const self = (reverb *)effect;
    tocsin_tank *const tank = &self->tank;
    const uint32_t frames = span->frames, inputs = self->feed.count;

    for (uint32_t input = 0; input < inputs; input++)
        take_input(self, span, input);
    tocsin_lines_advance(&self->diffusers, frames);
    tocsin_lines_advance(&self->feed, frames);

    for (uint32_t i = 0; i < LINES; i++) {
        tank->feed[i] =
            tocsin_lines_read(&self->feed, i & (inputs - 1), &self->feed_taps[i], frames, self->scratch[0][i], frames);
        tank->in[i] = tocsin_lines_read(&self->lines, i, &self->line_taps[i], 0, self->scratch[1][i], frames);
        tank->out[i] = tocsin_lines_head(&self->lines, i);
    }
    if (self->trail_steps)
        trail(self, frames);
    effect->loops->stir_tank(tank, frames);
    if (self->trail_steps && effect->phase + frames == TOCSIN_STEP && --self->trail_steps == 0)
        settle(self);
    tocsin_lines_advance(&self->lines, frames);

    /* The mix's rows are orthogonal, so each makes an output of its own. No channel past them has a weight. */
    for (uint32_t c = 0; c < effect->channels; c++) {
        tocsin_stepped_scale(effect, DRY, span->planes[c], frames);
        if (self->output_weights[c] != 0)
            tocsin_stepped_add(effect, WET, self->output_weights[c], tank->out[c], span->planes[c], frames);
    }
}

/* Every line is mixed into each, so one speaks for all. */
static float stored_level(const tocsin_stepped *effect) {
    const reverb *const self = (const reverb *)effect;
    return effect->kernels.peak(tocsin_lines_past(&self->lines, 0, TOCSIN_STEP), TOCSIN_STEP);
}

static bool is_diffuse(const float *values) {
    return values[DRY] == 0;
}

static const tocsin_stepped_methods methods = {sizeof(reverb), storage_floats, start, tune, run, stored_level};

const tocsin_effect_type tocsin_reverb = {.name = "reverb",
                                          .help = "The sound of a room.",
                                          .settings = settings,
                                          .setting_count = TOCSIN_COUNT(settings),
                                          .presets = presets,
                                          .preset_count = TOCSIN_COUNT(presets),
                                          .is_diffuse = is_diffuse,
                                          TOCSIN_STEPPED_TYPE(&methods)};
