#include "scene/keeping.h"

#include "files/supplied.h"

/* One that cannot be read is left as it is, and so fails in the replay as it did in the game. */
static void copy_file(tocsin_pack_writer *pack, uint32_t part, const tocsin_file *file) {
    char *data = NULL;
    size_t bytes = 0;
    tocsin_failure failure = {0};
    if (pack->failure.result != TOCSIN_OK)
        return;
    if (tocsin_file_read(pack->context, file, TOCSIN_MAX_PACK_BYTES, &data, &bytes, &failure) == TOCSIN_OK)
        tocsin_pack_write(pack, part, file->path, data, bytes);
    else if (failure.result == TOCSIN_ERROR_LIMIT || failure.result == TOCSIN_ERROR_MEMORY)
        tocsin_pack_fail(pack, &failure);
    tocsin_free(pack->context, data);
}

static void copy_used(tocsin_pack_writer *pack, tocsin_kept_source *source) {
    if (tocsin_mount_is_out_of_reach(source->mount))
        return;
    for (tocsin_file_use use; tocsin_mount_get_use(source->mount, source->use_count, &use); source->use_count++) {
        if (use.is_opened)
            copy_file(pack, source->part, use.file);
        else
            tocsin_pack_write(pack, source->part, use.file->path, NULL, 0);
    }
}

uint32_t tocsin_keeping_add(tocsin_kept_sources *sources, tocsin_pack_writer *pack, tocsin_mount *mount) {
    const uint32_t part = tocsin_pack_begin_part(pack);
    const bool is_in_memory = tocsin_mount_supply(mount) == TOCSIN_SUPPLY_MEMORY;
    size_t count = 0;
    for (const tocsin_file *file = tocsin_mount_list(mount, "", &count); count; count--, file++) {
        if (is_in_memory)
            copy_file(pack, part, file);
        else
            tocsin_pack_write(pack, part, file->path, NULL, 0);
    }
    if (!is_in_memory &&
        !TOCSIN_PUSH(pack->context, *sources, (tocsin_kept_source){.mount = tocsin_mount_retain(mount), .part = part}))
        tocsin_pack_fail(pack, &(tocsin_failure){TOCSIN_ERROR_MEMORY, "out of memory"});
    return part;
}

void tocsin_keeping_remove(tocsin_kept_sources *sources, const tocsin_mount *mount) {
    for (size_t i = 0; i < sources->count; i++)
        sources->items[i].is_unloaded |= sources->items[i].mount == mount;
}

void tocsin_keeping_update(tocsin_kept_sources *sources, tocsin_pack_writer *pack) {
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        copy_used(pack, &sources->items[i]);
        if (sources->items[i].is_unloaded)
            tocsin_mount_release(sources->items[i].mount);
        else
            sources->items[kept++] = sources->items[i];
    }
    sources->count = kept;
}

void tocsin_keeping_finish(tocsin_kept_sources *sources, tocsin_pack_writer *pack) {
    for (size_t i = 0; i < sources->count; i++)
        sources->items[i].is_unloaded = true;
    tocsin_keeping_update(sources, pack);
    TOCSIN_ARRAY_FREE(pack->context, *sources);
}
