#include "engine/api/watch.h"

#include "engine/api/engine.h"
#include "engine/api/lock.h"
#include "engine/sounds/sounds.h"
#include "engine/voices/controls.h"

void tocsin_set_watcher(tocsin_engine *engine, void (*update)(void *user), void (*leave)(void *user), void *user) {
    tocsin_lock(engine);
    engine->watch.update = update;
    engine->watch.leave = leave;
    engine->watch.user = user;
    tocsin_unlock(engine);
}

bool tocsin_has_watcher(const tocsin_engine *engine) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, engine->watch.update != NULL);
}

void tocsin_set_metered(tocsin_engine *engine, bool is_metered) {
    tocsin_lock(engine);
    TOCSIN_STORE(&engine->mixer->is_metered, is_metered);
    tocsin_sounds_set_metered(&engine->sounds, is_metered);
    tocsin_unlock(engine);
}

tocsin_render_times tocsin_get_render_times(const tocsin_engine *engine) {
    const tocsin_watch *watch = &engine->watch;
    return (tocsin_render_times){TOCSIN_LOAD(&watch->busy_ns), TOCSIN_LOAD(&watch->timed_frames),
                                 TOCSIN_LOAD(&watch->underruns)};
}

/* No device says when it runs dry, so an underrun is a render that takes longer than its sound lasts, or that ends
 * later after the last one than the device's buffers can cover. */
void tocsin_render_timed(tocsin_engine *engine, float *out, size_t frames) {
    if (!frames)
        return;
    tocsin_watch *watch = &engine->watch;
    const bool follows = watch->ended_count && watch->ended_count == TOCSIN_LOAD(&engine->mixer->render_count);
    const double block_frames = (double)TOCSIN_MAX(frames, TOCSIN_LOAD(&engine->mixer->render_frames));
    const double began = tocsin_wall_seconds();
    tocsin_mixer_render(engine->mixer, out, frames, TOCSIN_LOAD(&engine->channels));
    const double ended = tocsin_wall_seconds(), rate_hz = engine->desc.rate_hz;
    const double covered_frames = block_frames + TOCSIN_MAX(block_frames, TOCSIN_LOAD(&engine->latency_frames));
    if ((ended - began) * rate_hz > block_frames ||
        (follows && (ended - watch->ended_seconds) * rate_hz > covered_frames))
        TOCSIN_ADD(&watch->underruns, 1);
    watch->ended_seconds = ended;
    watch->ended_count = TOCSIN_LOAD(&engine->mixer->render_count);
    TOCSIN_ADD(&watch->busy_ns, (uint64_t)((ended - began) * 1e9));
    TOCSIN_ADD(&watch->timed_frames, frames);
}

const char *tocsin_event_properties(const tocsin_engine *engine, size_t index) {
    return tocsin_events_note_of(&engine->events, engine->events.delivered.items[index].group);
}

float tocsin_take_bus_peak(tocsin_engine *engine, size_t index) {
    return tocsin_mix_take_peak(&engine->mix, index);
}

static tocsin_voice_info info_of(const tocsin_engine *engine, const tocsin_voice_state *voice) {
    const tocsin_pick *pick = tocsin_pick_of(voice);
    const tocsin_properties *properties = voice->properties;
    const tocsin_choice *choice = tocsin_pick_file(pick)->choice;
    const char *file = choice ? choice->file->path : "";
    const float gain = voice->gain * voice->path.gain * tocsin_voices_fader(&engine->voices, voice);
    return (tocsin_voice_info){
        /* The group of a file that is played by itself belongs to the engine, which the bank may outlive. */
        .group = choice && choice->node ? pick->instance->plan->group->name : file,
        .file = file,
        .bus = voice->bus->written ? voice->bus->written->name : "",
        .position = tocsin_sound_position(properties, voice->emitter),
        .gain = TOCSIN_CLAMP(gain, properties->min_gain, properties->max_gain),
        .priority = properties->priority,
        .is_virtual = voice->is_virtual,
        .is_located = tocsin_is_located(properties, voice->emitter),
        .is_relative = properties->source_relative == TOCSIN_SWITCH_YES,
    };
}

size_t tocsin_list_voices(const tocsin_engine *engine, tocsin_voice_info *infos, size_t capacity) {
    const tocsin_voice_array *const lists[] = {&engine->voices.mixed, &engine->voices.virtuals};
    size_t count = 0;
    for (size_t list = 0; list < TOCSIN_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count && count < capacity; i++) {
            const tocsin_voice_state *voice = lists[list]->items[i];
            if (!voice->is_frozen && !voice->is_replaced && (voice->has_begun || voice->is_virtual))
                infos[count++] = info_of(engine, voice);
        }
    }
    return count;
}

tocsin_listener_info tocsin_get_listener_info(const tocsin_engine *engine, uint32_t index) {
    const tocsin_listener_state *listener = &engine->space.listeners.items[index];
    return (tocsin_listener_info){listener->exists, listener->given, listener->right, listener->back};
}

size_t tocsin_list_emitters(const tocsin_engine *engine, tocsin_vec3 *positions, size_t capacity) {
    return tocsin_emitters_list(&engine->space.emitters, positions, capacity);
}
