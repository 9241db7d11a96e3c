/* An engine's life, and the order of its update. */
#include "engine/api/engine.h"

#include "base/sized.h"
#include "engine/api/clock.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "engine/sounds/captions.h"
#include "engine/sounds/reports.h"
#include "engine/sounds/sounds.h"
#include "engine/voices/budget.h"
#include "engine/voices/dispatch.h"
#include "engine/voices/indirect.h"

enum {
    /* How many of the bank's names each update compares with one that it lacks. */
    HINT_NAMES_IN_UPDATE = 1024
};

tocsin_engine_desc tocsin_engine_defaults(void) {
    return (tocsin_engine_desc){.struct_bytes = sizeof(tocsin_engine_desc),
                                .rate_hz = 48000,
                                .voices = 256,
                                .streams = 64,
                                .cache_bytes = (size_t)256 << 20,
                                .seed = 1,
                                .threads = true};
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

/* None of this can fail, so tocsin_destroy finds every module in order. */
static void init_modules(tocsin_engine *engine) {
    const tocsin_engine_desc *desc = &engine->desc;
    const tocsin_context *context = engine->context = tocsin_context_watch(&engine->watched, &desc->context);
    engine->time.rate_hz = desc->rate_hz;
    tocsin_cadence_init(&engine->time.cadence, desc->rate_hz);
    tocsin_events_init(&engine->events, context);
    tocsin_loading_init(&engine->loading, context, desc->threads);
    tocsin_holds_init(&engine->holds, &engine->assets);
    tocsin_names_init(&engine->names, context);
    tocsin_space_init(&engine->space, context);
    tocsin_mix_init(&engine->mix, context, &engine->time, &engine->outbox);
    engine->mix.effect_loader.has_threads = desc->threads;
    tocsin_voices_init(&engine->voices, &(tocsin_voices_desc){context, &engine->time, &engine->outbox, &engine->assets,
                                                              &engine->space, &engine->mix, desc->voices});
    tocsin_sounds_init(&engine->sounds, &(tocsin_sounds_desc){&engine->events, &engine->names, &engine->space,
                                                              &engine->voices, desc->seed, desc->threads});
    tocsin_music_init(&engine->music, &engine->sounds);
}

static tocsin_result start(tocsin_engine *engine, const tocsin_kernels *kernels) {
    init_modules(engine);
    engine->desc.kernels = kernels->name;
    engine->rendered_seconds = tocsin_wall_seconds();
    const bool has_mixer = tocsin_outbox_init(&engine->outbox, engine->context, engine->desc.rate_hz, kernels);
    engine->mixer = engine->outbox.mixer;
    if (!tocsin_assets_start(&engine->assets, &engine->desc))
        return tocsin_fail(engine->context, TOCSIN_ERROR_UNSUPPORTED, TOCSIN_NOWHERE,
                           "the loader's thread would not start: set `threads` to false");
    if (!has_mixer)
        return tocsin_fail_memory(engine->context);
    tocsin_bank *bank = NULL;
    tocsin_result result =
        tocsin_bank_create(engine->context, engine->desc.effect_types, (size_t)engine->desc.effect_type_count, &bank);
    if (result == TOCSIN_OK)
        result = tocsin_set_bank(engine, bank);
    tocsin_bank_release(bank);
    TOCSIN_STORE(&engine->channels, tocsin_output_speakers(engine->desc.output));
    return result == TOCSIN_OK ? tocsin_set_output(engine, engine->desc.output, NULL) : result;
}

tocsin_result tocsin_create(const tocsin_engine_desc *desc, tocsin_engine **engine) {
    tocsin_engine_desc given;
    *engine = NULL;
    /* An initialiser that left the size out may still say where to report. Any other wrong size may be of garbage. */
    if (TOCSIN_READ_DESC(desc && !desc->struct_bytes ? &desc->context : NULL, desc, &given, tocsin_engine_defaults))
        return TOCSIN_ERROR_ARGUMENT;
    given.context = tocsin_context_copy(&given.context);
    tocsin_kernels kernels = {0};
    tocsin_result result = check_desc(&given, &kernels);
    if (result != TOCSIN_OK)
        return result;
    tocsin_engine *made = tocsin_allocate_aligned(&given.context, 1, sizeof *made);
    if (!made)
        return tocsin_fail_memory(&given.context);
    made->desc = given;
    tocsin_biased_lock_init(&made->lock);
    tocsin_lock(made);
    result = tocsin_unlock_with(made, start(made, &kernels));
    if (result == TOCSIN_OK)
        *engine = made;
    else
        tocsin_destroy(made);
    return result;
}

void tocsin_destroy(tocsin_engine *engine) {
    if (!engine)
        return;
    tocsin_lock(engine);
    if (engine->watch.leave)
        engine->watch.leave(engine->watch.user);
    if (engine->journal.recorder)
        engine->journal.close(engine->journal.recorder);
    /* A short run still gets its hints. */
    while (engine->names.unknown.first)
        tocsin_unknown_update(engine->context, &engine->names.unknown, engine->bank, SIZE_MAX);
    tocsin_music_free(&engine->music);
    tocsin_sounds_free(&engine->sounds);
    tocsin_voices_free(&engine->voices);
    tocsin_space_free(&engine->space);
    tocsin_names_free(&engine->names);
    tocsin_spellings_free(engine);
    TOCSIN_ARRAY_FREE(engine->context, engine->ray_source.given);
    TOCSIN_ARRAY_FREE(engine->context, engine->saved_state);
    tocsin_events_free(&engine->events);
    tocsin_holds_free(&engine->holds);
    tocsin_additions_clear(&engine->additions);
    tocsin_assets_stop(&engine->assets);
    tocsin_loading_release_bank(&engine->loading, engine->bank);
    tocsin_loading_destroy(&engine->loading);
    tocsin_mix_stop(&engine->mix);
    tocsin_outbox_destroy(&engine->outbox);
    tocsin_mix_free(&engine->mix);
    tocsin_unlock(engine);
    tocsin_biased_lock_destroy(&engine->lock);
    const tocsin_context context = engine->desc.context;
    tocsin_free_aligned(&context, engine);
}

const tocsin_engine_desc *tocsin_get_desc(const tocsin_engine *engine) {
    return &engine->desc;
}

void tocsin_lock_engine(const tocsin_engine *engine) {
    tocsin_lock(engine);
}

tocsin_result tocsin_unlock_engine(const tocsin_engine *engine) {
    if (tocsin_is_locked(engine))
        return tocsin_unlock_with(engine, TOCSIN_OK);
    tocsin_lock(engine);
    return tocsin_unlock_with(
        engine, tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                            "tocsin_unlock_engine was called by a thread that had not locked the engine"));
}

/* Returns the frame that is heard, which is read first, so that all reports up to it are in. */
static int64_t begin_update(tocsin_engine *engine) {
    if (engine->watch.update)
        engine->watch.update(engine->watch.user);
    if (engine->desc.threads && !tocsin_is_suspended(engine))
        tocsin_follow_wall_clock(engine);
    tocsin_load_update(engine);
    const int64_t heard_frame = tocsin_get_clock(engine).heard_frame;
    if (engine->journal.recorder)
        engine->journal.update(engine->journal.recorder);
    tocsin_observe_time(engine);
    tocsin_space_begin_update(&engine->space, &engine->time);
    /* An exact engine must sound the same when it is replayed, so the wall clock has no say in it. */
    const bool has_device = engine->desc.threads && !engine->outbox.exactness && TOCSIN_LOAD(&engine->latency_frames);
    tocsin_cadence_update(&engine->time.cadence, engine->time.now, has_device ? tocsin_wall_seconds() : -1);
    return heard_frame;
}

/* Only the mixer can end a voice that it has been sent, so in a suspension those that the game starts and stops would
 * pile up. An exact engine sends them even so, since its replay has no suspension. */
static bool holds_starts(const tocsin_engine *engine) {
    return tocsin_gate_is_shut(&engine->gate, engine->mixer) && !engine->outbox.exactness;
}

void tocsin_update(tocsin_engine *engine) {
    tocsin_lock(engine);
    const int64_t heard_frame = begin_update(engine);

    /* What plays. */
    tocsin_music_update(&engine->music);
    tocsin_sounds_update(&engine->sounds);

    /* How it is heard. */
    tocsin_mix_update(&engine->mix);
    tocsin_budget_update(&engine->voices);
    if (engine->voices.rays.is_used || engine->space.emitters.has_obstructions)
        tocsin_obstruction_update(&engine->voices);
    engine->ray_source.given.count = engine->ray_source.next_given = 0;
    tocsin_sounds_take_verdicts(&engine->sounds);
    tocsin_budget_duck(&engine->voices);
    if (engine->space.rooms.level || engine->mix.reverbs.is_used)
        tocsin_indirect_update(&engine->voices);
    tocsin_captions_update(&engine->sounds);

    /* To the loader and the mixer. */
    tocsin_assets_update(&engine->assets);
    tocsin_dispatch(&engine->voices, holds_starts(engine));
    tocsin_space_end_update(&engine->space);
    engine->has_reported_vector = false;

    /* To the game. */
    tocsin_events_deliver(&engine->events, heard_frame);
    tocsin_sounds_expire(&engine->sounds, heard_frame);
    tocsin_unknown_update(engine->context, &engine->names.unknown, engine->bank, HINT_NAMES_IN_UPDATE);
    if (TOCSIN_LOAD(&engine->watched.refused) && TOCSIN_EXCHANGE(&engine->watched.refused, false))
        tocsin_report(engine->context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                      "out of memory: a sound, a change or an event may be late or missing");
    if (TOCSIN_HAS_ASSERTS) {
        tocsin_voices_check(&engine->voices);
        tocsin_sounds_check(&engine->sounds);
    }
    tocsin_unlock(engine);
}

TOCSIN_NONBLOCKING void tocsin_render(tocsin_engine *engine, float *out, size_t frames) {
    if (!tocsin_gate_is_open(&engine->gate)) {
        /* The gap until the next timed render is no underrun. */
        engine->watch.ended_count = 0;
        tocsin_gate_render(&engine->gate, engine->mixer, out, frames, TOCSIN_LOAD(&engine->channels));
    } else if (TOCSIN_LOAD(&engine->mixer->is_metered)) {
        tocsin_render_timed(engine, out, frames);
    } else {
        tocsin_mixer_render(engine->mixer, out, frames, TOCSIN_LOAD(&engine->channels));
    }
}

tocsin_stats tocsin_get_stats(const tocsin_engine *engine) {
    tocsin_lock(engine);
    tocsin_stats stats = {.real_voices = tocsin_budget_count_real(&engine->voices),
                          .virtual_voices = (uint32_t)engine->voices.virtuals.count,
                          .has_tail = TOCSIN_LOAD(&engine->mixer->has_tail),
                          .kernels = engine->desc.kernels};
    tocsin_sounds_count(&engine->sounds, &stats);
    if (tocsin_is_suspended(engine))
        stats.endless_sounds = stats.sounds;
    tocsin_assets_count(&engine->assets, &stats);
    stats.loading += tocsin_inserts_count_loading(&engine->mix);
    tocsin_unlock(engine);
    return stats;
}
