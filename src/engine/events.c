#include "engine/engine.h"

#include <stdlib.h>
#include <string.h>

tocsin_event *tocsin_event_raise(tocsin_engine *engine, tocsin_event_kind kind, int64_t frame,
                                 tocsin_binding *binding) {
    tocsin_events *events = &engine->events;
    const size_t count = events->held.count;
    if ((count >= TOCSIN_MOST_WAITING_EVENTS && kind != TOCSIN_EVENT_END) ||
        !TOCSIN_RESERVE(engine->context, events->held, count + 1))
        return NULL;
    events->out_of_order |= count && events->held.items[count - 1].event.frame > frame;
    tocsin_held_event *held = &events->held.items[events->held.count++];
    tocsin_clear(held, sizeof *held);
    held->event.kind = kind;
    held->event.frame = frame;
    held->event.group = held->event.file = held->event.text = held->event.speaker = "";
    held->binding = binding;
    held->order = events->raised++;
    binding->users++;
    return &held->event;
}

const char *tocsin_event_keep_text(tocsin_engine *engine, const char *text) {
    tocsin_held_event *held = &engine->events.held.items[engine->events.held.count - 1];
    held->own_text = *text ? tocsin_copy_text(engine->context, text) : NULL;
    return held->own_text ? held->own_text : "";
}

static void forget(tocsin_engine *engine, size_t count) {
    tocsin_events *events = &engine->events;
    for (size_t i = 0; i < count; i++) {
        if (events->held.items[i].call)
            tocsin_call_properties_release(engine, events->held.items[i].call);
        tocsin_binding_release(engine, events->held.items[i].binding);
        if (events->held.items[i].own_text)
            tocsin_free(engine->context, events->held.items[i].own_text);
    }
    events->held.count -= count;
    if (count)
        memmove(events->held.items, events->held.items + count, events->held.count * sizeof *events->held.items);
}

static int compare_events(const void *first, const void *second) {
    const tocsin_held_event *a = first, *b = second;
    if (a->event.frame != b->event.frame)
        return a->event.frame < b->event.frame ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void tocsin_events_deliver(tocsin_engine *engine, int64_t heard_frame) {
    tocsin_events *events = &engine->events;
    forget(engine, events->delivered.count);
    if (events->out_of_order && events->held.count)
        qsort(events->held.items, events->held.count, sizeof *events->held.items, compare_events);
    events->out_of_order = false;
    const size_t room = TOCSIN_RESERVE(engine->context, events->delivered, events->held.count) ? events->held.count : 0;
    size_t count = 0;
    for (; count < room && events->held.items[count].event.frame <= heard_frame; count++)
        events->delivered.items[count] = events->held.items[count].event;
    events->delivered.count = count;
}

void tocsin_events_free(tocsin_engine *engine) {
    forget(engine, engine->events.held.count);
    TOCSIN_ARRAY_FREE(engine->context, engine->events.held);
    TOCSIN_ARRAY_FREE(engine->context, engine->events.delivered);
}

const tocsin_event *tocsin_get_events(const tocsin_engine *engine, size_t *count) {
    *count = engine->events.delivered.count;
    return engine->events.delivered.items;
}

const char *tocsin_event_name(tocsin_event_kind kind) {
    static const char *const names[] = {"start",   "end",     "drop", "late",  "cue",    "loop",
                                        "starved", "virtual", "real", "shake", "caption"};
    return (size_t)kind < TOCSIN_COUNT(names) ? names[kind] : "";
}

const char *tocsin_reason_name(tocsin_reason reason) {
    static const char *const names[] = {"none",      "unknown", "no_file", "load",     "cooldown",
                                        "limit",     "burst",   "channel", "overlap",  "budget",
                                        "inaudible", "expired", "stopped", "unloaded", "memory"};
    return (size_t)reason < TOCSIN_COUNT(names) ? names[reason] : "";
}
