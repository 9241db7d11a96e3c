/* What a head makes of the gains of tocsin_pan_ambisonic: a delay between its ears, and a gain for each plane of the
 * field that is mixed for it. Any thread.
 *
 * With that delay taken out, what an ear hears changes slowly with direction, so eight planes describe it: first-order
 * ambisonics, and the four mixtures of the higher orders that tell most about that ear. */
#ifndef TOCSIN_DSP_EFFECTS_HEAD_H
#define TOCSIN_DSP_EFFECTS_HEAD_H

#include "dsp/effects/panning.h"
#include "dsp/kernels.h"

#define TOCSIN_FIRST_ORDER_CHANNELS 4
#define TOCSIN_HIGHER_ORDER_CHANNELS (TOCSIN_AMBISONIC_CHANNELS - TOCSIN_FIRST_ORDER_CHANNELS)
#define TOCSIN_DETAIL_PLANES 4
#define TOCSIN_EAR_PLANES (TOCSIN_FIRST_ORDER_CHANNELS + TOCSIN_DETAIL_PLANES)

/* Where each group of the field's planes begins. The right ear's first order is kept as a difference from the left's,
 * so that the first group is a whole field by itself: an effect can read it, and both ears hear what one adds to it. */
enum {
    TOCSIN_FIELD_FIRST_ORDER = 0, /* of each sound as the left ear's delay leaves it */
    TOCSIN_FIELD_LEFT_DETAIL = TOCSIN_FIRST_ORDER_CHANNELS,
    TOCSIN_FIELD_DIFFERENCE = TOCSIN_EAR_PLANES,
    TOCSIN_FIELD_RIGHT_DETAIL = TOCSIN_EAR_PLANES + TOCSIN_FIRST_ORDER_CHANNELS,
    TOCSIN_FIELD_PLANES = 2 * TOCSIN_EAR_PLANES,
};

#define TOCSIN_DELAY_TERMS 8

typedef struct tocsin_head {
    float most_delay_frames;                 /* a whole number: a millisecond, or just under */
    uint32_t latency_frames;                 /* of its filters */
    float delay_weights[TOCSIN_DELAY_TERMS]; /* in frames */
    /* What each higher channel gives to each plane of detail: the left ear's, then the right's. */
    float details[TOCSIN_HIGHER_ORDER_CHANNELS][2 * TOCSIN_DETAIL_PLANES];
} tocsin_head;

/* The functions of the gains' mean direction whose weighted sum is the delay. gains[0] must not be 0. */
void tocsin_head_delay_terms(const float gains[TOCSIN_FIRST_ORDER_CHANNELS], float terms[TOCSIN_DELAY_TERMS]);

/* How much later the right ear hears than the left. Scaling the gains does not change it, and a spread or a blend of
 * directions shortens it. gains[0] must not be 0. */
float tocsin_head_delay_frames(const tocsin_head *head, const float gains[TOCSIN_FIRST_ORDER_CHANNELS]);

/* From a tap for each ambisonic channel to one for each ear's planes of detail. The first order needs no change. `out`
 * is taken from the tap in the same place as the plane. */
void tocsin_head_find_details(const tocsin_head *head, const tocsin_tap taps[TOCSIN_AMBISONIC_CHANNELS],
                              tocsin_tap details[2][TOCSIN_DETAIL_PLANES]);

/* The same for steady gains, as a gain for each plane. Those of the difference are the first order's again. */
void tocsin_head_plane_gains(const tocsin_head *head, const float gains[TOCSIN_AMBISONIC_CHANNELS],
                             float plane_gains[TOCSIN_FIELD_PLANES]);

#endif
