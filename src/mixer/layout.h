/* The channels of the buses, and how the channels of a file map onto them. */
#ifndef TOCSIN_MIXER_LAYOUT_H
#define TOCSIN_MIXER_LAYOUT_H

#include "tocsin/engine.h"

#define TOCSIN_MAX_SPEAKERS 8
/* For headphones a bus has left and right, for what has no position, and then third-order ambisonics. */
#define TOCSIN_MAX_BUS_CHANNELS 18

uint32_t tocsin_output_speakers(tocsin_output output);

static inline uint32_t tocsin_output_bus_channels(tocsin_output output) {
    return output == TOCSIN_OUTPUT_HEADPHONES ? TOCSIN_MAX_BUS_CHANNELS : tocsin_output_speakers(output);
}

typedef struct tocsin_mapping {
    uint8_t from, to;
    float gain;
} tocsin_mapping;

/* Maps `channels`, laid out as codec/decoder.h says, onto 1, 2, 6 or 8 speakers, in order of `from`. Returns how many
 * mappings there are. */
uint32_t tocsin_map_channels(uint32_t channels, uint32_t speakers, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]);

/* What a balance from -1 to 1 leaves of one speaker: it turns down those on the other side. */
float tocsin_balance_gain(float balance, uint32_t speaker, uint32_t speakers);

#endif
