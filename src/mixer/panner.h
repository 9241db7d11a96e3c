/* Adds one signal to the channels of a bus, under gains that glide. They are a function of the absolute frame, so no
 * block size can change the samples. For the mixer. */
#ifndef TOCSIN_MIXER_PANNER_H
#define TOCSIN_MIXER_PANNER_H

#include "mixer/ears.h"

/* All zeroes is silent. */
typedef struct tocsin_panner {
    int64_t start_frame, end_frame;
    bool sounds; /* some of `to` is not 0 */
    float from[TOCSIN_MAX_BUS_CHANNELS], to[TOCSIN_MAX_BUS_CHANNELS];
    /* On headphones. */
    float from_delay_frames;
    int64_t past_end_frame;
    float past[TOCSIN_MOST_EAR_PAST_FRAMES];
} tocsin_panner;

/* A further gain, which is a line as in a tocsin_tap. */
typedef struct tocsin_level_line {
    float gain, slope;
    uint32_t first;
} tocsin_level_line;

bool tocsin_panner_has(const tocsin_mixer *mixer, const tocsin_panner *panner, const float *gains);
/* Heads for a gain for each channel, or with NULL for silence, from wherever it is at the mixer's present frame. */
void tocsin_panner_aim(const tocsin_mixer *mixer, tocsin_panner *panner, const float *gains, int64_t frames);

/* Whether it adds nothing from `frame` on. */
static inline bool tocsin_panner_is_silent(const tocsin_panner *panner, int64_t frame) {
    return !panner->sounds && panner->end_frame <= frame;
}

/* How many of so many frames it adds to, if it is not silent at the first. */
static inline int64_t tocsin_panner_frames(const tocsin_panner *panner, int64_t first_frame, int64_t frames) {
    return panner->sounds || first_frame + frames <= panner->end_frame ? frames : panner->end_frame - first_frame;
}

/* `out` is where `first_frame` lies in the bus's first plane. `level` may be NULL. It is not for the caller to apply,
 * since on headphones it must come after the delay: or else the farther ear's fade would be cut short. */
void tocsin_panner_add(tocsin_mixer *mixer, tocsin_panner *panner, const float *in, const tocsin_level_line *level,
                       float scale, float *out, int64_t first_frame, int64_t frames);

#endif
