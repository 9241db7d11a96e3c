/* Makes a folder that appears whole or not at all. It is written under a hidden name beside its own, and then renamed.
 * A staging belongs to one thread at a time. */
#ifndef TOCSIN_FILES_STAGING_H
#define TOCSIN_FILES_STAGING_H

#include "files/host.h"

typedef struct tocsin_staging {
    char path[TOCSIN_PATH_BYTES]; /* the folder to write into, which is not yet there */
    char target[TOCSIN_PATH_BYTES], lock_path[TOCSIN_PATH_BYTES];
    tocsin_host_file lock;
} tocsin_staging;

/* Removes what a program that was killed has left. TOCSIN_ERROR_LIMIT means that another is making the folder now. */
tocsin_result tocsin_staging_open(tocsin_staging *staging, const char *folder, tocsin_failure *failure);

/* With `keep`, what was written becomes the folder, which must be absent or empty. Otherwise, and if that fails, it is
 * removed. */
tocsin_result tocsin_staging_close(tocsin_staging *staging, bool keep, tocsin_failure *failure);

/* Removes what a program that was killed has left beside `folder`, and writes nothing if there is no such thing. */
void tocsin_staging_sweep(const char *folder);

#endif
