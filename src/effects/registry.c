#include "effects/registry.h"

#include "base/memory.h"
#include "effects/compressor.h"
#include "effects/delay.h"
#include "effects/equaliser.h"
#include "effects/reverb.h"

#include <string.h>

static const tocsin_effect_type *const built_in[] = {&tocsin_equaliser, &tocsin_compressor, &tocsin_delay,
                                                     &tocsin_reverb};

const tocsin_effect_registry tocsin_built_in_effects = {built_in, TOCSIN_COUNT(built_in)};

const tocsin_effect_type *tocsin_effect_find(const tocsin_effect_registry *registry, const char *name) {
    for (size_t i = 0; i < registry->count; i++)
        if (strcmp(registry->types[i]->name, name) == 0)
            return registry->types[i];
    return NULL;
}
