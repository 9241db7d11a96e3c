#include "loading/additions.h"

#include "bank/link.h"

const tocsin_added *tocsin_additions_get(const tocsin_additions *additions, const tocsin_bank *bank) {
    return additions->is_pending || !bank ? &additions->all : &bank->added;
}

static tocsin_added *edit(tocsin_additions *additions, const tocsin_bank *bank, tocsin_bearing bearing) {
    if (!additions->is_pending)
        additions->all = tocsin_added_copy(&bank->added);
    additions->is_pending = true;
    additions->bearing = TOCSIN_MAX(additions->bearing, bearing);
    return &additions->all;
}

bool tocsin_additions_put(const tocsin_context *context, tocsin_additions *additions, tocsin_bank *bank,
                          const tocsin_file *file, bool may_skip_link) {
    const tocsin_bearing bearing = may_skip_link && additions->bearing != TOCSIN_BEARS_ON_FILES
                                       ? tocsin_bank_bearing_of(bank, file->path)
                                       : TOCSIN_BEARS_ON_FILES;
    const bool goes_in_place =
        bearing == TOCSIN_BEARS_ON_NOTHING && !additions->is_pending && tocsin_bank_is_unshared(bank);
    return tocsin_added_put(context, goes_in_place ? &bank->added : edit(additions, bank, bearing), file);
}

bool tocsin_additions_remove(const tocsin_context *context, tocsin_additions *additions, const tocsin_bank *bank,
                             const tocsin_file *file) {
    return tocsin_added_remove(context, edit(additions, bank, TOCSIN_BEARS_ON_FILES), file);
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
