/* A priority queue whose nodes lie inside their items, so it never allocates. It is a pairing heap: adding takes
 * constant time whatever the order, and removing takes logarithmic time on average. All zeroes is empty. */
#ifndef TOCSIN_BASE_HEAP_H
#define TOCSIN_BASE_HEAP_H

#include "tocsin/base.h"

typedef struct tocsin_heap_node {
    int64_t key;
    uint64_t order; /* of equal keys, the one that was added first comes first */
    struct tocsin_heap_node *child, *next;
    struct tocsin_heap_node *previous; /* the sibling before it, or else its parent */
} tocsin_heap_node;

typedef struct tocsin_heap {
    tocsin_heap_node *first; /* has the least key; NULL when empty */
    uint64_t added;
} tocsin_heap;

/* The node's `key` must be set. */
void tocsin_heap_add(tocsin_heap *heap, tocsin_heap_node *node);
/* Takes out any node that is in the heap. */
void tocsin_heap_remove(tocsin_heap *heap, tocsin_heap_node *node);

/* The item that holds the first node, which must exist. */
#define TOCSIN_HEAP_FIRST(type, member, heap) ((type *)((char *)(heap)->first - offsetof(type, member)))

#endif
