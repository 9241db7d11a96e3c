/* A bank as one engine uses it. It lives as long as it is the engine's, or a sound or an event refers to it. */
#ifndef TOCSIN_ENGINE_BINDING_H
#define TOCSIN_ENGINE_BINDING_H

#include "bank/bank.h"
#include "base/map.h"
#include "base/memory.h"
#include "engine/mix/types.h"
#include "tocsin/engine.h"

/* The `properties` of a call. The latest are kept, since a game repeats them. */
typedef struct tocsin_call_properties {
    size_t users;
    tocsin_overrides overrides;
    char text[];
} tocsin_call_properties;

typedef struct tocsin_binding {
    size_t users;
    tocsin_bank *bank;
    tocsin_bus_state *buses[TOCSIN_MAX_BUSES]; /* by the bank's index */
    tocsin_arena arena;
    tocsin_map file_groups; /* for the files that have been played by themselves */
    tocsin_map unknown;     /* the hashes of the names that have been reported */
    tocsin_call_properties *latest_properties;
    tocsin_group pushed_group; /* what a stream of the game's own PCM counts as */
} tocsin_binding;

/* Takes a reference to the bank. NULL if there is no memory. */
tocsin_binding *tocsin_binding_create(tocsin_engine *engine, tocsin_bank *bank);
void tocsin_binding_destroy(tocsin_engine *engine, tocsin_binding *binding);

static inline void tocsin_binding_release(tocsin_engine *engine, tocsin_binding *binding) {
    if (!--binding->users)
        tocsin_binding_destroy(engine, binding);
}

/* A group, or an audio file dressed as one. NULL if there is neither. */
const tocsin_group *tocsin_binding_find(tocsin_engine *engine, tocsin_binding *binding, const char *name);

/* Reports, once for each name, that there is no such `what`. `nearest` may be NULL. */
void tocsin_binding_complain(tocsin_engine *engine, const char *what, const char *name,
                             const char *(*nearest)(const tocsin_bank *, const char *));

/* NULL, having reported why, if the text is wrong. */
tocsin_call_properties *tocsin_call_properties_get(tocsin_engine *engine, tocsin_binding *binding, const char *text);
void tocsin_call_properties_release(tocsin_engine *engine, tocsin_call_properties *properties);

#endif
