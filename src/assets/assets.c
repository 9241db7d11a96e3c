#include "assets/assets.h"

#include "base/assert.h"
#include "base/memory.h"

enum {
    /* What one update may do while there is a loader's thread. */
    JOBS_TAKEN_AT_ONCE = 256,
    PRELOADS_AT_ONCE = 192,
    FILE_COST = 16, /* in steps of a cursor */
    /* A bank's files are queued only this far ahead of the loader. */
    MOST_QUEUED_PRELOADS = 4096,
};

static const tocsin_context *context_of(const tocsin_assets *assets) {
    return &assets->desc->context;
}

bool tocsin_assets_start(tocsin_assets *assets, const tocsin_engine_desc *desc) {
    assets->desc = desc;
    tocsin_list_init(&assets->jobs);
    tocsin_list_init(&assets->changed);
    tocsin_cache_init(&assets->cache, &desc->context);
    const bool has_started = tocsin_loader_start(&assets->loader, desc);
    tocsin_assets_set_waiting(assets, false);
    return has_started;
}

void tocsin_assets_stop(tocsin_assets *assets) {
    tocsin_loader_stop(&assets->loader);
    TOCSIN_EACH (tocsin_job, job, order.listed, &assets->jobs) {
        TOCSIN_ASSERT(!job->order.is_open);
        if (job->head.asset)
            tocsin_cache_end_job(&assets->cache, job->head.asset, NULL);
        tocsin_job_destroy(context_of(assets), job, NULL);
    }
    tocsin_cache_free(&assets->cache);
    tocsin_bank_release(assets->cursor.bank);
    tocsin_bank_release(assets->cursor.newer_bank);
}

void tocsin_assets_set_resting(tocsin_assets *assets, bool is_resting) {
    TOCSIN_STORE(&assets->loader.is_resting, is_resting);
    tocsin_job_queue_wake_loader(&assets->loader.queue);
}

void tocsin_assets_set_waiting(tocsin_assets *assets, bool waits) {
    assets->waits = waits;
    TOCSIN_STORE(&assets->loader.work.streams.is_exact, waits || !assets->loader.has_thread);
}

void tocsin_assets_set_live_reload(tocsin_assets *assets, bool on) {
    TOCSIN_STORE(&assets->loader.work.streams.awaits_reload, on);
}

void tocsin_assets_count(const tocsin_assets *assets, tocsin_stats *stats) {
    stats->clips = assets->cache.clip_count;
    stats->clip_bytes = assets->cache.clip_bytes;
    stats->streams = TOCSIN_LOAD(&assets->loader.work.streams.ring_count);
    stats->loading = TOCSIN_LOAD(&assets->loader.queue.loading_count);
    if (assets->cursor.bank) {
        /* Counting its files would take a walk through the bank, so each group stands for one. */
        const size_t group_count = tocsin_bank_group_count(assets->cursor.bank);
        stats->loading += (uint32_t)(group_count - assets->cursor.group);
    }
}

tocsin_asset *tocsin_asset_find(tocsin_assets *assets, const tocsin_file *file, const tocsin_cut *cut) {
    return tocsin_cache_find(&assets->cache, file, cut);
}

void tocsin_asset_release(tocsin_assets *assets, tocsin_asset *asset) {
    (void)assets;
    if (asset)
        tocsin_cache_release(asset);
}

static bool is_with_loader(const tocsin_job *job) {
    return !tocsin_list_is_empty(&job->order.listed);
}

static void note_change(tocsin_assets *assets, tocsin_job *job) {
    if (tocsin_list_is_empty(&job->order.changed))
        tocsin_list_append(&assets->changed, &job->order.changed);
}

static tocsin_job *begin_job(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file,
                             tocsin_load_priority priority) {
    tocsin_job *job = tocsin_job_create(context_of(assets), asset, file);
    if (!job)
        return NULL;
    job->update = assets->update_count;
    job->order.priority = priority;
    tocsin_list_append(&assets->jobs, &job->order.listed);
    tocsin_cache_begin_job(&assets->cache, asset);
    tocsin_job_queue_note_loading(&assets->loader.queue, job);
    return job;
}

/* Puts the job, if one is needed, on `unsent`. */
static bool preload(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file, tocsin_link *unsent) {
    if (tocsin_cache_has_clip(asset))
        return true;
    tocsin_job *job = begin_job(assets, asset, file, TOCSIN_LOAD_PRELOAD);
    if (!job)
        return false;
    job->is_preload = true;
    assets->preload_count++;
    tocsin_list_append(unsent, &job->order.changed);
    return true;
}

bool tocsin_asset_preload(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file) {
    tocsin_link unsent;
    tocsin_list_init(&unsent);
    const bool is_queued = preload(assets, asset, file, &unsent);
    tocsin_job_queue_send(&assets->loader.queue, &unsent);
    return is_queued;
}

/* Moves one step. Returns the choice that it passed, or NULL if it passed the end of a layer or a group. */
static const tocsin_choice *step_cursor(tocsin_bank_cursor *cursor, const tocsin_group *group) {
    if (cursor->layer == group->layer_count) {
        cursor->group++;
        cursor->layer = 0;
        return NULL;
    }
    const tocsin_layer *layer = &group->layers[cursor->layer];
    if (cursor->choice < layer->choice_count)
        return &layer->choices[cursor->choice++];
    cursor->layer++;
    cursor->choice = 0;
    return NULL;
}

static void end_cursor(tocsin_assets *assets) {
    tocsin_loader_release_bank(&assets->loader, assets->cursor.bank);
    tocsin_bank_release(assets->cursor.newer_bank);
    assets->cursor = (tocsin_bank_cursor){0};
}

/* False if there was no memory for some file, which is then left to its first play. */
static bool preload_slice(tocsin_assets *assets) {
    const size_t group_count = tocsin_bank_group_count(assets->cursor.bank);
    tocsin_link unsent;
    tocsin_list_init(&unsent);
    bool is_queued = true;
    /* A step that finds no file is cheap, but a bank may have any number of them. */
    for (int cost = 0; cost < FILE_COST * PRELOADS_AT_ONCE && assets->cursor.group < group_count &&
                       assets->preload_count < MOST_QUEUED_PRELOADS;
         cost++) {
        const tocsin_group *group = tocsin_bank_group_at(assets->cursor.bank, assets->cursor.group);
        const tocsin_choice *choice = step_cursor(&assets->cursor, group);
        if (!choice || !choice->file)
            continue;
        cost += FILE_COST;
        const tocsin_bank *newer = assets->cursor.newer_bank;
        if (newer && !tocsin_bank_has_file(newer, choice->file->path, choice->file->identity))
            continue;
        const tocsin_cut cut = tocsin_cut_of(choice->properties, choice);
        tocsin_asset *asset = tocsin_asset_find(assets, choice->file, &cut);
        is_queued &= asset && preload(assets, asset, choice->file, &unsent);
        tocsin_asset_release(assets, asset);
    }
    tocsin_job_queue_send(&assets->loader.queue, &unsent);
    if (assets->cursor.group == group_count)
        end_cursor(assets);
    return is_queued;
}

bool tocsin_assets_preload_bank(tocsin_assets *assets, tocsin_bank *bank) {
    end_cursor(assets);
    assets->cursor.bank = tocsin_bank_retain(bank);
    return preload_slice(assets);
}

tocsin_sample_source *tocsin_samples_open_cold(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file,
                                               double start_seconds, tocsin_load_priority priority) {
    if (tocsin_cache_has_clip(asset)) {
        if (!tocsin_cache_make_resident(&assets->cache, asset))
            return NULL;
        tocsin_cache_open(asset);
        return &asset->shared.source;
    }
    tocsin_job *job = begin_job(assets, asset, file, priority);
    if (!job)
        return NULL;
    tocsin_cache_open(asset);
    job->start_seconds = start_seconds;
    job->order.is_open = true;
    note_change(assets, job);
    if (assets->waits)
        tocsin_loader_complete(&assets->loader, job);
    return &job->head.source;
}

tocsin_sample_source *tocsin_pushed_open(tocsin_assets *assets, uint32_t rate_hz, uint32_t channels,
                                         float queue_seconds) {
    tocsin_job *job = tocsin_pushed_create(context_of(assets), rate_hz, channels, queue_seconds);
    if (!job)
        return NULL;
    job->order.is_open = true;
    return &job->head.source;
}

void tocsin_samples_close_own(tocsin_assets *assets, tocsin_sample_source *source) {
    tocsin_job *job = (tocsin_job *)source;
    TOCSIN_ASSERT(job->order.is_open);
    job->order.is_open = false;
    if (job->head.asset)
        tocsin_cache_close(&assets->cache, job->head.asset);
    else /* a queue may be huge, so the loader frees it */
        tocsin_list_append(&assets->jobs, &job->order.listed);
    if (is_with_loader(job)) {
        tocsin_stream_uncount(&assets->loader.work.streams, job);
        note_change(assets, job);
    } else {
        tocsin_job_destroy(context_of(assets), job, &assets->cache.dead_clips);
    }
}

void tocsin_samples_set_virtual(tocsin_assets *assets, tocsin_sample_source *source, bool is_virtual) {
    if (((const tocsin_source_head *)source)->is_shared)
        return;
    tocsin_job *job = (tocsin_job *)source;
    job->order.is_virtual = is_virtual;
    if (is_with_loader(job))
        note_change(assets, job);
}

bool tocsin_samples_wait(tocsin_assets *assets, tocsin_sample_source *source) {
    if (!tocsin_samples_describe(source) && TOCSIN_LOAD(&source->state) == TOCSIN_SAMPLES_LOADING) {
        tocsin_loader_describe(&assets->loader, (tocsin_job *)source);
        /* The loader passes over a job that is borrowed, so it must be sent again. */
        note_change(assets, (tocsin_job *)source);
    }
    return TOCSIN_LOAD(&source->state) != TOCSIN_SAMPLES_FAILED;
}

static void report(const tocsin_assets *assets, const tocsin_job *job) {
    char path[1024];
    if (TOCSIN_LOAD(&job->has_fault) && tocsin_cache_note_fault(job->head.file, job->severity))
        tocsin_report(context_of(assets), job->severity,
                      TOCSIN_IN_FILE(tocsin_file_describe(job->file, path, sizeof path)), "%s", job->fault.message);
}

static void take_back(tocsin_assets *assets, tocsin_job *job) {
    tocsin_list_remove(&job->order.listed);
    tocsin_list_remove(&job->order.changed);
    tocsin_job_queue_note_loaded(&assets->loader.queue, job);
    tocsin_job_release_file(job);
    assets->preload_count -= job->is_preload;
    if (job->head.asset) {
        if (TOCSIN_LOAD(&job->head.source.state) == TOCSIN_SAMPLES_READY)
            tocsin_cache_note_success(job->head.file);
        tocsin_cache_end_job(&assets->cache, job->head.asset, job->clip ? tocsin_clip_latest(job->clip) : NULL);
    }
    if (!job->order.is_open)
        tocsin_job_destroy(context_of(assets), job, &assets->cache.dead_clips);
}

static void take_announced(tocsin_assets *assets, size_t most) {
    bool is_done = false;
    for (tocsin_job *job; most-- && (job = tocsin_job_queue_take_announced(&assets->loader.queue, &is_done));) {
        report(assets, job);
        if (is_done)
            take_back(assets, job);
    }
}

static void trim_cache(tocsin_assets *assets) {
    tocsin_cache_trim(&assets->cache, assets->desc->cache_bytes);
    tocsin_loader_free_clips(&assets->loader, &assets->cache.dead_clips);
}

void tocsin_assets_set_bank(tocsin_assets *assets, tocsin_bank *bank) {
    if (assets->cursor.bank) {
        tocsin_bank *old = assets->cursor.newer_bank;
        assets->cursor.newer_bank = tocsin_bank_retain(bank);
        tocsin_bank_release(old);
    }
    tocsin_cache_set_bank(&assets->cache, bank);
    trim_cache(assets);
}

void tocsin_assets_update(tocsin_assets *assets) {
    tocsin_loader *loader = &assets->loader;
    const bool has_changes = !tocsin_list_is_empty(&assets->changed);
    tocsin_job_queue_send(&loader->queue, &assets->changed);
    if (loader->has_thread && assets->waits && has_changes)
        tocsin_job_queue_await_real(&loader->queue);
    /* With no thread, an update does all that has been asked for, however long that takes. */
    do {
        if (assets->cursor.bank)
            preload_slice(assets);
        if (!tocsin_list_is_empty(&assets->jobs))
            tocsin_loader_run_here(loader);
        take_announced(assets, loader->has_thread ? JOBS_TAKEN_AT_ONCE : SIZE_MAX);
        trim_cache(assets);
    } while (!loader->has_thread && assets->cursor.bank);
    assets->update_count++;
}
