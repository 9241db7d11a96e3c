/* The host's file system, implemented once for each platform. Paths are UTF-8. Any thread. */
#ifndef TOCSIN_FILES_HOST_H
#define TOCSIN_FILES_HOST_H

#include "base/report.h"

#define TOCSIN_PATH_BYTES 4096

typedef enum tocsin_host_kind {
    TOCSIN_HOST_FILE,
    TOCSIN_HOST_FOLDER,
    TOCSIN_HOST_SPECIAL, /* a device, a pipe or a socket */
} tocsin_host_kind;

/* All but `is_link` describe what a link leads to. */
typedef struct tocsin_host_status {
    tocsin_host_kind kind;
    bool is_link;
    uint64_t bytes;
    uint64_t node;     /* the same under every name of the file */
    uint64_t version;  /* changes when the file is written, and stays when it is renamed */
    uint64_t identity; /* changes when the file is written or replaced, and may when it is renamed */
} tocsin_host_status;

typedef intptr_t tocsin_host_file;

static inline bool tocsin_host_is_separator(char c) {
#ifdef _WIN32
    return c == '/' || c == '\\' || c == ':';
#else
    return c == '/';
#endif
}

/* The length of what comes before a path's last name. */
static inline size_t tocsin_host_folder_length(const char *path) {
    size_t length = 0;
    for (size_t at = 0; path[at]; at++)
        if (tocsin_host_is_separator(path[at]))
            length = at + 1;
    return length;
}

tocsin_result tocsin_host_stat(const char *path, tocsin_host_status *status, tocsin_failure *failure);

/* The absolute path with no link in it, and with forward slashes. */
tocsin_result tocsin_host_real_path(const char *path, char real[TOCSIN_PATH_BYTES], tocsin_failure *failure);

/* Calls `add` with each name in a folder, `.` and `..` included, until it returns false. */
tocsin_result tocsin_host_list(const char *path, bool (*add)(void *user, const char *name), void *user,
                               tocsin_failure *failure);

/* Succeeds if the folder is already there. */
tocsin_result tocsin_host_make_folder(const char *path, tocsin_failure *failure);

/* Opens a regular file to read. It never waits on a pipe. */
tocsin_result tocsin_host_open(const char *path, tocsin_host_file *file, tocsin_host_status *status,
                               tocsin_failure *failure);
/* False if the system cannot say. */
bool tocsin_host_stat_open(tocsin_host_file file, tocsin_host_status *status);
/* Whether the process, having just opened `newest`, has so many files open that it should not keep more for long. */
bool tocsin_host_has_many_open(tocsin_host_file newest);
/* Returns the bytes read, which may be fewer than asked, or -1. */
int64_t tocsin_host_read(tocsin_host_file file, uint64_t offset, void *data, size_t bytes, tocsin_failure *failure);
void tocsin_host_close(tocsin_host_file file);

/* The file that writing to `path` would reach, whether or not it exists. Fails if it is read-only. */
tocsin_result tocsin_host_write_target(const char *path, char target[TOCSIN_PATH_BYTES], tocsin_failure *failure);
/* Makes a new file, with the permissions of `target` if that exists. */
tocsin_result tocsin_host_create(const char *path, const char *target, tocsin_host_file *file, tocsin_failure *failure);
tocsin_result tocsin_host_open_special(const char *path, tocsin_host_file *file, tocsin_failure *failure);
tocsin_result tocsin_host_write(tocsin_host_file file, const void *data, size_t bytes, tocsin_failure *failure);
/* False for a pipe. */
bool tocsin_host_rewind(tocsin_host_file file);
/* Flushes the file to the disk, closes it whatever happens, and renames it over `target`. */
tocsin_result tocsin_host_commit(tocsin_host_file file, const char *path, const char *target, tocsin_failure *failure);
void tocsin_host_remove(const char *path);
/* Does nothing unless the folder is empty. */
void tocsin_host_remove_folder(const char *path);
/* Gives a folder a name that nothing has, in one step. */
tocsin_result tocsin_host_rename_folder(const char *path, const char *target, tocsin_failure *failure);

/* Makes a file at `path` and holds it against every other thread and process, until it is unlocked or the process ends.
 * TOCSIN_ERROR_LIMIT means that another holds it now. */
tocsin_result tocsin_host_lock(const char *path, tocsin_host_file *file, tocsin_failure *failure);
/* Removes the file too. */
void tocsin_host_unlock(const char *path, tocsin_host_file file);

#endif
