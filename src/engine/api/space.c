/* The calls of tocsin/space.h. */
#include "base/sized.h"
#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/sounds/targets.h"

#include <math.h>

/* A simulation that has blown up gives thousands in each frame, so only the first is reported. */
static TOCSIN_RARE void report_if_not_finite(tocsin_engine *engine, const char *what, tocsin_vec3 vector) {
    if (tocsin_vec3_is_finite(vector) || engine->has_reported_vector)
        return;
    engine->has_reported_vector = true;
    tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                "an emitter's %s must be finite, so (%g, %g, %g) is ignored", what, (double)vector.x, (double)vector.y,
                (double)vector.z);
}

static tocsin_emitter create_emitter(tocsin_engine *engine, tocsin_vec3 position) {
    if (!tocsin_vec3_is_finite(position)) {
        report_if_not_finite(engine, "position", position);
        position = (tocsin_vec3){0};
    }
    const tocsin_emitter_state *emitter = tocsin_emitter_make(&engine->space.emitters, position, TOCSIN_EMITTER_HELD);
    if (!emitter) {
        tocsin_fail_memory(engine->context);
        return (tocsin_emitter){0};
    }
    TOCSIN_NOTE(engine, emitter_move, (tocsin_emitter){emitter->id}, emitter->position);
    return (tocsin_emitter){emitter->id};
}

tocsin_emitter tocsin_emitter_create(tocsin_engine *engine, tocsin_vec3 position) {
    tocsin_lock(engine);
    const tocsin_emitter given = create_emitter(engine, position);
    tocsin_unlock(engine);
    return given;
}

static void destroy_emitter(tocsin_engine *engine, tocsin_emitter emitter) {
    tocsin_emitter_state *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    if (!state)
        return;
    TOCSIN_NOTE(engine, emitter_destroy, emitter);
    tocsin_observe(engine);
    tocsin_targets_destroy_emitter(&engine->sounds, state);
}

void tocsin_emitter_destroy(tocsin_engine *engine, tocsin_emitter emitter) {
    tocsin_lock(engine);
    destroy_emitter(engine, emitter);
    tocsin_unlock(engine);
}

static TOCSIN_RARE void note_move(tocsin_engine *engine, tocsin_emitter emitter) {
    TOCSIN_NOTE(engine, emitter_move, emitter, tocsin_emitter_find(&engine->space.emitters, emitter.id)->position);
}

static inline void move(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 position) {
    if (!tocsin_emitter_set_position(&engine->space.emitters, emitter.id, position))
        report_if_not_finite(engine, "position", position);
    else if (engine->journal.recorder)
        note_move(engine, emitter);
}

/* These two are out of line, so that the usual move needs no stack. */
static TOCSIN_RARE void wait_and_move(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 position) {
    tocsin_emitters_move(engine, &emitter, &position, 1);
}

static TOCSIN_RARE void move_and_unlock(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 position) {
    move(engine, emitter, position);
    tocsin_unlock(engine);
}

void tocsin_emitter_move(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 position) {
    if (!tocsin_biased_lock_take_if_favoured(&engine->lock))
        wait_and_move(engine, emitter, position);
    else if (engine->journal.recorder || !tocsin_emitter_set_position(&engine->space.emitters, emitter.id, position))
        move_and_unlock(engine, emitter, position);
    else
        tocsin_unlock(engine);
}

void tocsin_emitters_move(tocsin_engine *engine, const tocsin_emitter *emitters, const tocsin_vec3 *positions,
                          size_t count) {
    tocsin_lock(engine);
    for (size_t i = 0; i < count; i++)
        move(engine, emitters[i], positions[i]);
    tocsin_unlock(engine);
}

void tocsin_emitter_set_velocity(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 velocity) {
    tocsin_lock(engine);
    if (tocsin_emitter_take_velocity(&engine->space.emitters, emitter.id, velocity))
        TOCSIN_NOTE(engine, emitter_set_velocity, emitter, velocity);
    else
        report_if_not_finite(engine, "velocity", velocity);
    tocsin_unlock(engine);
}

void tocsin_emitter_set_direction(tocsin_engine *engine, tocsin_emitter emitter, tocsin_vec3 direction) {
    tocsin_lock(engine);
    if (tocsin_emitter_take_direction(&engine->space.emitters, emitter.id, direction))
        TOCSIN_NOTE(engine, emitter_set_direction, emitter, direction);
    else
        report_if_not_finite(engine, "direction", direction);
    tocsin_unlock(engine);
}

static tocsin_result set_line(tocsin_engine *engine, tocsin_emitter emitter, const tocsin_vec3 *points, size_t count) {
    if (count && !points)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "tocsin_emitter_set_line was given NULL");
    if (count > TOCSIN_MAX_LINE_POINTS)
        return tocsin_fail(engine->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                           "a line has %zu points, and the limit is %d", count, TOCSIN_MAX_LINE_POINTS);
    for (size_t i = 0; i < count; i++)
        if (!tocsin_vec3_is_finite(points[i]))
            return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                               "the points of a line must be finite, and that at index %zu is not", i);
    tocsin_emitter_state *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    if (!state)
        return TOCSIN_OK;
    if (!tocsin_emitter_take_line(&engine->space.emitters, state, points, count))
        return tocsin_fail_memory(engine->context);
    TOCSIN_NOTE(engine, emitter_set_line, emitter, points, count);
    return TOCSIN_OK;
}

tocsin_result tocsin_emitter_set_line(tocsin_engine *engine, tocsin_emitter emitter, const tocsin_vec3 *points,
                                      size_t count) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_line(engine, emitter, points, count));
}

static tocsin_result set_conditions(tocsin_engine *engine, tocsin_emitter emitter, const char *conditions) {
    tocsin_emitter_state *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    if (!state)
        return TOCSIN_OK;
    if (tocsin_spellings_add_conditions(engine, conditions))
        return TOCSIN_ERROR_MEMORY;
    TOCSIN_NOTE(engine, emitter_set_conditions, emitter, conditions);
    return tocsin_emitter_take_conditions(&engine->space.emitters, state, conditions);
}

tocsin_result tocsin_emitter_set_conditions(tocsin_engine *engine, tocsin_emitter emitter, const char *conditions) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_conditions(engine, emitter, conditions));
}

tocsin_listener tocsin_listener_defaults(void) {
    tocsin_listener listener = tocsin_default_listener;
    listener.struct_bytes = sizeof listener;
    return listener;
}

static tocsin_result set_listener(tocsin_engine *engine, uint32_t index, const tocsin_listener *listener) {
    tocsin_listener given;
    if (TOCSIN_READ_DESC(engine->context, listener, &given, tocsin_listener_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    listener = listener ? &given : NULL;
    const char *fault = index >= TOCSIN_MAX_LISTENERS ? "there are only 4"
                        : listener                    ? tocsin_listener_find_fault(listener)
                                                      : NULL;
    if (fault)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "listener %u is not set: %s", index,
                           fault);
    TOCSIN_NOTE(engine, set_listener, index, listener);
    tocsin_space_set_listener(&engine->space, index, listener);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_listener(tocsin_engine *engine, uint32_t index, const tocsin_listener *listener) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_listener(engine, index, listener));
}

const tocsin_listener *tocsin_get_listener(const tocsin_engine *engine, uint32_t index) {
    tocsin_lock(engine);
    const tocsin_listener_state *listeners = engine->space.listeners.items;
    const tocsin_listener *given =
        index < TOCSIN_MAX_LISTENERS && listeners[index].exists ? &listeners[index].given : NULL;
    tocsin_unlock(engine);
    return given;
}

bool tocsin_in_earshot(const tocsin_engine *engine, tocsin_vec3 position) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, tocsin_listeners_reach(&engine->space.listeners, position));
}

tocsin_shake tocsin_get_shake(const tocsin_engine *engine, uint32_t listener) {
    tocsin_lock(engine);
    const tocsin_shake given = tocsin_shakes_at(&engine->space.shakes, tocsin_get_listener(engine, listener),
                                                tocsin_get_clock(engine).heard_frame, engine->desc.rate_hz);
    tocsin_unlock(engine);
    return given;
}

static tocsin_result set_shake_scale(tocsin_engine *engine, float scale) {
    if (!isfinite(scale) || scale < 0)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "the shake's scale must be 0 or more");
    TOCSIN_NOTE(engine, set_shake_scale, scale);
    tocsin_shakes_set_scale(&engine->space.shakes, scale);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_shake_scale(tocsin_engine *engine, float scale) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_shake_scale(engine, scale));
}
