/* Reads a struct that has a `size_t struct_bytes`, as an older or a newer program gives it. tocsin/base.h has the
 * rules by which such structs grow. Any thread. */
#ifndef TOCSIN_BASE_SIZED_H
#define TOCSIN_BASE_SIZED_H

#include "tocsin/base.h"

/* Fills `*copy` from `given`, with what `defaults()` gives for all that it lacks; NULL lacks everything. If `given` did
 * not come from that function, this reports so and returns TOCSIN_ERROR_ARGUMENT, and `*copy` holds the defaults. */
#define TOCSIN_READ_DESC(context, given, copy, defaults)                                                               \
    (*(copy) = defaults(), tocsin_read_desc(context, 1 ? (given) : (copy), copy, sizeof *(copy), #defaults))

/* The same for a struct with no defaults function, such as a table of callbacks: what it lacks is 0, and its size need
 * not be its first member. A `struct_bytes` of 0 stands for `unsized_bytes`, or is refused if that is 0 too. */
#define TOCSIN_READ_TABLE(context, given, copy, type, unsized_bytes)                                                   \
    tocsin_read_table(context, 1 ? (given) : (copy), copy, sizeof(type), offsetof(type, struct_bytes), unsized_bytes,  \
                      #type)

/* For `unsized_bytes`: the size of a struct up to the end of `member`. */
#define TOCSIN_BYTES_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

tocsin_result tocsin_read_desc(const tocsin_context *context, const void *given, void *copy, size_t copy_bytes,
                               const char *defaults_name);
tocsin_result tocsin_read_table(const tocsin_context *context, const void *given, void *copy, size_t copy_bytes,
                                size_t size_offset, size_t unsized_bytes, const char *type_name);

#endif
