/* Reads the files that only the game's thread may read into memory, where the loader can decode them. For whoever holds
 * the engine's lock. */
#ifndef TOCSIN_ASSETS_FETCHER_H
#define TOCSIN_ASSETS_FETCHER_H

#include "assets/job.h"
#include "base/biased_lock.h"

typedef struct tocsin_fetcher {
    const tocsin_context *context;
    tocsin_link plays, preloads; /* the jobs that wait for their files, by `order.changed` */
    size_t preloaded_bytes;      /* that have been read for the preloads which the loader has */
    bool is_reading;
} tocsin_fetcher;

/* How one update reads. */
typedef struct tocsin_fetch_terms {
    tocsin_biased_lock *lock; /* the engine's, to leave while the game is called; or NULL */
    bool is_sliced;           /* a large file may take several updates */
    bool is_exact;
} tocsin_fetch_terms;

void tocsin_fetcher_init(tocsin_fetcher *fetcher, const tocsin_context *context);

/* Keeps a new job, and sets its `is_unfetched`, if the loader may not read its file. */
void tocsin_fetcher_offer(tocsin_fetcher *fetcher, tocsin_job *job);
/* For a job that the loader has given back. */
void tocsin_fetcher_forget(tocsin_fetcher *fetcher, const tocsin_job *job);

static inline bool tocsin_fetcher_is_idle(const tocsin_fetcher *fetcher) {
    return tocsin_list_is_empty(&fetcher->plays) && tocsin_list_is_empty(&fetcher->preloads);
}

/* Reads for every play, and for the next few preloads, if this is the game's thread. Each job that is then fit
 * for the loader, having a copy or having failed, is moved to `fetched`. */
void tocsin_fetcher_run(tocsin_fetcher *fetcher, tocsin_fetch_terms terms, tocsin_link *fetched);

/* Reads the whole file of one play at once, and leaves the job in no list. False if this thread may not. */
bool tocsin_fetcher_hurry(tocsin_fetcher *fetcher, tocsin_job *job);

#endif
