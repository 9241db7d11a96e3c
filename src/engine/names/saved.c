#include "engine/names/saved.h"

/* Returns the text if it is to be applied. */
static const char *transfer_text(tocsin_archive *archive, const tocsin_texts *texts, uint32_t id) {
    const tocsin_text *written = tocsin_archive_is_writing(archive) ? tocsin_texts_at(texts, id) : NULL;
    const char *text = tocsin_archive_text(archive, written ? written->text : NULL);
    return tocsin_archive_applies(archive) ? text : NULL;
}

static uint32_t id_of(tocsin_archive *archive, const tocsin_text *text) {
    return tocsin_archive_note_memory(archive, text != NULL) ? text->id : 0;
}

uint32_t tocsin_names_transfer_name(tocsin_archive *archive, tocsin_names *names, uint32_t id) {
    const char *text = transfer_text(archive, &names->names, id);
    return text ? id_of(archive, tocsin_texts_intern(names->context, &names->names, text)) : id;
}

uint32_t tocsin_names_transfer_properties(tocsin_archive *archive, tocsin_names *names, uint32_t id) {
    const char *text = transfer_text(archive, &names->property_sets, id);
    return text ? id_of(archive, tocsin_texts_intern(names->context, &names->property_sets, text)) : id;
}

uint32_t tocsin_names_transfer_conditions(tocsin_archive *archive, tocsin_names *names, uint32_t id) {
    const char *text = transfer_text(archive, &names->condition_sets, id);
    return text ? id_of(archive, tocsin_names_intern_conditions(names, text)) : id;
}

void tocsin_terms_transfer(tocsin_archive *archive, tocsin_terms terms, tocsin_conditions *conditions) {
    conditions->count = (uint32_t)tocsin_archive_whole(archive, terms.count, TOCSIN_MAX_CONDITIONS);
    for (uint32_t i = 0; i < conditions->count; i++) {
        tocsin_term *term = &conditions->items[i];
        *term = tocsin_archive_is_writing(archive) ? terms.items[i] : (tocsin_term){0};
        tocsin_archive_u64(archive, &term->key);
        tocsin_archive_u64(archive, &term->value);
    }
}

void tocsin_names_transfer(tocsin_archive *archive, tocsin_names *names) {
    tocsin_conditions *present = &names->conditions, saved;
    tocsin_terms_transfer(archive, (tocsin_terms){present->items, present->count}, &saved);
    if (!tocsin_archive_applies(archive))
        return;
    const uint64_t language_key = tocsin_language_term(0).key;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < present->count; i++)
        if (present->items[i].key == language_key)
            present->items[kept++] = present->items[i];
    present->count = kept;
    for (uint32_t i = 0; i < saved.count; i++)
        if (saved.items[i].key != language_key)
            tocsin_conditions_merge(present, (tocsin_terms){&saved.items[i], 1});
    names->conditions_serial++;
}
