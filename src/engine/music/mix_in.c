#include "engine/music/mix_in.h"

#include "engine/music/points.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"
#include "engine/sounds/start.h"

static tocsin_result find_point(tocsin_sounds *sounds, const tocsin_sound_request *request, tocsin_pick *lead,
                                const tocsin_mix_in_desc *desc, const tocsin_cue *cue, tocsin_point *point) {
    const tocsin_group *group = request->plan->group;
    const tocsin_condition_stack conditions =
        tocsin_call_conditions(sounds, request->conditions_id, request->emitter, (tocsin_terms){0});
    const tocsin_cue_filter filter = {NULL, tocsin_group_has_cue(group, &conditions, NULL) ? group : NULL, &conditions};
    const tocsin_result result =
        desc->place
            ? tocsin_point_of_place(sounds, lead, desc->place, &filter, point)
            : tocsin_point_find(sounds, lead, (tocsin_point_search){.when = desc->when, .filter = filter}, point);
    if (result != TOCSIN_OK)
        return result;
    point->cue = cue ? cue : point->cue;
    /* With no cue to pick by, any of the group's files would play, and it would not fit the music there. */
    if (filter.group && !point->cue && desc->place && desc->place->cue_id)
        return tocsin_fail(sounds->context, TOCSIN_ERROR_NOT_FOUND,
                           TOCSIN_IN_FILE(tocsin_point_file_name(sounds, point->lead)),
                           "\"%s\" has no file for cue %lu, or that cue is not at this place", group->name,
                           (unsigned long)desc->place->cue_id);
    return TOCSIN_OK;
}

tocsin_result tocsin_music_mix_in(tocsin_music *music, const tocsin_sound_request *request, tocsin_sound into,
                                  const tocsin_mix_in_desc *desc, const tocsin_cue *cue, tocsin_sound *handle,
                                  tocsin_place *place) {
    tocsin_sounds *sounds = music->sounds;
    tocsin_music_hurry(music, into);
    tocsin_pick *lead = tocsin_points_lead(sounds, tocsin_sounds_find_live(sounds, into.id));
    tocsin_point point;
    tocsin_result result = TOCSIN_OK;
    tocsin_event *refusal = lead ? NULL
                                 : tocsin_raise_refusal(sounds, request->plan->group->name, (tocsin_emitter){0},
                                                        TOCSIN_REASON_EXPIRED, sounds->time->now);
    if (refusal)
        refusal->user_value = request->user_value;
    if (lead)
        result = find_point(sounds, request, lead, desc, cue, &point);
    tocsin_sound_state *sound = lead && result == TOCSIN_OK ? tocsin_sounds_make(sounds, request) : NULL;
    if (!sound)
        return lead && result == TOCSIN_OK ? TOCSIN_ERROR_MEMORY : result;
    if (place)
        *place = tocsin_place_of_point(&point);
    tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
    start.cue = point.cue;
    start.pitch = point.lead->voice.pitch;
    if (!tocsin_point_lock(sounds, &point, sound, true, &start)) {
        tocsin_sounds_refuse(sounds, sound, TOCSIN_REASON_MEMORY);
        return tocsin_fail_memory(sounds->context);
    }
    *handle = tocsin_sounds_begin(sounds, sound, &start);
    return TOCSIN_OK;
}
