/* Allocation through the game's allocator, and arenas for what is freed all at once. */
#ifndef TOCSIN_BASE_MEMORY_H
#define TOCSIN_BASE_MEMORY_H

#include "base/atomic.h"
#include "tocsin/base.h"

#define TOCSIN_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TOCSIN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TOCSIN_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TOCSIN_CLAMP(value, low, high) TOCSIN_MIN(TOCSIN_MAX(value, low), high)

/* A copy of the context, or the default one for NULL. */
tocsin_context tocsin_context_copy(const tocsin_context *context);

/* Notes each refusal on its way, for code that carries on without the memory and has no result to return. */
typedef struct tocsin_watched_context {
    tocsin_context outer; /* the one to use. tocsin_context_copy makes `inner` of it, so a copy may outlive this */
    tocsin_context inner;
    TOCSIN_ATOMIC(bool) refused;
} tocsin_watched_context;

const tocsin_context *tocsin_context_watch(tocsin_watched_context *watched, const tocsin_context *inner);

/* `context` may be NULL throughout. Each returns NULL when refused, or when count times size overflows. */
void *tocsin_allocate(const tocsin_context *context, size_t count, size_t item_bytes); /* zeroed */
void *tocsin_reallocate(const tocsin_context *context, void *memory, size_t count, size_t item_bytes);
void tocsin_free(const tocsin_context *context, const void *memory);
char *tocsin_copy_text(const tocsin_context *context, const char *text);

/* For the paths of a play. Where gcc knows the size it clears with `rep stos`, which is several times as slow. */
void tocsin_clear(void *memory, size_t bytes);

/* Zeroed, and on a cache line. */
void *tocsin_allocate_aligned(const tocsin_context *context, size_t count, size_t item_bytes);
/* On a cache line too, but not zeroed: clearing a large block makes the system map every page of it at once. */
void *tocsin_allocate_uncleared(const tocsin_context *context, size_t count, size_t item_bytes);
/* For both of those. */
void tocsin_free_aligned(const tocsin_context *context, void *memory);
/* Rounds up to a whole number of cache lines. */
size_t tocsin_whole_lines(size_t bytes);

/* All zeroes is an empty arena, once `context` is set. */
typedef struct tocsin_arena {
    tocsin_context context;
    struct tocsin_arena_block *block;
    size_t used_bytes;
    bool failed; /* some allocation was refused: lets a long job check once, at its end */
} tocsin_arena;

void *tocsin_arena_allocate(tocsin_arena *arena, size_t count, size_t item_bytes); /* zeroed */
void *tocsin_arena_copy(tocsin_arena *arena, const void *items, size_t count, size_t item_bytes);
char *tocsin_arena_text(tocsin_arena *arena, const char *text, size_t length); /* adds the NUL */
void tocsin_arena_free(tocsin_arena *arena);

#endif
