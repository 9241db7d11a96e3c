/* One source on its way into a bank: read and linked away from the game's thread, with its diagnostics kept for that
 * thread to report. A job belongs to one thread at a time; any may use its `progress`. */
#ifndef TOCSIN_LOADING_JOB_H
#define TOCSIN_LOADING_JOB_H

#include "bank/source.h"
#include "base/list.h"

typedef struct tocsin_bank_job {
    /* Reports into `diagnostics`. It is first, so that the report's callback can find the job. A source or a bank that
     * is made with it keeps only the allocator, and so may outlive the job. */
    tocsin_watched_context collector;
    tocsin_link queued; /* the worker's */
    tocsin_job_progress progress;

    tocsin_source_desc desc;
    tocsin_source *replaced; /* the source that a live reload reads again; NULL for a load */
    tocsin_source *source;   /* NULL until it is read, and if it could not be */
    tocsin_bank *base;       /* what the source goes over */
    tocsin_bank *bank;       /* NULL until it is linked, and if it could not be or is refused */
    uint32_t link_count;
    tocsin_result result; /* what tocsin_load would return */

    tocsin_arena arena;
    TOCSIN_ARRAY(tocsin_diagnostic) diagnostics;
    size_t reported_count;
    /* As the reading left them. What a link finds holds only for its base. */
    size_t read_diagnostic_count;
    tocsin_result read_result;
} tocsin_bank_job;

/* NULL with no memory. `desc` is copied, with its path; any files in memory must last until the job has run. */
tocsin_bank_job *tocsin_bank_job_create(const tocsin_context *context, const tocsin_source_desc *desc);
/* The same for a live reload of one of `base`'s sources. */
tocsin_bank_job *tocsin_bank_job_create_reload(const tocsin_context *context, tocsin_bank *base, tocsin_source *source);
void tocsin_bank_job_destroy(tocsin_bank_job *job);

/* Sets the bank to link over, and returns the one from before, or NULL, for the caller to release. */
tocsin_bank *tocsin_bank_job_set_base(tocsin_bank_job *job, tocsin_bank *base);

/* Reads the source unless that has been done, and links it over the base. */
void tocsin_bank_job_run(tocsin_bank_job *job);

/* In place of that: links the base without the source of the job's path. */
void tocsin_bank_job_run_unload(tocsin_bank_job *job);

/* A reload's first run, from a mount that is made already and is taken over. Only problems that the base lacks are
 * kept, and a mistake among them refuses the bank. `stop` is for cancelling. */
void tocsin_bank_job_run_mounted(tocsin_bank_job *job, tocsin_mount *mount, const tocsin_file *only,
                                 tocsin_job_progress *stop);

/* Gives a reload a diagnostic of the caller's. */
void tocsin_bank_job_complain(tocsin_bank_job *job, tocsin_severity severity, const char *file, const char *message);
/* Drops a reload's bank, with a warning that gives the cause. */
void tocsin_bank_job_refuse(tocsin_bank_job *job, const char *cause);

/* False if the source that a reload is to replace is no longer in `bank`. */
bool tocsin_bank_job_applies_to(const tocsin_bank_job *job, const tocsin_bank *bank);

/* Links from the job's own bank, and so at the cost of how `current` differs from the base. The diagnostics stay as
 * they are. Returns the job's bank from before, for the caller to release. */
tocsin_bank *tocsin_bank_job_catch_up(tocsin_bank_job *job, const tocsin_bank *current);

/* Notes that its bank could not be swapped in. */
void tocsin_bank_job_fail(tocsin_bank_job *job, tocsin_result result);

/* Reports up to `most` more of the diagnostics. True when none is left. */
bool tocsin_bank_job_report(tocsin_bank_job *job, const tocsin_context *context, size_t most);

#endif
