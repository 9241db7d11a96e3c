#include "engine/names/conditions.h"

#include "bank/words.h"

tocsin_result tocsin_conditions_set(const tocsin_context *context, tocsin_conditions *conditions, const char *text) {
    tocsin_failure failure;
    if (tocsin_conditions_read(conditions, text, &failure) == TOCSIN_OK)
        return TOCSIN_OK;
    return tocsin_fail(context, failure.result, TOCSIN_NOWHERE, "in the conditions \"%s\": %s", text, failure.message);
}

bool tocsin_conditions_of_call(const char *text, tocsin_conditions *conditions) {
    tocsin_failure failure;
    conditions->count = 0;
    if (tocsin_conditions_read(conditions, text, &failure) != TOCSIN_OK)
        return false;
    for (tocsin_term term; conditions->count < TOCSIN_MAX_CONDITIONS && tocsin_next_term(&text, &term, &failure);) {
        uint32_t at = 0;
        while (at < conditions->count && conditions->items[at].key != term.key)
            at++;
        if (at == conditions->count)
            conditions->items[conditions->count++] = (tocsin_term){term.key, 0, false};
    }
    return true;
}
