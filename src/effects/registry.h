/* The types of effect that can be asked for by name. A registry never changes, so any thread may read it. */
#ifndef TOCSIN_EFFECTS_REGISTRY_H
#define TOCSIN_EFFECTS_REGISTRY_H

#include "base/report.h"
#include "effects/type.h"

#define TOCSIN_MAX_EFFECT_TYPES 256
#define TOCSIN_EFFECT_NAME_BYTES 48

typedef struct tocsin_effect_registry {
    const tocsin_effect_type *const *types;
    size_t count;
} tocsin_effect_registry;

extern const tocsin_effect_registry tocsin_built_in_effects;

/* In any letter case. NULL if there is none of that name. */
const tocsin_effect_type *tocsin_effect_find(const tocsin_effect_registry *registry, const char *name);

/* Whether it could name a type or a setting. It may be NULL. */
bool tocsin_effect_is_name(const char *name);

/* Whether the type is well formed, and may join the registry. */
bool tocsin_effect_check_type(const tocsin_effect_registry *registry, const tocsin_effect_type *type,
                              tocsin_failure *failure);

/* The library that the type needs and this build lacks; or NULL. */
const char *tocsin_effect_lack(const tocsin_effect_type *type);

#endif
