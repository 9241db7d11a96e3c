#include "loading/additions.h"

#include "bank/link.h"

const tocsin_added *tocsin_additions_get(const tocsin_additions *additions, const tocsin_bank *bank) {
    return additions->is_pending || !bank ? &additions->all : &bank->added;
}

static tocsin_added *edit(tocsin_additions *additions, const tocsin_bank *bank) {
    if (!additions->is_pending)
        additions->all = tocsin_added_copy(&bank->added);
    additions->is_pending = true;
    return &additions->all;
}

bool tocsin_additions_put(const tocsin_context *context, tocsin_additions *additions, tocsin_bank *bank,
                          const tocsin_file *file, bool may_skip_link) {
    const bool goes_in_place = may_skip_link && !additions->is_pending && tocsin_bank_is_unshared(bank) &&
                               !tocsin_bank_is_affected_by(bank, file->path);
    return tocsin_added_put(context, goes_in_place ? &bank->added : edit(additions, bank), file);
}

bool tocsin_additions_remove(const tocsin_context *context, tocsin_additions *additions, const tocsin_bank *bank,
                             const tocsin_file *file) {
    return tocsin_added_remove(context, edit(additions, bank), file);
}

tocsin_bank *tocsin_additions_link(const tocsin_context *context, const tocsin_additions *additions,
                                   const tocsin_bank *bank, tocsin_bank *wanted) {
    const tocsin_added *added = tocsin_additions_get(additions, bank);
    if (tocsin_added_is_same(added, &wanted->added))
        return tocsin_bank_retain(wanted);
    tocsin_bank *linked = NULL;
    tocsin_bank_link_added(context, wanted->stack, added, wanted, &linked);
    return linked;
}

void tocsin_additions_clear(tocsin_additions *additions) {
    tocsin_added_free(&additions->all);
    *additions = (tocsin_additions){0};
}
