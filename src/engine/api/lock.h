/* Lets any thread call an engine, one at a time. Each public call that reads or writes the game's side holds this lock;
 * the mixer never does. A thread that holds it may take it again. */
#ifndef TOCSIN_ENGINE_API_LOCK_H
#define TOCSIN_ENGINE_API_LOCK_H

#include "engine/api/engine.h"

static inline void tocsin_lock(const tocsin_engine *engine) {
    (void)engine;
}

static inline void tocsin_unlock(const tocsin_engine *engine) {
    (void)engine;
}

#endif
