/* What a profiler sees of an engine. Whoever calls holds the engine's lock, as the hooks do, but for the first three
 * functions and tocsin_render_timed. */
#ifndef TOCSIN_ENGINE_API_WATCH_H
#define TOCSIN_ENGINE_API_WATCH_H

#include "base/atomic.h"
#include "tocsin/space.h"

typedef struct tocsin_watch {
    /* Both are NULL unless something watches. `update` begins each tocsin_update, while the last one's events can still
     * be read; `leave` begins tocsin_destroy. */
    void (*update)(void *user);
    void (*leave)(void *user);
    void *user;

    /* These grow only while the engine is metered. */
    TOCSIN_ATOMIC(uint64_t) busy_ns, timed_frames, underruns;
    /* For whoever renders: when the last timed render ended, and which one it was. */
    double ended_seconds;
    uint32_t ended_count;
} tocsin_watch;

/* Sets the hooks of tocsin_watch, or with NULL clears them. An engine has one watcher at a time. */
void tocsin_set_watcher(tocsin_engine *engine, void (*update)(void *user), void (*leave)(void *user), void *user);
bool tocsin_has_watcher(const tocsin_engine *engine);

/* Has renders timed, and the buses' peaks kept. */
void tocsin_set_metered(tocsin_engine *engine, bool is_metered);

/* Totals over all the renders that were timed. */
typedef struct tocsin_render_times {
    uint64_t busy_ns, timed_frames, underruns;
} tocsin_render_times;

tocsin_render_times tocsin_get_render_times(const tocsin_engine *engine);

void tocsin_render_timed(tocsin_engine *engine, float *out, size_t frames);

/* The `properties` of the call that an event of tocsin_get_events came from, or "". Only while it is metered. */
const char *tocsin_event_properties(const tocsin_engine *engine, size_t index);

/* The peak after a bus's gain since this was last called for it. `index` is the bus's in the engine's bank. */
float tocsin_take_bus_peak(tocsin_engine *engine, size_t index);

/* Its texts last as long as the engine's bank. */
typedef struct tocsin_voice_info {
    const char *group, *file, *bus;
    tocsin_vec3 position; /* in the world; or, with `is_relative`, from the listener */
    float gain;           /* after distance, and before the buses */
    int32_t priority;
    bool is_virtual, is_located, is_relative;
} tocsin_voice_info;

/* Describes up to `capacity` of the voices that have begun, the real ones first, and returns how many. */
size_t tocsin_list_voices(const tocsin_engine *engine, tocsin_voice_info *infos, size_t capacity);

typedef struct tocsin_listener_info {
    bool exists;
    tocsin_listener listener;
    tocsin_vec3 right, back; /* of length 1 */
} tocsin_listener_info;

/* `index` is under TOCSIN_MAX_LISTENERS. */
tocsin_listener_info tocsin_get_listener_info(const tocsin_engine *engine, uint32_t index);

/* The positions of the first `capacity` emitters, sounding or not. */
size_t tocsin_list_emitters(const tocsin_engine *engine, tocsin_vec3 *positions, size_t capacity);

#endif
