/* Diagnostics: sent to the game at once, or carried back from another thread first. */
#ifndef TOCSIN_BASE_REPORT_H
#define TOCSIN_BASE_REPORT_H

#include "tocsin/base.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define TOCSIN_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define TOCSIN_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define TOCSIN_PRINTF(at)
#endif

typedef struct tocsin_location {
    const char *file;
    uint32_t line, column;
} tocsin_location;

#define TOCSIN_NOWHERE ((tocsin_location){0})
#define TOCSIN_IN_FILE(path) ((tocsin_location){(path), 0, 0})

/* Messages begin in lower case and have no full stop. Write their decimals with tocsin_write_float. */
void tocsin_report(const tocsin_context *context, tocsin_severity severity, tocsin_location where, const char *format,
                   ...) TOCSIN_PRINTF(4);

/* Reports an error, and returns `result`. */
tocsin_result tocsin_fail(const tocsin_context *context, tocsin_result result, tocsin_location where,
                          const char *format, ...) TOCSIN_PRINTF(4);

/* Reports that the allocator refused, and returns TOCSIN_ERROR_MEMORY. */
tocsin_result tocsin_fail_memory(const tocsin_context *context);

/* The same allocator, with every diagnostic dropped. `context` may be NULL. */
tocsin_context tocsin_context_quiet(const tocsin_context *context);
/* Whether it was made so, and a message need not even be worked out. */
bool tocsin_context_is_quiet(const tocsin_context *context);

/* Why something failed, from code that knows the cause but not whom to tell. */
typedef struct tocsin_failure {
    tocsin_result result;
    char message[252];
} tocsin_failure;

/* Fills `failure`, and returns `result`. */
tocsin_result tocsin_failure_set(tocsin_failure *failure, tocsin_result result, const char *format, ...)
    TOCSIN_PRINTF(3);

#endif
