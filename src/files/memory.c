/* Files that the game hands over as bytes. */
#include "base/random.h"
#include "files/mount.h"

#include <string.h>

typedef struct memory_entry {
    const uint8_t *data;
    size_t bytes;
} memory_entry;

static uint64_t hash_content(const uint8_t *data, size_t bytes) {
    uint64_t hash = bytes, word = 0;
    size_t at = 0;
    for (; bytes - at >= sizeof word; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    memcpy(&word, data + at, bytes - at);
    return tocsin_hash_pair(hash, word);
}

static int64_t read_memory(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    memcpy(data, (const uint8_t *)reader->state + offset, bytes);
    return (int64_t)bytes;
}

static tocsin_result open_memory(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    (void)failure;
    const memory_entry *entry = file->entry;
    reader->state = entry->data;
    reader->bytes = entry->bytes;
    reader->read = read_memory;
    reader->in_memory = true;
    return TOCSIN_OK;
}

tocsin_result tocsin_mount_memory(const tocsin_context *context, const tocsin_source_desc *source, tocsin_mount **mount,
                                  tocsin_failure *failure) {
    static const tocsin_mount_kind kind = {.open = open_memory, .supply = TOCSIN_SUPPLY_MEMORY};
    *mount = tocsin_mount_create(context, &kind, sizeof **mount, source->path ? source->path : "");
    if (!*mount)
        return tocsin_failure_memory(failure);
    tocsin_result result = TOCSIN_OK;
    for (size_t i = 0; i < source->file_count && result == TOCSIN_OK; i++) {
        const tocsin_memory_file *file = &source->files[i];
        if (!file->path || (file->bytes && !file->data))
            return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "file %llu has no path or no data",
                                      (unsigned long long)i);
        memory_entry *entry = tocsin_arena_allocate(&(*mount)->arena, 1, sizeof *entry);
        const uint8_t *data = tocsin_arena_copy(&(*mount)->arena, file->data, file->bytes, 1);
        if (!entry || !data)
            return tocsin_failure_memory(failure);
        *entry = (memory_entry){data, file->bytes};
        const uint64_t name = hash_content((const uint8_t *)file->path, strlen(file->path));
        result = tocsin_mount_add(*mount, file->path, tocsin_hash_pair(name, hash_content(data, file->bytes)), entry,
                                  failure);
    }
    return result;
}
