/* The loader's thread: it keeps the streams filled, and in between opens files. */
#include "engine/loader.h"

#include "base/memory.h"
#include "dsp/kernels.h"

enum {
    AUTO_STREAM_SECONDS = 10,
    MOST_RING_FRAMES = 72000, /* keeps a stereo stream under a megabyte at any rate */
    PIECE_FRAMES = 8192,
    MOST_ROUNDS = 16, /* of pieces, which is more than a ring holds */
    POLL_MS = 10,
    IDLE_MS = 60000,
};

static void complain(tocsin_loader *loader, tocsin_job *job, tocsin_severity severity, const tocsin_failure *failure) {
    if (!failure || TOCSIN_LOAD(&job->troubled))
        return;
    job->severity = severity;
    job->trouble = *failure;
    TOCSIN_STORE(&job->troubled, true);
    TOCSIN_STORE(&loader->has_news, true);
}

/* After this the job is the game's. */
static void finish(tocsin_loader *loader, tocsin_job *job) {
    tocsin_decoder_close(job->decoder);
    job->decoder = NULL;
    TOCSIN_STORE(&job->done, true);
    TOCSIN_STORE(&loader->has_news, true);
}

/* Copies a piece from the pass before, which spares a short loop a seek for each pass. */
static bool repeat_piece(tocsin_ring *ring, int64_t end, int64_t loop_frames) {
    float *planes[TOCSIN_MAX_FILE_CHANNELS];
    const int64_t count = tocsin_ring_claim(ring, PIECE_FRAMES, planes);
    for (uint32_t channel = 0; channel < ring->channels; channel++) {
        const float *samples = ring->samples + channel * ring->capacity_frames;
        for (int64_t i = 0, from = (end - loop_frames) % ring->capacity_frames; i < count; i++) {
            planes[channel][i] = samples[from];
            from = from + 1 < ring->capacity_frames ? from + 1 : 0;
        }
    }
    TOCSIN_STORE(&ring->end_frame, end + count);
    return count > 0;
}

/* Decodes one piece into the ring. False if there is no room or nothing left. */
static bool fill_piece(tocsin_loader *loader, tocsin_job *job) {
    tocsin_ring *ring = &job->ring;
    int64_t end = TOCSIN_LOAD(&ring->end_frame);
    const int64_t needed = TOCSIN_LOAD(&ring->needed_frame);
    if (needed > end) {
        /* It starved, and its voice has gone on in time. */
        TOCSIN_STORE(&ring->begin_frame, needed);
        TOCSIN_STORE(&ring->end_frame, end = needed);
    }
    const int64_t loop_frames = tocsin_extent_loop_frames(&job->extent);
    if (loop_frames <= PIECE_FRAMES && tocsin_extent_pass(&job->extent, end) &&
        end - loop_frames >= TOCSIN_LOAD(&ring->begin_frame) && TOCSIN_LOAD(&ring->final_frame) == TOCSIN_NEVER)
        return repeat_piece(ring, end, loop_frames);
    const int64_t at = tocsin_extent_wrap(&job->extent, end);
    float *planes[TOCSIN_MAX_FILE_CHANNELS];
    const int64_t left = tocsin_extent_edge(&job->extent) - at;
    const int64_t wanted = tocsin_ring_claim(ring, TOCSIN_MIN(left, PIECE_FRAMES), planes);
    if (wanted <= 0 || (job->is_overwritten && TOCSIN_LOAD(&loader->awaits_reload)) ||
        TOCSIN_LOAD(&ring->final_frame) != TOCSIN_NEVER)
        return false;
    const int64_t frame = job->trimmed_frames + at;
    const bool is_there = frame == job->decoder_frame || tocsin_decoder_seek(job->decoder, frame);
    int64_t count = is_there ? (int64_t)tocsin_decoder_read(job->decoder, planes, (size_t)wanted) : 0;
    job->decoder_frame = frame + count;
    /* A decoder may make up samples for a read that failed, so none of that piece is played. */
    const tocsin_failure *damage = tocsin_decoder_damage(job->decoder);
    const bool is_unread = count < wanted || (damage && damage->result == TOCSIN_ERROR_IO);
    job->is_overwritten = is_unread && tocsin_file_is_stale(job->file);
    if (job->is_overwritten && TOCSIN_LOAD(&loader->awaits_reload))
        return false;
    count = job->is_overwritten ? 0 : count;
    TOCSIN_STORE(&ring->end_frame, end + count);
    if (count < wanted)
        TOCSIN_STORE(&ring->final_frame, end + count);
    complain(loader, job, TOCSIN_SEVERITY_WARNING, damage);
    return count == wanted;
}

/* One piece each in turn, so that no stream waits for another's whole second. A mixer that empties them as
 * fast as they fill must not keep the thread from the files that wait. */
static bool fill_streams(void *argument) {
    tocsin_loader *loader = argument;
    int rounds = 0;
    for (bool filled = true; filled && rounds < MOST_ROUNDS && !TOCSIN_LOAD(&loader->quitting);) {
        filled = false;
        rounds += loader->desc->threads;
        TOCSIN_EACH (tocsin_job, job, queued, &loader->streams) {
            if (TOCSIN_LOAD(&job->closed)) {
                tocsin_list_remove(&job->queued);
                loader->stream_count--;
                finish(loader, job);
            } else if (tocsin_ring_room(&job->ring) >= job->ring.capacity_frames / 8) {
                filled |= fill_piece(loader, job);
            }
        }
    }
    return !TOCSIN_LOAD(&loader->quitting);
}

static tocsin_result begin_stream(tocsin_loader *loader, tocsin_job *job) {
    const tocsin_context *context = &loader->desc->context;
    tocsin_audio_info info = *tocsin_decoder_info(job->decoder);
    info.channels = tocsin_decoder_channels(job->decoder);
    tocsin_sample_source shape = {0};
    tocsin_cut_apply(&job->cut, &info, &shape);
    job->extent = shape.extent;
    job->trimmed_frames = shape.trimmed_frames;
    const double start = job->start_seconds * info.rate_hz - TOCSIN_LONG_MAX_REACH;
    const int64_t capacity = TOCSIN_CLAMP((int64_t)info.rate_hz * 9 / 8, 4 * (int64_t)PIECE_FRAMES, MOST_RING_FRAMES);
    tocsin_cue *cues = NULL;
    size_t cue_count = 0;
    if (!tocsin_ring_init(context, &job->ring, info.channels, capacity, (int64_t)TOCSIN_CLAMP(start, 0, 0x1p52)) ||
        !tocsin_cues_merge(context, &info, job->cut.cues, job->cut.cue_count, &cues, &cue_count))
        return TOCSIN_ERROR_MEMORY;
    while (tocsin_ring_room(&job->ring) > capacity * 3 / 4 && fill_piece(loader, job))
        continue;
    complain(loader, job, TOCSIN_SEVERITY_WARNING, tocsin_decoder_damage(job->decoder));
    tocsin_list_append(&loader->streams, &job->queued);
    loader->stream_count++;
    TOCSIN_STORE(&job->streaming, true);

    tocsin_mutex_lock(&loader->mutex);
    if (job->request) {
        tocsin_sample_source *source = &job->request->source;
        tocsin_cut_apply(&job->cut, &info, source);
        source->scale = 1;
        source->ring = &job->ring;
        source->cues = job->request->own_cues = cues;
        source->cue_count = cue_count;
        cues = NULL;
        TOCSIN_STORE(&source->state, TOCSIN_SAMPLES_READY);
    }
    tocsin_condition_wake_all(&loader->answered);
    tocsin_mutex_unlock(&loader->mutex);
    tocsin_free(context, cues);
    return TOCSIN_OK;
}

static bool is_streamed(const tocsin_loader *loader, const tocsin_job *job) {
    const tocsin_audio_info *info = tocsin_decoder_info(job->decoder);
    if (info->frames > TOCSIN_MOST_CLIP_BYTES / 2 / tocsin_decoder_channels(job->decoder))
        return true;
    const bool is_long = info->frames > (int64_t)info->rate_hz * AUTO_STREAM_SECONDS;
    return (job->cut.stream == TOCSIN_SWITCH_AUTO ? is_long : job->cut.stream == TOCSIN_SWITCH_YES) &&
           (job->is_preload || loader->stream_count < loader->desc->streams);
}

static tocsin_result load(tocsin_loader *loader, tocsin_job *job, tocsin_failure *failure) {
    const tocsin_context *context = &loader->desc->context;
    tocsin_reader *reader = NULL;
    tocsin_result result = tocsin_reader_open(job->file, &reader, failure);
    if (result == TOCSIN_OK)
        result = tocsin_decoder_open(context, reader, &job->decoder, failure);
    if (result != TOCSIN_OK)
        return result;
    if (is_streamed(loader, job)) {
        result = job->is_preload ? TOCSIN_OK : begin_stream(loader, job);
    } else if (TOCSIN_LOAD(&job->clip->state) != TOCSIN_SAMPLES_READY) {
        result = tocsin_clip_decode(context, job->decoder, job->clip, fill_streams, loader);
        complain(loader, job, TOCSIN_SEVERITY_WARNING, tocsin_decoder_damage(job->decoder));
        if (result == TOCSIN_OK)
            TOCSIN_STORE(&job->clip->state, TOCSIN_SAMPLES_READY);
    }
    return result == TOCSIN_OK ? result : tocsin_failure_set(failure, result, "there is not enough memory to play it");
}

static void run_job(tocsin_loader *loader, tocsin_job *job) {
    const int state = TOCSIN_LOAD(&job->clip->state);
    const bool is_known =
        state == TOCSIN_SAMPLES_FAILED || (state == TOCSIN_SAMPLES_READY && job->cut.stream != TOCSIN_SWITCH_YES);
    tocsin_failure failure = {0};
    if (!is_known && !TOCSIN_LOAD(&job->closed) && load(loader, job, &failure) != TOCSIN_OK) {
        complain(loader, job, TOCSIN_SEVERITY_ERROR, &failure);
        /* Memory and the disk may do better next time; a bad file will not. */
        if (failure.result != TOCSIN_ERROR_MEMORY && failure.result != TOCSIN_ERROR_IO && state != TOCSIN_SAMPLES_READY)
            TOCSIN_STORE(&job->clip->state, TOCSIN_SAMPLES_FAILED);
    }
    if (TOCSIN_LOAD(&job->streaming))
        return;
    tocsin_mutex_lock(&loader->mutex);
    if (job->request && TOCSIN_LOAD(&job->clip->state) == TOCSIN_SAMPLES_READY)
        tocsin_request_fill(&loader->desc->context, job->request, &job->cut);
    else if (job->request)
        TOCSIN_STORE(&job->request->source.state, TOCSIN_SAMPLES_FAILED);
    tocsin_condition_wake_all(&loader->answered);
    tocsin_mutex_unlock(&loader->mutex);
    finish(loader, job);
}

/* The mutex must be held. */
static tocsin_job *next_job(const tocsin_loader *loader) {
    return TOCSIN_FIRST(tocsin_job, queued, tocsin_list_is_empty(&loader->plays) ? &loader->preloads : &loader->plays);
}

void tocsin_loader_work(tocsin_loader *loader) {
    while (fill_streams(loader)) {
        tocsin_mutex_lock(&loader->mutex);
        tocsin_job *job = next_job(loader);
        if (job)
            tocsin_list_remove(&job->queued);
        tocsin_mutex_unlock(&loader->mutex);
        if (!job)
            return;
        run_job(loader, job);
    }
}

void tocsin_loader_run(void *argument) {
    tocsin_loader *loader = argument;
    while (!TOCSIN_LOAD(&loader->quitting)) {
        tocsin_loader_work(loader);
        /* The mixer may not take a lock to wake this thread, so the streams are polled. */
        tocsin_mutex_lock(&loader->mutex);
        if (!next_job(loader) && !TOCSIN_LOAD(&loader->quitting))
            tocsin_condition_wait(&loader->wanted, &loader->mutex, loader->stream_count ? POLL_MS : IDLE_MS);
        tocsin_mutex_unlock(&loader->mutex);
    }
}
