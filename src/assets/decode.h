/* The clips that are being decoded, each with the jobs that wait for it. The loader's thread. */
#ifndef TOCSIN_ASSETS_DECODE_H
#define TOCSIN_ASSETS_DECODE_H

#include "assets/job.h"

typedef struct tocsin_decode {
    tocsin_link listed;
    tocsin_link jobs;
    tocsin_file_notes *notes; /* which have the clip */
    tocsin_decoder *decoder;
} tocsin_decode;

/* How pressing a decode is, by the most pressing of its jobs. */
typedef struct tocsin_decode_need {
    tocsin_load_priority priority;
    bool is_low;     /* a real voice has nearly caught up with it */
    bool is_awaited; /* a job of that priority cannot start yet */
} tocsin_decode_need;

/* Takes over the job's decoder, and puts the new clip in the file's notes. NULL if there is no memory. */
tocsin_decode *tocsin_decode_create(const tocsin_context *context, tocsin_job *job);
/* Its jobs must have left it. */
void tocsin_decode_destroy(const tocsin_context *context, tocsin_decode *decode);

/* With `starts_early` the job is described at once, and is ready as soon as the samples at its start are. False if it
 * has failed instead. */
bool tocsin_decode_join(const tocsin_context *context, tocsin_decode *decode, tocsin_job *job, bool starts_early);

/* Decodes a piece, and completes the sources that were waiting for it. False if that was the last. */
bool tocsin_decode_step(const tocsin_context *context, tocsin_decode *decode);

tocsin_decode_need tocsin_decode_get_need(const tocsin_decode *decode);

/* Completes a job from a clip that is no longer being decoded. */
void tocsin_decode_complete(const tocsin_context *context, tocsin_job *job, tocsin_clip *clip);

#endif
