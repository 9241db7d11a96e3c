/* Diagnostics that are polled, for a game or a binding that cannot take a callback. Any thread. */
#ifndef TOCSIN_LOG_H
#define TOCSIN_LOG_H

#include "tocsin/base.h"

TOCSIN_BEGIN_DECLS

/* A queue of diagnostics, which takes all its memory when it is made. */
typedef struct tocsin_log tocsin_log;

#define TOCSIN_LEAST_LOG_BYTES 4096

/* `capacity_bytes` is from TOCSIN_LEAST_LOG_BYTES to 1 GB, or 0 for 64 KB, which holds about 500 diagnostics. `context`
 * gives the allocator, and hears of a refusal of this call. */
TOCSIN_API tocsin_result tocsin_log_create(const tocsin_context *context, size_t capacity_bytes, tocsin_log **log);

/* All that was made with its context must be gone, banks included. Takes NULL. */
TOCSIN_API void tocsin_log_destroy(tocsin_log *log);

/* A context that reports to the log, and allocates as the one that the log was made with. Any number of engines and
 * calls may share it. */
TOCSIN_API tocsin_context tocsin_log_context(tocsin_log *log);

/* A diagnostic that points to nothing. Its texts are valid UTF-8, and are cut short if they do not fit. */
typedef struct tocsin_log_entry {
    tocsin_severity severity;
    uint32_t line, column; /* as in tocsin_diagnostic */
    char file[1024];       /* "" when no file is at fault */
    char message[2048];
    uint64_t reserved[4];
} tocsin_log_entry;

/* Takes out the oldest diagnostic. False if there is none. A full log keeps the oldest, which tend to give the cause,
 * and after them comes a warning that says how many were lost. */
TOCSIN_API bool tocsin_log_poll(tocsin_log *log, tocsin_log_entry *entry);

TOCSIN_END_DECLS

#endif
