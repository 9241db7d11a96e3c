/* The problems that linking finds. Each is kept with its entry, and so lasts from bank to bank. Any thread. */
#ifndef TOCSIN_BANK_LINK_PROBLEMS_H
#define TOCSIN_BANK_LINK_PROBLEMS_H

#include "bank/linked.h"

/* What a definition named in vain. The hint for it depends on every name of the bank, so it is looked for only when the
 * problem is told. */
typedef struct tocsin_wanted {
    const char *name;       /* NULL for a problem with no hint */
    tocsin_element element; /* TOCSIN_ELEMENT_FILE if no definition would do */
    bool may_be_file;
} tocsin_wanted;

typedef struct tocsin_link_problem {
    tocsin_fact fact; /* its key is the same for the same problem */
    tocsin_location where;
    const char *message;
    tocsin_wanted wanted;
    /* Problems are told by the step that found them, then by their entries, then in the order of their finding. */
    uint32_t phase;
    uint64_t order;
    size_t serial;
} tocsin_link_problem;

typedef TOCSIN_ARRAY(const tocsin_link_problem *) tocsin_link_problem_list;

/* Sorts some of the bank's problems, and reports each once. */
void tocsin_link_problems_report(const tocsin_context *context, const tocsin_bank *bank,
                                 tocsin_link_problem_list *problems);

/* Copies into the arena what a link with no base would report. A refusal marks the arena. Hints are slow to find. */
tocsin_problems tocsin_bank_problems(const tocsin_bank *bank, bool has_hints, tocsin_arena *arena);

/* How many that would be. */
size_t tocsin_bank_problem_count(const tocsin_bank *bank);

#endif
