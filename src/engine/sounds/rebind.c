#include "engine/sounds/rebind.h"

#include "base/text.h"
#include "engine/sounds/captions.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/passes.h"
#include "engine/sounds/playlists.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/repeats.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/voices/controls.h"
#include "engine/voices/position.h"

#include <math.h>

/* ---- Instances ---- */

tocsin_plan *tocsin_plan_find_under(tocsin_sounds *sounds, tocsin_plan *parent, uint32_t name_id, tocsin_role role,
                                    uint32_t *index) {
    const char *name = tocsin_names_text(sounds->names, name_id);
    if (parent == &sounds->plans.gone_plan)
        return NULL;
    if (*index == TOCSIN_NO_LAYER)
        return tocsin_plan_attached(&sounds->plans, parent, role, name);
    /* From its old place on, in case two layers play the same group. */
    for (uint32_t i = 0; i < parent->layer_count; i++) {
        tocsin_planned_layer *layer = &parent->layers[(*index + i) % parent->layer_count];
        if (layer->layer->group && tocsin_name_equals(layer->layer->group->name, name)) {
            *index = (uint32_t)(layer - parent->layers);
            return tocsin_plan_nested(&sounds->plans, parent, layer);
        }
    }
    return NULL;
}

static tocsin_plan *find_nested(tocsin_sounds *sounds, const tocsin_instance *instance) {
    return tocsin_plan_find_under(sounds, instance->parent->plan, instance->name_id, (tocsin_role)instance->role,
                                  &instance->extra->layer_index);
}

static bool has_same_files(const tocsin_group *a, const tocsin_group *b) {
    const uint32_t count = a->layer_count ? a->layers->choice_count : 0;
    bool is_same = count == (b->layer_count ? b->layers->choice_count : 0);
    for (uint32_t i = 0; is_same && i < count; i++) {
        const tocsin_file *one = a->layers->choices[i].file, *other = b->layers->choices[i].file;
        is_same = one && other
                      ? tocsin_name_equals(one->path, other->path)
                      : one == other && tocsin_name_equals(a->layers->choices[i].path, b->layers->choices[i].path);
    }
    return is_same;
}

/* `plan` may be NULL. An instance whose group is gone stops, and meanwhile has a group of no layers. Returns whether it
 * has another number of layers now. */
static bool rebind_instance(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                            tocsin_plan *plan) {
    const tocsin_plan *old = instance->plan;
    if (!plan || plan->is_playlist != old->is_playlist) {
        instance->plan = &sounds->plans.gone_plan;
        instance->stop_frame = TOCSIN_MIN(instance->stop_frame, sounds->time->now);
        instance->goes_on = false;
        tocsin_sound_unsettle(sounds, sound);
        return old->layer_count != 0;
    }
    instance->plan = plan;
    instance->name_id = plan->name_id;
    if (instance->parent)
        tocsin_instance_scale(instance);
    if (plan->is_playlist && instance->extra) {
        instance->extra->has_other_files = !has_same_files(plan->group, old->group);
        instance->extra->has_other_passes = tocsin_passes_of(plan->properties) != tocsin_passes_of(old->properties);
    }
    return plan->layer_count != old->layer_count;
}

/* ---- Picks ---- */

static bool find_choice(const tocsin_layer *layer, const char *path, uint32_t *index) {
    /* From its old place on, in case the layer has the file twice. */
    for (uint32_t i = 0; i < layer->choice_count; i++) {
        const uint32_t at = (*index + i) % layer->choice_count;
        if (layer->choices[at].file && tocsin_name_equals(layer->choices[at].file->path, path)) {
            *index = at;
            return true;
        }
    }
    return false;
}

/* Points the pick's indices at its file in the new plan; or, for a loop whose layer has other files now, at one of
 * those. False if there is none. */
static bool find_place(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_pick *pick) {
    const tocsin_plan *plan = pick->instance->plan;
    const char *path = tocsin_names_text(sounds->names, pick->path_id);
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        const uint32_t at = (pick->layer_index + i) % plan->layer_count;
        if (find_choice(plan->layers[at].layer, path, &pick->choice_index)) {
            pick->layer_index = at;
            return true;
        }
    }
    if (!pick->voice.properties->looping || plan->layer_count != tocsin_pick_file(pick)->plan->layer_count)
        return false;
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    const tocsin_candidates candidates = tocsin_candidates_of(plan->layers[pick->layer_index].layer, &conditions, NULL);
    if (!candidates.count)
        return false;
    pick->choice_index = tocsin_choose(sounds->context, &sounds->random, &candidates, TOCSIN_ORDER_RANDOM, NULL);
    return candidates.layer->choices[pick->choice_index].file != NULL;
}

static const tocsin_planned_file *find_file(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_pick *pick) {
    tocsin_plan *plan = pick->instance->plan;
    if (plan == &sounds->plans.gone_plan || pick->voice.is_frozen)
        return NULL;
    if (sound->is_pushed && pick->instance == &sound->root)
        return tocsin_plan_pushed_file(&sounds->plans, plan);
    return find_place(sounds, sound, pick)
               ? tocsin_plan_file(&sounds->plans, plan, &plan->layers[pick->layer_index], pick->choice_index)
               : NULL;
}

/* Whether a voice that plays one can go on with the other: they have the same samples, sends and cut, but for its
 * passes. */
static bool is_same_voice(const tocsin_planned_file *a, const tocsin_planned_file *b) {
    const tocsin_sends *sends = a->settings.properties->sends, *other_sends = b->settings.properties->sends;
    const uint32_t count = sends ? sends->count : 0;
    if (count != (other_sends ? other_sends->count : 0))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!tocsin_name_equals(sends->buses[i]->name, other_sends->buses[i]->name))
            return false;
    if (a->asset == b->asset)
        return true;
    tocsin_cut cut = tocsin_cut_of(a->settings.properties, a->choice);
    tocsin_cut other_cut = tocsin_cut_of(b->settings.properties, b->choice);
    tocsin_cut_set_passes(&cut, 0);
    tocsin_cut_set_passes(&other_cut, 0);
    return a->file->identity == b->file->identity && tocsin_cut_hash(&cut) == tocsin_cut_hash(&other_cut);
}

/* Passes count from the start of the sound, and one that has begun is always finished. */
static uint32_t passes_under(const tocsin_sounds *sounds, const tocsin_pick *pick, uint32_t old_passes) {
    const uint32_t wanted = tocsin_passes_of(pick->voice.properties);
    if (wanted == old_passes || (pick->ending && pick->passes && !wanted))
        return pick->passes;
    const int64_t least = tocsin_pick_pass_at(sounds, pick, sounds->time->now) + 1;
    return wanted ? (uint32_t)TOCSIN_MIN(TOCSIN_MAX(wanted - pick->passes_before, least), UINT32_MAX) : 0;
}

static void rebind_pick(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_pick *pick) {
    const tocsin_planned_file *old = tocsin_pick_file(pick), *file = find_file(sounds, sound, pick);
    if (!file) {
        if (pick->captions)
            tocsin_captions_end(sounds, pick);
        tocsin_voice_freeze(&pick->voice, &sounds->plans.gone_file.settings);
        tocsin_pick_stop(sounds, pick, sounds->time->now, 1, TOCSIN_REASON_UNLOADED);
        return;
    }
    const uint32_t old_passes = tocsin_passes_of(pick->voice.properties);
    const bool is_rerouted = tocsin_pick_rebind(sounds, pick, file);
    if (!tocsin_pick_is_active(sounds, pick))
        return;
    const uint32_t passes = file->asset ? passes_under(sounds, pick, old_passes) : pick->passes;
    if (is_rerouted || passes != pick->passes || !is_same_voice(old, file))
        tocsin_pick_renew(sounds, pick, passes);
}

/* ---- Sounds ---- */

void tocsin_sound_add_layers(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_pick *lead = NULL;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->role == TOCSIN_ROLE_MAIN && tocsin_pick_is_active(sounds, pick) && (!lead || pick->is_lead))
            lead = pick;
    if (!lead || tocsin_group_leader(&sound->group) || sound->is_pushed || !tocsin_samples_describe(lead->voice.source))
        return;
    const tocsin_voice_state *voice = &lead->voice;
    lead->is_lead = true;
    tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
    start.timing.by_entry = lead->instance->plan->is_staggered;
    start.timing.seconds =
        voice->extra->timing.delay_seconds - (start.timing.by_entry ? tocsin_voice_entry_seconds(voice) : 0);
    start.timing.leader = tocsin_voice_id_of(voice);
    /* What an `offset` skipped took no time. */
    const double gone_seconds = tocsin_voices_position(sounds->voices, voice) / voice->source->rate_hz / voice->pitch +
                                TOCSIN_MIN(voice->extra->timing.delay_seconds, 0);
    start.due_frame -= tocsin_time_frames(
        sounds->time, TOCSIN_MAX(gone_seconds, 0) / tocsin_group_tempo(sounds->voices, voice->group, voice->bus));
    tocsin_start_missing_layers(sounds, sound, &start, true);
}

bool tocsin_sound_rebind(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    const tocsin_plan_key key = tocsin_sound_plan_key(sound, sound->properties_id);
    tocsin_reason reason;
    tocsin_plan *plan =
        sound->root.plan == &sounds->plans.gone_plan ? NULL : tocsin_plans_get(&sounds->plans, key, &reason);
    if (!plan || plan->is_playlist != sound->root.plan->is_playlist) {
        const tocsin_stop_request request = {
            .frame = sounds->time->now, .fade_frames = 1, .reason = TOCSIN_REASON_UNLOADED, .skips_stop_sound = true};
        tocsin_sound_stop(sounds, sound, &request);
    }
    bool has_other_layers = false;
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
        has_other_layers |=
            rebind_instance(sounds, sound, instance, instance->parent ? find_nested(sounds, instance) : plan);
    /* Replacements are added behind the last, and are new already. */
    const tocsin_link *last = sound->group.voices.previous;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        rebind_pick(sounds, sound, pick);
        if (&pick->voice.in_group == last)
            break;
    }
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound) {
        tocsin_repeats_rebind(sounds, sound, instance);
        tocsin_instance_extra *extra = instance->plan->is_playlist ? instance->extra : NULL;
        if (extra && (extra->has_other_files || (extra->has_other_passes && extra->pick_count)))
            tocsin_playlist_rewind(sounds, sound, instance, TOCSIN_REASON_UNLOADED);
        if (extra && extra->has_other_passes)
            extra->committed_count = extra->pick_count;
    }
    return has_other_layers;
}

/* The plan that an instance would have under another root of the same bank. NULL if there is no memory. */
static tocsin_plan *plan_beside(tocsin_plans *plans, const tocsin_instance *instance, tocsin_plan *root) {
    tocsin_plan *parent = instance->parent ? plan_beside(plans, instance->parent, root) : NULL;
    if (!parent)
        return instance->parent ? NULL : root;
    return tocsin_plan_nested(plans, parent, &parent->layers[instance->extra->layer_index]);
}

bool tocsin_sound_plan_ahead(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_plan *root) {
    if (sound->is_pushed)
        return tocsin_plan_pushed_file(&sounds->plans, root) != NULL;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        if (pick->voice.is_frozen || pick->instance->role != TOCSIN_ROLE_MAIN)
            continue;
        tocsin_plan *plan = plan_beside(&sounds->plans, pick->instance, root);
        if (!plan || !tocsin_plan_file(&sounds->plans, plan, &plan->layers[pick->layer_index], pick->choice_index))
            return false;
    }
    return true;
}

void tocsin_sound_take_properties(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t properties_id) {
    if (sound->properties_id == properties_id)
        return;
    sound->properties_id = properties_id;
    tocsin_sound_rebind(sounds, sound);
}
