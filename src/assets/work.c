#include "assets/work.h"

#include "base/memory.h"

enum {
    /* A play's file is decoded this far at once, before other files are opened: a short one whole, or a head. */
    FIRST_PIECES = 8,
    /* A file that was bad and shows no change is tried again after 1, 1, 4, 16... updates, up to 4 to this power. */
    MOST_BACK_OFF_POWER = 6,
};

void tocsin_work_init(tocsin_work *work, const tocsin_context *context, tocsin_job_queue *queue, uint32_t most_open) {
    work->context = context;
    work->queue = queue;
    tocsin_streams_init(&work->streams, context, most_open);
    tocsin_list_init(&work->decodes);
}

void tocsin_work_abandon(tocsin_work *work) {
    TOCSIN_EACH (tocsin_decode, decode, listed, &work->decodes)
        tocsin_decode_destroy(work->context, decode);
}

static void finish(tocsin_work *work, tocsin_job *job) {
    tocsin_list_remove(&job->working);
    tocsin_job_let_go(work->context, job);
    tocsin_job_queue_hand_back(work->queue, job);
}

bool tocsin_work_decode(tocsin_work *work, tocsin_decode *decode) {
    if (tocsin_decode_step(work->context, decode))
        return true;
    tocsin_file_notes *notes = decode->notes;
    notes->faults = notes->clip->state == TOCSIN_CLIP_DAMAGED ? notes->faults + 1 : 0;
    /* The notes are the cache's again once the last job is handed back. */
    tocsin_link jobs;
    tocsin_list_init(&jobs);
    tocsin_list_move(&jobs, &decode->jobs);
    tocsin_decode_destroy(work->context, decode);
    work->decode_count--;
    TOCSIN_EACH (tocsin_job, job, working, &jobs)
        finish(work, job);
    return false;
}

/* Whether a file that was missing or damaged is worth another look. The host says when one of its files has changed;
 * the game's callbacks cannot, so theirs are tried ever more seldom. A disk that failed is tried at each update. */
static bool may_be_mended(const tocsin_file_notes *notes, const tocsin_job *job, uint64_t stamp) {
    const uint32_t power = notes->faults < 2 || notes->result == TOCSIN_ERROR_IO ? 0 : notes->faults - 2;
    return stamp != notes->stamp || job->update >= notes->update + (1U << 2 * TOCSIN_MIN(power, MOST_BACK_OFF_POWER));
}

static void note_attempt(tocsin_file_notes *notes, const tocsin_job *job, uint64_t stamp) {
    notes->faults = stamp == notes->stamp ? notes->faults : 0;
    notes->stamp = stamp;
    notes->update = job->update;
    notes->result = TOCSIN_OK;
}

/* False if the job has failed. */
static bool open_file(tocsin_work *work, tocsin_job *job) {
    tocsin_file_notes *notes = &job->head.file->notes;
    const uint64_t stamp = tocsin_file_stamp(job->file);
    if (!job->decoder && notes->result != TOCSIN_OK && !may_be_mended(notes, job, stamp)) {
        tocsin_job_fail(job, NULL);
        return false;
    }
    note_attempt(notes, job, stamp);
    tocsin_failure failure = {0};
    if (job->decoder || tocsin_job_open_file(work->context, job, &failure) == TOCSIN_OK)
        return true;
    if (failure.result != TOCSIN_ERROR_MEMORY) {
        notes->result = failure.result;
        notes->faults++;
    }
    tocsin_job_fail(job, &failure);
    return false;
}

/* The clip that a job can play from, which may not be whole yet; or NULL. */
static tocsin_clip *find_clip(tocsin_work *work, const tocsin_job *job) {
    tocsin_file_notes *notes = &job->head.file->notes;
    if (job->head.asset->cut.stream == TOCSIN_SWITCH_YES)
        return NULL;
    if (notes->clip && notes->clip->state == TOCSIN_CLIP_DAMAGED &&
        may_be_mended(notes, job, tocsin_file_stamp(job->file))) {
        tocsin_clip_release(work->context, notes->clip, NULL);
        notes->clip = NULL;
    }
    return notes->clip && tocsin_job_fits(job, &notes->clip->info) ? notes->clip : NULL;
}

static bool is_streamed(const tocsin_job *job) {
    const tocsin_audio_info info = tocsin_job_file_info(job);
    const tocsin_header header = tocsin_header_of(&info);
    /* If the file has a clip, that is of another length than the job was promised. */
    return job->head.file->notes.clip || tocsin_cut_is_streamed(&job->head.asset->cut, &header);
}

static void begin_stream(tocsin_work *work, tocsin_job *job) {
    const tocsin_audio_info info = tocsin_job_file_info(job);
    job->head.file->notes.faults = 0;
    if (job->is_preload || !tocsin_job_describe(work->context, job, &info)) {
        finish(work, job);
        return;
    }
    tocsin_job_queue_wake_game(work->queue);
    if (!tocsin_stream_begin(&work->streams, job)) {
        finish(work, job);
        return;
    }
    tocsin_job_set_stage(job, TOCSIN_JOB_STREAMING);
    tocsin_job_queue_note_loaded(work->queue, job);
    tocsin_job_queue_announce_fault(work->queue, job);
}

static void join_decode(tocsin_work *work, tocsin_decode *decode, tocsin_job *job) {
    const bool starts_early = !job->is_preload && !TOCSIN_LOAD(&work->streams.is_exact);
    tocsin_job_close_file(job);
    if (!tocsin_decode_join(work->context, decode, job, starts_early)) {
        /* Every decode has a job, which keeps its file in the cache. */
        if (tocsin_list_is_empty(&decode->jobs)) {
            tocsin_decode_destroy(work->context, decode);
            work->decode_count--;
        }
        finish(work, job);
        return;
    }
    tocsin_job_set_stage(job, TOCSIN_JOB_DECODING);
    tocsin_job_queue_wake_game(work->queue);
    if (!TOCSIN_LOAD(&job->ticket.is_wanted))
        return;
    for (int i = 0; i < FIRST_PIECES && tocsin_job_is_pending(job); i++)
        if (!tocsin_work_decode(work, decode))
            return;
}

static void begin(tocsin_work *work, tocsin_job *job) {
    if (TOCSIN_LOAD(&job->ticket.is_closed) || !tocsin_job_is_pending(job)) {
        finish(work, job);
        return;
    }
    tocsin_file_notes *notes = &job->head.file->notes;
    tocsin_clip *clip = find_clip(work, job);
    if (clip && notes->decode) {
        join_decode(work, notes->decode, job);
    } else if (clip) {
        tocsin_decode_complete(work->context, job, clip);
        finish(work, job);
    } else if (!open_file(work, job)) {
        finish(work, job);
    } else if (is_streamed(job)) {
        begin_stream(work, job);
    } else if (tocsin_decode_create(work->context, job)) {
        tocsin_list_append(&work->decodes, &notes->decode->listed);
        work->decode_count++;
        join_decode(work, notes->decode, job);
    } else {
        tocsin_job_fail_memory(job);
        finish(work, job);
    }
}

void tocsin_work_serve(tocsin_work *work, tocsin_job *job) {
    if (tocsin_job_claim(job, TOCSIN_JOB_BEGUN)) {
        begin(work, job);
    } else if (tocsin_job_get_stage(job) != TOCSIN_JOB_STREAMING) {
        return;
    } else if (TOCSIN_LOAD(&job->ticket.is_closed)) {
        tocsin_stream_end(&work->streams, job);
        finish(work, job);
    } else {
        tocsin_stream_resume(&work->streams, job);
        tocsin_job_queue_announce_fault(work->queue, job);
    }
}

bool tocsin_work_feed(tocsin_work *work, bool only_if_low) {
    bool has_more = false;
    TOCSIN_EACH (tocsin_job, job, working, &work->streams.fed) {
        has_more |= tocsin_stream_feed(&work->streams, job, only_if_low);
        tocsin_job_queue_announce_fault(work->queue, job);
    }
    TOCSIN_EACH (tocsin_decode, decode, listed, &work->decodes)
        if (only_if_low && tocsin_decode_get_need(decode).is_low)
            has_more |= tocsin_work_decode(work, decode);
    return has_more;
}
