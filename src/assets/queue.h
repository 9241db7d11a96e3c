/* All that passes between the game's thread and the loader's. Its mutex is held only to move links, never across a
 * read, an allocation or a free. */
#ifndef TOCSIN_ASSETS_QUEUE_H
#define TOCSIN_ASSETS_QUEUE_H

#include "assets/job.h"
#include "base/thread.h"

typedef struct tocsin_job_queue {
    tocsin_mutex mutex;
    tocsin_condition wanted, answered;
    tocsin_link jobs[TOCSIN_LOAD_PRIORITIES];
    tocsin_link announced; /* the jobs that are done, or have a fault to report */
    tocsin_link dead_clips;
    bool has_work;   /* something has come since the loader last rested */
    bool is_serving; /* the loader has taken a job, and has not yet said that it is through with it */
    TOCSIN_ATOMIC(bool) has_announced, is_quitting;
    TOCSIN_ATOMIC(uint32_t) loading_count;
} tocsin_job_queue;

void tocsin_job_queue_init(tocsin_job_queue *queue);
void tocsin_job_queue_destroy(tocsin_job_queue *queue);

/* For the game's thread. */

void tocsin_job_queue_note_loading(tocsin_job_queue *queue, tocsin_job *job);
/* Empties a list of jobs, by `order.changed`, and queues each as its order now stands. */
void tocsin_job_queue_send(tocsin_job_queue *queue, tocsin_link *changed);
/* Queues a job before all others, with no word yet on whether its voice is real. */
void tocsin_job_queue_send_first(tocsin_job_queue *queue, tocsin_job *job);
/* Empties the list, for the loader to free. */
void tocsin_job_queue_send_dead_clips(tocsin_job_queue *queue, tocsin_link *clips);
/* The next job that has been announced, or NULL. If `*is_done`, the loader has let go of it. */
tocsin_job *tocsin_job_queue_take_announced(tocsin_job_queue *queue, bool *is_done);
/* Returns once a job's source is no longer loading; or, with `is_header_enough`, once it is described. */
void tocsin_job_queue_await(tocsin_job_queue *queue, const tocsin_job *job, bool is_header_enough);
/* Returns once the loader has served every job of a real voice. */
void tocsin_job_queue_await_real(tocsin_job_queue *queue);
void tocsin_job_queue_wake_loader(tocsin_job_queue *queue);
void tocsin_job_queue_quit(tocsin_job_queue *queue);

/* For the loader's. */

/* The first job of that priority, or NULL. With `only_begun`, a new one is left where it is. */
tocsin_job *tocsin_job_queue_take(tocsin_job_queue *queue, tocsin_load_priority priority, bool only_begun);
void tocsin_job_queue_note_served(tocsin_job_queue *queue);
void tocsin_job_queue_take_dead_clips(tocsin_job_queue *queue, tocsin_link *clips);
/* Does nothing for a job that has no fault, or whose fault has been announced. */
void tocsin_job_queue_announce_fault(tocsin_job_queue *queue, tocsin_job *job);
/* After this the job is the game's. */
void tocsin_job_queue_hand_back(tocsin_job_queue *queue, tocsin_job *job);
void tocsin_job_queue_wake_game(tocsin_job_queue *queue);
/* Returns when something is sent, or after that long. */
void tocsin_job_queue_rest(tocsin_job_queue *queue, uint32_t timeout_ms);

/* For either: leaves a job out of `loading_count`. */
void tocsin_job_queue_note_loaded(tocsin_job_queue *queue, tocsin_job *job);

#endif
