#include "engine/space/panning.h"

void tocsin_share_with_ears(float width, float gains[TOCSIN_MAX_BUS_CHANNELS]) {
    const float ears = gains[0] * gains[0] + gains[1] * gains[1], field = tocsin_ambisonic_power(gains + 2);
    const float ear_scale = ears > 0 ? width / sqrtf(ears) : 0;
    const float field_scale = field > 0 && width < 1 ? (1 - width) / sqrtf(field) : 0;
    for (size_t channel = 0; channel < TOCSIN_MAX_BUS_CHANNELS; channel++)
        gains[channel] *= channel < 2 ? ear_scale : field_scale;
}

void tocsin_pan_blended(uint32_t channels, const tocsin_properties *properties, const tocsin_shared_path *paths,
                        size_t count, float *gains) {
    const uint32_t speakers = channels == TOCSIN_MAX_BUS_CHANNELS ? 2 : channels;
    float sums[TOCSIN_MAX_BUS_CHANNELS] = {0}, width = 0;
    for (size_t i = 0; i < count; i++) {
        tocsin_pan(channels, properties, &paths[i].path, gains);
        width += paths[i].share * tocsin_width_at(paths[i].path.spread);
        /* Speakers add by power. An ambisonic gain has a sign, so those add as they are. */
        for (uint32_t channel = 0; channel < channels; channel++)
            sums[channel] += paths[i].share * gains[channel] * (channel < speakers ? gains[channel] : 1);
    }
    for (uint32_t channel = 0; channel < channels; channel++)
        gains[channel] = channel < speakers ? sqrtf(sums[channel]) : sums[channel];
    if (speakers < channels)
        tocsin_share_with_ears(width, gains);
}
