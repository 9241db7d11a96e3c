/* Live reload's watcher: finds the files that have changed, and judges when a save is complete. It belongs to one
 * thread at a time, and holds no bank between its polls.
 *
 * Each file is judged by itself, so one that is written all the time holds up no other. */
#ifndef TOCSIN_LOADING_WATCHER_H
#define TOCSIN_LOADING_WATCHER_H

#include "loading/job.h"

/* What one poll found, by the hashes of paths. */
typedef struct tocsin_watcher_findings {
    tocsin_arena arena;
    tocsin_map files, sources; /* only those that differ from what is loaded */
} tocsin_watcher_findings;

typedef struct tocsin_watcher {
    tocsin_context quiet;
    tocsin_job_progress *stop;
    double (*clock_seconds)(void);
    double due_seconds; /* of the next poll */
    bool has_hurried;   /* the last poll was followed by no rest in proportion to its work */
    tocsin_watcher_findings last;
} tocsin_watcher;

/* Cancelling `stop`, which must last, ends a poll early. */
void tocsin_watcher_init(tocsin_watcher *watcher, const tocsin_context *context, tocsin_job_progress *stop,
                         double (*clock_seconds)(void));

/* Looks at each source of `bank` that is on the host. Returns a job that has run, for one whose save is complete; or
 * NULL. The same state of the files gives no second job. */
tocsin_bank_job *tocsin_watcher_poll(tocsin_watcher *watcher, tocsin_bank *bank);

/* Frees what it has found, so that every change counts as new. */
void tocsin_watcher_forget(tocsin_watcher *watcher);

#endif
