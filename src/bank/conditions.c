#include "bank/conditions.h"

#include "bank/words.h"
#include "base/text.h"

#include <string.h>

static uint32_t place_of(const tocsin_conditions *conditions, uint64_t key) {
    uint32_t at = 0;
    while (at < conditions->count && conditions->items[at].key != key)
        at++;
    return at;
}

/* False if there is no room. */
static bool set(tocsin_conditions *conditions, tocsin_term term) {
    const uint32_t at = place_of(conditions, term.key);
    if (!term.value) {
        if (at < conditions->count)
            conditions->items[at] = conditions->items[--conditions->count];
        return true;
    }
    if (at == TOCSIN_MAX_CONDITIONS)
        return false;
    conditions->count += at == conditions->count;
    conditions->items[at] = term;
    return true;
}

static void copy(tocsin_conditions *to, const tocsin_conditions *from) {
    to->count = from->count;
    memcpy(to->items, from->items, from->count * sizeof *from->items);
}

tocsin_result tocsin_conditions_read(tocsin_conditions *conditions, const char *text, tocsin_failure *failure) {
    tocsin_conditions changed;
    copy(&changed, conditions);
    text = text ? text : "";
    for (tocsin_term term; tocsin_next_term(&text, &term, failure);) {
        if (term.negated)
            return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "a condition is set with =; only `when` takes !=");
        if (!set(&changed, term))
            return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "more than %d conditions are set at once",
                                      TOCSIN_MAX_CONDITIONS);
    }
    if (failure->result == TOCSIN_OK)
        copy(conditions, &changed);
    return failure->result;
}

void tocsin_conditions_merge(tocsin_conditions *conditions, tocsin_terms terms) {
    for (uint32_t i = 0; i < terms.count; i++)
        set(conditions, terms.items[i]);
}

bool tocsin_terms_hold(tocsin_terms when, const tocsin_conditions *conditions) {
    for (uint32_t i = 0; i < when.count; i++) {
        const uint32_t at = place_of(conditions, when.items[i].key);
        const uint64_t value = at < conditions->count ? conditions->items[at].value : 0;
        if ((value == when.items[i].value) == when.items[i].negated)
            return false;
    }
    return true;
}

tocsin_term tocsin_language_term(uint64_t language) {
    return (tocsin_term){tocsin_name_hash("language", sizeof "language" - 1), language, false};
}

bool tocsin_languages_add(tocsin_languages *languages, const char *name, size_t name_length) {
    for (size_t length = name_length; length; length--) {
        if (length < name_length && name[length] != '-' && name[length] != '_')
            continue;
        if (languages->count == TOCSIN_MOST_LANGUAGES)
            return false;
        languages->items[languages->count++] = tocsin_name_hash(name, length);
    }
    return true;
}
