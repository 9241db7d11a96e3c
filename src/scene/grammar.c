#include "scene/grammar.h"

#include "base/assert.h"

#include <string.h>

/* `end` is no call of the API, so it is not run. */
static const tocsin_verb own_verbs[] = {{.name = "end"}, {0}};

const tocsin_verb *const tocsin_verb_tables[] = {
    own_verbs,
#define TOCSIN_TOPIC(name) tocsin_##name##_verbs,
#include "scene/topics.def"
#undef TOCSIN_TOPIC
    NULL,
};

static void add_field(const tocsin_verb *verb, tocsin_grammar *grammar, const tocsin_field *field) {
    for (const char *const *name = verb->without; name && *name; name++)
        if (strcmp(*name, field->keyword ? field->keyword : field->label) == 0)
            return;
    TOCSIN_ASSERT(grammar->count < TOCSIN_MAX_FIELDS);
    size_t at = grammar->count++;
    for (; !field->keyword && at && grammar->fields[at - 1]->keyword; at--)
        grammar->fields[at] = grammar->fields[at - 1];
    grammar->fields[at] = field;
}

static void add_members(const tocsin_verb *verb, tocsin_grammar *grammar, const tocsin_member *member) {
    for (; member && member->name; member++) {
        const tocsin_type *type = &tocsin_types[member->type];
        if (member->field.label)
            add_field(verb, grammar, &member->field);
        else
            add_members(verb, grammar, (type->pointee ? &tocsin_types[type->pointee] : type)->members);
    }
}

void tocsin_verb_grammar(const tocsin_verb *verb, tocsin_grammar *grammar) {
    static const tocsin_field as = TOCSIN_OPTION("as", "NAME", NAME);
    grammar->count = 0;
    for (const tocsin_field *field = verb->fields; field && field->label; field++)
        add_field(verb, grammar, field);
    add_members(verb, grammar, verb->row ? verb->row->parameters : NULL);
    add_members(verb, grammar, tocsin_types[verb->also].members);
    if (verb->row && tocsin_call_row_starts_sound(verb->row))
        add_field(verb, grammar, &as);
}
