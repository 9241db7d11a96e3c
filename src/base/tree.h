/* A set of pairs of a key and a pointer, in order of key, whose copies share memory: a copy costs nothing, and a change
 * to one copy duplicates only the few nodes on its way. It is a B-tree. A copy that nobody changes may be read and
 * copied by any number of threads, and each copy may be freed on any thread. */
#ifndef TOCSIN_BASE_TREE_H
#define TOCSIN_BASE_TREE_H

#include "tocsin/base.h"

/* How a tree keeps its values alive. */
typedef struct tocsin_tree_ownership {
    void (*retain)(void *value);
    void (*release)(void *value);
} tocsin_tree_ownership;

/* All zeroes is an empty tree that does not own its values. */
typedef struct tocsin_tree {
    struct tocsin_tree_node *root;
    const tocsin_tree_ownership *ownership;
} tocsin_tree;

tocsin_tree tocsin_tree_copy(const tocsin_tree *tree);
void tocsin_tree_free(tocsin_tree *tree);

/* A key may have many values, none of them NULL, which lie in order of address. A put does nothing if the pair is
 * there, nor a removal if it is not. Each is false with no memory, and the tree then holds what it held. */
bool tocsin_tree_put(const tocsin_context *context, tocsin_tree *tree, uint64_t key, const void *value);
bool tocsin_tree_remove(const tocsin_context *context, tocsin_tree *tree, uint64_t key, const void *value);

size_t tocsin_tree_count(const tocsin_tree *tree);
/* The value with `index` pairs before it; NULL past the last. */
void *tocsin_tree_at(const tocsin_tree *tree, size_t index);

/* Walks the pairs in order, for as long as the tree is not changed. `value` is NULL past the last. */
typedef struct tocsin_tree_cursor {
    uint64_t key;
    void *value;
    const struct tocsin_tree_node *root, *leaf;
    uint32_t place;
    uint64_t last_key;
} tocsin_tree_cursor;

tocsin_tree_cursor tocsin_tree_range(const tocsin_tree *tree, uint64_t first_key, uint64_t last_key);
void tocsin_tree_next(tocsin_tree_cursor *cursor);
/* For comparing two copies: moves two cursors past the pair at which both stand, and past as many more as lie with it
 * in memory that the copies share. */
void tocsin_tree_pass_shared(tocsin_tree_cursor *a, tocsin_tree_cursor *b);

/* NOLINTBEGIN(bugprone-macro-parentheses): `cursor` is a name */
#define TOCSIN_TREE_EACH(cursor, tree, first_key, last_key)                                                            \
    for (tocsin_tree_cursor cursor = tocsin_tree_range(tree, first_key, last_key); cursor.value;                       \
         tocsin_tree_next(&cursor))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
