/* Giving an engine its sounds. Any thread. While one thread loads, the calls of others go on.
 *
 * With `threads` on, one more thread is started when it is first needed: to load in the background, for live reload, or
 * to free a large bank. It calls the allocator too, but never reports. */
#ifndef TOCSIN_LOAD_H
#define TOCSIN_LOAD_H

#include "tocsin/engine.h"
#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

/* Adds the source at `path` over those already loaded: tocsin_bank_load, then tocsin_set_bank. On TOCSIN_ERROR_DATA
 * each mistake has been reported, and the rest of the source is loaded. */
TOCSIN_API tocsin_result tocsin_load(tocsin_engine *engine, const char *path);

/* Begins tocsin_load, and returns at once. A thread reads the source, and a later tocsin_update swaps it in over the
 * sources that are loaded by then, and reports its mistakes. Loads finish in the order asked, at most one in an update.
 * tocsin_unload and tocsin_destroy cancel them. With `threads` off, the update does the reading too. */
TOCSIN_API tocsin_result tocsin_load_in_background(tocsin_engine *engine, const char *path);

typedef struct tocsin_load_status {
    bool is_pending; /* until its sounds can be played and its mistakes have been reported */
    /* For a progress bar. `done` never falls, and reaches `total` when the load ends. The steps are an estimate. */
    uint32_t done, total;
    tocsin_result result; /* once it is not pending, what tocsin_load would have returned */
    uint64_t reserved[2];
} tocsin_load_status;

/* Of the last tocsin_load_in_background of that path. If there was none, or tocsin_unload has come since, `total` is 0
 * and `result` is TOCSIN_ERROR_NOT_FOUND. */
TOCSIN_API tocsin_load_status tocsin_get_load_status(const tocsin_engine *engine, const char *path);

/* As tocsin_load, for definitions in a text, under a name: all that the XML can say, the game can too. It may leave out
 * the `<audio>` around them, and its files are those of the sources already loaded. A name that is loaded is replaced.
 * It takes time in proportion to what it changes, not to what is loaded. */
TOCSIN_API tocsin_result tocsin_define(tocsin_engine *engine, const char *name, const char *xml);

/* Removes the source loaded under that path or name. Its sounds fade out at once. It also cancels the loads of that
 * path that are in the background. Safe at any moment. */
TOCSIN_API tocsin_result tocsin_unload(tocsin_engine *engine, const char *path);

/* Swaps the whole bank, and takes a reference of its own. Handles stay valid. A playing sound keeps its file and its
 * random draws and takes the new properties; a layer whose file is gone fades out, as does a sound whose group is.
 * The sounds that were added to this engine stay, over the new bank. */
TOCSIN_API tocsin_result tocsin_set_bank(tocsin_engine *engine, tocsin_bank *bank);

/* Never NULL: a new engine has the built-in classes and buses. Valid until the bank is swapped, or a sound is added or
 * removed. If another thread may do that, hold tocsin_lock_engine until you have retained it. */
TOCSIN_API tocsin_bank *tocsin_get_bank(const tocsin_engine *engine);

/* While it is on, a source on the disk is read again when one of its files changes, and tocsin_update swaps the bank. A
 * save with a new mistake is reported there, and the bank stays as it was. It is off in a new engine. It shares
 * the thread of tocsin_load_in_background. */
TOCSIN_API tocsin_result tocsin_set_live_reload(tocsin_engine *engine, bool on);

/* ---- Memory ----
 *
 * In these calls a name is a group's, with all that it can play; or a file's; or a pattern of either, with `*` and `?`.
 */

/* Has the loader decode those files ahead of their first play; a NULL `name` means every group and every audio file. It
 * returns before their sizes are known, so if they do not fit in `cache_bytes` a later update warns of it. `loading` in
 * tocsin_get_stats falls to 0 when it is done. */
TOCSIN_API tocsin_result tocsin_preload(tocsin_engine *engine, const char *name);

typedef struct tocsin_memory_cost {
    size_t bytes;      /* of their clips, each file once */
    size_t new_bytes;  /* the part of that which no set holds yet. They fit if it is at most `free_bytes` */
    size_t free_bytes; /* `cache_bytes`, less all that is held */
    uint32_t clips;
    uint32_t streams; /* the files that are streamed, which cannot be held and count for no bytes */
    uint64_t reserved[4];
} tocsin_memory_cost;

/* What it would take to hold those names. It reads the header of each file that it has not met, on this thread. */
TOCSIN_API tocsin_result tocsin_get_cost(const tocsin_engine *engine, const char *const *names, size_t count,
                                         tocsin_memory_cost *cost);

/* Preloads those names, and keeps their clips in memory until the set is released. A set that is held already is
 * replaced. TOCSIN_ERROR_LIMIT if all the sets together would pass `cache_bytes`. It reads headers as tocsin_get_cost
 * does. A set follows its names through loads, reloads and added sounds. */
TOCSIN_API tocsin_result tocsin_hold(tocsin_engine *engine, const char *set, const char *const *names, size_t count);

/* Its clips stay in the cache, and are dropped when the room is needed, unless another set holds them. */
TOCSIN_API tocsin_result tocsin_release(tocsin_engine *engine, const char *set);

TOCSIN_END_DECLS

#endif
