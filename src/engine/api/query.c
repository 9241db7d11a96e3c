/* The calls of tocsin/query.h. None catches up with the mixer, so asking never changes what is heard. */
#include "tocsin/query.h"

#include "base/text.h"
#include "engine/api/lock.h"
#include "engine/api/subjects.h"
#include "engine/mix/readings.h"
#include "engine/sounds/listing.h"
#include "engine/sounds/queries.h"
#include "engine/voices/readings.h"

#include <string.h>

bool tocsin_get_target_status(const tocsin_engine *engine, tocsin_target target, tocsin_target_status *status) {
    tocsin_subject subject;
    tocsin_lock(engine);
    const bool is_found = tocsin_look_up_subject(engine, target, &subject);
    *status = is_found ? tocsin_voices_read_controls(&engine->voices, &subject) : (tocsin_target_status){0};
    return tocsin_unlock_with_answer(engine, is_found);
}

size_t tocsin_list_sounds(const tocsin_engine *engine, tocsin_target target, tocsin_sound_info *infos,
                          size_t capacity) {
    tocsin_subject subject;
    size_t count = 0;
    tocsin_lock(engine);
    if (tocsin_look_up_subject(engine, target, &subject))
        count = tocsin_sounds_list(&engine->sounds, &subject, tocsin_get_clock(engine).heard_frame, infos, capacity);
    tocsin_unlock(engine);
    return count;
}

/* False for a stale handle. That of 0 gives NULL, which stands for the engine. */
static bool find_owner(const tocsin_engine *engine, tocsin_emitter emitter, const tocsin_emitter_state **state) {
    *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    return *state || !emitter.id;
}

bool tocsin_get_parameter(const tocsin_engine *engine, tocsin_emitter emitter, const char *name,
                          tocsin_reading *value) {
    tocsin_lock(engine);
    const tocsin_parameter *parameter = tocsin_bank_find_parameter(engine->bank, name ? name : "");
    const tocsin_emitter_state *state = NULL;
    const bool is_found =
        parameter && parameter->index != TOCSIN_PARAMETER_DISTANCE && find_owner(engine, emitter, &state);
    const tocsin_named_ramps *own = state && state->has_parameters ? &state->extra->parameters : NULL;
    *value = is_found ? tocsin_mix_read_parameter(&engine->mix, parameter, own) : (tocsin_reading){0};
    if (is_found && parameter->level_of)
        value->value = value->target =
            tocsin_mix_level_at(&engine->mix, parameter, emitter.id, tocsin_get_clock(engine).heard_frame);
    return tocsin_unlock_with_answer(engine, is_found);
}

bool tocsin_get_snapshot(const tocsin_engine *engine, const char *name, tocsin_reading *weight) {
    tocsin_lock(engine);
    const tocsin_snapshot *snapshot = tocsin_bank_find_snapshot(engine->bank, name ? name : "");
    *weight = snapshot ? tocsin_mix_read_snapshot(&engine->mix, snapshot) : (tocsin_reading){0};
    return tocsin_unlock_with_answer(engine, snapshot != NULL);
}

/* ---- Conditions ---- */

/* Adds as much as fits to a text of `length`, and returns the length of the whole. */
static size_t append(char *text, size_t text_bytes, size_t length, const char *more) {
    const size_t more_length = strlen(more);
    if (length < text_bytes) {
        const size_t fitting = TOCSIN_MIN(more_length, text_bytes - length - 1);
        memcpy(text + length, more, fitting);
        text[length + fitting] = '\0';
    }
    return length + more_length;
}

static const char *spell(const tocsin_engine *engine, uint64_t hash) {
    const char *text = hash ? tocsin_names_spelling(&engine->names, hash) : "";
    return text ? text : "?";
}

/* What must stand round a value for it to be read as one word. */
static const char *quote_for(const char *value) {
    bool is_word = *value != '=';
    for (const char *at = value; *at; at++)
        is_word &= *at != ',' && !tocsin_blank_bytes(at);
    /* A quote at the start would be taken for an opening one. */
    is_word &= *value != '"' && *value != '\'';
    return is_word ? "" : !strchr(value, '"') ? "\"" : !strchr(value, '\'') ? "'" : "";
}

size_t tocsin_get_condition(const tocsin_engine *engine, tocsin_emitter emitter, const char *key, char *value,
                            size_t value_bytes) {
    const tocsin_emitter_state *state = NULL;
    uint64_t hash = 0;
    tocsin_lock(engine);
    if (key && find_owner(engine, emitter, &state)) {
        const tocsin_condition_stack stack = tocsin_call_conditions(&engine->sounds, 0, state, (tocsin_terms){0});
        hash = tocsin_condition_value(&stack, tocsin_name_hash(key, strlen(key)));
    }
    const size_t length = append(value, value_bytes, 0, spell(engine, hash));
    tocsin_unlock(engine);
    return length;
}

size_t tocsin_get_conditions(const tocsin_engine *engine, tocsin_emitter emitter, char *text, size_t text_bytes) {
    tocsin_lock(engine);
    const tocsin_conditions *global = &engine->names.conditions;
    const tocsin_terms terms = emitter.id
                                   ? tocsin_emitter_terms(tocsin_emitter_find(&engine->space.emitters, emitter.id))
                                   : (tocsin_terms){global->items, global->count};
    size_t length = append(text, text_bytes, 0, "");
    for (uint32_t i = 0; i < terms.count; i++) {
        const char *value = spell(engine, terms.items[i].value), *quote = quote_for(value);
        const char *const parts[] = {i ? " " : "", spell(engine, terms.items[i].key), "=", quote, value, quote};
        for (size_t part = 0; part < TOCSIN_COUNT(parts); part++)
            length = append(text, text_bytes, length, parts[part]);
    }
    tocsin_unlock(engine);
    return length;
}
