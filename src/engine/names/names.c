#include "engine/names/names.h"

void tocsin_names_init(tocsin_names *names, const tocsin_context *context) {
    names->context = context;
}

void tocsin_names_free(tocsin_names *names) {
    tocsin_texts_free(names->context, &names->names);
    tocsin_texts_free(names->context, &names->condition_sets);
    tocsin_texts_free(names->context, &names->property_sets);
    tocsin_unknown_free(names->context, &names->unknown);
}

uint32_t tocsin_names_intern(tocsin_names *names, const char *name) {
    const tocsin_text *text = tocsin_texts_intern(names->context, &names->names, name);
    return text ? text->id : 0;
}

tocsin_text *tocsin_names_add_conditions(tocsin_names *names, const char *text) {
    tocsin_conditions read;
    const bool is_right = tocsin_conditions_of_call(text, &read);
    return tocsin_texts_add(names->context, &names->condition_sets, text, is_right ? read.items : NULL,
                            is_right ? read.count * sizeof *read.items : 0);
}

tocsin_result tocsin_names_set_conditions(tocsin_names *names, const char *text) {
    names->conditions_serial++;
    return tocsin_conditions_set(names->context, &names->conditions, text);
}

tocsin_result tocsin_names_set_languages(tocsin_names *names, const char *files, const char *captions) {
    tocsin_languages spoken, written;
    if (!tocsin_languages_read(files, &spoken) || !tocsin_languages_read(captions, &written))
        return tocsin_fail(names->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                           "a list holds at most %d languages, fallbacks included", TOCSIN_MOST_LANGUAGES);
    names->conditions_serial++;
    names->file_languages = spoken;
    names->caption_languages = written;
    const tocsin_term language = tocsin_language_term(spoken.count ? spoken.items[0] : 0);
    tocsin_conditions_merge(&names->conditions, (tocsin_terms){&language, 1});
    return TOCSIN_OK;
}
