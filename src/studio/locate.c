/* From a definition in a bank to the tag that it was read from. */
#include "base/text.h"
#include "files/mount.h"
#include "studio/studio.h"

#include <stdlib.h>
#include <string.h>

bool tocsin_source_is_on_host(const tocsin_source *source) {
    return source->mounts.count &&
           (source->mounts.items[0]->kind->is_folder || source->mounts.items[0]->archive_host_path);
}

const char *tocsin_editor_file_name(const tocsin_editor *editor, const char *name) {
    static const char prefix[] = TOCSIN_EDITS_SOURCE "/";
    const size_t index = tocsin_name_starts(name, prefix) ? strtoul(name + strlen(prefix), NULL, 10) : SIZE_MAX;
    return index < editor->drafts.count ? editor->drafts.items[index]->name : name;
}

/* One with edits stays as it was read, so that saving it can tell whether the file has changed since. */
static tocsin_draft *draft_of(tocsin_editor *editor, const tocsin_file *file, const tocsin_bank *wav_bank,
                              tocsin_failure *failure) {
    char name[TOCSIN_MAX_TEXT_BYTES];
    tocsin_file_describe(file, name, sizeof name);
    size_t index = 0;
    while (index < editor->drafts.count && strcmp(editor->drafts.items[index]->name, name) != 0)
        index++;
    tocsin_draft *old = index < editor->drafts.count ? editor->drafts.items[index] : NULL;
    if (old && (old->identity == file->identity || tocsin_draft_is_edited(old)))
        return old;
    if (!TOCSIN_RESERVE(NULL, editor->drafts, index + 1)) {
        tocsin_failure_memory(failure);
        return NULL;
    }
    tocsin_draft *draft = tocsin_draft_open(file, wav_bank, failure);
    if (draft) {
        tocsin_draft_close(old);
        editor->drafts.items[index] = draft;
        editor->drafts.count += !old;
    }
    return draft;
}

/* The file of a folder that a diagnostic would give this name, or NULL. */
static const tocsin_file *file_named(const tocsin_source *source, const char *name) {
    const tocsin_mount *mount = source->mounts.count ? source->mounts.items[0] : NULL;
    if (!mount || !mount->kind->is_folder || !name || !tocsin_name_starts(name, mount->name))
        return NULL;
    const char *path = tocsin_name_after(name, mount->name);
    return tocsin_mount_find(mount, path + (*path == '/'));
}

const char *tocsin_editor_find_broken(const tocsin_editor *editor, const tocsin_bank *bank) {
    for (size_t i = 0; i < editor->drafts.count; i++) {
        const tocsin_draft *draft = editor->drafts.items[i];
        for (size_t place = 1; draft->text && tocsin_draft_is_edited(draft) && place < bank->stack.count; place++) {
            const tocsin_file *file = file_named(bank->stack.sources[place], draft->name);
            tocsin_failure failure;
            tocsin_draft *fresh = file ? tocsin_draft_open(file, NULL, &failure) : NULL;
            const bool is_broken = file && (!fresh || !fresh->root);
            tocsin_draft_close(fresh);
            if (is_broken)
                return draft->name;
        }
    }
    return NULL;
}

static bool is_open_to_edits(const tocsin_editor *editor, const tocsin_source *source) {
    return !editor->only_path || strcmp(source->path, editor->only_path) == 0;
}

static tocsin_draft *xml_of(tocsin_editor *editor, const tocsin_source *source, const tocsin_node *node,
                            tocsin_failure *failure) {
    if (!is_open_to_edits(editor, source)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "it comes from %s, and only %s is edited here",
                           source->path, editor->only_path);
        return NULL;
    }
    const tocsin_file *file = file_named(source, node->where.file);
    const bool may_be_ours = file && (source->only || tocsin_name_ends(file->path, ".xml"));
    tocsin_draft *draft = may_be_ours ? draft_of(editor, file, NULL, failure) : NULL;
    if (!file)
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "it is in an archive, or the game supplies it");
    else if (!may_be_ours || (draft && !draft->root))
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "%s is not in Tocsin's XML, or is broken", file->path);
    return draft && draft->root ? draft : NULL;
}

/* Where a source's new definitions go: beside the first of their kind, or else the first of any. */
static tocsin_draft *home_in(tocsin_editor *editor, const tocsin_source *source, tocsin_element kind,
                             tocsin_failure *failure) {
    const tocsin_node *node = source->root.children;
    while (node && node->element != kind)
        node = node->next;
    node = node ? node : source->root.children;
    return node ? xml_of(editor, source, node, failure) : NULL;
}

bool tocsin_editor_can_write(tocsin_editor *editor, const tocsin_source *source) {
    tocsin_failure failure = {0};
    if (!source->root.children)
        return is_open_to_edits(editor, source) && source->mounts.count && source->mounts.items[0]->kind->is_folder;
    return home_in(editor, source, TOCSIN_ELEMENT_GROUP, &failure) || failure.result != TOCSIN_ERROR_UNSUPPORTED;
}

static tocsin_draft *find_home(tocsin_editor *editor, const tocsin_bank *bank, tocsin_element kind,
                               tocsin_failure *failure) {
    tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "it is built in, and there is no XML file to put it in");
    tocsin_draft *draft = NULL;
    for (size_t i = bank->stack.count; i-- > 1 && !draft;)
        if (!tocsin_is_edits_source(bank->stack.sources[i]))
            draft = home_in(editor, bank->stack.sources[i], kind, failure);
    return draft;
}

static tocsin_draft *find_edited(const tocsin_editor *editor, tocsin_subject_path subject) {
    for (size_t i = 0; i < editor->drafts.count; i++)
        for (const tocsin_draft_tag *tag = editor->drafts.items[i]->edited; tag; tag = tag->next_edited)
            if (tag->subject.kind == subject.kind && tocsin_name_equals(tag->subject.name, subject.name) &&
                tocsin_draft_tag_is_edited(tag))
                return editor->drafts.items[i];
    return NULL;
}

static tocsin_draft *find_wav(tocsin_editor *editor, const tocsin_bank *bank, const char *path,
                              tocsin_failure *failure) {
    const tocsin_file *file = tocsin_bank_find_file(bank, path);
    bool is_writable = false;
    for (size_t i = 1; file && i < bank->stack.count; i++) {
        const tocsin_source *source = bank->stack.sources[i];
        is_writable |=
            source->mounts.count && source->mounts.items[0] == file->mount && tocsin_editor_can_write(editor, source);
    }
    if (is_writable && tocsin_name_ends(file->path, ".wav"))
        return draft_of(editor, file, bank, failure);
    tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "%s",
                       is_writable
                           ? "only a WAV file's own cues can be edited: open this one from a group that names it"
                           : "its source is read-only");
    return NULL;
}

tocsin_spot tocsin_editor_locate(tocsin_editor *editor, const tocsin_bank *bank, tocsin_subject_path subject,
                                 tocsin_failure *failure) {
    const tocsin_node *node = NULL;
    size_t place = bank->stack.count;
    while (!node && place--)
        if (!tocsin_is_edits_source(bank->stack.sources[place]))
            node = tocsin_map_get(&bank->stack.sources[place]->names[subject.kind], subject.name);
    const tocsin_node *built_in = node && place == 0 ? node : NULL;

    tocsin_draft *draft = find_edited(editor, subject);
    if (!draft && subject.kind == TOCSIN_ELEMENT_FILE)
        draft = find_wav(editor, bank, subject.name, failure);
    else if (!draft && built_in)
        draft = find_home(editor, bank, subject.kind, failure);
    else if (!draft && node)
        draft = xml_of(editor, bank->stack.sources[place], node, failure);
    tocsin_draft_tag *tag = draft ? tocsin_draft_find(draft, subject, built_in) : NULL;
    if (!tag && (draft || (!node && subject.kind != TOCSIN_ELEMENT_FILE)))
        tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "there is no %s \"%s\"%s%s",
                           tocsin_elements[subject.kind].name, subject.name, *subject.part ? " with " : "",
                           subject.part);
    return (tocsin_spot){draft, tag};
}
