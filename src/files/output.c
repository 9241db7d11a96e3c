#include "files/output.h"

#include "base/random.h"
#include "files/host.h"
#include "files/mount.h"
#include "tocsin/audio_file.h"

#include <stdio.h>
#include <string.h>

enum {
    BUFFER_BYTES = 64 << 10,
    TEMPORARY_NAME_BYTES = 32,
};

struct tocsin_output_file {
    tocsin_context context;
    tocsin_host_file file;
    tocsin_failure failure;
    char target[TOCSIN_PATH_BYTES];
    char temporary[TOCSIN_PATH_BYTES + TEMPORARY_NAME_BYTES]; /* empty for a device or a pipe */
    size_t buffered_bytes;
    uint8_t buffer[BUFFER_BYTES];
};

static tocsin_result begin(tocsin_output_file *output, const char *path, tocsin_failure *failure) {
    tocsin_host_status status;
    const bool exists = tocsin_host_stat(path, &status, failure) == TOCSIN_OK;
    if (exists && status.kind == TOCSIN_HOST_FOLDER)
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "it is a folder, not a file");
    if (exists && status.kind == TOCSIN_HOST_SPECIAL)
        return tocsin_host_open_special(path, &output->file, failure);
    if (tocsin_host_write_target(path, output->target, failure) != TOCSIN_OK)
        return failure->result;
    const uint64_t unique = tocsin_hash_pair((uintptr_t)output, (uint64_t)(tocsin_wall_seconds() * 1e9));
    snprintf(output->temporary, sizeof output->temporary, "%.*s.tocsin-%016llx",
             (int)tocsin_host_folder_length(output->target), output->target, (unsigned long long)unique);
    return tocsin_host_create(output->temporary, output->target, &output->file, failure);
}

tocsin_result tocsin_output_open(const tocsin_context *context, const char *path, tocsin_output_file **output,
                                 tocsin_failure *failure) {
    *output = tocsin_allocate(context, 1, sizeof **output);
    if (!*output)
        return tocsin_failure_memory(failure);
    (*output)->context = tocsin_context_copy(context);
    const tocsin_result result = begin(*output, path, failure);
    if (result != TOCSIN_OK) {
        tocsin_free(context, *output);
        *output = NULL;
    }
    return result;
}

static bool write_through(tocsin_output_file *output, const void *data, size_t bytes) {
    return output->failure.result == TOCSIN_OK &&
           tocsin_host_write(output->file, data, bytes, &output->failure) == TOCSIN_OK;
}

static bool flush(tocsin_output_file *output) {
    const size_t bytes = output->buffered_bytes;
    output->buffered_bytes = 0;
    return write_through(output, output->buffer, bytes);
}

bool tocsin_output_write(tocsin_output_file *output, const void *data, size_t bytes) {
    if (bytes > BUFFER_BYTES - output->buffered_bytes && !flush(output))
        return false;
    if (bytes >= BUFFER_BYTES)
        return write_through(output, data, bytes);
    if (bytes)
        memcpy(output->buffer + output->buffered_bytes, data, bytes);
    output->buffered_bytes += bytes;
    return output->failure.result == TOCSIN_OK;
}

bool tocsin_output_rewind(tocsin_output_file *output) {
    return flush(output) && tocsin_host_rewind(output->file);
}

const tocsin_failure *tocsin_output_failure(const tocsin_output_file *output) {
    return output->failure.result == TOCSIN_OK ? NULL : &output->failure;
}

tocsin_result tocsin_output_close(tocsin_output_file *output, bool keep, tocsin_failure *failure) {
    const bool replaces = keep && flush(output) && output->temporary[0];
    if (replaces)
        tocsin_host_commit(output->file, output->temporary, output->target, &output->failure);
    else
        tocsin_host_close(output->file);
    const tocsin_result result = output->failure.result;
    if (output->temporary[0] && (!replaces || result != TOCSIN_OK))
        tocsin_host_remove(output->temporary);
    if (result != TOCSIN_OK)
        *failure = output->failure;
    const tocsin_context context = output->context;
    tocsin_free(&context, output);
    return result;
}

tocsin_result tocsin_write_file(const tocsin_context *context, const char *path, const void *data, size_t bytes,
                                tocsin_failure *failure) {
    tocsin_output_file *output = NULL;
    const tocsin_result result = tocsin_output_open(context, path, &output, failure);
    if (!output)
        return result;
    tocsin_output_write(output, data, bytes);
    return tocsin_output_close(output, true, failure);
}

tocsin_result tocsin_make_folders(const char *path, tocsin_failure *failure) {
    char folder[TOCSIN_PATH_BYTES];
    const size_t length = tocsin_host_folder_length(path);
    if (length >= sizeof folder)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "its path is too long");
    /* Only the last counts: the first names of a Windows network path are no folders. */
    tocsin_result result = TOCSIN_OK;
    for (size_t end = 1; end <= length; end++) {
        if (!tocsin_host_is_separator(path[end - 1]))
            continue;
        memcpy(folder, path, end);
        folder[end] = '\0';
        result = tocsin_host_make_folder(folder, failure);
    }
    return result;
}

bool tocsin_same_file(const char *path, const char *other_path) {
    tocsin_host_status one, other;
    tocsin_failure failure;
    return path && other_path && tocsin_host_stat(path, &one, &failure) == TOCSIN_OK &&
           tocsin_host_stat(other_path, &other, &failure) == TOCSIN_OK && one.kind != TOCSIN_HOST_SPECIAL &&
           one.node == other.node;
}
