/* Which language's files and captions are taken, with fallbacks. */
#ifndef TOCSIN_ENGINE_LANGUAGES_H
#define TOCSIN_ENGINE_LANGUAGES_H

#include "bank/bank.h"
#include "tocsin/engine.h"

#define TOCSIN_MOST_LANGUAGES 16

/* The hashes of their names, the preferred first. */
typedef struct tocsin_languages {
    uint64_t items[TOCSIN_MOST_LANGUAGES];
    uint32_t count;
} tocsin_languages;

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
/* 0 removes it. */
void tocsin_conditions_set_language(tocsin_conditions *conditions, uint64_t language);

/* The conditions under which to pick a layer's file: `conditions`, or `*spoken` with the language that it falls back
 * on. */
const tocsin_conditions *tocsin_layer_conditions(const tocsin_engine *engine, const tocsin_layer *layer,
                                                 const tocsin_conditions *conditions, tocsin_conditions *spoken);

#endif
