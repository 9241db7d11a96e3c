/* One stream of a movie's file, and its decoder. The pictures and the sound have one each, at their own places in the
 * file, so that no packets queue up however the two are interleaved. */
#ifndef TOCSIN_MOVIE_DEMUXER_H
#define TOCSIN_MOVIE_DEMUXER_H

#include "movie/container.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#define TOCSIN_MAX_PICTURE_SIDE 4096
/* A timestamp that leaps further than this is damage, and would hold a game up for as long as it liked. */
#define TOCSIN_MAX_GAP_SECONDS 60

typedef struct tocsin_demuxer {
    tocsin_reader *reader; /* borrowed */
    uint64_t offset;
    AVIOContext *io;
    AVFormatContext *format;
    AVStream *stream; /* NULL if the file has none of the type */
    AVCodecContext *decoder;
    AVPacket *packet; /* the stream's next, while `has_packet` */
    bool has_packet;
    int ending; /* FFmpeg's code for why no more will come, or 0 */
} tocsin_demuxer;

/* Finds the first stream of a type. `demuxer` starts as zeroes, must not move, and is closed whatever this returns. */
tocsin_result tocsin_demuxer_open(tocsin_demuxer *demuxer, tocsin_reader *reader, const tocsin_container *container,
                                  enum AVMediaType type, tocsin_failure *failure);
void tocsin_demuxer_close(tocsin_demuxer *demuxer);

/* Opens the stream's decoder, if it is on the whitelist. */
tocsin_result tocsin_demuxer_open_decoder(tocsin_demuxer *demuxer, tocsin_failure *failure);

/* Makes `packet` the stream's next, unless it already is. False at the end, or after passing over `most_bytes` of
 * other streams. */
bool tocsin_demuxer_peek(tocsin_demuxer *demuxer, int64_t most_bytes);

/* The packet's time in the file, or `otherwise` if it has none. */
double tocsin_demuxer_seconds(const tocsin_demuxer *demuxer, double otherwise);

/* Hands the packet to the decoder, unless it is empty. Returns FFmpeg's code. */
int tocsin_demuxer_send(tocsin_demuxer *demuxer);

/* Fills `failure` with `what` and the cause: the reader's if it has failed, and otherwise that of FFmpeg's code. */
tocsin_result tocsin_demuxer_fail(const tocsin_demuxer *demuxer, int code, const char *what, tocsin_failure *failure);

#endif
