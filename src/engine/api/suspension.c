/* tocsin_suspend and tocsin_resume. They stop and start the engine's clock, and so touch no sound. */
#include "engine/api/suspension.h"

#include "engine/api/lock.h"

void tocsin_set_suspension_hook(tocsin_engine *engine, tocsin_suspension_hook hook) {
    tocsin_lock(engine);
    engine->suspension_hook = hook;
    tocsin_unlock(engine);
}

/* Returns what the hook does. */
static double tell_others(tocsin_engine *engine, bool is_suspended) {
    const tocsin_suspension_hook *hook = &engine->suspension_hook;
    tocsin_assets_set_resting(&engine->assets, is_suspended);
    return hook->changed ? hook->changed(hook->user) : 0;
}

void tocsin_suspend(tocsin_engine *engine) {
    tocsin_lock(engine);
    if (!tocsin_is_suspended(engine)) {
        const bool is_unheard = TOCSIN_LOAD(&engine->wall_clock) || !TOCSIN_LOAD(&engine->mixer->render_count);
        TOCSIN_ADD(&engine->suspensions, 1);
        tocsin_gate_shut(&engine->gate, engine->mixer, is_unheard);
        tell_others(engine, true);
    }
    tocsin_unlock(engine);
}

void tocsin_resume(tocsin_engine *engine) {
    tocsin_lock(engine);
    if (tocsin_is_suspended(engine)) {
        /* The wall clock's time in between does not count, and nor do the renders of the fade. */
        engine->render_count = TOCSIN_LOAD(&engine->mixer->render_count);
        tocsin_gate_open(&engine->gate);
        const double patience_seconds = tell_others(engine, false);
        engine->rendered_seconds = tocsin_wall_seconds() + patience_seconds;
        if (patience_seconds > 0)
            TOCSIN_STORE(&engine->wall_clock, false);
    }
    tocsin_unlock(engine);
}
