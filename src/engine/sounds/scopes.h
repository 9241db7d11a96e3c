/* What is remembered between plays, by key. A scope at an emitter goes with that emitter. */
#ifndef TOCSIN_ENGINE_SOUNDS_SCOPES_H
#define TOCSIN_ENGINE_SOUNDS_SCOPES_H

#include "engine/sounds/state.h"

/* Added to a group's or a channel's id, after the kinds of limit; and to a layer's key. */
enum {
    TOCSIN_SCOPE_COOLDOWN = TOCSIN_LIMIT_KINDS,
    TOCSIN_SCOPE_TIMER = 1,
};

/* One for each layer of each group. */
static inline uint64_t tocsin_layer_key(const tocsin_plan *plan, const tocsin_planned_layer *layer) {
    return tocsin_hash_pair(plan->group->id, (uint64_t)(layer - plan->layers));
}

/* Made if need be; NULL if there is no memory. `emitter` may be NULL. */
tocsin_scope *tocsin_scope_get_by_hash(tocsin_sounds *sounds, uint64_t hash, const tocsin_emitter_state *emitter);

/* An emitter's index is inverted, or a group's scope for emitter 0 would be that of its layer 0. */
static inline tocsin_scope *tocsin_scope_get(tocsin_sounds *sounds, uint64_t key, const tocsin_emitter_state *emitter) {
    return tocsin_scope_get_by_hash(
        sounds, emitter ? tocsin_hash_pair(key, ~(uint64_t)tocsin_emitter_index(emitter)) : key, emitter);
}

void tocsin_scopes_forget_emitter(tocsin_sounds *sounds, const tocsin_emitter_state *emitter);
void tocsin_scopes_free(tocsin_sounds *sounds);

void tocsin_scope_take_slot(tocsin_scope *scope, tocsin_instance_extra *extra, tocsin_limit_kind kind);
/* `extra` may be NULL. */
void tocsin_scopes_leave_slots(tocsin_instance_extra *extra);

void tocsin_scope_join_queue(tocsin_sounds *sounds, tocsin_scope *scope, tocsin_sound_extra *extra);
/* Harmless for one that is in none. */
void tocsin_scope_leave_queue(tocsin_sound_extra *extra);

#endif
