#include "engine/api/requests.h"

#include "engine/api/load.h"
#include "engine/sounds/raise.h"

const tocsin_play_desc tocsin_default_play = {
    .struct_bytes = sizeof(tocsin_play_desc), .gain = 1, .pitch = 1, .frame = TOCSIN_NOW};

tocsin_play_desc tocsin_play_defaults(void) {
    return tocsin_default_play;
}

void tocsin_report_unknown(tocsin_engine *engine, tocsin_element element, const char *name) {
    tocsin_unknown_report(engine->context, &engine->names.unknown, engine->bank, element, name);
}

tocsin_bus_state *tocsin_find_bus(tocsin_engine *engine, const char *name) {
    name = name ? name : "";
    tocsin_bus_state *bus = tocsin_mix_find_bus(&engine->mix, name);
    if (!bus)
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_BUS, name);
    return bus;
}

static const char *text_of(const tocsin_engine *engine, tocsin_play_name name) {
    const tocsin_text *known = tocsin_texts_at(&engine->names.names, name.id);
    return name.text ? name.text : known ? known->text : name.id ? "" : "stream";
}

void tocsin_refuse_play(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                        tocsin_reason reason) {
    const bool is_unknown = reason == TOCSIN_REASON_UNKNOWN;
    /* In a suspension the present is never heard, so these drops would pile up until the resume. */
    const int64_t frame = tocsin_is_suspended(engine) ? tocsin_get_clock(engine).heard_frame : engine->time.now;
    tocsin_event *event = tocsin_raise_refusal(&engine->sounds, text_of(engine, name),
                                               is_unknown ? (tocsin_emitter){0} : desc->emitter, reason, frame);
    if (event)
        event->user_value = desc->user_value;
}

tocsin_result tocsin_read_play(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                               tocsin_play_desc *copy) {
    tocsin_take_added(engine);
    tocsin_play_desc read;
    const tocsin_result result = TOCSIN_READ_DESC(engine->context, desc, &read, tocsin_play_defaults);
    *copy = read;
    if (result != TOCSIN_OK)
        tocsin_refuse_play(engine, name, copy, TOCSIN_REASON_INVALID);
    return result;
}

/* NULL unless the game was given that id. */
static inline const tocsin_text *kept_text(const tocsin_texts *texts, uint32_t id) {
    const tocsin_text *text = tocsin_texts_at(texts, id);
    return text && text->is_kept ? text : NULL;
}

static tocsin_result fail_id(const tocsin_engine *engine, const char *what) {
    return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                       "the id of the %s did not come from this engine", what);
}

static inline tocsin_result check_conditions(tocsin_engine *engine, const tocsin_play_desc *desc, uint32_t *id) {
    *id = 0;
    if (desc->conditions ? !*desc->conditions : !desc->conditions_id.id)
        return TOCSIN_OK;
    const tocsin_text *set = desc->conditions ? tocsin_names_intern_conditions(&engine->names, desc->conditions)
                                              : kept_text(&engine->names.condition_sets, desc->conditions_id.id);
    if (!set)
        return desc->conditions ? tocsin_fail_memory(engine->context) : fail_id(engine, "conditions");
    if (!set->data)
        return tocsin_conditions_set(engine->context, &(tocsin_conditions){0}, set->text);
    *id = set->id;
    return TOCSIN_OK;
}

tocsin_result tocsin_check_conditions(tocsin_engine *engine, const tocsin_play_desc *desc, uint32_t *id) {
    return check_conditions(engine, desc, id);
}

static inline tocsin_result check_properties(tocsin_engine *engine, const tocsin_play_desc *desc, uint32_t *id) {
    *id = 0;
    if (desc->properties ? !*desc->properties : !desc->properties_id.id)
        return TOCSIN_OK;
    tocsin_texts *sets = &engine->names.property_sets;
    const tocsin_text *set = desc->properties ? tocsin_texts_intern(engine->context, sets, desc->properties)
                                              : kept_text(sets, desc->properties_id.id);
    if (!set)
        return desc->properties ? tocsin_fail_memory(engine->context) : fail_id(engine, "properties");
    *id = set->id;
    return TOCSIN_OK;
}

static inline tocsin_result check_numbers(const tocsin_context *context, const tocsin_play_desc *desc) {
    if (desc->position && !tocsin_vec3_is_finite(*desc->position))
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a play's position must be finite");
    const bool is_wrong =
        tocsin_check_number(context, "a gain", desc->gain, 0, TOCSIN_MOST_GAIN) ||
        tocsin_check_number(context, "a pitch", desc->pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH) ||
        tocsin_check_number(context, "an offset", desc->offset_seconds, 0, TOCSIN_MOST_SECONDS) ||
        tocsin_check_number(context, "a frame", (double)desc->frame, TOCSIN_NOW, (double)TOCSIN_LAST_FRAME);
    return is_wrong ? TOCSIN_ERROR_ARGUMENT : TOCSIN_OK;
}

/* For a play that has no plan yet. A name that no bank has is not interned, since a game may make up any number. */
static tocsin_result make_plan(tocsin_engine *engine, tocsin_play_name name, tocsin_plan_key key,
                               const tocsin_play_desc *desc, tocsin_plan **plan) {
    tocsin_plans *plans = &engine->sounds.plans;
    tocsin_reason reason = TOCSIN_REASON_UNKNOWN;
    if (name.text && !key.name_id && tocsin_plans_know(plans, name.text)) {
        key.name_id = tocsin_names_intern(&engine->names, name.text);
        reason = TOCSIN_REASON_MEMORY;
        if (!key.name_id)
            tocsin_fail_memory(engine->context);
    }
    const bool is_named = name.text || name.id;
    if ((!is_named || tocsin_texts_at(&engine->names.names, key.name_id)) &&
        (*plan = tocsin_plans_get(plans, key, &reason)))
        return TOCSIN_OK;
    if (reason == TOCSIN_REASON_UNKNOWN)
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_GROUP, text_of(engine, name));
    tocsin_refuse_play(engine, name, desc, reason);
    return reason == TOCSIN_REASON_UNKNOWN   ? TOCSIN_ERROR_NOT_FOUND
           : reason == TOCSIN_REASON_INVALID ? TOCSIN_ERROR_ARGUMENT
                                             : TOCSIN_ERROR_MEMORY;
}

tocsin_result tocsin_check_play(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                                bool is_music, tocsin_sound_request *request) {
    request->plan = NULL;
    request->emitter = tocsin_emitter_find(&engine->space.emitters, desc->emitter.id);
    request->position = desc->position;
    request->gain = desc->gain;
    request->pitch = desc->pitch;
    request->actor_id = 0;
    request->user_value = desc->user_value;
    if (!request->emitter && desc->emitter.id && !desc->position) {
        tocsin_refuse_play(engine, name, desc, TOCSIN_REASON_EMITTER);
        return TOCSIN_OK;
    }
    tocsin_result result = check_numbers(engine->context, desc);
    if (result != TOCSIN_OK || (result = check_conditions(engine, desc, &request->conditions_id)) != TOCSIN_OK ||
        (result = check_properties(engine, desc, &request->properties_id)) != TOCSIN_OK) {
        tocsin_refuse_play(engine, name, desc,
                           result == TOCSIN_ERROR_MEMORY ? TOCSIN_REASON_MEMORY : TOCSIN_REASON_INVALID);
        return result;
    }
    const tocsin_text *known = name.text ? tocsin_texts_find(&engine->names.names, name.text) : NULL;
    const tocsin_plan_key key = {known ? known->id : name.id, request->properties_id, is_music};
    if (key.name_id && (request->plan = tocsin_plans_find(&engine->sounds.plans, key)))
        return TOCSIN_OK;
    return make_plan(engine, name, key, desc, &request->plan);
}

/* An id that is not the engine's becomes a text that is just as wrong. */
static const char *spell(const tocsin_texts *texts, const char *text, uint32_t id) {
    return text || !id ? text : kept_text(texts, id) ? kept_text(texts, id)->text : "=";
}

tocsin_play_desc tocsin_spell_play(const tocsin_engine *engine, const tocsin_play_desc *desc) {
    tocsin_play_desc spelt = *desc;
    spelt.conditions = spell(&engine->names.condition_sets, desc->conditions, desc->conditions_id.id);
    spelt.properties = spell(&engine->names.property_sets, desc->properties, desc->properties_id.id);
    return spelt;
}
