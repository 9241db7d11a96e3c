#include "engine/api/subjects.h"

#include "base/text.h"

#include <string.h>

static bool has_layer(const tocsin_group *group, const char *name) {
    for (size_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[i];
        if (*tocsin_layer_name(layer) ? tocsin_name_equals(tocsin_layer_name(layer), name)
                                      : layer->group && has_layer(layer->group, name))
            return true;
    }
    return false;
}

bool tocsin_look_up_layer(tocsin_subject *subject, const char *name) {
    if (!has_layer(tocsin_sound_of(subject->group)->root.plan->group, name))
        return false;
    subject->layer_id = tocsin_name_hash(name, strlen(name));
    return true;
}
