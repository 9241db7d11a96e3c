/* The channels of the buses, and how the channels of a file map onto them. */
#ifndef TOCSIN_MIXER_LAYOUT_H
#define TOCSIN_MIXER_LAYOUT_H

#include "tocsin/engine.h"

#define TOCSIN_MAX_SPEAKERS 8
/* For headphones a bus has left and right, for what has no position, and then the planes of a head's field, which begin
 * with first-order ambisonics. A pan has as many gains, but those after left and right are third-order ambisonics, and
 * reach the field through mixer/ears.h. */
#define TOCSIN_MAX_BUS_CHANNELS 18
#define TOCSIN_FIELD_CHANNEL 2
#define TOCSIN_CENTRE_CHANNEL 2
#define TOCSIN_LFE_CHANNEL 3
/* Of first-order ambisonics: W, Y, Z and X. */
#define TOCSIN_BED_CHANNELS 4

uint32_t tocsin_output_speakers(tocsin_output output);

static inline uint32_t tocsin_output_bus_channels(tocsin_output output) {
    return output == TOCSIN_OUTPUT_HEADPHONES ? TOCSIN_MAX_BUS_CHANNELS : tocsin_output_speakers(output);
}

/* For a channel of a file, or of a bus, that has so many: 1 at the left, -1 at the right, and otherwise 0. */
float tocsin_file_side(uint32_t channels, uint32_t channel);
float tocsin_bus_side(uint32_t channels, uint32_t channel);

typedef struct tocsin_mapping {
    uint8_t from, to;
    float gain;
} tocsin_mapping;

/* Maps `channels`, laid out as codec/decoder.h says, onto 1, 2, 6 or 8 speakers, in order of `from`. Returns how many
 * mappings there are. */
uint32_t tocsin_map_channels(uint32_t channels, uint32_t speakers, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]);

/* What a sound gives to the two speakers that panning alone does not favour. */
typedef struct tocsin_shares {
    float centre; /* the share of its power that is moved to the centre */
    float lfe;    /* the gain at which it is added to the LFE */
} tocsin_shares;

/* As tocsin_map_channels, under a balance from -1 to 1, which turns down the speakers on the other side. A mono or
 * stereo file's mappings for its shares come last. They are left out while both are 0, unless they were among the
 * `old_count` that the voice had. */
uint32_t tocsin_route_channels(uint32_t channels, uint32_t speakers, float balance, tocsin_shares shares,
                               uint32_t old_count, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]);

/* Decodes AmbiX for an output, under a balance, in order of `from`. Returns how many mappings there are. */
uint32_t tocsin_map_bed(tocsin_output output, float balance, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]);

#endif
