#include "engine/music/points.h"

#include "bank/cut.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/queries.h"
#include "engine/voices/controls.h"
#include "engine/voices/groups.h"
#include "engine/voices/position.h"

#include <math.h>
#include <stdio.h>

/* A position this near to a point, in frames, has not passed it. */
#define NEAR_FRAMES 1e-3

const char *tocsin_point_file_name(const tocsin_sounds *sounds, const tocsin_pick *lead) {
    return tocsin_names_text(sounds->names, lead->path_id ? lead->path_id : lead->instance->name_id);
}

double tocsin_point_seconds(const tocsin_point *point) {
    return point->frame / tocsin_voice_own_hz(&point->lead->voice);
}

static double tempo_of(const tocsin_sounds *sounds, const tocsin_pick *pick) {
    return tocsin_group_tempo(sounds->voices, pick->voice.group, pick->voice.bus);
}

/* ---- The files ---- */

/* The music's own files: its stems, and the tracks of its playlist that are lined up. */
static bool is_own_file(const tocsin_sounds *sounds, const tocsin_pick *pick) {
    return pick->role == TOCSIN_ROLE_MAIN && tocsin_pick_is_active(sounds, pick);
}

static bool is_other_file(const tocsin_sounds *sounds, const tocsin_pick *lead, const tocsin_pick *pick) {
    return pick != lead && is_own_file(sounds, pick) && tocsin_samples_wait(sounds->assets, pick->voice.source);
}

bool tocsin_points_must_wait(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_sync sync) {
    const tocsin_pick *lead = tocsin_sound_lead(sounds, sound);
    if (tocsin_sound_is_deferred(sound))
        return true;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        const bool is_stem = sync == TOCSIN_SYNC_CUE && is_own_file(sounds, pick) && !pick->instance->plan->is_playlist;
        const bool is_intro = pick->is_intro_lead && tocsin_pick_is_active(sounds, pick);
        if ((pick == lead || is_intro || is_stem) && tocsin_pick_is_loading(pick))
            return true;
    }
    return false;
}

tocsin_pick *tocsin_points_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    tocsin_pick *lead = sound ? tocsin_sound_lead(sounds, sound) : NULL;
    /* How far off a point is depends on the length of the start sound too. */
    if (lead)
        tocsin_sound_wait_for_intro(sounds, sound);
    return lead && tocsin_samples_wait(sounds->assets, lead->voice.source) ? lead : NULL;
}

/* Where in the file the lead time ends. */
static double earliest_frame(const tocsin_sounds *sounds, const tocsin_pick *pick, float lead_seconds) {
    const double ahead = lead_seconds * tocsin_voice_own_hz(&pick->voice) * tempo_of(sounds, pick);
    /* The lead time is a float, so it is only as exact as one. */
    return fmax(tocsin_voices_position(sounds->voices, &pick->voice) + ahead * (1 - 1e-7) - NEAR_FRAMES, 0);
}

/* ---- Cues ---- */

static bool passes(const tocsin_cue_filter *filter, const tocsin_cue *cue) {
    return (!filter->name || tocsin_cue_is(cue, filter->name)) &&
           (!filter->group || tocsin_group_has_cue(filter->group, filter->conditions, cue));
}

static tocsin_result fail_cue(const tocsin_sounds *sounds, const tocsin_pick *lead, const tocsin_cue_filter *filter) {
    const tocsin_context *context = sounds->context;
    const tocsin_sample_source *source = lead->voice.source;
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
    const tocsin_location where = TOCSIN_IN_FILE(tocsin_point_file_name(sounds, lead));
    if (is_there)
        return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, where, "no such cue is still to come; its cues are %s",
                           known);
    if (filter->name && !is_named)
        return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, where, "there is no cue \"%s\"; its cues are %s",
                           filter->name, known);
    if (filter->group)
        return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, where, "\"%s\" has no file for such a cue; its cues are %s",
                           filter->group->name, known);
    return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, where, "it has no cues");
}

/* The rest of a pass and all of the next hold every cue of the loop. */
static bool find_cue_within_two_passes(tocsin_pick *pick, const tocsin_cue_filter *filter, int64_t from,
                                       tocsin_point *found) {
    const tocsin_sample_source *source = pick->voice.source;
    tocsin_cue_visit visit = tocsin_samples_first_cue(source, from);
    for (size_t left = 2 * source->cue_count; left && visit.frame != TOCSIN_NEVER; left--) {
        if (passes(filter, &source->cues[visit.index])) {
            *found = (tocsin_point){pick, (double)visit.frame, visit.pass, &source->cues[visit.index]};
            return true;
        }
        visit = tocsin_samples_next_cue(source, visit);
    }
    return false;
}

/* One that lies past the loop comes after the last pass. */
static bool find_cue(tocsin_pick *pick, const tocsin_cue_filter *filter, double from, tocsin_point *found) {
    const int64_t first = (int64_t)ceil(from), exit_frame = tocsin_extent_loop_exit(&pick->voice.source->extent);
    return find_cue_within_two_passes(pick, filter, first, found) ||
           (exit_frame != TOCSIN_NEVER && exit_frame > first &&
            find_cue_within_two_passes(pick, filter, exit_frame, found));
}

static bool find_cue_in_others(const tocsin_sounds *sounds, const tocsin_pick *lead, float lead_seconds,
                               const tocsin_cue_filter *filter, tocsin_point *found) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, tocsin_sound_of(lead->voice.group))
        if (is_other_file(sounds, lead, pick) &&
            find_cue(pick, filter, earliest_frame(sounds, pick, lead_seconds), found))
            return true;
    return false;
}

static bool has_cue(const tocsin_sample_source *source, const tocsin_cue_filter *filter) {
    for (size_t i = 0; i < source->cue_count; i++)
        if (passes(filter, &source->cues[i]))
            return true;
    return false;
}

/* ---- Beats and ends ---- */

static tocsin_result fail_tempo(const tocsin_sounds *sounds, const tocsin_instance *instance) {
    return tocsin_fail(sounds->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                       "\"%s\" has no `tempo`, so it has no beats or bars",
                       tocsin_names_text(sounds->names, instance->name_id));
}

static double step_frames(const tocsin_properties *properties, tocsin_sync sync, uint32_t rate_hz) {
    return 60.0 * rate_hz * (sync == TOCSIN_SYNC_BAR ? properties->beats_per_bar : 1) / properties->tempo_bpm;
}

/* Each beat is worked out from the first, so none drifts. At the engine's rate a beat is a whole frame, which keeps
 * what enters there on the copy path. */
static double next_beat(double first, double step, double from, bool is_whole) {
    const double exact = first + fmax(ceil(((is_whole ? ceil(from) - 0.5 : from) - first) / step), 0) * step;
    return is_whole ? round(exact) : exact;
}

/* The grid begins again with each pass of the loop. */
static bool find_beat(const tocsin_sounds *sounds, tocsin_sync sync, double from, tocsin_point *found) {
    const tocsin_properties *properties = found->lead->voice.properties;
    const tocsin_sample_source *source = found->lead->voice.source;
    const tocsin_extent *extent = &source->extent;
    const double step = step_frames(properties, sync, source->rate_hz);
    const double first =
        (double)(tocsin_file_time_frames(properties->first_beat, source->rate_hz, 0) - source->trimmed_frames);
    const int64_t present = tocsin_extent_pass(extent, (int64_t)from);
    /* If the next pass has none, then only the last can, in what follows the loop. */
    const int64_t tried[] = {present, present + 1, TOCSIN_MAX(extent->passes - 1, present + 1)};
    for (size_t i = 0; i < (tocsin_extent_turns(extent, present) ? TOCSIN_COUNT(tried) : 1); i++) {
        const double passed = (double)tried[i] * (double)tocsin_extent_loop_frames(extent);
        const double beat = next_beat(first, step, i ? (double)extent->loop_start_frame : from - passed,
                                      source->rate_hz == sounds->time->rate_hz);
        if (beat <= (double)tocsin_extent_edge_of_pass(extent, tried[i])) {
            *found = (tocsin_point){found->lead, beat + passed, tried[i], NULL};
            return true;
        }
    }
    return false;
}

static void find_end(double from, tocsin_point *found) {
    const tocsin_extent *extent = &found->lead->voice.source->extent;
    found->pass = tocsin_extent_pass(extent, (int64_t)ceil(from) - 1);
    found->frame =
        (double)(tocsin_extent_edge_of_pass(extent, found->pass) + found->pass * tocsin_extent_loop_frames(extent));
}

tocsin_result tocsin_point_find(const tocsin_sounds *sounds, tocsin_pick *lead, tocsin_when when,
                                tocsin_cue_filter filter, bool or_end, tocsin_point *point) {
    const tocsin_sample_source *source = lead->voice.source;
    const double from = earliest_frame(sounds, lead, when.lead_seconds);
    *point = (tocsin_point){lead, ceil(from), tocsin_extent_pass(&source->extent, (int64_t)ceil(from)), NULL};
    filter.name = when.cue;
    if (when.sync == TOCSIN_SYNC_CUE) {
        /* A stop does not wait for a later track of a playlist. */
        const bool tries_others = !or_end || !lead->instance->plan->is_playlist;
        if (find_cue(lead, &filter, from, point) ||
            (tries_others && find_cue_in_others(sounds, lead, when.lead_seconds, &filter, point)))
            return TOCSIN_OK;
        if (!or_end || !has_cue(source, &filter))
            return fail_cue(sounds, lead, &filter);
    } else if (when.sync == TOCSIN_SYNC_BEAT || when.sync == TOCSIN_SYNC_BAR) {
        if (lead->voice.properties->tempo_bpm <= 0)
            return fail_tempo(sounds, lead->instance);
        if (find_beat(sounds, when.sync, from, point))
            return TOCSIN_OK;
        if (!or_end)
            return tocsin_fail(sounds->context, TOCSIN_ERROR_NOT_FOUND,
                               TOCSIN_IN_FILE(tocsin_point_file_name(sounds, lead)), "no such beat is still to come");
    } else if (when.sync != TOCSIN_SYNC_END) {
        return TOCSIN_OK;
    }
    find_end(from, point);
    return TOCSIN_OK;
}

tocsin_result tocsin_point_find_frame(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_when when,
                                      int64_t *frame) {
    const tocsin_time *time = sounds->time;
    const tocsin_properties *properties = sound->root.plan->properties;
    *frame = time->now + tocsin_time_frames(time, when.lead_seconds);
    if (when.sync != TOCSIN_SYNC_BEAT && when.sync != TOCSIN_SYNC_BAR)
        return TOCSIN_OK;
    if (properties->tempo_bpm <= 0)
        return fail_tempo(sounds, &sound->root);
    const double pitch = tocsin_range_at(properties->pitch, 0.5F);
    const double first_frame = (double)(sound->root.frame + tocsin_sound_paused_frames(sounds, sound)) +
                               (double)tocsin_file_time_frames(properties->first_beat, time->rate_hz, 0) / pitch;
    *frame = (int64_t)next_beat(first_frame, step_frames(properties, when.sync, time->rate_hz) / pitch, (double)*frame,
                                true);
    return TOCSIN_OK;
}

/* ---- Places ---- */

/* Its `lead` is NULL if the place is in another track of a playlist. */
static tocsin_point point_in(tocsin_pick *pick, const tocsin_place *place, const tocsin_cue_filter *filter) {
    const tocsin_sample_source *source = pick->voice.source;
    const int64_t pass = place->pass - pick->passes_before;
    const double passed = (double)pass * (double)tocsin_extent_loop_frames(&source->extent);
    tocsin_point found = {pass && pick->instance->plan->is_playlist ? NULL : pick,
                          place->frame - (double)source->trimmed_frames + passed, pass, NULL};
    for (size_t i = 0; found.lead && i < source->cue_count; i++) {
        const tocsin_cue *cue = &source->cues[i];
        if ((double)cue->frame == place->frame && passes(filter, cue) && (!found.cue || cue->id == place->cue_id))
            found.cue = cue;
    }
    return found;
}

tocsin_result tocsin_point_of_place(const tocsin_sounds *sounds, tocsin_pick *lead, const tocsin_place *place,
                                    const tocsin_cue_filter *filter, tocsin_point *point) {
    *point = point_in(lead, place, filter);
    TOCSIN_EACH_PICK (tocsin_pick, pick, tocsin_sound_of(lead->voice.group)) {
        const tocsin_point other =
            !point->cue && is_other_file(sounds, lead, pick) ? point_in(pick, place, filter) : (tocsin_point){0};
        if (other.cue || (other.lead && !point->lead))
            *point = other;
    }
    if (point->lead)
        return TOCSIN_OK;
    tocsin_report(sounds->context, TOCSIN_SEVERITY_ERROR, TOCSIN_NOWHERE,
                  "that place is in a track of \"%s\" that is over, or not yet lined up",
                  tocsin_names_text(sounds->names, lead->instance->name_id));
    return TOCSIN_ERROR_NOT_FOUND;
}

tocsin_place tocsin_place_of_point(const tocsin_point *point) {
    const tocsin_sample_source *source = point->lead->voice.source;
    const double passed = (double)point->pass * (double)tocsin_extent_loop_frames(&source->extent);
    return (tocsin_place){point->frame + (double)source->trimmed_frames - passed,
                          point->pass + point->lead->passes_before, point->cue ? point->cue->id : 0};
}

bool tocsin_point_lock(tocsin_sounds *sounds, const tocsin_point *point, tocsin_sound_state *sound, bool is_locked,
                       tocsin_start *start) {
    const tocsin_voice_state *lead = &point->lead->voice;
    const double wait_seconds = (point->frame - tocsin_voices_position(sounds->voices, lead)) /
                                tocsin_voice_own_hz(lead) / tempo_of(sounds, point->lead);
    const int64_t wait_frames = tocsin_time_frames(sounds->time, fabs(wait_seconds));
    start->timing = (tocsin_voice_timing){
        .frame = TOCSIN_NOW, .seconds = -tocsin_point_seconds(point), .leader = tocsin_voice_id_of(lead)};
    start->due_frame = sounds->time->now + (wait_seconds < 0 ? -wait_frames : wait_frames);
    return tocsin_group_follow(sounds->voices, &sound->group, lead->group, lead->bus, is_locked);
}
