#include "scene/pack.h"

#include "base/atomic.h"
#include "base/map.h"
#include "base/random.h"
#include "base/text.h"
#include "files/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "tocsin sounds 1\n"

enum {
    MOST_UNWRITTEN_BYTES = 1 << 16
};

/* ---- Writing ---- */

void tocsin_pack_fail(tocsin_pack_writer *writer, const tocsin_failure *failure) {
    if (writer->failure.result != TOCSIN_OK)
        return;
    writer->failure = *failure;
    tocsin_report(writer->context, TOCSIN_SEVERITY_WARNING, TOCSIN_IN_FILE(writer->path),
                  "the recording keeps no more of the game's sounds: %s", failure->message);
}

static void write_now(tocsin_pack_writer *writer, const void *data, size_t bytes) {
    tocsin_failure failure = {0};
    if (!bytes || writer->failure.result != TOCSIN_OK)
        return;
    if (!writer->is_open) {
        tocsin_host_remove(writer->path);
        writer->is_open = tocsin_host_create(writer->path, writer->path, &writer->file, &failure) == TOCSIN_OK;
    }
    if (!writer->is_open || tocsin_host_write(writer->file, data, bytes, &failure) != TOCSIN_OK)
        tocsin_pack_fail(writer, &failure);
}

void tocsin_pack_flush(tocsin_pack_writer *writer) {
    write_now(writer, writer->unwritten.items, writer->unwritten.count);
    writer->unwritten.count = 0;
}

static void put(tocsin_pack_writer *writer, const void *data, size_t bytes) {
    const size_t wanted = writer->unwritten.count + bytes;
    writer->bytes += bytes;
    if (wanted > MOST_UNWRITTEN_BYTES || !TOCSIN_RESERVE(writer->context, writer->unwritten, wanted)) {
        tocsin_pack_flush(writer);
        write_now(writer, data, bytes);
    } else if (bytes) {
        memcpy(writer->unwritten.items + writer->unwritten.count, data, bytes);
        writer->unwritten.count = wanted;
    }
}

uint32_t tocsin_pack_begin_part(tocsin_pack_writer *writer) {
    if (!writer->part_count)
        put(writer, FIRST_LINE, strlen(FIRST_LINE));
    return ++writer->part_count;
}

void tocsin_pack_write(tocsin_pack_writer *writer, uint32_t part, const char *path, const void *data, size_t bytes) {
    char numbers[48];
    const size_t numbers_length = (size_t)snprintf(numbers, sizeof numbers, "%lu %zu ", (unsigned long)part, bytes);
    const size_t path_length = strcspn(path, "\n");
    if ((uint64_t)bytes + numbers_length + path_length + 1 > TOCSIN_MAX_PACK_BYTES - writer->bytes) {
        tocsin_pack_flush(writer);
        tocsin_pack_fail(writer, &(tocsin_failure){TOCSIN_ERROR_LIMIT, "they are 1 GB at most"});
    }
    if (writer->failure.result != TOCSIN_OK)
        return;
    put(writer, numbers, numbers_length);
    put(writer, path, path_length);
    put(writer, "\n", 1);
    put(writer, data, bytes);
}

void tocsin_pack_close(tocsin_pack_writer *writer) {
    tocsin_pack_flush(writer);
    if (writer->is_open)
        tocsin_host_close(writer->file);
    TOCSIN_ARRAY_FREE(writer->context, writer->unwritten);
}

/* ---- Reading ---- */

typedef struct packed_file {
    tocsin_memory_file file;
    struct packed_file *next; /* of its part */
} packed_file;

struct tocsin_pack {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_arena arena;
    tocsin_map parts; /* to a file of each */
    /* By part and path. A listing may have two paths that differ only in case, and a game that has none may be asked
     * for either. */
    tocsin_map by_spelling, by_name;
    char *text;
};

static uint64_t spelling_key(uint64_t part, const char *path) {
    return tocsin_hash_pair(part, tocsin_hash_spelling(path));
}

static uint64_t name_key(uint64_t part, const char *path) {
    return tocsin_hash_pair(part, tocsin_name_hash(path, strlen(path)));
}

static bool enter(tocsin_pack *pack, uint64_t part, tocsin_memory_file file) {
    const tocsin_context *context = &pack->arena.context;
    packed_file *entry = tocsin_map_get_id(&pack->by_spelling, spelling_key(part, file.path));
    if (entry) {
        entry->file = file.bytes ? file : entry->file;
        return true;
    }
    entry =
        tocsin_arena_copy(&pack->arena, &(packed_file){file, tocsin_map_get_id(&pack->parts, part)}, 1, sizeof *entry);
    return entry && tocsin_map_put_id(context, &pack->parts, part, entry) &&
           tocsin_map_put_id(context, &pack->by_spelling, spelling_key(part, file.path), entry) &&
           tocsin_map_put_id(context, &pack->by_name, name_key(part, file.path), entry);
}

/* Reads digits and the blank after them. */
static bool read_whole_number(char **at, uint64_t *value) {
    if (**at < '0' || **at > '9')
        return false;
    *value = strtoull(*at, at, 10);
    return *(*at)++ == ' ';
}

/* A last file that is cut short is left out, since that is what a crash leaves. */
static tocsin_result read_index(tocsin_pack *pack, size_t bytes, tocsin_failure *failure) {
    if (strncmp(pack->text, FIRST_LINE, strlen(FIRST_LINE)) != 0)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not the sounds of a recording");
    const char *const end = pack->text + bytes;
    for (char *at = pack->text + strlen(FIRST_LINE), *line_end; (line_end = memchr(at, '\n', (size_t)(end - at)));) {
        uint64_t part = 0, file_bytes = 0;
        *line_end = '\0';
        const size_t offset = (size_t)(at - pack->text);
        if (!read_whole_number(&at, &part) || !read_whole_number(&at, &file_bytes))
            return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is damaged at byte %zu", offset);
        if (file_bytes >= (uint64_t)(end - line_end))
            break;
        if (!enter(pack, part, (tocsin_memory_file){at, line_end + 1, (size_t)file_bytes}))
            return tocsin_failure_memory(failure);
        at = line_end + 1 + file_bytes;
    }
    return TOCSIN_OK;
}

tocsin_result tocsin_pack_read(const tocsin_context *context, char *text, size_t bytes, tocsin_pack **pack,
                               tocsin_failure *failure) {
    *pack = tocsin_allocate(context, 1, sizeof **pack);
    if (!*pack) {
        tocsin_free(context, text);
        return tocsin_failure_memory(failure);
    }
    TOCSIN_STORE(&(*pack)->references, 1);
    (*pack)->arena.context = tocsin_context_copy(context);
    (*pack)->text = text;
    const tocsin_result result = read_index(*pack, bytes, failure);
    if (result != TOCSIN_OK) {
        tocsin_pack_release(*pack);
        *pack = NULL;
    }
    return result;
}

void tocsin_pack_release(tocsin_pack *pack) {
    if (!pack || TOCSIN_ADD(&pack->references, (size_t)-1) != 1)
        return;
    const tocsin_context context = pack->arena.context;
    tocsin_map_free(&context, &pack->parts);
    tocsin_map_free(&context, &pack->by_spelling);
    tocsin_map_free(&context, &pack->by_name);
    tocsin_free(&context, pack->text);
    tocsin_arena_free(&pack->arena);
    tocsin_free(&context, pack);
}

const tocsin_memory_file *tocsin_pack_first(const tocsin_pack *pack, uint32_t part) {
    const packed_file *entry = tocsin_map_get_id(&pack->parts, part);
    return entry ? &entry->file : NULL;
}

/* ---- A part as a source ---- */

typedef struct part_source {
    tocsin_pack *pack;
    uint32_t part;
} part_source;

static bool list_part(void *user, void (*add)(void *listing, const char *path), void *listing) {
    const part_source *source = user;
    for (const packed_file *entry = tocsin_map_get_id(&source->pack->parts, source->part); entry; entry = entry->next)
        add(listing, entry->file.path);
    return true;
}

static void *open_file(void *user, const char *path, uint64_t *bytes) {
    const part_source *source = user;
    packed_file *entry = tocsin_map_get_id(&source->pack->by_spelling, spelling_key(source->part, path));
    entry = entry ? entry : tocsin_map_get_id(&source->pack->by_name, name_key(source->part, path));
    *bytes = entry ? entry->file.bytes : 0;
    return entry;
}

static int64_t read_file(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    memcpy(data, (const char *)((const packed_file *)file)->file.data + offset, bytes);
    return (int64_t)bytes;
}

static void close_file(void *user, void *file) {
    (void)user;
    (void)file;
}

static void release_part(void *user) {
    tocsin_pack *pack = ((part_source *)user)->pack;
    tocsin_free(&pack->arena.context, user);
    tocsin_pack_release(pack);
}

bool tocsin_pack_callbacks(tocsin_pack *pack, uint32_t part, bool is_listed, tocsin_file_callbacks *callbacks) {
    part_source *source = tocsin_allocate(&pack->arena.context, 1, sizeof *source);
    if (!source)
        return false;
    *source = (part_source){pack, part};
    TOCSIN_ADD(&pack->references, 1);
    *callbacks = (tocsin_file_callbacks){.struct_bytes = sizeof *callbacks,
                                         .user = source,
                                         .list = is_listed ? list_part : NULL,
                                         .open = open_file,
                                         .read = read_file,
                                         .close = close_file,
                                         .release = release_part};
    return true;
}
