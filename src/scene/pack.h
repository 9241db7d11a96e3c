/* The file beside a recording that keeps the sounds which the game supplied. It is only ever added to, so a game that
 * crashes leaves a good one. It has numbered "parts": each is one added sound, or the files of one source.
 *
 * After the line `tocsin sounds 1`, each file is a line `PART BYTES PATH`, and then its bytes. A file that was never
 * read has none, and a later one of the same path takes its place. One thread at a time writes a pack, and any may
 * read one. */
#ifndef TOCSIN_SCENE_PACK_H
#define TOCSIN_SCENE_PACK_H

#include "base/array.h"
#include "files/host.h"
#include "tocsin/source.h"

#define TOCSIN_PACK_EXTENSION ".sounds"
#define TOCSIN_MAX_PACK_BYTES ((size_t)1 << 30)

/* All zeroes, with `context` and `path` set, is one that has made no file yet. */
typedef struct tocsin_pack_writer {
    const tocsin_context *context;
    char path[TOCSIN_PATH_BYTES + sizeof TOCSIN_PACK_EXTENSION];
    bool is_open;
    tocsin_host_file file;
    TOCSIN_ARRAY(char) unwritten;
    size_t bytes; /* those too */
    uint32_t part_count;
    tocsin_failure failure; /* after which it keeps no more, as it has reported */
} tocsin_pack_writer;

/* Returns the number of a new part. */
uint32_t tocsin_pack_begin_part(tocsin_pack_writer *writer);
void tocsin_pack_write(tocsin_pack_writer *writer, uint32_t part, const char *path, const void *data, size_t bytes);
/* Gives up, with a warning. */
void tocsin_pack_fail(tocsin_pack_writer *writer, const tocsin_failure *failure);
void tocsin_pack_flush(tocsin_pack_writer *writer);
void tocsin_pack_close(tocsin_pack_writer *writer);

/* Read into memory, and counted. */
typedef struct tocsin_pack tocsin_pack;

/* Takes over `text`, which is a whole file with a NUL after it. */
tocsin_result tocsin_pack_read(const tocsin_context *context, char *text, size_t bytes, tocsin_pack **pack,
                               tocsin_failure *failure);
void tocsin_pack_release(tocsin_pack *pack);

/* The first file of a part, which lasts as long as the pack; or NULL. */
const tocsin_memory_file *tocsin_pack_first(const tocsin_pack *pack, uint32_t part);

/* Callbacks that give the files of a part, and hold the pack until their `release`. False with no memory. */
bool tocsin_pack_callbacks(tocsin_pack *pack, uint32_t part, bool is_listed, tocsin_file_callbacks *callbacks);

#endif
