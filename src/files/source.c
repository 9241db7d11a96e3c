/* Tells what a source is, and mounts it as that. */
#include "files/host.h"
#include "files/mount.h"

#include <string.h>

enum {
    MOST_NESTING = 4
};

static const tocsin_archive_format *recognise(tocsin_reader *reader, const char *path) {
    static const tocsin_archive_format *const formats[] = {&tocsin_zip_format, &tocsin_drs_format};
    uint8_t head[TOCSIN_ARCHIVE_HEAD_BYTES] = {0};
    tocsin_reader_read(reader, 0, head, sizeof head);
    for (size_t i = 0; i < TOCSIN_COUNT(formats); i++)
        if (formats[i]->recognise(path, head))
            return formats[i];
    return NULL;
}

/* Takes over `reader`. */
static tocsin_result mount_archive(const tocsin_context *context, const tocsin_archive_format *format,
                                   tocsin_reader *reader, const char *name, uint64_t identity, tocsin_mount **mount,
                                   tocsin_failure *failure) {
    *mount = tocsin_mount_create(context, &format->kind, format->mount_bytes, name);
    if (!*mount) {
        tocsin_reader_close(reader);
        return tocsin_failure_memory(failure);
    }
    (*mount)->archive = reader;
    (*mount)->archive_identity = identity;
    (*mount)->nesting = reader->mount ? reader->mount->nesting + 1 : 1;
    if ((*mount)->nesting > MOST_NESTING)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "archives are nested more than %d deep", MOST_NESTING);
    return format->read_index(*mount, failure);
}

bool tocsin_archive_changed(tocsin_mount *mount) {
    if (!mount->archive_host_path)
        return tocsin_mount_changed(mount->archive->mount);
    tocsin_host_status status;
    tocsin_failure failure;
    return tocsin_host_stat(mount->archive_host_path, &status, &failure) != TOCSIN_OK ||
           status.identity != mount->archive_identity;
}

static tocsin_result mount_path(const tocsin_context *context, const char *path, tocsin_mount **mount,
                                const tocsin_file **only, tocsin_failure *failure) {
    tocsin_host_status status;
    tocsin_result result = tocsin_host_stat(path, &status, failure);
    if (result != TOCSIN_OK)
        return result;
    if (status.kind == TOCSIN_HOST_FOLDER)
        return tocsin_mount_folder(context, path, mount, NULL, failure);
    tocsin_reader *reader = NULL;
    result = tocsin_reader_open_path(context, path, &reader, failure);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_archive_format *format = recognise(reader, path);
    if (!format) {
        tocsin_reader_close(reader);
        return tocsin_mount_folder(context, path, mount, only, failure);
    }
    result = mount_archive(context, format, reader, path, status.identity, mount, failure);
    if (*mount)
        (*mount)->archive_host_path = (*mount)->name;
    return result;
}

static tocsin_result finish(tocsin_result result, tocsin_mount **mount, tocsin_failure *failure) {
    if (result == TOCSIN_OK && *mount)
        result = tocsin_mount_finish(*mount, failure);
    if (result != TOCSIN_OK) {
        tocsin_mount_release(*mount);
        *mount = NULL;
    }
    return result;
}

tocsin_result tocsin_mount_source(const tocsin_context *context, const tocsin_source_desc *source, tocsin_mount **mount,
                                  const tocsin_file **only, tocsin_failure *failure) {
    const tocsin_file *unwanted = NULL;
    only = only ? only : &unwanted;
    *mount = NULL;
    *only = NULL;
    if (source->callbacks)
        return finish(tocsin_mount_callbacks(context, source, mount, failure), mount, failure);
    if (source->files)
        return finish(tocsin_mount_memory(context, source, mount, failure), mount, failure);
    if (!source->path)
        return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "a source needs a path, files or callbacks");
    return finish(mount_path(context, source->path, mount, only, failure), mount, failure);
}

tocsin_result tocsin_mount_archive(const tocsin_context *context, const tocsin_file *file, tocsin_mount **mount,
                                   tocsin_failure *failure) {
    *mount = NULL;
    tocsin_reader *reader = NULL;
    const tocsin_result result = tocsin_reader_open(file, &reader, failure);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_archive_format *format = recognise(reader, file->path);
    if (!format) {
        tocsin_reader_close(reader);
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not a zip or DRS archive");
    }
    char name[TOCSIN_PATH_BYTES];
    tocsin_file_describe(file, name, sizeof name);
    return finish(mount_archive(context, format, reader, name, file->identity, mount, failure), mount, failure);
}
