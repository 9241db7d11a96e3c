/* What is remembered between plays, by key. A scope at an emitter goes with that emitter. */
#include "engine/sound.h"

tocsin_scope *tocsin_scope_get(tocsin_engine *engine, uint64_t key, tocsin_emitter_state *emitter) {
    if (emitter)
        key = tocsin_hash_pair(key, (uint32_t)emitter->id);
    tocsin_scope *scope = tocsin_map_get_id(&engine->scopes, key);
    if (scope)
        return scope;
    scope = tocsin_allocate(engine->context, 1, sizeof *scope);
    if (!scope || !tocsin_map_put_id(engine->context, &engine->scopes, key, scope)) {
        tocsin_free(engine->context, scope);
        return NULL;
    }
    scope->key = key;
    tocsin_list_init(&scope->seats);
    tocsin_list_init(&scope->queue);
    tocsin_list_init(&scope->in_queues);
    if (emitter) {
        scope->next_of_emitter = emitter->extra->scopes;
        emitter->extra->scopes = scope;
    }
    return scope;
}

static void free_scope(tocsin_engine *engine, tocsin_scope *scope) {
    tocsin_list_remove(&scope->in_queues);
    tocsin_free(engine->context, scope->picker.played);
    tocsin_free(engine->context, scope->refused_frames.items);
    tocsin_free(engine->context, scope);
}

void tocsin_scopes_forget(tocsin_engine *engine, tocsin_scope *first_of_emitter) {
    for (tocsin_scope *scope = first_of_emitter, *next = NULL; scope; scope = next) {
        next = scope->next_of_emitter;
        tocsin_map_remove_id(&engine->scopes, scope->key);
        free_scope(engine, scope);
    }
}

void tocsin_scopes_free(tocsin_engine *engine) {
    for (size_t i = 0; i < engine->scopes.capacity; i++)
        if (engine->scopes.slots[i].value)
            free_scope(engine, engine->scopes.slots[i].value);
    tocsin_map_free(engine->context, &engine->scopes);
}

void tocsin_part_unseat(tocsin_part *part) {
    for (size_t kind = 0; kind < TOCSIN_SEAT_KINDS; kind++) {
        tocsin_seat *seat = &part->seats[kind];
        if (!seat->scope)
            continue;
        seat->scope->seat_count--;
        seat->scope = NULL;
        tocsin_list_remove(&seat->link);
    }
}

void tocsin_sound_unqueue(tocsin_sound_state *sound) {
    if (!sound->queued_at)
        return;
    sound->queued_at->queue_count--;
    sound->queued_at = NULL;
    tocsin_list_remove(&sound->in_queue);
}
