#include "engine/names/languages.h"

#include "bank/words.h"
#include "base/text.h"

bool tocsin_languages_read(const char *text, tocsin_languages *languages) {
    languages->count = 0;
    for (tocsin_span word; tocsin_next_word(&text, &word);)
        if (!tocsin_languages_add(languages, word.text, word.length))
            return false;
    return true;
}

bool tocsin_language_is_in(tocsin_terms when) {
    for (size_t i = 0; i < when.count; i++)
        if (when.items[i].key == tocsin_language_term(0).key)
            return true;
    return false;
}

uint64_t tocsin_language_of(tocsin_terms when) {
    const uint64_t key = tocsin_language_term(0).key;
    for (size_t i = 0; i < when.count; i++)
        if (when.items[i].key == key && !when.items[i].negated)
            return when.items[i].value;
    return 0;
}

void tocsin_language_offer(tocsin_language_vote *vote, tocsin_terms when) {
    const uint64_t language = tocsin_language_of(when);
    vote->has_neutral |= !language;
    vote->first_offered = vote->first_offered ? vote->first_offered : language;
    for (uint32_t rank = 1; rank <= vote->wanted->count && (!vote->best_rank || rank < vote->best_rank); rank++)
        if (vote->wanted->items[rank - 1] == language)
            vote->best_rank = rank;
}

uint64_t tocsin_language_winner(const tocsin_language_vote *vote) {
    return vote->best_rank ? vote->wanted->items[vote->best_rank - 1] : vote->has_neutral ? 0 : vote->first_offered;
}

tocsin_languages tocsin_languages_under(const tocsin_condition_stack *conditions) {
    const uint64_t language = tocsin_condition_value(conditions, tocsin_language_term(0).key);
    const tocsin_languages *list = conditions->languages;
    return list && list->count && list->items[0] == language ? *list : (tocsin_languages){{language}, language != 0};
}

void tocsin_language_fall_back(const tocsin_languages *wanted, const tocsin_layer *layer,
                               tocsin_condition_stack *conditions) {
    if (!wanted->count && (!layer->choice_count || !layer->choices->when.count))
        return;
    /* A play that names another language than the engine's gets just that. */
    const tocsin_term preferred = tocsin_language_term(wanted->count ? wanted->items[0] : 0);
    if (tocsin_condition_value(conditions, preferred.key) != preferred.value)
        return;
    tocsin_language_vote vote = {.wanted = wanted};
    conditions->top = preferred;
    for (size_t i = 0; i < layer->choice_count; i++) {
        const tocsin_terms when = layer->choices[i].when;
        conditions->top.value = tocsin_language_of(when);
        if (tocsin_when_holds(when, conditions))
            tocsin_language_offer(&vote, when);
    }
    conditions->top.value = tocsin_language_winner(&vote);
}
