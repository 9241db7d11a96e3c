/* The effects on each bus: the bank's, the game's own, and night mode. One that comes or goes is faded. The game's
 * thread. Each call that returns a result reports its failure, and has then changed nothing. */
#ifndef TOCSIN_ENGINE_MIX_INSERTS_H
#define TOCSIN_ENGINE_MIX_INSERTS_H

#include "engine/mix/types.h"
#include "mixer/bus.h"
#include "tocsin/mix.h"

typedef struct tocsin_insert_state tocsin_insert_state;

/* These three are as tocsin/mix.h describes. No text may be NULL. */
tocsin_result tocsin_mix_set_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *effect, const char *settings);
tocsin_result tocsin_mix_set_own_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *name,
                                        const tocsin_effect_callbacks *callbacks);
tocsin_result tocsin_mix_set_night_mode(tocsin_mix *mix, bool on);

/* Whether nothing but a reverb's echoes leaves the bus, so that the direction of what goes in is lost. */
bool tocsin_bus_is_all_reverb(const tocsin_bus_state *bus);

/* How many effects are waiting for their files. */
uint32_t tocsin_inserts_count_loading(const tocsin_mix *mix);

/* ---- For the module's own files ---- */

/* The settings of one of the bank's effects: as the bank gives them, with the game's changes, and room for more. */
typedef struct tocsin_insert_settings {
    const tocsin_effect_type *type; /* NULL if the bus has no effect at that place */
    const float *written, *wanted;
    float *scratch;
} tocsin_insert_settings;

tocsin_insert_settings tocsin_inserts_get_settings(const tocsin_bus_state *bus, uint32_t place);
/* Gives that effect the settings in its `scratch`. False if there is no memory. */
bool tocsin_inserts_take_scratch(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t place);

/* If night mode is on, has it follow the bank and its curves. */
void tocsin_inserts_tune_night_mode(tocsin_mix *mix);

/* Brings a bus's effects into line with the bank; new ones get so many channels. False if there is no memory, and then
 * nothing has changed. */
bool tocsin_inserts_bind(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels);
size_t tocsin_inserts_count(const tocsin_bus_state *bus);

/* Has the bank's effects follow their curves, and replaces those whose files have been read. It comes before the
 * graph's update, and is needed only while `inserts_need_update`. */
void tocsin_inserts_update(tocsin_mix *mix);

/* A graph takes a bus's effects in two steps. The first makes a list of replacements for those that have another number
 * of channels, and changes nothing. It is false if there is no memory, and the caller must then free the list. */
bool tocsin_inserts_prepare(const tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t channels,
                            tocsin_insert_state **replacements);
/* The second needs room in the outbox for a command and a discard for each effect. It retires those that the graph will
 * not have, fills `slots` with the rest, returns how many, and raises `*sweep_frame` to when all will have faded out
 * that are doing so. */
size_t tocsin_inserts_commit(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels,
                             tocsin_insert_state *replacements, tocsin_graph_insert *slots, int64_t *sweep_frame);

/* Frees some of the effects that the mixer has done with: only as many as take a small part of a millisecond. */
void tocsin_inserts_free_unused(tocsin_mix *mix);

/* Gives up the effects that are being made for a list. */
void tocsin_inserts_cancel(tocsin_insert_state *list);
void tocsin_inserts_free(const tocsin_context *context, tocsin_insert_state *list);

#endif
