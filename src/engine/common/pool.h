/* Items that never move, found by generational handles. Each begins with its handle, a uint64_t: the index in the low
 * half, and in the high half a generation that is odd while the handle is valid. A pool counts its generations across
 * all its items, so one number says which handles have ever been given out. */
#ifndef TOCSIN_ENGINE_COMMON_POOL_H
#define TOCSIN_ENGINE_COMMON_POOL_H

#include "base/array.h"

#define TOCSIN_POOL_CHUNK_ITEMS 256
#define TOCSIN_POOL_MOST_ITEMS (1U << 22)
#define TOCSIN_POOL_GENERATION_STEP 8U

/* A pool's generations go up in steps from its kind, so a handle of one kind is stale in a pool of another. */
typedef enum tocsin_pool_kind {
    TOCSIN_POOL_SOUNDS = 1,
    TOCSIN_POOL_EMITTERS = 3,
    TOCSIN_POOL_STREAMS = 5, /* the sounds whose samples the game pushes */
} tocsin_pool_kind;

typedef struct tocsin_pool {
    TOCSIN_ARRAY(char *) chunks;
    TOCSIN_ARRAY(void *) spares;
    uint32_t generation; /* the last that was given out */
    char *blank_chunk;   /* all zeroes: it stands for the chunks that a restored state has skipped; or NULL */
} tocsin_pool;

static inline tocsin_pool tocsin_pool_empty(tocsin_pool_kind kind) {
    return (tocsin_pool){.generation = (uint32_t)kind - TOCSIN_POOL_GENERATION_STEP};
}

/* Whether or not it is stale. */
static inline tocsin_pool_kind tocsin_handle_kind(uint64_t id) {
    return (tocsin_pool_kind)((id >> 32 | 1) % TOCSIN_POOL_GENERATION_STEP);
}

static inline bool tocsin_handle_is_revoked(uint64_t id) {
    return !(id >> 32 & 1);
}

/* The handle as it was given out. */
static inline uint64_t tocsin_handle_unrevoked(uint64_t id) {
    return id | 1ULL << 32;
}

/* Adds a chunk of spare items. False if there is no memory, or at the limit. */
bool tocsin_pool_grow(const tocsin_context *context, tocsin_pool *pool, size_t item_bytes);

/* An item with a new handle, and the rest as it was left. NULL if the pool cannot grow. */
static inline void *tocsin_pool_take(const tocsin_context *context, tocsin_pool *pool, size_t item_bytes) {
    if (!pool->spares.count && !tocsin_pool_grow(context, pool, item_bytes))
        return NULL;
    uint64_t *item = pool->spares.items[--pool->spares.count];
    *item = (uint64_t)(pool->generation += TOCSIN_POOL_GENERATION_STEP) << 32 | (uint32_t)*item;
    return item;
}

/* Makes the item's handle stale. */
static inline void tocsin_pool_revoke(void *item) {
    *(uint64_t *)item &= ~(1ULL << 32);
}

static inline void tocsin_pool_give(tocsin_pool *pool, void *item) {
    tocsin_pool_revoke(item);
    pool->spares.items[pool->spares.count++] = item;
}

static inline size_t tocsin_pool_size(const tocsin_pool *pool) {
    return pool->chunks.count * TOCSIN_POOL_CHUNK_ITEMS;
}

/* For an index under the pool's size, whether or not that item is spare. */
static inline void *tocsin_pool_at(const tocsin_pool *pool, size_t index, size_t item_bytes) {
    return pool->chunks.items[index / TOCSIN_POOL_CHUNK_ITEMS] + index % TOCSIN_POOL_CHUNK_ITEMS * item_bytes;
}

/* NULL for a stale handle. */
static inline void *tocsin_pool_find(const tocsin_pool *pool, uint64_t id, size_t item_bytes) {
    const uint32_t index = (uint32_t)id;
    if (index / TOCSIN_POOL_CHUNK_ITEMS >= pool->chunks.count || tocsin_handle_is_revoked(id))
        return NULL;
    void *item = tocsin_pool_at(pool, index, item_bytes);
    return *(const uint64_t *)item == id ? item : NULL;
}

/* ---- For a saved state ---- */

/* Whether a pool of this kind could have given it out. */
static inline bool tocsin_handle_is_of(uint64_t id, tocsin_pool_kind kind) {
    return (uint32_t)id < TOCSIN_POOL_MOST_ITEMS && (id >> 32) % TOCSIN_POOL_GENERATION_STEP == kind;
}

/* The generation from which new handles would differ both from its own and from those of a pool that came to `other`.
 */
uint32_t tocsin_pool_later_generation(const tocsin_pool *pool, uint32_t other);

/* Has the next take give this very handle, whose item must be spare. False if there is no memory. After the last such
 * take, and before any other, call the next function. */
bool tocsin_pool_offer(const tocsin_context *context, tocsin_pool *pool, uint64_t id, size_t item_bytes);
void tocsin_pool_go_on(tocsin_pool *pool, uint32_t generation, size_t item_bytes, bool (*is_spare)(const void *item));

void tocsin_pool_free(const tocsin_context *context, tocsin_pool *pool);

#endif
