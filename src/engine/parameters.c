#include "engine/control.h"

#include <float.h>
#include <string.h>

enum {
    MOST_REFUSALS = 65536
};

/* How long a refused play counts before any of its group has sounded. */
#define GUESSED_SECONDS 0.5

tocsin_scope *tocsin_count_scope(tocsin_engine *engine, uint64_t group_id) {
    return tocsin_mix_counts_group(&engine->mix, group_id)
               ? tocsin_scope_get(engine, group_id + TOCSIN_SEAT_COUNT, NULL)
               : NULL;
}

void tocsin_count_refusal(tocsin_engine *engine, uint64_t group_id) {
    tocsin_scope *scope = tocsin_count_scope(engine, group_id);
    if (scope && scope->refused_frames.count < MOST_REFUSALS &&
        TOCSIN_RESERVE(engine->context, scope->refused_frames, scope->refused_frames.count + 1))
        scope->refused_frames.items[scope->refused_frames.count++] = engine->time.now;
}

static size_t count_instances(tocsin_engine *engine, uint64_t group_id) {
    tocsin_scope *scope = tocsin_count_scope(engine, group_id);
    if (!scope)
        return 0;
    const int64_t oldest_frame =
        engine->time.now - (scope->usual_frames ? scope->usual_frames : tocsin_to_frames(engine, GUESSED_SECONDS));
    int64_t *frames = scope->refused_frames.items;
    size_t over = 0;
    while (over < scope->refused_frames.count && frames[over] <= oldest_frame)
        over++;
    scope->refused_frames.count -= over;
    if (over)
        memmove(frames, frames + over, scope->refused_frames.count * sizeof *frames);
    return scope->seat_count + scope->refused_frames.count;
}

void tocsin_parameters_update(tocsin_engine *engine) {
    size_t count = 0;
    const tocsin_parameter *const *parameters = tocsin_mix_counted_parameters(&engine->mix, &count);
    for (size_t i = 0; i < count; i++) {
        size_t instances = 0;
        for (size_t k = 0; k < parameters[i]->group_count; k++)
            instances += count_instances(engine, parameters[i]->group_ids[k]);
        tocsin_parameter_set(&engine->mix, parameters[i], NULL, (float)instances, false);
    }
}

float tocsin_emitter_parameter(const tocsin_engine *engine, const tocsin_parameter *parameter,
                               const tocsin_emitter_state *emitter) {
    return tocsin_parameter_value(&engine->mix, parameter,
                                  emitter && emitter->has_parameters ? &emitter->extra->parameters : NULL);
}

static bool has_been_sent(const tocsin_sound_state *sound) {
    const tocsin_track *first = TOCSIN_FIRST(tocsin_track, of_sound, &sound->tracks);
    return first && !first->is_fresh;
}

/* With nothing yet sounding a value jumps, so that a car that appears at speed does not rev up to it. */
static tocsin_result set_on_emitter(tocsin_engine *engine, tocsin_emitter_state *emitter,
                                    const tocsin_parameter *parameter, float value) {
    tocsin_emitter_extra *extra = tocsin_emitter_get_extra(engine, emitter);
    const tocsin_sound_state *oldest = extra ? TOCSIN_FIRST(tocsin_sound_state, of_emitter, &extra->sounds) : NULL;
    if (!extra ||
        !tocsin_parameter_set(&engine->mix, parameter, &extra->parameters, value, !oldest || !has_been_sent(oldest)))
        return tocsin_fail_memory(engine->context);
    emitter->has_parameters = true;
    emitter->moved = engine->update_serial;
    return TOCSIN_OK;
}

tocsin_result tocsin_set_parameter(tocsin_engine *engine, tocsin_emitter emitter, const char *name, float value) {
    name = name ? name : "";
    const tocsin_parameter *parameter = tocsin_bank_find_parameter(engine->binding->bank, name);
    if (!parameter) {
        tocsin_binding_complain(engine, "parameter", name, tocsin_bank_nearest_parameter);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    const bool is_occlusion = parameter->index == TOCSIN_PARAMETER_OCCLUSION;
    if (parameter->index == TOCSIN_PARAMETER_DISTANCE || parameter->group_count || (is_occlusion && !emitter.id))
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "the parameter \"%s\" is %s", name,
                           is_occlusion ? "set on an emitter" : "the engine's to set");
    if (tocsin_check_number(engine, name, value, is_occlusion ? 0 : -FLT_MAX / 4, is_occlusion ? 1 : FLT_MAX / 4))
        return TOCSIN_ERROR_ARGUMENT;
    TOCSIN_NOTE(engine, set_parameter, emitter, name, value);
    tocsin_observe(engine);
    if (emitter.id) {
        tocsin_emitter_state *state = tocsin_emitter_find(engine, emitter.id);
        return state ? set_on_emitter(engine, state, parameter, value) : TOCSIN_OK;
    }
    const tocsin_sound_state *oldest = TOCSIN_FIRST(tocsin_sound_state, of_engine, &engine->sounds);
    tocsin_parameter_set(&engine->mix, parameter, NULL, value, !oldest || !has_been_sent(oldest));
    return TOCSIN_OK;
}
