#include "engine/api/audition.h"

#include "engine/api/clock.h"
#include "engine/api/requests.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/picks.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/sounds.h"
#include "engine/sounds/sources.h"

static tocsin_sound_state *find(const tocsin_engine *engine, tocsin_sound sound) {
    return tocsin_sounds_find_live(&engine->sounds, sound.id);
}

tocsin_sound tocsin_play_choice(tocsin_engine *engine, const tocsin_group *group, const tocsin_layer *layer,
                                const tocsin_choice *choice, const tocsin_play_desc *desc) {
    TOCSIN_NOTE(engine, play, group->name, desc);
    tocsin_observe(engine);
    tocsin_sound_request request;
    tocsin_check_play(engine, (tocsin_play_name){group->name, 0}, desc, false, &request);
    tocsin_sound_state *state = request.plan ? tocsin_sounds_make(&engine->sounds, &request) : NULL;
    if (!state)
        return (tocsin_sound){0};
    tocsin_start start = tocsin_start_at(&engine->sounds, desc->frame);
    start.offset_seconds = desc->offset_seconds;
    const tocsin_sound sound = tocsin_sources_start_choice(&engine->sounds, state, (uint32_t)(layer - group->layers),
                                                           (uint32_t)(choice - layer->choices), &start);
    TOCSIN_NOTE_SOUND(engine, sound);
    return sound;
}

void tocsin_replace_properties(tocsin_engine *engine, tocsin_sound sound, const char *properties) {
    tocsin_observe(engine);
    tocsin_sound_state *state = find(engine, sound);
    const bool has_some = properties && *properties;
    const tocsin_text *text =
        has_some ? tocsin_texts_intern(engine->context, &engine->names.property_sets, properties) : NULL;
    const uint32_t id = text ? text->id : 0;
    if (state && (text || !has_some) && id != state->properties_id)
        tocsin_sounds_set_properties(&engine->sounds, state, id);
}

bool tocsin_is_going(const tocsin_engine *engine, tocsin_sound sound) {
    const tocsin_sound_state *state = find(engine, sound);
    return state && tocsin_sound_is_going(&engine->sounds, state);
}

bool tocsin_is_loading(const tocsin_engine *engine, tocsin_sound sound) {
    const tocsin_sound_state *state = find(engine, sound);
    if (!state)
        return false;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, state)
        if (TOCSIN_LOAD(&pick->voice.source->state) == TOCSIN_SAMPLES_LOADING)
            return true;
    return false;
}

const char *tocsin_sound_group_name(const tocsin_engine *engine, tocsin_sound sound) {
    const tocsin_sound_state *state = find(engine, sound);
    return tocsin_names_text(&engine->names, state ? state->root.name_id : 0);
}

const char *tocsin_sound_file_path(const tocsin_engine *engine, tocsin_sound sound, size_t index) {
    const tocsin_sound_state *state = find(engine, sound);
    if (!state)
        return NULL;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, state)
        if (tocsin_pick_file(pick)->choice && !pick->voice.is_replaced && !index--)
            return tocsin_names_text(&engine->names, pick->path_id);
    return NULL;
}

bool tocsin_group_names_cue(const tocsin_group *group, const tocsin_conditions *conditions, const tocsin_cue *cue) {
    const tocsin_condition_stack stack = {.levels = {{conditions->items, conditions->count}}};
    return tocsin_group_has_cue(group, &stack, cue);
}
