/* The calls of tocsin/space.h for obstruction. */
#include "engine/api/lock.h"

#include <math.h>

static float cast(void *user, const tocsin_ray *ray) {
    const tocsin_engine *engine = user;
    const float answer = engine->ray_source.callback(engine->ray_source.user, ray);
    if (engine->journal.recorder)
        engine->journal.ray(engine->journal.recorder, ray, answer);
    return answer;
}

static tocsin_result set_ray_callback(tocsin_engine *engine, tocsin_ray_callback callback, void *user, uint32_t rays) {
    if (callback && rays > TOCSIN_MAX_RAYS)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an update casts at most %d rays, and not %lu", TOCSIN_MAX_RAYS, (unsigned long)rays);
    rays = callback ? rays : 0;
    TOCSIN_NOTE(engine, set_ray_callback, callback, user, rays);
    engine->ray_source.callback = callback;
    engine->ray_source.user = user;
    tocsin_rays_set_callback(&engine->voices.rays, rays ? cast : NULL, engine, rays);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_ray_callback(tocsin_engine *engine, tocsin_ray_callback callback, void *user,
                                      uint32_t rays_per_update) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_ray_callback(engine, callback, user, rays_per_update));
}

static tocsin_result set_obstruction(tocsin_engine *engine, tocsin_emitter emitter, float obstruction) {
    if (!(obstruction >= 0 && obstruction <= 1) && obstruction != TOCSIN_BY_RAYS)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an obstruction is from 0 to 1, or -1 to leave it to the rays, and not %g",
                           (double)obstruction);
    tocsin_emitter_state *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    if (!state)
        return TOCSIN_OK;
    if (!tocsin_emitter_take_obstruction(&engine->space.emitters, state, obstruction))
        return tocsin_fail_memory(engine->context);
    TOCSIN_NOTE(engine, emitter_set_obstruction, emitter, obstruction);
    return TOCSIN_OK;
}

tocsin_result tocsin_emitter_set_obstruction(tocsin_engine *engine, tocsin_emitter emitter, float obstruction) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_obstruction(engine, emitter, obstruction));
}

/* ---- For scenes ---- */

static tocsin_result give_ray(tocsin_engine *engine, tocsin_given_ray ray) {
    /* No update asks for more. A recording that is played live may have several updates' worth due at once. */
    if (engine->ray_source.given.count == TOCSIN_MAX_RAYS)
        engine->ray_source.given.count = 0;
    return TOCSIN_PUSH(engine->context, engine->ray_source.given, ray) ? TOCSIN_OK
                                                                       : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_give_ray(tocsin_engine *engine, uint32_t listener, tocsin_vec3 to, float answer) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, give_ray(engine, (tocsin_given_ray){listener, to, answer}));
}

float tocsin_answer_as_given(void *engine, const tocsin_ray *ray) {
    tocsin_ray_source *source = &((tocsin_engine *)engine)->ray_source;
    for (size_t i = 0; i < source->given.count; i++) {
        const size_t at = (source->next_given + i) % source->given.count;
        const tocsin_given_ray *given = &source->given.items[at];
        if (given->listener == ray->listener && given->to.x == ray->to.x && given->to.y == ray->to.y &&
            given->to.z == ray->to.z) {
            source->next_given = at + 1;
            return given->answer;
        }
    }
    return NAN;
}
