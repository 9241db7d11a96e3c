#include "bank/table.h"

#include "base/text.h"

#include <string.h>

static void retain(void *entry) {
    tocsin_entry_retain(entry);
}

static void release(void *entry) {
    tocsin_entry_release(entry);
}

tocsin_table tocsin_table_copy(const tocsin_table *table) {
    return (tocsin_table){tocsin_tree_copy(&table->by_name), tocsin_tree_copy(&table->by_order)};
}

void tocsin_table_free(tocsin_table *table) {
    tocsin_tree_free(&table->by_name);
    tocsin_tree_free(&table->by_order);
}

static uint64_t name_key(const tocsin_entry *entry) {
    return tocsin_name_hash(entry->node->name, strlen(entry->node->name));
}

bool tocsin_table_add(const tocsin_context *context, tocsin_table *table, tocsin_entry *entry) {
    static const tocsin_tree_ownership ownership = {retain, release};
    table->by_name.ownership = &ownership;
    return tocsin_tree_put(context, &table->by_name, name_key(entry), entry) &&
           tocsin_tree_put(context, &table->by_order, tocsin_entry_order(entry), entry);
}

bool tocsin_table_remove(const tocsin_context *context, tocsin_table *table, tocsin_entry *entry) {
    return tocsin_tree_remove(context, &table->by_order, tocsin_entry_order(entry), entry) &&
           tocsin_tree_remove(context, &table->by_name, name_key(entry), entry);
}

tocsin_entry *tocsin_table_find(const tocsin_table *table, const char *name) {
    const uint64_t hash = tocsin_name_hash(name, strlen(name));
    TOCSIN_TREE_EACH (cursor, &table->by_name, hash, hash)
        if (tocsin_name_equals(((const tocsin_entry *)cursor.value)->node->name, name))
            return cursor.value;
    return NULL;
}
