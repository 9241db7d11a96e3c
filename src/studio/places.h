/* From a line and column of a source's file to what is written there. One thread at a time for each tocsin_places. */
#ifndef TOCSIN_STUDIO_PLACES_H
#define TOCSIN_STUDIO_PLACES_H

#include "bank/linked.h"

#include <cJSON.h>

typedef struct tocsin_places {
    const tocsin_bank *bank;
    TOCSIN_ARRAY(const tocsin_node *) definitions; /* in order of file and line */
    tocsin_arena arena;
    tocsin_map texts; /* by name, the files that have been read */
} tocsin_places;

typedef struct tocsin_written {
    const tocsin_node *definition, *node; /* the innermost element round the place; both NULL if it is in none */
    const char *key;                      /* the name of the attribute that is there, or "" */
    bool is_exact;                        /* the place is that attribute's, or the element's own */
} tocsin_written;

/* False with no memory. Free it either way. */
bool tocsin_places_open(tocsin_places *places, const tocsin_bank *bank);
void tocsin_places_free(tocsin_places *places);

tocsin_written tocsin_places_find(tocsin_places *places, tocsin_location where);

/* Adds `excerpt`, the lines about a place, if its file is text that can be read. */
void tocsin_json_excerpt(cJSON *object, tocsin_places *places, tocsin_location where);

/* Adds the `kind`, `name` and `part` that lead the page to `node`, within `definition`. All are "" if that is NULL. */
void tocsin_json_subject(cJSON *object, const tocsin_node *definition, const tocsin_node *node);

#endif
