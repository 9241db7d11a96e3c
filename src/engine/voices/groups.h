/* The life of a group of voices, and what it follows. */
#ifndef TOCSIN_ENGINE_VOICES_GROUPS_H
#define TOCSIN_ENGINE_VOICES_GROUPS_H

#include "engine/voices/changes.h"

/* For a group that is in no ring: puts it among its emitter's. False if there is no memory. */
static inline bool tocsin_group_join_emitter(tocsin_voices *voices, tocsin_voice_group *group) {
    const tocsin_emitter_state *emitter = group->emitter;
    if (!emitter || emitter->phase == TOCSIN_EMITTER_POINT)
        return true;
    if (tocsin_emitter_index(emitter) >= voices->emitters.count && !tocsin_emitter_groups_edit(voices, emitter))
        return false;
    tocsin_voice_group **first = &voices->emitters.items[tocsin_emitter_index(emitter)].first;
    if (!*first) {
        *first = group;
        return true;
    }
    group->next = *first;
    group->previous = (*first)->previous;
    group->previous->next = group->next->previous = group;
    return true;
}

/* Makes an empty group. False if there is no memory, and then it need not be closed. `emitter` may be NULL. */
static inline bool tocsin_group_open(tocsin_voices *voices, tocsin_voice_group *group, tocsin_emitter_state *emitter,
                                     float gain, float pitch) {
    *group = (tocsin_voice_group){{&group->voices, &group->voices}, group, group, emitter, NULL, gain, pitch};
    return tocsin_group_join_emitter(voices, group);
}

/* Moves a group and its voices to another emitter, which may be NULL. False if there is no memory, and then it has
 * none.
 */
bool tocsin_group_set_emitter(tocsin_voices *voices, tocsin_voice_group *group, tocsin_emitter_state *emitter);

/* Frees the group's extra, and lets its followers go their own way. */
void tocsin_group_drop_extra(tocsin_voices *voices, tocsin_voice_group *group);

static inline void tocsin_group_leave_emitter(tocsin_voices *voices, tocsin_voice_group *group) {
    const tocsin_emitter_state *emitter = group->emitter;
    group->emitter = NULL;
    if (!emitter || emitter->phase == TOCSIN_EMITTER_POINT)
        return;
    tocsin_voice_group **first = &voices->emitters.items[tocsin_emitter_index(emitter)].first;
    if (*first == group)
        *first = group->next == group ? NULL : group->next;
    group->previous->next = group->next;
    group->next->previous = group->previous;
}

/* It must have no voices left. */
static inline void tocsin_group_close(tocsin_voices *voices, tocsin_voice_group *group) {
    if (group->extra)
        tocsin_group_drop_extra(voices, group);
    tocsin_group_leave_emitter(voices, group);
}

/* An emitter's groups, the oldest first. Each returns NULL past the last. */
static inline tocsin_voice_group *tocsin_emitter_first_group(const tocsin_voices *voices,
                                                             const tocsin_emitter_state *emitter) {
    const size_t index = tocsin_emitter_index(emitter);
    return index < voices->emitters.count ? voices->emitters.items[index].first : NULL;
}

static inline tocsin_voice_group *tocsin_emitter_next_group(const tocsin_voices *voices,
                                                            const tocsin_voice_group *group) {
    return group->next == tocsin_emitter_first_group(voices, group->emitter) ? NULL : group->next;
}

/* A group's followers, the oldest first. `follower` is NULL for the first, and NULL comes past the last. */
tocsin_voice_group *tocsin_group_next_follower(const tocsin_voice_group *group, const tocsin_voice_group *follower);

/* Has a group with no voices yet take its pitch and pause from another, whose voice plays on `leader_bus`; or from
 * what that one follows. False if there is no memory. */
bool tocsin_group_follow(tocsin_voices *voices, tocsin_voice_group *group, tocsin_voice_group *leader,
                         tocsin_bus_state *leader_bus, bool is_locked);
/* Lets it go by its own pitch and pause. */
void tocsin_group_unfollow(tocsin_voices *voices, tocsin_voice_group *group);

/* Keeps the group's new voices from the mixer, or lets them go. False if there is no memory. */
bool tocsin_group_set_held(tocsin_voices *voices, tocsin_voice_group *group, bool is_held);

#endif
