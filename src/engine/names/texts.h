/* Interned texts: each exact spelling has one small id, and one copy that never moves. All zeroes is an empty table. */
#ifndef TOCSIN_ENGINE_NAMES_TEXTS_H
#define TOCSIN_ENGINE_NAMES_TEXTS_H

#include "engine/common/index.h"

#include <string.h>

#define TOCSIN_MOST_TEXTS (1U << 22)
#define TOCSIN_RECENT_TEXTS 256

typedef struct tocsin_text {
    tocsin_index_node node;
    const void *data; /* what was added with it, such as its parsed form */
    uint32_t data_bytes;
    uint32_t id;  /* from 1 */
    bool is_kept; /* the game has its id, so it stays for good */
    bool is_used; /* by some sound, as far as the sweep that is under way has found */
    char text[];
} tocsin_text;

typedef struct tocsin_texts {
    tocsin_index index;
    TOCSIN_ARRAY(tocsin_text *) by_id; /* from id 1; NULL for one that has been swept */
    TOCSIN_ARRAY(uint32_t) spare_ids;
    size_t added_count;   /* since the last sweep, of those that are not kept */
    uint64_t sweep_count; /* after each, an id may stand for another text */
    /* By the caller's address. A game passes the same literal again and again, and this spares hashing it. */
    tocsin_text *recent[TOCSIN_RECENT_TEXTS];
} tocsin_texts;

static inline size_t tocsin_texts_recent_place(const char *text) {
    return (size_t)((uint64_t)(uintptr_t)text * 0x9E3779B97F4A7C15U >> 56);
}

/* Each returns NULL if the table lacks the text. */
tocsin_text *tocsin_texts_search(tocsin_texts *texts, const char *text);

static inline tocsin_text *tocsin_texts_find(tocsin_texts *texts, const char *text) {
    tocsin_text *recent = texts->recent[tocsin_texts_recent_place(text)];
    return recent && strcmp(recent->text, text) == 0 ? recent : tocsin_texts_search(texts, text);
}

static inline tocsin_text *tocsin_texts_at(const tocsin_texts *texts, uint32_t id) {
    return id - 1 < texts->by_id.count ? texts->by_id.items[id - 1] : NULL;
}

/* Adds a text that the table lacks, with a copy of `data`. NULL if there is no memory, or at the limit. */
tocsin_text *tocsin_texts_add(const tocsin_context *context, tocsin_texts *texts, const char *text, const void *data,
                              size_t data_bytes);
/* Finds a text, or adds it with no data. */
tocsin_text *tocsin_texts_intern(const tocsin_context *context, tocsin_texts *texts, const char *text);
/* Makes a text stay for good, and returns its id; 0 for NULL. */
uint32_t tocsin_texts_keep(tocsin_texts *texts, tocsin_text *text);

/* A game may print a new text for each play. Mark the ids that are still in use, which may be 0; a sweep then frees
 * the others that are not kept. */
void tocsin_texts_mark(tocsin_texts *texts, uint32_t id);
void tocsin_texts_sweep(const tocsin_context *context, tocsin_texts *texts);

void tocsin_texts_free(const tocsin_context *context, tocsin_texts *texts);

#endif
