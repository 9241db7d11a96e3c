#include "formats/foreign.h"

#include "base/text.h"

#include <string.h>

/* Each hint searches a folder, so a source that lacks all its audio must not get one for every file. */
#define MOST_HINTS 32

const char *tocsin_foreign_text(tocsin_source *source, const char *text, size_t length) {
    const char *copy = tocsin_arena_text(tocsin_source_scratch(source), text, length);
    return copy ? copy : "";
}

const char *tocsin_foreign_join(tocsin_source *source, const char *const *parts) {
    size_t bytes = 1;
    for (const char *const *part = parts; *part; part++)
        bytes += strlen(*part);
    char *text = tocsin_arena_allocate(tocsin_source_scratch(source), bytes, 1);
    if (!text)
        return "";
    for (char *end = text; *parts; parts++) {
        const size_t length = strlen(*parts);
        memcpy(end, *parts, length + 1);
        end += length;
    }
    return text;
}

size_t tocsin_foreign_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && tocsin_fold(path[length - 1]) != '/')
        length--;
    return length;
}

const char *tocsin_foreign_hint(tocsin_source *source, const char *name) {
    return name ? TOCSIN_JOIN(source, "; did you mean \"", name, "\"?") : "";
}

const char *tocsin_foreign_file_hint(tocsin_source *source, const char *path, size_t how_many_missing) {
    if (how_many_missing > MOST_HINTS)
        return "";
    const size_t folder_length = tocsin_foreign_folder_length(path);
    size_t count = 0;
    const char *folder = tocsin_foreign_text(source, path, folder_length);
    const tocsin_file *const *files = tocsin_source_list(source, TOCSIN_WITH_EARLIER, folder, "", &count);
    tocsin_nearest nearest = {.wanted = path + folder_length};
    for (size_t i = 0; i < count; i++)
        tocsin_nearest_offer(&nearest, tocsin_name_after(files[i]->path, folder));
    return tocsin_foreign_hint(source, nearest.best);
}

void tocsin_foreign_add_files(tocsin_source *source, tocsin_node *parent, const tocsin_alternative *files, size_t count,
                              tocsin_missing *missing) {
    bool any_present = false;
    for (size_t i = 0; i < count; i++)
        any_present |= files[i].present;
    for (const tocsin_alternative *file = files; file < files + count; file++) {
        tocsin_node *node = tocsin_node_add(source, parent, TOCSIN_ELEMENT_FILE, file->path, file->where);
        if (file->present)
            continue;
        tocsin_node_set_number(source, node, TOCSIN_KEY_OPTIONAL, true, TOCSIN_NOWHERE);
        if (any_present)
            tocsin_node_set_number(source, node, TOCSIN_KEY_ABSENT_WEIGHT, 0, TOCSIN_NOWHERE);
        if (!missing->count++) {
            missing->first_path = file->path;
            missing->first_where = file->where;
        }
        tocsin_source_flaw(source, file->where, "there is no file \"%s\"%s", file->path,
                           tocsin_foreign_file_hint(source, file->path, missing->count));
    }
}

void tocsin_foreign_report_missing(tocsin_source *source, const tocsin_missing *missing) {
    if (missing->count == 1)
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, missing->first_where, "\"%s\" is missing, and is skipped",
                             missing->first_path);
    else if (missing->count)
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, missing->first_where,
                             "\"%s\" and %zu more are missing, and are skipped; `tocsin check` lists them",
                             missing->first_path, missing->count - 1);
}
