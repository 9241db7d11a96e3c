/* An engine's life, its update and its clock. */
#include "engine/control.h"
#include "engine/load.h"
#include "engine/play.h"

#include "tocsin/load.h"

/* How long renders must have been missing before the wall clock takes over, besides twice their own length. */
#define RENDER_PATIENCE_SECONDS 0.1

tocsin_engine_desc tocsin_engine_defaults(void) {
    return (tocsin_engine_desc){
        .rate_hz = 48000, .voices = 256, .streams = 64, .cache_bytes = (size_t)256 << 20, .seed = 1, .threads = true};
}

static tocsin_result check_desc(const tocsin_engine_desc *desc, tocsin_kernels *kernels) {
    const char *fault = NULL;
    if (desc->rate_hz < 8000 || desc->rate_hz > 192000)
        fault = "the rate must be from 8000 to 192000 Hz";
    else if ((unsigned)desc->output > TOCSIN_OUTPUT_HEADPHONES)
        fault = "there is no such output";
    else if (!desc->voices)
        fault = "an engine needs at least 1 voice";
    if (fault)
        return tocsin_fail(&desc->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "%s", fault);
    if (!tocsin_kernels_pick(desc->kernels, kernels))
        return tocsin_fail(&desc->context, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_NOWHERE,
                           "this CPU or build has no \"%s\" kernels", desc->kernels);
    return TOCSIN_OK;
}

static tocsin_result start(tocsin_engine *engine, const tocsin_kernels *kernels) {
    tocsin_link *const lists[] = {&engine->sounds,           &engine->ended_sounds,    &engine->tended_sounds,
                                  &engine->unsettled_sounds, &engine->queues,          &engine->wide_changes,
                                  &engine->tracks.fresh,     &engine->tracks.captioned};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++)
        tocsin_list_init(lists[i]);
    engine->context = tocsin_context_watch(&engine->watched, &engine->desc.context);
    tocsin_loading_init(&engine->loading, engine->context, engine->desc.threads);
    engine->desc.kernels = kernels->name;
    engine->random.state = engine->desc.seed;
    engine->update_serial = 1;
    engine->time.rate_hz = engine->desc.rate_hz;
    tocsin_cadence_init(&engine->time.cadence, engine->desc.rate_hz);
    engine->shake_scale = 1;
    engine->rendered_seconds = tocsin_wall_seconds();
    tocsin_set_listener(engine, 0, NULL);
    const bool has_mixer = tocsin_outbox_init(&engine->outbox, engine->context, engine->desc.rate_hz, kernels);
    engine->mixer = engine->outbox.mixer;
    tocsin_mix_init(&engine->mix, engine->context, &engine->time, &engine->outbox);
    if (!tocsin_assets_start(&engine->assets, &engine->desc))
        return tocsin_fail(engine->context, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_NOWHERE,
                           "the loader's thread would not start: set `threads` to false");
    if (!has_mixer)
        return tocsin_fail_memory(engine->context);
    tocsin_bank *bank = NULL;
    tocsin_result result = tocsin_bank_load(engine->context, NULL, NULL, &bank);
    if (result == TOCSIN_OK)
        result = tocsin_set_bank(engine, bank);
    tocsin_bank_release(bank);
    TOCSIN_STORE(&engine->channels, tocsin_output_speakers(engine->desc.output));
    return result == TOCSIN_OK ? tocsin_set_output(engine, engine->desc.output, NULL) : result;
}

tocsin_result tocsin_create(const tocsin_engine_desc *desc, tocsin_engine **engine) {
    tocsin_engine_desc given = desc ? *desc : tocsin_engine_defaults();
    given.context = tocsin_context_copy(&given.context);
    *engine = NULL;
    tocsin_kernels kernels;
    tocsin_result result = check_desc(&given, &kernels);
    if (result != TOCSIN_OK)
        return result;
    tocsin_engine *made = tocsin_allocate(&given.context, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(&given.context);
    made->desc = given;
    result = start(made, &kernels);
    if (result == TOCSIN_OK)
        *engine = made;
    else
        tocsin_destroy(made);
    return result;
}

void tocsin_destroy(tocsin_engine *engine) {
    if (!engine)
        return;
    if (engine->watch.leave)
        engine->watch.leave(engine->watch.user);
    const tocsin_context context = engine->desc.context;
    if (engine->journal.recorder)
        engine->journal.close(engine->journal.recorder);
    while (engine->changes.first)
        tocsin_change_free(engine, TOCSIN_HEAP_FIRST(tocsin_change, by_frame, &engine->changes));
    tocsin_sounds_free(engine);
    tocsin_tracks_free(engine);
    tocsin_assets_stop(&engine->assets);
    tocsin_emitters_free(engine);
    tocsin_scopes_free(engine);
    tocsin_events_free(engine);
    if (engine->binding)
        tocsin_binding_release(engine, engine->binding);
    tocsin_loading_destroy(&engine->loading);
    tocsin_outbox_destroy(&engine->outbox);
    tocsin_mix_free(&engine->mix);
    TOCSIN_ARRAY_FREE(&context, engine->tremors);
    tocsin_free(&context, engine);
}

const tocsin_engine_desc *tocsin_get_desc(const tocsin_engine *engine) {
    return &engine->desc;
}

uint32_t tocsin_get_channels(const tocsin_engine *engine) {
    return TOCSIN_LOAD(&engine->channels);
}

static void follow_wall_clock(tocsin_engine *engine) {
    const double seconds = tocsin_wall_seconds(), rate_hz = engine->desc.rate_hz;
    const uint32_t render_count = TOCSIN_LOAD(&engine->mixer->render_count);
    if (render_count != engine->render_count) {
        engine->render_count = render_count;
        engine->rendered_seconds = seconds;
        TOCSIN_STORE(&engine->wall_clock, false);
        return;
    }
    const double patience = RENDER_PATIENCE_SECONDS + 2.0 * TOCSIN_LOAD(&engine->mixer->render_frames) / rate_hz;
    if (!TOCSIN_LOAD(&engine->wall_clock) && seconds - engine->rendered_seconds < patience)
        return;
    TOCSIN_STORE(&engine->wall_clock, true);
    const int64_t frames = (int64_t)((seconds - engine->rendered_seconds) * rate_hz);
    engine->rendered_seconds += (double)frames / rate_hz;
    if (TOCSIN_LOAD(&engine->mixer->is_metered))
        tocsin_render_unheard(engine, frames);
    else
        tocsin_mixer_skip(engine->mixer, frames);
}

void tocsin_update(tocsin_engine *engine) {
    if (engine->watch.update)
        engine->watch.update(engine->watch.user);
    if (engine->desc.threads)
        follow_wall_clock(engine);
    tocsin_load_update(engine);
    /* Read first, so that all news up to it is in. */
    const int64_t heard_frame = tocsin_get_clock(engine).heard_frame;
    if (engine->journal.recorder)
        engine->journal.update(engine->journal.recorder);
    tocsin_observe(engine);
    /* An exact engine must sound the same when it is replayed, so the wall clock has no say in it. */
    const bool has_device = engine->desc.threads && !engine->outbox.exactness && TOCSIN_LOAD(&engine->latency_frames);
    tocsin_cadence_update(&engine->time.cadence, engine->time.now, has_device ? tocsin_wall_seconds() : -1);
    tocsin_queues_advance(engine);
    tocsin_sounds_tend(engine);
    tocsin_parameters_update(engine);
    tocsin_mix_update(&engine->mix);
    tocsin_tracks_rank(engine);
    tocsin_sounds_settle(engine);
    tocsin_ducks_update(engine);
    tocsin_captions_update(engine);
    tocsin_assets_update(&engine->assets);
    tocsin_dispatch(engine);
    tocsin_events_deliver(engine, heard_frame);
    tocsin_sounds_expire(engine, heard_frame);
    if (TOCSIN_LOAD(&engine->watched.refused) && TOCSIN_EXCHANGE(&engine->watched.refused, false))
        tocsin_report(engine->context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                      "out of memory: a sound, a change or an event may be late or missing");
    engine->update_serial++;
}

TOCSIN_NONBLOCKING void tocsin_render(tocsin_engine *engine, float *out, size_t frames) {
    if (TOCSIN_LOAD(&engine->mixer->is_metered))
        tocsin_render_timed(engine, out, frames);
    else
        tocsin_mixer_render(engine->mixer, out, frames, tocsin_get_channels(engine));
}

void tocsin_set_latency(tocsin_engine *engine, uint32_t latency_frames) {
    TOCSIN_STORE(&engine->latency_frames, latency_frames);
}

tocsin_clock tocsin_get_clock(const tocsin_engine *engine) {
    const int64_t rendered_frame = TOCSIN_LOAD(&engine->mixer->rendered_frame);
    const int64_t heard_frame = rendered_frame - TOCSIN_LOAD(&engine->latency_frames);
    return (tocsin_clock){TOCSIN_MAX(heard_frame, 0), rendered_frame, TOCSIN_LOAD(&engine->mixer->mixed_frame),
                          tocsin_limiter_lookahead_frames(engine->desc.rate_hz), TOCSIN_LOAD(&engine->wall_clock)};
}

static bool is_endless(const tocsin_engine *engine, const tocsin_sound_state *sound) {
    TOCSIN_EACH (const tocsin_part, part, of_sound, &sound->parts)
        if (part->goes_on && part->properties->looping && part->stop_frame == TOCSIN_NEVER)
            return true;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &sound->tracks) {
        if (!tocsin_track_is_active(engine, track) || track->stop_frame != TOCSIN_NEVER)
            continue;
        const bool runs_on =
            sound->pushed ? TOCSIN_LOAD(&sound->pushed->ring->final_frame) == TOCSIN_NEVER : track->properties->looping;
        const bool is_held = (track->silenced & TOCSIN_PAUSED) && !engine->changes.first;
        if (is_held || (runs_on && track->stop_seconds > (double)TOCSIN_LAST_FRAME))
            return true;
    }
    return false;
}

tocsin_stats tocsin_get_stats(const tocsin_engine *engine) {
    tocsin_stats stats = {.kernels = engine->desc.kernels, .has_tail = TOCSIN_LOAD(&engine->mixer->has_tail)};
    TOCSIN_EACH (const tocsin_sound_state, sound, of_engine, &engine->sounds) {
        stats.sounds++;
        stats.endless_sounds += is_endless(engine, sound);
    }
    TOCSIN_EACH (const tocsin_sound_state, sound, of_engine, &engine->ended_sounds)
        stats.sounds++;
    for (size_t i = 0; i < engine->tracks.mixed.count; i++) {
        const tocsin_track *track = engine->tracks.mixed.items[i];
        stats.real_voices += !track->is_fresh && tocsin_track_is_counted(engine, track);
    }
    stats.virtual_voices = (uint32_t)engine->tracks.virtuals.count;
    tocsin_assets_count(&engine->assets, &stats);
    return stats;
}
