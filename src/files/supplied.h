/* What is special about the files that the game supplies, from memory or by callbacks. Any thread.
 *
 * Callbacks may be "unlisted": the game is asked for each path when it is first wanted, and its answer is kept. They
 * may also be "bound" to the game's thread, and every other thread then fails to read their files. */
#ifndef TOCSIN_FILES_SUPPLIED_H
#define TOCSIN_FILES_SUPPLIED_H

#include "files/files.h"

typedef enum tocsin_supply {
    TOCSIN_SUPPLY_NONE, /* it is of the host, or an archive */
    TOCSIN_SUPPLY_MEMORY,
    TOCSIN_SUPPLY_LISTED,
    TOCSIN_SUPPLY_UNLISTED,
} tocsin_supply;

tocsin_supply tocsin_mount_supply(const tocsin_mount *mount);

/* Whether an unlisted mount has found or presumed a file whose path, without any audio extension, is `stem`. */
bool tocsin_mount_has_met(const tocsin_mount *mount, const char *stem);

/* ---- Bound callbacks ---- */

bool tocsin_mount_is_bound(const tocsin_mount *mount);
/* Whether it is bound, and to another thread than this. */
bool tocsin_mount_is_out_of_reach(const tocsin_mount *mount);

/* The mount that has a file's bytes: its own, or the one that holds its outermost archive. */
const tocsin_mount *tocsin_file_root(const tocsin_file *file);

/* Binds a bound mount to this thread, and closes the files that other threads have done with. */
void tocsin_mount_attend(tocsin_mount *mount);

/* Whether the caller's reference is the only one. */
bool tocsin_mount_is_unshared(const tocsin_mount *mount);

/* For an unlisted mount that is out of reach: a file that stands for whichever audio file `path` turns out to mean when
 * it is opened. NULL for any other mount, and if the game is known to have none. */
const tocsin_file *tocsin_mount_presume(const tocsin_mount *mount, const char *path);

/* ---- For a recording ---- */

typedef struct tocsin_file_use {
    const tocsin_file *file;
    bool is_opened; /* or else only found */
} tocsin_file_use;

/* Callbacks note when each file is first found or presumed, if they are unlisted, and when it is first opened. False
 * past the last note so far. */
bool tocsin_mount_get_use(const tocsin_mount *mount, size_t index, tocsin_file_use *use);

#endif
