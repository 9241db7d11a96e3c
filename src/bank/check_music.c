/* Music that would not line up, and transitions that would not do what they say. */
#include "bank/checking.h"
#include "bank/cut.h"
#include "bank/outer.h"
#include "bank/transitions.h"
#include "base/text.h"

#include <math.h>

/* ---- Entries and exits ---- */

static bool has_joins(const tocsin_properties *properties) {
    return properties->entry.value >= 0 || properties->exit.value >= 0;
}

static void check_exit(tocsin_checking *job, const tocsin_use *use, const tocsin_sample_source *source) {
    const double exit_frame = (double)(source->extent.frames - source->tail_frames);
    const tocsin_tempo *tempo = tocsin_tempo_at(source->tempos, source->tempo_count, exit_frame - 1);
    const double beats = tocsin_tempo_beats_at(tempo, exit_frame);
    const double off_frames = (round(beats) - beats) * tempo->beat_frames;
    if (fabs(off_frames) <= TOCSIN_SAME_PLACE_SECONDS * source->rate_hz)
        return;
    char nearest[TOCSIN_NUMBER_BYTES];
    const double seconds = ((double)source->trimmed_frames + exit_frame + off_frames) / source->rate_hz;
    tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, tocsin_use_place(job, use, TOCSIN_KEY_EXIT, TOCSIN_KEY_TEMPO),
                        "the exit of \"%s\" is off the beat; the nearest is at %s", use->choice->path,
                        tocsin_write_float((float)(round(seconds * 1e4) / 1e4), nearest));
}

static void check_places(tocsin_checking *job, const tocsin_use *use, const tocsin_cut *cut,
                         const tocsin_audio_info *info) {
    const tocsin_cut_frames frames = tocsin_cut_in_file(cut, info);
    const int64_t entry = tocsin_file_time_frames(cut->entry, info->rate_hz, frames.entry);
    const int64_t exit_frame = tocsin_file_time_frames(cut->exit, info->rate_hz, frames.end);
    const tocsin_location of_entry = tocsin_use_place(job, use, TOCSIN_KEY_ENTRY, TOCSIN_KEY_FIRST_BEAT);
    const tocsin_location of_exit = tocsin_use_place(job, use, TOCSIN_KEY_EXIT, TOCSIN_KEY_ENTRY);
    const char *path = use->choice->path;
    if (entry < frames.start || entry >= frames.end)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, of_entry, "entry lies outside what plays of \"%s\"", path);
    else if (exit_frame <= entry)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, of_exit, "exit is not after entry");
    else if ((double)(exit_frame - frames.end) > TOCSIN_SAME_PLACE_SECONDS * info->rate_hz)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, of_exit, "exit is past the end of \"%s\"", path);
    else if (cut->looping && frames.is_too_dense)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, of_exit,
                            "the pickup and the tail of \"%s\" are too long to overlap in its loop, and are left out",
                            path);
}

static void check_tempo_changes(tocsin_checking *job, const tocsin_use *use, const tocsin_properties *properties,
                                const tocsin_audio_info *info) {
    int64_t last_frame = -1;
    for (uint32_t i = 0; i < properties->tempo_change_count; i++) {
        const int64_t frame = tocsin_file_time_frames(properties->tempo_changes[i].at, info->rate_hz, 0);
        const char *fault = frame >= info->frames ? "a <tempo> is past the end of"
                            : frame == last_frame ? "two <tempo>s are at one place in"
                            : !i && frame > 0 && properties->tempo_bpm <= 0 && properties->tempo_changes[0].bpm <= 0
                                ? "a <tempo> changes the metre before there is any tempo in"
                                : NULL;
        if (fault)
            tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, use->choice->node->where, "%s \"%s\"", fault,
                                use->choice->path);
        last_frame = frame;
    }
}

/* `properties` are the choice's, with what it takes from a playlist. False with no memory. */
static bool check_joins(tocsin_checking *job, const tocsin_use *use, const tocsin_properties *properties) {
    const tocsin_audio_extent *audio = use->choice->file ? tocsin_map_get(&job->files, use->choice->path) : NULL;
    if (!audio || audio->rate_hz <= 0)
        return true;
    const tocsin_audio_info info = {
        .rate_hz = (uint32_t)audio->rate_hz, .channels = audio->channels, .frames = (int64_t)audio->frames};
    check_tempo_changes(job, use, properties, &info);
    if (!has_joins(properties))
        return true;
    const tocsin_cut cut = tocsin_cut_of(properties, use->choice);
    check_places(job, use, &cut, &info);
    if (!tocsin_cut_most_tempos(&cut) || properties->exit.value < 0)
        return true;
    tocsin_tempo *tempos = tocsin_allocate(job->context, tocsin_cut_most_tempos(&cut), sizeof *tempos);
    tocsin_sample_source source = {0};
    if (tempos) {
        tocsin_cut_apply(&cut, &info, tempos, &source);
        check_exit(job, use, &source);
    }
    tocsin_free(job->context, tempos);
    return tempos != NULL;
}

/* Stems of one length were most likely cut alike. */
static void check_stem(tocsin_checking *job, const tocsin_use *use) {
    const tocsin_group *group = &use->group->group;
    const tocsin_choice *first = group->layer_count && group->layers->choice_count ? group->layers->choices : NULL;
    if (group->is_playlist || use->layer == group->layers || !first || !first->file || !use->choice->file ||
        !has_joins(first->properties) || has_joins(use->choice->properties))
        return;
    const tocsin_audio_extent *own = tocsin_map_get(&job->files, use->choice->path),
                              *other = tocsin_map_get(&job->files, first->path);
    if (own && other && own->rate_hz > 0 && own->frames * other->rate_hz == other->frames * own->rate_hz)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, use->choice->node->where,
                            "\"%s\" lacks the `entry` and `exit` of the first stem, so the two will come apart; set "
                            "them on the group",
                            use->choice->path);
}

static bool check_use(void *user, const tocsin_use *use) {
    if (use->group)
        check_stem(user, use);
    return !use->group || check_joins(user, use, use->choice->properties);
}

/* A track may take its tempo, its entry or its exit from its playlist. */
static bool check_track(tocsin_checking *job, const tocsin_group *playlist, const tocsin_layer *track) {
    tocsin_style room;
    const tocsin_style *outer = tocsin_outer_style(playlist, NULL, track, &room);
    const tocsin_entry *entry = tocsin_bank_entry(job->bank, TOCSIN_ELEMENT_GROUP, track->group->name);
    /* A track may name a bare file, which has no definition of its own. */
    const tocsin_entry *of_playlist = tocsin_bank_entry(job->bank, TOCSIN_ELEMENT_GROUP, playlist->name);
    bool granted = true;
    for (uint32_t at = 0; at < track->group->layer_count; at++) {
        const tocsin_layer *layer = &track->group->layers[at];
        for (uint32_t i = 0; granted && i < layer->choice_count; i++) {
            const tocsin_properties properties = tocsin_outer_apply(layer->choices[i].properties, outer);
            tocsin_choice choice = layer->choices[i];
            choice.node = entry ? choice.node : track->node;
            const tocsin_use use = {&choice, entry ? layer : track, entry ? entry : of_playlist};
            granted = check_joins(job, &use, &properties);
        }
    }
    return granted;
}

/* ---- Transitions ---- */

static bool has_tempo(const tocsin_group *group) {
    bool is_found = group->properties->tempo_bpm > 0;
    for (const tocsin_layer *layer = group->layers; !is_found && layer < group->layers + group->layer_count; layer++) {
        is_found = layer->properties->tempo_bpm > 0 || (layer->group && has_tempo(layer->group));
        for (uint32_t i = 0; !is_found && i < layer->choice_count; i++)
            is_found = layer->choices[i].properties->tempo_bpm > 0 || layer->choices[i].properties->tempo_change_count;
    }
    return is_found;
}

/* Of the transitions that lead away from one state, or from any. */
typedef struct ways_out {
    uint64_t to_id; /* of the first */
    bool has_others;
} ways_out;

static bool note_way_out(tocsin_checking *job, tocsin_map *by_state, const tocsin_transition *rule) {
    ways_out *ways = tocsin_map_get_id(by_state, rule->from_id);
    if (ways) {
        ways->has_others |= ways->to_id != rule->to_id;
        return true;
    }
    ways = tocsin_arena_copy(&job->arena, &(ways_out){rule->to_id, false}, 1, sizeof *ways);
    return ways && tocsin_map_put_id(job->context, by_state, rule->from_id, ways);
}

static bool leads_away(const ways_out *ways, uint64_t id) {
    return ways && (ways->has_others || ways->to_id != id);
}

static void check_transition(tocsin_checking *job, const tocsin_map *by_state, const tocsin_entry *entry) {
    const tocsin_transition *rule = entry->linked;
    const tocsin_node *node = entry->node;
    if (rule->to && !leads_away(tocsin_map_get_id(by_state, rule->to_id), rule->to_id) &&
        !leads_away(tocsin_map_get_id(by_state, TOCSIN_STATE_ANY), rule->to_id))
        tocsin_checking_say(
            job, TOCSIN_SEVERITY_WARNING, tocsin_node_get(node, TOCSIN_KEY_TO)->where,
            "the state \"%s\" has no way out: no transition leads from it, so a change would cut it off",
            rule->to->name);
    const bool needs_tempo = rule->when.sync == TOCSIN_SYNC_BEAT || rule->when.sync == TOCSIN_SYNC_BAR;
    if (rule->from && needs_tempo && !has_tempo(rule->from))
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, tocsin_node_get(node, TOCSIN_KEY_SYNC)->where,
                            "\"%s\" has no `tempo`, so it has no beats or bars to wait for", rule->from->name);
}

static bool check_transitions(tocsin_checking *job) {
    const tocsin_table *table = &job->bank->tables[TOCSIN_ELEMENT_TRANSITION];
    tocsin_map by_state = {0};
    bool granted = true;
    TOCSIN_EACH_ENTRY (entry, table)
        granted = granted && (!entry->linked || note_way_out(job, &by_state, entry->linked));
    TOCSIN_EACH_ENTRY (entry, table)
        if (granted && entry->linked)
            check_transition(job, &by_state, entry);
    tocsin_map_free(job->context, &by_state);
    return granted;
}

bool tocsin_check_music(tocsin_checking *job) {
    bool granted = tocsin_bank_visit_uses(job->bank, check_use, job);
    TOCSIN_EACH_ENTRY (entry, &job->bank->tables[TOCSIN_ELEMENT_GROUP])
        for (uint32_t i = 1; granted && entry->group.is_playlist && i < entry->group.layer_count; i++)
            granted = !entry->group.layers[i].group || check_track(job, &entry->group, &entry->group.layers[i]);
    return granted && check_transitions(job);
}
