#include "mixer/layout.h"

/* The first eight are in the order of 7.1. */
enum speaker {
    LEFT,
    RIGHT,
    CENTRE,
    LFE,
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

float tocsin_balance_gain(float balance, uint32_t speaker, uint32_t speakers) {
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
