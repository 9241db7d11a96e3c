/* A voice's two-pole Butterworth low-pass and high-pass, on one plane, in place. The samples do not depend on how the
 * frames are cut into calls. Nothing allocates or locks, and the struct may be copied. One thread at a time. */
#ifndef TOCSIN_DSP_EFFECTS_VOICE_FILTER_H
#define TOCSIN_DSP_EFFECTS_VOICE_FILTER_H

#include "dsp/effects/two_pole.h"

/* A low-pass is open from here up, or from 0.49 of the rate. */
#define TOCSIN_LOW_PASS_OPEN_HZ 20000.0F
/* A high-pass is open from here down. It is also the lowest low-pass. */
#define TOCSIN_HIGH_PASS_OPEN_HZ 10.0F

typedef struct tocsin_filter_section {
    bool running, open;  /* one that has just opened runs until it has faded out */
    uint32_t mix;        /* how far it has faded in, in groups */
    int32_t mix_change;  /* across the present group */
    float cutoff_hz;     /* as last asked for */
    float slope, wanted; /* the prewarped cut-off: now, and where it is gliding to */
    float step_ratio;    /* of the glide, which takes a step every `step_groups` */
    uint32_t step_groups, waiting_groups;
    tocsin_two_pole_memory memory;
    tocsin_group_filter group;
} tocsin_filter_section;

/* All zeroes is open. */
typedef struct tocsin_voice_filter {
    const tocsin_effect_loops *loops;
    float rate_hz;
    tocsin_filter_section low, high;
} tocsin_voice_filter;

/* Forgets the past, and has these cut-offs from the first sample. Get `loops` once, from tocsin_effect_loops_for. */
void tocsin_voice_filter_start(tocsin_voice_filter *filter, const tocsin_effect_loops *loops, uint32_t rate_hz,
                               float low_pass_hz, float high_pass_hz);

/* Glides to these cut-offs, over so many frames, but no faster than an octave in 200. NaN is open. */
void tocsin_voice_filter_set(tocsin_voice_filter *filter, float low_pass_hz, float high_pass_hz, uint32_t glide_frames);

/* The samples must be finite, and may be at any scale. Call with tocsin_denormals_off in force. */
void tocsin_voice_filter_process(tocsin_voice_filter *filter, float *samples, size_t frames);

/* Makes its past what it would be had all the samples so far been multiplied by `factor`. */
void tocsin_voice_filter_scale(tocsin_voice_filter *filter, float factor);

/* All that a running section holds besides the cut-off that it was asked for. */
typedef struct tocsin_section_checkpoint {
    bool running;
    uint32_t mix;
    float present_hz; /* while it glides; otherwise 0 */
    float step_ratio;
    uint32_t step_groups, waiting_groups;
    tocsin_two_pole_memory memory;
} tocsin_section_checkpoint;

typedef struct tocsin_filter_checkpoint {
    tocsin_section_checkpoint low, high;
} tocsin_filter_checkpoint;

/* In both, the samples times `scale` are at full scale, as a checkpoint is. The second takes a filter that has just
 * been started with the cut-offs that the first one's was asked for, at any rate. */
void tocsin_voice_filter_take_checkpoint(const tocsin_voice_filter *filter, float scale,
                                         tocsin_filter_checkpoint *point);
void tocsin_voice_filter_resume(tocsin_voice_filter *filter, float scale, const tocsin_filter_checkpoint *point);

/* While this holds, processing changes nothing and can be left out. */
static inline bool tocsin_voice_filter_is_open(const tocsin_voice_filter *filter) {
    return !filter->low.running && !filter->high.running;
}

static inline bool tocsin_voice_filter_is_gliding(const tocsin_voice_filter *filter) {
    return filter->low.slope != filter->low.wanted || filter->high.slope != filter->high.wanted;
}

#endif
