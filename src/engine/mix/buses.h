/* The game's side of the buses. A bus is known by its name and outlives its bank, and so do the game's controls on it.
 * The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_BUSES_H
#define TOCSIN_ENGINE_MIX_BUSES_H

#include "bank/bank.h"
#include "base/map.h"
#include "engine/common/controls.h"
#include "engine/mix/ducks.h"
#include "engine/mix/graph.h"
#include "engine/mix/levels.h"
#include "mixer/bus.h"

/* Over the engine's life, and all its banks. */
#define TOCSIN_MOST_BUS_NAMES 1024

/* A voice on a bus that is turned off is still mixed, so it must still count. */
#define TOCSIN_LEAST_LOUDNESS 1e-9F

struct tocsin_bus_state {
    tocsin_mixer_bus mixer;

    /* Each of these is written by the file that declares its type. They also keep what the mixer writes and what the
     * voices read on different cache lines. */
    tocsin_bus_levels levels;
    tocsin_bus_buffers buffers;
    struct tocsin_insert_state *inserts; /* in the order in which they run */
    tocsin_bus_duck duck;

    const tocsin_bus *written; /* in the bound bank, or NULL if that has no such bus */
    uint32_t depth;            /* how many buses are above it, if the bank has no such bus */
    bool is_played_on;         /* a call has sent a sound to it, or to one under it, though no definition may */
    bool is_followed;          /* a parameter follows its level; written by followers.c */

    /* What is read for each voice. */
    bool budgeted;                  /* its voices count against the voice budget */
    bool is_sounding;               /* noted since tocsin_ducks_begin; written by ducks.c */
    float gain;                     /* its own, as of the last update */
    float loudness;                 /* the most gain from here to the speakers, without ducking; never 0 */
    tocsin_bus_state *parent;       /* NULL for master */
    tocsin_bus_state *pause_parent; /* the next bus up whose pause holds it: the parent, but master for `interface` */
    tocsin_controls controls;       /* storage that the voices' code changes */
    char name[];
};

typedef struct tocsin_buses {
    TOCSIN_ARRAY(tocsin_bus_state *) all; /* in the reverse of the order of mixing, so a parent before its children */
    tocsin_map by_name;
    size_t bound_count;
    tocsin_bus_state *by_index[TOCSIN_MAX_BUSES]; /* those of the bound bank */
} tocsin_buses;

/* NULL, with no report, if the bound bank has no such bus. */
tocsin_bus_state *tocsin_mix_find_bus(const tocsin_mix *mix, const char *name);

/* Notes that a call has sent a sound to the bus, so that its reverbs and delays must pass the dry sound. */
void tocsin_mix_play_on(tocsin_mix *mix, tocsin_bus_state *bus);

/* Has the mixer ramp the game's gain on the bus, from `frame` or TOCSIN_NOW. False if there is no memory. */
bool tocsin_mix_send_fader(tocsin_mix *mix, tocsin_bus_state *bus, double gain, int64_t frames, int64_t frame);

/* The bus's peak since the last call, while the mixer is metered. `bank_index` is its place in the bound bank. */
float tocsin_mix_take_peak(tocsin_mix *mix, size_t bank_index);

/* Whether `bus` is `top` or under it. */
static inline bool tocsin_bus_is_under(const tocsin_bus_state *bus, const tocsin_bus_state *top) {
    while (bus && bus != top)
        bus = bus->parent;
    return bus != NULL;
}

/* ---- For the module's own files ---- */

/* The settings that an effect of `written` has on this bus. */
static inline const float *tocsin_bus_effect_settings(const tocsin_bus_state *bus, const tocsin_bus *written,
                                                      size_t place) {
    return written->effects[place].settings[written->is_played_on || bus->is_played_on];
}

/* Has the mixer put one of the bus's gains on a ramp at once, wherever it was. False if there is no memory. */
bool tocsin_bus_jump_gain(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t slot, const tocsin_ramp *ramp);

/* A failure is reported and changes nothing. */
tocsin_result tocsin_buses_bind(tocsin_mix *mix, const tocsin_bank *bank);
void tocsin_buses_update(tocsin_mix *mix);
void tocsin_buses_free(tocsin_mix *mix);

#endif
