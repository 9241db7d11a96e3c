/* Makes a bank of a source and those before it. */
#include "bank/effects.h"
#include "bank/link.h"
#include "base/sized.h"
#include "formats/read_source.h"

/* The bank of the built-in source alone. */
tocsin_result tocsin_bank_create(const tocsin_context *context, const tocsin_effect_type *const *types,
                                 size_t type_count, tocsin_bank **bank) {
    *bank = NULL;
    tocsin_source *source = tocsin_source_create(context, "built-in", (tocsin_stack){0});
    if (!source)
        return tocsin_fail_memory(context);
    tocsin_failure failure = {0};
    tocsin_source_register_effects(source, types, type_count, &failure);
    tocsin_source_define_built_in(source);
    if (tocsin_source_finish(source) == TOCSIN_OK && failure.result == TOCSIN_OK)
        tocsin_bank_link(context, (tocsin_stack){&source, 1}, NULL, bank);
    tocsin_source_release(source);
    if (failure.result == TOCSIN_ERROR_ARGUMENT)
        return tocsin_fail(context, failure.result, TOCSIN_NOWHERE, "%s", failure.message);
    return *bank ? TOCSIN_OK : tocsin_fail_memory(context);
}

static tocsin_result load_over(const tocsin_context *context, const tocsin_bank *base, const tocsin_source_desc *desc,
                               tocsin_bank **bank) {
    if (!desc)
        return tocsin_bank_link(context, base->stack, base, bank);
    tocsin_source *source = NULL;
    const tocsin_result read = tocsin_read_source(context, desc, base, &source);
    if (!source)
        return read;
    const tocsin_result linked =
        tocsin_bank_link_with(context, base->stack, tocsin_bank_source_place(base, desc->path), source, base, bank);
    tocsin_source_release(source);
    return linked == TOCSIN_OK ? read : linked;
}

static tocsin_result read_desc(const tocsin_context *context, const tocsin_source_desc *source,
                               tocsin_source_desc *given, tocsin_file_callbacks *callbacks) {
    if (TOCSIN_READ_TABLE(context, source, given, tocsin_source_desc,
                          TOCSIN_BYTES_THROUGH(tocsin_source_desc, struct_bytes)))
        return TOCSIN_ERROR_ARGUMENT;
    given->callbacks = source->callbacks ? callbacks : NULL;
    return TOCSIN_READ_TABLE(context, source->callbacks, callbacks, tocsin_file_callbacks, 0);
}

tocsin_result tocsin_bank_load(const tocsin_context *context, const tocsin_bank *base, const tocsin_source_desc *source,
                               tocsin_bank **bank) {
    *bank = NULL;
    tocsin_source_desc given = {0};
    tocsin_file_callbacks callbacks;
    if (source && read_desc(context, source, &given, &callbacks) != TOCSIN_OK)
        return TOCSIN_ERROR_ARGUMENT;
    tocsin_bank *built_in = NULL;
    if (!base)
        tocsin_bank_create(context, NULL, 0, &built_in);
    if (!base && !built_in)
        return TOCSIN_ERROR_MEMORY;
    if (built_in && !source) {
        *bank = built_in;
        return TOCSIN_OK;
    }
    const tocsin_result result = load_over(context, base ? base : built_in, source ? &given : NULL, bank);
    tocsin_bank_release(built_in);
    return result == TOCSIN_ERROR_MEMORY ? tocsin_fail_memory(context) : result;
}

tocsin_result tocsin_bank_unload(const tocsin_context *context, const tocsin_bank *base, const char *path,
                                 tocsin_bank **bank) {
    *bank = NULL;
    if (!base || !tocsin_bank_has_source(base, path))
        return tocsin_fail_no_source(context, path);
    const tocsin_result result =
        tocsin_bank_link_with(context, base->stack, tocsin_bank_source_place(base, path), NULL, base, bank);
    return result == TOCSIN_ERROR_MEMORY ? tocsin_fail_memory(context) : result;
}
