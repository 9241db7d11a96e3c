/* Loading, unloading, and swapping the bank. */
#include "engine/api/load.h"

#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/sounds/sounds.h"
#include "formats/xml/fragment.h"
#include "tocsin/load.h"

#include <string.h>

/* ---- The bank ---- */

static tocsin_result swap_to(tocsin_engine *engine, tocsin_bank *bank) {
    tocsin_observe(engine);
    tocsin_rooms_storage storage;
    if (!tocsin_loading_admit(&engine->loading, bank) ||
        !tocsin_rooms_prepare(engine->context, &engine->space.rooms, bank, &storage))
        return tocsin_fail_memory(engine->context);
    const tocsin_result result = tocsin_mix_bind(&engine->mix, bank);
    if (result != TOCSIN_OK) {
        tocsin_rooms_storage_free(engine->context, &storage);
        return result;
    }
    tocsin_space_set_bank(&engine->space, bank, &storage, engine->time.now);
    tocsin_bank *old = engine->bank;
    engine->bank = tocsin_bank_retain(bank);
    engine->swap_count++;
    tocsin_additions_clear(&engine->additions);
    tocsin_sounds_set_bank(&engine->sounds, bank);
    tocsin_unknown_reset(engine->context, &engine->names.unknown);
    tocsin_assets_set_bank(&engine->assets, bank);
    tocsin_holds_note_change(&engine->holds, NULL);
    tocsin_loading_release_bank(&engine->loading, old);
    return TOCSIN_OK;
}

/* To a bank with the sources of that one, and the engine's own added sounds. */
static tocsin_result swap(tocsin_engine *engine, tocsin_bank *bank) {
    tocsin_bank *own = tocsin_additions_link(engine->context, &engine->additions, engine->bank, bank);
    const tocsin_result result = own ? swap_to(engine, own) : tocsin_fail_memory(engine->context);
    tocsin_loading_release_bank(&engine->loading, own);
    return result;
}

void tocsin_link_added(tocsin_engine *engine) {
    swap(engine, engine->bank);
}

static tocsin_bank *current_bank(const tocsin_engine *engine) {
    /* To the game they are in the bank already, so this changes nothing that it could tell. */
    tocsin_take_added((tocsin_engine *)engine);
    return engine->bank;
}

tocsin_bank *tocsin_get_bank(const tocsin_engine *engine) {
    tocsin_lock(engine);
    tocsin_bank *bank = current_bank(engine);
    tocsin_unlock(engine);
    return bank;
}

tocsin_bank *tocsin_borrow_bank(const tocsin_engine *engine) {
    tocsin_lock(engine);
    tocsin_bank *bank = tocsin_bank_retain(current_bank(engine));
    tocsin_unlock(engine);
    return bank;
}

void tocsin_return_bank(const tocsin_engine *engine, tocsin_bank *bank) {
    tocsin_lock(engine);
    tocsin_loading_release_bank((tocsin_loading *)&engine->loading, bank);
    tocsin_unlock(engine);
}

static tocsin_result set_bank(tocsin_engine *engine, tocsin_bank *bank) {
    if (!bank)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "there is no bank to set");
    if (engine->journal.recorder)
        engine->journal.swap(engine->journal.recorder, engine->bank, bank);
    return swap(engine, bank);
}

tocsin_result tocsin_set_bank(tocsin_engine *engine, tocsin_bank *bank) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_bank(engine, bank));
}

/* ---- Loads on the caller's thread ---- */

/* Runs a job without the lock, so that other threads go on. NULL with no memory. */
static tocsin_bank_job *run_unlocked(const tocsin_engine *engine, const tocsin_source_desc *source,
                                     void (*run)(tocsin_bank_job *)) {
    tocsin_bank_job *job = tocsin_bank_job_create(engine->context, source);
    if (!job)
        return NULL;
    tocsin_bank *base = tocsin_borrow_bank(engine);
    tocsin_bank_job_set_base(job, base);
    tocsin_bank_release(base);
    run(job);
    return job;
}

/* Under the lock: reports what a job found, swaps its bank in, and frees it. */
static tocsin_result take_job(tocsin_engine *engine, tocsin_bank_job *job,
                              tocsin_result (*set)(tocsin_engine *, tocsin_bank *)) {
    if (!job)
        return tocsin_fail_memory(engine->context);
    if (job->bank && job->base != current_bank(engine))
        tocsin_loading_release_bank(&engine->loading, tocsin_bank_job_catch_up(job, engine->bank));
    tocsin_bank_job_report(job, engine->context, SIZE_MAX);
    const tocsin_result read = job->result == TOCSIN_ERROR_MEMORY ? tocsin_fail_memory(engine->context) : job->result;
    const tocsin_result swapped = job->bank ? set(engine, job->bank) : TOCSIN_OK;
    tocsin_loading_release_bank(&engine->loading, tocsin_bank_job_set_base(job, NULL));
    tocsin_bank_job_destroy(job);
    return swapped != TOCSIN_OK ? swapped : read;
}

tocsin_result tocsin_load(tocsin_engine *engine, const char *path) {
    tocsin_bank_job *job = run_unlocked(
        engine, &(tocsin_source_desc){.path = path, .follow_links = engine->desc.follow_links}, tocsin_bank_job_run);
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, take_job(engine, job, set_bank));
}

tocsin_result tocsin_define(tocsin_engine *engine, const char *name, const char *xml) {
    char *text = tocsin_xml_complete_fragment(engine->context, xml);
    const tocsin_memory_file file = {"audio.xml", text, text ? strlen(text) : 0};
    tocsin_bank_job *job =
        text ? run_unlocked(engine, &(tocsin_source_desc){.path = name, .files = &file, .file_count = 1},
                            tocsin_bank_job_run)
             : NULL;
    tocsin_free(engine->context, text);
    tocsin_lock(engine);
    if (job)
        TOCSIN_NOTE(engine, define, name, xml);
    return tocsin_unlock_with(engine, take_job(engine, job, swap));
}

tocsin_result tocsin_unload(tocsin_engine *engine, const char *path) {
    tocsin_lock(engine);
    const bool was_pending = tocsin_loading_cancel(&engine->loading, path);
    if (!tocsin_bank_has_source(engine->bank, path))
        return tocsin_unlock_with(engine, was_pending ? TOCSIN_OK : tocsin_fail_no_source(engine->context, path));
    tocsin_unlock(engine);
    tocsin_bank_job *job = run_unlocked(engine, &(tocsin_source_desc){.path = path}, tocsin_bank_job_run_unload);
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, take_job(engine, job, set_bank));
}

/* ---- In the background ---- */

tocsin_result tocsin_load_in_background(tocsin_engine *engine, const char *path) {
    const tocsin_source_desc source = {.path = path, .follow_links = engine->desc.follow_links};
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, tocsin_loading_begin(&engine->loading, current_bank(engine), &source));
}

tocsin_load_status tocsin_get_load_status(const tocsin_engine *engine, const char *path) {
    tocsin_lock(engine);
    const tocsin_load_status status = tocsin_loading_status(&engine->loading, path);
    tocsin_unlock(engine);
    return status;
}

tocsin_result tocsin_set_live_reload(tocsin_engine *engine, bool on) {
    tocsin_lock(engine);
    const tocsin_result result = tocsin_loading_set_live_reload(&engine->loading, current_bank(engine), on);
    if (result == TOCSIN_OK)
        tocsin_assets_set_live_reload(&engine->assets, on);
    return tocsin_unlock_with(engine, result);
}

/* Added sounds that nothing would notice wait for a name to be looked up, so that an update after each costs no link.
 */
static bool needs_added(const tocsin_engine *engine) {
    const tocsin_bearing bearing = engine->additions.bearing;
    return bearing == TOCSIN_BEARS_ON_FILES || (bearing == TOCSIN_BEARS_ON_DEFINITIONS && engine->sounds.count) ||
           engine->assets.has_stale_holds;
}

void tocsin_follow_language(tocsin_engine *engine) {
    const tocsin_languages languages = tocsin_names_languages(&engine->names);
    tocsin_languages *held = &engine->assets.languages;
    if (languages.count == held->count && !memcmp(languages.items, held->items, held->count * sizeof *held->items))
        return;
    *held = languages;
    tocsin_holds_note_change(&engine->holds, NULL);
}

void tocsin_load_update(tocsin_engine *engine) {
    if (engine->holds.sets.count)
        tocsin_follow_language(engine);
    if (needs_added(engine))
        tocsin_take_added(engine);
    tocsin_bank *bank = tocsin_loading_poll(&engine->loading, engine->bank);
    const tocsin_result swapped = bank ? set_bank(engine, bank) : TOCSIN_OK;
    tocsin_loading_conclude(&engine->loading, engine->bank, swapped);
    tocsin_holds_update(&engine->holds, engine->bank);
    tocsin_assets_fetch(&engine->assets, tocsin_lock_of(engine));
}
