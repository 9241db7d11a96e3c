#include "engine/voices/groups.h"

#include "engine/voices/controls.h"

bool tocsin_group_set_emitter(tocsin_voices *voices, tocsin_voice_group *group, tocsin_emitter_state *emitter) {
    tocsin_group_leave_emitter(voices, group);
    group->previous = group->next = group;
    group->emitter = emitter;
    if (!tocsin_group_join_emitter(voices, group))
        group->emitter = NULL;
    TOCSIN_EACH_VOICE (tocsin_voice_state, voice, group) {
        voice->emitter = group->emitter;
        voice->needs_locating = true;
    }
    return group->emitter == emitter;
}

void tocsin_group_drop_extra(tocsin_voices *voices, tocsin_voice_group *group) {
    tocsin_voice_group_extra *extra = group->extra;
    tocsin_changes_forget_group(voices, group);
    TOCSIN_EACH (const tocsin_voice_group_extra, follower, among_followers, &extra->followers)
        tocsin_group_unfollow(voices, follower->group);
    tocsin_list_remove(&extra->among_followers);
    tocsin_free(voices->context, extra->layer_gains.items);
    tocsin_slab_give(&voices->group_extras, extra);
    group->extra = NULL;
}

tocsin_voice_group *tocsin_group_next_follower(const tocsin_voice_group *group, const tocsin_voice_group *follower) {
    if (!group->extra)
        return NULL;
    const tocsin_link *head = &group->extra->followers;
    const tocsin_voice_group_extra *next = TOCSIN_ITEM(tocsin_voice_group_extra, among_followers, head,
                                                       follower ? follower->extra->among_followers.next : head->next);
    return next ? next->group : NULL;
}

bool tocsin_group_follow(tocsin_voices *voices, tocsin_voice_group *group, tocsin_voice_group *leader,
                         tocsin_bus_state *leader_bus, bool is_locked) {
    if (tocsin_group_leader(leader)) {
        leader_bus = leader->extra->leader_bus;
        leader = leader->extra->leader;
    }
    if (!tocsin_group_edit(voices, group) || !tocsin_group_edit(voices, leader))
        return false;
    group->extra->leader = leader;
    group->extra->leader_bus = leader_bus;
    group->extra->is_locked = is_locked;
    tocsin_list_append(&leader->extra->followers, &group->extra->among_followers);
    return true;
}

void tocsin_group_unfollow(tocsin_voices *voices, tocsin_voice_group *group) {
    tocsin_list_remove(&group->extra->among_followers);
    group->extra->leader = NULL;
    TOCSIN_EACH_VOICE (tocsin_voice_state, voice, group) {
        /* A mix-in that outlasts its music keeps its tempo. */
        if (!group->extra->is_locked)
            tocsin_voices_sync_pitch(voices, voice);
        tocsin_voices_sync_silence(voices, voice);
        voice->needs_locating = true;
    }
}

bool tocsin_group_set_held(tocsin_voices *voices, tocsin_voice_group *group, bool is_held) {
    tocsin_voice_group_extra *extra = tocsin_group_edit(voices, group);
    if (extra)
        extra->is_held = is_held;
    return extra != NULL;
}
