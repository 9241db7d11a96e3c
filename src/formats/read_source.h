/* Mounts a source, and offers it to every reader. */
#ifndef TOCSIN_FORMATS_READ_SOURCE_H
#define TOCSIN_FORMATS_READ_SOURCE_H

#include "bank/source.h"

/* Reads a source over those of `base` that will lie under it. `*source` is the caller's to release, and NULL if it
 * could not be opened. Every problem is reported but TOCSIN_ERROR_MEMORY. */
tocsin_result tocsin_read_source(const tocsin_context *context, const tocsin_source_desc *desc, const tocsin_bank *base,
                                 tocsin_source **source);

/* What tocsin_mount_source made of a description. */
typedef struct tocsin_mounted_source {
    const tocsin_source_desc *desc;
    tocsin_mount *mount;
    const tocsin_file *only;
} tocsin_mounted_source;

/* The same from a mount, which it takes over. A load that is cancelled gives TOCSIN_ERROR_MEMORY. */
tocsin_result tocsin_read_mounted_source(const tocsin_context *context, tocsin_mounted_source mounted,
                                         const tocsin_bank *base, tocsin_stage stage, tocsin_source **source);

#endif
