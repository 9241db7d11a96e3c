#include "formats/genie/stream.h"

#ifdef TOCSIN_HAVE_ZLIB

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    INPUT_BYTES = 32 * 1024,
    WINDOW_BYTES = 192 * 1024,
    MOST_INFLATED_MEGABYTES = 256,
};

typedef struct tocsin_genie_inflater {
    tocsin_context context;
    z_stream zlib;
    int status;
    tocsin_reader *packed;
    uint8_t input[INPUT_BYTES], window[WINDOW_BYTES];
} inflater;

static void *allocate(void *context, unsigned count, unsigned item_bytes) {
    return tocsin_reallocate(context, NULL, count, item_bytes);
}

static void release(void *context, void *memory) {
    tocsin_free(context, memory);
}

bool tocsin_genie_open(tocsin_genie_stream *stream, const tocsin_context *context, tocsin_reader *packed,
                       tocsin_failure *failure) {
    inflater *state = tocsin_reallocate(context, NULL, 1, sizeof *state);
    if (state) {
        state->context = tocsin_context_copy(context);
        state->status = Z_OK;
        state->packed = packed;
        state->zlib = (z_stream){.zalloc = allocate, .zfree = release, .opaque = &state->context};
    }
    if (!state || inflateInit2(&state->zlib, -MAX_WBITS) != Z_OK) {
        tocsin_free(context, state);
        tocsin_failure_set(failure, TOCSIN_ERROR_MEMORY, "out of memory");
        return false;
    }
    *stream = (tocsin_genie_stream){state->window, state->window, 0, "header", false, failure, state};
    return true;
}

void tocsin_genie_close(tocsin_genie_stream *stream) {
    const tocsin_context context = stream->inflater->context;
    inflateEnd(&stream->inflater->zlib);
    tocsin_free(&context, stream->inflater);
}

void tocsin_genie_refuse(tocsin_genie_stream *stream, tocsin_result result, size_t back_bytes, const char *format,
                         ...) {
    if (stream->failed)
        return;
    char cause[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const uint64_t offset = stream->end_offset - (uint64_t)(stream->end - stream->next) - back_bytes;
    tocsin_failure_set(stream->failure, result, "at offset %llu of the inflated data, in the %s: %s",
                       (unsigned long long)offset, stream->section, cause);
    stream->failed = true;
    stream->next = stream->end;
}

static void explain_shortage(tocsin_genie_stream *stream) {
    const inflater *state = stream->inflater;
    const unsigned long read_bytes = state->zlib.total_in;
    if (state->status == Z_OK)
        tocsin_genie_refuse(stream, TOCSIN_ERROR_LIMIT, 0, "it inflates to more than %d MB", MOST_INFLATED_MEGABYTES);
    else if (state->status == Z_STREAM_END)
        tocsin_genie_refuse(stream, TOCSIN_ERROR_DATA, 0, "the data ends too soon, so a count before this is wrong");
    else if (state->status == Z_BUF_ERROR)
        tocsin_genie_refuse(stream, TOCSIN_ERROR_DATA, 0, "the file is truncated after %lu bytes", read_bytes);
    else if (state->status == Z_ERRNO)
        tocsin_genie_refuse(stream, TOCSIN_ERROR_IO, 0, "%s", tocsin_reader_failure(state->packed)->message);
    else if (state->status == Z_MEM_ERROR)
        tocsin_genie_refuse(stream, TOCSIN_ERROR_MEMORY, 0, "out of memory");
    else
        tocsin_genie_refuse(stream, TOCSIN_ERROR_DATA, 0, "byte %lu of the file is not valid deflate data (%s)",
                            read_bytes, state->zlib.msg ? state->zlib.msg : "no cause is known");
}

/* Keeps what is unread, and adds to it. False if nothing more will come. */
static bool inflate_more(tocsin_genie_stream *stream) {
    inflater *state = stream->inflater;
    if (stream->failed || state->status != Z_OK || stream->end_offset > (uint64_t)MOST_INFLATED_MEGABYTES << 20)
        return false;
    const size_t kept = (size_t)(stream->end - stream->next);
    memmove(state->window, stream->next, kept);
    state->zlib.next_out = state->window + kept;
    state->zlib.avail_out = (uInt)(WINDOW_BYTES - kept);
    int64_t read_bytes = 0;
    if (!state->zlib.avail_in) {
        read_bytes = tocsin_reader_read(state->packed, state->zlib.total_in, state->input, sizeof state->input);
        state->zlib.next_in = state->input;
        state->zlib.avail_in = (uInt)TOCSIN_MAX(read_bytes, 0);
    }
    state->status = read_bytes < 0 ? Z_ERRNO : inflate(&state->zlib, Z_NO_FLUSH);
    stream->next = state->window;
    stream->end = state->zlib.next_out;
    stream->end_offset = state->zlib.total_out;
    return true;
}

void tocsin_genie_refill(tocsin_genie_stream *stream, size_t wanted_bytes) {
    while ((size_t)(stream->end - stream->next) < wanted_bytes) {
        if (inflate_more(stream))
            continue;
        explain_shortage(stream);
        stream->next = memset(stream->inflater->window, 0, wanted_bytes);
        stream->end = stream->next + wanted_bytes;
    }
}

void tocsin_genie_skip(tocsin_genie_stream *stream, uint64_t bytes) {
    while (bytes > (uint64_t)(stream->end - stream->next)) {
        bytes -= (uint64_t)(stream->end - stream->next);
        stream->next = stream->end;
        if (!inflate_more(stream)) {
            explain_shortage(stream);
            return;
        }
    }
    stream->next += bytes;
}

void tocsin_genie_finish(tocsin_genie_stream *stream) {
    do
        stream->next = stream->end;
    while (inflate_more(stream));
    if (stream->inflater->status != Z_STREAM_END)
        explain_shortage(stream);
}

#endif
