#include "loading/loading.h"

#include "bank/linked.h"
#include "bank/paths.h"
#include "base/assert.h"

#include <string.h>

enum {
    /* A job whose base is out of date goes back to the worker, to be linked over the new one. A game that changes its
     * bank in every frame would never let it in, so after this many links it catches up on the game's thread. */
    MOST_LINKS = 3,
    MOST_REPORTS_AN_UPDATE = 32,
};

/* A call of tocsin_loading_begin. A cancelled one stays first among those pending until its job has come back. */
typedef struct background_load {
    tocsin_link listed;
    tocsin_bank_job *job; /* NULL once it is finished */
    tocsin_result result;
    char path[];
} background_load;

static background_load *first_pending(const tocsin_loading *loading) {
    return TOCSIN_FIRST(background_load, listed, &loading->pending);
}

static bool is_cancelled(const tocsin_bank_job *job) {
    return TOCSIN_LOAD(&job->progress.is_cancelled);
}

/* Its job must not be with the worker. */
static void free_load(tocsin_loading *loading, background_load *load) {
    tocsin_list_remove(&load->listed);
    tocsin_bank_job_destroy(load->job);
    tocsin_free(loading->context, load);
}

void tocsin_loading_init(tocsin_loading *loading, const tocsin_context *context, bool has_threads) {
    *loading = (tocsin_loading){.context = context, .has_threads = has_threads};
    tocsin_list_init(&loading->pending);
    tocsin_list_init(&loading->finished);
    tocsin_bank_worker_init(&loading->worker, context, has_threads);
}

void tocsin_loading_destroy(tocsin_loading *loading) {
    if (loading->is_load_submitted) {
        background_load *load = first_pending(loading);
        TOCSIN_STORE(&load->job->progress.is_cancelled, true);
        load->job = NULL;
    }
    tocsin_bank_worker_destroy(&loading->worker);
    tocsin_bank_job_destroy(loading->arrived);
    TOCSIN_EACH (background_load, load, listed, &loading->pending)
        free_load(loading, load);
    TOCSIN_EACH (background_load, load, listed, &loading->finished)
        free_load(loading, load);
    tocsin_bound_free(loading->context, &loading->bound);
}

bool tocsin_loading_admit(tocsin_loading *loading, const tocsin_bank *bank) {
    return tocsin_bound_add(loading->context, &loading->bound, bank);
}

void tocsin_loading_release_bank(tocsin_loading *loading, tocsin_bank *bank) {
    tocsin_bank_worker_release(&loading->worker, bank);
}

static tocsin_result start_worker(tocsin_loading *loading) {
    if (tocsin_bank_worker_start(&loading->worker))
        return TOCSIN_OK;
    return tocsin_fail(loading->context, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_NOWHERE,
                       "the thread that reads sources would not start");
}

static void submit(tocsin_loading *loading, tocsin_bank_job *job, tocsin_bank *current) {
    tocsin_loading_release_bank(loading, tocsin_bank_job_set_base(job, current));
    tocsin_bank_worker_submit(&loading->worker, job);
}

/* One at a time, since a source is read over those before it. */
static void submit_next_load(tocsin_loading *loading, tocsin_bank *current) {
    const background_load *load = first_pending(loading);
    if (!load || loading->is_load_submitted)
        return;
    loading->is_load_submitted = true;
    submit(loading, load->job, current);
}

/* ---- The game's calls ---- */

static void forget_status(tocsin_loading *loading, const char *path) {
    TOCSIN_EACH (background_load, load, listed, &loading->finished)
        if (tocsin_same_source_path(load->path, path))
            free_load(loading, load);
}

tocsin_result tocsin_loading_begin(tocsin_loading *loading, tocsin_bank *current, const tocsin_source_desc *source) {
    if (!source->path || !*source->path)
        return tocsin_fail(loading->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "there is no path to load");
    const tocsin_result started = start_worker(loading);
    if (started != TOCSIN_OK)
        return started;
    const size_t path_bytes = strlen(source->path) + 1;
    background_load *load = tocsin_allocate(loading->context, 1, sizeof *load + path_bytes);
    tocsin_bank_job *job = load ? tocsin_bank_job_create(loading->context, source) : NULL;
    if (!job) {
        tocsin_free(loading->context, load);
        return tocsin_fail_memory(loading->context);
    }
    load->job = job;
    memcpy(load->path, source->path, path_bytes);
    tocsin_list_append(&loading->pending, &load->listed);
    /* Without threads nothing happens before the update, which knows the bank better. */
    if (loading->has_threads)
        submit_next_load(loading, current);
    return TOCSIN_OK;
}

tocsin_load_status tocsin_loading_status(const tocsin_loading *loading, const char *path) {
    tocsin_load_status status = {.result = TOCSIN_ERROR_NOT_FOUND};
    TOCSIN_EACH (const background_load, load, listed, &loading->finished)
        if (tocsin_same_source_path(load->path, path))
            status = (tocsin_load_status){
                .done = TOCSIN_PROGRESS_STEPS, .total = TOCSIN_PROGRESS_STEPS, .result = load->result};
    TOCSIN_EACH (const background_load, load, listed, &loading->pending)
        if (!is_cancelled(load->job) && tocsin_same_source_path(load->path, path))
            status = (tocsin_load_status){
                .is_pending = true, .done = TOCSIN_LOAD(&load->job->progress.done), .total = TOCSIN_PROGRESS_STEPS};
    return status;
}

bool tocsin_loading_cancel(tocsin_loading *loading, const char *path) {
    forget_status(loading, path);
    bool was_pending = false;
    TOCSIN_EACH (background_load, load, listed, &loading->pending) {
        if (is_cancelled(load->job) || !tocsin_same_source_path(load->path, path))
            continue;
        was_pending = true;
        if (loading->is_load_submitted && load == first_pending(loading))
            TOCSIN_STORE(&load->job->progress.is_cancelled, true);
        else
            free_load(loading, load);
    }
    return was_pending;
}

tocsin_result tocsin_loading_set_live_reload(tocsin_loading *loading, tocsin_bank *current, bool on) {
    const tocsin_result started = on ? start_worker(loading) : TOCSIN_OK;
    if (started != TOCSIN_OK)
        return started;
    loading->is_live_reload_on = on;
    tocsin_bank_worker_watch(&loading->worker, on ? current : NULL);
    return TOCSIN_OK;
}

/* ---- An update ---- */

static void end_job(tocsin_loading *loading, tocsin_bank_job *job, bool was_used) {
    if (!job->replaced) {
        background_load *load = first_pending(loading);
        TOCSIN_ASSERT(loading->is_load_submitted && load->job == job);
        loading->is_load_submitted = false;
        load->job = NULL;
        load->result = job->result;
        if (is_cancelled(job)) {
            free_load(loading, load);
        } else {
            forget_status(loading, load->path);
            tocsin_list_remove(&load->listed);
            tocsin_list_append(&loading->finished, &load->listed);
        }
    }
    tocsin_bank_worker_discard(&loading->worker, job, was_used);
}

static bool is_wanted(const tocsin_loading *loading, const tocsin_bank_job *job, const tocsin_bank *current) {
    return job->replaced ? loading->is_live_reload_on && tocsin_bank_job_applies_to(job, current) : !is_cancelled(job);
}

tocsin_bank *tocsin_loading_poll(tocsin_loading *loading, tocsin_bank *current) {
    tocsin_bound_attend(&loading->bound);
    if (loading->arrived)
        return NULL;
    submit_next_load(loading, current);
    if (loading->is_live_reload_on)
        tocsin_bank_worker_watch(&loading->worker, current);
    tocsin_bank_job *job = tocsin_bank_worker_collect(&loading->worker);
    if (!job)
        return NULL;
    if (!is_wanted(loading, job, current)) {
        end_job(loading, job, false);
        return NULL;
    }
    if (job->bank && job->base != current) {
        if (job->link_count < MOST_LINKS) {
            submit(loading, job, current);
            return NULL;
        }
        tocsin_loading_release_bank(loading, tocsin_bank_job_catch_up(job, current));
    }
    if (job->result == TOCSIN_ERROR_MEMORY && !job->replaced)
        tocsin_fail_memory(loading->context);
    loading->arrived = job;
    return job->bank;
}

void tocsin_loading_conclude(tocsin_loading *loading, tocsin_bank *current, tocsin_result swapped) {
    tocsin_bank_job *job = loading->arrived;
    /* Before the watcher is let go on, so that it does not find again what has just been swapped in. */
    if (loading->is_live_reload_on)
        tocsin_bank_worker_watch(&loading->worker, current);
    if (!job)
        return;
    if (swapped != TOCSIN_OK)
        tocsin_bank_job_fail(job, swapped);
    /* A game's callback may be slow, and there may be thousands. Without threads, how long an update takes is no aim.
     */
    const size_t most = loading->has_threads ? MOST_REPORTS_AN_UPDATE : SIZE_MAX;
    if (!is_cancelled(job) && !tocsin_bank_job_report(job, loading->context, most))
        return;
    loading->arrived = NULL;
    end_job(loading, job, job->result != TOCSIN_ERROR_MEMORY);
    if (loading->has_threads)
        submit_next_load(loading, current);
}
