/* "Did you mean": finds the name in a bank that is nearest to one that it lacks. Any thread. */
#ifndef TOCSIN_BANK_HINTS_H
#define TOCSIN_BANK_HINTS_H

#include "bank/paths.h"

/* A search that can be spread over several calls. It is about 8 KB of plain data, which may be copied or dropped. */
typedef struct tocsin_hint_search {
    tocsin_element element;
    uint64_t next_order;
    tocsin_nearest names;
    tocsin_file_search files;
} tocsin_hint_search;

/* For TOCSIN_ELEMENT_GROUP it covers audio files too. `name` must last as long as the search. */
void tocsin_hint_search_begin(tocsin_hint_search *search, tocsin_element element, const char *name);

/* Compares up to `most_names` more names, always of the same bank, and returns true when it is done. A name of 30 bytes
 * costs about 0.1 microseconds, or a few times that if it is not in the cache. A source that is one plain file is the
 * exception: the first search reads its folder from the disk. */
bool tocsin_hint_search_step(tocsin_hint_search *search, const tocsin_bank *bank, size_t most_names);

/* The nearest name, which lasts as long as the bank; NULL if none is near. */
const char *tocsin_hint_search_result(const tocsin_hint_search *search);

/* The whole search at once, among the definitions alone. */
const char *tocsin_bank_nearest(const tocsin_bank *bank, tocsin_element element, const char *name);

#endif
