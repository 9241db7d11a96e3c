#include "engine/sounds/picks.h"

#include "bank/cut.h"
#include "base/bits.h"
#include "engine/sounds/present.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"
#include "engine/voices/budget.h"
#include "engine/voices/controls.h"
#include "engine/voices/own.h"

static inline tocsin_draws make_draws(tocsin_random *random) {
    const uint64_t bits = tocsin_random_next(random);
    const uint32_t mask = (1U << 21) - 1;
    return (tocsin_draws){(float)(int32_t)(bits & mask) * 0x1p-21F, (float)(int32_t)(bits >> 21 & mask) * 0x1p-21F,
                          (float)(int32_t)(bits >> 42 & mask) * 0x1p-21F};
}

tocsin_draws tocsin_draws_make(tocsin_sounds *sounds, const tocsin_sound_state *sound, bool per_emitter) {
    if (!per_emitter || !sound->emitter_id)
        return make_draws(&sounds->random);
    tocsin_random own = {tocsin_hash_pair(sounds->seed, 1ULL << 32 | sound->group.emitter->ordinal)};
    return make_draws(&own);
}

/* A delay is time before the file's start, so that it stops in a pause. Whole frames keep a file on the copy path. */
void tocsin_start_delay(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_range seconds,
                        tocsin_voice_timing *timing, int64_t *due_frame) {
    if (seconds.high <= 0)
        return;
    const int64_t frames = tocsin_time_frames(sounds->time, tocsin_draw(sounds, seconds));
    const float pitch = tocsin_group_leader(&sound->group) ? 1 : tocsin_group_pitch(&sound->group);
    const double own_seconds = (double)frames / sounds->time->rate_hz * pitch;
    timing->seconds -= own_seconds;
    timing->delay_seconds += own_seconds;
    *due_frame += frames;
}

/* `scale` is the extra of the pick's instance, or NULL. */
static inline float gain_of(const tocsin_planned_file *file, const tocsin_instance_extra *scale, tocsin_draws draws) {
    return tocsin_range_at(file->gain, draws.gain) * (scale ? scale->gain : 1);
}

static inline float pitch_of(const tocsin_planned_file *file, const tocsin_instance_extra *scale, tocsin_draws draws) {
    return tocsin_range_at(file->pitch, draws.pitch) * (scale ? scale->pitch : 1);
}

static inline bool has_lead(const tocsin_sound_state *sound) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->is_lead)
            return true;
    return false;
}

/* How a voice comes in. */
typedef struct entry {
    tocsin_voice_timing timing;
    float fade_in_seconds;
    double start_seconds; /* in the file, for a stream to be decoded from */
} entry;

/* Where in its range an `offset` falls. A sound's own layers share one draw for good, so that one which a seek or a
 * reload starts later is in line too. Those of a trigger or of a track share a fresh one. */
static float draw_offset_part(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start,
                              tocsin_role role) {
    tocsin_sound_extra *extra =
        role == TOCSIN_ROLE_MAIN && !start->passes_before ? tocsin_sound_edit(sounds, sound) : NULL;
    if (extra && extra->has_offset_part)
        return extra->offset_part;
    if (sounds->offset_play != start->play) {
        sounds->offset_play = start->play;
        sounds->offset_part = tocsin_random_unit(&sounds->random);
    }
    if (extra) {
        extra->has_offset_part = true;
        extra->offset_part = sounds->offset_part;
    }
    return sounds->offset_part;
}

/* It counts as a delay below 0, so a seek keeps the layers as far apart as their offsets put them. */
static void add_offset(const tocsin_start *start, double seconds, float pitch, entry *found) {
    const bool waits = found->timing.leader.serial || found->timing.seconds < 0;
    if (waits && start->offset_seconds == 0)
        found->timing.begin_seconds = seconds / pitch;
    found->timing.seconds += seconds / pitch;
    found->timing.delay_seconds -= seconds / pitch;
    found->start_seconds += seconds;
}

static entry find_entry(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_start *start,
                        const tocsin_properties *properties, tocsin_voice_desc *desc) {
    entry found = {start->timing, start->fade_in_seconds, start->offset_seconds};
    found.timing.seconds += start->offset_seconds / desc->pitch;
    /* What precedes the offset would otherwise sound while it waits for its point. */
    found.timing.begin_seconds = found.timing.leader.serial ? start->offset_seconds / desc->pitch : 0;
    tocsin_start_delay(sounds, sound, properties->delay_seconds, &found.timing, &desc->due_frame);
    if (found.fade_in_seconds == 0)
        found.fade_in_seconds = tocsin_draw(sounds, properties->fade_in_seconds);
    return found;
}

/* As with a seek, the first layer begins at the offset, and the others keep their distance from it. */
static void skip_lead_delay(const tocsin_sounds *sounds, const tocsin_sound_state *sound, bool is_first, entry *found,
                            tocsin_voice_desc *desc) {
    const tocsin_pick *lead = tocsin_sound_lead(sounds, sound);
    const double seconds = lead ? lead->voice.extra->timing.delay_seconds : is_first ? found->timing.delay_seconds : 0;
    found->timing.seconds += seconds;
    if (seconds < 0)
        found->start_seconds = TOCSIN_MAX(found->start_seconds + seconds * desc->pitch, 0);
    else
        desc->due_frame -= tocsin_time_frames(sounds->time, seconds / tocsin_group_pitch(&sound->group));
}

static entry place_entry(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start,
                         const tocsin_properties *properties, tocsin_role role, bool is_first,
                         tocsin_voice_desc *desc) {
    entry found = find_entry(sounds, sound, start, properties, desc);
    const tocsin_range offset = properties->offset_seconds;
    if (offset.high > 0)
        add_offset(start,
                   tocsin_range_at(offset, offset.low < offset.high ? draw_offset_part(sounds, sound, start, role) : 0),
                   desc->pitch, &found);
    if (start->offset_seconds > 0 && !tocsin_sound_is_heard(sound))
        skip_lead_delay(sounds, sound, is_first, &found, desc);
    /* A layer that is later than the first is less far into its file. */
    if (!found.timing.leader.serial && found.timing.begin_seconds == 0)
        found.start_seconds = TOCSIN_CLAMP(found.timing.seconds * desc->pitch, 0, found.start_seconds);
    if (desc->due_frame < sounds->time->now)
        found.start_seconds += (double)(sounds->time->now - desc->due_frame) / sounds->time->rate_hz * desc->pitch *
                               tocsin_group_tempo(sounds->voices, &sound->group, desc->settings->bus);
    return found;
}

/* A voice takes the pitch of its leader's placement, and with it any change that has been made to the sound's `pitch`
 * since that began. Returns that change, which its own pitch must then leave out. */
static float inherited_scale(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_start *start) {
    const tocsin_voice_state *leader = tocsin_voices_find(sounds->voices, start->timing.leader);
    return leader && leader->group == &sound->group && start->pitch == 0 ? leader->pitch_scale : 1;
}

static inline void add_voice(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                             tocsin_pick *pick, const tocsin_voice_desc *desc) {
    tocsin_voices_add(sounds->voices, &pick->voice, &sound->group, desc);
    instance->holds++;
    pick->instance = instance;
    pick->captions = NULL;
    pick->passes_before = 0;
    pick->next_caption = pick->track_number = 0;
    pick->passes = tocsin_passes_of(desc->settings->properties);
    pick->ending = TOCSIN_ENDING_NONE;
    pick->is_intro_lead = pick->is_head = false;
}

static tocsin_pick *refuse(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_instance *instance,
                           const tocsin_planned_file *file, tocsin_reason reason) {
    /* A game that reads no events must still learn of this. */
    if (reason == TOCSIN_REASON_MEMORY)
        tocsin_fail_memory(sounds->context);
    tocsin_raise_drop(sounds, sound, instance, file ? file->path_id : 0, reason);
    return NULL;
}

bool tocsin_pick_spare(tocsin_sounds *sounds, tocsin_pick *pick) {
    tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
    /* The game's own samples have no end that could be waited for. */
    if (!pick->voice.properties->finishes || !tocsin_pick_file(pick)->choice || !tocsin_sound_tend(sounds, sound))
        return false;
    if (!pick->ending && pick->voice.phase != TOCSIN_VOICE_CANCELLED)
        pick->ending = TOCSIN_ENDING_DUE;
    sound->extra->has_endings_due = true;
    return true;
}

/* With `is_sole`, it is the first pick of a plain plan's root, and `start` asks for nothing but now. */
static TOCSIN_ALWAYS_INLINE tocsin_pick *start_pick(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                                    tocsin_instance *instance, tocsin_planned_layer *layer,
                                                    uint32_t choice_index, const tocsin_start *start, bool is_sole) {
    const tocsin_plan *plan = instance->plan;
    if (!is_sole && !layer->files[choice_index] && !layer->layer->choices[choice_index].file)
        return refuse(sounds, sound, instance, NULL, TOCSIN_REASON_NO_FILE);
    const tocsin_planned_file *file =
        is_sole ? layer->files[choice_index] : tocsin_plan_file(&sounds->plans, plan, layer, choice_index);
    if (!is_sole && !file)
        return refuse(sounds, sound, instance, NULL, TOCSIN_REASON_MEMORY);
    const tocsin_properties *properties = file->settings.properties;
    const bool has_plain_file = is_sole || file->is_plain;
    const tocsin_draws draws = has_plain_file
                                   ? make_draws(&sounds->random)
                                   : tocsin_draws_make(sounds, sound, file->choice->properties->draw_per_emitter);
    if (!has_plain_file && !properties->overlap && !plan->is_playlist &&
        tocsin_budget_is_file_audible(sounds->voices, file->asset,
                                      tocsin_group_is_paused(sounds->voices, &sound->group, file->settings.bus)))
        return refuse(sounds, sound, instance, file, TOCSIN_REASON_OVERLAP);

    const bool has_own = !has_plain_file && file->settings.has_own;
    tocsin_own_properties own;
    if (has_own) {
        if (!tocsin_voices_reserve_own(sounds->voices))
            return refuse(sounds, sound, instance, file, TOCSIN_REASON_MEMORY);
        tocsin_properties_at_start(sounds, sound, properties, (tocsin_role)layer->role, start, &own);
        properties = &own.properties;
    }

    const bool is_lead = is_sole || (layer->role == TOCSIN_ROLE_MAIN && (plan->is_playlist || !has_lead(sound)));
    const tocsin_instance_extra *scale = is_sole ? NULL : instance->extra;
    const float pitch_scale = is_sole ? 1 : inherited_scale(sounds, sound, start);
    const float pitch = pitch_of(file, scale, draws) / pitch_scale;
    tocsin_voice_desc desc = {.settings = &file->settings,
                              .gain = gain_of(file, scale, draws),
                              .pitch = start->pitch != 0 ? start->pitch
                                                         : TOCSIN_CLAMP(pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH),
                              .due_frame = start->due_frame,
                              .play = !is_sole && start->shared_play ? start->shared_play : start->play};
    const bool is_plain = has_plain_file && start->timing.frame == TOCSIN_NOW && !start->timing.leader.serial &&
                          !start->timing.by_entry && start->timing.seconds == 0 && start->offset_seconds == 0 &&
                          start->fade_in_seconds == 0;
    entry found;
    tocsin_start_place place = {0};
    if (!is_plain) {
        found = place_entry(sounds, sound, start, properties, (tocsin_role)layer->role,
                            is_lead || (layer->role == TOCSIN_ROLE_START && !instance->holds), &desc);
        place = (tocsin_start_place){found.start_seconds, found.timing.by_entry && found.start_seconds > 0,
                                     found.timing.begin_seconds > 0};
    }
    tocsin_pick *pick = tocsin_pick_take(sounds, sound);
    if (!pick || !(desc.source =
                       has_own ? tocsin_pick_open_samples(sounds, file, properties, tocsin_passes_of(properties), place)
                               : tocsin_samples_open(sounds->assets, file->asset, file->file, place, file->priority))) {
        if (pick)
            tocsin_pick_give(sounds, sound, pick);
        return refuse(sounds, sound, instance, file, TOCSIN_REASON_MEMORY);
    }
    add_voice(sounds, sound, instance, pick, &desc);
    if (has_own) {
        tocsin_voices_set_own(sounds->voices, &pick->voice, &own);
        pick->passes = tocsin_passes_of(properties);
    }
    pick->family = start->play;
    pick->draws = draws;
    pick->path_id = file->path_id;
    pick->layer_index = is_sole ? 0 : (uint32_t)(layer - plan->layers);
    pick->choice_index = choice_index;
    pick->role = layer->role;
    pick->is_lead = is_lead;
    pick->passes_before = start->passes_before;
    if (start->fade_in_use)
        tocsin_voices_set_fade_in_use(sounds->voices, &pick->voice, (tocsin_fade_use)start->fade_in_use);
    if (!is_plain)
        tocsin_voices_set_entry(sounds->voices, &pick->voice, &found.timing, found.fade_in_seconds,
                                tocsin_range_at(properties->fade_out_seconds, draws.fade_out));
    if (pitch_scale != 1)
        tocsin_pick_rebind(sounds, pick, file);
    if (!is_sole && instance->stop_frame != TOCSIN_NEVER &&
        !(tocsin_instance_may_finish(instance) && tocsin_pick_spare(sounds, pick)))
        tocsin_pick_stop(sounds, pick, instance->stop_frame, instance->stop_fade_frames,
                         (tocsin_reason)instance->stop_reason);
    return pick;
}

tocsin_pick *tocsin_pick_start(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                               tocsin_planned_layer *layer, uint32_t choice_index, const tocsin_start *start) {
    return start_pick(sounds, sound, instance, layer, choice_index, start, false);
}

tocsin_pick *tocsin_pick_start_sole(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t choice_index) {
    tocsin_planned_layer *layer = sound->root.plan->layers;
    const tocsin_planned_file *file = layer->files[choice_index];
    if (!file || !file->is_plain) {
        const tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
        return tocsin_pick_start(sounds, sound, &sound->root, layer, choice_index, &start);
    }
    const tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
    return start_pick(sounds, sound, &sound->root, layer, choice_index, &start, true);
}

bool tocsin_pick_start_pushed(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_sample_source *source,
                              const tocsin_start *start) {
    const tocsin_planned_file *file = tocsin_plan_pushed_file(&sounds->plans, sound->root.plan);
    tocsin_pick *pick = file && (!file->settings.has_own || tocsin_voices_reserve_own(sounds->voices))
                            ? tocsin_pick_take(sounds, sound)
                            : NULL;
    if (!pick) {
        tocsin_samples_close(sounds->assets, source);
        return false;
    }
    const tocsin_draws middle = {0.5F, 0.5F, 0.5F};
    const float pitch = pitch_of(file, sound->root.extra, middle);
    const tocsin_voice_desc desc = {.settings = &file->settings,
                                    .source = source,
                                    .gain = gain_of(file, sound->root.extra, middle),
                                    .pitch = TOCSIN_CLAMP(pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH),
                                    .due_frame = start->due_frame,
                                    .play = start->play};
    add_voice(sounds, sound, &sound->root, pick, &desc);
    if (file->settings.has_own) {
        tocsin_own_properties own;
        tocsin_properties_at_start(sounds, sound, file->settings.properties, TOCSIN_ROLE_MAIN, start, &own);
        tocsin_voices_set_own(sounds->voices, &pick->voice, &own);
    }
    pick->family = start->play;
    pick->draws = middle;
    pick->path_id = pick->layer_index = pick->choice_index = 0;
    pick->role = TOCSIN_ROLE_MAIN;
    pick->is_lead = true;
    /* It skips nothing, so it is never late; and it has no known end to fade towards. */
    const tocsin_voice_timing timing = {.frame = start->due_frame > sounds->time->now ? start->due_frame : TOCSIN_NOW};
    tocsin_voices_set_entry(sounds->voices, &pick->voice, &timing, pick->voice.properties->fade_in_seconds.high, 0);
    tocsin_pick_rebind(sounds, pick, file);
    return true;
}

bool tocsin_pick_rebind(tocsin_sounds *sounds, tocsin_pick *pick, const tocsin_planned_file *file) {
    pick->path_id = file->path_id;
    /* What a curve gave at the start still holds. */
    const tocsin_properties *fading = tocsin_curves_of(file->settings.properties->curves, TOCSIN_KEY_FADE_OUT)
                                          ? pick->voice.properties
                                          : file->settings.properties;
    return tocsin_voices_rebind(sounds->voices, &pick->voice, &file->settings,
                                gain_of(file, pick->instance->extra, pick->draws),
                                pitch_of(file, pick->instance->extra, pick->draws),
                                tocsin_range_at(fading->fade_out_seconds, pick->draws.fade_out));
}

tocsin_sample_source *tocsin_pick_open_samples(tocsin_sounds *sounds, const tocsin_planned_file *file,
                                               const tocsin_properties *properties, uint32_t passes,
                                               tocsin_start_place start) {
    if (!file->has_own_cut && passes == tocsin_passes_of(file->settings.properties))
        return tocsin_samples_open(sounds->assets, file->asset, file->file, start, file->priority);
    tocsin_cut cut = tocsin_cut_of(properties, file->choice);
    tocsin_cut_set_passes(&cut, passes);
    tocsin_asset *asset = tocsin_asset_find(sounds->assets, file->file, &cut);
    tocsin_sample_source *source =
        asset ? tocsin_samples_open(sounds->assets, asset, file->file, start, file->priority) : NULL;
    tocsin_asset_release(sounds->assets, asset);
    return source;
}

static tocsin_sample_source *open_replacement(tocsin_sounds *sounds, const tocsin_pick *pick,
                                              const tocsin_replacement *how) {
    const tocsin_planned_file *file = tocsin_pick_file(pick);
    if (file->asset)
        return tocsin_pick_open_samples(sounds, file, pick->voice.properties, how->passes,
                                        (tocsin_start_place){.seconds = how->start_seconds});
    /* Pushed samples cannot be opened again: both voices read the one queue, or the new one begins afresh. */
    return how->timing ? tocsin_pushed_open_like(sounds->assets, pick->voice.source) : pick->voice.source;
}

tocsin_pick *tocsin_pick_replace(tocsin_sounds *sounds, tocsin_pick *pick, const tocsin_replacement *how) {
    tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
    if (tocsin_voice_own(&pick->voice) && !tocsin_voices_reserve_own(sounds->voices))
        return NULL;
    tocsin_pick *replacement = tocsin_pick_take(sounds, sound);
    tocsin_sample_source *source = replacement ? open_replacement(sounds, pick, how) : NULL;
    if (!source) {
        if (replacement)
            tocsin_pick_give(sounds, sound, replacement);
        return NULL;
    }
    *replacement = *pick;
    replacement->captions = NULL;
    replacement->passes = how->passes;
    replacement->instance->holds++;
    tocsin_voices_replace(sounds->voices, &pick->voice, &replacement->voice, source, how->play, how->frame, how->timing,
                          how->rewound_seconds);
    tocsin_sound_unsettle(sounds, sound);
    return replacement;
}
