/* What the loader does with a job, and with the streams and clips that it has under way. Each call is a short piece of
 * work. The loader's thread. */
#ifndef TOCSIN_ASSETS_WORK_H
#define TOCSIN_ASSETS_WORK_H

#include "assets/decode.h"
#include "assets/queue.h"
#include "assets/stream.h"

typedef struct tocsin_work {
    const tocsin_context *context;
    tocsin_job_queue *queue; /* where jobs are handed back */
    tocsin_streams streams;
    tocsin_link decodes;
    uint32_t decode_count;
} tocsin_work;

void tocsin_work_init(tocsin_work *work, const tocsin_context *context, tocsin_job_queue *queue, uint32_t most_open);
/* Leaves the jobs that are under way to their owner. */
void tocsin_work_abandon(tocsin_work *work);

/* Begins a job that is new, and acts on what has changed in one that is not. */
void tocsin_work_serve(tocsin_work *work, tocsin_job *job);

/* Decodes one piece of a clip. False if the decode is over, and freed. */
bool tocsin_work_decode(tocsin_work *work, tocsin_decode *decode);

/* One piece for each stream that has room; or, with `only_if_low`, for each stream or clip that its voice is catching
 * up with. True if there may be more to do. */
bool tocsin_work_feed(tocsin_work *work, bool only_if_low);

#endif
