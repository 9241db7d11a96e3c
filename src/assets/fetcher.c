#include "assets/fetcher.h"

#include "files/supplied.h"

enum {
    /* Of one file in one update. Ten seconds of a stereo WAV file fit, so a clip is seldom kept waiting. */
    SLICE_BYTES = 2 << 20,
    /* Files are read for preloads only this far ahead of the loader. */
    MOST_PRELOADED_BYTES = 2 << 20,
    PRELOADS_AT_ONCE = 192,
    /* A preload of a streamed file would be read for nothing, so the header of one as large as this is read first. */
    LARGE_FILE_BYTES = 256 << 10,
    HEADER_COST = 24, /* in preloads */
};

void tocsin_fetcher_init(tocsin_fetcher *fetcher, const tocsin_context *context) {
    fetcher->context = context;
    tocsin_list_init(&fetcher->plays);
    tocsin_list_init(&fetcher->preloads);
}

void tocsin_fetcher_offer(tocsin_fetcher *fetcher, tocsin_job *job) {
    job->order.is_unfetched = tocsin_mount_is_bound(tocsin_file_root(job->file));
    if (job->order.is_unfetched)
        tocsin_list_append(job->order.priority == TOCSIN_LOAD_PRELOAD ? &fetcher->preloads : &fetcher->plays,
                           &job->order.changed);
}

void tocsin_fetcher_forget(tocsin_fetcher *fetcher, const tocsin_job *job) {
    fetcher->preloaded_bytes -= job->order.copied_bytes;
}

/* ---- One file ---- */

/* What a turn at reading has come to. */
typedef struct reading {
    tocsin_header header;
    const tocsin_file *copy;
    size_t copy_bytes;
    tocsin_failure failure;
} reading;

static bool is_of_no_use(const tocsin_job *job, const tocsin_header *header) {
    return job->is_preload && tocsin_cut_is_streamed(&job->head.asset->cut, header);
}

/* This may run without the lock. The job keeps its cached file alive, and no other thread touches that one's `copying`.
 */
static void read_file(const tocsin_context *context, const tocsin_job *job, bool is_sliced, reading *got) {
    tocsin_copying *copying = &job->head.file->copying;
    if (!copying->reader && tocsin_copying_begin(copying, job->file, &got->failure) != TOCSIN_OK)
        return;
    const uint64_t bytes = tocsin_reader_bytes(copying->reader);
    if (job->is_preload && !got->header.rate_hz && !copying->done_bytes && bytes >= LARGE_FILE_BYTES) {
        /* If this fails, the loader will say why. */
        tocsin_header_read(context, job->file, &got->header, &(tocsin_failure){0});
        if (is_of_no_use(job, &got->header))
            return;
    }
    do
        got->copy = tocsin_copying_step(context, copying, job->file, SLICE_BYTES, &got->failure);
    while (!is_sliced && copying->reader);
    got->copy_bytes = got->copy ? (size_t)bytes : 0;
}

/* False if there is more to read, or if this thread may not. All the jobs of a file share one copy. */
static bool fetch(tocsin_fetcher *fetcher, tocsin_job *job, tocsin_fetch_terms terms) {
    /* A replay opens a file even for a play that is stopped at once, so its recording must have that. */
    if (!job->is_preload && !job->order.is_open && !terms.is_exact)
        return true;
    if (tocsin_mount_is_out_of_reach(tocsin_file_root(job->file)))
        return false;
    tocsin_cached_file *file = job->head.file;
    reading got = {.header = file->header, .copy = file->copy};
    if (!got.copy && !is_of_no_use(job, &got.header)) {
        if (terms.lock)
            tocsin_biased_lock_leave(terms.lock);
        read_file(fetcher->context, job, terms.is_sliced, &got);
        if (terms.lock)
            tocsin_biased_lock_take(terms.lock);
        file->copy = got.copy;
        file->header = file->header.rate_hz ? file->header : got.header;
    }
    if (got.copy)
        tocsin_job_set_file(job, got.copy);
    else if (got.failure.result != TOCSIN_OK)
        tocsin_job_fail(job, &got.failure);
    else if (is_of_no_use(job, &got.header))
        tocsin_job_fail(job, NULL);
    else
        return false;
    job->order.copied_bytes = job->is_preload ? got.copy_bytes : 0;
    fetcher->preloaded_bytes += job->order.copied_bytes;
    return true;
}

bool tocsin_fetcher_hurry(tocsin_fetcher *fetcher, tocsin_job *job) {
    if (fetcher->is_reading || !fetch(fetcher, job, (tocsin_fetch_terms){0}))
        return false;
    job->order.is_unfetched = false;
    tocsin_list_remove(&job->order.changed);
    return true;
}

/* ---- An update ---- */

static void move_to(tocsin_link *list, tocsin_job *job) {
    tocsin_list_remove(&job->order.changed);
    tocsin_list_append(list, &job->order.changed);
}

static void fetch_plays(tocsin_fetcher *fetcher, tocsin_fetch_terms terms, tocsin_link *fetched) {
    /* Other threads may go on adding plays, which wait for the next turn. */
    tocsin_link due;
    tocsin_list_init(&due);
    tocsin_list_move(&due, &fetcher->plays);
    TOCSIN_EACH (tocsin_job, job, order.changed, &due)
        move_to(fetch(fetcher, job, terms) ? fetched : &fetcher->plays, job);
}

static void fetch_preloads(tocsin_fetcher *fetcher, tocsin_fetch_terms terms, tocsin_link *fetched) {
    int left = PRELOADS_AT_ONCE;
    TOCSIN_EACH (tocsin_job, job, order.changed, &fetcher->preloads) {
        const bool had_header = job->head.file->header.rate_hz;
        if (fetcher->preloaded_bytes >= MOST_PRELOADED_BYTES || left <= 0 || !fetch(fetcher, job, terms))
            return;
        left -= job->head.file->header.rate_hz && !had_header ? HEADER_COST : 1;
        move_to(fetched, job);
    }
}

void tocsin_fetcher_run(tocsin_fetcher *fetcher, tocsin_fetch_terms terms, tocsin_link *fetched) {
    /* While the lock is left, this keeps any other thread from taking a job out of the lists. */
    if (fetcher->is_reading)
        return;
    fetcher->is_reading = true;
    fetch_plays(fetcher, terms, fetched);
    fetch_preloads(fetcher, terms, fetched);
    TOCSIN_EACH (tocsin_job, job, order.changed, fetched)
        job->order.is_unfetched = false;
    fetcher->is_reading = false;
}
