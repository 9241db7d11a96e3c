#include "dsp/effects/head.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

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

void tocsin_head_plane_gains(const tocsin_head *head, const float gains[TOCSIN_AMBISONIC_CHANNELS],
                             float plane_gains[TOCSIN_FIELD_PLANES]) {
    float details[2 * TOCSIN_DETAIL_PLANES] = {0};
    for (size_t c = 0; c < TOCSIN_HIGHER_ORDER_CHANNELS; c++)
        for (size_t i = 0; i < TOCSIN_COUNT(details); i++)
            details[i] += head->details[c][i] * gains[TOCSIN_FIRST_ORDER_CHANNELS + c];
    memcpy(plane_gains + TOCSIN_FIELD_FIRST_ORDER, gains, TOCSIN_FIRST_ORDER_CHANNELS * sizeof *gains);
    memcpy(plane_gains + TOCSIN_FIELD_DIFFERENCE, gains, TOCSIN_FIRST_ORDER_CHANNELS * sizeof *gains);
    memcpy(plane_gains + TOCSIN_FIELD_LEFT_DETAIL, details, sizeof details / 2);
    memcpy(plane_gains + TOCSIN_FIELD_RIGHT_DETAIL, details + TOCSIN_DETAIL_PLANES, sizeof details / 2);
}
