/* Reads a file into memory a slice at a time. One thread at a time. */
#ifndef TOCSIN_FILES_COPYING_H
#define TOCSIN_FILES_COPYING_H

#include "files/files.h"

/* All zeroes is one that is not under way. */
typedef struct tocsin_copying {
    tocsin_reader *reader;
    char *data;
    size_t done_bytes, room_bytes;
} tocsin_copying;

tocsin_result tocsin_copying_begin(tocsin_copying *copying, const tocsin_file *file, tocsin_failure *failure);

/* Reads up to `most_bytes` more. After the last it gives a loose file with the name and the identity of `file`, and
 * until then NULL. It is no longer under way once it has given that, or has failed. */
const tocsin_file *tocsin_copying_step(const tocsin_context *context, tocsin_copying *copying, const tocsin_file *file,
                                       size_t most_bytes, tocsin_failure *failure);

/* It need not be under way. */
void tocsin_copying_cancel(const tocsin_context *context, tocsin_copying *copying);

#endif
