/* DRS archives: a banner, a version, and one table of numbered files for each type. */
#include "base/random.h"
#include "base/text.h"
#include "files/bytes.h"
#include "files/mount.h"

#include <stdio.h>
#include <string.h>

enum {
    SHORT_BANNER_BYTES = 40,
    LONG_BANNER_BYTES = 60,
    TABLE_COUNT_AT = 16, /* from the banner's end */
    TABLES_AT = 24,
    RECORD_BYTES = 12, /* of a table, and of a file */
};

typedef struct drs_entry {
    uint32_t offset, bytes;
} drs_entry;

static size_t banner_bytes(const uint8_t *head) {
    if (memcmp(head + SHORT_BANNER_BYTES, "1.00", 4) == 0)
        return SHORT_BANNER_BYTES;
    return memcmp(head + LONG_BANNER_BYTES, "1.00", 4) == 0 ? LONG_BANNER_BYTES : 0;
}

static bool recognise(const char *path, const uint8_t *head) {
    /* Text may have "1.00" anywhere, so under another name the archive's type must be there too. */
    return tocsin_name_ends(path, ".drs") || memcmp(head + SHORT_BANNER_BYTES, "1.00tribe", 10) == 0 ||
           memcmp(head + LONG_BANNER_BYTES, "1.00swbg", 9) == 0;
}

static tocsin_result check_fits(const tocsin_mount *mount, const char *what, uint64_t told_at, uint64_t offset,
                                uint64_t bytes, tocsin_failure *failure) {
    if (offset + bytes <= mount->archive->bytes)
        return TOCSIN_OK;
    return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                              "at offset %llu: %s needs %llu bytes from offset %llu, but the archive ends at %llu",
                              (unsigned long long)told_at, what, (unsigned long long)bytes, (unsigned long long)offset,
                              (unsigned long long)mount->archive->bytes);
}

static tocsin_result read_at(tocsin_mount *mount, uint64_t offset, uint8_t *data, size_t bytes,
                             tocsin_failure *failure) {
    if (tocsin_reader_read(mount->archive, offset, data, bytes) >= 0)
        return TOCSIN_OK;
    *failure = mount->archive->failure;
    return failure->result;
}

/* A type is its extension, padded with spaces and reversed. False if it could not be part of a name. */
static bool read_extension(const uint8_t *type, char extension[5]) {
    size_t length = 0;
    for (; length < 4 && type[3 - length] != ' '; length++) {
        const unsigned char c = tocsin_fold((char)type[3 - length]);
        if ((c < 'a' || c > 'z') && (c < '0' || c > '9'))
            return false;
        extension[length] = (char)c;
    }
    extension[length] = '\0';
    return length > 0;
}

/* `*room` is how many more records the archive's size allows: tables could otherwise all claim the same ones. */
static tocsin_result read_table(tocsin_mount *mount, uint64_t table_at, uint64_t *room, tocsin_failure *failure) {
    uint8_t record[RECORD_BYTES] = {0};
    tocsin_result result = read_at(mount, table_at, record, sizeof record, failure);
    char extension[5];
    if (result != TOCSIN_OK || !read_extension(record, extension))
        return result;
    const uint64_t first_at = tocsin_get_u32(record + 4, false), count = tocsin_get_u32(record + 8, false);
    result = check_fits(mount, "a table of files", table_at, first_at, count * RECORD_BYTES, failure);
    if (result == TOCSIN_OK && count > *room)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "at offset %llu: the tables overlap",
                                  (unsigned long long)table_at);
    *room -= count;
    for (uint64_t i = 0; i < count && result == TOCSIN_OK; i++) {
        const uint64_t at = first_at + i * RECORD_BYTES;
        drs_entry *entry = tocsin_arena_allocate(&mount->arena, 1, sizeof *entry);
        if (!entry)
            return tocsin_failure_memory(failure);
        if (read_at(mount, at, record, sizeof record, failure) != TOCSIN_OK)
            return failure->result;
        *entry = (drs_entry){tocsin_get_u32(record + 4, false), tocsin_get_u32(record + 8, false)};
        char name[24];
        snprintf(name, sizeof name, "%ld.%s", (long)(int32_t)tocsin_get_u32(record, false), extension);
        result = check_fits(mount, name, at, entry->offset, entry->bytes, failure);
        if (result == TOCSIN_OK)
            result = tocsin_mount_add(mount, name, tocsin_hash_pair(mount->archive_identity, at), entry, failure);
    }
    return result;
}

static tocsin_result read_index(tocsin_mount *mount, tocsin_failure *failure) {
    uint8_t head[LONG_BANNER_BYTES + TABLES_AT] = {0};
    if (read_at(mount, 0, head, sizeof head, failure) != TOCSIN_OK)
        return failure->result;
    const size_t banner = banner_bytes(head), tables_at = TOCSIN_MAX(banner, SHORT_BANNER_BYTES) + TABLES_AT;
    if (check_fits(mount, "the header", 0, 0, tables_at, failure) != TOCSIN_OK)
        return failure->result;
    if (!banner)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "at offset %d: the version is not a DRS archive's 1.00",
                                  SHORT_BANNER_BYTES);
    const uint64_t count = tocsin_get_u32(head + banner + TABLE_COUNT_AT, false);
    tocsin_result result =
        check_fits(mount, "the list of tables", banner + TABLE_COUNT_AT, tables_at, count * RECORD_BYTES, failure);
    uint64_t room = mount->archive->bytes / RECORD_BYTES;
    for (uint64_t i = 0; i < count && result == TOCSIN_OK; i++)
        result = read_table(mount, tables_at + i * RECORD_BYTES, &room, failure);
    return result;
}

static int64_t read_entry(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    tocsin_mount *mount = reader->mount;
    tocsin_mutex_lock(&mount->lock);
    const tocsin_result result = read_at(mount, (uint64_t)reader->number + offset, data, bytes, &reader->failure);
    tocsin_mutex_unlock(&mount->lock);
    return result == TOCSIN_OK ? (int64_t)bytes : -1;
}

static tocsin_result open_entry(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    (void)failure;
    const drs_entry *entry = file->entry;
    reader->number = entry->offset;
    reader->bytes = entry->bytes;
    reader->read = read_entry;
    return TOCSIN_OK;
}

const tocsin_archive_format tocsin_drs_format = {
    {.open = open_entry, .changed = tocsin_archive_changed}, sizeof(tocsin_mount), recognise, read_index};
