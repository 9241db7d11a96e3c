/* What is known of each audio file, the ways in which it is cut, and its samples while there is room for them. The
 * game's thread. */
#ifndef TOCSIN_ASSETS_CACHE_H
#define TOCSIN_ASSETS_CACHE_H

#include "assets/clip.h"
#include "assets/cut.h"
#include "base/bits.h"
#include "base/map.h"
#include "codec/header.h"
#include "files/copying.h"

/* Growing one table of every file would stall the call that did it, so there are many small ones. */
#define TOCSIN_CACHE_TABLES 256

/* The loader's own notes on a file. The cache touches them only while the file has no jobs. */
typedef struct tocsin_file_notes {
    tocsin_clip *clip;            /* the latest that has been begun, or NULL */
    struct tocsin_decode *decode; /* while that is under way */
    uint64_t stamp, update;       /* of the last attempt to read it: tocsin_file_stamp, and the update that asked */
    uint32_t faults;              /* attempts in a row that found the same version of it missing or damaged */
    tocsin_result result;         /* of the last attempt to open it */
} tocsin_file_notes;

typedef struct tocsin_cached_file {
    size_t open_count;    /* of sources */
    tocsin_link idle;     /* in the order of last use, while no source is open */
    size_t job_count;     /* of those that the loader has */
    tocsin_clip *clip;    /* or NULL */
    tocsin_link assets;   /* a few of them may be held by nothing */
    tocsin_link listed;   /* in one of the cache's three lists of files */
    bool has_reported[2]; /* a warning, and an error */
    bool has_reported_not_bed;
    bool is_orphan;
    bool is_preload_counted; /* in `preload_round` */
    uint32_t preload_round;  /* the last in which it was asked for */
    size_t pin_count;        /* by the sets that the game holds; its clip is not evicted meanwhile */
    size_t pinned_bytes;     /* its part of the cache's */
    tocsin_header header;    /* once that is known */
    const tocsin_file *copy; /* in memory, while it has jobs, if only the game's thread may read it; or NULL */
    tocsin_copying copying;  /* until that is whole */
    tocsin_file_notes notes;
    uint64_t identity;
    char path[];
} tocsin_cached_file;

/* What every source that this layer gives out begins with. */
typedef struct tocsin_source_head {
    _Alignas(TOCSIN_LINE_BYTES) tocsin_sample_source source; /* what each block reads of it is one cache line */
    struct tocsin_asset *asset;                              /* both NULL for pushed PCM */
    tocsin_cached_file *file;
    bool is_shared; /* it is its asset's own, and otherwise a job's */
    TOCSIN_ATOMIC(bool) is_described;
} tocsin_source_head;

/* One file, cut one way. */
typedef struct tocsin_asset {
    tocsin_source_head shared; /* filled while `is_resident` */
    bool is_resident;
    size_t holds; /* by the engine, by sources and by jobs */
    tocsin_cue *own_cues;
    tocsin_tempo *tempos; /* room for those of `shared` */
    tocsin_link of_file;
    size_t preload_count; /* of the jobs that the loader has */
    uint64_t key;
    tocsin_cut cut; /* never changes, so the loader may read it */
} tocsin_asset;

typedef struct tocsin_cache {
    const tocsin_context *context;
    tocsin_link idle_files;
    /* Each file is known to be in the bank, is yet to be looked for there, or is gone from it but still held. */
    tocsin_link kept_files, unchecked_files, orphans;
    const tocsin_bank *bank; /* while there are unchecked files */
    tocsin_link dead_clips;  /* for the caller to free */
    size_t clip_bytes;
    uint64_t pinned_bytes; /* of the clips of pinned files, whether or not they are decoded yet */
    uint32_t clip_count;
    uint32_t evicted_round; /* the latest `preload_round` of a clip that has given way for want of room */
    tocsin_map tables[TOCSIN_CACHE_TABLES]; /* of files, by identity */
} tocsin_cache;

void tocsin_cache_init(tocsin_cache *cache, const tocsin_context *context);
void tocsin_cache_free(tocsin_cache *cache);

/* Makes the entry if there is none. It lasts until the next trim. NULL if there is no memory. */
tocsin_cached_file *tocsin_cache_find_file(tocsin_cache *cache, const tocsin_file *wanted);

/* What its clip takes, or will; 0 until its header is known. */
size_t tocsin_cache_clip_bytes(const tocsin_cached_file *file);

/* Counts one more, or one fewer, pin on the file of an asset that the caller holds. */
void tocsin_cache_pin(tocsin_cache *cache, tocsin_cached_file *file);
void tocsin_cache_unpin(tocsin_cache *cache, tocsin_cached_file *file);

/* Makes a clip that nothing plays the last to be evicted, or the first. */
void tocsin_cache_reorder(tocsin_cache *cache, tocsin_cached_file *file, bool goes_first);

/* With one more hold. NULL if there is no memory. */
tocsin_asset *tocsin_cache_find(tocsin_cache *cache, const tocsin_file *wanted, const tocsin_cut *cut);

static inline void tocsin_cache_release(tocsin_asset *asset) {
    asset->holds--;
}

/* Counts one more, or one fewer, open source of an asset. */
static inline void tocsin_cache_open(tocsin_asset *asset) {
    asset->holds++;
    if (!asset->shared.file->open_count++)
        tocsin_list_remove(&asset->shared.file->idle);
}

static inline void tocsin_cache_close(tocsin_cache *cache, tocsin_asset *asset) {
    asset->holds--;
    if (!--asset->shared.file->open_count)
        tocsin_list_append(&cache->idle_files, &asset->shared.file->idle);
}

/* Whether the cache has samples for it that can be played with no word from the loader. */
bool tocsin_cache_has_clip(const tocsin_asset *asset);
/* Fills the shared source of such an asset. False if there is no memory. */
bool tocsin_cache_make_resident(tocsin_cache *cache, tocsin_asset *asset);

/* Count the jobs of an asset. `clip` is what the job came by, or NULL. */
void tocsin_cache_begin_job(tocsin_cache *cache, tocsin_asset *asset);
void tocsin_cache_end_job(tocsin_cache *cache, tocsin_asset *asset, tocsin_clip *clip);

/* Whether a fault of a file is news. A warning is so once; an error is again after the file has played. */
bool tocsin_cache_note_fault(tocsin_cached_file *file, tocsin_severity severity);
void tocsin_cache_note_success(tocsin_cached_file *file);

static inline bool tocsin_bank_has_file(const tocsin_bank *bank, const char *path, uint64_t identity) {
    const tocsin_file *file = tocsin_bank_find_file(bank, path);
    return file && file->identity == identity;
}

/* Has every file looked for in `bank`, which the caller keeps until it sets another. */
void tocsin_cache_set_bank(tocsin_cache *cache, const tocsin_bank *bank);

/* Does a slice of the work of dropping what the bank has lost, and the longest unused clips past `most_bytes`. */
void tocsin_cache_trim(tocsin_cache *cache, size_t most_bytes);

#endif
