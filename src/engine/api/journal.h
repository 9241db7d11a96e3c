/* What recording and replay need of an engine, beyond the public API. Each function takes the engine's lock, and
 * the journal's hooks run under it.
 *
 * An engine's samples follow from its calls, the frame that each saw, and the frame at which the mixer took each batch.
 * An engine that is "exact" gives nothing else a say: it sees the mixer's frame only when it is told to, waits for each
 * file that it opens, and sends one batch for each update. It is so while it records and while it replays. The mixer
 * may run on for seconds in the middle of a call, so what the engine needs of its state is copied in tocsin_catch_up.
 */
#ifndef TOCSIN_ENGINE_API_JOURNAL_H
#define TOCSIN_ENGINE_API_JOURNAL_H

#include "engine/api/calls.h"
#include "engine/common/time.h"

/* Lets a recorder hear of each call that can change a sample. All zeroes unless the engine is being recorded. */
typedef struct tocsin_journal {
    struct tocsin_recorder *recorder;
    /* Comes before the call acts. `arguments` is the call's struct of calls.h. */
    void (*note)(struct tocsin_recorder *recorder, tocsin_call_id call, const void *arguments);
    /* The call that was last noted gave this sound. */
    void (*name)(struct tocsin_recorder *recorder, uint64_t sound_id);
    void (*update)(struct tocsin_recorder *recorder);
    /* The game's callback has answered, in the update that was last noted. */
    void (*ray)(struct tocsin_recorder *recorder, const tocsin_ray *ray, float answer);
    void (*swap)(struct tocsin_recorder *recorder, const tocsin_bank *old, const tocsin_bank *bank);
    tocsin_result (*close)(struct tocsin_recorder *recorder);
} tocsin_journal;

/* Records a call: TOCSIN_NOTE(engine, seek, target, seconds, frame). `call` names a row of calls.def, and the call's
 * arguments follow in their order. Any pointer or text may be NULL, and a pointer to a result is not read. While
 * nothing records, this tests one pointer and evaluates no argument. */
#define TOCSIN_NOTE(engine, call, ...)                                                                                 \
    ((engine)->journal.recorder ? (engine)->journal.note((engine)->journal.recorder, TOCSIN_CALL_##call,               \
                                                         &(tocsin_##call##_arguments){__VA_ARGS__})                    \
                                : (void)0)

#define TOCSIN_NOTE_SOUND(engine, sound)                                                                               \
    ((engine)->journal.recorder ? (engine)->journal.name((engine)->journal.recorder, (sound).id) : (void)0)

/* ---- Recording ---- */

/* Keeps a copy of `journal` and makes the engine exact. NULL ends both. */
void tocsin_set_journal(tocsin_engine *engine, const tocsin_journal *journal);

/* NULL unless the engine is being recorded. */
struct tocsin_recorder *tocsin_get_recorder(const tocsin_engine *engine);

/* Has an exact engine see the frame to which the mixer has come. */
void tocsin_catch_up(tocsin_engine *engine);

/* The mixer's frame as the engine last saw it. Its calls go by that. */
int64_t tocsin_seen_frame(const tocsin_engine *engine);

/* Gives the frame at which the mixer took each update's batch, in turn. False, with `*frame` left alone, if it has yet
 * to take the next. */
bool tocsin_next_taken_frame(tocsin_engine *engine, int64_t *frame);

/* False for a handle that is stale. */
bool tocsin_emitter_exists(const tocsin_engine *engine, tocsin_emitter emitter);
bool tocsin_sound_exists(const tocsin_engine *engine, tocsin_sound sound);

/* Whether it is a pushed stream's, even if it is stale. Those have slots of their own. */
bool tocsin_is_stream_handle(tocsin_sound sound);

/* ---- Replay ---- */

/* The engine is exact while it replays. Not for one that is being recorded. */
void tocsin_set_replaying(tocsin_engine *engine, bool is_replaying);

/* tocsin_update, but the mixer does not get the batch before `frame`, which may be TOCSIN_NOW. */
void tocsin_update_for(tocsin_engine *engine, int64_t frame);

/* Where the game made no update: keeps the streams filled, and lets go the batches that are due. Returns the frame of
 * the next, or INT64_MAX. */
int64_t tocsin_idle(tocsin_engine *engine);

/* The handle that is valid in a slot, or 0. A recording names handles by their slots, and a restore fills those anew.
 */
tocsin_sound tocsin_sound_in_slot(const tocsin_engine *engine, uint32_t slot);
tocsin_emitter tocsin_emitter_in_slot(const tocsin_engine *engine, uint32_t slot);

/* A scene's stand-in for a game's ray callback, whose `user` is the engine. It takes no lock. Its answers are those
 * that have been given since the last update, for rays to exactly those points, and NAN for any other. */
float tocsin_answer_as_given(void *engine, const tocsin_ray *ray);
tocsin_result tocsin_give_ray(tocsin_engine *engine, uint32_t listener, tocsin_vec3 to, float answer);

/* Empties what tocsin_get_events gives, and collects nothing. */
void tocsin_clear_events(tocsin_engine *engine);

/* tocsin_play under an actor's conditions, as an animation's mark plays. An `actor` that is NULL or unknown has none.
 */
tocsin_sound tocsin_play_by(tocsin_engine *engine, const char *name, const char *actor, const tocsin_play_desc *desc);

#endif
