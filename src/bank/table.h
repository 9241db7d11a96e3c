/* The entries of one kind, by name and in the order in which their names were first defined. Copies share memory, and
 * the threads are as for base/tree.h. */
#ifndef TOCSIN_BANK_TABLE_H
#define TOCSIN_BANK_TABLE_H

#include "bank/entry.h"
#include "base/tree.h"

/* All zeroes is an empty one. */
typedef struct tocsin_table {
    tocsin_tree by_name, by_order;
} tocsin_table;

tocsin_table tocsin_table_copy(const tocsin_table *table);
void tocsin_table_free(tocsin_table *table);

/* The table holds a reference to each entry. These are false with no memory, and it is then fit only to be freed. */
bool tocsin_table_add(const tocsin_context *context, tocsin_table *table, tocsin_entry *entry);
bool tocsin_table_remove(const tocsin_context *context, tocsin_table *table, tocsin_entry *entry);

/* Each returns NULL if there is none. */
tocsin_entry *tocsin_table_find(const tocsin_table *table, const char *name);

static inline tocsin_entry *tocsin_table_at(const tocsin_table *table, size_t index) {
    return tocsin_tree_at(&table->by_order, index);
}

static inline size_t tocsin_table_count(const tocsin_table *table) {
    return tocsin_tree_count(&table->by_order);
}

/* Declares `entry`, and runs a statement for each in order. To leave early, return: `break` acts as `continue`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name */
#define TOCSIN_EACH_ENTRY(entry, table)                                                                                \
    TOCSIN_TREE_EACH (entry##_cursor, &(table)->by_order, 0, UINT64_MAX)                                               \
        for (const tocsin_entry *entry = entry##_cursor.value; entry; entry = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
