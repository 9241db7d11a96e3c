/* Makes the effects that have files: reads and resamples those, and runs the type's `init`. That can take a tenth of a
 * second, which would starve the streams of the other loader, so it has a thread of its own, started when first needed.
 * The calls are for the game's thread. */
#ifndef TOCSIN_ASSETS_EFFECT_LOADER_H
#define TOCSIN_ASSETS_EFFECT_LOADER_H

#include "bank/mix.h"
#include "base/list.h"
#include "base/thread.h"
#include "effects/effect.h"

typedef struct tocsin_effect_job tocsin_effect_job;

/* All zeroes but for `has_threads` until its first job, and must not move after. */
typedef struct tocsin_effect_loader {
    bool has_threads, is_started;
    tocsin_thread thread;
    tocsin_mutex mutex;
    tocsin_condition wanted;
    tocsin_link waiting; /* this and the next are under the mutex */
    bool must_stop;
} tocsin_effect_loader;

/* Waits for the job that is running, so release every one first. */
void tocsin_effect_loader_stop(tocsin_effect_loader *loader);

/* Begins to make an effect with the files of `written`, which is not touched after the call. The type, the kernels and
 * the filters must outlast the loader. The job is done within the call if `waits`, without threads, or if only this
 * thread may read a file. NULL if there is no memory. */
tocsin_effect_job *tocsin_effect_loader_begin(tocsin_effect_loader *loader, const tocsin_context *context,
                                              const tocsin_effect_desc *desc, const tocsin_written_effect *written,
                                              const tocsin_filters *filters, bool waits);

bool tocsin_effect_job_is_done(const tocsin_effect_job *job);
/* Reports what was wrong with the files of a job that is done, and hands over its effect: NULL if memory ran out. */
tocsin_effect *tocsin_effect_job_take(tocsin_effect_job *job, const tocsin_context *context);
/* Done or not. `job` may be NULL. */
void tocsin_effect_job_release(tocsin_effect_job *job);

#endif
