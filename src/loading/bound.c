#include "loading/bound.h"

#include "bank/linked.h"

static bool has(const tocsin_bound_mounts *mounts, const tocsin_mount *mount) {
    for (size_t i = 0; i < mounts->count; i++)
        if (mounts->items[i] == mount)
            return true;
    return false;
}

bool tocsin_bound_add(const tocsin_context *context, tocsin_bound_mounts *mounts, const tocsin_bank *bank) {
    TOCSIN_TREE_EACH (cursor, &bank->sources.always_searched, 0, TOCSIN_MOST_RANK) {
        tocsin_mount *mount = tocsin_source_root(cursor.value);
        if (tocsin_source_is_bound(cursor.value) && !has(mounts, mount) &&
            !TOCSIN_PUSH(context, *mounts, tocsin_mount_retain(mount)))
            return false;
    }
    return true;
}

void tocsin_bound_attend(tocsin_bound_mounts *mounts) {
    for (size_t i = mounts->count; i-- > 0;) {
        tocsin_mount *mount = mounts->items[i];
        tocsin_mount_attend(mount);
        if (tocsin_mount_is_unshared(mount)) {
            tocsin_mount_release(mount);
            mounts->items[i] = mounts->items[--mounts->count];
        }
    }
}

void tocsin_bound_free(const tocsin_context *context, tocsin_bound_mounts *mounts) {
    for (size_t i = 0; i < mounts->count; i++) {
        tocsin_mount_attend(mounts->items[i]);
        tocsin_mount_release(mounts->items[i]);
    }
    TOCSIN_ARRAY_FREE(context, *mounts);
}
