#include "engine/common/events.h"

#include <stdlib.h>
#include <string.h>

typedef struct tocsin_event_order {
    int64_t frame;
    size_t place;
} tocsin_event_order;

typedef struct tocsin_event_text {
    tocsin_index_node node;
    struct tocsin_event_text *next;
    int64_t frame;
    bool is_delivered;
    const char *note;
    char text[];
} tocsin_event_text;

void tocsin_events_init(tocsin_events *events, const tocsin_context *context) {
    *events = (tocsin_events){.context = context};
}

void tocsin_events_free(tocsin_events *events) {
    for (tocsin_event_text *kept = events->texts, *next = NULL; kept; kept = next) {
        next = kept->next;
        tocsin_free(events->context, kept);
    }
    tocsin_index_free(events->context, &events->noted_texts);
    TOCSIN_ARRAY_FREE(events->context, events->waiting);
    TOCSIN_ARRAY_FREE(events->context, events->delivered);
    TOCSIN_ARRAY_FREE(events->context, events->order);
}

bool tocsin_events_make_room(tocsin_events *events, tocsin_event_kind kind) {
    return (events->waiting.count < TOCSIN_MOST_WAITING_EVENTS || kind == TOCSIN_EVENT_END) &&
           TOCSIN_RESERVE(events->context, events->waiting, events->waiting.count + 1);
}

const char *tocsin_events_keep_text(tocsin_events *events, const tocsin_event *event, const char *text,
                                    const char *note, const char *otherwise) {
    if (!*text && !note)
        return "";
    const size_t text_bytes = strlen(text) + 1, note_bytes = note ? strlen(note) + 1 : 0;
    tocsin_event_text *kept = tocsin_allocate(events->context, 1, sizeof *kept + text_bytes + note_bytes);
    if (!kept)
        return otherwise;
    memcpy(kept->text, text, text_bytes);
    if (note &&
        tocsin_index_add(events->context, &events->noted_texts, &kept->node, tocsin_index_hash((uintptr_t)kept->text)))
        kept->note = memcpy(kept->text + text_bytes, note, note_bytes);
    kept->frame = event->frame;
    kept->next = events->texts;
    events->texts = kept;
    return kept->text;
}

const char *tocsin_events_note_of(const tocsin_events *events, const char *text) {
    const tocsin_index_node *node = tocsin_index_find(&events->noted_texts, tocsin_index_hash((uintptr_t)text));
    return node ? ((const tocsin_event_text *)node)->note : "";
}

void tocsin_events_disown(tocsin_events *events, size_t first, tocsin_sound sound) {
    for (size_t i = first; i < events->waiting.count; i++)
        if (events->waiting.items[i].sound.id == sound.id)
            events->waiting.items[i].sound.id = 0;
}

void tocsin_events_set_user_value(tocsin_events *events, tocsin_sound sound, uint64_t value) {
    for (size_t i = 0; i < events->waiting.count; i++)
        if (events->waiting.items[i].sound.id == sound.id)
            events->waiting.items[i].user_value = value;
}

void tocsin_events_set_emitter_user_value(tocsin_events *events, tocsin_emitter emitter, uint64_t value) {
    for (size_t i = 0; i < events->waiting.count; i++)
        if (events->waiting.items[i].emitter.id == emitter.id)
            events->waiting.items[i].emitter_user_value = value;
}

int64_t tocsin_events_cancel_after(tocsin_events *events, tocsin_sound sound, int64_t frame) {
    int64_t last_frame = events->delivered_frame;
    size_t kept = 0;
    for (size_t i = 0; i < events->waiting.count; i++) {
        const tocsin_event *event = &events->waiting.items[i];
        if (event->sound.id == sound.id && event->frame > frame)
            continue;
        last_frame = event->sound.id == sound.id ? TOCSIN_MAX(last_frame, event->frame) : last_frame;
        events->waiting.items[kept++] = *event;
    }
    events->waiting.count = kept;
    return last_frame;
}

/* Frees the texts of the events that were delivered last time, and notes which are delivered now. */
static void age_texts(tocsin_events *events, int64_t heard_frame) {
    for (tocsin_event_text **link = &events->texts, *kept = NULL; (kept = *link);) {
        if (!kept->is_delivered) {
            kept->is_delivered = kept->frame <= heard_frame;
            link = &kept->next;
            continue;
        }
        *link = kept->next;
        if (kept->note)
            tocsin_index_remove(&events->noted_texts, &kept->node);
        tocsin_free(events->context, kept);
    }
}

static int compare_orders(const void *first, const void *second) {
    const tocsin_event_order *a = first, *b = second;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame)
                                : (a->place > b->place) - (a->place < b->place);
}

static void swap_arrays(tocsin_events *events) {
    const tocsin_event_array waiting = events->waiting;
    events->waiting = events->delivered;
    events->delivered = waiting;
}

/* Events of one frame keep the order in which they were raised. `delivered` is empty, and has room for them all. */
static bool sort_waiting(tocsin_events *events) {
    const size_t count = events->waiting.count;
    if (!TOCSIN_RESERVE(events->context, events->order, count))
        return false;
    tocsin_event_order *order = events->order.items;
    for (size_t i = 0; i < count; i++)
        order[i] = (tocsin_event_order){events->waiting.items[i].frame, i};
    qsort(order, count, sizeof *order, compare_orders);
    for (size_t i = 0; i < count; i++)
        events->delivered.items[i] = events->waiting.items[order[i].place];
    events->delivered.count = count;
    events->waiting.count = 0;
    swap_arrays(events);
    return true;
}

void tocsin_events_deliver(tocsin_events *events, int64_t heard_frame) {
    const size_t count = events->waiting.count;
    events->delivered.count = 0;
    const bool is_ready = count && TOCSIN_RESERVE(events->context, events->delivered, count) &&
                          (!events->is_out_of_order || sort_waiting(events));
    age_texts(events, is_ready || !count ? heard_frame : -1);
    if (!is_ready)
        return;
    size_t due = count;
    while (due && events->waiting.items[due - 1].frame > heard_frame)
        due--;
    /* The game gets the array that they were raised into, and the few that are not yet due move to the other. */
    swap_arrays(events);
    events->delivered.count = due;
    events->waiting.count = count - due;
    memcpy(events->waiting.items, events->delivered.items + due, (count - due) * sizeof(tocsin_event));
    events->is_out_of_order = false;
    if (due)
        events->delivered_frame = TOCSIN_MAX(events->delivered_frame, events->delivered.items[due - 1].frame);
    events->latest_frame = due < count ? events->delivered.items[count - 1].frame : 0;
}
