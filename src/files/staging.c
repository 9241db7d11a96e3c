#include "files/staging.h"

#include "base/array.h"
#include "base/memory.h"
#include "files/output.h"

#include <stdio.h>
#include <string.h>

typedef struct listing {
    tocsin_arena arena;
    TOCSIN_ARRAY(const char *) names;
} listing;

static bool add_name(void *user, const char *name) {
    listing *list = user;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return true;
    const char *kept = tocsin_arena_text(&list->arena, name, strlen(name));
    return kept && TOCSIN_PUSH(NULL, list->names, kept);
}

/* It follows no link. `path` is added to on the way down, and is as it was at the end. */
static void remove_tree(char path[TOCSIN_PATH_BYTES]) {
    tocsin_host_status status;
    tocsin_failure failure;
    if (tocsin_host_stat(path, &status, &failure) != TOCSIN_OK || status.is_link || status.kind != TOCSIN_HOST_FOLDER) {
        tocsin_host_remove(path);
        return;
    }
    listing list = {0};
    tocsin_host_list(path, add_name, &list, &failure);
    const size_t length = strlen(path);
    for (size_t i = 0; i < list.names.count; i++)
        if (snprintf(path + length, TOCSIN_PATH_BYTES - length, "/%s", list.names.items[i]) <
            (int)(TOCSIN_PATH_BYTES - length))
            remove_tree(path);
    path[length] = '\0';
    tocsin_host_remove_folder(path);
    TOCSIN_ARRAY_FREE(NULL, list.names);
    tocsin_arena_free(&list.arena);
}

static bool name_beside(const char *target, const char *ending, char path[TOCSIN_PATH_BYTES]) {
    const size_t length = tocsin_host_folder_length(target);
    return snprintf(path, TOCSIN_PATH_BYTES, "%.*s.%s%s", (int)length, target, target + length, ending) <
           TOCSIN_PATH_BYTES;
}

/* A rename stays on one disk, so the hidden folder goes beside where a link leads. */
static bool name_paths(tocsin_staging *staging, const char *folder) {
    tocsin_failure failure;
    if (tocsin_host_real_path(folder, staging->target, &failure) != TOCSIN_OK &&
        snprintf(staging->target, sizeof staging->target, "%s", folder) >= (int)sizeof staging->target)
        return false;
    for (size_t length = strlen(staging->target); length > 1 && tocsin_host_is_separator(staging->target[length - 1]);)
        staging->target[--length] = '\0';
    return name_beside(staging->target, ".unfinished", staging->path) &&
           name_beside(staging->target, ".unfinished.lock", staging->lock_path);
}

tocsin_result tocsin_staging_open(tocsin_staging *staging, const char *folder, tocsin_failure *failure) {
    if (!name_paths(staging, folder))
        return tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "the path is too long");
    if (tocsin_make_folders(staging->path, failure) != TOCSIN_OK ||
        tocsin_host_lock(staging->lock_path, &staging->lock, failure) != TOCSIN_OK)
        return failure->result;
    remove_tree(staging->path);
    return TOCSIN_OK;
}

tocsin_result tocsin_staging_close(tocsin_staging *staging, bool keep, tocsin_failure *failure) {
    tocsin_result result = TOCSIN_OK;
    if (keep) {
        tocsin_host_remove_folder(staging->target);
        result = tocsin_host_rename_folder(staging->path, staging->target, failure);
    }
    remove_tree(staging->path);
    tocsin_host_unlock(staging->lock_path, staging->lock);
    return result;
}

void tocsin_staging_sweep(const char *folder) {
    tocsin_staging staging;
    tocsin_host_status status;
    tocsin_failure failure;
    if (name_paths(&staging, folder) &&
        (tocsin_host_stat(staging.path, &status, &failure) == TOCSIN_OK ||
         tocsin_host_stat(staging.lock_path, &status, &failure) == TOCSIN_OK) &&
        tocsin_staging_open(&staging, folder, &failure) == TOCSIN_OK)
        tocsin_staging_close(&staging, false, &failure);
}
