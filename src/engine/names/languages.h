/* Which language's files and captions are taken, with fallbacks. */
#ifndef TOCSIN_ENGINE_NAMES_LANGUAGES_H
#define TOCSIN_ENGINE_NAMES_LANGUAGES_H

#include "bank/bank.h"
#include "engine/names/conditions.h"

/* Reads a list such as "pt-BR en". False if it has too many, fallbacks included. */
bool tocsin_languages_read(const char *text, tocsin_languages *languages);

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

/* Those that a `{language}` tries in turn: the engine's list, or else just the one that the conditions name. */
tocsin_languages tocsin_languages_under(const tocsin_condition_stack *conditions);

/* Puts on top of the conditions the language that a layer's files fall back on. */
void tocsin_language_fall_back(const tocsin_languages *wanted, const tocsin_layer *layer,
                               tocsin_condition_stack *conditions);

#endif
