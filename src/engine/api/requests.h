/* Checks all that a play asks for, before anything changes. A play that is refused is reported, and raises a drop. */
#ifndef TOCSIN_ENGINE_API_REQUESTS_H
#define TOCSIN_ENGINE_API_REQUESTS_H

#include "base/sized.h"
#include "engine/api/engine.h"

/* What a call names: a text, or else an id. With neither, it is the game's own PCM. */
typedef struct tocsin_play_name {
    const char *text;
    uint32_t id;
} tocsin_play_name;

/* What tocsin_play_defaults gives. */
extern const tocsin_play_desc tocsin_default_play;

/* Reports, once for each name, that the bank has no such thing. */
void tocsin_report_unknown(tocsin_engine *engine, tocsin_element element, const char *name);

/* NULL, having reported it, if the bank has no such bus. `name` may be NULL. */
tocsin_bus_state *tocsin_find_bus(tocsin_engine *engine, const char *name);

/* Raises the drop of a play that is refused before it has a plan. */
void tocsin_refuse_play(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                        tocsin_reason reason);

/* Reads a game's description, which may be NULL or `copy` itself, into `*copy`. One that did not come from
 * tocsin_play_defaults is reported, and raises a drop. */
tocsin_result tocsin_read_play(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                               tocsin_play_desc *copy);

/* TOCSIN_READ_DESC for a description that has a `play`, which is read too. A refusal of either raises one drop. */
#define TOCSIN_READ_WITH_PLAY(engine, name, given, copy, defaults)                                                     \
    (TOCSIN_READ_DESC((engine)->context, given, copy, defaults)                                                        \
         ? (tocsin_refuse_play(engine, name, &(copy)->play, TOCSIN_REASON_INVALID), TOCSIN_ERROR_ARGUMENT)             \
         : tocsin_read_play(engine, name, &(copy)->play, &(copy)->play))

/* Such a play does nothing but raise a drop. It would otherwise sound at full volume, from nowhere. */
static inline bool tocsin_has_lost_emitter(const tocsin_engine *engine, const tocsin_play_desc *desc) {
    return desc->emitter.id && !desc->position && !tocsin_emitter_find(&engine->space.emitters, desc->emitter.id);
}

/* The id of a description's conditions, which is 0 for none. A mistake is reported, and raises no drop. */
tocsin_result tocsin_check_conditions(tocsin_engine *engine, const tocsin_play_desc *desc, uint32_t *id);

/* Fills in a request. It is refused if `plan` is NULL, and then the result is TOCSIN_OK only for a stale emitter. */
tocsin_result tocsin_check_play(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                                bool is_music, tocsin_sound_request *request);

/* For a recorder, which knows only texts: a copy with the texts that its ids stand for. */
tocsin_play_desc tocsin_spell_play(const tocsin_engine *engine, const tocsin_play_desc *desc);

#endif
