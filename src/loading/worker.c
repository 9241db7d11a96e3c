#include "loading/worker.h"

#include "bank/linked.h"
#include "base/assert.h"

enum {
    IDLE_MS = 60000,
    /* In definitions and files. A bank under both limits is freed in a small part of a millisecond. */
    LARGE_SOURCE_ITEMS = 1000,
    LARGE_BANK_ITEMS = 10000,
};

void tocsin_bank_worker_init(tocsin_bank_worker *worker, const tocsin_context *context, bool has_threads) {
    *worker = (tocsin_bank_worker){.quiet = tocsin_context_quiet(context), .may_start = has_threads};
    tocsin_mutex_init(&worker->mutex);
    tocsin_condition_init(&worker->wanted);
    tocsin_list_init(&worker->waiting);
    tocsin_list_init(&worker->finished);
    tocsin_list_init(&worker->discarded);
    tocsin_watcher_init(&worker->watcher, context, &worker->life, tocsin_wall_seconds);
}

/* ---- The work. Each function is called under the mutex, and lets it go meanwhile. ---- */

static tocsin_bank_job *take_first(tocsin_link *jobs) {
    tocsin_bank_job *job = TOCSIN_FIRST(tocsin_bank_job, queued, jobs);
    if (job)
        tocsin_list_remove(&job->queued);
    return job;
}

static bool free_one(tocsin_bank_worker *worker) {
    tocsin_bank_job *job = take_first(&worker->discarded);
    tocsin_bank *bank = worker->released.count ? worker->released.items[--worker->released.count] : NULL;
    if (!job && !bank)
        return false;
    tocsin_mutex_unlock(&worker->mutex);
    tocsin_bank_job_destroy(job);
    tocsin_bank_release(bank);
    tocsin_mutex_lock(&worker->mutex);
    return true;
}

static bool run_one(tocsin_bank_worker *worker) {
    tocsin_bank_job *job = take_first(&worker->waiting);
    if (!job)
        return false;
    tocsin_mutex_unlock(&worker->mutex);
    tocsin_bank_job_run(job);
    tocsin_mutex_lock(&worker->mutex);
    tocsin_list_append(&worker->finished, &job->queued);
    return true;
}

/* Returns how long it is until a poll could be due. */
static uint32_t watch_if_due(tocsin_bank_worker *worker) {
    if (!worker->watched || worker->has_reload_out)
        return IDLE_MS;
    const double left_seconds = worker->watcher.due_seconds - tocsin_wall_seconds();
    if (left_seconds > 0)
        return (uint32_t)(left_seconds * 1e3) + 1;
    tocsin_bank *bank = tocsin_bank_retain(worker->watched);
    const bool must_forget = worker->must_forget;
    worker->must_forget = false;
    tocsin_mutex_unlock(&worker->mutex);
    if (must_forget)
        tocsin_watcher_forget(&worker->watcher);
    tocsin_bank_job *job = tocsin_watcher_poll(&worker->watcher, bank);
    tocsin_bank_release(bank);
    tocsin_mutex_lock(&worker->mutex);
    worker->has_reload_out = job != NULL;
    if (job)
        tocsin_list_append(&worker->finished, &job->queued);
    return 0;
}

/* The watcher has a turn after each job, so that a long queue of loads does not keep an edit from being heard. */
static void run(void *argument) {
    tocsin_bank_worker *worker = argument;
    tocsin_mutex_lock(&worker->mutex);
    while (!TOCSIN_LOAD(&worker->life.is_cancelled)) {
        if (free_one(worker))
            continue;
        const bool has_run = run_one(worker);
        const uint32_t wait_ms = watch_if_due(worker);
        if (wait_ms && !has_run)
            tocsin_condition_wait(&worker->wanted, &worker->mutex, wait_ms);
    }
    tocsin_mutex_unlock(&worker->mutex);
}

/* ---- The game's side ---- */

static void unlock_and_wake(tocsin_bank_worker *worker) {
    tocsin_mutex_unlock(&worker->mutex);
    tocsin_condition_wake_all(&worker->wanted);
}

void tocsin_bank_worker_destroy(tocsin_bank_worker *worker) {
    tocsin_mutex_lock(&worker->mutex);
    TOCSIN_STORE(&worker->life.is_cancelled, true);
    unlock_and_wake(worker);
    if (worker->is_started)
        tocsin_thread_join(&worker->thread);
    tocsin_link *const lists[] = {&worker->waiting, &worker->finished, &worker->discarded};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++)
        for (tocsin_bank_job *job; (job = take_first(lists[i]));)
            tocsin_bank_job_destroy(job);
    while (worker->released.count)
        tocsin_bank_release(worker->released.items[--worker->released.count]);
    TOCSIN_ARRAY_FREE(&worker->quiet, worker->released);
    tocsin_bank_release(worker->watched);
    tocsin_watcher_forget(&worker->watcher);
    tocsin_condition_destroy(&worker->wanted);
    tocsin_mutex_destroy(&worker->mutex);
}

bool tocsin_bank_worker_start(tocsin_bank_worker *worker) {
    if (worker->may_start && !worker->is_started)
        worker->is_started = tocsin_thread_start(&worker->thread, run, worker);
    return worker->is_started == worker->may_start;
}

void tocsin_bank_worker_submit(tocsin_bank_worker *worker, tocsin_bank_job *job) {
    TOCSIN_ASSERT(worker->is_started == worker->may_start && tocsin_list_is_empty(&job->queued));
    tocsin_mutex_lock(&worker->mutex);
    tocsin_list_append(&worker->waiting, &job->queued);
    unlock_and_wake(worker);
}

tocsin_bank_job *tocsin_bank_worker_collect(tocsin_bank_worker *worker) {
    tocsin_mutex_lock(&worker->mutex);
    if (!worker->may_start && !run_one(worker))
        watch_if_due(worker);
    tocsin_bank_job *job = take_first(&worker->finished);
    tocsin_mutex_unlock(&worker->mutex);
    return job;
}

void tocsin_bank_worker_discard(tocsin_bank_worker *worker, tocsin_bank_job *job, bool was_used) {
    TOCSIN_ASSERT(tocsin_list_is_empty(&job->queued));
    tocsin_mutex_lock(&worker->mutex);
    if (job->replaced) {
        worker->has_reload_out = false;
        worker->must_forget = !was_used;
    }
    tocsin_list_append(&worker->discarded, &job->queued);
    if (!worker->is_started)
        free_one(worker);
    unlock_and_wake(worker);
}

void tocsin_bank_worker_watch(tocsin_bank_worker *worker, tocsin_bank *bank) {
    tocsin_bank *old = worker->watched; /* only this thread writes it */
    if (bank == old)
        return;
    tocsin_mutex_lock(&worker->mutex);
    worker->watched = tocsin_bank_retain(bank);
    unlock_and_wake(worker);
    tocsin_bank_worker_release(worker, old);
}

static bool is_large(const tocsin_bank *bank) {
    size_t total = 0;
    for (size_t i = 0; i < bank->stack.count; i++) {
        const size_t items = bank->stack.sources[i]->item_count;
        total += items;
        if (items >= LARGE_SOURCE_ITEMS || total >= LARGE_BANK_ITEMS)
            return true;
    }
    return false;
}

void tocsin_bank_worker_release(tocsin_bank_worker *worker, tocsin_bank *bank) {
    if (!bank || tocsin_bank_release_unless_last(bank))
        return;
    bool is_queued = false;
    if (worker->may_start && is_large(bank) && tocsin_bank_worker_start(worker)) {
        tocsin_mutex_lock(&worker->mutex);
        is_queued = TOCSIN_PUSH(&worker->quiet, worker->released, bank);
        unlock_and_wake(worker);
    }
    if (!is_queued)
        tocsin_bank_release(bank);
}
