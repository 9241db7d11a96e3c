/* The gain, pitch and pause that a game sets on a sound, an emitter or a bus. */
#ifndef TOCSIN_ENGINE_COMMON_CONTROLS_H
#define TOCSIN_ENGINE_COMMON_CONTROLS_H

#include "base/array.h"
#include "mixer/pace.h"
#include "mixer/ramp.h"

typedef struct tocsin_controls {
    tocsin_ramp gain, pitch;
    tocsin_pace gain_pace, pitch_pace; /* how often the game has lately changed each */
    bool paused;
} tocsin_controls;

#define TOCSIN_CONTROLS_AT_REST ((tocsin_controls){.gain = {1, 1, 0, 0}, .pitch = {1, 1, 0, 0}})

/* A ramp under the hash of a name: a layer's gain, a parameter's value or a snapshot's weight. */
typedef struct tocsin_named_ramp {
    uint64_t id;
    tocsin_ramp ramp;
} tocsin_named_ramp;

typedef TOCSIN_ARRAY(tocsin_named_ramp) tocsin_named_ramps;

/* NULL if there is none of that id. */
static inline tocsin_ramp *tocsin_named_ramp_find(const tocsin_named_ramps *ramps, uint64_t id) {
    for (size_t i = 0; i < ramps->count; i++)
        if (ramps->items[i].id == id)
            return &ramps->items[i].ramp;
    return NULL;
}

#endif
