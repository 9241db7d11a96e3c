#include "assets/loader.h"

enum {
    MOST_ROUNDS = 16,  /* of pieces, which is more than a ring holds */
    MOST_DECODES = 64, /* under way at once, each with its file open */
    POLL_MS = 10,
    IDLE_MS = 60000,
};

static bool is_quitting(const tocsin_loader *loader) {
    return TOCSIN_LOAD(&loader->queue.is_quitting);
}

static void free_garbage(tocsin_loader *loader) {
    tocsin_link clips;
    tocsin_list_init(&clips);
    tocsin_job_queue_take_dead_clips(&loader->queue, &clips);
    tocsin_clips_free(loader->work.context, &clips);
    tocsin_bank_release(TOCSIN_EXCHANGE(&loader->old_bank, NULL));
}

static bool serve_next(tocsin_loader *loader, tocsin_load_priority priority) {
    /* What nobody hears leaves room for what somebody does. */
    const uint32_t most = priority == TOCSIN_LOAD_SOUND ? MOST_DECODES : MOST_DECODES / 2;
    const bool is_full = priority != TOCSIN_LOAD_MUSIC && loader->work.decode_count >= most;
    tocsin_job *job = tocsin_job_queue_take(&loader->queue, priority, is_full);
    if (!job)
        return false;
    tocsin_work_serve(&loader->work, job);
    tocsin_job_queue_note_served(&loader->queue);
    return true;
}

/* A piece of the oldest clip that has at least that priority; and, with `only_awaited`, a voice that cannot start. */
static bool decode_next(tocsin_loader *loader, tocsin_load_priority priority, bool only_awaited) {
    TOCSIN_EACH (tocsin_decode, decode, listed, &loader->work.decodes) {
        const tocsin_decode_need need = tocsin_decode_get_need(decode);
        if (need.priority <= priority && (need.is_awaited || !only_awaited)) {
            tocsin_work_decode(&loader->work, decode);
            return true;
        }
    }
    return false;
}

/* Does the most pressing piece of work, so that nothing waits behind more than a piece of what matters less. False if
 * there is none. */
static bool step(tocsin_loader *loader) {
    free_garbage(loader);
    /* A mixer that empties the rings as fast as they fill must not keep the loader from the files that wait. */
    int rounds = 0;
    while (rounds < MOST_ROUNDS && !is_quitting(loader) && tocsin_work_feed(&loader->work, true))
        rounds++;
    return serve_next(loader, TOCSIN_LOAD_MUSIC) || serve_next(loader, TOCSIN_LOAD_SOUND) ||
           decode_next(loader, TOCSIN_LOAD_MUSIC, true) || decode_next(loader, TOCSIN_LOAD_SOUND, true) ||
           (rounds < MOST_ROUNDS && tocsin_work_feed(&loader->work, false)) ||
           decode_next(loader, TOCSIN_LOAD_SOUND, false) || decode_next(loader, TOCSIN_LOAD_VIRTUAL, true) ||
           serve_next(loader, TOCSIN_LOAD_VIRTUAL) || decode_next(loader, TOCSIN_LOAD_PRELOAD, false) ||
           serve_next(loader, TOCSIN_LOAD_PRELOAD) || rounds == MOST_ROUNDS;
}

static void run(void *argument) {
    tocsin_loader *loader = argument;
    while (!is_quitting(loader)) {
        /* The mixer may not take a lock to wake this thread, so the streams are polled. */
        if (step(loader))
            continue;
        const bool is_idle = tocsin_list_is_empty(&loader->work.streams.fed) || TOCSIN_LOAD(&loader->is_resting);
        tocsin_job_queue_rest(&loader->queue, is_idle ? IDLE_MS : POLL_MS);
    }
}

bool tocsin_loader_start(tocsin_loader *loader, const tocsin_engine_desc *desc) {
    tocsin_job_queue_init(&loader->queue);
    tocsin_work_init(&loader->work, &desc->context, &loader->queue, desc->streams);
    loader->has_thread = desc->threads && tocsin_thread_start(&loader->thread, run, loader);
    return loader->has_thread == desc->threads;
}

void tocsin_loader_stop(tocsin_loader *loader) {
    tocsin_job_queue_quit(&loader->queue);
    if (loader->has_thread)
        tocsin_thread_join(&loader->thread);
    tocsin_work_abandon(&loader->work);
    free_garbage(loader);
    tocsin_job_queue_destroy(&loader->queue);
}

void tocsin_loader_run_here(tocsin_loader *loader) {
    while (!loader->has_thread && step(loader))
        continue;
}

void tocsin_loader_complete(tocsin_loader *loader, tocsin_job *job) {
    if (loader->has_thread) {
        tocsin_job_queue_send_first(&loader->queue, job);
        tocsin_job_queue_await(&loader->queue, job, false);
        return;
    }
    tocsin_work_serve(&loader->work, job);
    while (tocsin_job_is_pending(job))
        tocsin_work_decode(&loader->work, job->head.file->notes.decode);
}

void tocsin_loader_describe(tocsin_loader *loader, tocsin_job *job) {
    if (!loader->has_thread) {
        tocsin_loader_complete(loader, job);
    } else if (tocsin_job_claim(job, TOCSIN_JOB_BORROWED)) {
        const tocsin_context *context = loader->work.context;
        tocsin_failure failure = {0};
        if (tocsin_job_open_file(context, job, &failure) == TOCSIN_OK) {
            const tocsin_audio_info info = tocsin_job_file_info(job);
            tocsin_job_describe(context, job, &info);
        } else {
            tocsin_job_fail(job, &failure);
        }
        tocsin_job_set_stage(job, TOCSIN_JOB_NEW);
    } else {
        tocsin_job_queue_await(&loader->queue, job, true);
    }
}

void tocsin_loader_free_clips(tocsin_loader *loader, tocsin_link *clips) {
    if (tocsin_list_is_empty(clips))
        return;
    if (loader->has_thread)
        tocsin_job_queue_send_dead_clips(&loader->queue, clips);
    else
        tocsin_clips_free(loader->work.context, clips);
}

void tocsin_loader_release_bank(tocsin_loader *loader, tocsin_bank *bank) {
    if (!bank)
        return;
    tocsin_bank_release(loader->has_thread ? TOCSIN_EXCHANGE(&loader->old_bank, bank) : bank);
    tocsin_job_queue_wake_loader(&loader->queue);
}
