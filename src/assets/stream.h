/* Keeps the rings of streamed files filled while their voices are real. The loader's thread, unless said otherwise. */
#ifndef TOCSIN_ASSETS_STREAM_H
#define TOCSIN_ASSETS_STREAM_H

#include "assets/job.h"

typedef struct tocsin_streams {
    const tocsin_context *context;
    tocsin_link fed;                /* the jobs that have a ring, or want one */
    uint32_t open_count, most_open; /* of those that keep their files open */
    TOCSIN_ATOMIC(uint32_t) ring_count;
    /* The game's thread sets these. */
    TOCSIN_ATOMIC(bool) is_exact;      /* the samples must not depend on when the loader runs */
    TOCSIN_ATOMIC(bool) awaits_reload; /* a stream whose file is written over starves, and does not end */
} tocsin_streams;

void tocsin_streams_init(tocsin_streams *streams, const tocsin_context *context, uint32_t most_open);

/* Makes the source of a job whose file is open and described ready. False if it has failed instead. */
bool tocsin_stream_begin(tocsin_streams *streams, tocsin_job *job);
/* Gives a stream whose voice has become real its first samples. */
void tocsin_stream_resume(tocsin_streams *streams, tocsin_job *job);
void tocsin_stream_end(tocsin_streams *streams, tocsin_job *job);
/* Leaves it out of `ring_count`. Any thread. */
void tocsin_stream_uncount(tocsin_streams *streams, tocsin_job *job);

/* For one of `fed`, which it may leave: decodes a piece if there is room, or with `only_if_low` if half the ring is
 * empty. True if there may be more to do. */
bool tocsin_stream_feed(tocsin_streams *streams, tocsin_job *job, bool only_if_low);

#endif
