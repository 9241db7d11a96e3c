/* The loader's thread, and the order in which it works. Without a thread, the game's calls do its work. */
#ifndef TOCSIN_ASSETS_LOADER_H
#define TOCSIN_ASSETS_LOADER_H

#include "assets/work.h"
#include "tocsin/engine.h"

typedef struct tocsin_loader {
    tocsin_job_queue queue;
    tocsin_work work;
    TOCSIN_ATOMIC(tocsin_bank *) old_bank; /* for the thread to release */
    TOCSIN_ATOMIC(bool) is_resting;        /* no stream is being played, so none need be polled */
    bool has_thread;
    tocsin_thread thread;
} tocsin_loader;

/* All of these are for the game's thread. */

/* False if the thread cannot start; the loader must still be stopped. */
bool tocsin_loader_start(tocsin_loader *loader, const tocsin_engine_desc *desc);
/* Every job is then the caller's, whatever its stage. */
void tocsin_loader_stop(tocsin_loader *loader);

/* With no thread, does all that has been sent. */
void tocsin_loader_run_here(tocsin_loader *loader);

/* Return once a job's source is no longer loading; and once it is described or has failed. The second reads the header
 * itself unless the loader has begun to, since the loader may be busy with another file. */
void tocsin_loader_complete(tocsin_loader *loader, tocsin_job *job);
void tocsin_loader_describe(tocsin_loader *loader, tocsin_job *job);

/* These free what is slow to free, on the loader's thread if there is one. The first empties the list. */
void tocsin_loader_free_clips(tocsin_loader *loader, tocsin_link *clips);
void tocsin_loader_release_bank(tocsin_loader *loader, tocsin_bank *bank);

#endif
