/* The calls of tocsin/mix.h. */
#include "base/sized.h"
#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/sounds/queries.h"
#include "engine/voices/table.h"

#include <float.h>

static tocsin_result check_parameter(const tocsin_engine *engine, const tocsin_parameter *parameter, const char *name,
                                     tocsin_emitter emitter, float value) {
    const bool is_occlusion = parameter->index == TOCSIN_PARAMETER_OCCLUSION;
    if (tocsin_parameter_is_measured(parameter) || (is_occlusion && !emitter.id))
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "the parameter \"%s\" is %s", name,
                           is_occlusion ? "set on an emitter" : "the engine's to set");
    return tocsin_check_number(engine->context, name, value, is_occlusion ? 0 : -FLT_MAX / 4,
                               is_occlusion ? 1 : FLT_MAX / 4);
}

static tocsin_result set_parameter(tocsin_engine *engine, tocsin_emitter emitter, const char *name, float value) {
    name = name ? name : "";
    const tocsin_parameter *parameter = tocsin_bank_find_parameter(engine->bank, name);
    if (!parameter) {
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_PARAMETER, name);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    if (check_parameter(engine, parameter, name, emitter, value) != TOCSIN_OK)
        return TOCSIN_ERROR_ARGUMENT;
    TOCSIN_NOTE(engine, set_parameter, emitter, name, value);
    tocsin_observe(engine);
    tocsin_emitter_state *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    if (emitter.id && !state)
        return TOCSIN_OK;
    const tocsin_sound_state *oldest = state ? tocsin_sound_of(tocsin_emitter_first_group(&engine->voices, state))
                                             : TOCSIN_FIRST(tocsin_sound_state, among_sounds, &engine->sounds.live);
    tocsin_named_ramps *own = state ? tocsin_emitter_edit_parameters(&engine->space.emitters, state) : NULL;
    /* With nothing yet sounding a value jumps, so that a car that appears at speed does not rev up to it. */
    const bool is_set =
        (own || !state) && tocsin_parameter_set(&engine->mix, parameter, own, value, !tocsin_sound_is_sent(oldest));
    return is_set ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_set_parameter(tocsin_engine *engine, tocsin_emitter emitter, const char *name, float value) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_parameter(engine, emitter, name, value));
}

static tocsin_result set_snapshot(tocsin_engine *engine, const char *name, float weight) {
    name = name ? name : "";
    const tocsin_snapshot *snapshot = tocsin_bank_find_snapshot(engine->bank, name);
    if (!snapshot) {
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_SNAPSHOT, name);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    if (tocsin_check_number(engine->context, "a snapshot's weight", weight, 0, 1))
        return TOCSIN_ERROR_ARGUMENT;
    TOCSIN_NOTE(engine, set_snapshot, name, weight);
    tocsin_observe(engine);
    return tocsin_mix_set_snapshot(&engine->mix, snapshot, weight);
}

tocsin_result tocsin_set_snapshot(tocsin_engine *engine, const char *name, float weight) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_snapshot(engine, name, weight));
}

static tocsin_result set_effect(tocsin_engine *engine, const char *bus, const char *effect, const char *settings) {
    tocsin_bus_state *state = tocsin_find_bus(engine, bus);
    if (!state)
        return TOCSIN_ERROR_NOT_FOUND;
    effect = effect ? effect : "";
    settings = settings ? settings : "";
    TOCSIN_NOTE(engine, set_effect, bus, effect, settings);
    return tocsin_mix_set_effect(&engine->mix, state, effect, settings);
}

tocsin_result tocsin_set_effect(tocsin_engine *engine, const char *bus, const char *effect, const char *settings) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_effect(engine, bus, effect, settings));
}

static tocsin_result set_own_effect(tocsin_engine *engine, const char *bus, const char *name,
                                    const tocsin_effect_callbacks *callbacks) {
    tocsin_bus_state *state = tocsin_find_bus(engine, bus);
    if (!state)
        return TOCSIN_ERROR_NOT_FOUND;
    tocsin_effect_callbacks given;
    if (TOCSIN_READ_TABLE(engine->context, callbacks, &given, tocsin_effect_callbacks, 0))
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_observe(engine);
    return tocsin_mix_set_own_effect(&engine->mix, state, name ? name : "", callbacks ? &given : NULL);
}

tocsin_result tocsin_set_own_effect(tocsin_engine *engine, const char *bus, const char *name,
                                    const tocsin_effect_callbacks *callbacks) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_own_effect(engine, bus, name, callbacks));
}

tocsin_result tocsin_set_night_mode(tocsin_engine *engine, bool on) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, set_night_mode, on);
    tocsin_observe(engine);
    return tocsin_unlock_with(engine, tocsin_mix_set_night_mode(&engine->mix, on));
}

static tocsin_result set_output(tocsin_engine *engine, tocsin_output output, const char *sofa_path) {
    if ((unsigned)output > TOCSIN_OUTPUT_HEADPHONES)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "there is no such output");
    TOCSIN_NOTE(engine, set_output, output, sofa_path);
    tocsin_observe(engine);
    if (output == TOCSIN_OUTPUT_HEADPHONES && !tocsin_voices_add_ears(&engine->voices))
        return tocsin_fail_memory(engine->context);
    bool has_changed = false;
    const tocsin_result result = tocsin_mix_set_output(&engine->mix, output, sofa_path, &has_changed);
    if (!has_changed)
        return result;
    /* Placements that are already in a batch have the old output's channels. */
    tocsin_outbox_keep_apart(&engine->outbox);
    tocsin_space_move_all(&engine->space);
    TOCSIN_STORE(&engine->speakers, tocsin_output_speakers(output));
    return TOCSIN_OK;
}

tocsin_result tocsin_set_output(tocsin_engine *engine, tocsin_output output, const char *sofa_path) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_output(engine, output, sofa_path));
}

uint32_t tocsin_get_speakers(const tocsin_engine *engine) {
    return TOCSIN_LOAD(&engine->speakers);
}

uint32_t tocsin_get_channels(const tocsin_engine *engine) {
    return TOCSIN_LOAD(&engine->channels);
}

bool tocsin_set_channels(tocsin_engine *engine, uint32_t channels) {
    const bool is_layout = channels == 1 || channels == 2 || channels == 6 || channels == 8;
    if (is_layout)
        TOCSIN_STORE(&engine->channels, channels);
    else
        tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                    "a render has 1, 2, 6 or 8 channels, and not %u", (unsigned)channels);
    return is_layout;
}

tocsin_result tocsin_set_language(tocsin_engine *engine, const char *files, const char *captions) {
    tocsin_lock(engine);
    files = files ? files : "";
    tocsin_result result = tocsin_spellings_add_language(engine, files);
    if (result == TOCSIN_OK)
        result = tocsin_names_set_languages(&engine->names, files, captions ? captions : files);
    if (result == TOCSIN_OK)
        TOCSIN_NOTE(engine, set_language, files, captions);
    tocsin_unlock(engine);
    return result;
}
