#include "engine/sounds/saved_instances.h"

#include "base/text.h"
#include "engine/names/saved.h"
#include "engine/sounds/picks.h"
#include "engine/sounds/playlists.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/rebind.h"
#include "engine/sounds/repeats.h"
#include "engine/sounds/saved_scopes.h"

#include <float.h>
#include <string.h>

enum {
    MOST_INSTANCES = 16384, /* of one sound; any more are left out */
    MOST_TIMERS = 1 << 20,
};

void tocsin_warn_of_gone(tocsin_sounds_pass *pass, uint32_t name_id, bool is_file) {
    const tocsin_sounds *sounds = pass->sounds;
    if (tocsin_map_get_id(&pass->warned, name_id))
        return;
    tocsin_map_put_id(sounds->context, &pass->warned, name_id, pass);
    tocsin_report(sounds->context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                  "%s\"%s\" was playing when the state was saved, and is no longer there: it is left out",
                  is_file ? "a file of " : "", tocsin_names_text(sounds->names, name_id));
}

static void leave_out(tocsin_sounds_pass *pass, tocsin_sound_state *sound, uint32_t name_id, bool is_file) {
    tocsin_warn_of_gone(pass, name_id, is_file);
    pass->has_left_out = true;
    sound->reason = TOCSIN_REASON_UNLOADED;
    sound->end_frame = pass->sounds->time->now;
}

/* Each is a whole number of steps, as they are drawn. */
static void transfer_draws(tocsin_archive *archive, tocsin_draws *draws) {
    float *const parts[] = {&draws->gain, &draws->pitch, &draws->fade_out};
    for (size_t i = 0; i < TOCSIN_COUNT(parts); i++)
        *parts[i] = (float)tocsin_archive_whole(archive, (uint64_t)(*parts[i] * 0x1p21F), 1 << 21) * 0x1p-21F;
}

/* Takes an instance of the sound to write, and returns NULL; or, when applying, returns it. `first` is the number of
 * the sound's root. */
static tocsin_instance *transfer_reference(tocsin_sounds_pass *pass, size_t first, const tocsin_sound_state *sound,
                                           const tocsin_instance *instance) {
    size_t place = 0;
    for (const tocsin_instance *other = instance ? &sound->root : NULL; other && other != instance; other = other->next)
        place++;
    place = (size_t)tocsin_archive_whole(pass->archive, place, MOST_INSTANCES);
    return first + place < pass->instances.count ? pass->instances.items[first + place] : NULL;
}

/* ---- Instances ---- */

/* Returns whether they fit the plan, or else have been left for the caller to mend. */
static bool transfer_timers(tocsin_sounds_pass *pass, tocsin_sound_state *sound, tocsin_instance *instance) {
    tocsin_archive *archive = pass->archive;
    const bool is_writing = tocsin_archive_is_writing(archive);
    const uint32_t count =
        (uint32_t)tocsin_archive_whole(archive, is_writing && instance ? instance->extra->timer_count : 0, MOST_TIMERS);
    const bool takes = !is_writing && instance && count && !instance->plan->is_playlist &&
                       sound->phase > TOCSIN_SOUND_QUEUED && !tocsin_sound_is_deferred(sound) &&
                       tocsin_archive_note_memory(archive, tocsin_timers_make(pass->sounds, sound, instance));
    bool fits = takes && count == instance->plan->layer_count;
    for (uint32_t i = 0; i < count && !archive->is_damaged; i++) {
        tocsin_timer timer = is_writing && instance ? instance->extra->timers[i] : (tocsin_timer){0};
        tocsin_archive_frame(archive, &timer.due_frame, 0);
        if (archive->version >= 2)
            tocsin_archive_float(archive, &timer.remainder, 0, -0.5F, 0.5F);
        if (takes && i < instance->extra->timer_count) {
            instance->extra->timers[i] = timer;
            fits &= instance->plan->layers[i].repeats == (timer.due_frame != 0);
        }
    }
    return fits;
}

static bool transfer_extra(tocsin_sounds_pass *pass, tocsin_sound_state *sound, tocsin_instance *instance) {
    tocsin_archive *archive = pass->archive;
    if (instance && !tocsin_archive_note_memory(archive, tocsin_instance_edit(pass->sounds, sound, instance) != NULL))
        instance = NULL;
    tocsin_instance_extra unused = {0}, *extra = instance ? instance->extra : &unused;
    tocsin_archive_float(archive, &extra->loudness, 0, 0, FLT_MAX);
    tocsin_picker_transfer(archive, instance ? &extra->picker : NULL);
    tocsin_archive_u32(archive, &extra->pick_count, UINT32_MAX);
    tocsin_archive_u32(archive, &extra->failure_count, UINT32_MAX);
    tocsin_archive_u32(archive, &extra->committed_count, UINT32_MAX);
    tocsin_archive_u64(archive, &extra->choices_hash);
    if (archive->version >= 2)
        tocsin_archive_u32(archive, &extra->track_number, UINT32_MAX);
    if (archive->version >= 2 && (extra->awaits_origin = tocsin_archive_flag(archive, extra->awaits_origin)))
        tocsin_archive_moment(archive, &extra->played_frame);
    return transfer_timers(pass, sound, instance);
}

/* What says which group a nested instance plays. Returns it as it is made here, or NULL. */
static tocsin_instance *transfer_origin(tocsin_sounds_pass *pass, size_t first, tocsin_sound_state *sound,
                                        const tocsin_instance *written) {
    tocsin_archive *archive = pass->archive;
    tocsin_sounds *sounds = pass->sounds;
    tocsin_instance *parent = transfer_reference(pass, first, sound, written ? written->parent : NULL);
    const uint32_t name_id = tocsin_names_transfer_name(archive, sounds->names, written ? written->name_id : 0);
    const bool is_playlist = tocsin_archive_flag(archive, written && written->plan->is_playlist);
    const bool is_start = tocsin_archive_flag(archive, written && written->role == TOCSIN_ROLE_START);
    uint32_t layer_index = written ? written->extra->layer_index : 0;
    layer_index = (uint32_t)tocsin_archive_whole(archive, layer_index + 1U, UINT32_MAX) - 1U;
    tocsin_draws draws = written ? written->extra->draws : (tocsin_draws){0};
    transfer_draws(archive, &draws);
    if (!parent || !sound || sound->phase <= TOCSIN_SOUND_QUEUED || parent->plan == &sounds->plans.gone_plan)
        return NULL;
    tocsin_plan *plan = tocsin_plan_find_under(sounds, parent->plan, name_id,
                                               is_start ? TOCSIN_ROLE_START : TOCSIN_ROLE_STOP, &layer_index);
    if (!plan || plan->is_playlist != is_playlist) {
        leave_out(pass, sound, name_id, false);
        return NULL;
    }
    tocsin_instance *made = tocsin_instance_make(sounds, sound, parent, plan, layer_index, draws);
    tocsin_archive_note_memory(archive, made != NULL);
    return made;
}

static void number_instance(tocsin_sounds_pass *pass, tocsin_instance *instance) {
    tocsin_archive *archive = pass->archive;
    const void *number = (const void *)(uintptr_t)++pass->instance_count; /* NOLINT(performance-no-int-to-ptr) */
    if (tocsin_archive_is_writing(archive) && instance && instance->extra)
        tocsin_archive_note_memory(
            archive, tocsin_map_put_id(archive->context, &pass->instance_numbers, (uintptr_t)instance, number));
    /* Once one is missing, all later numbers would be wrong. */
    if (tocsin_archive_applies(archive) && pass->instances.count + 1 == pass->instance_count)
        tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, pass->instances, instance));
}

/* Returns whether its timers must be mended. */
static bool transfer_instance(tocsin_sounds_pass *pass, tocsin_sound_state *sound, tocsin_instance *instance) {
    tocsin_archive *archive = pass->archive;
    tocsin_instance unused = {0}, *values = instance ? instance : &unused;
    number_instance(pass, instance);
    tocsin_archive_moment(archive, &values->frame);
    tocsin_archive_frame(archive, &values->stop_frame, TOCSIN_NEVER);
    int64_t fade_frames = values->stop_fade_frames;
    tocsin_archive_frames(archive, &fade_frames);
    values->stop_fade_frames = (uint32_t)TOCSIN_MIN(fade_frames, UINT32_MAX);
    tocsin_archive_u8(archive, &values->stop_reason, TOCSIN_REASON_INVALID);
    tocsin_archive_bool(archive, &values->is_heard);
    const bool goes_on = tocsin_archive_flag(archive, values->goes_on);
    const bool had_repeats = tocsin_archive_flag(archive, instance && instance->plan->has_repeats);
    const bool has_timers =
        tocsin_archive_flag(archive, values->extra != NULL) && transfer_extra(pass, sound, instance);
    if (!sound || !instance || tocsin_archive_is_writing(archive))
        return false;
    const bool may_go_on = sound->phase > TOCSIN_SOUND_QUEUED && (instance->plan->is_playlist || instance->goes_on);
    instance->goes_on = goes_on && may_go_on &&
                        tocsin_archive_note_memory(archive, tocsin_instance_go_on(pass->sounds, sound, instance));
    if (instance->extra && instance->extra->timers)
        return !has_timers;
    return instance->plan->has_repeats && !had_repeats;
}

/* ---- Picks ---- */

typedef struct saved_pick {
    tocsin_pick pick; /* only its own values */
    uint32_t path_hash;
    uint32_t layer_count;   /* of its group */
    double caption_seconds; /* in the file, of the last caption that it has passed; negative for none */
    bool has_own_passes, has_captions;
    tocsin_saved_voice voice;
} saved_pick;

/* Without its extension, since a patch may encode the file anew. */
static uint32_t hash_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return (uint32_t)tocsin_name_hash(path, dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
}

/* Points the pick's indices at its file, from their old places on; or, for a loop, at another file of its layer. If
 * layers have come or gone, the one in its place is another's, which would then sound twice. */
static bool find_choice(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_plan *plan,
                        saved_pick *saved) {
    tocsin_pick *pick = &saved->pick;
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        const uint32_t layer_index = (pick->layer_index + i) % plan->layer_count;
        const tocsin_layer *layer = plan->layers[layer_index].layer;
        for (uint32_t k = 0; k < layer->choice_count; k++) {
            const uint32_t index = (pick->choice_index + k) % layer->choice_count;
            if (layer->choices[index].file && hash_path(layer->choices[index].file->path) == saved->path_hash) {
                pick->layer_index = layer_index;
                pick->choice_index = index;
                return true;
            }
        }
    }
    if (pick->passes || saved->layer_count != plan->layer_count || pick->layer_index >= plan->layer_count)
        return false;
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    const tocsin_candidates candidates = tocsin_candidates_of(plan->layers[pick->layer_index].layer, &conditions, NULL);
    pick->choice_index = candidates.first;
    return candidates.count && candidates.layer->choices[candidates.first].file;
}

/* The tracks that a playlist has lined up wait for the end of the one before, so they must all be picked anew. */
static void leave_track_out(tocsin_instance_extra *list, const saved_pick *saved) {
    list->has_other_files = true;
    if (!saved->voice.state.has_begun && saved->pick.track_number)
        return;
    /* The next track has moved up to its place. */
    list->pick_count = saved->pick.track_number;
    list->picker.last = saved->pick.choice_index;
}

/* By their times, since a patch may add captions, as for a new language, or take some away. */
static uint32_t count_captions_up_to(const tocsin_choice *choice, double seconds) {
    uint32_t count = 0;
    while (count < choice->caption_count && choice->captions[count].at_seconds <= seconds)
        count++;
    return count;
}

/* False if there is no memory. */
static bool restore_pick(tocsin_sounds_pass *pass, tocsin_sound_state *sound, tocsin_instance *instance,
                         saved_pick *saved) {
    tocsin_sounds *sounds = pass->sounds;
    tocsin_plan *plan = instance->plan;
    if (!find_choice(sounds, sound, plan, saved)) {
        leave_out(pass, sound, instance->name_id, true);
        if (plan->is_playlist && instance->extra)
            leave_track_out(instance->extra, saved);
        return true;
    }
    const tocsin_planned_file *file =
        tocsin_plan_file(&sounds->plans, plan, &plan->layers[saved->pick.layer_index], saved->pick.choice_index);
    if (!file || (saved->pick.is_intro_lead && !tocsin_sound_edit(sounds, sound)) ||
        !tocsin_voices_reserve_restored(&pass->voices))
        return false;
    const tocsin_properties *properties = tocsin_saved_voice_settle(&pass->voices, &saved->voice, &file->settings);
    if (!properties)
        return false;
    if (!saved->has_own_passes)
        saved->pick.passes = tocsin_passes_of(properties);
    tocsin_pick *pick = tocsin_pick_take(sounds, sound);
    tocsin_sample_source *source =
        pick ? tocsin_pick_open_samples(sounds, file, properties, saved->pick.passes,
                                        (tocsin_start_place){.seconds = tocsin_saved_voice_seconds(&saved->voice)})
             : NULL;
    if (!source) {
        if (pick)
            tocsin_pick_give(sounds, sound, pick);
        return false;
    }
    *pick = saved->pick;
    pick->instance = instance;
    const uint32_t next_caption = pick->next_caption = count_captions_up_to(file->choice, saved->caption_seconds);
    instance->holds++;
    tocsin_voices_add_restored(&pass->voices, &pick->voice, &sound->group, &file->settings, source, &saved->voice);
    tocsin_pick_rebind(sounds, pick, file);
    tocsin_voices_resume(&pass->voices, &pick->voice, &saved->voice);
    if (saved->has_captions && file->has_captions && pick->voice.phase == TOCSIN_VOICE_STARTED) {
        tocsin_captions_begin(sounds, pick);
        pick->next_caption = next_caption;
    }
    return true;
}

static double last_caption_seconds(const tocsin_pick *pick) {
    const tocsin_choice *choice = tocsin_pick_file(pick)->choice;
    const size_t count = TOCSIN_MIN(pick->next_caption, choice->caption_count);
    return count ? choice->captions[count - 1].at_seconds : -1;
}

static void transfer_pick(tocsin_sounds_pass *pass, size_t first, tocsin_sound_state *sound,
                          const tocsin_pick *written) {
    tocsin_archive *archive = pass->archive;
    saved_pick saved;
    tocsin_pick *pick = &saved.pick;
    if (written)
        *pick = *written;
    else
        tocsin_clear(pick, sizeof *pick);
    tocsin_instance *instance = transfer_reference(pass, first, sound, pick->instance);
    saved.path_hash = written ? hash_path(tocsin_names_text(pass->sounds->names, pick->path_id)) : 0;
    tocsin_archive_u32(archive, &saved.path_hash, UINT32_MAX);
    saved.layer_count = written ? written->instance->plan->layer_count : 0;
    tocsin_archive_u32(archive, &saved.layer_count, INT32_MAX);
    tocsin_archive_u32(archive, &pick->layer_index, INT32_MAX);
    tocsin_archive_u32(archive, &pick->choice_index, INT32_MAX);
    transfer_draws(archive, &pick->draws);
    tocsin_archive_serial(archive, &pick->family);
    tocsin_archive_count(archive, &pick->passes_before);
    tocsin_archive_u32(archive, &pick->passes, UINT32_MAX);
    saved.has_own_passes =
        tocsin_archive_flag(archive, written && pick->passes != tocsin_passes_of(pick->voice.properties));
    saved.has_captions = tocsin_archive_flag(archive, pick->captions != NULL);
    saved.caption_seconds = written ? last_caption_seconds(written) : -1;
    tocsin_archive_double(archive, &saved.caption_seconds, -1);
    tocsin_archive_u8(archive, &pick->role, TOCSIN_ROLE_REPEAT);
    if (archive->version >= 2)
        tocsin_archive_u8(archive, &pick->ending, TOCSIN_ENDING_PLAYS_OUT);
    tocsin_archive_bool(archive, &pick->is_lead);
    tocsin_archive_bool(archive, &pick->is_intro_lead);
    if (archive->version >= 2) {
        tocsin_archive_bool(archive, &pick->is_head);
        tocsin_archive_u32(archive, &pick->track_number, UINT32_MAX);
    } else { /* every track was a file */
        pick->is_head = instance && instance->plan->is_playlist;
        pick->track_number = (uint32_t)pick->passes_before;
    }
    tocsin_voice_transfer(&pass->voices, written ? &written->voice : NULL, &saved.voice);
    if (instance && sound && sound->phase > TOCSIN_SOUND_QUEUED && instance->plan != &pass->sounds->plans.gone_plan)
        tocsin_archive_note_memory(archive, restore_pick(pass, sound, instance, &saved));
}

/* ---- A sound ---- */

void tocsin_instances_transfer(tocsin_sounds_pass *pass, tocsin_sound_state *sound) {
    tocsin_archive *archive = pass->archive;
    const bool is_writing = sound && tocsin_archive_is_writing(archive);
    const size_t first = pass->instance_count;
    bool must_mend = transfer_instance(pass, sound, sound ? &sound->root : NULL);
    tocsin_instance *written = is_writing ? sound->root.next : NULL;
    for (size_t count = 1; count < MOST_INSTANCES && tocsin_archive_flag(archive, written != NULL); count++) {
        tocsin_instance *made = transfer_origin(pass, first, sound, written);
        must_mend |= transfer_instance(pass, sound, written ? written : made);
        written = written ? written->next : NULL;
    }
    if (is_writing)
        TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
            if (!pick->voice.is_frozen && tocsin_archive_flag(archive, true))
                transfer_pick(pass, first, sound, pick);
    while (tocsin_archive_flag(archive, false))
        transfer_pick(pass, first, sound, NULL);
    /* As after a reload. It needs the picks, which say whether a group loops. */
    if (must_mend)
        TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
            tocsin_repeats_rebind(pass->sounds, sound, instance);
}

/* Without a lead, a sound has no position, and no beats or cues to wait for. */
static void find_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    if (tocsin_sound_lead(sounds, sound))
        return;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->role == TOCSIN_ROLE_MAIN && tocsin_pick_is_active(sounds, pick)) {
            pick->is_lead = true;
            return;
        }
}

void tocsin_instances_close_gaps(tocsin_sounds *sounds) {
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->live) {
        if (sound->reason != TOCSIN_REASON_UNLOADED || sound->is_pushed)
            continue;
        TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
            if (instance->plan->is_playlist && instance->extra && instance->extra->has_other_files)
                tocsin_playlist_rewind(sounds, sound, instance, TOCSIN_REASON_UNLOADED);
        find_lead(sounds, sound);
    }
}
