#include "base/array.h"

#include <string.h>

bool tocsin_array_grow(const tocsin_context *context, void *items, size_t *capacity, size_t wanted, size_t item_bytes) {
    const size_t doubled = *capacity ? *capacity * 2 : 8;
    const size_t count = TOCSIN_MAX(wanted, doubled);
    /* The pointer is copied, since its real type is not void *. */
    void *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    memory = tocsin_reallocate(context, memory, count, item_bytes);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = count;
    return true;
}
