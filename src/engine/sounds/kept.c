#include "engine/sounds/kept.h"

#include "base/text.h"
#include "engine/sounds/rebind.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/sounds/targets.h"

#define LOOPING "looping=yes loops=none"

const char *tocsin_kept_properties(tocsin_sounds *sounds, const char *properties) {
    tocsin_failure failure;
    if (!properties || !*properties)
        return LOOPING;
    const tocsin_result result =
        tocsin_property_text_merge(sounds->context, LOOPING, properties, &sounds->merged, &failure);
    return result == TOCSIN_OK ? sounds->merged.items : result == TOCSIN_ERROR_MEMORY ? NULL : properties;
}

/* From hashes of texts and not from their ids, so that it holds in another process. */
static uint64_t key_of(const tocsin_sound_request *request) {
    const uint64_t place = tocsin_hash_pair(request->plan->group->id, request->emitter ? request->emitter->id : 0);
    const uint64_t key = tocsin_hash_pair(place + (!request->emitter && request->position), request->user_value);
    return key ? key : 1;
}

/* One that has been stopped is let go, so that naming it starts another. */
static tocsin_sound_state *find(tocsin_sounds *sounds, uint64_t key) {
    const tocsin_sound_extra *extra = (const tocsin_sound_extra *)tocsin_index_find(&sounds->kept, key);
    if (extra && extra->sound->root.stop_frame <= sounds->time->now) {
        tocsin_sound_unkeep(sounds, extra->sound);
        return NULL;
    }
    return extra ? extra->sound : NULL;
}

static void set_control(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_change_kind kind, float value) {
    tocsin_targets_change(sounds, &(tocsin_change){.kind = kind,
                                                   .subject.group = &sound->group,
                                                   .value = value,
                                                   .frame = sounds->time->now,
                                                   .may_glide = tocsin_sound_is_heard(sound)});
}

/* Only what differs from the last naming is set, so that other calls on its handle hold meanwhile. */
static void go_on(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_sound_request *request,
                  tocsin_kept_loop kept) {
    const tocsin_kept_loop last = sound->extra->kept;
    const tocsin_emitter_state *point = sound->emitter_id ? NULL : sound->group.emitter;
    sound->extra->kept = kept;
    sound->conditions_id = request->conditions_id;
    if (point && request->position)
        tocsin_emitter_set_position(&sounds->space->emitters, point->id, *request->position);
    if (kept.gain != last.gain)
        set_control(sounds, sound, TOCSIN_CHANGE_GAIN, kept.gain);
    if (kept.pitch != last.pitch)
        set_control(sounds, sound, TOCSIN_CHANGE_PITCH, kept.pitch);
    if (kept.properties_hash != last.properties_hash) {
        tocsin_sound_take_properties(sounds, sound, request->properties_id);
        tocsin_sounds_settle(sounds);
    }
}

tocsin_sound tocsin_kept_name(tocsin_sounds *sounds, const tocsin_sound_request *request, int64_t frame,
                              double offset_seconds, int64_t until_frame, bool *has_memory) {
    const tocsin_text *properties = tocsin_texts_at(&sounds->names->property_sets, request->properties_id);
    const tocsin_kept_loop kept = {.key = key_of(request),
                                   .properties_hash = properties->node.hash,
                                   .gain = request->gain,
                                   .pitch = request->pitch,
                                   .until_frame = until_frame,
                                   .is_named = true};
    tocsin_sound_state *sound = find(sounds, kept.key);
    *has_memory = true;
    if (sound) {
        const tocsin_sound handle = {sound->id};
        go_on(sounds, sound, request, kept);
        return handle;
    }
    sound = tocsin_sounds_make(sounds, request);
    if (sound && tocsin_sound_keep(sounds, sound, kept))
        return tocsin_sounds_play(sounds, sound, frame, offset_seconds);
    if (sound) {
        tocsin_sounds_withdraw(sounds, sound);
        tocsin_fail_memory(sounds->context);
    }
    *has_memory = false;
    return (tocsin_sound){0};
}

void tocsin_kept_tend(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_kept_loop *kept = &sound->extra->kept;
    if (kept->is_named || sounds->time->now < kept->until_frame) {
        kept->is_named = false;
        return;
    }
    tocsin_sound_unkeep(sounds, sound);
    tocsin_sound_stop_whole(sounds, sound, sounds->time->now, 0);
    tocsin_start_owed(sounds);
}
