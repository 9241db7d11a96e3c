/* The effects that go into a new graph, and the freeing of those that leave it. */
#include "effects/callbacks.h"
#include "effects/settings.h"
#include "engine/mix/insert_state.h"

/* Giving memory back to the system takes time in proportion to its size. */
#define MOST_FREED_BYTES ((size_t)2 << 20)

size_t tocsin_inserts_count(const tocsin_bus_state *bus) {
    size_t count = 0;
    for (const tocsin_insert_state *state = bus->inserts; state; state = state->next)
        count++;
    return count;
}

bool tocsin_inserts_prepare(const tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t channels,
                            tocsin_insert_state **replacements) {
    for (tocsin_insert_state *state = bus->inserts; state; state = state->next) {
        if (!tocsin_insert_is_wanted(state) || state->channels == channels)
            continue;
        if (!(*replacements = tocsin_insert_make(mix, state->origin, state->type,
                                                 tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED), channels)))
            return false;
        replacements = &(*replacements)->next;
    }
    return true;
}

/* The mix dips for a change of channels, so a replacement for one that was running needs no fade. */
static void take_over(tocsin_insert_state *replacement, tocsin_insert_state *old) {
    tocsin_effect_settings_copy(old->type, tocsin_insert_settings_of(old, TOCSIN_INSERT_WRITTEN),
                                tocsin_insert_settings_of(replacement, TOCSIN_INSERT_WRITTEN));
    replacement->place = old->place;
    replacement->name_id = old->name_id;
    replacement->side_chain = old->side_chain;
    replacement->owned_type = old->owned_type;
    old->owned_type = NULL;
    if (old->phase == TOCSIN_INSERT_RUNNING) {
        replacement->insert.input = tocsin_ramp_steady(1);
        tocsin_insert_enter(replacement, TOCSIN_INSERT_RUNNING);
    }
}

/* The outbox calls this once the mixer has done with the insert. Hundreds may come at once, so freeing them waits. */
static void note_unused(const tocsin_context *context, void *memory) {
    tocsin_insert_state *state = memory;
    tocsin_insert_enter(state, TOCSIN_INSERT_UNUSED);
    tocsin_callback_type_destroy(context, state->owned_type, true);
    state->owned_type = NULL;
    state->next = state->mix->unused_inserts;
    state->mix->unused_inserts = state;
}

/* Takes an insert off its bus. */
static void retire(tocsin_mix *mix, tocsin_insert_state **link) {
    tocsin_insert_state *state = *link;
    *link = state->next;
    tocsin_insert_enter(state, TOCSIN_INSERT_RETIRED);
    tocsin_insert_drop_job(state);
    state->mix = mix;
    tocsin_outbox_discard(mix->outbox, state, note_unused);
}

size_t tocsin_inserts_commit(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels,
                             tocsin_insert_state *replacements, tocsin_graph_insert *slots, int64_t *sweep_frame) {
    size_t count = 0;
    for (tocsin_insert_state **link = &bus->inserts; *link;) {
        tocsin_insert_state *state = *link;
        if (replacements && tocsin_insert_is_wanted(state) && state->channels != channels) {
            tocsin_insert_state *replacement = replacements;
            replacements = replacement->next;
            take_over(replacement, state);
            mix->inserts_need_update = true;
            replacement->next = state->next;
            state->next = replacement;
        }
        if (state->channels != channels || state->phase == TOCSIN_INSERT_CANCELLED ||
            (state->phase == TOCSIN_INSERT_FADING_OUT && state->gone_frame <= mix->time->now)) {
            retire(mix, link);
            continue;
        }
        if (state->phase == TOCSIN_INSERT_NEW) {
            tocsin_insert_fade(mix, state, 1);
            tocsin_insert_enter(state, TOCSIN_INSERT_RUNNING);
        } else if (state->phase == TOCSIN_INSERT_FADING_OUT) {
            *sweep_frame = TOCSIN_MAX(*sweep_frame, state->gone_frame);
        }
        slots[count++] = (tocsin_graph_insert){
            &state->insert, state->side_chain && tocsin_insert_is_wanted(state) ? &state->side_chain->mixer : NULL};
        link = &state->next;
    }
    return count;
}

void tocsin_inserts_free_unused(tocsin_mix *mix) {
    for (size_t bytes = 0; mix->unused_inserts && bytes < MOST_FREED_BYTES;) {
        tocsin_insert_state *state = mix->unused_inserts;
        mix->unused_inserts = state->next;
        bytes += state->insert.effect->bytes;
        tocsin_insert_destroy(mix->context, state);
    }
}

void tocsin_inserts_cancel(tocsin_insert_state *list) {
    for (; list; list = list->next)
        tocsin_insert_drop_job(list);
}

void tocsin_inserts_free(const tocsin_context *context, tocsin_insert_state *list) {
    while (list) {
        tocsin_insert_state *next = list->next;
        tocsin_insert_destroy(context, list);
        list = next;
    }
}
