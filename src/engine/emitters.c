#include "engine/control.h"

#include <math.h>

bool tocsin_vec3_is_finite(tocsin_vec3 vector) {
    /* Any infinity or NaN makes this NaN. */
    return !isnan(vector.x * 0 + vector.y * 0 + vector.z * 0);
}

tocsin_emitter_state *tocsin_emitter_make(tocsin_engine *engine, tocsin_vec3 position) {
    tocsin_emitter_state *emitter = tocsin_pool_take(engine->context, &engine->emitters, sizeof *emitter);
    if (emitter)
        *emitter = (tocsin_emitter_state){.id = emitter->id,
                                          .position = tocsin_vec3_is_finite(position) ? position : (tocsin_vec3){0}};
    return emitter;
}

tocsin_emitter_extra *tocsin_emitter_get_extra(tocsin_engine *engine, tocsin_emitter_state *emitter) {
    if (!emitter->extra && (emitter->extra = tocsin_allocate(engine->context, 1, sizeof *emitter->extra))) {
        emitter->extra->controls = TOCSIN_CONTROLS_AT_REST;
        tocsin_list_init(&emitter->extra->sounds);
    }
    return emitter->extra;
}

static void free_extra(tocsin_engine *engine, tocsin_emitter_state *emitter) {
    if (!emitter->extra)
        return;
    tocsin_scopes_forget(engine, emitter->extra->scopes);
    tocsin_free(engine->context, emitter->extra->terms);
    tocsin_free(engine->context, emitter->extra->parameters.items);
    tocsin_free(engine->context, emitter->extra);
    emitter->extra = NULL;
}

void tocsin_emitter_review(tocsin_engine *engine, tocsin_emitter_state *emitter) {
    if (!emitter->is_orphan || (emitter->extra && !tocsin_list_is_empty(&emitter->extra->sounds)))
        return;
    if (!emitter->is_anonymous)
        tocsin_changes_forget_emitter(engine, emitter);
    free_extra(engine, emitter);
    tocsin_pool_give(&engine->emitters, emitter);
}

void tocsin_emitters_free(tocsin_engine *engine) {
    for (size_t chunk = 0; chunk < engine->emitters.chunks.count; chunk++)
        for (size_t i = 0; i < TOCSIN_POOL_CHUNK_ITEMS; i++)
            free_extra(engine, (tocsin_emitter_state *)engine->emitters.chunks.items[chunk] + i);
    tocsin_pool_free(engine->context, &engine->emitters);
}

tocsin_emitter tocsin_emitter_create(tocsin_engine *engine, tocsin_vec3 position) {
    const tocsin_emitter_state *emitter = tocsin_emitter_make(engine, position);
    if (!emitter)
        tocsin_fail_memory(engine->context);
    else
        TOCSIN_NOTE(engine, emitter_move, (tocsin_emitter){emitter->id}, emitter->position);
    return (tocsin_emitter){emitter ? emitter->id : 0};
}

void tocsin_emitter_destroy(tocsin_engine *engine, tocsin_emitter emitter) {
    tocsin_emitter_state *state = tocsin_emitter_find(engine, emitter.id);
    if (!state)
        return;
    TOCSIN_NOTE(engine, emitter_destroy, emitter);
    tocsin_observe(engine);
    if (state->extra) {
        /* Nothing could ever resume what it has paused. */
        const tocsin_halt halt = {
            .frame = engine->time.now, .reason = TOCSIN_REASON_STOPPED, .only_loops = !state->extra->controls.paused};
        TOCSIN_EACH (tocsin_sound_state, sound, of_emitter, &state->extra->sounds)
            tocsin_sound_stop(engine, sound, &halt);
        tocsin_sounds_settle(engine);
    }
    tocsin_pool_revoke(state);
    state->is_orphan = true;
    tocsin_emitter_review(engine, state);
}

static inline tocsin_emitter_state *change(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 vector) {
    tocsin_emitter_state *state = tocsin_emitter_find(engine, emitter.id);
    if (!state || !tocsin_vec3_is_finite(vector))
        return NULL;
    state->moved = engine->update_serial;
    return state;
}

void tocsin_emitter_move(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 position) {
    tocsin_emitter_state *state = change(engine, emitter, position);
    if (state) {
        state->position = position;
        TOCSIN_NOTE(engine, emitter_move, emitter, position);
    }
}

void tocsin_emitter_set_velocity(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 velocity) {
    tocsin_emitter_state *state = change(engine, emitter, velocity);
    if (state) {
        state->velocity = velocity;
        state->has_velocity = true;
        TOCSIN_NOTE(engine, emitter_set_velocity, emitter, velocity);
    }
}

void tocsin_emitter_set_direction(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 direction) {
    tocsin_emitter_state *state = change(engine, emitter, direction);
    if (state) {
        state->direction = direction;
        state->has_direction = true;
        TOCSIN_NOTE(engine, emitter_set_direction, emitter, direction);
    }
}

tocsin_result tocsin_emitter_set_conditions(tocsin_engine *engine, tocsin_emitter emitter, const char *conditions) {
    tocsin_emitter_state *state = tocsin_emitter_find(engine, emitter.id);
    if (!state)
        return TOCSIN_OK;
    TOCSIN_NOTE(engine, emitter_set_conditions, emitter, conditions);
    tocsin_emitter_extra *extra = tocsin_emitter_get_extra(engine, state);
    if (!extra)
        return tocsin_fail_memory(engine->context);
    tocsin_conditions all;
    all.count = 0;
    tocsin_conditions_merge(&all, (tocsin_terms){extra->terms, extra->term_count});
    const tocsin_result result = tocsin_read_conditions(engine, &all, conditions);
    if (result != TOCSIN_OK)
        return result;
    return tocsin_keep_conditions(engine, &all, &extra->terms, &extra->term_count)
               ? TOCSIN_OK
               : tocsin_fail_memory(engine->context);
}
