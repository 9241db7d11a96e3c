/* Making and freeing sounds, instances and picks. */
#ifndef TOCSIN_ENGINE_SOUNDS_RECORDS_H
#define TOCSIN_ENGINE_SOUNDS_RECORDS_H

#include "base/assert.h"
#include "engine/sounds/captions.h"
#include "engine/sounds/state.h"
#include "engine/voices/groups.h"
#include "engine/voices/life.h"

/* A play whose every part has been checked. */
typedef struct tocsin_sound_request {
    tocsin_plan *plan;
    tocsin_emitter_state *emitter; /* or NULL */
    const tocsin_vec3 *position;   /* without an emitter; or NULL */
    float gain, pitch;
    uint32_t properties_id, conditions_id, actor_id;
    uint64_t user_value;
} tocsin_sound_request;

static inline void tocsin_sound_set_phase(tocsin_sound_state *sound, tocsin_sound_phase phase) {
    static const uint8_t may_follow[] = {
        [TOCSIN_SOUND_FREE] = 1 << TOCSIN_SOUND_PENDING | 1 << TOCSIN_SOUND_ENDED,
        [TOCSIN_SOUND_MADE] = 1 << TOCSIN_SOUND_FREE,
        [TOCSIN_SOUND_QUEUED] = 1 << TOCSIN_SOUND_MADE,
        [TOCSIN_SOUND_PENDING] = 1 << TOCSIN_SOUND_MADE | 1 << TOCSIN_SOUND_QUEUED,
        [TOCSIN_SOUND_PLAYING] = 1 << TOCSIN_SOUND_PENDING,
        [TOCSIN_SOUND_ENDED] = 1 << TOCSIN_SOUND_PLAYING,
    };
    TOCSIN_ASSERT(may_follow[phase] >> sound->phase & 1);
    sound->phase = (uint8_t)phase;
}

/* A sound with a root instance and no picks yet. NULL, having reported it, if there is no memory. */
tocsin_sound_state *tocsin_sounds_make(tocsin_sounds *sounds, const tocsin_sound_request *request);
/* Takes a sound that has been made, or is queued, on to pending. Harmless for any other. */
void tocsin_sound_release(tocsin_sound_state *sound);

static inline void tocsin_sound_set_yielding(tocsin_sound_state *sound, bool is_yielding) {
    sound->is_yielding = is_yielding;
}

/* Each makes the extra if need be, and returns NULL if there is no memory. */
tocsin_sound_extra *tocsin_sound_edit(tocsin_sounds *sounds, tocsin_sound_state *sound);
tocsin_instance_extra *tocsin_instance_edit(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                            tocsin_instance *instance);

/* Has each update look at the sound. False if there is no memory. */
bool tocsin_sound_tend(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* The same, for a sound that is to be found by the key of `kept`, which is not 0. */
bool tocsin_sound_keep(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_kept_loop kept);
/* Harmless for any other sound that has an extra. */
void tocsin_sound_unkeep(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* As tocsin_sound_tend, for an instance that will start more. */
bool tocsin_instance_go_on(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance);

/* The same, for a loop whose layers with `every` need timers. They are new, and none of them runs. */
bool tocsin_timers_make(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance);

/* An instance under `parent`: of the group that its layer plays, or with TOCSIN_NO_LAYER its start or stop sound. NULL
 * if there is no memory. */
tocsin_instance *tocsin_instance_make(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *parent,
                                      tocsin_plan *plan, uint32_t layer_index, tocsin_draws draws);
/* Works out a nested instance's gain and pitch from its parent's, its layer and its draws. */
void tocsin_instance_scale(tocsin_instance *instance);

/* Memory for a pick, whose voice the caller then adds. NULL if there is none, or at the limit of voices. */
static inline tocsin_pick *tocsin_pick_take(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (!tocsin_voices_reserve(sounds->voices))
        return NULL;
    return sound->first_pick.voice.phase == TOCSIN_VOICE_FREE
               ? &sound->first_pick
               : tocsin_slab_take(sounds->context, &sounds->pick_slab, sizeof(tocsin_pick));
}

/* For one whose voice was never added, or has been removed. */
static inline void tocsin_pick_give(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_pick *pick) {
    if (pick != &sound->first_pick)
        tocsin_slab_give(&sounds->pick_slab, pick);
}

/* For one whose voice has been removed. */
static inline void tocsin_pick_forget(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_pick *pick) {
    if (pick->captions)
        tocsin_captions_end(sounds, pick);
    pick->instance->holds--;
    tocsin_pick_give(sounds, sound, pick);
}

/* For one whose voice has ended or was cancelled. */
static inline void tocsin_pick_free(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_pick *pick) {
    tocsin_voices_remove(sounds->voices, &pick->voice);
    tocsin_pick_forget(sounds, sound, pick);
}

/* Has the next settling look at it. */
static inline void tocsin_sound_unsettle(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (!sound->is_unsettled)
        sounds->unsettled.items[sounds->unsettled.count++] = sound;
    sound->is_unsettled = true;
}

/* Frees cancelled picks and finished instances, and ends the sounds that have nothing left. */
void tocsin_sounds_settle(tocsin_sounds *sounds);
/* Frees those whose ends have been heard. */
void tocsin_sounds_expire(tocsin_sounds *sounds, int64_t heard_frame);
/* Ends a sound that has been heard and holds nothing, with no event. */
void tocsin_sound_end_quietly(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* These two free any sound at once, with no events. `remove_voice` does for each voice what tocsin_voices_remove does.
 */
void tocsin_sound_drop_picks(tocsin_sounds *sounds, tocsin_sound_state *sound,
                             void (*remove_voice)(tocsin_voices *voices, tocsin_voice_state *voice));
void tocsin_sound_discard(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* Frees them all, with no events, once the mixer has stopped for good. */
void tocsin_sounds_abandon(tocsin_sounds *sounds);

/* Lets go of an emitter. With its last user, all that any module remembers of it goes too. */
void tocsin_sounds_release_emitter(tocsin_sounds *sounds, tocsin_emitter_state *emitter);

#endif
