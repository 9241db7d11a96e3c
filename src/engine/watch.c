#include "engine/watch.h"

#include "engine/control.h"

/* After a longer stall the rest is skipped, so that mixing never makes a slow game slower still. */
#define MOST_UNHEARD_SECONDS 0.1

enum {
    UNHEARD_BLOCK_SAMPLES = 2048
};

void tocsin_set_watcher(tocsin_engine *engine, void (*update)(void *user), void (*leave)(void *user), void *user) {
    engine->watch.update = update;
    engine->watch.leave = leave;
    engine->watch.user = user;
}

bool tocsin_has_watcher(const tocsin_engine *engine) {
    return engine->watch.update != NULL;
}

tocsin_render_times tocsin_get_render_times(const tocsin_engine *engine) {
    const tocsin_watch *watch = &engine->watch;
    return (tocsin_render_times){TOCSIN_LOAD(&watch->busy_ns), TOCSIN_LOAD(&watch->timed_frames),
                                 TOCSIN_LOAD(&watch->underruns)};
}

void tocsin_set_metered(tocsin_engine *engine, bool is_metered) {
    TOCSIN_STORE(&engine->mixer->is_metered, is_metered);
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
    tocsin_mixer_render(engine->mixer, out, frames, tocsin_get_channels(engine));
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

void tocsin_render_unheard(tocsin_engine *engine, int64_t frames) {
    const int64_t mixed_frames = TOCSIN_MIN(frames, tocsin_to_frames(engine, MOST_UNHEARD_SECONDS));
    tocsin_mixer_skip(engine->mixer, frames - mixed_frames);
    float samples[UNHEARD_BLOCK_SAMPLES];
    const uint32_t channels = tocsin_get_channels(engine);
    const int64_t block_frames = UNHEARD_BLOCK_SAMPLES / channels;
    for (int64_t left = mixed_frames; left > 0; left -= block_frames) {
        tocsin_mixer_render(engine->mixer, samples, (size_t)TOCSIN_MIN(left, block_frames), channels);
        /* Or the next update would take this render for a device's. */
        engine->render_count++;
    }
}

const char *tocsin_event_properties(const tocsin_engine *engine, size_t index) {
    const tocsin_call_properties *call = engine->events.held.items[index].call;
    return call ? call->text : "";
}

float tocsin_take_bus_peak(tocsin_engine *engine, size_t index) {
    return tocsin_mix_take_peak(&engine->mix, index);
}

static tocsin_voice_info info_of(const tocsin_engine *engine, const tocsin_track *track) {
    const tocsin_properties *properties = track->properties;
    const char *file = track->choice && track->choice->file ? track->choice->file->path : "";
    const float gain = track->gain * track->bearing.gain * tocsin_track_fader(engine, track);
    return (tocsin_voice_info){
        /* The group of a file that is played by itself belongs to the binding, which the bank may outlive. */
        .group = track->choice && track->choice->node ? track->part->group->name : file,
        .file = file,
        .bus = track->bus->written ? track->bus->written->name : "",
        .position = track->emitter ? track->emitter->position : (tocsin_vec3){0},
        .gain = TOCSIN_CLAMP(gain, properties->min_gain, properties->max_gain),
        .priority = properties->priority,
        .is_virtual = track->is_virtual,
        .is_located = tocsin_is_located(properties, track->emitter),
        .is_relative = properties->source_relative == TOCSIN_SWITCH_YES,
    };
}

size_t tocsin_list_voices(const tocsin_engine *engine, tocsin_voice_info *infos, size_t capacity) {
    const tocsin_track_array *const lists[] = {&engine->tracks.mixed, &engine->tracks.virtuals};
    size_t count = 0;
    for (size_t list = 0; list < TOCSIN_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count && count < capacity; i++) {
            const tocsin_track *track = lists[list]->items[i];
            if (track->sound->binding == engine->binding && !track->is_cancelled && !track->is_retired &&
                (track->is_started || track->is_virtual))
                infos[count++] = info_of(engine, track);
        }
    }
    return count;
}

tocsin_listener_info tocsin_get_listener_info(const tocsin_engine *engine, uint32_t index) {
    const tocsin_ear *ear = &engine->ears[index];
    return (tocsin_listener_info){ear->exists, ear->listener, ear->right, ear->back};
}

size_t tocsin_list_emitters(const tocsin_engine *engine, tocsin_vec3 *positions, size_t capacity) {
    size_t count = 0;
    for (size_t chunk = 0; chunk < engine->emitters.chunks.count && count < capacity; chunk++) {
        const tocsin_emitter_state *emitters = (const void *)engine->emitters.chunks.items[chunk];
        for (size_t i = 0; i < TOCSIN_POOL_CHUNK_ITEMS && count < capacity; i++)
            if (emitters[i].id >> 32 & 1)
                positions[count++] = emitters[i].position;
    }
    return count;
}
