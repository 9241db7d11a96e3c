/* The beats and bars of a file whose tempo and metre may change. Any thread. */
#ifndef TOCSIN_MIXER_BEATS_H
#define TOCSIN_MIXER_BEATS_H

#include "mixer/sample_source.h"

/* A designer writes 7.385 for a bar that lies at 7.38462, so places that are this near count as one. */
#define TOCSIN_SAME_PLACE_SECONDS 0.001

/* A part of a file with one tempo and one metre. */
typedef struct tocsin_tempo {
    double frame;       /* of the extent, at which it begins */
    double beat_frames; /* from one beat to the next */
    double beats;       /* how far into a bar it begins */
    uint32_t bar;       /* that bar, from 0 */
    uint32_t beats_per_bar;
} tocsin_tempo;

/* The part that begins at `frame`, within `before`. Another metre begins a new bar. */
tocsin_tempo tocsin_tempo_after(const tocsin_tempo *before, double frame, double beat_frames, uint32_t beats_per_bar,
                                uint32_t rate_hz);

/* The part that a frame of the extent lies in, or else the first. There must be one. */
const tocsin_tempo *tocsin_tempo_at(const tocsin_tempo *tempos, size_t count, double frame);

/* How many beats a frame is past the start of the part's first bar. */
static inline double tocsin_tempo_beats_at(const tocsin_tempo *tempo, double frame) {
    return tempo->beats + (frame - tempo->frame) / tempo->beat_frames;
}

/* A beat as it comes round in some pass. */
typedef struct tocsin_beat_visit {
    double frame; /* unwrapped; INFINITY when no beat is left */
    int64_t pass;
    uint32_t bar, beat; /* both from 0 */
} tocsin_beat_visit;

typedef struct tocsin_beat_search {
    double from;     /* an unwrapped frame */
    bool only_bars;  /* the first beat of each */
    bool takes_edge; /* one on the exit, or on the end of the loop, counts, though it is the next one's to play */
    bool is_whole;   /* each is rounded to a frame */
} tocsin_beat_search;

/* The first beat at or after `from`. They run from the entry to the exit, and begin again with each pass. */
tocsin_beat_visit tocsin_beats_find(const tocsin_sample_source *source, tocsin_beat_search search);

/* The first of `first`, `first + step` and so on that is at or after `from`: how many steps it is along. */
double tocsin_beats_count_to(double first, double step, double from, bool is_whole);

#endif
