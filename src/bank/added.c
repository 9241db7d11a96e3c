#include "bank/added.h"

#include "files/extensions.h"

#include <stdlib.h>
#include <string.h>

/* A key is the hash of a file's folder, and under that the hash of its path without an extension. */
#define WITHIN_FOLDER (UINT64_MAX >> 24)

static uint64_t folder_key(const char *path, size_t length) {
    return tocsin_name_hash(path, tocsin_path_folder_length(path, length)) & ~WITHIN_FOLDER;
}

static uint64_t stem_key(const char *path, size_t length) {
    return folder_key(path, length) | (tocsin_name_hash(path, length) & WITHIN_FOLDER);
}

static uint64_t key_of(const char *path) {
    return stem_key(path, tocsin_audio_stem_length(path));
}

static void retain(void *file) {
    tocsin_mount_retain(((const tocsin_file *)file)->mount);
}

static void release(void *file) {
    tocsin_mount_release(((const tocsin_file *)file)->mount);
}

static const tocsin_file *find(const tocsin_added *added, uint64_t key, const char *path) {
    TOCSIN_TREE_EACH (cursor, &added->files, key, key)
        if (tocsin_name_equals(((const tocsin_file *)cursor.value)->path, path))
            return cursor.value;
    return NULL;
}

const tocsin_file *tocsin_added_find(const tocsin_added *added, const char *path) {
    return added->files.root ? find(added, key_of(path), path) : NULL;
}

bool tocsin_added_put(const tocsin_context *context, tocsin_added *added, const tocsin_file *file) {
    static const tocsin_tree_ownership ownership = {retain, release};
    added->files.ownership = &ownership;
    const uint64_t key = key_of(file->path);
    const tocsin_file *old = find(added, key, file->path);
    if (!tocsin_tree_put(context, &added->files, key, file))
        return false;
    if (!old || tocsin_tree_remove(context, &added->files, key, old))
        return true;
    /* The put has left no shared node on this way, so this needs no memory. */
    tocsin_tree_remove(context, &added->files, key, file);
    return false;
}

bool tocsin_added_remove(const tocsin_context *context, tocsin_added *added, const tocsin_file *file) {
    return tocsin_tree_remove(context, &added->files, key_of(file->path), file);
}

void tocsin_added_complete(const tocsin_added *added, const char *stem, const tocsin_file *found[2]) {
    const uint64_t key = added->files.root ? stem_key(stem, strlen(stem)) : 0;
    TOCSIN_TREE_EACH (cursor, &added->files, key, key) {
        const tocsin_file *file = cursor.value;
        if (tocsin_name_after(file->path, stem) == file->path + tocsin_audio_stem_length(file->path))
            found[found[0] != NULL] = file;
    }
}

static int compare_paths(const void *left, const void *right) {
    return tocsin_name_compare((*(const tocsin_file *const *)left)->path, (*(const tocsin_file *const *)right)->path);
}

bool tocsin_added_list(const tocsin_context *context, const tocsin_added *added, const char *pattern,
                       tocsin_file_list *list) {
    const size_t listed = list->count, plain_length = strcspn(pattern, "*?");
    const bool is_in_one_folder = !strpbrk(pattern + plain_length, "/\\");
    const uint64_t first = is_in_one_folder ? folder_key(pattern, plain_length) : 0;
    TOCSIN_TREE_EACH (cursor, &added->files, first, is_in_one_folder ? first | WITHIN_FOLDER : UINT64_MAX) {
        const tocsin_file *file = cursor.value;
        if (tocsin_name_matches(pattern, file->path) && !TOCSIN_PUSH(context, *list, file))
            return false;
    }
    if (list->count == listed)
        return true;
    qsort(list->items + listed, list->count - listed, sizeof *list->items, compare_paths);
    return tocsin_file_list_join(context, list, 0, listed);
}

static bool is_before(const tocsin_tree_cursor *a, const tocsin_tree_cursor *b) {
    if (!a->value || !b->value)
        return a->value != NULL;
    return a->key != b->key ? a->key < b->key : (uintptr_t)a->value < (uintptr_t)b->value;
}

void tocsin_added_compare(const tocsin_added *added, const tocsin_added *other,
                          void (*visit)(void *user, const tocsin_file *file), void *user) {
    if (tocsin_added_is_same(added, other))
        return;
    tocsin_tree_cursor a = tocsin_tree_range(&added->files, 0, UINT64_MAX);
    tocsin_tree_cursor b = tocsin_tree_range(&other->files, 0, UINT64_MAX);
    while (a.value || b.value) {
        if (a.value == b.value) {
            tocsin_tree_pass_shared(&a, &b);
        } else {
            tocsin_tree_cursor *earlier = is_before(&a, &b) ? &a : &b;
            visit(user, earlier->value);
            tocsin_tree_next(earlier);
        }
    }
}
