/* Measures a bus: its peak for a profiler, and its level for the parameters that follow it. */
#include "dsp/effects/panning.h"
#include "mixer/mixer.h"

#include <math.h>

/* On headphones, the first order is the whole of every sound. The planes after it only refine that. */
static uint32_t measured_channels(const tocsin_graph *graph) {
    return graph->binaural ? TOCSIN_FIELD_CHANNEL + TOCSIN_FIRST_ORDER_CHANNELS : graph->channels;
}

void tocsin_bus_meter(const tocsin_mixer *mixer, tocsin_mixer_bus *bus) {
    float peak = 0;
    for (size_t channel = 0; channel < measured_channels(mixer->graph); channel++) {
        const float own = mixer->kernels.peak(bus->samples + channel * TOCSIN_PLANE_FRAMES, mixer->block_frames);
        peak = own > peak ? own : peak;
    }
    float kept = TOCSIN_LOAD(&bus->peak);
    while (peak > kept && !TOCSIN_REPLACE(&bus->peak, &kept, peak)) {
    }
}

/* The power of all the speakers counts as that of two, so that a sound reads the same on every output. */
void tocsin_bus_measure(const tocsin_mixer *mixer, const tocsin_mixer_bus *bus, tocsin_level_meter *meter) {
    const uint32_t speakers = tocsin_output_speakers(mixer->graph->output);
    for (uint32_t channel = 0; channel < measured_channels(mixer->graph); channel++) {
        const float power = channel < speakers ? 1 : tocsin_first_order_power(channel - speakers);
        tocsin_level_meter_add(meter, mixer->rate_hz, bus->samples + (size_t)channel * TOCSIN_PLANE_FRAMES,
                               sqrtf(speakers == 1 ? power : power / 2), mixer->frame, (int64_t)mixer->block_frames);
    }
}
