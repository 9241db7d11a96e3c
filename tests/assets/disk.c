#include "disk.h"

#include <pthread.h>
#include <unistd.h>

typedef struct family {
    char stem[16];
    int count;
    uint8_t *data;
    size_t bytes, good_bytes;
} family;

typedef struct open_file {
    char name[32];
    const family *family;
} open_file;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;
static struct {
    family families[8], definitions;
    size_t family_count;
    char stalled_name[32];
    uint64_t stalled_offset;
    int stall_serial, reached_serial;
    disk_counts counts;
    char opened[512];
} disk;

void disk_clear(void) {
    for (size_t i = 0; i < disk.family_count; i++)
        free(disk.families[i].data);
    free(disk.definitions.data);
    memset(&disk, 0, sizeof disk);
}

static uint64_t offset_of(int64_t frame) {
    return DISK_HEADER_BYTES + (uint64_t)frame * sizeof(float);
}

void disk_add(const char *stem, int count, int64_t frames, double (*sample)(int64_t frame)) {
    family *added = &disk.families[disk.family_count++];
    snprintf(added->stem, sizeof added->stem, "%s", stem);
    added->count = count;
    added->bytes = added->good_bytes = (size_t)offset_of(frames);
    added->data = malloc(added->bytes);
    const uint32_t bytes = (uint32_t)added->bytes, format = 3 | 1 << 16, frame_size = 4 | 32 << 16;
    const uint32_t header[] = {
        0, bytes - 8, 0, 0, 16, format, DISK_RATE_HZ, 4 * DISK_RATE_HZ, frame_size, 0, bytes - DISK_HEADER_BYTES};
    memcpy(added->data, header, sizeof header);
    memcpy(added->data, (const char[]){'R', 'I', 'F', 'F'}, 4);
    memcpy(added->data + 8, (const char[]){'W', 'A', 'V', 'E', 'f', 'm', 't', ' '}, 8);
    memcpy(added->data + 36, (const char[]){'d', 'a', 't', 'a'}, 4);
    for (int64_t frame = 0; frame < frames; frame++)
        memcpy(added->data + offset_of(frame), &(float){(float)sample(frame)}, sizeof(float));
}

static family *family_of(const char *name) {
    for (size_t i = 0; i < disk.family_count; i++)
        if (strncmp(name, disk.families[i].stem, strlen(disk.families[i].stem)) == 0)
            return &disk.families[i];
    return &disk.definitions;
}

void disk_spoil(const char *stem, bool is_spoilt) {
    pthread_mutex_lock(&mutex);
    family_of(stem)->data[20] = is_spoilt ? 0x77 : 3; /* the encoding */
    pthread_mutex_unlock(&mutex);
}

void disk_fail_from(const char *stem, int64_t frame) {
    pthread_mutex_lock(&mutex);
    family_of(stem)->good_bytes = (size_t)offset_of(frame);
    pthread_mutex_unlock(&mutex);
}

static bool list_files(void *user, void (*add)(void *, const char *), void *listing) {
    (void)user;
    add(listing, "audio.xml");
    for (size_t i = 0; i < disk.family_count; i++)
        for (int number = 0; number < disk.families[i].count; number++)
            add(listing, text_of("%s%d.wav", disk.families[i].stem, number));
    return true;
}

static void *open_disk(void *user, const char *path, uint64_t *bytes) {
    (void)user;
    open_file *file = calloc(1, sizeof *file);
    snprintf(file->name, sizeof file->name, "%s", path);
    file->family = family_of(path);
    *bytes = file->family->bytes;
    if (file->family == &disk.definitions)
        return file;
    pthread_mutex_lock(&mutex);
    if (disk.counts.opens + 1 < (int)sizeof disk.opened)
        disk.opened[disk.counts.opens] = path[0];
    disk.counts.opens++;
    if (++disk.counts.open_files > disk.counts.most_open_files)
        disk.counts.most_open_files = disk.counts.open_files;
    pthread_mutex_unlock(&mutex);
    return file;
}

static int64_t read_disk(void *user, void *opened, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    const open_file *file = opened;
    pthread_mutex_lock(&mutex);
    while (strcmp(file->name, disk.stalled_name) == 0 && offset + bytes > disk.stalled_offset) {
        disk.reached_serial = disk.stall_serial;
        pthread_cond_wait(&released, &mutex);
    }
    const bool fails = offset + bytes > file->family->good_bytes;
    if (!fails)
        memcpy(data, file->family->data + offset, bytes);
    disk.counts.bytes += (int64_t)bytes;
    pthread_mutex_unlock(&mutex);
    return fails ? -1 : (int64_t)bytes;
}

static void close_disk(void *user, void *opened) {
    (void)user;
    open_file *file = opened;
    pthread_mutex_lock(&mutex);
    disk.counts.open_files -= file->family != &disk.definitions;
    pthread_mutex_unlock(&mutex);
    free(file);
}

tocsin_bank *disk_bank(const tocsin_context *context, const tocsin_bank *base, const char *xml) {
    const size_t room = strlen(xml) + 64;
    free(disk.definitions.data);
    disk.definitions.data = malloc(room);
    disk.definitions.bytes = disk.definitions.good_bytes =
        (size_t)snprintf((char *)disk.definitions.data, room, "<audio version='1'>%s</audio>", xml);
    const tocsin_file_callbacks callbacks = {.struct_bytes = sizeof callbacks,
                                             .list = list_files,
                                             .open = open_disk,
                                             .read = read_disk,
                                             .close = close_disk};
    tocsin_bank *bank = NULL;
    assert_ok(tocsin_bank_load(context, base, &(tocsin_source_desc){.path = "disk", .callbacks = &callbacks}, &bank));
    return bank;
}

void disk_load(const char *xml) {
    tocsin_bank *bank = disk_bank(&tocsin_get_desc(rig.engine)->context, tocsin_get_bank(rig.engine), xml);
    assert_ok(tocsin_set_bank(rig.engine, bank));
    tocsin_bank_release(bank);
}

void disk_stall(const char *name, int64_t frame) {
    pthread_mutex_lock(&mutex);
    snprintf(disk.stalled_name, sizeof disk.stalled_name, "%s", name);
    disk.stalled_offset = offset_of(frame);
    disk.stall_serial++;
    pthread_cond_broadcast(&released);
    pthread_mutex_unlock(&mutex);
}

static bool is_stalled(void) {
    pthread_mutex_lock(&mutex);
    const bool is_reached = disk.reached_serial == disk.stall_serial;
    pthread_mutex_unlock(&mutex);
    return is_reached;
}

void disk_await_stalled(void) {
    AWAIT(is_stalled());
}

void disk_release(void) {
    disk_stall("", 0);
}

disk_counts disk_count(void) {
    pthread_mutex_lock(&mutex);
    const disk_counts counts = disk.counts;
    pthread_mutex_unlock(&mutex);
    return counts;
}

const char *disk_opened(void) {
    pthread_mutex_lock(&mutex);
    const char *text = text_of("%s", disk.opened);
    pthread_mutex_unlock(&mutex);
    return text;
}

/* Windows sleeps in whole milliseconds, so a shorter pause would be none. */
void disk_pause(int tries) {
    assert_true(tries < 60000);
    usleep(1000);
}
