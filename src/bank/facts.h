/* The keys under which a bank files what linking each entry found or relied on. Any thread.
 *
 * Most facts are look-ups, the failed ones too: they tell the next link which entries a change may affect. Two look-ups
 * may share a key, which only links an entry again for nothing. */
#ifndef TOCSIN_BANK_FACTS_H
#define TOCSIN_BANK_FACTS_H

#include "bank/entry.h"

/* The top bits of a key, so that the facts of one type lie together. */
typedef enum tocsin_fact_type {
    TOCSIN_FACT_NAME,   /* it looked up a definition */
    TOCSIN_FACT_PATH,   /* it looked up a file */
    TOCSIN_FACT_PREFIX, /* it listed the files that begin so */
    /* It closes a cycle. Where a cycle is cut depends on where the linker enters it, so any change may affect it. */
    TOCSIN_FACT_CYCLE,
    TOCSIN_FACT_PLAYS_ON,   /* it names the bus of this index */
    TOCSIN_FACT_PLAYS_FILE, /* in a tocsin_file_group */
    TOCSIN_FACT_PROBLEM,    /* in a tocsin_link_problem */
} tocsin_fact_type;

#define TOCSIN_FACT_BITS 60

static inline uint64_t tocsin_fact_key(tocsin_fact_type type, uint64_t id) {
    return (uint64_t)type << TOCSIN_FACT_BITS | (id & UINT64_MAX >> (64 - TOCSIN_FACT_BITS));
}

/* What is filed under the fact's key: the fact itself if it holds something, and otherwise its entry. */
static inline const void *tocsin_fact_filed(const tocsin_fact *fact, const tocsin_entry *entry) {
    return fact->key >> TOCSIN_FACT_BITS >= TOCSIN_FACT_PLAYS_FILE ? (const void *)fact : entry;
}

typedef struct tocsin_fact_range {
    uint64_t first, last;
} tocsin_fact_range;

static inline tocsin_fact_range tocsin_facts_of_type(tocsin_fact_type type) {
    return (tocsin_fact_range){tocsin_fact_key(type, 0), tocsin_fact_key(type, UINT64_MAX)};
}

/* The group that stands for a file where a definition plays one directly. */
typedef struct tocsin_file_group {
    tocsin_fact fact;
    tocsin_group group;
    tocsin_layer layer;
    tocsin_choice choice;
} tocsin_file_group;

uint64_t tocsin_fact_of_name(tocsin_element element, const char *name);
uint64_t tocsin_fact_of_path(const char *path, size_t length);
uint64_t tocsin_fact_of_prefix(const char *prefix);

typedef void tocsin_fact_visitor(void *user, tocsin_fact_range range);

/* Visits the keys of every look-up that a file at `path` could answer. */
void tocsin_facts_near_file(const char *path, tocsin_fact_visitor *visit, void *user);
/* The same for a sound that the game adds, which is audio whatever its path. */
void tocsin_facts_near_added(const char *path, tocsin_fact_visitor *visit, void *user);
/* The same for a file or a folder at the root, with all that may be in it. */
void tocsin_facts_near_root_name(const char *name, tocsin_fact_visitor *visit, void *user);

#endif
