/* All the verbs, and the fields of each. Any thread. */
#ifndef TOCSIN_SCENE_GRAMMAR_H
#define TOCSIN_SCENE_GRAMMAR_H

#include "scene/verbs.h"

#define TOCSIN_MAX_FIELDS 32

/* The tables of verbs, and then NULL. */
extern const tocsin_verb *const tocsin_verb_tables[];

/* A verb's own fields and those of its row. Those that go by place come first. */
typedef struct tocsin_grammar {
    size_t count;
    const tocsin_field *fields[TOCSIN_MAX_FIELDS];
} tocsin_grammar;

void tocsin_verb_grammar(const tocsin_verb *verb, tocsin_grammar *grammar);

#endif
