/* The sets of names whose clips the game keeps in memory. For whoever holds the engine's lock. */
#ifndef TOCSIN_ASSETS_HOLDS_H
#define TOCSIN_ASSETS_HOLDS_H

#include "assets/assets.h"
#include "tocsin/load.h"

typedef struct tocsin_holds {
    tocsin_assets *assets;
    TOCSIN_ARRAY(struct tocsin_held_set *) sets;
    bool has_warned;
} tocsin_holds;

/* It must be all zeroes. */
void tocsin_holds_init(tocsin_holds *holds, tocsin_assets *assets);
/* Before the assets stop. */
void tocsin_holds_free(tocsin_holds *holds);

/* These two go by the headers that the cache knows: any other file counts as a clip of no bytes. Both report their
 * failures, and a failure changes nothing. */
tocsin_result tocsin_holds_cost(const tocsin_holds *holds, const tocsin_selection *selection, tocsin_memory_cost *cost);
/* `selection` is what `names` stand for. */
tocsin_result tocsin_holds_put(tocsin_holds *holds, const char *name, const char *const *names, size_t count,
                               const tocsin_selection *selection);

/* False if there is no such set. */
bool tocsin_holds_remove(tocsin_holds *holds, const char *name);

/* Says that names may stand for other files now. `new_path` is NULL, unless all that has changed is one more file,
 * which bears on nothing else. */
void tocsin_holds_note_change(tocsin_holds *holds, const char *new_path);

/* Has the sets follow those changes. */
void tocsin_holds_follow(tocsin_holds *holds, const tocsin_bank *bank);

/* Once an update: does that, and warns if they have outgrown the cache. */
void tocsin_holds_update(tocsin_holds *holds, const tocsin_bank *bank);

#endif
