#include "base/sized.h"

#include "base/memory.h"
#include "base/report.h"

#include <string.h>

enum {
    /* No table will grow past this, so a greater size was never set. */
    MOST_TABLE_BYTES = 1024
};

static size_t bytes_of(const void *given, size_t size_offset) {
    size_t bytes = 0;
    memcpy(&bytes, (const char *)given + size_offset, sizeof bytes);
    return bytes;
}

/* False if no version of the struct can have had that size. */
static bool take(const void *given, size_t given_bytes, size_t most_bytes, size_t size_offset, void *copy,
                 size_t copy_bytes) {
    if (given_bytes <= size_offset || given_bytes > most_bytes || given_bytes % _Alignof(size_t))
        return false;
    memcpy(copy, given, TOCSIN_MIN(given_bytes, copy_bytes));
    memcpy((char *)copy + size_offset, &copy_bytes, sizeof copy_bytes);
    return true;
}

tocsin_result tocsin_read_desc(const tocsin_context *context, const void *given, void *copy, size_t copy_bytes,
                               const char *defaults_name) {
    if (!given || take(given, bytes_of(given, 0), copy_bytes, 0, copy, copy_bytes))
        return TOCSIN_OK;
    return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                       "a description did not come from %s(): its struct_bytes is %zu. Start from what that function "
                       "returns, and change what you need",
                       defaults_name, bytes_of(given, 0));
}

tocsin_result tocsin_read_table(const tocsin_context *context, const void *given, void *copy, size_t copy_bytes,
                                size_t size_offset, size_t unsized_bytes, const char *type_name) {
    const size_t bytes = given ? bytes_of(given, size_offset) : 0;
    memset(copy, 0, copy_bytes);
    memcpy((char *)copy + size_offset, &copy_bytes, sizeof copy_bytes);
    if (!given || take(given, bytes ? bytes : unsized_bytes, MOST_TABLE_BYTES, size_offset, copy, copy_bytes))
        return TOCSIN_OK;
    return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "struct_bytes must be sizeof(%s), and not %zu",
                       type_name, bytes);
}
