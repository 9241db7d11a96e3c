/* What the kinds of mount share. */
#ifndef TOCSIN_FILES_MOUNT_H
#define TOCSIN_FILES_MOUNT_H

#include "base/array.h"
#include "base/atomic.h"
#include "base/map.h"
#include "base/thread.h"
#include "files/files.h"
#include "files/host.h"
#include "files/supplied.h"

enum {
    TOCSIN_MOST_MOUNT_FILES = 1000000,
    TOCSIN_READER_BUFFER_BYTES = 8192,
    TOCSIN_ARCHIVE_HEAD_BYTES = 128,
};

/* All may be NULL; `open` only for a subfolder, whose files are opened in their own mount. */
typedef struct tocsin_mount_kind {
    /* Sets the reader's `bytes` and `read`, and whatever else it needs. On failure the reader's `close` is still
     * called. */
    tocsin_result (*open)(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure);
    /* Files, in name order, among which are all that begin with `prefix`. By default, `files`. */
    const tocsin_file *(*list)(tocsin_mount *mount, const char *prefix, size_t *count);
    bool (*changed)(tocsin_mount *mount);
    void (*destroy)(tocsin_mount *mount);
    /* For a kind that has files which it does not list. */
    const tocsin_file *(*find)(tocsin_mount *mount, const char *path);
    bool is_folder;
    tocsin_supply supply;
} tocsin_mount_kind;

typedef TOCSIN_ARRAY(tocsin_file) tocsin_file_array;

/* The first member of each kind's own struct. */
struct tocsin_mount {
    const tocsin_mount_kind *kind;
    TOCSIN_ATOMIC(size_t) references;
    tocsin_context context;
    tocsin_arena arena;
    tocsin_mutex lock;
    const char *name; /* what comes before a file's path in a diagnostic */
    tocsin_file_array files;
    tocsin_map by_path; /* to the first of `files` with that name */
    /* A Bloom filter of their paths without extensions; NULL if there are no `files`. */
    uint64_t *stems;
    size_t stem_words;
    tocsin_file_array refused_links;

    /* An archive's own file, which `lock` guards. */
    tocsin_reader *archive;
    void (*close_archive)(tocsin_reader *archive); /* readers are built on mounts, so a mount does not name it */
    uint64_t archive_identity;
    const char *archive_host_path; /* real; NULL when it is inside another archive, or the game supplies it */
    bool closes_between_uses;
    size_t archive_users; /* if so: the readers of its entries */
    uint32_t nesting;
    tocsin_stage index_stage;              /* while its index is being read */
    uint64_t packed_bytes, inflated_bytes; /* in the outermost mount: of all the zip archives within it */
};

/* A reader's file of the host, as it was when first opened. */
typedef struct tocsin_host_reading {
    tocsin_host_file file;
    tocsin_host_status status;
    bool is_archive;
    size_t head_bytes;
    uint8_t head[TOCSIN_ARCHIVE_HEAD_BYTES];
} tocsin_host_reading;

struct tocsin_reader {
    tocsin_context context;
    tocsin_mount *mount;
    uint64_t bytes;
    /* Never asked for anything past `bytes`. Returns the bytes read, or -1 with `failure` set. */
    int64_t (*read)(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes);
    void (*close)(tocsin_reader *reader);
    const void *state;
    int64_t number;
    bool in_memory, holds_archive;
    tocsin_host_reading host;
    tocsin_failure failure;

    /* Codecs and libzip read a few bytes at a time. */
    uint64_t buffer_offset;
    size_t buffer_bytes;
    uint8_t buffer[];
};

/* `bytes` is the size of the kind's struct. NULL with no memory. */
tocsin_mount *tocsin_mount_create(const tocsin_context *context, const tocsin_mount_kind *kind, size_t bytes,
                                  const char *name);

/* Adds a file to `files`, unless it is a folder, is hidden, or has a path that would leave the mount. */
tocsin_result tocsin_mount_add(tocsin_mount *mount, const char *path, uint64_t identity, const void *entry,
                               tocsin_failure *failure);

/* Sorts and indexes `files`, once all are added. */
tocsin_result tocsin_mount_finish(tocsin_mount *mount, tocsin_failure *failure);

/* Name order, as strcmp tells it. Paths that differ only in case are not equal here. */
int tocsin_file_order(const tocsin_file *a, const tocsin_file *b);
void tocsin_sort_files(tocsin_file *files, size_t count);

/* Those of the sorted `files` whose paths begin with `prefix`. */
const tocsin_file *tocsin_narrow_files(const tocsin_file *files, size_t *count, const char *prefix);

/* The file itself; or, for one of a subfolder, the same in the mount that has its bytes. */
const tocsin_file *tocsin_file_origin(const tocsin_file *file);

/* A reader that was detached must not be read, and can be attached again only to the same version of the same file. */
tocsin_result tocsin_reader_attach_host(tocsin_reader *reader, const char *path, tocsin_failure *failure);
void tocsin_reader_detach_host(tocsin_reader *reader);

/* Each sets `*mount` as soon as there is one, for the caller to sort or to release. */
tocsin_result tocsin_mount_memory(const tocsin_context *context, const tocsin_source_desc *source, tocsin_mount **mount,
                                  tocsin_failure *failure);
tocsin_result tocsin_mount_callbacks(const tocsin_context *context, const tocsin_source_desc *source,
                                     tocsin_mount **mount, tocsin_failure *failure);
/* With `only`, the source is a file, and its folder is mounted. */
tocsin_result tocsin_mount_folder(const tocsin_context *context, const tocsin_source_desc *source, tocsin_stage stage,
                                  tocsin_mount **mount, const tocsin_file **only, tocsin_failure *failure);

typedef struct tocsin_archive_format {
    tocsin_mount_kind kind;
    size_t mount_bytes;
    bool (*recognise)(const char *path, const uint8_t *head); /* a short head is padded with zeroes */
    tocsin_result (*read_index)(tocsin_mount *mount, tocsin_failure *failure);
} tocsin_archive_format;

/* By its first bytes, or else by the extension of `path`. NULL if it is no archive. */
const tocsin_archive_format *tocsin_archive_recognise(tocsin_reader *reader, const char *path);

/* Succeeds if a file of the host has both the name and the first bytes of an archive. */
tocsin_result tocsin_archive_test(const tocsin_context *context, const char *path, tocsin_failure *failure);

typedef struct tocsin_archive_desc {
    const tocsin_archive_format *format;
    tocsin_reader *reader; /* taken over */
    const char *name;
    const char *host_path; /* NULL unless the reader is of a file of the host */
    uint64_t identity;
    tocsin_stage stage;
} tocsin_archive_desc;

tocsin_result tocsin_archive_mount(const tocsin_context *context, const tocsin_archive_desc *desc, tocsin_mount **mount,
                                   tocsin_failure *failure);

bool tocsin_archive_changed(tocsin_mount *mount);

extern const tocsin_archive_format tocsin_zip_format, tocsin_drs_format;

#endif
