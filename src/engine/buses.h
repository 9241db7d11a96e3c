/* The game's side of the buses. A bus is known by its name and outlives its bank, and so do the game's controls on it.
 */
#ifndef TOCSIN_ENGINE_BUSES_H
#define TOCSIN_ENGINE_BUSES_H

#include "base/array.h"
#include "engine/binding.h"
#include "engine/common/controls.h"
#include "mixer/bus.h"

/* Over the engine's life, and all its banks. */
#define TOCSIN_MOST_BUS_NAMES 1024

/* A voice on a bus that is turned off is still mixed, so it must still count. */
#define TOCSIN_LEAST_LOUDNESS 1e-9F

/* In the order in which they run. */
typedef enum tocsin_effect_origin {
    TOCSIN_EFFECT_WRITTEN,
    TOCSIN_EFFECT_OWN,
    TOCSIN_EFFECT_NIGHT,
} tocsin_effect_origin;

typedef struct tocsin_effect_state {
    tocsin_insert insert;
    struct tocsin_effect_state *next; /* on its bus */
    tocsin_effect_origin origin;
    const tocsin_effect_type *type; /* NULL for the game's own */
    uint64_t name_id;
    uint32_t place; /* among those that the bank gives the bus */
    uint32_t channels;
    float written[TOCSIN_EFFECT_MAX_SETTINGS], settings[TOCSIN_EFFECT_MAX_SETTINGS];
    tocsin_bus_state *side_chain;
    bool is_told;       /* the mixer has been asked to fade it in */
    int64_t gone_frame; /* when it has faded out; TOCSIN_NEVER while it is wanted */
    bool keeps_user;    /* it has passed the game's callbacks on */
} tocsin_effect_state;

struct tocsin_bus_state {
    tocsin_mixer_bus mixer;
    tocsin_bus_state *parent;
    const tocsin_bus *written; /* in the engine's bank, or NULL */
    tocsin_controls controls;
    float levels[TOCSIN_LEVEL_COUNT], told_levels[TOCSIN_LEVEL_COUNT];
    tocsin_ramp duck;
    float duck_release_seconds;
    bool is_played_on; /* a call has sent a sound to it, or to one under it, though no definition may */
    /* As of the last update: its own gain; and the most from here to the speakers, which is never 0. */
    float gain, loudness;
    bool budgeted, is_sounding;
    uint32_t depth;
    tocsin_effect_state *effects;
    tocsin_voice_filter *filters;
    uint32_t filter_count;
    char name[];
};

typedef struct tocsin_buses {
    TOCSIN_ARRAY(tocsin_bus_state *) all; /* a parent before its children */
    tocsin_map by_name;
    tocsin_graph *graph;
    tocsin_bus_state *music;
    tocsin_output output;
    tocsin_binaural *binaural; /* kept once it is made, since that is slow */
    uint64_t sofa_id;
    tocsin_named_ramps snapshots; /* the weights of those that are not off */
    bool levels_changed, is_ducked;
    bool graph_changed, must_dip;
    int64_t sweep_frame; /* when an effect will have faded out; 0 if none is fading */
} tocsin_buses;

/* ---- buses.c ---- */

/* Gives the binding its buses. On failure the old ones stand. */
tocsin_result tocsin_buses_bind(tocsin_engine *engine, tocsin_binding *binding);
/* NULL, having reported it, if the bank has no such bus. */
tocsin_bus_state *tocsin_bus_find(tocsin_engine *engine, const char *name);
/* Tells the mixer of every change to the graph and the levels. */
void tocsin_bus_play_on(tocsin_engine *engine, tocsin_bus_state *bus);
void tocsin_buses_update(tocsin_engine *engine);
void tocsin_buses_free(tocsin_engine *engine);

/* Whether `bus` is `top` or under it. */
static inline bool tocsin_bus_is_under(const tocsin_bus_state *bus, const tocsin_bus_state *top) {
    while (bus && bus != top)
        bus = bus->parent;
    return bus != NULL;
}

/* ---- graph.c ---- */

/* Sends the mixer the buses as they now are. False if there is no memory, and then the old graph stands. */
bool tocsin_graph_send(tocsin_engine *engine);
void tocsin_graph_free(const tocsin_context *context, void *graph);

/* ---- effects.c ---- */

/* Brings a bus's effects into line with the bank. False if there is no memory. */
bool tocsin_effects_bind(tocsin_engine *engine, tocsin_bus_state *bus);
/* Whether nothing but a reverb's echoes leaves the bus, so that the direction of what goes in is lost. */
bool tocsin_bus_is_all_reverb(const tocsin_bus_state *bus);
/* The same effect for so many channels, not yet in any list; NULL if there is no memory. */
tocsin_effect_state *tocsin_effect_remake(tocsin_engine *engine, const tocsin_effect_state *effect, uint32_t channels);
void tocsin_effect_free(const tocsin_context *context, void *effect);
int64_t tocsin_effect_fade_frames(const tocsin_engine *engine);

/* ---- levels.c ---- */

void tocsin_levels_update(tocsin_engine *engine);

/* ---- ducks.c ---- */

void tocsin_ducks_update(tocsin_engine *engine);

#endif
