#include "engine/audition.h"

#include "engine/play.h"
#include "engine/rebind.h"

#include <string.h>

/* NULL if it has ended, even though its end is still to be heard. */
static tocsin_sound_state *find_unended(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_sound_state *state = tocsin_sound_find(engine, sound.id);
    return state && !state->is_ended ? state : NULL;
}

tocsin_sound tocsin_play_choice(tocsin_engine *engine, const tocsin_group *group, const tocsin_layer *layer,
                                const tocsin_choice *choice, const tocsin_play_desc *desc) {
    TOCSIN_NOTE(engine, play, group->name, desc);
    tocsin_observe(engine);
    tocsin_conditions conditions;
    tocsin_sound_state *state = tocsin_gather_conditions(engine, NULL, desc, &conditions) == TOCSIN_OK
                                    ? tocsin_sound_make(engine, group, desc, &conditions)
                                    : NULL;
    if (!state)
        return (tocsin_sound){0};
    tocsin_opening opening = tocsin_opening_at(engine, &conditions, desc->frame);
    opening.offset_seconds = desc->offset_seconds;
    state->root.frame = opening.due_frame;
    const bool has_begun = tocsin_choice_start(engine, &state->root, layer, choice, TOCSIN_ROLE_MAIN, &opening);
    const tocsin_sound sound = {has_begun ? state->id : 0};
    tocsin_sounds_settle(engine);
    TOCSIN_NOTE_SOUND(engine, sound);
    return sound;
}

void tocsin_replace_properties(tocsin_engine *engine, tocsin_sound sound, const char *properties) {
    tocsin_observe(engine);
    tocsin_sound_state *state = find_unended(engine, sound);
    if (!state || strcmp(state->call ? state->call->text : "", properties ? properties : "") == 0)
        return;
    tocsin_sound_rebind(engine, state, properties);
    tocsin_sounds_settle(engine);
}

bool tocsin_is_going(const tocsin_engine *engine, tocsin_sound sound) {
    const tocsin_sound_state *state = find_unended(engine, sound);
    if (!state)
        return false;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &state->tracks)
        if (tocsin_track_is_active(engine, track))
            return true;
    return state->queued_at || (state->root.goes_on && state->root.stop_frame > engine->time.now);
}

bool tocsin_is_loading(const tocsin_engine *engine, tocsin_sound sound) {
    const tocsin_sound_state *state = find_unended(engine, sound);
    if (!state)
        return false;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &state->tracks)
        if (TOCSIN_LOAD(&track->source->state) == TOCSIN_SAMPLES_LOADING)
            return true;
    return false;
}

const char *tocsin_sound_group_name(const tocsin_engine *engine, tocsin_sound sound) {
    const tocsin_sound_state *state = find_unended(engine, sound);
    return state ? state->root.group->name : "";
}

const char *tocsin_sound_file_path(const tocsin_engine *engine, tocsin_sound sound, size_t index) {
    const tocsin_sound_state *state = find_unended(engine, sound);
    if (!state)
        return NULL;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &state->tracks)
        if (track->choice && !track->is_retired && !index--)
            return track->choice->file->path;
    return NULL;
}
