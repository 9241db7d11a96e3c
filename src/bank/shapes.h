/* Reads the values that are made of other values: curves and sends. Any thread. */
#ifndef TOCSIN_BANK_SHAPES_H
#define TOCSIN_BANK_SHAPES_H

#include "bank/keys.h"

/* Finds the bus or the parameter of a name. If there is none it fills `failure`, and returns NULL. */
typedef struct tocsin_name_finder {
    const void *(*find)(void *user, tocsin_element element, const char *name, tocsin_failure *failure);
    void *user;
} tocsin_name_finder;

/* What a finder says then. `nearest` may be NULL. */
void tocsin_shape_refuse_name(tocsin_element element, const char *name, const char *nearest, tocsin_failure *failure);

/* Reads the curves or the sends that the key takes into `room`. With a NULL `finder` it only checks the text. */
bool tocsin_shape_read(tocsin_key key, const char *text, const tocsin_name_finder *finder, void *room,
                       tocsin_failure *failure);
/* The same for the curves of a value that has no key. Its `row` needs only `name` (without `_by`), `kind`, `least` and
 * `most`. */
bool tocsin_curves_read(const tocsin_key_row *row, const char *text, const tocsin_name_finder *finder,
                        tocsin_curves *curves, tocsin_failure *failure);

#endif
