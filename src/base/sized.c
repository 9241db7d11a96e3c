#include "base/sized.h"

#include "base/memory.h"
#include "base/report.h"

#include <string.h>

enum {
    /* No table will grow past this, so a greater size was never set. */
    MOST_TABLE_BYTES = 1024
};

/* False if no version of the struct can have had that size. */
static bool take(const void *given, size_t given_bytes, size_t most_bytes, void *copy, size_t copy_bytes) {
    if (!given_bytes || given_bytes > most_bytes || given_bytes % _Alignof(size_t))
        return false;
    memcpy(copy, given, TOCSIN_MIN(given_bytes, copy_bytes));
    memcpy(copy, &copy_bytes, sizeof copy_bytes);
    return true;
}

static size_t bytes_of(const void *given) {
    size_t bytes = 0;
    memcpy(&bytes, given, sizeof bytes);
    return bytes;
}

tocsin_result tocsin_read_desc(const tocsin_context *context, const void *given, void *copy, size_t copy_bytes,
                               const char *defaults_name) {
    if (!given || take(given, bytes_of(given), copy_bytes, copy, copy_bytes))
        return TOCSIN_OK;
    return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                       "a description did not come from %s(): its struct_bytes is %zu. Start from what that function "
                       "returns, and change what you need",
                       defaults_name, bytes_of(given));
}

tocsin_result tocsin_read_table(const tocsin_context *context, const void *given, void *copy, size_t copy_bytes,
                                size_t unsized_bytes, const char *type_name) {
    memset(copy, 0, copy_bytes);
    memcpy(copy, &copy_bytes, sizeof copy_bytes);
    if (!given || take(given, bytes_of(given) ? bytes_of(given) : unsized_bytes, MOST_TABLE_BYTES, copy, copy_bytes))
        return TOCSIN_OK;
    return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "struct_bytes must be sizeof(%s), and not %zu",
                       type_name, bytes_of(given));
}
