/* Events wait here until their frames have been heard. */
#ifndef TOCSIN_ENGINE_COMMON_EVENTS_H
#define TOCSIN_ENGINE_COMMON_EVENTS_H

#include "engine/common/index.h"
#include "tocsin/engine.h"

#include <string.h>

/* Past this many in waiting, only ends are kept. */
#define TOCSIN_MOST_WAITING_EVENTS (1U << 18)

typedef TOCSIN_ARRAY(tocsin_event) tocsin_event_array;

typedef struct tocsin_events {
    const tocsin_context *context;
    tocsin_event_array waiting, delivered;
    int64_t latest_frame;    /* of the last that was raised */
    int64_t delivered_frame; /* all that were delivered lay at or before it */
    bool is_out_of_order;
    TOCSIN_ARRAY(struct tocsin_event_order) order; /* room for sorting */
    struct tocsin_event_text *texts;
    tocsin_index noted_texts; /* by address */
} tocsin_events;

void tocsin_events_init(tocsin_events *events, const tocsin_context *context);
void tocsin_events_free(tocsin_events *events);

/* Makes room for one more of this kind. False if it cannot be kept. */
bool tocsin_events_make_room(tocsin_events *events, tocsin_event_kind kind);

/* Returns the event for the caller to complete at once, or NULL if it cannot be kept. Its texts must last as long as
 * the engine, or come from tocsin_events_keep_text. */
static inline tocsin_event *tocsin_events_raise(tocsin_events *events, tocsin_event_kind kind, int64_t frame) {
    const size_t count = events->waiting.count;
    if ((count == events->waiting.capacity || count >= TOCSIN_MOST_WAITING_EVENTS) &&
        !tocsin_events_make_room(events, kind))
        return NULL;
    events->is_out_of_order |= frame < events->latest_frame;
    events->latest_frame = frame;
    tocsin_event *event = &events->waiting.items[events->waiting.count++];
    /* Member by member, since gcc would clear a struct of this size with a slow `rep stos`. */
    event->reason = TOCSIN_REASON_NONE;
    event->sound.id = event->emitter.id = 0;
    event->group = event->file = event->text = event->speaker = "";
    memset(&event->direction, 0, sizeof *event - offsetof(tocsin_event, direction));
    event->kind = kind;
    event->frame = frame;
    return event;
}

/* A copy of `text` that lasts as long as the event, or `otherwise` if there is no memory. `note`, unless it is NULL,
 * is kept with it for a profiler. */
const char *tocsin_events_keep_text(tocsin_events *events, const tocsin_event *event, const char *text,
                                    const char *note, const char *otherwise);
/* The note that was kept with a text of an event, or "". */
const char *tocsin_events_note_of(const tocsin_events *events, const char *text);

/* Takes a sound's handle out of the waiting events from place `first` on, since the game will never learn it. */
void tocsin_events_disown(tocsin_events *events, size_t first, tocsin_sound sound);
/* Each changes the value that the waiting events carry. */
void tocsin_events_set_user_value(tocsin_events *events, tocsin_sound sound, uint64_t value);
void tocsin_events_set_emitter_user_value(tocsin_events *events, tocsin_emitter emitter, uint64_t value);
/* Takes back a sound's waiting events that lie after a frame. Returns a frame that none of its others lies after. */
int64_t tocsin_events_cancel_after(tocsin_events *events, tocsin_sound sound, int64_t frame);

/* Forgets the delivered events, and delivers those up to `heard_frame`, in order of frame. */
void tocsin_events_deliver(tocsin_events *events, int64_t heard_frame);

#endif
