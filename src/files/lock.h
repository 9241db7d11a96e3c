/* Keeps two threads or programs from reading one file of the host, changing it and writing it back at once, which would
 * lose the work of one. It binds only those that ask for it. Any thread. */
#ifndef TOCSIN_FILES_LOCK_H
#define TOCSIN_FILES_LOCK_H

#include "files/host.h"

typedef struct tocsin_file_lock {
    bool is_held;
    tocsin_host_file file;
    char path[TOCSIN_PATH_BYTES + 32];
} tocsin_file_lock;

/* Waits its turn, for a minute at most. Where `path` is no file there is nothing to lock, and it succeeds. */
tocsin_result tocsin_lock_file(const char *path, tocsin_file_lock *lock, tocsin_failure *failure);
void tocsin_unlock_file(tocsin_file_lock *lock);

#endif
