/* Lets a recorder hear of each call that can change a sample.
 *
 * An engine's samples follow from its calls, the frame that each saw, and the frame at which the mixer took each batch.
 * An engine that is "exact" gives nothing else a say: it sees the mixer's frame only when it is told to, waits for each
 * file that it opens, and sends one batch for each update. It is so while it records and while it replays. */
#ifndef TOCSIN_ENGINE_JOURNAL_H
#define TOCSIN_ENGINE_JOURNAL_H

#include "engine/common/outbox.h"
#include "tocsin/engine.h"
#include "tocsin/source.h"

/* All zeroes unless the engine is being recorded. */
typedef struct tocsin_journal {
    struct tocsin_recorder *recorder;
    /* Comes before the call acts. `form` is the call's line in a scene, in which these stand for the values:
     *
     *   %w  a word              %t  any text           %k  KEY=VALUE terms     %p  a path of the host
     *   %d  a uint32_t          %n  a float            %g  a gain              %r  a pitch
     *   %s  seconds, a float    %v  a tocsin_vec3      %e  an emitter's id     %i  a sound's id
     *   %S  seconds, a double   %F  a frame            %T  a tocsin_target     %W  a tocsin_when
     *   %P  a tocsin_place, by pointer                 %D  a tocsin_play_desc, by pointer, but for its frame
     *
     * A text, a path or a place that is NULL is left out, with the keyword before it. */
    void (*note)(struct tocsin_recorder *recorder, const char *form, ...);
    /* The call that was last noted gave this sound. */
    void (*name)(struct tocsin_recorder *recorder, uint64_t sound_id);
    void (*update)(struct tocsin_recorder *recorder);
    void (*swap)(struct tocsin_recorder *recorder, const tocsin_bank *old, const tocsin_bank *bank);
    tocsin_result (*close)(struct tocsin_recorder *recorder);
} tocsin_journal;

#define TOCSIN_NOTE(engine, ...)                                                                                       \
    ((engine)->journal.recorder ? (engine)->journal.note((engine)->journal.recorder, __VA_ARGS__) : (void)0)

#define TOCSIN_NOTE_SOUND(engine, sound)                                                                               \
    ((engine)->journal.recorder ? (engine)->journal.name((engine)->journal.recorder, (sound).id) : (void)0)

/* For an exact engine, in place of tocsin_observe. */
void tocsin_catch_up(tocsin_engine *engine);

void tocsin_set_exact(tocsin_engine *engine, tocsin_exactness exactness);

/* For a replay, where the game made no update: keeps the streams filled, and lets go the batches that are due. Returns
 * the frame of the next, or TOCSIN_NEVER. */
int64_t tocsin_idle(tocsin_engine *engine);

#endif
