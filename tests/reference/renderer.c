#include "renderer.h"

#include <math.h>
#include <string.h>

#define HALF_TURN 3.14159265358979323846
#define SPEED_OF_SOUND 343.3

enum {
    POINTS = 10,
    FRAMES_FOR_AN_OCTAVE = 200 /* the fastest that a filter glides */
};

void reference_aim(reference_line *line, double target, int frames) {
    *line = (reference_line){frames ? line->value : target, target, frames};
}

/* Returns the value at this frame. */
static double advance(reference_line *line) {
    const double value = line->value;
    if (line->frames) {
        line->value = line->frames == 1 ? line->target : value + (line->target - value) / line->frames;
        line->frames--;
    }
    return value;
}

static double octaves_of(double cutoff_hz, int rate_hz) {
    return log2(tan(HALF_TURN * cutoff_hz / rate_hz));
}

int reference_aim_filter(reference_filter *filter, int rate_hz, double cutoff_hz, int frames) {
    const double octaves = octaves_of(cutoff_hz, rate_hz);
    if (frames)
        frames = (int)fmax(frames, fabs(octaves - filter->octaves.value) * FRAMES_FOR_AN_OCTAVE);
    else
        *filter = (reference_filter){.is_high_pass = filter->is_high_pass};
    reference_aim(&filter->octaves, octaves, frames);
    return frames;
}

/* The analogue Butterworth filter, as two integrators that follow the trapezoidal rule. */
void reference_run_filter(reference_filter *filter, int rate_hz, double *samples, int channels) {
    const double octaves = advance(&filter->octaves), g = exp2(octaves);
    if (octaves == octaves_of(filter->is_high_pass ? OPEN_HIGH_PASS_HZ : OPEN_LOW_PASS_HZ, rate_hz) &&
        !filter->octaves.frames) {
        /* An open filter is left out, in the state from which it would pass the signal unchanged. */
        for (int c = 0; c < channels; c++) {
            filter->band[c] = 0;
            filter->low[c] = filter->is_high_pass ? 0 : samples[c];
        }
        return;
    }
    for (int c = 0; c < channels; c++) {
        const double high = (samples[c] - (sqrt(2) + g) * filter->band[c] - filter->low[c]) / (1 + g * (g + sqrt(2)));
        const double band = filter->band[c] + g * high, low = filter->low[c] + g * band;
        filter->band[c] = band + g * high;
        filter->low[c] = low + g * band;
        samples[c] = filter->is_high_pass ? high : low;
    }
}

/* Between the two nearest speakers, at constant power. */
static void pan_round(int speakers, double degrees, double *gains) {
    static const struct {
        int channel;
        double degrees;
    } rings[2][8] = {{{2, 0}, {1, 30}, {5, 110}, {4, 250}, {0, 330}, {2, 360}},
                     {{2, 0}, {1, 30}, {7, 90}, {5, 150}, {4, 210}, {6, 270}, {0, 330}, {2, 360}}};
    const int ring = speakers == 8;
    int next = 1;
    while (rings[ring][next].degrees < degrees)
        next++;
    const double before = sin((rings[ring][next].degrees - degrees) * HALF_TURN / 180);
    const double after = sin((degrees - rings[ring][next - 1].degrees) * HALF_TURN / 180);
    gains[rings[ring][next - 1].channel] = before / hypot(before, after);
    gains[rings[ring][next].channel] = after / hypot(before, after);
}

void reference_place(reference_voice *voice, int speakers, double x, double z, double speed_away, int frames) {
    const double distance = hypot(x, z);
    const double spread = distance < voice->spread_distance ? 1 - distance / voice->spread_distance : 0;
    const double side = speakers == 1 ? 0 : x / distance * (1 - spread);
    double gains[MOST_CHANNELS] = {0};
    if (speakers > 2) {
        pan_round(speakers, fmod(atan2(x, -z) * 180 / HALF_TURN + 360, 360), gains);
        for (int c = 0; c < speakers; c++)
            gains[c] = c == 3 ? 0 : sqrt((1 - spread) * gains[c] * gains[c] + spread / (speakers - 1));
    } else {
        gains[0] = sqrt((1 - side) / 2);
        gains[1] = sqrt((1 + side) / 2);
    }
    for (int c = 0; c < speakers; c++)
        reference_aim(&voice->pans[c], gains[c], frames);
    reference_aim(&voice->width, 1 - pow(fmax(1 - 2 * spread, 0), 2), frames);
    reference_aim(&voice->distance_gain, 1 / fmax(distance, 1), frames);
    reference_aim(&voice->doppler, SPEED_OF_SOUND / (SPEED_OF_SOUND + speed_away), frames);
}

/* Lagrange's polynomial through the nearest frames, as they are heard round the loop. */
static void interpolate(const reference_voice *voice, double *samples) {
    const reference_file *file = voice->file;
    const int first = (int)floor(voice->position) - POINTS / 2 + 1;
    for (int point = 0; point < POINTS; point++) {
        int frame = first + point;
        double above = 1, below = 1;
        for (int other = 0; other < POINTS; other++) {
            above *= other == point ? 1 : voice->position - (first + other);
            below *= other == point ? 1 : point - other;
        }
        for (int pass = 1; voice->loops && pass != voice->passes && frame >= file->loop_end_frame; pass++)
            frame -= file->loop_end_frame - file->loop_start_frame;
        for (int c = 0; frame >= 0 && frame < file->frames && c < file->channels; c++)
            samples[c] += above / below * file->samples[frame * file->channels + c] / 32768;
    }
}

/* A sound with no place keeps its speakers, or is folded down as ITU-R BS.775 says. */
static void spread_channels(const double *in, int channels, int speakers, double *out) {
    if (channels == 6 && speakers >= 6) {
        memcpy(out, in, 6 * sizeof *in);
        return;
    }
    for (int side = 0; side < 2; side++) {
        const double folded = channels == 6 ? in[side] + (in[2] + in[4 + side]) * sqrt(0.5) : in[side % channels];
        out[side % speakers] += speakers == 1 ? folded / 2 : folded;
    }
}

/* 1 at the left and -1 at the right, for a file or an output. */
static double side_of(int channel, int channels) {
    return channels == 1 || channel == 2 || channel == 3 ? 0 : channel % 2 ? -1 : 1;
}

void reference_render(reference_voice *voice, int speakers, double *dry, double *sent) {
    const double gain = advance(&voice->gain) * advance(&voice->distance_gain), send = advance(&voice->send);
    const double pitch = advance(&voice->pitch) * advance(&voice->doppler);
    const double next_pitch = voice->pitch.value * voice->doppler.value;
    const double sides[] = {1 - advance(&voice->left_cut), 1 - advance(&voice->right_cut)};
    if (voice->is_paused && !voice->fade.frames) {
        voice->position = voice->paused_position;
        return;
    }
    const double fade = advance(&voice->fade);
    double in[MOST_CHANNELS] = {0}, out[MOST_CHANNELS] = {0};
    interpolate(voice, in);
    voice->position += (pitch + next_pitch) / 2 * voice->file->rate_hz / voice->rate_hz;

    int channels = voice->file->channels;
    if (voice->is_placed) {
        double mean = 0, difference = 0;
        for (int c = 0; c < channels; c++) {
            mean += in[c] / channels;
            difference += side_of(c, channels) * in[c] / channels;
        }
        in[0] = mean;
        in[1] = difference;
        channels = 2;
    }
    reference_run_filter(&voice->low_pass, voice->rate_hz, in, channels);
    reference_run_filter(&voice->high_pass, voice->rate_hz, in, channels);
    if (!voice->is_placed)
        spread_channels(in, channels, speakers, out);
    for (int c = 0; speakers > 1 && c < speakers; c++)
        out[c] *= c == 2 || c == 3 ? 1 : sides[c % 2];
    const double width = advance(&voice->width);
    for (int c = 0; c < speakers; c++) {
        const double placed = in[0] + width * side_of(c, speakers) * in[1];
        const double sample = (voice->is_placed ? placed * advance(&voice->pans[c]) : out[c]) * gain * fade;
        dry[c] += sample;
        sent[c] += sample * send;
    }
}
