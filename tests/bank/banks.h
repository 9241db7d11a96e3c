/* Banks made from text, and what they hold as text. One bank is in hand at a time. */
#ifndef TOCSIN_TESTS_BANKS_H
#define TOCSIN_TESTS_BANKS_H

#include "support/support.h"
#include "tocsin/bank.h"

/* Hears of every problem since the last load began, and of all memory. */
extern watcher heard;
extern tocsin_bank *bank;

tocsin_context heard_context(void);

/* Loads a source over the bank in hand, which it replaces if it makes one. */
tocsin_result load_over(const tocsin_source_desc *source);
/* The same for a source of "s.xml", which is `body` in an <audio> that ends no line, and of empty files whose `paths`
 * are parted by blanks. */
tocsin_result load_named(const char *name, const char *body, const char *paths);
/* Starts afresh with one such source, "m". */
tocsin_result load(const char *body, const char *paths);

/* Releases the bank, and fails if memory is left. It serves as a test's teardown. */
int drop_bank(void **state);
#define BANK_TEST(name) cmocka_unit_test_teardown(name, drop_bank)

/* The paths, parted by blanks; an absent one has a `?` after it. The text lasts until the next call. */
const char *files_of(const char *group);
/* "VALUE from NAME", or the value alone for a default. */
const char *property_of(const char *group, const char *property);

/* `format` for each number from 0 up to `count`, given that number and then the next, twice. Free it. */
char *repeated(const char *format, int count);

#endif
