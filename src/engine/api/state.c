/* The calls of tocsin/state.h. */
#include "tocsin/state.h"

#include "engine/api/clock.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "engine/common/saved.h"
#include "engine/mix/saved.h"
#include "engine/music/saved.h"
#include "engine/names/saved.h"
#include "engine/sounds/saved.h"
#include "engine/space/saved.h"

/* The order of a state. Each module comes after those that it refers to. */
static void transfer(tocsin_engine *engine, tocsin_sounds_pass *pass) {
    tocsin_archive *archive = pass->archive;
    tocsin_cadence_transfer(archive, &engine->time.cadence);
    tocsin_events_transfer(archive, &engine->events);
    tocsin_names_transfer(archive, &engine->names);
    tocsin_spellings_transfer(archive, engine);
    tocsin_space_transfer(archive, &engine->space);
    tocsin_mix_transfer(archive, &engine->mix);
    tocsin_sounds_transfer(pass);
    tocsin_music_transfer(archive, &engine->music);
}

static tocsin_sounds_pass pass_of(tocsin_engine *engine, tocsin_archive *archive,
                                  const tocsin_voices_capture *capture) {
    return (tocsin_sounds_pass){.archive = archive,
                                .sounds = &engine->sounds,
                                .voices = {.archive = archive, .voices = &engine->voices, .capture = capture}};
}

/* Brings the game's side and the mixer's to one frame. False if there is no memory. */
static bool capture_present(tocsin_engine *engine, tocsin_voices_capture *capture) {
    for (;;) {
        TOCSIN_NOTE(engine, save_state, NULL, NULL);
        if (!tocsin_capture_take(&engine->voices, capture))
            return false;
        const int64_t frame = capture->taken->frame;
        if (frame == engine->time.now)
            return true;
        /* An exact engine may see only those frames at which the mixer rests. */
        if (engine->outbox.exactness) {
            if (!engine->journal.recorder)
                tocsin_catch_up(engine);
            continue;
        }
        tocsin_advance_to(engine, frame);
        return true;
    }
}

static tocsin_result save(tocsin_engine *engine) {
    tocsin_voices_capture capture = {0};
    if (!capture_present(engine, &capture)) {
        tocsin_capture_free(engine->context, &capture);
        return tocsin_fail_memory(engine->context);
    }
    tocsin_archive archive;
    tocsin_archive_begin_writing(&archive, engine->context, &engine->time, engine->voices.serial, &engine->saved_state);
    tocsin_sounds_pass pass = pass_of(engine, &archive, &capture);
    transfer(engine, &pass);
    const tocsin_result result = tocsin_archive_finish_writing(&archive);
    tocsin_sounds_end_pass(&pass);
    tocsin_archive_free(&archive);
    tocsin_capture_free(engine->context, &capture);
    return result;
}

tocsin_result tocsin_save_state(tocsin_engine *engine, const void **data, size_t *bytes) {
    tocsin_lock(engine);
    const tocsin_result result = save(engine);
    *data = result == TOCSIN_OK ? engine->saved_state.items : NULL;
    *bytes = result == TOCSIN_OK ? engine->saved_state.count : 0;
    return tocsin_unlock_with(engine, result);
}

static tocsin_result restore(tocsin_engine *engine, tocsin_sounds_pass *pass, const void *data, size_t bytes) {
    tocsin_archive *archive = pass->archive;
    tocsin_result result =
        tocsin_archive_begin_checking(archive, engine->context, &engine->time, engine->voices.serial, data, bytes);
    if (result != TOCSIN_OK)
        return result;
    transfer(engine, pass);
    if ((result = tocsin_archive_finish_checking(archive)) != TOCSIN_OK)
        return result;
    /* Or the next update would count the time since the last, such as a level's loading, against what is restored. */
    if (engine->desc.threads && !tocsin_is_suspended(engine))
        tocsin_follow_wall_clock(engine);
    TOCSIN_NOTE(engine, restore_state, data, tocsin_archive_bytes(archive));
    tocsin_observe(engine);
    if (!tocsin_sounds_prepare_restore(pass))
        return tocsin_fail_memory(engine->context);
    tocsin_archive_begin_applying(archive, &engine->time);
    tocsin_sounds_clear(pass);
    transfer(engine, pass);
    /* With no loader, the next update would decide what plays before it had read the files. */
    if (!engine->desc.threads)
        tocsin_assets_update(&engine->assets);
    if (archive->lacks_memory)
        return tocsin_fail(engine->context, TOCSIN_ERROR_MEMORY, TOCSIN_NOWHERE,
                           "out of memory: the state is restored, but some of it is left out");
    return TOCSIN_OK;
}

tocsin_result tocsin_restore_state(tocsin_engine *engine, const void *data, size_t bytes) {
    tocsin_lock(engine);
    tocsin_take_added(engine);
    tocsin_archive archive;
    tocsin_sounds_pass pass = pass_of(engine, &archive, NULL);
    const tocsin_result result = restore(engine, &pass, data, bytes);
    tocsin_sounds_end_pass(&pass);
    tocsin_archive_free(&archive);
    return tocsin_unlock_with(engine, result);
}
