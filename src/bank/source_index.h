/* Keeps a bank's sources alive, and finds among hundreds of them the few that a question is about. Copies share memory,
 * and the threads are as for base/tree.h. */
#ifndef TOCSIN_BANK_SOURCE_INDEX_H
#define TOCSIN_BANK_SOURCE_INDEX_H

#include "bank/source.h"
#include "base/tree.h"

/* A source is filed with its rank: a number that rises through the stack, and that stays the same when a source under
 * it is removed. */
#define TOCSIN_RANK_BITS 42
#define TOCSIN_MOST_RANK (UINT64_MAX >> (64 - TOCSIN_RANK_BITS))

/* All zeroes is an empty one. */
typedef struct tocsin_source_index {
    tocsin_tree by_path, by_file;
    tocsin_tree always_searched; /* those whose files are not in `by_file` */
} tocsin_source_index;

tocsin_source_index tocsin_source_index_copy(const tocsin_source_index *index);
void tocsin_source_index_free(tocsin_source_index *index);

/* These are false with no memory, and the index is then fit only to be freed. */
bool tocsin_source_index_add(const tocsin_context *context, tocsin_source_index *index, tocsin_source *source,
                             uint64_t rank);
bool tocsin_source_index_remove(const tocsin_context *context, tocsin_source_index *index, tocsin_source *source,
                                uint64_t rank);

/* The rank of the source of that path, whatever slashes end it. 0 if there is none, and for the built-in one. */
uint64_t tocsin_source_index_rank(const tocsin_source_index *index, const char *path);

typedef struct tocsin_stack_room {
    tocsin_source *sources[64];
} tocsin_stack_room;

/* Each leaves out of `all`, which is the index's own stack, sources that cannot have a file that the path stands for,
 * or an audio file that begins with the prefix. The result may lie in `room`. */
tocsin_stack tocsin_sources_for_path(const tocsin_source_index *index, tocsin_stack all, const char *path,
                                     tocsin_stack_room *room);
tocsin_stack tocsin_sources_for_prefix(const tocsin_source_index *index, tocsin_stack all, const char *prefix,
                                       tocsin_stack_room *room);

#endif
