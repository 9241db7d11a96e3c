/* Makes a bank of a source and those before it. */
#include "bank/linked.h"
#include "bank/paths.h"
#include "formats/read_source.h"

#include <string.h>

typedef TOCSIN_ARRAY(tocsin_source *) source_list;

/* Takes over the reference. */
static bool append(const tocsin_context *context, source_list *sources, tocsin_source *source) {
    if (source && TOCSIN_PUSH(context, *sources, source))
        return true;
    tocsin_source_release(source);
    return false;
}

static bool begin(const tocsin_context *context, const tocsin_bank *base, source_list *sources) {
    if (base) {
        for (size_t i = 0; i < base->stack.count; i++)
            if (!append(context, sources, tocsin_source_retain(base->stack.sources[i])))
                return false;
        return true;
    }
    tocsin_source *built_in = tocsin_source_create(context, "built-in", (tocsin_stack){0});
    if (!append(context, sources, built_in))
        return false;
    tocsin_source_define_built_in(built_in);
    return tocsin_source_finish(built_in) == TOCSIN_OK;
}

/* Reads a source into its place. `*opened` is false if there is nothing to link. */
static tocsin_result read_source(const tocsin_context *context, const tocsin_source_desc *desc, source_list *sources,
                                 bool *opened) {
    const size_t place = tocsin_stack_place((tocsin_stack){sources->items, sources->count}, desc->path);
    tocsin_source *source = NULL;
    const tocsin_result result = tocsin_read_source(context, desc, (tocsin_stack){sources->items, place}, &source);
    *opened = source != NULL;
    if (!source)
        return result;
    if (place == sources->count)
        return append(context, sources, source) ? result : TOCSIN_ERROR_MEMORY;
    tocsin_source_release(sources->items[place]);
    sources->items[place] = source;
    return result;
}

/* Links the sources if `links`, and releases them. */
static tocsin_result finish(const tocsin_context *context, const tocsin_bank *base, source_list *sources,
                            tocsin_result result, bool links, tocsin_bank **bank) {
    *bank = NULL;
    if (links && result != TOCSIN_ERROR_MEMORY) {
        const tocsin_result linked =
            tocsin_bank_link(context, (tocsin_stack){sources->items, sources->count}, base, bank);
        result = linked == TOCSIN_OK ? result : linked;
    }
    for (size_t i = 0; i < sources->count; i++)
        tocsin_source_release(sources->items[i]);
    TOCSIN_ARRAY_FREE(context, *sources);
    return result == TOCSIN_ERROR_MEMORY ? tocsin_fail_memory(context) : result;
}

tocsin_result tocsin_bank_load(const tocsin_context *context, const tocsin_bank *base, const tocsin_source_desc *source,
                               tocsin_bank **bank) {
    source_list sources = {0};
    bool opened = true;
    tocsin_result result = begin(context, base, &sources) ? TOCSIN_OK : TOCSIN_ERROR_MEMORY;
    if (result == TOCSIN_OK && source)
        result = read_source(context, source, &sources, &opened);
    return finish(context, base, &sources, result, opened, bank);
}

tocsin_result tocsin_bank_unload(const tocsin_context *context, const tocsin_bank *base, const char *path,
                                 tocsin_bank **bank) {
    source_list sources = {0};
    tocsin_result result = begin(context, base, &sources) ? TOCSIN_OK : TOCSIN_ERROR_MEMORY;
    const size_t place = tocsin_stack_place((tocsin_stack){sources.items, sources.count}, path);
    if (result == TOCSIN_OK && place == sources.count) {
        result = tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_IN_FILE(path), "no source of this path is loaded");
    } else if (result == TOCSIN_OK) {
        tocsin_source_release(sources.items[place]);
        memmove(&sources.items[place], &sources.items[place + 1], (--sources.count - place) * sizeof *sources.items);
    }
    return finish(context, base, &sources, result, result == TOCSIN_OK, bank);
}
