/* Which language's files and captions are taken, with fallbacks. */
#ifndef TOCSIN_ENGINE_NAMES_LANGUAGES_H
#define TOCSIN_ENGINE_NAMES_LANGUAGES_H

#include "bank/bank.h"
#include "engine/names/conditions.h"

#define TOCSIN_MOST_LANGUAGES 16

/* The hashes of their names, the preferred first. */
typedef struct tocsin_languages {
    uint64_t items[TOCSIN_MOST_LANGUAGES];
    uint32_t count;
} tocsin_languages;

/* Reads a list such as "pt-BR en". False if it has too many, fallbacks included. */
bool tocsin_languages_read(const char *text, tocsin_languages *languages);

/* The condition that says which language it is; with 0, that there is none. */
tocsin_term tocsin_language_term(uint64_t language);
/* Whether a `when` asks for a language, or against one. */
bool tocsin_language_is_in(tocsin_terms when);
/* The language that a `when` asks for, or 0. */
uint64_t tocsin_language_of(tocsin_terms when);

/* Finds the best language among things that each have a `when`. Offer each, then ask. */
typedef struct tocsin_language_vote {
    const tocsin_languages *wanted;
    uint32_t best_rank; /* plus 1; 0 for none */
    uint64_t first_offered;
    bool has_neutral;
} tocsin_language_vote;

void tocsin_language_offer(tocsin_language_vote *vote, tocsin_terms when);
/* The most preferred; or 0 for those that name none; or, if all name one, the first. */
uint64_t tocsin_language_winner(const tocsin_language_vote *vote);

/* Puts on top of the conditions the language that a layer's files fall back on. */
void tocsin_language_fall_back(const tocsin_languages *wanted, const tocsin_layer *layer,
                               tocsin_condition_stack *conditions);

#endif
