/* Giving an engine its sounds. The game's thread.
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
 * random draws and takes the new properties; a layer whose file is gone fades out, as does a sound whose group is. */
TOCSIN_API tocsin_result tocsin_set_bank(tocsin_engine *engine, tocsin_bank *bank);

/* Never NULL: a new engine has the built-in classes and buses. Valid until the bank is swapped. */
TOCSIN_API tocsin_bank *tocsin_get_bank(const tocsin_engine *engine);

/* While it is on, a source on the disk is read again when one of its files changes, and tocsin_update swaps the bank. A
 * save with a new mistake is reported there, and the bank stays as it was. It is off in a new engine. It shares
 * the thread of tocsin_load_in_background. */
TOCSIN_API tocsin_result tocsin_set_live_reload(tocsin_engine *engine, bool on);

/* Has the loader decode a group's files, or one file, ahead of the first play; a NULL `name` means every group.
 * `loading` in tocsin_get_stats falls to 0 when it is done. */
TOCSIN_API tocsin_result tocsin_preload(tocsin_engine *engine, const char *name);

TOCSIN_END_DECLS

#endif
