/* From a path to a gain for each channel of the buses. */
#ifndef TOCSIN_ENGINE_SPACE_PANNING_H
#define TOCSIN_ENGINE_SPACE_PANNING_H

#include "dsp/effects/panning.h"
#include "engine/space/paths.h"
#include "mixer/layout.h"

/* Of one of two speakers, for a sound that is from -1 to 1 towards it. */
static inline float tocsin_side_gain(tocsin_pan_law law, float towards) {
    if (law == TOCSIN_PAN_BALANCE)
        return TOCSIN_MIN(1 + towards, 1);
    if (law == TOCSIN_PAN_COMPENSATED)
        return sqrtf(1 + towards);
    return law == TOCSIN_PAN_LINEAR ? (1 + towards) / 2 : sqrtf((1 + towards) / 2);
}

/* The gain of a sound that is straight ahead, in each channel that it then has. */
static inline float tocsin_centre_gain(uint32_t channels, const tocsin_path *path) {
    return channels > 2 ? 1 : tocsin_side_gain(path->pan_law, 0);
}

/* How far a sound has opened out of its point, from 0 to 1: fully, from a spread of a half. As the gain of the
 * difference between unrelated channels, it makes them correlate by (1 - w²) / (1 + w²): under 0.3 from a quarter. */
static inline float tocsin_width_at(float spread) {
    const float part = TOCSIN_MIN(2 * spread, 1);
    return part * (2 - part);
}

/* For headphones: scales the left and right planes to a gain of `width` together, and the field to the rest. A head
 * colours a point, so what is wide goes straight to the ears instead. */
void tocsin_share_with_ears(float width, float gains[TOCSIN_MAX_BUS_CHANNELS]);

static inline void tocsin_pan(uint32_t channels, const tocsin_properties *properties, const tocsin_path *path,
                              float *gains) {
    const float across = path->direction.x * properties->pan_width;
    const float spread = path->spread;
    const float pan = channels == 1 ? 0 : TOCSIN_CLAMP(across, -1.0F, 1.0F) * (1 - spread);
    if (channels <= 2) {
        gains[0] = tocsin_side_gain(path->pan_law, -pan);
        gains[1] = tocsin_side_gain(path->pan_law, pan);
        return;
    }
    const tocsin_vec3 direction = {across, path->direction.y, path->direction.z};
    if (channels == TOCSIN_MAX_BUS_CHANNELS) {
        gains[0] = gains[1] = 0;
        tocsin_pan_ambisonic(direction, spread, gains + 2);
        if (spread > 0) {
            gains[0] = tocsin_side_gain(TOCSIN_PAN_POWER, -pan);
            gains[1] = tocsin_side_gain(TOCSIN_PAN_POWER, pan);
            tocsin_share_with_ears(tocsin_width_at(spread), gains);
        }
    } else {
        tocsin_pan_speakers(direction, spread, channels, gains);
    }
}

/* The same for a path that `is_blended`: the pan of each listener or doorway by its share, and as loud as any one of
 * them. */
void tocsin_pan_blended(uint32_t channels, const tocsin_properties *properties, const tocsin_shared_path *paths,
                        size_t count, float *gains);

#endif
