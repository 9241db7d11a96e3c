#include "mixer/layout.h"

#include "dsp/effects/head.h"

#include <math.h>

/* The first eight are in the order of 7.1. */
enum speaker {
    LEFT,
    RIGHT,
    CENTRE = TOCSIN_CENTRE_CHANNEL,
    LFE = TOCSIN_LFE_CHANNEL,
    BACK_LEFT,
    BACK_RIGHT,
    SIDE_LEFT,
    SIDE_RIGHT,
    BACK_CENTRE,
    MONO
};

static const uint8_t file_speakers[TOCSIN_MAX_SPEAKERS][TOCSIN_MAX_SPEAKERS] = {
    {MONO},
    {LEFT, RIGHT},
    {LEFT, RIGHT, CENTRE},
    {LEFT, RIGHT, BACK_LEFT, BACK_RIGHT},
    {LEFT, RIGHT, CENTRE, BACK_LEFT, BACK_RIGHT},
    {LEFT, RIGHT, CENTRE, LFE, BACK_LEFT, BACK_RIGHT},
    {LEFT, RIGHT, CENTRE, LFE, BACK_CENTRE, SIDE_LEFT, SIDE_RIGHT},
    {LEFT, RIGHT, CENTRE, LFE, BACK_LEFT, BACK_RIGHT, SIDE_LEFT, SIDE_RIGHT},
};

#define HALF_POWER 0.70710678F

uint32_t tocsin_output_speakers(tocsin_output output) {
    return output == TOCSIN_OUTPUT_MONO ? 1 : output == TOCSIN_OUTPUT_5_1 ? 6 : output == TOCSIN_OUTPUT_7_1 ? 8 : 2;
}

static float side_of(uint32_t speaker) {
    return speaker == CENTRE || speaker == LFE || speaker > SIDE_RIGHT ? 0.0F : speaker % 2 == LEFT ? 1.0F : -1.0F;
}

float tocsin_file_side(uint32_t channels, uint32_t channel) {
    return side_of(file_speakers[channels - 1][channel]);
}

float tocsin_bus_side(uint32_t channels, uint32_t channel) {
    return channels == 1 || (channels > TOCSIN_MAX_SPEAKERS && channel > RIGHT) ? 0 : side_of(channel);
}

/* Folding down follows ITU-R BS.775: the centre and the surrounds at half power, and no LFE. */
static void add_speaker(enum speaker speaker, float gain, uint32_t speakers, float *gains) {
    if (speaker == MONO) {
        add_speaker(LEFT, gain, speakers, gains);
        add_speaker(RIGHT, gain, speakers, gains);
    } else if (speaker == BACK_CENTRE) {
        add_speaker(BACK_LEFT, gain * HALF_POWER, speakers, gains);
        add_speaker(BACK_RIGHT, gain * HALF_POWER, speakers, gains);
    } else if (speakers == 1 && speaker <= RIGHT) {
        gains[0] += gain / 2;
    } else if ((uint32_t)speaker < speakers) {
        gains[speaker] += gain;
    } else if (speaker >= SIDE_LEFT) {
        add_speaker(speaker == SIDE_LEFT ? BACK_LEFT : BACK_RIGHT, gain, speakers, gains);
    } else if (speaker != LFE) {
        add_speaker(speaker == CENTRE ? MONO : speaker == BACK_LEFT ? LEFT : RIGHT, gain * HALF_POWER, speakers, gains);
    }
}

static float balance_gain(float balance, uint32_t speaker, uint32_t speakers) {
    if (speakers == 1 || speaker == CENTRE || speaker == LFE)
        return 1;
    const float gain = speaker % 2 == LEFT ? 1 - balance : 1 + balance;
    return gain < 1 ? gain : 1;
}

uint32_t tocsin_map_channels(uint32_t channels, uint32_t speakers, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]) {
    uint32_t count = 0;
    for (uint32_t from = 0; from < channels; from++) {
        float gains[TOCSIN_MAX_SPEAKERS] = {0};
        add_speaker((enum speaker)file_speakers[channels - 1][from], 1, speakers, gains);
        for (uint32_t to = 0; to < speakers; to++)
            if (gains[to] != 0)
                mappings[count++] = (tocsin_mapping){(uint8_t)from, (uint8_t)to, gains[to]};
    }
    return count;
}

/* A mono file plays at its own level on each of two speakers, so on one it needs twice the power to be as loud. */
static uint32_t add_centre_and_lfe(uint32_t channels, tocsin_shares shares, tocsin_mapping *mappings) {
    uint32_t count = 2;
    mappings[LEFT].gain *= sqrtf(1 - shares.centre);
    mappings[RIGHT].gain *= sqrtf(1 - shares.centre);
    for (uint32_t from = 0; from < (channels == 1 ? 1 : 2); from++) {
        mappings[count++] = (tocsin_mapping){(uint8_t)from, CENTRE, sqrtf(2 * shares.centre) / (float)channels};
        mappings[count++] = (tocsin_mapping){(uint8_t)from, LFE, shares.lfe / (float)channels};
    }
    return count;
}

/* Undoes the balance, and narrows a stereo file, until all is between the two speakers. */
static uint32_t add_phantom_centre(uint32_t channels, float share, tocsin_mapping *mappings) {
    uint32_t count = 2;
    for (uint8_t side = 0; side < 2; side++) {
        const float gain = sqrtf((1 - share) * mappings[side].gain * mappings[side].gain + share);
        mappings[side].gain = channels == 2 ? gain * (1 - share / 2) : gain;
        if (channels == 2)
            mappings[count++] = (tocsin_mapping){(uint8_t)!side, side, gain * share / 2};
    }
    return count;
}

uint32_t tocsin_route_channels(uint32_t channels, uint32_t speakers, float balance, tocsin_shares shares,
                               uint32_t old_count, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]) {
    const uint32_t count = tocsin_map_channels(channels, speakers, mappings);
    for (uint32_t i = 0; i < count; i++)
        mappings[i].gain *= balance_gain(balance, mappings[i].to, speakers);
    const bool is_routed = shares.centre != 0 || (shares.lfe != 0 && speakers > 2) || old_count > count;
    if (!is_routed || channels > 2 || speakers == 1)
        return count;
    return speakers > 2 ? add_centre_and_lfe(channels, shares, mappings)
                        : add_phantom_centre(channels, shares.centre, mappings);
}

/* ---- Beds ---- */

/* Stereo is two cardioids, to the left and to the right, and mono is their mean. A ring of four or of six speakers has
 * 1 + √2 cos(angle) for each, which gathers the most power towards a source, and keeps it the same all round. */
static const float bed_to_mono[][TOCSIN_BED_CHANNELS] = {{0.5F}};
static const float bed_to_stereo[][TOCSIN_BED_CHANNELS] = {{0.5F, 0.5F}, {0.5F, -0.5F}};
#define OF_FOUR 0.35355339F
static const float bed_to_5_1[][TOCSIN_BED_CHANNELS] = {[LEFT] = {OF_FOUR, OF_FOUR, 0, OF_FOUR},
                                                        [RIGHT] = {OF_FOUR, -OF_FOUR, 0, OF_FOUR},
                                                        [BACK_LEFT] = {OF_FOUR, OF_FOUR, 0, -OF_FOUR},
                                                        [BACK_RIGHT] = {OF_FOUR, -OF_FOUR, 0, -OF_FOUR}};
#define OF_SIX 0.28867513F
#define AT_SIDE 0.40824829F
static const float bed_to_7_1[][TOCSIN_BED_CHANNELS] = {[LEFT] = {OF_SIX, AT_SIDE / 2, 0, OF_FOUR},
                                                        [RIGHT] = {OF_SIX, -AT_SIDE / 2, 0, OF_FOUR},
                                                        [BACK_LEFT] = {OF_SIX, AT_SIDE / 2, 0, -OF_FOUR},
                                                        [BACK_RIGHT] = {OF_SIX, -AT_SIDE / 2, 0, -OF_FOUR},
                                                        [SIDE_LEFT] = {OF_SIX, AT_SIDE},
                                                        [SIDE_RIGHT] = {OF_SIX, -AT_SIDE}};

/* The field's first order is N3D, and the right ear's is kept as a difference from the left's. */
static uint32_t map_bed_to_field(float balance, tocsin_mapping *mappings) {
    const float left = balance_gain(balance, LEFT, 2), right = balance_gain(balance, RIGHT, 2);
    uint32_t count = 0;
    for (uint8_t from = 0; from < TOCSIN_BED_CHANNELS; from++) {
        const float gain = from ? sqrtf(3) : 1;
        const uint8_t to = (uint8_t)(TOCSIN_FIELD_CHANNEL + from);
        mappings[count++] = (tocsin_mapping){from, to, gain * left};
        mappings[count++] = (tocsin_mapping){from, (uint8_t)(to + TOCSIN_FIELD_DIFFERENCE), gain * (right - left)};
    }
    return count;
}

uint32_t tocsin_map_bed(tocsin_output output, float balance, tocsin_mapping mappings[TOCSIN_MAX_BUS_CHANNELS]) {
    if (output == TOCSIN_OUTPUT_HEADPHONES)
        return map_bed_to_field(balance, mappings);
    const uint32_t speakers = tocsin_output_speakers(output);
    const float(*gains)[TOCSIN_BED_CHANNELS] = speakers == 1   ? bed_to_mono
                                               : speakers == 2 ? bed_to_stereo
                                               : speakers == 6 ? bed_to_5_1
                                                               : bed_to_7_1;
    uint32_t count = 0;
    for (uint8_t from = 0; from < TOCSIN_BED_CHANNELS; from++)
        for (uint32_t to = 0; to < speakers; to++)
            if (gains[to][from] != 0)
                mappings[count++] =
                    (tocsin_mapping){from, (uint8_t)to, gains[to][from] * balance_gain(balance, to, speakers)};
    return count;
}
