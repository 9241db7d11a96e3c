#include "files/copying.h"

#include "files/loose.h"
#include "files/mount.h"

tocsin_result tocsin_copying_begin(tocsin_copying *copying, const tocsin_file *file, tocsin_failure *failure) {
    return tocsin_reader_open(file, &copying->reader, failure);
}

void tocsin_copying_cancel(const tocsin_context *context, tocsin_copying *copying) {
    tocsin_reader_close(copying->reader);
    tocsin_free(context, copying->data);
    *copying = (tocsin_copying){0};
}

static tocsin_result read_slice(const tocsin_context *context, tocsin_copying *copying, size_t most_bytes,
                                tocsin_failure *failure) {
    const uint64_t bytes = copying->reader->bytes;
    if (bytes > TOCSIN_MOST_LOOSE_BYTES)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it has %llu bytes, and game_thread_only allows 1 GB",
                                  (unsigned long long)bytes);
    const size_t slice_bytes = TOCSIN_MIN((size_t)bytes - copying->done_bytes, most_bytes);
    const size_t end = copying->done_bytes + slice_bytes;
    if (end > copying->room_bytes) {
        /* An archive only claims a size, so the room grows with what has really been read. */
        const size_t room_bytes = (size_t)TOCSIN_MIN(bytes, (uint64_t)end * 8);
        char *data = tocsin_reallocate(context, copying->data, room_bytes, 1);
        if (!data)
            return tocsin_failure_memory(failure);
        copying->data = data;
        copying->room_bytes = room_bytes;
    }
    if (slice_bytes && tocsin_reader_read(copying->reader, copying->done_bytes, copying->data + copying->done_bytes,
                                          slice_bytes) < 0) {
        *failure = copying->reader->failure;
        return failure->result;
    }
    copying->done_bytes = end;
    return TOCSIN_OK;
}

const tocsin_file *tocsin_copying_step(const tocsin_context *context, tocsin_copying *copying, const tocsin_file *file,
                                       size_t most_bytes, tocsin_failure *failure) {
    const tocsin_file *copy = NULL;
    if (read_slice(context, copying, most_bytes, failure) == TOCSIN_OK) {
        if (copying->done_bytes < copying->reader->bytes)
            return NULL;
        copy = tocsin_loose_create(context, &(tocsin_loose_desc){.path = file->path,
                                                                 .mount_name = file->mount->name,
                                                                 .identity = file->identity,
                                                                 .data = copying->data,
                                                                 .bytes = copying->done_bytes});
        if (copy)
            copying->data = NULL;
        else
            tocsin_failure_memory(failure);
    }
    tocsin_copying_cancel(context, copying);
    return copy;
}
