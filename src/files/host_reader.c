/* Reads a file of the host, and only ever the version of it that was opened. What a decoder knows of a file, such as
 * the size of its samples, would make noise of another's bytes. */
#include "files/mount.h"

#include <string.h>

/* Renaming, linking or tagging a file changes its identity too, so then its first bytes decide. */
static bool is_as_opened(tocsin_host_reading *host) {
    tocsin_host_status status;
    if (!tocsin_host_stat_open(host->file, &status) || status.identity == host->status.identity)
        return true;
    uint8_t head[sizeof host->head];
    if (status.version != host->status.version ||
        tocsin_host_read(host->file, 0, head, host->head_bytes, &(tocsin_failure){0}) != (int64_t)host->head_bytes ||
        memcmp(head, host->head, host->head_bytes) != 0)
        return false;
    host->status.identity = status.identity;
    return true;
}

static tocsin_result fail_changed(const tocsin_reader *reader, tocsin_failure *failure) {
    return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "%s",
                              reader->host.is_archive ? "the archive has changed since it was loaded"
                                                      : "it was written over while it was being read");
}

static int64_t read_host(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    tocsin_host_reading *host = &reader->host;
    const int64_t got = tocsin_host_read(host->file, offset, data, bytes, &reader->failure);
    /* Asked after the read, so that a write cannot come between the two. */
    if (got >= 0 && !is_as_opened(host)) {
        memset(data, 0, (size_t)got); /* some libraries decode their buffer even when it was not filled */
        fail_changed(reader, &reader->failure);
        return -1;
    }
    if (got > 0 && offset == 0 && !host->head_bytes) {
        host->head_bytes = TOCSIN_MIN((size_t)got, sizeof host->head);
        memcpy(host->head, data, host->head_bytes);
    }
    return got;
}

void tocsin_reader_detach_host(tocsin_reader *reader) {
    tocsin_host_close(reader->host.file);
    reader->close = NULL;
}

tocsin_result tocsin_reader_attach_host(tocsin_reader *reader, const char *path, tocsin_failure *failure) {
    tocsin_host_status status;
    const tocsin_result result = tocsin_host_open(path, &reader->host.file, &status, failure);
    if (result != TOCSIN_OK)
        return result;
    reader->close = tocsin_reader_detach_host;
    if (!reader->read) {
        reader->read = read_host;
        reader->bytes = status.bytes;
        reader->host.status = status;
    } else if (status.version != reader->host.status.version) {
        tocsin_reader_detach_host(reader);
        return fail_changed(reader, failure);
    }
    return TOCSIN_OK;
}
