#include "engine/sounds/missing.h"

#include "base/text.h"
#include "engine/sounds/queries.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_REPORTED = 4096, /* a game may make up any number of values */
    MESSAGE_PATH_BYTES = 512,
};

/* The text of a value, as the game gave it; or else the key in its braces. */
static tocsin_span spell(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_span key,
                         uint64_t value) {
    const tocsin_text *of_call = tocsin_texts_at(&sounds->names->condition_sets, sound->conditions_id);
    const char *text = of_call ? of_call->text : "";
    tocsin_failure failure;
    for (tocsin_pair pair; tocsin_next_pair(&text, true, &pair, &failure);)
        if (tocsin_name_hash(pair.value.text, pair.value.length) == value)
            return pair.value;
    text = tocsin_names_spelling(sounds->names, value);
    return text ? (tocsin_span){text, strlen(text)} : (tocsin_span){key.text - 1, key.length + 2};
}

static void report(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_written_path *path,
                   const tocsin_condition_stack *conditions) {
    char filled[MESSAGE_PATH_BYTES];
    size_t length = 0;
    const char *rest = path->text;
    for (tocsin_span key; tocsin_path_next_key(rest, &key); rest = key.text + key.length + 1) {
        const uint64_t value = tocsin_condition_value(conditions, tocsin_name_hash(key.text, key.length));
        const bool is_number = key.length == 1 && *key.text == 'n';
        if (!value && !is_number) {
            tocsin_report(sounds->context, TOCSIN_SEVERITY_WARNING, path->where,
                          "\"%s\" needs the condition \"%.*s\", which is not set", path->text, (int)key.length,
                          key.text);
            return;
        }
        const tocsin_span text = is_number ? (tocsin_span){"1", 1} : spell(sounds, sound, key, value);
        snprintf(filled + length, sizeof filled - length, "%.*s%.*s", (int)(key.text - 1 - rest), rest,
                 (int)TOCSIN_MIN(text.length, sizeof filled), text.text);
        length = strlen(filled);
    }
    const bool falls_back = path->has_language && tocsin_languages_under(conditions).count > 1;
    tocsin_report(sounds->context, TOCSIN_SEVERITY_WARNING, path->where, "there is no file \"%s%s\" for \"%s\"%s",
                  filled, rest, path->text, falls_back ? ", nor one in a later language of the list" : "");
}

void tocsin_missing_report(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_layer *layer) {
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    for (const tocsin_written_path *path = layer->paths; path < layer->paths + layer->path_count; path++) {
        if (!tocsin_path_key_count(path) || path->is_optional || !tocsin_when_holds(path->when, &conditions) ||
            tocsin_path_run_under(path, &conditions))
            continue;
        uint64_t id = tocsin_name_hash(path->text, strlen(path->text));
        for (uint32_t i = 0; i < tocsin_path_key_count(path); i++)
            id = tocsin_hash_pair(
                id,
                tocsin_condition_value(&conditions, i < path->key_count ? path->keys[i] : tocsin_language_term(0).key));
        if (sounds->missing.count < MOST_REPORTED && !tocsin_map_get_id(&sounds->missing, id) &&
            tocsin_map_put_id(sounds->context, &sounds->missing, id, sounds))
            report(sounds, sound, path, &conditions);
        /* The others only stood in for this one. */
        if (!layer->is_sentence)
            return;
    }
}
