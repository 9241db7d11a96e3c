/* The gains, filters and sends that the bank gives the buses, blended with its snapshots and then shaped by
 * their curves. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_LEVELS_H
#define TOCSIN_ENGINE_MIX_LEVELS_H

#include "bank/bank.h"
#include "base/array.h"
#include "engine/mix/types.h"
#include "mixer/ramp.h"

typedef struct tocsin_bus_levels {
    float wanted[TOCSIN_LEVEL_COUNT];
    tocsin_ramp sent[TOCSIN_LEVEL_COUNT]; /* as the mixer has them */
    bool has_followed;                    /* its curves have given it levels, from which it can glide */
} tocsin_bus_levels;

/* A snapshot that is not off. It keeps its weight while no bank defines it. */
typedef struct tocsin_active_snapshot {
    uint64_t id;
    tocsin_ramp weight;
    const tocsin_snapshot *written; /* in the bound bank, or NULL */
} tocsin_active_snapshot;

typedef TOCSIN_ARRAY(tocsin_active_snapshot) tocsin_active_snapshots;

/* Fades a snapshot of the bound bank to a weight from 0 to 1. A failure is reported and changes nothing. */
tocsin_result tocsin_mix_set_snapshot(tocsin_mix *mix, const tocsin_snapshot *snapshot, float weight);

/* ---- For the module's own files ---- */

void tocsin_levels_bind(tocsin_mix *mix, const tocsin_bank *bank);
void tocsin_levels_update(tocsin_mix *mix);
/* Puts a level on a ramp at once, wherever it was. False if there is no memory. */
bool tocsin_levels_jump(tocsin_mix *mix, tocsin_bus_state *bus, size_t level, tocsin_ramp ramp);
void tocsin_levels_free(tocsin_mix *mix);

#endif
