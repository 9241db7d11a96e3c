/* The sounds that the game adds one at a time. They lie over every source of a bank, and need no extension. Copies
 * share memory, and the threads are as for base/tree.h. */
#ifndef TOCSIN_BANK_ADDED_H
#define TOCSIN_BANK_ADDED_H

#include "bank/paths.h"
#include "base/tree.h"

/* All zeroes is an empty set. It holds the mount of each file. */
typedef struct tocsin_added {
    tocsin_tree files;
} tocsin_added;

static inline tocsin_added tocsin_added_copy(const tocsin_added *added) {
    return (tocsin_added){tocsin_tree_copy(&added->files)};
}

static inline void tocsin_added_free(tocsin_added *added) {
    tocsin_tree_free(&added->files);
}

/* True only if they have the same files, and always if one is a copy of the other. */
static inline bool tocsin_added_is_same(const tocsin_added *added, const tocsin_added *other) {
    return added->files.root == other->files.root;
}

static inline size_t tocsin_added_count(const tocsin_added *added) {
    return tocsin_tree_count(&added->files);
}

/* In no useful order. NULL past the last. */
static inline const tocsin_file *tocsin_added_at(const tocsin_added *added, size_t index) {
    return tocsin_tree_at(&added->files, index);
}

/* A put replaces the file of the same path. Each is false with no memory, and then has changed nothing. */
bool tocsin_added_put(const tocsin_context *context, tocsin_added *added, const tocsin_file *file);
bool tocsin_added_remove(const tocsin_context *context, tocsin_added *added, const tocsin_file *file);

/* NULL if there is none. */
const tocsin_file *tocsin_added_find(const tocsin_added *added, const char *path);
/* Finds up to two files whose paths, without any audio extension, are `stem`. */
void tocsin_added_complete(const tocsin_added *added, const char *stem, const tocsin_file *found[2]);

/* Puts the files that fit a pattern into a list that is in name order, over any of the same path. False with no memory.
 */
bool tocsin_added_list(const tocsin_context *context, const tocsin_added *added, const char *pattern,
                       tocsin_file_list *list);

/* tocsin_bank_find_file, as if the bank had those added sounds in place of its own. */
const tocsin_file *tocsin_bank_find_file_with(const tocsin_bank *bank, const tocsin_added *added, const char *path);

/* What a sound that is added to a bank could change, the least first. */
typedef enum tocsin_bearing {
    TOCSIN_BEARS_ON_NOTHING,
    TOCSIN_BEARS_ON_DEFINITIONS, /* one of them looks for it */
    TOCSIN_BEARS_ON_FILES,       /* it replaces or hides one */
} tocsin_bearing;

tocsin_bearing tocsin_bank_bearing_of(const tocsin_bank *bank, const char *path);

/* Visits each file that only one of the two has, at about the cost of those. */
void tocsin_added_compare(const tocsin_added *added, const tocsin_added *other,
                          void (*visit)(void *user, const tocsin_file *file), void *user);

#endif
