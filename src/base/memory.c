#include "base/memory.h"

#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

enum {
    ARENA_ALIGNMENT = 8,
    FIRST_BLOCK_BYTES = 2048,
    LARGEST_BLOCK_BYTES = 256 * 1024,
};

struct tocsin_arena_block {
    struct tocsin_arena_block *previous;
    size_t bytes;
    unsigned char data[];
};

static void *reallocate_watched(void *user, void *memory, size_t bytes) {
    tocsin_watched_context *watched = user;
    if (!bytes) {
        tocsin_free(&watched->inner, memory);
        return NULL;
    }
    void *resized = tocsin_reallocate(&watched->inner, memory, bytes, 1);
    if (!resized)
        TOCSIN_STORE(&watched->refused, true);
    return resized;
}

static void report_watched(void *user, const tocsin_diagnostic *diagnostic) {
    const tocsin_context *inner = &((tocsin_watched_context *)user)->inner;
    inner->report(inner->user, diagnostic);
}

const tocsin_context *tocsin_context_watch(tocsin_watched_context *watched, const tocsin_context *inner) {
    watched->inner = tocsin_context_copy(inner);
    watched->outer = (tocsin_context){reallocate_watched, watched->inner.report ? report_watched : NULL, watched};
    return &watched->outer;
}

tocsin_context tocsin_context_copy(const tocsin_context *context) {
    if (context && context->reallocate == reallocate_watched)
        return ((const tocsin_watched_context *)context->user)->inner;
    return context ? *context : (tocsin_context){0};
}

/* Half of the address space, so that callers can add a header without overflow. */
static bool fits(size_t count, size_t item_bytes) {
    return item_bytes == 0 || count <= SIZE_MAX / 2 / item_bytes;
}

void *tocsin_reallocate(const tocsin_context *context, void *memory, size_t count, size_t item_bytes) {
    if (!fits(count, item_bytes))
        return NULL;
    const size_t bytes = TOCSIN_MAX(count * item_bytes, 1);
    return context && context->reallocate ? context->reallocate(context->user, memory, bytes) : realloc(memory, bytes);
}

void *tocsin_allocate(const tocsin_context *context, size_t count, size_t item_bytes) {
    void *memory = tocsin_reallocate(context, NULL, count, item_bytes);
    return memory ? memset(memory, 0, count * item_bytes) : NULL;
}

void tocsin_free(const tocsin_context *context, const void *memory) {
    if (!memory)
        return;
    if (context && context->reallocate)
        context->reallocate(context->user, (void *)memory, 0);
    else
        free((void *)memory);
}

char *tocsin_copy_text(const tocsin_context *context, const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = tocsin_reallocate(context, NULL, bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void tocsin_clear(void *memory, size_t bytes) {
    memset(memory, 0, bytes);
}

void *tocsin_allocate_uncleared(const tocsin_context *context, size_t count, size_t item_bytes) {
    unsigned char *memory =
        fits(count, item_bytes) ? tocsin_reallocate(context, NULL, count * item_bytes + TOCSIN_LINE_BYTES, 1) : NULL;
    if (!memory)
        return NULL;
    /* The byte before the result says how far back the block begins. */
    const size_t skip = TOCSIN_LINE_BYTES - (uintptr_t)memory % TOCSIN_LINE_BYTES;
    memory[skip - 1] = (unsigned char)skip;
    return memory + skip;
}

void *tocsin_allocate_aligned(const tocsin_context *context, size_t count, size_t item_bytes) {
    void *memory = tocsin_allocate_uncleared(context, count, item_bytes);
    return memory ? memset(memory, 0, count * item_bytes) : NULL;
}

size_t tocsin_whole_lines(size_t bytes) {
    return (bytes + TOCSIN_LINE_BYTES - 1) / TOCSIN_LINE_BYTES * TOCSIN_LINE_BYTES;
}

void tocsin_free_aligned(const tocsin_context *context, void *memory) {
    unsigned char *bytes = memory;
    if (bytes)
        tocsin_free(context, bytes - bytes[-1]);
}

static void *take(tocsin_arena *arena, size_t count, size_t item_bytes) {
    if (!fits(count, item_bytes)) {
        arena->failed = true;
        return NULL;
    }
    const size_t bytes = (count * item_bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (!arena->block || bytes > arena->block->bytes - arena->used_bytes) {
        const size_t grown =
            arena->block ? TOCSIN_MIN(arena->block->bytes * 2, LARGEST_BLOCK_BYTES) : FIRST_BLOCK_BYTES;
        const size_t block_bytes = TOCSIN_MAX(grown, bytes);
        struct tocsin_arena_block *block = tocsin_reallocate(&arena->context, NULL, sizeof *block + block_bytes, 1);
        if (!block) {
            arena->failed = true;
            return NULL;
        }
        block->previous = arena->block;
        block->bytes = block_bytes;
        arena->block = block;
        arena->used_bytes = 0;
    }
    void *memory = arena->block->data + arena->used_bytes;
    arena->used_bytes += bytes;
    return memory;
}

void *tocsin_arena_allocate(tocsin_arena *arena, size_t count, size_t item_bytes) {
    void *memory = take(arena, count, item_bytes);
    return memory ? memset(memory, 0, count * item_bytes) : NULL;
}

void *tocsin_arena_copy(tocsin_arena *arena, const void *items, size_t count, size_t item_bytes) {
    void *memory = take(arena, count, item_bytes);
    return memory && count ? memcpy(memory, items, count * item_bytes) : memory;
}

char *tocsin_arena_text(tocsin_arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void tocsin_arena_free(tocsin_arena *arena) {
    while (arena->block) {
        struct tocsin_arena_block *previous = arena->block->previous;
        tocsin_free(&arena->context, arena->block);
        arena->block = previous;
    }
    arena->used_bytes = 0;
    arena->failed = false;
}
