#include "assets/cache.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"

#include <string.h>

enum {
    /* What one call may do. Looking for a file in a bank costs more with each source. */
    CHECKS_AT_ONCE = 64,
    EVICTIONS_AT_ONCE = 256,
    /* Past this many cuts of a file, a new one takes the place of one that nothing holds. */
    KEPT_CUTS = 8,
};

void tocsin_cache_init(tocsin_cache *cache, const tocsin_context *context) {
    cache->context = context;
    tocsin_link *const lists[] = {&cache->idle_files, &cache->kept_files, &cache->unchecked_files, &cache->orphans,
                                  &cache->dead_clips};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++)
        tocsin_list_init(lists[i]);
}

static tocsin_map *table_of(tocsin_cache *cache, uint64_t identity) {
    return &cache->tables[tocsin_hash_pair(identity, 0) % TOCSIN_CACHE_TABLES];
}

static void relist(tocsin_cache *cache, tocsin_cached_file *file, bool is_orphan) {
    file->is_orphan = is_orphan;
    tocsin_list_remove(&file->listed);
    tocsin_list_append(is_orphan ? &cache->orphans : &cache->kept_files, &file->listed);
}

static void free_asset(tocsin_cache *cache, tocsin_asset *asset) {
    TOCSIN_ASSERT(!asset->holds);
    tocsin_list_remove(&asset->of_file);
    tocsin_free(cache->context, asset->own_cues);
    tocsin_free_aligned(cache->context, asset);
}

size_t tocsin_cache_clip_bytes(const tocsin_cached_file *file) {
    return file->header.rate_hz ? tocsin_clip_bytes_for(file->header.frames, file->header.channels) : 0;
}

static void count_pinned(tocsin_cache *cache, tocsin_cached_file *file) {
    cache->pinned_bytes -= file->pinned_bytes;
    file->pinned_bytes = file->pin_count ? tocsin_cache_clip_bytes(file) : 0;
    cache->pinned_bytes += file->pinned_bytes;
}

static void list_if_idle(tocsin_cache *cache, tocsin_cached_file *file) {
    if (file->clip && !file->open_count && tocsin_list_is_empty(&file->idle))
        tocsin_list_append(&cache->idle_files, &file->idle);
}

void tocsin_cache_pin(tocsin_cache *cache, tocsin_cached_file *file) {
    file->pin_count++;
    count_pinned(cache, file);
}

void tocsin_cache_unpin(tocsin_cache *cache, tocsin_cached_file *file) {
    file->pin_count--;
    count_pinned(cache, file);
    list_if_idle(cache, file);
}

void tocsin_cache_reorder(tocsin_cache *cache, tocsin_cached_file *file, bool goes_first) {
    if (tocsin_list_is_empty(&file->idle))
        return;
    tocsin_list_remove(&file->idle);
    tocsin_list_append(goes_first ? cache->idle_files.next : &cache->idle_files, &file->idle);
}

static void set_clip(tocsin_cache *cache, tocsin_cached_file *file, tocsin_clip *clip) {
    if (file->clip) {
        cache->clip_bytes -= tocsin_clip_bytes(file->clip);
        cache->clip_count--;
        tocsin_clip_release(cache->context, file->clip, &cache->dead_clips);
    }
    file->clip = clip;
    if (clip) {
        cache->clip_bytes += tocsin_clip_bytes(tocsin_clip_retain(clip));
        cache->clip_count++;
        file->header = tocsin_header_of(&clip->info);
        count_pinned(cache, file);
    }
}

static void evict(tocsin_cache *cache, tocsin_cached_file *file) {
    TOCSIN_ASSERT(!file->open_count && !file->job_count);
    TOCSIN_EACH (tocsin_asset, asset, of_file, &file->assets) {
        tocsin_free(cache->context, asset->own_cues);
        asset->own_cues = NULL;
        asset->is_resident = false;
    }
    set_clip(cache, file, NULL);
    tocsin_clip_release(cache->context, file->notes.clip, &cache->dead_clips);
    file->notes.clip = NULL;
    tocsin_list_remove(&file->idle);
}

static void free_file(tocsin_cache *cache, tocsin_cached_file *file) {
    evict(cache, file);
    TOCSIN_EACH (tocsin_asset, asset, of_file, &file->assets)
        free_asset(cache, asset);
    tocsin_map_remove_id(table_of(cache, file->identity), file->identity);
    tocsin_list_remove(&file->listed);
    tocsin_free(cache->context, file);
}

void tocsin_cache_free(tocsin_cache *cache) {
    tocsin_list_move(&cache->kept_files, &cache->unchecked_files);
    tocsin_list_move(&cache->kept_files, &cache->orphans);
    TOCSIN_EACH (tocsin_cached_file, file, listed, &cache->kept_files)
        free_file(cache, file);
    for (size_t i = 0; i < TOCSIN_CACHE_TABLES; i++)
        tocsin_map_free(cache->context, &cache->tables[i]);
    tocsin_clips_free(cache->context, &cache->dead_clips);
}

tocsin_cached_file *tocsin_cache_find_file(tocsin_cache *cache, const tocsin_file *wanted) {
    tocsin_map *table = table_of(cache, wanted->identity);
    tocsin_cached_file *file = tocsin_map_get_id(table, wanted->identity);
    if (file)
        return file;
    const size_t path_bytes = strlen(wanted->path) + 1;
    file = tocsin_allocate(cache->context, 1, sizeof *file + path_bytes);
    if (!file || !tocsin_map_put_id(cache->context, table, wanted->identity, file)) {
        tocsin_free(cache->context, file);
        return NULL;
    }
    memcpy(file->path, wanted->path, path_bytes);
    file->identity = wanted->identity;
    tocsin_list_init(&file->idle);
    tocsin_list_init(&file->assets);
    tocsin_list_append(&cache->kept_files, &file->listed);
    return file;
}

/* It has its own copy of the written cues and tempos, since it may outlive their bank. */
static tocsin_asset *make_asset(tocsin_cache *cache, tocsin_cached_file *file, const tocsin_cut *cut, uint64_t key) {
    const size_t changes_bytes = cut->tempo_change_count * sizeof *cut->tempo_changes;
    size_t bytes = sizeof(tocsin_asset) + tocsin_cut_most_tempos(cut) * sizeof(tocsin_tempo) + changes_bytes +
                   cut->cue_count * sizeof *cut->cues;
    for (size_t i = 0; i < cut->cue_count; i++)
        bytes += strlen(cut->cues[i].label) + 1;
    tocsin_asset *asset = tocsin_allocate_aligned(cache->context, 1, bytes);
    if (!asset)
        return NULL;
    asset->tempos = (tocsin_tempo *)(asset + 1);
    tocsin_tempo_change *changes = (tocsin_tempo_change *)(asset->tempos + tocsin_cut_most_tempos(cut));
    if (changes_bytes)
        memcpy(changes, cut->tempo_changes, changes_bytes);
    tocsin_written_cue *cues = (tocsin_written_cue *)(changes + cut->tempo_change_count);
    char *labels = (char *)(cues + cut->cue_count);
    for (size_t i = 0; i < cut->cue_count; i++) {
        const size_t label_bytes = strlen(cut->cues[i].label) + 1;
        cues[i] = cut->cues[i];
        cues[i].label = memcpy(labels, cut->cues[i].label, label_bytes);
        labels += label_bytes;
    }
    asset->cut = *cut;
    asset->cut.cues = cues;
    asset->cut.tempo_changes = changes;
    asset->key = key;
    asset->holds = 1;
    asset->shared.asset = asset;
    asset->shared.file = file;
    asset->shared.is_shared = true;
    TOCSIN_STORE(&asset->shared.is_described, true);
    TOCSIN_STORE(&asset->shared.source.state, TOCSIN_SAMPLES_READY);
    tocsin_list_append(&file->assets, &asset->of_file);
    return asset;
}

tocsin_asset *tocsin_cache_find(tocsin_cache *cache, const tocsin_file *wanted, const tocsin_cut *cut) {
    tocsin_cached_file *file = tocsin_cache_find_file(cache, wanted);
    if (!file)
        return NULL;
    const uint64_t key = tocsin_hash_pair(tocsin_cut_hash(cut), (uint64_t)cut->stream);
    tocsin_asset *unheld = NULL;
    size_t count = 0;
    TOCSIN_EACH (tocsin_asset, asset, of_file, &file->assets) {
        if (asset->key == key) {
            asset->holds++;
            return asset;
        }
        unheld = unheld || asset->holds ? unheld : asset;
        count++;
    }
    if (unheld && count >= KEPT_CUTS)
        free_asset(cache, unheld);
    return make_asset(cache, file, cut, key);
}

bool tocsin_cache_has_clip(const tocsin_asset *asset) {
    /* A damaged file may have been mended, which only the loader can find out. */
    const tocsin_clip *clip = asset->shared.file->clip;
    return clip && clip->state == TOCSIN_CLIP_WHOLE && asset->cut.stream != TOCSIN_SWITCH_YES;
}

bool tocsin_cache_make_resident(tocsin_cache *cache, tocsin_asset *asset) {
    const tocsin_clip *clip = asset->shared.file->clip;
    const tocsin_cut *cut = &asset->cut;
    tocsin_sample_source *source = &asset->shared.source;
    tocsin_cut_apply(cut, &clip->info, asset->tempos, source);
    tocsin_clip_attach(clip, source);
    source->cue_count = clip->info.cue_count;
    asset->is_resident = !cut->cue_count || tocsin_cues_merge(cache->context, &clip->info, cut->cues, cut->cue_count,
                                                              &asset->own_cues, &source->cue_count);
    source->cues = cut->cue_count ? asset->own_cues : clip->info.cues;
    return asset->is_resident;
}

void tocsin_cache_begin_job(tocsin_cache *cache, tocsin_asset *asset) {
    tocsin_cached_file *file = asset->shared.file;
    asset->holds++;
    file->job_count++;
    /* It is still played, so to drop it again would be to decode it for every play. */
    if (file->is_orphan)
        relist(cache, file, false);
}

void tocsin_cache_end_job(tocsin_cache *cache, tocsin_asset *asset, tocsin_clip *clip) {
    tocsin_cached_file *file = asset->shared.file;
    asset->holds--;
    file->job_count--;
    const bool is_settled = file->clip && file->clip->state == TOCSIN_CLIP_WHOLE;
    if (clip && clip != file->clip && clip->state != TOCSIN_CLIP_ABANDONED && !is_settled)
        set_clip(cache, file, clip);
    list_if_idle(cache, file);
    if (file->job_count)
        return;
    tocsin_copying_cancel(cache->context, &file->copying);
    if (file->copy)
        tocsin_mount_release(file->copy->mount);
    file->copy = NULL;
}

bool tocsin_cache_note_fault(tocsin_cached_file *file, tocsin_severity severity) {
    bool *has_reported = &file->has_reported[severity == TOCSIN_SEVERITY_ERROR];
    const bool is_news = !*has_reported;
    *has_reported = true;
    return is_news;
}

void tocsin_cache_note_success(tocsin_cached_file *file) {
    file->has_reported[1] = false;
}

void tocsin_cache_set_bank(tocsin_cache *cache, const tocsin_bank *bank) {
    tocsin_list_move(&cache->unchecked_files, &cache->orphans);
    tocsin_list_move(&cache->unchecked_files, &cache->kept_files);
    cache->bank = bank;
}

/* Takes from a file that the bank has lost all that can be taken as yet. */
static void drop(tocsin_cache *cache, tocsin_cached_file *file) {
    bool is_held = false;
    TOCSIN_EACH (const tocsin_asset, asset, of_file, &file->assets)
        is_held |= asset->holds != 0;
    if (!is_held) {
        free_file(cache, file);
        return;
    }
    if (!file->open_count && !file->job_count)
        evict(cache, file);
    relist(cache, file, true);
}

static void drop_orphans(tocsin_cache *cache) {
    const tocsin_link *last = cache->orphans.previous;
    bool is_last = last == &cache->orphans;
    for (int i = 0; i < CHECKS_AT_ONCE && !is_last; i++) {
        is_last = cache->orphans.next == last;
        drop(cache, TOCSIN_FIRST(tocsin_cached_file, listed, &cache->orphans));
    }
}

static void check_files(tocsin_cache *cache) {
    int left = CHECKS_AT_ONCE;
    TOCSIN_EACH (tocsin_cached_file, file, listed, &cache->unchecked_files) {
        if (!left--)
            return;
        if (tocsin_bank_has_file(cache->bank, file->path, file->identity))
            relist(cache, file, false);
        else
            drop(cache, file);
    }
    cache->bank = NULL;
}

void tocsin_cache_trim(tocsin_cache *cache, size_t most_bytes) {
    drop_orphans(cache);
    if (cache->bank)
        check_files(cache);
    int left = EVICTIONS_AT_ONCE;
    TOCSIN_EACH (tocsin_cached_file, file, idle, &cache->idle_files) {
        if (cache->clip_bytes <= most_bytes || !left--)
            break;
        if (file->job_count || file->pin_count) {
            tocsin_list_remove(&file->idle); /* the end of either puts it back */
        } else {
            cache->evicted_round = TOCSIN_MAX(cache->evicted_round, file->preload_round);
            evict(cache, file);
        }
    }
}
