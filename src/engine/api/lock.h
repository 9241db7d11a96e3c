/* Lets any thread call an engine, one at a time. Each public call that reads or writes the game's side holds this lock;
 * the mixer never does. A thread that holds it may take it again. */
#ifndef TOCSIN_ENGINE_API_LOCK_H
#define TOCSIN_ENGINE_API_LOCK_H

#include "engine/api/engine.h"

/* A question takes a constant engine, and still has to lock it. */
static inline tocsin_biased_lock *tocsin_lock_of(const tocsin_engine *engine) {
    return (tocsin_biased_lock *)&engine->lock;
}

static inline void tocsin_lock(const tocsin_engine *engine) {
    tocsin_biased_lock_take(tocsin_lock_of(engine));
}

static inline void tocsin_unlock(const tocsin_engine *engine) {
    tocsin_biased_lock_leave(tocsin_lock_of(engine));
}

/* Each ends a call, as in `return tocsin_unlock_with(engine, work(engine));` */
static inline tocsin_result tocsin_unlock_with(const tocsin_engine *engine, tocsin_result result) {
    tocsin_unlock(engine);
    return result;
}

static inline tocsin_sound tocsin_unlock_with_sound(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_unlock(engine);
    return sound;
}

static inline bool tocsin_unlock_with_answer(const tocsin_engine *engine, bool answer) {
    tocsin_unlock(engine);
    return answer;
}

/* Whether the calling thread holds it. */
static inline bool tocsin_is_locked(const tocsin_engine *engine) {
    return tocsin_biased_lock_is_held(tocsin_lock_of(engine));
}

#endif
