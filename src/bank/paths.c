#include "bank/paths.h"

#include "bank/words.h"
#include "base/unicode.h"
#include "codec/decoder.h"
#include "files/folder.h"

#include <stdio.h>
#include <string.h>

const char *tocsin_path_tidy(const char *path) {
    while (path[0] == '.' && tocsin_fold(path[1]) == '/')
        path += 2;
    return path;
}

const char *tocsin_path_plain(const char *path, char room[TOCSIN_MAX_TEXT_BYTES]) {
    const bool is_tidied = tocsin_span_copy((tocsin_span){path, strlen(path)}, room, TOCSIN_MAX_TEXT_BYTES) &&
                           tocsin_mount_tidy_path(room);
    return is_tidied ? room : tocsin_path_tidy(path);
}

const char *tocsin_path_audio_extension(const char *path) {
    return tocsin_is_audio_path(path) ? strrchr(path, '.') : NULL;
}

size_t tocsin_path_folder_length(const char *path, size_t length) {
    while (length && tocsin_fold(path[length - 1]) != '/')
        length--;
    return length;
}

size_t tocsin_source_path_length(const char *path) {
    size_t length = path ? strlen(path) : 0;
    while (length > 1 && tocsin_fold(path[length - 1]) == '/')
        length--;
    return length;
}

bool tocsin_same_source_path(const char *path, const char *other) {
    const size_t length = tocsin_source_path_length(path);
    return length && tocsin_source_path_length(other) == length && memcmp(other, path, length) == 0;
}

typedef struct mount_list {
    tocsin_mount *const *items;
    size_t count;
} mount_list;

static mount_list mounts_of(const tocsin_source *source, bool is_fallback) {
    return is_fallback ? (mount_list){&source->fallback, source->fallback != NULL}
                       : (mount_list){source->mounts.items, source->mounts.count};
}

const tocsin_file *tocsin_stack_find_exact(tocsin_stack stack, bool is_fallback, const char *path) {
    const tocsin_file *file = NULL;
    for (size_t s = stack.count; s-- > 0 && !file && *path;) {
        const mount_list mounts = mounts_of(stack.sources[s], is_fallback);
        for (size_t i = mounts.count; i-- > 0 && !file;)
            file = tocsin_mount_find(mounts.items[i], path);
    }
    if (file && tocsin_mount_is_folder(file->mount))
        tocsin_folder_file_note_use(file);
    return file;
}

const tocsin_file *tocsin_stack_find(tocsin_stack stack, const char *path) {
    const tocsin_file *file = tocsin_stack_find_exact(stack, false, path);
    return file ? file : tocsin_stack_find_exact(stack, true, path);
}

bool tocsin_stack_has_folder(tocsin_stack stack, const char *folder) {
    size_t count = 0;
    for (size_t s = 0; s < stack.count && !count; s++)
        for (size_t i = 0; i < stack.sources[s]->mounts.count && !count; i++)
            tocsin_mount_list(stack.sources[s]->mounts.items[i], folder, &count);
    return count > 0;
}

/* Each question is a call into the game, so the first extension that it has holds. */
static const tocsin_file *try_extensions(const tocsin_mount *mount, const char *dotted) {
    const tocsin_file *file = NULL;
    char path[TOCSIN_MAX_TEXT_BYTES + 16];
    for (size_t i = 0; !file && tocsin_audio_extension_at(i); i++) {
        snprintf(path, sizeof path, "%s%s", dotted, tocsin_audio_extension_at(i) + 1);
        file = tocsin_mount_find(mount, path);
    }
    return file;
}

static void offer_rival(const tocsin_file *file, const tocsin_file *found[2]) {
    if (file && !found[1] && !(found[0] && tocsin_name_equals(found[0]->path, file->path)))
        found[found[0] != NULL] = file;
}

/* Finds up to two audio files that add only an extension to `dotted`. */
static void complete_in(mount_list mounts, const char *dotted, uint64_t stem_hash, const tocsin_file *found[2]) {
    for (size_t i = mounts.count; i-- > 0;) {
        if (tocsin_mount_supply(mounts.items[i]) == TOCSIN_SUPPLY_UNLISTED) {
            offer_rival(try_extensions(mounts.items[i], dotted), found);
        } else if (tocsin_mount_may_have_stem(mounts.items[i], stem_hash)) {
            size_t count = 0;
            const tocsin_file *file = tocsin_mount_list(mounts.items[i], dotted, &count);
            for (; count && !found[1]; count--, file++)
                if (!strpbrk(tocsin_name_after(file->path, dotted), "./") && tocsin_is_audio_path(file->path))
                    offer_rival(file, found);
        }
    }
}

void tocsin_stack_complete(tocsin_stack stack, bool is_fallback, const char *stem, const tocsin_file *found[2]) {
    char dotted[TOCSIN_MAX_TEXT_BYTES + 2];
    const size_t length = strlen(stem);
    if (!length || !tocsin_span_copy((tocsin_span){stem, length}, dotted, sizeof dotted - 1))
        return;
    memcpy(dotted + length, ".", 2);
    const uint64_t stem_hash = tocsin_name_hash(stem, length);
    for (size_t i = stack.count; i-- > 0 && !found[0];)
        complete_in(mounts_of(stack.sources[i], is_fallback), dotted, stem_hash, found);
}

/* Merges two sorted runs into `out`. Of two files with one path, that of `over` stays. */
static size_t merge(const tocsin_file *const *under, size_t under_count, const tocsin_file *const *over,
                    size_t over_count, const tocsin_file **out) {
    size_t count = 0;
    for (size_t u = 0, o = 0; u < under_count || o < over_count;) {
        const int order = o == over_count    ? -1
                          : u == under_count ? 1
                                             : tocsin_name_compare(under[u]->path, over[o]->path);
        out[count++] = order < 0 ? under[u] : over[o++];
        u += order <= 0;
    }
    return count;
}

typedef struct listing {
    const tocsin_context *context;
    const char *prefix, *suffix;
    tocsin_file_list *list;
} listing;

static bool list_mount(const listing *job, const tocsin_mount *mount) {
    size_t count = 0;
    const tocsin_file *files = tocsin_mount_list(mount, job->prefix, &count);
    for (size_t i = 0; i < count; i++)
        if ((!*job->suffix || tocsin_name_ends(files[i].path, job->suffix)) &&
            (i == 0 || tocsin_name_compare(files[i - 1].path, files[i].path) != 0) &&
            !TOCSIN_PUSH(job->context, *job->list, &files[i]))
            return false;
    return true;
}

bool tocsin_file_list_join(const tocsin_context *context, tocsin_file_list *list, size_t first, size_t second) {
    const size_t end = list->count;
    if (first == second || second == end)
        return true;
    if (!TOCSIN_RESERVE(context, *list, 2 * end - first))
        return false;
    const tocsin_file **items = list->items;
    const size_t count = merge(items + first, second - first, items + second, end - second, items + end);
    memcpy(items + first, items + end, count * sizeof *items);
    list->count = first + count;
    return true;
}

/* By halves, since a game's folder may hold a thousand archives. */
static bool list_mounts(const listing *job, tocsin_mount *const *mounts, size_t count) {
    if (count <= 1)
        return count == 0 || list_mount(job, mounts[0]);
    const size_t first = job->list->count;
    if (!list_mounts(job, mounts, count / 2))
        return false;
    const size_t second = job->list->count;
    return list_mounts(job, mounts + count / 2, count - count / 2) &&
           tocsin_file_list_join(job->context, job->list, first, second);
}

static bool list_stack(const listing *job, tocsin_stack stack, bool is_fallback) {
    job->list->count = 0;
    for (size_t i = 0; i < stack.count; i++) {
        const size_t second = job->list->count;
        const mount_list mounts = mounts_of(stack.sources[i], is_fallback);
        if (!list_mounts(job, mounts.items, mounts.count) || !tocsin_file_list_join(job->context, job->list, 0, second))
            return false;
    }
    return true;
}

bool tocsin_stack_list(const tocsin_context *context, tocsin_stack stack, const char *prefix, const char *suffix,
                       tocsin_file_list *list) {
    return list_stack(&(listing){context, prefix, suffix, list}, stack, false);
}

bool tocsin_stack_list_fallbacks(const tocsin_context *context, tocsin_stack stack, const char *prefix,
                                 tocsin_file_list *list) {
    return list_stack(&(listing){context, prefix, "", list}, stack, true);
}

/* Whether the character at `path` is one byte of ASCII, with no accent after it. */
static bool is_plain(const char *path) {
    return tocsin_is_ascii((char)(path[0] | path[1]));
}

static const char *skip_character(const char *path, const char *end) {
    return path + (is_plain(path) ? 1 : tocsin_character_bytes(path, end));
}

/* Passes the pattern's text up to its next wildcard, if the path goes on with just those characters. */
static bool take_text(const char **pattern, const char **path, const char *end) {
    const size_t length = strcspn(*pattern, "*?");
    bool is_whole = false;
    const char *after = tocsin_folded_skip(*path, (size_t)(end - *path), *pattern, length, &is_whole), *at = *path;
    while (after && at < after)
        at = skip_character(at, end);
    if (!length || !is_whole || at != after)
        return false;
    *pattern += length;
    *path = at;
    return true;
}

/* Passes a character, or several, of both. */
static bool take(const char **pattern, const char **path, const char *end) {
    if (**pattern == '?' && **path != '/')
        *path = skip_character(*path, end);
    else if (!is_plain(*path) || !tocsin_is_ascii(**pattern))
        return take_text(pattern, path, end);
    else if (**pattern == **path || tocsin_fold(**pattern) == tocsin_fold(**path))
        ++*path;
    else
        return false;
    ++*pattern;
    return true;
}

static bool fits(const char *pattern, const char *path, const char *end) {
    const char *after_star = NULL, *retry = NULL;
    while (path < end) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = path;
        } else if (!take(&pattern, &path, end)) {
            if (!after_star || *retry == '/')
                return false;
            pattern = after_star;
            path = retry = skip_character(retry, end);
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static void split(tocsin_splitting *job, const char *pattern, const char *name, tocsin_span *star) {
    for (; *pattern && *pattern != '*'; job->tries_left -= job->tries_left > 0)
        if (name >= job->end || !take(&pattern, &name, job->end))
            return;
    if (!*pattern && name == job->end)
        job->visit(job->user);
    for (const char *at = name; *pattern && job->tries_left; at = skip_character(at, job->end)) {
        job->tries_left--;
        *star = (tocsin_span){name, (size_t)(at - name)};
        split(job, pattern + 1, at, star + 1);
        if (at >= job->end || *at == '/')
            return;
    }
}

void tocsin_name_split(tocsin_splitting *job, const char *pattern, const char *name) {
    split(job, pattern, name, job->stars);
}

bool tocsin_is_pattern(const char *name) {
    return strpbrk(name, "*?") != NULL;
}

bool tocsin_name_matches(const char *pattern, const char *name) {
    const char *extension = NULL;
    return fits(pattern, name, name + strlen(name)) ||
           ((extension = tocsin_path_audio_extension(name)) && fits(pattern, name, extension));
}

bool tocsin_path_matches(const char *pattern, const char *path) {
    return tocsin_is_audio_path(path) && tocsin_name_matches(pattern, path);
}

static const char *base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (tocsin_fold(*path) == '/')
            name = path + 1;
    return name;
}

void tocsin_file_search_begin(tocsin_file_search *search, const char *path, size_t most_files) {
    path = tocsin_path_tidy(path);
    const char *name = base_name(path);
    *search = (tocsin_file_search){.nearest.wanted = name,
                                   .folder = path,
                                   .folder_length = (size_t)(name - path),
                                   .files_allowed = name - path < TOCSIN_MAX_TEXT_BYTES ? most_files : 0};
}

/* Compares last names, so that a long folder does not make every file in it seem near. */
static void offer_file(tocsin_file_search *search, const tocsin_file *file) {
    tocsin_nearest *nearest = &search->nearest;
    const char *slash = strrchr(file->path, '/'), *own = base_name(slash ? slash + 1 : file->path);
    const char *dot = strrchr(own, '.');
    if (!dot)
        return;
    char stem[256];
    const size_t length = strchr(nearest->wanted, '.') ? strlen(own) : (size_t)(dot - own);
    const char *best_before = nearest->best;
    const size_t distance_before = nearest->distance;
    if (tocsin_span_copy((tocsin_span){own, length}, stem, sizeof stem))
        tocsin_nearest_offer(nearest, stem);
    /* Few files are nearer, so that is the cheaper thing to ask first. */
    if (nearest->best == stem && tocsin_is_audio_path(file->path)) {
        nearest->best = file->path;
    } else {
        nearest->best = best_before;
        nearest->distance = distance_before;
    }
}

/* Goes on to the next mount, and from the path's own folder to all folders. False at the end. */
static bool list_next_mount(tocsin_file_search *search, tocsin_stack stack) {
    if (search->source == stack.count) {
        if (search->nearest.best || !search->folder_length)
            return false;
        search->folder_length = search->source = 0;
        return true;
    }
    const mount_list mounts = mounts_of(stack.sources[search->source], false);
    char folder[TOCSIN_MAX_TEXT_BYTES];
    tocsin_span_copy((tocsin_span){search->folder, search->folder_length}, folder, sizeof folder);
    if (search->mount < mounts.count)
        search->files = tocsin_mount_list(mounts.items[search->mount++], folder, &search->file_count);
    if (search->mount == mounts.count) {
        search->source++;
        search->mount = 0;
    }
    return true;
}

bool tocsin_file_search_step(tocsin_file_search *search, tocsin_stack stack, size_t most_files) {
    for (; most_files && search->files_allowed; most_files--) {
        if (search->file_count) {
            offer_file(search, search->files++);
            search->file_count--;
            search->files_allowed--;
        } else if (!list_next_mount(search, stack)) {
            return true;
        }
    }
    return !search->files_allowed;
}

const char *tocsin_stack_nearest(tocsin_stack stack, const char *path, size_t *budget) {
    tocsin_file_search search;
    tocsin_file_search_begin(&search, path, *budget);
    const size_t allowed = search.files_allowed;
    tocsin_file_search_step(&search, stack, SIZE_MAX);
    *budget -= allowed - search.files_allowed;
    return search.nearest.best;
}
