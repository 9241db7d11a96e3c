#include "engine/sounds/listing.h"

#include "engine/sounds/playhead.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/targets.h"
#include "engine/voices/controls.h"

static bool is_virtual(const tocsin_sound_state *sound) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (!pick->voice.is_virtual)
            return false;
    return !tocsin_list_is_empty(&sound->group.voices);
}

static tocsin_play_state state_of(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    if (sound->root.stop_frame <= sounds->time->now)
        return TOCSIN_PLAY_STOPPING;
    if (sound->phase == TOCSIN_SOUND_QUEUED)
        return TOCSIN_PLAY_QUEUED;
    return tocsin_sound_is_heard(sound) ? TOCSIN_PLAY_PLAYING : TOCSIN_PLAY_PENDING;
}

static tocsin_sound_info info_of(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t heard_frame) {
    const tocsin_bus_state *bus = sound->root.plan->bus;
    tocsin_sound_info info = {.sound = {sound->id},
                              .emitter = {sound->emitter_id},
                              .group = tocsin_names_text(sounds->names, sound->root.name_id),
                              .bus = bus->name,
                              .user_value = tocsin_sound_user_value(sound),
                              .state = state_of(sounds, sound),
                              .paused = tocsin_group_is_paused(sounds->voices, &sound->group, bus),
                              .is_virtual = is_virtual(sound),
                              .is_endless = tocsin_sound_is_endless(sounds, sound),
                              .gain = tocsin_group_gain(&sound->group),
                              .pitch = tocsin_group_pitch(&sound->group),
                              .position.file = ""};
    tocsin_playhead playhead;
    if (tocsin_playhead_get(sounds, sound, heard_frame, &playhead))
        info.position = tocsin_playhead_position(sounds, &playhead);
    return info;
}

size_t tocsin_sounds_list(const tocsin_sounds *sounds, const tocsin_subject *subject, int64_t heard_frame,
                          tocsin_sound_info *infos, size_t capacity) {
    size_t count = 0;
    for (const tocsin_sound_state *sound = NULL; (sound = tocsin_targets_next(sounds, subject, sound));) {
        if (subject->bus && !tocsin_sound_is_under(sound, subject->bus))
            continue;
        if (count < capacity)
            infos[count] = info_of(sounds, sound, heard_frame);
        count++;
    }
    return count;
}
