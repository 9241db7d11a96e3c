/* The files of page/, which the build embeds. */
#ifndef TOCSIN_STUDIO_PAGE_H
#define TOCSIN_STUDIO_PAGE_H

#include <stddef.h>

typedef struct tocsin_page_file {
    const char *name;
    const unsigned char *data;
    size_t bytes;
} tocsin_page_file;

/* Ends with a NULL name. */
extern const tocsin_page_file tocsin_page_files[];

#endif
