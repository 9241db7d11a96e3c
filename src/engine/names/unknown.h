/* Reports each name that a bank lacks once, with the name that was probably meant. In a big bank the search for that
 * would stall the game, so it goes on a little in each update, and its answer is a diagnostic of its own. */
#ifndef TOCSIN_ENGINE_NAMES_UNKNOWN_H
#define TOCSIN_ENGINE_NAMES_UNKNOWN_H

#include "bank/hints.h"
#include "base/map.h"

typedef struct tocsin_unknown_names {
    tocsin_map reported;                      /* by the hash of the name */
    struct tocsin_unknown_name *first, *last; /* those whose searches go on */
    size_t waiting_count;
    bool is_searching; /* for the first of those */
    tocsin_hint_search search;
} tocsin_unknown_names;

/* `element` is TOCSIN_ELEMENT_GROUP for a group or an audio file. */
void tocsin_unknown_report(const tocsin_context *context, tocsin_unknown_names *unknown, const tocsin_bank *bank,
                           tocsin_element element, const char *name);
/* Searches on, through at most so many of the bank's names. */
void tocsin_unknown_update(const tocsin_context *context, tocsin_unknown_names *unknown, const tocsin_bank *bank,
                           size_t most_names);
/* For a new bank: each name is reported again, and the searches start over. */
void tocsin_unknown_reset(const tocsin_context *context, tocsin_unknown_names *unknown);
void tocsin_unknown_free(const tocsin_context *context, tocsin_unknown_names *unknown);

#endif
