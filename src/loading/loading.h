/* The work on banks that is too slow for the game's thread: loads in the background, live reload, and freeing. The
 * game's thread makes every call here, and alone gets the diagnostics. Results come back as banks to swap in. */
#ifndef TOCSIN_LOADING_LOADING_H
#define TOCSIN_LOADING_LOADING_H

#include "loading/bound.h"
#include "loading/worker.h"
#include "tocsin/load.h"

/* Must not move. */
typedef struct tocsin_loading {
    const tocsin_context *context;
    bool has_threads, is_live_reload_on;
    tocsin_bank_worker worker;
    tocsin_link pending, finished; /* loads, in the order asked */
    bool is_load_submitted;        /* the first that is pending has its job with the worker, or in `arrived` */
    tocsin_bank_job *arrived;      /* from the worker; kept until its diagnostics have all been reported */
    tocsin_bound_mounts bound;
} tocsin_loading;

/* Allocates nothing, and starts no thread. `context` must last until tocsin_loading_destroy. */
void tocsin_loading_init(tocsin_loading *loading, const tocsin_context *context, bool has_threads);
/* Cancels every load. Call it after the last tocsin_loading_release_bank. */
void tocsin_loading_destroy(tocsin_loading *loading);

/* Below, `current` is the bank that the engine has. */

/* Queues a source of the host. */
tocsin_result tocsin_loading_begin(tocsin_loading *loading, tocsin_bank *current, const tocsin_source_desc *source);
tocsin_load_status tocsin_loading_status(const tocsin_loading *loading, const char *path);
/* Cancels the loads of a path, and forgets its status. True if any was pending. */
bool tocsin_loading_cancel(tocsin_loading *loading, const char *path);

tocsin_result tocsin_loading_set_live_reload(tocsin_loading *loading, tocsin_bank *current, bool on);

/* For each bank that the engine is about to have. False with no memory. */
bool tocsin_loading_admit(tocsin_loading *loading, const tocsin_bank *bank);

/* Call these two once an update. The first returns a bank to swap in, or NULL, and lends it until the second. That
 * takes the result of the swap, or TOCSIN_OK for none. */
tocsin_bank *tocsin_loading_poll(tocsin_loading *loading, tocsin_bank *current);
void tocsin_loading_conclude(tocsin_loading *loading, tocsin_bank *current, tocsin_result swapped);

/* tocsin_bank_release, for any bank that the engine has done with. It may be NULL. */
void tocsin_loading_release_bank(tocsin_loading *loading, tocsin_bank *bank);

#endif
