#include "engine/sounds/scopes.h"

/* NULL if there is no memory. */
static tocsin_scope **first_of(tocsin_sounds *sounds, const tocsin_emitter_state *emitter) {
    const size_t index = tocsin_emitter_index(emitter);
    if (!TOCSIN_RESERVE(sounds->context, sounds->emitter_scopes, index + 1))
        return NULL;
    while (sounds->emitter_scopes.count <= index)
        sounds->emitter_scopes.items[sounds->emitter_scopes.count++] = NULL;
    return &sounds->emitter_scopes.items[index];
}

tocsin_scope *tocsin_scope_get_by_hash(tocsin_sounds *sounds, uint64_t hash, const tocsin_emitter_state *emitter) {
    tocsin_scope *scope = (tocsin_scope *)tocsin_index_find(&sounds->scopes, hash);
    if (scope)
        return scope;
    tocsin_scope **first = emitter ? first_of(sounds, emitter) : NULL;
    if ((emitter && !first) || !(scope = tocsin_slab_take(sounds->context, &sounds->scope_slab, sizeof *scope)))
        return NULL;
    if (!tocsin_index_add(sounds->context, &sounds->scopes, &scope->node, hash)) {
        tocsin_slab_give(&sounds->scope_slab, scope);
        return NULL;
    }
    tocsin_list_init(&scope->slots);
    tocsin_list_init(&scope->queue);
    tocsin_list_init(&scope->among_queues);
    scope->emitter = emitter;
    if (first) {
        scope->next_of_emitter = *first;
        *first = scope;
    }
    return scope;
}

static void empty_scope(const tocsin_sounds *sounds, tocsin_scope *scope) {
    tocsin_list_remove(&scope->among_queues);
    tocsin_free(sounds->context, scope->picker.played);
    tocsin_free(sounds->context, scope->refused_frames.items);
}

void tocsin_scopes_forget_emitter(tocsin_sounds *sounds, const tocsin_emitter_state *emitter) {
    if (tocsin_emitter_index(emitter) >= sounds->emitter_scopes.count)
        return;
    for (tocsin_scope **first = &sounds->emitter_scopes.items[tocsin_emitter_index(emitter)]; *first;) {
        tocsin_scope *scope = *first;
        *first = scope->next_of_emitter;
        tocsin_index_remove(&sounds->scopes, &scope->node);
        empty_scope(sounds, scope);
        tocsin_slab_give(&sounds->scope_slab, scope);
    }
}

void tocsin_scopes_free(tocsin_sounds *sounds) {
    for (size_t i = 0; i < sounds->scopes.buckets.count; i++)
        for (tocsin_index_node *node = sounds->scopes.buckets.items[i]; node; node = node->next)
            empty_scope(sounds, (tocsin_scope *)node);
    tocsin_index_free(sounds->context, &sounds->scopes);
    tocsin_slab_free(sounds->context, &sounds->scope_slab);
    TOCSIN_ARRAY_FREE(sounds->context, sounds->emitter_scopes);
}

void tocsin_scope_take_slot(tocsin_scope *scope, tocsin_instance_extra *extra, tocsin_limit_kind kind) {
    extra->slots[kind] = (tocsin_limit_slot){.scope = scope, .owner = extra};
    tocsin_list_append(&scope->slots, &extra->slots[kind].link);
    scope->slot_count++;
}

void tocsin_scopes_leave_slots(tocsin_instance_extra *extra) {
    for (size_t kind = 0; extra && kind < TOCSIN_LIMIT_KINDS; kind++) {
        tocsin_limit_slot *slot = &extra->slots[kind];
        if (!slot->scope)
            continue;
        slot->scope->slot_count--;
        slot->scope = NULL;
        tocsin_list_remove(&slot->link);
    }
}

void tocsin_scope_join_queue(tocsin_sounds *sounds, tocsin_scope *scope, tocsin_sound_extra *extra) {
    extra->queued_at = scope;
    scope->queue_count++;
    tocsin_list_append(&scope->queue, &extra->in_queue);
    if (tocsin_list_is_empty(&scope->among_queues))
        tocsin_list_append(&sounds->queues, &scope->among_queues);
}

void tocsin_scope_leave_queue(tocsin_sound_extra *extra) {
    if (!extra->queued_at)
        return;
    extra->queued_at->queue_count--;
    extra->queued_at = NULL;
    tocsin_list_remove(&extra->in_queue);
}
