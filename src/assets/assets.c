#include "assets/assets.h"

#include "base/assert.h"
#include "base/memory.h"

#include <math.h>

enum {
    /* What one update may do while there is a loader's thread. */
    JOBS_TAKEN_AT_ONCE = 256,
    PRELOADS_AT_ONCE = 192,
    FILE_COST = 16, /* in steps of a cursor */
    /* A bank's files are queued only this far ahead of the loader. */
    MOST_QUEUED_PRELOADS = 4096,
    /* A loading screen may come between two preloads of one level, so a round outlasts its last by this many updates.
     */
    ROUND_UPDATES = 30,
};

static const tocsin_context *context_of(const tocsin_assets *assets) {
    return &assets->desc->context;
}

bool tocsin_assets_start(tocsin_assets *assets, const tocsin_engine_desc *desc) {
    assets->desc = desc;
    tocsin_list_init(&assets->jobs);
    tocsin_list_init(&assets->changed);
    tocsin_fetcher_init(&assets->fetcher, &desc->context);
    assets->round.number = 1;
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

/* Whether a play must have its samples by the end of the update that starts it. */
static bool is_prompt(const tocsin_assets *assets) {
    return assets->waits || !assets->loader.has_thread;
}

void tocsin_assets_set_waiting(tocsin_assets *assets, bool waits) {
    assets->waits = waits;
    TOCSIN_STORE(&assets->loader.work.streams.is_exact, is_prompt(assets));
}

void tocsin_assets_set_live_reload(tocsin_assets *assets, bool on) {
    TOCSIN_STORE(&assets->loader.work.streams.awaits_reload, on);
}

void tocsin_assets_count(const tocsin_assets *assets, tocsin_stats *stats) {
    stats->clips = assets->cache.clip_count;
    stats->clip_bytes = assets->cache.clip_bytes;
    stats->streams = TOCSIN_LOAD(&assets->loader.work.streams.ring_count);
    stats->loading = TOCSIN_LOAD(&assets->loader.queue.loading_count) + assets->has_stale_holds;
    if (assets->cursor.bank) {
        /* Counting its files would take a walk through the bank, so each group stands for one, as does the rest. */
        const size_t group_count = tocsin_bank_group_count(assets->cursor.bank);
        stats->loading += (uint32_t)(group_count - assets->cursor.walk.group) + 1;
    }
}

size_t tocsin_assets_free_bytes(const tocsin_assets *assets) {
    return assets->desc->cache_bytes - (size_t)TOCSIN_MIN(assets->cache.pinned_bytes, assets->desc->cache_bytes);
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
    tocsin_fetcher_offer(&assets->fetcher, job);
    return job;
}

/* ---- Files that only the game's thread may read ---- */

/* False if the job must wait for an update. */
static bool fetch_if_possible(tocsin_assets *assets, tocsin_job *job) {
    if (job->order.is_unfetched && tocsin_fetcher_hurry(&assets->fetcher, job))
        note_change(assets, job);
    return !job->order.is_unfetched;
}

bool tocsin_assets_fetch(tocsin_assets *assets, tocsin_biased_lock *lock) {
    if (tocsin_fetcher_is_idle(&assets->fetcher))
        return false;
    tocsin_link fetched;
    tocsin_list_init(&fetched);
    tocsin_fetcher_run(&assets->fetcher, (tocsin_fetch_terms){lock, !is_prompt(assets), assets->waits}, &fetched);
    const bool has_fetched = !tocsin_list_is_empty(&fetched);
    TOCSIN_EACH (tocsin_job, job, order.changed, &fetched) {
        tocsin_list_remove(&job->order.changed);
        note_change(assets, job);
        if (assets->waits && job->order.is_open)
            tocsin_loader_complete(&assets->loader, job);
    }
    return has_fetched;
}

/* ---- Preloads ---- */

static bool has_overflowed(const tocsin_assets *assets) {
    return assets->round.bytes > tocsin_assets_free_bytes(assets);
}

static void count_preloaded(tocsin_assets *assets, tocsin_cached_file *file, bool is_spare) {
    if (!file->clip || file->is_preload_counted)
        return;
    file->is_preload_counted = true;
    assets->round.bytes += file->pin_count ? 0 : tocsin_clip_bytes(file->clip);
    tocsin_cache_reorder(&assets->cache, file, is_spare && has_overflowed(assets));
}

static bool is_preloading(const tocsin_assets *assets) {
    return assets->preload_count || assets->cursor.bank;
}

static void end_round(tocsin_assets *assets) {
    assets->round = (tocsin_preload_round){.number = assets->round.number + 1};
}

static void update_round(tocsin_assets *assets) {
    tocsin_preload_round *round = &assets->round;
    if (!round->updates_left || is_preloading(assets))
        return;
    /* The sum alone may count clips that have since been held or unloaded. */
    if (!round->has_warned && has_overflowed(assets) && assets->cache.evicted_round == round->number) {
        tocsin_report(
            context_of(assets), TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
            "what was preloaded does not fit: it takes at least %llu bytes, and cache_bytes has room for %zu. "
            "The rest is decoded when it is played",
            (unsigned long long)round->bytes, tocsin_assets_free_bytes(assets));
        round->has_warned = true;
    }
    if (!--round->updates_left)
        end_round(assets);
}

/* Puts the job, if one is needed, on `unsent`. */
static bool preload(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file, bool is_spare,
                    tocsin_link *unsent) {
    tocsin_cached_file *cached = asset->shared.file;
    const bool is_in_round = cached->preload_round == assets->round.number;
    if (is_in_round && is_spare)
        return true;
    assets->round.updates_left = ROUND_UPDATES;
    cached->preload_round = assets->round.number;
    cached->is_preload_counted &= is_in_round;
    if (tocsin_cache_has_clip(asset)) {
        count_preloaded(assets, cached, is_spare);
        return true;
    }
    tocsin_job *job = begin_job(assets, asset, file, TOCSIN_LOAD_PRELOAD);
    if (!job)
        return false;
    job->is_preload = true;
    job->order.is_spare = is_spare;
    assets->preload_count++;
    asset->preload_count++;
    if (!job->order.is_unfetched)
        tocsin_list_append(unsent, &job->order.changed);
    return true;
}

bool tocsin_asset_preload(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file) {
    tocsin_link unsent;
    tocsin_list_init(&unsent);
    const bool is_queued = preload(assets, asset, file, false, &unsent);
    tocsin_job_queue_send(&assets->loader.queue, &unsent);
    return is_queued;
}

static void end_cursor(tocsin_assets *assets) {
    tocsin_loader_release_bank(&assets->loader, assets->cursor.bank);
    tocsin_bank_release(assets->cursor.newer_bank);
    tocsin_map_free(context_of(assets), &assets->cursor.unspoken);
    assets->cursor = (tocsin_bank_cursor){0};
}

static bool is_cursor_done(const tocsin_assets *assets) {
    const tocsin_bank_cursor *cursor = &assets->cursor;
    return tocsin_bank_walk_is_done(&cursor->walk, cursor->bank) ||
           (has_overflowed(assets) && tocsin_bank_walk_is_plain(&cursor->walk, cursor->bank));
}

/* False if there was no memory for some file, which is then left to its first play. */
static bool preload_slice(tocsin_assets *assets) {
    tocsin_bank_cursor *cursor = &assets->cursor;
    tocsin_link unsent;
    tocsin_list_init(&unsent);
    bool is_queued = true;
    /* A step that finds no file is cheap, but a bank may have any number of them. */
    for (int cost = 0;
         cost < FILE_COST * PRELOADS_AT_ONCE && !is_cursor_done(assets) && assets->preload_count < MOST_QUEUED_PRELOADS;
         cost++) {
        const bool is_spare = tocsin_bank_walk_is_plain(&cursor->walk, cursor->bank);
        const tocsin_selected next = tocsin_bank_walk_step(&cursor->walk, cursor->bank, &assets->languages);
        if (next.file && cursor->walk.is_unspoken)
            is_queued &= tocsin_map_put_id(context_of(assets), &cursor->unspoken, next.file->identity, cursor);
        if (!next.file || cursor->walk.is_unspoken ||
            (is_spare && tocsin_map_get_id(&cursor->unspoken, next.file->identity)))
            continue;
        cost += FILE_COST;
        if (cursor->newer_bank && !tocsin_bank_has_file(cursor->newer_bank, next.file->path, next.file->identity))
            continue;
        tocsin_asset *asset = tocsin_asset_find(assets, next.file, &next.cut);
        is_queued &= asset && preload(assets, asset, next.file, is_spare, &unsent);
        tocsin_asset_release(assets, asset);
    }
    tocsin_job_queue_send(&assets->loader.queue, &unsent);
    if (is_cursor_done(assets))
        end_cursor(assets);
    return is_queued;
}

bool tocsin_assets_preload_bank(tocsin_assets *assets, tocsin_bank *bank) {
    if (!is_preloading(assets))
        end_round(assets);
    end_cursor(assets);
    assets->cursor.bank = tocsin_bank_retain(bank);
    return preload_slice(assets);
}

/* ---- Sources ---- */

tocsin_sample_source *tocsin_samples_open_cold(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file,
                                               tocsin_start_place start, tocsin_load_priority priority) {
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
    job->start = start;
    job->order.is_open = true;
    note_change(assets, job);
    if (assets->waits && fetch_if_possible(assets, job))
        tocsin_loader_complete(&assets->loader, job);
    return &job->head.source;
}

static tocsin_sample_source *open_pushed(tocsin_assets *assets, uint32_t rate_hz, uint32_t channels,
                                         int64_t queue_frames) {
    tocsin_job *job = tocsin_pushed_create(context_of(assets), rate_hz, channels, queue_frames);
    if (!job)
        return NULL;
    job->order.is_open = true;
    return &job->head.source;
}

tocsin_sample_source *tocsin_pushed_open(tocsin_assets *assets, uint32_t rate_hz, uint32_t channels,
                                         float queue_seconds) {
    return open_pushed(assets, rate_hz, channels, (int64_t)ceil((double)queue_seconds * rate_hz));
}

tocsin_sample_source *tocsin_pushed_open_like(tocsin_assets *assets, const tocsin_sample_source *source) {
    return open_pushed(assets, source->rate_hz, source->channels, ((const tocsin_job *)source)->queue_frames);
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
        if (!fetch_if_possible(assets, (tocsin_job *)source))
            return false;
        tocsin_loader_describe(&assets->loader, (tocsin_job *)source);
        /* The loader passes over a job that is borrowed, so it must be sent again. */
        note_change(assets, (tocsin_job *)source);
    }
    return TOCSIN_LOAD(&source->state) != TOCSIN_SAMPLES_FAILED;
}

void tocsin_samples_warn_not_bed(const tocsin_assets *assets, const tocsin_sample_source *source) {
    tocsin_cached_file *file = ((const tocsin_source_head *)source)->file;
    if (file && file->has_reported_not_bed)
        return;
    if (file)
        file->has_reported_not_bed = true;
    tocsin_report(context_of(assets), TOCSIN_SEVERITY_WARNING, file ? TOCSIN_IN_FILE(file->path) : TOCSIN_NOWHERE,
                  "`ambisonic` needs the 4 channels of first-order AmbiX, and %s has %u, so it plays as any other does",
                  file ? "this file" : "a stream", source->channels);
}

/* ---- An update ---- */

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
    tocsin_fetcher_forget(&assets->fetcher, job);
    if (job->head.asset) {
        job->head.asset->preload_count -= job->is_preload;
        if (TOCSIN_LOAD(&job->head.source.state) == TOCSIN_SAMPLES_READY)
            tocsin_cache_note_success(job->head.file);
        tocsin_cache_end_job(&assets->cache, job->head.asset, job->clip ? tocsin_clip_latest(job->clip) : NULL);
        if (job->is_preload)
            count_preloaded(assets, job->head.file, job->order.is_spare);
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

/* For an engine with no loader's thread. Another thread than the game's can get no further than the files it may read.
 */
static bool queue_more(tocsin_assets *assets) {
    const bool has_fetched = tocsin_assets_fetch(assets, NULL);
    tocsin_job_queue_send(&assets->loader.queue, &assets->changed);
    return has_fetched || (assets->cursor.bank && assets->preload_count < MOST_QUEUED_PRELOADS);
}

void tocsin_assets_update(tocsin_assets *assets) {
    tocsin_loader *loader = &assets->loader;
    if (is_prompt(assets))
        tocsin_assets_fetch(assets, NULL);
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
    } while (!loader->has_thread && queue_more(assets));
    update_round(assets);
    assets->update_count++;
}
