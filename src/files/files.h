/* Files of every origin behind one interface. A mount's listing is fixed when it is made, and any thread may open its
 * files, but see supplied.h. A reader belongs to one thread at a time. Paths compare as in base/text.h. */
#ifndef TOCSIN_FILES_FILES_H
#define TOCSIN_FILES_FILES_H

#include "base/progress.h"
#include "base/report.h"
#include "tocsin/source.h"

typedef struct tocsin_mount tocsin_mount;
typedef struct tocsin_reader tocsin_reader;

/* Lives as long as its mount. */
typedef struct tocsin_file {
    const char *path; /* from the mount's root, with forward slashes, in the letter case that it has there */
    tocsin_mount *mount;
    /* The same in any mount of the same folder or archive until the file changes, so that it can key a cache. */
    uint64_t identity;
    const void *entry; /* the mount's own */
} tocsin_file;

/* Says that the allocator refused, and returns TOCSIN_ERROR_MEMORY. */
tocsin_result tocsin_failure_memory(tocsin_failure *failure);

/* Mounts the game's memory or callbacks; or, by what `path` is, a folder, an archive, or the folder that holds a plain
 * file. For a plain file, `*only` is that file; otherwise it is NULL. That folder may be anything, so it is read only
 * as far as calls ask: each prefix is fixed when first listed, and its subfolders are searched only up to a limit. One
 * file may then have several tocsin_file, all of one identity. Hidden files and folders (`.git`) are left out. */
tocsin_result tocsin_mount_source(const tocsin_context *context, const tocsin_source_desc *source, tocsin_mount **mount,
                                  const tocsin_file **only, tocsin_failure *failure);
/* The same, showing its progress through a folder or a zip archive's index. It may fail if the job is cancelled. */
tocsin_result tocsin_mount_source_in_stage(const tocsin_context *context, const tocsin_source_desc *source,
                                           tocsin_stage stage, tocsin_mount **mount, const tocsin_file **only,
                                           tocsin_failure *failure);

/* Mounts a zip or DRS archive that is itself a file of another mount. */
tocsin_result tocsin_mount_archive(const tocsin_context *context, const tocsin_file *file, tocsin_stage stage,
                                   tocsin_mount **mount, tocsin_failure *failure);

/* The files of `whole` that lie in `folder`, which is "" or ends with a slash, with paths that start there. NULL with
 * no memory. */
tocsin_mount *tocsin_mount_subfolder(tocsin_mount *whole, const char *folder);

/* Also true for a subfolder of an archive of the host. */
bool tocsin_mount_is_archive(const tocsin_mount *mount);

/* Why a link is left out of a folder. One to an archive never is. */
#define TOCSIN_LINK_REFUSAL "it is a link that leads out of the source, and follow_links (--follow-links) is off"

/* The links that a folder which was listed whole has left out so, for the caller to report. They cannot be opened. */
const tocsin_file *tocsin_mount_refused_links(const tocsin_mount *mount, size_t *count);

/* Whether that is why a folder lacks `path`, spelt as it is on the host. */
bool tocsin_mount_refuses(const tocsin_mount *mount, const char *path);

tocsin_mount *tocsin_mount_retain(tocsin_mount *mount);
void tocsin_mount_release(tocsin_mount *mount);

/* Whether mounting the same source again would give other files: one was added, removed, rewritten or replaced. It
 * reads no file's content, and is always false for memory and callbacks. */
bool tocsin_mount_changed(const tocsin_mount *mount);

/* The files whose paths begin with `prefix`, in name order; "" gives all. */
const tocsin_file *tocsin_mount_list(const tocsin_mount *mount, const char *prefix, size_t *count);

/* Rewrites a path as a mount has it: with single forward slashes and no `./`. False for one that no mount has, because
 * it is a folder's, is hidden, or would leave the mount. */
bool tocsin_mount_tidy_path(char *path);

/* Tells apart paths that differ only in case, which tocsin_name_hash does not. */
uint64_t tocsin_hash_spelling(const char *path);

/* NULL if there is none. */
const tocsin_file *tocsin_mount_find(const tocsin_mount *mount, const char *path);

/* False if no file's path, without its extension, has that tocsin_name_hash. It is far quicker than a listing. */
bool tocsin_mount_may_have_stem(const tocsin_mount *mount, uint64_t hash);

/* The file as a diagnostic names it, which for a folder is a path that an editor can open. Returns `text`. */
const char *tocsin_file_describe(const tocsin_file *file, char *text, size_t text_bytes);

/* Where a folder's file is on the host; NULL for a file of any other mount, or if `text` is too small. */
const char *tocsin_file_host_path(const tocsin_file *file, char *text, size_t text_bytes);

/* Whether the host now has other bytes where the file, or the archive that holds it, was listed. */
bool tocsin_file_is_stale(const tocsin_file *file);

/* Changes whenever a folder's file is written, replaced or removed on the host. 0 for a file of any other mount. */
uint64_t tocsin_file_stamp(const tocsin_file *file);

/* A reader keeps its mount alive. If its file is written over, reads fail with TOCSIN_ERROR_IO; if that is replaced by
 * another or deleted, they go on in the old one. */
tocsin_result tocsin_reader_open(const tocsin_file *file, tocsin_reader **reader, tocsin_failure *failure);
/* Opens one file of the host, with no mount. */
tocsin_result tocsin_reader_open_path(const tocsin_context *context, const char *path, tocsin_reader **reader,
                                      tocsin_failure *failure);
void tocsin_reader_close(tocsin_reader *reader);
uint64_t tocsin_reader_bytes(const tocsin_reader *reader);

/* Returns the bytes read, which are fewer than asked only at the end, or -1. */
int64_t tocsin_reader_read(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes);

/* Why a read failed; NULL if none has. */
const tocsin_failure *tocsin_reader_failure(const tocsin_reader *reader);

/* Reads a whole file of at most `most_bytes` and puts a NUL after it. Free `*data` with tocsin_free. */
tocsin_result tocsin_file_read(const tocsin_context *context, const tocsin_file *file, size_t most_bytes, char **data,
                               size_t *bytes, tocsin_failure *failure);
/* The same for one file of the host. */
tocsin_result tocsin_path_read(const tocsin_context *context, const char *path, size_t most_bytes, char **data,
                               size_t *bytes, tocsin_failure *failure);

#endif
