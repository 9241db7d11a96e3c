/* Points in music, and what is locked to them: mix-ins, stops and changes of track. */
#include "tocsin/music.h"

#include "engine/audition.h"
#include "engine/control.h"
#include "engine/play.h"

#include <math.h>
#include <stdio.h>

/* A position this near to a point, in frames, has not passed it. */
#define NEAR_FRAMES 1e-3

typedef struct point {
    tocsin_track *lead;
    double frame; /* unwrapped */
    int64_t pass;
    const tocsin_cue *cue; /* or NULL */
} point;

/* What narrows the choice of cues. `group` is NULL unless its files name some. */
typedef struct cue_filter {
    const char *name;
    const tocsin_group *group;
    const tocsin_conditions *conditions;
} cue_filter;

tocsin_mix_in_desc tocsin_mix_in_defaults(void) {
    return (tocsin_mix_in_desc){.play = tocsin_play_defaults(), .when = {.sync = TOCSIN_SYNC_CUE, .lead_seconds = 1}};
}

tocsin_music_desc tocsin_music_defaults(void) {
    return (tocsin_music_desc){.play = tocsin_play_defaults()};
}

static const char *name_of(const tocsin_track *lead) {
    return lead->choice ? lead->choice->file->path : lead->part->group->name;
}

/* The music's lead once its file is open; NULL if it does not play. */
static tocsin_track *find_lead(tocsin_engine *engine, tocsin_sound music) {
    const tocsin_sound_state *sound = tocsin_sound_find(engine, music.id);
    tocsin_track *lead = sound ? tocsin_sound_lead(engine, sound) : NULL;
    return lead && tocsin_samples_wait(&engine->assets, lead->source) ? lead : NULL;
}

static double own_hz(const tocsin_track *lead) {
    return (double)lead->source->rate_hz * lead->pitch;
}

static bool passes(const cue_filter *filter, const tocsin_cue *cue) {
    return (!filter->name || tocsin_cue_is(cue, filter->name)) &&
           (!filter->group || tocsin_group_names_cue(filter->group, filter->conditions, cue));
}

static tocsin_result fail_cue(tocsin_engine *engine, const tocsin_track *lead, const cue_filter *filter) {
    const tocsin_sample_source *source = lead->source;
    char known[512] = "none";
    size_t length = 0, listed = 0;
    bool is_named = false, is_there = false;
    for (size_t i = 0; i < source->cue_count; i++) {
        const tocsin_cue *cue = &source->cues[i];
        is_named |= !filter->name || tocsin_cue_is(cue, filter->name);
        is_there |= passes(filter, cue);
        if (length < sizeof known - 100)
            length +=
                (size_t)snprintf(known + length, sizeof known - length, "%s%lu%s%.60s%s", listed++ ? ", " : "",
                                 (unsigned long)cue->id, *cue->label ? " \"" : "", cue->label, *cue->label ? "\"" : "");
    }
    if (listed < source->cue_count)
        snprintf(known + length, sizeof known - length, " and %lu more", (unsigned long)(source->cue_count - listed));
    const tocsin_location where = TOCSIN_IN_FILE(name_of(lead));
    if (is_there)
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, where,
                           "no such cue is still to come; its cues are %s", known);
    if (filter->name && !is_named)
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, where, "there is no cue \"%s\"; its cues are %s",
                           filter->name, known);
    if (filter->group)
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, where,
                           "\"%s\" has no file for such a cue; its cues are %s", filter->group->name, known);
    return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, where, "it has no cues");
}

static bool find_cue(const tocsin_sample_source *source, const cue_filter *filter, double from, point *found) {
    tocsin_cue_visit visit = tocsin_samples_first_cue(source, (int64_t)ceil(from));
    /* The rest of this pass and all of the next hold every cue that can still come. */
    for (size_t left = 2 * source->cue_count; left && visit.frame != TOCSIN_NEVER; left--) {
        if (passes(filter, &source->cues[visit.index])) {
            *found = (point){found->lead, (double)visit.frame, visit.pass, &source->cues[visit.index]};
            return true;
        }
        visit = tocsin_samples_next_cue(source, visit);
    }
    return false;
}

/* Each beat is worked out from the first, so none drifts. The grid begins again with each pass of the loop. In music
 * at the engine's rate a beat is a whole frame, which keeps what enters there on the copy path. */
static bool find_beat(const tocsin_engine *engine, const tocsin_track *lead, uint32_t beats, double from,
                      point *found) {
    const tocsin_sample_source *source = lead->source;
    const tocsin_extent *extent = &source->extent;
    const double step = 60.0 * source->rate_hz * beats / lead->properties->tempo_bpm;
    const double first =
        (double)(tocsin_file_time_frames(lead->properties->first_beat, source->rate_hz, 0) - source->trimmed_frames);
    const bool is_whole = source->rate_hz == engine->desc.rate_hz;
    int64_t pass = tocsin_extent_pass(extent, (int64_t)from);
    for (int tries = 0; tries < (extent->loop_end_frame ? 2 : 1); tries++, pass++) {
        const double at =
            tries ? (double)extent->loop_start_frame : from - (double)(pass * tocsin_extent_loop_frames(extent));
        const double exact = first + fmax(ceil(((is_whole ? ceil(at) - 0.5 : at) - first) / step), 0) * step;
        const double beat = is_whole ? round(exact) : exact;
        if (beat <= (double)tocsin_extent_edge(extent)) {
            *found = (point){found->lead, beat + (double)(pass * tocsin_extent_loop_frames(extent)), pass, NULL};
            return true;
        }
    }
    return false;
}

static void find_end(const tocsin_extent *extent, double from, point *found) {
    found->pass = tocsin_extent_pass(extent, (int64_t)ceil(from) - 1);
    found->frame = (double)(tocsin_extent_edge(extent) + found->pass * tocsin_extent_loop_frames(extent));
}

/* Where in the track the lead time ends. */
static double earliest_frame(const tocsin_engine *engine, const tocsin_track *track, float lead_seconds) {
    const double ahead = lead_seconds * own_hz(track) * tocsin_track_tempo(engine, track);
    /* The lead time is a float, so it is only as exact as one. */
    return fmax(tocsin_track_position(engine, track) + ahead * (1 - 1e-7) - NEAR_FRAMES, 0);
}

/* The music's other files: its further stems, and the tracks of its playlist that are lined up. */
static bool is_other_file(tocsin_engine *engine, const tocsin_track *lead, const tocsin_track *track) {
    return track != lead && track->role == TOCSIN_ROLE_MAIN && tocsin_track_is_active(engine, track) &&
           tocsin_samples_wait(&engine->assets, track->source);
}

static bool find_cue_in_others(tocsin_engine *engine, const tocsin_track *lead, float lead_seconds,
                               const cue_filter *filter, point *found) {
    TOCSIN_EACH (tocsin_track, track, of_sound, &lead->sound->tracks) {
        point other = {.lead = track};
        if (is_other_file(engine, lead, track) &&
            find_cue(track->source, filter, earliest_frame(engine, track, lead_seconds), &other)) {
            *found = other;
            return true;
        }
    }
    return false;
}

/* With `or_end`, music that has no such point left gives its end. */
static tocsin_result find_point(tocsin_engine *engine, tocsin_track *lead, tocsin_when when, cue_filter filter,
                                bool or_end, point *found) {
    const tocsin_sample_source *source = lead->source;
    const tocsin_result result = tocsin_check_number(engine, "a lead time", when.lead_seconds, 0, 1e6);
    if (result != TOCSIN_OK)
        return result;
    const double from = earliest_frame(engine, lead, when.lead_seconds);
    *found = (point){lead, ceil(from), tocsin_extent_pass(&source->extent, (int64_t)ceil(from)), NULL};
    filter.name = when.cue;
    if (when.sync == TOCSIN_SYNC_CUE && !find_cue(source, &filter, from, found)) {
        if ((!or_end || !lead->part->group->is_playlist) &&
            find_cue_in_others(engine, lead, when.lead_seconds, &filter, found))
            return TOCSIN_OK;
        bool is_known = false;
        for (size_t i = 0; i < source->cue_count; i++)
            is_known |= passes(&filter, &source->cues[i]);
        if (!or_end || !is_known)
            return fail_cue(engine, lead, &filter);
        find_end(&source->extent, from, found);
    } else if (when.sync == TOCSIN_SYNC_BEAT || when.sync == TOCSIN_SYNC_BAR) {
        if (lead->properties->tempo_bpm <= 0)
            return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                               "\"%s\" has no `tempo`, so it has no beats or bars", lead->part->group->name);
        const bool is_found =
            find_beat(engine, lead, when.sync == TOCSIN_SYNC_BAR ? lead->properties->beats_per_bar : 1, from, found);
        if (!is_found && !or_end)
            return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_IN_FILE(name_of(lead)),
                               "no such beat is still to come");
        if (!is_found)
            find_end(&source->extent, from, found);
    } else if (when.sync == TOCSIN_SYNC_END) {
        find_end(&source->extent, from, found);
    }
    return TOCSIN_OK;
}

/* Its `lead` is NULL if the place is in another track of a playlist. */
static point point_in(tocsin_track *track, const tocsin_place *place, const cue_filter *filter) {
    const tocsin_sample_source *source = track->source;
    const int64_t pass = place->pass - track->passes_before;
    const double passed = (double)pass * (double)tocsin_extent_loop_frames(&source->extent);
    point found = {pass && track->part->group->is_playlist ? NULL : track,
                   place->frame - (double)source->trimmed_frames + passed, pass, NULL};
    for (size_t i = 0; found.lead && i < source->cue_count; i++) {
        const tocsin_cue *cue = &source->cues[i];
        if ((double)cue->frame == place->frame && passes(filter, cue) && (!found.cue || cue->id == place->cue_id))
            found.cue = cue;
    }
    return found;
}

static tocsin_result take_place(tocsin_engine *engine, tocsin_track *lead, const tocsin_place *place,
                                const cue_filter *filter, point *found) {
    if (tocsin_check_number(engine, "a place's frame", place->frame, 0, 0x1p40) ||
        tocsin_check_number(engine, "a place's pass", (double)place->pass, 0, 0x1p40))
        return TOCSIN_ERROR_ARGUMENT;
    *found = point_in(lead, place, filter);
    TOCSIN_EACH (tocsin_track, track, of_sound, &lead->sound->tracks) {
        const point other =
            !found->cue && is_other_file(engine, lead, track) ? point_in(track, place, filter) : (point){0};
        if (other.cue || (other.lead && !found->lead))
            *found = other;
    }
    if (found->lead)
        return TOCSIN_OK;
    tocsin_report(engine->context, TOCSIN_SEVERITY_ERROR, TOCSIN_NOWHERE,
                  "that place is in a track of \"%s\" that is over, or not yet lined up", lead->part->group->name);
    return TOCSIN_ERROR_NOT_FOUND;
}

/* Starts a sound at a point, or by its own description if there is no lead. */
static tocsin_result start_at(tocsin_engine *engine, const tocsin_group *group, const tocsin_play_desc *desc,
                              const tocsin_conditions *conditions, const point *at, bool is_mix_in,
                              float fade_in_seconds, tocsin_sound *handle) {
    tocsin_sound_state *sound = tocsin_sound_make(engine, group, desc, conditions);
    if (!sound)
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_track *lead = at->lead;
    tocsin_opening opening = tocsin_opening_at(engine, conditions, desc->frame);
    opening.fade_in_seconds = fade_in_seconds;
    sound->is_music = !is_mix_in;
    sound->is_bound = is_mix_in;
    opening.offset_seconds = is_mix_in ? 0 : desc->offset_seconds;
    if (lead) {
        tocsin_sound_state *music = lead->sound;
        sound->host = music->host ? music->host : music;
        sound->host_bus = music->host ? music->host_bus : lead->bus;
        tocsin_list_append(&sound->host->guests, &sound->of_host);
        const double wait_seconds =
            (at->frame - tocsin_track_position(engine, lead)) / own_hz(lead) / tocsin_track_tempo(engine, lead);
        opening.timing = (tocsin_timing){TOCSIN_NOW, -at->frame / own_hz(lead), lead, lead->serial, false, 0};
        opening.due_frame =
            engine->time.now + (wait_seconds < 0 ? -1 : 1) * tocsin_to_frames(engine, fabs(wait_seconds));
        opening.entry = is_mix_in ? at->cue : NULL;
        opening.pitch = is_mix_in ? lead->pitch : 0;
    }
    *handle = tocsin_sound_begin(engine, sound, &opening);
    return TOCSIN_OK;
}

tocsin_result tocsin_mix_in(tocsin_engine *engine, const char *name, tocsin_sound music, const tocsin_mix_in_desc *desc,
                            tocsin_sound *sound, tocsin_place *place) {
    return tocsin_mix_in_as_cue(engine, name, music, desc, NULL, sound, place);
}

tocsin_result tocsin_mix_in_as_cue(tocsin_engine *engine, const char *name, tocsin_sound music,
                                   const tocsin_mix_in_desc *desc, const tocsin_cue *cue, tocsin_sound *sound,
                                   tocsin_place *place) {
    const tocsin_mix_in_desc given = desc ? *desc : tocsin_mix_in_defaults();
    tocsin_sound unused;
    sound = sound ? sound : &unused;
    *sound = (tocsin_sound){0};
    if (tocsin_has_lost_emitter(engine, &given.play))
        return TOCSIN_OK;
    TOCSIN_NOTE(engine, mix_in, name, music, desc, sound, place);
    tocsin_observe(engine);
    const tocsin_group *group = tocsin_find_to_play(engine, name);
    if (!group)
        return TOCSIN_ERROR_NOT_FOUND;
    tocsin_conditions conditions;
    tocsin_result result = tocsin_gather_conditions(engine, NULL, &given.play, &conditions);
    if (result != TOCSIN_OK)
        return result;
    tocsin_track *lead = find_lead(engine, music);
    if (!lead) {
        tocsin_drop_named(engine, group->name, TOCSIN_REASON_EXPIRED);
        return TOCSIN_OK;
    }
    const cue_filter filter = {NULL, tocsin_group_names_cue(group, &conditions, NULL) ? group : NULL, &conditions};
    point at;
    result = given.place ? take_place(engine, lead, given.place, &filter, &at)
                         : find_point(engine, lead, given.when, filter, false, &at);
    if (result != TOCSIN_OK)
        return result;
    at.cue = cue ? cue : at.cue;
    /* With no cue to pick by, any of the group's files would play, and it would not fit the music there. */
    if (filter.group && !at.cue && given.place && given.place->cue_id)
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_IN_FILE(name_of(at.lead)),
                           "\"%s\" has no file for cue %lu, or that cue is not at this place", group->name,
                           (unsigned long)given.place->cue_id);
    const tocsin_sample_source *source = at.lead->source;
    if (place)
        *place = (tocsin_place){at.frame + (double)source->trimmed_frames -
                                    (double)at.pass * (double)tocsin_extent_loop_frames(&source->extent),
                                at.pass + at.lead->passes_before, at.cue ? at.cue->id : 0};
    result = start_at(engine, group, &given.play, &conditions, &at, true, 0, sound);
    TOCSIN_NOTE_SOUND(engine, *sound);
    return result;
}

static bool is_immediate(tocsin_when when) {
    return when.sync == TOCSIN_SYNC_NOW && when.lead_seconds == 0;
}

/* Leaves the point's lead NULL for now. */
static tocsin_result find_parting(tocsin_engine *engine, tocsin_sound sound, tocsin_when when, float fade_seconds,
                                  point *at) {
    *at = (point){0};
    const tocsin_result result = tocsin_check_number(engine, "a fade", fade_seconds, 0, TOCSIN_MOST_SECONDS);
    tocsin_track *lead = result != TOCSIN_OK || is_immediate(when) ? NULL : find_lead(engine, sound);
    return lead ? find_point(engine, lead, when, (cue_filter){0}, true, at) : result;
}

static void part_at(tocsin_engine *engine, tocsin_sound sound, const point *at, float fade_seconds, int64_t frame) {
    /* Starting the new track may have replaced the old one by a limit. */
    if (!at->lead || !at->lead->serial || !tocsin_track_is_active(engine, at->lead)) {
        tocsin_change_make(engine, tocsin_on_sound(sound), TOCSIN_CHANGE_STOP, 0, fade_seconds, frame);
        return;
    }
    tocsin_sound_stop_at(engine, at->lead, at->frame / own_hz(at->lead), tocsin_to_frames(engine, fade_seconds));
    tocsin_sounds_settle(engine);
}

tocsin_result tocsin_stop_when(tocsin_engine *engine, tocsin_sound sound, tocsin_when when, float fade_seconds) {
    TOCSIN_NOTE(engine, stop_when, sound, when, fade_seconds);
    tocsin_observe(engine);
    point at;
    const tocsin_result result = find_parting(engine, sound, when, fade_seconds, &at);
    if (result == TOCSIN_OK)
        part_at(engine, sound, &at, fade_seconds, TOCSIN_NOW);
    return result;
}

/* A track that is still waiting for its point gives way, and the one before it is the music again. */
static void call_off_change(tocsin_engine *engine) {
    const tocsin_sound_state *waiting = tocsin_sound_find(engine, engine->music.id);
    if (!waiting || !waiting->host || waiting->is_heard)
        return;
    tocsin_sound_state *old = waiting->host;
    const tocsin_halt halt = {.frame = engine->time.now, .reason = TOCSIN_REASON_STOPPED};
    TOCSIN_EACH (tocsin_sound_state, guest, of_host, &old->guests)
        if (!guest->is_bound)
            tocsin_sound_stop(engine, guest, &halt);
    engine->music.id = old->id;
    tocsin_sounds_settle(engine);
}

tocsin_result tocsin_play_music(tocsin_engine *engine, const char *name, const tocsin_music_desc *desc,
                                tocsin_sound *sound) {
    const tocsin_music_desc given = desc ? *desc : tocsin_music_defaults();
    tocsin_sound started = {0}, stinger_sound;
    if (sound)
        *sound = started;
    if (name && tocsin_has_lost_emitter(engine, &given.play))
        return TOCSIN_OK;
    TOCSIN_NOTE(engine, play_music, name, desc, sound);
    tocsin_observe(engine);
    const tocsin_group *group = name ? tocsin_find_to_play(engine, name) : NULL;
    const tocsin_group *stinger = given.stinger ? tocsin_find_to_play(engine, given.stinger) : NULL;
    if ((name && !group) || (given.stinger && !stinger))
        return TOCSIN_ERROR_NOT_FOUND;
    const tocsin_sound_state *current = tocsin_sound_find(engine, engine->music.id);
    const tocsin_sound old =
        current && current->host && !current->is_heard ? (tocsin_sound){current->host->id} : engine->music;
    tocsin_conditions conditions;
    point at;
    tocsin_result result = tocsin_gather_conditions(engine, NULL, &given.play, &conditions);
    if (result != TOCSIN_OK ||
        (result = find_parting(engine, old, given.when, given.crossfade_seconds, &at)) != TOCSIN_OK)
        return result;
    call_off_change(engine);
    if (group &&
        (result = start_at(engine, group, &given.play, &conditions, &at, false, given.crossfade_seconds, &started)))
        return result;
    tocsin_play_desc sting = tocsin_play_defaults();
    sting.frame = given.play.frame;
    if (stinger && (!at.lead || at.lead->serial))
        start_at(engine, stinger, &sting, &conditions, &at, false, 0, &stinger_sound);
    part_at(engine, old, &at, given.crossfade_seconds, given.play.frame);
    engine->music = started.id || !at.lead ? started : old;
    TOCSIN_NOTE_SOUND(engine, started);
    if (sound)
        *sound = started;
    return TOCSIN_OK;
}
