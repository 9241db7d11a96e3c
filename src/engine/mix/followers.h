/* The parameters that follow the level of a bus, and the level of each emitter that sounds there. The mixer only
 * measures; attack and release are applied here. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_FOLLOWERS_H
#define TOCSIN_ENGINE_MIX_FOLLOWERS_H

#include "bank/bank.h"
#include "base/array.h"
#include "engine/mix/types.h"
#include "mixer/level_meter.h"

/* Emitters past this many at once have a level of 0. */
#define TOCSIN_MOST_EMITTER_METERS 1024

/* Measures the voices of one emitter on one bus. */
typedef struct tocsin_emitter_meter {
    uint64_t emitter_id;
    const tocsin_bus_state *bus;
    tocsin_level_meter *meter;
    uint32_t users;     /* its voices */
    int64_t used_frame; /* when the last of them went */
} tocsin_emitter_meter;

typedef struct tocsin_followers {
    int64_t mixed_hop, heard_hop; /* the first that the parameters' values, and their levels as heard, have not taken */
    bool measures_emitters;       /* some parameter has per="emitter" */
    TOCSIN_ARRAY(tocsin_emitter_meter) emitter_meters;
} tocsin_followers;

/* The level of a parameter of the bound bank that has a `level_of`, at a frame no later than the mixer's. An
 * `emitter_id` of 0 asks for that of the whole bus, as does any other unless the parameter is `per_emitter`. */
float tocsin_mix_level_at(const tocsin_mix *mix, const tocsin_parameter *parameter, uint64_t emitter_id, int64_t frame);

/* For an exact engine, as it catches up with a mixer that rests at `frame`: copies what the buses' meters have gained.
 * If the game's thread then stalls, the mixer writes over them, which it would not do in a replay. */
void tocsin_followers_note_levels(const tocsin_mix *mix, int64_t frame);

/* The meter that a voice of the emitter on that bus must add to. NULL if none is wanted, or none can be had. */
tocsin_level_meter *tocsin_mix_hold_meter(tocsin_mix *mix, uint64_t emitter_id, const tocsin_bus_state *bus);
/* For when the mixer has done with that voice. */
void tocsin_mix_release_meter(tocsin_mix *mix, const tocsin_level_meter *meter);

/* ---- For the module's own files ---- */

/* After the buses and the parameters have been bound. */
void tocsin_followers_bind(tocsin_mix *mix);
void tocsin_followers_update(tocsin_mix *mix);
/* Goes on from values that have been restored, and not from what was mixed before. */
void tocsin_followers_restart(tocsin_mix *mix);
void tocsin_followers_free(tocsin_mix *mix);

#endif
