#include "assets/job.h"

#include "base/assert.h"
#include "base/memory.h"

tocsin_job *tocsin_job_create(const tocsin_context *context, tocsin_asset *asset, const tocsin_file *file) {
    tocsin_job *job = tocsin_allocate_aligned(context, 1, sizeof *job);
    if (!job)
        return NULL;
    tocsin_link *const links[] = {&job->order.listed, &job->order.changed, &job->ticket.queued, &job->ticket.announced,
                                  &job->working};
    for (size_t i = 0; i < TOCSIN_COUNT(links); i++)
        tocsin_list_init(links[i]);
    if (asset) {
        job->head.asset = asset;
        job->head.file = asset->shared.file;
        job->file = file;
        tocsin_mount_retain(file->mount);
    }
    return job;
}

static void release_file(tocsin_job *job) {
    if (job->file)
        tocsin_mount_release(job->file->mount);
    job->file = NULL;
}

void tocsin_job_let_go(const tocsin_context *context, tocsin_job *job) {
    tocsin_job_close_file(job);
    tocsin_ring_free(context, &job->ring);
    if (!TOCSIN_LOAD(&job->has_fault))
        release_file(job);
}

void tocsin_job_release_file(tocsin_job *job) {
    TOCSIN_ASSERT(tocsin_job_get_stage(job) == TOCSIN_JOB_DONE);
    release_file(job);
}

void tocsin_job_destroy(const tocsin_context *context, tocsin_job *job, tocsin_link *dead_clips) {
    tocsin_job_let_go(context, job);
    release_file(job);
    tocsin_clip_release(context, job->clip, dead_clips);
    tocsin_free(context, job->cues);
    tocsin_free(context, job->tempos);
    tocsin_free_aligned(context, job);
}

bool tocsin_job_claim(tocsin_job *job, tocsin_job_stage stage) {
    TOCSIN_ASSERT(stage == TOCSIN_JOB_BORROWED || stage == TOCSIN_JOB_BEGUN);
    int expected = TOCSIN_JOB_NEW;
    return TOCSIN_REPLACE(&job->stage, &expected, (int)stage);
}

void tocsin_job_set_stage(tocsin_job *job, tocsin_job_stage stage) {
    /* A claim is the only way out of the first stage, and the game's thread can only put a job back. */
    TOCSIN_ASSERT((tocsin_job_get_stage(job) == TOCSIN_JOB_BORROWED) == (stage == TOCSIN_JOB_NEW));
    TOCSIN_ASSERT(stage == TOCSIN_JOB_NEW || tocsin_job_get_stage(job) == TOCSIN_JOB_BEGUN ||
                  (stage == TOCSIN_JOB_DONE && tocsin_job_get_stage(job) > TOCSIN_JOB_BEGUN));
    TOCSIN_ASSERT(tocsin_job_get_stage(job) != TOCSIN_JOB_DONE);
    TOCSIN_STORE(&job->stage, (int)stage);
}

void tocsin_job_set_file(tocsin_job *job, const tocsin_file *copy) {
    tocsin_mount_retain(copy->mount);
    release_file(job);
    job->file = copy;
}

tocsin_result tocsin_job_open_file(const tocsin_context *context, tocsin_job *job, tocsin_failure *failure) {
    tocsin_reader *reader = NULL;
    const tocsin_result result = tocsin_reader_open(job->file, &reader, failure);
    return result == TOCSIN_OK ? tocsin_decoder_open(context, reader, &job->decoder, failure) : result;
}

void tocsin_job_close_file(tocsin_job *job) {
    tocsin_decoder_close(job->decoder);
    job->decoder = NULL;
}

tocsin_audio_info tocsin_job_file_info(const tocsin_job *job) {
    tocsin_audio_info info = *tocsin_decoder_info(job->decoder);
    info.channels = tocsin_decoder_channels(job->decoder);
    return info;
}

bool tocsin_job_describe(const tocsin_context *context, tocsin_job *job, const tocsin_audio_info *info) {
    if (TOCSIN_LOAD(&job->head.is_described))
        return true;
    const tocsin_cut *cut = &job->head.asset->cut;
    tocsin_sample_source *source = &job->head.source;
    const size_t tempo_count = tocsin_cut_most_tempos(cut);
    if (tempo_count && !job->tempos)
        job->tempos = tocsin_allocate(context, tempo_count, sizeof *job->tempos);
    if ((tempo_count && !job->tempos) ||
        !tocsin_cues_merge(context, info, cut->cues, cut->cue_count, &job->cues, &source->cue_count)) {
        tocsin_job_fail_memory(job);
        return false;
    }
    source->cues = job->cues;
    tocsin_cut_apply(cut, info, job->tempos, source);
    job->file_frames = info->frames;
    TOCSIN_STORE(&job->head.is_described, true);
    return true;
}

double tocsin_job_start_frame(const tocsin_job *job) {
    const tocsin_sample_source *source = &job->head.source;
    const double frames = job->start.seconds * source->rate_hz;
    if (!job->start.from_entry)
        return frames;
    return job->start.is_awaited ? tocsin_samples_place_from_entry(source, frames)
                                 : frames + (double)source->entry_frame;
}

bool tocsin_job_fits(const tocsin_job *job, const tocsin_audio_info *info) {
    const tocsin_sample_source *source = &job->head.source;
    return !TOCSIN_LOAD(&job->head.is_described) ||
           (info->rate_hz == source->rate_hz && info->channels == source->channels && info->frames == job->file_frames);
}

static void note_fault(tocsin_job *job, tocsin_severity severity, const tocsin_failure *failure) {
    if (!failure || TOCSIN_LOAD(&job->has_fault))
        return;
    job->severity = severity;
    job->fault = *failure;
    TOCSIN_STORE(&job->has_fault, true);
}

void tocsin_job_warn(tocsin_job *job, const tocsin_failure *failure) {
    note_fault(job, TOCSIN_SEVERITY_WARNING, failure);
}

void tocsin_job_fail(tocsin_job *job, const tocsin_failure *failure) {
    note_fault(job, TOCSIN_SEVERITY_ERROR, failure);
    if (tocsin_job_is_pending(job))
        TOCSIN_STORE(&job->head.source.state, TOCSIN_SAMPLES_FAILED);
}

void tocsin_job_fail_memory(tocsin_job *job) {
    tocsin_job_fail(job, &(tocsin_failure){TOCSIN_ERROR_MEMORY, "there is not enough memory to play it"});
}
