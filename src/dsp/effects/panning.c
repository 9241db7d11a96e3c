#include "dsp/effects/panning.h"

#include "base/memory.h"

#include <math.h>

/* What each order carries of a head's response to pink noise, once the delay between its ears is taken out. The first
 * is 0.83 for the built-in head, and 0.95 for a smooth one. */
static const float order_powers[] = {0.887F, 0.09F, 0.016F, 0.007F};

/* Makes the direction's length 1, and returns how much of a point the source is, from 0 to 1. */
static float focus_of(tocsin_vec3 *direction, float spread) {
    const double x = direction->x, y = direction->y, z = direction->z;
    const double square = x * x + y * y + z * z;
    if (!(square > 0 && isfinite(square))) {
        *direction = (tocsin_vec3){0, 0, -1};
        return 0;
    }
    const double scale = 1 / sqrt(square);
    *direction = (tocsin_vec3){(float)(x * scale), (float)(y * scale), (float)(z * scale)};
    return spread > 0 ? 1 - TOCSIN_MIN(spread, 1) : 1;
}

void tocsin_pan_ambisonic(tocsin_vec3 direction, float spread, float gains[TOCSIN_AMBISONIC_CHANNELS]) {
    const float focus = focus_of(&direction, spread);

    /* Blurring takes the higher orders first. What they carried is made up. */
    float w0 = 1;
    if (focus < 1) {
        const float f2 = focus * focus;
        w0 = 1 / sqrtf(order_powers[0] + f2 * (order_powers[1] + f2 * (order_powers[2] + f2 * order_powers[3])));
    }
    const float w1 = w0 * focus, w2 = w1 * focus, w3 = w2 * focus;

    /* Ambisonics has x ahead, y to the left and z up. */
    const float x = -direction.z, y = -direction.x, z = direction.y;
    const float xx = x * x, yy = y * y, zz = z * z;
    gains[0] = w0;
    gains[1] = w1 * sqrtf(3) * y;
    gains[2] = w1 * sqrtf(3) * z;
    gains[3] = w1 * sqrtf(3) * x;
    gains[4] = w2 * sqrtf(15) * x * y;
    gains[5] = w2 * sqrtf(15) * y * z;
    gains[6] = w2 * sqrtf(5.0F / 4) * (3 * zz - 1);
    gains[7] = w2 * sqrtf(15) * x * z;
    gains[8] = w2 * sqrtf(15.0F / 4) * (xx - yy);
    gains[9] = w3 * sqrtf(35.0F / 8) * y * (3 * xx - yy);
    gains[10] = w3 * sqrtf(105) * x * y * z;
    gains[11] = w3 * sqrtf(21.0F / 8) * y * (5 * zz - 1);
    gains[12] = w3 * sqrtf(7.0F / 4) * z * (5 * zz - 3);
    gains[13] = w3 * sqrtf(21.0F / 8) * x * (5 * zz - 1);
    gains[14] = w3 * sqrtf(105.0F / 4) * z * (xx - yy);
    gains[15] = w3 * sqrtf(35.0F / 8) * x * (xx - 3 * yy);
}

float tocsin_ambisonic_power(const float gains[TOCSIN_AMBISONIC_CHANNELS]) {
    float power = 0;
    for (size_t order = 0; order < TOCSIN_COUNT(order_powers); order++)
        for (size_t i = order * order; i < (order + 1) * (order + 1); i++)
            power += gains[i] * gains[i] * order_powers[order] / (float)(2 * order + 1);
    return power;
}

float tocsin_first_order_power(uint32_t channel) {
    return channel ? (1 - order_powers[0]) / 3 : order_powers[0];
}

typedef struct speaker {
    uint32_t channel;
    float right, ahead;
} speaker;

/* Clockwise from the centre: at 30 and 110 degrees to each side for 5.1, and at 30, 90 and 150 for 7.1. */
static const speaker ring_of_five[] = {{2, 0, 1},
                                       {1, 0.5F, 0.8660254F},
                                       {5, 0.9396926F, -0.3420201F},
                                       {4, -0.9396926F, -0.3420201F},
                                       {0, -0.5F, 0.8660254F}};
static const speaker ring_of_seven[] = {
    {2, 0, 1},  {1, 0.5F, 0.8660254F}, {7, 1, 0}, {5, 0.5F, -0.8660254F}, {4, -0.5F, -0.8660254F},
    {6, -1, 0}, {0, -0.5F, 0.8660254F}};

void tocsin_pan_speakers(tocsin_vec3 direction, float spread, uint32_t channels, float *gains) {
    const speaker *const ring = channels == 8 ? ring_of_seven : ring_of_five;
    const size_t count = channels == 8 ? TOCSIN_COUNT(ring_of_seven) : TOCSIN_COUNT(ring_of_five);
    const float focus = focus_of(&direction, spread);
    const float right = direction.x, ahead = -direction.z;

    /* The share of the power that goes to the two speakers on either side of the source. All share the rest. */
    const float aimed = focus * (1 - TOCSIN_MIN(direction.y * direction.y, 1));
    const float shared = (1 - aimed) / (float)count, even = sqrtf(shared);
    gains[3] = 0;
    for (size_t i = 0; i < count; i++)
        gains[ring[i].channel] = even;

    for (size_t i = 0; i < count; i++) {
        const speaker *const from = &ring[i], *const to = &ring[i + 1 < count ? i + 1 : 0];
        const float past = right * from->ahead - ahead * from->right, before = ahead * to->right - right * to->ahead;
        const float power = past * past + before * before;
        if (past >= 0 && before >= 0 && power > 0) {
            gains[from->channel] = sqrtf(shared + aimed * before * before / power);
            gains[to->channel] = sqrtf(shared + aimed * past * past / power);
            return;
        }
    }
}
