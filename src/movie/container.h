/* The containers on the whitelist. Going by their signatures keeps a mod's file from FFmpeg's hundreds of probes. */
#ifndef TOCSIN_MOVIE_CONTAINER_H
#define TOCSIN_MOVIE_CONTAINER_H

#include "files/files.h"

/* What a demuxer has seen of the pictures. */
typedef struct tocsin_progress {
    uint64_t last_offset; /* of the latest packet */
    int64_t packets, promised_packets;
} tocsin_progress;

typedef struct tocsin_container {
    const char *demuxer; /* FFmpeg's name */
    /* Whether the file stops short of its own end, which the demuxers do not tell from a normal one. */
    bool (*is_cut)(tocsin_reader *reader, const tocsin_progress *progress);
    bool starts_anywhere; /* a piece cut from a longer movie keeps the times that it had there */
    bool times_sound;     /* the others only count it, and FFmpeg counts Smacker's raw PCM wrongly */
    bool clips_packets;   /* FFmpeg hands over what there is of a packet that is cut, with no mark on it */
} tocsin_container;

/* NULL if it is none of them. */
const tocsin_container *tocsin_container_recognise(tocsin_reader *reader);

#endif
