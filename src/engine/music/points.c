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
        const bool is_stem = sync == TOCSIN_SYNC_CUE && is_own_file(sounds, pick) && !tocsin_pick_is_track(pick);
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

/* Of one that is yet to begin in mid-file. Otherwise 0. */
static double first_frame(const tocsin_pick *pick) {
    const tocsin_voice_state *voice = &pick->voice;
    const tocsin_voice_timing *timing = &voice->extra->timing;
    if (voice->has_begun || timing->begin_seconds <= 0)
        return 0;
    const double frames = timing->begin_seconds * tocsin_voice_own_hz(voice);
    return fmax((timing->by_entry ? tocsin_samples_place_from_entry(voice->source, frames) : frames) - NEAR_FRAMES, 0);
}

/* Where in the file the lead time ends. */
static double earliest_frame(const tocsin_sounds *sounds, const tocsin_pick *pick, double lead_seconds) {
    const double ahead = lead_seconds * tocsin_voice_own_hz(&pick->voice) * tempo_of(sounds, pick);
    /* The lead time is a float, so it is only as exact as one. */
    return fmax(tocsin_voices_position(sounds->voices, &pick->voice) + ahead * (1 - 1e-7) - NEAR_FRAMES,
                first_frame(pick));
}

bool tocsin_point_has_passed(const tocsin_sounds *sounds, const tocsin_point *point) {
    const tocsin_sample_source *source = point->lead->voice.source;
    return source->tail_frames && point->frame > (double)source->entry_frame &&
           point->frame < tocsin_voices_position(sounds->voices, &point->lead->voice) - NEAR_FRAMES;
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

/* At the engine's rate a beat is a whole frame, which keeps what enters there on the copy path. */
static bool find_beat(const tocsin_sounds *sounds, tocsin_pick *pick, const tocsin_point_search *search,
                      tocsin_point *found) {
    const tocsin_sample_source *source = pick->voice.source;
    const double from = earliest_frame(sounds, pick, fmax(search->when.lead_seconds, search->pickup_seconds));
    const tocsin_beat_visit beat =
        tocsin_beats_find(source, (tocsin_beat_search){.from = from,
                                                       .only_bars = search->when.sync == TOCSIN_SYNC_BAR,
                                                       .takes_edge = true,
                                                       .is_whole = source->rate_hz == sounds->time->rate_hz});
    if (beat.frame < INFINITY)
        *found = (tocsin_point){pick, beat.frame, beat.pass, NULL};
    return beat.frame < INFINITY;
}

/* A later track of a playlist counts only once the mixer has it in step. NULL if there is none such. */
static tocsin_pick *next_track(const tocsin_sounds *sounds, const tocsin_pick *pick) {
    tocsin_pick *next = tocsin_pick_next_track(sounds, pick);
    double position = 0;
    return next && tocsin_voices_launched_position(sounds->voices, &next->voice, &position) ? next : NULL;
}

/* The lead time may reach past the end of a playlist's track. */
static bool find_beat_in_tracks(const tocsin_sounds *sounds, tocsin_pick *lead, const tocsin_point_search *search,
                                tocsin_point *found) {
    for (tocsin_pick *pick = lead; pick; pick = next_track(sounds, pick))
        if (find_beat(sounds, pick, search, found))
            return true;
    return false;
}

/* Whether it is the segment of a transition, and not the music's own start sound. */
static bool is_segment(const tocsin_pick *intro) {
    return !intro->is_intro_lead;
}

bool tocsin_point_ends_segment(const tocsin_sounds *sounds, const tocsin_point *point) {
    const tocsin_voice_state *voice = &point->lead->voice;
    const tocsin_pick *before = tocsin_pick_of(tocsin_voices_find(sounds->voices, voice->extra->timing.leader));
    const double begin_frame = fmax((double)voice->source->entry_frame, first_frame(point->lead));
    return !voice->has_begun && before && before->role == TOCSIN_ROLE_START && is_segment(before) &&
           fabs(point->frame - begin_frame) <= TOCSIN_SAME_PLACE_SECONDS * voice->source->rate_hz;
}

/* What leads into the music may have beats of its own. A mix-in is locked to that file. A stop goes by the music's own
 * time, which is then below 0; and it lets a segment finish. */
static bool find_beat_in_intro(const tocsin_sounds *sounds, tocsin_pick *lead, const tocsin_point_search *search,
                               tocsin_point *found) {
    tocsin_pick *intro = tocsin_pick_of(tocsin_voices_find(sounds->voices, lead->voice.extra->timing.leader));
    tocsin_point beat = {.lead = intro};
    if (!intro || intro->role != TOCSIN_ROLE_START || !tocsin_pick_is_active(sounds, intro) ||
        !tocsin_samples_describe(intro->voice.source) || !intro->voice.source->has_beats ||
        (is_segment(intro) && (search->or_end || !intro->voice.has_begun)) || !find_beat(sounds, intro, search, &beat))
        return false;
    const double early_seconds = tocsin_voice_exit_seconds(&intro->voice) - tocsin_point_seconds(&beat);
    if (early_seconds <= TOCSIN_SAME_PLACE_SECONDS)
        return false;
    const double seconds = tocsin_voice_timing_seconds(&lead->voice) - early_seconds;
    *found = search->or_end ? (tocsin_point){lead, seconds * tocsin_voice_own_hz(&lead->voice), 0, NULL} : beat;
    return true;
}

static void find_end(double from, tocsin_point *found) {
    const tocsin_sample_source *source = found->lead->voice.source;
    found->pass = tocsin_extent_pass(&source->extent, (int64_t)ceil(from) - 1);
    found->frame = (double)(tocsin_samples_exit_of_pass(source, found->pass) +
                            found->pass * tocsin_extent_loop_frames(&source->extent));
}

tocsin_result tocsin_point_find(const tocsin_sounds *sounds, tocsin_pick *lead, tocsin_point_search search,
                                tocsin_point *point) {
    const tocsin_sample_source *source = lead->voice.source;
    const tocsin_when when = search.when;
    const double from = earliest_frame(sounds, lead, when.lead_seconds);
    *point = (tocsin_point){lead, ceil(from), tocsin_extent_pass(&source->extent, (int64_t)ceil(from)), NULL};
    search.filter.name = when.cue;
    if (when.sync == TOCSIN_SYNC_CUE) {
        /* A stop does not wait for a later track of a playlist. */
        const bool tries_others = !search.or_end || !tocsin_pick_is_track(lead);
        if (find_cue(lead, &search.filter, from, point) ||
            (tries_others && find_cue_in_others(sounds, lead, when.lead_seconds, &search.filter, point)))
            return TOCSIN_OK;
        if (!search.never_fails && (!search.or_end || !has_cue(source, &search.filter)))
            return fail_cue(sounds, lead, &search.filter);
    } else if (when.sync == TOCSIN_SYNC_BEAT || when.sync == TOCSIN_SYNC_BAR) {
        if (!source->has_beats)
            return search.never_fails ? TOCSIN_OK : fail_tempo(sounds, lead->instance);
        if (find_beat_in_intro(sounds, lead, &search, point) || find_beat_in_tracks(sounds, lead, &search, point))
            return TOCSIN_OK;
        if (!search.or_end)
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
    const uint32_t beats = when.sync == TOCSIN_SYNC_BAR ? properties->beats_per_bar : 1;
    const double step = 60.0 * time->rate_hz * beats / properties->tempo_bpm / pitch;
    *frame = llround(first_frame + tocsin_beats_count_to(first_frame, step, (double)*frame, true) * step);
    return TOCSIN_OK;
}

/* ---- Places ---- */

/* Its `lead` is NULL if the place is in another track of a playlist. */
static tocsin_point point_in(tocsin_pick *pick, const tocsin_place *place, const tocsin_cue_filter *filter) {
    const tocsin_sample_source *source = pick->voice.source;
    const int64_t pass = place->pass - pick->passes_before;
    const double passed = (double)pass * (double)tocsin_extent_loop_frames(&source->extent);
    const bool is_elsewhere = tocsin_pick_is_track(pick) && (pass < 0 || (pick->passes && pass >= pick->passes));
    tocsin_point found = {is_elsewhere ? NULL : pick, place->frame - (double)source->trimmed_frames + passed, pass,
                          NULL};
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
    start->timing = (tocsin_voice_timing){.frame = TOCSIN_NOW,
                                          .seconds = -tocsin_point_seconds(point),
                                          .leader = tocsin_voice_id_of(lead),
                                          .by_entry = true};
    start->due_frame = sounds->time->now + (wait_seconds < 0 ? -wait_frames : wait_frames);
    return tocsin_group_follow(sounds->voices, &sound->group, lead->group, lead->bus, is_locked);
}
