/* Arrays that grow. All zeroes is an empty one. The macros evaluate `array` more than once. */
#ifndef TOCSIN_BASE_ARRAY_H
#define TOCSIN_BASE_ARRAY_H

#include "base/memory.h"

#define TOCSIN_ARRAY(type)                                                                                             \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be in parentheses */                         \
        size_t count, capacity;                                                                                        \
    }

/* `items` is the address of the array's pointer. */
bool tocsin_array_grow(const tocsin_context *context, void *items, size_t *capacity, size_t wanted, size_t item_bytes);

/* Makes room for `wanted` items in all. False if there is no memory; the array is then as it was. */
#define TOCSIN_RESERVE(context, array, wanted)                                                                         \
    ((wanted) <= (array).capacity ||                                                                                   \
     tocsin_array_grow(context, &(array).items, &(array).capacity, wanted, sizeof *(array).items))

/* Appends a value. False if there is no memory. */
#define TOCSIN_PUSH(context, array, ...)                                                                               \
    (TOCSIN_RESERVE(context, array, (array).count + 1) &&                                                              \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#define TOCSIN_ARRAY_FREE(context, array)                                                                              \
    (tocsin_free(context, (array).items), (array).items = NULL, (array).count = (array).capacity = 0)

#endif
