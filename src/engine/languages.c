#include "engine/engine.h"

#include "bank/words.h"
#include "base/text.h"

static uint64_t language_key(void) {
    return tocsin_name_hash("language", sizeof "language" - 1);
}

static uint64_t language_of(tocsin_terms terms) {
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i].key == language_key() && !terms.items[i].negated)
            return terms.items[i].value;
    return 0;
}

void tocsin_language_offer(tocsin_language_vote *vote, tocsin_terms when) {
    const uint64_t language = language_of(when);
    vote->has_neutral |= !language;
    vote->first_offered = vote->first_offered ? vote->first_offered : language;
    for (uint32_t rank = 1; rank <= vote->wanted->count && (!vote->best_rank || rank < vote->best_rank); rank++)
        if (vote->wanted->items[rank - 1] == language)
            vote->best_rank = rank;
}

uint64_t tocsin_language_winner(const tocsin_language_vote *vote) {
    return vote->best_rank ? vote->wanted->items[vote->best_rank - 1] : vote->has_neutral ? 0 : vote->first_offered;
}

void tocsin_conditions_set_language(tocsin_conditions *conditions, uint64_t language) {
    const tocsin_term term = {language_key(), language, false};
    tocsin_conditions_merge(conditions, (tocsin_terms){&term, 1});
}

const tocsin_conditions *tocsin_layer_conditions(const tocsin_engine *engine, const tocsin_layer *layer,
                                                 const tocsin_conditions *conditions, tocsin_conditions *spoken) {
    const tocsin_languages *wanted = &engine->file_languages;
    if (!wanted->count && (!layer->choice_count || !layer->choices->when.count))
        return conditions;
    /* A play that names another language than the engine's gets just that. */
    if (language_of((tocsin_terms){conditions->items, conditions->count}) != (wanted->count ? wanted->items[0] : 0))
        return conditions;
    tocsin_language_vote vote = {.wanted = wanted};
    *spoken = *conditions;
    for (size_t i = 0; i < layer->choice_count; i++) {
        const tocsin_terms when = layer->choices[i].when;
        tocsin_conditions_set_language(spoken, language_of(when));
        if (tocsin_terms_hold(when, spoken))
            tocsin_language_offer(&vote, when);
    }
    tocsin_conditions_set_language(spoken, tocsin_language_winner(&vote));
    return spoken;
}

static bool read_languages(const char *text, tocsin_languages *languages) {
    languages->count = 0;
    for (tocsin_span word; tocsin_next_word(&text, &word);) {
        for (size_t length = word.length; length; length--) {
            if (length < word.length && word.text[length] != '-' && word.text[length] != '_')
                continue;
            if (languages->count == TOCSIN_MOST_LANGUAGES)
                return false;
            languages->items[languages->count++] = tocsin_name_hash(word.text, length);
        }
    }
    return true;
}

tocsin_result tocsin_set_language(tocsin_engine *engine, const char *files, const char *captions) {
    tocsin_languages spoken, written;
    files = files ? files : "";
    if (!read_languages(files, &spoken) || !read_languages(captions ? captions : files, &written))
        return tocsin_fail(engine->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                           "a list holds at most %d languages, fallbacks included", TOCSIN_MOST_LANGUAGES);
    TOCSIN_NOTE(engine, set_language, files, captions);
    engine->file_languages = spoken;
    engine->caption_languages = written;
    tocsin_conditions_set_language(&engine->conditions, spoken.count ? spoken.items[0] : 0);
    return TOCSIN_OK;
}
