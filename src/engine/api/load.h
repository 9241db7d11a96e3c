/* The engine's side of loading, for whoever holds its lock. The rest is in tocsin/load.h. */
#ifndef TOCSIN_ENGINE_API_LOAD_H
#define TOCSIN_ENGINE_API_LOAD_H

#include "engine/api/engine.h"

/* Swaps in a bank that has been made in the background. It comes before a recording notes the update. It may leave the
 * lock for a while, to read the game's files. */
void tocsin_load_update(tocsin_engine *engine);

void tocsin_link_added(tocsin_engine *engine);

/* Brings the sounds that have been added or removed into the bank. That may swap it, so a call that looks up a group or
 * a file does this before it holds anything of the bank or a plan. */
static inline void tocsin_take_added(tocsin_engine *engine) {
    if (engine->additions.is_pending)
        tocsin_link_added(engine);
}

/* The bank with a reference for the caller, who need not hold the lock, and so can do slow work on it. */
tocsin_bank *tocsin_borrow_bank(const tocsin_engine *engine);
void tocsin_return_bank(const tocsin_engine *engine, tocsin_bank *bank);
/* Has preloads and held sets go by the language that is now set. */
void tocsin_follow_language(tocsin_engine *engine);

#endif
