#include "assets/queue.h"

enum {
    WAIT_MS = 1000 /* only a safeguard: whatever is waited for wakes the waiter */
};

void tocsin_job_queue_init(tocsin_job_queue *queue) {
    tocsin_mutex_init(&queue->mutex);
    tocsin_condition_init(&queue->wanted);
    tocsin_condition_init(&queue->answered);
    for (size_t priority = 0; priority < TOCSIN_LOAD_PRIORITIES; priority++)
        tocsin_list_init(&queue->jobs[priority]);
    tocsin_list_init(&queue->announced);
    tocsin_list_init(&queue->dead_clips);
}

void tocsin_job_queue_destroy(tocsin_job_queue *queue) {
    tocsin_condition_destroy(&queue->wanted);
    tocsin_condition_destroy(&queue->answered);
    tocsin_mutex_destroy(&queue->mutex);
}

void tocsin_job_queue_note_loading(tocsin_job_queue *queue, tocsin_job *job) {
    TOCSIN_STORE(&job->is_loading, true);
    TOCSIN_ADD(&queue->loading_count, 1);
}

void tocsin_job_queue_note_loaded(tocsin_job_queue *queue, tocsin_job *job) {
    if (TOCSIN_EXCHANGE(&job->is_loading, false))
        TOCSIN_ADD(&queue->loading_count, (uint32_t)-1);
}

/* The loader is woken with the mutex free, so that it does not take the game's core only to block. */
static void unlock_and_wake_loader(tocsin_job_queue *queue) {
    queue->has_work = true;
    tocsin_mutex_unlock(&queue->mutex);
    tocsin_condition_wake_all(&queue->wanted);
}

static void enqueue(tocsin_job_queue *queue, tocsin_job *job) {
    const tocsin_job_order *order = &job->order;
    const bool is_closed = !order->is_open && !job->is_preload;
    /* One that is closed only has memory to give back, which is quick and should not wait. */
    const tocsin_load_priority priority = is_closed           ? TOCSIN_LOAD_MUSIC
                                          : order->is_virtual ? TOCSIN_LOAD_VIRTUAL
                                                              : order->priority;
    TOCSIN_STORE(&job->ticket.priority, (int)priority);
    TOCSIN_STORE(&job->ticket.is_wanted, order->is_open && !order->is_virtual);
    TOCSIN_STORE(&job->ticket.is_closed, is_closed);
    tocsin_list_remove(&job->ticket.queued);
    const tocsin_job_stage stage = tocsin_job_get_stage(job);
    if (stage != TOCSIN_JOB_DONE && stage != TOCSIN_JOB_DECODING)
        tocsin_list_append(&queue->jobs[priority], &job->ticket.queued);
}

void tocsin_job_queue_send(tocsin_job_queue *queue, tocsin_link *changed) {
    if (tocsin_list_is_empty(changed))
        return;
    tocsin_mutex_lock(&queue->mutex);
    TOCSIN_EACH (tocsin_job, job, order.changed, changed) {
        tocsin_list_remove(&job->order.changed);
        enqueue(queue, job);
    }
    unlock_and_wake_loader(queue);
}

void tocsin_job_queue_send_first(tocsin_job_queue *queue, tocsin_job *job) {
    tocsin_mutex_lock(&queue->mutex);
    TOCSIN_STORE(&job->ticket.priority, TOCSIN_LOAD_MUSIC);
    tocsin_list_remove(&job->ticket.queued);
    tocsin_list_append(queue->jobs[TOCSIN_LOAD_MUSIC].next, &job->ticket.queued);
    unlock_and_wake_loader(queue);
}

void tocsin_job_queue_send_dead_clips(tocsin_job_queue *queue, tocsin_link *clips) {
    tocsin_mutex_lock(&queue->mutex);
    tocsin_list_move(&queue->dead_clips, clips);
    unlock_and_wake_loader(queue);
}

tocsin_job *tocsin_job_queue_take_announced(tocsin_job_queue *queue, bool *is_done) {
    if (!TOCSIN_LOAD(&queue->has_announced))
        return NULL;
    tocsin_mutex_lock(&queue->mutex);
    tocsin_job *job = TOCSIN_FIRST(tocsin_job, ticket.announced, &queue->announced);
    tocsin_list_remove(&job->ticket.announced);
    *is_done = tocsin_job_get_stage(job) == TOCSIN_JOB_DONE;
    TOCSIN_STORE(&queue->has_announced, !tocsin_list_is_empty(&queue->announced));
    tocsin_mutex_unlock(&queue->mutex);
    return job;
}

void tocsin_job_queue_await(tocsin_job_queue *queue, const tocsin_job *job, bool is_header_enough) {
    tocsin_mutex_lock(&queue->mutex);
    while (tocsin_job_is_pending(job) && !(is_header_enough && TOCSIN_LOAD(&job->head.is_described)))
        tocsin_condition_wait(&queue->answered, &queue->mutex, WAIT_MS);
    tocsin_mutex_unlock(&queue->mutex);
}

void tocsin_job_queue_await_real(tocsin_job_queue *queue) {
    tocsin_mutex_lock(&queue->mutex);
    while (queue->is_serving || !tocsin_list_is_empty(&queue->jobs[TOCSIN_LOAD_MUSIC]) ||
           !tocsin_list_is_empty(&queue->jobs[TOCSIN_LOAD_SOUND]))
        tocsin_condition_wait(&queue->answered, &queue->mutex, WAIT_MS);
    tocsin_mutex_unlock(&queue->mutex);
}

void tocsin_job_queue_wake_loader(tocsin_job_queue *queue) {
    tocsin_mutex_lock(&queue->mutex);
    unlock_and_wake_loader(queue);
}

void tocsin_job_queue_quit(tocsin_job_queue *queue) {
    TOCSIN_STORE(&queue->is_quitting, true);
    tocsin_job_queue_wake_loader(queue);
}

tocsin_job *tocsin_job_queue_take(tocsin_job_queue *queue, tocsin_load_priority priority, bool only_begun) {
    tocsin_mutex_lock(&queue->mutex);
    tocsin_job *job = TOCSIN_FIRST(tocsin_job, ticket.queued, &queue->jobs[priority]);
    if (job && only_begun && tocsin_job_get_stage(job) == TOCSIN_JOB_NEW)
        job = NULL;
    if (job)
        tocsin_list_remove(&job->ticket.queued);
    queue->is_serving = job && priority <= TOCSIN_LOAD_SOUND;
    tocsin_mutex_unlock(&queue->mutex);
    return job;
}

void tocsin_job_queue_note_served(tocsin_job_queue *queue) {
    tocsin_mutex_lock(&queue->mutex);
    queue->is_serving = false;
    tocsin_mutex_unlock(&queue->mutex);
    tocsin_condition_wake_all(&queue->answered);
}

void tocsin_job_queue_take_dead_clips(tocsin_job_queue *queue, tocsin_link *clips) {
    tocsin_mutex_lock(&queue->mutex);
    tocsin_list_move(clips, &queue->dead_clips);
    tocsin_mutex_unlock(&queue->mutex);
}

static void announce(tocsin_job_queue *queue, tocsin_job *job) {
    tocsin_list_remove(&job->ticket.announced);
    tocsin_list_append(&queue->announced, &job->ticket.announced);
    TOCSIN_STORE(&queue->has_announced, true);
}

void tocsin_job_queue_announce_fault(tocsin_job_queue *queue, tocsin_job *job) {
    if (!TOCSIN_LOAD(&job->has_fault) || job->is_fault_announced)
        return;
    tocsin_mutex_lock(&queue->mutex);
    job->is_fault_announced = true;
    announce(queue, job);
    tocsin_mutex_unlock(&queue->mutex);
}

void tocsin_job_queue_hand_back(tocsin_job_queue *queue, tocsin_job *job) {
    tocsin_mutex_lock(&queue->mutex);
    tocsin_list_remove(&job->ticket.queued);
    tocsin_job_set_stage(job, TOCSIN_JOB_DONE);
    announce(queue, job);
    tocsin_mutex_unlock(&queue->mutex);
    tocsin_condition_wake_all(&queue->answered);
}

void tocsin_job_queue_wake_game(tocsin_job_queue *queue) {
    /* The lock keeps this from falling between a waiter's test and its wait. */
    tocsin_mutex_lock(&queue->mutex);
    tocsin_mutex_unlock(&queue->mutex);
    tocsin_condition_wake_all(&queue->answered);
}

void tocsin_job_queue_rest(tocsin_job_queue *queue, uint32_t timeout_ms) {
    tocsin_mutex_lock(&queue->mutex);
    if (!queue->has_work)
        tocsin_condition_wait(&queue->wanted, &queue->mutex, timeout_ms);
    queue->has_work = false;
    tocsin_mutex_unlock(&queue->mutex);
}
