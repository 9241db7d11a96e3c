/* Audio files that no definition names. */
#include "bank/checking.h"
#include "base/text.h"
#include "codec/decoder.h"
#include "files/mount.h"

#include <string.h>

/* More than this in a folder where none is used look like files that the game plays by name, and get one warning. */
enum {
    MOST_LISTED = 8
};

typedef struct folder_count {
    size_t files, unused;
    bool said;
} folder_count;

/* NULL with no memory. */
static folder_count *folder_of(tocsin_checking *job, tocsin_map *folders, const tocsin_file *file) {
    const char *slash = strrchr(file->path, '/');
    const uint64_t id = tocsin_name_hash(file->path, slash ? (size_t)(slash - file->path) : 0);
    folder_count *folder = tocsin_map_get_id(folders, id);
    if (!folder) {
        folder = tocsin_arena_allocate(&job->arena, 1, sizeof *folder);
        if (folder && !tocsin_map_put_id(job->context, folders, id, folder))
            return NULL;
    }
    return folder;
}

static bool is_of_source(const tocsin_source *source, const tocsin_file *file) {
    for (size_t i = 0; i < source->mounts.count; i++)
        if (source->mounts.items[i] == file->mount)
            return true;
    return false;
}

static void warn(tocsin_checking *job, folder_count *folder, const tocsin_file *file) {
    char name[TOCSIN_MAX_TEXT_BYTES];
    const tocsin_location where = TOCSIN_IN_FILE(tocsin_file_describe(file, name, sizeof name));
    if (folder->unused < folder->files || folder->unused <= MOST_LISTED)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, where, "\"%s\" is unused: no definition names it",
                            file->path);
    else if (!folder->said)
        tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, where,
                            "\"%s\" and the %llu other audio files of its folder are unused: no definition names them",
                            file->path, (unsigned long long)folder->unused - 1);
    folder->said = true;
}

/* Such as the text of tocsin_define, or the studio's edits: it hides nothing of the source under it. */
static bool is_xml_in_memory(const tocsin_source *source) {
    if (source->mounts.count != 1 || source->mounts.items[0]->kind->changed)
        return false;
    size_t count = 0;
    const tocsin_file *files = tocsin_mount_list(source->mounts.items[0], "", &count);
    while (count && tocsin_name_ends(files[count - 1].path, ".xml"))
        count--;
    return !count;
}

bool tocsin_check_unused(tocsin_checking *job) {
    size_t last = job->bank->stack.count - 1;
    while (last && is_xml_in_memory(job->bank->stack.sources[last]))
        last--;
    /* With no groups, playing files by name is the only use that there is. */
    const tocsin_source *source = job->bank->stack.sources[last];
    if (!tocsin_bank_group_count(job->bank) || source->only)
        return true;
    tocsin_file_list files = {0};
    tocsin_map folders = {0};
    bool granted = tocsin_bank_inventory(job->context, job->bank, &files);
    for (int counted = 0; counted < 2; counted++) {
        for (size_t i = 0; granted && i < files.count; i++) {
            const tocsin_file *file = files.items[i];
            const bool unused = !tocsin_map_get(&job->files, file->path) && is_of_source(source, file);
            folder_count *folder = folder_of(job, &folders, file);
            granted = folder != NULL;
            if (folder && !counted) {
                folder->files++;
                folder->unused += unused;
            } else if (folder && unused) {
                warn(job, folder, file);
            }
        }
    }
    tocsin_map_free(job->context, &folders);
    TOCSIN_ARRAY_FREE(job->context, files);
    return granted;
}
