#include "engine/music/tracks.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/targets.h"

void tocsin_track_set_phase(tocsin_track *track, tocsin_track_phase phase) {
    static const uint8_t may_follow[] = {
        [TOCSIN_TRACK_CURRENT] = 1 << TOCSIN_TRACK_WAITING | 1 << TOCSIN_TRACK_LEAVING,
        [TOCSIN_TRACK_LEAVING] = 1 << TOCSIN_TRACK_CURRENT | 1 << TOCSIN_TRACK_LEAVING,
        [TOCSIN_TRACK_GONE] = 1 << TOCSIN_TRACK_WAITING | 1 << TOCSIN_TRACK_CURRENT | 1 << TOCSIN_TRACK_LEAVING,
    };
    TOCSIN_ASSERT(may_follow[phase] >> track->phase & 1);
    track->phase = phase;
}

bool tocsin_tracks_is_before_point(const tocsin_music *music, const tocsin_sound_state *sound, int64_t frames) {
    const int64_t frame = tocsin_stop_point_frame(music->sounds, sound);
    return frame != TOCSIN_NEVER && frame > music->sounds->time->now + frames;
}

void tocsin_tracks_advance(tocsin_music *music) {
    bool has_successor = false;
    for (size_t i = music->tracks.count; i--;) {
        tocsin_track *track = &music->tracks.items[i];
        if (track->phase == TOCSIN_TRACK_GONE)
            continue;
        const tocsin_sound_state *any = tocsin_sounds_find(music->sounds, track->sound.id),
                                 *sound = tocsin_music_find(music, track->sound);
        const bool is_due = !sound || tocsin_sound_is_heard(sound) || !tocsin_group_leader(&sound->group);
        if (track->phase == TOCSIN_TRACK_WAITING && is_due)
            tocsin_track_set_phase(track, TOCSIN_TRACK_CURRENT);
        /* Music that ends by itself, or that the game stops, will not have left off anywhere. */
        if (track->phase == TOCSIN_TRACK_CURRENT && sound && !track->is_stinger && tocsin_sound_is_heard(sound))
            tocsin_bookmarks_forget(&music->bookmarks, sound->root.plan->group->id);
        /* One that the game is fading out by its handle is still the music, so a change may cut the fade short. */
        const bool is_stopped = sound && sound->root.stop_frame <= music->sounds->time->now &&
                                !(track->phase == TOCSIN_TRACK_CURRENT && tocsin_sound_is_heard(sound));
        /* A successor's pickup sounds before the point. */
        const bool has_given_way = sound && has_successor && track->phase == TOCSIN_TRACK_LEAVING &&
                                   sound->root.stop_frame == TOCSIN_NEVER &&
                                   !tocsin_tracks_is_before_point(music, sound, 0);
        if (!sound || is_stopped || (track->is_stinger && is_due) || has_given_way)
            tocsin_track_set_phase(track, TOCSIN_TRACK_GONE);
        if (track->phase == TOCSIN_TRACK_GONE && !track->is_stinger && any && tocsin_sound_is_heard(any))
            music->previous = track->sound;
        has_successor |= !track->is_stinger && any && tocsin_sound_is_heard(any);
    }
    size_t kept = 0;
    for (size_t i = 0; i < music->tracks.count; i++)
        if (music->tracks.items[i].phase != TOCSIN_TRACK_GONE)
            music->tracks.items[kept++] = music->tracks.items[i];
    music->tracks.count = kept;
}

tocsin_sound tocsin_tracks_present(const tocsin_music *music) {
    for (size_t i = music->tracks.count; i--;)
        if (music->tracks.items[i].phase == TOCSIN_TRACK_CURRENT ||
            music->tracks.items[i].phase == TOCSIN_TRACK_LEAVING)
            return music->tracks.items[i].sound;
    return (tocsin_sound){0};
}

void tocsin_tracks_add(tocsin_music *music, tocsin_sound_state *sound, tocsin_track kind) {
    if (kind.is_stinger && tocsin_sound_edit(music->sounds, sound))
        sound->extra->is_stinger = true;
    const tocsin_track_phase phase = tocsin_group_leader(&sound->group) ? TOCSIN_TRACK_WAITING : TOCSIN_TRACK_CURRENT;
    if (!kind.is_stinger || phase == TOCSIN_TRACK_WAITING)
        music->tracks.items[music->tracks.count++] = (tocsin_track){{sound->id}, phase, kind.is_stinger, kind.is_outro};
}

void tocsin_tracks_set_waiting_yielding(const tocsin_music *music, bool is_yielding) {
    for (size_t i = 0; i < music->tracks.count; i++) {
        tocsin_sound_state *sound = tocsin_music_find(music, music->tracks.items[i].sound);
        if (sound && music->tracks.items[i].phase == TOCSIN_TRACK_WAITING)
            tocsin_sound_set_yielding(sound, is_yielding);
    }
}

void tocsin_tracks_call_off_waiting(tocsin_music *music) {
    for (size_t i = 0; i < music->tracks.count; i++) {
        tocsin_track *track = &music->tracks.items[i];
        tocsin_sound_state *sound = tocsin_music_find(music, track->sound);
        if (track->phase != TOCSIN_TRACK_WAITING)
            continue;
        tocsin_track_set_phase(track, TOCSIN_TRACK_GONE);
        if (sound)
            tocsin_targets_stop_sound(music->sounds, sound, music->sounds->time->now, 0);
    }
}

bool tocsin_tracks_reserve(tocsin_music *music) {
    return TOCSIN_RESERVE(music->sounds->context, music->tracks, music->tracks.count + 2 * (music->put_off.count + 1));
}
