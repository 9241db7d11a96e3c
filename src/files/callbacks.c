/* The game's own file system. No callback is called under the mount's lock. */
#include "base/random.h"
#include "base/text.h"
#include "files/extensions.h"
#include "files/mount.h"

#include <stdio.h>
#include <string.h>

enum {
    /* A game may make up any number of names, so past this many the ones that it lacks are forgotten. */
    MOST_MISSING = 1 << 18
};

typedef struct game_entry {
    tocsin_file file; /* of an unlisted mount */
    const char *as_given;
    bool is_presumed, is_opened;
} game_entry;

/* An open file. One that another thread closes waits for the game's. */
typedef struct game_handle {
    struct game_handle *next;
    void *file;
} game_handle;

typedef struct callback_mount {
    tocsin_mount base;
    tocsin_file_callbacks callbacks;
    uint64_t seed;
    TOCSIN_ATOMIC(uintptr_t) game_thread;

    /* Under the lock, as are the arena and each entry's `is_opened`. */
    tocsin_map found, presumed; /* of entries, by path */
    tocsin_map stems;           /* of both, by the hash of the path without its audio extension */
    tocsin_map missing;         /* by the hash of the very spelling, since the game may mind the case */
    TOCSIN_ARRAY(tocsin_file_use) uses;
    game_handle *unclosed;
} callback_mount;

static callback_mount *own(const tocsin_mount *mount) {
    return (callback_mount *)mount;
}

static bool is_of_callbacks(const tocsin_mount *mount) {
    return mount->kind->supply >= TOCSIN_SUPPLY_LISTED;
}

/* ---- The game's thread ---- */

bool tocsin_mount_is_bound(const tocsin_mount *mount) {
    return is_of_callbacks(mount) && own(mount)->callbacks.game_thread_only;
}

bool tocsin_mount_is_out_of_reach(const tocsin_mount *mount) {
    return tocsin_mount_is_bound(mount) && TOCSIN_LOAD(&own(mount)->game_thread) != tocsin_thread_id();
}

const tocsin_mount *tocsin_file_root(const tocsin_file *file) {
    const tocsin_mount *mount = tocsin_file_origin(file)->mount;
    while (mount->archive && mount->archive->mount)
        mount = mount->archive->mount;
    return mount;
}

static void close_handles(const callback_mount *mount, game_handle *handle) {
    for (game_handle *next; handle; handle = next) {
        next = handle->next;
        mount->callbacks.close(mount->callbacks.user, handle->file);
        tocsin_free(&mount->base.context, handle);
    }
}

void tocsin_mount_attend(tocsin_mount *mount) {
    TOCSIN_STORE(&own(mount)->game_thread, tocsin_thread_id());
    tocsin_mutex_lock(&mount->lock);
    game_handle *unclosed = own(mount)->unclosed;
    own(mount)->unclosed = NULL;
    tocsin_mutex_unlock(&mount->lock);
    close_handles(own(mount), unclosed);
}

static tocsin_result fail_out_of_reach(tocsin_failure *failure) {
    return tocsin_failure_set(failure, TOCSIN_ERROR_IO,
                              "its callbacks are game_thread_only, and this is not the game's thread");
}

/* ---- Reading ---- */

static int64_t read_file(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    if (tocsin_mount_is_out_of_reach(reader->mount)) {
        fail_out_of_reach(&reader->failure);
        return -1;
    }
    const tocsin_file_callbacks *callbacks = &own(reader->mount)->callbacks;
    const game_handle *handle = reader->state;
    const int64_t got = callbacks->read(callbacks->user, handle->file, offset, data, bytes);
    if (got >= 0 && (uint64_t)got <= bytes)
        return got;
    tocsin_failure_set(&reader->failure, TOCSIN_ERROR_IO, "the game's read callback failed at byte %llu",
                       (unsigned long long)offset);
    return -1;
}

static void close_file(tocsin_reader *reader) {
    callback_mount *mount = own(reader->mount);
    game_handle *handle = (game_handle *)reader->state;
    if (!tocsin_mount_is_out_of_reach(reader->mount)) {
        close_handles(mount, handle);
        return;
    }
    tocsin_mutex_lock(&mount->base.lock);
    handle->next = mount->unclosed;
    mount->unclosed = handle;
    tocsin_mutex_unlock(&mount->base.lock);
}

/* The path under the audio extension of that index. False past the last. */
static bool respell(const char *path, size_t index, char other[TOCSIN_PATH_BYTES + 8]) {
    const char *extension = tocsin_audio_extension_at(index);
    if (extension)
        snprintf(other, TOCSIN_PATH_BYTES + 8, "%.*s%s", (int)tocsin_audio_stem_length(path), path, extension);
    return extension != NULL;
}

static void *open_entry(const callback_mount *mount, const game_entry *entry, uint64_t *bytes) {
    const tocsin_file_callbacks *callbacks = &mount->callbacks;
    void *file = callbacks->open(callbacks->user, entry->as_given, bytes);
    char other[TOCSIN_PATH_BYTES + 8];
    for (size_t i = 0; !file && entry->is_presumed && respell(entry->as_given, i, other); i++)
        file = callbacks->open(callbacks->user, other, bytes);
    return file;
}

static bool note_opened(callback_mount *mount, const tocsin_file *file) {
    game_entry *entry = (game_entry *)file->entry;
    tocsin_mutex_lock(&mount->base.lock);
    const bool is_noted = entry->is_opened =
        entry->is_opened || TOCSIN_PUSH(&mount->base.context, mount->uses, (tocsin_file_use){file, true});
    tocsin_mutex_unlock(&mount->base.lock);
    return is_noted;
}

static tocsin_result open_file(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    if (tocsin_mount_is_out_of_reach(file->mount))
        return fail_out_of_reach(failure);
    game_handle *handle = tocsin_allocate(&reader->context, 1, sizeof *handle);
    if (!handle)
        return tocsin_failure_memory(failure);
    const game_entry *entry = file->entry;
    if (!(handle->file = open_entry(own(file->mount), entry, &reader->bytes))) {
        tocsin_free(&reader->context, handle);
        return entry->is_presumed ? tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "the game has no such file")
                                  : tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the game's open callback failed");
    }
    reader->state = handle;
    reader->read = read_file;
    reader->close = close_file;
    return note_opened(own(file->mount), file) ? TOCSIN_OK : tocsin_failure_memory(failure);
}

bool tocsin_mount_get_use(const tocsin_mount *mount, size_t index, tocsin_file_use *use) {
    if (!is_of_callbacks(mount))
        return false;
    tocsin_mutex_lock(&own(mount)->base.lock);
    const bool is_there = index < own(mount)->uses.count;
    if (is_there)
        *use = own(mount)->uses.items[index];
    tocsin_mutex_unlock(&own(mount)->base.lock);
    return is_there;
}

/* ---- With no list ---- */

static bool copy_tidy(const char *path, char tidy[TOCSIN_PATH_BYTES]) {
    return snprintf(tidy, TOCSIN_PATH_BYTES, "%s", path) < TOCSIN_PATH_BYTES && tocsin_mount_tidy_path(tidy);
}

/* Under the lock. NULL with no memory, or past the limit. */
static const tocsin_file *enter(callback_mount *mount, tocsin_map *map, const char *path) {
    const game_entry *known = tocsin_map_get(map, path);
    if (known || map->count >= TOCSIN_MOST_MOUNT_FILES)
        return known ? &known->file : NULL;
    tocsin_mount *base = &mount->base;
    game_entry *entry = tocsin_arena_allocate(&base->arena, 1, sizeof *entry);
    const char *copy = tocsin_arena_text(&base->arena, path, strlen(path));
    if (!entry || !copy || !TOCSIN_RESERVE(&base->context, mount->uses, mount->uses.count + 1) ||
        !tocsin_map_put_id(&base->context, &mount->stems, tocsin_name_hash(path, tocsin_audio_stem_length(path)),
                           mount) ||
        !tocsin_map_put(&base->context, map, copy, entry))
        return NULL;
    const uint64_t identity = tocsin_hash_pair(mount->seed, tocsin_name_hash(path, strlen(path)));
    *entry = (game_entry){{copy, base, identity, entry}, copy, .is_presumed = map == &mount->presumed};
    mount->uses.items[mount->uses.count++] = (tocsin_file_use){&entry->file, false};
    return &entry->file;
}

bool tocsin_mount_has_met(const tocsin_mount *mount, const char *stem) {
    tocsin_mutex_lock(&own(mount)->base.lock);
    const bool is_met = tocsin_map_get_id(&own(mount)->stems, tocsin_name_hash(stem, strlen(stem)));
    tocsin_mutex_unlock(&own(mount)->base.lock);
    return is_met;
}

static bool is_missing(const callback_mount *mount, const char *path) {
    return tocsin_map_get_id(&mount->missing, tocsin_hash_spelling(path));
}

/* A file that was presumed stays the same one, under whatever extension it turns out to be, since it may be playing. */
static const tocsin_file *ask_game(callback_mount *mount, const char *path, const game_entry *presumed) {
    uint64_t bytes = 0;
    void *opened = open_entry(mount, presumed ? presumed : &(game_entry){.as_given = path}, &bytes);
    if (opened)
        mount->callbacks.close(mount->callbacks.user, opened);
    tocsin_mutex_lock(&mount->base.lock);
    if (opened && presumed)
        tocsin_map_put(&mount->base.context, &mount->found, presumed->file.path, presumed);
    const tocsin_file *file = opened ? enter(mount, &mount->found, path) : NULL;
    if (mount->missing.count >= MOST_MISSING)
        tocsin_map_free(&mount->base.context, &mount->missing);
    if (!opened)
        tocsin_map_put_id(&mount->base.context, &mount->missing, tocsin_hash_spelling(path), mount);
    tocsin_mutex_unlock(&mount->base.lock);
    return file;
}

static const tocsin_file *find(tocsin_mount *base, const char *path) {
    callback_mount *mount = own(base);
    char tidy[TOCSIN_PATH_BYTES];
    if (!copy_tidy(path, tidy))
        return NULL;
    tocsin_mutex_lock(&base->lock);
    const game_entry *entry = tocsin_map_get(&mount->found, tidy), *presumed = tocsin_map_get(&mount->presumed, tidy);
    const bool is_known = entry || is_missing(mount, tidy);
    tocsin_mutex_unlock(&base->lock);
    if (is_known || tocsin_mount_is_out_of_reach(base))
        return entry ? &entry->file : NULL;
    return ask_game(mount, tidy, presumed);
}

const tocsin_file *tocsin_mount_presume(const tocsin_mount *mount, const char *path) {
    callback_mount *game = own(mount);
    char tidy[TOCSIN_PATH_BYTES], other[TOCSIN_PATH_BYTES + 8];
    if (!mount->kind->find || !tocsin_mount_is_out_of_reach(mount) || !copy_tidy(path, tidy))
        return NULL;
    tocsin_mutex_lock(&game->base.lock);
    bool may_exist = false;
    for (size_t i = 0; !may_exist && respell(tidy, i, other); i++)
        may_exist = !is_missing(game, other) && !tocsin_map_get(&game->found, other);
    const tocsin_file *file = may_exist ? enter(game, &game->presumed, tidy) : NULL;
    tocsin_mutex_unlock(&game->base.lock);
    return file;
}

/* Definitions are found by listing, so those of the usual names are listed. */
static tocsin_result list_definitions(tocsin_mount *mount, tocsin_failure *failure) {
    static const char *const paths[] = {"audio.xml", "audio_class.xml", "audio_group.xml"};
    for (size_t i = 0; i < TOCSIN_COUNT(paths); i++) {
        const tocsin_file *file = find(mount, paths[i]);
        if (file && !TOCSIN_PUSH(&mount->context, mount->files, *file))
            return tocsin_failure_memory(failure);
    }
    return TOCSIN_OK;
}

/* ---- With a list ---- */

typedef struct callback_listing {
    tocsin_mount *mount;
    tocsin_random identities;
    tocsin_result result;
    tocsin_failure *failure;
} callback_listing;

static void add(void *user, const char *path) {
    callback_listing *listing = user;
    if (listing->result != TOCSIN_OK || !path)
        return;
    game_entry *entry = tocsin_arena_allocate(&listing->mount->arena, 1, sizeof *entry);
    if (entry)
        entry->as_given = tocsin_arena_text(&listing->mount->arena, path, strlen(path));
    /* A game may list its files from a root of "/". */
    const char *relative = path + strspn(path, "/\\");
    listing->result = entry && entry->as_given
                          ? tocsin_mount_add(listing->mount, relative, tocsin_random_next(&listing->identities), entry,
                                             listing->failure)
                          : tocsin_failure_memory(listing->failure);
}

static tocsin_result list_all(callback_mount *mount, tocsin_failure *failure) {
    callback_listing listing = {&mount->base, {mount->seed}, TOCSIN_OK, failure};
    if (!mount->callbacks.list(mount->callbacks.user, add, &listing))
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the game's list callback failed");
    return listing.result;
}

/* ---- The mount ---- */

static void destroy(tocsin_mount *base) {
    callback_mount *mount = own(base);
    close_handles(mount, mount->unclosed);
    tocsin_map_free(&base->context, &mount->found);
    tocsin_map_free(&base->context, &mount->presumed);
    tocsin_map_free(&base->context, &mount->stems);
    tocsin_map_free(&base->context, &mount->missing);
    TOCSIN_ARRAY_FREE(&base->context, mount->uses);
    if (mount->callbacks.release)
        mount->callbacks.release(mount->callbacks.user);
}

tocsin_result tocsin_mount_callbacks(const tocsin_context *context, const tocsin_source_desc *source,
                                     tocsin_mount **mount, tocsin_failure *failure) {
    static const tocsin_mount_kind listed = {.open = open_file, .destroy = destroy, .supply = TOCSIN_SUPPLY_LISTED};
    static const tocsin_mount_kind unlisted = {
        .open = open_file, .find = find, .destroy = destroy, .supply = TOCSIN_SUPPLY_UNLISTED};
    const tocsin_file_callbacks callbacks = *source->callbacks;
    if (!callbacks.open || !callbacks.read || !callbacks.close)
        return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "file callbacks need open, read and close");
    *mount = tocsin_mount_create(context, callbacks.list ? &listed : &unlisted, sizeof(callback_mount),
                                 source->path ? source->path : "");
    if (!*mount) {
        if (callbacks.release)
            callbacks.release(callbacks.user);
        return tocsin_failure_memory(failure);
    }
    callback_mount *made = own(*mount);
    made->callbacks = callbacks;
    TOCSIN_STORE(&made->game_thread, tocsin_thread_id());
    /* Nothing tells whether the game's files have changed, so no two mounts share an identity. */
    made->seed = tocsin_hash_pair((uintptr_t)made, (uint64_t)(tocsin_wall_seconds() * 1e9));
    return callbacks.list ? list_all(made, failure) : list_definitions(*mount, failure);
}
