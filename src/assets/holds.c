#include "assets/holds.h"

#include "bank/paths.h"
#include "base/text.h"

#include <string.h>

typedef TOCSIN_ARRAY(tocsin_asset *) asset_list;

typedef struct tocsin_held_set {
    asset_list assets; /* each is held, and its file is pinned */
    bool is_stale;
    bool has_missing; /* one of its names, other than a pattern, stands for nothing */
    size_t name_count, pattern_count;
    char texts[]; /* its own name, the patterns and then the other names, each after the NUL of the last */
} held_set;

static const tocsin_context *context_of(const tocsin_holds *holds) {
    return &holds->assets->desc->context;
}

void tocsin_holds_init(tocsin_holds *holds, tocsin_assets *assets) {
    holds->assets = assets;
}

/* ---- The files of a set ---- */

static void pin_all(const tocsin_holds *holds, const asset_list *list, bool pins) {
    for (size_t i = 0; i < list->count; i++)
        (pins ? tocsin_cache_pin : tocsin_cache_unpin)(&holds->assets->cache, list->items[i]->shared.file);
}

static void free_list(const tocsin_holds *holds, asset_list *list) {
    for (size_t i = 0; i < list->count; i++)
        tocsin_asset_release(holds->assets, list->items[i]);
    TOCSIN_ARRAY_FREE(context_of(holds), *list);
}

/* NULL for a file that is streamed, and with no memory. */
static tocsin_cached_file *find_clip_file(const tocsin_holds *holds, const tocsin_selected *one, bool *failed) {
    tocsin_cached_file *file = tocsin_cache_find_file(&holds->assets->cache, one->file);
    *failed |= !file;
    return file && !tocsin_cut_is_streamed(&one->cut, &file->header) ? file : NULL;
}

/* Lists the assets of those that are not streamed. False with no memory, and the list is then empty. */
static bool find_assets(const tocsin_holds *holds, const tocsin_selection *selection, asset_list *list) {
    bool failed = selection->failed || !TOCSIN_RESERVE(context_of(holds), *list, selection->files.count);
    for (size_t i = 0; i < selection->files.count && !failed; i++) {
        const tocsin_selected *one = &selection->files.items[i];
        if (!find_clip_file(holds, one, &failed))
            continue;
        list->items[list->count] = tocsin_asset_find(holds->assets, one->file, &one->cut);
        failed = !list->items[list->count];
        list->count += !failed;
    }
    if (failed)
        free_list(holds, list);
    return !failed;
}

/* Takes over a list of find_assets that has been pinned in place of the set's own. A file that there is no memory to
 * queue is left to its first play. */
static void adopt(const tocsin_holds *holds, held_set *set, asset_list list, const tocsin_selection *selection) {
    free_list(holds, &set->assets);
    set->assets = list;
    for (size_t i = 0, next = 0; i < selection->files.count && next < list.count; i++) {
        const tocsin_selected *one = &selection->files.items[i];
        tocsin_asset *asset = list.items[next];
        if (asset->shared.file->identity != one->file->identity || asset->cut.stream != one->cut.stream)
            continue;
        next++;
        /* Unless a preload is at it already, as when the bank changes again while the set is being loaded. */
        if (!asset->preload_count)
            tocsin_asset_preload(holds->assets, asset, one->file);
    }
}

tocsin_result tocsin_holds_cost(const tocsin_holds *holds, const tocsin_selection *selection,
                                tocsin_memory_cost *cost) {
    asset_list list = {0};
    if (!find_assets(holds, selection, &list))
        return tocsin_fail_memory(context_of(holds));
    *cost = (tocsin_memory_cost){.free_bytes = tocsin_assets_free_bytes(holds->assets),
                                 .streams = (uint32_t)(selection->files.count - list.count)};
    /* A file is listed once for each value of `stream` that it has. */
    tocsin_map seen = {0};
    const bool has_room = tocsin_map_reserve(context_of(holds), &seen, list.count);
    for (size_t i = 0; has_room && i < list.count; i++) {
        const tocsin_cached_file *file = list.items[i]->shared.file;
        if (tocsin_map_get_id(&seen, file->identity))
            continue;
        tocsin_map_put_id(context_of(holds), &seen, file->identity, file);
        const size_t bytes = TOCSIN_MIN(tocsin_cache_clip_bytes(file), SIZE_MAX - cost->bytes);
        cost->bytes += bytes;
        cost->new_bytes += file->pin_count ? 0 : bytes;
        cost->clips++;
    }
    tocsin_map_free(context_of(holds), &seen);
    free_list(holds, &list);
    if (has_room)
        return TOCSIN_OK;
    *cost = (tocsin_memory_cost){0};
    return tocsin_fail_memory(context_of(holds));
}

/* ---- Sets ---- */

static char *put_text(char *at, const char *text) {
    const size_t bytes = strlen(text) + 1;
    return (char *)memcpy(at, text, bytes) + bytes;
}

static held_set *create_set(const tocsin_holds *holds, const char *name, const char *const *names, size_t count) {
    size_t bytes = sizeof(held_set) + strlen(name) + 1;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(names[i]) + 1;
    held_set *set = tocsin_allocate(context_of(holds), 1, bytes);
    if (!set)
        return NULL;
    set->name_count = count;
    char *at = put_text(set->texts, name);
    for (size_t i = 0; i < count; i++) {
        at = tocsin_is_pattern(names[i]) ? put_text(at, names[i]) : at;
        set->pattern_count += tocsin_is_pattern(names[i]);
    }
    for (size_t i = 0; i < count; i++)
        at = tocsin_is_pattern(names[i]) ? at : put_text(at, names[i]);
    return set;
}

static void destroy_set(const tocsin_holds *holds, held_set *set) {
    pin_all(holds, &set->assets, false);
    free_list(holds, &set->assets);
    tocsin_free(context_of(holds), set);
}

static size_t place_of(const tocsin_holds *holds, const char *name) {
    size_t place = 0;
    while (place < holds->sets.count && !tocsin_name_equals(holds->sets.items[place]->texts, name))
        place++;
    return place;
}

/* What would be pinned with one list in place of another. */
static uint64_t bytes_if_exchanged(const tocsin_holds *holds, const asset_list *old, const asset_list *list) {
    pin_all(holds, list, true);
    pin_all(holds, old, false);
    const uint64_t bytes = holds->assets->cache.pinned_bytes;
    pin_all(holds, old, true);
    pin_all(holds, list, false);
    return bytes;
}

tocsin_result tocsin_holds_put(tocsin_holds *holds, const char *name, const char *const *names, size_t count,
                               const tocsin_selection *selection) {
    const tocsin_context *context = context_of(holds);
    asset_list list = {0};
    held_set *set = create_set(holds, name, names, count);
    if (!set || !TOCSIN_RESERVE(context, holds->sets, holds->sets.count + 1) || !find_assets(holds, selection, &list)) {
        tocsin_free(context, set);
        return tocsin_fail_memory(context);
    }
    const size_t place = place_of(holds, name), most_bytes = holds->assets->desc->cache_bytes;
    const uint64_t bytes =
        bytes_if_exchanged(holds, place < holds->sets.count ? &holds->sets.items[place]->assets : &set->assets, &list);
    if (bytes > TOCSIN_MAX(most_bytes, holds->assets->cache.pinned_bytes)) {
        free_list(holds, &list);
        tocsin_free(context, set);
        return tocsin_fail(context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                           "the set \"%s\" does not fit: with it %llu bytes would be held, and cache_bytes is %zu",
                           name, (unsigned long long)bytes, most_bytes);
    }
    pin_all(holds, &list, true);
    tocsin_holds_remove(holds, name);
    adopt(holds, set, list, selection);
    holds->sets.items[holds->sets.count++] = set;
    return TOCSIN_OK;
}

bool tocsin_holds_remove(tocsin_holds *holds, const char *name) {
    const size_t place = place_of(holds, name);
    if (place == holds->sets.count)
        return false;
    destroy_set(holds, holds->sets.items[place]);
    holds->sets.items[place] = holds->sets.items[--holds->sets.count];
    return true;
}

void tocsin_holds_free(tocsin_holds *holds) {
    for (size_t i = 0; i < holds->sets.count; i++)
        destroy_set(holds, holds->sets.items[i]);
    if (holds->sets.items)
        TOCSIN_ARRAY_FREE(context_of(holds), holds->sets);
}

/* ---- Following the bank ---- */

static const char *next_text(const char *text) {
    return text + strlen(text) + 1;
}

static bool would_take(const held_set *set, const char *path) {
    const char *pattern = next_text(set->texts);
    for (size_t i = 0; i < set->pattern_count; i++, pattern = next_text(pattern))
        if (tocsin_name_matches(tocsin_path_tidy(pattern), path))
            return true;
    return set->has_missing;
}

void tocsin_holds_note_change(tocsin_holds *holds, const char *new_path) {
    for (size_t i = 0; i < holds->sets.count; i++) {
        held_set *set = holds->sets.items[i];
        set->is_stale = set->is_stale || !new_path || would_take(set, new_path);
        holds->assets->has_stale_holds |= set->is_stale;
    }
}

/* With no memory it stays stale. */
static void refresh(const tocsin_holds *holds, held_set *set, const tocsin_bank *bank) {
    tocsin_selection selection = {.context = context_of(holds), .bank = bank, .languages = holds->assets->languages};
    const char *name = next_text(set->texts);
    set->has_missing = false;
    for (size_t i = 0; i < set->name_count; i++, name = next_text(name))
        set->has_missing |= !tocsin_selection_add(&selection, name) && i >= set->pattern_count;
    asset_list list = {0};
    set->is_stale = !find_assets(holds, &selection, &list);
    if (!set->is_stale) {
        pin_all(holds, &list, true);
        pin_all(holds, &set->assets, false);
        adopt(holds, set, list, &selection);
    }
    tocsin_selection_free(&selection);
}

void tocsin_holds_follow(tocsin_holds *holds, const tocsin_bank *bank) {
    const bool had_stale = holds->assets->has_stale_holds;
    holds->assets->has_stale_holds = false;
    for (size_t i = 0; had_stale && i < holds->sets.count; i++) {
        if (holds->sets.items[i]->is_stale)
            refresh(holds, holds->sets.items[i], bank);
        holds->assets->has_stale_holds |= holds->sets.items[i]->is_stale;
    }
}

void tocsin_holds_update(tocsin_holds *holds, const tocsin_bank *bank) {
    tocsin_holds_follow(holds, bank);
    const uint64_t bytes = holds->assets->cache.pinned_bytes;
    const bool is_over = bytes > holds->assets->desc->cache_bytes;
    if (is_over && !holds->has_warned)
        tocsin_report(context_of(holds), TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                      "the sets that are held have grown to %llu bytes, and cache_bytes is %zu",
                      (unsigned long long)bytes, holds->assets->desc->cache_bytes);
    holds->has_warned = is_over;
}
