/* Zip and pk3 archives, through libzip. Its handles are not thread-safe, so every call is under the mount's lock. */
#include "base/random.h"
#include "base/text.h"
#include "files/mount.h"

#include <string.h>

static bool recognise(const char *path, const uint8_t *head) {
    return memcmp(head, "PK\3\4", 4) == 0 || memcmp(head, "PK\5\6", 4) == 0 || tocsin_name_ends(path, ".zip") ||
           tocsin_name_ends(path, ".pk3");
}

#ifdef TOCSIN_HAVE_ZIP

#include <zip.h>

enum {
    MOST_INFLATED_BYTES = 256 << 20,
    MOST_RATIO = 32,               /* of a whole source, past its first MOST_INFLATED_BYTES */
    INFLATE_STEP_BYTES = 64 << 10, /* between which other threads get the lock */
    MOST_TAIL_BYTES = 128 << 10,
};

/* About how much of the time to mount an archive is libzip's. Listing and sorting its files take the rest. */
#define INDEX_READ_FRACTION 0.7

typedef struct zip_mount {
    tocsin_mount base;
    zip_t *zip;
    zip_error_t error;
    uint64_t position;
    uint64_t index_start; /* for progress: the lowest place that has been read */
    bool is_unread;       /* a read of the archive has failed since the lock was taken */
} zip_mount;

/* libzip cannot seek in a compressed entry, so what has been inflated is kept. */
typedef struct zip_entry_reader {
    zip_file_t *file;
    TOCSIN_ARRAY(uint8_t) inflated;
} zip_entry_reader;

static tocsin_result fail(tocsin_failure *failure, const char *doing, zip_error_t *error) {
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return tocsin_failure_memory(failure);
    return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s: %s", doing, zip_error_strerror(error));
}

/* Follows each use of libzip. True if a read failed, which is then the cause, whatever libzip made of it. */
static bool take_unread(tocsin_mount *base, tocsin_failure *failure) {
    zip_mount *mount = (zip_mount *)base;
    if (!mount->is_unread)
        return false;
    mount->is_unread = false;
    *failure = base->archive->failure;
    return true;
}

/* Libzip searches the archive's tail for where the index begins, and then reads from there to the end. */
static void show_index_progress(zip_mount *mount) {
    const uint64_t bytes = mount->base.archive->bytes;
    if (!mount->base.index_stage.progress)
        return;
    mount->index_start = TOCSIN_MIN(mount->index_start, mount->position);
    if (bytes - mount->index_start > MOST_TAIL_BYTES)
        tocsin_stage_reach(tocsin_stage_part(mount->base.index_stage, 0, INDEX_READ_FRACTION),
                           (double)(mount->position - mount->index_start) / (double)(bytes - mount->index_start));
}

/* How libzip reads the archive. */
static zip_int64_t serve(void *user, void *data, zip_uint64_t bytes, zip_source_cmd_t command) {
    zip_mount *mount = user;
    tocsin_reader *archive = mount->base.archive;
    switch (command) {
    case ZIP_SOURCE_READ: {
        show_index_progress(mount);
        int64_t got = tocsin_reader_read(archive, mount->position, data, (size_t)bytes);
        if (got < 0) {
            /* Told of one failure, libzip would never read the archive again. */
            mount->is_unread = true;
            got = (int64_t)TOCSIN_MIN(bytes, archive->bytes - mount->position);
            memset(data, 0, (size_t)got);
        }
        mount->position += (uint64_t)got;
        return got;
    }
    case ZIP_SOURCE_SEEK: {
        const zip_int64_t to =
            zip_source_seek_compute_offset(mount->position, archive->bytes, data, bytes, &mount->error);
        if (to < 0)
            return -1;
        mount->position = (uint64_t)to;
        return 0;
    }
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)mount->position;
    case ZIP_SOURCE_STAT: {
        zip_stat_t *status = data;
        zip_stat_init(status);
        status->size = archive->bytes;
        status->valid = ZIP_STAT_SIZE;
        return sizeof *status;
    }
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&mount->error, data, bytes);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}

/* Entries may share their bytes, and hold archives that do, so the bound on one entry is not enough. */
static tocsin_result charge(tocsin_mount *mount, uint64_t inflated_bytes, tocsin_failure *failure) {
    const uint64_t packed_bytes = mount->nesting == 1 ? mount->archive->bytes : 0;
    tocsin_mount *root = mount;
    while (root->archive && root->archive->mount)
        root = root->archive->mount;
    root->packed_bytes += packed_bytes;
    if (root->inflated_bytes + inflated_bytes > MOST_INFLATED_BYTES + MOST_RATIO * root->packed_bytes)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                                  "the source would inflate to more than %d MB plus %d times the size of its archives",
                                  MOST_INFLATED_BYTES >> 20, MOST_RATIO);
    root->inflated_bytes += inflated_bytes;
    return TOCSIN_OK;
}

static tocsin_result read_index(tocsin_mount *base, tocsin_failure *failure) {
    zip_mount *mount = (zip_mount *)base;
    zip_error_t error;
    zip_error_init(&error);
    zip_error_init(&mount->error);
    mount->index_start = base->archive->bytes;
    zip_source_t *source = zip_source_function_create(serve, mount, &error);
    mount->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    tocsin_result result = mount->zip ? TOCSIN_OK : fail(failure, "the archive is damaged or cut short", &error);
    zip_error_fini(&error);
    if (!mount->zip)
        zip_source_free(source);
    if (take_unread(base, failure) || result != TOCSIN_OK)
        return failure->result;
    const uint64_t count = (uint64_t)zip_get_num_entries(mount->zip, 0);
    uint64_t *indexes = tocsin_arena_allocate(&base->arena, (size_t)count, sizeof *indexes);
    if (!indexes)
        return tocsin_failure_memory(failure);
    uint64_t inflated_bytes = 0;
    for (uint64_t i = 0; i < count && result == TOCSIN_OK; i++) {
        zip_stat_t status;
        indexes[i] = i;
        tocsin_stage_reach(tocsin_stage_part(base->index_stage, INDEX_READ_FRACTION, 1), (double)i / (double)count);
        if (zip_stat_index(mount->zip, i, 0, &status) != 0)
            continue;
        /* Some tools write a slash before every name. A twin without it is the one that counts. */
        const char *name = status.name + strspn(status.name, "/\\");
        if (name != status.name && zip_name_locate(mount->zip, name, 0) >= 0)
            continue;
        inflated_bytes += status.size <= MOST_INFLATED_BYTES ? status.size : 0; /* a larger one is never inflated */
        result = tocsin_mount_add(base, name, tocsin_hash_pair(base->archive_identity, i), &indexes[i], failure);
    }
    return result == TOCSIN_OK ? charge(base, inflated_bytes, failure) : result;
}

static int64_t read_stored(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    zip_file_t *file = ((const zip_entry_reader *)reader->state)->file;
    tocsin_mutex_lock(&reader->mount->lock);
    const int64_t got = zip_fseek(file, (zip_int64_t)offset, SEEK_SET) == 0 ? zip_fread(file, data, bytes) : -1;
    if (got < 0)
        fail(&reader->failure, "cannot read it from the archive", zip_file_get_error(file));
    const bool is_unread = take_unread(reader->mount, &reader->failure);
    tocsin_mutex_unlock(&reader->mount->lock);
    return is_unread ? -1 : got;
}

/* Returns the bytes gained, or -1. */
static int64_t inflate_step(tocsin_reader *reader, zip_entry_reader *entry) {
    const size_t step = (size_t)TOCSIN_MIN(reader->bytes - entry->inflated.count, INFLATE_STEP_BYTES);
    if (!TOCSIN_RESERVE(&reader->context, entry->inflated, entry->inflated.count + step)) {
        tocsin_failure_memory(&reader->failure);
        return -1;
    }
    tocsin_mutex_lock(&reader->mount->lock);
    int64_t got = zip_fread(entry->file, entry->inflated.items + entry->inflated.count, step);
    /* Reading past the end has libzip test the checksum. */
    uint8_t extra = 0;
    const int64_t past =
        got > 0 && entry->inflated.count + (size_t)got == reader->bytes ? zip_fread(entry->file, &extra, 1) : 0;
    if (got < 0 || past < 0)
        fail(&reader->failure, "cannot inflate it", zip_file_get_error(entry->file));
    else if (got == 0 || past > 0)
        tocsin_failure_set(&reader->failure, TOCSIN_ERROR_DATA,
                           "it does not inflate to the %llu bytes that the archive claims",
                           (unsigned long long)reader->bytes);
    take_unread(reader->mount, &reader->failure);
    tocsin_mutex_unlock(&reader->mount->lock);
    if (reader->failure.result != TOCSIN_OK)
        return -1;
    entry->inflated.count += (size_t)got;
    return got;
}

static int64_t read_compressed(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    zip_entry_reader *entry = (zip_entry_reader *)reader->state;
    while (entry->inflated.count < offset + bytes)
        if (reader->failure.result != TOCSIN_OK || inflate_step(reader, entry) < 0)
            return -1;
    memcpy(data, entry->inflated.items + offset, bytes);
    return (int64_t)bytes;
}

static void close_entry(tocsin_reader *reader) {
    zip_entry_reader *entry = (zip_entry_reader *)reader->state;
    tocsin_mutex_lock(&reader->mount->lock);
    if (entry->file)
        zip_fclose(entry->file);
    tocsin_mutex_unlock(&reader->mount->lock);
    TOCSIN_ARRAY_FREE(&reader->context, entry->inflated);
    tocsin_free(&reader->context, entry);
}

static tocsin_result open_locked(zip_mount *mount, uint64_t index, tocsin_reader *reader, zip_entry_reader *entry,
                                 tocsin_failure *failure) {
    zip_stat_t status;
    if (zip_stat_index(mount->zip, index, 0, &status) != 0)
        return fail(failure, "cannot find it in the archive", zip_get_error(mount->zip));
    const bool stored = status.comp_method == ZIP_CM_STORE;
    if (status.comp_size > mount->base.archive->bytes || (stored && status.size > status.comp_size))
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the archive claims more bytes for it than it holds");
    if (!stored && status.size > MOST_INFLATED_BYTES)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                                  "it inflates to %llu bytes, and the limit is %d: store it without compression",
                                  (unsigned long long)status.size, MOST_INFLATED_BYTES);
    entry->file =
        zip_fopen_index(mount->zip, index, stored && status.encryption_method == ZIP_EM_NONE ? ZIP_FL_COMPRESSED : 0);
    if (!entry->file)
        return fail(failure, "cannot open it in the archive", zip_get_error(mount->zip));
    reader->bytes = status.size;
    reader->read = stored ? read_stored : read_compressed;
    reader->in_memory = !stored;
    return TOCSIN_OK;
}

static tocsin_result open_entry(const tocsin_file *file, tocsin_reader *reader, tocsin_failure *failure) {
    zip_entry_reader *entry = tocsin_allocate(&reader->context, 1, sizeof *entry);
    if (!entry)
        return tocsin_failure_memory(failure);
    reader->state = entry;
    reader->close = close_entry;
    tocsin_mutex_lock(&file->mount->lock);
    const tocsin_result result =
        open_locked((zip_mount *)file->mount, *(const uint64_t *)file->entry, reader, entry, failure);
    const bool is_unread = take_unread(file->mount, failure);
    tocsin_mutex_unlock(&file->mount->lock);
    return is_unread ? failure->result : result;
}

static void destroy(tocsin_mount *base) {
    zip_mount *mount = (zip_mount *)base;
    if (mount->zip)
        zip_discard(mount->zip);
    zip_error_fini(&mount->error);
}

const tocsin_archive_format tocsin_zip_format = {
    {.open = open_entry, .changed = tocsin_archive_changed, .destroy = destroy},
    sizeof(zip_mount),
    recognise,
    read_index};

#else

static tocsin_result read_index(tocsin_mount *mount, tocsin_failure *failure) {
    (void)mount;
    return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "zip archives need libzip, which this build lacks");
}

const tocsin_archive_format tocsin_zip_format = {{0}, sizeof(tocsin_mount), recognise, read_index};

#endif
