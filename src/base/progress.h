/* How far a long job has come, and a way to stop it. One thread does the job; any may watch it or cancel it. */
#ifndef TOCSIN_BASE_PROGRESS_H
#define TOCSIN_BASE_PROGRESS_H

#include "base/atomic.h"
#include "tocsin/base.h"

#define TOCSIN_PROGRESS_STEPS 1000

/* All zeroes is a job that has not begun. */
typedef struct tocsin_job_progress {
    TOCSIN_ATOMIC(uint32_t) done; /* of TOCSIN_PROGRESS_STEPS; it never falls */
    TOCSIN_ATOMIC(bool) is_cancelled;
} tocsin_job_progress;

/* The part of a job that a function is given to do, so that it need not know of the rest. All zeroes is a part of a
 * job that nobody watches. */
typedef struct tocsin_stage {
    tocsin_job_progress *progress;
    double start, length; /* as fractions of the job */
} tocsin_stage;

/* The part of a stage between two fractions of it. */
tocsin_stage tocsin_stage_part(tocsin_stage stage, double from, double to);

/* Notes that this fraction of the stage is done. False if the job is cancelled. */
bool tocsin_stage_reach(tocsin_stage stage, double fraction);

#endif
