/* One folder of another mount, with paths that start there. */
#include "base/text.h"
#include "files/mount.h"

#include <string.h>

typedef struct subfolder_mount {
    tocsin_mount base;
    tocsin_mount *whole;
} subfolder_mount;

static bool changed(tocsin_mount *mount) {
    return tocsin_mount_changed(((subfolder_mount *)mount)->whole);
}

static void destroy(tocsin_mount *mount) {
    tocsin_mount_release(((subfolder_mount *)mount)->whole);
}

static const tocsin_mount_kind kind = {.changed = changed, .destroy = destroy};

const tocsin_file *tocsin_file_origin(const tocsin_file *file) {
    return file->mount->kind == &kind ? file->entry : file;
}

tocsin_mount *tocsin_mount_subfolder(tocsin_mount *whole, const char *folder) {
    size_t count = 0;
    const tocsin_file *files = tocsin_mount_list(whole, folder, &count);
    /* It is named as the first file spells it. */
    char name[TOCSIN_PATH_BYTES];
    tocsin_file_describe(count ? files : &(tocsin_file){.path = folder, .mount = whole}, name, sizeof name);
    const char *rest = count ? tocsin_name_tail(name, tocsin_name_after(files->path, folder)) : NULL;
    if (rest)
        name[rest - name] = '\0';
    tocsin_mount *mount = tocsin_mount_create(&whole->context, &kind, sizeof(subfolder_mount), name);
    if (!mount)
        return NULL;
    ((subfolder_mount *)mount)->whole = tocsin_mount_retain(whole);
    mount->archive_host_path = whole->archive_host_path;
    const bool granted = TOCSIN_RESERVE(&mount->context, mount->files, count);
    for (const tocsin_file *file = files; granted && count; count--, file++)
        mount->files.items[mount->files.count++] =
            (tocsin_file){tocsin_name_after(file->path, folder), mount, file->identity, tocsin_file_origin(file)};
    if (granted && tocsin_mount_finish(mount, &(tocsin_failure){0}) == TOCSIN_OK)
        return mount;
    tocsin_mount_release(mount);
    return NULL;
}
