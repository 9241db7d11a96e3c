/* What live reload needs to know of a folder's files. Any thread. */
#ifndef TOCSIN_FILES_FOLDER_H
#define TOCSIN_FILES_FOLDER_H

#include "files/files.h"

/* Of the host, whether it is a source itself or merely holds one. */
bool tocsin_mount_is_folder(const tocsin_mount *mount);

/* Calls `visit` for each file that differs between two mounts of one folder, with NULL for the mount that lacks it. A
 * link that is newly refused counts as a new file. Where the folder merely holds the source, only what `old` has listed
 * is compared, and a file may be visited more than once. False if they are not mounts of the same kind. */
typedef void tocsin_folder_visit(void *user, const tocsin_file *old, const tocsin_file *now);
bool tocsin_folder_compare(const tocsin_mount *old, const tocsin_mount *now, tocsin_folder_visit *visit, void *user);

/* The names of the files and folders at the root of a folder that merely holds the source, as they were when first
 * read. Only `path` is set. Every file that the mount gives lies under one of them, but for the source itself. False if
 * they cannot be read. */
bool tocsin_folder_root_names(const tocsin_mount *mount, const tocsin_file **names, size_t *count);

/* The rest take a file of a folder. */

/* When it was listed. */
uint64_t tocsin_folder_file_bytes(const tocsin_file *file);

/* Whether it has been opened, or asked for by its whole path. */
bool tocsin_folder_file_is_used(const tocsin_file *file);
void tocsin_folder_file_note_use(const tocsin_file *file);

/* Makes a file pass for its `old` version, so that what plays of that is left alone. Its mount then counts as changed.
 * No other thread may have the mount yet. */
void tocsin_folder_file_hold_back(const tocsin_file *file, const tocsin_file *old);

#endif
