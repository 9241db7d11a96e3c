/* The problems of one job, counted and capped. */
#ifndef TOCSIN_BANK_PROBLEMS_H
#define TOCSIN_BANK_PROBLEMS_H

#include "base/memory.h"
#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

#define TOCSIN_MESSAGE_BYTES 1024
#define TOCSIN_MOST_PROBLEMS 10000

typedef struct tocsin_tally {
    size_t problems, errors;
} tocsin_tally;

/* Reports a problem, unless there have been too many. */
void tocsin_tally_report(tocsin_tally *tally, const tocsin_context *context, tocsin_severity severity,
                         tocsin_location where, const char *message);

typedef struct tocsin_problem {
    struct tocsin_problem *next;
    tocsin_severity severity;
    tocsin_location where;
    const char *message;
} tocsin_problem;

/* What a load found, for a live reload to compare with. All zeroes is an empty list. */
typedef struct tocsin_problems {
    tocsin_problem *first, *last;
    size_t count;
} tocsin_problems;

/* Copies one into the arena, unless there have been too many. */
void tocsin_problems_keep(tocsin_problems *problems, tocsin_arena *arena, tocsin_severity severity,
                          tocsin_location where, const char *message);

/* Tells problems apart. The name of a file counts by its address, which is its source's own, so a source that is read
 * again has all its problems anew. */
uint64_t tocsin_problem_id(tocsin_location where, const char *message);

/* Declares `message`, and formats into it the arguments of the function that it stands in. */
#define TOCSIN_FORMAT_MESSAGE(message, format)                                                                         \
    char message[TOCSIN_MESSAGE_BYTES];                                                                                \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    vsnprintf(message, sizeof(message), format, arguments);                                                            \
    va_end(arguments)

#endif
