#include "engine/sounds/sounds.h"

#include "engine/sounds/ambience.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/counts.h"
#include "engine/sounds/endings.h"
#include "engine/sounds/kept.h"
#include "engine/sounds/playlists.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/rebind.h"
#include "engine/sounds/repeats.h"
#include "engine/sounds/scopes.h"
#include "engine/sounds/seek.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/sounds/stop_point.h"
#include "engine/sounds/timers.h"
#include "engine/voices/orphans.h"
#include "engine/voices/shaping.h"

enum {
    /* Calls' texts that no sound uses are forgotten once there are this many, and more than there are sounds. */
    MOST_NEW_TEXTS = 256
};

void tocsin_sounds_init(tocsin_sounds *sounds, const tocsin_sounds_desc *desc) {
    const tocsin_voices *voices = desc->voices;
    sounds->context = voices->context;
    sounds->time = voices->time;
    sounds->assets = voices->assets;
    sounds->mix = voices->mix;
    sounds->events = desc->events;
    sounds->names = desc->names;
    sounds->space = desc->space;
    sounds->voices = desc->voices;
    sounds->random.state = sounds->seed = desc->seed;
    sounds->pool = tocsin_pool_empty(TOCSIN_POOL_SOUNDS);
    sounds->stream_pool = tocsin_pool_empty(TOCSIN_POOL_STREAMS);
    sounds->may_wait = !desc->has_threads;
    tocsin_link *const lists[] = {&sounds->live, &sounds->ended, &sounds->tended, &sounds->captioned, &sounds->queues};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++)
        tocsin_list_init(lists[i]);
    tocsin_plans_init(&sounds->plans, sounds->context, sounds->names, sounds->mix, sounds->assets);
}

void tocsin_sounds_free(tocsin_sounds *sounds) {
    const tocsin_context *context = sounds->context;
    tocsin_sounds_abandon(sounds);
    tocsin_orphans_abandon(sounds->voices);
    tocsin_changes_forget_wide(sounds->voices, false);
    tocsin_scopes_free(sounds);
    tocsin_index_free(context, &sounds->kept);
    tocsin_map_free(context, &sounds->missing);
    tocsin_plans_free(&sounds->plans);
    tocsin_slab *const slabs[] = {&sounds->pick_slab, &sounds->instance_slab, &sounds->instance_extra_slab,
                                  &sounds->extra_slab, &sounds->caption_slab};
    for (size_t i = 0; i < TOCSIN_COUNT(slabs); i++)
        tocsin_slab_free(context, slabs[i]);
    tocsin_pool_free(context, &sounds->pool);
    tocsin_pool_free(context, &sounds->stream_pool);
    TOCSIN_ARRAY_FREE(context, sounds->unsettled);
    TOCSIN_ARRAY_FREE(context, sounds->merged);
    TOCSIN_ARRAY_FREE(context, sounds->wide_stops);
    TOCSIN_ARRAY_FREE(context, sounds->owed_stop_sounds);
}

void tocsin_sounds_set_metered(tocsin_sounds *sounds, bool is_metered) {
    sounds->is_metered = is_metered;
}

/* ---- New plans ---- */

/* A new layer may meet a limit, and so look at any other sound: all must have their new plans first. */
static void add_layers(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (sound->has_other_layers)
        tocsin_sound_add_layers(sounds, sound);
    sound->has_other_layers = false;
}

void tocsin_sounds_set_bank(tocsin_sounds *sounds, const tocsin_bank *bank) {
    tocsin_plan_store old = tocsin_plans_renew(&sounds->plans, bank);
    tocsin_shaping_bind(sounds->voices, bank);
    bool has_other_layers = false;
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->live) {
        sound->has_other_layers = tocsin_sound_rebind(sounds, sound);
        has_other_layers |= sound->has_other_layers;
    }
    if (has_other_layers)
        TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->live)
            add_layers(sounds, sound);
    tocsin_sounds_settle(sounds);
    tocsin_plans_retire(&sounds->plans, &old);
}

void tocsin_sounds_set_properties(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t properties_id) {
    tocsin_sound_take_properties(sounds, sound, properties_id);
    tocsin_sounds_settle(sounds);
}

/* Plans are made for each text of properties, so those go with the texts. */
void tocsin_sounds_forget_unused_texts(tocsin_sounds *sounds) {
    tocsin_names *names = sounds->names;
    const size_t most = MOST_NEW_TEXTS + sounds->count;
    const bool sweeps_conditions = names->condition_sets.added_count > most;
    const bool sweeps_properties = names->property_sets.added_count > most;
    if (!sweeps_conditions && !sweeps_properties)
        return;
    TOCSIN_EACH (const tocsin_sound_state, sound, among_sounds, &sounds->live) {
        tocsin_texts_mark(&names->condition_sets, sweeps_conditions ? sound->conditions_id : 0);
        tocsin_texts_mark(&names->property_sets, sweeps_properties ? sound->properties_id : 0);
    }
    if (sweeps_conditions)
        tocsin_texts_sweep(sounds->context, &names->condition_sets);
    if (sweeps_properties) {
        tocsin_texts_sweep(sounds->context, &names->property_sets);
        tocsin_sounds_set_bank(sounds, sounds->plans.bank);
    }
}

/* ---- The update ---- */

static void run_deferred(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    const tocsin_deferred *deferred = sound->extra->deferred;
    double seconds = 0;
    if ((!deferred->has_start && !deferred->has_seek) || !tocsin_sound_intro_seconds(sound, &seconds))
        return;
    if (deferred->has_start)
        tocsin_start_deferred(sounds, sound);
    if (deferred->has_seek)
        tocsin_sound_seek(sounds, sound, deferred->seek_bus, deferred->seek_seconds,
                          TOCSIN_MAX(deferred->seek_frame, sounds->time->now));
    tocsin_sound_unsettle(sounds, sound);
}

/* No game resumes a sound that it has stopped, so a stop sound that was paused by then would wait for ever. */
static void tend_stop_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const int64_t now = sounds->time->now;
    if (instance->parent->stop_frame <= now && sound->group.extra && sound->group.extra->controls.paused)
        tocsin_sound_stop(sounds, sound,
                          &(tocsin_stop_request){
                              .frame = now, .fade_frames = 1, .reason = TOCSIN_REASON_STOPPED, .instance = instance});
    else
        tocsin_start_again(sounds, sound, instance);
}

static void tend(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_timers_hold(sounds, sound, sounds->time->now);
    if (sound->extra->kept.key)
        tocsin_kept_tend(sounds, sound);
    if (sound->extra->deferred)
        run_deferred(sounds, sound);
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound) {
        if (instance->role == TOCSIN_ROLE_STOP && !instance->is_heard && instance->stop_frame > sounds->time->now)
            tend_stop_sound(sounds, sound, instance);
        if (instance->stop_frame <= sounds->time->now) {
            if (instance->goes_on)
                tocsin_sound_unsettle(sounds, sound);
            instance->goes_on = false;
        } else if (instance->plan->is_playlist) {
            tocsin_playlist_tend(sounds, sound, instance, tocsin_start_nested);
        } else if (instance->goes_on) {
            tocsin_repeats_tend(sounds, sound, instance);
        }
    }
    if (sound->extra->has_endings_due)
        tocsin_endings_tend(sounds, sound);
    if (sound->extra->stop_point.is_set)
        tocsin_stop_point_tend(sounds, sound);
}

void tocsin_sounds_update(tocsin_sounds *sounds) {
    tocsin_sounds_forget_unused_texts(sounds);
    tocsin_plans_update(&sounds->plans);
    if (tocsin_ambiences_have_work(sounds))
        tocsin_ambiences_update(sounds);
    tocsin_start_queued(sounds);
    TOCSIN_EACH (const tocsin_sound_extra, extra, among_tended, &sounds->tended)
        tend(sounds, extra->sound);
    tocsin_counts_update(sounds);
}

void tocsin_sounds_count(const tocsin_sounds *sounds, tocsin_stats *stats) {
    stats->sounds = (uint32_t)sounds->count;
    stats->endless_sounds = 0;
    TOCSIN_EACH (const tocsin_sound_state, sound, among_sounds, &sounds->live)
        stats->endless_sounds += tocsin_sound_is_endless(sounds, sound);
    tocsin_ambiences_discount(sounds, stats);
}

/* ---- Invariants ---- */

/* Returns how many picks it has. */
static size_t check_sound(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    size_t pick_count = 0, held_count = 0, nested_count = 0;
    TOCSIN_ASSERT(tocsin_sounds_find_live(sounds, sound->id) == sound && sound->phase != TOCSIN_SOUND_FREE);
    TOCSIN_ASSERT(!sound->is_unsettled);
    TOCSIN_ASSERT((sound->phase == TOCSIN_SOUND_QUEUED) == (sound->extra && sound->extra->queued_at));
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        TOCSIN_ASSERT(pick->voice.group == &sound->group && tocsin_instance_is_within(pick->instance, &sound->root));
        TOCSIN_ASSERT(pick->voice.is_frozen || tocsin_pick_file(pick)->plan == pick->instance->plan);
        pick_count++;
    }
    TOCSIN_EACH_INSTANCE (const tocsin_instance, instance, sound) {
        TOCSIN_ASSERT(tocsin_instance_has_work(instance) || sound->phase <= TOCSIN_SOUND_QUEUED);
        TOCSIN_ASSERT(!instance->goes_on || !tocsin_list_is_empty(&sound->extra->among_tended));
        held_count += instance->holds;
        nested_count += instance->parent != NULL;
    }
    TOCSIN_ASSERT(held_count == pick_count + nested_count);
    return pick_count;
}

void tocsin_sounds_check(const tocsin_sounds *sounds) {
    size_t sound_count = 0, pick_count = 0;
    TOCSIN_EACH (const tocsin_sound_state, sound, among_sounds, &sounds->live) {
        pick_count += check_sound(sounds, sound);
        sound_count++;
    }
    TOCSIN_EACH (const tocsin_sound_state, sound, among_sounds, &sounds->ended) {
        TOCSIN_ASSERT(sound->phase == TOCSIN_SOUND_ENDED && !sound->root.holds);
        sound_count++;
    }
    TOCSIN_ASSERT(sound_count == sounds->count && !sounds->owed_stop_sounds.count);
    TOCSIN_ASSERT(pick_count == sounds->voices->mixed.count + sounds->voices->virtuals.count);
}
