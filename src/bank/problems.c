#include "bank/problems.h"

void tocsin_tally_report(tocsin_tally *tally, const tocsin_context *context, tocsin_severity severity,
                         tocsin_location where, const char *message) {
    tally->errors += severity == TOCSIN_SEVERITY_ERROR;
    if (++tally->problems <= TOCSIN_MOST_PROBLEMS)
        tocsin_report(context, severity, where, "%s", message);
    else if (tally->problems == TOCSIN_MOST_PROBLEMS + 1)
        tocsin_report(context, severity, where, "there are more than %d problems; the rest are not shown",
                      TOCSIN_MOST_PROBLEMS);
}
