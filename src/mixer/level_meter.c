#include "mixer/level_meter.h"

#include "base/memory.h"

#include <math.h>

/* Samples count in these parts of full scale, up to 18 dB over it. */
#define PARTS 0x1p20F
#define MOST_PARTS (8 * PARTS)

static uint64_t energy_of(const float *samples, float gain, int64_t frames) {
    uint64_t energy = 0;
    for (int64_t i = 0; i < frames; i++) {
        const float size = fabsf(samples[i] * gain);
        const uint32_t parts = (uint32_t)(int32_t)(size < MOST_PARTS ? size : MOST_PARTS);
        energy += (uint64_t)parts * parts;
    }
    return energy;
}

void tocsin_level_meter_add(tocsin_level_meter *meter, uint32_t rate_hz, const float *samples, float gain,
                            int64_t first_frame, int64_t frames) {
    const int64_t hop_frames = tocsin_meter_hop_frames(rate_hz);
    for (int64_t hop = first_frame / hop_frames, done = 0; done < frames; hop++) {
        const int64_t count = TOCSIN_MIN(frames, (hop + 1) * hop_frames - first_frame) - done;
        const size_t at = (size_t)hop % TOCSIN_METER_HOPS;
        const uint64_t before = TOCSIN_LOAD(&meter->hops[at].number) == hop ? TOCSIN_LOAD(&meter->hops[at].energy) : 0;
        TOCSIN_STORE(&meter->hops[at].number, hop);
        TOCSIN_STORE(&meter->hops[at].energy, before + energy_of(samples + done, gain * PARTS, count));
        done += count;
    }
}

float tocsin_level_meter_power(const tocsin_level_meter *meter, uint32_t rate_hz, int64_t hop) {
    const size_t at = (size_t)hop % TOCSIN_METER_HOPS;
    /* In this order, the energy of a later hop that takes the place meanwhile is never taken for this one's. */
    const uint64_t energy = TOCSIN_LOAD(&meter->hops[at].energy);
    if (TOCSIN_LOAD(&meter->hops[at].number) != hop)
        return 0;
    return (float)energy / (PARTS * PARTS * (float)tocsin_meter_hop_frames(rate_hz));
}

void tocsin_level_meter_copy(tocsin_level_meter *copy, const tocsin_level_meter *meter, int64_t first_hop,
                             int64_t end_hop) {
    for (int64_t hop = first_hop; hop < end_hop; hop++) {
        const size_t at = (size_t)hop % TOCSIN_METER_HOPS;
        TOCSIN_STORE(&copy->hops[at].number, TOCSIN_LOAD(&meter->hops[at].number));
        TOCSIN_STORE(&copy->hops[at].energy, TOCSIN_LOAD(&meter->hops[at].energy));
    }
}
