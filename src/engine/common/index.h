/* A hash table whose nodes lie inside their items. It grows one bucket at a time, so no call stops to rehash it all,
 * however many names a game has played. All zeroes is an empty one. */
#ifndef TOCSIN_ENGINE_COMMON_INDEX_H
#define TOCSIN_ENGINE_COMMON_INDEX_H

#include "base/array.h"

typedef struct tocsin_index_node {
    struct tocsin_index_node *next; /* in its bucket */
    uint64_t hash;                  /* its low bits must be well mixed */
} tocsin_index_node;

typedef struct tocsin_index {
    TOCSIN_ARRAY(tocsin_index_node *) buckets;
    size_t mask; /* the least that covers every bucket */
    size_t count;
} tocsin_index;

static inline size_t tocsin_index_bucket(const tocsin_index *index, uint64_t hash) {
    const size_t bucket = (size_t)hash & index->mask;
    return bucket < index->buckets.count ? bucket : bucket & index->mask >> 1;
}

/* The first node of that hash from `node` on, or NULL. */
static inline tocsin_index_node *tocsin_index_from(tocsin_index_node *node, uint64_t hash) {
    while (node && node->hash != hash)
        node = node->next;
    return node;
}

static inline tocsin_index_node *tocsin_index_find(const tocsin_index *index, uint64_t hash) {
    return index->count ? tocsin_index_from(index->buckets.items[tocsin_index_bucket(index, hash)], hash) : NULL;
}

/* A hash for a number. No two numbers share one. */
static inline uint64_t tocsin_index_hash(uint64_t number) {
    number = (number ^ number >> 32) * 0x9E3779B97F4A7C15U;
    return number ^ number >> 32;
}

/* False if there is no memory. */
bool tocsin_index_add(const tocsin_context *context, tocsin_index *index, tocsin_index_node *node, uint64_t hash);
void tocsin_index_remove(tocsin_index *index, const tocsin_index_node *node);
/* Leaves the nodes alone. */
void tocsin_index_free(const tocsin_context *context, tocsin_index *index);

#endif
