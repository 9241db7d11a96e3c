/* The calls of tocsin/load.h that say which clips are in memory. */
#include "engine/api/headers.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"

/* Under the lock. The selection is to be freed whatever the result. */
static tocsin_result select_names(tocsin_engine *engine, const char *const *names, size_t count,
                                  tocsin_selection *selection) {
    tocsin_take_added(engine);
    tocsin_follow_language(engine);
    tocsin_holds_follow(&engine->holds, engine->bank);
    *selection =
        (tocsin_selection){.context = engine->context, .bank = engine->bank, .languages = engine->assets.languages};
    for (size_t i = 0; i < count; i++) {
        if (!names || !names[i])
            return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "name %zu of %zu is NULL", i + 1,
                               count);
        if (!tocsin_selection_add(selection, names[i])) {
            tocsin_report_unknown(engine, TOCSIN_ELEMENT_GROUP, names[i]);
            return TOCSIN_ERROR_NOT_FOUND;
        }
    }
    return selection->failed ? tocsin_fail_memory(engine->context) : TOCSIN_OK;
}

/* Without the lock: has the cache know the header of each file. One that is damaged or missing will take no memory, so
 * it is only reported. */
static tocsin_result read_headers(const tocsin_engine *engine, const char *const *names, size_t count) {
    tocsin_bank *bank = tocsin_borrow_bank(engine);
    tocsin_selection selection = {.context = engine->context, .bank = bank};
    tocsin_lock(engine);
    selection.languages = tocsin_names_languages(&engine->names);
    tocsin_unlock(engine);
    bool is_known = true;
    for (size_t i = 0; i < count && is_known; i++)
        is_known = names && names[i] && tocsin_selection_add(&selection, names[i]);
    tocsin_result result = TOCSIN_OK;
    for (size_t i = 0; is_known && i < selection.files.count && result == TOCSIN_OK; i++) {
        const tocsin_selected *one = &selection.files.items[i];
        if (one->cut.stream != TOCSIN_SWITCH_YES)
            result = tocsin_find_header(engine, one->file, &(tocsin_header){0});
        result = result == TOCSIN_ERROR_MEMORY || result == TOCSIN_ERROR_IO ? result : TOCSIN_OK;
    }
    if (selection.failed) {
        tocsin_lock(engine);
        result = tocsin_unlock_with(engine, tocsin_fail_memory(engine->context));
    }
    tocsin_selection_free(&selection);
    tocsin_return_bank(engine, bank);
    return result;
}

static tocsin_result preload_name(tocsin_engine *engine, const char *name) {
    tocsin_selection selection;
    tocsin_result result = select_names(engine, &name, 1, &selection);
    for (size_t i = 0; i < selection.files.count && result == TOCSIN_OK; i++) {
        const tocsin_selected *one = &selection.files.items[i];
        tocsin_asset *asset = tocsin_asset_find(&engine->assets, one->file, &one->cut);
        if (!asset || !tocsin_asset_preload(&engine->assets, asset, one->file))
            result = tocsin_fail_memory(engine->context);
        tocsin_asset_release(&engine->assets, asset);
    }
    tocsin_selection_free(&selection);
    return result;
}

tocsin_result tocsin_preload(tocsin_engine *engine, const char *name) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, preload, name);
    if (name)
        return tocsin_unlock_with(engine, preload_name(engine, name));
    tocsin_follow_language(engine);
    const bool is_queued = tocsin_assets_preload_bank(&engine->assets, tocsin_get_bank(engine));
    return tocsin_unlock_with(engine, is_queued ? TOCSIN_OK : tocsin_fail_memory(engine->context));
}

tocsin_result tocsin_get_cost(const tocsin_engine *engine, const char *const *names, size_t count,
                              tocsin_memory_cost *cost) {
    *cost = (tocsin_memory_cost){0};
    tocsin_result result = read_headers(engine, names, count);
    if (result != TOCSIN_OK)
        return result;
    tocsin_lock(engine);
    tocsin_selection selection;
    result = select_names((tocsin_engine *)engine, names, count, &selection);
    if (result == TOCSIN_OK)
        result = tocsin_holds_cost(&engine->holds, &selection, cost);
    tocsin_selection_free(&selection);
    return tocsin_unlock_with(engine, result);
}

static tocsin_result hold(tocsin_engine *engine, const char *set, const char *const *names, size_t count) {
    if (!set || !*set)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "a set needs a name");
    tocsin_selection selection;
    tocsin_result result = select_names(engine, names, count, &selection);
    if (result == TOCSIN_OK)
        result = tocsin_holds_put(&engine->holds, set, names, count, &selection);
    tocsin_selection_free(&selection);
    if (result == TOCSIN_OK)
        TOCSIN_NOTE(engine, hold, set, names, count);
    return result;
}

tocsin_result tocsin_hold(tocsin_engine *engine, const char *set, const char *const *names, size_t count) {
    const tocsin_result result = read_headers(engine, names, count);
    if (result != TOCSIN_OK)
        return result;
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, hold(engine, set, names, count));
}

tocsin_result tocsin_release(tocsin_engine *engine, const char *set) {
    tocsin_lock(engine);
    if (!set || !tocsin_holds_remove(&engine->holds, set))
        return tocsin_unlock_with(engine, tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE,
                                                      "no set \"%s\" is held", set ? set : ""));
    TOCSIN_NOTE(engine, release, set);
    return tocsin_unlock_with(engine, TOCSIN_OK);
}
