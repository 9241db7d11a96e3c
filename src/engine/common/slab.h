/* Records of one size that are used again, so that a game stops allocating once it has reached its busiest moment. All
 * zeroes is an empty one. */
#ifndef TOCSIN_ENGINE_COMMON_SLAB_H
#define TOCSIN_ENGINE_COMMON_SLAB_H

#include "base/memory.h"

typedef struct tocsin_slab {
    void *spare;  /* each spare record begins with the address of the next */
    void *blocks; /* and so does each block */
} tocsin_slab;

/* A record that is all zeroes, and on a cache line. NULL if there is no memory. */
void *tocsin_slab_take(const tocsin_context *context, tocsin_slab *slab, size_t record_bytes);
void tocsin_slab_give(tocsin_slab *slab, void *record);
/* Frees every record, given back or not. */
void tocsin_slab_free(const tocsin_context *context, tocsin_slab *slab);

#endif
