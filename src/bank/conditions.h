/* The `when` of a file or action, and the conditions of a play that it is tested against. Keys and values are held as
 * hashes of their names, so they mean the same in every bank. */
#ifndef TOCSIN_BANK_CONDITIONS_H
#define TOCSIN_BANK_CONDITIONS_H

#include "base/report.h"

#define TOCSIN_MAX_CONDITIONS 32

typedef struct tocsin_term {
    uint64_t key;
    uint64_t value; /* 0 for an empty one */
    bool negated;   /* key!=value, which also holds when the key is not set */
} tocsin_term;

typedef struct tocsin_terms {
    const tocsin_term *items;
    uint32_t count;
} tocsin_terms;

/* Each key at most once. Only `count` needs to be zeroed. */
typedef struct tocsin_conditions {
    uint32_t count;
    tocsin_term items[TOCSIN_MAX_CONDITIONS];
} tocsin_conditions;

/* Sets each `key=value` of the text over what is there, and removes each `key=`. On failure nothing changes. */
tocsin_result tocsin_conditions_read(tocsin_conditions *conditions, const char *text, tocsin_failure *failure);

/* Sets the terms over what is there. Keys that do not fit are left out. */
void tocsin_conditions_merge(tocsin_conditions *conditions, tocsin_terms terms);

bool tocsin_terms_hold(tocsin_terms when, const tocsin_conditions *conditions);

#define TOCSIN_MOST_LANGUAGES 16

/* The hashes of their names, the preferred first. */
typedef struct tocsin_languages {
    uint64_t items[TOCSIN_MOST_LANGUAGES];
    uint32_t count;
} tocsin_languages;

/* Adds a language and those that it falls back on: "pt-BR", and then "pt". False if they do not all fit. */
bool tocsin_languages_add(tocsin_languages *languages, const char *name, size_t name_length);

/* The condition that says which language it is; with 0, that there is none. */
tocsin_term tocsin_language_term(uint64_t language);

#endif
