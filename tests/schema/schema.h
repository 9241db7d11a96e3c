/* Makes the XML Schema from the tables that the reader follows. */
#ifndef TOCSIN_TESTS_SCHEMA_H
#define TOCSIN_TESTS_SCHEMA_H

#include "bank/keys.h"

#include <stdio.h>

void write_schema(FILE *out);

bool is_required(const tocsin_key_row *row);

/* The first element of a set made by TOCSIN_IN. */
size_t first_in(uint64_t elements);

#endif
