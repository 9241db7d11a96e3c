#include "bank/entry.h"

#include "bank/rooms.h"
#include "base/assert.h"

#include <string.h>

tocsin_pool *tocsin_pool_create(const tocsin_context *context) {
    tocsin_pool *pool = tocsin_allocate(context, 1, sizeof *pool);
    if (pool) {
        TOCSIN_STORE(&pool->references, 1);
        pool->arena.context = tocsin_context_copy(context);
    }
    return pool;
}

tocsin_pool *tocsin_pool_retain(tocsin_pool *pool) {
    if (pool)
        TOCSIN_ADD(&pool->references, 1);
    return pool;
}

void tocsin_pool_release(tocsin_pool *pool) {
    if (!pool || TOCSIN_ADD(&pool->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = pool->arena.context;
    tocsin_arena_free(&pool->arena);
    tocsin_free(&context, pool);
}

static void release_handle(tocsin_handle *handle) {
    if (!handle || TOCSIN_ADD(&handle->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = handle->context;
    tocsin_free(&context, handle);
}

tocsin_handle *tocsin_entry_replace_handle(tocsin_entry *entry, const char *name) {
    TOCSIN_ASSERT(tocsin_kind_has_handle(entry->kind) && entry->state != TOCSIN_ENTRY_SEALED);
    release_handle(entry->handle);
    const size_t name_bytes = name ? strlen(name) + 1 : 0;
    entry->handle = name ? tocsin_allocate(&entry->pool->arena.context, 1, sizeof(tocsin_handle) + name_bytes) : NULL;
    if (entry->handle) {
        TOCSIN_STORE(&entry->handle->references, 1);
        entry->handle->context = entry->pool->arena.context;
        memcpy(entry->handle->name, name, name_bytes);
    }
    return entry->handle;
}

/* The definition that held until now becomes the last of the hidden ones. */
static void put_on_top(tocsin_entry *entry, tocsin_definition definition) {
    if (entry->node)
        entry->hidden[entry->hidden_count++] = (tocsin_definition){entry->order, entry->node};
    entry->order = definition.order;
    entry->node = definition.node;
}

tocsin_entry *tocsin_entry_create(tocsin_pool *pool, tocsin_kind kind, const tocsin_entry *old,
                                  const tocsin_definition *added, const tocsin_definition *removed) {
    const size_t old_count = old ? (size_t)old->hidden_count + 1 : 0, most_hidden = old ? old_count - !added : 0;
    tocsin_entry *entry = tocsin_allocate(&pool->arena.context, 1, sizeof *entry + most_hidden * sizeof *entry->hidden);
    if (!entry)
        return NULL;
    for (size_t i = 0; i < old_count; i++) {
        const tocsin_definition definition = tocsin_entry_definition(old, i);
        if (added && added->order < definition.order) {
            put_on_top(entry, *added);
            added = NULL;
        }
        if (removed && removed->order == definition.order && removed->node == definition.node)
            removed = NULL;
        else
            put_on_top(entry, definition);
    }
    if (added)
        put_on_top(entry, *added);
    entry->linked = kind == TOCSIN_ELEMENT_GROUP ? &entry->group : NULL;
    entry->kind = (uint8_t)kind;
    entry->handle = old && tocsin_kind_has_handle(kind) ? old->handle : NULL;
    if (entry->handle)
        TOCSIN_ADD(&entry->handle->references, 1);
    atomic_init(&entry->references, 1);
    entry->pool = tocsin_pool_retain(pool);
    return entry;
}

tocsin_entry *tocsin_entry_retain(tocsin_entry *entry) {
    if (entry)
        TOCSIN_ADD(&entry->references, 1);
    return entry;
}

void tocsin_entry_release(tocsin_entry *entry) {
    if (!entry || TOCSIN_ADD(&entry->references, UINT32_MAX) != 1)
        return;
    tocsin_pool *pool = entry->pool;
    if (tocsin_kind_has_handle(entry->kind))
        release_handle(entry->handle);
    else if (entry->kind == TOCSIN_KIND_LEVEL)
        tocsin_level_layout_release(entry->layout);
    tocsin_free(&pool->arena.context, entry);
    tocsin_pool_release(pool);
}

void tocsin_entry_advance(tocsin_entry *entry, tocsin_entry_state state) {
    TOCSIN_ASSERT(state == TOCSIN_ENTRY_DROPPED ? entry->state == TOCSIN_ENTRY_STALE : state == entry->state + 1U);
    entry->state = (uint8_t)state;
}

void tocsin_entry_move(tocsin_entry *entry, tocsin_pool *pool) {
    TOCSIN_ASSERT(entry->state == TOCSIN_ENTRY_STALE);
    tocsin_pool *old = entry->pool;
    entry->pool = tocsin_pool_retain(pool);
    tocsin_pool_release(old);
}
