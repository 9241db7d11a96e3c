/* What a voice should sound like by the manual, worked out the slow and plain way: one frame at a time, in double
 * precision, and with none of the mixer's code. */
#ifndef TOCSIN_TESTS_RENDERER_H
#define TOCSIN_TESTS_RENDERER_H

#include <stdbool.h>
#include <stdint.h>

#define MOST_CHANNELS 8
#define OPEN_LOW_PASS_HZ 20000.0
#define OPEN_HIGH_PASS_HZ 10.0

/* Mono, stereo or 5.1. It must hold nothing above a twentieth of its rate, which a polynomial then interpolates. */
typedef struct reference_file {
    int rate_hz, channels, frames, loop_start_frame, loop_end_frame;
    const int16_t *samples; /* interleaved */
} reference_file;

/* A value that goes to `target` in a line. */
typedef struct reference_line {
    double value, target;
    int frames;
} reference_line;

typedef struct reference_filter {
    bool is_high_pass;
    reference_line octaves; /* the logarithm of the prewarped cut-off */
    double band[MOST_CHANNELS], low[MOST_CHANNELS];
} reference_filter;

typedef struct reference_voice {
    const reference_file *file;
    int rate_hz; /* of the output */
    bool loops, is_placed, is_paused;
    int passes; /* with `loops`; 0 for no end */
    double position, paused_position;
    reference_line left_cut, right_cut; /* what `pan` takes from each side */
    reference_line gain, pitch, fade, send;
    double spread_distance; /* the property */
    reference_line width;   /* the gain of the difference between the sides of its file */
    reference_line distance_gain, doppler, pans[MOST_CHANNELS];
    reference_filter low_pass, high_pass;
} reference_voice;

void reference_aim(reference_line *line, double target, int frames);

/* With 0 frames the filter starts afresh. Returns how long the glide will really take. */
int reference_aim_filter(reference_filter *filter, int rate_hz, double cutoff_hz, int frames);
/* Filters one frame in place. */
void reference_run_filter(reference_filter *filter, int rate_hz, double *samples, int channels);

/* For a listener at the origin who faces -z, and a source on the level plane. `speakers` is 1, 2, 6 or 8. */
void reference_place(reference_voice *voice, int speakers, double x, double z, double speed_away, int frames);

/* Adds the next frame to the speakers, and to those of its send. */
void reference_render(reference_voice *voice, int speakers, double *dry, double *sent);

#endif
