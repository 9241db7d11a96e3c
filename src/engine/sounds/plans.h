/* A group's plan: all that follows from the bank and a call's properties, worked out at its first play and shared by
 * every later one. So a play reads a few words, and copies no property. A new bank makes every plan void. */
#ifndef TOCSIN_ENGINE_SOUNDS_PLANS_H
#define TOCSIN_ENGINE_SOUNDS_PLANS_H

#include "bank/bank.h"
#include "engine/names/names.h"
#include "engine/sounds/choosing.h"
#include "engine/voices/state.h"

/* Why a group or a file sounds within a sound. */
typedef enum tocsin_role {
    TOCSIN_ROLE_MAIN,
    TOCSIN_ROLE_START,  /* a `start_sound` */
    TOCSIN_ROLE_STOP,   /* a `stop_sound` */
    TOCSIN_ROLE_REPEAT, /* a layer with `every` */
} tocsin_role;

typedef struct tocsin_plan tocsin_plan;

typedef struct tocsin_planned_file {
    tocsin_voice_settings settings; /* first, so that a voice leads back to its file */
    tocsin_asset *asset;
    const tocsin_file *file;
    tocsin_range gain, pitch;
    uint32_t path_id;
    tocsin_load_priority priority;
    bool is_plain; /* it has no delay, fade or own properties, may overlap itself, and draws afresh at each play */
    bool has_captions;
    bool has_own_cut;            /* curves say which part of the file each start plays */
    const tocsin_choice *choice; /* NULL for pushed PCM, and for a file that has left the bank */
    const tocsin_plan *plan;
} tocsin_planned_file;

/* Which of a layer's choices some conditions allow. A game repeats a few sets of them, so the answer is kept. */
typedef struct tocsin_known_candidates {
    uint64_t key; /* of the conditions; 0 for none yet */
    tocsin_candidates candidates;
} tocsin_known_candidates;

#define TOCSIN_KNOWN_CANDIDATES 4

typedef struct tocsin_planned_layer {
    const tocsin_layer *layer;
    const tocsin_properties *properties; /* the layer's, with stand-ins for what its curves give */
    tocsin_planned_file **files;         /* by choice; each NULL until it is picked */
    tocsin_plan *nested;                 /* likewise */
    tocsin_candidates candidates;        /* unless `has_conditions` */
    tocsin_known_candidates *known;      /* with `has_conditions`; NULL if it has too many choices for a mask */
    uint8_t order;                       /* a tocsin_order */
    uint8_t role;                        /* a tocsin_role */
    bool has_when;                       /* it has one itself */
    bool has_conditions;                 /* some choice has a `when` */
    bool has_languages;                  /* and names a language in it */
    bool repeats;                        /* it has `every` */
} tocsin_planned_layer;

struct tocsin_plan {
    tocsin_index_node node;
    const tocsin_group *group;
    uint32_t name_id;
    uint32_t layer_count;
    uint8_t role; /* a tocsin_role */
    bool is_playlist, is_music;
    bool is_in_track;  /* it is a playlist's <track>, or starts with one */
    bool is_staggered; /* its stems line up at their entries, and so do not begin together */
    bool has_limits;   /* a cooldown, a burst, a limit or a channel, or a parameter counts it */
    bool is_plain;     /* a play of it does nothing but pick a file from its one layer */
    bool has_repeats, has_steady_layers, has_start_sound, has_stop_sound, has_shake;
    const tocsin_properties *properties; /* the group's; of the group that a call names, under the call's */
    tocsin_bus_state *bus;
    const tocsin_overrides *overrides; /* the call's, or NULL */
    const tocsin_style *outer;         /* what it takes from the groups round it where it sets nothing; or NULL */
    tocsin_curve_list handed_curves;   /* likewise */
    const tocsin_outer_curves *outer_curves;
    uint64_t layer_id; /* the hash of the outermost layer's name that led to it, or 0 */
    tocsin_plan *start_plan, *stop_plan;
    tocsin_planned_layer *layers;
};

/* A loop that has only layers with `every` has no passes to count. */
static inline bool tocsin_plan_is_endless(const tocsin_plan *plan) {
    return plan->properties->looping && (!plan->properties->loops || !plan->has_steady_layers);
}

/* Whether a play of it belongs to its moment: nothing of it loops, and it is not music, narration or a playlist. */
bool tocsin_plan_is_momentary(const tocsin_plan *plan);

/* The plans for one bank. */
typedef struct tocsin_plan_store {
    tocsin_arena arena;
    tocsin_index plans;     /* by the ids of a name and of properties */
    tocsin_index overrides; /* by the id of the properties */
    TOCSIN_ARRAY(tocsin_asset *) assets;
} tocsin_plan_store;

typedef struct tocsin_plans {
    const tocsin_context *context;
    tocsin_names *names;
    tocsin_mix *mix;
    tocsin_assets *assets;
    const tocsin_bank *bank;
    tocsin_plan_store store;
    TOCSIN_ARRAY(tocsin_plan_store) old_stores; /* freed a little at each update */
    /* A group of no layers: what the game's own PCM counts as, and what stands in for one that has left the bank. */
    tocsin_group empty_group;
    tocsin_plan gone_plan;
    tocsin_planned_file gone_file;
} tocsin_plans;

/* It must be all zeroes. */
void tocsin_plans_init(tocsin_plans *plans, const tocsin_context *context, tocsin_names *names, tocsin_mix *mix,
                       tocsin_assets *assets);
void tocsin_plans_free(tocsin_plans *plans);

/* Starts afresh, for a bank that the mix has been bound to. Returns the old plans, which last until they are retired.
 */
tocsin_plan_store tocsin_plans_renew(tocsin_plans *plans, const tocsin_bank *bank);
void tocsin_plans_retire(tocsin_plans *plans, tocsin_plan_store *old);
void tocsin_plans_update(tocsin_plans *plans);

/* What a call asks to play. A `name_id` of 0 is the game's own PCM, and a `properties_id` of 0 is none. */
typedef struct tocsin_plan_key {
    uint32_t name_id, properties_id;
    bool is_music;
} tocsin_plan_key;

static inline uint64_t tocsin_plan_hash(tocsin_plan_key key) {
    return tocsin_index_hash((uint64_t)key.properties_id << 33 | (uint64_t)key.is_music << 32 | key.name_id);
}

/* NULL if it has not been made. */
static inline tocsin_plan *tocsin_plans_find(const tocsin_plans *plans, tocsin_plan_key key) {
    return (tocsin_plan *)tocsin_index_find(&plans->store.plans, tocsin_plan_hash(key));
}

/* Finds or makes a plan. NULL if the name is unknown; or if the properties are invalid or there is no memory, and
 * those two it has reported. `*reason` says which. */
tocsin_plan *tocsin_plans_get(tocsin_plans *plans, tocsin_plan_key key, tocsin_reason *reason);

/* Whether the bank has a group or an audio file of that name. */
bool tocsin_plans_know(const tocsin_plans *plans, const char *name);

/* Each of the rest returns NULL if there is no memory. */

/* The plan of the group that one of a plan's layers plays. */
tocsin_plan *tocsin_plan_nested(tocsin_plans *plans, const tocsin_plan *plan, tocsin_planned_layer *layer);
/* The plan of its start or stop sound; or, with a `name`, of that group in such a role, and NULL if there is none. */
tocsin_plan *tocsin_plan_attached(tocsin_plans *plans, tocsin_plan *plan, tocsin_role role, const char *name);

/* For a choice whose file is there. */
const tocsin_planned_file *tocsin_plan_make_file(tocsin_plans *plans, const tocsin_plan *plan,
                                                 tocsin_planned_layer *layer, uint32_t choice_index);

static inline const tocsin_planned_file *tocsin_plan_file(tocsin_plans *plans, const tocsin_plan *plan,
                                                          tocsin_planned_layer *layer, uint32_t choice_index) {
    const tocsin_planned_file *file = layer->files[choice_index];
    return file ? file : tocsin_plan_make_file(plans, plan, layer, choice_index);
}

/* What stands for the file of a plan for the game's own PCM. */
const tocsin_planned_file *tocsin_plan_pushed_file(tocsin_plans *plans, tocsin_plan *plan);

#endif
