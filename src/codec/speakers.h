/* Puts a file's channels in one of the layouts of codec/decoder.h. */
#ifndef TOCSIN_CODEC_SPEAKERS_H
#define TOCSIN_CODEC_SPEAKERS_H

#include "tocsin/audio_file.h"

/* Decoded frames, where the library left them. One of the two pointers is set. */
typedef struct tocsin_block {
    size_t frames;
    const float *interleaved;
    float *const *planes;
} tocsin_block;

typedef struct tocsin_channel_route {
    uint8_t from, to;
    float gain;
} tocsin_channel_route;

typedef struct tocsin_speaker_map {
    uint32_t file_channels, channels;
    tocsin_channel_route routes[UINT8_MAX];
    size_t route_count;
} tocsin_speaker_map;

/* For 1 to 255 channels. `mask` is WAV's, with a bit for each speaker; with too few bits, the count alone decides. */
void tocsin_speaker_map_make(tocsin_speaker_map *map, uint32_t file_channels, uint32_t mask);

/* What a file says that its channels are. */
typedef enum tocsin_ambisonics {
    TOCSIN_AMBISONICS_NONE,
    TOCSIN_AMBISONICS_AMBIX, /* ACN and SN3D */
    TOCSIN_AMBISONICS_FUMA,  /* Furse-Malham */
} tocsin_ambisonics;

/* Maps a file's first order to the four channels of AmbiX. False, with nothing done, if it has no first order. */
bool tocsin_speaker_map_make_ambix(tocsin_speaker_map *map, uint32_t file_channels, tocsin_ambisonics kind);

/* As `stored_mask` in tocsin_audio_info. */
uint32_t tocsin_speaker_map_stored_mask(const tocsin_speaker_map *map);

/* A bit for each of the four planes of a read that could be played as AmbiX; or 0. An encoder may have given such a
 * file any mask of speakers, which spreads its channels out but keeps their order. */
uint32_t tocsin_bed_planes(const tocsin_audio_info *info);

/* Fills the planes from frame `at`. False if a sample was past 1024 or not a number, and so became silence. */
bool tocsin_speaker_map_apply(const tocsin_speaker_map *map, const tocsin_block *block, bool is_in_vorbis_order,
                              float *const *planes, size_t at);

#endif
