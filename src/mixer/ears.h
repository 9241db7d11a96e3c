/* Pans a signal for headphones: delays it for the farther ear, and adds it to the planes of the head's field. The
 * delay follows from the gains (dsp/effects/head.h), so a pan is a list of gains on every output. For the mixer. */
#ifndef TOCSIN_MIXER_EARS_H
#define TOCSIN_MIXER_EARS_H

#include "dsp/effects/head.h"
#include "dsp/effects/loops.h"
#include "dsp/kernels.h"
#include "mixer/layout.h"
#include "mixer/ramp.h"

/* How much of a signal's past the ears may need: for the longest delay, a head's latency and the interpolation. */
#define TOCSIN_EAR_PAST_FRAMES(rate_hz) ((rate_hz) / 750 + 2 * TOCSIN_DELAY_REACH + 2)
#define TOCSIN_MOST_EAR_PAST_FRAMES TOCSIN_EAR_PAST_FRAMES(192000)
/* The same in whole lines of the cache. */
#define TOCSIN_EAR_LINE_HEAD_FRAMES ((size_t)(TOCSIN_MOST_EAR_PAST_FRAMES + 15) / 16 * 16)

/* The gains of a pan that decide its delay: left, right and the first order. */
#define TOCSIN_DELAY_CHANNELS (TOCSIN_FIELD_CHANNEL + TOCSIN_FIRST_ORDER_CHANNELS)

typedef struct tocsin_mixer tocsin_mixer;

/* The delay of the right ear after the left, in frames; `otherwise` if the gains are silent. */
float tocsin_ears_delay(const tocsin_mixer *mixer, const float gains[TOCSIN_DELAY_CHANNELS], float otherwise);

/* What came before a stretch of a signal. The caller keeps both for it. */
typedef struct tocsin_ear_past {
    float *samples;     /* TOCSIN_EAR_PAST_FRAMES */
    int64_t *end_frame; /* the frame that they come before; 0 at first */
} tocsin_ear_past;

/* Returns a copy of the stretch with its past before it, which lasts until the next call, and moves the past on.
 * `fades_in` says that its gains rise from 0, so that after a gap it may be in mid-wave. */
const float *tocsin_ears_recall(tocsin_mixer *mixer, tocsin_ear_past past, const float *in, bool fades_in,
                                int64_t first_frame, int64_t frames);

/* A stretch as each ear hears it. */
typedef struct tocsin_ears {
    const float *left, *right;
} tocsin_ears;

typedef enum tocsin_ear_way {
    TOCSIN_THROUGH_FIELD,
    TOCSIN_STRAIGHT_TO_EARS, /* by the left and right planes: it waits for the field, so that the two do not cancel */
} tocsin_ear_way;

/* Takes what tocsin_ears_recall gave. Both ears hear a few frames late. The result lasts until the next call. */
tocsin_ears tocsin_ears_hear(tocsin_mixer *mixer, const float *recalled, tocsin_ear_way way, const tocsin_ramp *delay,
                             int64_t first_frame, int64_t frames);

/* Takes a tap for every channel of a pan, whose `out` is where the stretch lies in that plane of a bus. */
void tocsin_ears_add(const tocsin_mixer *mixer, tocsin_ears ears, tocsin_ear_way way, const tocsin_tap *taps,
                     uint32_t first, int64_t frames);

static inline bool tocsin_tap_sounds(tocsin_tap tap) {
    return tap.gain != 0 || tap.slope != 0;
}

#endif
