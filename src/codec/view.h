/* The bytes that a codec's library is shown: a plain file of its format, cut out of whatever holds it. */
#ifndef TOCSIN_CODEC_VIEW_H
#define TOCSIN_CODEC_VIEW_H

#include "codec/riff.h"

/* One of the runs of the reader's bytes that a view joins up. */
typedef struct tocsin_view_piece {
    uint64_t offset;
    uint64_t total_bytes; /* of this piece and those before it */
} tocsin_view_piece;

/* First `head`, then the reader's bytes from `start` to `end` or only the `pieces` of them, then zeros. */
typedef struct tocsin_view {
    tocsin_reader *reader;
    uint8_t head[TOCSIN_WAV_HEAD_BYTES];
    size_t head_bytes;
    uint64_t start, end;
    const tocsin_view_piece *pieces;
    size_t piece_count;
    size_t zero_bytes;
    int64_t position;
} tocsin_view;

int64_t tocsin_view_bytes(const tocsin_view *view);

/* These are as POSIX's pread, read and lseek. */
int64_t tocsin_view_read_at(const tocsin_view *view, uint64_t position, void *data, size_t bytes);
int64_t tocsin_view_read(tocsin_view *view, void *data, size_t bytes);
int64_t tocsin_view_seek(tocsin_view *view, int64_t offset, int whence);

#endif
