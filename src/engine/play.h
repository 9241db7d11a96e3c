/* From a name to tracks: conditions, limits, layers and picks. */
#ifndef TOCSIN_ENGINE_PLAY_H
#define TOCSIN_ENGINE_PLAY_H

#include "engine/audition.h"
#include "engine/sound.h"

/* What holds for all the tracks that one call starts. */
typedef struct tocsin_opening {
    tocsin_timing timing;
    int64_t due_frame; /* when they are expected to begin */
    uint32_t play;
    const tocsin_conditions *conditions;
    const tocsin_cue *entry; /* of a mix-in: the cue that picks its files */
    float pitch;             /* of a mix-in: its music's; otherwise 0 */
    float fade_in_seconds;   /* over the files' own, unless 0 */
    double offset_seconds;
    bool may_queue;
} tocsin_opening;

static inline bool tocsin_when_holds(tocsin_terms when, const tocsin_conditions *conditions) {
    return !when.count || tocsin_terms_hold(when, conditions);
}

static inline bool tocsin_is_intermittent(const tocsin_layer *layer) {
    return layer->properties->every_seconds.high > 0;
}

/* Such a play does nothing. It would otherwise sound at full volume, from nowhere. */
static inline bool tocsin_has_lost_emitter(const tocsin_engine *engine, const tocsin_play_desc *desc) {
    return desc->emitter.id && !desc->position && !tocsin_emitter_find(engine, desc->emitter.id);
}

/* ---- play.c ---- */

/* As tocsin_play, for a group of the engine's bank, and with the conditions of an actor, which may be NULL. */
tocsin_sound tocsin_play_group(tocsin_engine *engine, const tocsin_group *group, const tocsin_actor *actor,
                               const tocsin_play_desc *desc);
/* The actor's, which may be NULL, then the engine's, the emitter's and the call's. */
tocsin_result tocsin_gather_conditions(tocsin_engine *engine, const tocsin_actor *actor, const tocsin_play_desc *desc,
                                       tocsin_conditions *conditions);
/* Raises the drop of a play that never became a sound. */
void tocsin_drop_named(tocsin_engine *engine, const char *name, tocsin_reason reason);
/* NULL, having reported it and raised its drop, for an unknown name. */
const tocsin_group *tocsin_find_to_play(tocsin_engine *engine, const char *name);
/* For tracks that start at a frame, or TOCSIN_NOW. */
tocsin_opening tocsin_opening_at(tocsin_engine *engine, const tocsin_conditions *conditions, int64_t frame);
/* Starts a sound that has just been made, and settles. Returns its handle, or 0 if it was refused. */
tocsin_sound tocsin_sound_begin(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_opening *opening);

/* ---- layers.c ---- */

/* Starts a part's layers if its limits allow, or else raises a drop or queues it. */
void tocsin_part_start(tocsin_engine *engine, tocsin_part *part, const tocsin_opening *opening);
/* The same for a new part under `parent`. NULL if there is no memory. */
tocsin_part *tocsin_part_start_under(tocsin_engine *engine, tocsin_part *parent, const tocsin_group *group,
                                     tocsin_role role, const tocsin_opening *opening);
void tocsin_layer_start(tocsin_engine *engine, tocsin_part *part, const tocsin_layer *layer, tocsin_role role,
                        const tocsin_opening *opening);
/* NULL, having raised a drop, if it is refused. */
tocsin_track *tocsin_choice_start(tocsin_engine *engine, tocsin_part *part, const tocsin_layer *layer,
                                  const tocsin_choice *choice, tocsin_role role, const tocsin_opening *opening);
/* Starts the steady layers that a playing sound lacks, under its own conditions. */
void tocsin_sound_fill_layers(tocsin_engine *engine, tocsin_sound_state *sound, tocsin_opening opening,
                              bool only_loops);
/* One key for each layer of each group. */
uint64_t tocsin_layer_key(const tocsin_part *part, const tocsin_layer *layer);

/* ---- pick.c ---- */

/* Which of a layer's choices may be picked. */
typedef struct tocsin_candidates {
    const tocsin_layer *layer;
    const tocsin_conditions *conditions;
    const tocsin_cue *entry;
    uint32_t terms, count;
    double weight;
} tocsin_candidates;

/* `entry` may be NULL. */
tocsin_candidates tocsin_candidates_of(const tocsin_layer *layer, const tocsin_conditions *conditions,
                                       const tocsin_cue *entry);
/* There must be one. A NULL `picker` picks at random. */
const tocsin_choice *tocsin_pick(tocsin_engine *engine, const tocsin_candidates *candidates, tocsin_order order,
                                 tocsin_picker *picker);
/* Whether `text` is the cue's id or label. */
bool tocsin_cue_is(const tocsin_cue *cue, const char *text);

/* ---- limits.c ---- */

/* What a part needs of the limits. */
typedef struct tocsin_ticket {
    tocsin_scope *scopes[TOCSIN_SEAT_KINDS], *cooldown;
    tocsin_part *victims[TOCSIN_SEAT_KINDS];
    tocsin_scope *queue; /* where it may wait, if it was refused */
} tocsin_ticket;

/* Says whether a part may start, and changes nothing. */
tocsin_reason tocsin_limits_ask(tocsin_engine *engine, tocsin_part *part, tocsin_ticket *ticket);
/* Seats a part that has started, and stops those that it replaces. */
void tocsin_limits_take(tocsin_engine *engine, tocsin_part *part, const tocsin_ticket *ticket);
/* False if the queue is full. */
bool tocsin_limits_queue(tocsin_engine *engine, tocsin_sound_state *sound, tocsin_scope *scope);
/* Starts the queued sounds for which there is room. */
void tocsin_queues_advance(tocsin_engine *engine);

/* ---- ongoing.c ---- */

/* Has each update look at whether it should start more. */
void tocsin_part_go_on(tocsin_engine *engine, tocsin_part *part);
/* Begins an intermittent layer's interval, or says that the layer joins this trigger. */
bool tocsin_intermittent_is_due(tocsin_engine *engine, tocsin_part *part, const tocsin_layer *layer, bool loops);
/* Notes that a part went on until `frame`. */
void tocsin_intermittent_leave(tocsin_engine *engine, const tocsin_part *part, int64_t frame);
void tocsin_playlist_start(tocsin_engine *engine, tocsin_part *part, const tocsin_opening *opening);
/* Starts the next tracks of playlists, and the intermittent layers of loops. */
void tocsin_sounds_tend(tocsin_engine *engine);

#endif
