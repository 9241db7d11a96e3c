/* The calls of tocsin/engine.h that give events. */
#include "engine/api/lock.h"

const tocsin_event *tocsin_get_events(const tocsin_engine *engine, size_t *count) {
    tocsin_lock(engine);
    *count = engine->events.delivered.count;
    const tocsin_event *given = engine->events.delivered.items;
    tocsin_unlock(engine);
    return given;
}

const char *tocsin_event_name(tocsin_event_kind kind) {
    static const char *const names[] = {"start",   "end",  "drop",  "late",    "cue",  "loop", "starved",
                                        "virtual", "real", "shake", "caption", "beat", "bar"};
    return (size_t)kind < TOCSIN_COUNT(names) ? names[kind] : "";
}

const char *tocsin_reason_name(tocsin_reason reason) {
    static const char *const names[] = {"none",    "unknown",  "no_file", "load",    "cooldown",  "limit",
                                        "burst",   "channel",  "overlap", "budget",  "inaudible", "expired",
                                        "stopped", "unloaded", "memory",  "emitter", "invalid"};
    return (size_t)reason < TOCSIN_COUNT(names) ? names[reason] : "";
}
