/* The lock is a hidden file beside the one that is edited, since each edit replaces that one. */
#include "files/lock.h"

#include "base/text.h"
#include "base/thread.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_WAIT_SECONDS = 60,
    PAUSE_MS = 5,
};

tocsin_result tocsin_lock_file(const char *path, tocsin_file_lock *lock, tocsin_failure *failure) {
    lock->is_held = false;
    tocsin_host_status status;
    const tocsin_result found = tocsin_host_stat(path, &status, &(tocsin_failure){0});
    if (found == TOCSIN_OK ? status.kind != TOCSIN_HOST_FILE : found == TOCSIN_ERROR_NOT_FOUND)
        return TOCSIN_OK;
    char target[TOCSIN_PATH_BYTES];
    if (tocsin_host_write_target(path, target, failure) != TOCSIN_OK)
        return failure->result;
    const size_t length = tocsin_host_folder_length(target);
    snprintf(lock->path, sizeof lock->path, "%.*s.tocsin-lock-%016llx", (int)length, target,
             (unsigned long long)tocsin_name_hash(target + length, strlen(target + length)));
    for (const double began = tocsin_wall_seconds();; tocsin_sleep_ms(PAUSE_MS)) {
        const tocsin_result result = tocsin_host_lock(lock->path, &lock->file, failure);
        lock->is_held = result == TOCSIN_OK;
        if (result != TOCSIN_ERROR_LIMIT || tocsin_wall_seconds() - began > MOST_WAIT_SECONDS)
            return result;
    }
}

void tocsin_unlock_file(tocsin_file_lock *lock) {
    if (lock->is_held)
        tocsin_host_unlock(lock->path, lock->file);
    lock->is_held = false;
}
