#include "files/mount.h"

#include "base/text.h"
#include "files/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tocsin_result tocsin_failure_memory(tocsin_failure *failure) {
    tocsin_failure_set(failure, TOCSIN_ERROR_MEMORY, "out of memory");
    return TOCSIN_ERROR_MEMORY;
}

tocsin_mount *tocsin_mount_create(const tocsin_context *context, const tocsin_mount_kind *kind, size_t bytes,
                                  const char *name) {
    const size_t name_bytes = strlen(name) + 1;
    tocsin_mount *mount = tocsin_allocate(context, 1, bytes + name_bytes);
    if (!mount)
        return NULL;
    mount->kind = kind;
    TOCSIN_STORE(&mount->references, 1);
    mount->context = mount->arena.context = tocsin_context_copy(context);
    mount->name = memcpy((char *)mount + bytes, name, name_bytes);
    tocsin_mutex_init(&mount->lock);
    return mount;
}

tocsin_mount *tocsin_mount_retain(tocsin_mount *mount) {
    if (mount)
        TOCSIN_ADD(&mount->references, 1);
    return mount;
}

void tocsin_mount_release(tocsin_mount *mount) {
    if (!mount || TOCSIN_ADD(&mount->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = mount->context;
    if (mount->kind->destroy)
        mount->kind->destroy(mount);
    if (mount->archive)
        mount->close_archive(mount->archive);
    TOCSIN_ARRAY_FREE(&context, mount->files);
    TOCSIN_ARRAY_FREE(&context, mount->refused_links);
    tocsin_map_free(&context, &mount->by_path);
    tocsin_arena_free(&mount->arena);
    tocsin_mutex_destroy(&mount->lock);
    tocsin_free(&context, mount);
}

bool tocsin_mount_tidy_path(char *path) {
    if (tocsin_fold(path[0]) == '/' || (path[0] && path[1] == ':'))
        return false;
    char *out = path;
    bool begins_name = true;
    for (const char *in = path; *in; in++) {
        const bool slash = *in == '/' || *in == '\\';
        if (begins_name && *in == '.' && tocsin_fold(in[1]) != '/')
            return false;
        if (begins_name && (slash || *in == '.'))
            continue;
        *out++ = (char)(slash ? '/' : *in);
        begins_name = slash;
    }
    *out = '\0';
    return !begins_name;
}

tocsin_result tocsin_mount_add(tocsin_mount *mount, const char *path, uint64_t identity, const void *entry,
                               tocsin_failure *failure) {
    if (mount->files.count == TOCSIN_MOST_MOUNT_FILES)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it holds more than %d files", TOCSIN_MOST_MOUNT_FILES);
    char *copy = tocsin_arena_text(&mount->arena, path, strlen(path));
    if (copy && !tocsin_mount_tidy_path(copy))
        return TOCSIN_OK;
    if (!copy || !TOCSIN_PUSH(&mount->context, mount->files, (tocsin_file){copy, mount, identity, entry}))
        return tocsin_failure_memory(failure);
    return TOCSIN_OK;
}

uint64_t tocsin_hash_spelling(const char *path) {
    uint64_t hash = 0;
    for (; *path; path++)
        hash = (hash ^ (unsigned char)*path) * 0x100000001B3U + 1;
    return hash;
}

int tocsin_file_order(const tocsin_file *a, const tocsin_file *b) {
    const int order = tocsin_name_compare(a->path, b->path);
    return order ? order : strcmp(a->path, b->path);
}

static int compare_files(const void *left, const void *right) {
    return tocsin_file_order(left, right);
}

void tocsin_sort_files(tocsin_file *files, size_t count) {
    if (count)
        qsort(files, count, sizeof *files, compare_files);
}

static uint64_t *stem_word(const tocsin_mount *mount, uint64_t hash) {
    return &mount->stems[(hash >> 32) * mount->stem_words >> 32];
}

static uint64_t stem_bits(uint64_t hash) {
    return UINT64_C(1) << (hash & 63) | UINT64_C(1) << (hash >> 6 & 63);
}

static bool index_stems(tocsin_mount *mount) {
    if (!mount->files.count)
        return true;
    mount->stem_words = mount->files.count / 4 + 1;
    mount->stems = tocsin_arena_allocate(&mount->arena, mount->stem_words, sizeof *mount->stems);
    for (size_t i = 0; mount->stems && i < mount->files.count; i++) {
        const char *path = mount->files.items[i].path, *dot = strrchr(path, '.');
        const uint64_t hash = tocsin_name_hash(path, dot ? (size_t)(dot - path) : 0);
        *stem_word(mount, hash) |= stem_bits(hash);
    }
    return mount->stems;
}

bool tocsin_mount_may_have_stem(const tocsin_mount *mount, uint64_t hash) {
    return !mount->stems || (*stem_word(mount, hash) & stem_bits(hash)) == stem_bits(hash);
}

tocsin_result tocsin_mount_finish(tocsin_mount *mount, tocsin_failure *failure) {
    tocsin_sort_files(mount->files.items, mount->files.count);
    bool granted = index_stems(mount) && tocsin_map_reserve(&mount->context, &mount->by_path, mount->files.count + 1);
    for (size_t i = mount->files.count; granted && i-- > 0;)
        granted = tocsin_map_put(&mount->context, &mount->by_path, mount->files.items[i].path, &mount->files.items[i]);
    return granted ? TOCSIN_OK : tocsin_failure_memory(failure);
}

/* The first file that is not before `prefix`; with `past`, the first after all that begin with it. */
static size_t bound(const tocsin_file *files, size_t count, const char *prefix, bool past) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        const char *path = files[middle].path;
        if (past ? tocsin_name_starts(path, prefix) : tocsin_name_compare(path, prefix) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const tocsin_file *tocsin_narrow_files(const tocsin_file *files, size_t *count, const char *prefix) {
    if (!*count)
        return files;
    const size_t first = bound(files, *count, prefix, false);
    *count = bound(files + first, *count - first, prefix, true);
    return files + first;
}

static const tocsin_file *candidates(const tocsin_mount *mount, const char *prefix, size_t *count) {
    *count = mount->files.count;
    return mount->kind->list ? mount->kind->list((tocsin_mount *)mount, prefix, count) : mount->files.items;
}

const tocsin_file *tocsin_mount_list(const tocsin_mount *mount, const char *prefix, size_t *count) {
    const tocsin_file *files = candidates(mount, prefix, count);
    return tocsin_narrow_files(files, count, prefix);
}

const tocsin_file *tocsin_mount_find(const tocsin_mount *mount, const char *path) {
    if (mount->kind->find)
        return mount->kind->find((tocsin_mount *)mount, path);
    size_t count = 0;
    const tocsin_file *files = candidates(mount, path, &count), *first = NULL;
    if (files == mount->files.items)
        first = tocsin_map_get(&mount->by_path, path);
    else if (count)
        first = files + bound(files, count, path, false);
    /* Of names that differ only in case, the one that was asked for. */
    const tocsin_file *found = NULL;
    for (const tocsin_file *file = first; file && file < files + count; file++) {
        if (strcmp(file->path, path) == 0)
            return file;
        if (tocsin_name_compare(file->path, path) != 0)
            break;
        found = first;
    }
    return found;
}

tocsin_supply tocsin_mount_supply(const tocsin_mount *mount) {
    return mount->kind->supply;
}

bool tocsin_mount_is_unshared(const tocsin_mount *mount) {
    return TOCSIN_LOAD(&mount->references) == 1;
}

bool tocsin_mount_is_archive(const tocsin_mount *mount) {
    return mount->archive || mount->archive_host_path;
}

const tocsin_file *tocsin_mount_refused_links(const tocsin_mount *mount, size_t *count) {
    *count = mount->refused_links.count;
    return mount->refused_links.items;
}

bool tocsin_mount_changed(const tocsin_mount *mount) {
    return mount->kind->changed && mount->kind->changed((tocsin_mount *)mount);
}

bool tocsin_archive_changed(tocsin_mount *mount) {
    if (mount->archive->mount)
        return tocsin_mount_changed(mount->archive->mount);
    tocsin_host_status status;
    tocsin_failure failure;
    return tocsin_host_stat(mount->name, &status, &failure) != TOCSIN_OK || status.identity != mount->archive_identity;
}

const char *tocsin_file_describe(const tocsin_file *file, char *text, size_t text_bytes) {
    const char *name = file->mount->name;
    const bool joined = !name[0] || tocsin_host_is_separator(name[strlen(name) - 1]);
    snprintf(text, text_bytes, "%s%s%s", name, joined ? "" : "/", file->path);
    return text;
}
