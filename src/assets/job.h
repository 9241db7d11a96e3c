/* A source that one voice has to itself, or a preload, with all that the loader needs to complete it. */
#ifndef TOCSIN_ASSETS_JOB_H
#define TOCSIN_ASSETS_JOB_H

#include "assets/cache.h"

/* The most pressing first. The engine asks for one of the first two. */
typedef enum tocsin_load_priority {
    TOCSIN_LOAD_MUSIC,
    TOCSIN_LOAD_SOUND,
    TOCSIN_LOAD_VIRTUAL,
    TOCSIN_LOAD_PRELOAD,
    TOCSIN_LOAD_PRIORITIES,
} tocsin_load_priority;

/* Where in its file a voice starts, so that a stream can be decoded from there. */
typedef struct tocsin_start_place {
    double seconds;  /* unwrapped */
    bool from_entry; /* they count from its entry, and not from its head */
    bool is_awaited; /* the voice is silent until then: see tocsin_voice_begin_position */
} tocsin_start_place;

typedef enum tocsin_job_stage {
    TOCSIN_JOB_NEW,
    TOCSIN_JOB_BORROWED, /* the game's thread is reading its header */
    TOCSIN_JOB_BEGUN,    /* the loader is */
    TOCSIN_JOB_DECODING, /* its file's clip is being decoded */
    TOCSIN_JOB_STREAMING,
    TOCSIN_JOB_DONE, /* it is the game's alone */
} tocsin_job_stage;

/* Written by assets.c and fetcher.c, on the game's thread. */
typedef struct tocsin_job_order {
    tocsin_link listed;  /* until the loader has given it back */
    tocsin_link changed; /* while the loader is yet to be told something */
    tocsin_load_priority priority;
    bool is_open; /* as a source */
    bool is_virtual;
    bool is_spare;       /* a preload of a file that no group names, which gives way if there is no room */
    bool is_unfetched;   /* the loader may not read its file, and `changed` is among those that wait for a copy */
    size_t copied_bytes; /* that were read for a preload */
} tocsin_job_order;

/* Written by queue.c, under its mutex. */
typedef struct tocsin_job_ticket {
    tocsin_link queued, announced;
    TOCSIN_ATOMIC(int) priority;
    TOCSIN_ATOMIC(bool) is_wanted; /* its voice is known to be real */
    TOCSIN_ATOMIC(bool) is_closed;
} tocsin_job_ticket;

/* Written by stream.c. */
typedef struct tocsin_job_stream {
    int64_t decoder_frame;
    bool keeps_file_open; /* it has one of the engine's `streams` */
    bool seeks_roughly;
    bool is_overwritten;
    TOCSIN_ATOMIC(bool) is_counted;
} tocsin_job_stream;

/* But for its parts above, it belongs to the thread that its stage names. job.c describes it and notes its faults;
 * decode.c or stream.c gives it samples. */
typedef struct tocsin_job {
    tocsin_source_head head;
    tocsin_job_order order;
    tocsin_job_ticket ticket;
    TOCSIN_ATOMIC(int) stage;

    const tocsin_file *file; /* its mount is held; NULL once that is let go */
    tocsin_start_place start;
    uint64_t update; /* in which it was asked for */
    bool is_preload;
    TOCSIN_ATOMIC(bool) is_loading; /* as the statistics count */

    tocsin_link working; /* among the streams that are fed, or the jobs of a decode */
    tocsin_decoder *decoder;
    int64_t file_frames; /* as it was described */
    tocsin_cue *cues;
    tocsin_tempo *tempos;
    tocsin_clip *clip;
    tocsin_arrival arrival;
    tocsin_ring ring;
    int64_t queue_frames; /* of pushed PCM */
    tocsin_job_stream stream;

    TOCSIN_ATOMIC(bool) has_fault; /* the first thing that went wrong may be read */
    bool is_fault_announced;
    tocsin_severity severity;
    tocsin_failure fault;
} tocsin_job;

/* With no asset and no file it is for pushed PCM. NULL if there is no memory. */
tocsin_job *tocsin_job_create(const tocsin_context *context, tocsin_asset *asset, const tocsin_file *file);
/* Its clip goes on `dead_clips`, if that is given and it was the last to hold it. */
void tocsin_job_destroy(const tocsin_context *context, tocsin_job *job, tocsin_link *dead_clips);

static inline tocsin_job_stage tocsin_job_get_stage(const tocsin_job *job) {
    return (tocsin_job_stage)TOCSIN_LOAD(&job->stage);
}

static inline bool tocsin_job_is_pending(const tocsin_job *job) {
    return TOCSIN_LOAD(&job->head.source.state) == TOCSIN_SAMPLES_LOADING;
}

/* Takes a new job for one of the two threads. False if it is not new. */
bool tocsin_job_claim(tocsin_job *job, tocsin_job_stage stage);
void tocsin_job_set_stage(tocsin_job *job, tocsin_job_stage stage);

/* Has a new job read a copy of its file instead. */
void tocsin_job_set_file(tocsin_job *job, const tocsin_file *copy);

/* Gives it a decoder. */
tocsin_result tocsin_job_open_file(const tocsin_context *context, tocsin_job *job, tocsin_failure *failure);
void tocsin_job_close_file(tocsin_job *job);
/* Frees its decoder and its ring, and lets go of its file unless a fault is still to be reported in that. */
void tocsin_job_let_go(const tocsin_context *context, tocsin_job *job);

/* Lets go of the file of a job that is done. */
void tocsin_job_release_file(tocsin_job *job);

/* The decoder's info, with the channels that it gives. */
tocsin_audio_info tocsin_job_file_info(const tocsin_job *job);
/* Describes its source, unless that is done. False, and it has failed, if there is no memory. */
bool tocsin_job_describe(const tocsin_context *context, tocsin_job *job, const tocsin_audio_info *info);
/* Where its voice starts, unwrapped. It must have been described. */
double tocsin_job_start_frame(const tocsin_job *job);
/* False if it was described by some other version of the file. */
bool tocsin_job_fits(const tocsin_job *job, const tocsin_audio_info *info);

/* Only the first fault is kept. `failure` may be NULL. */
void tocsin_job_warn(tocsin_job *job, const tocsin_failure *failure);
/* With a NULL `failure` there is nothing new to report. A source that is ready stays so. */
void tocsin_job_fail(tocsin_job *job, const tocsin_failure *failure);
void tocsin_job_fail_memory(tocsin_job *job);

#endif
