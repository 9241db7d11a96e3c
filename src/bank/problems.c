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

uint64_t tocsin_problem_id(tocsin_location where, const char *message) {
    const uint64_t place = tocsin_hash_pair((uintptr_t)where.file, (uint64_t)where.line << 32 | where.column);
    return tocsin_hash_pair(place, tocsin_name_hash(message, strlen(message)));
}
