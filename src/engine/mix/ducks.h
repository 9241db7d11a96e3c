/* Buses that turn others down while they sound. At each update, after tocsin_mix_update, the caller begins, notes the
 * bus of each voice that is audible, and finishes. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_DUCKS_H
#define TOCSIN_ENGINE_MIX_DUCKS_H

#include "bank/bank.h"
#include "engine/mix/types.h"
#include "mixer/ramp.h"

/* A bus's part in ducking. */
typedef struct tocsin_bus_duck {
    tocsin_ramp gain;
    float release_seconds; /* of the duck that last held it down */
} tocsin_bus_duck;

/* False if the bank has no ducks and no bus is still ducked. The other two calls are then not needed. */
bool tocsin_ducks_begin(tocsin_mix *mix);
/* Notes the bus and those above it. */
void tocsin_ducks_note_sounding(tocsin_bus_state *bus);
void tocsin_ducks_finish(tocsin_mix *mix);

/* For a restore: puts a bus's duck where it was at once. False if there is no memory. */
bool tocsin_ducks_jump(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_bus_duck duck);

#endif
