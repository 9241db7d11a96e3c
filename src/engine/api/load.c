/* Loading, unloading and preloading. */
#include "engine/api/load.h"

#include "engine/api/clock.h"
#include "engine/api/requests.h"
#include "engine/sounds/sounds.h"
#include "formats/xml/fragment.h"
#include "tocsin/load.h"

#include <string.h>

tocsin_bank *tocsin_get_bank(const tocsin_engine *engine) {
    return engine->bank;
}

static tocsin_result swap(tocsin_engine *engine, tocsin_bank *bank) {
    tocsin_observe(engine);
    const tocsin_result result = tocsin_mix_bind(&engine->mix, bank);
    if (result != TOCSIN_OK)
        return result;
    tocsin_bank *old = engine->bank;
    engine->bank = tocsin_bank_retain(bank);
    tocsin_sounds_set_bank(&engine->sounds, bank);
    tocsin_unknown_reset(engine->context, &engine->names.unknown);
    tocsin_assets_set_bank(&engine->assets, bank);
    tocsin_loading_release_bank(&engine->loading, old);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_bank(tocsin_engine *engine, tocsin_bank *bank) {
    if (!bank)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "there is no bank to set");
    if (engine->journal.recorder)
        engine->journal.swap(engine->journal.recorder, tocsin_get_bank(engine), bank);
    return swap(engine, bank);
}

static tocsin_result take(tocsin_engine *engine, tocsin_result result, tocsin_bank *bank,
                          tocsin_result (*set_bank)(tocsin_engine *, tocsin_bank *)) {
    const tocsin_result set = bank ? set_bank(engine, bank) : TOCSIN_OK;
    tocsin_loading_release_bank(&engine->loading, bank);
    return set != TOCSIN_OK ? set : result;
}

tocsin_result tocsin_load(tocsin_engine *engine, const char *path) {
    tocsin_bank *bank = NULL;
    const tocsin_source_desc source = {.path = path, .follow_links = engine->desc.follow_links};
    const tocsin_result result = tocsin_bank_load(engine->context, tocsin_get_bank(engine), &source, &bank);
    return take(engine, result, bank, tocsin_set_bank);
}

tocsin_result tocsin_load_in_background(tocsin_engine *engine, const char *path) {
    const tocsin_source_desc source = {.path = path, .follow_links = engine->desc.follow_links};
    return tocsin_loading_begin(&engine->loading, tocsin_get_bank(engine), &source);
}

tocsin_load_status tocsin_get_load_status(const tocsin_engine *engine, const char *path) {
    return tocsin_loading_status(&engine->loading, path);
}

tocsin_result tocsin_define(tocsin_engine *engine, const char *name, const char *xml) {
    char *text = tocsin_xml_complete_fragment(engine->context, xml);
    if (!text)
        return tocsin_fail_memory(engine->context);
    const tocsin_memory_file file = {"audio.xml", text, strlen(text)};
    const tocsin_source_desc source = {.path = name, .files = &file, .file_count = 1};
    tocsin_bank *bank = NULL;
    const tocsin_result result = tocsin_bank_load(engine->context, tocsin_get_bank(engine), &source, &bank);
    tocsin_free(engine->context, text);
    TOCSIN_NOTE(engine, define, name, xml);
    return take(engine, result, bank, swap);
}

tocsin_result tocsin_unload(tocsin_engine *engine, const char *path) {
    if (tocsin_loading_cancel(&engine->loading, path) && !tocsin_bank_has_source(tocsin_get_bank(engine), path))
        return TOCSIN_OK;
    tocsin_bank *bank = NULL;
    const tocsin_result result = tocsin_bank_unload(engine->context, tocsin_get_bank(engine), path, &bank);
    return take(engine, result, bank, tocsin_set_bank);
}

tocsin_result tocsin_set_live_reload(tocsin_engine *engine, bool on) {
    const tocsin_result result = tocsin_loading_set_live_reload(&engine->loading, tocsin_get_bank(engine), on);
    if (result == TOCSIN_OK)
        tocsin_assets_set_live_reload(&engine->assets, on);
    return result;
}

void tocsin_load_update(tocsin_engine *engine) {
    tocsin_bank *bank = tocsin_loading_poll(&engine->loading, tocsin_get_bank(engine));
    const tocsin_result swapped = bank ? tocsin_set_bank(engine, bank) : TOCSIN_OK;
    tocsin_loading_conclude(&engine->loading, tocsin_get_bank(engine), swapped);
}

static bool preload_file(tocsin_engine *engine, const tocsin_choice *choice) {
    const tocsin_cut cut = tocsin_cut_of(choice->properties, choice);
    tocsin_asset *asset = tocsin_asset_find(&engine->assets, choice->file, &cut);
    const bool is_queued = asset && tocsin_asset_preload(&engine->assets, asset, choice->file);
    tocsin_asset_release(&engine->assets, asset);
    return is_queued;
}

static bool preload_group(tocsin_engine *engine, const tocsin_group *group) {
    bool is_queued = true;
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
        is_queued &= !layer->group || preload_group(engine, layer->group);
        for (size_t i = 0; i < layer->choice_count; i++)
            is_queued &= !layer->choices[i].file || preload_file(engine, &layer->choices[i]);
    }
    const tocsin_group *const ends[] = {group->properties->start_sound, group->properties->stop_sound};
    for (size_t i = 0; i < TOCSIN_COUNT(ends); i++)
        is_queued &= !ends[i] || preload_group(engine, ends[i]);
    return is_queued;
}

tocsin_result tocsin_preload(tocsin_engine *engine, const char *name) {
    TOCSIN_NOTE(engine, preload, name);
    const tocsin_group *group = name ? tocsin_bank_find_group(engine->bank, name) : NULL;
    const tocsin_choice alone = {.file = name && !group ? tocsin_bank_find_file(engine->bank, name) : NULL,
                                 .properties = tocsin_bank_default_properties(engine->bank)};
    if (name && !group && !alone.file) {
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_GROUP, name);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    const bool is_queued = group  ? preload_group(engine, group)
                           : name ? preload_file(engine, &alone)
                                  : tocsin_assets_preload_bank(&engine->assets, engine->bank);
    return is_queued ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}
