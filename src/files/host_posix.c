#include "files/host.h"

#ifndef _WIN32

#include "base/random.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

_Static_assert(PATH_MAX <= TOCSIN_PATH_BYTES, "realpath fills up to PATH_MAX bytes");

enum {
    MOST_LINKS = 40,
    MANY_OPEN_FILES = 256, /* a game that calls select needs numbers under 1,024, whatever its limit is */
};

static tocsin_result fail(tocsin_failure *failure, int error) {
    char text[128] = "unknown error";
    strerror_r(error, text, sizeof text);
    text[0] = (char)tocsin_fold(text[0]);
    const bool missing = error == ENOENT || error == ENOTDIR;
    const tocsin_result result = missing ? TOCSIN_ERROR_NOT_FOUND : TOCSIN_ERROR_IO;
    tocsin_failure_set(failure, result, "%s", text);
    return result;
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

static tocsin_host_status status_of(const struct stat *native) {
    tocsin_host_status status = {.kind = S_ISREG(native->st_mode)   ? TOCSIN_HOST_FILE
                                         : S_ISDIR(native->st_mode) ? TOCSIN_HOST_FOLDER
                                                                    : TOCSIN_HOST_SPECIAL,
                                 .bytes = (uint64_t)native->st_size,
                                 .node = tocsin_hash_pair(native->st_dev, native->st_ino)};
    status.version = tocsin_hash_pair(tocsin_hash_pair(status.node, status.bytes), nanoseconds(native->st_mtim));
    /* The change time catches a tool that puts the modification time back. */
    status.identity = tocsin_hash_pair(status.version, nanoseconds(native->st_ctim));
    return status;
}

tocsin_result tocsin_host_stat(const char *path, tocsin_host_status *status, tocsin_failure *failure) {
    struct stat native;
    if (lstat(path, &native) != 0)
        return fail(failure, errno);
    const bool is_link = S_ISLNK(native.st_mode);
    if (is_link && stat(path, &native) != 0)
        return fail(failure, errno);
    *status = status_of(&native);
    status->is_link = is_link;
    return TOCSIN_OK;
}

bool tocsin_host_stat_open(tocsin_host_file file, tocsin_host_status *status) {
    struct stat native;
    if (fstat((int)file, &native) != 0)
        return false;
    *status = status_of(&native);
    return true;
}

tocsin_result tocsin_host_real_path(const char *path, char real[TOCSIN_PATH_BYTES], tocsin_failure *failure) {
    return realpath(path, real) ? TOCSIN_OK : fail(failure, errno);
}

tocsin_result tocsin_host_list(const char *path, bool (*add)(void *user, const char *name), void *user,
                               tocsin_failure *failure) {
    DIR *folder = opendir(path);
    if (!folder)
        return fail(failure, errno);
    const struct dirent *entry = readdir(folder);
    while (entry && add(user, entry->d_name))
        entry = readdir(folder);
    closedir(folder);
    return TOCSIN_OK;
}

tocsin_result tocsin_host_make_folder(const char *path, tocsin_failure *failure) {
    if (mkdir(path, 0777) == 0)
        return TOCSIN_OK;
    const int error = errno;
    struct stat native;
    return stat(path, &native) == 0 && S_ISDIR(native.st_mode) ? TOCSIN_OK : fail(failure, error);
}

tocsin_result tocsin_host_open(const char *path, tocsin_host_file *file, tocsin_host_status *status,
                               tocsin_failure *failure) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return fail(failure, errno);
    struct stat native = {0};
    if (fstat(descriptor, &native) != 0 || !S_ISREG(native.st_mode)) {
        close(descriptor);
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "it is a %s, not a file",
                                  S_ISDIR(native.st_mode) ? "folder" : "device or a pipe");
    }
    *file = descriptor;
    *status = status_of(&native);
    return TOCSIN_OK;
}

/* A new descriptor has the lowest free number, so it counts those of the whole process, the game's included. */
bool tocsin_host_has_many_open(tocsin_host_file newest) {
    const long most = sysconf(_SC_OPEN_MAX);
    return newest >= MANY_OPEN_FILES || (most > 0 && newest >= most / 4);
}

int64_t tocsin_host_read(tocsin_host_file file, uint64_t offset, void *data, size_t bytes, tocsin_failure *failure) {
    ssize_t got = 0;
    do
        got = pread((int)file, data, bytes, (off_t)offset);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        fail(failure, errno);
    return got;
}

void tocsin_host_close(tocsin_host_file file) {
    close((int)file);
}

tocsin_result tocsin_host_write_target(const char *path, char target[TOCSIN_PATH_BYTES], tocsin_failure *failure) {
    if (snprintf(target, TOCSIN_PATH_BYTES, "%s", path) >= TOCSIN_PATH_BYTES)
        return fail(failure, ENAMETOOLONG);
    /* realpath would refuse a link to a file that is yet to be made. */
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[TOCSIN_PATH_BYTES];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            return access(target, W_OK) == 0 || errno == ENOENT ? TOCSIN_OK : fail(failure, errno);
        const size_t kept = link[0] == '/' ? 0 : tocsin_host_folder_length(target);
        if (kept + (size_t)length >= TOCSIN_PATH_BYTES)
            return fail(failure, ENAMETOOLONG);
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return fail(failure, ELOOP);
}

tocsin_result tocsin_host_create(const char *path, const char *target, tocsin_host_file *file,
                                 tocsin_failure *failure) {
    struct stat old;
    const bool replaces = stat(target, &old) == 0;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (descriptor < 0)
        return fail(failure, errno);
    if (replaces) {
        /* Only root may give a file away, and some file systems have no owners: keep what can be kept. */
        const bool same_group =
            fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        const mode_t as_others = (old.st_mode & 0707) | (old.st_mode & 07) << 3;
        fchmod(descriptor, same_group ? old.st_mode & 0777 : as_others);
    }
    *file = descriptor;
    return TOCSIN_OK;
}

tocsin_result tocsin_host_open_special(const char *path, tocsin_host_file *file, tocsin_failure *failure) {
    *file = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return *file < 0 ? fail(failure, errno) : TOCSIN_OK;
}

tocsin_result tocsin_host_write(tocsin_host_file file, const void *data, size_t bytes, tocsin_failure *failure) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t written = write((int)file, (const char *)data + done, bytes - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return fail(failure, written ? errno : ENOSPC);
    }
    return TOCSIN_OK;
}

bool tocsin_host_rewind(tocsin_host_file file) {
    return lseek((int)file, 0, SEEK_SET) == 0;
}

tocsin_result tocsin_host_commit(tocsin_host_file file, const char *path, const char *target, tocsin_failure *failure) {
    /* EINVAL is a file system that has nothing to flush. */
    int error = fsync((int)file) == 0 || errno == EINVAL ? 0 : errno;
    if (close((int)file) != 0 && !error)
        error = errno;
    if (!error && rename(path, target) != 0)
        error = errno;
    return error ? fail(failure, error) : TOCSIN_OK;
}

void tocsin_host_remove(const char *path) {
    unlink(path);
}

void tocsin_host_remove_folder(const char *path) {
    rmdir(path);
}

tocsin_result tocsin_host_rename_folder(const char *path, const char *target, tocsin_failure *failure) {
    return rename(path, target) == 0 ? TOCSIN_OK : fail(failure, errno);
}

tocsin_result tocsin_host_lock(const char *path, tocsin_host_file *file, tocsin_failure *failure) {
    /* NFS locks only what is open to write, but another user's lock may be open only to read. */
    const int flags = O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    int descriptor = open(path, O_RDWR | flags, 0666);
    if (descriptor < 0 && errno == EACCES)
        descriptor = open(path, O_RDONLY | flags, 0666);
    if (descriptor < 0)
        return fail(failure, errno);
    /* A file system that has no locks is still written. One who held the lock may have removed this file meanwhile. */
    struct stat held, named;
    if ((flock(descriptor, LOCK_EX | LOCK_NB) != 0 && (errno == EWOULDBLOCK || errno == EINTR)) ||
        fstat(descriptor, &held) != 0 || lstat(path, &named) != 0 || held.st_ino != named.st_ino) {
        close(descriptor);
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "another program is editing it");
    }
    *file = descriptor;
    return TOCSIN_OK;
}

void tocsin_host_unlock(const char *path, tocsin_host_file file) {
    unlink(path);
    close((int)file);
}

#endif
