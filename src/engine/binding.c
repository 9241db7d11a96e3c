#include "engine/engine.h"

#include "base/text.h"

#include <string.h>

enum {
    MOST_UNKNOWN_NAMES = 1024
};

tocsin_binding *tocsin_binding_create(tocsin_engine *engine, tocsin_bank *bank) {
    tocsin_binding *binding = tocsin_allocate(engine->context, 1, sizeof *binding);
    if (!binding)
        return NULL;
    binding->users = 1;
    binding->bank = tocsin_bank_retain(bank);
    binding->arena.context = *engine->context;
    binding->pushed_group = (tocsin_group){.name = "stream", .properties = tocsin_bank_default_properties(bank)};
    return binding;
}

void tocsin_binding_destroy(tocsin_engine *engine, tocsin_binding *binding) {
    tocsin_call_properties_release(engine, binding->latest_properties);
    tocsin_map_free(engine->context, &binding->file_groups);
    tocsin_map_free(engine->context, &binding->unknown);
    tocsin_arena_free(&binding->arena);
    tocsin_loading_release_bank(&engine->loading, binding->bank);
    tocsin_free(engine->context, binding);
}

const tocsin_group *tocsin_binding_find(tocsin_engine *engine, tocsin_binding *binding, const char *name) {
    const tocsin_group *group = tocsin_bank_find_group(binding->bank, name);
    if (group || (group = tocsin_map_get(&binding->file_groups, name)))
        return group;
    const tocsin_file *file = tocsin_bank_find_file(binding->bank, name);
    if (!file || (group = tocsin_map_get(&binding->file_groups, file->path)))
        return group;
    struct {
        tocsin_group group;
        tocsin_layer layer;
        tocsin_choice choice;
    } *made = tocsin_arena_allocate(&binding->arena, 1, sizeof *made);
    if (!made)
        return NULL;
    const tocsin_properties *properties = tocsin_bank_default_properties(binding->bank);
    made->choice = (tocsin_choice){.file = file, .properties = properties, .weight = 1};
    made->layer = (tocsin_layer){.name = "", .properties = properties, .choices = &made->choice, .choice_count = 1};
    made->group = (tocsin_group){.name = file->path,
                                 .id = tocsin_name_hash(file->path, strlen(file->path)),
                                 .properties = properties,
                                 .layers = &made->layer,
                                 .layer_count = 1};
    tocsin_map_put(engine->context, &binding->file_groups, file->path, &made->group);
    return &made->group;
}

void tocsin_binding_complain(tocsin_engine *engine, const char *what, const char *name,
                             const char *(*nearest)(const tocsin_bank *, const char *)) {
    tocsin_binding *binding = engine->binding;
    const uint64_t hash = tocsin_name_hash(name, strlen(name));
    if (binding->unknown.count >= MOST_UNKNOWN_NAMES || tocsin_map_get_id(&binding->unknown, hash))
        return;
    tocsin_map_put_id(engine->context, &binding->unknown, hash, binding);
    const char *meant = nearest ? nearest(binding->bank, name) : NULL;
    tocsin_report(engine->context, TOCSIN_SEVERITY_ERROR, TOCSIN_NOWHERE, "there is no %s \"%s\"%s%s%s", what, name,
                  meant ? "; did you mean \"" : "", meant ? meant : "", meant ? "\"?" : "");
}

tocsin_call_properties *tocsin_call_properties_get(tocsin_engine *engine, tocsin_binding *binding, const char *text) {
    if (!binding->latest_properties || strcmp(binding->latest_properties->text, text) != 0) {
        const size_t text_bytes = strlen(text) + 1;
        tocsin_call_properties *made = tocsin_allocate(engine->context, 1, sizeof *made + text_bytes);
        tocsin_failure failure = {TOCSIN_ERROR_MEMORY, "there is not enough memory"};
        if (!made || tocsin_overrides_read(binding->bank, text, &made->overrides, &failure) != TOCSIN_OK) {
            tocsin_fail(engine->context, failure.result, TOCSIN_NOWHERE, "in the properties \"%s\": %s", text,
                        failure.message);
            tocsin_free(engine->context, made);
            return NULL;
        }
        made->users = 1;
        memcpy(made->text, text, text_bytes);
        tocsin_call_properties_release(engine, binding->latest_properties);
        binding->latest_properties = made;
    }
    binding->latest_properties->users++;
    return binding->latest_properties;
}

void tocsin_call_properties_release(tocsin_engine *engine, tocsin_call_properties *properties) {
    if (properties && !--properties->users)
        tocsin_free(engine->context, properties);
}
