/* The element of an effect. Its attributes are not in keys.def: they follow from its type, in the same way for a
 * built-in one and for a game's own. Any thread. */
#ifndef TOCSIN_BANK_EFFECTS_H
#define TOCSIN_BANK_EFFECTS_H

#include "bank/source.h"

typedef enum tocsin_effect_role {
    TOCSIN_EFFECT_KEY_PRESET,
    TOCSIN_EFFECT_KEY_SIDE_CHAIN,
    TOCSIN_EFFECT_KEY_VALUE,
    TOCSIN_EFFECT_KEY_CURVES,
    TOCSIN_EFFECT_KEY_FILE,
} tocsin_effect_role;

/* One attribute of a type. Its row points into it, so it must not be copied. */
typedef struct tocsin_effect_key {
    tocsin_key_row row;
    tocsin_effect_role role;
    uint32_t index, setting; /* among the type's keys, and among its settings */
    char name[TOCSIN_EFFECT_NAME_BYTES + 4];
    char help[512];
} tocsin_effect_key;

/* A type's keys have indices under this. Not every index has one, and the second is then false. */
uint32_t tocsin_effect_key_count(const tocsin_effect_type *type);
bool tocsin_effect_key_at(const tocsin_effect_type *type, uint32_t index, tocsin_effect_key *key);
/* False if the type has no such key; `failure` then says what was meant. */
bool tocsin_effect_key_find(const tocsin_effect_type *type, const char *name, tocsin_effect_key *key,
                            tocsin_failure *failure);
/* The key of the number that a NAME_by drives. */
void tocsin_effect_key_driven(const tocsin_effect_type *type, const tocsin_effect_key *by, tocsin_effect_key *driven);

/* What an effect has before anything is set. */
void tocsin_effect_set_initial(const tocsin_effect_type *type, bool is_played_on, float *settings);
/* Checks a key's text, and puts a value or a preset over the settings. */
bool tocsin_effect_take(const tocsin_effect_type *type, const tocsin_effect_key *key, const char *text, float *settings,
                        tocsin_failure *failure);

/* ---- In a tree of definitions ---- */

/* The types that a stack of sources knows. */
static inline const tocsin_effect_registry *tocsin_stack_effects(tocsin_stack stack) {
    return &stack.sources[0]->effects;
}

/* Gives the built-in source its registry: the built-in types, and then these. False, with the cause, if one is refused.
 */
bool tocsin_source_register_effects(tocsin_source *source, const tocsin_effect_type *const *types, size_t count,
                                    tocsin_failure *failure);

/* These two are as in definitions.h. An effect of an unknown type is kept as it is written. */
tocsin_node *tocsin_node_add_effect(tocsin_source *source, tocsin_node *bus, const char *tag, const char *name,
                                    tocsin_location where);
void tocsin_effect_node_set(tocsin_source *source, tocsin_node *effect, const char *name, const char *text,
                            tocsin_location where);

/* NULL for any other element, and for an effect of an unknown type. */
const tocsin_effect_type *tocsin_node_effect_type(const tocsin_node *node);
/* An effect's own attribute of that name, whose value is its text; or NULL. */
const tocsin_setting *tocsin_effect_node_get(const tocsin_node *effect, const char *name);

/* As the XML has them, for any node and any setting. */
const char *tocsin_node_tag(const tocsin_node *node);
const char *tocsin_setting_name(const tocsin_setting *setting);

#endif
