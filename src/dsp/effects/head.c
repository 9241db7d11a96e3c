#include "dsp/effects/head.h"

#include "base/memory.h"

#include <math.h>

/* The way round a head grows ever faster towards the side, which takes the high powers. The last three terms are for
 * ears that are not in its middle. */
void tocsin_head_delay_terms(const float gains[TOCSIN_FIRST_ORDER_CHANNELS], float terms[TOCSIN_DELAY_TERMS]) {
    const float point = sqrtf(3) * gains[0];
    const float left = TOCSIN_CLAMP(gains[1] / point, -1.0F, 1.0F), up = TOCSIN_CLAMP(gains[2] / point, -1.0F, 1.0F),
                ahead = TOCSIN_CLAMP(gains[3] / point, -1.0F, 1.0F);
    const float square = left * left, fourth = square * square;
    terms[0] = 1;
    terms[1] = left;
    terms[2] = left * square;
    terms[3] = terms[2] * fourth;
    terms[4] = terms[3] * fourth * fourth * fourth * fourth;
    terms[5] = left * ahead;
    terms[6] = left * up;
    terms[7] = left * up * up;
}

float tocsin_head_delay_frames(const tocsin_head *head, const float gains[TOCSIN_FIRST_ORDER_CHANNELS]) {
    float terms[TOCSIN_DELAY_TERMS], frames = 0;
    tocsin_head_delay_terms(gains, terms);
    for (size_t i = 0; i < TOCSIN_DELAY_TERMS; i++)
        frames += head->delay_weights[i] * terms[i];
    return isnan(frames) ? 0 : TOCSIN_CLAMP(frames, -head->most_delay_frames, head->most_delay_frames);
}

void tocsin_head_find_details(const tocsin_head *head, const tocsin_tap taps[TOCSIN_AMBISONIC_CHANNELS],
                              tocsin_tap details[2][TOCSIN_DETAIL_PLANES]) {
    float gains[2 * TOCSIN_DETAIL_PLANES] = {0}, slopes[2 * TOCSIN_DETAIL_PLANES] = {0};
    for (size_t c = 0; c < TOCSIN_HIGHER_ORDER_CHANNELS; c++) {
        const tocsin_tap tap = taps[TOCSIN_FIRST_ORDER_CHANNELS + c];
        for (size_t i = 0; i < TOCSIN_COUNT(gains); i++) {
            gains[i] += head->details[c][i] * tap.gain;
            slopes[i] += head->details[c][i] * tap.slope;
        }
    }
    for (size_t ear = 0; ear < 2; ear++)
        for (size_t i = 0, at = ear * TOCSIN_DETAIL_PLANES; i < TOCSIN_DETAIL_PLANES; i++, at++)
            details[ear][i] =
                (tocsin_tap){taps[ear * TOCSIN_EAR_PLANES + TOCSIN_FIELD_LEFT_DETAIL + i].out, gains[at], slopes[at]};
}

void tocsin_head_plane_gains(const tocsin_head *head, const float gains[TOCSIN_AMBISONIC_CHANNELS],
                             float plane_gains[TOCSIN_FIELD_PLANES]) {
    tocsin_tap taps[TOCSIN_AMBISONIC_CHANNELS], details[2][TOCSIN_DETAIL_PLANES];
    for (size_t c = 0; c < TOCSIN_AMBISONIC_CHANNELS; c++)
        taps[c] = (tocsin_tap){.gain = gains[c]};
    tocsin_head_find_details(head, taps, details);
    for (size_t plane = 0; plane < TOCSIN_FIELD_PLANES; plane++) {
        const size_t own = plane % TOCSIN_EAR_PLANES;
        plane_gains[plane] = own < TOCSIN_FIRST_ORDER_CHANNELS
                                 ? gains[own]
                                 : details[plane / TOCSIN_EAR_PLANES][own - TOCSIN_FIRST_ORDER_CHANNELS].gain;
    }
}
