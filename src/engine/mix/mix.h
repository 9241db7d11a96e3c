/* The mix as the game's thread knows it: buses, their effects and levels, snapshots, ducking, parameters and the
 * output. This header gives all of it. Calls stage their commands in the outbox, and all are for the game's thread.
 *
 * Start with tocsin_mix_init, tocsin_mix_bind and tocsin_mix_set_output, in that order, before any thread renders. */
#ifndef TOCSIN_ENGINE_MIX_MIX_H
#define TOCSIN_ENGINE_MIX_MIX_H

#include "assets/effect_loader.h"
#include "engine/common/outbox.h"
#include "engine/common/time.h"
#include "engine/mix/buses.h"
#include "engine/mix/ducks.h"
#include "engine/mix/followers.h"
#include "engine/mix/graph.h"
#include "engine/mix/inserts.h"
#include "engine/mix/levels.h"
#include "engine/mix/output.h"
#include "engine/mix/parameters.h"
#include "engine/mix/reverbs.h"

struct tocsin_mix {
    const tocsin_context *context;
    const tocsin_time *time;
    tocsin_outbox *outbox;
    const tocsin_bank *bank; /* the bound one, which the caller keeps alive */

    tocsin_bus_state *music, *sound;
    tocsin_output output;
    uint32_t channels; /* of the buses */

    /* Work for the next update. Any file of the module may ask for it; graph.c and levels.c clear what they have done.
     */
    bool graph_changed, levels_changed;
    bool inserts_need_update; /* some effect may have curves, or files to wait for */
    bool must_dip;            /* the next graph differs in a way that cannot be ramped */

    tocsin_buses buses;
    tocsin_parameters parameters;
    tocsin_followers followers;
    tocsin_active_snapshots snapshots;
    tocsin_sent_graph sent;
    tocsin_headphones headphones;
    tocsin_insert_state *unused_inserts; /* written by inserts.c */
    tocsin_effect_loader effect_loader;  /* its `has_threads` is the caller's to set */
    bool is_ducked;                      /* some bus is; written by ducks.c */
    tocsin_reverbs reverbs;
};

/* `mix` is all zeroes. The three others must outlive it, apart from what tocsin_mix_free says. */
void tocsin_mix_init(tocsin_mix *mix, const tocsin_context *context, const tocsin_time *time, tocsin_outbox *outbox);
/* Call it before the outbox is destroyed, since an effect that is being made uses the mixer's tables. */
void tocsin_mix_stop(tocsin_mix *mix);
/* Call it after the outbox has been destroyed. It does not touch the bank, and takes a mix that is still all zeroes. */
void tocsin_mix_free(tocsin_mix *mix);

/* Takes a bank's buses, parameters and snapshots, and carries the game's values over by name. The old bank must be
 * alive during the call, and is not touched after it. A failure is reported and changes nothing. A bank with the same
 * mix as the last costs no allocation and no new graph. */
tocsin_result tocsin_mix_bind(tocsin_mix *mix, const tocsin_bank *bank);

/* Tells the mixer of every change to the graph and the levels, and works out each bus's `gain` and `loudness`. What
 * fails for lack of memory is tried again at the next update. */
void tocsin_mix_update(tocsin_mix *mix);

/* `written` is of the bound bank. */
static inline tocsin_bus_state *tocsin_mix_bus(const tocsin_mix *mix, const tocsin_bus *written) {
    return mix->buses.by_index[written->index];
}

/* Whether the mixer will have every bus once it takes the staged commands. No voice may be sent before that. */
static inline bool tocsin_mix_is_sent(const tocsin_mix *mix) {
    return !mix->graph_changed;
}

#endif
