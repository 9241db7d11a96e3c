#include "studio/recovery.h"

#include "bank/effects.h"
#include "base/random.h"
#include "base/text.h"
#include "files/mount.h"
#include "files/output.h"
#include "studio/query.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/stat.h>
#endif

enum {
    FORMAT_VERSION = 1,
    MOST_BYTES = 256 << 20,
    NAME_BYTES = 64,
};

#define EXTENSION ".json"

/* ---- The folder ---- */

/* With a slash at its end, and room for a file's name. False if the user has none. */
static bool name_folder(char folder[TOCSIN_PATH_BYTES]) {
#ifdef _WIN32
    char root[TOCSIN_PATH_BYTES] = "";
    const wchar_t *wide = _wgetenv(L"LOCALAPPDATA");
    const char *within = "";
    if (!wide || WideCharToMultiByte(CP_UTF8, 0, wide, -1, root, sizeof root, NULL, NULL) <= 1)
        return false;
#else
    const char *root = getenv("XDG_STATE_HOME"), *within = "";
    if (!root || *root != '/') {
        root = getenv("HOME");
        within = "/.local/state";
    }
    if (!root || *root != '/')
        return false;
#endif
    return snprintf(folder, TOCSIN_PATH_BYTES, "%s%s/tocsin/unsaved/", root, within) < TOCSIN_PATH_BYTES - NAME_BYTES;
}

static bool hold(tocsin_recovery_file *file, const char *folder, const char *name, tocsin_failure *failure) {
    if (snprintf(file->path, sizeof file->path, "%s%s", folder, name) >= (int)sizeof file->path)
        return !tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "its path is too long");
    snprintf(file->lock.path, sizeof file->lock.path, "%s.lock", file->path);
    return file->lock.is_held = tocsin_host_lock(file->lock.path, &file->lock.file, failure) == TOCSIN_OK;
}

static void remove_file(tocsin_recovery_file *file) {
    if (file->lock.is_held)
        tocsin_host_remove(file->path);
    tocsin_unlock_file(&file->lock);
}

/* Its name begins with the time, so that names sort by age. */
static bool begin_file(tocsin_studio *studio, tocsin_failure *failure) {
    char folder[TOCSIN_PATH_BYTES], name[NAME_BYTES];
    if (!name_folder(folder))
        return !tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "this user has no home folder");
    if (tocsin_make_folders(folder, failure) != TOCSIN_OK)
        return false;
#ifndef _WIN32
    chmod(folder, S_IRWXU);
#endif
    snprintf(name, sizeof name, "%012lld-%016llx" EXTENSION, (long long)time(NULL),
             (unsigned long long)tocsin_hash_pair((uint64_t)studio->port, (uint64_t)(tocsin_wall_seconds() * 1e9)));
    return hold(&studio->recovery.own, folder, name, failure);
}

/* ---- Writing ---- */

static bool add_edit(cJSON *edits, const tocsin_edit *edit) {
    cJSON *item = tocsin_json_append(edits);
    bool is_whole = tocsin_json_add_text(item, "path", edit->host_path) &&
                    tocsin_json_add_text(item, "kind", tocsin_elements[edit->subject.kind].name) &&
                    tocsin_json_add_text(item, "name", edit->subject.name) &&
                    tocsin_json_add_text(item, "part", edit->subject.part) &&
                    tocsin_json_add_text(item, "outline", edit->outline) &&
                    cJSON_AddBoolToObject(item, "wrote_built_in", edit->wrote_built_in);
    cJSON *attributes = cJSON_AddArrayToObject(item, "attributes");
    for (size_t i = 0; is_whole && i < edit->count; i++) {
        cJSON *attribute = tocsin_json_append(attributes);
        is_whole = tocsin_json_add_text(attribute, "name", edit->names[i]) &&
                   tocsin_json_add_text(attribute, "seen", edit->values.seen[i]) &&
                   tocsin_json_add_text(attribute, "wanted", edit->values.wanted[i]);
    }
    return is_whole;
}

/* For cJSON_free. NULL with no memory. */
static char *print_edits(const tocsin_editor *editor, size_t *count) {
    cJSON *root = cJSON_CreateObject();
    bool is_whole = cJSON_AddNumberToObject(root, "version", FORMAT_VERSION);
    cJSON *edits = cJSON_AddArrayToObject(root, "edits");
    for (size_t i = 0; i < editor->edits.count; i++) {
        if (tocsin_edit_changes_anything(&editor->edits.items[i])) {
            is_whole = is_whole && add_edit(edits, &editor->edits.items[i]);
            ++*count;
        }
    }
    char *text = is_whole ? cJSON_Print(root) : NULL;
    cJSON_Delete(root);
    return text;
}

void tocsin_recovery_write(tocsin_studio *studio) {
    tocsin_recovery *recovery = &studio->recovery;
    size_t count = 0;
    char *text = print_edits(&studio->editor, &count);
    tocsin_failure failure = {0};
    bool is_kept = true;
    if (!count)
        remove_file(&recovery->own);
    else if (!text)
        is_kept = !tocsin_failure_memory(&failure);
    else if (tocsin_texts_differ(text, recovery->written))
        is_kept = (recovery->own.lock.is_held || begin_file(studio, &failure)) &&
                  tocsin_write_file(NULL, recovery->own.path, text, strlen(text), &failure) == TOCSIN_OK;
    cJSON_free(recovery->written);
    recovery->written = is_kept ? text : NULL;
    recovery->failure = is_kept ? (tocsin_failure){0} : failure;
    if (!is_kept)
        cJSON_free(text);
    /* The file that edits were restored from goes only once they are safe without it. */
    if (is_kept && !recovery->offered.count)
        remove_file(&recovery->left);
}

/* ---- Reading ---- */

static const char *text_of(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
}

/* A text that lasts for an attribute's name; or NULL, since only a plain word may be written into the XML as one. An
 * effect's attributes are in no table. */
static const char *known_name(tocsin_editor *editor, const char *name, const char *kind) {
    for (size_t i = 0; name && *name && i < TOCSIN_KEY_AND_CURVE_COUNT; i++)
        if (strcmp(tocsin_keys[i].name, name) == 0)
            return tocsin_keys[i].name;
    const bool may_be_effects = kind && strcmp(kind, "bus") == 0 && tocsin_effect_is_name(name);
    return may_be_effects ? tocsin_editor_keep(editor, name) : NULL;
}

static bool read_edit(tocsin_editor *editor, const cJSON *item, tocsin_edit *edit) {
    const char *kind = text_of(item, "kind");
    *edit = (tocsin_edit){
        .subject.name = tocsin_editor_keep(editor, text_of(item, "name")),
        .subject.part = tocsin_editor_keep(editor, text_of(item, "part")),
        .outline = tocsin_editor_keep(editor, text_of(item, "outline")),
        .host_path = tocsin_editor_keep(editor, text_of(item, "path")),
        .wrote_built_in = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(item, "wrote_built_in")),
    };
    edit->file = edit->host_path;
    const cJSON *attribute = NULL;
    cJSON_ArrayForEach(attribute, cJSON_GetObjectItemCaseSensitive(item, "attributes")) {
        const char *name = known_name(editor, text_of(attribute, "name"), kind);
        if (!name || edit->count == TOCSIN_MOST_EDIT_VALUES)
            return false;
        edit->names[edit->count] = name;
        edit->values.seen[edit->count] = tocsin_editor_keep(editor, text_of(attribute, "seen"));
        edit->values.wanted[edit->count++] = tocsin_editor_keep(editor, text_of(attribute, "wanted"));
    }
    if (!kind || !tocsin_element_find(kind, strlen(kind), &edit->subject.kind) || !edit->subject.name ||
        !edit->subject.part || !edit->host_path || editor->arena.failed)
        return false;
    const bool is_cue = strstr(edit->subject.part, "cue:") != NULL;
    return is_cue ? edit->count == TOCSIN_MOST_EDIT_VALUES
                  : edit->count == 1 && edit->subject.kind != TOCSIN_ELEMENT_FILE;
}

static cJSON *parse_file(tocsin_studio *studio, const char *path) {
    tocsin_reader *reader = NULL;
    if (tocsin_reader_open_path(NULL, path, &reader, &(tocsin_failure){0}) != TOCSIN_OK)
        return NULL;
    const size_t bytes = (size_t)TOCSIN_MIN(tocsin_reader_bytes(reader), MOST_BYTES);
    char *text = tocsin_allocate(NULL, bytes + 1, 1);
    const bool is_read = text && tocsin_reader_read(reader, 0, text, bytes) == (int64_t)bytes;
    tocsin_reader_close(reader);
    tocsin_mutex_lock(&studio->parser_lock);
    cJSON *root = is_read ? cJSON_Parse(text) : NULL;
    tocsin_mutex_unlock(&studio->parser_lock);
    tocsin_free(NULL, text);
    return root;
}

/* Whether a file lies in a source that the page may edit. One that is a plain file has no other XML. */
static bool is_editable(const tocsin_editor *editor, const tocsin_bank *bank, const char *path) {
    for (size_t i = 1; path && i < bank->stack.count; i++) {
        const tocsin_source *source = bank->stack.sources[i];
        if (!source->mounts.count || !tocsin_editor_may_edit(editor, source))
            continue;
        const bool is_exact = source->only && !tocsin_name_ends(path, ".wav");
        const tocsin_file top = {.path = is_exact ? source->only->path : "", .mount = source->mounts.items[0]};
        char start[TOCSIN_PATH_BYTES];
        if (tocsin_file_host_path(&top, start, sizeof start) && strncmp(path, start, strlen(start) + is_exact) == 0)
            return true;
    }
    return false;
}

/* A file that is another project's, or that cannot be understood, is left as it is. */
static bool offer(tocsin_studio *studio, const tocsin_bank *bank) {
    tocsin_recovery *recovery = &studio->recovery;
    cJSON *root = parse_file(studio, recovery->left.path);
    const cJSON *edits = cJSON_GetObjectItemCaseSensitive(root, "edits"), *item = NULL;
    bool is_good = false;
    cJSON_ArrayForEach(item, edits) {
        is_good |= is_editable(&studio->editor, bank, text_of(item, "path"));
    }
    is_good &= cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "version")) == FORMAT_VERSION;
    cJSON_ArrayForEach(item, edits) {
        tocsin_edit edit;
        is_good = is_good && read_edit(&studio->editor, item, &edit) && TOCSIN_PUSH(NULL, recovery->offered, edit);
    }
    cJSON_Delete(root);
    if (!is_good)
        recovery->offered.count = 0;
    return is_good;
}

typedef struct listing {
    TOCSIN_ARRAY(char *) names;
} listing;

static bool add_name(void *user, const char *name) {
    listing *list = user;
    char *copy = tocsin_name_ends(name, EXTENSION) ? tocsin_copy_text(NULL, name) : NULL;
    if (copy && !TOCSIN_PUSH(NULL, list->names, copy))
        tocsin_free(NULL, copy);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* One file is offered at a time, the oldest first. */
void tocsin_recovery_look(tocsin_studio *studio, const tocsin_bank *bank) {
    tocsin_recovery *recovery = &studio->recovery;
    const uint32_t sources_revision = TOCSIN_LOAD(&studio->sources_revision);
    char folder[TOCSIN_PATH_BYTES];
    if (recovery->left.lock.is_held || recovery->sources_revision == sources_revision || !name_folder(folder))
        return;
    recovery->sources_revision = sources_revision;
    tocsin_failure failure;
    listing list = {0};
    tocsin_host_list(folder, add_name, &list, &failure);
    if (list.names.count)
        qsort((void *)list.names.items, list.names.count, sizeof *list.names.items, compare_names);
    for (size_t i = 0; i < list.names.count; i++) {
        if (!recovery->offered.count && hold(&recovery->left, folder, list.names.items[i], &failure) &&
            !offer(studio, bank))
            tocsin_unlock_file(&recovery->left.lock);
        tocsin_free(NULL, list.names.items[i]);
    }
    TOCSIN_ARRAY_FREE(NULL, list.names);
}

void tocsin_recovery_close(tocsin_recovery *recovery) {
    tocsin_unlock_file(&recovery->own.lock);
    tocsin_unlock_file(&recovery->left.lock);
    cJSON_free(recovery->written);
    TOCSIN_ARRAY_FREE(NULL, recovery->offered);
}
