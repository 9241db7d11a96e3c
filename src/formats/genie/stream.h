/* Reads a raw deflate stream in order, through a small window, so that memory does not depend on what it inflates to.
 * The first failure sticks: every later read gives zeroes, and a loop need only test `failed`. */
#ifndef TOCSIN_FORMATS_GENIE_STREAM_H
#define TOCSIN_FORMATS_GENIE_STREAM_H

#include "files/files.h"

#define TOCSIN_GENIE_MOST_RECORD_BYTES 1024

typedef struct tocsin_genie_stream {
    const uint8_t *next, *end;
    uint64_t end_offset; /* of `end`, in the inflated data */
    const char *section; /* what is being read, for messages */
    bool failed;
    tocsin_failure *failure;
    struct tocsin_genie_inflater *inflater;
} tocsin_genie_stream;

/* `packed` must outlast the stream. Close it only if this returns true. */
bool tocsin_genie_open(tocsin_genie_stream *stream, const tocsin_context *context, tocsin_reader *packed,
                       tocsin_failure *failure);
void tocsin_genie_close(tocsin_genie_stream *stream);

void tocsin_genie_refill(tocsin_genie_stream *stream, size_t wanted_bytes);

/* The next bytes, at most TOCSIN_GENIE_MOST_RECORD_BYTES. They last until the next read. */
static inline const uint8_t *tocsin_genie_take(tocsin_genie_stream *stream, size_t bytes) {
    if ((size_t)(stream->end - stream->next) < bytes)
        tocsin_genie_refill(stream, bytes);
    stream->next += bytes;
    return stream->next - bytes;
}

void tocsin_genie_skip(tocsin_genie_stream *stream, uint64_t bytes);

/* Inflates the rest, to learn whether the file is whole. */
void tocsin_genie_finish(tocsin_genie_stream *stream);

/* Fails at the place that is `back_bytes` before the next read. */
void tocsin_genie_refuse(tocsin_genie_stream *stream, tocsin_result result, size_t back_bytes, const char *format, ...)
    TOCSIN_PRINTF(4);

#endif
