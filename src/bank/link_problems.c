#include "bank/link_problems.h"

#include "bank/hints.h"

#include <stdlib.h>

enum {
    MOST_NAMES_FOR_HINTS = 1000000
};

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_places(const void *left, const void *right) {
    const tocsin_link_problem *a = *(const tocsin_link_problem *const *)left;
    const tocsin_link_problem *b = *(const tocsin_link_problem *const *)right;
    return a->phase != b->phase   ? compare_numbers(a->phase, b->phase)
           : a->order != b->order ? compare_numbers(a->order, b->order)
                                  : compare_numbers(a->serial, b->serial);
}

static int compare_keys(const void *left, const void *right) {
    const int order = compare_numbers((*(const tocsin_link_problem *const *)left)->fact.key,
                                      (*(const tocsin_link_problem *const *)right)->fact.key);
    return order ? order : compare_places(left, right);
}

/* Keeps the first of each, in the order in which they are told. */
static void arrange(tocsin_link_problem_list *problems) {
    if (!problems->count)
        return;
    const tocsin_link_problem **items = problems->items;
    qsort(items, problems->count, sizeof *items, compare_keys);
    size_t kept = 1;
    for (size_t i = 1; i < problems->count; i++)
        if (items[i]->fact.key != items[kept - 1]->fact.key)
            items[kept++] = items[i];
    problems->count = kept;
    qsort(items, kept, sizeof *items, compare_places);
}

static const char *find_hint(const tocsin_bank *bank, tocsin_wanted wanted, size_t *budget) {
    if (!wanted.name || !*budget)
        return NULL;
    const char *nearest = NULL;
    const size_t count = tocsin_table_count(&bank->tables[wanted.element]);
    if (count <= *budget) {
        *budget -= count;
        nearest = tocsin_bank_nearest(bank, wanted.element, wanted.name);
    }
    return nearest || !wanted.may_be_file ? nearest : tocsin_stack_nearest(bank->stack, wanted.name, budget);
}

static const char *spell(const tocsin_bank *bank, const tocsin_link_problem *problem, size_t *hint_budget,
                         char message[TOCSIN_MESSAGE_BYTES]) {
    const char *nearest = find_hint(bank, problem->wanted, hint_budget);
    snprintf(message, TOCSIN_MESSAGE_BYTES, "%s" TOCSIN_HINT, problem->message, TOCSIN_HINT_OF(nearest));
    return message;
}

void tocsin_link_problems_report(const tocsin_context *context, const tocsin_bank *bank,
                                 tocsin_link_problem_list *problems) {
    if (tocsin_context_is_quiet(context))
        return;
    arrange(problems);
    tocsin_tally tally = {0};
    size_t hint_budget = MOST_NAMES_FOR_HINTS;
    char message[TOCSIN_MESSAGE_BYTES];
    for (size_t i = 0; i < problems->count && i <= TOCSIN_MOST_PROBLEMS; i++)
        tocsin_tally_report(&tally, context, TOCSIN_SEVERITY_ERROR, problems->items[i]->where,
                            spell(bank, problems->items[i], &hint_budget, message));
}

tocsin_problems tocsin_bank_problems(const tocsin_bank *bank, bool has_hints, tocsin_arena *arena) {
    const tocsin_fact_range range = tocsin_facts_of_type(TOCSIN_FACT_PROBLEM);
    tocsin_link_problem_list found = {0};
    TOCSIN_TREE_EACH (cursor, &bank->facts, range.first, range.last)
        arena->failed |= !TOCSIN_PUSH(&arena->context, found, cursor.value);
    arrange(&found);
    tocsin_problems problems = {0};
    size_t hint_budget = has_hints ? MOST_NAMES_FOR_HINTS : 0;
    char message[TOCSIN_MESSAGE_BYTES];
    for (size_t i = 0; i < found.count && i < TOCSIN_MOST_PROBLEMS; i++)
        tocsin_problems_keep(&problems, arena, TOCSIN_SEVERITY_ERROR, found.items[i]->where,
                             spell(bank, found.items[i], &hint_budget, message));
    TOCSIN_ARRAY_FREE(&arena->context, found);
    return problems;
}

size_t tocsin_bank_problem_count(const tocsin_bank *bank) {
    size_t count = 0;
    for (uint64_t cursor = 0;
         count < TOCSIN_MOST_PROBLEMS && tocsin_bank_next_fact(bank, TOCSIN_FACT_PROBLEM, &cursor);)
        count++;
    return count;
}
