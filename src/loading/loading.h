/* The work on banks that is too slow for the game's thread. The game's thread makes every call here, and alone gets the
 * diagnostics. */
#ifndef TOCSIN_LOADING_LOADING_H
#define TOCSIN_LOADING_LOADING_H

#include "tocsin/source.h"

typedef struct tocsin_loading {
    const tocsin_context *context;
    bool has_threads;
    struct tocsin_reloader *reloader; /* NULL unless live reload is on */
} tocsin_loading;

/* Allocates nothing, and starts no thread. `context` must last until tocsin_loading_destroy. */
void tocsin_loading_init(tocsin_loading *loading, const tocsin_context *context, bool has_threads);
/* Call it after the last tocsin_loading_release_bank. */
void tocsin_loading_destroy(tocsin_loading *loading);

tocsin_result tocsin_loading_set_live_reload(tocsin_loading *loading, tocsin_bank *current, bool on);

/* Call it once an update. Returns a bank to swap in for `current`, which the caller must release; or NULL. */
tocsin_bank *tocsin_loading_poll(tocsin_loading *loading, tocsin_bank *current);

/* tocsin_bank_release, for any bank that the engine has done with. It may be NULL. */
void tocsin_loading_release_bank(tocsin_loading *loading, tocsin_bank *bank);

#endif
