/* The game's changes of gain, pitch and pause, now or at a frame. */
#ifndef TOCSIN_ENGINE_VOICES_CHANGES_H
#define TOCSIN_ENGINE_VOICES_CHANGES_H

#include "engine/voices/state.h"

/* What a change acts on. One of the first three is set. */
typedef struct tocsin_subject {
    tocsin_voice_group *group;
    const tocsin_emitter_state *emitter;
    tocsin_bus_state *bus;
    uint64_t layer_id; /* with a group: only the voices of that layer; or 0 */
} tocsin_subject;

typedef enum tocsin_change_kind {
    TOCSIN_CHANGE_GAIN,
    TOCSIN_CHANGE_PITCH,
    TOCSIN_CHANGE_PAUSE,
} tocsin_change_kind;

typedef struct tocsin_change {
    tocsin_change_kind kind;
    tocsin_subject subject;
    double value;
    int64_t frames; /* of its ramp */
    int64_t frame;  /* no earlier than now */
    /* With no ramp, it glides if the game is moving that gain or pitch a little at each frame. */
    bool may_glide;
} tocsin_change;

static inline bool tocsin_change_is_fader(const tocsin_change *change) {
    return change->subject.bus && change->kind == TOCSIN_CHANGE_GAIN;
}

/* False if there was no memory for some of it. */
bool tocsin_changes_apply(tocsin_voices *voices, tocsin_change change);

/* The earliest scheduled change whose frame has come, or NULL. The second call takes it into the game's own state. */
const tocsin_change *tocsin_changes_next_due(const tocsin_voices *voices);
void tocsin_changes_take_next(tocsin_voices *voices);

/* The first frame, from now on, at which the emitter is known to be paused; or TOCSIN_NEVER. */
int64_t tocsin_changes_emitter_pause_frame(const tocsin_voices *voices, const tocsin_emitter_state *emitter);

/* Forgets what is scheduled for an emitter that is being freed, and its controls. */
void tocsin_changes_forget_emitter(tocsin_voices *voices, const tocsin_emitter_state *emitter);
/* Forgets what is scheduled for any emitter or bus; with `keeps_faders`, but for the gains of buses. */
void tocsin_changes_forget_wide(tocsin_voices *voices, bool keeps_faders);

/* The rest is for this folder. */

/* It goes to the mixer at once, and is kept until its frame for the voices that come meanwhile. */
typedef struct tocsin_scheduled_change {
    tocsin_change change;
    uint32_t serial; /* of the last voice that was made before it */
    tocsin_heap_node by_frame;
    tocsin_link of_subject;
} tocsin_scheduled_change;

/* Made if need be, as is the ramp of the subject's layer. NULL if there is no memory. */
tocsin_controls *tocsin_changes_controls_of(tocsin_voices *voices, const tocsin_subject *subject);
/* Keeps a change until its frame, and tells the mixer nothing. Its subject must have its controls. False if there is no
 * memory. */
bool tocsin_changes_keep(tocsin_voices *voices, const tocsin_change *change, uint32_t serial);

/* The group's extra, made if need be. NULL if there is no memory. */
tocsin_voice_group_extra *tocsin_group_edit(tocsin_voices *voices, tocsin_voice_group *group);
/* What is kept of an emitter, made if need be. NULL if there is no memory. */
tocsin_emitter_groups *tocsin_emitter_groups_edit(tocsin_voices *voices, const tocsin_emitter_state *emitter);
void tocsin_changes_forget_group(tocsin_voices *voices, const tocsin_voice_group *group);
/* Stages the scheduled changes that concern a voice that has just been sent. */
void tocsin_changes_catch_up(tocsin_voices *voices, tocsin_voice_state *voice);

#endif
