#include "engine/space/emitters.h"

#include "base/assert.h"
#include "engine/names/conditions.h"

#include <string.h>

void tocsin_emitters_init(tocsin_emitters *emitters, const tocsin_context *context) {
    *emitters =
        (tocsin_emitters){.context = context, .pool = tocsin_pool_empty(TOCSIN_POOL_EMITTERS), .update_serial = 1};
}

static void free_extra(const tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    if (!emitter->extra)
        return;
    tocsin_free(emitters->context, emitter->extra->terms.items);
    tocsin_free(emitters->context, emitter->extra->parameters.items);
    tocsin_free(emitters->context, emitter->extra->line);
    tocsin_free(emitters->context, emitter->extra);
    emitter->extra = NULL;
}

void tocsin_emitters_free(tocsin_emitters *emitters) {
    for (size_t i = 0; i < tocsin_pool_size(&emitters->pool); i++)
        free_extra(emitters, tocsin_emitter_at(emitters, i));
    tocsin_pool_free(emitters->context, &emitters->pool);
}

tocsin_emitter_state *tocsin_emitter_make(tocsin_emitters *emitters, tocsin_vec3 position, tocsin_emitter_phase phase) {
    tocsin_emitter_state *emitter = tocsin_pool_take(emitters->context, &emitters->pool, sizeof *emitter);
    if (!emitter)
        return NULL;
    TOCSIN_ASSERT(emitter->phase == TOCSIN_EMITTER_FREE);
    TOCSIN_ASSERT(phase == TOCSIN_EMITTER_HELD || phase == TOCSIN_EMITTER_POINT);
    *emitter = (tocsin_emitter_state){.id = emitter->id, .position = position, .users = 1, .phase = phase};
    if (phase == TOCSIN_EMITTER_HELD)
        emitter->ordinal = emitters->created_count++ & TOCSIN_MOST_EMITTER_ORDINAL;
    return emitter;
}

void tocsin_emitter_revoke(tocsin_emitter_state *emitter) {
    TOCSIN_ASSERT(emitter->phase == TOCSIN_EMITTER_HELD || emitter->phase == TOCSIN_EMITTER_POINT);
    emitter->phase = TOCSIN_EMITTER_DESTROYED;
    tocsin_pool_revoke(emitter);
}

void tocsin_emitter_free(tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    TOCSIN_ASSERT(!emitter->users);
    TOCSIN_ASSERT(emitter->phase == TOCSIN_EMITTER_DESTROYED || emitter->phase == TOCSIN_EMITTER_POINT);
    emitter->phase = TOCSIN_EMITTER_FREE;
    free_extra(emitters, emitter);
    tocsin_pool_give(&emitters->pool, emitter);
}

static tocsin_emitter_state *change(tocsin_emitters *emitters, uint64_t id, tocsin_vec3 vector) {
    tocsin_emitter_state *emitter = tocsin_vec3_is_finite(vector) ? tocsin_emitter_find(emitters, id) : NULL;
    if (emitter)
        emitter->moved = emitters->update_serial;
    return emitter;
}

bool tocsin_emitter_take_velocity(tocsin_emitters *emitters, uint64_t id, tocsin_vec3 velocity) {
    tocsin_emitter_state *emitter = change(emitters, id, velocity);
    if (!emitter)
        return false;
    emitter->velocity = velocity;
    emitter->has_velocity = true;
    return true;
}

bool tocsin_emitter_take_direction(tocsin_emitters *emitters, uint64_t id, tocsin_vec3 direction) {
    tocsin_emitter_state *emitter = change(emitters, id, direction);
    if (!emitter)
        return false;
    emitter->direction = direction;
    emitter->has_direction = true;
    return true;
}

static tocsin_emitter_extra *edit_extra(const tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    if (!emitter->extra)
        emitter->extra = tocsin_allocate(emitters->context, 1, sizeof *emitter->extra);
    return emitter->extra;
}

bool tocsin_emitter_take_line(tocsin_emitters *emitters, tocsin_emitter_state *emitter, const tocsin_vec3 *points,
                              size_t count) {
    if (!count && !emitter->has_line)
        return true;
    tocsin_emitter_extra *extra = edit_extra(emitters, emitter);
    tocsin_polyline *line = extra && count ? tocsin_polyline_create(emitters->context, points, (uint32_t)count) : NULL;
    if (!extra || (count && !line))
        return false;
    tocsin_free(emitters->context, extra->line);
    extra->line = line;
    emitter->has_line = line != NULL;
    emitter->moved = emitters->update_serial;
    return true;
}

bool tocsin_emitter_take_terms(tocsin_emitters *emitters, tocsin_emitter_state *emitter,
                               const tocsin_conditions *conditions) {
    tocsin_emitter_extra *extra = edit_extra(emitters, emitter);
    if (!extra || !TOCSIN_RESERVE(emitters->context, extra->terms, conditions->count + 1))
        return false;
    memcpy(extra->terms.items, conditions->items, conditions->count * sizeof *conditions->items);
    extra->terms.count = conditions->count;
    return true;
}

tocsin_result tocsin_emitter_take_conditions(tocsin_emitters *emitters, tocsin_emitter_state *emitter,
                                             const char *text) {
    tocsin_conditions all;
    all.count = 0;
    tocsin_conditions_merge(&all, tocsin_emitter_terms(emitter));
    const tocsin_result result = tocsin_conditions_set(emitters->context, &all, text);
    if (result != TOCSIN_OK)
        return result;
    return tocsin_emitter_take_terms(emitters, emitter, &all) ? TOCSIN_OK : tocsin_fail_memory(emitters->context);
}

tocsin_named_ramps *tocsin_emitter_edit_parameters(tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    tocsin_emitter_extra *extra = edit_extra(emitters, emitter);
    if (!extra)
        return NULL;
    emitter->has_parameters = true;
    emitter->moved = emitters->update_serial;
    return &extra->parameters;
}

bool tocsin_emitter_take_room(tocsin_emitters *emitters, tocsin_emitter_state *emitter, uint64_t room_id, bool fills) {
    if (room_id && !edit_extra(emitters, emitter))
        return false;
    if (emitter->extra && emitter->extra->room_id != room_id) {
        emitter->extra->room_id = room_id;
        emitter->extra->fills_room = fills;
        emitter->moved = emitters->update_serial;
    }
    return true;
}

bool tocsin_emitter_take_obstruction(tocsin_emitters *emitters, tocsin_emitter_state *emitter, float obstruction) {
    const bool is_set = obstruction >= 0;
    if (is_set && !edit_extra(emitters, emitter))
        return false;
    if (emitter->extra) {
        emitter->extra->has_obstruction = is_set;
        emitter->extra->obstruction = obstruction;
    }
    emitters->has_obstructions |= is_set;
    return true;
}

bool tocsin_emitter_take_user_value(tocsin_emitters *emitters, tocsin_emitter_state *emitter, uint64_t value) {
    if (value && !edit_extra(emitters, emitter))
        return false;
    if (emitter->extra)
        emitter->extra->user_value = value;
    emitters->has_user_values |= value != 0;
    return true;
}

size_t tocsin_emitters_list(const tocsin_emitters *emitters, tocsin_vec3 *positions, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < tocsin_pool_size(&emitters->pool) && count < capacity; i++) {
        const tocsin_emitter_state *emitter = tocsin_emitter_at(emitters, i);
        if (emitter->phase == TOCSIN_EMITTER_HELD || emitter->phase == TOCSIN_EMITTER_POINT)
            positions[count++] = emitter->position;
    }
    return count;
}
