#include "codec/view.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static uint64_t body_bytes(const tocsin_view *view) {
    return view->piece_count ? view->pieces[view->piece_count - 1].total_bytes : view->end - view->start;
}

int64_t tocsin_view_bytes(const tocsin_view *view) {
    return (int64_t)(view->head_bytes + body_bytes(view) + view->zero_bytes);
}

/* Where in the reader byte `at` of the body is, and how far its piece goes on. */
static tocsin_extent locate(const tocsin_view *view, uint64_t at) {
    if (!view->piece_count)
        return (tocsin_extent){view->start + at, view->end};
    size_t low = 0;
    for (size_t high = view->piece_count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (view->pieces[middle].total_bytes > at)
            high = middle;
        else
            low = middle + 1;
    }
    const tocsin_view_piece *piece = &view->pieces[low];
    const uint64_t before = low ? piece[-1].total_bytes : 0;
    return (tocsin_extent){piece->offset + at - before, piece->offset + piece->total_bytes - before};
}

/* Reads no further than the end of one part of the view. */
static int64_t read_some(const tocsin_view *view, uint64_t position, uint8_t *data, size_t bytes) {
    if (position < view->head_bytes) {
        bytes = TOCSIN_MIN(bytes, view->head_bytes - (size_t)position);
        memcpy(data, view->head + position, bytes);
    } else if (position - view->head_bytes < body_bytes(view)) {
        const tocsin_extent run = locate(view, position - view->head_bytes);
        bytes = (size_t)TOCSIN_MIN(bytes, run.end - run.start);
        if (tocsin_reader_read(view->reader, run.start, data, bytes) < 0)
            return -1;
    } else {
        memset(data, 0, bytes);
    }
    return (int64_t)bytes;
}

int64_t tocsin_view_read_at(const tocsin_view *view, uint64_t position, void *data, size_t bytes) {
    const uint64_t end = (uint64_t)tocsin_view_bytes(view);
    bytes = position < end ? (size_t)TOCSIN_MIN(bytes, end - position) : 0;
    for (size_t done = 0; done < bytes;) {
        const int64_t got = read_some(view, position + done, (uint8_t *)data + done, bytes - done);
        if (got < 0)
            return -1;
        done += (size_t)got;
    }
    return (int64_t)bytes;
}

int64_t tocsin_view_read(tocsin_view *view, void *data, size_t bytes) {
    const int64_t got = tocsin_view_read_at(view, (uint64_t)view->position, data, bytes);
    view->position += TOCSIN_MAX(got, 0);
    return got;
}

int64_t tocsin_view_seek(tocsin_view *view, int64_t offset, int whence) {
    const int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? view->position : tocsin_view_bytes(view);
    if (offset < -from || offset > INT64_MAX - from)
        return -1;
    view->position = from + offset;
    return view->position;
}
