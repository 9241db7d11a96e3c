/* From a definition in a bank to the tag that it was read from. */
#include "base/text.h"
#include "files/mount.h"
#include "studio/studio.h"

#include <stdlib.h>
#include <string.h>

const char *tocsin_editor_file_name(const tocsin_editor *editor, const char *name) {
    static const char prefix[] = TOCSIN_EDITS_SOURCE "/";
    const size_t index = tocsin_name_starts(name, prefix) ? strtoul(name + strlen(prefix), NULL, 10) : SIZE_MAX;
    return index < editor->drafts.count ? editor->drafts.items[index]->name : name;
}

bool tocsin_editor_may_edit(const tocsin_editor *editor, const tocsin_source *source) {
    return !editor->only_path || strcmp(source->path, editor->only_path) == 0;
}

static tocsin_draft *xml_of(tocsin_editor *editor, const tocsin_source *source, const tocsin_node *node,
                            tocsin_failure *failure) {
    if (!tocsin_editor_may_edit(editor, source)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "it comes from %s, and only %s is edited here",
                           source->path, editor->only_path);
        return NULL;
    }
    const tocsin_file *file = tocsin_source_file_named(source, node->where.file);
    const bool may_be_ours = file && (source->only || tocsin_name_ends(file->path, ".xml"));
    tocsin_draft *draft = may_be_ours ? tocsin_editor_draft(editor, file, NULL, failure) : NULL;
    if (!file)
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "it is in an archive, or the game supplies it");
    else if (draft && !draft->root && draft->flaw.result)
        tocsin_draft_describe_flaw(draft, failure);
    else if (!may_be_ours || (draft && !draft->root))
        tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "%s is not in Tocsin's XML", file->path);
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
        return tocsin_editor_may_edit(editor, source) && source->mounts.count &&
               source->mounts.items[0]->kind->is_folder;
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

/* A file that is newer than the engine's sources may have a definition that they lack. */
static tocsin_draft *find_newer(const tocsin_editor *editor, tocsin_subject_path subject) {
    for (size_t i = 0; i < editor->drafts.count; i++) {
        tocsin_draft *draft = editor->drafts.items[i];
        if (draft->root && tocsin_map_get(&draft->definitions[subject.kind], subject.name))
            return draft;
    }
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
        return tocsin_editor_draft(editor, file, bank, failure);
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

    tocsin_draft *draft = subject.kind == TOCSIN_ELEMENT_FILE ? find_wav(editor, bank, subject.name, failure)
                          : built_in                          ? find_home(editor, bank, subject.kind, failure)
                          : node ? xml_of(editor, bank->stack.sources[place], node, failure)
                                 : find_newer(editor, subject);
    tocsin_draft_tag *tag = draft ? tocsin_draft_find(draft, subject, built_in) : NULL;
    if (!tag && (draft || (!node && subject.kind != TOCSIN_ELEMENT_FILE)))
        tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "there is no %s \"%s\"%s%s",
                           tocsin_elements[subject.kind].name, subject.name, *subject.part ? " with " : "",
                           subject.part);
    return (tocsin_spot){draft, tag};
}
