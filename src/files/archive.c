/* What all kinds of archive share: telling one and mounting it. */
#include "base/text.h"
#include "files/mount.h"

#include <string.h>

enum {
    MOST_NESTING = 4
};

const tocsin_archive_format *tocsin_archive_recognise(tocsin_reader *reader, const char *path) {
    static const tocsin_archive_format *const formats[] = {&tocsin_zip_format, &tocsin_drs_format};
    uint8_t head[TOCSIN_ARCHIVE_HEAD_BYTES] = {0};
    tocsin_reader_read(reader, 0, head, sizeof head);
    for (size_t i = 0; i < TOCSIN_COUNT(formats); i++)
        if (formats[i]->recognise(path, head))
            return formats[i];
    return NULL;
}

tocsin_result tocsin_archive_test(const tocsin_context *context, const char *path, tocsin_failure *failure) {
    static const char *const extensions[] = {".zip", ".pk3", ".pk4", ".drs"};
    bool is_named_so = false;
    for (size_t i = 0; i < TOCSIN_COUNT(extensions); i++)
        is_named_so |= tocsin_name_ends(path, extensions[i]);
    tocsin_reader *reader = NULL;
    if (is_named_so && tocsin_reader_open_path(context, path, &reader, failure) == TOCSIN_ERROR_MEMORY)
        return TOCSIN_ERROR_MEMORY;
    const bool is_archive = reader && tocsin_archive_recognise(reader, "");
    tocsin_reader_close(reader);
    return is_archive ? TOCSIN_OK : tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not an archive");
}

/* An archive that stays open plays on even if its file is replaced, so only those that must close between uses do. */
static tocsin_result note_host_path(tocsin_mount *mount, const char *path, tocsin_failure *failure) {
    char real[TOCSIN_PATH_BYTES]; /* the game may change its working folder */
    if (tocsin_host_real_path(path, real, failure) == TOCSIN_OK)
        path = real;
    mount->archive_host_path = tocsin_arena_text(&mount->arena, path, strlen(path));
    mount->closes_between_uses = tocsin_host_has_many_open(mount->archive->host.file);
    if (mount->closes_between_uses)
        tocsin_reader_detach_host(mount->archive);
    return mount->archive_host_path ? TOCSIN_OK : tocsin_failure_memory(failure);
}

tocsin_result tocsin_archive_mount(const tocsin_context *context, const tocsin_archive_desc *desc, tocsin_mount **mount,
                                   tocsin_failure *failure) {
    tocsin_reader *reader = desc->reader;
    *mount = tocsin_mount_create(context, &desc->format->kind, desc->format->mount_bytes, desc->name);
    if (!*mount) {
        tocsin_reader_close(reader);
        return tocsin_failure_memory(failure);
    }
    reader->host.is_archive = true;
    (*mount)->archive = reader;
    (*mount)->close_archive = tocsin_reader_close;
    (*mount)->archive_identity = desc->identity;
    (*mount)->nesting = reader->mount ? reader->mount->nesting + 1 : 1;
    if ((*mount)->nesting > MOST_NESTING)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "archives are nested more than %d deep", MOST_NESTING);
    (*mount)->index_stage = desc->stage;
    const tocsin_result result = desc->format->read_index(*mount, failure);
    (*mount)->index_stage = (tocsin_stage){0};
    return result == TOCSIN_OK && desc->host_path ? note_host_path(*mount, desc->host_path, failure) : result;
}
