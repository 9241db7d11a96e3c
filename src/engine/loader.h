/* Gets the samples for each play: from the cache of clips, or from the loader's thread, which decodes clips and keeps
 * streams filled. All calls are for the game's thread. */
#ifndef TOCSIN_ENGINE_LOADER_H
#define TOCSIN_ENGINE_LOADER_H

#include "base/map.h"
#include "base/thread.h"
#include "engine/clip.h"
#include "tocsin/engine.h"

/* The loader's thread completes the source by itself, so a sound starts even while the game stalls. */
typedef struct tocsin_request {
    tocsin_sample_source source;
    tocsin_clip *clip;
    struct tocsin_job *job;
    tocsin_cue *own_cues;
} tocsin_request;

/* A file for the loader's thread to open. One that is streamed stays a job until its request is closed. */
typedef struct tocsin_job {
    tocsin_link queued;      /* under the mutex, until the thread takes it; then in the thread's own list of streams */
    tocsin_link listed;      /* the game's */
    tocsin_request *request; /* under the mutex; NULL once it is closed, and for a preload */
    const tocsin_file *file;
    tocsin_clip *clip;
    tocsin_cut cut;
    double start_seconds;
    bool is_preload;

    tocsin_decoder *decoder;
    tocsin_ring ring;
    tocsin_extent extent;
    int64_t trimmed_frames, decoder_frame;
    bool is_overwritten;

    TOCSIN_ATOMIC(bool) closed, streaming, done;
    TOCSIN_ATOMIC(bool) troubled; /* `trouble` may be read */
    tocsin_severity severity;
    tocsin_failure trouble;
} tocsin_job;

typedef struct tocsin_loader {
    const tocsin_engine_desc *desc;

    tocsin_map clips; /* by identity */
    tocsin_link idle_clips, jobs;
    size_t clip_bytes;
    uint32_t clip_count;
    bool waits; /* an open returns only once its source is no longer loading */

    tocsin_mutex mutex;
    tocsin_condition wanted, answered;
    tocsin_link plays, preloads;
    TOCSIN_ATOMIC(bool) quitting, has_news;
    TOCSIN_ATOMIC(bool) awaits_reload; /* a stream whose file is written over starves, and does not end */
    bool has_thread;
    tocsin_thread thread;

    /* The thread's. */
    tocsin_link streams;
    uint32_t stream_count;
} tocsin_loader;

/* False if the thread cannot start; the loader must still be stopped. */
bool tocsin_loader_start(tocsin_loader *loader, const tocsin_engine_desc *desc);
/* Every request must have been closed. */
void tocsin_loader_stop(tocsin_loader *loader);

/* The record of a file, with one more user. NULL if there is no memory. */
tocsin_clip *tocsin_loader_hold(tocsin_loader *loader, const tocsin_file *file);
void tocsin_loader_let_go(tocsin_loader *loader, tocsin_clip *clip);

/* Fills a request that is all zeroes, now or later, and takes over the hold on `clip`. A stream is decoded from
 * `start_seconds`. A NULL request is a preload. False, and a failed source, if there is no memory. */
bool tocsin_loader_open(tocsin_loader *loader, tocsin_request *request, tocsin_clip *clip, const tocsin_file *file,
                        const tocsin_cut *cut, double start_seconds);
/* The mixer must have done with the source. */
void tocsin_loader_close(tocsin_loader *loader, tocsin_request *request);

/* Returns once the source is no longer loading. True if it is ready. */
bool tocsin_loader_wait(tocsin_loader *loader, const tocsin_request *request);

/* Does the thread's work if there is none, reports what went wrong, and keeps the cache within its budget. */
void tocsin_loader_update(tocsin_loader *loader);

/* Drops what nothing plays and the bank no longer has. */
void tocsin_loader_prune(tocsin_loader *loader, const tocsin_bank *bank);

void tocsin_loader_count(const tocsin_loader *loader, tocsin_stats *stats);

/* Between the loader's own files. */

/* Completes a request from a clip that is ready. */
void tocsin_request_fill(const tocsin_context *context, tocsin_request *request, const tocsin_cut *cut);
/* Does all that is to be done, and returns. */
void tocsin_loader_work(tocsin_loader *loader);
void tocsin_loader_run(void *argument);

#endif
