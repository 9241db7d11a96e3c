/* The types of effect that can be asked for by name. A registry never changes, so any thread may read it. */
#ifndef TOCSIN_EFFECTS_REGISTRY_H
#define TOCSIN_EFFECTS_REGISTRY_H

#include "effects/type.h"

typedef struct tocsin_effect_registry {
    const tocsin_effect_type *const *types;
    size_t count;
} tocsin_effect_registry;

/* "equaliser", "compressor", "delay" and "reverb". */
extern const tocsin_effect_registry tocsin_built_in_effects;

/* NULL if there is none of that name. */
const tocsin_effect_type *tocsin_effect_find(const tocsin_effect_registry *registry, const char *name);

#endif
