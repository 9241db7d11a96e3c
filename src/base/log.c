/* A ring of bytes, in which each diagnostic is a head and then its two texts. */
#include "tocsin/log.h"

#include "base/memory.h"
#include "base/report.h"
#include "base/thread.h"

#include <stdio.h>
#include <string.h>

enum {
    USUAL_BYTES = 64 << 10,
    MOST_BYTES = 1 << 30,
};

typedef struct head {
    tocsin_severity severity;
    uint32_t line, column;
    uint16_t file_bytes, message_bytes;
} head;

_Static_assert(sizeof(head) + sizeof(tocsin_log_entry) <= TOCSIN_LEAST_LOG_BYTES, "any diagnostic fits an empty log");

struct tocsin_log {
    tocsin_context inner;
    size_t capacity_bytes;
    tocsin_mutex mutex; /* guards the rest */
    size_t first, used_bytes;
    uint64_t lost_count; /* while it is not 0, all are lost, so that the warning comes in their place */
    char bytes[];
};

tocsin_result tocsin_log_create(const tocsin_context *context, size_t capacity_bytes, tocsin_log **log) {
    *log = NULL;
    capacity_bytes = capacity_bytes ? capacity_bytes : USUAL_BYTES;
    if (capacity_bytes < TOCSIN_LEAST_LOG_BYTES || capacity_bytes > MOST_BYTES)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "a log holds from %d bytes to 1 GB, and not %zu", TOCSIN_LEAST_LOG_BYTES, capacity_bytes);
    tocsin_log *made = tocsin_allocate(context, 1, sizeof *made + capacity_bytes);
    if (!made)
        return tocsin_fail_memory(context);
    made->inner = tocsin_context_copy(context);
    made->capacity_bytes = capacity_bytes;
    tocsin_mutex_init(&made->mutex);
    *log = made;
    return TOCSIN_OK;
}

void tocsin_log_destroy(tocsin_log *log) {
    if (!log)
        return;
    const tocsin_context context = log->inner;
    tocsin_mutex_destroy(&log->mutex);
    tocsin_free(&context, log);
}

static void put(tocsin_log *log, const void *data, size_t bytes) {
    const size_t at = (log->first + log->used_bytes) % log->capacity_bytes;
    const size_t before_end = TOCSIN_MIN(bytes, log->capacity_bytes - at);
    memcpy(log->bytes + at, data, before_end);
    memcpy(log->bytes, (const char *)data + before_end, bytes - before_end);
    log->used_bytes += bytes;
}

static void take(tocsin_log *log, void *data, size_t bytes) {
    const size_t before_end = TOCSIN_MIN(bytes, log->capacity_bytes - log->first);
    memcpy(data, log->bytes + log->first, before_end);
    memcpy((char *)data + before_end, log->bytes, bytes - before_end);
    log->first = (log->first + bytes) % log->capacity_bytes;
    log->used_bytes -= bytes;
}

static void report(void *user, const tocsin_diagnostic *diagnostic) {
    tocsin_log *log = user;
    tocsin_log_entry texts;
    tocsin_copy_valid_utf8(texts.file, sizeof texts.file, diagnostic->file ? diagnostic->file : "");
    tocsin_copy_valid_utf8(texts.message, sizeof texts.message, diagnostic->message);
    const head made = {diagnostic->severity, diagnostic->line, diagnostic->column, (uint16_t)(strlen(texts.file) + 1),
                       (uint16_t)(strlen(texts.message) + 1)};
    tocsin_mutex_lock(&log->mutex);
    if (log->lost_count || log->used_bytes + sizeof made + made.file_bytes + made.message_bytes > log->capacity_bytes) {
        log->lost_count++;
    } else {
        put(log, &made, sizeof made);
        put(log, texts.file, made.file_bytes);
        put(log, texts.message, made.message_bytes);
    }
    tocsin_mutex_unlock(&log->mutex);
}

static void *reallocate(void *user, void *memory, size_t bytes) {
    const tocsin_log *log = user;
    return log->inner.reallocate(log->inner.user, memory, bytes);
}

tocsin_context tocsin_log_context(tocsin_log *log) {
    return (tocsin_context){log->inner.reallocate ? reallocate : NULL, report, log};
}

bool tocsin_log_poll(tocsin_log *log, tocsin_log_entry *entry) {
    head taken = {.severity = TOCSIN_SEVERITY_WARNING};
    tocsin_mutex_lock(&log->mutex);
    const bool has_one = log->used_bytes || log->lost_count;
    if (log->used_bytes) {
        take(log, &taken, sizeof taken);
        take(log, entry->file, taken.file_bytes);
        take(log, entry->message, taken.message_bytes);
    } else if (log->lost_count) {
        entry->file[0] = '\0';
        snprintf(entry->message, sizeof entry->message, "the log was full, and lost %llu more: poll it more often",
                 (unsigned long long)log->lost_count);
        log->lost_count = 0;
    }
    tocsin_mutex_unlock(&log->mutex);
    if (has_one) {
        entry->severity = taken.severity;
        entry->line = taken.line;
        entry->column = taken.column;
        memset(entry->reserved, 0, sizeof entry->reserved);
    }
    return has_one;
}
