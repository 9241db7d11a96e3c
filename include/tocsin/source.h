/* Sources, and the bank that is made of them. A bank never changes, so any thread may use one. */
#ifndef TOCSIN_SOURCE_H
#define TOCSIN_SOURCE_H

#include "tocsin/base.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_bank tocsin_bank;

typedef struct tocsin_memory_file {
    const char *path;
    const void *data; /* copied */
    size_t bytes;
} tocsin_memory_file;

/* The game's own file system. Definitions are read on the thread that loads the bank, and audio on the loader's or, for
 * the header that a mix-in needs, on the game's. So files may be in use on several threads at once, each open file on
 * one at a time, unless `game_thread_only` is set. */
typedef struct tocsin_file_callbacks {
    size_t struct_bytes; /* sizeof(tocsin_file_callbacks) */
    void *user;
    /* Calls `add` with the path of every file. False if it failed. If it is NULL, `open` is asked for each path when
     * that is first wanted, and a wildcard matches none of these files. */
    bool (*list)(void *user, void (*add)(void *listing, const char *path), void *listing);
    /* Takes a path as `list` gave it, or else as it was written, with forward slashes. Returns NULL if there is no
     * such file or it failed. */
    void *(*open)(void *user, const char *path, uint64_t *bytes);
    /* Returns the bytes read, or -1. */
    int64_t (*read)(void *user, void *file, uint64_t offset, void *data, size_t bytes);
    void (*close)(void *user, void *file);
    /* Optional: called, on any thread, when nothing will use `user` again. */
    void (*release)(void *user);
    /* Has all of these, `release` too, called only on the thread that calls tocsin_update. Load the source on that
     * thread. Updates then read each file that is played into memory. */
    bool game_thread_only;
} tocsin_file_callbacks;

/* A folder, an archive, a game's install folder, a definition file or an audio file; or, with `files` or `callbacks`,
 * a tree that the game supplies, for which `path` is only a name. */
typedef struct tocsin_source_desc {
    const char *path;
    const tocsin_memory_file *files;
    size_t file_count;
    const tocsin_file_callbacks *callbacks;
    /* A symbolic link that leads out of a folder is an error and is left out, unless it leads to an archive or this is
     * true. Set it only for a source that you trust: a mod could link to any file of the player's. */
    bool follow_links;
    /* sizeof(tocsin_source_desc), or 0, which stands for the same. It is here so that an initialiser may begin with the
     * path. */
    size_t struct_bytes;
    uint64_t reserved[4]; /* so that an array of these keeps its stride */
} tocsin_source_desc;

/* Makes a bank of `base` (NULL for none) with one more source over it. A source of the same path that `base` holds is
 * read again, in its place. Every problem is reported. On TOCSIN_ERROR_DATA `*bank` holds all that was right, if the
 * source could be opened at all; on other errors it is NULL. A NULL `source` adds nothing.
 *
 * The new bank shares with `base` all that the source does not affect, so the time and the memory are in proportion to
 * the change. The same holds for tocsin_bank_unload. Either bank may be released first. */
TOCSIN_API tocsin_result tocsin_bank_load(const tocsin_context *context, const tocsin_bank *base,
                                          const tocsin_source_desc *source, tocsin_bank **bank);

/* Makes a bank of `base` without the source of that path. */
TOCSIN_API tocsin_result tocsin_bank_unload(const tocsin_context *context, const tocsin_bank *base, const char *path,
                                            tocsin_bank **bank);

/* Whether Tocsin takes two names, paths or labels for the same: case, the way accents are composed and the kind of
 * slash do not count. Any thread. */
TOCSIN_API bool tocsin_same_name(const char *name, const char *other_name);

TOCSIN_API tocsin_bank *tocsin_bank_retain(tocsin_bank *bank);
TOCSIN_API void tocsin_bank_release(tocsin_bank *bank);

TOCSIN_END_DECLS

#endif
