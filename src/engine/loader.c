/* The game's side of loading: the cache, and the jobs that it hands out and takes back. */
#include "engine/loader.h"

#include "base/memory.h"

#include <string.h>

bool tocsin_loader_start(tocsin_loader *loader, const tocsin_engine_desc *desc) {
    loader->desc = desc;
    tocsin_list_init(&loader->idle_clips);
    tocsin_list_init(&loader->jobs);
    tocsin_list_init(&loader->plays);
    tocsin_list_init(&loader->preloads);
    tocsin_list_init(&loader->streams);
    tocsin_mutex_init(&loader->mutex);
    tocsin_condition_init(&loader->wanted);
    tocsin_condition_init(&loader->answered);
    loader->has_thread = desc->threads && tocsin_thread_start(&loader->thread, tocsin_loader_run, loader);
    return loader->has_thread == desc->threads;
}

static void free_clip(tocsin_loader *loader, tocsin_clip *clip) {
    loader->clip_bytes -= clip->counted_bytes;
    loader->clip_count -= clip->counted_bytes != 0;
    tocsin_list_remove(&clip->idle);
    tocsin_free(&loader->desc->context, clip->samples);
    tocsin_free(&loader->desc->context, clip->info.cues);
    tocsin_free(&loader->desc->context, clip);
}

static void evict(tocsin_loader *loader, tocsin_clip *clip) {
    tocsin_map_remove_id(&loader->clips, clip->identity);
    free_clip(loader, clip);
}

static void free_job(tocsin_loader *loader, tocsin_job *job) {
    tocsin_clip *clip = job->clip;
    if (!clip->counted_bytes && TOCSIN_LOAD(&clip->state) == TOCSIN_SAMPLES_READY) {
        clip->counted_bytes = sizeof *clip + (size_t)clip->info.frames * clip->info.channels * sizeof *clip->samples;
        loader->clip_bytes += clip->counted_bytes;
        loader->clip_count++;
    }
    if (job->request)
        job->request->job = NULL;
    tocsin_loader_let_go(loader, clip);
    tocsin_list_remove(&job->listed);
    tocsin_decoder_close(job->decoder);
    tocsin_mount_release(job->file->mount);
    tocsin_free(&loader->desc->context, job->ring.samples);
    tocsin_free(&loader->desc->context, job);
}

void tocsin_loader_stop(tocsin_loader *loader) {
    tocsin_mutex_lock(&loader->mutex);
    TOCSIN_STORE(&loader->quitting, true);
    tocsin_condition_wake_all(&loader->wanted);
    tocsin_mutex_unlock(&loader->mutex);
    if (loader->has_thread)
        tocsin_thread_join(&loader->thread);
    TOCSIN_EACH (tocsin_job, job, listed, &loader->jobs)
        free_job(loader, job);
    for (size_t i = 0; i < loader->clips.capacity; i++)
        if (loader->clips.slots[i].value)
            free_clip(loader, loader->clips.slots[i].value);
    tocsin_map_free(&loader->desc->context, &loader->clips);
    tocsin_condition_destroy(&loader->wanted);
    tocsin_condition_destroy(&loader->answered);
    tocsin_mutex_destroy(&loader->mutex);
}

tocsin_clip *tocsin_loader_hold(tocsin_loader *loader, const tocsin_file *file) {
    const tocsin_context *context = &loader->desc->context;
    tocsin_clip *clip = tocsin_map_get_id(&loader->clips, file->identity);
    if (!clip) {
        const size_t path_bytes = strlen(file->path) + 1;
        clip = tocsin_allocate(context, 1, sizeof *clip + path_bytes);
        if (!clip || !tocsin_map_put_id(context, &loader->clips, file->identity, clip)) {
            tocsin_free(context, clip);
            return NULL;
        }
        memcpy(clip->path, file->path, path_bytes);
        clip->identity = file->identity;
        tocsin_list_init(&clip->idle);
        tocsin_list_init(&clip->tracks);
    }
    if (!clip->users++)
        tocsin_list_remove(&clip->idle);
    return clip;
}

void tocsin_loader_let_go(tocsin_loader *loader, tocsin_clip *clip) {
    if (!--clip->users && clip->counted_bytes)
        tocsin_list_append(&loader->idle_clips, &clip->idle);
}

void tocsin_request_fill(const tocsin_context *context, tocsin_request *request, const tocsin_cut *cut) {
    const tocsin_clip *clip = request->clip;
    tocsin_sample_source *source = &request->source;
    tocsin_cut_apply(cut, &clip->info, source);
    source->scale = clip->scale;
    source->samples = clip->samples + source->trimmed_frames;
    source->plane_frames = (size_t)clip->info.frames;
    source->cue_count = clip->info.cue_count;
    const bool has_cues = !cut->cue_count || tocsin_cues_merge(context, &clip->info, cut->cues, cut->cue_count,
                                                               &request->own_cues, &source->cue_count);
    source->cues = cut->cue_count ? request->own_cues : clip->info.cues;
    TOCSIN_STORE(&source->state, has_cues ? TOCSIN_SAMPLES_READY : TOCSIN_SAMPLES_FAILED);
}

/* The job has its own copy of the written cues, since their bank may be gone before it runs. */
static tocsin_job *make_job(const tocsin_context *context, const tocsin_cut *cut) {
    size_t bytes = sizeof(tocsin_job) + cut->cue_count * sizeof *cut->cues;
    for (size_t i = 0; i < cut->cue_count; i++)
        bytes += strlen(cut->cues[i].label) + 1;
    tocsin_job *job = tocsin_allocate(context, 1, bytes);
    if (!job)
        return NULL;
    tocsin_written_cue *cues = (tocsin_written_cue *)(job + 1);
    char *labels = (char *)(cues + cut->cue_count);
    for (size_t i = 0; i < cut->cue_count; i++) {
        const size_t label_bytes = strlen(cut->cues[i].label) + 1;
        cues[i] = cut->cues[i];
        cues[i].label = memcpy(labels, cut->cues[i].label, label_bytes);
        labels += label_bytes;
    }
    job->cut = *cut;
    job->cut.cues = cues;
    return job;
}

bool tocsin_loader_open(tocsin_loader *loader, tocsin_request *request, tocsin_clip *clip, const tocsin_file *file,
                        const tocsin_cut *cut, double start_seconds) {
    const int state = TOCSIN_LOAD(&clip->state);
    const bool is_resident = state == TOCSIN_SAMPLES_READY && cut->stream != TOCSIN_SWITCH_YES;
    const bool needs_job = !is_resident && state != TOCSIN_SAMPLES_FAILED;
    tocsin_job *job = needs_job ? make_job(&loader->desc->context, cut) : NULL;
    if (request) {
        request->clip = clip;
        request->job = job;
        if (is_resident)
            tocsin_request_fill(&loader->desc->context, request, cut);
        else if (!job)
            TOCSIN_STORE(&request->source.state, TOCSIN_SAMPLES_FAILED);
    }
    if (job) {
        clip->users++;
        tocsin_mount_retain(file->mount);
        job->request = request;
        job->is_preload = !request;
        job->file = file;
        job->clip = clip;
        job->start_seconds = start_seconds;
        tocsin_list_append(&loader->jobs, &job->listed);
        tocsin_mutex_lock(&loader->mutex);
        tocsin_list_append(request ? &loader->plays : &loader->preloads, &job->queued);
        tocsin_condition_wake_all(&loader->wanted);
        tocsin_mutex_unlock(&loader->mutex);
    }
    if (!request)
        tocsin_loader_let_go(loader, clip);
    else if (job && loader->waits)
        tocsin_loader_wait(loader, request);
    return job || !needs_job;
}

void tocsin_loader_close(tocsin_loader *loader, tocsin_request *request) {
    if (request->job) {
        tocsin_mutex_lock(&loader->mutex);
        request->job->request = NULL;
        TOCSIN_STORE(&request->job->closed, true);
        tocsin_mutex_unlock(&loader->mutex);
    }
    if (request->own_cues)
        tocsin_free(&loader->desc->context, request->own_cues);
    if (request->clip)
        tocsin_loader_let_go(loader, request->clip);
}

bool tocsin_loader_wait(tocsin_loader *loader, const tocsin_request *request) {
    if (!loader->has_thread)
        tocsin_loader_work(loader);
    tocsin_mutex_lock(&loader->mutex);
    while (TOCSIN_LOAD(&request->source.state) == TOCSIN_SAMPLES_LOADING)
        tocsin_condition_wait(&loader->answered, &loader->mutex, 1000);
    tocsin_mutex_unlock(&loader->mutex);
    return TOCSIN_LOAD(&request->source.state) == TOCSIN_SAMPLES_READY;
}

static void take_news(tocsin_loader *loader) {
    TOCSIN_EACH (tocsin_job, job, listed, &loader->jobs) {
        const bool is_done = TOCSIN_LOAD(&job->done);
        if (TOCSIN_LOAD(&job->troubled) && !job->clip->complained) {
            char path[1024];
            job->clip->complained = true;
            tocsin_report(&loader->desc->context, job->severity,
                          TOCSIN_IN_FILE(tocsin_file_describe(job->file, path, sizeof path)), "%s",
                          job->trouble.message);
        }
        if (is_done)
            free_job(loader, job);
    }
}

void tocsin_loader_update(tocsin_loader *loader) {
    if (!loader->has_thread && !tocsin_list_is_empty(&loader->jobs))
        tocsin_loader_work(loader);
    if (TOCSIN_LOAD(&loader->has_news) && TOCSIN_EXCHANGE(&loader->has_news, false))
        take_news(loader);
    TOCSIN_EACH (tocsin_clip, clip, idle, &loader->idle_clips) {
        if (loader->clip_bytes <= loader->desc->cache_bytes)
            break;
        evict(loader, clip);
    }
}

void tocsin_loader_prune(tocsin_loader *loader, const tocsin_bank *bank) {
    /* A removal may move a later entry into this slot, which is therefore looked at again. */
    for (size_t i = 0; i < loader->clips.capacity;) {
        tocsin_clip *clip = loader->clips.slots[i].value;
        const tocsin_file *file = clip ? tocsin_bank_find_file(bank, clip->path) : NULL;
        if (clip && !clip->users && (!file || file->identity != clip->identity))
            evict(loader, clip);
        else
            i++;
    }
}

void tocsin_loader_count(const tocsin_loader *loader, tocsin_stats *stats) {
    stats->clips = loader->clip_count;
    stats->clip_bytes = loader->clip_bytes;
    TOCSIN_EACH (const tocsin_job, job, listed, &loader->jobs) {
        if (!TOCSIN_LOAD(&job->streaming))
            stats->loading++;
        else if (!TOCSIN_LOAD(&job->closed))
            stats->streams++;
    }
}
