/* The conditions that hold for a sound at this moment. They are looked up where they are kept, and never copied into
 * the sound, so its later picks follow the game's changes. */
#ifndef TOCSIN_ENGINE_NAMES_CONDITIONS_H
#define TOCSIN_ENGINE_NAMES_CONDITIONS_H

#include "bank/conditions.h"

/* The strongest first. */
typedef enum tocsin_condition_level {
    TOCSIN_CONDITIONS_OF_CALL,
    TOCSIN_CONDITIONS_OF_EMITTER,
    TOCSIN_CONDITIONS_OF_ENGINE,
    TOCSIN_CONDITIONS_OF_ACTOR,
    TOCSIN_CONDITION_LEVELS,
} tocsin_condition_level;

typedef struct tocsin_condition_stack {
    /* Within a level, a later term goes over an earlier. One with an empty value hides those under it. */
    tocsin_terms levels[TOCSIN_CONDITION_LEVELS];
    tocsin_term top;                   /* goes over them all, unless its key is 0 */
    const tocsin_languages *languages; /* the engine's, for files; or NULL */
} tocsin_condition_stack;

/* The hash of the key's value, or 0 if it has none. */
static inline uint64_t tocsin_condition_value(const tocsin_condition_stack *stack, uint64_t key) {
    if (stack->top.key == key)
        return stack->top.value;
    for (const tocsin_terms *terms = stack->levels; terms < stack->levels + TOCSIN_CONDITION_LEVELS; terms++)
        for (uint32_t i = terms->count; i--;)
            if (terms->items[i].key == key)
                return terms->items[i].value;
    return 0;
}

static inline bool tocsin_when_holds(tocsin_terms when, const tocsin_condition_stack *stack) {
    for (uint32_t i = 0; i < when.count; i++)
        if ((tocsin_condition_value(stack, when.items[i].key) == when.items[i].value) == when.items[i].negated)
            return false;
    return true;
}

/* Sets `key=value` pairs over `conditions`, and reports a mistake, after which nothing has changed. */
tocsin_result tocsin_conditions_set(const tocsin_context *context, tocsin_conditions *conditions, const char *text);

/* Reads a call's conditions, and keeps those that clear a key. False, silently, on a mistake. */
bool tocsin_conditions_of_call(const char *text, tocsin_conditions *conditions);

#endif
