/* What walls and rooms do to a voice. Its direct sound has a level and a low-pass of its own, which its sends do not
 * share; and the mean of its signals also goes through a wall, and to the reverb of its room. For the mixer. */
#ifndef TOCSIN_MIXER_VOICE_INDIRECT_H
#define TOCSIN_MIXER_VOICE_INDIRECT_H

#include "dsp/effects/voice_filter.h"
#include "mixer/pace.h"
#include "mixer/panner.h"

typedef struct tocsin_mixer_bus tocsin_mixer_bus;
typedef struct tocsin_voice tocsin_voice;

typedef struct tocsin_feed {
    tocsin_mixer_bus *bus; /* or NULL */
    tocsin_panner panner;
} tocsin_feed;

/* The game makes it all zeroes, and frees it when the voice has ended. */
typedef struct tocsin_indirect {
    float level, level_target; /* the voice's own before any pan: at its last tick, and at the next */
    bool has_level;            /* the voice has had a tick with it */
    float direct_low_pass_hz, wall_low_pass_hz;
    tocsin_pace pace;
    tocsin_feed feeds[2]; /* the present one, and one that fades out since the voice has changed rooms */
    tocsin_panner wall;
    tocsin_voice_filter wall_filter;
    tocsin_voice_filter direct_filters[]; /* one for each signal */
} tocsin_indirect;

/* Goes with a placement. Each gain multiplies the voice's own, after its bounds. */
typedef struct tocsin_indirect_aim {
    tocsin_indirect *indirect; /* the same until the voice ends */
    tocsin_mixer_bus *reverb;  /* or NULL */
    float direct_gain, direct_low_pass_hz, wall_low_pass_hz;
    float reverb_gains[TOCSIN_MAX_BUS_CHANNELS], wall_gains[TOCSIN_MAX_BUS_CHANNELS];
} tocsin_indirect_aim;

/* Takes all of an aim but `direct_gain`, which glides with the voice's other gains. */
void tocsin_voice_aim_indirect(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_indirect_aim *aim,
                               const tocsin_timebase *timebase, bool jumps);
/* For a voice that has just learnt how many signals it has. */
void tocsin_voice_start_indirect(const tocsin_mixer *mixer, tocsin_voice *voice);

/* Whether the two calls below would do nothing from `frame` on. */
bool tocsin_indirect_is_idle(const tocsin_indirect *indirect, int64_t frame);
/* Both take the mixer's `signals`, which times `scale` are at the scale of the voice's gains. */
void tocsin_voice_add_indirect(tocsin_mixer *mixer, const tocsin_voice *voice, float scale, int64_t first_frame,
                               int64_t frames);
void tocsin_voice_filter_direct(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frames);

#endif
