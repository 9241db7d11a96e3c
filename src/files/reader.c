#include "files/mount.h"

#include <string.h>

static tocsin_reader *create(const tocsin_context *context) {
    tocsin_reader *reader = tocsin_reallocate(context, NULL, 1, sizeof *reader + TOCSIN_READER_BUFFER_BYTES);
    if (reader) {
        memset(reader, 0, sizeof *reader);
        reader->context = tocsin_context_copy(context);
    }
    return reader;
}

static tocsin_result finish(tocsin_result result, tocsin_reader **reader) {
    if (result != TOCSIN_OK) {
        tocsin_reader_close(*reader);
        *reader = NULL;
    }
    return result;
}

/* These two keep the file of an archive that closes between uses open. */
static tocsin_result hold_archive(tocsin_mount *mount, tocsin_failure *failure) {
    tocsin_mutex_lock(&mount->lock);
    const tocsin_result result =
        mount->archive_users ? TOCSIN_OK : tocsin_reader_attach_host(mount->archive, mount->archive_host_path, failure);
    mount->archive_users += result == TOCSIN_OK;
    tocsin_mutex_unlock(&mount->lock);
    if (result == TOCSIN_ERROR_NOT_FOUND)
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO,
                                  "the archive has been moved or deleted since it was loaded");
    return result;
}

static void let_archive_go(tocsin_mount *mount) {
    tocsin_mutex_lock(&mount->lock);
    if (!--mount->archive_users)
        tocsin_reader_detach_host(mount->archive);
    tocsin_mutex_unlock(&mount->lock);
}

tocsin_result tocsin_reader_open(const tocsin_file *file, tocsin_reader **reader, tocsin_failure *failure) {
    *reader = create(&file->mount->context);
    if (!*reader)
        return tocsin_failure_memory(failure);
    file = tocsin_file_origin(file);
    tocsin_mount *mount = (*reader)->mount = tocsin_mount_retain(file->mount);
    if (mount->closes_between_uses && hold_archive(mount, failure) != TOCSIN_OK)
        return finish(failure->result, reader);
    (*reader)->holds_archive = mount->closes_between_uses;
    return finish(mount->kind->open(file, *reader, failure), reader);
}

tocsin_result tocsin_reader_open_path(const tocsin_context *context, const char *path, tocsin_reader **reader,
                                      tocsin_failure *failure) {
    *reader = create(context);
    return *reader ? finish(tocsin_reader_attach_host(*reader, path, failure), reader) : tocsin_failure_memory(failure);
}

void tocsin_reader_close(tocsin_reader *reader) {
    if (!reader)
        return;
    const tocsin_context context = reader->context;
    if (reader->close)
        reader->close(reader);
    if (reader->holds_archive)
        let_archive_go(reader->mount);
    tocsin_mount_release(reader->mount);
    tocsin_free(&context, reader);
}

uint64_t tocsin_reader_bytes(const tocsin_reader *reader) {
    return reader->bytes;
}

const tocsin_failure *tocsin_reader_failure(const tocsin_reader *reader) {
    return reader->failure.result == TOCSIN_OK ? NULL : &reader->failure;
}

/* Reads at least one byte, or returns 0 or less. */
static int64_t read_some(tocsin_reader *reader, uint64_t offset, uint8_t *data, size_t bytes) {
    if (offset < reader->buffer_offset || offset - reader->buffer_offset >= reader->buffer_bytes) {
        if (reader->in_memory || bytes >= TOCSIN_READER_BUFFER_BYTES || bytes == reader->bytes - offset)
            return reader->read(reader, offset, data, bytes);
        reader->buffer_bytes = 0;
        const size_t wanted = (size_t)TOCSIN_MIN(reader->bytes - offset, TOCSIN_READER_BUFFER_BYTES);
        const int64_t got = reader->read(reader, offset, reader->buffer, wanted);
        if (got <= 0)
            return got;
        reader->buffer_offset = offset;
        reader->buffer_bytes = (size_t)got;
    }
    const size_t skip = (size_t)(offset - reader->buffer_offset);
    bytes = TOCSIN_MIN(bytes, reader->buffer_bytes - skip);
    memcpy(data, reader->buffer + skip, bytes);
    return (int64_t)bytes;
}

int64_t tocsin_reader_read(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    if (offset >= reader->bytes)
        return 0;
    bytes = (size_t)TOCSIN_MIN(bytes, reader->bytes - offset);
    for (size_t done = 0; done < bytes;) {
        const int64_t got = read_some(reader, offset + done, (uint8_t *)data + done, bytes - done);
        if (got == 0)
            tocsin_failure_set(&reader->failure, TOCSIN_ERROR_IO, "it ends before byte %llu of its %llu",
                               (unsigned long long)offset + done + 1, (unsigned long long)reader->bytes);
        if (got <= 0)
            return -1;
        done += (size_t)got;
    }
    return (int64_t)bytes;
}

static tocsin_result read_whole(const tocsin_context *context, tocsin_reader *reader, size_t most_bytes, char **data,
                                tocsin_failure *failure) {
    if (reader->bytes > most_bytes)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it has %llu bytes, and the limit is %llu",
                                  (unsigned long long)reader->bytes, (unsigned long long)most_bytes);
    const size_t bytes = (size_t)reader->bytes;
    /* An archive only claims a size: see that the last byte is there before allocating for it. */
    char last = 0;
    if (bytes <= TOCSIN_READER_BUFFER_BYTES || tocsin_reader_read(reader, bytes - 1, &last, 1) == 1) {
        *data = tocsin_reallocate(context, NULL, bytes + 1, 1);
        if (!*data)
            return tocsin_failure_memory(failure);
        (*data)[bytes] = '\0';
        if (tocsin_reader_read(reader, 0, *data, bytes) >= 0)
            return TOCSIN_OK;
        tocsin_free(context, *data);
        *data = NULL;
    }
    *failure = reader->failure;
    return failure->result;
}

/* `reader` is NULL if it would not open. */
static tocsin_result read_and_close(const tocsin_context *context, tocsin_reader *reader, size_t most_bytes,
                                    char **data, size_t *bytes, tocsin_failure *failure) {
    *data = NULL;
    const tocsin_result result = reader ? read_whole(context, reader, most_bytes, data, failure) : failure->result;
    *bytes = reader && result == TOCSIN_OK ? (size_t)reader->bytes : 0;
    tocsin_reader_close(reader);
    return result;
}

tocsin_result tocsin_file_read(const tocsin_context *context, const tocsin_file *file, size_t most_bytes, char **data,
                               size_t *bytes, tocsin_failure *failure) {
    tocsin_reader *reader = NULL;
    failure->result = tocsin_reader_open(file, &reader, failure);
    return read_and_close(context, reader, most_bytes, data, bytes, failure);
}

tocsin_result tocsin_path_read(const tocsin_context *context, const char *path, size_t most_bytes, char **data,
                               size_t *bytes, tocsin_failure *failure) {
    tocsin_reader *reader = NULL;
    failure->result = tocsin_reader_open_path(context, path, &reader, failure);
    return read_and_close(context, reader, most_bytes, data, bytes, failure);
}
