#include "engine/common/pool.h"

/* `chunk_index` is of a blank chunk, or past the last. */
static bool make_chunk(const tocsin_context *context, tocsin_pool *pool, size_t chunk_index, size_t item_bytes) {
    const size_t count = TOCSIN_MAX(pool->chunks.count, chunk_index + 1);
    if (chunk_index > pool->chunks.count && !pool->blank_chunk &&
        !(pool->blank_chunk = tocsin_allocate_aligned(context, TOCSIN_POOL_CHUNK_ITEMS, item_bytes)))
        return false;
    if (!TOCSIN_RESERVE(context, pool->spares, count * TOCSIN_POOL_CHUNK_ITEMS) ||
        !TOCSIN_RESERVE(context, pool->chunks, count))
        return false;
    char *chunk = tocsin_allocate_aligned(context, TOCSIN_POOL_CHUNK_ITEMS, item_bytes);
    if (!chunk)
        return false;
    while (pool->chunks.count < count)
        pool->chunks.items[pool->chunks.count++] = pool->blank_chunk;
    pool->chunks.items[chunk_index] = chunk;
    for (size_t i = TOCSIN_POOL_CHUNK_ITEMS; i--;) {
        void *item = chunk + i * item_bytes;
        *(uint64_t *)item = chunk_index * TOCSIN_POOL_CHUNK_ITEMS + i;
        tocsin_pool_give(pool, item);
    }
    return true;
}

bool tocsin_pool_grow(const tocsin_context *context, tocsin_pool *pool, size_t item_bytes) {
    size_t index = pool->blank_chunk ? 0 : pool->chunks.count;
    while (index < pool->chunks.count && pool->chunks.items[index] != pool->blank_chunk)
        index++;
    return index < TOCSIN_POOL_MOST_ITEMS / TOCSIN_POOL_CHUNK_ITEMS && make_chunk(context, pool, index, item_bytes);
}

uint32_t tocsin_pool_later_generation(const tocsin_pool *pool, uint32_t other) {
    const uint32_t ahead = other - pool->generation;
    return pool->generation + (ahead <= INT32_MAX ? ahead - ahead % TOCSIN_POOL_GENERATION_STEP : 0);
}

bool tocsin_pool_offer(const tocsin_context *context, tocsin_pool *pool, uint64_t id, size_t item_bytes) {
    const size_t chunk_index = (uint32_t)id / TOCSIN_POOL_CHUNK_ITEMS;
    pool->spares.count = 0;
    if ((chunk_index >= pool->chunks.count || pool->chunks.items[chunk_index] == pool->blank_chunk) &&
        !make_chunk(context, pool, chunk_index, item_bytes))
        return false;
    pool->spares.items[0] = tocsin_pool_at(pool, (uint32_t)id, item_bytes);
    pool->spares.count = 1;
    pool->generation = (uint32_t)(id >> 32) - TOCSIN_POOL_GENERATION_STEP;
    return true;
}

void tocsin_pool_go_on(tocsin_pool *pool, uint32_t generation, size_t item_bytes, bool (*is_spare)(const void *item)) {
    pool->generation = generation;
    pool->spares.count = 0;
    for (size_t chunk_index = pool->chunks.count; chunk_index--;) {
        char *chunk = pool->chunks.items[chunk_index];
        for (size_t i = chunk == pool->blank_chunk ? 0 : TOCSIN_POOL_CHUNK_ITEMS; i--;)
            if (is_spare(chunk + i * item_bytes))
                pool->spares.items[pool->spares.count++] = chunk + i * item_bytes;
    }
}

void tocsin_pool_free(const tocsin_context *context, tocsin_pool *pool) {
    for (size_t i = 0; i < pool->chunks.count; i++)
        if (pool->chunks.items[i] != pool->blank_chunk)
            tocsin_free_aligned(context, pool->chunks.items[i]);
    tocsin_free_aligned(context, pool->blank_chunk);
    TOCSIN_ARRAY_FREE(context, pool->chunks);
    TOCSIN_ARRAY_FREE(context, pool->spares);
}
