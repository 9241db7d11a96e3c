/* The game's side of the buses. A bus is known by its name and outlives its bank, and so do the game's controls on it.
 */
#ifndef TOCSIN_ENGINE_BUSES_H
#define TOCSIN_ENGINE_BUSES_H

#include "base/array.h"
#include "engine/binding.h"
#include "mixer/bus.h"

/* Over the engine's life, and all its banks. */
#define TOCSIN_MOST_BUS_NAMES 1024

/* What the game has set on a sound, an emitter or a bus. */
typedef struct tocsin_controls {
    tocsin_ramp gain, pitch;
    bool paused;
} tocsin_controls;

#define TOCSIN_CONTROLS_AT_REST ((tocsin_controls){{1, 1, 0, 0}, {1, 1, 0, 0}, false})

struct tocsin_bus_state {
    tocsin_mixer_bus mixer;
    tocsin_bus_state *parent;
    tocsin_controls controls;
    float level;
    float loudness; /* the gain from here to the speakers, as of the last update; never 0 */
    bool budgeted;
    uint32_t depth;
    char name[];
};

typedef struct tocsin_buses {
    TOCSIN_ARRAY(tocsin_bus_state *) all; /* a parent before its children */
    tocsin_map by_name;
    tocsin_graph *graph;
    tocsin_bus_state *music;
} tocsin_buses;

/* Gives the binding its buses, and the mixer their tree and levels. On failure the old ones stand. */
tocsin_result tocsin_buses_bind(tocsin_engine *engine, tocsin_binding *binding);
void tocsin_buses_update(tocsin_engine *engine);
void tocsin_buses_free(tocsin_engine *engine);

/* Whether `bus` is `top` or under it. */
static inline bool tocsin_bus_is_under(const tocsin_bus_state *bus, const tocsin_bus_state *top) {
    while (bus && bus != top)
        bus = bus->parent;
    return bus != NULL;
}

#endif
