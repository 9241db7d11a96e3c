/* Gives each voice its samples, whether from a clip in the cache, from a stream, or pushed by the game. The loader
 * completes a source by itself, so a sound that has gone to the mixer starts even while the game stalls.
 *
 * All of this is for the game's thread. */
#ifndef TOCSIN_ASSETS_ASSETS_H
#define TOCSIN_ASSETS_ASSETS_H

#include "assets/fetcher.h"
#include "assets/loader.h"
#include "assets/pushed.h"
#include "bank/selection.h"

/* How far the preloading of a whole bank has come. */
typedef struct tocsin_bank_cursor {
    tocsin_bank *bank;       /* NULL when there is none */
    tocsin_bank *newer_bank; /* the engine's, if that has changed since: only what it still has is loaded */
    tocsin_bank_walk walk;
    tocsin_map unspoken; /* the files of other languages, which are not taken for plain files either */
} tocsin_bank_cursor;

/* Preloads that follow closely on one another. The game is told if they do not fit together. */
typedef struct tocsin_preload_round {
    uint32_t number;
    uint32_t updates_left; /* with no preload under way, before it ends; 0 until it has one */
    bool has_warned;
    uint64_t bytes; /* of its clips that no set holds */
} tocsin_preload_round;

/* All zeroes before it is started, and must not move after. */
typedef struct tocsin_assets {
    const tocsin_engine_desc *desc;
    bool waits;
    bool has_stale_holds; /* holds.c has files to look for, which counts as loading */
    uint64_t update_count;
    tocsin_link jobs;     /* those that the loader has not given back */
    tocsin_link changed;  /* those that it is to be told of at the next update */
    size_t preload_count; /* of `jobs` */
    tocsin_fetcher fetcher;
    tocsin_preload_round round;
    tocsin_languages languages; /* in which a `{language}` is preloaded and held */
    tocsin_bank_cursor cursor;
    tocsin_loader loader;
    tocsin_cache cache;
} tocsin_assets;

/* `desc` must last. False if the thread would not start; it must still be stopped. */
bool tocsin_assets_start(tocsin_assets *assets, const tocsin_engine_desc *desc);
/* Every source must have been closed, and every asset released. */
void tocsin_assets_stop(tocsin_assets *assets);

/* Before an update holds anything of the engine's: reads the files that only the game's thread may, and leaves `lock`
 * meanwhile. True if that has given the loader a job. */
bool tocsin_assets_fetch(tocsin_assets *assets, tocsin_biased_lock *lock);

/* Once an update, after it is known which voices are virtual and before they go to the mixer. Tells the loader what has
 * changed, reports what went wrong, and does a slice of any long task. With no thread it does the loader's work. */
void tocsin_assets_update(tocsin_assets *assets);

/* What `bank` no longer has is dropped: a slice now, and the rest in later updates. The caller keeps it until it sets
 * another. */
void tocsin_assets_set_bank(tocsin_assets *assets, tocsin_bank *bank);

/* For recording and replay: an open returns only once its source is no longer loading, and an update only once the
 * streams of real voices have samples. */
void tocsin_assets_set_waiting(tocsin_assets *assets, bool waits);

/* While the mixer stands still, the loader need not wake to look at the streams. */
void tocsin_assets_set_resting(tocsin_assets *assets, bool is_resting);
/* While it is on, a stream whose file is written over starves, and does not end. */
void tocsin_assets_set_live_reload(tocsin_assets *assets, bool on);

/* Sets `streams`, `clips`, `loading` and `clip_bytes`. */
void tocsin_assets_count(const tocsin_assets *assets, tocsin_stats *stats);

/* Preloads the files of every group, and then the other audio files while they fit: a slice now, and the rest in later
 * updates, which count it as `loading`. False if there was no memory for some of that first slice. */
bool tocsin_assets_preload_bank(tocsin_assets *assets, tocsin_bank *bank);

/* `cache_bytes`, less what is pinned. */
size_t tocsin_assets_free_bytes(const tocsin_assets *assets);

/* One file, cut one way; counted. Holding one keeps neither its samples in the cache nor its mount or bank alive, and
 * `file` and `cut` need not outlive the call. NULL if there is no memory. */
tocsin_asset *tocsin_asset_find(tocsin_assets *assets, const tocsin_file *file, const tocsin_cut *cut);
/* `asset` may be NULL. */
void tocsin_asset_release(tocsin_assets *assets, tocsin_asset *asset);

/* False if there is no memory. */
bool tocsin_asset_preload(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file);

/* Whether some open source plays its file, under any cut. */
static inline bool tocsin_asset_is_in_use(const tocsin_asset *asset) {
    return asset->shared.file->open_count != 0;
}

/* The slow halves of the inline functions below. */
tocsin_sample_source *tocsin_samples_open_cold(tocsin_assets *assets, tocsin_asset *asset, const tocsin_file *file,
                                               tocsin_start_place start, tocsin_load_priority priority);
void tocsin_samples_close_own(tocsin_assets *assets, tocsin_sample_source *source);

/* What one voice reads. The voices of a resident clip share one source. It stays valid after its asset is released. A
 * stream is decoded from `start`. NULL only if there is no memory. */
static inline tocsin_sample_source *tocsin_samples_open(tocsin_assets *assets, tocsin_asset *asset,
                                                        const tocsin_file *file, tocsin_start_place start,
                                                        tocsin_load_priority priority) {
    if (!asset->is_resident)
        return tocsin_samples_open_cold(assets, asset, file, start, priority);
    tocsin_cache_open(asset);
    return &asset->shared.source;
}

/* The mixer must have done with it. */
static inline void tocsin_samples_close(tocsin_assets *assets, tocsin_sample_source *source) {
    tocsin_source_head *head = (tocsin_source_head *)source;
    if (head->is_shared)
        tocsin_cache_close(&assets->cache, head->asset);
    else
        tocsin_samples_close_own(assets, source);
}

/* A source opens as real. While it is virtual its file is loaded after those of real voices, and it holds no stream. */
void tocsin_samples_set_virtual(tocsin_assets *assets, tocsin_sample_source *source, bool is_virtual);

/* Whether it plays the asset's file, under any cut. */
static inline bool tocsin_samples_share_file(const tocsin_sample_source *source, const tocsin_asset *asset) {
    return ((const tocsin_source_head *)source)->file == asset->shared.file;
}

/* True once its rate, channels, extent, trimmed frames and cues may be read, which may be before it is ready. */
static inline bool tocsin_samples_describe(const tocsin_sample_source *source) {
    return TOCSIN_LOAD(&((const tocsin_source_head *)source)->is_described);
}

/* Returns once it is described, or with false once it has failed. It waits for this file's header, and for no other
 * file. It is false too if this thread may not read the file. */
bool tocsin_samples_wait(tocsin_assets *assets, tocsin_sample_source *source);

/* Warns that a source which has been described cannot be played as a bed: once for a file. */
void tocsin_samples_warn_not_bed(const tocsin_assets *assets, const tocsin_sample_source *source);

/* A source that is ready, for the functions of pushed.h. NULL if there is no memory. */
tocsin_sample_source *tocsin_pushed_open(tocsin_assets *assets, uint32_t rate_hz, uint32_t channels,
                                         float queue_seconds);
/* The same, for an empty one that is like `source`. */
tocsin_sample_source *tocsin_pushed_open_like(tocsin_assets *assets, const tocsin_sample_source *source);

#endif
