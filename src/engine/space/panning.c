#include "engine/space/panning.h"

void tocsin_pan_blended(uint32_t channels, const tocsin_properties *properties, const tocsin_shared_path *paths,
                        size_t count, float *gains) {
    const bool is_ambisonic = channels == TOCSIN_MAX_BUS_CHANNELS;
    float sums[TOCSIN_MAX_BUS_CHANNELS] = {0};
    for (size_t i = 0; i < count; i++) {
        tocsin_pan(channels, properties, &paths[i].path, gains);
        /* Speakers add by power. An ambisonic gain has a sign, so those add as they are. */
        for (uint32_t channel = 0; channel < channels; channel++)
            sums[channel] += paths[i].share * gains[channel] * (is_ambisonic ? 1 : gains[channel]);
    }
    const float scale = is_ambisonic ? 1 / sqrtf(tocsin_ambisonic_power(sums + 2)) : 0;
    for (uint32_t channel = 0; channel < channels; channel++)
        gains[channel] = is_ambisonic ? sums[channel] * scale : sqrtf(sums[channel]);
}
