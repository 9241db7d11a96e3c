#include "bank/problems.h"

#include "base/random.h"
#include "base/text.h"

#include <string.h>

void tocsin_tally_report(tocsin_tally *tally, const tocsin_context *context, tocsin_severity severity,
                         tocsin_location where, const char *message) {
    tally->errors += severity == TOCSIN_SEVERITY_ERROR;
    if (++tally->problems <= TOCSIN_MOST_PROBLEMS)
        tocsin_report(context, severity, where, "%s", message);
    else if (tally->problems == TOCSIN_MOST_PROBLEMS + 1)
        tocsin_report(context, severity, where, "there are more than %d problems; the rest are not shown",
                      TOCSIN_MOST_PROBLEMS);
}

void tocsin_problems_keep(tocsin_problems *problems, tocsin_arena *arena, tocsin_severity severity,
                          tocsin_location where, const char *message) {
    if (problems->count >= TOCSIN_MOST_PROBLEMS)
        return;
    where.file = where.file ? tocsin_arena_text(arena, where.file, strlen(where.file)) : NULL;
    const tocsin_problem made = {NULL, severity, where, tocsin_arena_text(arena, message, strlen(message))};
    tocsin_problem *problem = made.message ? tocsin_arena_copy(arena, &made, 1, sizeof made) : NULL;
    if (!problem)
        return;
    *(problems->count++ ? &problems->last->next : &problems->first) = problem;
    problems->last = problem;
}

uint64_t tocsin_problem_id(tocsin_location where, const char *message) {
    const uint64_t place = tocsin_hash_pair((uintptr_t)where.file, (uint64_t)where.line << 32 | where.column);
    return tocsin_hash_pair(place, tocsin_name_hash(message, strlen(message)));
}
