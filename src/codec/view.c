#include "codec/codec.h"

#include <stdio.h>
#include <string.h>

int64_t tocsin_view_bytes(const tocsin_view *view) {
    return (int64_t)(view->head_bytes + view->end - view->start);
}

int64_t tocsin_view_read(tocsin_view *view, void *data, size_t bytes) {
    const int64_t left = tocsin_view_bytes(view) - view->position;
    if (left <= 0)
        return 0;
    bytes = (size_t)TOCSIN_MIN(bytes, (uint64_t)left);
    size_t done = 0;
    if (view->position < (int64_t)view->head_bytes) {
        done = TOCSIN_MIN(bytes, view->head_bytes - (size_t)view->position);
        memcpy(data, view->head + view->position, done);
    }
    const uint64_t offset = view->start + (uint64_t)view->position + done - view->head_bytes;
    if (done < bytes && tocsin_reader_read(view->reader, offset, (uint8_t *)data + done, bytes - done) < 0)
        return -1;
    view->position += (int64_t)bytes;
    return (int64_t)bytes;
}

int64_t tocsin_view_seek(tocsin_view *view, int64_t offset, int whence) {
    const int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? view->position : tocsin_view_bytes(view);
    if (offset < -from || offset > INT64_MAX - from)
        return -1;
    view->position = from + offset;
    return view->position;
}
