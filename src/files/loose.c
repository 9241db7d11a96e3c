#include "files/loose.h"

#include "files/mount.h"

#include <string.h>

typedef struct loose_mount {
    tocsin_mount base;
    tocsin_file file;
    tocsin_loose_desc desc;
    char copies[]; /* of the head and the path */
} loose_mount;

static int64_t read_loose(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    const tocsin_loose_desc *desc = reader->state;
    if (offset < desc->head_bytes) {
        bytes = TOCSIN_MIN(bytes, desc->head_bytes - (size_t)offset);
        memcpy(data, (const uint8_t *)desc->head + offset, bytes);
    } else {
        memcpy(data, (const uint8_t *)desc->data + (offset - desc->head_bytes), bytes);
    }
    return (int64_t)bytes;
}

static tocsin_result open_loose(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    (void)failure;
    const tocsin_loose_desc *desc = file->entry;
    reader->state = desc;
    reader->bytes = (uint64_t)desc->head_bytes + desc->bytes;
    reader->read = read_loose;
    reader->in_memory = true;
    return TOCSIN_OK;
}

static void destroy(tocsin_mount *mount) {
    const tocsin_loose_desc *desc = &((loose_mount *)mount)->desc;
    if (desc->release)
        desc->release(desc->user);
    else
        tocsin_free(&mount->context, desc->data);
}

const tocsin_file *tocsin_loose_create(const tocsin_context *context, const tocsin_loose_desc *desc) {
    static const tocsin_mount_kind kind = {.open = open_loose, .destroy = destroy};
    const size_t path_bytes = strlen(desc->path) + 1;
    loose_mount *mount = (loose_mount *)tocsin_mount_create(
        context, &kind, sizeof *mount + desc->head_bytes + path_bytes, desc->mount_name ? desc->mount_name : "");
    if (!mount)
        return NULL;
    mount->desc = *desc;
    if (desc->head_bytes)
        mount->desc.head = memcpy(mount->copies, desc->head, desc->head_bytes);
    const char *path = memcpy(mount->copies + desc->head_bytes, desc->path, path_bytes);
    mount->file = (tocsin_file){path, &mount->base, desc->identity, &mount->desc};
    return &mount->file;
}

void tocsin_loose_abandon(const tocsin_file *file) {
    tocsin_loose_desc *desc = &((loose_mount *)file->mount)->desc;
    if (desc->release)
        *desc = (tocsin_loose_desc){0};
    tocsin_mount_release(file->mount);
}
