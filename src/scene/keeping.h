/* Copies the files of the sources that a game supplies into its recording's pack: all of those in memory at once, and
 * those of callbacks as they come to be used. For whoever holds the engine's lock. */
#ifndef TOCSIN_SCENE_KEEPING_H
#define TOCSIN_SCENE_KEEPING_H

#include "files/files.h"
#include "scene/pack.h"

typedef struct tocsin_kept_source {
    tocsin_mount *mount; /* held */
    uint32_t part;
    size_t use_count; /* that have been copied */
    bool is_unloaded;
} tocsin_kept_source;

typedef TOCSIN_ARRAY(tocsin_kept_source) tocsin_kept_sources;

/* Returns the part that a supplied mount is given. */
uint32_t tocsin_keeping_add(tocsin_kept_sources *sources, tocsin_pack_writer *pack, tocsin_mount *mount);
/* Lets go of a mount, which need not be one of them, at the next update. */
void tocsin_keeping_remove(tocsin_kept_sources *sources, const tocsin_mount *mount);

/* Copies what has been used since the last time. */
void tocsin_keeping_update(tocsin_kept_sources *sources, tocsin_pack_writer *pack);
/* The same, and frees them. */
void tocsin_keeping_finish(tocsin_kept_sources *sources, tocsin_pack_writer *pack);

#endif
