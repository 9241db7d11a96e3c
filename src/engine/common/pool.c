#include "engine/common/pool.h"

bool tocsin_pool_grow(const tocsin_context *context, tocsin_pool *pool, size_t item_bytes) {
    const size_t first = pool->chunks.count * TOCSIN_POOL_CHUNK_ITEMS;
    if (first >= TOCSIN_POOL_MOST_ITEMS || !TOCSIN_RESERVE(context, pool->spares, first + TOCSIN_POOL_CHUNK_ITEMS) ||
        !TOCSIN_RESERVE(context, pool->chunks, pool->chunks.count + 1))
        return false;
    char *chunk = tocsin_allocate_aligned(context, TOCSIN_POOL_CHUNK_ITEMS, item_bytes);
    if (!chunk)
        return false;
    pool->chunks.items[pool->chunks.count++] = chunk;
    for (size_t i = TOCSIN_POOL_CHUNK_ITEMS; i--;) {
        void *item = chunk + i * item_bytes;
        *(uint64_t *)item = first + i;
        tocsin_pool_give(pool, item);
    }
    return true;
}

void tocsin_pool_free(const tocsin_context *context, tocsin_pool *pool) {
    for (size_t i = 0; i < pool->chunks.count; i++)
        tocsin_free_aligned(context, pool->chunks.items[i]);
    TOCSIN_ARRAY_FREE(context, pool->chunks);
    TOCSIN_ARRAY_FREE(context, pool->spares);
}
