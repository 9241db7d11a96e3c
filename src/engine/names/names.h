/* The texts that a game gives, as ids that mean the same in every bank; and the conditions that it has set. */
#ifndef TOCSIN_ENGINE_NAMES_NAMES_H
#define TOCSIN_ENGINE_NAMES_NAMES_H

#include "base/map.h"
#include "engine/names/languages.h"
#include "engine/names/texts.h"
#include "engine/names/unknown.h"

/* The text of a key or a value that is set on the engine or on an emitter. */
typedef struct tocsin_spelling {
    bool is_set; /* as far as the sweep that is under way has found */
    char text[];
} tocsin_spelling;

typedef struct tocsin_names {
    const tocsin_context *context;
    /* Of groups, files and actors. They are never swept, so an event may point to one. A name is added only if some
     * bank has it, or the game asks for its id. */
    tocsin_texts names;
    tocsin_texts condition_sets, property_sets; /* as calls give them */
    tocsin_conditions conditions;               /* the engine's */
    uint64_t conditions_serial;                 /* of the last change to those, or to the languages */
    tocsin_languages file_languages, caption_languages;
    tocsin_unknown_names unknown;
    tocsin_map spellings; /* by hash. api/spellings.c writes it, since only that can tell which are still set */
} tocsin_names;

/* It must be all zeroes. */
void tocsin_names_init(tocsin_names *names, const tocsin_context *context);
void tocsin_names_free(tocsin_names *names);

/* The name's id, or 0 if there is no memory. */
uint32_t tocsin_names_intern(tocsin_names *names, const char *name);

/* "" for the id 0. */
static inline const char *tocsin_names_text(const tocsin_names *names, uint32_t id) {
    return id ? names->names.by_id.items[id - 1]->text : "";
}

/* NULL if there is none. */
static inline const char *tocsin_names_spelling(const tocsin_names *names, uint64_t hash) {
    const tocsin_spelling *found = tocsin_map_get_id(&names->spellings, hash);
    return found ? found->text : NULL;
}

/* Adds a call's conditions, which the table lacks, with their terms as its data. One with a mistake has no data. NULL
 * if there is no memory. */
tocsin_text *tocsin_names_add_conditions(tocsin_names *names, const char *text);

static inline tocsin_text *tocsin_names_intern_conditions(tocsin_names *names, const char *text) {
    tocsin_text *found = tocsin_texts_find(&names->condition_sets, text);
    return found ? found : tocsin_names_add_conditions(names, text);
}

/* None for the id 0. */
static inline tocsin_terms tocsin_names_terms(const tocsin_names *names, uint32_t conditions_id) {
    const tocsin_text *set = tocsin_texts_at(&names->condition_sets, conditions_id);
    return set ? (tocsin_terms){set->data, (uint32_t)(set->data_bytes / sizeof(tocsin_term))} : (tocsin_terms){0};
}

/* A number, never 0, that stands for a call's conditions over the engine's as they are now. */
static inline uint64_t tocsin_names_conditions_key(const tocsin_names *names, uint32_t conditions_id) {
    return (names->conditions_serial + names->condition_sets.sweep_count + 1) * 2 * TOCSIN_MOST_TEXTS + conditions_id;
}

/* Those that a `{language}` tries, for a play that names none of its own. */
static inline tocsin_languages tocsin_names_languages(const tocsin_names *names) {
    return tocsin_languages_under(&(tocsin_condition_stack){
        .levels = {{names->conditions.items, names->conditions.count}}, .languages = &names->file_languages});
}

/* Each reports a mistake, after which nothing has changed. */
tocsin_result tocsin_names_set_conditions(tocsin_names *names, const char *text);
tocsin_result tocsin_names_set_languages(tocsin_names *names, const char *files, const char *captions);

#endif
