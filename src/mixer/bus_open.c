/* Clears a bus for the first that adds to it in a block, be that a voice or another bus. */
#include "mixer/mixer.h"

#include <string.h>

float *tocsin_bus_open(const tocsin_mixer *mixer, tocsin_mixer_bus *bus) {
    for (size_t channel = 0; !bus->sounding && channel < mixer->graph->channels; channel++)
        memset(bus->samples + channel * TOCSIN_PLANE_FRAMES, 0, mixer->block_frames * sizeof *bus->samples);
    bus->sounding = true;
    return bus->samples;
}
