/* The thread that runs jobs, watches for live reload and frees large banks. It is started when first needed. Without
 * threads the same work is done inside these calls. The game's thread makes every one, and never waits for that work.
 */
#ifndef TOCSIN_LOADING_WORKER_H
#define TOCSIN_LOADING_WORKER_H

#include "base/thread.h"
#include "loading/watcher.h"

/* Must not move. */
typedef struct tocsin_bank_worker {
    tocsin_context quiet;
    bool may_start, is_started;
    tocsin_thread thread;
    tocsin_mutex mutex;
    tocsin_condition wanted;
    tocsin_job_progress life; /* cancelled to end the thread */

    /* Under the mutex. */
    tocsin_link waiting, finished, discarded; /* jobs */
    TOCSIN_ARRAY(tocsin_bank *) released;
    tocsin_bank *watched;
    bool has_reload_out; /* the watcher's last job is not yet discarded, so it rests */
    bool must_forget;    /* that job came to nothing, so its changes must be found again */

    tocsin_watcher watcher; /* the thread's */
} tocsin_bank_worker;

void tocsin_bank_worker_init(tocsin_bank_worker *worker, const tocsin_context *context, bool has_threads);
/* Waits for the job that is running, so cancel that first. Frees every job that it holds. */
void tocsin_bank_worker_destroy(tocsin_bank_worker *worker);

/* False if there should be a thread and it would not start. It must succeed before a job or a watch. */
bool tocsin_bank_worker_start(tocsin_bank_worker *worker);

/* Takes a job, to run it. */
void tocsin_bank_worker_submit(tocsin_bank_worker *worker, tocsin_bank_job *job);
/* Gives back the oldest job that has run, whether it was submitted or is the watcher's; or NULL. Without threads it
 * first does the work that is due. */
tocsin_bank_job *tocsin_bank_worker_collect(tocsin_bank_worker *worker);
/* Frees a job that has been collected. Unless `was_used`, the watcher will make its own again. */
void tocsin_bank_worker_discard(tocsin_bank_worker *worker, tocsin_bank_job *job, bool was_used);

/* Sets the bank whose sources are watched, or NULL for none. */
void tocsin_bank_worker_watch(tocsin_bank_worker *worker, tocsin_bank *bank);

/* tocsin_bank_release, but that a large bank is freed on the thread. */
void tocsin_bank_worker_release(tocsin_bank_worker *worker, tocsin_bank *bank);

#endif
