/* Keeps a bus's peak for a profiler. */
#include "mixer/mixer.h"

void tocsin_bus_meter(const tocsin_mixer *mixer, tocsin_mixer_bus *bus) {
    float peak = 0;
    for (size_t channel = 0; channel < mixer->graph->channels; channel++) {
        const float own = mixer->kernels.peak(bus->samples + channel * TOCSIN_PLANE_FRAMES, mixer->block_frames);
        peak = own > peak ? own : peak;
    }
    float kept = TOCSIN_LOAD(&bus->peak);
    while (peak > kept && !TOCSIN_REPLACE(&bus->peak, &kept, peak)) {
    }
}
