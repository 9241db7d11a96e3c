/* A folder of the host. One that was named as a source is listed whole, at once. One that merely holds the source may
 * be a home folder, so it is listed a prefix at a time. */
#include "files/folder.h"

#include "base/map.h"
#include "base/random.h"
#include "base/text.h"
#include "files/mount.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_DEPTH = 64,
    MOST_UNASKED_NAMES = 20000, /* in the subfolders under one prefix of a folder that merely holds the source */
};

/* A file's `entry`. */
typedef struct folder_entry {
    uint64_t bytes;
    TOCSIN_ATOMIC(bool) is_used;
} folder_entry;

typedef struct folder_listing {
    const char *prefix;
    const tocsin_file *files;
    size_t count;
    uint64_t fingerprint;
    struct folder_listing *next;
} folder_listing;

/* The sorted names in each folder that has been read, so that many prefixes cost one reading. Only `path` is set. */
typedef struct name_cache {
    tocsin_arena arena;
    tocsin_map folders; /* a folder's node to a folder_listing */
} name_cache;

typedef struct folder_mount {
    tocsin_mount base;
    const char *root; /* real, and ends with a slash */
    uint64_t root_node;
    bool follows_links, holds_back;
    tocsin_file only; /* no path if the whole folder is the source */
    folder_entry only_entry;
    uint64_t fingerprint; /* of the whole folder */
    /* Under the lock. A listing never changes once it is in the chain. */
    name_cache names;
    tocsin_map by_prefix;
    folder_listing *listings;
} folder_mount;

typedef struct folder_walk {
    folder_mount *folder;
    name_cache *names;
    const char *prefix;
    tocsin_file_array *found;       /* NULL to take only the fingerprint */
    const tocsin_context *reporter; /* NULL to leave files out in silence */
    tocsin_stage stage;
    size_t root_length, names_left;
    uint64_t fingerprint;
    tocsin_failure failure;
    uint64_t ancestors[MOST_DEPTH];
    char path[TOCSIN_PATH_BYTES];
} folder_walk;

typedef struct name_reading {
    tocsin_arena *arena;
    tocsin_file_array names;
    bool failed;
} name_reading;

static void free_names(name_cache *names) {
    tocsin_map_free(&names->arena.context, &names->folders);
    tocsin_arena_free(&names->arena);
}

/* Fails with TOCSIN_ERROR_DATA if `path` leads where the source may not. A link to an archive may lead anywhere, since
 * that is how Linux distributions install games. */
static tocsin_result resolve(const folder_mount *folder, const char *path, char real[TOCSIN_PATH_BYTES],
                             tocsin_failure *failure) {
    tocsin_result result = tocsin_host_real_path(path, real, failure);
    const size_t length = strlen(folder->root) - 1;
    if (result != TOCSIN_OK || folder->follows_links ||
        (strncmp(real, folder->root, length) == 0 && (!real[length] || real[length] == '/')))
        return result;
    result = tocsin_archive_test(&folder->base.context, path, failure);
    return result == TOCSIN_ERROR_DATA ? tocsin_failure_set(failure, result, TOCSIN_LINK_REFUSAL) : result;
}

static void leave_out(const folder_walk *walk, const char *cause) {
    if (!walk->reporter)
        return;
    const tocsin_file file = {.path = walk->path + walk->root_length, .mount = &walk->folder->base};
    char name[TOCSIN_PATH_BYTES];
    tocsin_report(walk->reporter, TOCSIN_SEVERITY_WARNING,
                  TOCSIN_IN_FILE(tocsin_file_describe(&file, name, sizeof name)), "left out: %s", cause);
}

static bool add_name(void *user, const char *name) {
    name_reading *reading = user;
    if (name[0] == '.')
        return true;
    const tocsin_file file = {.path = tocsin_arena_text(reading->arena, name, strlen(name))};
    reading->failed = !file.path || !TOCSIN_PUSH(&reading->arena->context, reading->names, file);
    return !reading->failed && reading->names.count <= TOCSIN_MOST_MOUNT_FILES;
}

static const folder_listing *names_in(folder_walk *walk, uint64_t node, bool is_root) {
    tocsin_arena *arena = &walk->names->arena;
    folder_listing *listing = tocsin_map_get_id(&walk->names->folders, node);
    if (listing)
        return listing;
    name_reading reading = {.arena = arena};
    tocsin_failure failure;
    if (tocsin_host_list(walk->path, add_name, &reading, &failure) != TOCSIN_OK) {
        if (is_root)
            walk->failure = failure;
        else
            leave_out(walk, failure.message);
        return NULL;
    }
    tocsin_sort_files(reading.names.items, reading.names.count);
    listing = tocsin_arena_allocate(arena, 1, sizeof *listing);
    if (listing) {
        listing->files = tocsin_arena_copy(arena, reading.names.items, reading.names.count, sizeof(tocsin_file));
        listing->count = reading.names.count;
    }
    TOCSIN_ARRAY_FREE(&arena->context, reading.names);
    if (reading.failed || !listing || !listing->files ||
        !tocsin_map_put_id(&arena->context, &walk->names->folders, node, listing)) {
        tocsin_failure_memory(&walk->failure);
        return NULL;
    }
    return listing;
}

/* Adds the walk's path to `files`, which may be NULL, and to the fingerprint. */
static void add_file(folder_walk *walk, tocsin_file_array *files, uint64_t identity, uint64_t bytes) {
    tocsin_mount *mount = &walk->folder->base;
    const char *path = walk->path + walk->root_length;
    const size_t length = strlen(path);
    walk->fingerprint += tocsin_hash_pair(tocsin_name_hash(path, length), identity);
    if (!files)
        return;
    folder_entry *entry = tocsin_arena_allocate(&mount->arena, 1, sizeof *entry);
    if (entry)
        entry->bytes = bytes;
    const tocsin_file file = {tocsin_arena_text(&mount->arena, path, length), mount, identity, entry};
    if (!entry || !file.path || !TOCSIN_PUSH(&mount->context, *files, file))
        tocsin_failure_memory(&walk->failure);
}

/* Whether the walk's path is a file or folder of the source. */
static bool examine(folder_walk *walk, size_t depth, tocsin_host_status *status) {
    tocsin_failure failure;
    char real[TOCSIN_PATH_BYTES];
    if (tocsin_host_stat(walk->path, status, &failure) != TOCSIN_OK ||
        (status->is_link && resolve(walk->folder, walk->path, real, &failure) != TOCSIN_OK)) {
        if (failure.result == TOCSIN_ERROR_MEMORY)
            walk->failure = failure;
        else if (failure.result == TOCSIN_ERROR_DATA)
            add_file(walk, walk->reporter ? &walk->folder->base.refused_links : NULL, 0, 0);
        else
            leave_out(walk, failure.message);
        return false;
    }
    if (status->kind != TOCSIN_HOST_FOLDER)
        return status->kind == TOCSIN_HOST_FILE;
    for (size_t i = 0; i <= depth; i++)
        if (walk->ancestors[i] == status->node)
            return false;
    if (depth + 1 == MOST_DEPTH)
        leave_out(walk, "folders are nested too deep");
    return depth + 1 < MOST_DEPTH;
}

/* The walk's path is a folder, `length` long with its last slash. `rest` is what remains of the prefix, or NULL in a
 * folder below where that ends. Nothing tells how much a subfolder holds, so each name has an equal part of `stage`. */
static void walk_folder(folder_walk *walk, size_t length, size_t depth, const char *rest, tocsin_stage stage) {
    const folder_listing *listing = names_in(walk, walk->ancestors[depth], depth == 0);
    if (!listing)
        return;
    const bool unasked = !rest || !walk->folder->only.path;
    rest = rest ? rest : "";
    const size_t wanted = strcspn(rest, "/\\");
    if (length + wanted >= sizeof walk->path)
        return;
    memcpy(walk->path + length, rest, wanted);
    walk->path[length + wanted] = '\0';
    size_t count = listing->count;
    const tocsin_file *names = tocsin_narrow_files(listing->files, &count, walk->path + length);
    /* A folder's name must match whole, and those that do come first. */
    size_t whole = 0;
    while (rest[wanted] && whole < count && tocsin_name_equals(names[whole].path, walk->path + length))
        whole++;
    count = rest[wanted] ? whole : count;

    for (size_t i = 0; i < count && walk->failure.result == TOCSIN_OK; i++) {
        const tocsin_stage part = tocsin_stage_part(stage, (double)i / (double)count, (double)(i + 1) / (double)count);
        if (!tocsin_stage_reach(part, 0)) {
            tocsin_failure_set(&walk->failure, TOCSIN_ERROR_IO, "the load was cancelled");
            return;
        }
        const size_t name_length = strlen(names[i].path), end = length + name_length;
        if (end + 2 > sizeof walk->path)
            continue;
        if (unasked && !walk->names_left)
            return;
        walk->names_left -= unasked;
        memcpy(walk->path + length, names[i].path, name_length + 1);
        tocsin_host_status status;
        if (!examine(walk, depth, &status))
            continue;
        if (status.kind == TOCSIN_HOST_FILE && !rest[wanted]) {
            add_file(walk, walk->found, status.identity, status.bytes);
        } else if (status.kind == TOCSIN_HOST_FOLDER && walk->names_left) {
            memcpy(walk->path + end, "/", 2);
            walk->ancestors[depth + 1] = status.node;
            walk_folder(walk, end + 1, depth + 1, rest[wanted] ? rest + wanted + 1 : NULL, part);
        }
    }
}

static void run_walk(folder_walk *walk) {
    const folder_mount *folder = walk->folder;
    walk->root_length = strlen(folder->root);
    walk->names_left = folder->only.path ? MOST_UNASKED_NAMES : TOCSIN_MOST_MOUNT_FILES;
    walk->ancestors[0] = folder->root_node;
    memcpy(walk->path, folder->root, walk->root_length + 1);
    walk_folder(walk, walk->root_length, 0, walk->prefix, walk->stage);
}

static const folder_listing *list_prefix(folder_mount *folder, const char *prefix) {
    tocsin_mount *mount = &folder->base;
    tocsin_file_array found = {0};
    folder_walk walk = {.folder = folder, .names = &folder->names, .prefix = prefix, .found = &found};
    run_walk(&walk);
    bool failed = walk.failure.result == TOCSIN_ERROR_MEMORY;
    /* The source itself is there even if it is hidden, a link to elsewhere, or in a folder that cannot be listed. */
    bool lacks_only = tocsin_name_starts(folder->only.path, prefix);
    for (size_t i = 0; i < found.count && lacks_only; i++)
        lacks_only = strcmp(found.items[i].path, folder->only.path) != 0;
    if (lacks_only && !TOCSIN_PUSH(&mount->context, found, folder->only))
        failed = true;
    tocsin_sort_files(found.items, found.count);
    const folder_listing made = {tocsin_arena_text(&mount->arena, prefix, strlen(prefix)),
                                 tocsin_arena_copy(&mount->arena, found.items, found.count, sizeof *found.items),
                                 found.count, walk.fingerprint, folder->listings};
    TOCSIN_ARRAY_FREE(&mount->context, found);
    folder_listing *listing = tocsin_arena_copy(&mount->arena, &made, 1, sizeof made);
    if (failed || !made.prefix || !made.files || !listing ||
        !tocsin_map_put(&mount->context, &folder->by_prefix, made.prefix, listing))
        return NULL;
    folder->listings = listing;
    return listing;
}

static const tocsin_file *list(tocsin_mount *mount, const char *prefix, size_t *count) {
    folder_mount *folder = (folder_mount *)mount;
    if (!folder->only.path)
        return mount->files.items;
    tocsin_mutex_lock(&mount->lock);
    /* A game's data may name thousands of files that are not here, and one empty listing can answer for many. */
    const char initial[] = {*prefix, '\0'};
    const folder_listing *names = tocsin_map_get_id(&folder->names.folders, folder->root_node);
    size_t alike = names ? names->count : 1;
    if (names && tocsin_is_ascii(*prefix))
        tocsin_narrow_files(names->files, &alike, initial);
    prefix = alike ? prefix : initial;
    const folder_listing *listing = tocsin_map_get(&folder->by_prefix, prefix);
    if (!listing)
        listing = list_prefix(folder, prefix);
    tocsin_mutex_unlock(&mount->lock);
    *count = listing ? listing->count : 0;
    return listing ? listing->files : NULL;
}

bool tocsin_folder_root_names(const tocsin_mount *mount, const tocsin_file **names, size_t *count) {
    folder_mount *folder = (folder_mount *)mount;
    folder_walk walk = {.folder = folder, .names = &folder->names};
    memcpy(walk.path, folder->root, strlen(folder->root) + 1);
    tocsin_mutex_lock(&folder->base.lock);
    const folder_listing *listing = names_in(&walk, folder->root_node, true);
    tocsin_mutex_unlock(&folder->base.lock);
    *names = listing ? listing->files : NULL;
    *count = listing ? listing->count : 0;
    return listing != NULL;
}

static bool prefix_changed(folder_mount *folder, name_cache *names, const char *prefix, uint64_t fingerprint) {
    folder_walk walk = {.folder = folder, .names = names, .prefix = prefix};
    run_walk(&walk);
    return walk.failure.result != TOCSIN_ERROR_MEMORY && walk.fingerprint != fingerprint;
}

static bool changed(tocsin_mount *mount) {
    folder_mount *folder = (folder_mount *)mount;
    if (folder->holds_back)
        return true;
    name_cache names = {.arena.context = mount->context};
    bool differs = false;
    if (folder->only.path) {
        char path[TOCSIN_PATH_BYTES];
        tocsin_host_status status;
        tocsin_failure failure;
        differs = !tocsin_file_host_path(&folder->only, path, sizeof path) ||
                  tocsin_host_stat(path, &status, &failure) != TOCSIN_OK || status.identity != folder->only.identity;
        tocsin_mutex_lock(&mount->lock);
        const folder_listing *listing = folder->listings;
        tocsin_mutex_unlock(&mount->lock);
        for (; listing && !differs; listing = listing->next)
            differs = prefix_changed(folder, &names, listing->prefix, listing->fingerprint);
    } else {
        differs = prefix_changed(folder, &names, "", folder->fingerprint);
    }
    free_names(&names);
    return differs;
}

bool tocsin_mount_is_folder(const tocsin_mount *mount) {
    return mount->kind->is_folder;
}

/* Both are in name order. */
static void compare_files(const tocsin_file *old, size_t old_count, const tocsin_file *now, size_t now_count,
                          tocsin_folder_visit *visit, void *user) {
    for (size_t o = 0, n = 0; o < old_count || n < now_count;) {
        const int order = o == old_count ? 1 : n == now_count ? -1 : tocsin_file_order(&old[o], &now[n]);
        if (order || old[o].identity != now[n].identity)
            visit(user, order <= 0 ? &old[o] : NULL, order >= 0 ? &now[n] : NULL);
        o += order <= 0;
        n += order >= 0;
    }
}

/* One in the place of a file has been visited as the loss of that. */
static void visit_new_links(const tocsin_mount *old, const tocsin_mount *now, tocsin_folder_visit *visit, void *user) {
    const tocsin_file_array *known = &old->refused_links;
    for (size_t n = 0, o = 0; n < now->refused_links.count; n++) {
        const tocsin_file *link = &now->refused_links.items[n];
        while (o < known->count && tocsin_file_order(&known->items[o], link) < 0)
            o++;
        if ((o == known->count || tocsin_file_order(&known->items[o], link)) &&
            !tocsin_map_get(&old->by_path, link->path))
            visit(user, NULL, link);
    }
}

bool tocsin_folder_compare(const tocsin_mount *old, const tocsin_mount *now, tocsin_folder_visit *visit, void *user) {
    folder_mount *old_folder = (folder_mount *)old;
    const folder_mount *now_folder = (const folder_mount *)now;
    if (!old->kind->is_folder || !now->kind->is_folder || !old_folder->only.path != !now_folder->only.path)
        return false;
    if (!old_folder->only.path) {
        compare_files(old->files.items, old->files.count, now->files.items, now->files.count, visit, user);
        visit_new_links(old, now, visit, user);
        return true;
    }
    compare_files(&old_folder->only, 1, &now_folder->only, 1, visit, user);
    tocsin_mutex_lock(&old_folder->base.lock);
    const folder_listing *listing = old_folder->listings;
    tocsin_mutex_unlock(&old_folder->base.lock);
    for (; listing; listing = listing->next) {
        size_t old_count = listing->count, now_count = 0;
        const tocsin_file *old_files = tocsin_narrow_files(listing->files, &old_count, listing->prefix);
        const tocsin_file *now_files = tocsin_mount_list(now, listing->prefix, &now_count);
        compare_files(old_files, old_count, now_files, now_count, visit, user);
    }
    return true;
}

uint64_t tocsin_folder_file_bytes(const tocsin_file *file) {
    return ((const folder_entry *)file->entry)->bytes;
}

bool tocsin_folder_file_is_used(const tocsin_file *file) {
    return TOCSIN_LOAD(&((folder_entry *)file->entry)->is_used);
}

void tocsin_folder_file_note_use(const tocsin_file *file) {
    TOCSIN_STORE(&((folder_entry *)file->entry)->is_used, true);
}

void tocsin_folder_file_hold_back(const tocsin_file *file, const tocsin_file *old) {
    ((folder_mount *)file->mount)->holds_back = true;
    ((folder_entry *)file->entry)->bytes = tocsin_folder_file_bytes(old);
    ((tocsin_file *)file)->identity = old->identity;
}

const char *tocsin_file_host_path(const tocsin_file *file, char *text, size_t text_bytes) {
    file = tocsin_file_origin(file);
    if (!file->mount->kind->is_folder)
        return NULL;
    const int length = snprintf(text, text_bytes, "%s%s", ((const folder_mount *)file->mount)->root, file->path);
    return length >= 0 && (size_t)length < text_bytes ? text : NULL;
}

uint64_t tocsin_file_stamp(const tocsin_file *file) {
    char path[TOCSIN_PATH_BYTES];
    tocsin_host_status status;
    const bool is_there = tocsin_file_host_path(file, path, sizeof path) &&
                          tocsin_host_stat(path, &status, &(tocsin_failure){0}) == TOCSIN_OK;
    return is_there ? status.identity : 0;
}

bool tocsin_mount_refuses(const tocsin_mount *mount, const char *path) {
    char host_path[TOCSIN_PATH_BYTES], real[TOCSIN_PATH_BYTES];
    const tocsin_file file = {.path = path, .mount = (tocsin_mount *)mount};
    return mount->kind->is_folder && !strstr(path, "..") && tocsin_file_host_path(&file, host_path, sizeof host_path) &&
           resolve((const folder_mount *)mount, host_path, real, &(tocsin_failure){0}) == TOCSIN_ERROR_DATA;
}

static tocsin_result open_file(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    const folder_mount *folder = (const folder_mount *)file->mount;
    tocsin_folder_file_note_use(file);
    char path[TOCSIN_PATH_BYTES], real[TOCSIN_PATH_BYTES];
    if (!tocsin_file_host_path(file, path, sizeof path))
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "its path is too long");
    tocsin_host_status status;
    if (file->path == folder->only.path ||
        (tocsin_host_stat(path, &status, failure) == TOCSIN_OK && status.identity == file->identity))
        return tocsin_reader_attach_host(reader, path, failure);
    /* It has changed since it was listed, and may have become a link. */
    const tocsin_result result = resolve(folder, path, real, failure);
    return result == TOCSIN_OK ? tocsin_reader_attach_host(reader, real, failure) : result;
}

static void destroy(tocsin_mount *mount) {
    folder_mount *folder = (folder_mount *)mount;
    free_names(&folder->names);
    tocsin_map_free(&mount->context, &folder->by_prefix);
}

static tocsin_result find_root(folder_mount *folder, tocsin_failure *failure) {
    const char *name = folder->base.name[0] ? folder->base.name : ".";
    char real[TOCSIN_PATH_BYTES];
    tocsin_host_status status;
    if (tocsin_host_real_path(name, real, failure) != TOCSIN_OK ||
        tocsin_host_stat(real, &status, failure) != TOCSIN_OK)
        return failure->result;
    size_t length = strlen(real);
    if (length + 2 > sizeof real)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "its path is too long");
    if (real[length - 1] != '/')
        real[length++] = '/';
    folder->root = tocsin_arena_text(&folder->base.arena, real, length);
    folder->root_node = status.node;
    return folder->root ? TOCSIN_OK : tocsin_failure_memory(failure);
}

static tocsin_result list_whole(folder_mount *folder, const tocsin_context *context, tocsin_stage stage,
                                tocsin_failure *failure) {
    folder_walk walk = {.folder = folder,
                        .names = &folder->names,
                        .prefix = "",
                        .found = &folder->base.files,
                        .reporter = context ? context : &folder->base.context,
                        .stage = stage};
    run_walk(&walk);
    tocsin_sort_files(folder->base.refused_links.items, folder->base.refused_links.count);
    free_names(&folder->names);
    folder->fingerprint = walk.fingerprint;
    if (!walk.names_left)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it holds more than %d files", TOCSIN_MOST_MOUNT_FILES);
    *failure = walk.failure;
    return failure->result;
}

tocsin_result tocsin_mount_folder(const tocsin_context *context, const tocsin_source_desc *source, tocsin_stage stage,
                                  tocsin_mount **mount, const tocsin_file **only, tocsin_failure *failure) {
    static const tocsin_mount_kind kind = {open_file, list, changed, destroy, .is_folder = true};
    const char *path = source->path;
    const size_t length = only ? tocsin_host_folder_length(path) : strlen(path);
    char name[TOCSIN_PATH_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)length, path);
    *mount = tocsin_mount_create(context, &kind, sizeof(folder_mount), name);
    if (!*mount)
        return tocsin_failure_memory(failure);
    folder_mount *folder = (folder_mount *)*mount;
    folder->names.arena.context = (*mount)->context;
    folder->follows_links = source->follow_links;
    if (find_root(folder, failure) != TOCSIN_OK)
        return failure->result;
    if (!only)
        return list_whole(folder, context, stage, failure);

    tocsin_host_status status;
    if (tocsin_host_stat(path, &status, failure) != TOCSIN_OK)
        return failure->result;
    const char *own_name = tocsin_arena_text(&(*mount)->arena, path + length, strlen(path + length));
    if (!own_name)
        return tocsin_failure_memory(failure);
    folder->only_entry.bytes = status.bytes;
    folder->only = (tocsin_file){own_name, *mount, status.identity, &folder->only_entry};
    tocsin_folder_file_note_use(&folder->only);
    *only = &folder->only;
    return TOCSIN_OK;
}
