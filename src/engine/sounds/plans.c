#include "engine/sounds/plans.h"

#include "bank/cut.h"
#include "bank/keys.h"
#include "bank/outer.h"
#include "base/text.h"
#include "engine/sounds/joins.h"
#include "engine/voices/own.h"
#include "engine/voices/shaping.h"

#include <string.h>

enum {
    RELEASES_AT_ONCE = 1024,
    MOST_OLD_STORES = 2,
};

/* A call's properties as this bank reads them. */
typedef struct read_overrides {
    tocsin_index_node node;
    tocsin_failure failure;
    tocsin_overrides overrides;
} read_overrides;

static void *make(tocsin_plans *plans, size_t count, size_t item_bytes) {
    return tocsin_arena_allocate(&plans->store.arena, count, item_bytes);
}

/* ---- The stores ---- */

void tocsin_plans_init(tocsin_plans *plans, const tocsin_context *context, tocsin_names *names, tocsin_mix *mix,
                       tocsin_assets *assets) {
    plans->context = context;
    plans->names = names;
    plans->mix = mix;
    plans->assets = assets;
}

/* True once it is freed. */
static bool free_store(const tocsin_plans *plans, tocsin_plan_store *store, size_t most_releases) {
    for (; store->assets.count && most_releases; most_releases--)
        tocsin_asset_release(plans->assets, store->assets.items[--store->assets.count]);
    if (store->assets.count)
        return false;
    TOCSIN_ARRAY_FREE(plans->context, store->assets);
    tocsin_index_free(plans->context, &store->plans);
    tocsin_index_free(plans->context, &store->overrides);
    tocsin_arena_free(&store->arena);
    return true;
}

void tocsin_plans_free(tocsin_plans *plans) {
    free_store(plans, &plans->store, SIZE_MAX);
    for (size_t i = 0; i < plans->old_stores.count; i++)
        free_store(plans, &plans->old_stores.items[i], SIZE_MAX);
    TOCSIN_ARRAY_FREE(plans->context, plans->old_stores);
}

tocsin_plan_store tocsin_plans_renew(tocsin_plans *plans, const tocsin_bank *bank) {
    const tocsin_plan_store old = plans->store;
    const tocsin_properties *defaults = tocsin_bank_default_properties(bank);
    tocsin_bus_state *bus = tocsin_mix_bus(plans->mix, defaults->bus);
    plans->bank = bank;
    plans->store = (tocsin_plan_store){.arena.context = *plans->context};
    plans->empty_group = (tocsin_group){.name = "stream", .properties = defaults};
    plans->gone_plan = (tocsin_plan){.group = &plans->empty_group, .properties = defaults, .bus = bus};
    plans->gone_file =
        (tocsin_planned_file){.settings = {.properties = defaults, .bus = bus}, .plan = &plans->gone_plan};
    return old;
}

void tocsin_plans_retire(tocsin_plans *plans, tocsin_plan_store *old) {
    /* A game that makes plans faster than the updates free them must not pile them up. */
    if (!free_store(plans, old, RELEASES_AT_ONCE) &&
        (plans->old_stores.count >= MOST_OLD_STORES || !TOCSIN_PUSH(plans->context, plans->old_stores, *old)))
        free_store(plans, old, SIZE_MAX);
}

void tocsin_plans_update(tocsin_plans *plans) {
    const size_t count = plans->old_stores.count;
    if (count && free_store(plans, &plans->old_stores.items[count - 1], RELEASES_AT_ONCE))
        plans->old_stores.count--;
}

/* ---- The end of the cascade ----
 *
 * A group that another plays takes from that one what it does not set itself, and a call's properties go over both. */

/* `layer` is NULL for a start or stop sound. False if there is no memory. */
static bool inherit(tocsin_plans *plans, tocsin_plan *plan, const tocsin_plan *parent, const tocsin_layer *layer) {
    const tocsin_properties *near = layer ? layer->properties : parent->group->properties;
    if (!tocsin_curve_list_overlay(&plans->store.arena, parent->handed_curves, near->curves, &plan->handed_curves) ||
        !tocsin_curve_list_keep(&plans->store.arena, &plan->handed_curves, tocsin_keys_handed_on(layer != NULL)))
        return false;
    tocsin_style outer;
    return !tocsin_outer_style(parent->group, parent->outer, layer, &outer) ||
           (plan->outer = tocsin_arena_copy(&plans->store.arena, &outer, 1, sizeof outer));
}

/* Properties of the plan's group or of one of its files, as they hold there. NULL if there is no memory. */
static const tocsin_properties *fold(tocsin_plans *plans, const tocsin_plan *plan, const tocsin_properties *written,
                                     bool may_loop) {
    if (!plan->overrides && !plan->outer && !plan->handed_curves && (may_loop || !written->looping))
        return written;
    tocsin_properties *folded = make(plans, 1, sizeof *folded);
    if (!folded)
        return NULL;
    *folded = tocsin_outer_apply(written, plan->outer);
    if (plan->overrides)
        tocsin_overrides_apply(plan->overrides, folded);
    folded->looping &= may_loop;
    tocsin_arena *arena = &plans->store.arena;
    const tocsin_curve_list of_call = plan->overrides ? plan->overrides->values.curves : NULL;
    return tocsin_curve_list_overlay(arena, plan->handed_curves, written->curves, &folded->curves) &&
                   tocsin_curve_list_overlay(arena, folded->curves, of_call, &folded->curves)
               ? folded
               : NULL;
}

/* See tocsin_curves_stand_in. NULL for NULL, or if there is no memory. */
static const tocsin_properties *with_stand_ins(tocsin_plans *plans, const tocsin_properties *properties) {
    if (!properties || !properties->curves)
        return properties;
    tocsin_properties *copy = tocsin_arena_copy(&plans->store.arena, properties, 1, sizeof *properties);
    if (copy)
        tocsin_curves_stand_in(copy);
    return copy;
}

static tocsin_bus_state *bus_of(const tocsin_plans *plans, const tocsin_plan *plan,
                                const tocsin_properties *properties) {
    tocsin_bus_state *bus = tocsin_mix_bus(plans->mix, properties->bus);
    return plan->is_music && !tocsin_bus_is_under(bus, plans->mix->music) ? plans->mix->music : bus;
}

static uint64_t layer_id_of(const tocsin_plan *plan, const tocsin_layer *layer) {
    const char *name = tocsin_layer_name(layer);
    return plan->layer_id || !*name ? plan->layer_id : tocsin_name_hash(name, strlen(name));
}

/* ---- Groups ---- */

static bool plan_layer(tocsin_plans *plans, const tocsin_plan *plan, const tocsin_layer *layer,
                       tocsin_planned_layer *planned) {
    const tocsin_overrides *overrides = plan->overrides;
    const bool call_orders = overrides && tocsin_mask_has(overrides->mask, TOCSIN_KEY_ORDER);
    planned->layer = layer;
    if (!(planned->properties = with_stand_ins(plans, layer->properties)))
        return false;
    planned->order = (uint8_t)(call_orders ? overrides->values.order : layer->properties->order);
    planned->repeats = !plan->is_playlist && planned->properties->every_seconds.high > 0;
    planned->role = planned->repeats && plan->role == TOCSIN_ROLE_MAIN ? TOCSIN_ROLE_REPEAT : plan->role;
    planned->has_when = layer->when.count != 0;
    /* A track's stems may have conditions, whether or not it has any itself. */
    planned->has_conditions = layer->path_count || (plan->is_playlist && plan->layer_count > 1);
    for (uint32_t i = 0; i < layer->choice_count; i++) {
        planned->has_conditions |= layer->choices[i].when.count != 0;
        planned->has_languages |= tocsin_language_is_in(layer->choices[i].when);
    }
    if (!planned->has_conditions)
        planned->candidates = tocsin_candidates_of(layer, NULL, NULL);
    else if (layer->choice_count <= TOCSIN_MASKED_CHOICES &&
             !(planned->known = make(plans, TOCSIN_KNOWN_CANDIDATES, sizeof *planned->known)))
        return false;
    planned->files = make(plans, layer->choice_count + 1, sizeof(tocsin_planned_file *));
    return planned->files != NULL;
}

/* `plan` has what it takes from its parent or its call. Returns it, or NULL. */
static tocsin_plan *complete(tocsin_plans *plans, tocsin_plan *plan, const tocsin_group *group,
                             const tocsin_properties *properties) {
    properties = with_stand_ins(plans, properties);
    plan->group = group;
    plan->name_id = tocsin_names_intern(plans->names, group->name);
    plan->layer_count = group->layer_count;
    plan->layers = make(plans, group->layer_count + 1, sizeof *plan->layers);
    if (!properties || !plan->name_id || !plan->layers)
        return NULL;
    plan->properties = properties;
    plan->bus = bus_of(plans, plan, properties);
    plan->is_playlist = group->is_playlist;
    plan->has_limits = properties->cooldown_seconds.high > 0 || properties->burst || properties->limit ||
                       properties->channel || tocsin_mix_counts_group(plans->mix, group->id);
    /* A track is lined up long before it sounds, and takes its room as a part of its playlist. */
    plan->has_limits &= !plan->is_in_track;
    plan->is_staggered = tocsin_group_is_staggered(group);
    plan->has_start_sound = properties->start_sound && plan->role == TOCSIN_ROLE_MAIN;
    plan->has_stop_sound = properties->stop_sound && plan->role == TOCSIN_ROLE_MAIN;
    plan->has_shake = properties->shake_scale > 0;
    for (size_t i = 0; i < group->layer_count; i++) {
        if (!plan_layer(plans, plan, &group->layers[i], &plan->layers[i]))
            return NULL;
        plan->has_repeats |= plan->layers[i].repeats;
        plan->has_steady_layers |= !plan->layers[i].repeats;
    }
    plan->is_plain = plan->layer_count == 1 && !plan->layers->has_when && !plan->layers->layer->group &&
                     !plan->is_playlist && !plan->has_limits && !plan->has_repeats && !plan->has_start_sound &&
                     !plan->has_shake;
    return plan;
}

static bool has_loop(const tocsin_group *group) {
    bool is_found = group->properties->looping;
    for (uint32_t at = 0; !is_found && at < group->layer_count; at++) {
        const tocsin_layer *layer = &group->layers[at];
        is_found = layer->properties->looping || (layer->group && has_loop(layer->group));
        for (uint32_t i = 0; !is_found && i < layer->choice_count; i++)
            is_found = layer->choices[i].properties->looping;
    }
    return is_found;
}

bool tocsin_plan_is_momentary(const tocsin_plan *plan) {
    const bool call_decides = plan->overrides && tocsin_mask_has(plan->overrides->mask, TOCSIN_KEY_LOOPING);
    return plan->bus->budgeted && !plan->is_playlist && !plan->properties->looping &&
           (call_decides || !has_loop(plan->group));
}

/* An audio file is played as a group of one layer of one choice. NULL if there is no memory. */
static const tocsin_group *group_of_file(tocsin_plans *plans, const tocsin_file *file) {
    struct {
        tocsin_group group;
        tocsin_layer layer;
        tocsin_choice choice;
    } *made = make(plans, 1, sizeof *made);
    if (!made)
        return NULL;
    const tocsin_properties *properties = tocsin_bank_default_properties(plans->bank);
    made->choice = (tocsin_choice){.file = file, .path = file->path, .properties = properties, .weight = 1};
    made->layer = (tocsin_layer){.properties = properties, .choices = &made->choice, .choice_count = 1};
    made->group = (tocsin_group){.name = file->path,
                                 .id = tocsin_name_hash(file->path, strlen(file->path)),
                                 .properties = properties,
                                 .layers = &made->layer,
                                 .layer_count = 1};
    return &made->group;
}

static const tocsin_group *find_group(tocsin_plans *plans, const char *name, tocsin_reason *reason) {
    const tocsin_group *group = tocsin_bank_find_group(plans->bank, name);
    const tocsin_file *file = group ? NULL : tocsin_bank_find_file(plans->bank, name);
    *reason = group || file ? TOCSIN_REASON_MEMORY : TOCSIN_REASON_UNKNOWN;
    return file ? group_of_file(plans, file) : group;
}

bool tocsin_plans_know(const tocsin_plans *plans, const char *name) {
    return tocsin_bank_find_group(plans->bank, name) || tocsin_bank_find_file(plans->bank, name);
}

/* NULL if there is no memory. */
static const read_overrides *overrides_of(tocsin_plans *plans, const tocsin_text *text) {
    const uint64_t hash = tocsin_index_hash(text->id);
    read_overrides *read = (read_overrides *)tocsin_index_find(&plans->store.overrides, hash);
    /* One that failed is read again, since a sound that the game adds enters the bank with no swap. */
    if (read && read->failure.result == TOCSIN_OK)
        return read;
    if (!read && (!(read = make(plans, 1, sizeof *read)) ||
                  !tocsin_index_add(plans->context, &plans->store.overrides, &read->node, hash)))
        return NULL;
    tocsin_overrides *overrides = &read->overrides;
    read->failure.result = tocsin_overrides_read(plans->bank, text->text, overrides, &read->failure);
    if ((read->failure.result == TOCSIN_OK &&
         !tocsin_overrides_add_curves(plans->bank, text->text, overrides, &plans->store.arena)) ||
        (overrides->start_file && !(overrides->values.start_sound = group_of_file(plans, overrides->start_file))) ||
        (overrides->stop_file && !(overrides->values.stop_sound = group_of_file(plans, overrides->stop_file)))) {
        read->failure.result = TOCSIN_ERROR_MEMORY;
        return NULL;
    }
    return read;
}

/* A file that a call gives as a start or stop sound takes no more from the call than it would from a group: a
 * `fade_out` would leave a gap before the loop. Nor does a track take the `looping` of its list. False if there is no
 * memory. */
static bool take_overrides(tocsin_plans *plans, tocsin_plan *plan, const tocsin_overrides *call,
                           const tocsin_group *group, bool is_track) {
    plan->overrides = call;
    const bool is_attached = call && ((call->start_file && group == call->values.start_sound) ||
                                      (call->stop_file && group == call->values.stop_sound));
    if (!call || (!is_attached && !is_track))
        return true;
    tocsin_overrides *fewer = tocsin_arena_copy(&plans->store.arena, call, 1, sizeof *call);
    if (fewer)
        fewer->mask[0] &= ~(is_track ? tocsin_keys_of_passes() : tocsin_keys_of_time());
    plan->overrides = fewer;
    return fewer && tocsin_curve_list_keep(&plans->store.arena, &fewer->values.curves, ~tocsin_keys_of_time());
}

tocsin_plan *tocsin_plans_get(tocsin_plans *plans, tocsin_plan_key key, tocsin_reason *reason) {
    tocsin_plan *plan = tocsin_plans_find(plans, key);
    if (plan)
        return plan;
    const char *name = tocsin_names_text(plans->names, key.name_id);
    if (key.name_id && !tocsin_plans_know(plans, name)) {
        *reason = TOCSIN_REASON_UNKNOWN;
        return NULL;
    }
    const tocsin_text *text = tocsin_texts_at(&plans->names->property_sets, key.properties_id);
    const read_overrides *read = text ? overrides_of(plans, text) : NULL;
    if (read && read->failure.result != TOCSIN_OK) {
        tocsin_fail(plans->context, read->failure.result, TOCSIN_NOWHERE, "in the properties \"%s\": %s", text->text,
                    read->failure.message);
        *reason = TOCSIN_REASON_INVALID;
        return NULL;
    }
    const tocsin_group *group = key.name_id ? find_group(plans, name, reason) : &plans->empty_group;
    if (group && (read || !text) && (plan = make(plans, 1, sizeof *plan))) {
        plan->is_music = key.is_music;
        plan->overrides = read ? &read->overrides : NULL;
        if (complete(plans, plan, group, fold(plans, plan, group->properties, true)) &&
            tocsin_index_add(plans->context, &plans->store.plans, &plan->node, tocsin_plan_hash(key)))
            return plan;
    }
    tocsin_fail_memory(plans->context);
    *reason = TOCSIN_REASON_MEMORY;
    return NULL;
}

static tocsin_plan *plan_under(tocsin_plans *plans, const tocsin_plan *parent, const tocsin_layer *layer,
                               const tocsin_group *group, tocsin_role role) {
    const bool is_track = layer && parent->is_playlist;
    tocsin_plan *plan = make(plans, 1, sizeof *plan);
    if (!plan || !inherit(plans, plan, parent, layer) ||
        !take_overrides(plans, plan, parent->overrides, group, is_track))
        return NULL;
    plan->is_in_track = is_track || (parent->is_in_track && (role == parent->role || role == TOCSIN_ROLE_START));
    plan->role = (uint8_t)role;
    plan->is_music = parent->is_music;
    plan->layer_id = layer ? layer_id_of(parent, layer) : parent->layer_id;
    plan->outer_curves = parent->outer_curves;
    const tocsin_curve_list own = layer ? layer->properties->curves : NULL;
    const tocsin_outer_curves curves = {tocsin_curves_of(own, TOCSIN_KEY_GAIN), tocsin_curves_of(own, TOCSIN_KEY_PITCH),
                                        parent->outer_curves};
    if (curves.gain || curves.pitch) {
        if (!(plan->outer_curves = tocsin_arena_copy(&plans->store.arena, &curves, 1, sizeof curves)))
            return NULL;
    }
    /* A call's limits are for the group that it names. */
    return complete(plans, plan, group, group->properties);
}

tocsin_plan *tocsin_plan_nested(tocsin_plans *plans, const tocsin_plan *plan, tocsin_planned_layer *layer) {
    if (!layer->nested)
        layer->nested = plan_under(plans, plan, layer->layer, layer->layer->group, (tocsin_role)layer->role);
    return layer->nested;
}

tocsin_plan *tocsin_plan_attached(tocsin_plans *plans, tocsin_plan *plan, tocsin_role role, const char *name) {
    const tocsin_group *group =
        role == TOCSIN_ROLE_START ? plan->properties->start_sound : plan->properties->stop_sound;
    tocsin_plan **kept = role == TOCSIN_ROLE_START ? &plan->start_plan : &plan->stop_plan;
    if (name && (!group || !tocsin_name_equals(group->name, name))) {
        tocsin_reason reason;
        group = find_group(plans, name, &reason);
        return group ? plan_under(plans, plan, NULL, group, role) : NULL;
    }
    if (!*kept)
        *kept = plan_under(plans, plan, NULL, group, role);
    return *kept;
}

/* ---- Files ---- */

static tocsin_planned_file *plan_file(tocsin_plans *plans, const tocsin_plan *plan, const tocsin_properties *written,
                                      bool may_loop, uint64_t layer_id) {
    const tocsin_properties *properties = with_stand_ins(plans, fold(plans, plan, written, may_loop));
    tocsin_planned_file *file = properties ? make(plans, 1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    tocsin_bus_state *bus = bus_of(plans, plan, properties);
    file->settings = (tocsin_voice_settings){properties,
                                             bus,
                                             plan->outer_curves,
                                             layer_id,
                                             tocsin_is_shaped(properties, plan->outer_curves),
                                             tocsin_needs_own_properties(properties)};
    file->gain = properties->gain;
    file->pitch = properties->pitch;
    file->priority = tocsin_bus_is_under(bus, plans->mix->music) ? TOCSIN_LOAD_MUSIC : TOCSIN_LOAD_SOUND;
    file->is_plain = properties->delay_seconds.high <= 0 && properties->fade_in_seconds.high <= 0 &&
                     properties->fade_out_seconds.high <= 0 && properties->offset_seconds.high <= 0 &&
                     properties->overlap && !properties->draw_per_emitter && !file->settings.has_own;
    TOCSIN_EACH_CURVES (curves, properties->curves)
        file->has_own_cut |= tocsin_keys[curves->drives].kind == TOCSIN_VALUE_TIME;
    file->plan = plan;
    if (plan->overrides)
        tocsin_mix_play_on(plans->mix, bus);
    return file;
}

const tocsin_planned_file *tocsin_plan_make_file(tocsin_plans *plans, const tocsin_plan *plan,
                                                 tocsin_planned_layer *layer, uint32_t choice_index) {
    const tocsin_choice *choice = &layer->layer->choices[choice_index];
    const bool may_loop = layer->role == TOCSIN_ROLE_MAIN && !plan->is_playlist;
    tocsin_planned_file *file = plan_file(plans, plan, choice->properties, may_loop, layer_id_of(plan, layer->layer));
    if (!file || !(file->path_id = tocsin_names_intern(plans->names, choice->file->path)) ||
        !TOCSIN_RESERVE(plans->context, plans->store.assets, plans->store.assets.count + 1))
        return NULL;
    const tocsin_cut cut = tocsin_cut_of(file->settings.properties, choice);
    if (!(file->asset = tocsin_asset_find(plans->assets, choice->file, &cut))) {
        tocsin_fail_memory(plans->context);
        return NULL;
    }
    plans->store.assets.items[plans->store.assets.count++] = file->asset;
    file->choice = choice;
    file->has_captions = choice->caption_count != 0;
    file->file = choice->file;
    layer->files[choice_index] = file;
    return file;
}

const tocsin_planned_file *tocsin_plan_pushed_file(tocsin_plans *plans, tocsin_plan *plan) {
    /* The empty group has no layer, so the spare one keeps it. */
    tocsin_planned_layer *spare = plan->layers;
    if (!spare->files && !(spare->files = make(plans, 1, sizeof(tocsin_planned_file *))))
        return NULL;
    if (!*spare->files)
        *spare->files = plan_file(plans, plan, plan->group->properties, true, 0);
    return *spare->files;
}
