/* Items that never move, found by generational handles. Each begins with its handle, a uint64_t: the index in the low
 * half, and in the high half a generation that is odd while the handle is valid. */
#ifndef TOCSIN_ENGINE_COMMON_POOL_H
#define TOCSIN_ENGINE_COMMON_POOL_H

#include "base/array.h"

#define TOCSIN_POOL_CHUNK_ITEMS 256
#define TOCSIN_POOL_MOST_ITEMS (1U << 22)

/* All zeroes is an empty one. */
typedef struct tocsin_pool {
    TOCSIN_ARRAY(char *) chunks;
    TOCSIN_ARRAY(void *) spares;
} tocsin_pool;

/* Adds a chunk of spare items. False if there is no memory, or at the limit. */
bool tocsin_pool_grow(const tocsin_context *context, tocsin_pool *pool, size_t item_bytes);

/* An item with a new handle, and the rest as it was left. NULL if the pool cannot grow. */
static inline void *tocsin_pool_take(const tocsin_context *context, tocsin_pool *pool, size_t item_bytes) {
    if (!pool->spares.count && !tocsin_pool_grow(context, pool, item_bytes))
        return NULL;
    uint64_t *item = pool->spares.items[--pool->spares.count];
    *item += 1ULL << 32;
    return item;
}

/* Makes the item's handle stale. */
static inline void tocsin_pool_revoke(void *item) {
    uint64_t *id = item;
    *id += *id & 1ULL << 32;
}

static inline void tocsin_pool_give(tocsin_pool *pool, void *item) {
    tocsin_pool_revoke(item);
    pool->spares.items[pool->spares.count++] = item;
}

/* NULL for a stale handle. */
static inline void *tocsin_pool_find(const tocsin_pool *pool, uint64_t id, size_t item_bytes) {
    const uint32_t index = (uint32_t)id;
    if (index / TOCSIN_POOL_CHUNK_ITEMS >= pool->chunks.count || !(id >> 32 & 1))
        return NULL;
    void *item = pool->chunks.items[index / TOCSIN_POOL_CHUNK_ITEMS] + index % TOCSIN_POOL_CHUNK_ITEMS * item_bytes;
    return *(const uint64_t *)item == id ? item : NULL;
}

void tocsin_pool_free(const tocsin_context *context, tocsin_pool *pool);

#endif
