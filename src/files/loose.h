/* One file in memory, in a mount of its own that lists nothing. So each lives only as long as it is used. Any thread.
 */
#ifndef TOCSIN_FILES_LOOSE_H
#define TOCSIN_FILES_LOOSE_H

#include "files/files.h"

#define TOCSIN_MOST_LOOSE_BYTES ((size_t)1 << 30)

typedef struct tocsin_loose_desc {
    const char *path;
    const char *mount_name; /* for diagnostics; may be NULL */
    uint64_t identity;
    const void *head; /* copied; the file's first bytes, which `data` follows */
    size_t head_bytes;
    const void *data; /* not copied */
    size_t bytes;
    /* Called when the file is gone. If it is NULL, `data` is freed with tocsin_free. */
    void (*release)(void *user);
    void *user;
} tocsin_loose_desc;

/* Release the file's mount to free it. NULL with no memory, and `data` is then still the caller's. */
const tocsin_file *tocsin_loose_create(const tocsin_context *context, const tocsin_loose_desc *desc);

/* Frees a file that nothing else has, and does not call its `release`. */
void tocsin_loose_abandon(const tocsin_file *file);

#endif
