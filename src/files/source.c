/* Tells what a source is, and mounts it as that. */
#include "files/mount.h"

static tocsin_result mount_path(const tocsin_context *context, const tocsin_source_desc *source, tocsin_stage stage,
                                tocsin_mount **mount, const tocsin_file **only, tocsin_failure *failure) {
    const char *path = source->path;
    tocsin_host_status status;
    tocsin_result result = tocsin_host_stat(path, &status, failure);
    if (result != TOCSIN_OK)
        return result;
    if (status.kind == TOCSIN_HOST_FOLDER)
        return tocsin_mount_folder(context, source, stage, mount, NULL, failure);
    tocsin_reader *reader = NULL;
    result = tocsin_reader_open_path(context, path, &reader, failure);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_archive_format *format = tocsin_archive_recognise(reader, path);
    if (!format) {
        tocsin_reader_close(reader);
        return tocsin_mount_folder(context, source, stage, mount, only, failure);
    }
    return tocsin_archive_mount(context, &(tocsin_archive_desc){format, reader, path, path, status.identity, stage},
                                mount, failure);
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
    return tocsin_mount_source_in_stage(context, source, (tocsin_stage){0}, mount, only, failure);
}

tocsin_result tocsin_mount_source_in_stage(const tocsin_context *context, const tocsin_source_desc *source,
                                           tocsin_stage stage, tocsin_mount **mount, const tocsin_file **only,
                                           tocsin_failure *failure) {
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
    return finish(mount_path(context, source, stage, mount, only, failure), mount, failure);
}

tocsin_result tocsin_mount_archive(const tocsin_context *context, const tocsin_file *file, tocsin_stage stage,
                                   tocsin_mount **mount, tocsin_failure *failure) {
    *mount = NULL;
    tocsin_reader *reader = NULL;
    const tocsin_result result = tocsin_reader_open(file, &reader, failure);
    if (result != TOCSIN_OK)
        return result;
    const tocsin_archive_format *format = tocsin_archive_recognise(reader, file->path);
    if (!format) {
        tocsin_reader_close(reader);
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not a zip or DRS archive");
    }
    char name[TOCSIN_PATH_BYTES], host_path[TOCSIN_PATH_BYTES];
    const tocsin_archive_desc desc = {format,
                                      reader,
                                      tocsin_file_describe(file, name, sizeof name),
                                      tocsin_file_host_path(file, host_path, sizeof host_path),
                                      file->identity,
                                      stage};
    return finish(tocsin_archive_mount(context, &desc, mount, failure), mount, failure);
}
