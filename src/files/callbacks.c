/* The game's own file system. */
#include "base/random.h"
#include "files/mount.h"

#include <string.h>

typedef struct callback_mount {
    tocsin_mount base;
    tocsin_file_callbacks callbacks;
} callback_mount;

typedef struct callback_listing {
    tocsin_mount *mount;
    tocsin_random identities;
    tocsin_result result;
    tocsin_failure *failure;
} callback_listing;

static const tocsin_file_callbacks *callbacks_of(const tocsin_mount *mount) {
    return &((const callback_mount *)mount)->callbacks;
}

static int64_t read_file(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    const tocsin_file_callbacks *callbacks = callbacks_of(reader->mount);
    const int64_t got = callbacks->read(callbacks->user, (void *)reader->state, offset, data, bytes);
    if (got >= 0 && (uint64_t)got <= bytes)
        return got;
    tocsin_failure_set(&reader->failure, TOCSIN_ERROR_IO, "the game's read callback failed at byte %llu",
                       (unsigned long long)offset);
    return -1;
}

static void close_file(tocsin_reader *reader) {
    const tocsin_file_callbacks *callbacks = callbacks_of(reader->mount);
    callbacks->close(callbacks->user, (void *)reader->state);
}

static tocsin_result open_file(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    const tocsin_file_callbacks *callbacks = callbacks_of(file->mount);
    reader->state = callbacks->open(callbacks->user, file->entry, &reader->bytes);
    if (!reader->state)
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the game's open callback failed");
    reader->read = read_file;
    reader->close = close_file;
    return TOCSIN_OK;
}

static void destroy(tocsin_mount *mount) {
    const tocsin_file_callbacks *callbacks = callbacks_of(mount);
    if (callbacks->release)
        callbacks->release(callbacks->user);
}

static void add(void *user, const char *path) {
    callback_listing *listing = user;
    if (listing->result != TOCSIN_OK || !path)
        return;
    const char *as_given = tocsin_arena_text(&listing->mount->arena, path, strlen(path));
    /* A game may list its files from a root of "/". */
    const char *relative = path + strspn(path, "/\\");
    listing->result = as_given ? tocsin_mount_add(listing->mount, relative, tocsin_random_next(&listing->identities),
                                                  as_given, listing->failure)
                               : tocsin_failure_memory(listing->failure);
}

tocsin_result tocsin_mount_callbacks(const tocsin_context *context, const tocsin_source_desc *source,
                                     tocsin_mount **mount, tocsin_failure *failure) {
    static const tocsin_mount_kind kind = {.open = open_file, .destroy = destroy};
    tocsin_file_callbacks callbacks = {0};
    memcpy(&callbacks, source->callbacks, TOCSIN_MIN(source->callbacks->struct_bytes, sizeof callbacks));
    if (!callbacks.list || !callbacks.open || !callbacks.read || !callbacks.close)
        return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT,
                                  "file callbacks need struct_bytes, list, open, read and close");
    *mount = tocsin_mount_create(context, &kind, sizeof(callback_mount), source->path ? source->path : "");
    if (!*mount) {
        if (callbacks.release)
            callbacks.release(callbacks.user);
        return tocsin_failure_memory(failure);
    }
    ((callback_mount *)*mount)->callbacks = callbacks;
    /* Nothing tells whether the game's files have changed, so no two mounts share an identity. */
    const uint64_t seed = tocsin_hash_pair((uintptr_t)*mount, (uint64_t)(tocsin_wall_seconds() * 1e9));
    callback_listing listing = {*mount, {seed}, TOCSIN_OK, failure};
    if (!callbacks.list(callbacks.user, add, &listing))
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the game's list callback failed");
    return listing.result;
}
