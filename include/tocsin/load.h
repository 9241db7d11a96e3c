/* Giving an engine its sounds. The game's thread. */
#ifndef TOCSIN_LOAD_H
#define TOCSIN_LOAD_H

#include "tocsin/engine.h"
#include "tocsin/source.h"

TOCSIN_BEGIN_DECLS

/* Adds the source at `path` over those already loaded: tocsin_bank_load, then tocsin_set_bank. On TOCSIN_ERROR_DATA
 * each mistake has been reported, and the rest of the source is loaded. */
TOCSIN_API tocsin_result tocsin_load(tocsin_engine *engine, const char *path);

/* The same for definitions in a text, under a name: all that the XML can say, the game can too. It may leave out the
 * `<audio>` around them, and its files are those of the sources already loaded. A name that is loaded is replaced. */
TOCSIN_API tocsin_result tocsin_define(tocsin_engine *engine, const char *name, const char *xml);

/* Removes the source loaded under that path or name. Its sounds fade out at once. Safe at any moment. */
TOCSIN_API tocsin_result tocsin_unload(tocsin_engine *engine, const char *path);

/* Swaps the whole bank, and takes a reference of its own. Handles stay valid. A playing sound keeps its file and its
 * random draws and takes the new properties; a layer whose file is gone fades out, as does a sound whose group is. */
TOCSIN_API tocsin_result tocsin_set_bank(tocsin_engine *engine, tocsin_bank *bank);

/* Never NULL: a new engine has the built-in classes and buses. Valid until the bank is swapped. */
TOCSIN_API tocsin_bank *tocsin_get_bank(const tocsin_engine *engine);

/* While it is on, a source on the disk is read again when one of its files changes, and tocsin_update swaps the bank. A
 * save with a new mistake is reported there, and the bank stays as it was. It is off in a new engine. With threads, it
 * starts one, which calls the allocator too. */
TOCSIN_API tocsin_result tocsin_set_live_reload(tocsin_engine *engine, bool on);

/* Has the loader decode a group's files, or one file, ahead of the first play; a NULL `name` means every group.
 * `loading` in tocsin_get_stats falls to 0 when it is done. */
TOCSIN_API tocsin_result tocsin_preload(tocsin_engine *engine, const char *name);

TOCSIN_END_DECLS

#endif
