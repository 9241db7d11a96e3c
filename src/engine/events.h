/* Events wait here until their frames have been heard. */
#ifndef TOCSIN_ENGINE_EVENTS_H
#define TOCSIN_ENGINE_EVENTS_H

#include "base/array.h"
#include "engine/binding.h"

/* Past this many in waiting, only ends are kept. */
#define TOCSIN_MOST_WAITING_EVENTS (1U << 18)

typedef struct tocsin_held_event {
    tocsin_event event;
    tocsin_binding *binding;      /* keeps its names alive */
    tocsin_call_properties *call; /* for a profiler, or NULL */
    char *own_text;
    uint64_t order;
} tocsin_held_event;

typedef struct tocsin_events {
    TOCSIN_ARRAY(tocsin_held_event) held; /* the delivered ones come first */
    TOCSIN_ARRAY(tocsin_event) delivered;
    uint64_t raised;
    bool out_of_order;
} tocsin_events;

/* Returns the event for the caller to complete at once, or NULL if it cannot be kept. Its names must be the binding's.
 */
tocsin_event *tocsin_event_raise(tocsin_engine *engine, tocsin_event_kind kind, int64_t frame, tocsin_binding *binding);

/* A copy that lasts as long as the event that was just raised. One for each event. */
const char *tocsin_event_keep_text(tocsin_engine *engine, const char *text);

/* Forgets the delivered events, and delivers those up to `heard_frame`. */
void tocsin_events_deliver(tocsin_engine *engine, int64_t heard_frame);
void tocsin_events_free(tocsin_engine *engine);

#endif
